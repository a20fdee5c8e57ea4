"""``respond``: finds the command in a message, carries it out, and turns any error into a reply."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import cast

import attrs

from .. import _checks as checks
from .._advice import TO_TYPE, Remedies, message_for
from .._table.access import latest_results, position_of, recent_offers, transaction
from .._table.call import Call
from .._table.position import holds_secrets
from .._table.table import Table
from .._view.viewer import Data, Viewer
from .._view.wording import describe_waiting
from ..errors import (
    ConflictError,
    HookError,
    InputError,
    RefusedError,
    StaleOfferError,
    TenterhooksError,
)
from . import commands, real, telling
from .commands import COMMANDS, read_call
from .reading import (
    AFTER_A_CHOICE,
    as_card,
    asks_for_secrecy,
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
        except TenterhooksError as error:
            speaker.refusal, said = error, _refusal(speaker, error, message, for_authors)

        def reply_for(viewer: Viewer) -> Reply:
            blocks = [line for it in said for line in ([it] if isinstance(it, str) else it(viewer))]
            deeds = map(speaker.deed_button, commands.deeds_seen(speaker, viewer))
            change = speaker.change
            made = change.result if change and not change.is_undo else None
            return make_reply(
                blocks,
                ok=speaker.refusal is None,
                changed=speaker.table.revision != revision,
                buttons=tuple(speaker.choice_buttons(viewer) or deeds),
                moves=tuple(real.moves_seen(change, viewer)) if change else (),
                result=made and made.result(),
            )

        public, own = reply_for(speaker.spectator), reply_for(speaker.viewer)
        return public if own == public else attrs.evolve(public, private=own)


def _check_current(speaker: Speaker, seen: int | None) -> None:
    if seen not in (None, speaker.table.revision):
        raise StaleOfferError("The table has changed since you saw it, so nothing was done.")


def _refusal(
    speaker: Speaker, error: TenterhooksError, message: str | Call, for_authors: bool
) -> commands.Said:
    """Say why a message was refused. If the reason could tell a secret, only its sender is told."""
    fault, has_secrets = message_for(error, _REMEDIES), holds_secrets(position_of(speaker.table))
    # A conflict between rules names the card that would have been drawn.
    is_broken = isinstance(error, HookError) or (
        isinstance(error, ConflictError) and has_secrets and not speaker.is_host
    )
    if is_broken:
        fault = f'The rule "{error.rule}" has a fault, so nothing was done.'
        fault = str(error) if for_authors else fault
    is_private = (
        # A host's error may say where a card is, or repeat a value that was meant to be hidden.
        (speaker.is_host and (has_secrets or any(speaker.viewer.visibility.hidden.values())))
        # A rule's reason may depend on a secret, and a hint may list choices that are private.
        or (has_secrets and isinstance(error, RefusedError))
        or speaker.knows_more()
        or asks_for_secrecy(str(message))
    )

    def reason(viewer: Viewer) -> list[str]:
        is_sender = viewer == speaker.viewer
        return [fault if is_sender or not is_private else "Nothing was done."]

    def reminder(viewer: Viewer) -> list[str]:
        if (waiting := speaker.waiting(viewer)) is None:
            return []
        return (
            telling.what_next(speaker, viewer) if waiting["needs"] else [describe_waiting(waiting)]
        )

    return [reason, reminder]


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
    if waiting and not is_undo and _is_a_choice(waiting, text):
        return COMMANDS["choose"].run(speaker, text)
    if command := _command_in(speaker, text):
        name, words = command
        if COMMANDS[name].player_usage is None:
            speaker.must_be_host(f"use {name}")
        return COMMANDS[name].run(speaker, words)
    if waiting and waiting["needs"]:
        return commands.enter(speaker, text, waiting["needs"])
    if text.isdecimal() and _may_be_a_late_choice(speaker.table, int(text)):
        raise InputError(f"That choice is not open now. To roll, type: roll {text}")
    if is_a_card(text) and not re.fullmatch(r"(?i)\d+\s*d|d6", text):  # Those are dice.
        raise InputError(f"No card is due now, so {as_card(text)} was not entered.")
    if dice := re.match(r"(?i)d6\b|\d+(\s*d)?", text):
        # A bare number followed by words is more likely chatter than a roll with a note.
        return commands.play(speaker, read_call(speaker, text, notes=not dice[0].isdecimal()))
    raise InputError(_no_such_command(speaker, text.split()[0]))


def _command_in(speaker: Speaker, text: str) -> tuple[str, str] | None:
    """Find the command or the deed that a message begins with. Return its name and the rest."""
    found = cast(re.Match[str], re.match(r"([^\W\d]*)(?:[.!?]+(?!\S))?", text))
    word, (first, *rest) = _ALIASES.get(found[1].lower(), found[1].lower()), text.split(None, 1)
    deed = first.rstrip(".!?").lower().replace("_", "-")
    if deed in speaker.table.rules.deeds and (word not in COMMANDS or "-" in first):
        return "do", " ".join([deed, *rest])
    return (word, text[found.end() :].strip()) if word in COMMANDS else None


def _is_a_choice(waiting: Data, text: str) -> bool:
    """Recognise a choice by its number, or an answer by its name or its label."""
    if waiting["prompt"] and with_offer_id(text, waiting["offers"]) != text:
        return True
    numbered = re.fullmatch(rf"(?i)\d+{AFTER_A_CHOICE}", with_luck_marked(as_card(text)))
    return bool(numbered) and not waiting["needs"]


def _may_be_a_late_choice(table: Table, number: int) -> bool:
    """Say whether a bare number could be meant for the offers that have just closed."""
    was_secret = any(action.call.secret for action in latest_results(table, 1))
    if was_secret or table.rules.visibility.has_secret_rules:
        return number > 0 and recent_offers(table) > 0  # How many there were may be a secret.
    return 0 < number <= recent_offers(table)


def _no_such_command(speaker: Speaker, typed: str) -> str:
    fault = f"No command is called {checks.show(typed)}."
    if waiting := speaker.waiting():
        decline = " To decline, type stand." * waiting["can_stand"]
        return f"{fault} To choose, type a number.{decline}"
    allowed = [*commands.deeds_of(speaker.table.rules)] + [
        name for name, command in COMMANDS.items() if command.usage_for(speaker)
    ]
    return f"{fault} {checks.nearest(typed.lower(), allowed)}"
