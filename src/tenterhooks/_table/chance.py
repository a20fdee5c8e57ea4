"""Luck from a seed, the same on every platform and Python version."""

from __future__ import annotations

import functools
import secrets
from collections.abc import Iterable, Sequence
from hashlib import blake2b

from .. import _checks as checks
from .. import _limits as limits
from .._core.cards import Card
from .._core.deck import DECK
from .._core.dice import Die, DieType, faces_of
from .._errors import InputError, InputTypeError
from .piles import Piles

_BLOCK = blake2b.MAX_DIGEST_SIZE


def as_seed(seed: object) -> str:
    """A seed as it is saved. No error quotes it: it is the table's one secret."""
    if seed is None:
        return secrets.token_hex(16)
    seed = checks.plain_int(seed)
    if not isinstance(seed, int | str) or isinstance(seed, bool):
        raise InputTypeError(f"A seed must be a whole number or text, not a {type(seed).__name__}.")
    try:
        return checks.line(str(seed), "A seed")
    except ValueError:
        raise InputError(
            f"A seed must be 1 to {limits.NAME_LENGTH} printable characters."
        ) from None


def offer_id(seed: str, wait: int, place: int) -> str:
    return blake2b(f"{seed}\noffer {wait} {place}".encode(), digest_size=8).hexdigest()


class SeededChance:
    """The luck of one call, which depends on nothing but the seed and the call's name.

    Each rule has a stream of its own, so that one rule's luck never shifts another's.
    """

    __slots__ = ("_call", "_used")

    def __init__(self, seed: str, call: str) -> None:
        self._call = f"{seed}\n{call}"
        self._used: dict[str | None, int] = {}

    def draw(self, piles: Piles) -> Card:
        cards = piles.cards(DECK)
        return cards[self._below([len(cards)], None)[0]]

    def pick(self, cards: Sequence[Card], count: int, rule: str) -> tuple[Card, ...]:
        left = list(cards)
        places = self._below(range(len(left), len(left) - count, -1), rule)
        return tuple(sorted(map(left.pop, places)))

    def roll_die(self, die_type: DieType, rule: str) -> Die:
        return faces_of(die_type)[self._below([die_type.sides], rule)[0]]

    def throw(self, dice: Sequence[DieType], rule: str | None) -> tuple[Die, ...]:
        first = dice[0]
        if dice.count(first) == len(dice):  # Faces sort far faster than dice do.
            return _alike(first, *sorted(self._below([first.sides] * len(dice), rule)))
        faces = self._below([die_type.sides for die_type in dice], rule)
        return tuple(
            sorted(faces_of(die_type)[face] for die_type, face in zip(dice, faces, strict=True))
        )

    def finish(self) -> None:
        """The call is over."""

    def _below(self, bounds: Iterable[int], rule: str | None) -> list[int]:
        """For each bound, a fair number from 0 up to it, out of the rule's next bytes."""
        used, block, numbers = self._used.get(rule, 0), b"", []
        for bound in bounds:
            # The top few values of a byte would favour low numbers, so they are passed over.
            byte = fair = 256 - 256 % bound
            while byte >= fair:
                if not block or not used % _BLOCK:
                    name = f"{self._call}\n{rule or ''}\n{used // _BLOCK}"
                    block = blake2b(name.encode()).digest()
                byte = block[used % _BLOCK]
                used += 1
            numbers.append(byte % bound)
        self._used[rule] = used
        return numbers


@functools.lru_cache(maxsize=1024)
def _alike(die_type: DieType, *faces: int) -> tuple[Die, ...]:
    return tuple(map(faces_of(die_type).__getitem__, faces))
