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
from .._player import Player, as_plain_text
from ..errors import InputError, InputTypeError

Memory = Mapping[Key, str]

_ENUMS = {kind.__name__.lower(): kind for kind in (Rank, Suit, Verdict, Outcome)}
_READERS: dict[str, Callable[[Any], object]] = {
    "card": Card.parse,
    "tuple": lambda items: tuple(map(from_plain, items)),
    "player": Player,
    # A dict that has a player among its keys.
    "pairs": lambda pairs: {from_plain(key): from_plain(item) for key, item in pairs},
    "dict": lambda items: {key: from_plain(item) for key, item in items.items()},
    **{name: kind.__members__.__getitem__ for name, kind in _ENUMS.items()},
}


def encode(value: object) -> str:
    if type(value) is int and 0 <= value < 2**63:
        return str(value)
    checks.small(value, "A remembered value", limits.MEMORY_DEPTH, limits.MEMORY_LENGTH)
    text = _json(value)
    # Marking a player as one does not count towards the limit.
    if len(text) > limits.MEMORY_LENGTH and len(_json(as_plain_text(value))) > limits.MEMORY_LENGTH:
        raise InputError(f"A remembered value is over {limits.MEMORY_LENGTH:,} characters as JSON.")
    return text


def decode(text: str) -> Any:
    return int(text) if text.isdigit() else from_plain(json.loads(text))


def decoded(memory: Memory) -> dict[Key, Any]:
    return {key: decode(text) for key, text in memory.items()}


def _json(value: object) -> str:
    return json.dumps(_plain(value), sort_keys=True)


def _plain(value: Any) -> object:
    kind = type(value)
    if value is None or kind in (bool, str) or (kind is float and math.isfinite(value)):
        return value
    if kind is int:
        return checks.whole(value, "A remembered number", -(2**63), 2**63)
    if kind is Player:
        return {"player": value}
    if kind is Card:
        return {"card": str(value)}
    if kind in _ENUMS.values():
        return {kind.__name__.lower(): value.name}
    if kind in (list, tuple):
        items = list(map(_plain, value))
        return items if kind is list else {"tuple": items}
    if kind is dict and all(type(key) is str for key in value):
        return {"dict": {key: _plain(item) for key, item in value.items()}}
    if kind is dict and all(type(key) in (str, Player) for key in value):
        return {"pairs": [[_plain(key), _plain(value[key])] for key in sorted(value)]}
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
