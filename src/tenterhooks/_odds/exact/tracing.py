"""One pass through one step: what it reads, what it changes, and where it could go otherwise."""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, NoReturn

from ..._core.cards import Card
from .budget import Budget, OverBudget
from .state import Layout, Refinement, StateVariable

MOST_FORKS = 30


class ChanceNode(NamedTuple):
    """A point at which a step can go several ways."""

    about: Hashable
    ways: Sequence[Any]
    # How likely each way is. None if they are the cards of one kind, which must all end alike.
    weights: Sequence[int] | None


# The way taken at each fork so far.
Path = list[tuple[ChanceNode, int]]


class Nondeterministic(BaseException):
    """The same state and the same luck led somewhere new."""


class TooDeep(BaseException):
    """Luck was called on too many times in one step."""


class Trace:
    __slots__ = ("budget", "depth", "layout", "path", "reads", "signal", "state", "when")

    def __init__(self, layout: Layout, budget: Budget, state: int, path: Path, when: int) -> None:
        self.layout = layout
        self.budget = budget
        self.state = state
        self.path = path
        self.when = when
        self.depth = 0
        self.reads = 0
        self.signal: BaseException | None = None

    def interrupt(self, signal: BaseException) -> NoReturn:
        # Kept as well as raised, in case a rule has a bare except.
        self.signal = signal
        raise signal

    def peek(self, fact: StateVariable) -> Any:
        self.reads |= fact.mask
        return fact.values[(self.state & fact.mask) >> fact.shift]

    def need(self, fact: str) -> NoReturn:
        self.interrupt(Refinement(self.layout.abstraction.needing(fact, self.when)))

    def split(self, sets: Iterable[Iterable[Card]], cause: str = "") -> NoReturn:
        self.interrupt(Refinement(self.layout.abstraction.split(map(frozenset, sets), cause)))

    def put(self, fact: StateVariable, value: Hashable) -> None:
        # Also a read: the change is remembered as a difference from the old value.
        self.reads |= fact.mask
        self.state += fact.bits(value) - (self.state & fact.mask)

    def chance(self, about: Hashable, ways: Callable[[], Iterable[tuple[Any, int]]]) -> Any:
        """One of several ways, each with a weight."""

        def fork() -> ChanceNode:
            found = []
            for way in ways():
                found.append(way)
                self.budget.explore(2)
            return ChanceNode(about, *zip(*found, strict=True))

        return self._turn(about, fork)

    def identity(self, kind: int, besides: Container[Card]) -> Card:
        """One of the cards of a kind."""
        cards = self.layout.members[kind]
        card: Card = self._turn(
            kind, lambda: ChanceNode(kind, [c for c in cards if c not in besides], None)
        )
        return card

    def _turn(self, about: Hashable, make: Callable[[], ChanceNode]) -> Any:
        if self.depth == len(self.path):
            if self.depth == MOST_FORKS:
                self.interrupt(TooDeep())
            try:
                self.path.append((make(), 0))
            except OverBudget as signal:
                self.interrupt(signal)
        fork, way = self.path[self.depth]
        if fork.about != about:
            self.interrupt(Nondeterministic())
        self.depth += 1
        return fork.ways[way]
