"""The bundled rules, as company for a rule under test."""

from __future__ import annotations

import tenterhooks_rules

from .._rules.declaration import class_declaration
from .._rules.discovery import bundled


def bundled_rules() -> list[object]:
    return [cls() for cls in bundled()]


def rules_that_unseat_nobody() -> list[type]:
    """The bundled rules under which a test can count on its players."""
    unseating = (tenterhooks_rules.Elimination, tenterhooks_rules.Sacrifice)
    return [cls for cls in bundled() if cls not in unseating]


def bundled_mixes() -> list[list[object]]:
    """Each bundled rule after those that it needs, and the Aces at their most varied."""
    by_name = {class_declaration(cls).name: cls for cls in bundled()}
    companies = [
        [by_name[name]() for name in (*class_declaration(cls).needs, name)]
        for name, cls in by_name.items()
    ]
    return [*companies, [tenterhooks_rules.AceRedraw(multiple=True, personal=True)]]
