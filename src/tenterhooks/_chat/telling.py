"""Writes the lines that tell one viewer what a change did, and what the table now waits for."""

from __future__ import annotations

from .._table.access import position_of
from .._table.change import Change
from .._table.position import Position
from .._table.seen import result_seen
from .._view.viewer import Data, Viewer
from .._view.wording import describe, describe_waiting, listed_label, sentences
from . import real
from .speaker import Speaker


def what_changed(speaker: Speaker, change: Change, viewer: Viewer) -> list[str]:
    """Tell what has just happened in a result, which real cards to move, and what comes next."""
    assert change.result is not None
    seen = result_seen(change.result, viewer)
    text = describe(seen, since=_waiting_at(change.before, viewer), with_choices=not seen["needs"])
    return [
        text,
        *what_to_move(speaker, change, viewer),
        *what_next(speaker, viewer),
    ]


def what_was_undone(speaker: Speaker, change: Change, viewer: Viewer) -> list[str]:
    if change.result is None:
        before, after = change.before.turn.players, change.after.turn.players
        undone = [f"{speaker.name(player)} joins." for player in before if player not in after]
        undone += [f"{speaker.name(player)} leaves." for player in after if player not in before]
    else:
        kept = _waiting_at(change.after, viewer)
        undone = sentences(result_seen(change.result, viewer), since=kept)
    text = " ".join(["Undone:", *undone]) if undone else "Undone."
    return [text, *what_to_move(speaker, change, viewer), *what_waits(speaker, viewer)]


def what_to_move(speaker: Speaker, change: Change, viewer: Viewer) -> list[str]:
    """Keep any real cards in step. If this change has switched them on, lay them out instead."""
    is_in_step = "cards" in speaker.table.real and "cards" not in speaker.switched_on
    moves = real.instructions(change, viewer) if is_in_step else []
    if is_in_step and not speaker.is_host and real.may_hide_moves(change, viewer):
        moves.append("  The host can type real cards to see where every card lies.")
    return [*moves, *what_is_real(speaker, speaker.switched_on, viewer)]


def what_is_real(speaker: Speaker, kinds: tuple[str, ...], viewer: Viewer) -> list[str]:
    """Say that some of "cards" and "dice" are switched on, and how to lay out any cards."""
    if not kinds:
        return []
    layout = real.layout(position_of(speaker.table), viewer) if "cards" in kinds else []
    return [f"Real {' and '.join(kinds)} are on, until the host types real off.", *layout]


def what_waits(speaker: Speaker, viewer: Viewer) -> list[str]:
    """Tell the whole of any result that waits, and what comes next."""
    if (seen := speaker.waiting(viewer)) is None:
        return []
    return [describe(seen, with_choices=not seen["needs"]), *what_next(speaker, viewer)]


def what_next(speaker: Speaker, viewer: Viewer) -> list[str]:
    """List the choices that a result waits for, or ask for real cards or dice, and say whose."""
    seen = speaker.waiting(viewer)
    if seen is None:
        return []
    if not seen["offers"]:
        return [describe_waiting(seen), "To see a private choice, type status."]
    if seen["needs"]:
        lines = real.what_to_enter(position_of(speaker.table), viewer, seen)
    else:
        lines = [
            f"  choose {key}: {listed_label(offer, seen)}" for key, offer in numbered(seen).items()
        ]
    if seen["can_stand"]:
        lines.append("  stand")
    return [*lines, describe_waiting(seen)]


def numbered(result: Data | None) -> dict[str, Data]:
    """Key a view's offers by what to type, which is usually 1, 2 and so on.

    If the answers are themselves numbers, they are keyed by name, so that 2 picks the answer "2".
    """
    if result is None:
        return {}
    offers = result["offers"]
    by_name = {
        offer["label"] if offer["label"].isdecimal() else offer["name"]: offer for offer in offers
    }
    has_numbers = any(key.isdecimal() and key in offer["label"] for key, offer in by_name.items())
    if result["needs"] or (has_numbers and len(by_name) == len(offers)):
        return by_name
    return {str(number): offer for number, offer in enumerate(offers, 1)}


def _waiting_at(position: Position, viewer: Viewer) -> Data | None:
    return None if position.waiting is None else result_seen(position.waiting, viewer)
