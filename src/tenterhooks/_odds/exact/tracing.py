"""Records one run of one step: what it reads, what it changes, and which way chance falls.

A step may meet several chance nodes, so its runs form a tree. A ``Trace`` follows a given path
down that tree, and takes the first branch of any node beyond it. ``steps`` then runs the step
again for each of the other branches.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, NoReturn

import attrs

from ..._core.cards import Card
from .budget import Budget, OverBudget
from .state import Layout, Refinement, StateVariable


class ChanceNode(NamedTuple):
    """A point at which a step can go several ways."""

    # What is being decided. A pure step meets the same node whenever it follows the same path.
    subject: Hashable
    branches: Sequence[Any]
    # How likely each branch is. None if the branches are the cards of one class, which must all
    # lead to the same result.
    weights: Sequence[int] | None


# Each chance node so far, with the index of the branch taken.
Path = list[tuple[ChanceNode, int]]


class Nondeterministic(BaseException):
    """A step did two different things in the same state, on the same path."""


class Trace:
    def __init__(
        self, layout: Layout, budget: Budget, state: int, path: Path, stage: int, period: int
    ) -> None:
        """Follow ``path``, and then take the first branch of each new node.

        To test for an endless loop, give a ``period``. A new node then takes the branch that was
        taken that many nodes earlier.
        """
        self.period = period
        self.layout, self.budget, self.path, self.stage = layout, budget, path, stage
        # The state as the step has changed it so far, and the mask of what the step has read.
        self.state, self.reads = state, 0
        self.depth = 0
        self.signal: BaseException | None = None
        # While a hook is run again up to where it waited, the branches that it took before.
        self.repeats: Iterator[tuple[ChanceNode, int]] | None = None

    def interrupt(self, signal: BaseException) -> NoReturn:
        """Abandon the run. The signal is also stored, in case a rule catches it."""
        self.signal = signal
        raise signal

    def read(self, variable: StateVariable) -> Any:
        self.reads |= variable.mask
        return variable.values[(self.state & variable.mask) >> variable.shift]

    def write(self, variable: StateVariable, value: Hashable) -> None:
        # This counts as a read too, because the change is stored relative to the old value.
        self.reads |= variable.mask
        self.state += variable.bits(value) - (self.state & variable.mask)

    def refine(self, **changes: Any) -> NoReturn:
        self.interrupt(Refinement(attrs.evolve(self.layout.abstraction, **changes)))

    def need(self, name: str) -> NoReturn:
        """Start again, keeping a variable that was dropped too early."""
        self.refine(needed={**self.layout.abstraction.needed, name: self.stage})

    def split(self, sets: Iterable[Iterable[Card]], cause: str = "") -> NoReturn:
        """Start again, with finer classes of cards."""
        self.interrupt(Refinement(self.layout.abstraction.split(sets, cause)))

    def chance(self, subject: Hashable, branches: Callable[[], Iterable[tuple[Any, int]]]) -> Any:
        """Take one of several weighted branches. They are listed only if the node is new."""
        if self.repeats is not None:
            node, index = next(self.repeats, (None, 0))
            if node is None or node.subject != subject:
                self.interrupt(Nondeterministic())
            return node.branches[index]

        def new_node() -> ChanceNode:
            found = []
            for branch in branches():
                found.append(branch)
                self.budget.explore(2)
            return ChanceNode(subject, *zip(*found, strict=True))

        return self._branch(subject, new_node)

    def any_card(self, class_index: int, besides: Container[Card]) -> Any:
        """Take one of the cards of a class."""
        cards = self.layout.members[class_index]
        return self._branch(
            class_index,
            lambda: ChanceNode(class_index, [c for c in cards if c not in besides], None),
        )

    def _branch(self, subject: Hashable, new_node: Callable[[], ChanceNode]) -> Any:
        if self.depth == len(self.path):
            try:
                node = new_node()
            except OverBudget as signal:
                self.interrupt(signal)
            index = self.path[-self.period][1] if self.period else 0
            self.path.append((node, min(index, len(node.branches) - 1)))
        node, index = self.path[self.depth]
        if node.subject != subject:
            self.interrupt(Nondeterministic())
        self.depth += 1
        return node.branches[index]
