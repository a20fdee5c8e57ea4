"""Gathers a table's whole data, and gives a ``Viewer`` their view of it and of its log."""

from __future__ import annotations

import contextlib
from collections import Counter
from typing import Any

import attrs

from .._core.action import Action
from .._rules.declaration import plain
from .._terms import DECK
from .._view.values import as_json
from .._view.viewer import Data, Viewer
from .._view.wording import describe
from ..data import CounterData
from ..errors import TenterhooksError
from .memory import decode
from .position import Position, danger
from .state import TableState
from .table_view import table_view
from .turn import Turn, done_in_secret, series


def table_seen(state: TableState, viewer: Viewer) -> Data:
    now, piles = state.now, table_view(state.now).piles
    whole: dict[str, Any] = {
        "players": list(now.turn.players),
        "next_player": now.turn.next_player,
        "piles": {name: len(pile) for name, pile in piles.items()},
        "cards": {name: list(map(str, pile)) for name, pile in piles.items() if name != DECK},
        "counters": _counters(now),
        "danger": None,
        "pulls": now.turn.pulls_since_reset,
        "rolls": now.turn.rolls,
        "pending": now.waiting and now.waiting.result()._data(),
        "can_undo": state.can_undo,
        "real": list(state.real),
        "rules": now.rules.to_dict(),
    }
    # A table must be shown even if a rule cannot set up or judge. The next pull will say why.
    with contextlib.suppress(TenterhooksError):
        preview = state.preview()
        if not preview.is_random:  # Nobody knows the danger before a random set-up is played.
            whole["danger"] = float(danger(preview.position))
    table = viewer.view(whole)
    unseen = _unseen_by(viewer, now.turn)
    if now.waiting is not None:
        table["pending"] = _with_text(_renumbered(table["pending"], unseen))
        if not viewer.is_host:  # The turn does not yet count a secret deed that is under way.
            unseen += done_in_secret(now.waiting)
    return table | {"rolls": now.turn.rolls - unseen["roll"]}


def result_seen(action: Action, viewer: Viewer) -> Data:
    return _with_text(viewer.view(action.result()._data()))


def log_seen(state: TableState, viewer: Viewer, most: int | None) -> list[Data]:
    """Give the last few results. Those from before a player was renamed have their old name."""
    seen, unseen = [], _unseen_by(viewer, state.now.turn)
    for action in reversed(state.log(most)):
        unseen -= done_in_secret(action)  # What is left came before this action.
        seen.append(_renumbered(result_seen(action, viewer), unseen))
        viewer = viewer.back_to(seen[-1])
        for old, new in _renamed_in(action):
            # Earlier secrets under the old name belong only to whoever has the new one.
            if viewer.player in (old, new):
                viewer = attrs.evolve(viewer, player=old if viewer.player == new else None)
    return seen[::-1]


def _unseen_by(viewer: Viewer, turn: Turn) -> Counter[str]:
    """Count the secret deeds so far, and their rolls, that a viewer's numbers must leave out."""
    return Counter({} if viewer.is_host else dict(turn.in_secret))


def _renumbered(result: Data, unseen: Counter[str]) -> Data:
    """Number a view's rolls and deeds as if those done in secret deeds had never been."""
    if not (result.get("hidden") or result.get("correction")):
        result["number"] -= unseen[series(result["kind"], result.get("name", ""))]
    for made in result.get("results", ()):
        _renumbered(made, unseen)
    return result


def _renamed_in(action: Action) -> list[tuple[str, str]]:
    """List the old and the new name of any player whom a correction has renamed."""
    events = action.events if action.call.name == "rename" else ()
    return [(str(event.value), str(event.player)) for event in events if event.kind == "renamed"]


def _with_text(result: Data) -> Data:
    return result | {"text": describe(result)}


def _counters(position: Position) -> list[CounterData]:
    """List the values that rules show or hide: by rule, then by name, then in seat order."""
    return [
        {"rule": rule, "name": name, "player": player, "value": as_json(plain(value))}
        for rule, declared in position.rules.declared.items()
        for name in (*declared.shows, *declared.hides)
        for player in (None, *position.turn.players)
        if (value := decode(position.memory.get((rule, player, name), "null"))) is not None
    ]
