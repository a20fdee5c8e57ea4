"""Converts tables and plots of odds into docutils nodes."""

from __future__ import annotations

import base64
import io
from collections.abc import Callable, Sequence
from typing import Any

from docutils import nodes

from .._odds.render import TextTable

_WIDEST = 40


def table(sheet: TextTable) -> list[nodes.Node]:
    def row(cells: Sequence[str]) -> nodes.row:
        return nodes.row("", *(nodes.entry("", nodes.paragraph(text=cell)) for cell in cells))

    # The text builder takes these widths as numbers of characters.
    widths = (
        min(max(map(len, column)), _WIDEST)
        for column in zip(sheet.header, *sheet.rows, strict=True)
    )
    group = nodes.tgroup(
        "", *(nodes.colspec(colwidth=width or 1) for width in widths), cols=len(sheet.header)
    )
    group += nodes.thead("", row(sheet.header))
    group += nodes.tbody("", *map(row, sheet.rows))
    made: list[nodes.Node] = [nodes.paragraph(text=sheet.title)] if sheet.title else []
    made.append(nodes.table("", group, classes=["colwidths-auto"]))
    if sheet.notes:
        items = (nodes.list_item("", nodes.paragraph(text=note)) for note in sheet.notes)
        made.append(nodes.bullet_list("", *items))
    return made


def plot(draw: Callable[[Any], object], alt: str) -> list[nodes.Node]:
    """Make a picture of what ``draw`` puts on some axes, or nothing if matplotlib is missing."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        return []
    figure = Figure()
    draw(figure.add_subplot())
    return picture(figure, alt)


def picture(figure: Any, alt: str) -> list[nodes.Node]:
    """Turn a figure into an image. It is drawn small, so that its text is legible on a phone."""
    for ax in figure.axes:
        ax.title.set(wrap=True, fontsize="medium")
        if ax.get_legend() is not None:
            ax.get_legend().remove()
            figure.legend(*ax.get_legend_handles_labels(), loc="outside lower left", frameon=False)
    figure.set(size_inches=(4.2, 3.4), layout_engine="constrained")
    figure.savefig(png := io.BytesIO(), format="png", dpi=200)
    uri = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
    return [nodes.image(uri=uri, alt=alt, width="480px")]
