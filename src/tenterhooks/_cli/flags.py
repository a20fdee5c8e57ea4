"""The flags that describe a table, which the ``odds`` and ``play`` subcommands share."""

from __future__ import annotations

import argparse
import contextlib
import os
import re
import runpy
import sys
import tomllib
from pathlib import Path
from typing import Any

from .. import _checks as checks
from .._advice import TO_TYPE, Remedies, message_for
from .._rules import discovery
from .._rules.declaration import is_rule_class
from .._rules.discovery import Known, as_known
from .._rules.options import BareWord
from .._rules.rules import Rules, presets, switched
from ..errors import InputError, RulesError, TenterhooksError

_REMEDIES: Remedies = {
    **TO_TYPE,
    "answer": "Answer it first, with tenterhooks play --save.",
    "add-rule": "Add --rule {rule}.",
    "drop-rule": "Add --without {rule}.",
    "give-rules": "Install the package that has it, or name its file with --known.",
    "budget": "Use a larger --budget.",
    "simulate": "Use --simulate GAMES, or a larger --budget.",
}

# A comma inside quotes or brackets is part of a value.
_QUOTED = r""""(?:\\.|[^"\\])*"|(?<!\w)'[^']*'"""
_UP_TO_A_COMMA = rf"(?:{_QUOTED}|\[(?:{_QUOTED}|[^\]])*+\]|[^,])+"


def in_flags(error: TenterhooksError) -> str:
    """Word an error for the command line, with flags in place of its Python advice."""
    return message_for(error, _REMEDIES)


def add_table_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the table").add_argument
    add(
        "--rules",
        metavar="FILE|PRESET",
        help=f"start from a rules file or a preset: {', '.join(sorted(presets()))}",
    )
    add(
        "--rule",
        action="append",
        default=[],
        metavar="NAME[:OPTION=VALUE,...]",
        help="switch a rule on, or change its options",
    )
    add("--without", action="append", default=[], metavar="NAME", help="switch a rule off")
    add("--fail-on", type=int, metavar="RANK", help="the highest rank that fails")
    add("--players", metavar="N|NAME,...", help="how many, or who (default: 4)")
    add("--seed", help="make the luck repeatable")


def span(text: str) -> range:
    found = re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", text)
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number or a range such as 1-6")
    return range(int(found[1]), int(found[2] or found[1]) + 1)


def known(sources: list[str]) -> Known:
    """Load the rule classes that ``--known`` names: each ``module:Class``, or all in a file."""
    classes: list[type] = []
    for source in sources:
        if not source.endswith(".py"):
            classes.append(discovery.load(source, checks.show(source)))
            continue
        sys.path.append(str(Path(source).resolve().parent))  # It may import a file beside it.
        try:
            defined = runpy.run_path(source, run_name=(name := Path(source).stem))
        except Exception as error:
            raise RulesError(f"{source} cannot be run: {type(error).__name__}: {error}") from error
        classes += [
            thing for thing in defined.values() if is_rule_class(thing) and thing.__module__ == name
        ]
    return as_known(classes)


def named_rules(name: str, classes: Known) -> Rules:
    if name in presets():
        return Rules.preset(name)
    if not os.path.exists(name) and any(
        found.name == name for found in discovery.installed(classes)
    ):
        raise InputError(f'"{name}" is a rule, not a rules file. Switch it on with --rule {name}.')
    return Rules.from_file(name, known=classes)


def rules(given: argparse.Namespace, usual: Rules | None = None) -> Rules | None:
    """Return the rules that the flags ask for, or None if no flag mentions rules."""
    if given.rules is None and given.fail_on is None and not given.rule and not given.without:
        return None
    start = (
        (usual or Rules.standard())
        if given.rules is None
        else named_rules(given.rules, given.known)
    )
    if given.fail_on is not None:
        checks.whole(given.fail_on, "--fail-on", 2, 10)
    on = [(name, _options(text)) for name, _, text in (flag.partition(":") for flag in given.rule)]
    return switched(start, given.without, on, given.fail_on, given.known)


def players(given: argparse.Namespace) -> int | list[str]:
    if given.players is None:
        return 4
    counted = re.fullmatch(r"\s*-?\d{1,9}\s*", given.players)
    return int(given.players) if counted else [name.strip() for name in given.players.split(",")]


def _options(text: str) -> dict[str, Any]:
    options = {}
    for pair in re.findall(_UP_TO_A_COMMA, text):
        key, equals, value = map(str.strip, pair.partition("="))
        if not equals:
            raise InputError(f"Give an option as name=value, not {checks.show(pair)}.")
        options[key] = _value(value)
    return options


def _value(text: str) -> object:
    """Parse a value as TOML, except that a word needs no quotes, which the shell would remove."""
    with contextlib.suppress(ValueError, RecursionError):
        return tomllib.loads(f"value = {text.lower() if text.isalpha() else text}")["value"]
    if text.startswith("[") and text.endswith("]"):
        return [_value(item.strip()) for item in re.findall(_UP_TO_A_COMMA, text[1:-1])]
    return BareWord(text)
