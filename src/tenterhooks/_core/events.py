"""What happened in a pull or a roll, as data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import attrs

from .cards import Card
from .dice import Die

# Every kind of event, and the sentence that tells it.
KINDS = {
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
}


@attrs.frozen(repr=False)
class Event:
    """One thing that happened. ``str()`` tells it, down to which real cards to move."""

    #: What happened: one of the :ref:`event kinds <event-kinds>`.
    kind: str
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


# Events as they are recorded: the fields of each in turn, in one flat tuple. Most are never
# looked at, and as objects they would double the time and memory that a long game takes.
Notes = tuple[Any, ...]

FIELDS = tuple(field.name for field in attrs.fields(Event))


def each_note(notes: Notes) -> Iterator[dict[str, Any]]:
    for start in range(0, len(notes), len(FIELDS)):
        yield dict(zip(FIELDS, notes[start : start + len(FIELDS)], strict=True))
