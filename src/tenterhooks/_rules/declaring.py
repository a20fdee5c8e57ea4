"""``@th.rule``: a class becomes a rule."""

from __future__ import annotations

import functools
import sys
import typing
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import attrs
import pluggy

from .._core import checks
from .._core.errors import InputTypeError, RulesError
from .._core.ruleset import Declaration
from . import options

T = TypeVar("T")

hookimpl = pluggy.HookimplMarker("tenterhooks")

_DECLARATION = "__tenterhooks__"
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
    )
    # The caller's names, for annotations that are text and mention something defined near by.
    nearby = dict(sys._getframe(1).f_locals)

    def decorate(cls: type[T]) -> type[T]:
        setattr(cls, _DECLARATION, declared)
        transformer = functools.partial(_checked_fields, name, nearby)
        made = attrs.frozen(cls, kw_only=True, field_transformer=transformer)
        made.__init__ = _checked_init(name, made)  # type: ignore[method-assign]
        return made

    return decorate


def declaration(rule: object) -> Declaration:
    """What a rule declares. Anything but an instance of an ``@th.rule`` class is refused."""
    if is_rule_class(type(rule)):
        return typing.cast(Declaration, getattr(rule, _DECLARATION))
    if isinstance(rule, type) and is_rule_class(rule):
        hint = f"Call the class: {rule.__name__}()."
    elif isinstance(rule, str):
        hint = "To switch rules on by name, use Rules.from_dict()."
    elif isinstance(rule, list | tuple):
        hint = "Pass the rules one by one: Rules(*rules)."
    else:
        hint = 'Put @th.rule("its-name") on its class.'
    raise InputTypeError(f"{checks.show(rule)} is not a rule. {hint}")


def is_rule_class(cls: object) -> bool:
    # Not inherited: an undecorated subclass would be saved under its parent's name.
    return isinstance(cls, type) and _DECLARATION in vars(cls)


def class_declaration(cls: type) -> Declaration:
    return typing.cast(Declaration, getattr(cls, _DECLARATION))


def option_fields(cls: type) -> dict[str, attrs.Attribute[Any]]:
    return {field.alias: field for field in attrs.fields(cls) if field.init}


def no_such_option(cls: type, key: str) -> str:
    hint = checks.nearest(key, option_fields(cls))
    if key in vars(cls):
        hint = f'To make it one, annotate it in the class, as in "{key}: int = ...".'
    return f'"{class_declaration(cls).name}" has no option {checks.show(key)}. {hint}'


def plain_options(rule: object) -> dict[str, Any]:
    """A rule's options as plain data. TOML has no null, so a default of None is left out."""
    return {
        name: options.plain(value)
        for name, field in option_fields(type(rule)).items()
        if (value := getattr(rule, field.name)) is not None or field.default is not None
    }


def _names(names: str | Iterable[str], what: str) -> tuple[str, ...]:
    if isinstance(names, str | set | frozenset):
        names = [names] if isinstance(names, str) else list(names)
    given = checks.several(names, what, _MOST_NAMES)
    return tuple(sorted({checks.slug(name, f"A name in {what}") for name in given}))


def _checked_fields(
    name: str, nearby: dict[str, Any], cls: type, fields: list[attrs.Attribute[Any]]
) -> list[attrs.Attribute[Any]]:
    try:
        annotations = typing.get_type_hints(cls, localns=nearby)
    except NameError as error:
        raise RulesError(f'The options of "{name}" have an unknown type: {error}.') from None
    checked = []
    for field in fields:
        if field.init:
            convert: Any = options.converter(name, field, annotations.get(field.name, field.type))
            if field.converter is not None:
                convert = attrs.converters.pipe(field.converter, convert)
            field = field.evolve(converter=convert)
        checked.append(field)
    return checked


def _checked_init(name: str, cls: type) -> Callable[..., None]:
    init = cls.__init__  # type: ignore[misc]
    known = option_fields(cls)

    @functools.wraps(init)
    def checked(self: object, /, *unnamed: object, **given: object) -> None:
        if unnamed:
            raise InputTypeError(
                f'The options of "{name}" are given by name: {checks.listed(known)}.'
            )
        for key in given:
            if key not in known:
                raise InputTypeError(no_such_option(cls, key))
        for key, field in known.items():
            if field.default is attrs.NOTHING and key not in given:
                raise InputTypeError(f'"{name}" needs its option "{key}".')
        init(self, **given)

    return checked
