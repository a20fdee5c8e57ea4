"""``respond``: finds the command in a message, carries it out, and turns any error into a reply."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import cast

from .. import _checks as checks
from .._advice import Remedies, message_for
from .._table.call import Call
from .._table.table import Table, history_of
from ..errors import HookError, InputError, TenterhooksError
from . import commands
from .commands import COMMANDS, read_call
from .reading import with_luck_marked
from .reply import Reply, make_reply, without_gaps
from .speaker import Speaker

LONGEST_MESSAGE = 1_000

_ALIASES = {"r": "roll", "draw": "pull"}
_REMEDIES: Remedies = {
    "add-rule": "Type: rules on {rule}",
    "drop-rule": "Type: rules off {rule}",
    "budget": "Ask about less.",
    "simulate": "Ask about less.",
}


def respond(
    table: Table,
    message: str | Call,
    *,
    by: str | None = None,
    host: bool = False,
    names: Mapping[str, str] | None = None,
    known: Iterable[type] = (),
) -> Reply:
    """Act on one :ref:`message <messages>`. A refusal is a reply too, and changes nothing.

    :param message: What someone typed, up to 1,000 characters, or a button's message, or a
        :class:`Call`. The same permissions apply to each.
    :param by: Who sent it, exactly as they are or would be seated.
    :param host: Whether they may act for anyone, type in real cards and dice, undo, correct the
        table and ask odds.
    :param names: What to call each player, for programs that seat user ids.
    :param known: Rule classes that the host may switch on by name, besides the installed ones.
    """
    speaker = Speaker.checked(table, by, host, names, known)
    if not isinstance(message, Call):
        checks.instance(message, str, "A message", "text or a th.Call")
    return interpret(speaker, message)


def interpret(speaker: Speaker, message: str | Call, *, for_authors: bool = False) -> Reply:
    """Carry out a message. ``for_authors`` shows a broken rule's Python error in full."""
    with speaker.table._lock:
        history = history_of(speaker.table)
        before, ok = history.now, True
        try:
            blocks = (
                commands.play(speaker, message)
                if isinstance(message, Call)
                else obey(speaker, message)
            )
        except TenterhooksError as error:
            fault = message_for(error, _REMEDIES)
            if isinstance(error, HookError):
                broken = f'The rule "{error.rule}" has a fault, so nothing was done.'
                fault = str(error) if for_authors else broken
            blocks, ok = [speaker.with_names(fault)], False
            if history.now.waiting is not None:
                blocks.append(speaker.awaited())
        buttons = tuple(speaker.choice_buttons() or speaker.deed_buttons)
        changed = history.now is not before
        return make_reply(blocks, ok=ok, changed=changed, buttons=buttons, result=speaker.result)


def obey(speaker: Speaker, message: str) -> list[str]:
    """Run the command in a message, and return what to say. A refusal raises."""
    if len(message) > LONGEST_MESSAGE:
        raise InputError(f"A message is at most {LONGEST_MESSAGE:,} characters.")
    text = re.sub(r"[\t-\r]", " ", without_gaps(checks.without_direction_marks(message)))
    text = re.sub(r"^[/!](?=\w)", "", text.lstrip("\ufeff").strip())
    if not text:
        raise InputError("Type help for the commands.")
    if _is_a_choice(speaker.table, text):
        return COMMANDS["choose"].run(speaker, text)
    if dice := re.match(r"(?i)d6\b|\d+(\s*d)?", text):
        # A bare number followed by words is more likely chatter than a roll with a note.
        return commands.play(speaker, read_call(speaker, text, notes=not dice[0].isdecimal()))
    found = cast(re.Match[str], re.match(r"([^\W\d]*)(?:[.!?]+(?!\S))?", text))
    word = _ALIASES.get(found[1].lower(), found[1].lower())
    if word not in COMMANDS or "-" in text.split()[0]:
        deed = text.split()[0].rstrip(".!?").lower().replace("_", "-")
        if deed in speaker.table.rules.deeds:
            return COMMANDS["do"].run(speaker, f"{deed} {''.join(text.split(None, 1)[1:])}".strip())
    if word not in COMMANDS:
        raise InputError(_no_such_command(speaker, text.split()[0]))
    if COMMANDS[word].player_usage is None:
        speaker.must_be_host(f"use {word}")
    return COMMANDS[word].run(speaker, text[found.end() :].strip())


def _is_a_choice(table: Table, text: str) -> bool:
    """Recognise a choice by its number, or an answer by its name. A number may also come late."""
    if waiting := table.pending:
        answers = "".join(f"|{re.escape(it.name)}" for it in waiting.offers if waiting.prompt)
        choice = rf"(?i)(\d+{answers})(\s*#.*|\s+(drew|rolled|random)\b.*)?"
        return bool(re.fullmatch(choice, with_luck_marked(text)))
    if text.isdecimal() and 1 <= int(text) <= table._history.recent_offers:
        raise InputError(f"That choice is not open now. To roll, type: roll {text}")
    return False


def _no_such_command(speaker: Speaker, typed: str) -> str:
    fault = f"No command is called {checks.show(typed)}."
    if speaker.table.pending:
        decline = "" if speaker.table.pending.prompt else " To decline, type stand."
        return f"{fault} To choose, type a number.{decline}"
    allowed = [*commands.deeds_of(speaker.table.rules)] + [
        name for name, command in COMMANDS.items() if command.usage_for(speaker)
    ]
    return f"{fault} {checks.nearest(typed.lower(), allowed)}"
