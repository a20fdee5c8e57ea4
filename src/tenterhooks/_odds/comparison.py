"""The odds of many rolls in one table, for one set of rules or several."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Mapping

from .._errors import NoDiceError, RefusedError
from . import render
from .outcomes import RollOdds, figures

# The odds at each pool and Cut. None where the roll cannot be made.
RollTable = Mapping[tuple[int, int], RollOdds | None]


def roll_table(odds_of: Callable[..., RollOdds], rolls: Iterable[tuple[int, int]]) -> RollTable:
    odds: dict[tuple[int, int], RollOdds | None] = dict.fromkeys(rolls)
    for dice, cut in odds:
        with contextlib.suppress(NoDiceError, RefusedError):
            odds[dice, cut] = odds_of(dice, cut=cut)
    return odds


def rolls_side_by_side(title: str, sides: Mapping[str, RollTable]) -> render.TextTable:
    # These follow from Victory and success, and would make a comparison too wide.
    leave_out = ("Struggle", "Disaster", "trouble") if len(sides) > 1 else ()
    cells = {
        (name, side, roll): share
        for side, table in sides.items()
        for roll, odds in table.items()
        for name, share in ({} if odds is None else figures(odds)).items()
        if name not in leave_out
    }
    found = {cell[:2]: None for cell in cells}
    names = dict.fromkeys(name for name, _ in found)
    columns = [(name, side) for name in names for side in sides if (name, side) in found]
    rows = [
        [*map(str, roll), *(render.percent(cells.get((*column, roll))) for column in columns)]
        for roll in next(iter(sides.values()))
    ]
    undecided = any(None in table.values() for table in sides.values())
    notes = ['"-": the roll is refused, or no die would be left and no rule decides'] * undecided
    header = ["dice", "Cut", *(f"{name} {side}".strip() for name, side in columns)]
    return render.TextTable(title, header, rows, notes)
