"""``Distribution``: the chance of each value of a measure, from ``odds`` or ``simulate``."""

from __future__ import annotations

import contextlib
import math
import numbers
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from fractions import Fraction
from itertools import accumulate
from typing import Any

from .. import _checks as checks
from .. import _ratio as ratio
from .._ratio import Ratio, RawRatio
from .._rules.declaration import plain
from .._view.values import as_json
from ..data import DistributionData
from ..errors import InputError, InputTypeError, OddsError
from . import plots, render
from .measures import Findings, Masses

# The largest share of games that may be unfinished, once a condition has been applied.
_MOST_UNFINISHED = Fraction(1, 10**6)


class Distribution(render.PlanOdds, Mapping[Any, Ratio]):
    """A mapping from each possible value to its chance, exact or simulated.

    Values are in order, with ``None`` last. As in a ``Counter``, an impossible value gives 0.
    ``str()`` is a table with bars, and notebooks get HTML.
    """

    __slots__ = ("_label", "_never", "_shares")

    def __init__(
        self,
        about: Callable[[], str],
        games: int | None,
        found: Findings,
        label: str = "value",
        never: int | None = None,
    ) -> None:
        super().__init__(about, games, found)
        masses = found.masses
        values = [value for value in masses if value is not None]
        if len(values) > 1:
            try:
                values.sort(key=_none_last)
            except TypeError:
                values.sort(key=repr)
        self._shares: Masses = {
            value: masses[value] for value in values + [None] * (None in masses)
        }
        self._label: str = label
        # Where None lies among the numbers, if it does.
        self._never: int | None = never

    def __getitem__(self, value: Hashable) -> Ratio:
        return self._chance(self._shares.get(value) or ratio.sum_of_chances([], self.games))

    def __array__(self, dtype: Any = None, copy: object = None) -> Any:
        return render.as_array(map(float, self._shares.values()), dtype)

    def __contains__(self, value: object) -> bool:
        return value in self._shares

    def get(self, value: Hashable, default: Any = None) -> Any:
        """The chance of a value, or the default if it is impossible."""
        return self[value] if value in self._shares else default

    def __iter__(self) -> Iterator[Any]:
        return iter(self._shares)

    def __len__(self) -> int:
        return len(self._shares)

    def at_least(self, value: Any) -> Ratio:
        """The chance of this value or more. A ``None`` from :func:`until` counts as more."""
        return self._chance_that(
            lambda own: self._never is not None if own is None else own >= value
        )

    def at_most(self, value: Any) -> Ratio:
        """The chance of this value or less. A value of ``None`` is never included."""
        return self._chance_that(lambda own: own is not None and own <= value)

    @property
    def mean(self) -> Ratio | None:
        """The average. It is ``None`` unless every possible value is a number."""
        mean = self._mean()
        return None if mean is None else ratio.as_estimate(mean, self._unfinished)

    @property
    def sd(self) -> float | None:
        """The standard deviation, or ``None`` if :attr:`mean` is ``None``."""
        if (mean := self._mean()) is None:
            return None
        deviations = (
            float(share) * (value - float(mean)) ** 2 for value, share in self._shares.items()
        )
        return math.sqrt(math.fsum(deviations))

    def quantile(self, p: float | Fraction) -> Any:
        """The least value for which :meth:`at_most` is ``p`` or more. ``0.5`` gives the median.

        It is ``None`` if the values other than ``None`` do not reach ``p``, or cannot be ordered.
        """
        if not isinstance(p, numbers.Real) or isinstance(p, bool) or not 0 <= p <= 1:
            raise InputError(f"A quantile takes a chance from 0 to 1, not {checks.show(p)}.")
        wanted = (
            Fraction(p) if isinstance(p, numbers.Rational) else Fraction(str(p))
        )  # 0.9 is 9/10.
        try:
            values = sorted(value for value in self if value is not None)
        except TypeError:
            return None
        weights, unfinished = self._weights()
        needed = wanted * (sum(weights.values()) + unfinished)
        so_far = accumulate(map(weights.__getitem__, values))
        return next(
            (value for value, share in zip(values, so_far, strict=True) if share >= needed), None
        )

    def given(self, test: Callable[[Any], object]) -> Distribution:
        """The distribution among only the games whose value passes a test.

        :raises OddsError: If no value passes, or if the games that are :attr:`unfinished` could be
            over a millionth of those that do.
        """
        weights, unfinished = self._weights()
        weights = {value: weight for value, weight in weights.items() if _applied(test, value)}
        if unfinished > _MOST_UNFINISHED * (sum(weights.values()) + unfinished):
            raise OddsError(
                "There are no odds given that condition, because it is so rare that the games "
                "which were left unfinished could change them. Ask about a fixed number of calls, "
                "each with a limit to its luck."
            )
        if not weights:
            seen = "is impossible" if self.games is None else "came up in no simulated game"
            raise OddsError(f"There are no odds given that condition, because it {seen}.")
        return self._from_weights(weights, unfinished, ", given a condition", self._label)

    def map(self, function: Callable[[Any], Hashable]) -> Distribution:
        """The distribution of a function of the value, such as one item of a tuple."""
        weights: Counter[Any] = Counter()
        unmapped, unfinished = self._weights()
        for value, weight in unmapped.items():
            if not isinstance(mapped := _applied(function, value), Hashable):
                raise InputTypeError(f"map needs hashable values, not {checks.show(mapped)}.")
            weights[mapped] += weight
        return self._from_weights(weights, unfinished, "", "value")

    def _weights(self) -> tuple[dict[Any, int], int]:
        """Return whole-number weights for the values, and for the games that are unfinished.

        For a simulation, they are the numbers of games.
        """
        if self.games is not None:
            return {value: share.numerator for value, share in self._shares.items()}, 0
        *weights, unfinished = ratio.whole_weights([*self._shares.values(), self._unfinished])
        return dict(zip(self, weights, strict=True)), unfinished

    def _from_weights(
        self, weights: Mapping[Any, int], unfinished: int, more: str, label: str
    ) -> Distribution:
        total = sum(weights.values()) + unfinished
        make = RawRatio if self.games is None else ratio.sampled_ratio
        masses = {value: make(weight, total) for value, weight in weights.items()}
        found = Findings(masses, 0, self._skipped, RawRatio(unfinished, total))
        games = self.games and total
        return Distribution(lambda: self._about() + more, games, found, label, self._never)

    def rows(self) -> list[dict[str, Any]]:
        """One dict of plain data for each value, ready for CSV, JSON or a data frame."""
        return [
            {"value": _plain(value), **self._figures("chance", share)}
            for value, share in self._shares.items()
        ]

    def to_dict(self) -> DistributionData:
        """The question, the mean and the rows, as plain JSON data."""
        mean = self._mean()
        average = None if mean is None else float(mean)
        return {
            "about": self._about(),
            "games": self.games,
            "mean": average,
            "skipped": float(self._skipped),
            "unfinished": float(self._unfinished),
            "rows": self.rows(),
        }

    def weights(self) -> dict[Any, int]:
        """Whole-number weights, as icepool and dyce take them.

        Those need values that sort, so the ``None`` of :func:`until` is one past the end of the
        plan, inside a tuple too. After :meth:`map`, it is at least one past the greatest value.
        """
        return dict(zip(self._sortable(), ratio.whole_weights(self._shares.values()), strict=True))

    def _sortable(self) -> list[Any]:
        return list(self) if self._never is None else _without_none(list(self), self._never)

    def plot(self, ax: Any = None, *, label: str | None = None) -> Any:
        """Draw bars on matplotlib axes, new ones by default, and return those.

        To compare rules, draw each on the same axes with a ``label`` of its own.
        """
        places = self._sortable()
        is_numbers = all(type(place) is int for place in places)
        names = places if is_numbers else list(map(_shown, self))
        bars = dict(zip(names, self._shares.values(), strict=True))
        ax = plots.bars(ax, self._title(), label, bars)
        never = f" ({places[-1]} stands for never)" if is_numbers and None in self else ""
        ax.set_xlabel(self._label + never)
        return ax

    def _chance_that(self, test: Callable[[Any], bool]) -> Ratio:
        try:
            shares = [share for value, share in self._shares.items() if test(value)]
        except TypeError as error:
            raise InputTypeError(f"That cannot be compared with these values: {error}.") from None
        return self._chance(ratio.sum_of_chances(shares, self.games))

    def _written(self, mean: RawRatio, places: int = 2) -> str:
        return ("about " if self._unfinished.numerator else "") + render.number(mean, places)

    def _mean(self) -> RawRatio | None:
        if all(isinstance(value, numbers.Real) for value in self):
            with contextlib.suppress(OverflowError, ValueError):  # One may be infinite.
                return ratio.mean(self._shares.items(), self.games)
        return None

    def _table(self) -> render.TextTable:
        shares = self._shares
        if len(shares) > render.MOST_ROWS:
            likeliest = set(
                sorted(shares, key=lambda value: -float(shares[value]))[: render.MOST_ROWS]
            )
            shares = {value: share for value, share in shares.items() if value in likeliest}
        tallest = max(map(float, shares.values()))
        rows = [
            (self._name(value), render.percent(share), render.bar(float(share) / tallest))
            for value, share in shares.items()
        ]
        notes = [] if (mean := self._mean()) is None else [f"mean: {self._written(mean)}"]
        notes += self._skip_notes()
        if len(shares) < len(self):
            notes.append(f"the likeliest {len(shares)} of {len(self):,} values are shown")
        return render.TextTable(self._title(), (self._label, "chance", ""), rows, notes)

    def _name(self, value: object) -> str:
        return "never" if value is None and self._never is not None else _shown(value)

    def __repr__(self) -> str:
        return f"<Distribution of {checks.counted(len(self), 'value')}: {self._title()}>"


def _applied(function: Any, value: object) -> Any:
    if not callable(function):
        raise InputTypeError(f"Give a function of a value, not {checks.show(function)}.")
    return function(value)


def _none_last(value: Any) -> Any:
    """Return a sort key that puts None after everything else, inside tuples too."""
    return value is None, tuple(map(_none_last, value)) if type(value) is tuple else value


def _without_none(values: list[Any], never: int) -> list[Any]:
    """Replace None with a number that sorts last. Tuples are taken column by column."""
    if all(type(value) is tuple and value and len(value) == len(values[0]) for value in values):
        columns = (_without_none(list(column), never) for column in zip(*values, strict=True))
        return list(zip(*columns, strict=True))
    past = max(
        [never, *(value + 1 for value in values if isinstance(value, int | float | Fraction))]
    )
    return [past if value is None else value for value in values]


def _shown(value: object) -> str:
    if isinstance(value, tuple | frozenset):
        items = map(_shown, value)
        return f"({', '.join(items if isinstance(value, tuple) else sorted(items))})"
    return checks.printable(str(value))


def _plain(value: object) -> Any:
    simple = as_json(plain(value))
    if isinstance(simple, list):
        return list(map(_plain, simple))
    if isinstance(simple, bool | int | str) or simple is None:
        return simple
    return float(simple) if isinstance(simple, numbers.Real) else str(simple)


def side_by_side(sides: Mapping[str, Distribution]) -> render.TextTable:
    """Several answers to one question, in one table."""
    first = next(iter(sides.values()))
    every = {value: RawRatio(0, 1) for odds in sides.values() for value in odds}
    count = len(every)
    likeliest = sorted(every, key=lambda value: -max(float(odds[value]) for odds in sides.values()))
    every = {value: every[value] for value in likeliest[: render.MOST_ROWS]}
    rows = [
        [
            first._name(value),
            *(render.percent(o._shares.get(value, RawRatio(0, 1))) for o in sides.values()),
        ]
        for value in Distribution(str, None, Findings(every, 0))
    ]
    means = {side: mean for side, odds in sides.items() if (mean := odds._mean())}
    told = ", ".join(f"{sides[side]._written(mean)} ({side})" for side, mean in means.items())
    header = [first._label, *(f"chance {side}" for side in sides)]
    notes = [f"mean: {told}"] if means else []
    if len(every) < count:
        notes.append(f"the likeliest {len(every)} of {count:,} values are shown")
    notes += (note for side, odds in sides.items() for note in odds._skip_notes(side))
    return render.TextTable(render.titles(sides), header, rows, notes)
