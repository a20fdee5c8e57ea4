"""Decides which luck a call gets, so that undo neither rerolls nor foretells.

A call's luck depends on the seed and on its ``Slot``, such as "the fifth pull". Undo frees a slot,
but by then its luck has been seen. The player who had it gets the same again. For anyone else the
game forks: that slot, and every later one of its kind, has luck that nobody has seen.
"""

from __future__ import annotations

from collections.abc import Mapping
from hashlib import blake2b
from typing import NamedTuple

from .._core.action import Action
from .._core.deed import made_in
from .turn import Turn


class Slot(NamedTuple):
    # "pull", "roll", or "deed" and its name.
    kind: str
    number: int
    fork: str


# For each slot that an undo has freed, the players who have had it, in order.
Undone = Mapping[Slot, tuple[str | None, ...]]


def slot_of(turn: Turn, action: Action) -> Slot:
    """Return the slot of the next action."""
    kind = f"deed {action.call.name}" if action.kind == "deed" else action.kind
    fork = dict(turn.forks).get(kind, "") if turn.forks else ""
    return Slot(kind, _made(turn, kind) + 1, fork)


def luck_key(turn: Turn, action: Action, part: int) -> str:
    """Return the text that, with the seed, fixes the cards and dice of part of an action.

    The parts are what comes before the first offer is answered, and what follows each answer.
    """
    if action.kind != "deed" and not turn.forks:  # The usual case, which is worth keeping quick.
        return f"{action.kind} {_made(turn, action.kind) + 1} {part}"
    kind, number, fork = slot_of(turn, action)
    return f"{kind} {number}{fork} {part}"


def forked(turn: Turn, action: Action, undone: Undone) -> Turn:
    """Return the turn on which a new action is played, forked if someone else has had its slot."""
    earlier = undone.get(slot := slot_of(turn, action), ())
    if not (place := (*earlier, action.player).index(action.player)):
        return turn
    fork = blake2b(f"{slot.number}{slot.fork} {place}".encode(), digest_size=6).hexdigest()
    return turn._replace(forks=tuple(sorted((dict(turn.forks) | {slot.kind: f"-{fork}"}).items())))


def with_undone(undone: Undone, turn: Turn, action: Action) -> Undone:
    """Note that an action, which began at this turn, has been undone with all that it made."""
    for each in (action, *made_in(action)):
        earlier = undone.get(slot := slot_of(turn, each), ())
        undone = {**undone, slot: tuple(dict.fromkeys([*earlier, each.player]))}
        turn = forked(turn, each, undone)
        if each is not action and each.player in turn.players:
            turn = turn.after(each)
    return undone


def still_reachable(undone: Undone, earliest: Turn) -> Undone:
    """Drop the slots that were filled before the earliest turn that undo can go back to."""
    return {slot: it for slot, it in undone.items() if slot.number > _made(earliest, slot.kind)}


def _made(turn: Turn, kind: str) -> int:
    if kind == "pull":
        return turn.pulls
    return turn.rolls if kind == "roll" else dict(turn.deeds).get(kind.removeprefix("deed "), 0)
