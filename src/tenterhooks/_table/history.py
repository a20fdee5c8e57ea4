"""``History``: all that a table stores, and the one place where a call is played.

It holds the seed, the current position, the earlier ones for undo, and the finished
actions for the log.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import cast

import attrs

from .. import _checks as checks
from .. import _limits as limits
from .._core.action import Action, Step
from .._core.cards import Card
from .._core.deed import DeedAction
from .._core.dice import Die
from .._core.events import PackedEvents, event_rows
from .._core.offer import Offer
from .._core.roll import RollAction
from .._rules.call_options import checked_call, rules_during
from .._rules.rules import Rules, assembled
from ..errors import (
    HookError,
    IllegalActionError,
    InputError,
    InputTypeError,
    NoDiceError,
    StaleOfferError,
    WrongDiceError,
)
from .call import Call
from .chance import SeededChance, TypedChance, offer_id
from .forks import Undone, forked, luck_key, still_reachable, with_undone
from .live import LivePlay
from .position import Position, bare, ready, set_up, set_up_luck, with_hint
from .turn import Turn

UNDO_DEPTH = 20


def as_history_limit(limit: object) -> int | None:
    return None if limit is None else checks.whole(limit, "history_limit", 0, 10**9)


def first_position(rules: Rules, players: tuple[str, ...], seed: str) -> Position:
    now = bare(rules, Turn(players))
    if not players:
        return now._replace(lobby=rules.order)
    return set_up(now, now.live(set_up_luck(seed, now.turn)))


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

    def limit_history(self, limit: int | None) -> None:
        self.history_limit = limit
        if limit is not None:
            # Keep a few more than the limit, because undo brings older ones back into the log.
            del self.stood[: -limit - UNDO_DEPTH]

    def log(self, most: int | None = None) -> list[Action]:
        """Return the finished actions within the history limit, or just the last few."""
        count = min(it for it in (len(self.stood), self.history_limit, most) if it is not None)
        return self.stood[len(self.stood) - count :]

    def play(self, call: Call) -> Action:
        now = ready(self.now, self.seed)
        action = now.turn.start(checked_call(now.rules, call), now.rules.no_reports)
        if self.undone:
            now = now._replace(turn=forked(now.turn, action, self.undone))
        return self._run(now, action, type(action).begin, 0, call.drew, call.rolled)

    def answer(
        self,
        index: int | None,
        drew: Card | None = None,
        rolled: tuple[int | Die, ...] | None = None,
    ) -> Action:
        """Take the waiting offer at an index or, with None, stand."""
        assert self.now.waiting is not None
        action = attrs.evolve(self.now.waiting)
        step = action.answer(index)
        if index is not None:
            _check_ends(action, action.offers[index].rule)
        return self._run(self.now, action, step, len(action.taken) + 1, drew, rolled)

    def _run(
        self,
        now: Position,
        action: Action,
        step: Step,
        part: int,
        drew: Card | None,
        rolled: tuple[int | Die, ...] | None,
    ) -> Action:
        """Run an action's steps on a working copy, and keep the copy only if nothing raises."""
        rules, turn = rules_during(now.rules, action.call), now.turn
        luck = luck_key(turn, action, part)
        if drew is None and rolled is None:
            play = now.live(SeededChance(self.seed, luck), rules)
            _take_steps(action, step, play)
        else:
            new_chance = functools.partial(TypedChance, self.seed, luck, now.piles, drew, rolled)
            action, play = _take_typed_steps(action, step, lambda: now.live(new_chance(), rules))
        action.events += play.events()
        real = _still_real(now.real, play.events(), drew, rolled)
        self.recent_offers = max(self.recent_offers, len(now.waiting.offers)) if now.waiting else 0
        if action.offers:
            self.recent_offers = max(self.recent_offers, len(action.offers))
            self.waits += 1
            action.offers = tuple(
                action.with_player(offer, offer_id(self.seed, self.waits, index))
                for index, offer in enumerate(action.offers)
            )
            self.advance(
                Position(now.rules, turn, play.piles, play.memory, action, now.lobby, real)
            )
        else:
            turn = turn.after(action)
            self.advance(
                Position(now.rules, turn, play.piles, play.memory, None, now.lobby, real), action
            )
        return action

    def correct(self, call: Call, position: Position, events: PackedEvents) -> DeedAction:
        turn = position.turn._replace(corrections=position.turn.corrections + 1)
        reports = position.rules.no_reports
        deed = DeedAction(call, None, turn.corrections, reports=reports, events=events)
        self.advance(position._replace(turn=turn), deed)
        return deed

    def advance(self, position: Position, stood: Action | None = None) -> None:
        self.earlier.append(self.now)
        if self.unopened and len(self.unopened) + len(self.earlier) > UNDO_DEPTH:
            self.unopened = self.unopened[1:]
        del self.earlier[:-UNDO_DEPTH]
        self.now = position
        if stood is not None:
            self.stood.append(stood)
            if self.history_limit is not None:
                self.limit_history(self.history_limit)

    def undo(self) -> None:
        if not self.earlier and self.unopened:
            raise IllegalActionError(
                "Undo would go back to rules that were not found when this game was opened.",
                advice="Open it again with known=.",
            )
        if not self.earlier:
            raise IllegalActionError(f"Nothing is left to undo. Undo goes back {UNDO_DEPTH} steps.")
        later, self.now = self.now, self.earlier.pop()
        action = self.stood.pop() if later.turn.results > self.now.turn.results else later.waiting
        if action is not None and later.turn.corrections == self.now.turn.corrections:
            undone = with_undone(self.undone, self.now.turn, action)
            self.undone = still_reachable(undone, [*self.earlier, self.now][0].turn)

    def rehearsal(self, seed: str) -> History:
        """Return a copy on which to try something out. It is not traced, and has no log."""
        now, rules = self.now, self.now.rules
        if rules.dispatcher.monitor is not None:
            now = now._replace(rules=assembled(rules.by_name, rules.fail_on))
        return History(seed, now, undone=self.undone)

    def copy(self) -> History:
        return attrs.evolve(self, earlier=list(self.earlier), stood=list(self.stood))


def _still_real(
    real: tuple[str, ...], events: PackedEvents, drew: object, rolled: object
) -> tuple[str, ...]:
    """Work out ``Position.real`` after a call that caused these events."""
    if not real and drew is None and rolled is None:
        return ()
    happened = {row[:2] for row in event_rows(events)}
    return tuple(
        kind
        for kind, event, typed in (("cards", "drew", drew), ("dice", "rolled", rolled))
        if (typed is not None if (event, None) in happened else kind in real)
    )


def _take_steps(action: Action, step: Step | None, play: LivePlay) -> None:
    try:
        while step is not None:
            step = step(action, play)
    except NoDiceError as error:
        raise with_hint(error) from None


def _take_typed_steps(
    start: Action, step: Step, new_play: Callable[[], LivePlay]
) -> tuple[Action, LivePlay]:
    """Take an action's steps with typed-in cards and dice.

    On a roll, the faces are first tried on the roll's dice alone, so a host need not type a rule's
    own dice. Only if they do not fit that way do a rule's dice take faces too.
    """

    def attempt(play: LivePlay, *, for_rules: bool) -> tuple[Action, LivePlay]:
        action, chance = attrs.evolve(start), cast(TypedChance, play.chance)
        # Dice that a rule throws before the pool never take the pool's faces.
        following = action.begin(play) if step is RollAction.begin else step
        chance.for_rules = for_rules
        _take_steps(action, following, play)
        chance.finish()
        return action, play

    first = new_play()
    try:
        return attempt(first, for_rules=start.kind != "roll")
    except WrongDiceError as error:
        if not cast(TypedChance, first.chance).passed_over_rules:
            raise
        try:
            return attempt(new_play(), for_rules=True)
        except WrongDiceError as second:
            raise (error if error.missing else second) from None


def _check_ends(action: Action, rule: str) -> None:
    if len(action.taken) >= limits.OFFERS_TAKEN:
        kind = action.kind
        raise HookError(
            f'"{rule}" never stops in offer_on_{kind}: {limits.OFFERS_TAKEN} offers were taken in '
            f"one {kind}. Give the offer a cost, or stop making it once it is in {kind}.taken.",
            rule=rule,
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
