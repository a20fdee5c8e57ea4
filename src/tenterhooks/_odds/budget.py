"""How much exact odds may cost. It counts work and not time, so it refuses alike everywhere."""

from __future__ import annotations

from collections.abc import Collection

from .._core import checks
from .._core.errors import BudgetError
from .._core.piles import owner
from .layout import Layout

USUAL_BUDGET = 20_000

# Work is counted in rough microseconds, and allowed for each state of the budget. Arithmetic
# gets more, since its whole cost is known early and a refusal need not wait for it.
_EXPLORING = 90
_ARITHMETIC = 400


class Overspent(BaseException):
    """Raised wherever the budget runs out, even inside a hook."""


class Budget:
    def __init__(self, states: object) -> None:
        self.states = checks.whole(states, "budget", 1, 10**15)
        self._exploring: float = self.states * _EXPLORING
        self._arithmetic: float = self.states * _ARITHMETIC
        self.live: Collection[int] = ()
        self.where = "in one roll"

    def explore(self, work: float) -> None:
        self._exploring -= work
        if self._exploring < 0:
            raise Overspent

    def afford(self, work: float) -> None:
        if work > self._exploring:
            raise Overspent

    def carry(self, states: Collection[int], work: float, work_to_come: float) -> None:
        self.live = states
        self._arithmetic -= work
        if len(states) > self.states or work_to_come > self._arithmetic:
            raise Overspent

    def refusal(self, layout: Layout, instead: str) -> BudgetError:
        size = f", with {len(self.live):,} states" if len(self.live) > 1 else ""
        causes = "; ".join(_causes(layout, self.live)) or "the number of ways that it can go"
        fault = (
            f"Exact odds are over the budget of {self.states:,} {self.where}{size}. "
            f"What makes it large: {causes}."
        )
        error = BudgetError(f"{fault} Use {instead}(), or pass a larger budget=.")
        error._fault = fault
        return error


def _causes(layout: Layout, states: Collection[int]) -> list[str]:
    """Whatever varies most from state to state, then whatever split the cards."""
    masks: dict[str, int] = {}
    for pile, counts in layout.piles.items():
        name = (
            f'the players\' own "{pile.partition(":")[0]}" piles'
            if owner(pile)
            else f'the pile "{pile}"'
        )
        masks[name] = masks.get(name, 0) | counts.mask
    for (rule, _, _), fact in layout.memory.items():
        name = f'what "{rule}" remembers'
        masks[name] = masks.get(name, 0) | fact.mask
    ways = {name: len({state & mask for state in states}) for name, mask in masks.items()}
    widest = sorted(ways, key=ways.__getitem__, reverse=True)[:3]
    causes = [f"{name} ({ways[name]:,} ways)" for name in widest if ways[name] > 1]
    if len(layout.members) > 3:
        causes.append(f"{len(layout.members)} kinds of card that the rules tell apart")
    if "dice" in layout.focus.needed:
        causes.append("a rule that needs more than the deciding die")
    return [*causes, *layout.focus.causes[:3]]
