"""Keeps real cards and dice in step with the table, once the host has begun to type them in."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Sequence

from .._core.action import Action
from .._core.events import Event, event_data
from .._table.history import History, find_offer, new_events
from .._view.viewer import Viewer
from .._view.wording import cards_of, with_moves_joined
from ..errors import InputError, TenterhooksError
from .speaker import Speaker

Move = Callable[[History], Action]


def moves_for_result(speaker: Speaker, viewer: Viewer) -> list[str]:
    """Tell the host which real cards to move for the result that was just made or answered."""
    history, result = speaker.table._history, speaker.result
    # Someone who is shown no events, as of a secret roll, is not told of its cards either.
    if result is None or not history.now.real or not viewer.view(result.to_dict())["events"]:
        return []
    return _moves(speaker, viewer, new_events(history.earlier[-1].waiting, result._action))


def _moves(speaker: Speaker, viewer: Viewer, events: Iterable[Event]) -> list[str]:
    """List each card that goes anywhere but where the core rules would put it."""
    if not (speaker.is_host and "cards" in speaker.table._history.now.real):
        return []
    return [
        f"  Move {cards_of(it)} from {it['from_pile']} to {it['to_pile']}."
        for it in with_moves_joined(viewer.events(map(event_data, events)))
        if "from_pile" in it and it.get("to_pile") not in (None, it["from_pile"])
        if it["kind"] == "moved" or it["rule"]
    ]


def cost(speaker: Speaker, viewer: Viewer, offer_id: str) -> str:
    """Say which real card an offer would spend, so that it can be spent before the redraw."""
    now = speaker.table._history.now
    assert now.waiting is not None
    index = find_offer(offer_id, now.waiting.offers)
    pile = now.waiting.offers[index].spend
    if pile is None or "cards" not in now.real or not viewer.may_see_pile(pile):
        return ""
    events = _events_of(speaker, lambda history: history.answer(index))
    return next((f" ({it.cards[0]})" for it in events if it.kind == "spent"), "")


def check_typed_in(speaker: Speaker, move: Move, command: object) -> None:
    """Refuse a move that would take a card or dice from the seed in place of real ones."""
    real = speaker.table._history.now.real
    events = _events_of(speaker, move) if real else ()
    for at, event in enumerate(events):
        if event.kind == "drew" and "cards" in real:
            task, typed = "Draw a real card", "drew CARD"
        elif event.kind == "rolled" and event.rule is None and "dice" in real:
            task, typed = f"Throw {len(event.dice)} of the real dice", "rolled FACES"
        else:
            continue
        if not speaker.is_host:
            raise InputError(f"{task}, and have the host type: {command} {typed}")
        first = [f"Spend {it.cards[0]}." for it in events[:at] if it.kind == "spent"]
        first += map(str.strip, _moves(speaker, speaker.viewer, events[:at]))
        advice = f"Then type: {command} {typed}. To leave it to the table, type: {command} random"
        raise InputError(" ".join([*first, f"{task}."]), advice=advice, remedy="real-luck")


def _events_of(speaker: Speaker, move: Move) -> Sequence[Event]:
    """List what a move would cause. If it would fail, making it for real will say why."""
    history = speaker.table._history
    with contextlib.suppress(TenterhooksError):
        return new_events(history.now.waiting, move(history.rehearsal(history.seed)))
    return ()
