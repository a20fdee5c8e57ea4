"""The odds of a roll."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping
from math import gcd
from typing import Any

import attrs

from .._core import checks
from .._core.dice import Outcome
from .._core.errors import InputError, UnknownKeyError
from . import display
from .ratio import Ratio, share

# How a roll ends: its outcome and its tags.
Ending = tuple[Outcome, frozenset[str]]

_OUTCOMES = tuple(Outcome)


@attrs.frozen(eq=False, repr=False)
class RollOdds(Mapping[Outcome, Ratio]):
    """A mapping from each :class:`Outcome` to its chance, exact or simulated.

    ``str()`` is a table, and notebooks get HTML.
    """

    # Worded only when shown: that costs more than most odds do.
    _about: Callable[[], str]
    _tags: frozenset[str]
    _endings: Mapping[Ending, int]
    #: How many rolls were simulated, or ``None`` if the odds are exact.
    games: int | None = None

    def __getitem__(self, outcome: Outcome) -> Ratio:
        if not isinstance(outcome, Outcome):
            raise UnknownKeyError(f"Roll odds are keyed by th.Outcome, not {checks.show(outcome)}.")
        return self._share([ways for (end, _), ways in self._endings.items() if end is outcome])

    def __iter__(self) -> Iterator[Outcome]:
        return iter(_OUTCOMES)

    def __len__(self) -> int:
        return len(Outcome)

    @property
    def success(self) -> Ratio:
        """The chance of a Victory or a Struggle."""
        return self._share([ways for (end, _), ways in self._endings.items() if end.success])

    @property
    def trouble(self) -> Ratio:
        """The chance of a Struggle or a Disaster."""
        return self._share([ways for (end, _), ways in self._endings.items() if end.trouble])

    def tagged(self, tag: str) -> Ratio:
        """The chance of a tag. One that no rule declares is an error, not a chance of zero."""
        if checks.instance(tag, str, "A tag", "text") not in self._tags:
            hint = checks.nearest(tag, self._tags)
            raise InputError(f"No rule that is on has the tag {checks.show(tag)}. {hint}")
        return self._share([ways for (_, tags), ways in self._endings.items() if tag in tags])

    def rows(self) -> list[dict[str, Any]]:
        """One dict of plain data for each outcome, ready for CSV, JSON or a data frame."""
        sampled = self.games is not None
        return [
            {"outcome": outcome.name.lower(), **display.figures("chance", chance, sampled=sampled)}
            for outcome, chance in self.items()
        ]

    def weights(self) -> dict[Outcome, int]:
        """The outcomes as whole-number weights, as icepool and dyce take them."""
        ways = dict.fromkeys(Outcome, 0)
        for (outcome, _), weight in self._endings.items():
            ways[outcome] += weight
        common = gcd(*ways.values())
        return {outcome: weight // common for outcome, weight in ways.items() if weight}

    def plot(self, axes: Any = None) -> Any:
        """Draw the outcomes on matplotlib axes, new ones by default, and return those."""
        axes = display.axes(axes, self._title())
        chances = list(self.values())
        errors = [[float(c) - c.low for c in chances], [c.high - float(c) for c in chances]]
        bars = axes.bar(list(map(str, self)), list(map(float, chances)), yerr=self.games and errors)
        axes.bar_label(bars, list(map(display.percent, chances)))
        return axes

    def _share(self, ways: list[int]) -> Ratio:
        return share(sum(ways), sum(self._endings.values()), sampled=self.games is not None)

    def _figures(self) -> dict[str, Ratio]:
        return (
            {str(outcome): self[outcome] for outcome in reversed(Outcome)}
            | {"success": self.success, "trouble": self.trouble}
            | {f"tag {tag}": self.tagged(tag) for tag in sorted(self._tags)}
        )

    def _title(self) -> str:
        return f"{self._about()} ({display.method(self.games)})"

    def _sheet(self) -> display.Sheet:
        rows = [(name, display.percent(p), display.bar(p)) for name, p in self._figures().items()]
        return display.Sheet(self._title(), ("", "chance", ""), rows)

    def __str__(self) -> str:
        return self._sheet().text()

    def _repr_html_(self) -> str:
        return self._sheet().html()

    def __repr__(self) -> str:
        shares = ", ".join(f"{outcome} {display.percent(p)}" for outcome, p in self.items())
        return f"<RollOdds: {shares}>"

    def __reduce__(self) -> tuple[Any, ...]:
        about = functools.partial(str, self._about())
        return RollOdds, (about, self._tags, self._endings, self.games)
