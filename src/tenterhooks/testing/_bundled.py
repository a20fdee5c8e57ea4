"""The bundled rules, as company for a rule under test."""

from __future__ import annotations

from typing import Any

import tenterhooks_rules

from .._rules.declaring import class_declaration


def bundled_classes() -> list[Any]:
    return [getattr(tenterhooks_rules, name) for name in tenterhooks_rules.__all__]


def bundled_rules() -> list[object]:
    return [cls() for cls in bundled_classes()]


def bundled_companies() -> list[list[object]]:
    """Each bundled rule after those that it needs, and the Aces at their most varied."""
    by_name = {class_declaration(cls).name: cls for cls in bundled_classes()}
    companies = [
        [by_name[name]() for name in (*class_declaration(cls).needs, name)]
        for name, cls in by_name.items()
    ]
    return [*companies, [tenterhooks_rules.AceRedraw(multiple=True, personal=True)]]
