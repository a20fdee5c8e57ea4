"""What a function's code can be seen to use, without running it."""

import contextlib
import functools
import inspect
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, MethodType, ModuleType


def reachable_from(function: object, *, through_dots: bool = False) -> Iterator[object]:
    """Its code, whatever that names, and so on through every function that is named.

    ``through_dots`` also follows the likes of ``helper.flip``, into objects and other modules.
    """
    owner = type(getattr(function, "__self__", None))
    todo: list[object] = [function]
    seen: dict[int, object] = {}
    while todo:
        found = todo.pop()
        if found is None or id(found) in seen:
            continue
        seen[id(found)] = found
        yield found
        if isinstance(found, FunctionType):
            codes = list(_with_inner(found.__code__))
            yield from codes
            names = {name for code in codes for name in code.co_names}
            named = [*map(found.__globals__.get, names), *(found.__defaults__ or ())]
            named += [getattr(owner, name, None) for name in names]
            for cell in found.__closure__ or ():
                with contextlib.suppress(ValueError):  # The cell may be empty.
                    named.append(cell.cell_contents)
            todo += named
            for thing in filter(_is_the_users, named) if through_dots else ():
                todo += [inspect.getattr_static(thing, name, None) for name in names]
        elif isinstance(found, MethodType):
            todo += [found.__func__, found.__self__]
        elif isinstance(found, property):
            todo.append(found.fget)
        elif isinstance(found, functools.partial):
            todo += [found.func, *found.args]
        elif callable(found) and not isinstance(found, type | ModuleType):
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
