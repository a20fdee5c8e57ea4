"""Figures as people read them: in a terminal, in a notebook, or on a plot."""

from __future__ import annotations

import html
import textwrap
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from .._core.errors import TenterhooksError
from .ratio import Ratio

_BAR = 20
_MOST_ROWS = 40


class Sheet(NamedTuple):
    """A table with a title and notes. Its first column names the rows."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()

    def text(self) -> str:
        table = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        numbered = all(row[0].isdigit() for row in self.rows)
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


def percent(value: Fraction | None) -> str:
    """Only what is impossible shows as 0%, and only what is certain as 100%."""
    if value is None:
        return "-"
    # Halves round up, as people expect: a float would show 1/16 as 6.2%.
    tenths = (2000 * value.numerator + value.denominator) // (2 * value.denominator)
    if value in (0, 1):
        text = f"{tenths // 10}%"
    else:
        text = {0: "<0.1%", 1000: ">99.9%"}.get(tenths, f"{tenths / 10}%")
    return text + _error(value, 100)


def number(value: Ratio) -> str:
    return f"{value:.1f}{_error(value, 1)}"


def _error(value: Fraction, scale: int) -> str:
    if not isinstance(value, Ratio) or value.low is value:
        return ""
    return f" ±{max(value.high - float(value), float(value) - value.low) * scale:.1f}"


def bar(value: Fraction | None) -> str:
    return ("█" * round(float(value or 0) * _BAR)).ljust(_BAR)


def shown_pulls(count: int, most: int = _MOST_ROWS) -> list[int]:
    """Every pull of a short horizon, or evenly spaced ones of a long one."""
    every = next(n for n in (1, 2, 5, 10, 20, 50, 100, 200, 500, count) if count <= n * most)
    return sorted({1, *range(every, count + 1, every), count})


def method(games: int | None) -> str:
    return "exact" if games is None else f"{games:,} simulated games, with 95% intervals"


def figures(name: str, value: Ratio | None, *, sampled: bool) -> dict[str, float | None]:
    """A figure as the plain numbers of a row."""
    names = (name, f"{name}_low", f"{name}_high") if sampled else (name,)
    if value is None:
        return dict.fromkeys(names)
    return dict(zip(names, map(float, (value, value.low, value.high)), strict=False))


def axes(given: Any, title: str) -> Any:
    """Matplotlib axes for chances from 0% to 100%."""
    try:
        from matplotlib.ticker import PercentFormatter
    except ImportError:
        raise TenterhooksError('Plots need matplotlib: install the "plot" extra.') from None
    if given is None:
        from matplotlib import pyplot

        given = pyplot.subplots(layout="constrained")[1]
    given.set_title(textwrap.fill(title, 70), parse_math=False, fontsize="medium")
    given.set_ylim(0, 1.02)
    given.yaxis.set_major_formatter(PercentFormatter(1))
    given.grid(axis="y", alpha=0.3)
    given.set_axisbelow(True)
    given.spines[["top", "right"]].set_visible(False)
    return given
