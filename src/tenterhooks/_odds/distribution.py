"""``Distribution``: the chance of each value of a measure, as ``odds`` and ``simulate``
return it.
"""

from __future__ import annotations

import contextlib
import numbers
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any

from .. import _checks as checks
from .._data import DistributionData
from .._errors import InputTypeError
from .._rules.declaration import as_json, plain
from . import plots, ratio, render
from .measures import Masses
from .ratio import Ratio, RawRatio


class Distribution(render.OddsResult, Mapping[Any, Ratio]):
    """A mapping from each value that can come to its chance, exact or simulated.

    Values are in order, with ``None`` last. As in a ``Counter``, one that cannot come reads 0.
    ``str()`` is a table with bars, and notebooks get HTML.
    """

    __slots__ = ("_label", "_never", "_shares")

    def __init__(
        self,
        about: Callable[[], str],
        games: int | None,
        masses: Masses,
        label: str = "value",
        never: int | None = None,
    ) -> None:
        super().__init__(about, games)
        values = [value for value in masses if value is not None]
        if len(values) > 1:
            try:
                values.sort()
            except TypeError:
                values.sort(key=repr)
        self._shares: Masses = {
            value: masses[value] for value in values + [None] * (None in masses)
        }
        self._label: str = label
        # Where None lies among the numbers, if it does.
        self._never: int | None = never

    def __getitem__(self, value: Hashable) -> Ratio:
        return (self._shares.get(value) or ratio.chance([], self.games)).ratio()

    def __contains__(self, value: object) -> bool:
        return value in self._shares

    def get(self, value: Hashable, default: Any = None) -> Any:
        """The chance of a value, or the default if it cannot come."""
        return self[value] if value in self._shares else default

    def __iter__(self) -> Iterator[Any]:
        return iter(self._shares)

    def __len__(self) -> int:
        return len(self._shares)

    def at_least(self, value: Any) -> Ratio:
        """The chance of this value or more. The ``None`` of :func:`until` is past every place."""
        return self._chance(lambda own: self._never is not None if own is None else own >= value)

    def at_most(self, value: Any) -> Ratio:
        """The chance of this value or less, which ``None`` never is."""
        return self._chance(lambda own: own is not None and own <= value)

    @property
    def mean(self) -> Ratio | None:
        """The average, or ``None`` if ``None`` or anything else but a number can come."""
        mean = self._mean()
        return None if mean is None else mean.ratio()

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
        return {"about": self._about(), "games": self.games, "mean": average, "rows": self.rows()}

    def weights(self) -> dict[Any, int]:
        """Whole-number weights, as icepool and dyce take them.

        Those need values that sort, so the ``None`` of :func:`until` is one past the last place.
        """
        values = (self._never if value is None else value for value in self)
        return dict(zip(values, ratio.whole_weights(self._shares.values()), strict=True))

    def plot(self, ax: Any = None, *, label: str | None = None) -> Any:
        """Draw bars on matplotlib axes, new ones by default, and return those.

        To compare rules, draw each on the same axes with a ``label`` of its own.
        """
        places = [self._never if value is None else value for value in self]
        is_numbers = all(type(place) is int for place in places)
        names = places if is_numbers else list(map(_shown, self))
        bars = dict(zip(names, self._shares.values(), strict=True))
        ax = plots.bars(ax, self._title(), label, bars)
        never = f" ({self._never} stands for never)" if is_numbers and None in self else ""
        ax.set_xlabel(self._label + never)
        return ax

    def _chance(self, test: Callable[[Any], bool]) -> Ratio:
        try:
            shares = [share for value, share in self._shares.items() if test(value)]
        except TypeError as error:
            raise InputTypeError(f"That cannot be compared with these values: {error}.") from None
        return ratio.chance(shares, self.games).ratio()

    def _mean(self) -> RawRatio | None:
        if all(isinstance(value, numbers.Real) for value in self):
            with contextlib.suppress(OverflowError, ValueError):  # One may be infinite.
                return ratio.mean(self._shares.items(), self.games)
        return None

    def _table(self) -> render.TextTable:
        shares = self._shares
        if len(shares) > render.MOST_ROWS:
            likeliest = set(sorted(shares, key=lambda it: -float(shares[it]))[: render.MOST_ROWS])
            shares = {value: share for value, share in shares.items() if value in likeliest}
        tallest = max(map(float, shares.values()))
        rows = [
            (self._name(value), render.percent(share), render.bar(float(share) / tallest))
            for value, share in shares.items()
        ]
        notes = [] if (mean := self._mean()) is None else [f"mean: {render.number(mean, 2)}"]
        if len(shares) < len(self):
            notes.append(f"the likeliest {len(shares)} of {len(self):,} values are shown")
        return render.TextTable(self._title(), (self._label, "chance", ""), rows, notes)

    def _name(self, value: object) -> str:
        return "never" if value is None and self._never is not None else _shown(value)

    def __repr__(self) -> str:
        return f"<Distribution of {checks.counted(len(self), 'value')}: {self._title()}>"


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
    rows = [
        [
            first._name(value),
            *(render.percent(o._shares.get(value, RawRatio(0, 1))) for o in sides.values()),
        ]
        for value in Distribution(str, None, every)
    ]
    means = {side: mean for side, odds in sides.items() if (mean := odds._mean())}
    told = ", ".join(f"{render.number(mean, 2)} ({side})" for side, mean in means.items())
    header = [first._label, *(f"chance {side}" for side in sides)]
    return render.TextTable(render.titles(sides), header, rows, [f"mean: {told}"] * bool(means))
