"""Starts exact odds from a real table that waits in the middle of a step.

What the step has done so far really happened, so live play repeats it, with the table's seed. At
the wait, the step is handed over to the odds engine. For that it is given stand-ins for the play
and the action, which pass everything on first to the live ones and then to the traced ones:

1. The engine resumes a frame whose step is ``_repeat``, which starts a live ``_Handover``.
2. That replays the moves, giving the stand-ins to each step of the action that waits.
3. At the wait that has no move, the stand-ins switch to the engine, which gives the reply. If the
   table waits for a real card or dice, that reply is every way in which they could fall.
4. The step ends inside the live runner, and ``_StepTaken`` carries its outcome out past that.
"""

from __future__ import annotations

import functools
from collections.abc import Container
from typing import Any, NamedTuple, cast

import attrs

from ..._core.action import Action, Step
from ..._core.deed import DeedAction, innermost
from ..._core.waiting import Suspend
from ..._table.runner import Runner
from ..._table.state import with_offers
from ..._table.turn import Turn
from ..question import Question
from .play import stand_ins
from .state import IN_PLAY, ONCE_IT_STANDS
from .waiting import Frame


class Paused(NamedTuple):
    """An action as it really is now, and its frame if it is in the middle of a hook."""

    action: Action
    frame: Frame | None


class Present(NamedTuple):
    """What waits at a table: an action, or a deed and then the pull or roll that it is making."""

    paused: list[Paused]
    # The turn at which the innermost action began, and the players who have left during it.
    turn: Turn
    unseated: tuple[str, ...] = ()


def present_of(question: Question) -> Present:
    now = question.now
    if now.replay is None:
        return Present([Paused(cast(Action, now.waiting), None)], now.turn)
    runner = Runner(now, None)
    # This leaves out any offer that has been declined.
    waiting = with_offers(runner.run()[1], cast(Action, now.waiting).offers)
    paused = []
    if (inner := innermost(waiting)) is not waiting:
        assert isinstance(waiting, DeedAction)
        deed = attrs.evolve(waiting, results=waiting.results[:-1], offers=(), prompt=None)
        paused.append(Paused(deed, _frame(question, deed.kind, IN_PLAY)))
    stage = ONCE_IT_STANDS if runner.step is type(inner).stand else IN_PLAY
    paused.append(Paused(inner, _frame(question, inner.kind, stage) if inner.prompt else None))
    unseated = tuple(player for player in runner.turn.players if player not in runner.players)
    return Present(paused, runner.turn, unseated)


def _frame(question: Question, kind: str, stage: int) -> Frame:
    # To the engine this is a step that reads nothing, and waits at once.
    return Frame(functools.partial(_repeat, question, kind), stage, starts=(0,))


def _repeat(question: Question, kind: str, action: Action, play: Any) -> Any:
    """Repeat the live moves, and finish in the engine the step of this kind that is waiting."""
    runner = _Handover(question.now, None)
    runner.kind, runner.traced = kind, (action, play)
    try:
        runner.run()
    except _StepTaken as taken:
        if isinstance(taken.outcome, BaseException):
            raise taken.outcome from taken.outcome.__cause__
        return taken.outcome
    raise AssertionError("The hook that waits was not reached.")


class _StepTaken(BaseException):
    def __init__(self, outcome: Any) -> None:
        self.outcome = outcome


class _Handover(Runner):
    kind: str
    traced: tuple[Action, Any]

    def take_steps(self, action: Action, step: Step | None) -> None:
        while step is not None:
            self.step, self.waits = step, 0
            step = self._take(step, action) if action.kind == self.kind else step(action, self)

    def _take(self, step: Step, action: Action) -> Step | None:
        play = _PlayStandIn(action, self)
        stand_in = object.__new__(_ACTION_STAND_INS[type(action)])
        stand_in.play = play
        try:
            outcome = step(stand_in, cast(Any, play))
        except BaseException as error:
            if play.target is self:
                raise
            outcome = error
        if play.target is self:
            return cast("Step | None", outcome)
        raise _StepTaken(outcome)


# The methods of a play that can wait for real cards or dice.
_TAKE_LUCK = ("draw", "pick", "move_random", "roll_die", "roll_dice", "throw", "throw_aside")


class _PlayStandIn:
    def __init__(self, action: Action, live: _Handover) -> None:
        vars(self).update(action=action, target=live)

    def __getattr__(self, name: str) -> Any:
        if name in _TAKE_LUCK:
            return functools.partial(self._take_luck, name)
        return getattr(self.target, name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self.target, name, value)

    def act(self, hook: str, action: Any, only: Container[str] | None = None, **given: Any) -> None:
        if hook in self.hooks:
            self.rules.dispatcher.call(hook, self, action, only, given)

    def wait_for_answer(self, action: Action) -> Any:
        return self._wait("wait_for_answer")

    def wait_for_result(self, deed: Action, call: object) -> Any:
        return self._wait("wait_for_result", call)

    def _wait(self, method: str, *given: object) -> Any:
        if self._is_live():
            try:
                return getattr(self.target, method)(self.action, *given)
            except Suspend:
                self._switch_to_the_engine()
        return getattr(self.target, method)(self.action, *given)

    def _take_luck(self, method: str, *given: object) -> Any:
        if self._is_live():
            try:
                return getattr(self.target, method)(*given)
            except Suspend:
                self._switch_to_the_engine()
            self.target.wait_for_answer(self.action)  # The engine, too, must get past its wait.
            self.action.prompt, self.action.offers = None, ()
        return getattr(self.target, method)(*given)

    def _is_live(self) -> bool:
        return isinstance(self.target, _Handover)

    def _switch_to_the_engine(self) -> None:
        live = self.target
        action, play = live.traced
        vars(self).update(action=action, target=play)
        self.waits = live.waits


def _forwarded_field(name: str) -> property:
    return property(
        lambda stand_in: getattr(stand_in.play.action, name),
        lambda stand_in, to: setattr(stand_in.play.action, name, to),
    )


_ACTION_STAND_INS = stand_ins(_forwarded_field)
