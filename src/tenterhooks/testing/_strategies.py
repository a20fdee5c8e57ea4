"""Hypothesis strategies for cards, pools, Cuts, players, rules and tables."""

from __future__ import annotations

import random
from typing import Any

from hypothesis import strategies as st

from .._core.cards import STANDARD_CARDS, Card
from .._core.dice import Circumstance, Cut, Pool
from .._rules.declaration import class_declaration
from .._rules.order import add_compatible, with_dependencies
from .._rules.rules import Rules
from .._table.table import Table
from . import _script
from ._bundled import gentle_rules

_NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Zoë", "李", "a:b", "<b>@all</b>", "🎲 O'Neil")


def cards() -> st.SearchStrategy[Card]:
    """Any of the standard 52 cards."""
    return st.sampled_from(STANDARD_CARDS)


def pools() -> st.SearchStrategy[Pool]:
    """Pools of 0 to 7 dice, some with more Advantage than counts."""
    upto = {"reputation": 1, "skill": 3, "advantage": 4, "extra": 1}
    return st.builds(Pool, **{part: st.integers(0, most) for part, most in upto.items()})


def cuts() -> st.SearchStrategy[Cut]:
    """Cut 0 to 5, with or without reasons."""
    reasons = st.lists(st.sampled_from(Circumstance), unique=True)
    return st.builds(Cut, st.integers(0, 5)) | st.builds(Cut, reasons=reasons)


def players() -> st.SearchStrategy[list[str]]:
    """One to eight different names, some of them awkward."""
    return st.lists(st.sampled_from(_NAMES), min_size=1, max_size=8, unique=True)


def rule_sets(*including: object) -> st.SearchStrategy[Rules]:
    """Valid mixes of the bundled rules, with any options and ``fail_on``.

    The rules from *Dread*, which unseat players or wait in a deed, are left out unless asked for.

    :param including: Rules that are on in every mix, with whatever they need.
    """
    together = with_dependencies(including)
    others = st.tuples(*(st.none() | _any_options(cls) for cls in gentle_rules()))
    return st.builds(
        lambda others, fail_on: Rules(
            *add_compatible(together, filter(None, others)), fail_on=fail_on
        ),
        others,
        st.integers(2, 10),
    )


def tables(*including: object) -> st.SearchStrategy[Table]:
    """Tables under :func:`rule_sets`, up to 40 calls into a game. A result may be waiting."""
    return st.builds(
        _played, rule_sets(*including), players(), st.integers(0, 999), st.integers(0, 40)
    )


def _played(rules: Rules, names: list[str], seed: int, calls: int) -> Table:
    table, luck = Table(rules, players=names, seed=seed), random.Random(seed)
    for _ in range(calls):
        _script.make(_script.next_move(table, luck)[1], table)
    return table


def _any_options(cls: type) -> st.SearchStrategy[object]:
    def values(field: Any) -> st.SearchStrategy[object]:
        if field.type is bool:
            return st.booleans()
        least, most = field.metadata["at_least"], field.metadata["at_most"]
        return st.just(field.default) | st.integers(least, most or least + 6)

    options = class_declaration(cls).options
    return st.builds(cls, **{name: values(option.field) for name, option in options.items()})
