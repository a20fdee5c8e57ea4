"""What ``@th.rule`` records about a class: its name, its keywords and its options."""

from __future__ import annotations

import enum
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import attrs

from .. import _checks as checks
from .._core.action import Kind
from .._core.cards import Card
from .._view.values import as_json
from ..errors import InputError, InputTypeError

# Where a rule's class keeps its Declaration.
MARK = "__tenterhooks__"

# The keywords of @th.rule. Those that name other rules are its relations.
RELATIONS = ("needs", "excludes", "before", "after", "overrides")
KEYWORDS = (*RELATIONS, "piles", "tags", "reports", "deeds", "shares", "shows", "hides")

# The words of the notation. An option that can be typed with a call may not be named like one.
RESERVED = re.compile(r"pull|roll|do|by|drew|rolled|secretly|(?:cut|c|d)\d*", re.IGNORECASE)


@attrs.frozen(eq=False)
class Option:
    """One option of a rule."""

    rule: str
    name: str
    field: attrs.Attribute[Any]
    annotation: Any
    # Checks a value and returns it in its standard form.
    read: Callable[[Any], Any]

    @property
    def per(self) -> Kind | None:
        return self.field.metadata.get("per")

    @property
    def names_player(self) -> bool:
        return bool(self.field.metadata.get("names_player"))


@attrs.frozen(kw_only=True, eq=False)
class Declaration:
    """The arguments of ``@th.rule``, and the class's options by name."""

    name: str
    needs: tuple[str, ...]
    excludes: tuple[str, ...]
    before: tuple[str, ...]
    after: tuple[str, ...]
    overrides: tuple[str, ...]
    piles: tuple[str, ...]
    tags: tuple[str, ...]
    deeds: tuple[str, ...]
    reports: tuple[str, ...]
    shares: tuple[str, ...]
    shows: tuple[str, ...]
    hides: tuple[str, ...]
    options: Mapping[str, Option] = attrs.field(factory=dict)


def is_rule_class(cls: object) -> bool:
    # An undecorated subclass is not a rule, because it would be saved under its parent's name.
    return isinstance(cls, type) and MARK in vars(cls)


def class_declaration(cls: type) -> Declaration:
    declared: Declaration = getattr(cls, MARK)
    return declared


def declaration(rule: object) -> Declaration:
    """Return a rule's declaration. Anything but an instance of a rule class is refused."""
    if is_rule_class(type(rule)):
        return class_declaration(type(rule))
    if isinstance(rule, type) and is_rule_class(rule):
        hint = f"Call the class: {rule.__name__}()."
    elif isinstance(rule, str):
        hint = "To switch rules on by name, use Rules.from_dict()."
    elif isinstance(rule, list | tuple):
        hint = "Pass the rules one by one: Rules(*rules)."
    else:
        hint = 'Put @th.rule("its-name") on its class.'
    raise InputTypeError(f"{checks.show(rule)} is not a rule. {hint}")


def plain(value: object) -> Any:
    """Convert an option's value to what JSON and TOML can hold, but with tuples for lists."""
    if isinstance(value, enum.Enum):
        return _member_name(value)
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return tuple(map(plain, value))
    if isinstance(value, set | frozenset):
        return tuple(sorted(map(plain, value), key=lambda item: repr(as_json(item))))
    return str(value) if isinstance(value, Card) else value


def _member_name(member: enum.Enum) -> str | int:
    names = type(member).__members__
    if member.name not in names:  # Several flags, or none.
        return int(member.value)
    lower = member.name.lower()
    return lower if [name.lower() for name in names].count(lower) == 1 else member.name


def per_call_options(rules: Iterable[object]) -> list[Option]:
    return [option for rule in rules for option in declaration(rule).options.values() if option.per]


def find_option(key: str, kind: str, options: Iterable[Option]) -> Option:
    """Find the per-call option that a host means by ``name`` or ``rule.name``."""
    spellings = {option: (option.name, f"{option.rule}.{option.name}") for option in options}
    named = [option for option in spellings if key in spellings[option]] or [
        option
        for option in spellings
        if checks.normalised(key) in map(checks.normalised, spellings[option])
    ]
    found = [option for option in named if option.per == kind]
    if len(found) == 1:
        return found[0]
    if found:
        meant = checks.listed((spellings[option][1] for option in found), "or")
        raise InputError(
            f"Several rules have an option {checks.show(key)}. Say {meant}.", rule=found[0].rule
        )
    if named:
        fault = f"The option {checks.show(key)} goes with a {named[0].per}, not a {kind}."
        raise InputError(fault, rule=named[0].rule)
    known = [spellings[option]["." in key] for option in spellings if option.per == kind]
    raise InputError(f"A {kind} has no option {checks.show(key)}. {checks.nearest(key, known)}")
