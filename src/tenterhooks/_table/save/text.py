"""The text of a save: its size limit, its canonical JSON and its checksum."""

from __future__ import annotations

import hashlib
import json
import re
import unicodedata
from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any, cast

from ...errors import InputTypeError, SaveError

LARGEST_SAVE = 100_000_000

# One ASCII text for one content, however a database has reordered or spaced it.
canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False).encode

_SIGNED = re.compile(r'\{"checksum":"([0-9a-f]{16})",')


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def signed(parts: Mapping[str, str]) -> str:
    """Join fields that are already JSON into a save, with its checksum in front."""
    text = "{" + ",".join(f'"{key}":{parts[key]}' for key in sorted(parts)) + "}"
    text = f'{{"checksum":"{checksum(text)}",{text[1:]}'
    if len(text) > LARGEST_SAVE:
        raise SaveError(
            f"This save would be over {LARGEST_SAVE:,} characters, and could not be opened.",
            advice="Set table.history_limit, and save again.",
        )
    return text


def parse(given: object) -> tuple[dict[str, Any], bool]:
    """Parse a save. Also say whether its text is exactly what its checksum was made from."""
    if not isinstance(given, str | bytes | bytearray):
        raise InputTypeError(f"A save must be JSON text or bytes, not a {type(given).__name__}.")
    if len(given) > LARGEST_SAVE:
        raise SaveError(f"A save is at most {LARGEST_SAVE:,} characters.")
    try:
        text = given if isinstance(given, str) else given.decode(json.detect_encoding(given))
        text = text.lstrip("\ufeff").strip()
        head = _SIGNED.match(text)
        intact = head is not None and head[1] == checksum("{" + text[head.end() :])
        is_junk = text.startswith("[") or (not intact and _is_junk(text))
        save = None if is_junk else json.loads(text)
    except RecursionError:
        raise SaveError("This save is damaged: it is nested too deeply.") from None
    except MemoryError:
        raise SaveError("This save is too large for the memory that is free.") from None
    except ValueError as error:
        raise SaveError(f"This save is cut short or is not JSON: {error}.") from None
    if not isinstance(save, dict):
        raise SaveError(
            "This is not a Tenterhooks save: it is not a JSON object that holds a game."
        )
    return save, intact


def _is_junk(text: str) -> bool:
    """Say, without parsing it, whether text has far more values than a real save could."""
    if len(text) < 1_000_000:
        return False
    values = 1_000_000 + 2_000 * text.count('"events"')
    return _has_over(text, [",", "[", "{"], values) or _has_over(text, ["{}"], 10_000)


def _has_over(text: str, marks: list[str], most: int) -> bool:
    """Say whether text has more than ``most`` of these marks outside its strings."""
    if sum(map(text.count, marks)) <= most:
        return False
    mark = "|".join(map(re.escape, marks))
    found = re.finditer(rf'"(?:[^"\\]++|\\.)*+"?|({mark})', text)
    return next(islice((it for it in found if it[1]), most, None), None) is not None


def same_in_any_language(data: Any) -> Any:
    """Write numbers as JavaScript would, which turns 1.0 into 1 and 1e20 into digits."""
    return _mapped(
        data, lambda it: float(it) if type(it) is int and 2**53 <= abs(it) <= 1e300 else _whole(it)
    )


def with_whole_numbers(save: dict[str, Any]) -> dict[str, Any]:
    """Turn ``2.0`` back into ``2``, for a save that went through a program with only floats."""
    try:
        return cast(dict[str, Any], _mapped(save, _whole))
    except RecursionError:
        raise SaveError("This save is damaged: it is nested too deeply.") from None


def normalised(save: dict[str, Any], form: Any) -> dict[str, Any]:
    """Put all of a save's text into one Unicode normal form."""

    def normalise(value: object) -> object:
        return unicodedata.normalize(form, value) if isinstance(value, str) else value

    return cast(dict[str, Any], _mapped(save, normalise))


def _whole(value: Any) -> Any:
    return (
        int(value) if type(value) is float and value.is_integer() and abs(value) < 2**53 else value
    )


def _mapped(data: Any, change: Callable[[Any], Any]) -> Any:
    """Apply a function to every key and plain value in some JSON data."""
    if isinstance(data, dict):
        return {change(key): _mapped(value, change) for key, value in data.items()}
    return [_mapped(item, change) for item in data] if isinstance(data, list) else change(data)
