"""Several sets of odds in one table."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .._core.errors import NoDiceError
from .._table.table import Table
from . import display
from .pull_results import MEANINGS, PullOdds
from .roll_results import RollOdds

# The odds at each pool and Cut. None where no die would be left and no rule decides.
RollTable = Mapping[tuple[int, int], RollOdds | None]


def roll_table(odds_of: Any, table: Table, rolls: Iterable[tuple[int, int]]) -> RollTable:
    """The odds of each roll, for the first player."""
    odds: dict[tuple[int, int], RollOdds | None] = dict.fromkeys(rolls)
    for dice, cut in odds:
        with contextlib.suppress(NoDiceError):
            odds[dice, cut] = odds_of(dice, cut=cut, player=table.players[0], table=table)
    return odds


def pulls_side_by_side(
    title: str, sides: Mapping[str, PullOdds], pulls: Sequence[int]
) -> display.Sheet:
    columns = {
        f"{curve} {side}": getattr(odds, curve)
        for curve in MEANINGS
        for side, odds in sides.items()
    }
    rows = [[str(pull), *(display.percent(c[pull]) for c in columns.values())] for pull in pulls]
    summaries = {side: odds._summary() for side, odds in sides.items()}
    notes = [f"{curve}: {meaning}" for curve, meaning in MEANINGS.items()] + [
        f"{figure}: "
        + ", ".join(f"{summary[figure]} ({side})" for side, summary in summaries.items())
        for figure in next(iter(summaries.values()))
    ]
    return display.Sheet(title, ["pull", *columns], rows, notes)


def rolls_side_by_side(title: str, sides: Mapping[str, RollTable]) -> display.Sheet:
    # These follow from Victory and success, and would make a comparison too wide.
    leave_out = ("Struggle", "Disaster", "trouble") if len(sides) > 1 else ()
    figures = {
        side: {roll: {} if odds is None else odds._figures() for roll, odds in table.items()}
        for side, table in sides.items()
    }
    found = {(name, side) for side in sides for named in figures[side].values() for name in named}
    names = {name: None for table in figures.values() for named in table.values() for name in named}
    columns = [
        (n, side) for n in names for side in sides if (n, side) in found and n not in leave_out
    ]
    rows = [
        [
            *map(str, roll),
            *(display.percent(figures[side][roll].get(name)) for name, side in columns),
        ]
        for roll in next(iter(sides.values()))
    ]
    undecided = any(None in table.values() for table in sides.values())
    notes = ['"-": no die would be left, and no rule says what that means'] * undecided
    header = ["dice", "Cut", *(f"{name} {side}".strip() for name, side in columns)]
    return display.Sheet(title, header, rows, notes)
