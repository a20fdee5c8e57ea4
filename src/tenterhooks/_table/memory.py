"""Encodes the values that rules remember as canonical JSON text.

Text is immutable and hashable, keeps ``1`` distinct from ``True``, and is unchanged by a save.
"""

import json
import math
from collections.abc import Callable, Mapping
from typing import Any

from .. import _checks as checks
from .. import _limits as limits
from .._core.cards import Card, Rank, Suit, Verdict
from .._core.dice import Outcome
from .._core.play import Key
from ..errors import InputError, InputTypeError

Memory = Mapping[Key, str]

_ENUMS = {kind.__name__.lower(): kind for kind in (Rank, Suit, Verdict, Outcome)}
_READERS: dict[str, Callable[[Any], object]] = {
    "card": Card.parse,
    "tuple": lambda items: tuple(map(from_plain, items)),
    "dict": lambda items: {key: from_plain(item) for key, item in items.items()},
    **{name: kind.__members__.__getitem__ for name, kind in _ENUMS.items()},
}


def encode(value: object) -> str:
    if type(value) is int and 0 <= value < 2**63:
        return str(value)
    text = json.dumps(_plain(value, limits.MEMORY_DEPTH), sort_keys=True)
    if len(text) > limits.MEMORY_LENGTH:
        raise InputError(f"A remembered value is over {limits.MEMORY_LENGTH:,} characters as JSON.")
    return text


def decode(text: str) -> Any:
    return int(text) if text.isdigit() else from_plain(json.loads(text))


def decoded(memory: Memory) -> dict[Key, Any]:
    return {key: decode(text) for key, text in memory.items()}


def _plain(value: Any, depth: int) -> object:
    if not depth:
        raise InputError(f"A remembered value is nested over {limits.MEMORY_DEPTH} deep.")
    kind = type(value)
    if value is None or kind in (bool, str) or (kind is float and math.isfinite(value)):
        return value
    if kind is int:
        return checks.whole(value, "A remembered number", -(2**63), 2**63)
    if kind is Card:
        return {"card": str(value)}
    if kind in _ENUMS.values():
        return {kind.__name__.lower(): value.name}
    if kind in (list, tuple):
        items = [_plain(item, depth - 1) for item in value]
        return items if kind is list else {"tuple": items}
    if kind is dict and all(type(key) is str for key in value):
        return {"dict": {key: _plain(item, depth - 1) for key, item in value.items()}}
    raise InputTypeError(
        f"{checks.show(value)} cannot be remembered. Use None, a bool, a number, text, a Card, "
        "Rank, Suit, Verdict or Outcome, or a list, tuple or text-keyed dict of those."
    )


def from_plain(plain: object) -> Any:
    if isinstance(plain, list):
        return [from_plain(item) for item in plain]
    if isinstance(plain, dict):
        ((kind, body),) = plain.items()
        return _READERS[kind](body)
    return plain
