"""Describes rules as plain data, for settings screens, the command line and the rulebook."""

from __future__ import annotations

import inspect
import json
import re
from collections.abc import Iterable
from typing import Any

import attrs

from .._view.values import as_json
from ..data import OptionData, RuleData
from ..errors import RulesError
from . import discovery
from .declaration import Option, class_declaration, plain
from .rule import hookimpl_flags, members
from .schema import Schema, object_schema, option_schema

# The keywords of @th.rule, and the heading that each has in the rulebook.
DECLARED = {
    "needs": "Needs",
    "excludes": "Excludes",
    "before": "Runs before",
    "after": "Runs after",
    "overrides": "Overrides",
    "deeds": "Deeds",
    "piles": "Piles",
    "tags": "Tags",
    "reports": "Reports",
    "shares": "Shares",
    "shows": "Shows",
    "hides": "Hides",
}


def catalogue(*, known: Iterable[type] = ()) -> list[RuleData]:
    """Every installed rule as :ref:`plain JSON data <catalogue-format>`, for a settings screen.

    This imports them all. One that cannot be used is still listed, with its ``error``.

    :param known: Rule classes to list as well, though they are not installed.
    """
    entries, known = [], discovery.as_known(known)
    for found in discovery.installed(known, fresh=True):
        try:
            entry = rule_data(discovery.find(found.name, known))
        except RulesError as error:
            entry = _entry(found.name, "", [], {})
            entry["error"] = str(error)
        entry["origin"] = found.origin
        entries.append(entry)
    return entries


def rule_data(cls: type) -> RuleData:
    declared = class_declaration(cls)
    names = {key: list(getattr(declared, key)) for key in DECLARED}
    marked = ((name, hookimpl_flags(member)) for name, member in members(cls).items())
    if any(mark and "offer_deed" in (name, mark.get("specname")) for name, mark in marked):
        names["deeds"] = names["deeds"] or [declared.name]
    options = list(map(_option, declared.options.values()))
    entry = _entry(declared.name, inspect.cleandoc(cls.__doc__ or ""), options, names)
    properties = {
        option["name"]: option_schema(declared.options[option["name"]])
        | ({} if option["required"] else {"default": option["default"]})
        for option in options
    }
    entry["schema"] = object_schema(
        properties, (option["name"] for option in options if option["required"])
    )
    return entry


def _entry(name: str, text: str, options: list[OptionData], names: dict[str, Any]) -> RuleData:
    summary = " ".join(without_markup(text.partition("\n\n")[0]).split())
    entry: Any = {"name": name, "origin": "", "error": None, "summary": summary, "text": text}
    entry |= {"options": options, "schema": object_schema({})} | {
        key: names.get(key, []) for key in DECLARED
    }
    return entry  # type: ignore[no-any-return]


def without_markup(text: str) -> str:
    """Turn the reStructuredText that is usual in a rule's docstring into plain text."""
    text = re.sub(r"``(.+?)``|(?::\w+:)?`~?(.+?)(?:\s+<.*?>)?`_*", r'"\1\2"', text, flags=re.DOTALL)
    text = re.sub(r"(?<![\w*])(\*\*?)(\S[^*]*?)(?<=\S)\1(?!\w)", r"\2", text)
    return re.sub(r"(?m)^:([^:\n]+): ", r"\1: ", text)


def _option(option: Option) -> OptionData:
    field, annotation = option.field, option.annotation
    default: Any = field.default
    required = default is attrs.NOTHING
    if hasattr(default, "factory"):
        default = None if default.takes_self else default.factory()
    name = annotation.__name__ if isinstance(annotation, type) else str(annotation)
    name = re.sub(r"(?:\w+|<locals>)\.(?=[A-Za-z_<])|<\w+ '|'>", "", name)
    return {
        "name": option.name,
        "type": re.sub(r"^Optional\[(.*)\]$", r"\1 | None", name),
        "required": required,
        "default": None if required else as_json(plain(default)),
        "at_least": as_json(field.metadata.get("at_least")),
        "at_most": as_json(field.metadata.get("at_most")),
        "choices": _choices(option_schema(option)),
        "per": option.per,
        "doc": field.metadata.get("doc", ""),
    }


def _choices(schema: Schema) -> list[Any] | None:
    """Find the list of allowed values in a schema, or in the schema of its items or parts."""
    parts = [*schema.get("anyOf", ()), *filter(None, [schema.get("items")])]
    return schema.get("enum") or next(filter(None, map(_choices, parts)), None)


def default_in_words(option: OptionData) -> str:
    """Write an option's default as it would appear in a rules file."""
    if option["default"] is None:
        return "required" if option["required"] else "unset"
    return json.dumps(option["default"], ensure_ascii=False)


_TYPES_IN_WORDS = {"bool": "true or false", "int": "whole number", "float": "number", "str": "text"}


def values_in_words(option: OptionData) -> str:
    """Describe the values that an option takes."""
    kind = option["type"].removesuffix(" | None")
    words = [_TYPES_IN_WORDS.get(kind, kind)]
    low, high = option["at_least"], option["at_most"]
    if low is not None and high is not None:
        words.append(f"{low} to {high}")
    elif low is not None or high is not None:
        words.append(f"at least {low}" if high is None else f"at most {high}")
    if option["per"]:
        words.append(f"may be set for one {option['per']}")
    return ", ".join(words)
