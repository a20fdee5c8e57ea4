"""The working copy of a game on which one call is played out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol

from . import hooks, limits, offers, pull
from .actions import Action, PullAction, RollAction, Step, split_by_cut
from .cards import Card, Why
from .dice import Die, Shape
from .errors import InputError
from .memory import Key, Memory
from .piles import ANY_CARD, Piles
from .ruleset import RuleSet


class Chance(Protocol):
    """The only way in for luck. ``rule`` names the rule that asks, if it is not the core."""

    def draw(self, piles: Piles) -> Card:
        """The card that a pull draws."""

    def pick(self, cards: Sequence[Card], count: int, rule: str) -> tuple[Card, ...]:
        """Some of these cards, sorted."""

    def throw(self, dice: Sequence[Shape], rule: str | None) -> tuple[Die, ...]:
        """These dice as they land, sorted."""


class Play:
    """All that steps and hooks can read or change. Nothing is kept unless the call succeeds."""

    __slots__ = ("action", "chance", "memory", "notes", "piles", "players", "rules")

    def __init__(
        self,
        rules: RuleSet,
        players: tuple[str, ...],
        piles: Piles,
        memory: Memory,
        chance: Chance,
        action: Action | None,
    ) -> None:
        self.rules = rules
        self.players = players
        self.piles = piles
        self.memory = memory
        self.chance = chance
        self.action = action
        self.notes: list[Any] = []

    call = hooks.call
    ask = hooks.ask
    collect = hooks.collect
    act = hooks.act

    def run(self, step: Step | None) -> None:
        """Take steps until the result waits or stands."""
        action = self.action
        while step is not None:
            step = step(self, action)

    def tell(
        self,
        kind: str,
        rule: str | None,
        cards: tuple[Card, ...] = (),
        dice: tuple[Die, ...] = (),
        from_pile: str | None = None,
        to_pile: str | None = None,
        value: str | int | None = None,
    ) -> None:
        """Record an event."""
        self.notes += (kind, rule, cards, dice, from_pile, to_pile, value)

    def draw(self, action: PullAction) -> None:
        action.card = self.chance.draw(self.piles)

    def pick(self, pile: str, rule: str, among: int = ANY_CARD) -> Card | None:
        cards = self.piles.cards(pile, among)
        return self.chance.pick(cards, 1, rule)[0] if cards else None

    def spend(self, card: Card, source: str) -> None:
        pull.place(self, card, Why.SPENT, source)

    def move_random(self, count: int, source: str, to: str, among: int, rule: str) -> None:
        cards = self.piles.cards(source, among)
        if count < len(cards):
            cards = self.chance.pick(cards, count, rule)
        for card in cards:
            self.piles.move(card, source, to)
        if cards:
            self.tell("moved", rule, cards=cards, from_pile=source, to_pile=to)

    def throw(self, roll: RollAction) -> None:
        """Throw whichever dice are in the hand."""
        if roll.unthrown:
            thrown = self.chance.throw(roll.unthrown, None)
            self.tell("rolled", None, dice=thrown)
            roll.dice = tuple(sorted(roll.dice + thrown)) if roll.dice else thrown
            roll.unthrown, roll.just_thrown = (), True

    def apply_cut(self, roll: RollAction) -> Die:
        """The highest die that Cut leaves."""
        kept, removed = split_by_cut(roll)
        if removed:
            self.tell("removed", None, dice=removed)
        return kept[-1]

    def record_taken(self, action: Action, offer: offers.Offer) -> None:
        if len(action.taken) >= limits.OFFERS_TAKEN:
            raise offers.endless(offer, action.kind)
        action.taken += (offer.name,)

    def record_tag(self, action: Action, tag: str) -> None:
        action.tags |= {tag}

    def recall(self, key: Key) -> str | None:
        return self.memory.get(key)

    def remember(self, key: Key, text: str) -> None:
        self.memory = {**self.memory, key: text}
        if len(self.memory) > limits.MEMORY_KEYS:
            raise InputError(f"A table remembers at most {limits.MEMORY_KEYS:,} values.")
