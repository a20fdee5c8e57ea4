"""Draws odds on matplotlib axes. Several results can be drawn on the same axes to compare them."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from .._ratio import RawRatio
from ..errors import TenterhooksError
from .render import percent

_WIDTH = 0.8
_MOST_BARS_LABELLED = 8
# About this many characters fit along the x axis, or this many names if they stand on end.
_CHARACTERS_ACROSS, _NAMES_ACROSS = 60, 30


def axes(given: Any, title: str | None) -> Any:
    """Return matplotlib axes, new ones by default, set up to show chances."""
    try:
        from matplotlib.ticker import PercentFormatter
    except ImportError:
        raise TenterhooksError('Plots need matplotlib: install the "plot" extra.') from None
    if given is None:
        from matplotlib import pyplot

        given = pyplot.subplots(layout="constrained")[1]
    if title is not None:
        given.set_title(textwrap.fill(title, 70), parse_math=False, fontsize="medium")
    given.yaxis.set_major_formatter(PercentFormatter(1))
    given.grid(axis="y", alpha=0.3)
    given.set_axisbelow(True)
    given.spines[["top", "right"]].set_visible(False)
    return given


def line(ax: Any, shares: Sequence[RawRatio | None], label: str | None, **style: object) -> Any:
    """One chance for each pull."""
    pulls = range(1, len(shares) + 1)
    chances = [math.nan if share is None else float(share) for share in shares]
    (drawn,) = ax.plot(pulls, chances, label=label, **style)
    if any(share and share.bars for share in shares):
        bars = ((share and share.bars) or (math.nan, math.nan) for share in shares)
        ax.fill_between(pulls, *zip(*bars, strict=True), color=drawn.get_color(), alpha=0.2)
    ax.set_xlabel("pull")
    _include_zero(ax, drawn)
    _whole_number_ticks(ax)
    _legend(ax, "upper left")
    return drawn


def bars(given: Any, title: str, label: str | None, shares: Mapping[Any, RawRatio]) -> Any:
    """Bars at whole numbers, or under names. Earlier ones are drawn again, to make room."""
    ax = axes(given, None if label else title)
    # The bars so far are kept on the axes, so that they are freed with the figure.
    series, artists = vars(ax).setdefault("_tenterhooks_bars", ([], []))
    if not ax.containers:  # The axes are new, or have been cleared.
        series.clear()
        artists.clear()
    series.append((label, shares))
    while artists:
        artists.pop().remove()
    names = list(dict.fromkeys(name for _, each in series for name in each))
    is_numbers = all(type(name) is int for name in names)
    width = _WIDTH / len(series)
    for at, (name, each) in enumerate(series):
        offset = (at + 0.5) * width - _WIDTH / 2
        places = [(key if is_numbers else names.index(key)) + offset for key in each]
        heights, errors = list(map(float, each.values())), None
        if ends := [share.bars for share in each.values() if share.bars]:
            errors = [
                [abs(h - end[side]) for h, end in zip(heights, ends, strict=True)]
                for side in (0, 1)
            ]
        artists.append(
            drawn := ax.bar(places, heights, width, yerr=errors, label=name, color=f"C{at}")
        )
        artists += [drawn.errorbar] if errors else []
        if len(names) * len(series) <= _MOST_BARS_LABELLED:
            artists += ax.bar_label(drawn, list(map(percent, each.values())), fontsize="small")
    if is_numbers:
        _whole_number_ticks(ax)
    else:
        _name_ticks(ax, list(map(str, names)))
    ax.margins(y=0.15)  # Room for the labels. Autoscaling also fits any axes that share this y.
    _legend(ax, "best")
    return ax


def _include_zero(ax: Any, drawn: Any) -> None:
    """Start a linear y axis at 0, and leave its top to autoscaling."""
    if ax.get_yscale() == "linear":
        drawn.sticky_edges.y.append(0)
        ax.update_datalim([(1, 0)], updatex=False)
        ax.autoscale_view()


def _whole_number_ticks(ax: Any) -> None:
    from matplotlib.ticker import MaxNLocator

    # Any other locator is the user's own choice of ticks, or belongs to a log scale.
    if isinstance(locator := ax.xaxis.get_major_locator(), MaxNLocator):
        locator.set_params(integer=True)


def _name_ticks(ax: Any, names: list[str]) -> None:
    """Label the bars, on end if the names would overlap, and only some if they still would."""
    fits = len(names) * (max(map(len, names)) + 2) <= _CHARACTERS_ACROSS
    every = math.ceil(len(names) / _NAMES_ACROSS)
    ticks = range(0, len(names), every)
    ax.set_xticks(ticks, names[::every], parse_math=False, rotation=0 if fits else 90)


def _legend(ax: Any, where: str) -> None:
    if ax.get_legend_handles_labels()[1]:
        for text in ax.legend(loc=where, fontsize="small").get_texts():
            text.set_parse_math(False)
