"""The ways of making players' choices that the odds panel offers, each under a name."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Sequence
from typing import Any, Final, NamedTuple

from .._odds.question import Policy, on_failure, split_plan
from .._rules.rules import Rules
from .._table.table import Table
from ..errors import TenterhooksError
from .queries import Query

USUAL: Final = "on-failure"

# To learn a rule's prompts, this many calls are played, each with at most this many answers.
_TRIAL_CALLS, _TRIAL_ANSWERS = 8, 8
_MOST_ANSWERS_OFFERED = 12


class TitledPolicy(NamedTuple):
    title: str
    policy: Policy


def offered(query: Query, rules: Rules, players: Sequence[str]) -> dict[str, TitledPolicy]:
    """List the policies that can answer a query."""
    policies = {
        USUAL: TitledPolicy("Take an offer after a failure", USUAL),
        "never": TitledPolicy("Take no offer", "never"),
        "always": TitledPolicy("Take every offer", "always"),
    }
    if query.measure in ("total", "survivors"):  # Best play needs a number, and a plan that ends.
        policies["lowest"] = TitledPolicy("Play for the lowest average", "lowest")
        policies["highest"] = TitledPolicy("Play for the highest average", "highest")
    for name, label in _other_answers(query, rules, players).items():
        policies[f"answer {name}"] = TitledPolicy(f'Answer "{label}" when asked', _answering(name))
    return policies


def _answering(name: str) -> Policy:
    """Make a policy that gives one answer wherever it can, and is otherwise the usual one."""

    def answer(waiting: Any) -> Any:
        offers = waiting.offers
        if waiting.prompt is not None:
            return next((offer for offer in offers if offer.name == name), offers[0])
        return None if (index := on_failure(waiting)) is None else offers[index]

    return answer


def _other_answers(query: Query, rules: Rules, players: Sequence[str]) -> dict[str, str]:
    """Play a little of the plan. Map each answer but a prompt's first to its label."""
    answers: dict[str, str] = {}
    with contextlib.suppress(TenterhooksError):  # Asking the query will say what is wrong.
        table = Table(rules, players=players, seed=0)
        for call in itertools.islice(itertools.cycle(split_plan(query.plan)), _TRIAL_CALLS):
            table.play(call)
            for _ in range(_TRIAL_ANSWERS):
                if (waiting := table.pending) is None:
                    break
                if waiting.prompt is not None:
                    answers |= {offer.name: offer.label for offer in waiting.offers[1:]}
                table.choose(waiting.offers[0])
    return dict(itertools.islice(answers.items(), _MOST_ANSWERS_OFFERED))
