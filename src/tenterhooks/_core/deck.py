"""The Deck and the other piles.

Every card of a game is in exactly one pile, and a pile has no order. ``Pack`` lists a game's cards
and piles. ``Pile`` and ``Deck`` are the read-only sets that rules and hosts see.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator, Set
from typing import Any, Never, Protocol, cast

from .. import _checks as checks
from .._terms import CORE_PILES, DECK
from ..errors import IllegalActionError, InputError, InputTypeError
from .cards import Card

# Some of the game's cards, or None for all of them.
CardFilter = frozenset[Card] | None


def empty_deck() -> IllegalActionError:
    return IllegalActionError("The deck is empty: there is no card to pull.")


def own_pile(pile: str, player: str | None) -> str:
    """The name of one player's own pile. With ``None`` for the player, the shared pile.

    >>> th.own_pile("aces", "Ann")
    'aces:Ann'
    """
    return pile if player is None else f"{pile}:{player}"


def shared_name(pile: str) -> str:
    return pile.partition(":")[0]


class Pack:
    """All the cards of one game, and the names of the piles that they may be in."""

    def __init__(self, cards: Iterable[Card], rule_piles: Iterable[str] = ()) -> None:
        self.cards: tuple[Card, ...] = tuple(cards)
        self.index_of: dict[Card, int] = {card: index for index, card in enumerate(self.cards)}
        self.rule_piles: tuple[str, ...] = tuple(sorted(set(rule_piles).difference(CORE_PILES)))
        self.piles: tuple[str, ...] = CORE_PILES + self.rule_piles

    @functools.cached_property
    def by_spelling(self) -> dict[str, Card]:
        return {str(card): card for card in self.cards}

    def select(self, where: Callable[[Card], object] | None) -> CardFilter:
        """Turn a test of one card into the set of cards that pass it."""
        # Every card is tested, wherever it is, because exact odds do not know which a pile holds.
        if where is None:
            return None
        if not callable(where):
            raise InputTypeError(f"where must be a function of a card, not {checks.show(where)}.")
        return frozenset(filter(where, self.cards))

    def card(self, spelling: Card | str) -> Card:
        """Read a card, and check that it is in this game."""
        card = Card.parse(spelling)
        if card not in self.index_of:
            raise IllegalActionError(f"{card} is not one of this game's cards.", card=card)
        return card

    def pile(self, pile: object, players: tuple[str, ...]) -> str:
        """Check the name of a pile, and return it with any owner spelt as they are seated."""
        name = checks.instance(pile, str, "A pile", "a pile's name, such as th.DECK")
        shared, colon, player = name.partition(":")
        if shared not in self.piles:
            raise InputError(
                f"No pile is called {checks.show(shared)}. {checks.nearest(shared, self.piles)}",
                advice="A rule declares its piles with @th.rule(..., piles=[...]).",
            )
        if colon and shared in CORE_PILES:
            raise InputError(f'No player can own "{shared}".')
        return own_pile(shared, checks.seated(player, players) if colon else None)


class PileContents(Protocol):
    """Which cards are in which pile. Live play and exact odds store this differently."""

    @property
    def pack(self) -> Pack: ...
    def count(self, pile: str, among: CardFilter = None) -> int: ...
    def cards(self, pile: str, among: CardFilter = None) -> tuple[Card, ...]: ...
    def locate(self, card: Card) -> str: ...


class HasPiles(Protocol):
    """A position or a play. A ``Pile`` reads through it, and so follows its changes."""

    @property
    def piles(self) -> PileContents: ...


def face_down(pile: str) -> InputError:
    return InputError(
        f'The pile "{shared_name(pile)}" is face down. To read its cards, list its rule in '
        "@th.rule(..., needs=[...])."
    )


class SizesOnly:
    """Stands in for the piles, for a rule that may count a face-down one but not read it."""

    def __init__(self, holder: HasPiles, pile: str) -> None:
        self._holder, self._pile, self.pack = holder, pile, holder.piles.pack

    @property
    def piles(self) -> PileContents:
        return self

    def count(self, pile: str, among: CardFilter = None) -> int:
        if among is not None:
            raise face_down(pile)
        return self._holder.piles.count(pile)

    def cards(self, pile: str, among: CardFilter = None) -> tuple[Card, ...]:
        raise face_down(pile)

    def locate(self, card: Card) -> str:
        raise face_down(self._pile)


class Pile(Set[Card]):
    """A read-only set of cards, with ``len()``, iteration and ``in`` (a card or its spelling).

    A pile has no order. Iterating gives its cards sorted, which says nothing of the next draw.
    """

    __match_args__ = ("name",)
    __slots__ = ("_holder", "_name")

    _name: str
    _holder: HasPiles

    def __init__(self, *arguments: Never, **keywords: Never) -> None:
        raise InputTypeError(
            f"A table makes its own {type(self).__name__}. Write table = th.Table(th.Rules()), "
            "then read table.deck or table.piles, and draw with table.pull()."
        )

    @property
    def name(self) -> str:
        """The pile's name."""
        return self._name

    def count(self, where: Callable[[Card], object]) -> int:
        """Count the cards that pass a test. In exact odds this is far cheaper than iterating."""
        piles = self._holder.piles
        return piles.count(self._name, piles.pack.select(where))

    def __len__(self) -> int:
        return self._holder.piles.count(self._name)

    def __iter__(self) -> Iterator[Card]:
        return iter(self._holder.piles.cards(self._name))

    def __contains__(self, spelling: Any) -> bool:
        card, piles = Card.parse(spelling), self._holder.piles
        return card in piles.pack.index_of and piles.locate(card) == self._name

    @classmethod
    def _from_iterable(cls, cards: Iterable[Any]) -> frozenset[Any]:
        return frozenset(cards)

    def __str__(self) -> str:
        return " ".join(map(str, self))

    def __repr__(self) -> str:
        return f"<{self._name}: {self or 'empty'}>"


class Deck(Pile):
    """The pile that pulls draw from. Each of its cards is as likely as any other."""

    __slots__ = ()


def read_pile(holder: HasPiles, name: str) -> Pile:
    pile = Deck.__new__(Deck) if name == DECK else Pile.__new__(Pile)
    pile._name, pile._holder = name, holder
    return pile


def read_deck(holder: HasPiles) -> Deck:
    return cast(Deck, read_pile(holder, DECK))
