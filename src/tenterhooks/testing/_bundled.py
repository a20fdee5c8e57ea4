"""Mixes of the bundled rules, to play together with a rule under test."""

from __future__ import annotations

from .._rules.declaration import class_declaration
from .._rules.discovery import BUNDLED, bundled


def bundled_rules() -> list[object]:
    return [bundled(name)() for name in BUNDLED]


def gentle_rules() -> list[type]:
    """List the bundled rules under which players stay, and no deed waits."""
    left_out = ("elimination", "sacrifice", "dread-")
    return [bundled(name) for name in BUNDLED if not name.startswith(left_out)]


def bundled_mixes() -> list[list[object]]:
    """List each bundled rule after those that it needs, and the Aces with every option on."""
    mixes = [
        [bundled(each)() for each in (*class_declaration(bundled(name)).needs, name)]
        for name in BUNDLED
    ]
    return [*mixes, [bundled("ace-redraw")(multiple=True, personal=True)]]
