"""``Event``: one thing that happened during an action, such as a card being drawn or moved."""

from __future__ import annotations

import functools
from typing import cast

import attrs

from .._view.wording import describe_event
from ..data import EventData, EventKind
from .cards import Card
from .dice import Die, die_data


@attrs.frozen(repr=False)
class Event:
    """One thing that happened. ``str()`` describes it, including which real cards to move."""

    #: What happened: one of the :ref:`event kinds <event-kinds>`.
    kind: EventKind
    #: The name of the rule that caused it, or ``None`` for the core rules.
    rule: str | None = attrs.field(default=None, kw_only=True)
    #: The cards concerned.
    cards: tuple[Card, ...] = attrs.field(default=(), kw_only=True)
    #: The dice concerned.
    dice: tuple[Die, ...] = attrs.field(default=(), kw_only=True)
    #: The pile that the cards came from.
    from_pile: str | None = attrs.field(default=None, kw_only=True)
    #: The pile that the cards went to.
    to_pile: str | None = attrs.field(default=None, kw_only=True)
    #: A name or a number, depending on the kind.
    value: str | int | None = attrs.field(default=None, kw_only=True)
    #: The player concerned, or :data:`HOST`. On an announcement, the only one who is told.
    player: str | None = attrs.field(default=None, kw_only=True)

    def __str__(self) -> str:
        return describe_event(event_data(self))

    def __repr__(self) -> str:
        return f"<Event {self.kind}: {self}>"


@functools.lru_cache(maxsize=4096, typed=True)
def shared_event(
    kind: EventKind,
    rule: str | None,
    cards: tuple[Card, ...],
    dice: tuple[Die, ...],
    from_pile: str | None,
    to_pile: str | None,
    value: str | int | None,
    player: str | None,
) -> Event:
    """Make an event for a log. The same few come up again and again, so results share them."""
    piles = {"from_pile": from_pile, "to_pile": to_pile}
    return Event(kind, rule=rule, cards=cards, dice=dice, **piles, value=value, player=player)


def event_data(event: Event) -> EventData:
    data = attrs.asdict(event, recurse=False)
    data |= {"cards": list(map(str, event.cards)), "dice": list(map(die_data, event.dice))}
    return cast(EventData, {k: v for k, v in data.items() if k == "rule" or v not in ([], None)})
