"""Runs the code in the playground's editor, and finds the line of any fault in it."""

from __future__ import annotations

import contextlib
import copy
import functools
import io
import linecache
import sys
import traceback
import types
from collections.abc import Callable, Iterator
from typing import Any

from .._advice import message_for
from .._rules.declaration import is_rule_class
from .._table.call import Call
from .._table.table import Table
from ..errors import HookError, TenterhooksError

MODULE = "my_rules"
LONGEST_OUTPUT = 50_000

Fault = dict[str, Any]


@functools.lru_cache(maxsize=1)
def run(code: str) -> tuple[list[type], str]:
    """Run code as a module. Return the rules that it defines, and what it printed."""
    module = sys.modules[MODULE] = types.ModuleType(MODULE)
    linecache.cache[MODULE] = (len(code), None, code.splitlines(keepends=True), MODULE)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(compile(code, MODULE, "exec"), vars(module))
    rules = [
        thing
        for thing in vars(module).values()
        if is_rule_class(thing) and thing.__module__ == MODULE
    ]
    return list(dict.fromkeys(rules)), output.getvalue()[-LONGEST_OUTPUT:]


def described(error: BaseException) -> Fault:
    """Give an error's message, its rule, and its line in the editor, if it has those."""
    line, cause = None, error
    while True:
        frames = traceback.extract_tb(cause.__traceback__)
        line = next((frame.lineno for frame in reversed(frames) if frame.filename == MODULE), line)
        if isinstance(cause, SyntaxError) and cause.filename == MODULE:
            line = cause.lineno
        if cause.__cause__ is None:
            break
        cause = cause.__cause__
    if isinstance(error, TenterhooksError):
        # Advice in Python is of use only to whoever is writing a rule.
        message = str(error) if line else message_for(error)
        return {"message": message, "line": line, "rule": error.rule}
    text = error.msg if isinstance(error, SyntaxError) else error
    return {"message": f"{type(error).__name__}: {text}", "line": line, "rule": None}


def first_fault(table: Table, message: str | Call | None) -> Fault | None:
    """Try the next moves on copies of the table, and describe the first error in a hook.

    ``respond`` and ``screen`` hide a broken rule's error from players, but its author needs it.
    """
    for move in _next_moves(table, message):
        try:
            move(copy.copy(table))
        except HookError as error:
            return described(error)
        except TenterhooksError:
            continue
    return None


def _next_moves(table: Table, message: str | Call | None) -> Iterator[Callable[[Table], object]]:
    if message:
        yield functools.partial(Table.play, call=message)
    if table.pending:
        yield Table.stand
        yield from (functools.partial(Table.choose, offer=offer) for offer in table.pending.offers)
    yield Table.pull
    yield lambda trial: trial.roll(3, player=trial.next_player)
    for deed in table.rules.deeds:
        yield functools.partial(Table.do, deed=deed)
