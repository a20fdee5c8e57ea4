"""The text of a save: its size limit, its canonical JSON and its checksum."""

from __future__ import annotations

import hashlib
import json
import unicodedata
from decimal import Decimal
from typing import Any

from ...errors import InputTypeError, SaveError

LARGEST_SAVE = 100_000_000


def written(save: dict[str, Any]) -> str:
    """Write a save as ASCII, with its checksum."""
    text = _json(save | {"checksum": checksum(save)}, ensure_ascii=True)
    if len(text) > LARGEST_SAVE:
        raise SaveError(
            f"This save would be over {LARGEST_SAVE:,} characters, and could not be opened.",
            advice="Set table.history_limit, and save again.",
        )
    return text


def checksum(save: dict[str, Any]) -> str:
    """Hash a save's one canonical form, which survives its being stored by another program.

    Keys are sorted, and text is decomposed as by NFD. The seed is escaped instead, because a seed
    that has been normalised gives another game.
    """
    text = _json(save | {"seed": ascii(save["seed"])}, ensure_ascii=False)
    if not unicodedata.is_normalized("NFD", text):  # Decomposed keys may sort in another order.
        text = _json(json.loads(unicodedata.normalize("NFD", text)), ensure_ascii=False)
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]


def parse(given: object) -> dict[str, Any]:
    if not isinstance(given, str | bytes | bytearray):
        raise InputTypeError(f"A save must be JSON text or bytes, not a {type(given).__name__}.")
    if len(given) > LARGEST_SAVE:
        raise SaveError(f"A save is at most {LARGEST_SAVE:,} characters.")
    try:
        save = with_standard_numbers(given.lstrip("\ufeff") if isinstance(given, str) else given)
    except RecursionError:
        raise SaveError("This save is damaged: it is nested too deeply.") from None
    except UnicodeDecodeError as error:
        raise SaveError(f"This save is not UTF-8, at byte {error.start:,}.") from None
    except ValueError as error:
        raise SaveError(f"This save is cut short or is not JSON: {error}.") from None
    if not isinstance(save, dict):
        raise SaveError("This is not a Tenterhooks save: it is not a JSON object.")
    return save


def with_standard_numbers(text: str | bytes | bytearray) -> Any:
    """Parse JSON in which another program may have written ``2.0`` for ``2``, or the reverse."""
    return json.loads(text, parse_float=_number)


def _number(text: str) -> float:
    # A large number keeps its shortest digits, which is how JavaScript writes it.
    return int(Decimal(repr(number))) if (number := float(text)).is_integer() else number


def _json(data: object, *, ensure_ascii: bool) -> str:
    return json.dumps(
        data, ensure_ascii=ensure_ascii, sort_keys=True, separators=(",", ":"), check_circular=False
    )
