"""The flags that describe a table."""

from __future__ import annotations

import argparse
import contextlib
import os
import re
import tomllib
from typing import Any

from .._core import checks
from .._core.errors import InputError
from .._rules import installed
from .._rules.declaring import class_declaration
from .._rules.rules import Rules
from .._table.table import Table


def add_table_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the table").add_argument
    add("--rules", metavar="FILE", help='start from a rules file, "standard" (default) or "bare"')
    add(
        "--rule",
        action="append",
        default=[],
        metavar="NAME[:OPTION=VALUE,...]",
        help="switch a rule on, or change its options",
    )
    add("--without", action="append", default=[], metavar="NAME", help="switch a rule off")
    add("--fail-on", type=int, metavar="RANK", help="the highest rank that fails")
    add("--players", default="4", metavar="N|NAME,...", help="how many, or who (default: 4)")
    add("--seed", help="make the luck repeatable")


def span(text: str) -> range:
    found = re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", text)
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number or a range such as 1-6")
    return range(int(found[1]), int(found[2] or found[1]) + 1)


def named_rules(name: str) -> Rules:
    if name == "standard":
        return Rules.standard()
    if not os.path.exists(name) and any(found.name == name for found in installed.entry_points()):
        raise InputError(f'"{name}" is a rule, not a rules file. Switch it on with --rule {name}.')
    return Rules() if name == "bare" else Rules.from_file(name)


def rules(given: argparse.Namespace) -> Rules | None:
    """The rules that the flags ask for, or None if they are silent."""
    if given.rules is None and given.fail_on is None and not given.rule and not given.without:
        return None
    data = named_rules("standard" if given.rules is None else given.rules).to_dict()
    for spelling in given.without:
        if data["rules"].pop(name := _name(spelling), None) is None:
            raise InputError(f'"{name}" is not on, so it cannot be switched off.')
    for flag in given.rule:
        spelling, _, text = flag.partition(":")
        options, changes = data["rules"].get(name := _name(spelling), {}), _options(text)
        changed = set(map(installed.tidy, changes))
        kept = {key: value for key, value in options.items() if installed.tidy(key) not in changed}
        data["rules"][name] = kept | changes
    if given.fail_on is not None:
        data["fail_on"] = given.fail_on
    return Rules.from_dict(data)


def table(given: argparse.Namespace, rules: Rules | None) -> Table:
    counted = re.fullmatch(r"\s*-?\d{1,9}\s*", given.players)
    players = int(given.players) if counted else [name.strip() for name in given.players.split(",")]
    return Table(rules, players=players, seed=given.seed)


def _name(spelling: str) -> str:
    return class_declaration(installed.find(spelling)).name


def _options(text: str) -> dict[str, Any]:
    options = {}
    # A comma inside brackets belongs to a list.
    for pair in re.findall(r"(?:\[[^\]]*\]|[^,])+", text):
        key, equals, value = map(str.strip, pair.partition("="))
        if not equals:
            raise InputError(f"Give an option as name=value, not {checks.show(pair)}.")
        options[key] = _value(value)
    return options


def _value(text: str) -> object:
    """TOML, except that words need no quotes: the shell would eat them."""
    with contextlib.suppress(ValueError, RecursionError):
        return tomllib.loads(f"value = {text.lower() if text.isalpha() else text}")["value"]
    if text.startswith("[") and text.endswith("]"):
        return [_value(item.strip()) for item in text.strip("[]").split(",")]
    return text
