"""Writes a table's state as a save, and reads one back with every part checked."""

from __future__ import annotations

import functools
import json
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import attrs

from ... import _checks as checks
from ... import _limits as limits
from ..._advice import reworded
from ..._core.deck import Pack
from ..._core.play import Key
from ..._rules import config, discovery
from ..._rules.discovery import Known
from ..._rules.options import Converted
from ..._rules.rule import build
from ..._rules.rules import Rules
from ...errors import InputError, RulesError, SaveError, TenterhooksError
from .. import memory
from ..chance import as_seed
from ..move import Played
from ..piles import Piles
from ..position import Position, distinct_names
from ..state import UNDO_DEPTH, TableState, UndoStep, as_history_limit
from ..turn import Turn
from . import results, text
from .fields import (
    Damage,
    Reader,
    an_object,
    any_text,
    anything,
    each,
    fields,
    number,
    one_of,
    optional,
    row,
    slug,
    within,
)
from .format_4 import fill_in_moves, fill_in_own_luck, mark_players
from .upgrade import fill_in_from_log, upgrade

FORMAT = 5
# Earlier formats worked out their checksums in other ways.
_FIRST_WITH_THIS_CHECKSUM = 4


def dump(state: TableState) -> str:
    steps = [
        _write_position(step.position, later.position) | {"played": step.played}
        for step, later in pairwise([*state.earlier, UndoStep(state.now)])
    ]
    now = _write_position(state.now, None)
    save = {
        "format": FORMAT,
        "rules": now.pop("rules"),
        "seed": state.seed,
        "revision": state.revision,
        "real": state.real,
        "salt": state.salt,
        "waits": state.times_waited,
        "recent_offers": state.recent_offers,
        "history_limit": state.history_limit,
        "now": now,
        "undo": [*state.unopened, *steps],
        "undone": state.undone,
        "history": list(map(results.write, state.finished)),
    }
    return text.written(save)


def load(given: object, rules: Rules | None, known: Known) -> TableState:
    save = text.parse(given)
    version, has_checksum = save.get("format"), "checksum" in save
    checksum = save.pop("checksum", None)
    if type(version) is not int or version < 1:
        raise SaveError(f'This is no Tenterhooks save: its "format" is {checks.show(version)}.')
    if version > FORMAT:
        raise SaveError(
            f"This save is in format {checks.show(version)}, newer than the {FORMAT} that this "
            "release reads. Upgrade Tenterhooks."
        )
    try:
        found = _read_rules(save.get("rules"), rules, known)
        if rules is not None and found != rules:
            raise SaveError(f"The rules given do not match. The save has: {found}. Given: {rules}.")
        state = _read_state(upgrade(save), rules or found, known)
    except Damage as damage:
        raise SaveError(f"This save is damaged at {damage.path[1:]}: {damage.fault}") from None
    except InputError as error:
        raise SaveError(f"This save is damaged: {error}") from None
    if version < 3:
        fill_in_from_log(state)
    if version < 5:
        fill_in_moves(state)
        mark_players(state)
        fill_in_own_luck(state)
    # The checksum is tested last, because the checks above give more useful errors.
    if version >= _FIRST_WITH_THIS_CHECKSUM and has_checksum and checksum != text.checksum(save):
        raise SaveError(
            "This save is damaged: something has changed a value, so it does not match its "
            'checksum. If it was edited on purpose, delete its "checksum" field.'
        )
    return state


def _read_rules(saved: object, given: Rules | None, known: Known) -> Rules:
    """Find the saved rules by name: among those given, then the known, then the installed."""
    classes = (*map(type, given or ()), *known)

    def make(name: str, options: Mapping[str, Any]) -> object:
        try:
            cls = discovery.find(name, classes)
        except RulesError as error:
            advice = "For rules that are not installed, pass rules= or known=."
            raise RulesError(str(error), advice=advice, remedy="give-rules", rule=name) from None
        return build(cls, {key: Converted(value) for key, value in options.items()})

    try:
        rules, settings = config.read(fields(saved, {"fail_on": anything, "rules": anything}), make)
        found = _shared(tuple(rules), checks.whole(settings["fail_on"], "fail_on", 2, 10))
    except TenterhooksError as error:
        raise reworded(error, SaveError, "This save's rules cannot be used. ") from error.__cause__
    return given._replaced(found, found.fail_on) if given and given.dispatcher.monitor else found


@functools.lru_cache(maxsize=64)
def _shared(rules: tuple[object, ...], fail_on: int) -> Rules:
    """Build rules, cached because a host that opens many saves mostly opens the same rules."""
    return Rules(*rules, fail_on=fail_on)


def _read_state(save: dict[str, Any], rules: Rules, known: Known) -> TableState:
    readers = dict.fromkeys(("format", "rules", "now"), anything) | {
        "seed": _read_seed,
        "revision": number(0),
        "real": results.REAL.read,
        "salt": any_text,
        "waits": number(0),
        "recent_offers": number(0),
        "history_limit": as_history_limit,
        "undo": each(an_object, UNDO_DEPTH),
        "undone": each(_read_played, UNDO_DEPTH),
        "history": each(results.read_result, text.LARGEST_SAVE),
    }
    read = fields(save, readers)
    seed = read["seed"]
    now = within("now", functools.partial(_read_position, seed, rules, None), read["now"])
    unopened, steps = _read_undo_steps(seed, now, read["undo"], rules, known)
    logged = [*(step.position.turn.logged for step in steps), now.turn.logged]
    added = [later - earlier for earlier, later in pairwise(logged)]
    if not set(added) <= {0, 1}:
        raise InputError("Its undo steps do not lead to the present.")
    if not logged[-1] - logged[0] <= len(read["history"]) <= logged[-1]:
        raise InputError("Its history does not match its count of results.")
    as_read = ("real", "revision", "salt", "undone", "recent_offers")
    state = TableState(
        seed,
        now,
        earlier=[
            attrs.evolve(step, is_logged=bool(count))
            for step, count in zip(steps, added, strict=True)
        ],
        finished=list(read["history"]),
        unopened=unopened,
        times_waited=read["waits"],
        **{name: read[name] for name in as_read},
    )
    state.limit_log(read["history_limit"])
    return state


def _read_undo_steps(
    seed: str, now: Position, saved: tuple[dict[str, Any], ...], rules: Rules, known: Known
) -> tuple[tuple[object, ...], list[UndoStep]]:
    """Read back from the present. Return the oldest steps that cannot be opened, and the rest."""
    steps: list[UndoStep] = []
    for index in reversed(range(len(saved))):
        data, later = dict(saved[index]), steps[0].position if steps else now
        read_step = functools.partial(_read_step, seed, later.rules, later)
        if "rules" in data:  # This step is from before a change of rules, and is written in full.
            try:
                earlier_rules = _read_rules(data.pop("rules"), rules, known)
            except SaveError:  # Play can go on without those rules. Only undo needs them.
                return saved[: index + 1], steps
            read_step = functools.partial(_read_step, seed, earlier_rules, None)
        steps.insert(0, within(f"undo[{index}]", read_step, data))
    return (), steps


def _read_step(seed: str, rules: Rules, later: Position | None, data: dict[str, Any]) -> UndoStep:
    played = within("played", optional(_read_played), data.pop("played", None))
    return UndoStep(_read_position(seed, rules, later, data), played)


def _read_played(data: object) -> Played:
    return Played(*row(any_text, any_text)(data))


def _read_seed(data: object) -> str:
    if not isinstance(data, str):
        raise InputError("It must be text.")  # Unquoted, as it may be most of the secret.
    return as_seed(data)


def _write_position(position: Position, later: Position | None) -> dict[str, Any]:
    """An undo step holds only what differs from the position after it, if their rules agree."""
    rules, piles, remembered = position.rules, position.piles, position.memory
    later = later if later and (later.rules is rules or later.rules == rules) else None
    known = _simple_fields(later)
    save: dict[str, Any] = {
        name: dict(value) if name in ("deeds", "in_secret") else value
        for name, value in _simple_fields(position).items()
        if later is None or value != known[name]
    }
    if later is None:
        save["rules"] = text.with_standard_numbers(json.dumps(rules.to_dict()))
    if changed := piles.differences(later and later.piles):
        save["piles"] = {pile: list(map(str, cards)) for pile, cards in changed.items()}
    if later is None or remembered != later.memory:
        save["memory"] = [
            {"rule": rule, "player": player, "key": results.LABEL.write(key), "json": value}
            for (rule, player, key), value in sorted(remembered.items(), key=repr)
        ]
    if later is None or position.waiting is not None:
        save["pending"] = position.waiting and results.write(position.waiting)
    if replay := position.replay:
        save["replay"] = results.write_replay(replay, _write_position(replay.start, position))
    return save


def _read_players(data: object) -> tuple[str, ...]:
    # A player from an older release may have the name that now stands for the host.
    return distinct_names(checks.instance(data, list, "It", "a list"))


def _pairs(key: Reader[str], value: Reader[object]) -> Reader[tuple[tuple[str, object], ...]]:
    return lambda data: tuple(sorted((key(k), value(v)) for k, v in an_object(data).items()))


# The fields of a Turn, and the lobby.
_SIMPLE: dict[str, Reader[Any]] = {
    "players": _read_players,
    **dict.fromkeys(("next_seat", "pulls", "rolls"), number(0)),
    "deeds": _pairs(slug, number(1)),
    **dict.fromkeys(("corrections", "earlier_pulls"), number(0)),
    "out": each(results.read_player, text.LARGEST_SAVE),
    "set_up_at": optional(number(0)),
    "in_deeds": number(0),
    "had_own_luck": each(slug, text.LARGEST_SAVE),
    "in_secret": _pairs(any_text, number(1)),
    "lobby": optional(each(slug, limits.RULES)),
}
_POSITION = _SIMPLE | dict.fromkeys(("piles", "memory", "pending", "replay"), anything)


def _simple_fields(position: Position | None) -> dict[str, Any]:
    if position is None:
        return {}
    return position.turn._asdict() | {"lobby": position.lobby}


def _read_position(seed: str, rules: Rules, later: Position | None, data: object) -> Position:
    read = fields(
        data, _POSITION, [*_SIMPLE, "piles", "memory", "pending"] if later is None else ()
    )
    simple = _simple_fields(later) | read
    turn = Turn(**{name: simple[name] for name in Turn._fields})
    within("next_seat", number(0, len(turn.players)), turn.next_seat)
    within("earlier_pulls", number(0, turn.pulls), turn.earlier_pulls)
    piles, remembered = (later.piles, later.memory) if later else (None, {})
    if "piles" in read:
        reader = functools.partial(_read_piles, rules.pack, turn.players, piles)
        piles = within("piles", reader, read["piles"])
    if "memory" in read:
        one = functools.partial(_read_remembered, rules)
        remembered = dict(within("memory", each(one, limits.MEMORY_KEYS), read["memory"]))
    assert piles is not None
    if later is not None and turn.players != later.turn.players:
        for pile in piles.contents():
            rules.pack.pile(pile, turn.players)
    position, replay = Position(rules, turn, piles, remembered, lobby=simple["lobby"]), None
    if (pending := read.get("pending")) is None:
        return position
    if "replay" in read:
        start = functools.partial(_read_start, seed, position)
        replay = within(
            "replay", functools.partial(results.read_replay, seed, start), read["replay"]
        )
    pending = within(
        "pending", lambda saved: results.read_waiting(saved, rules, turn, replay), pending
    )
    return position._replace(waiting=pending, replay=replay)


def _read_start(seed: str, later: Position, data: object) -> Position:
    if "replay" in an_object(data):
        raise InputError("A replay cannot start in the middle of another.")
    start = _read_position(seed, later.rules, later, data)
    if start.turn.logged != later.turn.logged:
        raise InputError("It does not lead to the present.")
    return start


def _read_piles(pack: Pack, players: tuple[str, ...], later: Piles | None, data: object) -> Piles:
    piles, seen = later or Piles(pack), set()
    read_cards = each(one_of(pack.by_spelling), limits.CARDS)
    for name, spelt in an_object(data).items():
        pile = pack.pile(name, players)
        cards = within(pile, read_cards, spelt)
        for card in cards:
            if card in seen:
                raise InputError(f"{card} is there twice.")
            seen.add(card)
        piles = piles.moved(cards, pile)
    if later is None and len(seen) < len(pack.cards):
        raise InputError(f"{min(set(pack.cards) - seen)} is missing.")
    return piles


def _read_remembered(rules: Rules, data: object) -> tuple[Key, str]:
    readers = {"rule": anything, "player": optional(results.read_player), "key": results.LABEL.read}
    read = fields(data, readers | {"json": _read_value})
    within("rule", one_of(rules.by_name), read["rule"])
    return (read["rule"], read["player"], read["key"]), read["json"]


def _read_value(data: object) -> str:
    value = any_text(data)
    try:
        return memory.encode(memory.from_plain(json.loads(value)))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"No rule could have remembered {checks.show(value)}.") from None
