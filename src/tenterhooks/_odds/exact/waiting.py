"""Lets a hook wait in exact odds, by running it again along the path that it took before.

The parts of a step between its waits are *stretches*. A wait is a leaf of the step's tree, and the
state gains that leaf's ``Frame``. So games merge if they differ in nothing that the hook has read.
To go on, the step is run again: each finished stretch on the state that it was first run on, and
then the rest on the real state.

A deed's pull or roll is played by the chain like any other, and comes back as a ``Made``.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

import attrs

from ..._core.action import Action, Request
from ..._core.waiting import Suspend
from ..._rules.call_options import checked_call
from ..._table.turn import nobody_is_seated
from ..measures import Skipped
from . import dice
from .piles import RandomMove
from .play import TracedPlay, refuse_events, stand_ins
from .state import PHASE_MASK, UNSET, WHEN_MEASURED, Real
from .throws import LazyDice, Thrown
from .tracing import ChanceAnswer


class Suspension(NamedTuple):
    """Where a run was when it had to wait. Whatever the hook does on its way out is ignored."""

    state: int = 0
    deferred: tuple[RandomMove, ...] = ()
    # The pull or roll to make, or None to wait for an answer.
    making: Request | None = None
    # What to add to the position to undo the step, if it is refused. None if it is too late.
    rollback: int | None = None
    # For best play: whether a rule has had a card or a die of its own, and what everyone was told.
    took_own_luck: bool = False
    told: tuple[Hashable, ...] = ()


@attrs.frozen(eq=False)
class Frame:
    """A step that waits. Each is made once, for one path through the step's tree."""

    step: Any
    stage: int
    # The state in which each finished stretch began, and what each wait but the last gave: the
    # index of an answer, a Made or a Skipped.
    starts: tuple[int, ...]
    replies: tuple[Hashable, ...] = ()
    # What chance has answered in those stretches, and the mask of what they have read.
    answers: tuple[ChanceAnswer, ...] = ()
    reads: int = 0
    wait: Suspension = attrs.Factory(Suspension)


class Made(NamedTuple):
    """A finished pull or roll of a deed, with only those fields that something goes on to read."""

    kind: type[Action]
    fields: tuple[tuple[str, Any], ...]
    # Its dice, until they join the deed's weight. After that, the prefix of their slots there.
    dice: dice.Frozen | None = None
    prefix: str = ""


class WaitingPlay(TracedPlay):
    suspension: Suspension | None = None
    # As in a ``Suspension``, for the stretches before this one. 0 is nothing to undo yet.
    rollback: int | None = 0
    # A ``WatchedPlay`` fills these in, for its suspension.
    took_own_luck = False
    told: tuple[Hashable, ...] = ()
    # As in the frame that is being resumed, but with the reply to its last wait too.
    _starts: tuple[int, ...] = ()
    _replies: tuple[Hashable, ...] = ()
    # How many of those stretches have been run again so far, and what they read at first.
    _repeated = _earlier_reads = 0
    # The masks of what resuming has read of the real state, and of the variables that it cleared.
    _real_reads = _taken_out = 0

    def begin(self, step: Any) -> None:
        self._step, self._real_state = step, self.trace.state

    def resume(self) -> Frame:
        """Take the waiting step out of the state, with its reply, and prepare to run it again."""
        frame: Frame = self.read("frame")
        self._step, self._starts, self._earlier_reads = frame.step, frame.starts, frame.reads
        self._replies = (*frame.replies, self.read("reply"))
        self.rollback = frame.wait.rollback
        self.write("frame", UNSET)
        self.write("reply", UNSET)
        self._real_state, self._real_reads = self.trace.state, self.trace.reads
        self._taken_out = self.trace.written
        self.trace.budget.explore(3 * len(self._starts))
        self._begin_stretch()
        return frame

    def frame(self, reads: int) -> Frame:
        """Make the frame for a run that had to wait, given all that its last stretch read."""
        assert self.suspension is not None
        return Frame(
            self._step,
            self.trace.stage,
            (*self._starts, self._real_state),
            self._replies,
            self.trace.answers,
            self._earlier_reads | reads,
            self.suspension,
        )

    def wait_for_answer(self, action: Any) -> Any:
        return self._wait(None)

    def wait_for_result(self, deed: Any, call: Request) -> Any:
        call = checked_call(self.rules, call)
        if call.kind == "pull" and call.player is None and not self.players:
            raise nobody_is_seated()
        reply = self._wait(call)
        if isinstance(reply, Skipped):
            raise reply.kind(reply.reason, rule=reply.rule, player=reply.player)
        if reply.dice is not None:
            prefix = f"made {self._repeated} "
            self.trace.change_dice(dice.with_frozen, prefix, reply.dice)
            reply = reply._replace(dice=None, prefix=prefix)
            self.made_dice += [
                LazyDice(self, prefix + name, value.types)
                for name, value in reply.fields
                if isinstance(value, Thrown)
            ]
        if (results := self.read("results")) is not UNSET:
            self.write("results", (*results, reply))
        return self.finished(reply)

    def finished(self, made: Made | Real) -> Any:
        """Return an action through which to read a finished pull or roll."""
        if isinstance(made, Real):
            return made.action
        action = object.__new__(_FINISHED[made.kind])
        action.play, action.fields = self, {"offers": (), **dict(made.fields)}
        action.prefix, action.seen = made.prefix, {}
        return action

    def _wait(self, making: Request | None) -> Any:
        trace = self.trace
        trace.check_not_abandoned()
        self.show_dice()
        # A deed can still be refused as a whole while all its pulls and rolls have been refused.
        has_shown_nothing = all(
            isinstance(past, Skipped) for past in self._replies[: self._repeated]
        )
        can_refuse = making is not None and has_shown_nothing and self.piles.deferred_are_certain
        if can_refuse:
            self.piles.make_deferred_moves()
        if self._repeated < len(self._replies):
            self._repeated += 1
            self._begin_stretch()
            self.piles.after_wait()
            return self._replies[self._repeated - 1]
        if making is not None:
            self.write("making", making)
        trace.reads |= trace.written  # The rollback depends on their old values.
        rollback = None
        if can_refuse and self.rollback is not None:
            rollback = (
                self.rollback + (self._real_state & ~PHASE_MASK) - (trace.state & ~PHASE_MASK)
            )
        self.suspension = Suspension(
            trace.state,
            self.piles.deferred,
            making,
            rollback,
            self.took_own_luck,
            self.told,
        )
        raise Suspend

    def _begin_stretch(self) -> None:
        trace = self.trace
        self.is_repeating = self._repeated < len(self._starts)
        trace.state = self._starts[self._repeated] if self.is_repeating else self._real_state
        trace.reads, trace.written, trace.dice_changes = 0, self._taken_out, ()

    @property
    def reads(self) -> int:
        """The mask of what this run has read of the real state."""
        if not self._starts:
            return self.trace.reads
        return self._real_reads | (0 if self.is_repeating else self.trace.reads)


def _finished_field(name: str) -> property:
    def get(action: Any) -> Any:
        play: WaitingPlay = action.play
        if name not in action.fields:
            known = play.trace.layout.abstraction
            needed = {**known.needed, name: WHEN_MEASURED}
            play.trace.refine(returned=known.returned | {name}, needed=needed)
        if name not in action.seen:
            value = action.fields[name]
            if name == "card":
                value = play.piles.reveal_again(value.class_index)
            elif isinstance(value, Thrown):
                value = LazyDice(play, action.prefix + name, value.types)
            action.seen[name] = value
        return action.seen[name]

    return property(get)


_FINISHED = stand_ins(_finished_field, events=property(refuse_events))
