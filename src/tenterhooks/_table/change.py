"""``Change``: what one change of a table did. Front ends tell people about it from this alone."""

from __future__ import annotations

from collections import defaultdict

import attrs

from .._core.action import Action
from .._core.cards import Card
from .._core.events import Event
from .._terms import DECK
from .move import Move
from .piles import Piles
from .position import Position


@attrs.define
class Change:
    before: Position
    after: Position
    # The pull, roll, deed or correction that was made or answered, or that an undo took back.
    # It is None if a player joined or left.
    result: Action | None = None
    is_undo: bool = False
    # What happened to the cards of a player who left.
    events: tuple[Event, ...] = ()
    # The call or the answer, if that is what it was.
    move: Move | None = None

    @property
    def real_cards(self) -> tuple[Card, ...]:
        """The cards that were typed in, which the host has therefore taken out of the deck."""
        return () if self.move is None else self.move.entered_cards + self.move.drew


def moves_between(before: Piles, after: Piles) -> list[Event]:
    """List the cards that have changed piles, as events. Moves into the deck come first.

    A change of rules may also add cards to the game, or withdraw some.
    """
    moved: dict[tuple[str | None, str | None], list[Card]] = defaultdict(list)
    for card in sorted({*before.pack.cards, *after.pack.cards}):
        source = before.locate(card) if card in before.pack.index_of else None
        to = after.locate(card) if card in after.pack.index_of else None
        if source != to:
            moved[source, to].append(card)
    return [
        Event(
            "added" if source is None else "withdrawn" if to is None else "moved",
            cards=tuple(moved[source, to]),
            from_pile=source,
            to_pile=to,
        )
        # They are sorted by name, as an order by card would say something of unseen ones.
        for source, to in sorted(moved, key=lambda ends: (ends[1] != DECK, *map(str, ends)))
    ]
