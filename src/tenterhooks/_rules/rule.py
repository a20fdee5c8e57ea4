"""``@th.rule``: a class becomes a rule."""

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
from .._errors import InputError, InputTypeError, RulesError, TenterhooksError
from . import options
from .declaration import MARK, Declaration, Option, class_declaration, declaration

T = TypeVar("T")

hookimpl: pluggy.HookimplMarker = pluggy.HookimplMarker("tenterhooks")

_A_FIELD: Any = type(attrs.field())
_MOST_NAMES = 100


@typing.dataclass_transform(
    kw_only_default=True, frozen_default=True, field_specifiers=(options.option, attrs.field)
)
def rule(
    name: str,
    *,
    needs: str | Iterable[str] = (),
    excludes: str | Iterable[str] = (),
    before: str | Iterable[str] = (),
    after: str | Iterable[str] = (),
    overrides: str | Iterable[str] = (),
    piles: str | Iterable[str] = (),
    tags: str | Iterable[str] = (),
    reports: str | Iterable[str] = (),
    deeds: str | Iterable[str] = (),
    shares: str | Iterable[str] = (),
) -> Callable[[type[T]], type[T]]:
    """Make a class a rule: frozen and keyword-only, with its annotated fields as its options.

    The class's docstring is its rulebook entry. Each keyword takes one name or several.

    :param name: What files and events call it: lower-case words joined by hyphens.
    :param needs: Rules that must be on too. It can read their options.
    :param excludes: Rules that must not be on.
    :param before: Rules whose effects run after its own, if they are on.
    :param after: Rules whose effects run before its own, if they are on.
    :param overrides: Rules whose answers give way to its own.
    :param piles: The piles that it adds, shared or players' own.
    :param tags: The tags that it may put on a result.
    :param reports: The names under which it may put numbers on a result.
    :param deeds: The names of its deeds, if they are not just its own name.
    :param shares: Keys of its memory that rules which need it may read and change.
    """
    if isinstance(name, type):
        raise InputTypeError(f'@th.rule needs a name: write @th.rule("...") on {name.__name__}.')
    declared = Declaration(
        name=checks.slug(name, "A rule's name"),
        needs=_names(needs, "needs"),
        excludes=_names(excludes, "excludes"),
        before=_names(before, "before"),
        after=_names(after, "after"),
        overrides=_names(overrides, "overrides"),
        piles=_names(piles, "piles"),
        tags=_names(tags, "tags"),
        reports=_names(reports, "reports"),
        deeds=_names(deeds, "deeds"),
        shares=_names(shares, "shares", checks.line),
    )
    # The caller's names, for annotations that are text and mention something defined near by.
    nearby = dict(sys._getframe(1).f_locals)

    def decorate(cls: type[T]) -> type[T]:
        _annotate_fields(cls)
        _refuse_cached_hooks(cls)
        found: dict[str, Option] = {}
        setattr(cls, MARK, attrs.evolve(declared, options=found))
        transformer = functools.partial(_checked_fields, name, nearby, found)
        made = attrs.frozen(cls, kw_only=True, field_transformer=transformer)
        made.__init__ = _checked_init(name, made)  # type: ignore[method-assign]
        return made

    return decorate


def build(cls: type, given: Mapping[str, object]) -> object:
    """A rule from options that come from outside Python, under any spelling of their names."""
    declared = class_declaration(cls)
    try:
        return cls(**with_known_keys(given, declared.options, f'"{declared.name}"'))
    except TenterhooksError:
        raise
    except Exception as error:  # A validator of the rule's own.
        fault = f'"{declared.name}" refuses its options: {error}'
        raise InputError(fault, rule=declared.name) from error


def changed(rule: object, changes: Mapping[str, object]) -> object:
    declared = declaration(rule)
    kept = {
        name: options.Converted(getattr(rule, option.field.name))
        for name, option in declared.options.items()
    }
    return build(type(rule), kept | with_known_keys(changes, kept, f'"{declared.name}"'))


def with_known_keys(data: Mapping[str, Any], known: Iterable[str], what: str) -> dict[str, Any]:
    """A mapping with its keys spelt as the known names that they resemble."""
    spelling = {checks.normalised(name): name for name in known}
    found = {}
    for key, value in data.items():
        name = key if key in known else spelling.get(checks.normalised(key), key)
        if name in found:
            raise InputError(f"{what}: {checks.show(name)} is given twice.")
        found[name] = value
    return found


def members(cls: type) -> dict[str, Any]:
    """What a class defines or inherits, as it was written."""
    return {
        name: member
        for base in reversed(cls.__mro__[:-1])
        for name, member in vars(base).items()
        if not name.startswith("__")
    }


def hookimpl_flags(member: object) -> dict[str, Any] | None:
    """What ``@th.hookimpl`` says of a method, on whichever side of other decorators it stands."""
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
    """Given one field with no annotation, attrs would drop every plain annotated option."""
    fields = {name: found for name, found in vars(cls).items() if isinstance(found, _A_FIELD)}
    if fields and fields.keys() - (annotated := inspect.get_annotations(cls)).keys():
        cls.__annotations__ = {
            name: field.type or Any for name, field in fields.items()
        } | annotated
        for field in fields.values():
            field.type = None


def _names(
    names: str | Iterable[str], what: str, check: Callable[[object, str], str] = checks.slug
) -> tuple[str, ...]:
    if isinstance(names, str | set | frozenset):
        names = [names] if isinstance(names, str) else list(names)
    given = checks.several(names, what, _MOST_NAMES)
    return tuple(sorted({check(name, f"A name in {what}") for name in given}))


def _checked_fields(
    name: str,
    nearby: dict[str, Any],
    found: dict[str, Option],
    cls: type,
    fields: list[attrs.Attribute[Any]],
) -> list[attrs.Attribute[Any]]:
    nested = {key: member for key, member in members(cls).items() if isinstance(member, type)}
    try:
        annotations = typing.get_type_hints(cls, localns=nearby | {cls.__name__: cls} | nested)
    except (NameError, AttributeError) as error:
        fault = f'The options of "{name}" have an unknown type: {error}.'
        raise RulesError(fault, rule=name) from None
    checked = []
    for field in fields:
        if field.init:
            option = options.declare(name, field, annotations.get(field.name, field.type))
            found[option.name] = option
            field = field.evolve(converter=options.converter(option))
        checked.append(field)
    return checked


def _checked_init(name: str, cls: type) -> Callable[..., None]:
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
        init(self, **given)

    return checked


def _no_such_option(cls: type, key: str) -> str:
    declared = class_declaration(cls)
    hint = checks.nearest(key, declared.options)
    if key in vars(cls):
        hint = f'To make it one, annotate it in the class, as in "{key}: int = ...".'
    return f'"{declared.name}" has no option {checks.show(key)}. {hint}'
