"""Finds the transitions of one step, by running it once for every path through its chance nodes.

The result is memoised by what the step read. This is also where a class of cards is found to be
too coarse: the step gives different results for two cards of the class.
"""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple, cast

from ... import _checks as checks
from ... import _limits as limits
from ..._core.action import Action, Step
from ..._core.cards import Card
from ..._core.deck import DECK, empty_deck
from ..._core.waiting import Suspend
from ...errors import HookError, IllegalActionError, NotOpenError, OddsError, RefusedError
from ..measures import Skipped
from ..purity import PurityCheck
from .budget import OverBudget
from .play import TRACED_ACTIONS, Shared
from .state import (
    IN_PLAY,
    JUST_DRAWN,
    ONCE_IT_STANDS,
    UNTRACKED,
    DrawnCard,
    Layout,
    Refinement,
)
from .tracing import ChanceNode, Nondeterministic, Path, Trace
from .transitions import ReadSetMemo, Transitions, in_lowest_terms, mixture
from .waiting import WaitingPlay

# We try every card of a class, even one that could not really be in the pile. So an error is
# compared like any other result, and is not raised at once.
RunResult = Transitions | BaseException


_WORK_OF_A_RUN = 16
_WORK_OF_A_CALL = 5
_WORK_OF_A_DEEP_NODE = 15
# If one run has more chance nodes than this, a refusal blames the rule.
_MANY_CHANCE_NODES = 5
# If it has more than this, we test whether the step can go on for ever.
_SUSPICIOUS_DEPTH = 30
# That test repeats patterns of branches, up to this long.
_LONGEST_PERIOD = 6


class EngineStep(NamedTuple):
    """A step that the odds add to the core's, such as asking the policy."""

    function: Step
    stage: int = IN_PLAY


class StepExplorer:
    # The play of the latest run.
    play: WaitingPlay

    def __init__(
        self, layout: Layout, shared: Shared, purity: PurityCheck, choose: EngineStep
    ) -> None:
        """``choose`` is the step that comes next when a result waits for a choice."""
        self._layout, self._shared, self._budget = layout, shared, shared.budget
        self._check_purity, self._choose = purity, choose
        self._step, self._rules = layout.variables["step"], layout.variables["rules"]
        self._card, self._frame = layout.variables["card"], layout.variables["frame"]
        # These two variables say which code runs, so every step depends on them.
        self._code_mask = self._step.mask | self._rules.mask
        self._just_drawn = self._card.bits(JUST_DRAWN)
        classes = range(len(layout.members))
        self._draws = [self._card.bits(DrawnCard(at, DECK)) - self._just_drawn for at in classes]
        self._memos: dict[int, ReadSetMemo[Transitions]] = defaultdict(ReadSetMemo)
        # What the current step's runs have read, and the depth at which to test again for a loop.
        self._reads = self._tested_depth = 0

    def step(self, state: int) -> tuple[int, Transitions]:
        """Return the mask of what a state's next step reads, and that step's transitions."""
        if state & self._card.mask == self._just_drawn:
            return self._draw(state)
        memo = self._memos[state & self._code_mask]
        if found := memo.find(state):
            return found
        self._reads, self._tested_depth = self._code_mask, _SUSPICIOUS_DEPTH
        result = self._explore(state, [])
        if isinstance(result, BaseException):
            raise result
        self._budget.explore(len(memo) / 2)
        return memo.add(state, self._reads, result)

    def _draw(self, state: int) -> tuple[int, Transitions]:
        """Split a draw by class. It differs for every deck, so it is computed and not memoised."""
        shifts, masks, reads = self._layout.piles[DECK]
        changes = {
            change: (state & mask) >> shift
            for change, mask, shift in zip(self._draws, masks, shifts, strict=True)
            if state & mask
        }
        if not changes:
            raise empty_deck()
        self._budget.explore(len(masks))
        return reads | self._card.mask | self._code_mask, in_lowest_terms(changes)

    def _explore(self, state: int, path: Path) -> RunResult:
        """Run the step along a path, then explore the other branches of each new chance node."""
        given = len(path)
        self._budget.report_if_due()
        result = self._run(state, path)
        called = self.play.called
        self._reads |= self.play.reads
        self._budget.explore(_WORK_OF_A_RUN + _WORK_OF_A_CALL * (len(called) + len(path)))
        if isinstance(result, Refinement):
            raise result
        if len(path) > _MANY_CHANCE_NODES:
            self._check_ends(state, path, called)
        for depth in range(len(path) - 1, given - 1, -1):
            node = path[depth][0]
            others = range(1, len(node.branches))
            results = [result, *(self._explore(state, [*path[:depth], (node, i)]) for i in others)]
            result = self._combine(node, results)
        return result

    def _check_ends(self, state: int, path: Path, called: list[str]) -> None:
        """Refuse a step that can go on for ever. One that is only long is left to the budget."""
        rules = checks.listed(sorted(set(called)), "or")
        advice = " (try game.roll_dice)" * (self.play.single_dice > _MANY_CHANCE_NODES)
        self._budget.cause = f"{rules} calling on chance many times in one step{advice}"
        self._budget.explore(_WORK_OF_A_DEEP_NODE * (len(path) - _MANY_CHANCE_NODES))
        if len(path) <= self._tested_depth:
            return
        # The path so far has kept the step going, so see whether more of the same does for ever.
        for period in range(1, _LONGEST_PERIOD + 1):
            if isinstance(self._run(state, path[: len(path) // 2], period), HookError):
                raise OddsError(
                    f"Exact odds need an end, but {rules} can call on chance without limit in one "
                    "step. Put a limit on it, or simulate instead.",
                    rule=min(called, default=None),
                )
        self._tested_depth = len(path) + _SUSPICIOUS_DEPTH

    def _run(self, state: int, path: Path, period: int = 0) -> RunResult:
        """Run the step once. ``period`` is as in ``Trace``."""
        (cls, rules), step = self._rules.get(state), self._step.get(state)
        stage = ONCE_IT_STANDS if step is cls.stand else getattr(step, "stage", IN_PLAY)
        if step is self._choose and (frame := self._frame.get(state)) is not UNTRACKED:
            stage = frame.stage
        trace = Trace(self._layout, self._budget, state, path, stage, period)
        self.play = play = WaitingPlay(rules, trace, self._shared)
        result: RunResult
        try:
            trace.write(self._step, self._take(step, TRACED_ACTIONS[cls](play), play))
            result = Transitions(1, {trace.state - state: 1})
        except (Exception, Refinement, Nondeterministic) as error:
            result = error
        self._check_purity()
        if isinstance(trace.signal, Nondeterministic) or trace.depth < len(path):
            raise OddsError(
                f"Odds need pure code, but {checks.listed(sorted(set(play.called)), 'or')} did "
                "two different things in one situation."
            )
        if isinstance(trace.signal, OverBudget | OddsError):
            raise trace.signal
        return trace.signal or result

    def _take(self, step: Any, action: Action, play: WaitingPlay) -> Hashable:
        """Take a step, and return the next one, or None if the action is over."""
        start = play.trace.state
        frame = play.resume() if step is RESUME else play.begin(step)
        step, following = frame.step if frame else step, None
        try:
            following = (step.function if isinstance(step, EngineStep) else step)(action, play)
        except Suspend:
            pass
        except (RefusedError, NotOpenError) as error:
            if frame is not None and frame.rollback is None:
                raise IllegalActionError(
                    f"It is refused part of the way through: {error}"
                ) from None
            # Only an action's opening steps can refuse, so undoing this one undoes the action.
            play.trace.state = start + ((frame and frame.rollback) or 0)
            play.write("skipped", Skipped(str(error), error.rule, error.player))
            return None
        except HookError as error:
            if play.waits < limits.WAITS:
                raise
            raise OddsError(
                f'Exact odds need an end, but under this policy "{error.rule}" can ask, pull or '
                f"roll over {limits.WAITS} times in a row. Limit it, or simulate instead.",
                rule=error.rule,
            ) from None
        if play.suspension is not None:
            play.trace.state, play.piles.deferred, making = play.suspension
            if making is not None:
                play.write("making", making)
            following = self._choose if making is None else MAKE
        elif following is None and play.read("offers") not in ((), UNTRACKED):
            following = self._choose
        play.end_step(before_choice=following is self._choose)
        if not play.piles.deferred:
            return following
        play.write("deferred", (play.piles.deferred, following))
        return FINAL_MOVES if following is None else _DEFERRED_MOVE

    def _combine(self, node: ChanceNode, results: list[RunResult]) -> RunResult:
        """Combine the results of all the branches of a chance node."""
        if node.weights is None:
            first = _comparable(results[0])
            if any(_comparable(result) != first for result in results):
                raise Refinement(self._layout.abstraction.split(self._group_cards(node, results)))
            return results[0]
        parts = []
        for weight, result in zip(node.weights, results, strict=True):
            if isinstance(result, BaseException):
                return result
            parts.append((weight, 0, result))
        return mixture(parts)

    def _group_cards(self, node: ChanceNode, results: list[RunResult]) -> list[list[Card]]:
        """Group the cards of a class by the result that the step gave for each."""
        by_result = defaultdict(list)
        for card, result in zip(node.branches, results, strict=True):
            # All errors share one group.
            key = frozenset(result.changes.items()) if isinstance(result, Transitions) else None
            by_result[key].append(card)
        groups = list(by_result.values())
        # A card that this run had already shown was not tried. Any group is safe for it, because
        # the new classes are tested again, but a good guess avoids splitting them needlessly.
        for card in set(self._layout.members[cast(int, node.subject)]).difference(node.branches):
            max(groups, key=lambda group: _likeness(card, group)).append(card)
        return groups


def _make_deferred_move(action: Action, play: Any) -> Any:
    """Make the first of the random moves that an earlier step put off."""
    deferred = play.trace.layout.variables["deferred"]
    moves, following = play.trace.read(deferred)
    play.piles.deferred = moves[:1]
    play.piles.make_deferred_moves()
    play.trace.write(deferred, (moves[1:], following) if moves[1:] else UNTRACKED)
    return _DEFERRED_MOVE if moves[1:] else following


_DEFERRED_MOVE = EngineStep(_make_deferred_move)
# The same step, for moves that end an action. It is a distinct value so it can be a checkpoint.
FINAL_MOVES = EngineStep(functools.partial(_make_deferred_move))
# These two are only markers. RESUME runs the step of the state's frame again, with its reply. At
# MAKE, the chain puts the deed aside and plays the pull or roll that it is making.
RESUME, MAKE = EngineStep(lambda *_: None), EngineStep(lambda *_: None)


def _comparable(result: RunResult) -> Hashable | Transitions:
    """Return a result in a form to compare. All errors are equal, and so are all refinements."""
    if isinstance(result, BaseException):
        return "refinement" if isinstance(result, Refinement) else "error"
    return result


def _likeness(card: Card, group: Sequence[Card]) -> tuple[bool, int]:
    shared = all(c.suit is card.suit for c in group) or all(c.rank is card.rank for c in group)
    return shared, len(group)
