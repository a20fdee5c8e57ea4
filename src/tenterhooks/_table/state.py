"""``TableState``: all that a table stores, and the one place where its game changes.

It holds the seed, the current position, the earlier ones for undo, and the finished actions for
the log. Each method that changes the game returns a ``Change``.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import attrs

from .. import _checks as checks
from .._core.action import Action, Request
from .._core.cards import Card
from .._core.deed import Correction, DeedAction, innermost
from .._core.dice import Die
from .._core.events import Event
from .._core.offer import Offer
from .._rules.call_options import checked_call, rules_during
from .._rules.rules import Rules, assembled
from .._view.viewer import HOST
from ..data import RealKind
from ..errors import IllegalActionError
from .call import Call, each_card
from .chance import SeededChance, offer_id, other_luck
from .change import Change
from .move import Faces, Move, Played, answer_signature, call_signature, offer_keys
from .position import Position, bare, open_deeds, ready
from .runner import Chooser, run_move
from .turn import Turn

UNDO_DEPTH = 20


def as_history_limit(limit: object) -> int | None:
    return None if limit is None else checks.whole(limit, "history_limit", 0, 10**9)


@attrs.define
class UndoStep:
    """An earlier position, and the move that was made from it if it was a call or an answer."""

    position: Position
    played: Played | None = None
    # Whether the change that followed put a result in the log.
    is_logged: bool = False


class Preview(NamedTuple):
    """One way in which a lobby could be set up, and whether there are others."""

    position: Position
    is_random: bool


@attrs.define(weakref_slot=False, eq=False, repr=False)
class TableState:
    seed: str
    now: Position
    history_limit: int | None = 0
    earlier: list[UndoStep] = attrs.field(factory=list)
    # The finished actions, oldest first.
    finished: list[Action] = attrs.field(factory=list)
    # The undo steps before ``earlier``, as they were saved, if their rules could not be found.
    unopened: tuple[object, ...] = ()

    # Undo does not take back the fields below.
    real: tuple[RealKind, ...] = ()
    # How often the table has changed. An undo is a change too, so no number comes twice.
    revision: int = 0
    # The salt for a new move, and a stack of undone moves, with the next to repeat on top.
    salt: str = ""
    undone: tuple[Played, ...] = ()
    # How often a result has waited, for offers' ids.
    times_waited: int = 0
    # How many offers the latest action had at its last wait, for a chat to spot a late answer.
    recent_offers: int = 0
    # This one is not saved.
    last_change: Change | None = None

    @staticmethod
    def new(rules: Rules, players: tuple[str, ...], seed: str, limit: int | None) -> TableState:
        """Set up a game. With no players, it is a lobby, which is set up later."""
        state = TableState(seed, bare(rules, Turn(players))._replace(lobby=rules.order), limit)
        if players:
            state.now = ready(state.now, state.set_up_luck())
        return state

    def limit_log(self, limit: int | None) -> None:
        self.history_limit = limit
        if limit is not None:
            # Keep a few more than the limit, because undo brings older ones back into the log.
            del self.finished[: -limit - UNDO_DEPTH]

    def log(self, most: int | None = None) -> list[Action]:
        """Return the finished actions within the history limit, or just the last few."""
        bounds = (len(self.finished), self.history_limit, most)
        count = min(bound for bound in bounds if bound is not None)
        return self.finished[len(self.finished) - count :]

    def set_up_luck(self) -> SeededChance:
        """Give the luck for a set-up now. No earlier set-up has used it."""
        turn = self.now.turn
        # The key is just "set-up" at first. It gains a suffix only where it would not be new.
        played = f" {turn.pulls} {turn.rolls}" if turn.pulls or turn.rolls else ""
        again = f" again at {self.revision}" if turn.set_up_at == turn.pulls + turn.rolls else ""
        return SeededChance(self.seed, f"set-up{played}{self.salt}{again}")

    def play(self, call: Call, chooser: Chooser | None = None) -> Change:
        """Make a call. A ``chooser`` answers every offer on the spot, so that it never waits."""
        start = self.now if self.now.lobby is None else self._lobby_set_up_for(call)
        checked = checked_call(start.rules, call, start.turn.known_players)
        salt = self.salt
        if self.undone:
            salt = self._salt_for(call_signature(checked, _player_of(checked, start)))
        move = Move(self.seed, salt, self.real, drew=each_card(call.drew), rolled=call.rolled)
        after, action = run_move(start, move, checked, chooser)
        return self._record(after, action, move, call_signature(checked, action.player))

    def answer(
        self,
        index: int | None,
        *,
        entered: tuple[Card, ...] | Faces = (),
        drew: Card | tuple[Card, ...] | None = None,
        rolled: tuple[int | Die, ...] | None = None,
        chooser: Chooser | None = None,
    ) -> Change:
        """Take the waiting offer at an index or, with None, stand."""
        assert self.now.waiting is not None
        offer = None if index is None else offer_keys(self.now.waiting)[index]
        signature = answer_signature(offer, entered)
        salt = self._salt_for(signature)
        move = Move(self.seed, salt, self.real, offer, entered, each_card(drew), rolled)
        return self._record(*run_move(self.now, move, chooser=chooser), move, signature)

    def decline(self, player: str) -> Change:
        """Close one player's offers, and go on waiting for the others."""
        assert self.now.waiting is not None
        others = tuple(offer for offer in self.now.waiting.offers if offer.player != player)
        action, signature = with_offers(self.now.waiting, others), f"decline {player!a}"
        change = Change(self.now, self.now._replace(waiting=action), action)
        return self._advance(change, Played(signature, self._salt_for(signature)))

    def reseat(self, position: Position, events: Sequence[Event] = ()) -> Change:
        """Go on to a position in which a player has joined or left."""
        return self._advance(Change(self.now, position, events=tuple(events)))

    def correct(self, call: Call, position: Position, events: Sequence[Event]) -> Change:
        turn = position.turn._replace(corrections=position.turn.corrections + 1)
        reports = position.rules.no_reports
        result = Correction(call, None, turn.corrections, reports=reports, events=tuple(events))
        return self._advance(Change(self.now, position._replace(turn=turn), result))

    @property
    def can_undo(self) -> bool:
        return bool(self.earlier or (self.now.replay and not self.unopened))

    def undo(self) -> Change:
        step = self._pop_undo_step()
        result = self.finished.pop() if step.is_logged else self.now.waiting
        self.last_change = Change(self.now, step.position, result, is_undo=True)
        self.now = step.position
        self.revision += 1
        self.salt = salt_after_undo(self.revision)
        self.undone = () if step.played is None else (*self.undone, step.played)
        return self.last_change

    def _pop_undo_step(self) -> UndoStep:
        if self.earlier:
            return self.earlier.pop()
        if self.unopened:
            raise IllegalActionError(
                "Undo would go back to rules that were not found when this game was opened.",
                advice="Open it again with known=.",
            )
        if self.now.replay is None:
            raise IllegalActionError(f"Nothing is left to undo. Undo goes back {UNDO_DEPTH} steps.")
        # A deed may have waited more often than undo goes back, but can always be called off.
        return UndoStep(self.now.replay.start)

    def rehearsal(self) -> TableState:
        """Return a copy on which to try something out, with luck that says nothing of the table's.

        It is not traced, has no log, and never waits for real cards or dice.
        """
        now, rules = self.now, self.now.rules
        if rules.dispatcher.monitor is not None:
            quiet = assembled(rules.by_name, rules.fail_on)
            replay = now.replay and attrs.evolve(
                now.replay, start=now.replay.start._replace(rules=quiet)
            )
            now = now._replace(rules=quiet, replay=replay)
        return TableState("", now)

    def preview(self) -> Preview:
        """Show where the next call would start, without revealing a set-up that is still due."""
        luck = other_luck()
        return Preview(ready(self.rehearsal().now, luck), luck.is_used)

    def copy(self) -> TableState:
        return attrs.evolve(self, earlier=list(self.earlier), finished=list(self.finished))

    def _lobby_set_up_for(self, call: Call) -> Position:
        start = ready(self.now, self.set_up_luck())
        if call.drew is not None and start.piles != self.preview().position.piles:
            raise IllegalActionError(
                "Setting up moves random cards, so no real deck can match it yet. Reset the "
                "table, and lay the cards out as its piles say."
            )
        return start

    def _salt_for(self, signature: str) -> str:
        is_made_again = self.undone and self.undone[-1].signature == signature
        return self.undone[-1].salt if is_made_again else self.salt

    def _record(self, after: Position, action: Action, move: Move, signature: str) -> Change:
        """Keep the outcome of a move. If it waits, its offers get their ids."""
        if self.now.waiting is None:
            self.recent_offers = 0
        if after.waiting is not None:
            self.recent_offers = len(action.offers)
            self.times_waited += 1
            ids = (offer_id(self.seed, self.times_waited, place) for place in itertools.count())
            action = with_offers(action, tuple(map(action.with_player, action.offers, ids)))
            after = after._replace(waiting=action)
        change = Change(self.now, after, action, move=move)
        return self._advance(change, Played(signature, move.salt))

    def _advance(self, change: Change, played: Played | None = None) -> Change:
        finished = change.result if change.after.waiting is None else None
        self.earlier.append(UndoStep(self.now, played, finished is not None))
        if self.unopened and len(self.unopened) + len(self.earlier) > UNDO_DEPTH:
            self.unopened = self.unopened[1:]
        del self.earlier[:-UNDO_DEPTH]
        self.undone = self.undone[:-1] if self.undone and self.undone[-1] == played else ()
        self.now, self.last_change = change.after, change
        self.revision += 1
        if finished is not None:
            self.finished.append(finished)
            self.limit_log(self.history_limit)
        return change


def salt_after_undo(revision: int) -> str:
    return f"-{revision}"


def _player_of(call: Request, start: Position) -> str | None:
    """Say who would make a call. A deed that names nobody is the host's, unless it is open."""
    player = start.turn.start(call).player
    if call.kind != "deed" or call.player is not None:
        return HOST if call.player == HOST else player
    during = start._replace(rules=rules_during(start.rules, call))
    return player if any(deed.name == call.name for deed in open_deeds(during, player)) else HOST


def with_offers(waiting: Action, offers: tuple[Offer, ...]) -> Action:
    """Copy a waiting action with other offers. A deed shares those of its pull or roll."""
    if (inner := innermost(waiting)) is not waiting:
        assert isinstance(waiting, DeedAction)
        waiting = attrs.evolve(waiting, results=(*waiting.results[:-1], with_offers(inner, offers)))
    return attrs.evolve(waiting, offers=offers)
