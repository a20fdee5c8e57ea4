"""Stopping a hook that loops for ever, with no thread, signal or clock.

Tracing slows a call several times over, so only hooks with a loop in their code are traced.
"""

import contextlib
import dis
import os
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FrameType, FunctionType
from typing import Any

from . import limits

_ENGINE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_JUMPS_BACK = frozenset(code for name, code in dis.opmap.items() if "JUMP_BACKWARD" in name)


class Endless(BaseException):
    """Not an Exception, or an ``except Exception`` inside the loop would swallow it."""


def may_loop(function: Callable[..., object], rule_class: type) -> bool:
    """Whether there is a loop in a method, or in a method or function that it names."""
    todo, seen = [function], set()
    while todo:
        found = todo.pop()
        found = getattr(found, "__func__", None) or getattr(found, "fget", found)
        if not isinstance(found, FunctionType) or found in seen:
            continue
        seen.add(found)
        for code in _with_inner(found.__code__):
            if not _JUMPS_BACK.isdisjoint(code.co_code[::2]):
                return True
            for name in code.co_names:
                todo += [getattr(rule_class, name, None), found.__globals__.get(name)]  # type: ignore[list-item]
        for cell in found.__closure__ or ():
            with contextlib.suppress(ValueError):  # The cell may be empty.
                todo.append(cell.cell_contents)
    return False


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner(constant)


@contextlib.contextmanager
def counted() -> Iterator[None]:
    """Raise Endless once the code inside has run too many lines."""
    if sys.gettrace() is not None:  # A debugger, or a hook further out, is watching already.
        yield
        return
    lines = 0

    def count(frame: FrameType, event: str, arg: object) -> Any:
        nonlocal lines
        lines += 1
        if lines > limits.HOOK_LINES:
            raise Endless
        return None if frame.f_code.co_filename.startswith(_ENGINE) else count

    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(None)
