"""One step from one state: every way that it can go, tried once and remembered."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from .._core import checks
from .._core.actions import Action, Step
from .._core.cards import Card
from .._core.errors import OddsError, TenterhooksError
from .._core.ruleset import RuleSet
from .._table.position import STEPS
from .budget import Budget
from .focus import Split
from .layout import BLANK, Layout
from .policy import Chooser
from .probe import Probe
from .run import MOST_FORKS, Fork, Path, Run, Strayed, Unending
from .spread import Remembered, Spread, mixture
from .waiting import waiting_result

# An error may belong to a card that cannot be there, so it is passed up like any result.
Result = Spread | TenterhooksError

_WORK_OF_A_RUN = 16
_WORK_OF_A_CALL = 5


class Stage(NamedTuple):
    """The step that an action is at. None once it is over."""

    kind: str
    step: Step | None


class Stepper:
    def __init__(
        self,
        rules: RuleSet,
        players: tuple[str, ...],
        layout: Layout,
        chooser: Chooser,
        budget: Budget,
        *,
        wary: bool,
    ) -> None:
        self.layout = layout
        self.budget = budget
        self.stage = layout.facts["step"]
        self._rules = rules
        self._players = players
        self._chooser = chooser
        self._wary = wary
        self._remembered: dict[int, Remembered] = defaultdict(Remembered)
        self._reads = 0
        self._consulted: set[str] = set()

    def step(self, state: int) -> tuple[int, Spread]:
        """What the state's next step reads, and what it does."""
        remembered = self._remembered[state & self.stage.mask]
        if found := remembered.find(state):
            return found
        self._reads, self._consulted = self.stage.mask, set()
        try:
            result = self._explore(state, [], _repeats(remembered.size))
        except Strayed:
            raise OddsError(
                f"Exact odds need pure rules, but {self._suspects()} did two different things in "
                "one situation. Take luck from game.roll_die() or game.pick(), and keep state "
                "with game.remember()."
            ) from None
        except Unending:
            raise OddsError(
                f"Exact odds need an end, but {self._suspects()} can call on luck over "
                f"{MOST_FORKS} times in one step. Put a limit on it, or simulate instead."
            ) from None
        if isinstance(result, TenterhooksError):
            raise result
        self.budget.explore(remembered.effort / 2)
        return remembered.add(state, self._reads, result)

    def decide(self, play: Any, action: Action) -> Step:
        """The step in which the policy stands in for the player."""
        self._consulted.add("")
        place = self._chooser(waiting_result(action))
        if place is None:
            action.offers = ()
            return STEPS[action.kind].stand
        action.chosen = action.offers[place]
        return STEPS[action.kind].take_offer

    def _explore(self, state: int, path: Path, repeats: int = 0) -> Result:
        """Go on from these turns, and try every other way at each new fork on the way back."""
        given = len(path)
        result = self._run_checked(state, path, repeats)
        for depth in range(len(path) - 1, given - 1, -1):
            fork = path[depth][0]
            others = range(1, len(fork.ways))
            results = [result, *(self._explore(state, [*path[:depth], (fork, w)]) for w in others)]
            result = self._join(fork, results)
        return result

    def _run_checked(self, state: int, path: Path, repeats: int) -> Result:
        if self._wary and all(self._uses_random(state, path) for _ in range(5)):
            raise Strayed
        result = self._run(state, path)
        for _ in range(repeats if self._consulted else 0):
            again = list(path)
            if _outline(self._run(state, again)) != _outline(result) or len(again) != len(path):
                raise Strayed
        return result

    def _uses_random(self, state: int, path: Path) -> bool:
        before = random.getstate()
        self._run(state, list(path))
        return random.getstate() != before

    def _run(self, state: int, path: Path) -> Result:
        kind, step = self.stage.of(state)
        stands = step is STEPS[kind].stand
        run = Run(self.layout, self.budget, state, path, stands)
        probe = Probe(self._rules, self._players, run, kind)
        try:
            following = step(probe, probe.action)
            if following is None and not stands and step is not _settle:
                following = self.decide
            if probe.piles.owed:
                run.put(self.layout.facts["owed"], (probe.piles.owed, following))
                following = _settle
            run.put(self.stage, Stage(kind, following))
            result: Result = Spread(1, {run.state - state: 1})
        except TenterhooksError as error:
            result = error
        finally:
            self._consulted.update(probe.consulted)
        if run.signal is not None:
            raise run.signal
        if run.depth < len(path):
            raise Strayed
        self._reads |= run.reads
        self.budget.explore(_WORK_OF_A_RUN + _WORK_OF_A_CALL * (len(probe.consulted) + run.depth))
        return result

    def _join(self, fork: Fork, results: list[Result]) -> Result:
        first = results[0]
        if fork.weights is None:
            outline = _outline(first)
            if any(_outline(result) != outline for result in results):
                raise Split(self._alike(fork, results))
            return first
        parts = []
        for weight, result in zip(fork.weights, results, strict=True):
            if isinstance(result, TenterhooksError):
                return result
            parts.append((weight, 0, result))
        return mixture(parts)

    def _alike(self, fork: Fork, results: list[Result]) -> list[int]:
        """The cards of a kind, grouped by where the step leads with each."""
        by_result = defaultdict(list)
        for card, result in zip(fork.ways, results, strict=True):
            outline = _outline(result)
            by_result[outline and frozenset(outline.changes.items())].append(card)
        groups = list(by_result.values())
        # A card already shown in this step was not tried. Any group is safe, since the kinds are
        # all tried again; a likely one saves splitting them further than need be.
        assert isinstance(fork.about, int)
        for card in self.layout.members[fork.about]:
            if card not in fork.ways:
                max(groups, key=lambda group: _likeness(card, group)).append(card)
        return [sum(self.layout.pack.bit[card] for card in group) for group in groups]

    def _suspects(self) -> str:
        rules = sorted(self._consulted - {""})
        return checks.listed(rules, "or") if rules else "the policy"


def _settle(play: Any, action: Any) -> Any:
    """The step that makes the random moves that the last one left owing."""
    run = action.run
    owed = run.layout.facts["owed"]
    play.piles.owed, following = run.get(owed)
    play.piles.settle()
    run.put(owed, BLANK)
    return following


def _outline(result: Result) -> Spread | None:
    return None if isinstance(result, TenterhooksError) else result


def _likeness(card: Card, group: Sequence[Card]) -> tuple[bool, int]:
    shared = all(c.suit is card.suit for c in group) or all(c.rank is card.rank for c in group)
    return shared, len(group)


def _repeats(known: int) -> int:
    """How often to run a step again to catch an impure rule: most when the step is new."""
    return 12 if known == 0 else 1 if known < 16 or known % 8 == 0 else 0
