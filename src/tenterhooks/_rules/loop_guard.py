"""Stops a hook that loops for ever, by counting the lines that it runs.

Counting needs no thread, signal or clock, so it gives the same verdict on every machine. It slows
a call several times over, so only hooks with a loop in their code are counted. A loop written all
on one line may be missed, and a bare ``except`` inside a loop swallows the stop.
"""

from __future__ import annotations

import dis
import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from .. import _limits as limits
from ..errors import EndlessHook
from .reachable import is_own_code, package_of, reachable_from

_JUMPS_BACK = frozenset(code for name, code in dis.opmap.items() if "JUMP_BACKWARD" in name)


def may_loop(function: Callable[..., object]) -> bool:
    """Say whether there is a loop in a method, or in the code of its author's that it uses."""
    return any(
        isinstance(found, CodeType) and not _JUMPS_BACK.isdisjoint(found.co_code[::2])
        for found in reachable_from([function])
    )


class LoopGuard:
    """A context manager that raises ``EndlessHook`` once a hook has run too many lines.

    Only the rule's own lines count, not those of the engine or of a library that it calls. Any
    debugger or coverage tool that is already tracing goes on getting its events.
    """

    def __init__(self, method: object) -> None:
        self._packages = (package_of(method),)
        self._lines = 0

    def __enter__(self) -> None:
        self._previous = previous = sys.gettrace()
        # Inside another hook, skip that hook's guard: these lines are not its own.
        self._other: Any = previous._other if isinstance(previous, LoopGuard) else previous
        sys.settrace(self)

    def __exit__(self, *error: object) -> None:
        # Python unsets a tracer that raises. Any other tracer is a debugger that the hook started.
        if sys.gettrace() in (self, None):
            sys.settrace(self._previous)

    def __call__(self, frame: FrameType, event: str, argument: object) -> Any:
        """Return the tracer for a function that has just been entered."""
        other = None
        if self._other is not None:
            other = self._other(frame, event, argument)
            sys.settrace(self)  # The tracer of coverage.py installs itself again when called.
        if not is_own_code(frame.f_globals, self._packages):
            return other

        def count(frame: FrameType, event: str, argument: object) -> Any:
            nonlocal other
            self._lines += 1
            if self._lines > limits.HOOK_LINES:
                raise EndlessHook
            if other is not None:
                other = other(frame, event, argument)
            return count

        return count
