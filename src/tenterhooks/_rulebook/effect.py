"""What one rule does to the odds: the standard game without it, and with it."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from docutils import nodes

from .._core.errors import OddsError
from .._core.ruleset import PULL_HOOKS, ROLL_HOOKS
from .._odds import comparing, display
from .._odds.exact import pull_odds, roll_odds
from .._odds.simulation import simulate_pulls, simulate_rolls
from .._rules.company import joined_by
from .._rules.declaring import declaration
from .._rules.rules import Rules
from .._table.table import Table
from . import drawing

_PULLS = (1, 5, 10, 20, 35)
_ROLLS = ((0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (4, 0), (4, 2), (6, 0))
_GAMES = 2_000


def on_the_odds(rule: object, company: Rules) -> list[nodes.Node]:
    name = declaration(rule).name
    needed = [other for other in company if other is not rule]
    usual = [other for other in Rules.standard() if declaration(other).name != name]
    sides = {
        "without": Table(Rules(*joined_by(needed, usual)), seed=0),
        "with": Table(Rules(*joined_by(company, usual)), seed=0),
    }
    hooks = set(company._set.hooks_of(name))
    made: list[nodes.Node] = [nodes.rubric(text="What it does to the odds")]
    if hooks.intersection(PULL_HOOKS) or hooks.isdisjoint(ROLL_HOOKS):
        made += _exact_if_possible(_pulls, name, sides, pull_odds, simulate_pulls)
    if hooks.intersection(ROLL_HOOKS):
        made += _exact_if_possible(_rolls, name, sides, roll_odds, simulate_rolls)
    return made


def _exact_if_possible(
    show: Callable[..., list[nodes.Node]],
    name: str,
    sides: dict[str, Table],
    exact: Any,
    simulate: Any,
) -> list[nodes.Node]:
    def title(games: int | None) -> str:
        return (
            f"With it: {sides['with'].rules}. Without: {sides['without'].rules}. Four players, who "
            f"take any offer made on a failure ({display.method(games)})."
        )

    try:
        return show(title(None), name, sides, exact)
    except OddsError:
        return show(title(_GAMES), name, sides, functools.partial(simulate, games=_GAMES, seed=0))


def _pulls(title: str, name: str, sides: dict[str, Table], odds_of: Any) -> list[nodes.Node]:
    odds = {side: odds_of(_PULLS[-1], table=table) for side, table in sides.items()}

    def draw(axes: Any) -> None:
        display.axes(axes, "The chance that a pull fails, whatever came before").set_xlabel("pull")
        for (side, each), style in zip(odds.items(), ("--", "-"), strict=True):
            chances = list(map(float, each.failure.values()))
            axes.plot(list(each.failure), chances, style, label=f"{side} {name}")
        axes.legend(loc="upper left")

    table = drawing.table(comparing.pulls_side_by_side(title, odds, _PULLS))
    return table + drawing.plot(draw, f"The chance that each pull fails, with and without {name}")


def _rolls(title: str, name: str, sides: dict[str, Table], odds_of: Any) -> list[nodes.Node]:
    odds = {side: comparing.roll_table(odds_of, table, _ROLLS) for side, table in sides.items()}
    return drawing.table(comparing.rolls_side_by_side(title, odds))
