"""What happened in an action, as data."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import attrs

from .._data import EventKind
from .._output import as_text
from .cards import Card
from .dice import Die


@attrs.frozen(repr=False)
class Event:
    """One thing that happened. ``str()`` tells it, down to which real cards to move."""

    #: What happened: one of the :ref:`event kinds <event-kinds>`.
    kind: EventKind
    #: The name of the rule behind it, or ``None`` for the core rules.
    rule: str | None = attrs.field(default=None, kw_only=True)
    #: The cards concerned.
    cards: tuple[Card, ...] = attrs.field(default=(), kw_only=True)
    #: The dice concerned.
    dice: tuple[Die, ...] = attrs.field(default=(), kw_only=True)
    #: The pile that the cards came from.
    from_pile: str | None = attrs.field(default=None, kw_only=True)
    #: The pile that the cards went to.
    to_pile: str | None = attrs.field(default=None, kw_only=True)
    #: A name or a number, by kind.
    value: str | int | None = attrs.field(default=None, kw_only=True)

    def __str__(self) -> str:
        return as_text(self)

    def __repr__(self) -> str:
        return f"<Event {self.kind}: {self}>"


EVENT_FIELDS = tuple(field.name for field in attrs.fields(Event))


class Events:
    """The events of one action.

    Most are never looked at, and as objects they would double the time and memory of a long
    game. So they are kept as the fields of each in turn, in one flat tuple.
    """

    __slots__ = ("_flat",)

    def __init__(self, flat: tuple[Any, ...] = ()) -> None:
        self._flat = flat

    @staticmethod
    def of(rows: Iterable[Iterable[object]]) -> Events:
        return Events(tuple(chain.from_iterable(rows)))

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """Each event's fields, in the order of ``FIELDS``."""
        return zip(*[iter(self._flat)] * len(EVENT_FIELDS), strict=True)

    def __iter__(self) -> Iterator[Event]:
        return (Event(**dict(zip(EVENT_FIELDS, row, strict=True))) for row in self.rows())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Events) and self._flat == other._flat

    def __hash__(self) -> int:
        return hash(self._flat)


NO_EVENTS = Events()
