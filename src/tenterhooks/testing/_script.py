"""A varied, repeatable game to put a rule through."""

from __future__ import annotations

import functools
import random
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from .._core.errors import IllegalActionError
from .._table.table import Table

Call = Callable[[Table], Any]


class Moment(NamedTuple):
    """What one call gave, and the table that it left. Events are left out: order may vary."""

    result: object
    piles: dict[str, int]
    memory: dict[Any, str]


def next_call(table: Table, luck: random.Random) -> tuple[str, Call]:
    """Something that a player could do now, in words and as a function."""
    if waiting := table.pending:
        if luck.random() < 0.25:
            return "stand()", Table.stand
        place = luck.randrange(len(waiting.offers))
        return "choose()", functools.partial(_choose, place)
    player, chance = luck.choice(table.players), luck.random()
    if chance < 0.6:
        return f"pull({player!r})", lambda table: table.pull(player)
    if chance < 0.96:
        pool, cut, whose = (
            luck.randrange(7),
            luck.choice([0, 0, 1, 2, 3]),
            luck.choice([player, None]),
        )
        return (
            f"roll({pool}, cut={cut}, player={whose!r})",
            lambda table: table.roll(pool, cut=cut, player=whose),
        )
    if chance < 0.98:
        return f"leave({player!r})", lambda table: table.leave(player)
    name = f"Guest {luck.randrange(10**9)}"
    return f"join({name!r})", lambda table: table.join(name)


def _choose(place: int, table: Table) -> Any:
    assert table.pending is not None
    offers = sorted(table.pending.offers, key=lambda offer: offer.rule)
    return table.choose(offers[place % len(offers)])


def make(call: Call, table: Table) -> Moment:
    """Make a call. One that the game does not allow, such as a roll with no dice, gives None."""
    try:
        result = call(table)
    except IllegalActionError:
        result = None
    else:
        result = result.to_dict() if hasattr(result, "to_dict") else {}
        result.pop("events", None)
        result["offers"] = sorted(repr(offer | {"id": ""}) for offer in result.get("offers", ()))
    now = table._record.now
    return Moment(
        result, {pile: cards for pile, cards in now.piles.items() if cards}, dict(now.memory)
    )


def play(
    table: Table, calls: int, step: Callable[[Call, Table], tuple[Moment, Table]] | None = None
) -> Iterator[tuple[str, Moment]]:
    """The same game every time. ``step`` makes each call in some roundabout way."""
    luck = random.Random(calls)
    for _ in range(calls):
        words, call = next_call(table, luck)
        moment, table = (make(call, table), table) if step is None else step(call, table)
        yield words, moment
