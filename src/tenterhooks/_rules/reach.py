"""What a function's code can be seen to use, without running it."""

import contextlib
import functools
from collections.abc import Iterator
from types import CodeType, FunctionType, MethodType, ModuleType


def within_reach(function: object) -> Iterator[object]:
    """Its code, whatever that names, and so on through every function that is named."""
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
            todo += found.__defaults__ or ()
            for code in _with_inner(found.__code__):
                yield code
                for name in code.co_names:
                    todo += [getattr(owner, name, None), found.__globals__.get(name)]
            for cell in found.__closure__ or ():
                with contextlib.suppress(ValueError):  # The cell may be empty.
                    todo.append(cell.cell_contents)
        elif isinstance(found, MethodType):
            todo += [found.__func__, found.__self__]
        elif isinstance(found, property):
            todo.append(found.fget)
        elif isinstance(found, functools.partial):
            todo += [found.func, *found.args]
        elif callable(found) and not isinstance(found, type | ModuleType):
            todo += [getattr(found, name, None) for name in ("__wrapped__", "__self__")]


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner(constant)
