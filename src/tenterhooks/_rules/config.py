"""Reads rules files, which are TOML.

It copes with what editors and web pages do to text, such as other encodings, other line endings and
no-break spaces.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Mapping
from typing import Any

from .. import _checks as checks
from ..errors import InputTypeError, RulesError
from .order import check_count
from .rule import with_known_keys

LARGEST_FILE = 100_000
MOST_KEY_PARTS = 32

# The rules that are on if a file lists none.
STANDARD = ("ace-redraw", "zero-dice-fail")

_SETTINGS = ("fail_on", "rules")

# Comments and strings. Closing quotes are optional, or each quote of an unclosed string would
# start a new scan.
_FREE_TEXT = "|".join(
    [
        "#.*",
        r'"""(?s:.*?)(?:"""|\Z)',
        r"'''(?s:.*?)(?:'''|\Z)",
        r'"(?:\\.|[^"\\\n])*"?',
        "'[^'\n]*'?",
    ]
)


def read_toml(path: str | os.PathLike[str]) -> dict[str, Any]:
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"A rules file must be a path, not {checks.show(path)}.")
    try:
        with open(path, "rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except (OSError, ValueError) as error:
        raise RulesError(f"Cannot be read: {getattr(error, 'strerror', None) or error}.") from None
    if len(data) > LARGEST_FILE:
        raise RulesError(f"A rules file is at most {LARGEST_FILE:,} bytes.")
    # A file in an old code page is safe to read if its odd bytes are all in comments.
    text = data.decode(json.detect_encoding(data), "replace")
    text = re.sub("\r{1,2}\n|\r", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
    for number, line in enumerate(_uncommented(text).splitlines(), 1):
        if "\ufffd" in line:
            raise RulesError(f"Line {number} is not UTF-8. Save the file as UTF-8.")
    return parse(text)


def _uncommented(text: str) -> str:
    return re.sub(_FREE_TEXT, lambda found: "" if found[0][0] == "#" else found[0], text)


def parse(text: str) -> dict[str, Any]:
    import tomllib

    # Text pasted from a web page has no-break spaces. Those inside quotes are the user's own.
    text = re.sub(f"({_FREE_TEXT})|\xa0", lambda found: found[1] or " ", text)
    # tomllib's time grows with the square of a dotted key's length, up to most of a minute.
    pieces = re.split("[\n=,]", re.sub(_FREE_TEXT, "", text))
    if any(piece.count(".") >= MOST_KEY_PARTS for piece in pieces):
        raise RulesError(f"A dotted key has at most {MOST_KEY_PARTS} parts.")
    try:
        parsed = tomllib.loads(text + "\n")
    except RecursionError:
        raise RulesError("It is nested too deeply to be a rules file.") from None
    except ValueError as error:
        lines = text.rstrip("\n").split("\n")
        found = re.search(r"at line (\d+)", str(error))
        number = min(int(found[1]), len(lines)) if found else len(lines)
        fault = str(error).partition(" (at ")[0]
        raise RulesError(
            f"This is not TOML, at line {number}: {checks.show(lines[number - 1])}. {fault}."
        ) from None
    if not parsed:  # An empty file is more likely a failed copy than a choice.
        raise RulesError("It is empty. For the bare core, write the line [rules].")
    return parsed


def read(
    data: object, make: Callable[[str, Mapping[str, Any]], object]
) -> tuple[list[object], dict[str, Any]]:
    """Build the rules that a mapping lists, using ``make``. Return them and the other settings."""
    settings = with_known_keys(_mapping(data, "The rules"), _SETTINGS, "The rules")
    for key in settings:
        if key not in _SETTINGS:
            raise RulesError(
                f"There is no setting {checks.show(key)}. {checks.nearest(key, _SETTINGS)} "
                "A rule is switched on with a line such as [rules.reseed]."
            )
    listed = _mapping(settings.pop("rules", {name: {} for name in STANDARD}), '"rules"')
    check_count(len(listed))
    rules = []
    for name, options in listed.items():
        try:
            rules.append(make(name, _mapping(options, checks.show(name))))
        except InputTypeError:
            if "failon" not in map(checks.normalised, options):
                raise
            raise RulesError("Put fail_on at the top, above the first [rules...] line.") from None
    return rules, settings


def _mapping(data: object, what: str) -> Mapping[str, Any]:
    if not isinstance(data, Mapping) or not all(isinstance(key, str) for key in data):
        raise RulesError(
            f"{what} must be a table of names, not {checks.show(data)}. Switch a rule on with a "
            "line such as [rules.reseed], and put its options below."
        )
    return data
