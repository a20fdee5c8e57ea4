"""Registering rules with pluggy, and refusing the mistakes that pluggy lets through."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from typing import Any

import pluggy

from .. import hookspecs
from .._core import checks, loops
from .._core.errors import RulesError
from .._core.ruleset import Hook
from .declaring import declaration

_NO_SAY_IN_ORDER = ("tryfirst", "trylast", "wrapper", "hookwrapper")


class _Manager(pluggy.PluginManager):
    """Passes over the many names that cannot be hooks, which are slow to inspect."""

    def parse_hookimpl_opts(self, plugin: object, name: str) -> pluggy.HookimplOpts | None:
        return None if name.startswith("__") else super().parse_hookimpl_opts(plugin, name)

    def parse_hookspec_opts(self, module_or_class: Any, name: str) -> pluggy.HookspecOpts | None:
        is_hook = name in hookspecs.__all__
        return super().parse_hookspec_opts(module_or_class, name) if is_hook else None


def register(ordered: Mapping[str, object]) -> dict[str, tuple[Hook, ...]]:
    """Every hook's methods, in the order of the rules."""
    manager = _Manager("tenterhooks")
    manager.add_hookspecs(hookspecs)
    for name, rule in ordered.items():
        _check_methods(manager, name, rule)
        try:
            manager.register(rule, name)
        except pluggy.PluginValidationError as error:
            raise RulesError(f'"{name}" is refused: {error}') from None
    return {
        name: tuple(_hook(name, impl) for impl in getattr(manager.hook, name).get_hookimpls())
        for name in hookspecs.__all__
    }


def _hook(name: str, impl: pluggy.HookImpl) -> Hook:
    return Hook(
        name=name,
        rule=declaration(impl.plugin),
        function=impl.function,
        arguments=(*impl.argnames, *impl.kwargnames),
        may_loop=loops.may_loop(impl.function, type(impl.plugin)),
    )


def _check_methods(manager: pluggy.PluginManager, name: str, rule: object) -> None:
    for attribute in dir(rule):
        marked = manager.parse_hookimpl_opts(rule, attribute)
        if marked is None:
            if attribute in hookspecs.__all__ and callable(getattr(rule, attribute)):
                raise RulesError(f'"{name}" has a method {attribute} without @th.hookimpl: add it.')
            continue
        hook = marked.get("specname") or attribute
        if hook not in hookspecs.__all__:
            raise RulesError(
                f'"{name}" implements "{hook}", which is not a hook. '
                f"{checks.nearest(hook, hookspecs.__all__)}"
            )
        for flag in _NO_SAY_IN_ORDER:
            if marked.get(flag):
                raise RulesError(
                    f'"{name}" uses {flag} on {hook}, which makes the game depend on the order '
                    "of listing. Declare before, after or overrides in @th.rule instead."
                )
        known = getattr(manager.hook, hook).spec.argnames
        _check_arguments(name, hook, getattr(rule, attribute), known)


def _check_arguments(name: str, hook: str, method: object, known: tuple[str, ...]) -> None:
    function = getattr(method, "__func__", method)
    assert callable(function)
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise RulesError(f'"{name}" makes {hook} async. Hooks are plain methods.')
    parameters = list(inspect.signature(function).parameters.values())
    if function is not method:
        if not parameters or parameters[0].name in known:
            raise RulesError(f'"{name}" leaves self out of the arguments of {hook}.')
        del parameters[0]
    for parameter in parameters:
        if parameter.name not in known:
            raise RulesError(
                f'"{name}" takes "{parameter.name}" in {hook}, which has no such argument. '
                f"{checks.nearest(parameter.name, known)}"
            )
        if parameter.kind is not parameter.POSITIONAL_OR_KEYWORD:
            raise RulesError(f'"{name}" must take "{parameter.name}" in {hook} with no * or /.')
