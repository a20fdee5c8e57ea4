"""A varied but repeatable game to play a rule through."""

from __future__ import annotations

import contextlib
import functools
import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import attrs

from .._rules.call_options import checked_call, options_for
from .._rules.options import values_of
from .._rules.rules import Rules
from .._table.access import position_of
from .._table.call import Call, with_options
from .._table.table import Table
from ..errors import IllegalActionError, InputError

Move = Callable[[Table], Any]


class Snapshot(NamedTuple):
    """A call's result and the table after it. Events are left out, as their order may vary."""

    result: object
    players: tuple[str, ...]
    piles: object
    memory: dict[Any, str]


def option_calls(rules: Rules, name: str, player: str, other: str) -> Iterator[Call]:
    """Yield a call for each deed of a rule, and for each value of each per-call option.

    An option that names a player gets ``other``, in each of the calls that take it.
    """
    own = [deed for deed, rule in rules.deeds.items() if rule == name]
    deeds = [Call.deed(deed, player=whose) for deed in own for whose in (player, None)]
    yield from deeds
    bare = {"pull": [Call.pull(player)], "roll": [Call.roll(2, player=player)], "deed": deeds}
    for option in rules.call_options:
        if option.rule == name:
            for call in bare[option.per or ""]:
                others = {
                    option.name: other
                    for option in options_for(rules, call.kind, call.name)
                    if option.names_player and option.rule == name
                }
                for value in [other] if option.names_player else values_of(option):
                    with contextlib.suppress(InputError):  # Its own validator may say no.
                        changed = with_options(
                            call,
                            {
                                f"{name}.{key}": given
                                for key, given in (others | {option.name: value}).items()
                            },
                        )
                        checked_call(rules, changed)
                        yield changed


def next_move(table: Table, luck: random.Random, calls: Sequence[Call] = ()) -> tuple[str, Move]:
    """Choose something that a player could do now. Return a description and a function."""
    if waiting := table.pending:
        if luck.random() < 0.25 and waiting.prompt is None:
            return "stand()", Table.stand
        return "choose()", functools.partial(_choose, luck.randrange(len(waiting.offers)))
    if table.players:
        player, chance = luck.choice(table.players), luck.random()
        if chance < 0.96:
            call = _call(table, luck, player, chance, calls)
            return f"play({str(call)!r})", lambda table: table.play(call)
        if chance < 0.98 and len(table.players) > 1:  # Tests expect someone to be able to pull.
            return f"leave({player!r})", lambda table: table.leave(player)
    name = f"Guest {luck.randrange(10**9)}"
    return f"join({name!r})", lambda table: table.join(name)


def _call(
    table: Table, luck: random.Random, player: str, chance: float, calls: Sequence[Call]
) -> Call:
    if calls and luck.random() < 0.4:
        call = luck.choice(calls)
        return call if call.player is None else attrs.evolve(call, player=player)
    if table.rules.deeds and luck.random() < 0.1 and (deeds := table.open_deeds(player)):
        return Call.deed(luck.choice(sorted(deed.name for deed in deeds)), player=player)
    if chance < 0.6:
        return Call.pull(player)
    pool, cut = luck.randrange(7), luck.choice([0, 0, 1, 2, 3])
    return Call.roll(pool, cut=cut, player=luck.choice([player, None]))


def _choose(place: int, table: Table) -> Any:
    assert table.pending is not None
    offers = sorted(table.pending.offers, key=lambda offer: offer.rule)
    return table.choose(offers[place % len(offers)])


def make(move: Move, table: Table) -> Snapshot:
    """Make a move. If the game does not allow it, the snapshot has no result."""
    try:
        result = move(table)
    except (IllegalActionError, InputError) as error:
        # An option may name a player who has left since the call was written.
        names_a_leaver = error.player is not None and error.player not in table.players
        if not (isinstance(error, IllegalActionError) or names_a_leaver):
            raise
        result = None
        # Every answer may lead to a pull that cannot be made, so the host calls the deed off.
        while table.pending and table.pending.kind == "deed":
            table.undo()
    else:
        if table.pending and table.pending.prompt is not None:
            # Whether another rule has acted by now depends on their order, but the end must not.
            asked = {"prompt": table.pending.prompt, "answers": table.pending.offers}
            return Snapshot(asked, (), (), {})
        result = result.to_dict() if hasattr(result, "to_dict") else {}
        for each in (result, *result.get("results", ())):
            each.pop("events", None)
            each["offers"] = sorted(repr(offer | {"id": ""}) for offer in each.get("offers", ()))
    now = position_of(table)
    return Snapshot(result, now.turn.players, now.piles, dict(now.memory))


def play(
    table: Table,
    length: int,
    calls: Sequence[Call],
    step: Callable[[Move, Table], tuple[Snapshot, Table]] | None = None,
) -> Iterator[tuple[str, Snapshot]]:
    """Play the same game every time, ending with each of ``calls``. Yield each move and snapshot.

    ``step`` can make each move in a roundabout way, such as by undoing and redoing it.
    """
    luck, left = random.Random(length), list(calls)
    while (length := length - 1) >= 0 or left:
        words, move = next_move(table, luck, calls)
        if length < 0 and table.players and not table.pending:
            call = left.pop()
            call = attrs.evolve(call, player=call.player and table.players[0])
            words, move = f"play({str(call)!r})", functools.partial(Table.play, call=call)
        moment, table = (make(move, table), table) if step is None else step(move, table)
        yield words, moment
