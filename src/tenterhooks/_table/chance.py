"""Luck at a live table: from the seed, or from real cards and dice typed in."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import groupby

from .._core import checks, limits
from .._core.cards import Card
from .._core.dice import Die, Shape, faces_of, shape_of
from .._core.errors import IllegalActionError, InputError, InputTypeError, WrongDiceError
from .._core.piles import DECK, DISCARDS, OUT_OF_PLAY, Piles

_BLOCK = blake2b.MAX_DIGEST_SIZE
_WHEREABOUTS = {DISCARDS: "in the discards", OUT_OF_PLAY: "out of play"}


def as_seed(seed: object) -> str:
    """A seed as it is saved. No error quotes it: it is the table's one secret."""
    if seed is None:
        return secrets.token_hex(16)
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


class Seeded:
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

    def throw(self, dice: Sequence[Shape], rule: str | None) -> tuple[Die, ...]:
        first = dice[0]
        if dice.count(first) == len(dice):  # Faces sort far faster than dice do.
            faces = sorted(self._below([first.sides] * len(dice), rule))
            return tuple(map(faces_of(first).__getitem__, faces))
        faces = self._below([shape.sides for shape in dice], rule)
        return tuple(sorted(faces_of(shape)[face] for shape, face in zip(dice, faces, strict=True)))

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


class TypedIn(Seeded):
    """Real cards and dice answer for the draw and the pool. Rules' own luck is still seeded."""

    __slots__ = ("_drew", "_given", "_rolled")

    def __init__(self, seed: str, call: str, drew: Card | None, rolled: object) -> None:
        super().__init__(seed, call)
        self._drew = drew
        self._rolled = (
            None if rolled is None else list(checks.several(rolled, "rolled", limits.EVENTS))
        )
        self._given = len(self._rolled or ())

    def draw(self, piles: Piles) -> Card:
        card, self._drew = self._drew, None
        if card is None:
            return super().draw(piles)
        if (pile := piles.locate(card)) != DECK:
            where = _WHEREABOUTS.get(pile, f'in the pile "{pile}"')
            raise IllegalActionError(f"{card} is not in the deck: it is {where}.")
        return card

    def throw(self, dice: Sequence[Shape], rule: str | None) -> tuple[Die, ...]:
        if rule is not None or self._rolled is None:
            return super().throw(dice, rule)
        if len(self._rolled) < len(dice):
            wanted = ", then ".join(f"{len(list(run))} {shape}" for shape, run in groupby(dice))
            earlier = self._given - len(self._rolled)
            raise WrongDiceError(
                f"Too few dice: rolled has {self._given}, and this roll throws {wanted}"
                + (f" after the first {earlier}." if earlier else ".")
            )
        typed, self._rolled = self._rolled[: len(dice)], self._rolled[len(dice) :]
        return tuple(sorted(_as_dice(typed, list(dice))))

    def check_all_used(self) -> None:
        if self._drew is not None:
            raise InputError(f"drew is {self._drew}, but this choice draws no card.")
        if self._rolled:
            thrown = self._given - len(self._rolled)
            raise WrongDiceError(
                f"Too many dice: rolled has {self._given}, and this throws {thrown or 'none'}."
            )


def _as_dice(typed: list[object], shapes: list[Shape]) -> list[Die]:
    """Dice that say what they are take their own place, and bare faces fill the rest in order."""
    dice = [die for die in typed if isinstance(die, Die)]
    for die in dice:
        if shape_of(die) not in shapes:
            raise WrongDiceError(f"This roll has no {shape_of(die)} left for {die}.")
        shapes.remove(shape_of(die))
    faces = [face for face in typed if not isinstance(face, Die)]
    for face, shape in zip(faces, shapes, strict=True):
        if not isinstance(face, int) or isinstance(face, bool) or not 1 <= face <= shape.sides:
            raise WrongDiceError(
                f"A {shape} shows a whole number from 1 to {shape.sides}, not {checks.show(face)}."
            )
        dice.append(faces_of(shape)[face - 1])
    return dice
