"""Keeps real cards and dice in step with the table, once the host has begun to type them in."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Sequence

from .._core.action import Action
from .._core.events import Event
from .._table.history import History, new_events
from .._view.wording import pile_name, spaced
from ..errors import InputError, TenterhooksError
from .speaker import Speaker

Move = Callable[[History], Action]


def moves_to_make(speaker: Speaker, events: Iterable[Event]) -> list[str]:
    """Tell the host of each card that goes anywhere but where the core rules would put it."""
    if not (speaker.is_host and "cards" in speaker.table._history.now.real):
        return []
    return [
        f"  Move {spaced(it.cards)} from {pile_name(it.from_pile, speaker.name)} "
        f"to {pile_name(it.to_pile, speaker.name)}."
        for it in events
        if it.from_pile and it.to_pile not in (None, it.from_pile)
        if it.to_pile and (it.kind == "moved" or it.rule)
    ]


def cost(speaker: Speaker, index: int) -> str:
    """Say which real card an offer would spend, so that it can be spent before the redraw."""
    if "cards" not in speaker.table._history.now.real:
        return ""
    events = _events_of(speaker, lambda history: history.answer(index))
    return next((f" ({spaced(it.cards)})" for it in events if it.kind == "spent"), "")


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
        first = [f"Spend {spaced(it.cards)}." for it in events[:at] if it.kind == "spent"]
        first += map(str.strip, moves_to_make(speaker, events[:at]))
        way_out = f"To leave it to the table, type: {command} random"
        raise InputError(" ".join([*first, f"{task}, and type: {command} {typed}.", way_out]))


def _events_of(speaker: Speaker, move: Move) -> Sequence[Event]:
    """List what a move would cause. If it would fail, making it for real will say why."""
    history = speaker.table._history
    with contextlib.suppress(TenterhooksError):
        return new_events(history.now.waiting, move(history.rehearsal(history.seed)))
    return ()
