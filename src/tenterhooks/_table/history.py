"""``History``: all that a table stores, and the one place where a call changes it.

It holds the seed, the current position, the earlier ones for undo, and the finished
actions for the log.
"""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from typing import Any

import attrs

from .. import _checks as checks
from .._core.action import Action, Request
from .._core.cards import Card
from .._core.deed import DeedAction, every_event, innermost, made_in
from .._core.dice import Die
from .._core.events import Event, PackedEvents, unpack_events
from .._core.offer import Offer
from .._rules.call_options import checked_call
from .._rules.rules import Rules, assembled
from ..errors import (
    IllegalActionError,
    InputError,
    InputTypeError,
    StaleOfferError,
    WrongDiceError,
)
from .call import Call, each_card
from .chance import SeededChance, offer_id, other_luck
from .forks import Undone, still_reachable, with_set_up_undone, with_undone
from .position import Move, Position, bare, holds_secrets, ready, set_up, set_up_luck
from .runner import Chooser, Runner, keys_of
from .turn import Turn

UNDO_DEPTH = 20

# The move of a call with no real cards or dice.
_SEEDED_CALL = Move()


def as_history_limit(limit: object) -> int | None:
    return None if limit is None else checks.whole(limit, "history_limit", 0, 10**9)


def first_position(rules: Rules, players: tuple[str, ...], seed: str) -> Position:
    now = bare(rules, Turn(players))
    if not players:
        return now._replace(lobby=rules.order)
    return set_up(now, now.live(set_up_luck(seed, now.turn, {})))


@attrs.define(weakref_slot=False, eq=False, repr=False)
class History:
    seed: str
    now: Position
    history_limit: int | None = 0
    earlier: list[Position] = attrs.field(factory=list)
    stood: list[Action] = attrs.field(factory=list)
    # Undo leaves the rest as they are. This is how often a result has waited, for offers' ids.
    waits: int = 0
    # How many offers the latest action made at once. A chat uses it to recognise a late choice.
    recent_offers: int = 0
    undone: Undone = attrs.field(factory=dict)
    # The undo steps before ``earlier``, as they were saved, if their rules could not be found.
    unopened: tuple[object, ...] = ()
    # How often the table has changed. An undo is a change too, so no number comes twice.
    revision: int = 0

    def limit_history(self, limit: int | None) -> None:
        self.history_limit = limit
        if limit is not None:
            # Keep a few more than the limit, because undo brings older ones back into the log.
            del self.stood[: -limit - UNDO_DEPTH]

    def log(self, most: int | None = None) -> list[Action]:
        """Return the finished actions within the history limit, or just the last few."""
        count = min(it for it in (len(self.stood), self.history_limit, most) if it is not None)
        return self.stood[len(self.stood) - count :]

    def set_up_luck(self, *, again: bool = False) -> SeededChance:
        return set_up_luck(self.seed, self.now.turn, self.undone, again=again)

    def play(self, call: Call, chooser: Chooser | None = None) -> Action:
        """Make a call. A ``chooser`` answers every offer on the spot, so that it never waits."""
        now, move = self.now, _SEEDED_CALL
        if now.lobby is not None:
            now = ready(now, self.set_up_luck())
            if call.drew is not None and now.piles != ready(self.now, other_luck()).piles:
                raise IllegalActionError(
                    "Setting up moves random cards, so no real deck can match it yet. Reset the "
                    "table, and lay the cards out as its piles say."
                )
        if call.drew is not None or call.rolled is not None:
            move = Move(drew=each_card(call.drew), rolled=call.rolled)
        return self._run(now, checked_call(now.rules, call), move, chooser)

    def answer(
        self,
        index: int | None,
        drew: Card | tuple[Card, ...] | None = None,
        rolled: tuple[int | Die, ...] | None = None,
    ) -> Action:
        """Take the waiting offer at an index or, with None, stand."""
        assert self.now.waiting is not None
        keys = keys_of(self.now.waiting)
        offered = self.now.replay.offered if self.now.replay else keys
        choice = None if index is None else offered.index(keys[index])
        return self._run(self.now, None, Move(offered, choice, each_card(drew), rolled))

    def finish(self, chooser: Chooser) -> Action:
        """Play what waits to its end, as in ``play``."""
        return self._run(self.now, None, None, chooser)

    def decline(self, player: str) -> Action:
        """Close one player's offers, and go on waiting for the others."""
        assert self.now.waiting is not None
        others = tuple(offer for offer in self.now.waiting.offers if offer.player != player)
        action = with_offers(self.now.waiting, others)
        self.advance(self.now._replace(waiting=action))
        return action

    def _run(
        self, now: Position, call: Request | None, move: Move | None, chooser: Chooser | None = None
    ) -> Action:
        """Make a move on a working copy, and keep the copy only if nothing raises."""
        runner = Runner(now, (move,) if move else (), self.seed, self.undone, chooser)
        try:
            action = runner.run(call)
        except WrongDiceError as error:
            # On a roll, the faces are first tried on the roll's dice alone, so a host need not type
            # a rule's own dice. Only if they do not fit that way do a rule's dice take faces too.
            if not (move and runner.typed and runner.typed.passed_over_rules) or move.for_rules:
                raise
            try:
                return self._run(now, call, move._replace(for_rules=True), chooser)
            except WrongDiceError as second:
                raise (error if error.missing else second) from None
        before, real, paused = now.waiting, now.real, runner.paused
        if move and (real or move is not _SEEDED_CALL):
            real = _still_real(real, before, action, move)
        self.recent_offers = max(self.recent_offers, len(before.offers)) if before else 0
        if paused is None:
            turn, piles, memory = runner.turn.after(action), runner.piles, runner.memory
            after = now.rules, turn, piles, memory, None, now.lobby, real, None
            self.advance(Position._make(after), action)
            return action
        self.recent_offers = max(self.recent_offers, len(action.offers))
        self.waits += 1
        ids = (offer_id(self.seed, self.waits, place) for place in itertools.count())
        action = with_offers(action, tuple(map(action.with_player, action.offers, ids)))
        self.advance(paused._replace(waiting=action, real=real))
        return action

    def correct(self, call: Call, position: Position, events: PackedEvents) -> DeedAction:
        turn = position.turn._replace(corrections=position.turn.corrections + 1)
        reports = position.rules.no_reports
        deed = DeedAction(call, None, turn.corrections, reports=reports, events=events)
        self.advance(position._replace(turn=turn), deed)
        self._follow(dict(renamed_in(deed)))
        return deed

    def advance(self, position: Position, stood: Action | None = None) -> None:
        self.earlier.append(self.now)
        if self.unopened and len(self.unopened) + len(self.earlier) > UNDO_DEPTH:
            self.unopened = self.unopened[1:]
        del self.earlier[:-UNDO_DEPTH]
        self.now, self.revision = position, self.revision + 1
        if stood is not None:
            self.stood.append(stood)
            if self.history_limit is not None:
                self.limit_history(self.history_limit)

    @property
    def can_undo(self) -> bool:
        return bool(self.earlier or self.now.replay)

    def undo(self) -> None:
        if not self.earlier and self.unopened:
            raise IllegalActionError(
                "Undo would go back to rules that were not found when this game was opened.",
                advice="Open it again with known=.",
            )
        if not self.can_undo:
            raise IllegalActionError(f"Nothing is left to undo. Undo goes back {UNDO_DEPTH} steps.")
        later = self.now
        # A deed may have waited more often than undo goes back, but it can always be called off.
        self.now = self.earlier.pop() if self.earlier else _start_of(later)
        # What is taken back is the last result in the log, or one that waits, or a change of seats.
        action = self.stood.pop() if later.turn.logged > self.now.turn.logged else later.waiting
        self.revision += 1
        self._follow({new: old for old, new in renamed_in(action)} if action else {})
        undone, turn = self.undone, _start_of(self.now).turn
        is_correction = later.turn.corrections != turn.corrections
        if action is not None and not is_correction:
            undone = with_undone(undone, turn, action)
        has_set_up = later.lobby != self.now.lobby or (
            is_correction and action is not None and action.call.name in ("reset", "change-rules")
        )
        if has_set_up and holds_secrets(later):
            undone = with_set_up_undone(undone, turn)
        self.undone = still_reachable(undone, _start_of([*self.earlier, self.now][0]).turn)

    def _follow(self, new_names: Mapping[Any, str]) -> None:
        """Keep undone luck with its player when they are renamed."""
        self.undone = {slot: tuple(map(new_names.get, it, it)) for slot, it in self.undone.items()}

    def rehearsal(self, seed: str = "") -> History:
        """Return a copy on which to try something out. It is not traced, and has no log.

        Unless it is given the table's own seed, it says nothing of the luck to come.
        """
        now, rules = self.now, self.now.rules
        if rules.dispatcher.monitor is not None:
            quiet = assembled(rules.by_name, rules.fail_on)
            replay = now.replay and now.replay._replace(
                start=now.replay.start._replace(rules=quiet)
            )
            now = now._replace(rules=quiet, replay=replay)
        return History(seed, now, undone=self.undone)

    def copy(self) -> History:
        return attrs.evolve(self, earlier=list(self.earlier), stood=list(self.stood))


def _start_of(position: Position) -> Position:
    return position if position.replay is None else position.replay.start


def renamed_in(action: Action) -> list[tuple[str, str]]:
    """List the old and the new name of any player whom a correction has renamed."""
    events = unpack_events(action.events) if action.call.name == "rename" else ()
    return [(str(it.value), str(it.player)) for it in events if it.kind == "renamed"]


def with_offers(waiting: Action, offers: tuple[Offer, ...]) -> Action:
    """Copy a waiting action with other offers. A deed shares those of its pull or roll."""
    if (inner := innermost(waiting)) is waiting:
        return waiting.copy(offers=offers)
    results = (*made_in(waiting)[:-1], inner.copy(offers=offers))
    return waiting.copy(offers=offers, results=results)


def new_events(before: Action | None, after: Action) -> list[Event]:
    """List what has happened in an action since it last waited."""
    return every_event(after)[len(every_event(before)) if before else 0 :]


def _still_real(
    real: tuple[str, ...], before: Action | None, after: Action, move: Move
) -> tuple[str, ...]:
    """Work out ``Position.real`` after a move."""
    if not real and not move.drew and move.rolled is None:
        return ()
    happened = {event.kind for event in new_events(before, after) if event.rule is None}
    typed = {"cards": bool(move.drew), "dice": move.rolled is not None}
    return tuple(
        kind
        for kind, event in (("cards", "drew"), ("dice", "rolled"))
        if (typed[kind] if event in happened else kind in real)
    )


def find_offer(choice: object, offers: tuple[Offer, ...], by: str | None = None) -> int:
    """Return the index of an offer, given the offer itself, its name or its id.

    If several offers have that name, the one for the player ``by`` is chosen.
    """
    if isinstance(choice, Offer):
        found = [at for at, offer in enumerate(offers) if (offer, offer.id) == (choice, choice.id)]
    elif isinstance(choice, str):
        found = [at for at, offer in enumerate(offers) if choice in (offer.name, offer.id)]
    else:
        raise InputTypeError(
            f"A choice must be an Offer, its name or its id, not {checks.show(choice)}."
        )
    if by is not None:
        found = [at for at in found if offers[at].player in (by, None)] or found[:1]
    if len(found) > 1:
        raise InputError(
            f'{len(found)} offers are called "{choice}".', advice="Give the Offer or its id."
        )
    if found:
        return found[0]
    what = checks.show(choice.name if isinstance(choice, Offer) else choice)
    what = f"This {what} offer" if isinstance(choice, Offer) else f"The offer {what}"
    if not offers:
        raise StaleOfferError(f"{what} is not open: no result is waiting.")
    names = checks.listed(dict.fromkeys(offer.name for offer in offers), "or")
    raise StaleOfferError(f"{what} is not open. The result that waits now offers {names}.")
