"""Where a live game's random results come from, unless real cards and dice give them.

A seed gives the same results on every platform and Python version, because they come from BLAKE2b
and not from the ``random`` module.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from hashlib import blake2b

from .. import _checks as checks
from .. import _limits as limits
from .._core.cards import Card
from .._core.dice import Die, DieType, faces_of
from .._terms import DECK
from ..errors import InputError, InputTypeError
from .piles import Piles

# Marks a byte that is passed over. No deck or die is large enough to need this number.
_UNFAIR = b"\xff"


def as_seed(seed: object) -> str:
    """Return a seed as the text that is saved. It is secret, so no error quotes it."""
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
    """The random results of one call, which depend only on the seed and the call's key.

    Each rule has its own stream of bytes, so one rule's dice never change another's.
    """

    __slots__ = ("_call", "_seed", "_streams")

    def __init__(self, seed: str, call: str) -> None:
        self._seed, self._call = seed, call
        # For each rule, how many blocks of bytes have been made, and what is left of the last.
        self._streams: dict[str | None, tuple[int, bytes]] = {}

    @property
    def is_used(self) -> bool:
        return bool(self._streams)

    def draw(self, piles: Piles) -> Card:
        cards = piles.cards(DECK)
        return cards[self._below(len(cards), 1, None)[0]]

    def pick(self, cards: Sequence[Card], count: int, rule: str) -> tuple[Card, ...]:
        left = list(cards)
        return tuple(sorted(left.pop(self._below(len(left), 1, rule)[0]) for _ in range(count)))

    def throw(self, dice: Sequence[DieType], rule: str | None) -> tuple[Die, ...]:
        if dice.count(dice[0]) == len(dice):
            # Faces sort far faster than dice do.
            return _alike(dice[0], *sorted(self._below(dice[0].sides, len(dice), rule)))
        return tuple(sorted(faces_of(die)[self._below(die.sides, 1, rule)[0]] for die in dice))

    def _below(self, bound: int, count: int, rule: str | None) -> bytes:
        """Draw uniform numbers from 0 to just below a bound, one in each byte of the result.

        This is rejection sampling on a rule's stream: each byte gives a number, or is passed over.
        """
        blocks, unused = self._streams.get(rule, (0, b""))
        numbers = b""
        while needed := count - len(numbers):
            if not unused:
                name = f"{self._seed}\n{self._call}\n{rule or ''}\n{blocks}"
                blocks, unused = blocks + 1, blake2b(name.encode()).digest()
            numbers += unused[:needed].translate(_remainders(bound)).replace(_UNFAIR, b"")
            unused = unused[needed:]
        self._streams[rule] = blocks, unused
        return numbers


def other_luck() -> SeededChance:
    """Make luck for trying something out, which says nothing of any table's."""
    return SeededChance("", "0")


@functools.cache
def _remainders(bound: int) -> bytes:
    """Map each byte to itself modulo a bound, or to ``_UNFAIR`` if it would cause modulo bias."""
    return (bytes(range(bound)) * (256 // bound)).ljust(256, _UNFAIR)


@functools.lru_cache(maxsize=1024)
def _alike(die_type: DieType, *faces: int) -> tuple[Die, ...]:
    return tuple(map(faces_of(die_type).__getitem__, faces))
