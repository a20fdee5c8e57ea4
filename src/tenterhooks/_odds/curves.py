"""``PullOdds`` and its curves: the chance of failure at each of the next pulls."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any

import attrs

from .. import _checks as checks
from .. import _ratio as ratio
from .._ratio import Ratio, RawRatio
from ..data import PullOddsData
from ..errors import InputError, UnknownKeyError
from . import plots, render
from .distribution import Distribution
from .measures import NOTHING, Findings, Masses, Measure

MEANINGS = {
    "failure": "the pull fails, whatever came before",
    "first_failure": "it is the first to fail",
    "after_streak": "it fails, given that none before did",
}


def _fails(pull: Any) -> bool:
    return not pull.success


@attrs.frozen
class FailureCount(Measure):
    """The measure behind ``pull_odds``. Each failure gives its pull and whether it is the first."""

    function: Callable[[Any], object] = _fails
    # The most failures to count. Exact odds need only 1, but error bars need them all.
    most: float = 1

    def advance(self, tally: int, score: Any, place: int) -> tuple[Hashable, Hashable]:
        return (min(tally + 1, self.most), (place, tally == 0)) if score == 1 else (tally, NOTHING)


class Curve(Mapping[int, Any]):
    """A mapping from each pull, counted from 1, to a :class:`Ratio`."""

    __match_args__ = ("name",)
    __slots__ = ("_name", "_reduced", "_shares", "_unfinished")

    def __init__(self, name: str, shares: Sequence[RawRatio | None], unfinished: RawRatio) -> None:
        self._unfinished: RawRatio = unfinished
        self._name: str = name
        self._shares: Sequence[RawRatio | None] = shares
        self._reduced: dict[int, Ratio] = {}

    @property
    def name(self) -> str:
        """``"failure"``, ``"first_failure"`` or ``"after_streak"``."""
        return self._name

    def __getitem__(self, pull: int) -> Any:
        if pull not in range(1, len(self) + 1):
            fault = f"These odds are for pulls 1 to {len(self)}, not {checks.show(pull)}."
            raise UnknownKeyError(fault)
        if pull not in self._reduced and (share := self._shares[int(pull) - 1]):
            self._reduced[pull] = ratio.as_estimate(share, self._unfinished)
        return self._reduced.get(pull)

    def __iter__(self) -> Iterator[int]:
        return iter(range(1, len(self) + 1))

    def __len__(self) -> int:
        return len(self._shares)

    def __array__(self, dtype: Any = None, copy: object = None) -> Any:
        return render.as_array(self.floats(), dtype)

    def floats(self) -> list[float]:
        """Each pull's chance in turn, as NumPy takes them. Where there is none, it is NaN."""
        return [math.nan if share is None else float(share) for share in self._shares]

    def weights(self, pull: int) -> dict[bool, int]:
        """One pull as whole-number weights for true and false, as icepool and dyce take them."""
        chance = self[pull]
        if chance is None:
            raise InputError(f"No streak reaches pull {pull}, so it has no weights.")
        return {False: chance.denominator - chance.numerator, True: chance.numerator}

    def plot(self, ax: Any = None, *, label: str | None = None) -> Any:
        """Draw the curve. The arguments are as in :meth:`Distribution.plot`."""
        ax = plots.axes(ax, f"The chance that {MEANINGS[self.name]}")
        plots.line(ax, self._shares, label)
        return ax

    def __str__(self) -> str:
        shares = {pull: self._shares[pull - 1] for pull in render.shown_pulls(len(self))}
        rows = [(str(n), render.percent(share), render.bar(share)) for n, share in shares.items()]
        title = f"{self.name}: {MEANINGS[self.name]}"
        return render.TextTable(title, ("pull", "chance", ""), rows).text()

    def __repr__(self) -> str:
        ends = {n: render.percent(self._shares[n - 1]) for n in (1, len(self))}
        return f"<Curve {self.name}: {' ... '.join(f'{n}: {end}' for n, end in ends.items())}>"


class PullOdds(render.PlanOdds):
    """The odds of the next pulls, exact or simulated. ``str()`` is a table; notebooks get HTML."""

    __match_args__ = ("failure", "first_failure", "after_streak", "games")
    __slots__ = ("_curves", "_failures", "_unbroken", "_whole_game")

    def __init__(self, about: Callable[[], str], games: int | None, found: Findings):
        super().__init__(about, games, found)
        masses, pulls = found[:2]
        # When the first failure comes, however late, if a front end has asked that too.
        self._whole_game: Distribution | None = None
        shares: list[list[Any]] = [[], [], []]
        self._unbroken: list[RawRatio] = []
        unbroken = RawRatio(games or 1, games or 1, None, games or 1)
        for pull in range(1, pulls + 1):
            first, later = (
                [masses[key]] if key in masses else [] for key in ((pull, True), (pull, False))
            )
            unbroken = ratio.weighted([(1, unbroken), *((-1, share) for share in first)])
            self._unbroken.append(ratio.sum_of_chances([unbroken], games))
            shares[0].append(ratio.sum_of_chances(first + later, games))
            shares[1].append(ratio.sum_of_chances(first, games))
            shares[2].append(_among(shares[1][-1], unbroken, games))
        self._curves: list[Curve] = [
            Curve(*named, found.unfinished) for named in zip(MEANINGS, shares, strict=True)
        ]
        # How many of a simulated game's pulls failed.
        self._failures: Masses = {
            key: share for key, share in masses.items() if isinstance(key, int)
        }

    @property
    def failure(self) -> Curve:
        """The chance that each pull fails, whatever came before."""
        return self._curves[0]

    @property
    def first_failure(self) -> Curve:
        """The chance that each pull is the first to fail."""
        return self._curves[1]

    @property
    def after_streak(self) -> Curve:
        """The chance that each pull fails, given that none before did.

        It is ``None`` for a pull that cannot be reached without a failure.
        """
        return self._curves[2]

    @property
    def no_failure(self) -> Ratio:
        """The chance that none of these pulls fails."""
        return ratio.as_estimate(self._unbroken[-1], self._unfinished)

    @property
    def expected_failures(self) -> Ratio:
        """How many of these pulls fail, on average."""
        return ratio.as_estimate(self._expected(), self._unfinished)

    @property
    def mean_first_failure(self) -> Ratio | None:
        """The average pull of the first failure, or ``None`` if it may come after these pulls."""
        return None if self._unbroken[-1].numerator else self.mean_first_failure_at_least

    @property
    def mean_first_failure_at_least(self) -> Ratio:
        """A lower bound for that average, close to it when :attr:`no_failure` is small."""
        return ratio.as_estimate(self._mean_first_floor(), self._unfinished)

    @property
    def median_first_failure(self) -> int | None:
        """The pull by which half of all games have failed, or ``None`` if it is a later one."""
        halved = (
            n
            for n, share in enumerate(self._unbroken, 1)
            if 2 * share.numerator <= share.denominator
        )
        return next(halved, None)

    def rows(self) -> list[dict[str, Any]]:
        """One dict of plain numbers for each pull, ready for CSV, JSON or a data frame."""
        rows: list[dict[str, Any]] = [{"pull": pull} for pull in self.failure]
        for curve in self._curves:
            for row, share in zip(rows, curve._shares, strict=True):
                row |= self._figures(curve.name, share)
        return rows

    def to_dict(self) -> PullOddsData:
        """The rows, and the figures that sum them up, as plain JSON data."""
        floor, last = self._mean_first_floor(), self._unbroken[-1]
        plain: Any = {"pulls": self.rows(), "median_first_failure": self.median_first_failure}
        plain |= self._figures("expected_failures", self._expected())
        plain |= self._figures("no_failure", last) | {"skipped": float(self._skipped)}
        plain |= self._figures("mean_first_failure", None if last.numerator else floor)
        return plain | self._figures("mean_first_failure_at_least", floor)  # type: ignore[no-any-return]

    def weights(self) -> dict[int, int]:
        """The pull of the first failure as whole-number weights, as icepool and dyce take them.

        One past the last pull stands for no failure at all.
        """
        firsts = self._firsts()
        return dict(zip(firsts, ratio.whole_weights(firsts.values()), strict=True))

    def plot(self, ax: Any = None, *, label: str | None = None) -> Any:
        """Draw the three curves. The arguments are as in :meth:`Distribution.plot`."""
        ax, colour = plots.axes(ax, None if label else self._title()), None
        for curve, style in zip(self._curves, ("-", ":", "--"), strict=True):
            name = f"{label}: {curve.name}" if label else f"{curve.name}: {MEANINGS[curve.name]}"
            drawn = plots.line(ax, curve._shares, name, linestyle=style, color=colour)
            colour = drawn.get_color() if label else None
        return ax

    def _firsts(self) -> dict[int, RawRatio]:
        shares = enumerate([*self.first_failure._shares, self._unbroken[-1]], 1)
        return {pull: share for pull, share in shares if share and share.numerator}

    def _mean_first_floor(self) -> RawRatio:
        return ratio.mean(self._firsts().items(), self.games)

    def _expected(self) -> RawRatio:
        if self.games is not None:
            return ratio.mean(self._failures.items(), self.games)
        return ratio.sum_of_chances(
            (share for share in self.failure._shares if share and share.numerator), None
        )

    def _summary(self) -> dict[str, str]:
        pulls, median, whole = len(self.failure), self.median_first_failure, self._whole_game
        mean = ("at least " if self.no_failure else "") + render.number(self._mean_first_floor())
        if whole is not None:
            median, average = whole.quantile(0.5), whole._mean()
            mean = "none, as it may never come" if average is None else whole._written(average, 1)
        later = f"not within {checks.counted(pulls, 'pull')}" if whole is None else "never"
        return {
            f"failures expected in {checks.counted(pulls, 'pull')}": render.number(
                self._expected()
            ),
            "chance of no failure": render.percent(self._unbroken[-1]),
            "mean first failure": mean,
            "median first failure": str(median or later),
        }

    def _table(self) -> render.TextTable:
        shown, rows = render.shown_pulls(len(self.failure)), []
        for pull in shown:
            shares = [curve._shares[pull - 1] for curve in self._curves]
            failure, *others = map(render.percent, shares)
            rows.append((str(pull), failure, render.bar(shares[0]), *others))
        notes = [f"{name}: {text}" for name, text in (MEANINGS | self._summary()).items()]
        if self.no_failure and self._whole_game is None:
            notes[-2] += " (the horizon is too short to know more)"
        notes += self._skip_notes()
        if len(shown) < len(self.failure):
            notes.append(f"{len(shown)} of {len(self.failure):,} pulls are shown")
        header = ("pull", "failure", "", "first_failure", "after_streak")
        return render.TextTable(self._title(), header, rows, notes)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PullOdds):
            return NotImplemented
        return (self._curves, self.games) == (other._curves, other.games)

    def __repr__(self) -> str:
        return f"<PullOdds of {len(self.failure):,} pulls: {self._title()}>"


def _among(first: RawRatio, unbroken: RawRatio, games: int | None) -> RawRatio | None:
    """Return the chance of failing at a pull, given no failure before it."""
    before = ratio.weighted([(1, unbroken), (1, first)])
    if not before.numerator:
        return None
    hits = first.numerator * (before.denominator // first.denominator) if first.numerator else 0
    return (ratio.sampled_ratio if games else RawRatio)(hits, before.numerator)


def side_by_side(sides: Mapping[str, PullOdds], pulls: Sequence[int]) -> render.TextTable:
    """Put several sets of curves in one table."""
    columns = {
        f"{curve} {side}": getattr(odds, curve)
        for curve in MEANINGS
        for side, odds in sides.items()
    }
    rows = [
        [str(pull), *(render.percent(curve._shares[pull - 1]) for curve in columns.values())]
        for pull in pulls
    ]
    summaries = {side: odds._summary() for side, odds in sides.items()}
    notes = [f"{curve}: {meaning}" for curve, meaning in MEANINGS.items()]
    for figure in next(iter(summaries.values())):
        each = ", ".join(f"{summary[figure]} ({side})" for side, summary in summaries.items())
        notes.append(f"{figure}: {each}")
    notes += (note for side, odds in sides.items() for note in odds._skip_notes(side))
    return render.TextTable(render.titles(sides), ["pull", *columns], rows, notes)
