"""Telling which code might take luck of its own, so that it can be watched more closely."""

from __future__ import annotations

import functools
import random
import re
from collections.abc import Callable
from types import CodeType
from typing import Any

from ..._rules.reachable import reachable_from

_LUCKY_NAME = re.compile(
    r"rand.*|.*Random.*|.*_rng|choices?|shuffle|sample|uniform|gauss|getrandbits|integers"
    r"|permutation|binomial|urandom|uuid4|token_.*|time(_ns)?|perf_counter.*|monotonic.*|now"
)

# Each gives the state of one generator.
Generators = list[Callable[[], object]]


def generators_of(function: object) -> Generators | None:
    """The generators that it might use, or None if nothing in its code smells of luck."""
    smells = False
    found: Generators = [random.getstate]
    for thing in reachable_from(function):
        if isinstance(thing, CodeType):
            smells = smells or any(map(_LUCKY_NAME.fullmatch, thing.co_names))
        elif isinstance(thing, random.Random):
            smells = True
            found += [] if isinstance(thing, random.SystemRandom) else [thing.getstate]
        elif type(thing).__module__.startswith("numpy.random"):
            smells = True
            if bits := getattr(thing, "bit_generator", None):
                found.append(functools.partial(_numpy_state, bits))
    return found if smells else None


def _numpy_state(bits: Any) -> str:
    return repr(bits.state)
