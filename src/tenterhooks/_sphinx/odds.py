"""Shows what one rule does to the odds, by comparing the standard game with and without it."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from typing import Any

from docutils import nodes

from .._errors import OddsError
from .._odds import curves, outcomes, render
from .._odds.api import pull_odds, roll_odds, simulate_pulls, simulate_rolls
from .._rules.declaration import declaration
from .._rules.order import add_compatible
from .._rules.rules import Rules
from .nodes import plot, table

_PULLS = (1, 5, 10, 20, 35)
_ROLLS = ((0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (4, 0), (4, 2), (6, 0))
_GAMES = 2_000
_HEADINGS = {"failure": "Fails, {} it", "first_failure": "Is the first to fail, {} it"}


def on_the_odds(rule: object, together: Rules) -> list[nodes.Node]:
    name = declaration(rule).name
    needed = [other for other in together if other is not rule]
    usual = [other for other in Rules.standard() if declaration(other).name != name]
    sides = {
        "without": Rules(*add_compatible(needed, usual)),
        "with": Rules(*add_compatible(together, usual)),
    }
    kinds = {spec.kind for spec in together._set.hooks_of(name)}
    made: list[nodes.Node] = []
    # A deed changes nothing until somebody does it.
    if "pull" in kinds or (None in kinds and "roll" not in kinds):
        made += _exact_if_possible(_pulls, name, sides, pull_odds, simulate_pulls)
    if "roll" in kinds:
        made += _exact_if_possible(_rolls, name, sides, roll_odds, simulate_rolls)
    return [nodes.rubric(text="What it does to the odds"), *made] if made else []


def _exact_if_possible(
    show: Callable[..., list[nodes.Node]],
    name: str,
    sides: dict[str, Rules],
    exact: Any,
    simulate: Any,
) -> list[nodes.Node]:
    def title(games: int | None) -> str:
        how = f"Four players, {render.method(games)}."
        return f"With it: {sides['with']}. Without: {sides['without']}. {how}"

    try:
        return show(title(None), name, sides, exact)
    except OddsError:
        return show(title(_GAMES), name, sides, functools.partial(simulate, games=_GAMES, seed=0))


def _pulls(title: str, name: str, sides: dict[str, Rules], odds_of: Any) -> list[nodes.Node]:
    odds = {side: odds_of(_PULLS[-1], rules=rules) for side, rules in sides.items()}

    def draw(ax: Any) -> None:
        for side, each in odds.items():
            each.failure.plot(ax, label=f"{side} {name}")

    sheet = curves.side_by_side(odds, _PULLS, _HEADINGS)
    notes = [note.capitalize() for note in (sheet.notes[0], sheet.notes[-1])]
    sheet = sheet._replace(title=title, header=["Pull", *sheet.header[1:]], notes=notes)
    return table(sheet) + plot(draw, f"The chance that each pull fails, with and without {name}")


def _rolls(title: str, name: str, sides: dict[str, Rules], odds_of: Any) -> list[nodes.Node]:
    tables = {
        f"{side} it": outcomes.roll_table(
            functools.partial(odds_of, rules=rules, player="Player 1"), _ROLLS
        )
        for side, rules in sides.items()
    }
    sheet = outcomes.rolls_side_by_side(title, tables)
    header = [re.sub("^tag ", "tagged ", it).replace(" with", ", with") for it in sheet.header]
    return table(sheet._replace(header=[it[0].upper() + it[1:] for it in header]))
