"""``respond``: finds the command in a message, carries it out, and turns any error into a reply."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Mapping
from typing import cast

import attrs

from .. import _checks as checks
from .._advice import TO_TYPE, Remedies, message_for
from .._table.access import has_just_waited, position_of, transaction
from .._table.call import Call
from .._table.table import Table
from .._view.viewer import Data, Viewer
from .._view.wording import describe_waiting
from ..errors import (
    ConflictError,
    HookError,
    InputError,
    StaleOfferError,
    TenterhooksError,
)
from . import commands, real, telling
from .commands import COMMANDS, read_call
from .parsing import (
    AFTER_A_CHOICE,
    as_card,
    is_a_card,
    with_luck_marked,
    with_offer_id,
)
from .reply import Reply, make_reply, without_gaps
from .speaker import Speaker

LONGEST_MESSAGE = 1_000

_ALIASES = {"r": "roll", "draw": "pull"}
_REMEDIES: Remedies = {
    **TO_TYPE,
    "add-rule": "Type: rules on {rule}",
    "drop-rule": "Type: rules off {rule}",
    "join": "Type: join NAME",
    "budget": "Ask about less.",
    "simulate": "Ask about less.",
    "undo": "The host can undo.",
}


def respond(
    table: Table,
    message: str | Call,
    *,
    by: str | None = None,
    host: bool = False,
    names: Mapping[str, str] | None = None,
    known: Iterable[type] = (),
    seen: int | None = None,
) -> Reply:
    """Act on one :ref:`message <messages>`. A refusal is a reply too, and changes nothing.

    :param message: What someone typed, up to 1,000 characters, or a button's message, or a
        :class:`Call`. The same permissions apply to each.
    :param by: Who sent it, exactly as they are or would be seated.
    :param host: Whether they may act for anyone, type in real cards and dice, undo, correct the
        table and ask odds.
    :param names: What to call each player, for programs that seat user ids.
    :param known: Rule classes that the host may switch on by name, besides the installed ones.
    :param seen: The ``revision`` of the :func:`screen` that the sender was looking at. If the table
        has changed since, the message is refused. So a request that is sent twice acts once.
    """
    speaker = Speaker.checked(table, by, host, names, known)
    if not isinstance(message, Call):
        checks.instance(message, str, "A message", "text or a th.Call")
    if seen is not None:
        checks.whole(seen, "seen", 0, 2**63)
    return interpret(speaker, message, seen=seen)


def interpret(
    speaker: Speaker, message: str | Call, *, seen: int | None = None, for_authors: bool = False
) -> Reply:
    """Carry out a message. ``for_authors`` shows a broken rule's Python error in full."""
    with transaction(speaker.table), speaker.naming():
        revision = speaker.table.revision
        try:
            _check_current(speaker, seen)
            if isinstance(message, Call):
                said = commands.play(speaker, speaker.with_ids(message))
            else:
                said = obey(speaker, message)
            said_in_public, is_ok = said, True
        except TenterhooksError as error:
            reminder = functools.partial(_reminder, speaker)
            said, is_ok = [_reason(speaker, error, for_authors), reminder], False
            is_private = _may_concern_a_secret(speaker, message)
            said_in_public = ["Nothing was done.", reminder] if is_private else said

        def reply_for(viewer: Viewer, said: commands.Said) -> Reply:
            blocks = [[part] if isinstance(part, str) else part(viewer) for part in said]
            deeds = map(speaker.deed_button, commands.deeds_seen(speaker, viewer))
            change = speaker.change
            made = change.result if change and not change.is_undo else None
            return make_reply(
                [line for block in blocks for line in block],
                ok=is_ok,
                changed=speaker.table.revision != revision,
                buttons=tuple(speaker.choice_buttons(viewer) or deeds),
                moves=tuple(real.moves_seen(change, viewer)) if change else (),
                result=made and made.result(),
            )

        public, own = reply_for(speaker.spectator, said_in_public), reply_for(speaker.viewer, said)
        return public if own == public else attrs.evolve(public, private=own)


def _check_current(speaker: Speaker, seen: int | None) -> None:
    if seen not in (None, speaker.table.revision):
        raise StaleOfferError("The table has changed since you saw it, so nothing was done.")


def _reason(speaker: Speaker, error: TenterhooksError, for_authors: bool) -> str:
    """Tell the sender why their message was refused."""
    # A conflict between rules names the card that would have been drawn.
    is_broken = (isinstance(error, HookError) and error._remedy is None) or (
        isinstance(error, ConflictError) and not speaker.viewer.may_know_the_deck
    )
    if not is_broken:
        return message_for(error, _REMEDIES)
    fault = f'The rule "{error.rule}" has a fault, so nothing was done.'
    way_out = " If no answer works, the host can undo." if speaker.table.pending else ""
    return (str(error) if for_authors else fault) + way_out


def _may_concern_a_secret(speaker: Speaker, message: str | Call) -> bool:
    """Say whether a refusal must be private, as its reason may repeat or depend on a secret."""
    waiting = position_of(speaker.table).waiting
    return (
        speaker.table.rules.visibility.keeps_secrets
        or (waiting is not None and waiting.call.secret)
        # The message was refused, so we cannot be sure that it did not mean a secret call.
        or "secret" in str(message).lower()
    )


def _reminder(speaker: Speaker, viewer: Viewer) -> list[str]:
    if (waiting := speaker.waiting(viewer)) is None:
        return []
    return telling.what_next(speaker, viewer) if waiting["needs"] else [describe_waiting(waiting)]


def obey(speaker: Speaker, message: str) -> commands.Said:
    """Run the command in a message, and return what to say. A refusal raises."""
    if len(message) > LONGEST_MESSAGE:
        raise InputError(f"A message is at most {LONGEST_MESSAGE:,} characters.")
    text = re.sub(r"[\t-\r]", " ", without_gaps(checks.without_direction_marks(message)))
    text = re.sub(r"^[/!](?=\w)", "", text.lstrip("\ufeff").strip())
    if pressed := re.match(r"@([0-9]{1,18}) +", text):
        _check_current(speaker, int(pressed[1]))
        text = text[pressed.end() :]
    if not text:
        raise InputError("Type help for the commands.")
    waiting = speaker.waiting()
    is_undo = speaker.is_host and text.lower() == "undo"  # No answer's name may take this away.
    if waiting and not is_undo and _is_a_choice(speaker, waiting, text):
        return COMMANDS["choose"].run(speaker, text)
    if command := _command_in(speaker, text):
        name, words = command
        if COMMANDS[name].player_usage is None:
            speaker.must_be_host(f"use {name}")
        return COMMANDS[name].run(speaker, words)
    if waiting and waiting["needs"]:
        return commands.enter(speaker, text, waiting["needs"])
    if text.isdecimal() and has_just_waited(speaker.table):
        raise InputError(f"That choice is not open now. To roll, type: roll {text}")
    # Unless the cards are real, "9d" is nine dice and not the nine of diamonds.
    dice = r"(?i)d6" if "cards" in speaker.table.real else r"(?i)d6|\d+\s*d"
    if is_a_card(text) and not re.fullmatch(dice, text):
        raise InputError(f"No card is due now, so {as_card(text)} was not entered.")
    if re.match(r"(?i)d6\b|\d", text):
        return commands.play(speaker, read_call(speaker, text))
    raise InputError(_no_such_command(speaker, text.split()[0]))


def _command_in(speaker: Speaker, text: str) -> tuple[str, str] | None:
    """Find the command or the deed that a message begins with. Return its name and the rest."""
    found = cast(re.Match[str], re.match(r"([^\W\d]*)(?:[.!?]+(?!\S))?", text))
    word, (first, *rest) = found[1].lower(), text.split(None, 1)
    deed = first.rstrip(".!?").lower().replace("_", "-")
    if deed in speaker.table.rules.deeds and (word not in COMMANDS or "-" in first):
        return "do", " ".join([deed, *rest])
    name = _ALIASES.get(word, word)
    return (name, text[found.end() :].strip()) if name in COMMANDS else None


def _is_a_choice(speaker: Speaker, waiting: Data, text: str) -> bool:
    """Recognise a choice by its number, or an answer by its name or its label."""
    if waiting["prompt"] and with_offer_id(text, waiting["offers"], speaker):
        return True
    numbered = re.fullmatch(rf"(?i)\d+{AFTER_A_CHOICE}", with_luck_marked(as_card(text)))
    return bool(numbered) and not waiting["needs"]


def _no_such_command(speaker: Speaker, typed: str) -> str:
    fault = f"No command is called {checks.show(typed)}."
    if waiting := speaker.waiting():
        decline = " To decline, type stand." if waiting["can_stand"] else ""
        return f"{fault} To choose, type a number.{decline}"
    allowed = [*commands.deeds_of(speaker.table.rules)] + [
        name for name, command in COMMANDS.items() if command.usage_for(speaker)
    ]
    return f"{fault} {checks.nearest(typed.lower(), allowed)}"
