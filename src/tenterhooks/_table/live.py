"""The ``Play`` of a real game: a working copy of a position. ``Runner`` plays calls on one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .. import _limits as limits
from .._core.cards import Card
from .._core.deck import CardFilter, empty_deck
from .._core.dice import Die, DieType, Throw
from .._core.events import Event, shared_event
from .._core.play import Key
from .._rules.play import PlayWithRules
from .._rules.rules import Rules
from .._terms import DECK
from ..data import EventKind
from ..errors import InputError
from .chance import SeededChance
from .memory import Memory, decode, encode
from .piles import Piles
from .turn import Turn

# With a rule, these are the events for a card or dice of its own, which only the host sees.
OWN_LUCK = ("picked", "rolled")


class LivePlay(PlayWithRules):
    """It replaces its piles and memory instead of changing them, so a failed call has no effect."""

    __slots__ = ("chance", "events", "had_own_luck", "memory", "out", "piles", "players")

    piles: Piles
    players: tuple[str, ...]
    out: tuple[str, ...]

    def __init__(
        self,
        rules: Rules,
        turn: Turn,
        piles: Piles,
        memory: Memory,
        chance: SeededChance,
    ) -> None:
        PlayWithRules.__init__(self, rules)
        self.events: list[Event] = []
        self.players, self.out = turn.players, turn.out
        self.piles = piles
        self.memory = memory
        self.chance = chance
        # The rules that have looked at a card, or thrown dice, of their own.
        self.had_own_luck: set[str] = set()

    def draw(self) -> Card:
        if not self.piles.count(DECK):
            raise empty_deck()
        return self._drawn()

    def pick(self, pile: str, among: CardFilter, rule: str) -> Card | None:
        cards = self.piles.cards(pile, among)
        return self._picked(pile, cards, 1, rule)[0] if cards else None

    def move(self, card: Card, source: str, to: str) -> None:
        if source != to:
            self.piles = self.piles.moved((card,), to)

    def move_random(
        self, count: int, source: str, to: str, among: CardFilter, rule: str | None
    ) -> None:
        cards = self.piles.cards(source, among)
        if count < len(cards):
            cards = self._picked(source, cards, count, rule or "")
        if cards:
            self.piles = self.piles.moved(cards, to)
            self.record("moved", rule, cards, from_pile=source, to_pile=to)

    def roll_die(self, die_type: DieType, rule: str) -> Die:
        (die,) = self.roll_dice(die_type, 1, rule)
        return die

    def roll_dice(self, die_type: DieType, count: int, rule: str) -> Throw:
        dice = self._thrown_by_rule((die_type,) * count, rule)
        self.record("rolled", rule, (), dice)
        return Throw(dice)

    def throw(self, dice: tuple[DieType, ...], landed: tuple[Die, ...]) -> tuple[Die, ...]:
        thrown = self._thrown(dice, None)
        self.record("rolled", None, (), thrown)
        return tuple(sorted(landed + thrown)) if landed else thrown

    def throw_aside(
        self, dice: tuple[DieType, ...], landed: tuple[Die, ...], rule: str
    ) -> tuple[Die, ...]:
        if len(landed) + len(dice) > limits.DICE_WITH_RULES:
            raise InputError(f"A roll has at most {limits.DICE_WITH_RULES} dice aside.")
        thrown = self._thrown(dice, rule)
        self.record("rolled-aside", rule, (), thrown)
        return tuple(sorted(landed + thrown))

    def wait_for_answer(self, action: Any) -> int | None:
        raise NotImplementedError  # Only an action can wait, and a Runner plays those.

    def wait_for_result(self, deed: Any, call: Any) -> Any:
        raise NotImplementedError

    def recall(self, key: Key, default: Any) -> Any:
        return decode(self.memory[key]) if key in self.memory else default

    def remember(self, key: Key, value: object) -> None:
        self.memory = {**self.memory, key: encode(value)}
        if len(self.memory) > limits.MEMORY_KEYS:
            raise InputError(f"A table remembers at most {limits.MEMORY_KEYS:,} values.")

    def unseat(self, player: str) -> None:
        self.players = tuple(other for other in self.players if other != player)
        self.out += (player,)

    def remembered(self, rule: str, player: str | None) -> dict[str, str]:
        """Read all that a rule remembers for a player, or for the table, still encoded."""
        return {key[2]: text for key, text in self.memory.items() if key[:2] == (rule, player)}

    def record(
        self,
        kind: EventKind,
        rule: str | None,
        cards: tuple[Card, ...] = (),
        dice: tuple[Die, ...] = (),
        from_pile: str | None = None,
        to_pile: str | None = None,
        value: str | int | None = None,
        player: str | None = None,
    ) -> None:
        if rule is not None and kind in OWN_LUCK:
            self.had_own_luck.add(rule)
        self.events.append(shared_event(kind, rule, cards, dice, from_pile, to_pile, value, player))

    def count_events(self) -> int:
        return len(self.events)

    # All luck comes through these four, so that a ``Runner`` can use real cards and dice instead.

    def _drawn(self) -> Card:
        return self.chance.draw(self.piles)

    def _picked(self, pile: str, cards: Sequence[Card], count: int, rule: str) -> tuple[Card, ...]:
        return self.chance.pick(cards, count, rule)

    def _thrown(self, dice: tuple[DieType, ...], rule: str | None) -> tuple[Die, ...]:
        """Throw a roll's dice: those of the pool, or those that a rule has put aside."""
        return self.chance.throw(dice, rule)

    def _thrown_by_rule(self, dice: tuple[DieType, ...], rule: str) -> tuple[Die, ...]:
        return self.chance.throw(dice, rule)
