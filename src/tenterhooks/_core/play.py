"""``Play``: everything that the steps of an action need from the layers above.

The steps hold no cards, players or random numbers themselves. They ask a ``Play`` for them.
A live table provides one that uses its seed or real cards and dice. Exact odds provide one
that tries every possible card and die. That is why a rule written once works in both.
"""

from __future__ import annotations

from collections.abc import Container, Mapping
from typing import Any, Protocol

from ..data import EventKind
from .cards import Card
from .deck import CardFilter, PileContents
from .dice import Die, DieType, Throw

# Where a value is remembered: the rule, the player (None for the whole table) and the name.
Key = tuple[str, str | None, str]


class Play(Protocol):
    """A working copy of the game, on which one call is played out."""

    __slots__ = ("fail_on", "hooks", "waits")

    # The highest rank that fails by default.
    fail_on: int
    # For each hook that is implemented, the names of its rules in running order.
    hooks: Mapping[str, tuple[str, ...]]
    # How often the hooks of the current step have waited.
    waits: int

    @property
    def players(self) -> tuple[str, ...]:
        """Everyone at the table, in seat order."""

    @property
    def out(self) -> tuple[str, ...]:
        """The players whom rules have taken out."""

    @property
    def piles(self) -> PileContents:
        """Which cards are in which pile."""

    def query(self, hook: str, action: Any, **arguments: object) -> tuple[Any, str | None]:
        """Ask a question. Return the one answer and its rule, or two Nones if no rule answers."""

    def collect(self, hook: str, action: Any) -> list[tuple[Any, str]]:
        """Ask a question whose answers add up. Return every answer with its rule."""

    def act(
        self, hook: str, action: Any, only: Container[str] | None = None, **arguments: object
    ) -> None:
        """Run an effect for each rule in turn, or ``only`` for the rules named."""

    def wait_for_answer(self, action: Any) -> int | None:
        """Return the index of the offer that is taken, or None to stand. See ``waiting.py``."""

    def wait_for_result(self, deed: Any, call: Any) -> Any:
        """Play a pull or a roll to its end, add it to a deed's results, and return it."""

    def rule(self, name: str) -> object:
        """Return a rule, with any options that were set for this call, or None if it is off."""

    def declared(self, rule: str, keyword: str) -> tuple[str, ...]:
        """Return the names that a rule lists under a keyword of ``@th.rule``, such as ``tags``."""

    def may_read(self, rule: str, pile: str) -> bool:
        """Say whether a rule may know a pile's cards."""

    def draw(self) -> Card:
        """Choose a random card of the deck, without moving it. An empty deck is an error."""

    def pick(self, pile: str, among: CardFilter, rule: str) -> Card | None:
        """Choose a random card of a pile, without moving it."""

    def move(self, card: Card, source: str, to: str) -> None:
        """Move one card. The caller records the event."""

    def move_random(
        self, count: int, source: str, to: str, among: CardFilter, rule: str | None
    ) -> None:
        """Move up to ``count`` random cards, and record which they were."""

    def roll_die(self, die_type: DieType, rule: str) -> Die:
        """Throw one die whose face the rule is sure to read, and record it."""

    def roll_dice(self, die_type: DieType, count: int, rule: str) -> Throw:
        """Throw dice for a rule's own use, and record them."""

    def throw(self, dice: tuple[DieType, ...], landed: tuple[Die, ...]) -> tuple[Die, ...]:
        """Throw dice of the pool. Return them with those already landed, lowest first."""

    def throw_aside(
        self, dice: tuple[DieType, ...], landed: tuple[Die, ...], rule: str
    ) -> tuple[Die, ...]:
        """Throw one rule's dice aside. Return them with those already landed, lowest first."""

    def recall(self, key: Key, default: Any) -> Any:
        """Return a copy of a remembered value."""

    def remember(self, key: Key, value: object) -> None:
        """Store a value. One that could not be saved is an error."""

    def unseat(self, player: str) -> None:
        """Move a player from ``players`` to ``out``."""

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
        """Record an event. The arguments are the fields of ``Event``."""

    def count_events(self) -> int:
        """Return how many events have been recorded, so that an endless hook can be stopped."""


def checked_pile(play: Play, name: object) -> str:
    """Check the name of a pile, and return it as the table spells it."""
    # Exact odds must tell apart whatever is read, so the players are not read for a shared pile.
    pack = play.piles.pack
    return name if type(name) is str and name in pack.piles else pack.pile(name, play.players)
