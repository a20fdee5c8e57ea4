"""From the mapping of a rules file to rule objects."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from .._core import checks
from .._core.errors import RulesError, TenterhooksError
from .composing import MOST_RULES
from .declaring import class_declaration, option_fields
from .installed import tidy


def read(data: object, find: Callable[[str], type]) -> tuple[list[object], dict[str, Any]]:
    """The rules that a mapping lists, and its settings for the core."""
    settings = _matched(data, ("fail_on", "rules"), "The rules", "setting")
    listed = _mapping(settings.pop("rules", {}), '"rules"')
    if len(listed) > MOST_RULES:
        raise RulesError(f"At most {MOST_RULES} rules can be on at once.")
    return [build(find(name), options) for name, options in listed.items()], settings


def build(cls: type, options: object) -> object:
    name = class_declaration(cls).name
    try:
        return cls(**_matched(options, option_fields(cls), f'"{name}"', "option"))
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


def _matched(data: object, known: Iterable[str], what: str, noun: str) -> dict[str, Any]:
    """A mapping with its keys respelt as the known names."""
    spelling = {tidy(name): name for name in known}
    matched = {}
    for key, value in _mapping(data, what).items():
        name = key if key in spelling.values() else spelling.get(tidy(key))
        if name is None:
            hint = checks.nearest(key, spelling.values())
            if tidy(key) == "failon":
                hint = "Put fail_on at the top, above the first [rules...] line."
            elif noun == "setting" and value == {}:
                hint += f" A rule is switched on with [rules.{checks.show(key)[1:-1]}]."
            raise RulesError(f"{what}: there is no {noun} {checks.show(key)}. {hint}")
        if name in matched:
            raise RulesError(f'{what}: the {noun} "{name}" is given twice.')
        matched[name] = value
    return matched
