"""Converts a save of format 4 to format 5.

Format 4 had another way to give fresh luck after an undo. It listed who had seen the luck of each
*slot*, such as the fifth pull, and anyone else who reached that slot started a *fork*. A result
that waits inside a step must be replayed with the luck that it had, so its forks are worked out
here, and kept as the replay's ``old_salts``.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from hashlib import blake2b
from itertools import chain
from typing import Any, TypeVar

import attrs

from ..._core.action import Action
from ..._core.deed import Correction, DeedAction, every_event, innermost, made_in
from ..._core.events import Event
from ..._core.offer import filled_in
from ..._player import Player, with_text_replaced
from ...errors import InputError
from ..live import OWN_LUCK
from ..memory import decoded, encode
from ..move import Played, answer_signature, call_signature, offer_keys
from ..position import Position
from ..state import TableState, salt_after_undo
from ..turn import series
from .fields import an_object, any_text, anything, each, fields, line, number, optional, row, within
from .results import read_result

T = TypeVar("T")
Save = dict[str, Any]
# For each kind of call, its number and its fork, the players who have seen that luck, in order.
Seen = dict[tuple[str, int, str], tuple[str | None, ...]]

ANY_NUMBER = 10**9
_NEW_FIELDS: Save = {"in_secret": {}, "had_own_luck": []}
_MAY_NAME_A_PLAYER = ("answered", "counter-set", "unseated")
_read_list = each(anything, ANY_NUMBER)
_read_seen = each(row(any_text, number(1), any_text, each(optional(line), ANY_NUMBER)), ANY_NUMBER)


def from_4(save: Save) -> Save:
    if "salt" in save:
        raise InputError('Its "format" is too low for its fields.')
    seen = {
        (kind, count, fork): who for kind, count, fork, who in _field(save, "undone", _read_seen)
    }
    old = [*_field(save, "undo", each(an_object, ANY_NUMBER)), _field(save, "now", an_object)]
    # An undo step leaves out whatever is the same in the position after it.
    positions: list[Save] = []
    whole: Save = {}
    has_forked = False
    for at, position in reversed(list(enumerate(old))):
        whole = whole | position
        place = "now" if at == len(old) - 1 else f"undo[{at}]"
        positions.insert(0, within(place, functools.partial(_position, whole, seen), position))
        has_forked |= any(not kind.startswith("set-up") for kind in _forks(whole))
    *undo, now = positions
    revision = _field(save, "revision", number(0))
    return save | {
        "format": 5,
        "now": now
        | {**_NEW_FIELDS, "set_up_at": within("now", functools.partial(_set_up_at, save), now)},
        "undo": undo,
        "real": [],
        "salt": salt_after_undo(revision) if seen or has_forked else "",
        "undone": [],
    }


def _field(data: Save, name: str, read: Any) -> Any:
    return within(name, read, data.get(name))


def _forks(position: Save) -> dict[str, str]:
    return {kind: line(fork) for kind, fork in _field(position, "forks", an_object).items()}


def _set_up_at(save: Save, now: Save) -> int | None:
    """Assume that a set-up has used the present luck, unless the log ends with a pull or roll."""
    last = [read_result(result) for result in _read_list(save.get("history"))[-1:]]
    if now.get("lobby") is not None or any(
        action.kind != "deed" or made_in(action) for action in last
    ):
        return None
    return int(_field(now, "pulls", number(0)) + _field(now, "rolls", number(0)))


def _position(whole: Save, seen: Seen, position: Save) -> Save:
    new = _without_old_fields(position)
    if "rules" in position:  # It is written in full.
        new |= {**_NEW_FIELDS, "set_up_at": None}
    if "replay" in position:
        waiting = _field(position, "pending", functools.partial(read_result, is_waiting=True))
        new["replay"] = _field(position, "replay", functools.partial(_replay, whole, seen, waiting))
    return new


def _without_old_fields(position: Save) -> Save:
    return {name: value for name, value in position.items() if name not in ("forks", "real")}


def _replay(whole: Save, seen: Seen, waiting: Action, data: object) -> Save:
    old = fields(data, {"start": an_object, "moves": each(_move, ANY_NUMBER), "offered": anything})
    start = whole | {"pending": None} | old["start"]
    return {
        "start": _without_old_fields(old["start"]),
        "moves": list(old["moves"]),
        "old_salts": _old_salts(start, seen, waiting),
    }


def _move(data: object) -> Save:
    read = row(_read_list, optional(number(0)), anything, anything, anything)
    offers, choice, drew, rolled, has_rules_dice = read(data)
    if choice is not None and choice >= len(offers):
        raise InputError("Its choice is not one of the offers that were open.")
    offer = None if choice is None else offers[choice]
    move = {"offer": offer, "drew": drew, "rolled": rolled, "has_rules_dice": has_rules_dice}
    return {name: value for name, value in move.items() if value is not None}


def _old_salts(start: Save, seen: Seen, waiting: Action) -> dict[str, str]:
    """Find the fork for each part of each action that is played after the start of a replay."""
    forks, salts = _forks(start), {}
    earlier_pulls = _field(start, "earlier_pulls", number(0))
    begun = _field(start, "pending", optional(functools.partial(read_result, is_waiting=True)))
    for action in (waiting, *made_in(waiting)):
        kind = series(action.kind, action.call.name)
        count = action.number + (earlier_pulls if action.kind == "pull" else 0)
        takers = _players_by_part(action)
        for part in range(len(begun.taken) + 1 if begun else 0, len(action.taken) + 2):
            fork, suffix = forks.get(kind, ""), f"/{part}" if part else ""
            players = seen.get((f"{kind}{suffix}", count, fork), ())
            # The first player to have seen a slot's luck kept it. Each other had a fork of it.
            if part in takers and (order := _place_in(players, takers[part])):
                name = f"{count}{fork} {order}{suffix}"
                forks[kind] = f"-{blake2b(name.encode(), digest_size=6).hexdigest()}"
            if forks.get(kind):
                salts[f"{kind} {count} {part}"] = forks[kind]
    return salts


def _place_in(players: tuple[str | None, ...], player: str | None) -> int:
    """Find a player in a list. One who is not there yet comes last."""
    return players.index(player) if player in players else len(players)


def _players_by_part(action: Action) -> dict[int, str | None]:
    """Say who made an action, which is part 0, and who took each of its offers."""
    events = action.events if action.kind != "deed" else ()
    choices = (event for event in events if event.kind in ("answered", "chose"))
    return {0: action.player} | {
        part: event.player or action.player
        for part, event in enumerate(choices, 1)
        if event.kind == "chose"
    }


def fill_in_moves(state: TableState) -> None:
    """Work out the move made from each undo step, so that it keeps its luck if it is undone.

    In a game that has had an undo already, that luck is not known.
    """
    if state.salt:
        return
    log, after = list(state.finished), state.now
    for index in reversed(range(len(state.earlier))):
        step = state.earlier[index]
        result = log.pop() if step.is_logged else after.waiting
        if result is not None and not isinstance(result, Correction):
            played = Played(_signature(step.position.waiting, result), "")
            state.earlier[index] = attrs.evolve(step, played=played)
        after = step.position


def _signature(waiting: Action | None, result: Action) -> str:
    if waiting is None:
        return call_signature(result.call, result.player)
    asked = innermost(waiting)
    place = 0 if asked is waiting else len(made_in(waiting))
    answered = (result, *made_in(result))[place : place + 1]
    taken = [name for action in answered for name in action.taken[len(asked.taken) :]]
    return answer_signature(next((key for key in offer_keys(waiting) if key[1] in taken), None))


def fill_in_own_luck(state: TableState) -> None:
    """Find from the log which rules have had a card or a die of their own."""
    actions = [*state.finished, *filter(None, [state.now.waiting])]
    events = chain.from_iterable(map(every_event, actions))
    rules = {event.rule for event in events if event.kind in OWN_LUCK and event.rule is not None}

    def marked(position: Position) -> Position:
        return position._replace(turn=position.turn.with_own_luck(rules))

    _change_positions(state, marked)


def mark_players(state: TableState) -> None:
    """An older save cannot say which text is a player, so take any that equals a player's name."""
    positions = [*(step.position for step in state.earlier), state.now]
    names = {action.player for action in state.finished}
    for position in positions:
        names |= {*position.turn.players, *position.turn.out, *(key[1] for key in position.memory)}
    marker = _Marker(names)
    _change_positions(state, marker.position)
    state.finished = list(map(marker.action, state.finished))


def _change_positions(state: TableState, change: Callable[[Position], Position]) -> None:
    state.now = change(state.now)
    state.earlier = [attrs.evolve(step, position=change(step.position)) for step in state.earlier]


@attrs.frozen
class _Marker:
    names: set[str | None]

    def value(self, value: T) -> T:
        return with_text_replaced(value, lambda text: Player(text) if text in self.names else text)

    def position(self, position: Position) -> Position:
        memory = {}
        for (rule, player, key), value in decoded(position.memory).items():
            declared = position.rules.declared[rule]
            is_declared = key in (*declared.shows, *declared.hides, *declared.shares)
            memory[rule, player, key if is_declared else self.value(key)] = encode(
                self.value(value)
            )
        waiting, replay = position.waiting, position.replay
        return position._replace(
            memory=memory,
            waiting=waiting and self.action(waiting),
            replay=replay and attrs.evolve(replay, start=self.position(replay.start)),
        )

    def event(self, event: Event) -> Event:
        if event.kind not in _MAY_NAME_A_PLAYER:
            return event
        return attrs.evolve(event, value=self.value(event.value))

    def action(self, action: Action) -> Action:
        marked = attrs.evolve(action, events=tuple(map(self.event, action.events)))
        if options := action.call._options:
            options = tuple((key, self.value(value)) for key, value in options)
            marked.call = attrs.evolve(action.call, options=options)
        if action.prompt is not None:
            marked.offers = tuple(
                filled_in(offer, label=self.value(offer.label)) for offer in action.offers
            )
        if isinstance(marked, DeedAction):
            marked.results = tuple(map(self.action, marked.results))
        return marked
