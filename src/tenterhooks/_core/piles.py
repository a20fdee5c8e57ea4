"""Where the cards are.

A set of cards is an int with one bit for each card of the pack. It has no order, as a pile has
none, and it is small enough to keep for every step of undo.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from itertools import compress
from typing import Any, Final

import attrs

from . import checks
from .cards import Card
from .errors import IllegalActionError, InputError, InputTypeError

DECK: Final = "deck"
DISCARDS: Final = "discards"
OUT_OF_PLAY: Final = "out-of-play"
CORE_PILES = (DECK, DISCARDS, OUT_OF_PLAY)

ANY_CARD = -1
_BITS = bytes.maketrans(b"01", b"\0\1")


def own_pile(pile: str, player: str | None) -> str:
    """The name of one player's own pile. With ``None`` for the player, the shared pile.

    >>> th.own_pile("aces", "Ann")
    'aces:Ann'
    """
    return pile if player is None else f"{pile}:{player}"


def owner(pile: str) -> str | None:
    return pile.partition(":")[2] or None


class Pack:
    """Every card of one game, and the names of the piles that they may lie in."""

    def __init__(self, cards: Iterable[Card], rule_piles: Iterable[str] = ()) -> None:
        self.cards = tuple(sorted(cards))
        self.bit = {card: 1 << place for place, card in enumerate(self.cards)}
        self.everything = (1 << len(self.cards)) - 1
        self.piles = tuple(dict.fromkeys([*CORE_PILES, *sorted(rule_piles)]))

    def unpack(self, cards: int) -> tuple[Card, ...]:
        return tuple(compress(self.cards, bin(cards)[:1:-1].encode().translate(_BITS)))

    def select(self, where: Callable[[Card], object] | None) -> int:
        # Every card is asked, wherever it lies: exact odds cannot tell which ones a pile holds.
        if where is None:
            return ANY_CARD
        if not callable(where):
            raise InputTypeError(f"where must be a function of a card, not {checks.show(where)}.")
        return sum(bit for card, bit in self.bit.items() if where(card))

    def card(self, spelling: Card | str) -> Card:
        card = Card.parse(spelling)
        if card not in self.bit:
            raise IllegalActionError(f"{card} is not one of this game's cards.")
        return card

    def pile(self, pile: object, players: tuple[str, ...]) -> str:
        name = checks.instance(pile, str, "A pile", "a pile's name, such as th.DECK")
        shared, colon, player = name.partition(":")
        if shared not in self.piles:
            raise InputError(
                f"No pile is called {checks.show(shared)}. {checks.nearest(shared, self.piles)} "
                "A rule declares its piles with @th.rule(..., piles=[...])."
            )
        if colon and shared in CORE_PILES:
            raise InputError(f'No player can own "{shared}".')
        return own_pile(shared, checks.seated(player, players) if colon else None)


class Piles:
    """The pile that each card is in. Cards only ever move, so none is lost or doubled."""

    __slots__ = ("contents", "pack")

    def __init__(self, pack: Pack, contents: Mapping[str, int]) -> None:
        self.pack = pack
        self.contents = contents

    def count(self, pile: str, among: int = ANY_CARD) -> int:
        return (self.contents.get(pile, 0) & among).bit_count()

    def cards(self, pile: str, among: int = ANY_CARD) -> tuple[Card, ...]:
        return self.pack.unpack(self.contents.get(pile, 0) & among)

    def locate(self, card: Card) -> str:
        bit = self.pack.bit[card]
        return next(pile for pile, cards in self.contents.items() if cards & bit)

    def move(self, card: Card, source: str, to: str) -> None:
        bit = self.pack.bit[card]
        # A copy, so that an action that fails half way has changed nothing.
        contents = dict(self.contents)
        contents[source] ^= bit
        contents[to] = contents.get(to, 0) | bit
        self.contents = contents


@attrs.frozen(eq=False, repr=False)
class Pile(Set[Card]):
    """A read-only set of cards, with ``len()``, iteration and ``in`` (a card or its spelling).

    A pile has no order. Iterating gives its cards sorted, which says nothing of the next draw.
    """

    #: The pile's name.
    name: str
    _piles: Piles

    def count(self, where: Callable[[Card], object]) -> int:
        """How many of its cards pass a test. For exact odds, far cheaper than iterating."""
        return self._piles.count(self.name, self._piles.pack.select(where))

    def __len__(self) -> int:
        return self._piles.count(self.name)

    def __iter__(self) -> Iterator[Card]:
        return iter(self._piles.cards(self.name))

    def __contains__(self, spelling: Any) -> bool:
        card = Card.parse(spelling)
        return card in self._piles.pack.bit and self._piles.locate(card) == self.name

    @classmethod
    def _from_iterable(cls, cards: Iterable[Any]) -> frozenset[Any]:
        return frozenset(cards)

    def __str__(self) -> str:
        return " ".join(map(str, self))

    def __repr__(self) -> str:
        return f"<{self.name}: {self or 'empty'}>"


class Deck(Pile):
    """The pile that pulls draw from. Each of its cards is as likely as any other."""

    __slots__ = ()


def look_at(piles: Piles, name: str) -> Pile:
    return (Deck if name == DECK else Pile)(name, piles)
