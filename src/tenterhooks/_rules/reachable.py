"""Finds the code and the objects that a function can reach, without running it."""

import contextlib
import functools
import inspect
import sys
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType, MethodType, ModuleType


def reachable_from(function: object) -> Iterator[object]:
    """Yield a function's code and everything that it names, and so on through its author's
    functions.
    """
    owner = type(getattr(function, "__self__", None))
    package = package_of(function)
    todo: list[object] = [function]
    seen: dict[int, object] = {}
    while todo:
        found = todo.pop()
        if found is None or id(found) in seen:
            continue
        seen[id(found)] = found
        yield found
        if isinstance(found, FunctionType) and is_own_code(found.__globals__, package):
            codes = list(_with_inner(found.__code__))
            yield from codes
            names = {name for code in codes for name in code.co_names}
            named = [*map(found.__globals__.get, names), *(found.__defaults__ or ())]
            named += [getattr(owner, name, None) for name in names]
            for cell in found.__closure__ or ():
                with contextlib.suppress(ValueError):  # The cell may be empty.
                    named.append(cell.cell_contents)
            todo += named
            for thing in filter(_is_the_users, named):
                todo += [inspect.getattr_static(thing, name, None) for name in names]
        elif isinstance(found, MethodType):
            todo += [found.__func__, found.__self__]
        elif isinstance(found, property):
            todo.append(found.fget)
        elif isinstance(found, functools.partial):
            todo += [found.func, *found.args]
        if callable(found) and not isinstance(found, type | ModuleType):
            todo += [getattr(found, name, None) for name in ("__wrapped__", "__self__")]


def _is_the_users(thing: object) -> bool:
    kind = thing if isinstance(thing, type) else type(thing)
    module = thing.__name__ if isinstance(thing, ModuleType) else kind.__module__
    package = str(module).partition(".")[0]
    return package not in sys.stdlib_module_names and package != "tenterhooks"


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner(constant)


def package_of(function: object) -> str:
    """Return the name of the top-level package in which a function was defined."""
    return str(getattr(function, "__module__", "")).partition(".")[0]


def is_own_code(module: Mapping[str, object], package: str) -> bool:
    """Say whether a module, given by its globals, belongs to the author of a package's rule.

    That is the package itself, and any module that is not a library: not Tenterhooks, not part of
    Python, and not installed.
    """
    top = str(module.get("__name__")).partition(".")[0]
    if top == package:
        return True
    is_installed = "-packages" in str(module.get("__file__"))
    return not (is_installed or top == "tenterhooks" or top in sys.stdlib_module_names)
