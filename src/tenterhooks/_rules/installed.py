"""Rules that packages offer through the ``tenterhooks`` entry points.

Only the one that is asked for is imported, so a broken package harms nobody else.
"""

from __future__ import annotations

import functools
import re
import sys
from typing import TYPE_CHECKING

from .._core import checks
from .._core.errors import RulesError
from .declaring import class_declaration, is_rule_class

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint


def tidy(name: str) -> str:
    """``Ace_Redraw``, ``ace redraw`` and ``AceRedraw`` all come to one thing."""
    return re.sub(r"[\s_-]", "", name).lower()


def entry_points(*, fresh: bool = False) -> tuple[EntryPoint, ...]:
    if fresh:
        _scan.cache_clear()
    return _scan(tuple(sys.path))


@functools.lru_cache(maxsize=1)
def _scan(path: tuple[str, ...]) -> tuple[EntryPoint, ...]:
    # Remembered for each path: a scan reads every installed package's metadata.
    from importlib import metadata

    return tuple(sorted(metadata.entry_points(group="tenterhooks"), key=lambda found: found.name))


def origin(found: EntryPoint) -> str:
    return f"{found.dist.name} {found.dist.version}" if found.dist else found.module


def find(name: str) -> type:
    """The class of the installed rule of this name."""
    claims = _claims(name, entry_points()) or _claims(name, entry_points(fresh=True))
    if not claims:
        known = [found.name for found in entry_points()]
        raise RulesError(f"No rule is called {checks.show(name)}. {checks.nearest(name, known)}")
    if len(claims) > 1:
        packages = " and ".join(sorted(map(origin, claims)))
        raise RulesError(
            f'The name "{claims[0].name}" is claimed by {packages}. Uninstall all but one.'
        )
    return load(claims[0])


def _claims(name: str, among: tuple[EntryPoint, ...]) -> list[EntryPoint]:
    return [found for found in among if tidy(found.name) == tidy(name)]


def how_to_write(name: str) -> str:
    """An installed rule as code would name it, found without importing it."""
    claims = _claims(name, entry_points())
    return f"{claims[0].attr}()" if len(claims) == 1 and claims[0].attr else "it"


def load(found: EntryPoint) -> type:
    try:
        cls: type = found.load()
    except (Exception, SystemExit) as error:
        fault = f"cannot be imported: {type(error).__name__}: {error}"
        raise RulesError(f'"{found.name}", from {origin(found)}, {fault}') from error
    if not is_rule_class(cls):
        fault = f"points at {found.value}, which is not an @th.rule class."
    elif (name := class_declaration(cls).name) != found.name:
        fault = f'points at a rule called "{name}". The two names must be the same.'
    else:
        return cls
    raise RulesError(f'"{found.name}", from {origin(found)}, {fault}')
