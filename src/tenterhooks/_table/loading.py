"""Opening a save. It is data and nothing more: nothing that it names is run or imported."""

from __future__ import annotations

import functools
import json
from itertools import pairwise
from typing import Any

from .._core import checks, limits, memory
from .._core.errors import InputError, InputTypeError, RulesError, SaveError, TenterhooksError
from .._core.ruleset import RuleSet
from .._rules import installed, reading
from .._rules.declaring import declaration
from .._rules.files import encoding_of
from .._rules.rules import Rules
from .chance import as_seed
from .fields import Damage, an_object, anything, each, fields, line, number, optional, within
from .loading_results import ResultReader
from .position import Position, as_players
from .record import UNDO_DEPTH, Record, as_history_limit
from .saving import FORMAT, LARGEST_SAVE, canonical, checksum


def load(text: object, rules: Rules | None) -> Record:
    save = _parse(text)
    version = save.get("format")
    if type(version) is not int or version < 1:
        raise SaveError(f'This is no Tenterhooks save: its "format" is {checks.show(version)}.')
    if version > FORMAT:
        raise SaveError(
            f"This save is in format {checks.show(version)}, newer than the {FORMAT} that this "
            "release reads. Upgrade Tenterhooks."
        )
    signed, signature = "checksum" in save, save.pop("checksum", None)
    try:
        record = _record(save, _rules(save.get("rules"), rules))
    except Damage as damage:
        raise SaveError(f"This save is damaged at {damage.path[1:]}: {damage.fault}") from None
    except InputError as error:
        raise SaveError(f"This save is damaged: {error}") from None
    # Last, since the checks above can say what is wrong and this can only say that something is.
    if signed and signature != checksum(canonical(save)):
        raise SaveError(
            "This save is damaged: it does not match its checksum. If it was edited on purpose, "
            'delete its "checksum" field.'
        )
    return record


def _parse(text: object) -> dict[str, Any]:
    if not isinstance(text, str | bytes | bytearray):
        raise InputTypeError(f"A save must be JSON text or bytes, not a {type(text).__name__}.")
    if len(text) > LARGEST_SAVE:
        raise SaveError(f"A save is at most {LARGEST_SAVE:,} characters.")
    try:
        if not isinstance(text, str):
            text = text.decode(encoding_of(bytes(text[:4])))
        save = json.loads(text.lstrip("\ufeff"))
    except RecursionError:
        raise SaveError("This save is damaged: it is nested too deeply.") from None
    except ValueError as error:
        raise SaveError(f"This save is cut short or is not JSON: {error}.") from None
    if not isinstance(save, dict):
        raise SaveError("This is not a Tenterhooks save: it is not a JSON object.")
    return save


def _rules(saved: object, given: Rules | None) -> Rules:
    classes = {} if given is None else {declaration(rule).name: type(rule) for rule in given}

    def find(name: str) -> type:
        if given is None:
            try:
                return installed.find(name)
            except RulesError as error:
                raise RulesError(
                    f"{error} For rules that are not installed, pass rules=."
                ) from None
        if name not in classes:
            raise RulesError(f"The rules given do not match: they lack {checks.show(name)}.")
        return classes[name]

    try:
        rules, settings = reading.read(
            fields(saved, {"fail_on": anything, "rules": anything}), find
        )
        fail_on = checks.whole(settings["fail_on"], "fail_on", 2, 10)
        found = _shared(tuple(rules), fail_on)
    except TenterhooksError as error:
        raise SaveError(f"This save's rules cannot be used. {error}") from error.__cause__
    if given is not None and found != given:
        raise SaveError(f"The rules given do not match. The save has: {found}. Given: {given}.")
    return found if given is None else given


@functools.lru_cache(maxsize=64)
def _shared(rules: tuple[object, ...], fail_on: int) -> Rules:
    """A host that opens many saves mostly opens the same rules."""
    return Rules(*rules, fail_on=fail_on)


def _record(save: dict[str, Any], rules: Rules) -> Record:
    results = ResultReader(rules._set)
    position = functools.partial(_position, rules._set, results)
    read = fields(
        save,
        {
            "format": anything,
            "rules": anything,
            "seed": _seed,
            "waits": number(0),
            "history_limit": as_history_limit,
            "now": position,
            "undo": each(position, UNDO_DEPTH),
            "history": each(results.stood, LARGEST_SAVE),
        },
    )
    stood = [position.pulls + position.rolls for position in (*read["undo"], read["now"])]
    if any(later - earlier not in (0, 1) for earlier, later in pairwise(stood)):
        raise InputError("Its undo steps do not lead to the present.")
    if not stood[-1] - stood[0] <= len(read["history"]) <= stood[-1]:
        raise InputError("Its history does not match its count of pulls and rolls.")
    return Record(
        rules,
        read["seed"],
        read["now"],
        history_limit=read["history_limit"],
        earlier=read["undo"],
        results=read["history"],
        waits=read["waits"],
    )


def _seed(data: object) -> str:
    if not isinstance(data, str):
        raise InputError("It must be text.")
    return as_seed(data)


def _position(rules: RuleSet, results: ResultReader, data: object) -> Position:
    players = within("players", _players, an_object(data).get("players"))
    read = fields(
        data,
        {
            "players": anything,
            "next_seat": number(0, len(players)),
            "pulls": number(0),
            "rolls": number(0),
            "piles": lambda data: _piles(rules, results, players, data),
            "memory": each(lambda data: _remembered(results, players, data), limits.MEMORY_KEYS),
            "pending": optional(lambda data: results.waiting(data, players)),
        },
    )
    waiting = read["pending"]
    if waiting and waiting.action.number != read[f"{waiting.action.kind}s"] + 1:
        raise InputError(f"The pending {waiting.action.kind} is not the next one.")
    return Position(
        players,
        read["next_seat"],
        read["piles"],
        dict(read["memory"]),
        read["pulls"],
        read["rolls"],
        waiting,
    )


def _players(data: object) -> tuple[str, ...]:
    return as_players(checks.instance(data, list, "It", "a list"))


def _piles(
    rules: RuleSet, results: ResultReader, players: tuple[str, ...], data: object
) -> dict[str, int]:
    pack, seen = rules.pack, 0
    piles: dict[str, int] = {}
    for name, cards in an_object(data).items():
        pile = pack.pile(name, players)
        for card in within(pile, each(results.card, limits.CARDS), cards):
            if seen & (bit := pack.bit[card]):
                raise InputError(f"{card} is there twice.")
            seen |= bit
            piles[pile] = piles.get(pile, 0) | bit
    if seen != pack.everything:
        raise InputError(f"{pack.unpack(pack.everything ^ seen)[0]} is missing.")
    return piles


def _remembered(
    results: ResultReader, players: tuple[str, ...], data: object
) -> tuple[memory.Key, str]:
    player = optional(lambda name: checks.seated(name, players))
    read = fields(data, {"rule": results.rule, "player": player, "key": line, "json": _value})
    return (read["rule"], read["player"], read["key"]), read["json"]


def _value(data: object) -> str:
    text = checks.instance(data, str, "It", "text")
    try:
        return memory.encode(memory.from_plain(json.loads(text)))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"No rule could have remembered {checks.show(text)}.") from None
