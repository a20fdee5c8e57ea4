"""Decides which luck a call gets, so that undo neither rerolls nor foretells.

A call's luck depends on the seed and on its ``Slot``, such as "the fifth pull". Undo frees a slot,
but by then its luck has been seen. The player who had it gets the same again. For anyone else the
game forks: that slot, and every later one of its kind, has luck that nobody has seen.

Taking an offer has a slot too, such as "pull/1", because any of several players may take it. So has
a set-up that deals secrets. That comes again only if the same players sit in the same seats.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from hashlib import blake2b

from .._core.action import Action
from .._core.deed import made_in
from .._core.events import unpack_events
from .turn import Turn

# A kind of call ("pull", "roll", or "deed" and its name), its number, and the name of its fork.
Slot = tuple[str, int, str]
# For each slot that an undo has freed, the players who have had it, in order.
Undone = Mapping[Slot, tuple[str | None, ...]]


def slot_of(turn: Turn, action: Action) -> Slot:
    """Return the slot of the next action."""
    kind, number = action.kind, action.number
    if kind == "deed":
        kind = f"deed {action.call.name}"
    elif kind == "pull":  # A reset numbers pulls from 1 again, but must not repeat their luck.
        number += turn.earlier_pulls
    return kind, number, dict(turn.forks).get(kind, "") if turn.forks else ""


def forked(turn: Turn, action: Action, undone: Undone, player: str | None, part: int = 0) -> Turn:
    """Return the turn on which a player goes on, forked if someone else has had this luck.

    They either make the action, which is part 0, or take an offer, which begins a later part.
    """
    kind, number, old_fork = slot_of(turn, action)
    # If Ann's pull was undone, and then Bo's, Ann is 0 and keeps her card. Bo is 1, and Cy is 2.
    players = undone.get((_with_part(kind, part), number, old_fork), ())
    order = players.index(player) if player in players else len(players)
    if not order:
        return turn
    name = _with_part(f"{number}{old_fork} {order}", part)
    fork = blake2b(name.encode(), digest_size=6).hexdigest()
    return _with_forks(turn, {kind: f"-{fork}"})


def _with_forks(turn: Turn, entries: dict[str, str]) -> Turn:
    return turn._replace(forks=tuple(sorted((dict(turn.forks) | entries).items())))


def with_undone(undone: Undone, turn: Turn, action: Action) -> Undone:
    """Note that an action, which began at this turn, has been undone with all that it made."""
    for each in (action, *made_in(action)):
        for part, player in _players_by_part(each).items():
            kind, number, fork = slot_of(turn, each)
            slot = _with_part(kind, part), number, fork
            undone = {**undone, slot: tuple(dict.fromkeys([*undone.get(slot, ()), player]))}
            turn = forked(turn, each, undone, player, part)
        if each is not action and each.player in turn.players:
            turn = turn.after(each)
    return undone


def _players_by_part(action: Action) -> dict[int, str | None]:
    """Say who made an action, and who took each of its offers."""
    choices = (it for it in unpack_events(action.events) if it.kind in ("answered", "chose"))
    offers = (it for it in enumerate(choices, 1) if it[1].kind == "chose" and action.kind != "deed")
    return {0: action.player} | {part: event.player or action.player for part, event in offers}


def _with_part(text: str, part: int) -> str:
    return f"{text}/{part}" if part else text


def set_up_fork(turn: Turn, undone: Undone) -> str:
    """Name the fork for a set-up. If it was undone, only the same seating gets the same deal."""
    if (slot := _set_up_slot(turn)) not in undone:
        return ""
    seating = _seating_hash(turn)
    return "" if undone[slot][0] == seating else f"-{seating}"


def with_set_up_undone(undone: Undone, turn: Turn) -> Undone:
    return {_set_up_slot(turn): (_seating_hash(turn),), **undone}


def with_secrets_dealt(turn: Turn, rules: Iterable[str]) -> Turn:
    """Note that these rules have used the luck for a set-up, until a pull or a roll renews it."""
    marks = {f"set-up {rule}": str(turn.pulls + turn.rolls) for rule in rules}
    return _with_forks(turn, marks)


def has_dealt_secrets(turn: Turn, rules: Iterable[str]) -> bool:
    return any((f"set-up {rule}", str(turn.pulls + turn.rolls)) in turn.forks for rule in rules)


def _set_up_slot(turn: Turn) -> Slot:
    return "set-up", turn.pulls + turn.rolls + 1, ""


def _seating_hash(turn: Turn) -> str:
    return blake2b("\n".join(turn.players).encode(), digest_size=6).hexdigest()


def still_reachable(undone: Undone, earliest: Turn) -> Undone:
    """Drop the slots that were filled before the earliest turn that undo can go back to."""
    made = {"pull": earliest.pulls, "roll": earliest.rolls}
    made["set-up"] = earliest.pulls + earliest.rolls
    made |= {f"deed {name}": count for name, count in earliest.deeds}
    return {
        (kind, number, fork): players
        for (kind, number, fork), players in undone.items()
        if number > made.get(kind.partition("/")[0], 0)
    }
