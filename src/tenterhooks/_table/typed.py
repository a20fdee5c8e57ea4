"""``TypedIn``: real cards and dice, checked and handed out in the order that they are needed."""

from __future__ import annotations

from collections.abc import Sequence

from .. import _checks as checks
from .._core.cards import Card
from .._core.dice import Die, DieType, faces_of, type_of
from .._core.needs import Needs, describe_needs
from .._terms import DECK, DISCARDS, OUT_OF_PLAY
from ..errors import IllegalActionError, InputError, WrongDiceError
from .chance import SeededChance
from .piles import Piles

_WHEREABOUTS = {DISCARDS: "in the discards", OUT_OF_PLAY: "out of play"}


class TypedIn:
    def __init__(self, cards: Sequence[Card], faces: Sequence[object], shown: Piles) -> None:
        """``shown`` is where the cards were when these were typed in."""
        self._shown = shown
        # Those that have not been used yet, and how many there were at first.
        self.cards, self._cards_given = list(map(shown.pack.card, cards)), len(cards)
        self.faces, self._faces_given = list(faces), len(faces)

    def has_any_for(self, needs: Needs) -> bool:
        return bool(self.cards if needs.cards else self.faces)

    def take_cards(self, needs: Needs, piles: Piles) -> tuple[Card, ...]:
        if (missing := needs.cards - len(self.cards)) > 0:
            raise InputError(
                f"Too few cards: {self._cards_given} typed in, and this needs "
                f"{self._cards_given + missing}. Give them all, in order."
            )
        taken, self.cards = self.cards[: needs.cards], self.cards[needs.cards :]
        for card in taken:
            if card not in needs.among:
                raise IllegalActionError(self._why_not(card, piles), card=card)
            if taken.count(card) > 1:
                raise InputError(f"{card} is given twice.", card=card)
        return tuple(sorted(taken))

    def take_dice(self, needs: Needs) -> tuple[Die, ...]:
        count = len(needs.dice)
        if len(self.faces) < count:
            earlier = self._faces_given - len(self.faces)
            error = WrongDiceError(
                f"Too few dice: {self._faces_given} typed in, and this throws "
                + describe_needs(needs)
                + (f" after the first {earlier}." if earlier else ".")
            )
            error.missing = count - len(self.faces)
            raise error
        taken, self.faces = self.faces[:count], self.faces[count:]
        return tuple(sorted(_as_dice(taken, list(needs.dice))))

    def check_all_used(self) -> None:
        if self.cards:
            card = self.cards[0]
            drawn = "no more cards" if len(self.cards) < self._cards_given else "no card"
            raise InputError(f"{card} was typed in, but this draws {drawn}.", card=card)
        if self.faces:
            thrown = self._faces_given - len(self.faces)
            raise WrongDiceError(
                f"Too many dice: {self._faces_given} typed in, and this throws {thrown or 'none'}."
            )

    def fitting_pick(
        self, chance: SeededChance, pile: str, cards: Sequence[Card], count: int, rule: str
    ) -> tuple[Card, ...]:
        """Pick cards by the seed, but in a way that fits the real ones that are drawn afterwards.

        Those must stay in the deck. If the next of them is elsewhere, as an Ace is before it is
        spent into the deck, it must be among those picked.
        """
        picked = chance.pick(cards, count, rule)
        if pile == DECK:
            kept = [card for card in picked if card not in self.cards]
            spare = [card for card in cards if card not in picked and card not in self.cards]
            if len(spare) >= count - len(kept):
                return tuple(sorted([*kept, *chance.pick(spare, count - len(kept), rule)]))
        elif self.cards and (drawn := self.cards[0]) in cards and drawn not in picked:
            return tuple(sorted([drawn, *chance.pick(picked, count - 1, rule)]))
        return picked

    def _why_not(self, card: Card, piles: Piles) -> str:
        if piles.locate(card) == DECK:
            return f"{card} cannot be taken here. Shuffle it back, and take another."
        # A call that fails moves nothing, so the card is still where the table showed it.
        pile = self._shown.locate(card)
        if pile == DECK:
            return f"{card} has left the deck by then, as this has already taken it."
        where = _WHEREABOUTS.get(pile, f"in the pile {checks.pile(pile)}")
        return f"{card} is not in the deck: it is {where}."


def _as_dice(typed: list[object], die_types: list[DieType]) -> list[Die]:
    """Match typed-in dice to the types of dice that are being thrown.

    A ``Die`` says which type it is. Bare numbers are given the remaining types, in order.
    """
    dice = [die for die in typed if isinstance(die, Die)]
    for die in dice:
        if type_of(die) not in die_types:
            raise WrongDiceError(f"This roll has no {type_of(die)} left for {die}.")
        die_types.remove(type_of(die))
    faces = [face for face in typed if not isinstance(face, Die)]
    for face, die_type in zip(faces, die_types, strict=True):
        sides = die_type.sides
        if not isinstance(face, int) or isinstance(face, bool) or not 1 <= face <= sides:
            raise WrongDiceError(
                f"A {die_type} shows a whole number from 1 to {sides}, not {checks.show(face)}."
            )
        dice.append(faces_of(die_type)[face - 1])
    return dice
