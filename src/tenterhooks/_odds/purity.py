"""Refuses exact odds for rules, policies and measures that keep state outside ``game``.

The engine runs each step once and reuses the result, which is wrong if the step could answer
differently another time. We test for that by its effect, so it does not matter where the state is
kept: earlier runs are replayed, in other orders, and must give the same results. Logging, caches
and counters pass, because they change no result. Most code can be seen to reach nothing mutable,
and is not replayed at all.
"""

from __future__ import annotations

import dis
import enum
import functools
import random
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from .. import _checks as checks
from .._core.cards import Card
from .._core.dice import Die
from .._core.offer import Offer
from .._rules.declaration import is_rule_class
from ..errors import OddsError
from .reachable import is_own_code, package_of, reachable_from

POLICY, MEASURE = "the policy", "the measure"

# After a run, up to this many runs of other steps are replayed to see whether it affected them.
_SAMPLE = 120
# The most replays of that sort: while steps are being explored, and at the end for each step.
_MOST_WHILE_EXPLORING, _MOST_FOR_A_STEP = 10_000, 2_000
# At the end each step is run at least this often, so that a hidden counter reaches its threshold.
_REPEATS = 40
# The fewest and the most replays in the shuffled pass, which finds a step that affects itself.
_FEWEST_SHUFFLED, _MOST_SHUFFLED = 500, 5_000
# Another thread may use a generator during one replay, but hardly during each of several.
_TRIES = 5

_WRITES = frozenset(
    dis.opmap[name]
    for name in ("STORE_GLOBAL", "DELETE_GLOBAL", "STORE_ATTR", "DELETE_ATTR", "IMPORT_NAME")
)
_STORE_CELL = dis.opmap["STORE_DEREF"]
# The built-in functions through which code can reach things without naming them.
_ESCAPES = frozenset(
    [
        "open",
        "input",
        "id",
        "eval",
        "exec",
        "globals",
        "locals",
        "vars",
        "getattr",
        "setattr",
        "delattr",
        "breakpoint",
    ]
)
# These are the public names of Tenterhooks that can give a rule fresh luck.
_LUCKY = ("Table", "roll", "simulate", "simulate_pulls", "simulate_rolls")
_STATELESS = (
    *(bool, int, float, str, bytes, range, Fraction, enum.Enum, Card, Die, Offer),
    # These hold nothing but what ``reachable_from`` also yields.
    *(tuple, frozenset, MethodType, staticmethod, classmethod, property, functools.partial),
)


def cannot_keep_state(functions: Sequence[object]) -> bool:
    """Say whether these functions can be seen to reach nothing that could ever change."""
    packages = set(map(package_of, functions))
    return all(_is_stateless(thing, packages) for thing in reachable_from(functions))


def _is_stateless(thing: object, packages: set[str]) -> bool:
    if isinstance(thing, CodeType):
        operations = thing.co_code[::2]
        writes_a_cell = thing.co_freevars and _STORE_CELL in operations
        escapes = any(name in _ESCAPES or name.startswith("__") for name in thing.co_names)
        return _WRITES.isdisjoint(operations) and not writes_a_cell and not escapes
    if isinstance(thing, FunctionType | type) and package_of(thing) == "tenterhooks":
        return thing.__name__ not in _LUCKY
    if isinstance(thing, FunctionType):
        return is_own_code(thing.__globals__, packages)
    if isinstance(thing, ModuleType):
        return thing.__name__ == "tenterhooks"
    if isinstance(thing, type):
        return issubclass(thing, enum.Enum) or is_rule_class(thing)
    return isinstance(thing, _STATELESS) or is_rule_class(type(thing))


class Run(NamedTuple):
    """One run of a step that called the user's code."""

    # Runs it again, and says whether the result is the same.
    replay: Callable[[], bool]
    # The names of the rules that it called, and of the policy or the measure.
    called: Collection[str]


class PurityCheck:
    """Replays runs, and raises ``OddsError`` if one gives another result."""

    def __init__(self, functions: Sequence[object]) -> None:
        self._by_step: dict[int, list[Run]] = defaultdict(list)
        self._replays_left = _MOST_WHILE_EXPLORING
        self._order = random.Random(0)
        # Randomness that rarely changes a result may pass every replay, so we watch generators.
        self._generators: list[Callable[[], object]] = [random.getstate]
        for thing in reachable_from(functions):
            if type(thing) is random.Random:
                self._generators.append(thing.getstate)
            elif type(thing).__module__.startswith("numpy.random") and hasattr(
                thing, "bit_generator"
            ):
                self._generators.append(functools.partial(_numpy_state, thing))

    def add(self, step: int, run: Run) -> None:
        """Record a new run of a step. Whatever it has stored must not affect the other steps."""
        own = self._by_step[step]
        own.append(run)
        # Steps with few runs wait until the end. Frequent replays of them could push a hidden
        # counter past its trigger value unnoticed.
        larger = [
            it for it in self._by_step.values() if it is not own and len(it) >= max(len(own), 2)
        ]
        if self._replays_left > 0:
            self._replays_left -= self._replay_some(larger, _SAMPLE)

    def finish(self, *, thoroughly: bool) -> None:
        """Replay the runs in new orders, and then forget them."""
        steps, self._by_step = sorted(self._by_step.values(), key=len), defaultdict(list)
        for own in steps if thoroughly else ():
            others = [it for it in steps if it is not own]
            for run in (runs := self._shuffled(own, _REPEATS, _MOST_FOR_A_STEP)) if others else ():
                self._replay(run)
                self._replay_some(others, min(_MOST_FOR_A_STEP // len(runs), _SAMPLE))
        every_run = [run for own in steps for run in own]
        for run in self._shuffled(every_run, _FEWEST_SHUFFLED if thoroughly else 0, _MOST_SHUFFLED):
            if all(self._uses_a_generator(run) for _ in range(_TRIES)):
                raise impure(run.called)

    def _shuffled(self, runs: list[Run], fewest: int, most: int) -> list[Run]:
        repeated = runs * (fewest // len(runs) + 1) if 0 < len(runs) < fewest else runs
        return self._order.sample(repeated, min(len(repeated), most))

    def _replay_some(self, steps: list[list[Run]], most: int) -> int:
        """Replay a sample of the runs of some steps, and return how many that was."""
        runs = [run for own in steps for run in self._shuffled(own, 0, max(most // len(steps), 1))]
        for run in runs:
            self._replay(run)
        return len(runs)

    def _uses_a_generator(self, run: Run) -> bool:
        before = [state() for state in self._generators]
        self._replay(run)
        return before != [state() for state in self._generators]

    def _replay(self, run: Run) -> None:
        if not run.replay():
            raise impure(run.called)


def _numpy_state(generator: Any) -> str:
    return repr(generator.bit_generator.state)


def impure(called: Collection[str]) -> OddsError:
    """Make the error for a step that was not pure, given who it called."""
    rules = sorted(set(called) - {POLICY, MEASURE})
    fault = (
        f"Exact odds need pure rules, but {checks.listed(rules, 'or')} did two different things "
        "in one situation. A hook must read nothing but its arguments and its options."
        if rules
        else f"Exact odds need {min(called)} to be pure, but it gave two answers to one question."
    )
    return OddsError(
        f"{fault} Keep state with game.remember(), and take luck from game.roll_die() or "
        "game.pick().",
        rule=next(iter(rules), None),
    )
