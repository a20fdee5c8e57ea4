"""The odds of a run of pulls."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import gcd
from typing import Any, NamedTuple

import attrs

from .._core.checks import show
from .._core.errors import InputError, UnknownKeyError
from . import display
from .ratio import Ratio, mean, share

MEANINGS = {
    "failure": "the pull fails, whatever came before",
    "first_failure": "it is the first to fail",
    "after_streak": "it fails, given that none before did",
}


class Tally(NamedTuple):
    """One pull's weights, or counts of games. Each total divides the next pull's."""

    failed: int
    failed_first: int
    unbroken: int
    total: int


@attrs.frozen(eq=False, repr=False)
class Curve(Mapping[int, Any]):
    """A mapping from each pull, counted from 1, to a :class:`Ratio`."""

    #: ``"failure"``, ``"first_failure"`` or ``"after_streak"``.
    name: str
    _shares: Sequence[tuple[int, int]]
    _sampled: bool
    # Reducing a fraction of thousands of digits is slow, so it waits until it is wanted.
    _reduced: dict[int, Ratio] = attrs.field(init=False, factory=dict)

    def __getitem__(self, pull: int) -> Any:
        if pull not in range(1, len(self) + 1):
            raise UnknownKeyError(f"These odds are for pulls 1 to {len(self)}, not {show(pull)}.")
        hits, tries = self._shares[int(pull) - 1]
        if tries and pull not in self._reduced:
            self._reduced[pull] = share(hits, tries, sampled=self._sampled)
        return self._reduced.get(pull)

    def __iter__(self) -> Iterator[int]:
        return iter(range(1, len(self) + 1))

    def __len__(self) -> int:
        return len(self._shares)

    def weights(self, pull: int) -> dict[bool, int]:
        """One pull as whole-number weights for true and false, as icepool and dyce take them."""
        chance = self[pull]
        if chance is None:
            raise InputError(f"No streak reaches pull {pull}, so it has no weights.")
        return {False: chance.denominator - chance.numerator, True: chance.numerator}

    def __str__(self) -> str:
        rows = [
            (str(pull), display.percent(self[pull]), display.bar(self[pull]))
            for pull in display.shown_pulls(len(self))
        ]
        return display.Sheet(
            f"{self.name}: {MEANINGS[self.name]}", ("pull", "chance", ""), rows
        ).text()

    def __repr__(self) -> str:
        ends = dict.fromkeys((1, len(self)))
        return (
            f"<Curve {self.name}: {' ... '.join(f'{n}: {display.percent(self[n])}' for n in ends)}>"
        )


@attrs.frozen(init=False, repr=False)
class PullOdds:
    """The odds of the next pulls, exact or simulated. ``str()`` is a table; notebooks get HTML."""

    #: The chance that each pull fails, whatever came before.
    failure: Curve
    #: The chance that each pull is the first to fail.
    first_failure: Curve
    #: The chance that each pull fails, given that none before did; ``None`` if that cannot be.
    after_streak: Curve
    #: How many games were simulated, or ``None`` if the odds are exact.
    games: int | None
    _about: str = attrs.field(eq=False)
    _tallies: Sequence[Tally] = attrs.field(eq=False)
    _squared_failures: int | None = attrs.field(eq=False)

    def __init__(
        self, about: str, tallies: Sequence[Tally], squared_failures: int | None = None
    ) -> None:
        sampled = squared_failures is not None
        shares = (
            [(tally.failed, tally.total) for tally in tallies],
            [(tally.failed_first, tally.total) for tally in tallies],
            [(tally.failed_first, tally.failed_first + tally.unbroken) for tally in tallies],
        )
        failure, first, after = (
            Curve(n, s, sampled) for n, s in zip(MEANINGS, shares, strict=True)
        )
        games = tallies[0].total if sampled else None
        self.__attrs_init__(failure, first, after, games, about, tallies, squared_failures)

    @property
    def no_failure(self) -> Ratio:
        """The chance that none of these pulls fails."""
        last = self._tallies[-1]
        return share(last.unbroken, last.total, sampled=self.games is not None)

    @property
    def expected_failures(self) -> Ratio:
        """How many of these pulls fail, on average."""
        total = self._tallies[-1].total
        failed = sum(tally.failed * (total // tally.total) for tally in self._tallies)
        return mean(failed, total, self._squared_failures)

    @property
    def mean_first_failure(self) -> Ratio | None:
        """The average pull of the first failure, or ``None`` if it may come after these pulls."""
        return None if self._tallies[-1].unbroken else self.mean_first_failure_at_least

    @property
    def mean_first_failure_at_least(self) -> Ratio:
        """A floor for that average, close to it when :attr:`no_failure` is small."""
        firsts = self._first_failures().items()
        squares = sum(pull**2 * ways for pull, ways in firsts) if self.games else None
        return mean(sum(pull * ways for pull, ways in firsts), self._tallies[-1].total, squares)

    @property
    def median_first_failure(self) -> int | None:
        """The pull by which half of all games have failed, or ``None`` if it is a later one."""
        halved = (
            n for n, tally in enumerate(self._tallies, 1) if 2 * tally.unbroken <= tally.total
        )
        return next(halved, None)

    def rows(self) -> list[dict[str, Any]]:
        """One dict of plain numbers for each pull, ready for CSV, JSON or a data frame."""
        rows: list[dict[str, Any]] = [{"pull": pull} for pull in self.failure]
        for curve in self._curves():
            for row, value in zip(rows, curve.values(), strict=True):
                row |= display.figures(curve.name, value, sampled=self.games is not None)
        return rows

    def weights(self) -> dict[int, int]:
        """The pull of the first failure as whole-number weights, as icepool and dyce take them.

        One past the last pull stands for no failure at all.
        """
        firsts = self._first_failures()
        common = gcd(*firsts.values())
        return {pull: ways // common for pull, ways in firsts.items() if ways}

    def plot(self, axes: Any = None) -> Any:
        """Draw the three curves on matplotlib axes, new ones by default, and return those."""
        axes = display.axes(axes, self._title())
        for curve, style in zip(self._curves(), ("-", ":", "--"), strict=True):
            known = {pull: value for pull, value in curve.items() if value is not None}
            label = f"{curve.name}: {MEANINGS[curve.name]}"
            (line,) = axes.plot(list(known), list(map(float, known.values())), style, label=label)
            if self.games:
                low, high = zip(*((value.low, value.high) for value in known.values()), strict=True)
                axes.fill_between(list(known), low, high, color=line.get_color(), alpha=0.2)
        axes.set_xlabel("pull")
        axes.xaxis.get_major_locator().set_params(integer=True)
        axes.legend(loc="upper left", fontsize="small")
        return axes

    def _first_failures(self) -> dict[int, int]:
        """The same as weights(), but out of the last pull's total."""
        last = self._tallies[-1]
        ways = [tally.failed_first * (last.total // tally.total) for tally in self._tallies]
        return dict(enumerate([*ways, last.unbroken], 1))

    def _curves(self) -> tuple[Curve, Curve, Curve]:
        return self.failure, self.first_failure, self.after_streak

    def _title(self) -> str:
        return f"{self._about} ({display.method(self.games)})"

    def _summary(self) -> dict[str, str]:
        pulls, median = len(self.failure), self.median_first_failure
        floor = display.number(self.mean_first_failure_at_least)
        return {
            f"failures expected in {pulls:,} pulls": display.number(self.expected_failures),
            "chance of no failure": display.percent(self.no_failure),
            "mean first failure": f"at least {floor}" if self._tallies[-1].unbroken else floor,
            "median first failure": f"after {pulls:,}" if median is None else str(median),
        }

    def _sheet(self) -> display.Sheet:
        shown = display.shown_pulls(len(self.failure))
        rows = []
        for pull in shown:
            failure, *others = (display.percent(curve[pull]) for curve in self._curves())
            rows.append((str(pull), failure, display.bar(self.failure[pull]), *others))
        notes = [f"{name}: {text}" for name, text in (MEANINGS | self._summary()).items()]
        if self._tallies[-1].unbroken:
            notes[-2] += " (the horizon is too short to know more)"
        if len(shown) < len(self.failure):
            notes.append(f"{len(shown)} of {len(self.failure):,} pulls are shown")
        header = ("pull", "failure", "", "first_failure", "after_streak")
        return display.Sheet(self._title(), header, rows, notes)

    def __str__(self) -> str:
        return self._sheet().text()

    def _repr_html_(self) -> str:
        return self._sheet().html()

    def __repr__(self) -> str:
        return f"<PullOdds of {len(self.failure):,} pulls: {self._title()}>"
