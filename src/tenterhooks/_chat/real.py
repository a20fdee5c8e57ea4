"""Keeps real cards and dice in step with the table, once the host has begun to type them in."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Container, Iterable, Sequence
from typing import cast

from .._core.action import Action
from .._core.deed import every_event
from .._core.events import Event, event_data
from .._odds.reachable import code_facts, reachable_from
from .._rules.methods import bound_hooks
from .._table.call import Call
from .._table.history import History, find_offer, new_events
from .._table.position import holds_secrets
from .._view.viewer import Viewer
from .._view.wording import cards_of, with_moves_joined
from ..errors import InputError, TenterhooksError
from .speaker import Speaker

Move = Callable[[History], Action]
# A deed needs real cards or real dice only if it calls these methods of ``Game``.
_METHOD_THAT_NEEDS = {"cards": "make_pull", "dice": "make_roll"}
# The kinds of event that show a random result, on which a hook might then decide.
_LUCK = ("drew", "picked", "rolled", "rolled-aside")


def moves_for_result(speaker: Speaker, viewer: Viewer) -> list[str]:
    """Say which real cards to move for the result that was just made or answered."""
    history, result = speaker.table._history, speaker.result
    # Someone who is shown no events, as of a secret roll, is not told of its cards either.
    if result is None or not history.now.real or not viewer.view(result.to_dict())["events"]:
        return []
    return _moves(speaker, viewer, new_events(history.earlier[-1].waiting, result._action))


def _moves(speaker: Speaker, viewer: Viewer, events: Iterable[Event]) -> list[str]:
    """List each card that goes anywhere but where the core rules would put it."""
    if "cards" not in speaker.table._history.now.real:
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


def check_typed_in(speaker: Speaker, move: Move, command: Call | str) -> None:
    """Refuse a move that would take a card or dice from the seed in place of real ones.

    ``command`` is the call that the move makes, or the words that answer what waits.
    """
    if not (real := speaker.table._history.now.real):
        return
    if not speaker.is_host and _refusal_could_leak(speaker, move, command):
        raise InputError(f"This may need real cards or dice, so have the host type: {command}")
    events = _events_of(speaker, move)
    for at, event in enumerate(events):
        if not _is_real(event, real):
            continue
        task, typed = "Draw a real card", "drew CARD"
        if event.dice:
            task, typed = f"Throw {len(event.dice)} of the real dice", "rolled FACES"
        if not speaker.is_host:
            raise InputError(f"{task}, and have the host type: {command} {typed}")
        first = [f"Spend {it.cards[0]}." for it in events[:at] if it.kind == "spent"]
        first += map(str.strip, _moves(speaker, speaker.viewer, events[:at]))
        advice = f"Then type: {command} {typed}. To leave it to the table, type: {command} random"
        raise InputError(" ".join([*first, f"{task}."]), advice=advice, remedy="real-luck")


def _refusal_could_leak(speaker: Speaker, move: Move, command: Call | str) -> bool:
    """Say whether a secret or luck might decide if a move, or another answer, draws or throws.

    Refusing only the moves that do would give that away, and let the player choose again.
    """
    now = speaker.table._history.now
    call = command if isinstance(command, Call) else cast(Action, now.waiting).call
    rule = now.rules.deeds.get(call.name, "")
    if call.kind == "deed":
        may_need_luck = _mentions_any(
            now.rules.by_name.get(rule), {_METHOD_THAT_NEEDS[it] for it in now.real}
        )
    else:  # Whether an offer redraws is plain to see, but a rule may reroll on any grounds.
        may_need_luck = call.kind == "roll" and "dice" in now.real
    if not may_need_luck:
        return False
    if holds_secrets(now) or call.secret:
        return True
    earlier = every_event(now.waiting) if now.waiting else ()
    if any(it.kind == "picked" or (it.kind == "rolled" and it.rule) for it in earlier):
        return True
    others = range(len(now.waiting.offers)) if now.waiting else ()
    moves: list[Move] = [move, *(functools.partial(History.answer, index=it) for it in others)]
    for each in moves:
        events = _events_of(speaker, each)
        lucky = (it for it in events if it.kind in _LUCK or (it.kind, it.rule) == ("moved", rule))
        if (first := next(lucky, None)) and not _is_real(first, now.real):
            return True
    return False


def _is_real(event: Event, real: Container[str]) -> bool:
    """Say whether an event is a draw or a throw that should be made with real cards or dice."""
    return event.rule is None and {"drew": "cards", "rolled": "dice"}.get(event.kind) in real


def _mentions_any(rule: object | None, methods: set[str]) -> bool:
    """Say whether a rule's hooks, or any code that they call, name one of these methods."""
    reached = (it for hook in (bound_hooks(rule) if rule else ()) for it in reachable_from(hook))
    names = (facts.names for it in reached if it.is_own and (facts := code_facts(it.thing)))
    return any(it & methods for it in names)


def _events_of(speaker: Speaker, move: Move) -> Sequence[Event]:
    """List what a move would cause. If it would fail, making it for real will say why."""
    history = speaker.table._history
    with contextlib.suppress(TenterhooksError):
        return new_events(history.now.waiting, move(history.rehearsal(history.seed)))
    return ()
