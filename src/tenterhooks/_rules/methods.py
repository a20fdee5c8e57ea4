"""Finds the hook methods of a rule's class, and refuses mistakes in them.

This runs when ``Rules`` are built, once for each class. pluggy cannot make these checks for us,
because it sees only the adapters in ``dispatch.py``, and only when a hook is first called.
"""

from __future__ import annotations

import inspect
import weakref
from collections.abc import Iterator
from typing import Any, NamedTuple

from .. import _checks as checks
from ..errors import RulesError
from ..hookspecs import _SPECS, _Spec
from .declaration import declaration
from .rule import hookimpl_flags, members

# With these pluggy flags, the game would depend on the order in which rules are listed.
_ORDERING_FLAGS = ("tryfirst", "trylast", "wrapper", "hookwrapper")


class HookMethod(NamedTuple):
    """One method of a rule's class that implements a hook."""

    spec: _Spec
    attribute: str
    # The arguments that the method names, in its own order.
    arguments: tuple[str, ...]


_found: weakref.WeakKeyDictionary[type, list[HookMethod]] = weakref.WeakKeyDictionary()


def hook_methods(rule: object) -> list[HookMethod]:
    """Return a rule's hook methods, sorted by name."""
    if (methods := _found.get(type(rule))) is None:
        try:
            methods = _found[type(rule)] = list(_checked_methods(rule))
        except RulesError as error:
            name = declaration(rule).name
            raise RulesError(f'"{name}" {error}', rule=name) from None
    return methods


def _checked_methods(rule: object) -> Iterator[HookMethod]:
    for attribute, member in sorted(members(type(rule)).items()):
        if (flags := hookimpl_flags(member)) is None:
            if attribute in _SPECS and callable(getattr(rule, attribute)):
                raise RulesError(
                    f"has a method {attribute} without @th.hookimpl: add it, or rename it."
                )
            continue
        hook = flags.get("specname") or attribute
        if hook not in _SPECS:
            if flags.get("optionalhook"):  # It is meant for a later release.
                continue
            hint = checks.nearest(hook, _SPECS)
            raise RulesError(f'implements "{hook}", which is not a hook. {hint}')
        for flag in filter(flags.get, _ORDERING_FLAGS):
            raise RulesError(
                f"uses {flag} on {hook}, which makes the game depend on the order of listing. "
                "Declare before, after or overrides in @th.rule instead."
            )
        if not callable(getattr(member, "__func__", member)):
            raise RulesError(f"makes {hook} a {type(member).__name__}. Hooks are plain methods.")
        method, spec = getattr(rule, attribute), _SPECS[hook]
        yield HookMethod(spec, attribute, _arguments(spec, method))


def _arguments(spec: _Spec, method: Any) -> tuple[str, ...]:
    if inspect.iscoroutinefunction(method) or inspect.isasyncgenfunction(method):
        raise RulesError(f"makes {spec.name} async. Hooks are plain methods.")
    # inspect.signature would do, but it takes longer than all the rest of building Rules.
    code = getattr(inspect.unwrap(getattr(method, "__func__", method)), "__code__", None)
    if code is None:
        raise RulesError(f"makes {spec.name} a {type(method).__name__}. Hooks are plain methods.")
    names = code.co_varnames[: code.co_argcount]
    if inspect.ismethod(method):
        if not names or names[0] in spec.arguments:
            raise RulesError(f"leaves self out of the arguments of {spec.name}.")
        names = names[1:]
    for name in names:
        if name not in spec.arguments:
            hint = checks.nearest(name, spec.arguments)
            raise RulesError(f'takes "{name}" in {spec.name}, which has no such argument. {hint}')
    if code.co_kwonlyargcount or code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS):
        raise RulesError(f"must take the arguments of {spec.name} by name, with no * or **.")
    return tuple(names)
