"""Reads from a function's bytecode which names it uses, and what it assigns to or may change."""

from __future__ import annotations

import dis
import functools
from types import CodeType
from typing import NamedTuple

# An expression such as self.seen[0].last, as its variable and then each attribute or ITEM.
Path = tuple[str, ...]
ITEM = "[]"

# For each instruction that writes into an object, how far down the stack that object is.
_WRITES_INTO = {"STORE_ATTR": 1, "DELETE_ATTR": 1, "STORE_SLICE": 3}
_WRITES_INTO |= {"STORE_SUBSCR": 2, "DELETE_SUBSCR": 2}
_DO_NOTHING = ("EXTENDED_ARG", "NOP")


class Facts(NamedTuple):
    """What a function's code does, together with that of the functions inside it."""

    # Every global and attribute that it names.
    names: frozenset[str]
    globals: frozenset[str]
    imports: frozenset[str]
    # The global and nonlocal variables that it assigns to.
    assigned: frozenset[str]
    # The objects whose items or attributes it assigns to, and the attributes that it reads.
    written: frozenset[Path]
    read: frozenset[Path]


@functools.lru_cache(maxsize=1024)
def facts_of(code: CodeType) -> Facts:
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return _facts(code, frozenset(code.co_freevars), frozenset(parameters))


def _facts(code: CodeType, nonlocals: frozenset[str], parameters: frozenset[str]) -> Facts:
    """Follow the instructions in order, keeping the Path of each value on the stack that has one.

    A path starts only at a global, at one of the ``nonlocals`` or at one of the ``parameters``.
    Jumps are not followed, so a path is lost where there is a choice inside an expression.
    """
    found = {field: set[object]() for field in Facts._fields}
    found["names"].update(code.co_names)
    stack: list[Path | None] = []
    outer = nonlocals.difference(code.co_cellvars)
    for op in dis.get_instructions(code):
        name, top = op.opname, None
        # Some instructions do two things at once, such as to load two variables.
        *_, variable = op.argval if "FAST" in name and type(op.argval) is tuple else [op.argval]
        stack[:0] = [None] * (3 - len(stack))
        if name in _DO_NOTHING:
            continue
        if name in ("COPY", "SWAP") and op.argval <= len(stack):
            top = stack[-op.argval]
            stack[-op.argval] = stack[-1] if name == "SWAP" else top
        elif name == "IMPORT_NAME":
            found["imports"].add(variable)
        elif name == "LOAD_GLOBAL":
            found["globals"].add(variable)
            top = (variable,)
        elif "LOAD_FAST" in name or name == "LOAD_DEREF":
            known = nonlocals | parameters if name == "LOAD_DEREF" else parameters
            top = (variable,) if variable in known else None
        elif name in ("LOAD_ATTR", "LOAD_METHOD") and stack[-1]:
            found["read"].add(top := (*stack[-1], variable))
        elif (name == "BINARY_SUBSCR" or (name, op.argrepr) == ("BINARY_OP", ITEM)) and stack[-2]:
            top = (*stack[-2], ITEM)
        elif name in _WRITES_INTO and (path := stack[-_WRITES_INTO[name]]):
            found["written"].add((*path, variable) if name.endswith("ATTR") else path)
        elif name.startswith(("STORE_", "DELETE_")) and name not in _WRITES_INTO:
            # Since Python 3.12 a comprehension is inlined, and its variable may hide a nonlocal.
            if name.endswith("GLOBAL") or (name.endswith("DEREF") and variable in outer):
                found["assigned"].add(variable)
            parameters -= {variable}
        effect = dis.stack_effect(op.opcode, op.arg, jump=False)
        stack = [*(stack + [None] * effect)[: max(len(stack) + effect - 1, 0)], top]
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            shared = frozenset(inner.co_freevars)
            inner_facts = _facts(inner, nonlocals & shared, parameters & shared)
            for field, more in inner_facts._asdict().items():
                found[field] |= more
    return Facts._make(map(frozenset, found.values()))
