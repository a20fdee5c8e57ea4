"""Lets a hook wait in exact odds, by running it again along the path that it took before.

The parts of a step between its waits are *stretches*. When a hook waits, the state gains a
``Frame``. For each finished stretch, that holds only what the stretch read and which way chance
fell, so games that differ in nothing else still merge. To go on, the step is run again: each
finished stretch on a state that it was once run on, and then the rest on the real state.

A deed's pull or roll is played by the chain like any other, and comes back as a ``Made``.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

import attrs

from ..._core.action import Action, Request
from ..._core.waiting import Suspend
from ..._rules.call_options import checked_call
from ..measures import Skipped
from .play import DICE_VARIABLES, TracedPlay, refuse_events, stand_ins
from .state import PHASE_BITS, UNTRACKED, WHEN_MEASURED, Real
from .tracing import Path


@attrs.frozen(cache_hash=True)
class Stretch:
    # The mask of what it read, those bits, and the subject and the branch of each chance node.
    reads: int
    bits: int
    luck: tuple[tuple[Hashable, int], ...]
    # What the wait at its end gave: the index of an answer, a Made or a Skipped.
    reply: Hashable = UNTRACKED
    # What the step had announced to everyone by then.
    announced: tuple[str, ...] = ()
    # One of the states that it has been run on, and its chance nodes.
    state: int = attrs.field(default=0, eq=False)
    path: Path = attrs.field(factory=list, eq=False)


@attrs.frozen(cache_hash=True)
class Frame:
    """A step that waits."""

    step: Any
    stage: int
    stretches: tuple[Stretch, ...]
    # What to add to the state if the step is refused, if that is known and nobody has answered yet.
    rollback: int | None = None


class Made(NamedTuple):
    """A finished pull or roll of a deed, with only those fields that something goes on to read."""

    kind: type[Action]
    fields: tuple[tuple[str, Any], ...]


class Suspension(NamedTuple):
    """Where a run was when it had to wait. Whatever the hook does on its way out is ignored."""

    state: int
    deferred: Any
    # The pull or roll to make, or None to wait for an answer.
    making: Request | None


class WaitingPlay(TracedPlay):
    suspension: Suspension | None = None
    # The finished stretches, and how many of them have been run again so far.
    stretches: tuple[Stretch, ...] = ()
    _repeated = 0

    def begin(self, step: Any) -> Frame | None:
        self._step, self._start, self._depth = step, self.trace.state, 0
        return None

    def resume(self) -> Frame:
        """Take the waiting step out of the state, with its reply, and prepare to run it again."""
        frame: Frame = self.read("frame")
        *earlier, last = frame.stretches
        self.stretches = (*earlier, attrs.evolve(last, reply=self.read("reply")))
        self.write("frame", UNTRACKED)
        self.write("reply", UNTRACKED)
        self._step = frame.step
        self._real_state, self._real_reads = self.trace.state, self.trace.reads
        self.trace.stage = frame.stage
        self.trace.budget.explore(3 * len(self.stretches))
        self._start_stretch()
        return frame

    def wait_for_answer(self, action: Any) -> Any:
        return self._wait(None)

    def wait_for_result(self, deed: Any, call: Request) -> Any:
        reply = self._wait(checked_call(self.rules, call))
        if isinstance(reply, Skipped):
            raise reply.kind(reply.reason, rule=reply.rule, player=reply.player)
        if (results := self.read("results")) is not UNTRACKED:
            # What this hook and a measure see of the dice must agree, so they are listed first.
            listed = {
                it: tuple(getattr(self.finished(reply), it))
                for it, _ in reply.fields
                if it in DICE_VARIABLES
            }
            reply = reply._replace(fields=tuple((dict(reply.fields) | listed).items()))
            self.write("results", (*results, reply))
        return self.finished(reply)

    def finished(self, made: Made | Real) -> Any:
        """Return an action through which to read a finished pull or roll."""
        if isinstance(made, Real):
            return made.action
        action = object.__new__(_FINISHED[made.kind])
        action.play, action.fields = self, {"offers": (), **dict(made.fields)}
        action.seen = {}
        return action

    def _wait(self, making: Request | None) -> Any:
        trace = self.trace
        self.show_dice(self._own_dice)
        if self._repeated < len(self.stretches):
            self._repeated += 1
            self._start_stretch()
            self.piles.after_wait()
            return self.stretches[self._repeated - 1].reply
        path = [it for it in trace.path[self._depth : trace.depth] if it[0].weights is not None]
        luck = tuple((node.subject, index) for node, index in path)
        reads, start = trace.reads, self._start
        last = Stretch(reads, start & reads, luck, announced=self.announced, state=start, path=path)
        # Only a deed whose very first pull or roll is refused can still be refused as a whole.
        can_refuse = making and not self.stretches and not self.piles.deferred
        # Adding this restores the position, and leaves the phase alone.
        rollback = ((start >> PHASE_BITS) - (trace.state >> PHASE_BITS)) << PHASE_BITS
        frame = Frame(
            self._step, trace.stage, (*self.stretches, last), rollback if can_refuse else None
        )
        self.write("frame", frame)
        self.suspension = Suspension(trace.state, self.piles.deferred, making)
        raise Suspend

    def _start_stretch(self) -> None:
        trace = self.trace
        if self._repeated < len(self.stretches):
            stretch = self.stretches[self._repeated]
            trace.state, trace.repeats = stretch.state, iter(stretch.path)
        else:
            trace.state, trace.repeats = self._real_state, None
        trace.reads, self._start, self._depth = 0, trace.state, trace.depth
        self.is_repeating = trace.repeats is not None

    @property
    def reads(self) -> int:
        """The mask of what this run has read of the real state."""
        if not self.stretches:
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
            elif name in DICE_VARIABLES and type(value) is not tuple:
                value = play.own_dice(value)
            action.seen[name] = value
        return action.seen[name]

    return property(get)


_FINISHED = stand_ins(_finished_field, events=property(refuse_events))
