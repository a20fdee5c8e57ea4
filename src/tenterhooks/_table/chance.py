"""Where a live game's random results come from: its seed, or real cards and dice that are typed in.

A seed gives the same results on every platform and Python version, because they come from BLAKE2b
and not from the ``random`` module.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from hashlib import blake2b
from itertools import groupby

from .. import _checks as checks
from .. import _limits as limits
from .._core.cards import Card
from .._core.deck import DECK, DISCARDS, OUT_OF_PLAY
from .._core.dice import Die, DieType, faces_of, type_of
from ..errors import IllegalActionError, InputError, InputTypeError, WrongDiceError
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
        return tuple(sorted(faces_of(it)[self._below(it.sides, 1, rule)[0]] for it in dice))

    # Dice that are a rule's own, and no part of a roll, differ only when faces are typed in.
    throw_own = throw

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


def other_luck(attempt: int = 0) -> SeededChance:
    """Make luck for trying something out, which says nothing of any table's."""
    return SeededChance("", str(attempt))


@functools.cache
def _remainders(bound: int) -> bytes:
    """Map each byte to itself modulo a bound, or to ``_UNFAIR`` if it would cause modulo bias."""
    return (bytes(range(bound)) * (256 // bound)).ljust(256, _UNFAIR)


@functools.lru_cache(maxsize=1024)
def _alike(die_type: DieType, *faces: int) -> tuple[Die, ...]:
    return tuple(map(faces_of(die_type).__getitem__, faces))


_WHEREABOUTS = {DISCARDS: "in the discards", OUT_OF_PLAY: "out of play"}


class TypedChance:
    """Uses real cards and dice where they were typed in, and the seed for everything else."""

    # The luck of the action that is being played now.
    seeded: SeededChance

    def __init__(self, piles: Piles, drew: Sequence[Card], rolled: Sequence[object] | None) -> None:
        self._drew, self._cards_given = list(map(piles.pack.card, drew)), len(drew)
        self._was_in_deck = {card for card in drew if piles.locate(card) == DECK}
        self._rolled = None if rolled is None else list(rolled)
        self._given = len(self._rolled or ())
        # Whether a rule's own dice take typed faces, and whether any did not though some were left.
        self.for_rules = self.passed_over_rules = False

    def draw(self, piles: Piles) -> Card:
        if not self._cards_given:
            return self.seeded.draw(piles)
        if not self._drew:
            raise InputError(
                f"Too few cards: {self._cards_given} typed in, and this draws another. Give them "
                "all, in order."
            )
        if (pile := piles.locate(card := self._drew.pop(0))) != DECK:
            where = _WHEREABOUTS.get(pile, f"in the pile {checks.pile(pile)}")
            raise IllegalActionError(f"{card} is not in the deck: it is {where}.", card=card)
        return card

    def pick(self, cards: Sequence[Card], count: int, rule: str) -> tuple[Card, ...]:
        """Pick cards before a draw in a way that fits the card that was really drawn.

        If that card was in the deck, it must stay there. If it was elsewhere, such as an Ace that
        is spent into the deck, it must be among those picked.
        """
        picked = self.seeded.pick(cards, count, rule)
        if not self._drew or (drawn := self._drew[0]) not in cards or count == len(cards):
            return picked
        # The seed's pick is kept if it fits, as the host may have been told to move those cards.
        if drawn not in self._was_in_deck:
            kept = set(picked) if drawn in picked else self.seeded.pick(picked, count - 1, rule)
            return tuple(sorted({drawn, *kept}))
        if drawn not in picked:
            return picked
        instead = self.seeded.pick([it for it in cards if it not in picked], 1, rule)
        return tuple(sorted({*picked, *instead} - {drawn}))

    def throw_own(self, dice: Sequence[DieType], rule: str) -> tuple[Die, ...]:
        if self._rolled and self.for_rules:
            return self.throw(dice, rule)
        self.passed_over_rules |= bool(self._rolled)
        return self.seeded.throw_own(dice, rule)

    def throw(self, dice: Sequence[DieType], rule: str | None) -> tuple[Die, ...]:
        if self._rolled is None:
            return self.seeded.throw(dice, rule)
        if len(self._rolled) < len(dice):
            wanted = ", then ".join(f"{len(list(run))} {kind}" for kind, run in groupby(dice))
            earlier = self._given - len(self._rolled)
            error = WrongDiceError(
                f"Too few dice: {self._given} typed in, and this throws {wanted}"
                + (f" after the first {earlier}." if earlier else ".")
            )
            error.missing = len(dice) - len(self._rolled)
            raise error
        typed, self._rolled = self._rolled[: len(dice)], self._rolled[len(dice) :]
        return tuple(sorted(_as_dice(typed, list(dice))))

    def finish(self) -> None:
        """Check, once the result waits or stands, that everything typed in was used."""
        if self._drew:
            card = self._drew[0]
            drawn = "no more cards" if len(self._drew) < self._cards_given else "no card"
            raise InputError(f"{card} was typed in, but this draws {drawn}.", card=card)
        if self._rolled:
            thrown = self._given - len(self._rolled)
            raise WrongDiceError(
                f"Too many dice: {self._given} typed in, and this throws {thrown or 'none'}."
            )


def _as_dice(typed: list[object], kinds: list[DieType]) -> list[Die]:
    """Match typed-in dice to the types of dice that are being thrown.

    A ``Die`` says which type it is. Bare numbers are given the remaining types, in order.
    """
    dice = [die for die in typed if isinstance(die, Die)]
    for die in dice:
        if type_of(die) not in kinds:
            raise WrongDiceError(f"This roll has no {type_of(die)} left for {die}.")
        kinds.remove(type_of(die))
    faces = [face for face in typed if not isinstance(face, Die)]
    for face, kind in zip(faces, kinds, strict=True):
        if not isinstance(face, int) or isinstance(face, bool) or not 1 <= face <= kind.sides:
            raise WrongDiceError(
                f"A {kind} shows a whole number from 1 to {kind.sides}, not {checks.show(face)}."
            )
        dice.append(faces_of(kind)[face - 1])
    return dice
