"""All that the steps need from outside. Live play and exact odds each provide it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from .._data import EventKind
from .cards import Card
from .deck import CardFilter, PileContents
from .declaration import Hook
from .dice import Die, DieType

# A die that is to be thrown aside, and the rule whose luck throws it.
Aside = tuple[DieType, str]

# Where a value is remembered: the rule, the player (None for the whole table) and the name.
Key = tuple[str, str | None, str]


class Rulebook(Protocol):
    """The rules that are on. Each method takes the play, the action and the name of a hook."""

    @property
    def fail_on(self) -> int: ...
    @property
    def by_name(self) -> Mapping[str, object]: ...
    @property
    def hooks(self) -> Mapping[str, tuple[Hook, ...]]:
        """Each hook that any rule has, with its methods in the order that they run."""

    @property
    def ask(self) -> Callable[..., tuple[Any, str | None]]:
        """The one answer to a question and the rule behind it, or two Nones."""

    @property
    def collect(self) -> Callable[..., list[tuple[Any, str]]]:
        """Every answer to a question whose answers add up, each with its rule."""

    @property
    def act(self) -> Callable[..., None]:
        """Run an effect for each rule in turn, or ``only`` for some."""


class Play(Protocol):
    """A working copy of the game, and the only way in for luck."""

    @property
    def rules(self) -> Rulebook: ...
    @property
    def players(self) -> tuple[str, ...]: ...
    @property
    def piles(self) -> PileContents: ...

    def draw(self) -> Card:
        """Any card of the deck, where it stays for now. An empty deck is an error."""

    def pick(self, pile: str, among: CardFilter, rule: str) -> Card | None: ...
    def move(self, card: Card, source: str, to: str) -> None: ...
    def move_random(
        self, count: int, source: str, to: str, among: CardFilter, rule: str | None
    ) -> None: ...

    def roll_die(self, shape: DieType, rule: str) -> Die: ...
    def throw(self, dice: tuple[DieType, ...], lying: tuple[Die, ...]) -> tuple[Die, ...]:
        """These dice as they land, among those that lie there already, ascending."""

    def throw_aside(self, dice: tuple[Aside, ...], lying: tuple[Die, ...]) -> tuple[Die, ...]: ...
    def highest_kept(self, dice: tuple[Die, ...], cut: int) -> Die: ...

    def recall(self, key: Key, default: Any) -> Any: ...
    def remember(self, key: Key, value: object) -> None: ...
    def forget(self, player: str) -> None: ...

    def record(
        self,
        kind: EventKind,
        rule: str | None,
        cards: tuple[Card, ...] = (),
        dice: tuple[Die, ...] = (),
        from_pile: str | None = None,
        to_pile: str | None = None,
        value: str | int | None = None,
    ) -> None: ...
    def count_events(self) -> int: ...
