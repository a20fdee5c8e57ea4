"""``tenterhooks odds``."""

from __future__ import annotations

import argparse
import functools
import json
from itertools import product
from typing import Any

from .._core.errors import BudgetError, InputError
from .._odds import comparing, display
from .._odds.exact import pull_odds, roll_odds
from .._odds.pull_results import PullOdds
from .._odds.simulation import simulate_pulls, simulate_rolls
from .._table.table import Table
from . import flags, terminal


def run(given: argparse.Namespace) -> int:
    rolling = given.dice is not None or given.cut is not None
    what = given.what or ("rolls" if rolling else "pulls")
    if rolling if what == "pulls" else given.pulls is not None:
        raise InputError("--dice and --cut go with odds rolls, and --pulls with odds pulls.")
    tables = [flags.table(given, flags.rules(given))]
    if given.against is not None:
        tables.append(flags.table(given, flags.named_rules(given.against)))
    sides = dict(zip("AB" if len(tables) > 1 else [""], tables, strict=True))
    try:
        print((_pulls if what == "pulls" else _rolls)(given, sides))
    except BudgetError as error:
        raise BudgetError(f"{error._fault} Use --simulate GAMES, or a larger --budget.") from None
    return 0


def _method(given: argparse.Namespace, exact: Any, simulated: Any, times: int) -> Any:
    if given.simulate is None:
        return functools.partial(exact, policy=given.policy, budget=given.budget)
    progress = terminal.Progress(times)
    return functools.partial(
        simulated, policy=given.policy, games=given.simulate, seed=given.seed, progress=progress
    )


def _pulls(given: argparse.Namespace, sides: dict[str, Table]) -> str:
    count = 35 if given.pulls is None else given.pulls
    odds_of = _method(given, pull_odds, simulate_pulls, len(sides))
    odds = {side: odds_of(count, table=table) for side, table in sides.items()}
    if given.json:
        return _json(given, sides, {side: _plain_pulls(each) for side, each in odds.items()})
    if len(odds) == 1:
        return str(odds[""])
    title = "\n".join(f"{side}: {each._title()}" for side, each in odds.items())
    return comparing.pulls_side_by_side(title, odds, display.shown_pulls(count)).text()


def _plain_pulls(odds: PullOdds) -> dict[str, Any]:
    plain: dict[str, Any] = {
        "pulls": odds.rows(),
        "median_first_failure": odds.median_first_failure,
    }
    for name in (
        "expected_failures",
        "no_failure",
        "mean_first_failure",
        "mean_first_failure_at_least",
    ):
        plain |= display.figures(name, getattr(odds, name), sampled=odds.games is not None)
    return plain


def _rolls(given: argparse.Namespace, sides: dict[str, Table]) -> str:
    rolls = list(product(given.dice or range(7), given.cut or range(4)))
    odds_of = _method(given, roll_odds, simulate_rolls, len(sides) * len(rolls))
    odds = {side: comparing.roll_table(odds_of, table, rolls) for side, table in sides.items()}
    if given.json:
        return _json(given, sides, {side: _plain_rolls(each) for side, each in odds.items()})
    how = display.method(given.simulate)
    title = "\n".join(
        f"{side}{side and ': '}{table.rules} ({how})" for side, table in sides.items()
    )
    return comparing.rolls_side_by_side(title, odds).text()


def _plain_rolls(table: comparing.RollTable) -> dict[str, Any]:
    rows = []
    for (dice, cut), odds in table.items():
        if odds is not None:
            row: dict[str, Any] = {"dice": dice, "cut": cut}
            for name, chance in odds._figures().items():
                key = name.lower().replace(" ", ":")
                row |= display.figures(key, chance, sampled=odds.games is not None)
            rows.append(row)
    return {"rolls": rows}


def _json(given: argparse.Namespace, sides: dict[str, Table], plain: dict[str, Any]) -> str:
    how = {"policy": given.policy, "games": given.simulate}
    results = [
        {**table.rules.to_dict(), "players": len(table.players), **how, **plain[side]}
        for side, table in sides.items()
    ]
    return json.dumps(results, indent=2)
