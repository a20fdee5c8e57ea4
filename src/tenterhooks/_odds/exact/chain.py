"""Builds the transition matrix for each call of a plan, one row at a time, as rows are needed.

The package's docstring defines position, phase and turn. The turn is kept out of the packed state,
so a row that is found at one turn can be used at every other, unless a rule has read the turn.
While a deed's pull or roll is played, the deed's own phase is kept beside the turn, in an
``InDeed``. So that pull or roll uses the same rows as a plain one.

Outside this file, a position or a phase is a small id, which is quicker to hash than its packed
bits. ``_Ids`` converts between them. A name that ends in ``_bits`` is packed.
"""

from __future__ import annotations

import functools
import itertools
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from typing import Any, NamedTuple, cast

import attrs

from ..._core.action import Action, Request, Step
from ..._core.deed import DeedAction
from ..._core.game import NO_ACTION
from ..._core.play import Play
from ..._core.pull import PullAction
from ..._rules.call_options import checked_call, rules_during
from ..._rules.rules import Rules
from ..._table.call import Call
from ..._table.position import ACTIONS, with_hint
from ..._table.table_view import TableView
from ..._table.turn import Turn
from ...errors import IllegalActionError, NoDiceError, NotOpenError, OddsError
from ..measures import CUT_OFF, NOTHING, Measure, Skipped
from ..purity import PurityCheck
from ..question import UNSEATED, PlanItem, Question, has_its_player
from .handover import Paused, Present, present_of
from .play import Shared
from .state import (
    ACTION_FIELDS,
    CONSTANTS_MASK,
    DICE_VARIABLES,
    IN_PLAY,
    MARKS,
    ONCE_IT_STANDS,
    PHASE_BITS,
    PHASE_MASK,
    UNSET,
    WHEN_MEASURED,
    Layout,
    LazyDict,
)
from .steps import StepExplorer
from .transitions import Composer
from .trees import FINAL_MOVES, MAKE, RESUME, EngineStep, Learner
from .waiting import Made

# One row of the matrix: its total weight, then for each next phase the next positions with their
# weights, then how many of those there are. They are plain tuples, which are quick to unpack.
Row = tuple[int, tuple[tuple[int, tuple[tuple[int, int], ...]], ...], int]


class _Ids(dict[int, int]):
    """Gives each packed value a small id, which is much quicker to hash."""

    def __init__(self) -> None:
        self.packed: list[int] = []

    def __missing__(self, packed: int) -> int:
        self[packed] = len(self.packed)
        self.packed.append(packed)
        return len(self.packed) - 1


class InDeed(NamedTuple):
    """Takes the place of the turn once a deed has begun to make pulls and rolls."""

    turn: Turn
    # The deed's player and number, which the turn no longer tells.
    player: str | None
    number: int
    # The pull or roll that is being played, if one is, and the deed's packed phase meanwhile.
    making: Request | None = None
    deed_phase: int = 0


# What the states of a group share, besides their phase and running total.
Context = Turn | InDeed
# Best play knows a group by its call's index in the plan, its tally, its context and its phase.
GroupKey = tuple[int, Hashable, Context, int]


def _turn_of(context: Context) -> Turn:
    return context.turn if isinstance(context, InDeed) else context


def _making(context: Context) -> Request | None:
    """Return the deed's pull or roll that is being played, if one is."""
    return context.making if isinstance(context, InDeed) else None


class Successor(NamedTuple):
    """Where a group goes next: another phase, or None with the next turn and the action's score."""

    phase: int | None
    context: Context
    score: Any = NOTHING


class _Entry(NamedTuple):
    """The action that is played in some context, its packed constants, and its first phase."""

    action: Action
    constants: int
    phase: int


# For one call of the plan, how each context starts it, and where each context and phase go next.
_CallCache = tuple[dict[Context, _Entry], dict[tuple[Context, int], Successor]]
_SET_UP = Call.deed("set-up")
_STAND_STEPS = {cls.stand for cls in ACTIONS.values()}


class MarkovChain:
    """The rows of one question's transition matrix, under one abstraction."""

    # The call that ``calls`` has reached, whether it ends the plan, and what is known about it.
    _item: PlanItem
    _is_last: bool
    _entries: dict[Context, _Entry]
    _successors: dict[tuple[Context, int], Successor]

    def __init__(
        self,
        question: Question,
        measure: Measure,
        layout: Layout,
        shared: Shared,
        purity: PurityCheck,
    ) -> None:
        self.question, self.measure, self.layout = question, measure, layout
        self.budget = shared.budget
        self._variables, self._next_step = layout.variables, layout.variables["step"]
        self._choose = EngineStep(self._ask_policy)
        self._score_result = EngineStep(self._measure_result, WHEN_MEASURED)
        self._score_table = EngineStep(self._measure_table, WHEN_MEASURED)
        self._unmeasured = layout.unread_from(WHEN_MEASURED)
        drops: dict[Any, int] = dict.fromkeys((None, FINAL_MOVES), self._unmeasured)
        drops |= dict.fromkeys(_STAND_STEPS, layout.unread_from(ONCE_IT_STANDS))
        checkpoints = self._checkpoints()
        # Whole groups take these steps at once, where the position makes no difference to them.
        self._shared_steps = {RESUME, self._choose}.difference(checkpoints)
        self._learner = Learner(layout, shared, purity, self._choose)
        self._explorer = StepExplorer(self._learner, layout, shared, checkpoints, drops)
        self._composer = Composer(self._explorer.step, checkpoints, layout, self.budget)
        self.phases, self.positions = _Ids(), _Ids()
        self.first_position = self.positions[layout.start]
        self.choices = LazyDict(self._choices).__getitem__
        # The rows found so far, by phase, by the constants that it has read, and by position.
        self._rows: dict[tuple[int, int, int], dict[int, Row]] = defaultdict(dict)
        self._constants_read: dict[int, int] = defaultdict(int)
        self._known_by_call: dict[int, _CallCache] = {}
        # By identity, because options of 1 and True are equal but are checked differently.
        calls = {id(call): call for call, _ in question.plan if call is not None}
        self._checked_calls = {
            key: checked_call(question.rules, call) for key, call in calls.items()
        }

    def _checkpoints(self) -> set[Any]:
        """Choose the steps before which equal states are merged."""
        checkpoints: set[Any] = {None, FINAL_MOVES, MAKE}
        if self.question.policy.aim:
            checkpoints.add(self._choose)
        # Merging states once a result stands saves running the last hooks for each of them. If
        # those hooks need the dice, hardly any states would merge.
        needed = self.layout.abstraction.needed
        if all(needed.get(name, IN_PLAY) == IN_PLAY for name in DICE_VARIABLES):
            return checkpoints | _STAND_STEPS
        return checkpoints | {PullAction.stand}

    def close(self) -> None:
        """Free the trees and rows now. They are in reference cycles, which are collected late."""
        vars(self).clear()

    def calls(self) -> Iterator[PlanItem]:
        """Yield each item of the plan. The other methods answer for the item yielded last."""
        set_up = [PlanItem(_SET_UP, None)] if self.question.pending_set_up else []
        length = None if self.question.cycle else len(set_up) + len(self.question.plan)
        previous_key = None
        for count, item in enumerate(itertools.chain(set_up, self.question.items()), 1):
            self._item, self._is_last = item, count == length
            # What is known about a call holds for the next one too, if that is the same.
            key = id(item.call), item.place is None, self._is_last
            if key != previous_key or "number" in self.layout.abstraction.needed:
                known: _CallCache = LazyDict(self._entry), {}
                if self.question.policy.aim:  # Best play goes through the plan twice.
                    known = self._known_by_call.setdefault(count, known)
                self._entries, self._successors = known
            previous_key = key
            self.budget.reach(max((item.place or 0) - 1, 0))
            yield item

    def entry(self, context: Context) -> tuple[Context, int]:
        """Return the context and the phase in which a group starts the current call."""
        if self._item.call is None:
            return self._what_waits
        return context, self._entries[context].phase

    def players(self) -> Any:
        """Return who is seated in the state that the user's code is being run on."""
        return self._learner.play.players

    def _choices(self, phase: int) -> list[int] | None:
        """If best play chooses here, list the phase after each option. Standing is first."""
        packed = self.phases.packed[phase]
        if self._next_step.get(packed) is not self._choose or not self.question.policy.aim:
            return None
        standing = [] if self.is_prompt(phase) else [None]
        return [
            self.phases[self._answered(packed, answer)]
            for answer in (*standing, *range(len(self.offers(phase))))
        ]

    def is_prompt(self, phase: int) -> bool:
        return self._variables["prompt"].get(self.phases.packed[phase]) is not None

    def offers(self, phase: int) -> Any:
        return self._variables["offers"].get(self.phases.packed[phase])

    def rows(self, context: Context, phase: int, positions: Collection[int]) -> list[Row]:
        """Return the row of each position in a group."""
        constants = self._entries[context].constants
        known = self._known_rows(phase, constants)
        rows: list[Any] = list(map(known.get, positions))
        if None not in rows:
            return rows
        for at, position in enumerate(positions):
            if rows[at] is None:
                try:
                    reads, rows[at] = self._row(position, phase, constants)
                except IllegalActionError as error:
                    rows[at] = self._row_if_illegal(context, phase, position, error)
                    continue
                if newly_read := reads & CONSTANTS_MASK & ~self._constants_read[phase]:
                    # The rows are filed under more constants now. Those found so far still hold.
                    self._constants_read[phase] |= newly_read
                    earlier, known = known, self._known_rows(phase, constants)
                    known.update(earlier)
                known[position] = rows[at]
        return rows

    def _known_rows(self, phase: int, constants: int) -> dict[int, Row]:
        read = self._constants_read[phase]
        # An action's number never comes again, so rows that depend on it are not worth keeping.
        if read & self._variables["number"].mask:
            return {}
        return self._rows[phase, read, constants & read]

    def successor(self, context: Context, phase: int, position: int) -> Successor:
        """Take the next steps that are the same for a whole group.

        ``position`` may be any position in that group.
        """
        if (found := self._successors.get((context, phase))) is None:
            packed = self.phases.packed[phase], self.positions.packed[position]
            found = self._successors[context, phase] = self._packed_successor(context, *packed)
        return found

    def table_score(self, turn: Any, position: int) -> Any:
        """Apply the measure to the table once the plan is over. It is None if that is not read."""
        if not self.measure.reads_table:
            return None
        state = (
            self._code(NO_ACTION, self._score_table, self.question.rules)
            + self.positions.packed[position]
        )
        state += self._variables["players"].bits(turn.players)
        return self._variables["score"].get(self._explorer.after_certain_step(state))

    def count_arithmetic(self, groups: Collection[Collection[int]], sums: float, bits: int) -> None:
        def states() -> list[int]:
            return [self.positions.packed[position] for group in groups for position in group]

        self.budget.add_arithmetic(list(map(len, groups)), states, sums, bits)

    def _packed_successor(self, context: Context, phase_bits: int, position_bits: int) -> Successor:
        (action, constants, _), variables = self._entries[context], self._variables
        turn, is_inner = _turn_of(context), _making(context) is not None
        phase_bits = self._after_shared_steps(phase_bits, position_bits + constants)
        # A call that could not be made is skipped or, inside a deed, is raised in its hook.
        if (skipped := variables["skipped"].get(phase_bits)) is not UNSET:
            if is_inner and skipped is not CUT_OFF:
                return self._back_in_deed(context, turn, skipped, position_bits)
            return Successor(None, turn, skipped)
        # A deed has called for a pull or a roll, so put the deed aside and start that.
        if self._next_step.get(phase_bits) is MAKE:
            making = variables["making"].get(phase_bits)
            deed_phase = variables["making"].set(phase_bits, UNSET)
            inner = InDeed(turn, action.player, action.number, making, deed_phase)
            return Successor(self._entries[inner].phase, inner)
        is_measured = self._item.place is not None and self.measure.reads_results and not is_inner
        phase_bits = self._after_last_hooks(phase_bits, position_bits + constants, is_inner)
        if is_measured:
            phase_bits = self._after_scoring(phase_bits, position_bits + constants)
        if self._next_step.get(phase_bits) is not None:
            return Successor(self.phases[phase_bits], context)
        # The action is over, so move the turn on.
        if action is not NO_ACTION:
            leaving = variables["leaving"].get(phase_bits)
            turn = self._simplified(turn.after(action).with_out(leaving))
        if is_inner:
            made = self._made(type(action), phase_bits + constants)
            return self._back_in_deed(context, turn, made, position_bits)
        return Successor(None, turn, variables["score"].get(phase_bits) if is_measured else NOTHING)

    def _after_shared_steps(self, phase_bits: int, other_bits: int) -> int:
        """Resume a hook or ask the policy, for as long as the position makes no difference."""
        while self._next_step.get(phase_bits) in self._shared_steps:
            if (after := self._step_if_same_for_group(phase_bits, other_bits)) == phase_bits:
                break
            phase_bits = after
        return phase_bits

    def _after_last_hooks(self, phase_bits: int, other_bits: int, is_inner: bool) -> int:
        if self._next_step.get(phase_bits) not in _STAND_STEPS:
            return phase_bits
        if not is_inner and self._nothing_sees_the_last_hooks():
            return self._next_step.set(phase_bits, None)
        return self._step_if_same_for_group(phase_bits, other_bits)

    def _after_scoring(self, phase_bits: int, other_bits: int) -> int:
        is_over = self._next_step.get(phase_bits) is None
        if not is_over or self._variables["score"].get(phase_bits) is not UNSET:
            return phase_bits
        scoring = self._next_step.set(phase_bits & ~self._unmeasured, self._score_result)
        return self._step_if_same_for_group(scoring, other_bits)

    def _made(self, kind: type[Action], state: int) -> Made:
        """Take from a deed's finished pull or roll whatever is read of it afterwards."""
        returned = self.layout.abstraction.returned.intersection(ACTION_FIELDS[kind])
        fields = tuple((name, self._variables[name].get(state)) for name in sorted(returned))
        dice = self._variables["frozen"].get(state)
        has_dice = dice is not UNSET and not returned.isdisjoint(DICE_VARIABLES)
        return Made(kind, fields, dice if has_dice else None)

    def _back_in_deed(
        self, inner: Context, turn: Turn, reply: Any, position_bits: int
    ) -> Successor:
        assert isinstance(inner, InDeed)
        resuming = self._variables["reply"].set(
            self._next_step.set(inner.deed_phase, RESUME), reply
        )
        deed = InDeed(turn, inner.player, inner.number)
        return self._packed_successor(deed, resuming, position_bits)

    def _simplified(self, turn: Turn) -> Turn:
        """Leave out of a turn whatever nothing reads, so that more groups merge."""
        needed = self.layout.abstraction.needed
        if "number" in needed:
            return turn
        return Turn(turn.players, turn.next_seat, out=turn.out if "out" in needed else ())

    def _nothing_sees_the_last_hooks(self) -> bool:
        """Say whether the hooks after the plan's last action cannot change what is measured."""
        stages = map(self.layout.abstraction.needed.get, MARKS)
        return self._is_last and not self.measure.reads_table and WHEN_MEASURED not in stages

    def _step_if_same_for_group(self, phase_bits: int, other_bits: int) -> int:
        """Take the next step if it is certain, and neither reads nor changes the position."""
        try:
            reads, transitions = self._explorer.step(phase_bits + other_bits)
        except IllegalActionError:  # The step's row will say so.
            return phase_bits
        change, *others = transitions.changes
        if others or reads >> PHASE_BITS or (phase_bits + change) >> PHASE_BITS:
            return phase_bits
        return phase_bits + change

    def _entry(self, context: Context) -> _Entry:
        call, rules = self._item.call, self.question.rules
        turn = _turn_of(context)
        step: Step | EngineStep | None = None
        if call is _SET_UP:
            action, step = NO_ACTION, EngineStep(self._set_up)
        elif call is None:
            action = self._present.paused[0].action
        elif isinstance(context, InDeed):
            action = DeedAction(self._checked_calls[id(call)], context.player, context.number)
        elif has_its_player(call, turn):
            action = turn.start(self._checked_calls[id(call)], rules.no_reports)
        else:
            action, step = NO_ACTION, EngineStep(_skip)
        if (making := _making(context)) is not None:
            rules = rules_during(rules, action.call)
            action = turn.start(making, rules.no_reports)
        bits = self.layout.pack_action(action)
        code = self._code(action, step or type(action).begin, rules)
        seats = (self.layout.pack_value(name, getattr(turn, name)) for name in ("players", "out"))
        return _Entry(
            action,
            (bits & CONSTANTS_MASK) + sum(seats),
            self.phases[(bits & ~CONSTANTS_MASK) + code],
        )

    @functools.cached_property
    def _present(self) -> Present:
        return present_of(self.question)

    @functools.cached_property
    def _what_waits(self) -> tuple[Context, int]:
        """Return the context and the phase of the result that waits at the real table."""
        (*outer, (action, frame)), turn, unseated = self._present
        context, rules = cast(Context, turn), self.question.rules

        def packed(paused: Paused, step: EngineStep) -> int:
            bits = self.layout.pack_action(paused.action) & ~CONSTANTS_MASK
            bits += self._variables["frame"].bits(paused.frame or UNSET)
            return bits + self._code(paused.action, step, rules)

        for deed in outer:
            making = attrs.evolve(action.call, player=action.player)
            context = InDeed(
                turn, deed.action.player, deed.action.number, making, packed(deed, MAKE)
            )
            rules = rules_during(rules, deed.action.call)
        phase_bits = packed(Paused(action, frame), self._choose)
        phase_bits += self._variables["unseated"].bits(unseated or UNSET)
        if action.needs is not None:  # Nobody chooses a real card or die.
            phase_bits = self._answered(phase_bits, 0)
        elif self.question.first_answer is not None:
            phase_bits = self._answered(phase_bits, *self.question.first_answer)
        return context, self.phases[phase_bits]

    def _code(self, action: Action, step: Step | EngineStep, rules: Rules) -> int:
        """Pack the step to take, with the class of action and the rules that it runs under."""
        under: Any = type(action), rules_during(rules, action.call)
        return self._next_step.bits(step) + self._variables["rules"].bits(under)

    def _answered(self, phase_bits: int, index: int | None) -> int:
        """Return the phase after taking the offer at an index, or after standing."""
        answering = self._next_step.set(phase_bits, _answer_step(index))
        return self._explorer.after_certain_step(answering)

    def _row(self, position: int, phase: int, constants: int) -> tuple[int, Row]:
        """Return the mask of what is read on the way to the next checkpoint, and the row."""
        state = self.positions.packed[position] + self.phases.packed[phase]
        reads, certain, (total, changes) = self._composer.to_next_checkpoint(state + constants)
        self.budget.explore(2 + 0.75 * len(changes))
        by_phase: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for change, weight in changes.items():
            next_phase = (end := state + certain + change) & PHASE_MASK
            by_phase[next_phase].append((self.positions[end - next_phase], weight))
        self._check_refusal_is_certain(by_phase)
        targets = tuple([(self.phases[to], tuple(moves)) for to, moves in by_phase.items()])
        return reads, (total, targets, len(changes))

    def _row_if_illegal(
        self, context: Context, phase: int, position: int, error: IllegalActionError
    ) -> Row:
        """Hand an illegal pull or roll back to its deed, if it is illegal whatever the luck."""
        action, constants, first_phase = self._entries[context]
        if _making(context) is not None and phase == first_phase:
            state = self.phases.packed[phase] + self.positions.packed[position] + constants
            try:
                while self._next_step.get(state) not in (None, self._choose):
                    change, *others = self._explorer.step(state)[1].changes
                    if others:
                        break
                    state += change
            except IllegalActionError:
                skipped: Any = Skipped(str(error), error.rule, error.player, type(error))
                to = self.phases[self._variables["skipped"].bits(skipped)]
                return 1, ((to, ((position, 1),)),), 1
        if isinstance(error, NoDiceError):
            raise with_hint(error) from None
        kind = self._item.call.kind if self._item.call else action.kind
        fault = f"There are no odds for {kind} {self._item.place or 0}, which may be illegal."
        raise OddsError(f"{fault} {error}") from None

    def _check_refusal_is_certain(self, phases: Collection[int]) -> None:
        """A refused call would get the same luck again, which the chain has no way to remember."""
        skips = set(map(self._variables["skipped"].get, phases)) - {CUT_OFF}
        if UNSET in skips and len(skips) > 1:
            rule = min(skip.rule or "" for skip in skips - {UNSET})
            raise OddsError(
                f'Whether "{rule}" refuses a call depends on luck in that same call. Have it '
                "refuse before the rule that takes the luck, or use game.announce() and return.",
                rule=rule,
            )

    def _set_up(self, action: Action, play: Play) -> None:
        play.act("set_up", action, self.question.pending_set_up)

    def _ask_policy(self, action: Action, play: Any) -> Any:
        index = self.question.policy.choose(action.result(), lambda: self._view(play))
        return _answer(index, action, play)

    def _measure_result(self, action: Action, play: Any) -> None:
        play.write("score", self.measure.score(action.result()))

    def _measure_table(self, action: Action, play: Any) -> None:
        play.write("score", self.measure.score_table(self._view(play)))

    def _view(self, play: Any) -> TableView:
        return TableView(self.question.rules, play)


def _skip(action: Action, play: Play) -> None:
    raise NotOpenError(UNSEATED)


@functools.cache
def _answer_step(index: int | None) -> EngineStep:
    return EngineStep(functools.partial(_answer, index))


def _answer(index: int | None, action: Action, play: Any) -> Any:
    if action.prompt is None:
        return action.answer(index)
    play.write("reply", index)
    return RESUME
