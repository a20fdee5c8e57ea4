"""Luck from real cards and dice, typed in."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from .. import _checks as checks
from .._core.cards import Card
from .._core.deck import DECK, DISCARDS, OUT_OF_PLAY
from .._core.dice import Die, DieType, faces_of, type_of
from .._errors import IllegalActionError, InputError, WrongDiceError
from .chance import SeededChance
from .piles import Piles

_WHEREABOUTS = {DISCARDS: "in the discards", OUT_OF_PLAY: "out of play"}


class TypedChance(SeededChance):
    """Real cards and dice answer for the draw and the throw. Rules' own luck is still seeded."""

    __slots__ = ("_drew", "_given", "_rolled", "_was_in_deck")

    def __init__(
        self, seed: str, call: str, piles: Piles, drew: Card | None, rolled: Sequence[object] | None
    ) -> None:
        super().__init__(seed, call)
        self._drew = None if drew is None else piles.pack.card(drew)
        self._was_in_deck = self._drew is not None and piles.locate(self._drew) == DECK
        self._rolled = None if rolled is None else list(rolled)
        self._given = len(self._rolled or ())

    def draw(self, piles: Piles) -> Card:
        card, self._drew = self._drew, None
        if card is None:
            return super().draw(piles)
        if (pile := piles.locate(card)) != DECK:
            where = _WHEREABOUTS.get(pile, f'in the pile "{pile}"')
            raise IllegalActionError(f"{card} is not in the deck: it is {where}.", card=card)
        return card

    def pick(self, cards: Sequence[Card], count: int, rule: str) -> tuple[Card, ...]:
        """Luck that comes before the draw must fit the card that was really drawn.

        If it was an Ace at hand, that is the one that was spent. If it was in the deck, it stayed.
        """
        if self._drew is None or self._drew not in cards or count == len(cards):
            return super().pick(cards, count, rule)
        others = [card for card in cards if card != self._drew]
        if self._was_in_deck:
            return super().pick(others, count, rule)
        return tuple(sorted([self._drew, *super().pick(others, count - 1, rule)]))

    def throw(self, dice: Sequence[DieType], rule: str | None) -> tuple[Die, ...]:
        if self._rolled is None:
            return super().throw(dice, rule)
        if len(self._rolled) < len(dice):
            wanted = ", then ".join(f"{len(list(run))} {kind}" for kind, run in groupby(dice))
            earlier = self._given - len(self._rolled)
            error = WrongDiceError(
                f"Too few dice: {self._given} typed in, and this roll throws {wanted}"
                + (f" after the first {earlier}." if earlier else ".")
            )
            error.missing = len(dice) - len(self._rolled)
            raise error
        typed, self._rolled = self._rolled[: len(dice)], self._rolled[len(dice) :]
        return tuple(sorted(_as_dice(typed, list(dice))))

    def finish(self) -> None:
        if self._drew is not None:
            raise InputError(
                f"{self._drew} was typed in, but this choice draws no card.", card=self._drew
            )
        if self._rolled:
            thrown = self._given - len(self._rolled)
            raise WrongDiceError(
                f"Too many dice: {self._given} typed in, and this throws {thrown or 'none'}."
            )


def _as_dice(typed: list[object], kinds: list[DieType]) -> list[Die]:
    """Dice that say what they are take their own place, and bare faces fill the rest in order."""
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
