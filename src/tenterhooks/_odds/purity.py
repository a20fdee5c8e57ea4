"""Refuses odds for rules, policies and measures that use state or luck from outside ``game``.

Exact odds run each step once and reuse the result, and a simulation plays many games with the same
rules. Both would be wrong if the user's code could answer differently another time. So we look for
the cause. Before the code runs, we read it for anything that changes a variable or gives luck. That
misses a change made through an alias, so the data that it can reach is also watched while it runs.
"""

from __future__ import annotations

import copy
import functools
import io
import random
import sys
from collections.abc import Container, Iterable, Iterator
from types import ModuleType
from typing import Any

from .._rules.methods import hook_methods
from .._rules.rules import Rules
from ..errors import OddsError
from .bytecode import ITEM, Facts
from .reachable import CONTAINERS, attribute, code_facts, package_of, reachable_from, variables_of

_LUCKY_MODULES = ("random.", "_random.", "secrets.", "uuid.", "time.", "numpy.random.")
_LUCKY_FUNCTIONS = {"urandom", "getrandom", "open", "input"}
_LUCKY_FUNCTIONS |= {"datetime.now", "datetime.utcnow", "date.today"}
# The methods by which the standard library's objects are changed.
_MUTATORS = {
    *("append", "appendleft", "extend", "extendleft", "insert", "pop", "popleft", "popitem"),
    *("add", "discard", "remove", "clear", "update", "setdefault", "subtract", "sort", "reverse"),
    *("rotate", "put", "set", "touch", "unlink", "write_text", "write_bytes", "execute"),
}
# Our own tests read the bundled rules, so that every question need not.
_BUNDLED = "tenterhooks_rules"
_TRUSTED = {*sys.stdlib_module_names, "tenterhooks", "attr", "attrs"}

# Data that some code was seen to change, by its id and that code's owner. A flag may be set only
# once, so the code must still be refused when it is asked again.
_seen_to_change: dict[tuple[int, str], object] = {}


class Outside:
    """All that one function can reach outside its own call."""

    def __init__(self, function: object, owner: str = "") -> None:
        self._owner = owner
        # Each list, dict or set, and each object's dict of attributes: its name, itself, a copy.
        self._names: list[str] = []
        self._holders: list[object] = []
        self._data: list[Any] = []
        # A library is not read, but it would probably take any luck from the random module.
        self._library = ""
        self._fault = next(self._faults(function), None)
        self._copies: list[Any] = list(map(_copied, self._data))
        self._random = self._library and random.getstate()

    def fault(self) -> str | None:
        """Say what the function does that is not pure, or has done since it was last asked."""
        if self._fault is None and self._library and self._random != random.getstate():
            self._fault = f'takes luck from "{self._library}"'
        if self._fault is None and not _equal(self._data, self._copies):
            self._fault = next(self._changes(), None)
        return self._fault

    def _faults(self, function: object) -> Iterator[str]:
        for name, thing, is_own in reachable_from(function):
            if _is_lucky(thing):
                yield f'can take luck from "{name}"'
            if is_own and (facts := code_facts(thing)):
                yield from _faults_in_code(facts, variables_of(thing))
            if (id(thing), self._owner) in _seen_to_change or (not is_own and _is_changed(thing)):
                yield f'changes "{name}"'
            if isinstance(thing, CONTAINERS):
                self._watch(name, thing, thing)
            elif is_own and hasattr(thing, "__dict__") and not isinstance(thing, ModuleType):
                self._watch(name, thing, vars(thing))
            elif not is_own and _home_of(thing).partition(".")[0] not in _TRUSTED:
                self._library = name

    def _watch(self, name: str, holder: object, data: object) -> None:
        self._names.append(name)
        self._holders.append(holder)
        self._data.append(data)

    def _changes(self) -> Iterator[str]:
        watched = zip(self._names, self._holders, self._data, self._copies, strict=True)
        for name, holder, data, was in watched:
            if holder is data:
                changed = [] if _equal(data, was) else [name]
            else:
                keys = (key for key in (*data, *was) if data.get(key) is not was.get(key))
                changed = [f"{name}.{key}" for key in keys if not _is_a_cache(holder, key)]
            if changed:
                _seen_to_change[id(holder), self._owner] = holder
                yield f'changes "{changed[0].lstrip(".")}"'
        self._copies = list(map(_copied, self._data))


class PurityCheck:
    """Raises ``OddsError`` for code that is not pure: at once, and whenever it is called."""

    def __init__(
        self,
        rules: Rules,
        policy: object = None,
        measures: Iterable[object] = (),
        hooks: Container[str] | None = None,
    ) -> None:
        """It checks all the rules' hooks, or only those named."""
        owned: list[tuple[str, str | None, object]] = [
            (f'"{name}"', name, getattr(rule, method.attribute))
            for name, rule in rules.by_name.items()
            if package_of(type(rule)) != _BUNDLED
            for method in hook_methods(rule)
            if hooks is None or method.spec.name in hooks
        ]
        owned += [
            ("the policy", None, policy),
            *(("the measure", None, measure) for measure in measures),
        ]
        self._code = [(owner, rule, Outside(code, owner)) for owner, rule, code in owned if code]
        self()

    def __call__(self) -> None:
        for owner, rule, outside in self._code:
            if fault := outside.fault():
                raise OddsError(
                    f"Odds need pure code, but {owner} {fault}, which is outside the game. Keep "
                    "state with game.remember(), take luck from game.roll_die() or game.pick(), "
                    "and cache with functools.cache.",
                    rule=rule,
                )


def _faults_in_code(facts: Facts, variables: dict[str, object]) -> Iterator[str]:
    written = (path for path in sorted(facts.written) if path[0] in variables)
    for path in (*zip(sorted(facts.assigned)), *written):
        yield f'changes "{".".join(path).partition(f".{ITEM}")[0]}"'
    for variable, *between, last in sorted(facts.read):
        thing = functools.reduce(attribute, between, variables.get(variable))
        name = ".".join([variable, *between])
        if last in _MUTATORS and package_of(type(thing)) in _TRUSTED and _has_method(thing, last):
            yield f'changes "{name}"'
    # A module may load its parts only on first use, as NumPy does.
    for name, thing in variables.items():
        for part in sorted(facts.names) if isinstance(thing, ModuleType) else ():
            if f"{thing.__name__}.{part}." in _LUCKY_MODULES:  # type: ignore[attr-defined]
                yield f'can take luck from "{name}.{part}"'


def _has_method(thing: object, name: str) -> bool:
    return callable(getattr(type(thing), name, None))


def _is_changed(thing: Any) -> bool:
    """Say whether using something changes it: an iterator, or a method such as ``seen.append``."""
    if isinstance(thing, Iterator):
        return not isinstance(thing, io.IOBase)
    name = getattr(thing, "__name__", None) if callable(thing) else None
    return name in _MUTATORS and _has_method(getattr(thing, "__self__", None), name)


def _is_lucky(thing: Any) -> bool:
    homes = [_home_of(thing), *(base.__module__ for base in type(thing).__mro__)]
    if any(f"{home}.".startswith(_LUCKY_MODULES) for home in homes):
        return True
    is_built_in = callable(thing) and type(thing).__module__ == "builtins" and not code_facts(thing)
    return is_built_in and getattr(thing, "__qualname__", None) in _LUCKY_FUNCTIONS


def _home_of(thing: Any) -> str:
    """Return the name of the module that something comes from."""
    if isinstance(thing, ModuleType):
        return thing.__name__
    if code_facts(thing):  # A wrapper takes the __module__ of the function that it wraps.
        return str(thing.__globals__.get("__name__"))
    return getattr(thing if callable(thing) else None, "__module__", None) or type(thing).__module__


def _is_a_cache(holder: object, key: str) -> bool:
    """Say whether an attribute is one that Python fills in by itself."""
    cached = isinstance(getattr(type(holder), key, None), functools.cached_property)
    return cached or key.startswith("__")


def _copied(data: Any) -> object:
    return copy.copy(data) if isinstance(data, CONTAINERS) else dict(data)


def _equal(data: object, copies: object) -> bool:
    try:
        return data == copies  # This is quick, as the items are the very same objects.
    except ValueError:  # One array has been replaced by another.
        return False
