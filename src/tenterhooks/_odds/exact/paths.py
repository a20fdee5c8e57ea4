"""Steps joined together: every way from a state to the next stop in its action."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

from ... import _limits as limits
from ..._core.action import Step
from ..._core.offer import Offer
from ..._errors import OddsError
from ..._table.position import ACTIONS
from .steps import StepExplorer
from .transitions import STAYS, ReadSetMemo, Transitions, mixture


class Paths:
    def __init__(self, stepper: StepExplorer, stops: Mapping[Step | None, int]) -> None:
        """Each stop masks what is of no interest from there on, so that more endings merge."""
        step = stepper.layout.facts["step"]
        self._stepper = stepper
        self._step = step.mask
        self._stops = {step.bits(stop): dropped for stop, dropped in stops.items()}
        self._taking = {step.bits(cls.take_offer) for cls in ACTIONS.values()}
        self._last_taken = 0
        # By step: how far things go for certain, and the spread from there where they do not.
        self._certain: dict[int, ReadSetMemo[tuple[int, int]]] = defaultdict(ReadSetMemo)
        self._spreads: dict[int, ReadSetMemo[Transitions]] = defaultdict(ReadSetMemo)

    def onward(self, state: int) -> tuple[int, int, Transitions]:
        """What the way reads, the change that is certain, and the spread after that."""
        if state & self._step not in self._stops:
            return self._to_a_stop(state, 0)
        reads, spread = self._spread(state, 0)
        return reads, 0, spread

    def _to_a_stop(self, state: int, taken: int) -> tuple[int, int, Transitions]:
        known = self._certain[state & self._step]
        reads, (change, took) = known.find(state) or known.add(state, *self._for_certain(state))
        if (state := state + change) & self._step in self._stops:
            return reads, change, STAYS
        more, spread = self._spread(state, self._counted(taken + took))
        return reads | more, change, spread

    def _for_certain(self, state: int) -> tuple[int, tuple[int, int]]:
        """Up to a stop or a fork: what is read, the change, and how many offers are taken."""
        start, reads, taken = state, 0, 0
        while (stage := state & self._step) not in self._stops:
            read, (total, changes) = self._stepper.step(state)
            if total > 1:
                return reads | self._step, (state - start, taken)
            taken = self._counted(taken + self._takes(state))
            reads, state = reads | read, state + next(iter(changes))
        dropped = self._stops[stage]
        return reads | dropped | self._step, (state - (state & dropped) - start, taken)

    def _spread(self, state: int, taken: int) -> tuple[int, Transitions]:
        known = self._spreads[state & self._step]
        if found := known.find(state):
            return found
        taken += self._takes(state)
        (reads, spread), parts, work = self._stepper.step(state), [], 4.0 + known.effort / 2
        for change, weight in spread.changes.items():
            read, certain, rest = self._to_a_stop(state + change, taken)
            reads |= read
            parts.append((weight, change + certain, rest))
            work += 3 + len(rest.changes) / 2
        self._stepper.budget.explore(work)
        self._stepper.budget.keep_in_touch()
        return known.add(state, reads, mixture(parts))

    def _takes(self, state: int) -> bool:
        if takes := state & self._step in self._taking:
            self._last_taken = state
        return takes

    def _counted(self, taken: int) -> int:
        if taken > limits.OFFERS_TAKEN:
            raise unending(self._stepper.layout.facts["chosen"].of(self._last_taken))
        return taken


def unending(offer: Offer) -> OddsError:
    return OddsError(
        f'Exact odds need an end, but under this policy the offer of "{offer.rule}" can be '
        f"taken over {limits.OFFERS_TAKEN} times in a row. Limit it, or simulate instead.",
        rule=offer.rule,
    )
