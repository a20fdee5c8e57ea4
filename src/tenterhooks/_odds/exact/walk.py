"""Steps joined together: every way from a state to the next stop in its action."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

from ... import _limits as limits
from ..._core.action import Step
from ..._core.offer import Offer
from ..._errors import OddsError
from ..._table.position import ACTIONS
from .spread import STAYS, Remembered, Spread, mixture
from .step import Stepper


class Walk:
    def __init__(self, stepper: Stepper, stops: Mapping[Step | None, int]) -> None:
        """Each stop masks what is of no interest from there on, so that more endings merge."""
        step = stepper.layout.facts["step"]
        self._stepper = stepper
        self._step = step.mask
        self._stops = {step.bits(stop): dropped for stop, dropped in stops.items()}
        self._taking = {step.bits(cls.take_offer) for cls in ACTIONS.values()}
        self._remembered: dict[int, Remembered[Spread]] = defaultdict(Remembered)

    def onward(
        self, state: int, taken: int = 0, setting_out: bool = True
    ) -> tuple[int, int, Spread]:
        """What the way reads, the change that is certain, and the spread after that."""
        start, reads, step = state, 0, self._stepper.step
        while (stage := state & self._step) not in self._stops or setting_out:
            setting_out = False
            if stage in self._taking and (taken := taken + 1) > limits.OFFERS_TAKEN:
                raise unending(self._stepper.layout.facts["chosen"].of(state))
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
        dropped = self._stops[stage]
        return reads | dropped, state - (state & dropped) - start, STAYS

    def _branch(self, state: int, reads: int, spread: Spread, taken: int) -> tuple[int, Spread]:
        parts, work = [], 4.0 + self._remembered[state & self._step].effort / 2
        for change, weight in spread.changes.items():
            read, certain, rest = self.onward(state + change, taken, False)
            reads |= read
            parts.append((weight, change + certain, rest))
            work += 3 + len(rest.changes) / 2
        self._stepper.budget.explore(work)
        self._stepper.budget.keep_in_touch()
        return reads, mixture(parts)


def unending(offer: Offer) -> OddsError:
    return OddsError(
        f'Exact odds need an end, but under this policy the offer of "{offer.rule}" can be '
        f"taken over {limits.OFFERS_TAKEN} times in a row. Limit it, or simulate instead.",
        rule=offer.rule,
    )
