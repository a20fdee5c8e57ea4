"""``@th.rule``, which turns a class into a frozen attrs class whose fields are checked options."""

from __future__ import annotations

import functools
import inspect
import sys
import typing
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import attrs
import pluggy

from .. import _checks as checks
from ..errors import InputError, InputTypeError, RulesError, TenterhooksError
from . import options
from .declaration import (
    KEYWORDS,
    MARK,
    RELATIONS,
    Declaration,
    Option,
    class_declaration,
    declaration,
)

T = TypeVar("T")

hookimpl: pluggy.HookimplMarker = pluggy.HookimplMarker("tenterhooks")

_A_FIELD: Any = type(attrs.field())
_MOST_NAMES = 100


class _Inherited(tuple[str, ...]):
    """The default of each keyword of ``rule``. Unlike ``()``, it takes the parent rule's value."""


_INHERITED = _Inherited()


@typing.dataclass_transform(
    kw_only_default=True, frozen_default=True, field_specifiers=(options.option, attrs.field)
)
def rule(
    name: str,
    *,
    needs: str | Iterable[str] = _INHERITED,
    excludes: str | Iterable[str] = _INHERITED,
    before: str | Iterable[str] = _INHERITED,
    after: str | Iterable[str] = _INHERITED,
    overrides: str | Iterable[str] = _INHERITED,
    piles: str | Iterable[str] = _INHERITED,
    tags: str | Iterable[str] = _INHERITED,
    reports: str | Iterable[str] = _INHERITED,
    deeds: str | Iterable[str] = _INHERITED,
    shares: str | Iterable[str] = _INHERITED,
    shows: str | Iterable[str] = _INHERITED,
    hides: str | Iterable[str] = _INHERITED,
) -> Callable[[type[T]], type[T]]:
    """Make a class a rule: frozen and keyword-only, with its annotated fields as its options.

    The class's docstring is its rulebook entry. Each keyword takes one name or several. A subclass
    of a rule inherits each keyword that it does not give again.

    :param name: What files and events call it: lower-case words joined by hyphens.
    :param needs: Rules that must be on too. This rule can read their options.
    :param excludes: Rules that must not be on.
    :param before: Other rules. This rule's effects run before theirs. They need not be on.
    :param after: Other rules. This rule's effects run after theirs. They need not be on.
    :param overrides: If one of these rules answers the same question, this rule wins.
    :param piles: The piles that it adds, shared or players' own.
    :param tags: The tags that it may put on a result.
    :param reports: The names under which it may put numbers on a result.
    :param deeds: The names of its deeds. By default it can have one, named after the rule.
    :param shares: Keys of its memory that are open to any rule that lists this one in ``needs``.
    :param shows: Its piles that lie face up, and keys of its memory that everyone may see, as the
        table's counters. Any other pile of its own is face down.
    :param hides: Keys of its memory that only the host sees, and the player they are kept for.
    """
    if isinstance(name, type):
        raise InputTypeError(f'@th.rule needs a name: write @th.rule("...") on {name.__name__}.')
    name = checks.slug(name, "A rule's name")
    given = {"needs": needs, "excludes": excludes, "before": before, "after": after}
    given |= {"overrides": overrides, "piles": piles, "tags": tags, "reports": reports}
    given |= {"deeds": deeds, "shares": shares, "shows": shows, "hides": hides}
    stated: dict[str, Any] = {
        keyword: _names(
            names, keyword, checks.line if keyword in ("shares", "shows", "hides") else checks.slug
        )
        for keyword, names in given.items()
        if names is not _INHERITED
    }
    # An annotation written as text may name something that is local to the caller.
    caller_names = dict(sys._getframe(1).f_locals)

    def decorate(cls: type[T]) -> type[T]:
        _refuse_other_decorators(name, cls)
        _refuse_cached_hooks(cls)
        _annotate_fields(cls)
        found: dict[str, Option] = {}
        declared = Declaration(name=name, options=found, **_inherited(name, cls) | stated)
        if both := set(declared.shows).intersection(declared.hides):
            raise RulesError(f'"{name}" both shows and hides {checks.listed(both)}.', rule=name)
        setattr(cls, MARK, declared)
        transformer = functools.partial(_option_fields, name, caller_names, found)
        made = attrs.frozen(cls, kw_only=True, field_transformer=transformer)
        made.__init__ = _checked_init(name, made)  # type: ignore[method-assign]
        return made

    return decorate


def _inherited(name: str, cls: type) -> dict[str, Any]:
    """Gather what the rules among a class's bases declare."""
    parents = [class_declaration(base) for base in cls.__bases__ if hasattr(base, MARK)]
    inherited = {}
    for keyword in KEYWORDS:
        names = {each for parent in parents for each in getattr(parent, keyword)}
        # A subclass may take the name of a rule that its parent needs or excludes.
        inherited[keyword] = tuple(sorted(names - {name} if keyword in RELATIONS else names))
    return inherited


def _refuse_other_decorators(name: str, cls: type) -> None:
    """Refuse a dataclass or an attrs class whose generated methods would clash with ours."""
    own = vars(cls)
    for marker, decorator in (("__dataclass_fields__", "@dataclass"), ("__attrs_attrs__", "attrs")):
        if marker in own and ("__setattr__" in own or (own[marker] and "__init__" in own)):
            raise RulesError(
                f'"{name}" already has a {decorator} decorator. Remove that one: @th.rule makes '
                "the class frozen, with its annotated fields as options.",
                rule=name,
            )


def build(cls: type, given: Mapping[str, object]) -> object:
    """Make a rule from the options in a file or a command, however their names are spelt."""
    declared = class_declaration(cls)
    try:
        return cls(**with_known_keys(given, declared.options, f'"{declared.name}"'))
    except TenterhooksError:
        raise
    except Exception as error:  # A validator of the rule's own.
        fault = f'"{declared.name}" refuses its options: {error}'
        raise InputError(fault, rule=declared.name) from error


def changed(rule: object, changes: Mapping[str, object]) -> object:
    """Copy a rule with some options changed."""
    declared = declaration(rule)
    kept = {
        name: options.Converted(getattr(rule, option.field.name))
        for name, option in declared.options.items()
    }
    return build(type(rule), kept | with_known_keys(changes, kept, f'"{declared.name}"'))


def with_known_keys(data: Mapping[str, Any], known: Iterable[str], what: str) -> dict[str, Any]:
    """Replace each key of a mapping with the known name that it is another spelling of."""
    spelling = {checks.normalised(name): name for name in known}
    found = {}
    for key, value in data.items():
        name = key if key in known else spelling.get(checks.normalised(key), key)
        if name in found:
            raise InputError(f"{what}: {checks.show(name)} is given twice.")
        found[name] = value
    return found


def members(cls: type) -> dict[str, Any]:
    """Return everything that a class defines or inherits, without binding any of it."""
    return {
        name: member
        for base in reversed(cls.__mro__[:-1])
        for name, member in vars(base).items()
        if not name.startswith("__")
    }


def hookimpl_flags(member: object) -> dict[str, Any] | None:
    """Return a method's ``@th.hookimpl`` flags, even under other decorators, or None."""
    for layer in (member, *(getattr(member, name, None) for name in ("__func__", "fget", "func"))):
        if isinstance(found := getattr(layer, "tenterhooks_impl", None), dict):
            return found
    return None


def _refuse_cached_hooks(cls: type) -> None:
    """Refuse a hook that is a cached_property. Later is too late, because attrs hides those."""
    for name, member in members(cls).items():
        if isinstance(member, functools.cached_property) and hookimpl_flags(member):
            raise RulesError(f"{name} is a cached_property. Hooks are plain methods.")


def _annotate_fields(cls: type) -> None:
    """Annotate any attrs field that has no annotation, or attrs would ignore the plain options."""
    fields = {name: found for name, found in vars(cls).items() if isinstance(found, _A_FIELD)}
    annotated = _annotations(cls)
    bare = {name: field.type or Any for name, field in fields.items() if name not in annotated}
    cls.__annotations__ = bare | annotated
    for field in fields.values():
        field.type = None


def _annotations(cls: type) -> dict[str, Any]:
    """Read a class's own annotations. One that names something unknown is given as text."""
    found = inspect.get_annotations(cls, **checks.lazily("format"))
    return {
        name: getattr(annotation, "__forward_arg__", annotation)
        for name, annotation in found.items()
    }


def _names(
    names: str | Iterable[str], what: str, check: Callable[[object, str], str] = checks.slug
) -> tuple[str, ...]:
    if isinstance(names, str | set | frozenset):
        names = [names] if isinstance(names, str) else list(names)
    given = checks.several(names, what, _MOST_NAMES)
    return tuple(sorted({check(name, f"A name in {what}") for name in given}))


def _option_fields(
    name: str,
    caller_names: dict[str, Any],
    found: dict[str, Option],
    cls: type,
    fields: list[attrs.Attribute[Any]],
) -> list[attrs.Attribute[Any]]:
    """Give each field a converter that checks its value, and list its Option in ``found``."""
    nested = {key: member for key, member in members(cls).items() if isinstance(member, type)}
    scope = caller_names | {cls.__name__: cls} | nested
    checked = []
    for field in fields:
        if field.init:
            option = options.declare(name, field, _annotation(name, cls, field, scope))
            found[option.name] = option
            field = field.evolve(converter=options.converter(option))
        checked.append(field)
    return checked


def _annotation(name: str, cls: type, field: attrs.Attribute[Any], scope: dict[str, Any]) -> object:
    """Evaluate one option's annotation. Others, such as a ClassVar, may be for type checkers."""
    owner = next((base for base in cls.__mro__ if field.name in _annotations(base)), cls)
    holder = type("Holder", (), {"__annotations__": {"it": field.type}})
    holder.__module__ = owner.__module__
    try:
        return typing.get_type_hints(holder, localns=scope)["it"]
    except (NameError, AttributeError) as error:
        raise RulesError(
            f'Option "{field.name}" of "{name}" has an unknown type: {error}. An option is checked '
            "at run time, so import its type outside TYPE_CHECKING.",
            rule=name,
        ) from None


def _checked_init(name: str, cls: type) -> Callable[..., None]:
    """Wrap the class's ``__init__`` so that mistakes get our errors instead of attrs' own."""
    init = cls.__init__  # type: ignore[misc]
    known = class_declaration(cls).options

    @functools.wraps(init)
    def checked(self: object, /, *unnamed: object, **given: object) -> None:
        if unnamed:
            fault = f'The options of "{name}" are given by name: {checks.listed(known)}.'
            raise InputTypeError(fault, rule=name)
        for key in given:
            if key not in known:
                raise InputTypeError(_no_such_option(cls, key), rule=name)
        for key, option in known.items():
            if option.field.default is attrs.NOTHING and key not in given:
                raise InputTypeError(f'"{name}" needs its option "{key}".', rule=name)
        try:
            init(self, **given)
            if hasattr(self, "__post_init__"):  # attrs does not know the name that dataclasses use.
                self.__post_init__()
            is_whole = all(hasattr(self, option.field.name) for option in known.values())
        except attrs.exceptions.FrozenInstanceError:
            is_whole = False
        if not is_whole:
            raise RulesError(
                f'"{name}" sets up its own attributes, but a rule is frozen. In place of __init__, '
                'annotate each option in the class, as in "cards: int = 2". Make a derived value '
                "a property, and keep state with game.remember().",
                rule=name,
            )

    return checked


def _no_such_option(cls: type, key: str) -> str:
    declared = class_declaration(cls)
    hint = checks.nearest(key, declared.options)
    if hasattr(cls, key) or hasattr(cls, "__attrs_init__"):  # The second has its own __init__.
        hint = f'To make it one, annotate it in the class, as in "{key}: int = ...".'
    return f'"{declared.name}" has no option {checks.show(key)}. {hint}'
