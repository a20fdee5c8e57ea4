"""Checks whether rules can be on together, and works out the order in which they run."""

from __future__ import annotations

import graphlib
from collections.abc import Iterable, Mapping, Sequence

from .. import _checks as checks
from .. import _limits as limits
from ..errors import RulesError
from . import discovery
from .declaration import Declaration, declaration
from .discovery import Known
from .rule import build


def in_order(rules: Sequence[object]) -> dict[str, object]:
    """Check a set of rules, and return them by name in running order."""
    check_count(len(rules))
    by_name: dict[str, object] = {}
    for rule in rules:
        name = declaration(rule).name
        if name in by_name:
            advice = f'To change its options, use .with_options("{name}", ...).'
            raise RulesError(f'"{name}" is listed twice.', advice=advice, rule=name)
        by_name[name] = rule
    declared = {name: declaration(by_name[name]) for name in sorted(by_name)}
    _check_dependencies(declared)
    _sorted({name: rule.overrides for name, rule in declared.items()}, "override each other")
    return {name: by_name[name] for name in running_order(declared)}


def check_count(rules: int) -> None:
    if rules > limits.RULES:
        raise RulesError(f"At most {limits.RULES} rules can be on at once.")


def _comes_after(declared: Mapping[str, Declaration]) -> dict[str, list[str]]:
    """Map each rule to those that are declared to run before it."""
    return {
        name: [other for other in declared if other in rule.after or name in declared[other].before]
        for name, rule in declared.items()
    }


def running_order(declared: Mapping[str, Declaration]) -> list[str]:
    return _sorted(_comes_after(declared), "must each come before the next")


def _sorted(earlier: Mapping[str, Iterable[str]], fault: str) -> list[str]:
    """Sort topologically, breaking ties by name. ``fault`` describes a cycle."""
    if not any(earlier.values()):
        return sorted(earlier)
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


def _check_dependencies(declared: Mapping[str, Declaration]) -> None:
    for name, rule in declared.items():
        for need in rule.needs:
            if need not in declared:
                raise RulesError(
                    f'"{name}" needs "{need}":',
                    advice=f"add {discovery.how_to_write(need)} to the rules.",
                    remedy="add-rule",
                    rule=need,
                )
        for other in rule.excludes:
            if other in declared:
                raise RulesError(
                    f'"{name}" excludes "{other}":',
                    advice="take one of them out.",
                    remedy="drop-rule",
                    rule=other,
                )


def with_dependencies(rules: Iterable[object], known: Known = ()) -> list[object]:
    """Add the installed rules that these rules need, with their default options."""
    others = list(rules)
    for rule in others:  # The list grows as we go, so that indirect needs are met too.
        for need in declaration(rule).needs:
            if all(declaration(other).name != need for other in others):
                others.append(build(discovery.find(need, known), {}))
    return others


def is_compatible(rule: object, others: Iterable[object]) -> bool:
    """Say whether a rule can be added to these: it is not among them, and clashes with none."""
    ours = declaration(rule)
    return not any(
        other.name in ours.excludes
        or ours.name in other.excludes
        or not {ours.name, *ours.deeds}.isdisjoint([other.name, *other.deeds])
        for other in map(declaration, others)
    )


def add_compatible(others: Iterable[object], newcomers: Iterable[object]) -> list[object]:
    """Add each newcomer that is compatible with the rules so far and has its needs met."""
    everyone = list(others)
    for rule in newcomers:
        names = {declaration(other).name for other in everyone}
        if is_compatible(rule, everyone) and names.issuperset(declaration(rule).needs):
            everyone.append(rule)
    return everyone
