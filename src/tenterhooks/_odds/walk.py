"""Steps joined together: every way from a state to some later point of its action."""

from __future__ import annotations

from collections import defaultdict

from .._core import limits
from .._core.errors import OddsError
from .._table.position import STEPS
from .spread import STAYS, Remembered, Spread, mixture
from .stepper import Stage, Stepper


class Walk:
    def __init__(self, stepper: Stepper, until: Stage, forget: int = 0) -> None:
        """``forget`` masks what is of no interest at the end, so that more endings merge."""
        self._stepper = stepper
        self._stage = stepper.stage.mask
        self._end = stepper.stage.bits(until)
        self._taking = stepper.stage.bits(Stage(until.kind, STEPS[until.kind].take_offer))
        self._forget = forget
        self._remembered: dict[int, Remembered] = defaultdict(Remembered)

    def ends(self, state: int) -> bool:
        return state & self._stage == self._end

    def finish(self, state: int, taken: int = 0) -> tuple[int, int, Spread]:
        """What the rest of the way reads, the change that is certain, and the spread after that."""
        start, reads, step = state, 0, self._stepper.step
        while (stage := state & self._stage) != self._end:
            if stage == self._taking and (taken := taken + 1) > limits.OFFERS_TAKEN:
                raise self._unending(state)
            remembered = self._remembered[stage]
            if not (found := remembered.find(state)):
                read, spread = step(state)
                if spread.total == 1:
                    reads |= read
                    (change,) = spread.changes
                    state += change
                    continue
                found = remembered.add(state, *self._branch(state, read, spread, taken))
            return reads | found[0], state - start, found[1]
        return reads | self._forget, (state & ~self._forget) - start, STAYS

    def _branch(self, state: int, reads: int, spread: Spread, taken: int) -> tuple[int, Spread]:
        parts, work = [], 4.0 + self._remembered[state & self._stage].effort / 2
        for change, weight in spread.changes.items():
            read, certain, rest = self.finish(state + change, taken)
            reads |= read
            parts.append((weight, change + certain, rest))
            work += 3 + len(rest.changes) / 2
        self._stepper.budget.explore(work)
        return reads, mixture(parts)

    def _unending(self, state: int) -> OddsError:
        offer = self._stepper.layout.facts["chosen"].of(state)
        return OddsError(
            f'Exact odds need an end, but under this policy the offer of "{offer.rule}" can be '
            f"taken over {limits.OFFERS_TAKEN} times in a row. Limit it, or simulate instead."
        )
