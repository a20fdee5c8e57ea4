"""Limits how much work and memory exact odds may use, and reports progress.

Work is counted, not timed, so the same games are refused on every machine. There are three limits:
on exploring (running steps and building rows), on arithmetic with the weights, and on the number of
states at any one time.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection

from ... import _checks as checks
from ...errors import BudgetError
from .state import Layout

USUAL_BUDGET = 20_000

# What each unit of the budget allows. Each operation has a fixed cost, scaled so that 1 is about a
# microsecond. Arithmetic is allowed more than exploring, because its cost can be predicted and so a
# refusal still comes early.
_STATES = 10
_EXPLORING = 105
_ARITHMETIC = 400
# Once less than this share of the arithmetic is left, assume that the state count keeps growing.
_EXPECT_GROWTH_BELOW = 0.92
_BETWEEN_REPORTS = 100_000

# Past this many bits, the length of the weights is blamed for a refusal, not the number of states.
_LONG = 20_000


class OverBudget(BaseException):
    """Raised wherever the budget runs out, even inside a hook."""


class Budget:
    def __init__(
        self, size: int, places: int | None, progress: Callable[[int, int], object] | None
    ):
        """``places`` is the length of the plan, or None if it repeats."""
        self.size = size
        self._exploring: float = size * _EXPLORING
        self._arithmetic: float = size * _ARITHMETIC
        self._places, self._repeats = places or 0, places is None
        # In a plan that repeats, the share of the games that have not ended.
        self.unfinished = 1.0
        self._progress = progress
        self._next_report: float = self._exploring - _BETWEEN_REPORTS
        self._furthest = self._calls_done = 0
        self._groups = 0
        self._sizes: deque[int] = deque(maxlen=6)
        self._states: Callable[[], list[int]] = list
        self._too_long = False
        # Something else that makes the game large, if the steps have noticed anything.
        self.cause, self.lists_dice, self.counts_dice = "", False, False

    def explore(self, work: float) -> None:
        """Count some work of exploring."""
        self._exploring -= work
        if self._exploring < 0:
            raise OverBudget

    def check_affordable(self, work: float) -> None:
        """Refuse at once if some work that is about to start could not be finished."""
        if work > self._exploring:
            raise OverBudget

    def report_if_due(self) -> None:
        """Report progress now and then, even during one long call. Do not use it inside a hook."""
        if self._exploring < self._next_report:
            self._next_report = self._exploring - _BETWEEN_REPORTS
            self.reach(self._calls_done)

    def reach(self, done: int) -> None:
        """Report how many calls of the plan are done."""
        # A refinement restarts the plan, but the progress that is reported never goes back.
        self._calls_done, self._furthest = done, max(self._furthest, done)
        if self._progress is not None:
            self._progress(
                self._furthest, self._furthest + 1 if self._repeats else self._places or 1
            )

    def finish(self) -> None:
        if self._repeats:
            self._places, self._repeats = self._furthest + 1, False
        self.reach(self._places or 1)

    def add_arithmetic(
        self, group_sizes: list[int], states: Callable[[], list[int]], sums: float, bits: int
    ) -> None:
        """Count one call's additions on numbers of this many bits, and predict the rest."""
        self._groups, self._states = len(group_sizes), states
        done = self._calls_done + 1
        to_come = max(self._places - done, 0)
        # The weights grow by about as many bits at each call.
        later_bits = bits * (1 + to_come / (2 * done))
        self._arithmetic -= sums * _work(bits)
        self._sizes.append(sum(group_sizes))
        if self._arithmetic < _EXPECT_GROWTH_BELOW * self.size * _ARITHMETIC:
            # Early growth usually levels off. Growth that has lasted this long is likely to go on.
            growth = (self._sizes[-1] - self._sizes[0]) / len(self._sizes)
            sums *= 1 + max(growth, 0) * to_come / max(2 * self._sizes[-1], 1)
        if sum(group_sizes) > self.size * _STATES:
            raise OverBudget
        if sums * to_come * _work(later_bits) > self._arithmetic:
            self._too_long = later_bits > _LONG or to_come > 1_000
            raise OverBudget

    def refusal(self, layout: Layout, simulator: str | None) -> BudgetError:
        """Make the error that says why the game is large. It suggests ``simulator``, if given."""
        states = self._states()
        where = f" at call {self._calls_done + 1:,} of {self._places:,}" if self._places > 1 else ""
        if self._repeats:
            share = f"{100 * self.unfinished:.3g}%"
            where = f" at call {self._calls_done + 1:,}, when {share} of games have not ended"
        size = f", with {len(states):,} states" if len(states) > 1 else ""
        causes = [
            *filter(None, [self.cause]),
            *_causes(layout, states, self.lists_dice, self.counts_dice),
        ]
        if self._groups > 10:
            causes.insert(0, f"the measure so far and who is seated ({self._groups:,} ways)")
        if self._too_long and len(states) < 2_000:
            causes = ["the length of the plan, as exact fractions grow with each of its calls"]
        advice = "Pass a larger budget=."
        if simulator:
            advice = f"Use {simulator}(), or pass a larger budget=."
        if self._repeats:
            advice += " But if some games never end, ask about a fixed number of calls."
        return BudgetError(
            f"Exact odds are over the budget of {self.size:,}{where}{size}. What makes it large: "
            f"{'; '.join(causes) or 'the number of ways that it can go'}.",
            advice=advice,
            remedy="simulate" if simulator else "budget",
        )


def as_budget(size: object) -> int:
    return checks.whole(size, "budget", 1, 10**15)


def _work(bits: float) -> float:
    """Estimate the cost of one multiplication and addition."""
    return 0.15 + bits / 15_000


def _causes(
    layout: Layout, states: Collection[int], lists_dice: bool, counts_dice: bool
) -> list[str]:
    """List the parts of the state that vary most, and then whatever refined the abstraction."""
    masks: dict[str, int] = {}
    for pile, counts in layout.piles.items():
        shared, own, _ = pile.partition(":")
        name = f'the players\' own "{shared}" piles' if own else f'the pile "{pile}"'
        masks[name] = masks.get(name, 0) | counts.mask
    for (rule, _, _), variable in layout.memory.items():
        name = f'what "{rule}" remembers'
        masks[name] = masks.get(name, 0) | variable.mask
    ways = {name: len({state & mask for state in states}) for name, mask in masks.items()}
    widest = sorted(ways, key=ways.__getitem__, reverse=True)[:3]
    causes = [f"{name} ({ways[name]:,} ways)" for name in widest if ways[name] > 1]
    if len(layout.members) > 3:
        causes.append(f"{len(layout.members)} kinds of card that the rules tell apart")
    if lists_dice:
        causes.append("a rule that goes through dice one by one (try count, or reroll with where=)")
    elif counts_dice:
        causes.append("dice that are counted in many ways")
    return [*causes, *layout.abstraction.causes[:3]]
