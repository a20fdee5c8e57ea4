"""Converts a save from each older format to the next. The result is then checked like any save."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import attrs

from ..._core.deed import Correction
from ..._core.dice import Cut, Pool
from ...errors import InputError
from ..call import Call
from ..state import TableState
from .fields import an_object, anything, each, fields, optional, within
from .format_4 import ANY_NUMBER, Save, from_4


def _as_is(*names: str) -> dict[str, Any]:
    return dict.fromkeys(names, anything)


def _list_of(read: Callable[[Any], object]) -> Callable[[object], list[Any]]:
    return lambda data: list(each(read, ANY_NUMBER)(data))


def _row(*names: str) -> Callable[[object], list[Any]]:
    return lambda data: list(map(fields(data, _as_is(*names)).get, names))


_die, _ruling = _row("face", "sides", "label"), optional(_row("outcome", "rule"))


def _event(data: object) -> list[Any]:
    names = ("kind", "rule", "cards", "dice", "from_pile", "to_pile", "value")
    event = fields(data, _as_is(*names) | {"dice": _list_of(_die)}, ("kind", "rule"))
    return list(map(({"cards": [], "dice": []} | event).get, names))


_RESULT = _as_is("kind", "number", "player", "tags", "taken", "offers", "provisional") | {
    "events": _list_of(_event)
}
_PULL = _RESULT | _as_is("card", "verdict")
_ROLL = (
    _RESULT
    | _as_is("cut", "asked_cut", "cut_reasons", "outcome")
    | {"kept": _list_of(_die), "removed": _list_of(_die), "deciding": optional(_die)}
    | {"pool": lambda data: fields(data, _as_is("reputation", "skill", "advantage", "extra"))}
)
_IN_PLAY = {"pool": _list_of(_row("sides", "label")), "cut": anything} | dict.fromkeys(
    ("at_best", "becomes"), _ruling
)


def _result(data: object) -> Save:
    if an_object(data).get("kind") == "pull":
        old, key = fields(data, _PULL) | {"call": "pull"}, "verdict"
    else:
        readers = _ROLL | {"in_play": lambda data: fields(data, _IN_PLAY)}
        old, key = fields(data, readers, _ROLL), "outcome"
        cut = Cut(old.pop("asked_cut"), reasons=old.pop("cut_reasons"))
        old["call"] = str(Call.roll(Pool(**old.pop("pool")), cut=cut))
        old["dice"] = old.pop("kept") + old.pop("removed")
        old |= old.pop("in_play", {})
        old["unthrown"] = None if old["dice"] else old.get("pool")
    if old.pop("kind") not in ("pull", "roll"):
        raise InputError('Its kind must be "pull" or "roll".')
    old[key] = old.pop("provisional") or old[key]
    return {name: value for name, value in old.items() if value not in (None, [])}


def _position(data: object) -> Save:
    kept = _as_is("players", "next_seat", "pulls", "rolls", "piles", "memory")
    new = {"deeds": {}, "corrections": 0, "earlier_pulls": 0}
    return fields(data, kept | {"pending": optional(_result)}) | new


def _from_1(save: Save) -> Save:
    kept = _as_is("format", "rules", "seed", "waits", "history_limit")
    changed = {"now": _position, "undo": _list_of(_position), "history": _list_of(_result)}
    return fields(save, kept | changed) | {"format": 2}


def _from_2(save: Save) -> Save:
    # Format 3 adds two fields. They start empty, and fill_in_from_log then does what it can.
    now: Save = within("now", an_object, save.get("now")) | {"out": []}
    return save | {"format": 3, "now": now, "recent_offers": 0}


def _from_3(save: Save) -> Save:
    if "undone" in save:  # Otherwise damage to the number would switch off the checksum.
        raise InputError('Its "format" is too low for its fields.')
    new = {"forks": {}, "in_deeds": 0, "lobby": None, "real": []}
    return save | {
        "format": 4,
        "revision": 0,
        "undone": [],
        "now": within("now", _position_of_3, save.get("now")) | new,
        "undo": within("undo", _list_of(_position_of_3), save.get("undo")),
        "history": within("history", _list_of(_result_of_3), save.get("history")),
    }


def _position_of_3(data: object) -> Save:
    old = an_object(data)
    return old | {"pending": within("pending", optional(_result_of_3), old.get("pending"))}


def _result_of_3(data: object) -> Save:
    # An event gains one more field, its player.
    events = _list_of(lambda event: [*_list_of(anything)(event), None])
    return an_object(data) | {"events": within("events", events, an_object(data).get("events", []))}


_UPGRADES = {1: _from_1, 2: _from_2, 3: _from_3, 4: from_4}


def upgrade(save: Save) -> Save:
    while step := _UPGRADES.get(save["format"]):
        save = step(save)
    return save


def fill_in_from_log(state: TableState) -> None:
    """Work out who is out, and the latest offers, for a save that is too old to say."""
    out: set[str] = set()
    positions = [*(step.position for step in state.earlier), state.now]
    first = state.now.turn.logged - len(state.finished)
    end = 0
    for at, position in enumerate(positions):
        start, end = end, position.turn.logged - first
        for action in state.finished[start:end]:
            events = action.events
            out = set() if isinstance(action, Correction) and action.call.name == "reset" else out
            out |= {str(event.value) for event in events if event.kind == "unseated"}
            state.recent_offers = sum(event.kind == "offered" for event in events)
        out -= set(position.turn.players)
        positions[at] = position._replace(turn=position.turn._replace(out=tuple(sorted(out))))
    steps = zip(state.earlier, positions, strict=False)
    state.earlier = [attrs.evolve(step, position=position) for step, position in steps]
    state.now = positions[-1]
