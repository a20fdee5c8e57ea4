"""Stores which pile each card of a live game is in."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from itertools import compress

from .._core.cards import Card
from .._core.deck import CardFilter, Pack
from .._terms import DECK

# For each pile's number, a bytes.translate table that maps it to 1 and the others to 0.
_ONLY = [bytes(code) + b"\1" + bytes(255 - code) for code in range(256)]


class Piles:
    """The pile that each card is in, so that no card can be lost or doubled. It is immutable.

    It takes one byte for each card, which is small enough to keep a copy for every step of undo.
    """

    __slots__ = ("_names", "_where", "pack")

    def __init__(self, pack: Pack, names: tuple[str, ...] = (DECK,), where: bytes = b"") -> None:
        self.pack = pack
        self._names = names
        self._where = where or bytes(len(pack.cards))

    def count(self, pile: str, among: CardFilter = None) -> int:
        if among is not None:
            return len(self.cards(pile, among))
        return self._where.count(self._names.index(pile)) if pile in self._names else 0

    def cards(self, pile: str, among: CardFilter = None) -> tuple[Card, ...]:
        if pile not in self._names:
            return ()
        cards = compress(self.pack.cards, self._where.translate(_ONLY[self._names.index(pile)]))
        return tuple(cards if among is None else filter(among.__contains__, cards))

    def locate(self, card: Card) -> str:
        return self._names[self._where[self.pack.index_of[card]]]

    def contents(self) -> dict[str, tuple[Card, ...]]:
        """Return the cards of each pile that is not empty."""
        return {name: cards for name in sorted(self._names) if (cards := self.cards(name))}

    def differences(self, other: Piles | None) -> dict[str, tuple[Card, ...]]:
        """List, by pile, the cards that are elsewhere in ``other``. With None, list them all."""
        if other is None:
            return self.contents()
        found: dict[str, tuple[Card, ...]] = {}
        if other is not self:
            here = map(self._names.__getitem__, self._where)
            there = map(other._names.__getitem__, other._where)
            for card in compress(self.pack.cards, map(operator.ne, here, there)):
                found[self.locate(card)] = (*found.get(self.locate(card), ()), card)
        return found

    def moved(self, cards: Iterable[Card], to: str) -> Piles:
        names, where = self._names, bytearray(self._where)
        if to not in names:
            # As players come and go the 256 numbers may run out, so reuse an empty pile's.
            free = len(names) if len(names) < 256 else min(set(range(256)).difference(where))
            names = (*names[:free], to, *names[free + 1 :])
        code = names.index(to)
        for card in cards:
            where[self.pack.index_of[card]] = code
        return Piles(self.pack, names, bytes(where))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Piles) and self.contents() == other.contents()
