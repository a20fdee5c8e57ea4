"""Piles that know only how many cards of each kind they hold.

Rules are always handed real cards. When one asks for a card of some kind, the step is run once
for each card of that kind, so every way of looking at a card is covered: its rank, its hash, its
name. Whatever needs more than that splits the kind.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import comb
from operator import mul, or_
from typing import NamedTuple

from ..._core.cards import Card
from ..._core.deck import CardFilter
from .state import UNTRACKED, DrawnCard
from .tracing import Trace


class Move(NamedTuple):
    cards: int
    source: str
    to: str
    among: CardFilter


class _Group(NamedTuple):
    """Like cards in a pile: one already seen, the pull's own card, or the rest of a kind."""

    kind: int
    size: int
    card: Card | DrawnCard | None


class CountedPiles:
    __slots__ = ("_held", "_run", "_seen", "deferred", "pack")

    def __init__(self, run: Trace) -> None:
        self.pack = run.layout.pack
        self._run = run
        # Where the cards are that this run has shown to a rule.
        self._seen: dict[Card, str] = {}
        self._held: Card | None = None
        # Random moves wait until the piles are next looked at. A rule that never looks is then
        # remembered once, and not once for every count of the piles.
        self.deferred: tuple[Move, ...] = ()

    def count(self, pile: str, among: CardFilter = None) -> int:
        return sum(self._counts(pile, among))

    def cards(self, pile: str, among: CardFilter = None) -> tuple[Card, ...]:
        found: list[Card] = []
        for kind, count in zip(self._run.layout.members, self._counts(pile, among), strict=True):
            if count == len(kind):
                found += kind
            elif count:
                cause = f'a rule that goes through "{pile}" card by card (try its count(where))'
                self._run.split(([card] for card in kind), cause)
        return tuple(sorted(found))

    def locate(self, card: Card) -> str:
        self.settle()
        if card not in self._seen:
            run = self._run
            kind = run.layout.kind_of[card]
            if len(run.layout.members[kind]) > 1:
                run.split([[card]], "a rule that follows particular cards")
            held = self._unseen_held()
            if held is not None and held.kind == kind:
                self.held()
            else:
                pile = next(p for p, at in run.layout.piles.items() if run.state & at.masks[kind])
                run.reads |= run.layout.piles[pile].masks[kind]
                self._seen[card] = pile
        return self._seen[card]

    def move(self, card: Card, source: str, to: str) -> None:
        self._shift(_Group(self._run.layout.kind_of[card], 1, card), 1, source, to)

    def hold(self, held: DrawnCard | None) -> None:
        self._held = None
        self._run.put(self._run.layout.facts["card"], held)

    def held(self) -> Card | None:
        """The pull's card."""
        if self._held is None and (held := self._run.peek(self._run.layout.facts["card"])):
            if held is UNTRACKED:
                self._run.need("card")
            self._held = self._reveal(held.kind, held.pile)
        return self._held

    def pick(self, pile: str, among: CardFilter) -> Card | None:
        groups = self._groups(pile, among)
        if not groups:
            return None
        kind, _, card = self._run.chance(("pick", pile), lambda: ((g, g.size) for g in groups))
        return self.held() if isinstance(card, DrawnCard) else card or self._reveal(kind, pile)

    def settle(self) -> None:
        deferred, self.deferred = self.deferred, ()
        for move in deferred:
            self._move_random(move)

    def _move_random(self, move: Move) -> None:
        groups = self._groups(move.source, move.among)
        sizes = [group.size for group in groups]
        if move.cards < sum(sizes):
            sizes = self._run.chance((move, *sizes), lambda: _selections(sizes, move.cards))
        for group, count in zip(groups, sizes, strict=True):
            if count:
                self._shift(group, count, move.source, move.to)

    def _counts(self, pile: str, among: CardFilter) -> list[int]:
        if self.deferred:
            self.settle()
        run = self._run
        shifts, masks, everything = run.layout.piles[pile]
        if among is not None:
            inside = [kind <= among for kind in run.layout.abstraction.kinds]
            outside = map(among.isdisjoint, run.layout.abstraction.kinds)
            if not all(map(or_, inside, outside)):
                run.split([among])
            masks = tuple(map(mul, masks, inside))
            everything = sum(masks)
        run.reads |= everything
        state = run.state
        return [(state & mask) >> shift for mask, shift in zip(masks, shifts, strict=True)]

    def _groups(self, pile: str, among: CardFilter) -> list[_Group]:
        counts = self._counts(pile, among)
        kind_of = self._run.layout.kind_of
        known = [_Group(kind_of[card], 1, card) for card, at in self._seen.items() if at == pile]
        if (held := self._unseen_held()) is not None and held.pile == pile:
            known.append(_Group(held.kind, 1, held))
        groups = [group for group in known if counts[group.kind]]
        for group in groups:
            counts[group.kind] -= 1
        return groups + [_Group(kind, count, None) for kind, count in enumerate(counts) if count]

    def _unseen_held(self) -> DrawnCard | None:
        held = self._run.peek(self._run.layout.facts["card"])
        return None if self._held is not None or held is UNTRACKED else held

    def _reveal(self, kind: int, pile: str) -> Card:
        card = self._run.identity(kind, self._seen)
        self._seen[card] = pile
        return card

    def _shift(self, group: _Group, count: int, source: str, to: str) -> None:
        run, (kind, _, card) = self._run, group
        piles = run.layout.piles
        run.state += (count << piles[to].shifts[kind]) - (count << piles[source].shifts[kind])
        if isinstance(card, Card):
            self._seen[card] = to
        if isinstance(card, DrawnCard) or (card is not None and card == self._held):
            run.put(run.layout.facts["card"], DrawnCard(kind, to))


def _selections(sizes: Sequence[int], wanted: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each way to take so many cards from groups of these sizes, and how often it comes up."""
    if not wanted:
        yield (0,) * len(sizes), 1
        return
    first, *rest = sizes
    for taken in range(max(wanted - sum(rest), 0), min(first, wanted) + 1):
        for others, ways in _selections(rest, wanted - taken):
            yield (taken, *others), comb(first, taken) * ways
