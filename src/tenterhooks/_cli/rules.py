"""``tenterhooks rules``: lists the installed rules and their options."""

from __future__ import annotations

import argparse

from .. import _checks as checks
from .._rules import discovery
from .._rules.catalogue import (
    DECLARED,
    catalogue,
    default_in_words,
    values_in_words,
    without_markup,
)
from .._rules.declaration import class_declaration
from ..data import RuleData
from . import terminal


def run(given: argparse.Namespace) -> int:
    entries = catalogue(known=given.known)
    if given.name is not None:
        name = class_declaration(discovery.find(given.name, given.known)).name
        entries = [entry for entry in entries if entry["name"] == name]
    if given.json:
        print(terminal.as_json(entries), file=given.output)
        return 0
    for entry in entries:
        for line in _lines(entry, in_full=given.name is not None):
            print(checks.printable(line).rstrip())
    return 0


def _lines(entry: RuleData, *, in_full: bool) -> list[str]:
    if entry["error"] is not None:
        lines = [f"Unusable: {' '.join(entry['error'].splitlines())}"]
    elif in_full:
        lines = [*without_markup(entry["text"]).splitlines(), ""]
    else:
        lines = [entry["summary"]]
    for key in DECLARED if in_full else ("needs", "excludes"):
        if names := entry[key]:  # type: ignore[literal-required]
            lines.append(f"{key}: {', '.join(names)}")
    for option in entry["options"]:
        default, values = default_in_words(option), values_in_words(option)
        lines.append(f"{option['name']} = {default}  ({values})  {option['doc']}")
    return [f"{entry['name']}  ({entry['origin']})", *(f"    {line}" for line in lines)]
