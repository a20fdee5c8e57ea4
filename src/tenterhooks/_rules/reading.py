"""From the mapping of a rules file to rule objects."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from .._core import checks
from .._core.errors import RulesError, TenterhooksError
from .composing import MOST_RULES
from .declaring import class_declaration, option_fields
from .installed import tidy

_SETTINGS = ("fail_on", "rules")


def read(data: object, find: Callable[[str], type]) -> tuple[list[object], dict[str, Any]]:
    """The rules that a mapping lists, and its settings for the core."""
    settings = _respelt(data, _SETTINGS, "The rules")
    for key in settings:
        if key not in _SETTINGS:
            raise RulesError(
                f"There is no setting {checks.show(key)}. {checks.nearest(key, _SETTINGS)} "
                "A rule is switched on with a line such as [rules.reseed]."
            )
    listed = _mapping(settings.pop("rules", {}), '"rules"')
    if len(listed) > MOST_RULES:
        raise RulesError(f"At most {MOST_RULES} rules can be on at once.")
    return [build(find(name), options) for name, options in listed.items()], settings


def build(cls: type, options: object) -> object:
    name = class_declaration(cls).name
    try:
        return cls(**_respelt(options, option_fields(cls), f'"{name}"'))
    except TenterhooksError:
        raise
    except Exception as error:  # A validator of the rule's own.
        raise RulesError(f'"{name}" refuses its options: {error}') from error


def _mapping(data: object, what: str) -> Mapping[str, Any]:
    if not isinstance(data, Mapping) or not all(isinstance(key, str) for key in data):
        raise RulesError(
            f"{what} must be a table of names, not {checks.show(data)}. Switch a rule on with a "
            "line such as [rules.reseed], and put its options below."
        )
    return data


def _respelt(data: object, known: Iterable[str], what: str) -> dict[str, Any]:
    """A mapping with its keys spelt as the known names that they resemble."""
    spelling = {tidy(name): name for name in known}
    respelt = {}
    for key, value in _mapping(data, what).items():
        name = key if key in spelling.values() else spelling.get(tidy(key), key)
        if tidy(key) == "failon" and "failon" not in spelling:
            raise RulesError("Put fail_on at the top, above the first [rules...] line.")
        if name in respelt:
            raise RulesError(f"{what}: {checks.show(name)} is given twice.")
        respelt[name] = value
    return respelt
