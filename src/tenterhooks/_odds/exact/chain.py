"""A plan as stops, and where each leads.

Games that share their turn and the facts of their action so far, their *entry*, go on together.
Only their positions differ. So who is seated and which pull it is never join the packed
position, and what is learnt of a position at one turn serves at every other.
"""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any, NamedTuple

from ..._core.action import Action, Request, Step
from ..._errors import IllegalActionError, NoDiceError, OddsError, not_open
from ..._table.position import ACTIONS, SET_UP, SET_UP_CALL, start, with_hint
from ..._table.table import forbid_real_tables
from ..._table.turn import Turn
from ..._table.view import TableView
from ..measures import NOTHING, Measure, Skipped
from ..question import UNSEATED, PlanItem, Question, has_its_player
from .budget import Budget
from .paths import Paths
from .purity import Generators
from .state import (
    ACTION,
    ACTION_BITS,
    GIVEN,
    ONCE_IT_STANDS,
    UNTRACKED,
    WHEN_MEASURED,
    Layout,
    OnDemand,
)
from .steps import MEASURE, POLICY, EngineStep, StepExplorer
from .transitions import ReadSetMemo

# Where one position goes: a total, then by ending each next position with its share of that
# total, then how many of those there are. Plain tuples, which the garbage collector soon ignores.
Row = tuple[int, tuple[tuple[int, tuple[tuple[int, int], ...]], ...], int]


class _Numbers(dict[int, int]):
    """A small number for each long one, since the inner loops look them up all the time."""

    def __init__(self) -> None:
        self.long: list[int] = []

    def __missing__(self, long: int) -> int:
        self[long] = len(self.long)
        self.long.append(long)
        return len(self.long) - 1


class Successor(NamedTuple):
    """What follows an ending: another entry or, with None, a score and the next turn."""

    entry: int | None
    turn: Turn
    score: Any = NOTHING


class MarkovChain:
    def __init__(
        self,
        question: Question,
        measure: Measure,
        layout: Layout,
        budget: Budget,
        suspects: Mapping[str, Generators],
    ) -> None:
        self.question, self.measure, self.layout, self.budget = question, measure, layout, budget
        self._waits = EngineStep(self._decide, POLICY if question.policy.function else "")
        self._read_result = EngineStep(
            lambda action, probe: self._score(action.result(), probe), MEASURE
        )
        self._read_table = EngineStep(
            lambda _, probe: self._score(self._view(probe), probe), MEASURE
        )
        self._stepper = StepExplorer(question.rules._set, layout, budget, suspects, self._waits)
        self._facts, needed = layout.facts, layout.abstraction.needed
        self._stands = {cls.stand for cls in ACTIONS.values()}
        self._over = layout.dropped_by(WHEN_MEASURED)
        stops: dict[Any, int] = {None: self._over}
        # Stopping once a result stands lets games merge before rules act after it, and keeps the
        # pull's number out of all that comes before. With every die in the entry, none would merge.
        if max(needed.get("dice", 0), needed.get("aside", 0)) < ONCE_IT_STANDS:
            stops |= dict.fromkeys(self._stands, layout.dropped_by(ONCE_IT_STANDS))
        if question.policy.aim:
            stops[self._waits] = 0
        self._walk = Paths(self._stepper, stops)
        self._given = layout.mask(GIVEN)
        self._changes: dict[int, ReadSetMemo[Row]] = defaultdict(ReadSetMemo)
        self._given_read: dict[int, int] = defaultdict(int)
        self._known: dict[tuple[int, int, int], dict[int, Row]] = defaultdict(dict)
        self._endings, self._positions = _Numbers(), _Numbers()
        self.start = self._positions[layout.start]
        self._stop, self._is_last = PlanItem(None, None), False
        self._begun: dict[Turn, tuple[Action, int, int]] = {}
        self._followed: dict[tuple[Turn, int], Successor] = {}
        self._checked: dict[int, Request] = {}

    @property
    def positions_known(self) -> int:
        return len(self._positions)

    def count_work(self, layers: Collection[Collection[int]], sums: float, bits: int) -> None:
        def states() -> list[int]:
            return [self._positions.long[state] for layer in layers for state in layer]

        self.budget.carry(list(map(len, layers)), states, sums, bits)

    def stops(self) -> Iterable[PlanItem]:
        """Each stop in turn. What is asked meanwhile is asked of that one."""
        plan = [PlanItem(SET_UP_CALL, None)] * bool(self.question.pending_set_up) + list(
            self.question.plan
        )
        for at, stop in enumerate(plan, 1):
            self._stop, self._is_last, self._begun = stop, at == len(plan), OnDemand(self._begin)
            self._followed.clear()
            self.budget.reach(max((stop.place or 0) - 1, 0))
            yield stop

    def enter(self, turn: Turn) -> int:
        return self._begun[turn][2]

    def choices(self, entry: int) -> list[int] | None:
        """If best play must choose here: the ending of standing, then that of each offer."""
        if self._facts["step"].of(entry) is not self._waits or not self.question.policy.aim:
            return None
        places = (None, *range(len(self._facts["offers"].of(entry))))
        return [self._endings[self._answered(entry, place)] for place in places]

    def offer_at(self, entry: int) -> Any:
        return self._facts["offers"].of(entry)[0]

    def rows(self, turn: Turn, entry: int, states: Iterable[int]) -> list[Row]:
        given, read = self._begun[turn][1], self._given_read[entry]
        # Rows are shared between turns that differ only in what no rule has read.
        known = {} if read & self._facts["number"].mask else self._known[entry, read, given & read]
        rows = []
        for state in states:
            if not (row := known.get(state)):
                reads, row = self._row(self._positions.long[state], entry, given)
                if more := reads & self._given & ~read:
                    self._given_read[entry] |= more
                else:
                    known[state] = row
            rows.append(row)
        return rows

    def follow(self, turn: Turn, ending: int, state: int) -> Successor:
        """Go on from an ending as far as all positions go alike. ``state`` is any one of them."""
        if (turn, ending) not in self._followed:
            self._followed[turn, ending] = self._follow(turn, ending, self._positions.long[state])
        return self._followed[turn, ending]

    def value_at_end(self, turn: Turn, state: int) -> Hashable:
        entry = self._stage(SET_UP, self._read_table) + self._facts["players"].bits(turn.players)
        return self._scored(self._positions.long[state] + entry)

    def _follow(self, turn: Turn, ending: int, position: int) -> Successor:
        action, given, _ = self._begun[turn]
        facts, entry, place = self._facts, self._endings.long[ending], self._stop.place
        if (refusal := facts["refusal"].of(entry)) is not UNTRACKED:
            return Successor(None, turn, Skipped(*refusal) if place is not None else NOTHING)
        if facts["step"].of(entry) in self._stands:
            entry = self._past_standing(entry, position + given)
        if facts["step"].of(entry) is not None:
            return Successor(entry, turn)
        if action is not SET_UP:
            action.leaving = facts["leaving"].of(entry)
            turn = turn.after(action)
        if place is None or self.measure.of_the_end:
            return Successor(None, turn)
        entry -= entry & self._over
        return Successor(
            None, turn, self._scored(facts["step"].set(entry, self._read_result) + given)
        )

    def _past_standing(self, entry: int, rest: int) -> int:
        late = (self.layout.abstraction.needed.get(name) for name in ("tags", "reports"))
        if self._is_last and not self.measure.of_the_end and WHEN_MEASURED not in late:
            return self._facts["step"].set(entry, None)  # Nobody will see what rules do now.
        reads, spread = self._stepper.step(entry + rest)
        (change, *others) = spread.changes
        if reads >> ACTION_BITS or others or (entry + change) >> ACTION_BITS:
            return entry
        return entry + change

    def _begin(self, turn: Turn) -> tuple[Action, int, int]:
        """The action of this stop at a turn, its given facts, and its entry."""
        call, question = self._stop.call, self.question
        players = self._facts["players"].bits(turn.players)
        step: Step | EngineStep
        if call is SET_UP_CALL:
            action, step = SET_UP, EngineStep(self._lay)
        elif call is None:
            assert question.now.waiting is not None
            action, step = copy.copy(question.now.waiting), self._waits
        elif has_its_player(call, turn):
            rules = question.rules._set
            if id(call) not in self._checked:
                self._checked[id(call)] = rules.checked(call)
            action = start(rules, self._checked[id(call)], turn)
            step = type(action).begin
        else:
            action, step = SET_UP, EngineStep(self._skip)
        bits = self.layout.bits_of(action)
        entry = bits - (bits & self._given) + self._stage(action, step)
        if call is None and question.first_answer is not None:
            entry = self._answered(entry, *question.first_answer)
        return action, (bits & self._given) + players, entry

    def _stage(self, action: Action, step: Step | EngineStep) -> int:
        rules: Any = (type(action), self._stepper.rules.during(action.call))
        return self._facts["step"].bits(step) + self._facts["rules"].bits(rules)

    def _answered(self, entry: int, place: int | None) -> int:
        facts, cls = self._facts, self._facts["rules"].of(entry)[0]
        if place is None:
            return facts["step"].set(facts["offers"].set(entry, ()), cls.stand)
        entry = facts["chosen"].set(entry, facts["offers"].of(entry)[place])
        return facts["step"].set(entry, cls.take_offer)

    def _row(self, position: int, entry: int, given: int) -> tuple[int, Row]:
        state, known, number = position + entry + given, self._changes[entry], self._positions
        reads, (total, ways, size) = known.find(state) or known.add(state, *self._change(state))
        self.budget.explore(3 + size)
        rows = [(end, tuple([(number[position + by], n) for by, n in goes])) for end, goes in ways]
        return reads, (total, tuple(rows), size)

    def _change(self, state: int) -> tuple[int, Row]:
        """A row that has changes in place of positions, and so serves every like position."""
        try:
            reads, certain, (total, changes) = self._walk.onward(state)
        except NoDiceError as error:
            raise with_hint(error) from None
        except RecursionError:
            fault = "Exact odds cannot follow so many turns of luck in one action."
            raise OddsError(fault, advice="Simulate instead.") from None
        except IllegalActionError as error:
            kind, place = self._facts["rules"].of(state)[0].kind, self._stop.place or 0
            fault = f"There are no odds for {kind} {place}, which may be illegal. {error}"
            raise OddsError(fault) from None
        certain += (state & ACTION) - (state & self._given)
        by_entry: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for change, weight in changes.items():
            entry = (end := certain + change) & ACTION
            by_entry[entry].append((end - entry, weight))
        self.budget.explore(4 + len(changes) / 2)
        ways = tuple([(self._endings[entry], tuple(goes)) for entry, goes in by_entry.items()])
        return reads, (total, ways, len(changes))

    def _scored(self, state: int) -> Hashable:
        (change,) = self._stepper.step(state)[1].changes
        score: Hashable = self._facts["score"].of(state + change)
        return score

    def _lay(self, action: Action, probe: Any) -> None:
        probe.act("set_up", action, self.question.pending_set_up)

    def _skip(self, action: Action, probe: Any) -> None:
        raise not_open(UNSEATED)

    def _decide(self, action: Action, probe: Any) -> Step:
        """The step in which the policy stands in for the player."""
        with forbid_real_tables(lambda: probe.players):
            place = self.question.policy.choose(action.result(), lambda: self._view(probe))
        return action.answer(place)

    def _score(self, subject: object, probe: Any) -> None:
        with forbid_real_tables(lambda: probe.players):
            probe.run.put(self._facts["score"], self.measure.score(subject))

    def _view(self, probe: Any) -> TableView:
        return TableView(self.question.rules, probe, lambda: probe.players, probe.remembered)
