"""Finds the code and the objects that a function can reach, without running it.

The loop guard uses this to find loops, and exact odds to find rules that cannot keep any state.
"""

from __future__ import annotations

import contextlib
import functools
import sys
from collections.abc import Container, Iterator, Mapping, Sequence
from types import CodeType, FunctionType, MemberDescriptorType, MethodType


def reachable_from(functions: Sequence[object]) -> Iterator[object]:
    """Yield the functions' code and all that it names, recursively, but not inside libraries.

    Bytecode does not show which object an attribute is taken from. So each name in a function is
    looked up on everything else that the function names, and on each method's ``self``.
    """
    packages = set(map(package_of, functions))
    owners = [it.__self__ for it in functions if isinstance(it, MethodType)]
    todo, seen = list(functions), dict[int, object]()
    while todo:
        found = todo.pop()
        if found is None or id(found) in seen:
            continue
        seen[id(found)] = found
        yield found
        if isinstance(found, FunctionType) and is_own_code(found.__globals__, packages):
            codes = list(_with_inner(found.__code__))
            yield from codes
            todo += _named_by(found, {name for code in codes for name in code.co_names}, owners)
        elif isinstance(found, MethodType | staticmethod | classmethod):
            todo += [found.__func__, getattr(found, "__self__", None)]
        elif isinstance(found, property):
            todo.append(found.fget)
        elif isinstance(found, functools.partial):
            todo += [found.func, *found.args, *found.keywords.values()]
        elif isinstance(found, tuple | frozenset):
            todo += found
        if callable(found) and not isinstance(found, type):
            todo += [getattr(found, name, None) for name in ("__wrapped__", "__self__")]


def _named_by(function: FunctionType, names: set[str], owners: list[object]) -> list[object]:
    named = [function.__globals__[name] for name in names & function.__globals__.keys()]
    named += [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # The cell may be empty.
            named.append(cell.cell_contents)
    attributes = []
    for thing in (*named, *owners):
        bases = thing.__mro__ if isinstance(thing, type) else (thing, *type(thing).__mro__[:-1])
        for namespace in (getattr(it, "__dict__", {}) for it in bases if not _is_library_class(it)):
            for name in filter(namespace.__contains__, names):
                value = namespace[name]
                is_slot = isinstance(value, MemberDescriptorType) and not isinstance(thing, type)
                attributes.append(getattr(thing, name, None) if is_slot else value)
    return named + attributes


def _is_library_class(thing: object) -> bool:
    package = package_of(thing) if isinstance(thing, type) else ""
    return package == "tenterhooks" or package in sys.stdlib_module_names


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner(constant)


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
