"""Renders odds as tables, in plain text for a terminal or HTML for a notebook."""

from __future__ import annotations

import functools
import html
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from .._ratio import Ratio, RawRatio, as_chance
from .measures import Findings

MOST_ROWS = 40

_BAR = 20


class TextTable(NamedTuple):
    """A table with a title and notes. Its first column names the rows."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()

    def text(self) -> str:
        table = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        numbered = all(row[0].lstrip("-").isdigit() or row[0] == "never" for row in self.rows)
        lines = [
            "  ".join(
                cell.rjust(width) if place or numbered else cell.ljust(width)
                for place, (cell, width) in enumerate(zip(row, widths, strict=True))
            ).rstrip()
            for row in table
        ]
        return "\n".join([self.title, *lines, *self.notes])

    def html(self) -> str:
        def row(cells: Sequence[str], tag: str) -> str:
            style = ' style="text-align:left"'
            tagged = (
                f"<{tag}{style * ('█' in cell)}>{html.escape(cell)}</{tag}>" for cell in cells
            )
            return f"<tr>{''.join(tagged)}</tr>"

        # Notebooks would read text between two dollar signs as mathematics.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><table>'
            f"<caption>{html.escape(self.title)}</caption><thead>{row(self.header, 'th')}</thead>"
            f"<tbody>{''.join(row(cells, 'td') for cells in self.rows)}</tbody></table>"
            f"{''.join(f'<p>{html.escape(note)}</p>' for note in self.notes)}</div>"
        )


class OddsResult:
    """The base of every kind of odds: what was asked, how it was answered, and a table to print."""

    __slots__ = ("_about", "_games", "_unfinished")

    def __init__(self, about: Callable[[], str], games: int | None, unfinished: RawRatio) -> None:
        # The description is built on demand, because it takes longer than many odds do.
        self._about: Callable[[], str] = about
        self._games: int | None = games
        self._unfinished: RawRatio = unfinished

    @property
    def games(self) -> int | None:
        """How many games were simulated, or ``None`` if the odds were worked out."""
        return self._games

    @property
    def unfinished(self) -> Ratio:
        """The chance of the games that were not followed to their end. It is under 1e-9.

        It is 0 unless a plan that repeats, or a rule's luck, can go on for ever. Then figures are
        not exact.
        """
        return self._unfinished.ratio()

    def _chance(self, share: RawRatio) -> Ratio:
        return as_chance(share, self._unfinished)

    def _table(self) -> TextTable:
        raise NotImplementedError

    def _title(self) -> str:
        return f"{self._about()} ({method(self._games, float(self._unfinished))})"

    def _figures(self, name: str, share: RawRatio | None) -> dict[str, float | None]:
        """Convert a figure to the columns of a row: its value and, if simulated, its interval."""
        names = (name,) if self._games is None else (name, f"{name}_low", f"{name}_high")
        if share is None:
            return dict.fromkeys(names)
        return dict(zip(names, (float(share), *(share.bars or ())), strict=True))

    def __str__(self) -> str:
        return self._table().text()

    def _repr_html_(self) -> str:
        return self._table().html()

    def __getstate__(self) -> object:
        # The question itself may hold a function, which would not pickle.
        state: Any = super().__getstate__()
        return None, state[1] | {"_about": functools.partial(str, self._about())}


class PlanOdds(OddsResult):
    """Odds over a plan, some of whose calls may be skipped, and which may have no end."""

    __slots__ = ("_skipped",)

    def __init__(self, about: Callable[[], str], games: int | None, found: Findings) -> None:
        super().__init__(about, games, found.unfinished)
        self._skipped: RawRatio = found.skipped

    @property
    def skipped(self) -> Ratio:
        """The chance that some call of the plan was skipped, because it could not be made."""
        return self._skipped.ratio()

    def _skip_notes(self, side: str = "") -> list[str]:
        whose = f" ({side})" if side else ""
        note = f"chance that a call is skipped: {percent(self._skipped)}{whose}"
        return [note] if self._skipped.numerator else []


def titles(sides: Mapping[str, OddsResult]) -> str:
    return "\n".join(f"{side}: {odds._title()}" for side, odds in sides.items())


def percent(value: RawRatio | Fraction | None) -> str:
    """Format a chance. Only the impossible shows as 0%, and only the certain as 100%."""
    if value is None:
        return "-"
    # Halves round up, as people expect: a float would show 1/16 as 6.2%.
    tenths = (2000 * value.numerator + value.denominator) // (2 * value.denominator)
    if value.numerator in (0, value.denominator):
        text = f"{tenths // 10}%"
    else:
        text = {0: "<0.1%", 1000: ">99.9%"}.get(tenths, f"{tenths / 10}%")
    return text + _error(value, 100, 1)


def number(value: RawRatio | Fraction, places: int = 1) -> str:
    return f"{float(value):.{places}f}{_error(value, 1, places)}"


def _error(value: RawRatio | Fraction, scale: int, places: int) -> str:
    if not isinstance(value, RawRatio) or value.bars is None:
        return ""
    return f" ±{max(abs(end - float(value)) for end in value.bars) * scale:.{places}f}"


def bar(value: RawRatio | float | None) -> str:
    return ("█" * round(float(value or 0) * _BAR)).ljust(_BAR)


def as_array(chances: Iterable[float], dtype: Any) -> Any:
    """Implement ``__array__``. Without it, NumPy and pandas would take a mapping's keys."""
    import numpy

    return numpy.array(list(chances), dtype=dtype)


def shown_pulls(count: int, most: int = MOST_ROWS) -> list[int]:
    """Choose the pulls to print: all of a few, or evenly spaced ones out of many."""
    every = next(n for n in (1, 2, 5, 10, 20, 50, 100, 200, 500, count) if count <= n * most)
    return sorted({1, *range(every, count + 1, every), count})


def method(games: int | None, unfinished: float = 0) -> str:
    if unfinished:
        return f"about: {unfinished:.0e} of games are unfinished"
    return "exact" if games is None else f"{games:,} simulated games, with 95% intervals"
