"""One step from one state: every way that it can go, tried once and remembered."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ... import _checks as checks
from ..._core.action import Step
from ..._core.cards import Card
from ..._core.deck import DECK, empty_deck
from ..._errors import IllegalActionError, OddsError
from ..._rules.ruleset import RuleSet
from .budget import Budget
from .purity import Generators
from .state import (
    IN_PLAY,
    JUST_DRAWN,
    ONCE_IT_STANDS,
    UNTRACKED,
    WHEN_MEASURED,
    DrawnCard,
    Layout,
    Refinement,
)
from .traced_play import WATCHED, TracedPlay
from .tracing import MOST_FORKS, ChanceNode, Nondeterministic, Path, TooDeep, Trace
from .transitions import ReadSetMemo, Transitions, in_lowest_terms, mixture

# An error may belong to a card that cannot be there, so it is passed up like any result.
Result = Transitions | Exception

POLICY, MEASURE = "the policy", "the measure"

_WORK_OF_A_RUN = 16
_WORK_OF_A_CALL = 5
# How often each branch of code that smells of luck is run again, and how often in all.
_CLOSE_WATCH, _MOST_WATCHING = 60, 10_000


class EngineStep(NamedTuple):
    """A step that is not the core's. ``who`` names any code of the user's that it consults."""

    take: Step
    who: str = ""


class StepExplorer:
    def __init__(
        self,
        rules: RuleSet,
        layout: Layout,
        budget: Budget,
        suspects: Mapping[str, Generators],
        waits: EngineStep,
    ) -> None:
        """``waits`` is the step that follows when a result waits for a choice."""
        self.layout = layout
        self.budget = budget
        self.rules = rules
        self._step, self._rules = layout.facts["step"], layout.facts["rules"]
        self.stage = self._step.mask | self._rules.mask
        self._card = layout.facts["card"]
        self._just_drawn = self._card.bits(JUST_DRAWN)
        kinds = range(len(layout.members))
        self._draws = [self._card.bits(DrawnCard(kind, DECK)) - self._just_drawn for kind in kinds]
        self._suspects = suspects
        self._waits = waits
        self._watching = _MOST_WATCHING
        self._remembered: dict[int, ReadSetMemo[Transitions]] = defaultdict(ReadSetMemo)
        self._reads = self._calls = 0
        self._consulted: set[str] = set()

    def step(self, state: int) -> tuple[int, Transitions]:
        """What the state's next step reads, and what it does."""
        if state & self._card.mask == self._just_drawn:
            return self._draw(state)
        remembered = self._remembered[state & self.stage]
        if found := remembered.find(state):
            return found
        self._reads, self._consulted = self.stage, set()
        try:
            result = self._explore(state, [], _repeats(remembered.size))
        except Nondeterministic:
            raise self._refusal(
                "Exact odds need pure rules, but {} did two different things in one situation. "
                "Take luck from game.roll_die() or game.pick(), and keep state with "
                "game.remember()."
            ) from None
        except TooDeep:
            raise self._refusal(
                f"Exact odds need an end, but {{}} can call on luck over {MOST_FORKS} times in one "
                "step. Put a limit on it, or simulate instead."
            ) from None
        if isinstance(result, Exception):
            raise result
        self.budget.explore(remembered.effort / 2)
        return remembered.add(state, self._reads, result)

    def _draw(self, state: int) -> tuple[int, Transitions]:
        """Every deck is another case, so a draw is counted here and not run once for each."""
        shifts, masks, reads = self.layout.piles[DECK]
        changes = {
            change: (state & mask) >> shift
            for change, mask, shift in zip(self._draws, masks, shifts, strict=True)
            if state & mask
        }
        if not changes:
            raise empty_deck()
        self.budget.explore(len(masks))
        return reads | self._card.mask | self.stage, in_lowest_terms(changes)

    def _explore(self, state: int, path: Path, repeats: int = 0) -> Result:
        """Go on from these turns, and try every other way at each new fork on the way back."""
        given = len(path)
        self.budget.keep_in_touch()
        self._calls = 0
        result = self._run(state, path)
        self.budget.explore(_WORK_OF_A_RUN + _WORK_OF_A_CALL * (self._calls + len(path)))
        if self._consulted and (repeats or self._suspects):
            self._check_pure(state, path, result, repeats)
        for depth in range(len(path) - 1, given - 1, -1):
            fork = path[depth][0]
            others = range(1, len(fork.ways))
            results = [result, *(self._explore(state, [*path[:depth], (fork, w)]) for w in others)]
            result = self._join(fork, results)
        return result

    def _check_pure(self, state: int, path: Path, result: Result, repeats: int) -> None:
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

    def _run(self, state: int, path: Path) -> Result:
        (cls, rules), step = self._rules.of(state), self._step.of(state)
        stands = step is cls.stand
        when = ONCE_IT_STANDS if stands else IN_PLAY
        ends = stands or step is _settle
        if isinstance(step, EngineStep):
            self._consulted.update(filter(None, [step.who]))
            when = WHEN_MEASURED if step.who == MEASURE else when
            step, ends = step.take, True
        run = Trace(self.layout, self.budget, state, path, when)
        probe = TracedPlay(rules, run)
        result: Result
        try:
            try:
                following = step(WATCHED[cls](probe), probe)
            except IllegalActionError as refusal:
                if not refusal._skips_call:
                    raise
                # Both come in an action's first step, so going back to its start undoes it all.
                run.state, probe.piles.deferred, following, ends = state, (), None, True
                run.put(self.layout.facts["refusal"], (str(refusal), refusal.rule, refusal.player))
            if following is None and not ends:
                following = self._waits
            if probe.piles.deferred:
                run.put(self.layout.facts["deferred"], (probe.piles.deferred, following))
                following = _settle
            run.put(self._step, following)
            result = Transitions(1, {run.state - state: 1})
        except Exception as error:
            result = error
        finally:
            self._consulted.update(probe.called)
        self._calls += len(probe.called)
        if run.signal is not None:
            raise run.signal
        if run.depth < len(path):
            raise Nondeterministic
        self._reads |= run.reads
        return result

    def _join(self, fork: ChanceNode, results: list[Result]) -> Result:
        first = results[0]
        if fork.weights is None:
            outline = _outline(first)
            if any(_outline(result) != outline for result in results):
                raise Refinement(self.layout.abstraction.split(self._alike(fork, results)))
            return first
        parts = []
        for weight, result in zip(fork.weights, results, strict=True):
            if isinstance(result, Exception):
                return result
            parts.append((weight, 0, result))
        return mixture(parts)

    def _alike(self, fork: ChanceNode, results: list[Result]) -> list[frozenset[Card]]:
        """The cards of a kind, grouped by where the step leads with each."""
        by_result = defaultdict(list)
        for card, result in zip(fork.ways, results, strict=True):
            outline = _outline(result)
            by_result[outline and frozenset(outline.changes.items())].append(card)
        groups = list(by_result.values())
        # A card already shown in this step was not tried. Any group is safe, since the kinds are
        # all tried again; a likely one saves splitting them further than need be.
        assert isinstance(fork.about, int)
        for card in set(self.layout.members[fork.about]).difference(fork.ways):
            max(groups, key=lambda group: _likeness(card, group)).append(card)
        return list(map(frozenset, groups))

    def _refusal(self, fault: str) -> OddsError:
        rules = sorted(self._consulted - {POLICY, MEASURE})
        likely = [name for name in rules if name in self._suspects] or rules
        if not likely:
            who = min(self._consulted)
            return OddsError(
                f"Exact odds need {who} to be pure, but it gave two answers to one question."
            )
        return OddsError(fault.format(checks.listed(likely, "or")), rule=likely[0])


def _settle(action: Any, probe: Any) -> Any:
    """The step that makes one of the random moves that are left owing."""
    deferred = probe.run.layout.facts["deferred"]
    moves, following = probe.run.peek(deferred)
    probe.piles.deferred = moves[:1]
    probe.piles.settle()
    probe.run.put(deferred, (moves[1:], following) if moves[1:] else UNTRACKED)
    return _settle if moves[1:] else following


def _outline(result: Result) -> Transitions | None:
    return None if isinstance(result, Exception) else result


def _likeness(card: Card, group: Sequence[Card]) -> tuple[bool, int]:
    shared = all(c.suit is card.suit for c in group) or all(c.rank is card.rank for c in group)
    return shared, len(group)


def _repeats(known: int) -> int:
    """How often to run a step again to catch an impure rule: most when the step is new."""
    return 6 if known == 0 else 1 if known < 6 or known % 8 == 0 else 0
