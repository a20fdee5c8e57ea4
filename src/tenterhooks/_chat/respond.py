"""``respond``: from what a person typed to a reply."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from .. import _checks as checks
from .._errors import HookError, InputError, Remedy, TenterhooksError, message_for
from .._rules.discovery import as_known
from .._table.table import Table, history_of
from .commands import COMMANDS
from .reply import Reply, reply
from .speaker import Speaker

LONGEST_MESSAGE = 1_000

_SMALL_BUDGET = 2_000
_REMEDIES: Mapping[Remedy, str] = {
    "add-rule": "Type: rules on {rule}",
    "drop-rule": "Type: rules off {rule}",
    "budget": "Ask about less.",
    "simulate": "Ask about less.",
}


def respond(
    table: Table,
    message: str,
    *,
    by: str | None = None,
    host: bool = False,
    names: Mapping[str, str] | None = None,
    known: Iterable[type] = (),
) -> Reply:
    """Act on one :ref:`typed message <messages>`. A refusal is a reply too, and changes nothing.

    :param message: Up to 1,000 characters.
    :param by: Who typed it, exactly as they are or would be seated.
    :param host: Whether they may act for anyone, type in real cards and dice, undo, correct the
        table and ask odds.
    :param names: What to call each player, for hosts that seat user ids.
    :param known: Rule classes that the host may switch on by name, besides the installed ones.
    """
    checks.instance(table, Table, "table", "a th.Table")
    checks.instance(message, str, "A message", "text")
    checks.instance(host, bool, "host", "True or False")
    if by is not None:
        checks.instance(by, str, "by", "a name")
    return interpret(Speaker(table, by, host, names or {}, _SMALL_BUDGET, as_known(known)), message)


def interpret(speaker: Speaker, message: str, *, for_authors: bool = False) -> Reply:
    """``for_authors`` shows a broken rule's fault as Python has it."""
    with speaker.table._lock:
        history = history_of(speaker.table)
        before, ok = history.now, True
        try:
            blocks = _obey(speaker, message)
        except TenterhooksError as error:
            fault = message_for(error, _REMEDIES)
            if isinstance(error, HookError):
                broken = f'The rule "{error.rule}" has a fault, so nothing was done.'
                fault = str(error) if for_authors else broken
            blocks, ok = [speaker.with_names(fault)], False
            if history.now.waiting is not None:
                blocks.append(speaker.awaited())
        return reply(blocks, speaker.buttons(), ok=ok, changed=history.now is not before)


def _obey(speaker: Speaker, message: str) -> list[str]:
    if len(message) > LONGEST_MESSAGE:
        raise InputError(f"A message is at most {LONGEST_MESSAGE:,} characters.")
    text = re.sub(r"[\t-\r]", " ", message).lstrip("\ufeff").strip()
    word = re.match(r"[^\W\d]*", text)[0].lower()  # type: ignore[index]
    rest = text[len(word) :]
    if not text:
        raise InputError("Type help for the commands.")
    if not word and text[0].isdecimal():
        word = "choose" if _is_a_choice(speaker.table, text) else "roll"
    if word not in COMMANDS:
        typed = text.split()[0]
        hint = checks.nearest(typed.lower(), COMMANDS)
        raise InputError(f"No command is called {checks.show(typed)}. {hint}")
    command = COMMANDS[word]
    if command.for_host:
        speaker.must_be_host(f"use {word}")
    return command.run(speaker, rest.strip())


def _is_a_choice(table: Table, text: str) -> bool:
    """A number is a choice while one waits. Just after, it is more likely late than a roll."""
    if table.pending:
        return bool(re.fullmatch(r"\d+(\s*#.*|\s+(drew|rolled)\b.*)?", text, re.IGNORECASE))
    offered = sum(event.kind == "offered" for result in table.log[-1:] for event in result.events)
    if text in map(str, range(1, offered + 1)):
        raise InputError(f"That choice is not open now. To roll, type: roll {text}")
    return False
