"""``Runner``: takes the steps of an action in live play, and lets its hooks wait.

A result that waits between steps, on ordinary offers, goes on from where it is. One that waits in
the middle of a hook is run again from the position where it began, with the same seed and with
every ``Move`` made since. See ``_core/waiting.py``.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import NamedTuple, NoReturn, cast

import attrs

from .. import _limits as limits
from .._core.action import Action, Request, Step
from .._core.deed import DeedAction, made_in
from .._core.dice import DieType, Throw
from .._core.events import event_rows
from .._core.roll import RollAction
from .._core.waiting import Suspend
from .._rules.call_options import checked_call, rules_during
from .._view.viewer import HOST
from ..errors import HookError, IllegalActionError, NoDiceError, TenterhooksError
from .call import from_request
from .chance import SeededChance, TypedChance, other_luck
from .forks import Undone, forked, slot_of
from .live import LivePlay
from .position import Move, OfferKey, Position, Replay, with_hint

# Answers an action's offers on the spot, as a simulation does. It is given the working copy.
Chooser = Callable[[Action, "Runner"], int | None]
_NO_LUCK_YET = other_luck()


class _Abort(BaseException):
    """Carries an error past a hook that must not catch it, such as the host's typing slip."""


class _OuterDeed(NamedTuple):
    """A deed that is put aside while one of its pulls or rolls is played."""

    action: DeedAction
    recorded: list[object]
    chance: SeededChance


def keys_of(action: Action) -> tuple[OfferKey, ...]:
    return tuple((it.rule, it.name, it.player or action.player) for it in action.offers)


def _events_to_repeat(action: Action) -> list[tuple[object, ...]]:
    """List the events that a rerun must repeat exactly: prompts, cards, dice and their outcomes."""
    kinds = ("asked", "drew", "rolled", "rolled-aside", "judged")
    rows = (row for it in (action, *made_in(action)) for row in event_rows(it.events))
    return [row for row in rows if row[0] in kinds]


def _call_behind(action: Action) -> Request:
    return attrs.evolve(action.call, player=action.player)


class Runner(LivePlay):
    """One run of one call or answer. Nothing is kept unless ``run`` returns."""

    __slots__ = (
        *("_action", "_deed", "_moves", "_moves_used", "_now", "_seed", "_seeded"),
        *("_start", "_undone", "chooser", "paused", "step", "turn", "typed"),
    )
    # The innermost action, its luck, and the latest step that was begun.
    _action: Action
    _seeded: SeededChance
    step: Step

    def __init__(
        self,
        now: Position,
        moves: tuple[Move, ...],
        seed: str,
        undone: Undone,
        chooser: Chooser | None = None,
    ) -> None:
        """Prepare to make some moves from a position, after any that its replay repeats."""
        start = now if now.replay is None else now.replay.start
        LivePlay.__init__(self, start.rules, start.turn, start.piles, start.memory, _NO_LUCK_YET)
        # _now is what the table shows. _start is where this run begins, before any replay.
        self._now, self._start, self.turn = now, start, start.turn
        self._seed, self._undone, self.chooser = seed, undone, chooser
        self._moves, self._moves_used = moves, 0
        self.typed: TypedChance | None = None
        self._deed: _OuterDeed | None = None
        # The position at which the action waits, once it does.
        self.paused: Position | None = None
        if now.replay is not None:
            self._moves, self.is_repeating = now.replay.moves + moves, True

    def run(self, call: Request | None = None) -> Action:
        """Play a call, or else go on with what waits. If the action waits, ``paused`` is set."""
        error = None
        try:
            if self._start.waiting is None:
                self._next_move()
                action = self._begin(call or _call_behind(cast(Action, self._now.waiting)))
                self._play_out(action, type(action).begin)
            else:
                action = self._action = self._start.waiting.copy()
                self.rules = rules_during(self.rules, action.call)
                self._play_out(action, self._answered(action, self._next_answer(action)))
            if self.typed is not None:
                self.typed.finish()
            action.events += self.events()
        except Suspend:
            action = cast(Action, cast(Position, self.paused).waiting)
        except (_Abort, TenterhooksError) as raised:
            error = raised.args[0] if isinstance(raised, _Abort) else raised
        if self.is_repeating:  # The earlier moves did not lead back to the wait that was saved.
            raise self._rule_changed_error()
        if error is not None:
            raise with_hint(error) if isinstance(error, NoDiceError) else error
        return action

    def switch_seed(self, seed: str) -> None:
        """Take all luck from here on from another seed."""
        self._seed, self._undone = seed, {}
        self._set_chance(SeededChance(seed, "the rest"))
        if self._deed is not None:
            self._deed = self._deed._replace(chance=SeededChance(seed, "the rest of the deed"))

    def roll_dice(self, die_type: DieType, count: int, rule: str) -> Throw:
        # During a roll, typed faces go to the pool. A rule's own dice take them only if the move
        # says so, and never before the pool is thrown. At other times they always do.
        if self.typed is not None:
            is_asked = self._moves[self._moves_used - 1].for_rules
            self.typed.for_rules = self._action.kind != "roll" or (
                is_asked and self.step is not RollAction.begin
            )
        return super().roll_dice(die_type, count, rule)

    def wait_for_answer(self, action: Action) -> int | None:
        """Give the next answer. With none left, raise ``Suspend``, or on an error ``_Abort``."""
        try:
            return self._next_answer(action)
        except Exception as error:
            raise _Abort(error) from None

    def wait_for_result(self, deed: DeedAction, call: Request) -> Action:
        """Put a deed aside, play one of its pulls or rolls to the end, and go back to it."""
        call = from_request(checked_call(self.rules, call))
        outer = self.rules, self.waits, self._action
        before, events_before = (self.turn, self.piles, self.memory), len(self._recorded)
        self.record("made", None, value=call.kind)
        self._deed, self._recorded = _OuterDeed(deed, self._recorded, self._seeded), []
        try:
            action = self._begin(call)
            self._play_out(action, type(action).begin)
        except Exception as error:
            # The hook may catch a refusal or an illegal pull or roll, if nobody has seen it yet.
            # An error about a card is the host's slip in typing one, which no hook may catch.
            if not isinstance(error, IllegalActionError) or error.card or self._action.taken:
                raise _Abort(error) from None
            self.turn, self.piles, self.memory = before
            del self._deed.recorded[events_before:]
            raise
        else:
            action.events, self.turn = self.events(), self.turn.after(action, in_deed=True)
            deed.results += (action,)
        finally:
            self.rules, self.waits, self._action = outer
            self._recorded = self._deed.recorded
            self._set_chance(self._deed.chance)
            self._deed = None
        return action

    def _begin(self, call: Request) -> Action:
        action = self._action = self.turn.start(call, self.rules.no_reports)
        if self._undone:
            self.turn = forked(self.turn, action, self._undone, self._acting_player(action))
        if call._options:
            self.rules = rules_during(self.rules, call)
        self._new_luck(action, 0)
        return action

    def _acting_player(self, action: Action) -> str | None:
        """Say who will act. A deed's first step may choose the host, so it is tried on a copy."""
        if action.kind == "deed" and action.call.player in (None, HOST):
            action = action.copy()
            action.begin(self._start._replace(rules=rules_during(self.rules, action.call)).live())
        return action.player

    def _play_out(self, action: Action, step: Step) -> None:
        """Take an action's steps, and answer its offers, until it stands."""
        self.take_steps(action, step)
        while action.offers:
            self.take_steps(action, self._answered(action, self.wait_for_answer(action)))

    def take_steps(self, action: Action, step: Step | None) -> None:
        """Go on until the action stands or has offers. Exact odds override this to take it over."""
        while step is not None:
            self.step, self.waits = step, 0
            step = step(action, self)

    def _answered(self, action: Action, index: int | None) -> Step:
        """Take or decline an ordinary offer. What follows has luck of its own."""
        if index is not None and len(action.taken) >= limits.OFFERS_TAKEN:
            rule, kind = action.offers[index].rule, action.kind
            raise HookError(
                f'"{rule}" never stops in offer_on_{kind}: {limits.OFFERS_TAKEN} offers were taken '
                f"in one {kind}. Give the offer a cost, or stop making it once it is in "
                f"{kind}.taken.",
                rule=rule,
            )
        if index is not None and self._undone:
            taker = action.offers[index].player or action.player
            self.turn = forked(self.turn, action, self._undone, taker, len(action.taken) + 1)
        self._new_luck(action, len(action.taken) + 1)
        return action.answer(index)

    def _next_answer(self, action: Action) -> int | None:
        """Answer with the next move: first the replay's, then the new one. After that, wait."""
        if self.typed is not None:
            self.typed.finish()
        if self.is_repeating and self._moves_used == len(cast(Replay, self._now.replay).moves):
            self._catch_up(action)
        if self._moves_used == len(self._moves):
            if self.typed is not None:
                self.typed, self.chance = None, self._seeded
            return self.chooser(action, self) if self.chooser else self._suspend(action)
        if keys_of(action) != self._moves[self._moves_used].among:
            raise self._rule_changed_error()
        choice = self._next_move().choice
        if action.prompt is not None:
            self._set_chance(self._seeded)
        return choice

    def _catch_up(self, action: Action) -> None:
        """Check that repeating the earlier moves has led to the wait that the table shows."""
        now, keys = self._now, keys_of(action)
        assert now.replay is not None
        assert now.waiting is not None
        repeated = keys, self.piles, self.memory, _events_to_repeat(self._as_shown(action))
        if repeated != (now.replay.offered, now.piles, now.memory, _events_to_repeat(now.waiting)):
            raise self._rule_changed_error()
        self.is_repeating = False
        if self._moves_used == len(self._moves):  # Nobody may take an offer that has been declined.
            is_open = map(keys_of(now.waiting).__contains__, keys)
            action.offers = tuple(itertools.compress(action.offers, is_open))

    def _next_move(self) -> Move:
        move, self._moves_used = self._moves[self._moves_used], self._moves_used + 1
        has_typed = move.drew or move.rolled is not None
        self.typed = TypedChance(self.piles, move.drew, move.rolled) if has_typed else None
        return move

    def _new_luck(self, action: Action, part: int) -> None:
        """Switch to the luck for a part of an action. Part 0 begins it, and each answer adds 1."""
        kind, number, fork = slot_of(self.turn, action)
        self._set_chance(SeededChance(self._seed, f"{kind} {number}{fork} {part}"))

    def _set_chance(self, seeded: SeededChance) -> None:
        """Take luck from here, except for what was typed in with the latest move."""
        self.chance = self._seeded = seeded
        if self.typed is not None:
            self.chance, self.typed.seeded = self.typed, seeded

    def _as_shown(self, action: Action) -> Action:
        """Copy an action that waits, with its events so far. Inside a deed, copy the deed."""
        offers = tuple(map(action.with_player, action.offers))
        shown = action.copy(events=action.events + self.events(), offers=offers)
        if self._deed is None:
            return shown
        deed, events = self._deed.action, tuple(self._deed.recorded)
        results = (*deed.results, shown)
        return deed.copy(results=results, events=events, offers=offers, prompt=shown.prompt)

    def _suspend(self, action: Action) -> NoReturn:
        is_in_hook = self._deed is not None or action.prompt is not None
        replay = Replay(self._start, self._moves, keys_of(action)) if is_in_hook else None
        self.paused = self._start._replace(
            turn=self.turn.with_out(self.out),
            piles=self.piles,
            memory=self.memory,
            waiting=self._as_shown(action),
            replay=replay,
        )
        raise Suspend

    def _rule_changed_error(self) -> IllegalActionError:
        waiting = cast(Action, self._now.waiting)
        return IllegalActionError(
            f"This {waiting.kind} cannot go on, as a rule has changed what it asks or does "
            "since it began. The host can undo it, and it can then be made again.",
            rule=waiting.offers[0].rule,
        )
