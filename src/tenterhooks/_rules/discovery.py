"""Rules that packages offer through the ``tenterhooks`` entry points.

Only the one that is asked for is imported, so a broken package harms nobody else.
"""

from __future__ import annotations

import contextlib
import functools
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from .. import _checks as checks
from .._errors import RulesError
from .._version import VERSION
from .declaration import class_declaration, is_rule_class

# Bundled after 0.1.0, when others were free to take these names. So they give way to those.
NEWER_BUNDLED_NAMES = ("elimination", "sacrifice")


class InstalledRule(NamedTuple):
    name: str
    # As in "module:Class".
    target: str
    origin: str


def bundled() -> list[Any]:
    # Imported here, as the bundled rules import this package like anyone else's would.
    import tenterhooks_rules

    return [getattr(tenterhooks_rules, name) for name in tenterhooks_rules.__all__]


def offered(*, fresh: bool = False) -> tuple[InstalledRule, ...]:
    if fresh:
        _scan.cache_clear()
    return _scan(tuple(sys.path))


@functools.lru_cache(maxsize=1)
def _scan(path: tuple[str, ...]) -> tuple[InstalledRule, ...]:
    # Remembered for each path: a scan reads every installed package's metadata.
    # The bundled rules need none, which a zipapp or a frozen program lacks.
    found = list(_entry_points())
    taken = {checks.normalised(other.name) for other in found}.intersection(
        map(checks.normalised, NEWER_BUNDLED_NAMES)
    )
    for cls in bundled():
        if checks.normalised(name := class_declaration(cls).name) not in taken:
            found.append(
                InstalledRule(name, f"tenterhooks_rules:{cls.__name__}", f"tenterhooks {VERSION}")
            )
    return tuple(sorted(found))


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


def find(name: str) -> type:
    """The class of the installed rule of this name."""
    claims = _claims(name, offered()) or _claims(name, offered(fresh=True))
    if not claims:
        hint = checks.nearest(name, [found.name for found in offered()])
        raise RulesError(f"No rule is called {checks.show(name)}. {hint}", rule=name)
    if len(claims) > 1:
        packages = " and ".join(sorted(found.origin for found in claims))
        fault = f'The name "{claims[0].name}" is claimed by {packages}. Uninstall all but one.'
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
    return [found for found in among if _tidy(found.name) == _tidy(name)]


_tidy = functools.lru_cache(maxsize=256)(checks.normalised)


def how_to_write(name: str) -> str:
    """An installed rule as code would name it, found without importing it."""
    claims = _claims(name, offered())
    return f"{claims[0].target.rpartition(':')[2]}()" if len(claims) == 1 else "it"


def load(target: str, what: str) -> type:
    import pkgutil

    try:
        cls: type = pkgutil.resolve_name(target)
    except (Exception, SystemExit) as error:
        raise RulesError(f"{what} cannot be imported: {type(error).__name__}: {error}") from error
    if not is_rule_class(cls):
        raise RulesError(f"{what} points at {target}, which is not an @th.rule class.")
    return cls
