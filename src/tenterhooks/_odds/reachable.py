"""Finds the code and the data that a function can reach, without running it.

The search goes through the author's own code, and stops at the door of any library.
"""

from __future__ import annotations

import contextlib
import functools
import inspect
import sys
from collections import deque
from collections.abc import Container, Iterator, Mapping
from types import (
    CodeType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, NamedTuple

from .._core.cards import Card
from .bytecode import Facts, facts_of

CONTAINERS = (list, dict, set, deque, bytearray)

_ATOMS = frozenset([type(None), bool, int, float, str, bytes, Card])
# These methods run without being named.
_UNNAMED = frozenset(["__call__", "__init__", "__getitem__", "__getattr__", "__iter__", "__next__"])


class Reached(NamedTuple):
    """Something that can be reached, and what the code calls it."""

    name: str
    thing: Any
    # Whether it belongs to the author. Otherwise it is a library's, or is of a library's class.
    is_own: bool


def reachable_from(root: object) -> Iterator[Reached]:
    """Yield a function and all that it names, recursively. A method is yielded bound.

    Bytecode does not show which object an attribute is taken from. So each name that the code uses
    is looked up on every object of the author's, and on each module that the same function names.
    """
    packages = {package_of(root)}
    # Each has its name, and the names that are used by the function which led to it.
    todo: list[tuple[str, object, frozenset[str]]] = [("", root, frozenset())]
    seen: dict[object, object] = {}
    names, holders = set(_UNNAMED), list[tuple[str, object, set[str]]]()
    while todo:
        name, thing, near = todo.pop()
        is_own = type(thing) not in _ATOMS and _is_own(thing, packages)
        is_namespace = isinstance(thing, ModuleType) or (isinstance(thing, type) and not is_own)
        key: object = (id(thing), near) if is_namespace else id(thing)
        if isinstance(thing, MethodType):  # It is made anew each time that it is looked up.
            key = id(thing.__func__), id(thing.__self__)
        if type(thing) not in _ATOMS and key not in seen:
            seen[key] = thing
            yield Reached(name, thing, is_own)
            if is_own and (facts := code_facts(thing)):
                names |= facts.names
                todo += ((*variable, facts.names) for variable in variables_of(thing).items())
            if is_namespace:
                found = ((key, vars(thing).get(key)) for key in sorted(near))
                todo += ((f"{name}.{key}", value, near) for key, value in found)
            elif is_own:
                # An object that exists already is not initialised again.
                holders.append((name, thing, set() if isinstance(thing, type) else {"__init__"}))
            todo += ((name, part, near) for part in _parts(thing))
        if todo:
            continue
        for name, holder, looked_up in holders:
            new = sorted(names - looked_up)
            looked_up.update(new)
            todo += ((f"{name}.{key}".lstrip("."), attribute(holder, key), near) for key in new)


def code_facts(thing: Any) -> Facts | None:
    """Describe the code of a Python function or method."""
    function = thing.__func__ if isinstance(thing, MethodType) else thing
    # On PyPy, a built-in method is a function too, but has no real code object.
    has_code = isinstance(function, FunctionType) and isinstance(function.__code__, CodeType)
    return facts_of(function.__code__) if has_code else None


def variables_of(thing: Any) -> dict[str, object]:
    """Map each variable that outlives a call of a function or a method to its value."""
    function = getattr(thing, "__func__", thing)
    code: CodeType = function.__code__
    facts, scope = facts_of(code), function.__globals__
    found = {name: scope.get(name, function.__builtins__.get(name)) for name in facts.globals}
    found |= {name: sys.modules.get(name) or ModuleType(name) for name in facts.imports}
    parameters = code.co_varnames[: code.co_argcount]
    found |= zip(reversed(parameters), reversed(function.__defaults__ or ()), strict=False)
    found |= function.__kwdefaults__ or {}
    if function is not thing and parameters:
        found[parameters[0]] = thing.__self__
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # The cell may be empty.
            found[name] = cell.cell_contents
    return found


def attribute(thing: Any, name: str) -> object:
    """Get an attribute without running any code. A property gives its getter, as a method."""
    bases = thing.__mro__ if isinstance(thing, type) else (thing, *type(thing).__mro__)
    if not any(name in getattr(base, "__dict__", ()) for base in bases):
        return None
    value = inspect.getattr_static(thing, name, None)
    if isinstance(value, classmethod):
        return value.__get__(None, thing if isinstance(thing, type) else type(thing))
    if isinstance(thing, type | ModuleType) or name in getattr(thing, "__dict__", ()):
        return value
    if isinstance(value, MemberDescriptorType):
        return getattr(thing, name, None)
    if isinstance(value, property | functools.cached_property):
        value = value.fget if isinstance(value, property) else value.func
    return MethodType(value, thing) if isinstance(value, FunctionType) else value


def _parts(thing: Any) -> list[object]:
    """List what a container holds, or what a wrapper around a function does."""
    if isinstance(thing, functools.partial):
        return [thing.func, *thing.args, *thing.keywords.values()]
    if isinstance(thing, (*CONTAINERS, tuple, frozenset)):
        items = thing.values() if isinstance(thing, dict) else thing
        return [item for item in items if type(item) not in _ATOMS]
    if callable(thing) and not isinstance(thing, type):
        return [getattr(thing, name, None) for name in ("__wrapped__", "__self__")]
    return []


def _is_own(thing: Any, packages: Container[str]) -> bool:
    function = thing.__func__ if isinstance(thing, MethodType) else thing
    if isinstance(function, FunctionType):
        return is_own_code(function.__globals__, packages)
    if isinstance(thing, ModuleType):
        return is_own_code(vars(thing), packages)
    cls = thing if isinstance(thing, type) else type(thing)
    module = sys.modules.get(cls.__module__)
    # A SimpleNamespace is of a library's class, but holds only what the author put there.
    return cls is SimpleNamespace or module is None or is_own_code(vars(module), packages)


def package_of(function: object) -> str:
    """Return the name of the top-level package in which a function was defined."""
    return str(getattr(function, "__module__", "")).partition(".")[0]


def is_own_code(module: Mapping[str, object], packages: Container[str]) -> bool:
    """Say whether a module, given by its globals, is by the author of a rule in these packages.

    That means the packages themselves, and any module that is not a library: not Tenterhooks, not
    part of Python, and not installed.
    """
    top = str(module.get("__name__")).partition(".")[0]
    is_installed = "-packages" in str(module.get("__file__"))
    is_library = is_installed or top in sys.stdlib_module_names
    return top != "tenterhooks" and (top in packages or not is_library)
