"""Finds the transitions of one step, by running it once for every path through its chance nodes.

The result is memoised by what the step read. This is also where a class of cards is found to be
too coarse: the step gives different results for two cards of the class.
"""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple, cast

from ... import _checks as checks
from ..._core.action import Action, Step
from ..._core.cards import Card
from ..._core.deck import DECK, empty_deck
from ..._core.dice import DieType
from ..._errors import IllegalActionError, OddsError
from ..measures import Skipped
from .budget import Budget
from .dice import PartialThrow, known_throw
from .play import TRACED_ACTIONS, TracedPlay
from .purity import Generators
from .state import (
    IN_PLAY,
    JUST_DRAWN,
    ONCE_IT_STANDS,
    UNTRACKED,
    WHEN_MEASURED,
    DrawnCard,
    Layout,
    LazyDict,
    Refinement,
)
from .tracing import MOST_CHANCE_NODES, ChanceNode, Nondeterministic, Path, TooDeep, Trace
from .transitions import ReadSetMemo, Transitions, in_lowest_terms, mixture

# An error is handled like any other result, because it may come from a card that cannot be there.
RunResult = Transitions | Exception

POLICY, MEASURE = "the policy", "the measure"

_WORK_OF_A_RUN = 16
_WORK_OF_A_CALL = 5


class EngineStep(NamedTuple):
    """A step that the odds add to the core's, such as asking the policy."""

    function: Step
    # POLICY or MEASURE, if the step calls that function of the user's.
    consults: str = ""


class StepExplorer:
    def __init__(
        self, layout: Layout, budget: Budget, suspects: Mapping[str, Generators], choose: EngineStep
    ) -> None:
        """``choose`` is the step that comes next when a result waits for a choice."""
        self._layout, self._budget, self._suspects, self._choose = layout, budget, suspects, choose
        self._step, self._rules = layout.variables["step"], layout.variables["rules"]
        self._card = layout.variables["card"]
        # These two variables say which code runs, so every step depends on them.
        self._code_mask = self._step.mask | self._rules.mask
        self._just_drawn = self._card.bits(JUST_DRAWN)
        classes = range(len(layout.members))
        self._draws = [self._card.bits(DrawnCard(at, DECK)) - self._just_drawn for at in classes]
        self._thrown = LazyDict(self._throw)
        self._watching = _MOST_WATCHING
        self._memos: dict[int, ReadSetMemo[Transitions]] = defaultdict(ReadSetMemo)
        # What the runs of the current step have read and called.
        self._reads = self._calls = 0
        self._consulted: set[str] = set()

    def step(self, state: int) -> tuple[int, Transitions]:
        """Return the mask of what a state's next step reads, and that step's transitions."""
        if state & self._card.mask == self._just_drawn:
            return self._draw(state)
        memo = self._memos[state & self._code_mask]
        if found := memo.find(state):
            return found
        self._reads, self._consulted = self._code_mask, set()
        try:
            result = self._explore(state, [], _repeats(sum(map(len, memo.values()))))
        except Nondeterministic:
            raise self._refusal(
                "Exact odds need pure rules, but {} did two different things in one situation. "
                "Take luck from game.roll_die() or game.pick(), and keep state with "
                "game.remember()."
            ) from None
        except TooDeep:
            raise self._refusal(
                f"Exact odds need an end, but {{}} can call on luck over {MOST_CHANCE_NODES} times "
                "in one step. Put a limit on it, or simulate instead."
            ) from None
        if isinstance(result, Exception):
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

    def _throw(self, key: tuple[Any, tuple[DieType, ...]]) -> PartialThrow:
        landed, dice = key
        return (known_throw(landed, self._budget) if type(landed) is tuple else landed).plus(dice)

    def _explore(self, state: int, path: Path, repeats: int = 0) -> RunResult:
        """Run the step along a path, then explore the other branches of each new chance node."""
        given = len(path)
        self._budget.report_if_due()
        self._calls = 0
        result = self._run(state, path)
        self._budget.explore(_WORK_OF_A_RUN + _WORK_OF_A_CALL * (self._calls + len(path)))
        if self._consulted and (repeats or self._suspects):
            self._check_pure(state, path, result, repeats)
        for depth in range(len(path) - 1, given - 1, -1):
            node = path[depth][0]
            others = range(1, len(node.branches))
            results = [result, *(self._explore(state, [*path[:depth], (node, i)]) for i in others)]
            result = self._combine(node, results)
        return result

    def _run(self, state: int, path: Path) -> RunResult:
        """Run the step once."""
        (cls, rules), step = self._rules.get(state), self._step.get(state)
        stage = ONCE_IT_STANDS if step is cls.stand else IN_PLAY
        if isinstance(step, EngineStep) and step.consults:
            self._consulted.add(step.consults)
            stage = WHEN_MEASURED if step.consults == MEASURE else stage
        trace = Trace(self._layout, self._budget, state, path, stage)
        play = TracedPlay(rules, trace, self._thrown)
        result: RunResult
        try:
            trace.write(self._step, self._take(step, TRACED_ACTIONS[cls](play), play))
            result = Transitions(1, {trace.state - state: 1})
        except Exception as error:
            result = error
        finally:
            self._consulted.update(play.called)
        if trace.signal is not None:
            raise trace.signal
        if trace.depth < len(path):
            raise Nondeterministic
        self._calls += len(play.called)
        self._reads |= trace.reads
        return result

    def _take(self, step: Any, action: Action, play: TracedPlay) -> Hashable:
        """Take a step, and return the next one, or None if the action is over."""
        trace, variables, start = play.trace, self._layout.variables, play.trace.state
        try:
            following: Hashable = (step.function if isinstance(step, EngineStep) else step)(
                action, play
            )
        except IllegalActionError as error:
            if not error._skips_call:
                raise
            # This happens only in an action's first step, so undoing the step undoes the action.
            trace.state = start
            trace.write(variables["skipped"], Skipped(str(error), error.rule, error.player))
            return None
        if (
            following is None
            and not isinstance(step, EngineStep)
            and step is not type(action).stand
        ):
            following = self._choose
        play.end_step(before_choice=following is self._choose)
        if not play.piles.deferred:
            return following
        trace.write(variables["deferred"], (play.piles.deferred, following))
        return FINAL_MOVES if following is None else _DEFERRED_MOVE

    def _combine(self, node: ChanceNode, results: list[RunResult]) -> RunResult:
        """Combine the results of all the branches of a chance node."""
        if node.weights is None:
            first = _outline(results[0])
            if any(_outline(result) != first for result in results):
                raise Refinement(self._layout.abstraction.split(self._group_cards(node, results)))
            return results[0]
        parts = []
        for weight, result in zip(node.weights, results, strict=True):
            if isinstance(result, Exception):
                return result
            parts.append((weight, 0, result))
        return mixture(parts)

    def _group_cards(self, node: ChanceNode, results: list[RunResult]) -> list[list[Card]]:
        """Group the cards of a class by the result that the step gave for each."""
        by_result = defaultdict(list)
        for card, result in zip(node.branches, results, strict=True):
            outline = _outline(result)
            by_result[outline and frozenset(outline.changes.items())].append(card)
        groups = list(by_result.values())
        # A card that this run had already shown was not tried. Any group is safe for it, because
        # the new classes are tested again, but a good guess avoids splitting them needlessly.
        for card in set(self._layout.members[cast(int, node.subject)]).difference(node.branches):
            max(groups, key=lambda group: _likeness(card, group)).append(card)
        return groups

    def _check_pure(self, state: int, path: Path, result: RunResult, repeats: int) -> None:
        suspects = [self._suspects[name] for name in self._consulted if name in self._suspects]
        if suspects and self._watching > 0:
            repeats = _CLOSE_WATCH
            self._watching -= repeats
        generators = [generator for own in suspects for generator in own]
        # Another thread may use a generator too, but hardly during each of several runs.
        for _ in range(5 if generators else 0):
            before = [generator() for generator in generators]
            self._run(state, list(path))
            if before == [generator() for generator in generators]:
                break
        else:
            if generators:
                raise Nondeterministic
        for _ in range(repeats):
            again = list(path)
            if _outline(self._run(state, again)) != _outline(result) or len(again) != len(path):
                raise Nondeterministic

    def _refusal(self, fault: str) -> OddsError:
        rules = sorted(self._consulted - {POLICY, MEASURE})
        likely = [name for name in rules if name in self._suspects] or rules
        if not likely:
            who = min(self._consulted)
            return OddsError(
                f"Exact odds need {who} to be pure, but it gave two answers to one question."
            )
        return OddsError(fault.format(checks.listed(likely, "or")), rule=likely[0])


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


def _outline(result: RunResult) -> Transitions | None:
    """Return a result in a form to compare. All errors count as the same."""
    return None if isinstance(result, Exception) else result


def _likeness(card: Card, group: Sequence[Card]) -> tuple[bool, int]:
    shared = all(c.suit is card.suit for c in group) or all(c.rank is card.rank for c in group)
    return shared, len(group)


def _repeats(known: int) -> int:
    """How often to run a step again to catch an impure rule: most when the step is new."""
    return 6 if known == 0 else 1 if known < 6 or known % 8 == 0 else 0


# How often each branch of code that smells of luck is run again, and how often in all.
_CLOSE_WATCH, _MOST_WATCHING = 60, 10_000
