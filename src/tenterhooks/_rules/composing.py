"""Many rules become one set: checked against each other, and put in one order."""

from __future__ import annotations

import graphlib
from collections.abc import Iterable, Mapping, Sequence

from .._core import checks, hooks, limits
from .._core.cards import STANDARD_CARDS, Card
from .._core.errors import RulesError
from .._core.piles import Pack
from .._core.ruleset import Declaration, Hook, RuleSet
from . import installed
from .declaring import declaration
from .registering import register

MOST_RULES = 100


def compose(rules: Sequence[object], fail_on: int) -> RuleSet:
    if len(rules) > MOST_RULES:
        raise RulesError(f"At most {MOST_RULES} rules can be on at once.")
    by_name: dict[str, object] = {}
    for rule in rules:
        name = declaration(rule).name
        if name in by_name:
            raise RulesError(
                f'"{name}" is listed twice. To change its options, take it out first with '
                f'.without("{name}").'
            )
        by_name[name] = rule
    declared = {name: declaration(by_name[name]) for name in sorted(by_name)}
    _check_company(declared)
    _in_order({name: rule.overrides for name, rule in declared.items()}, "override each other")
    ordered = {name: by_name[name] for name in running_order(declared)}
    return assemble(ordered, fail_on)


def assemble(ordered: Mapping[str, object], fail_on: int) -> RuleSet:
    """A set whose rules run in just this order."""
    registered = register(ordered)
    declared = [declaration(rule) for rule in ordered.values()]
    piles = {pile for rule in declared for pile in rule.piles}
    return RuleSet(
        fail_on=fail_on,
        pack=Pack(_cards(registered["extra_cards"]), piles),
        by_name=ordered,
        hooks=registered,
        tags=frozenset(tag for rule in declared for tag in rule.tags),
    )


def comes_after(declared: Mapping[str, Declaration]) -> dict[str, list[str]]:
    """For each rule, those that are declared to run before it."""
    return {
        name: [other for other in declared if other in rule.after or name in declared[other].before]
        for name, rule in declared.items()
    }


def running_order(declared: Mapping[str, Declaration]) -> list[str]:
    return _in_order(comes_after(declared), "must each come before the next")


def _in_order(earlier: Mapping[str, Iterable[str]], fault: str) -> list[str]:
    """Declared order first, then by name."""
    sorter = graphlib.TopologicalSorter(
        {name: [other for other in others if other in earlier] for name, others in earlier.items()}
    )
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        circle = " -> ".join(map(checks.show, error.args[1]))
        raise RulesError(f"These rules {fault}, in a cycle: {circle}. Drop one link.") from None
    order: list[str] = []
    ready: list[str] = []
    while sorter.is_active():
        ready = sorted([*ready, *sorter.get_ready()])
        order.append(ready.pop(0))
        sorter.done(order[-1])
    return order


def _check_company(declared: Mapping[str, Declaration]) -> None:
    for name, rule in declared.items():
        for need in rule.needs:
            if need not in declared:
                code = installed.how_to_write(need)
                raise RulesError(f'"{name}" needs "{need}": add {code} to the rules.')
        for other in rule.excludes:
            if other in declared:
                raise RulesError(f'"{name}" excludes "{other}": take one of them out.')


def _cards(adding: Iterable[Hook]) -> list[Card]:
    added_by = dict.fromkeys(STANDARD_CARDS, "the standard deck")
    for hook in adding:
        for card in hooks.guarded(hook, [], _as_cards, None) or ():
            if card in added_by:
                raise RulesError(
                    f'"{hook.rule.name}" adds {card}, which {added_by[card]} has already. '
                    "Give it a label of its own."
                )
            added_by[card] = f'"{hook.rule.name}"'
        if len(added_by) > limits.CARDS:
            raise RulesError(f'"{hook.rule.name}" takes the deck over {limits.CARDS} cards.')
    return list(added_by)


def _as_cards(answer: object, game: None) -> list[Card]:
    return hooks.one_or_more(answer, Card, limits.CARDS)
