"""Registering rules with pluggy, and refusing the mistakes that pluggy lets through."""

from __future__ import annotations

import inspect
import threading
import weakref
from typing import Any

import pluggy

from .. import _checks as checks
from .. import hookspecs
from .._core.declaration import SPECS, Hook, Spec, declaration
from .._errors import RulesError
from . import loop_guard
from .rule import marks, members

_NO_SAY_IN_ORDER = ("tryfirst", "trylast", "wrapper", "hookwrapper")


class _Manager(pluggy.PluginManager):
    """Passes over the many names that are not hooks, which are slow to inspect."""

    wanted: dict[str, str]

    def parse_hookimpl_opts(self, plugin: object, name: str) -> pluggy.HookimplOpts | None:
        return super().parse_hookimpl_opts(plugin, name) if name in self.wanted else None


_manager = _Manager("tenterhooks")
_manager.add_hookspecs(hookspecs)
_lock = threading.Lock()

# For each class: its methods' names, with their hooks, arguments and whether they may loop.
_Methods = list[tuple[str, Spec, tuple[str, ...], bool]]
_registered: weakref.WeakKeyDictionary[type, _Methods] = weakref.WeakKeyDictionary()


def hooks_of(rule: object) -> list[Hook]:
    if (methods := _registered.get(type(rule))) is None:
        methods = _registered[type(rule)] = _register(rule)
    declared = declaration(rule)
    return [
        Hook(spec, declared, getattr(rule, name), arguments, loops)
        for name, spec, arguments, loops in methods
    ]


def _register(rule: object) -> _Methods:
    name = declaration(rule).name
    try:
        wanted = _marked(rule)
    except RulesError as error:
        raise RulesError(f'"{name}" {error}', rule=name) from None
    with _lock:
        _manager.wanted = wanted
        try:
            _manager.register(rule, name)
        except pluggy.PluginValidationError as error:
            raise RulesError(f'"{name}" is refused: {error}', rule=name) from None
        arguments = {
            impl.function: (*impl.argnames, *impl.kwargnames)
            for hook in set(wanted.values())
            for impl in getattr(_manager.hook, hook).get_hookimpls()
        }
        _manager.unregister(name=name)
    methods = {attribute: getattr(rule, attribute) for attribute in wanted}
    return [
        (attribute, SPECS[wanted[attribute]], arguments[method], loop_guard.may_loop(method))
        for attribute, method in methods.items()
    ]


def _marked(rule: object) -> dict[str, str]:
    """The methods that are hooks, and which."""
    wanted = {}
    for attribute, member in sorted(members(type(rule)).items()):
        if (marked := marks(member)) is None:
            spec = SPECS.get(attribute)
            if spec and spec.reserved and callable(getattr(rule, attribute)):
                raise RulesError(f"has a method {attribute} without @th.hookimpl: add it.")
            continue
        hook = marked.get("specname") or attribute
        if hook not in SPECS:
            if marked.get("optionalhook"):  # It is for a later release.
                continue
            hint = checks.nearest(hook, SPECS)
            raise RulesError(f'implements "{hook}", which is not a hook. {hint}')
        for flag in _NO_SAY_IN_ORDER:
            if marked.get(flag):
                raise RulesError(
                    f"uses {flag} on {hook}, which makes the game depend on the order of listing. "
                    "Declare before, after or overrides in @th.rule instead."
                )
        if not inspect.isfunction(getattr(member, "__func__", member)):
            raise RulesError(f"makes {hook} a {type(member).__name__}. Hooks are plain methods.")
        _check_arguments(hook, getattr(rule, attribute))
        wanted[attribute] = hook
    return wanted


def _check_arguments(hook: str, method: Any) -> None:
    known = getattr(_manager.hook, hook).spec.argnames
    function = getattr(method, "__func__", method)
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise RulesError(f"makes {hook} async. Hooks are plain methods.")
    code = getattr(inspect.unwrap(function), "__code__", function.__code__)
    starred = bool(code.co_flags & inspect.CO_VARARGS) + bool(
        code.co_flags & inspect.CO_VARKEYWORDS
    )
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + starred]
    bound = function is not method
    if bound and (not names or names[0] in known):
        raise RulesError(f"leaves self out of the arguments of {hook}.")
    for place, name in enumerate(names[bound:], bound):
        if name not in known:
            hint = checks.nearest(name, known)
            raise RulesError(f'takes "{name}" in {hook}, which has no such argument. {hint}')
        if not code.co_posonlyargcount <= place < code.co_argcount:
            raise RulesError(f'must take "{name}" in {hook} with no * or /.')
