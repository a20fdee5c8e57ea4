"""How the value of an option or a counter is written as text, and read back."""

from __future__ import annotations

import json
import re
from typing import Any

FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def literal(typed: str) -> object:
    """Read a word as a flag, None or a number if it is one, and otherwise as text."""
    if typed.lower() in (*FLAGS, "none"):
        return FLAGS.get(typed.lower())
    if re.fullmatch(r"[-+]?\d{1,400}", typed):
        return int(typed)
    is_number = len(typed) <= 500 and re.fullmatch(
        r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", typed, re.I
    )
    return float(typed) if is_number else str.__str__(typed)


def write_value(value: object) -> str:
    """Write an option's value as the notation reads it."""
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(write_value, value))}]"
    if not isinstance(value, str):
        return str(value).lower()
    if re.fullmatch(r"[^\W\d_]+", value) and literal(value) == value:
        return value
    return json.dumps(value, ensure_ascii=not value.isprintable())


def in_words(value: object) -> str:
    """Write a counter's value for people, with no quotes, and brackets only around inner lists."""

    def part(item: object) -> str:
        return f"({in_words(item)})" if item and isinstance(item, list | dict) else in_words(item)

    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or value in ("", [], {}):
        return "none"
    if isinstance(value, dict):
        return ", ".join(f"{key} {part(item)}" for key, item in value.items())
    return ", ".join(map(part, value)) if isinstance(value, list) else str(value)


def as_json(value: object) -> Any:
    """Turn the tuples in a value into lists."""
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    return list(map(as_json, value)) if isinstance(value, tuple) else value
