"""Where a state can go, and a memory of that keyed by only what was read."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd, lcm
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Transitions(NamedTuple):
    """Each change to the state, with its weight out of the total, in lowest terms."""

    total: int
    changes: dict[int, int]


STAYS = Transitions(1, {0: 1})


def mixture(parts: Sequence[tuple[int, int, Transitions]]) -> Transitions:
    """One of several spreads by weight, each with a change of its own that comes first."""
    scale = lcm(*[spread.total for _, _, spread in parts])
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


class ReadSetMemo(Generic[T]):
    """Results by the bits that they depend on. Any state that shares those bits goes alike."""

    __slots__ = ("_by_reads", "size")

    def __init__(self) -> None:
        self._by_reads: dict[int, dict[int, tuple[int, T]]] = {}
        self.size = 0

    def find(self, state: int) -> tuple[int, T] | None:
        for reads, known in self._by_reads.items():
            if found := known.get(state & reads):
                return found
        return None

    def add(self, state: int, reads: int, spread: T) -> tuple[int, T]:
        found = self._by_reads.setdefault(reads, {})[state & reads] = (reads, spread)
        self.size += 1
        return found

    @property
    def effort(self) -> int:
        """How many places a search may have to look."""
        return len(self._by_reads)
