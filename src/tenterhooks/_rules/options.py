"""A rule's options: how one is declared, and how a value is checked against its annotation."""

from __future__ import annotations

import contextlib
import enum
import functools
import json
import math
import operator
import types
import typing
from collections.abc import Callable, Iterable
from typing import Any, Final, Literal, NamedTuple, TypeVar

import attrs

from .. import _checks as checks
from .. import _limits as limits
from .._core.cards import RANK_SPELLINGS, SUIT_SPELLINGS, Card, Rank, Suit
from .._player import Player, with_text_replaced
from .._view.values import as_json
from ..errors import InputError, InputTypeError, RulesError
from .declaration import RESERVED, Option, declaration, plain

T = TypeVar("T")

# Takes a value and what to call it in an error. Returns the value in its standard form.
Reader = Callable[[Any, str], Any]

_MOST_SAMPLES = 12
_SPELLINGS: dict[type, dict[str, Any]] = {Rank: RANK_SPELLINGS, Suit: SUIT_SPELLINGS}


def option(
    *,
    default: T,
    doc: str = "",
    at_least: float | None = None,
    at_most: float | None = None,
    per: Literal["pull", "roll", "deed"] | None = None,
    deeds: str | Iterable[str] = (),
    names_player: bool = False,
) -> T:
    """Declare an option, with a line for the rulebook and, for a number, its bounds.

    With ``per``, a host may also set it for one pull, roll or deed, and the rule then finds that
    value on ``self``. If the rule has several deeds, ``deeds`` says which of them use the option.
    With ``names_player``, its value must be a player, who is typed and shown by their display name.

    >>> @th.rule("slow-start")
    ... class SlowStart:
    ...     '''The first pulls are safe.'''
    ...
    ...     pulls: int = th.option(default=3, at_least=1, doc="How many are safe.")
    >>> SlowStart(pulls=0)
    Traceback (most recent call last):
    tenterhooks.errors.InputError: Option "pulls" of "slow-start" must be at least 1, not 0.
    """
    if per not in (None, "pull", "roll", "deed"):
        raise InputError(f'per must be "pull", "roll" or "deed", not {checks.show(per)}.')
    metadata: dict[str, object] = {"doc": doc, "at_least": at_least, "at_most": at_most, "per": per}
    metadata["deeds"] = [
        checks.slug(deed, "A deed") for deed in ([deeds] if isinstance(deeds, str) else deeds)
    ]
    metadata["names_player"] = checks.instance(names_player, bool, "names_player", "True or False")
    return attrs.field(default=default, metadata=metadata)


class Converted(NamedTuple):
    """Marks a value that has been through the rule's converter, so it is not converted twice."""

    value: object


def declare(rule: str, field: attrs.Attribute[Any], annotation: object) -> Option:
    """Make the Option for an attrs field, with a check built from its annotation and bounds."""
    name = field.alias or field.name.lstrip("_")
    what = f'Option "{name}" of "{rule}"'
    if field.metadata.get("per") and RESERVED.fullmatch(name):
        raise RulesError(f"{what} is named like a word of the notation. Rename it.", rule=rule)
    annotation = _unaliased(type(field.default) if annotation is Final else annotation)
    read = _reader(annotation, what)
    low, high = field.metadata.get("at_least"), field.metadata.get("at_most")

    def checked(given: Any) -> Any:
        try:
            value = read(checks.small_option(given), what)
            if field.metadata.get("names_player"):
                value = with_text_replaced(value, lambda text: Player(text) if text else text)
            if value is not None and low is not None and value < low:
                raise InputError(f"{what} must be at least {low}, not {value}.")
            if value is not None and high is not None and value > high:
                raise InputError(f"{what} must be at most {high}, not {value}.")
        except InputError as error:
            error.rule = rule
            raise
        except TypeError:
            raise RulesError(f"{what} has bounds, but is not a number.", rule=rule) from None
        return value

    return Option(rule, name, field, annotation, checked)


def converter(option: Option) -> Any:
    """Make the attrs converter that runs the rule's own converter, if any, and then our check."""
    own: Any = option.field.converter
    # An inherited field already has the parent rule's check around its own converter.
    own = getattr(getattr(own, "converter", None), "own", own)

    def convert(given: Any, rule: object, field: object) -> Any:
        if isinstance(given, Converted):
            given = given.value
        elif isinstance(own, attrs.Converter):
            full: Any = own
            given = full.converter(given, *[rule] * full.takes_self, *[field] * full.takes_field)
        elif own is not None:
            given = own(given)
        return option.read(given)

    convert.own = own  # type: ignore[attr-defined]
    return attrs.Converter(convert, takes_self=True, takes_field=True)


def plain_options(rule: object) -> dict[str, Any]:
    """Return a rule's options as plain data. One that is None by default, and now, is left out."""
    return {
        name: as_json(plain(value))
        for name, option in declaration(rule).options.items()
        if (value := getattr(rule, option.field.name)) is not None
        or option.field.default is not None
    }


def _unaliased(annotation: Any) -> Any:
    """Replace each ``Final``, ``NewType`` and ``type`` alias with the type that it stands for."""
    for attribute in ("__supertype__", "__value__"):
        if hasattr(annotation, attribute):
            return _unaliased(getattr(annotation, attribute))
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (Final, typing.Annotated):
        return _unaliased(parts[0])
    if origin is Literal or (plain_parts := tuple(map(_unaliased, parts))) == parts:
        return annotation
    is_union = origin in (typing.Union, types.UnionType)
    return functools.reduce(operator.or_, plain_parts) if is_union else origin[plain_parts]


def _reader(annotation: Any, what: str) -> Reader:
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if annotation in _SIMPLE:
        return _SIMPLE[annotation]
    if isinstance(annotation, enum.EnumMeta):
        return lambda value, what: _member(annotation, checks.plain_int(value), what)
    if origin is typing.Literal and all(type(part) in (str, int, bool) for part in parts):
        return lambda value, what: _literal(parts, checks.plain_int(value), what)
    if origin in (typing.Union, types.UnionType) and len(parts) == 2 and type(None) in parts:
        read = _reader(next(part for part in parts if part is not type(None)), what)
        return lambda value, what: None if _is_none(value, read) else read(value, what)
    if origin is frozenset or (origin is tuple and parts[1:] == (...,)):
        read = _reader(parts[0], what)
        return lambda value, what: _items(origin, read, value, what)
    raise RulesError(
        f"{what} cannot be saved as a {annotation}. Annotate it as bool, int, float, str, Card, "
        "an enum or a Literal, or as X | None, tuple[X, ...] or frozenset[X] of those."
    )


class BareWord(str):
    """A value typed with no quotes, so that ``none`` need not be text."""


def _is_none(value: object, read: Reader) -> bool:
    """TOML has no null. So ``{}`` means None, and so does "none" where it cannot be text."""
    if isinstance(value, str) and value.lower() == "none":
        with contextlib.suppress(InputError):
            read(value, "")
            return isinstance(value, BareWord)
        return True
    return value is None or (isinstance(value, dict) and not value)


def _float(value: Any, what: str) -> float:
    if not isinstance(value := checks.plain_int(value), int | float) or isinstance(value, bool):
        raise InputTypeError(f"{what} must be a number, not {checks.show(value)}.")
    if abs(value) > 1e300 or math.isnan(value):
        raise InputError(f"{what} must be finite, not {checks.show(value)}.")
    return float(value)


def _text(value: Any, what: str) -> str:
    if len(checks.instance(value, str, what, "text")) > limits.OPTION_LENGTH:
        raise InputError(f"{what} is over {limits.OPTION_LENGTH:,} characters.")
    if not value.isascii() and json.loads(json.dumps(value)) != value:
        raise InputError(f"{what} has a character in two halves, which no save could keep apart.")
    return str.__str__(value)


def _card(value: Any, what: str) -> Card:
    try:
        return Card.parse(value)
    except InputError as error:
        raise type(error)(f"{what}: {error}") from None


def _member(kind: Any, value: Any, what: str) -> Any:
    if isinstance(value, kind):
        return value
    is_flag = issubclass(kind, enum.Flag)
    if type(value) is int and (is_flag or (issubclass(kind, int) and value in list(kind))):
        try:
            return kind(value)
        except ValueError:
            raise InputError(f"{what} cannot be {checks.show(value)}.") from None
    text = checks.instance(value, str, what, f"a {kind.__name__} or its name")
    names = {name.lower(): member for name, member in kind.__members__.items()}
    tidied = text.strip().lower().replace("-", "_").replace(" ", "_")
    for key, known in (
        (text, kind.__members__),
        (text.lower(), names),
        (tidied, names | _SPELLINGS.get(kind, {})),
    ):
        if key in known:
            return known[key]
    if is_flag and "|" in text:
        return functools.reduce(
            operator.or_, (_member(kind, part, what) for part in text.split("|"))
        )
    raise InputError(f"{what} cannot be {checks.show(value)}. {checks.nearest(tidied, names)}")


def _literal(choices: tuple[Any, ...], value: Any, what: str) -> Any:
    if not any(type(value) is type(choice) and value == choice for choice in choices):
        raise InputError(
            f"{what} must be {checks.listed(choices, 'or')}, not {checks.show(value)}."
        )
    return value


def _items(kind: Any, read: Reader, value: Any, what: str) -> Any:
    if kind is frozenset and isinstance(value, set | frozenset):
        value = list(value)
    return kind(read(item, what) for item in checks.several(value, what, limits.OPTION_LENGTH))


_SIMPLE: dict[object, Reader] = {
    bool: lambda value, what: checks.instance(value, bool, what, "true or false"),
    int: lambda value, what: checks.whole(value, what, -limits.OPTION_NUMBER, limits.OPTION_NUMBER),
    float: _float,
    str: _text,
    Card: _card,
}


def values_of(option: Option) -> list[Any]:
    """List values that span an option's range, as far as its type and bounds tell."""
    low, high = (option.field.metadata.get(end) for end in ("at_least", "at_most"))
    low = (0 if high is None else min(high, 0)) if low is None else low
    high = low + 3 if high is None else high
    steps = min(max(int(high - low), 1), _MOST_SAMPLES)
    spread = [low + (high - low) * step / steps for step in range(steps + 1)]
    candidates: list[Any] = [True, False, None, (), *spread, *map(round, spread)]
    parts = [option.annotation]
    for part in parts:
        parts += typing.get_args(part)
        named = list(part) if isinstance(part, enum.EnumMeta) else [part]
        candidates += [*named, *((value,) for value in named)]
    found: dict[object, None] = {}
    for candidate in candidates:
        with contextlib.suppress(InputError):
            found[option.read(candidate)] = None
    return list(found)
