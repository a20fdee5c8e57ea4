"""Piles that store only how many cards of each equivalence class they hold.

Rules are always given real cards. When a rule looks at a card, its step is run once for each card
of that class, so no way of looking at a card can be missed: not its rank, its hash or its name. If
the runs differ, or the rule asks where one particular card is, the class is split.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import comb
from typing import NamedTuple

from ... import _limits as limits
from ..._core.cards import Card
from ..._core.deck import CardFilter
from .state import UNSET, DrawnCard
from .tracing import Trace

# Cards taken from some groups: the index of each group, and how many are taken from it.
Selection = tuple[tuple[int, int], ...]

_WORK_OF_A_SELECTION = 20
_FEW_GROUPS = 5


class RandomMove(NamedTuple):
    """A random move of some cards, as in ``game.move_random``."""

    how_many: int
    source: str
    to: str
    among: CardFilter


class _CardGroup(NamedTuple):
    """Cards in a pile that are interchangeable: one that is singled out, or the rest of a class."""

    class_index: int
    size: int
    card: Card | DrawnCard | None


class CountedPiles:
    """The piles as one run of a step sees them. It reads and changes the trace's state."""

    __slots__ = ("_drawn", "_seen", "_trace", "deferred", "pack")

    def __init__(self, trace: Trace) -> None:
        self.pack = trace.layout.pack
        self._trace = trace
        # The cards that this run has shown to a rule, and the pile that each is in.
        self._seen: dict[Card, str] = {}
        self._drawn: Card | None = None
        # Random moves are put off until the piles are next read. A step that never reads them
        # then needs one memo entry, instead of one for every content of the piles.
        self.deferred: tuple[RandomMove, ...] = ()

    @property
    def deferred_are_certain(self) -> bool:
        """Whether each move that has been put off takes every card, as ``game.move_all`` does."""
        return all(move.how_many == limits.CARDS for move in self.deferred)

    def count(self, pile: str, among: CardFilter = None) -> int:
        return sum(self._counts(pile, among))

    def cards(self, pile: str, among: CardFilter = None) -> tuple[Card, ...]:
        found: list[Card] = []
        counts = self._counts(pile, among)
        for members, count in zip(self._trace.layout.members, counts, strict=True):
            if count == len(members):
                found += members
            elif count:
                cause = f'a rule that goes through "{pile}" card by card (try its count(where))'
                self._trace.split(([card] for card in members), cause)
        return tuple(sorted(found))

    def locate(self, card: Card) -> str:
        self.make_deferred_moves()
        if card not in self._seen:
            trace = self._trace
            class_index = trace.layout.class_of[card]
            if len(trace.layout.members[class_index]) > 1:
                trace.split([[card]], "a rule that follows particular cards")
            drawn = self._unseen_drawn()
            if drawn is not None and drawn.class_index == class_index:
                self.drawn()
            else:
                pile = next(
                    p for p, at in trace.layout.piles.items() if trace.state & at.masks[class_index]
                )
                trace.reads |= trace.layout.piles[pile].masks[class_index]
                self._seen[card] = pile
        return self._seen[card]

    def move(self, card: Card, source: str, to: str) -> None:
        self._transfer(_CardGroup(self._trace.layout.class_of[card], 1, card), 1, source, to)

    def set_drawn(self, drawn: DrawnCard | None) -> None:
        self._drawn = None
        self._trace.write(self._trace.layout.variables["card"], drawn)

    def drawn(self) -> Card | None:
        """Return the pull's card, choosing one from its class if nothing has looked at it yet."""
        if self._drawn is None and (
            drawn := self._trace.read(self._trace.layout.variables["card"])
        ):
            if drawn is UNSET:
                self._trace.need("card")
            self._drawn = self._reveal(drawn.class_index, drawn.pile)
        return self._drawn

    def pick(self, pile: str, among: CardFilter) -> Card | None:
        groups = self._groups(pile, among)
        if not groups:
            return None
        index, sizes = 0, [group.size for group in groups]
        if len(groups) > 1:
            index = self._trace.chance(("pick", pile), lambda: enumerate(sizes))
        class_index, _, card = groups[index]
        if isinstance(card, DrawnCard):
            return self.drawn()
        return card or self._reveal(class_index, pile)

    def reveal_again(self, class_index: int) -> Card:
        """Choose a card of a class that was drawn earlier, and may be anywhere by now."""
        return self._trace.any_card(class_index, ())

    def after_wait(self) -> None:
        """Forget where the cards that have been seen are, as a state holds only the pull's own."""
        self.deferred, self._seen = (), {}
        if self._drawn is not None:
            self._seen[self._drawn] = self._trace.read(self._trace.layout.variables["card"]).pile

    def make_deferred_moves(self) -> None:
        deferred, self.deferred = self.deferred, ()
        for move in deferred:
            self._move_random(move)

    def _move_random(self, move: RandomMove) -> None:
        groups = self._groups(move.source, move.among)
        sizes = [group.size for group in groups]
        taken: Iterable[tuple[int, int]] = enumerate(sizes)
        if len(sizes) == 1:
            taken = [(0, min(move.how_many, sizes[0]))]
        elif move.how_many < sum(sizes):

            def branches() -> Iterator[tuple[Selection, int]]:
                if len(sizes) > _FEW_GROUPS:  # Check the budget before listing the selections.
                    work = _count_selections(sizes, move.how_many) * _WORK_OF_A_SELECTION
                    self._trace.budget.check_affordable(work)
                return _selections(sizes, move.how_many)

            taken = self._trace.chance(move, branches)
        for index, count in taken:
            self._transfer(groups[index], count, move.source, move.to)

    def _counts(self, pile: str, among: CardFilter) -> list[int]:
        """Count a pile's cards of each class. A class outside ``among`` counts as 0."""
        if self.deferred:
            self.make_deferred_moves()
        trace = self._trace
        shifts, masks, everything = trace.layout.piles[pile]
        if among is not None:
            classes = trace.layout.abstraction.classes
            if not all(cards <= among or cards.isdisjoint(among) for cards in classes):
                trace.split([among])
            masks = tuple(
                mask if cards <= among else 0 for mask, cards in zip(masks, classes, strict=True)
            )
            everything = sum(masks)
        trace.reads |= everything
        state = trace.state
        return [(state & mask) >> shift for mask, shift in zip(masks, shifts, strict=True)]

    def _groups(self, pile: str, among: CardFilter) -> list[_CardGroup]:
        counts = self._counts(pile, among)
        class_of = self._trace.layout.class_of
        known = [
            _CardGroup(class_of[card], 1, card) for card, at in self._seen.items() if at == pile
        ]
        if (drawn := self._unseen_drawn()) is not None and drawn.pile == pile:
            known.append(_CardGroup(drawn.class_index, 1, drawn))
        groups = [group for group in known if counts[group.class_index]]
        for group in groups:
            counts[group.class_index] -= 1
        return groups + [
            _CardGroup(class_index, count, None)
            for class_index, count in enumerate(counts)
            if count
        ]

    def _unseen_drawn(self) -> DrawnCard | None:
        """Return the pull's card if it is still known only by its class."""
        drawn = self._trace.read(self._trace.layout.variables["card"])
        return None if self._drawn is not None or drawn is UNSET else drawn

    def _reveal(self, class_index: int, pile: str) -> Card:
        card = self._trace.any_card(class_index, self._seen)
        self._seen[card] = pile
        return card

    def _transfer(self, group: _CardGroup, count: int, source: str, to: str) -> None:
        trace, (class_index, _, card) = self._trace, group
        piles = trace.layout.piles
        trace.state += (count << piles[to].shifts[class_index]) - (
            count << piles[source].shifts[class_index]
        )
        if isinstance(card, Card):
            self._seen[card] = to
        if isinstance(card, DrawnCard) or (card is not None and card == self._drawn):
            trace.write(trace.layout.variables["card"], DrawnCard(class_index, to))


def _selections(
    sizes: Sequence[int], wanted: int, start: int = 0
) -> Iterator[tuple[Selection, int]]:
    """Yield each way to take some cards from groups of these sizes, with its number of ways."""
    if not wanted:
        yield (), 1
        return
    left = sum(sizes[start:])
    for index in range(start, len(sizes)):
        size = sizes[index]
        left -= size
        for taken in range(max(wanted - left, 1), min(size, wanted) + 1):
            for others, ways in _selections(sizes, wanted - taken, index + 1):
                yield ((index, taken), *others), comb(size, taken) * ways


def _count_selections(sizes: Sequence[int], wanted: int) -> int:
    counts = [1] + [0] * wanted  # By how many cards are taken from the groups so far.
    for size in sizes:
        counts = [sum(counts[max(taken - size, 0) : taken + 1]) for taken in range(wanted + 1)]
    return counts[wanted]
