"""``Event``: one thing that happened during an action, such as a card being drawn or moved."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import attrs

from .._output import as_text
from ..data import EventKind
from .cards import Card
from .dice import Die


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
    #: The player concerned, or :data:`HOST`.
    player: str | None = attrs.field(default=None, kw_only=True)

    def __str__(self) -> str:
        return as_text(self)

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
