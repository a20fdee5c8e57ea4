"""Finds installed rules by name, through the ``tenterhooks`` entry points.

Only the rule that is asked for is imported, so one broken package does not affect the others.
"""

from __future__ import annotations

import contextlib
import functools
import importlib
import operator
import sys
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from .. import _checks as checks
from .. import _limits as limits
from .._version import VERSION
from ..errors import InputTypeError, RulesError
from .declaration import class_declaration, is_rule_class

# The bundled rules import this package as any plugin does, so they are named here and imported on
# demand. They are entry points too, but a zipapp or a frozen program has no metadata to list those.
BUNDLED = {
    name: f"tenterhooks_rules:{name.title().replace('-', '')}"
    for name in (
        *("ace-redraw", "ace-reshuffle", "blades-zero-dice", "criticals", "elimination"),
        *("fame-and-doubt", "penalty", "reseed", "restack", "sacrifice", "twists"),
        *("wildsea-zero-dice", "zero-dice-fail", "dread-conflict", "dread-task", "dread-tower"),
    )
}


class InstalledRule(NamedTuple):
    name: str
    # As in "module:Class".
    target: str
    origin: str


# Rule classes that the caller has passed in, to be found by name without being installed.
Known = tuple[type, ...]


def as_known(known: object) -> Known:
    classes = tuple(dict.fromkeys(checks.several(known, "known", limits.KNOWN_RULES)))
    for cls in classes:
        if not is_rule_class(cls):
            raise InputTypeError(
                f"known takes @th.rule classes, and {checks.show(cls)} is not one."
            )
    for name, count in Counter(class_declaration(cls).name for cls in classes).items():
        if count > 1:
            raise RulesError(f'{count} of the known classes are called "{name}".', rule=name)
    return classes


def bundled(name: str) -> type:
    """Import a bundled rule's class, without the cost of searching the installed packages."""
    return load(BUNDLED[name], f'"{name}"')


def installed(known: Known = (), *, fresh: bool = False) -> tuple[InstalledRule, ...]:
    """List the known and the installed rules. ``fresh`` looks again for those just installed."""
    if fresh:
        _scan.cache_clear()
    own = {class_declaration(cls).name: cls for cls in known}
    given = [
        InstalledRule(name, f"{cls.__module__}:{cls.__qualname__}", cls.__module__)
        for name, cls in own.items()
    ]
    return tuple(
        sorted([*given, *(found for found in _scan(tuple(sys.path)) if found.name not in own)])
    )


@functools.lru_cache(maxsize=1)
def _scan(path: tuple[str, ...]) -> tuple[InstalledRule, ...]:
    # The path is only a cache key. A scan is slow, because it reads every package's metadata.
    ours = (
        InstalledRule(name, target, f"tenterhooks {VERSION}") for name, target in BUNDLED.items()
    )
    return tuple(sorted([*_entry_points(), *ours]))


def _entry_points() -> Iterator[InstalledRule]:
    from importlib import metadata

    seen = {"tenterhooks"}
    for package in metadata.distributions():
        with contextlib.suppress(Exception):  # Anything at all may be wrong with its metadata.
            points = package.entry_points.select(group="tenterhooks")
            # A package that is twice on the path counts where it is found first.
            if points and (name := checks.normalised(package.name.replace(".", ""))) not in seen:
                seen.add(name)
                origin = f"{package.name} {package.version}"
                for point in points:
                    yield InstalledRule(
                        point.name, point.value.partition("[")[0].replace(" ", ""), origin
                    )


def find(name: str, known: Known = ()) -> type:
    """Return the class of the rule with this name: a known one, or else an installed one."""
    for cls in known:
        if _normalised(class_declaration(cls).name) == _normalised(name):
            return cls
    claims = _claims(name, installed()) or _claims(name, installed(fresh=True))
    if not claims:
        hint = checks.nearest(name, [found.name for found in installed(known)])
        raise RulesError(f"No rule is called {checks.show(name)}. {hint}", rule=name)
    if len(claims) > 1:
        packages = " and ".join(sorted(found.origin for found in claims))
        fault = (
            f'The name "{claims[0].name}" is claimed by {packages}. Uninstall all but one, or '
            "list the class that you mean among the known rules."
        )
        raise RulesError(fault, rule=name)
    (found,) = claims
    cls = load(found.target, f'"{found.name}", from {found.origin},')
    if (own := class_declaration(cls).name) != found.name:
        raise RulesError(
            f'"{found.name}", from {found.origin}, points at a rule called "{own}". '
            "The two names must be the same.",
            rule=found.name,
        )
    return cls


def _claims(name: str, among: tuple[InstalledRule, ...]) -> list[InstalledRule]:
    return [found for found in among if _normalised(found.name) == _normalised(name)]


_normalised = functools.lru_cache(maxsize=256)(checks.normalised)


def how_to_write(name: str) -> str:
    """Return the code for an installed rule, such as ``Reseed()``, without importing it."""
    claims = _claims(name, installed())
    return f"{claims[0].target.rpartition(':')[2]}()" if len(claims) == 1 else "it"


def load(target: str, what: str) -> type:
    """Import the rule class at ``"module:Class"``. ``what`` names it in an error."""
    module, _, path = target.partition(":") if ":" in target else target.rpartition(".")
    try:
        cls: type = operator.attrgetter(path)(importlib.import_module(module))
    except (Exception, SystemExit) as error:
        raise RulesError(f"{what} cannot be imported: {type(error).__name__}: {error}") from error
    if not is_rule_class(cls):
        raise RulesError(f"{what} points at {target}, which is not an @th.rule class.")
    return cls
