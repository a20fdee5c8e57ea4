"""Stopping a hook that loops for ever, with no thread, signal or clock.

Tracing slows a call several times over, so only hooks with a loop in their code are traced.
Lines are what is counted, so a loop all on one line may be missed, and a bare ``except`` inside
the loop swallows the stop.
"""

import dis
import os
import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from .. import _limits as limits
from .._errors import EndlessHook
from .reachable import reachable_from

_ENGINE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_JUMPS_BACK = frozenset(code for name, code in dis.opmap.items() if "JUMP_BACKWARD" in name)


def may_loop(function: Callable[..., object]) -> bool:
    """Whether there is a loop in a method, or in a method or function that it names."""
    return any(
        isinstance(found, CodeType) and not _JUMPS_BACK.isdisjoint(found.co_code[::2])
        for found in reachable_from(function)
    )


def start() -> object:
    """Raise Endless once too many lines have run. None if something is watching already."""
    if sys.gettrace() is not None:
        return None
    lines = 0

    def count(frame: FrameType, event: str, arg: object) -> Any:
        nonlocal lines
        lines += 1
        if lines > limits.HOOK_LINES:
            raise EndlessHook
        return None if frame.f_code.co_filename.startswith(_ENGINE) else count

    sys.settrace(count)
    return count


def stop(tracer: object) -> None:
    if sys.gettrace() is tracer:  # Otherwise the hook has started a debugger.
        sys.settrace(None)
