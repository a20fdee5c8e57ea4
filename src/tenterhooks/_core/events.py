"""What happened in an action, as data."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, Literal, NotRequired, TypedDict, cast

import attrs

from .cards import Card
from .dice import Die, DieData, plain_die

EventKind = Literal[
    "drew",
    "judged",
    "placed",
    "moved",
    "picked",
    "offered",
    "forbade",
    "chose",
    "spent",
    "tagged",
    "remembered",
    "advantage-capped",
    "pool-changed",
    "cut-changed",
    "no-dice",
    "rolled",
    "rerolled",
    "removed",
    "die-chosen",
    "rolled-aside",
    "shifted",
    "reported",
    "unseated",
    "rule-on",
    "rule-off",
    "rule-changed",
    "added",
    "withdrawn",
]

# The sentence that tells each kind.
KINDS: dict[EventKind, str] = {
    "drew": "drew {cards}",
    "judged": "{things}{value}",
    "placed": "{cards} goes to {to_pile}",
    "moved": "moved {cards} from {from_pile} to {to_pile}",
    "picked": "picked {cards} from {from_pile}",
    "offered": "offered {value}",
    "forbade": "forbade {value}",
    "chose": "chose {value}",
    "spent": "spent {cards} from {from_pile}",
    "tagged": "tagged {value}",
    "remembered": "remembered {value}",
    "advantage-capped": "Advantage {value} was capped",
    "pool-changed": "changed the pool by {value}",
    "cut-changed": "changed the Cut by {value}",
    "no-dice": "no die would be left",
    "rolled": "rolled {dice}",
    "rerolled": "picked up {dice} to roll again",
    "removed": "Cut removed {dice}",
    "die-chosen": "{dice} decides",
    "rolled-aside": "rolled {dice} aside",
    "shifted": "shifted the outcome by {value}",
    "reported": "reported {value}",
    "unseated": "unseated {value}",
    "rule-on": "switched on {value}",
    "rule-off": "switched off {value}",
    "rule-changed": "changed {value}",
    "added": "added {cards} to {to_pile}",
    "withdrawn": "took {cards} out of the game from {from_pile}",
}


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
        cards, dice = " ".join(map(str, self.cards)), " ".join(map(str, self.dice))
        told = KINDS[self.kind].format(
            cards=cards,
            dice=dice or "every die",
            things=f"{cards or dice} is a " if cards or dice else "the result is a ",
            from_pile=self.from_pile,
            to_pile=self.to_pile,
            value=self.value,
        )
        return told if self.rule is None else f"{told} ({self.rule})"

    def __repr__(self) -> str:
        return f"<Event {self.kind}: {self}>"


class EventData(TypedDict):
    kind: EventKind
    rule: str | None
    cards: NotRequired[list[str]]
    dice: NotRequired[list[DieData]]
    from_pile: NotRequired[str]
    to_pile: NotRequired[str]
    value: NotRequired[str | int]


def plain_event(event: Event) -> EventData:
    plain: Any = attrs.asdict(event, recurse=False)
    plain |= {"cards": list(map(str, event.cards)), "dice": list(map(plain_die, event.dice))}
    return cast(EventData, {k: v for k, v in plain.items() if k == "rule" or v not in ([], None)})


FIELDS = tuple(field.name for field in attrs.fields(Event))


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
        return zip(*[iter(self._flat)] * len(FIELDS), strict=True)

    def __iter__(self) -> Iterator[Event]:
        return (Event(**dict(zip(FIELDS, row, strict=True))) for row in self.rows())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Events) and self._flat == other._flat

    def __hash__(self) -> int:
        return hash(self._flat)


NO_EVENTS = Events()

# The same few events happen again and again, at every table.
_shared = functools.lru_cache(maxsize=2048)(Events)


class Recorder:
    """Takes events down as they happen."""

    __slots__ = ("_recorded",)

    def __init__(self) -> None:
        self._recorded: list[object] = []

    def record(
        self,
        kind: EventKind,
        rule: str | None,
        cards: tuple[Card, ...] = (),
        dice: tuple[Die, ...] = (),
        from_pile: str | None = None,
        to_pile: str | None = None,
        value: str | int | None = None,
    ) -> None:
        self._recorded += (kind, rule, cards, dice, from_pile, to_pile, value)

    def count_events(self) -> int:
        return len(self._recorded) // len(FIELDS)

    def events(self, earlier: Events = NO_EVENTS) -> Events:
        flat = earlier._flat + tuple(self._recorded)
        return _shared(flat) if len(flat) < 20 * len(FIELDS) else Events(flat)
