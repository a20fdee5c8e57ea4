"""Writing a save."""

from __future__ import annotations

import hashlib
import json
from typing import Any

from .._core.actions import RollAction, Ruling
from .._core.errors import SaveError
from .._core.piles import Pack
from .position import Position, Waiting
from .record import Record

FORMAT = 1
LARGEST_SAVE = 100_000_000

# One ASCII text for one content, however a database has reordered or spaced it.
canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False).encode


def dump(record: Record) -> str:
    pack = record.rules._set.pack
    save = {
        "format": FORMAT,
        "rules": record.rules.to_dict(),
        "seed": record.seed,
        "waits": record.waits,
        "history_limit": record.history_limit,
        "now": _position(record.now, pack),
        "undo": [_position(position, pack) for position in record.earlier],
    }
    parts = {key: canonical(value) for key, value in save.items()}
    # One at a time: held all at once, a long history's dicts keep the garbage collector busy.
    parts["history"] = f"[{','.join(canonical(result.to_dict()) for result in record.results)}]"
    text = "{" + ",".join(f'"{key}":{parts[key]}' for key in sorted(parts)) + "}"
    text = f'{{"checksum":"{checksum(text)}",{text[1:]}'
    if len(text) > LARGEST_SAVE:
        raise SaveError(
            f"This save would be over {LARGEST_SAVE:,} characters, and could not be opened. "
            "Set table.history_limit, and save again."
        )
    return text


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _position(position: Position, pack: Pack) -> dict[str, Any]:
    remembered = sorted(position.memory.items(), key=lambda item: repr(item[0]))
    return {
        "players": list(position.players),
        "next_seat": position.seat,
        "pulls": position.pulls,
        "rolls": position.rolls,
        "piles": {
            pile: list(map(str, pack.unpack(cards)))
            for pile, cards in position.piles.items()
            if cards
        },
        "memory": [
            {"rule": rule, "player": player, "key": key, "json": text}
            for (rule, player, key), text in remembered
        ],
        "pending": position.waiting and _waiting(position.waiting),
    }


def _waiting(waiting: Waiting) -> dict[str, Any]:
    action, result = waiting
    if not isinstance(action, RollAction):
        return result.to_dict()
    in_play = {
        "pool": [shape._asdict() for shape in action.pool],
        "cut": action.cut,
        "at_best": _ruling(action.at_best),
        "becomes": _ruling(action.becomes),
    }
    return result.to_dict() | {"in_play": in_play}


def _ruling(ruling: Ruling | None) -> dict[str, Any] | None:
    return ruling and {"outcome": ruling.outcome.name.lower(), "rule": ruling.rule}
