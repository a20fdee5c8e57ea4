"""Odds of generated rules that ask, pull and roll, against an enumeration of live play."""

from hypothesis import given
from hypothesis import strategies as st

import brute_force
import tenterhooks as th
from support import examples
from waiting_rules import CALLS, has_own_luck, waiting_tables


def inner(result):
    return getattr(result, "results", ())


SCORES = st.sampled_from(
    [
        lambda it: it.reports["seen"],
        lambda it: it.reports["seen"] % 3 - len(it.taken),
        lambda it: sum(made.success + made.reports["seen"] for made in inner(it)),
        lambda it: (
            it.reports["seen"]
            + sum(9 * sum(map(int, made.dice)) for made in inner(it) if made.kind == "roll")
        ),
    ]
)
POLICIES = st.sampled_from(
    [
        brute_force.on_failure,
        lambda waiting: waiting.offers[-1],
        lambda waiting: waiting.offers[len(waiting.taken) % 2 - 1] if waiting.prompt else None,
        lambda waiting, table: waiting.offers[(len(table.deck) + len(table.players)) % 2 - 1],
    ]
)


def end_of(table):
    return len(table.deck) + 5 * len(table.players) + 20 * table.memory("deed").get("count", 0)


def plan_for(table, call):
    """One action in all, and sometimes a plain pull after it."""
    plan = [] if table.pending else [call]
    return [*plan, "pull"] if call == "pull" else [it for it in plan if "Ann" in table.players]


def total(scores, table):
    return sum(number for _, number in scores)


@examples(250)
@given(waiting_tables(), CALLS, SCORES, POLICIES)
def test_a_distribution_equals_an_enumeration_of_live_play(table, call, score, policy):
    plan = plan_for(table, call)
    both = th.total(score), th.at_end(end_of)
    odds = th.odds(both, over=plan, table=table, policy=policy, budget=10**6)
    assert dict(odds) == brute_force.distribution(
        [(1, table)], plan, policy, score, lambda it, end: (total(it, end), end_of(end))
    )


@examples(120)
@given(waiting_tables(), CALLS, SCORES, st.sampled_from([min, max]))
def test_best_play_and_advice_equal_a_spectators_brute_force(table, call, score, best):
    plan = plan_for(table, call)[: 0 if table.pending else 1]
    asked = {"over": plan, "table": table, "policy": "lowest" if best is min else "highest"}
    expected = brute_force.best_mean(table, plan, score, total, best)
    try:
        mean = th.odds(th.total(score), budget=10**6, **asked).mean
    except th.OddsError as error:
        mean = error
    if isinstance(mean, th.OddsError):  # It may refuse, but only for a rule's own luck.
        assert "what the players cannot see" in str(mean)
        assert has_own_luck(table.rules)
        return
    assert mean == expected
    if table.pending:
        advice = th.advise(th.total(score), budget=10**6, **asked)
        assert list(advice) == [*table.pending.offers, *[None] * (not table.pending.prompt)]
        assert best(advice.values()) == expected


@examples(30)
@given(waiting_tables(), CALLS, SCORES, POLICIES)
def test_simulation_comes_close_to_the_exact_odds(table, call, score, policy):
    asked = {"over": plan_for(table, call), "table": table, "policy": policy}
    exact = th.odds(th.total(score), budget=10**6, **asked)
    played = th.simulate(th.total(score), games=400, seed=1, **asked)
    assert set(played) <= set(exact)
    assert all(abs(played[value] - chance) < 0.11 for value, chance in exact.items())
