"""Writes a table's history as a save, and reads one back with every part checked."""

from __future__ import annotations

import contextlib
import functools
import json
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from ... import _checks as checks
from ... import _limits as limits
from ..._advice import reworded
from ..._core.deck import Pack
from ..._core.play import Key
from ..._rules import config, discovery
from ..._rules.declaration import declaration
from ..._rules.discovery import Known
from ..._rules.options import Converted
from ..._rules.rule import build
from ..._rules.rules import Rules
from ...errors import InputError, RulesError, SaveError, TenterhooksError
from .. import memory
from ..chance import as_seed
from ..history import UNDO_DEPTH, History, as_history_limit
from ..piles import Piles
from ..position import Position, as_players
from ..turn import Turn
from . import results, text
from .fields import Damage, an_object, anything, each, fields, line, number, one_of, slug, within
from .upgrade import fill_in_from_log, upgrade

FORMAT = 3


def dump(history: History) -> str:
    positions = [*history.earlier, history.now]
    save = {
        "format": FORMAT,
        "rules": text.same_in_any_language(history.rules.to_dict()),
        "seed": history.seed,
        "waits": history.waits,
        "recent_offers": history.recent_offers,
        "history_limit": history.history_limit,
        "now": _write_position(history.now, None),
        "undo": [_write_position(*pair) for pair in pairwise(positions)],
    }
    parts = {key: text.canonical(value) for key, value in save.items()}
    # Encode in batches. Holding all of a long history's lists at once slows the garbage collector.
    runs = (history.stood[at : at + 100] for at in range(0, len(history.stood), 100))
    written = (text.canonical(list(map(results.write, run)))[1:-1] for run in runs)
    return text.signed(parts | {"history": f"[{','.join(written)}]"})


def load(given: object, rules: Rules | None, known: Known) -> History:
    save, intact = text.parse(given)
    try:
        return _load(save, intact, rules, known)
    except SaveError:
        # A program may have normalised the text. If undoing that restores the checksum, it did.
        for form in () if intact or "checksum" not in save else ("NFC", "NFD"):
            with contextlib.suppress(SaveError, RecursionError):
                return _load(text.normalised(save, form), False, rules, known)
        raise


def _load(given: dict[str, Any], intact: bool, rules: Rules | None, known: Known) -> History:
    written = {key: value for key, value in given.items() if key != "checksum"}
    save = written if intact else text.with_whole_numbers(written)
    version = save.get("format")
    if type(version) is not int or version < 1:
        raise SaveError(f'This is no Tenterhooks save: its "format" is {checks.show(version)}.')
    if version > FORMAT:
        raise SaveError(
            f"This save is in format {checks.show(version)}, newer than the {FORMAT} that this "
            "release reads. Upgrade Tenterhooks."
        )
    try:
        history = _read_record(upgrade(save), _read_rules(save.get("rules"), rules, known))
    except Damage as damage:
        raise SaveError(f"This save is damaged at {damage.path[1:]}: {damage.fault}") from None
    except InputError as error:
        raise SaveError(f"This save is damaged: {error}") from None
    # The checksum is tested last, because the checks above give more useful errors.
    if version < 3:
        fill_in_from_log(history)
    is_signed = not intact and "checksum" in given
    if is_signed and given["checksum"] not in _checksums(written, save, history.rules):
        raise SaveError(
            "This save is damaged: it does not match its checksum. Something has changed a value, "
            "or normalised the Unicode of only some names. If it was edited on purpose, delete its "
            '"checksum" field.'
        )
    return history


def _checksums(written: dict[str, Any], save: dict[str, Any], rules: Rules) -> Iterator[str]:
    """Yield the checksums that the save could have had before its numbers were rewritten."""
    saved = text.same_in_any_language(save["rules"])
    yield text.checksum(text.canonical(save | {"rules": saved}))
    yield text.checksum(text.canonical(written))
    # Format 1 kept the point of a whole float, and only the rules know which those were.
    for name, options in rules.to_dict()["rules"].items():
        theirs = saved["rules"].get(name, {})
        theirs |= {key: it for key, it in options.items() if key in theirs and theirs[key] == it}
    yield text.checksum(text.canonical(save | {"rules": saved}))


def _read_rules(saved: object, given: Rules | None, known: Known) -> Rules:
    classes = {} if given is None else {declaration(rule).name: type(rule) for rule in given}

    def make(name: str, options: Mapping[str, Any]) -> object:
        if given is not None and name not in classes:
            raise RulesError(f"The rules given do not match: they lack {checks.show(name)}.")
        try:
            cls = classes.get(name) or discovery.find(name, known)
        except RulesError as error:
            advice = "For rules that are not installed, pass rules= or known=."
            raise RulesError(str(error), advice=advice, remedy="give-rules", rule=name) from None
        return build(cls, {key: Converted(value) for key, value in options.items()})

    try:
        rules, settings = config.read(fields(saved, {"fail_on": anything, "rules": anything}), make)
        found = _shared(tuple(rules), checks.whole(settings["fail_on"], "fail_on", 2, 10))
    except TenterhooksError as error:
        raise reworded(error, SaveError, "This save's rules cannot be used. ") from error.__cause__
    if given is not None and found != given:
        raise SaveError(f"The rules given do not match. The save has: {found}. Given: {given}.")
    return found if given is None else given


@functools.lru_cache(maxsize=64)
def _shared(rules: tuple[object, ...], fail_on: int) -> Rules:
    """Build rules, cached because a host that opens many saves mostly opens the same rules."""
    return Rules(*rules, fail_on=fail_on)


def _read_record(save: dict[str, Any], rules: Rules) -> History:
    readers = dict.fromkeys(("format", "rules", "now"), anything) | {
        "seed": _read_seed,
        "waits": number(0),
        "recent_offers": number(0),
        "history_limit": as_history_limit,
        "undo": each(anything, UNDO_DEPTH),
        "history": each(results.read_stood, text.LARGEST_SAVE),
    }
    read = fields(save, readers)
    positions = [within("now", functools.partial(_read_position, rules, None), read["now"])]
    for at, data in reversed(list(enumerate(read["undo"]))):
        earlier = functools.partial(_read_position, rules, positions[0])
        positions.insert(0, within(f"undo[{at}]", earlier, data))
    stood = [position.turn.results for position in positions]
    if any(later - earlier not in (0, 1) for earlier, later in pairwise(stood)):
        raise InputError("Its undo steps do not lead to the present.")
    if not stood[-1] - stood[0] <= len(read["history"]) <= stood[-1]:
        raise InputError("Its history does not match its count of results.")
    *undo, now = positions
    counts = read["waits"], read["recent_offers"]
    return History(rules, read["seed"], now, read["history_limit"], undo, read["history"], *counts)


def _read_seed(data: object) -> str:
    if not isinstance(data, str):
        raise InputError("It must be text.")  # Unquoted, as it may be most of the secret.
    return as_seed(data)


def _write_position(position: Position, later: Position | None) -> dict[str, Any]:
    """An undo step holds only what differs from the position after it."""
    turn, piles, remembered, waiting = position
    save: dict[str, Any] = {
        name: dict(turn.deeds) if name == "deeds" else value
        for at, (name, value) in enumerate(zip(_TURN, turn, strict=True))
        if later is None or value != later.turn[at]
    }
    if changed := piles.differences(later and later.piles):
        save["piles"] = {pile: list(map(str, cards)) for pile, cards in changed.items()}
    if later is None or remembered != later.memory:
        save["memory"] = [
            {"rule": rule, "player": player, "key": key, "json": value}
            for (rule, player, key), value in sorted(remembered.items(), key=repr)
        ]
    if later is None or waiting is not None:
        save["pending"] = waiting and results.write(waiting)
    return save


def _read_players(data: object) -> tuple[str, ...]:
    return as_players(data) if checks.instance(data, list, "It", "a list") else ()


def _read_deeds(data: object) -> tuple[tuple[str, int], ...]:
    return tuple(sorted((slug(name), number(1)(count)) for name, count in an_object(data).items()))


# In the order of Turn's fields.
_TURN = {"players": _read_players, "next_seat": number(0), "pulls": number(0), "rolls": number(0)}
_TURN |= {"deeds": _read_deeds, "corrections": number(0), "earlier_pulls": number(0)}
_TURN |= {"out": each(line, text.LARGEST_SAVE)}
_POSITION = _TURN | dict.fromkeys(("piles", "memory", "pending"), anything)


def _read_position(rules: Rules, later: Position | None, data: object) -> Position:
    read = fields(data, _POSITION, None if later is None else ())
    turn = Turn._make(map(read.get, _TURN, later.turn if later else _TURN))
    within("next_seat", number(0, len(turn.players)), turn.seat)
    within("earlier_pulls", number(0, turn.pulls), turn.earlier_pulls)
    piles, remembered = (later.piles, later.memory) if later else (None, {})
    if "piles" in read:
        reader = functools.partial(_read_piles, rules.pack, turn.players, piles)
        piles = within("piles", reader, read["piles"])
    if "memory" in read:
        one = functools.partial(_read_remembered, rules, turn.players)
        remembered = dict(within("memory", each(one, limits.MEMORY_KEYS), read["memory"]))
    assert piles is not None
    if later is not None and turn.players != later.turn.players:
        for pile in piles.contents():
            rules.pack.pile(pile, turn.players)
        for _, player, _ in remembered:
            _seated(player, turn.players)
    if (pending := read.get("pending")) is not None:
        pending = within("pending", lambda it: results.read_waiting(it, rules, turn), pending)
    return Position(turn, piles, remembered, pending)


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


def _seated(player: object, players: tuple[str, ...]) -> str | None:
    return None if player is None else checks.seated(player, players)


def _read_remembered(rules: Rules, players: tuple[str, ...], data: object) -> tuple[Key, str]:
    read = fields(data, {"rule": anything, "player": anything, "key": line, "json": _read_value})
    within("rule", one_of(rules.by_name), read["rule"])
    return (read["rule"], _seated(read["player"], players), read["key"]), read["json"]


def _read_value(data: object) -> str:
    value = checks.instance(data, str, "It", "text")
    try:
        return memory.encode(memory.from_plain(json.loads(value)))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"No rule could have remembered {checks.show(value)}.") from None
