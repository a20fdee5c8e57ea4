"""Answers the playground's odds panel: which queries to offer, and the figures for one of them."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product

from .._advice import message_for
from .._odds import api, render
from .._odds.question import BEST
from .._rules.rules import Rules
from .._table.call import Call
from .._table.table import Table
from .._view.viewer import Data
from ..errors import IllegalActionError, InputError, OddsError
from . import policies, queries
from .queries import FIRST_FAILURE, FOR_ANY_RULES, USUAL_PULLS, Query

# Takes the share of the work that is done, and whether the odds are being estimated.
Progress = Callable[[float, bool], object]

POOLS, CUTS = range(7), range(4)
# A smaller budget than usual, because Python is a few times slower in a browser.
BUDGET, GAMES = 12_000, 1_000


def offered(rules: Rules, players: Sequence[str], first: Sequence[str]) -> list[Query]:
    """List the queries for the reader to choose from. Those of the rules in ``first`` lead."""

    def of(names: Sequence[str]) -> list[Query]:
        groups = (queries.own_queries(rule, rules, players) for rule in names if rule in rules)
        return [query for each in groups for group in each for query in group]

    # Other rules' tables of rolls would mostly repeat the plain one.
    others = [
        query
        for query in of([rule for rule in rules.order if rule not in first])
        if query.measure != "rolls"
    ]
    return list(dict.fromkeys([*of(first), *FOR_ANY_RULES, *others]))


def answer(
    query: Query, policy: str, rules: Rules, players: Sequence[str], progress: Progress
) -> Data:
    """Answer a query under the named policy or, if that does not suit it, the usual one."""
    choices = policies.offered(query, rules, players)
    policy = policy if policy in choices else policies.USUAL
    start: Data = {"rules": rules, "players": players, "policy": choices[policy].policy}
    found = (_rolls if query.measure == "rolls" else _distribution)(query, start, progress)
    refusal = found.pop("refusal")
    about = {
        "title": query.title,
        "label": query.label,
        "rules": str(rules),
        "choices": None if policy == policies.USUAL else choices[policy].title,
        "estimate": refusal and {"games": GAMES, "reason": message_for(refusal)},
    }
    return {
        "query": query._asdict(),
        "policy": policy,
        "policies": [{"name": name, "title": choice.title} for name, choice in choices.items()],
        "answer": found | about,
    }


def _distribution(query: Query, start: Data, progress: Progress) -> Data:
    asked = start | queries.arguments(query, start["rules"])
    exact = functools.partial(
        api.odds, **asked, budget=BUDGET, progress=lambda *_: progress(0, False)
    )
    estimated = functools.partial(
        api.simulate,
        **asked,
        games=GAMES,
        seed=0,
        progress=lambda done, games: progress(done / games, True),
    )
    # Best play cannot be estimated, so the reader is told why it was refused.
    is_best_play = start["policy"] in BEST
    odds, refusal = (
        (exact(), None) if is_best_play else queries.exact_or_estimated(exact, estimated)
    )
    chances = queries.chances(odds)
    curves, last_pull = {"The chance of each number": chances}, None
    if query == FIRST_FAILURE:
        last_pull = max(USUAL_PULLS, *chances)
        pulls = range(1, last_pull + 1)
        curves = {"It is the first to fail": {pull: float(odds[pull]) for pull in pulls}}
        with contextlib.suppress(OddsError, InputError):  # This curve is only an extra.
            failure = api.pull_odds(last_pull, budget=BUDGET, **start).failure
            curves["This pull fails"] = dict(enumerate(failure.floats(), 1))
    return {
        "headline": queries.headline(query, odds),
        "figures": queries.figures(odds),
        "lastPull": last_pull,
        "curves": {name: list(points.items()) for name, points in curves.items()},
        "refusal": refusal,
    }


def _rolls(query: Query, start: Data, progress: Progress) -> Data:
    call = Call.parse(query.plan, table=Table(start["rules"], players=start["players"], seed=0))
    if call.kind != "roll":
        raise InputError("For a table of rolls, the plan must be one roll, such as: roll 3")
    asked: Data = start | {"player": call.player or start["players"][0], "options": call.options}
    cells, refusal = list[Data](), None
    for pool, cut in product(POOLS, CUTS):
        progress(len(cells) / len(POOLS) / len(CUTS), refusal is not None)
        exact = functools.partial(api.roll_odds, pool, cut=cut, budget=BUDGET, **asked)
        estimated = functools.partial(
            api.simulate_rolls, pool, cut=cut, games=GAMES, seed=0, **asked
        )
        cell: Data = {"pool": pool, "cut": cut}
        try:
            # After one refusal, larger pools would be refused too, so they are not tried.
            roll, refusal = (
                (estimated(), refusal) if refusal else queries.exact_or_estimated(exact, estimated)
            )
            cell |= roll.to_dict() | {"estimate": refusal is not None}
        except (IllegalActionError, OddsError):
            cell["impossible"] = True
        cells.append(cell)
    usual = next(cell for cell in cells if (cell["pool"], cell["cut"]) == (3, 0))
    headline = (
        "A roll of 3 dice cannot be made."
        if "impossible" in usual
        else f"A roll of 3 dice succeeds {render.percent(Fraction(usual['success']))} of the time."
    )
    return {"headline": headline, "rolls": cells, "refusal": refusal}
