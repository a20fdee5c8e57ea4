"""``Event``: one thing that happened during an action, such as a card being drawn or moved."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, cast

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


EVENT_FIELDS = tuple(field.name for field in attrs.fields(Event))


# Most events are never read, and as objects they would double the time and memory of a long game.
# So an action keeps its events as one flat tuple, with the fields of each event in turn.
PackedEvents = tuple[Any, ...]


def event_rows(events: PackedEvents) -> Iterator[tuple[Any, ...]]:
    """Yield each event's fields, in the order of ``EVENT_FIELDS``."""
    return zip(*[iter(events)] * len(EVENT_FIELDS), strict=True)


def unpack_events(events: PackedEvents) -> tuple[Event, ...]:
    return tuple(Event(**dict(zip(EVENT_FIELDS, row, strict=True))) for row in event_rows(events))


def event_data(event: Event) -> EventData:
    data = {name: getattr(event, name) for name in EVENT_FIELDS}
    data |= {"cards": list(map(str, event.cards)), "dice": list(map(die_data, event.dice))}
    return cast(EventData, {k: v for k, v in data.items() if k == "rule" or v not in ([], None)})
