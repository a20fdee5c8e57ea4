"""Finding a rule the company that it needs, for tools that try one rule out."""

from __future__ import annotations

from collections.abc import Iterable

from . import discovery
from .declaration import declaration
from .rule import build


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
