"""Whether some rules can be on together, and the order in which they then run."""

from __future__ import annotations

import graphlib
from collections.abc import Iterable, Mapping, Sequence

from .. import _checks as checks
from .. import _limits as limits
from .._errors import RulesError
from . import discovery
from .declaration import Declaration, declaration
from .methods import warn_of_unmarked_hooks
from .rule import build


def in_order(rules: Sequence[object]) -> dict[str, object]:
    """The rules by name, in the order that they run."""
    check_count(len(rules))
    by_name: dict[str, object] = {}
    for rule in rules:
        name = declaration(rule).name
        if name in by_name:
            advice = f'To change its options, use .with_options("{name}", ...).'
            raise RulesError(f'"{name}" is listed twice.', advice=advice, rule=name)
        by_name[name] = rule
        warn_of_unmarked_hooks(rule)
    declared = {name: declaration(by_name[name]) for name in sorted(by_name)}
    _check_dependencies(declared)
    _sorted({name: rule.overrides for name, rule in declared.items()}, "override each other")
    return {name: by_name[name] for name in running_order(declared)}


def check_count(rules: int) -> None:
    if rules > limits.RULES:
        raise RulesError(f"At most {limits.RULES} rules can be on at once.")


def _comes_after(declared: Mapping[str, Declaration]) -> dict[str, list[str]]:
    """For each rule, those that are declared to run before it."""
    return {
        name: [other for other in declared if other in rule.after or name in declared[other].before]
        for name, rule in declared.items()
    }


def running_order(declared: Mapping[str, Declaration]) -> list[str]:
    return _sorted(_comes_after(declared), "must each come before the next")


def _sorted(earlier: Mapping[str, Iterable[str]], fault: str) -> list[str]:
    """Declared order first, then by name."""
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


def with_dependencies(rules: Iterable[object]) -> list[object]:
    """These rules, and whichever installed ones they need, with their default options."""
    company = list(rules)
    for rule in company:  # It grows as we go, so that the needs of needs are met too.
        for need in declaration(rule).needs:
            if all(declaration(other).name != need for other in company):
                company.append(build(discovery.find(need), {}))
    return company


def is_compatible(rule: object, company: Iterable[object]) -> bool:
    """Whether a rule can join these: it is not one of them, and nobody is excluded."""
    ours = declaration(rule)
    return not any(
        other.name in (ours.name, *ours.excludes) or ours.name in other.excludes
        for other in map(declaration, company)
    )


def add_compatible(company: Iterable[object], newcomers: Iterable[object]) -> list[object]:
    """A company, and each newcomer that gets on with all who came before."""
    everyone = list(company)
    for rule in newcomers:
        names = {declaration(other).name for other in everyone}
        if is_compatible(rule, everyone) and names.issuperset(declaration(rule).needs):
            everyone.append(rule)
    return everyone
