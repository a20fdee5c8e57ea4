"""Transition distributions: how to mix them, memoise them and compose them over several steps.

A transition is stored as the number to add to the packed state, not as the state that it leads
to. So one memo entry serves every state that agrees on the bits that the step read.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from math import gcd, lcm
from typing import NamedTuple, TypeVar

from ... import _limits as limits
from ..._core.offer import Offer
from ..._table.position import ACTIONS
from ...errors import OddsError
from .budget import Budget
from .state import Layout

T = TypeVar("T")


class Transitions(NamedTuple):
    """A distribution over changes to the state: each has a weight out of the total."""

    total: int
    changes: dict[int, int]


TAKE_OFFER_STEPS = {cls.take_offer for cls in ACTIONS.values()}
_NO_CHANGE = Transitions(1, {0: 1})
# The most random steps in a row that are followed. Each takes two levels of Python's stack.
_DEEPEST = 3 * limits.OFFERS_TAKEN


def mixture(parts: Sequence[tuple[int, int, Transitions]]) -> Transitions:
    """Mix distributions. Each part is a weight, a change that comes first, and what follows it."""
    scale = lcm(*[transitions.total for _, _, transitions in parts])
    changes: dict[int, int] = {}
    for weight, first, (total, more) in parts:
        weight *= scale // total
        for change, ways in more.items():
            change += first
            changes[change] = changes.get(change, 0) + weight * ways
    return in_lowest_terms(changes)


def in_lowest_terms(changes: dict[int, int]) -> Transitions:
    if (common := gcd(*changes.values())) > 1:
        changes = {change: ways // common for change, ways in changes.items()}
    return Transitions(sum(changes.values()), changes)


class ReadSetMemo(dict[int, dict[tuple[Hashable, int], tuple[int, T]]]):
    """A memo keyed by read set: first by the mask of what was read, then by those bits.

    If a result depends on anything besides the state, that is passed as ``given``.
    """

    __slots__ = ()

    def find(self, state: int, given: Hashable = None) -> tuple[int, T] | None:
        """Return the mask and the result of any entry that fits a state."""
        for reads, entries in self.items():
            if found := entries.get((given, state & reads)):
                return found
        return None

    def add(self, state: int, reads: int, result: T, given: Hashable = None) -> tuple[int, T]:
        found = self.setdefault(reads, {})[given, state & reads] = (reads, result)
        return found


class Composer:
    """Composes the transitions of single steps, from a state up to the next checkpoint.

    A checkpoint is a step before which the chain merges equal states.
    """

    def __init__(
        self,
        step: Callable[[int], tuple[int, Transitions]],
        checkpoints: Iterable[Hashable],
        layout: Layout,
        budget: Budget,
    ) -> None:
        steps = layout.variables["step"]
        self._take_step, self._step_mask, self._budget = step, steps.mask, budget
        self._checkpoints = set(map(steps.bits, checkpoints))
        self._take_offer = set(map(steps.bits, TAKE_OFFER_STEPS))
        self._chosen, self._last_choice = layout.variables["chosen"], 0
        # By first step: the memos of sequences of steps with no chance in them, and of all others.
        self._certain: dict[int, ReadSetMemo[tuple[int, int]]] = defaultdict(ReadSetMemo)
        self._branching: dict[int, ReadSetMemo[Transitions]] = defaultdict(ReadSetMemo)

    def to_next_checkpoint(self, state: int) -> tuple[int, int, Transitions]:
        """Return the mask of what is read, the change before any chance, and the transitions."""
        if state & self._step_mask not in self._checkpoints:
            return self._from(state, 0, 0)
        reads, transitions = self._branch(state, 0, 0)
        return reads, 0, transitions

    def _from(self, state: int, offers_taken: int, depth: int) -> tuple[int, int, Transitions]:
        memo = self._certain[state & self._step_mask]
        reads, (change, taken) = memo.find(state) or memo.add(state, *self._while_certain(state))
        if (state := state + change) & self._step_mask in self._checkpoints:
            return reads, change, _NO_CHANGE
        more, transitions = self._branch(state, offers_taken + taken, depth)
        return reads | more, change, transitions

    def _while_certain(self, state: int) -> tuple[int, tuple[int, int]]:
        """Go on until a checkpoint or chance. Return the reads, the change and the offers taken."""
        start, reads, taken = state, self._step_mask, 0
        while state & self._step_mask not in self._checkpoints:
            read, (total, changes) = self._take_step(state)
            if total > 1:
                break
            taken = self._count_offer(state, taken)
            reads, state = reads | read, state + next(iter(changes))
        return reads, (state - start, taken)

    def _branch(self, state: int, offers_taken: int, depth: int) -> tuple[int, Transitions]:
        """Take one step, and follow each of its branches to the next checkpoint."""
        memo = self._branching[state & self._step_mask]
        if found := memo.find(state):
            return found
        if depth > _DEEPEST:
            raise OddsError(
                f"Exact odds need an end, but one action can take over {_DEEPEST} random steps in "
                "a row, as with a free reroll. Limit it, or simulate instead."
            )
        offers_taken = self._count_offer(state, offers_taken)
        (reads, transitions), parts, work = self._take_step(state), [], 4.0 + len(memo) / 2
        for change, weight in transitions.changes.items():
            read, certain, rest = self._from(state + change, offers_taken, depth + 1)
            reads |= read
            parts.append((weight, change + certain, rest))
            work += 3 + len(rest.changes) / 2
        self._budget.explore(work)
        self._budget.report_if_due()
        return memo.add(state, reads, mixture(parts))

    def _count_offer(self, state: int, offers_taken: int) -> int:
        """Add one if this step takes an offer, and refuse an action that takes too many."""
        if state & self._step_mask in self._take_offer:
            self._last_choice, offers_taken = state, offers_taken + 1
        if offers_taken > limits.OFFERS_TAKEN:
            raise endless_offer(self._chosen.get(self._last_choice))
        return offers_taken


def endless_offer(offer: Offer) -> OddsError:
    return OddsError(
        f'Exact odds need an end, but under this policy the offer of "{offer.rule}" can be '
        f"taken over {limits.OFFERS_TAKEN} times in a row. Limit it, or simulate instead.",
        rule=offer.rule,
    )
