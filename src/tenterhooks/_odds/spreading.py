"""The chance of every state, carried through one action after another."""

from __future__ import annotations

from collections import defaultdict
from math import lcm
from typing import NamedTuple

from .._core.cards import Verdict
from .stepper import Stage, Stepper
from .walk import Walk


class _Row(NamedTuple):
    """Where one state goes, with weights out of a total."""

    total: int
    goes: tuple[tuple[int, int], ...]
    # The part of that in which no pull fails, and the weight of the rest.
    passes: tuple[tuple[int, int], ...]
    fails: int


class Phase:
    """A stretch of an action, from the bits that it is entered with up to some stage."""

    def __init__(
        self, stepper: Stepper, until: Stage, *, keep: frozenset[str] = frozenset(), forget: int = 0
    ) -> None:
        layout = stepper.layout
        self._stepper = stepper
        self._walk = Walk(stepper, until, forget)
        self._drop = layout.mask(set(layout.action_facts(until.kind)) - keep)
        self._number = layout.facts["number"].mask
        self._turn = layout.mask(["number", "player"])
        self._turn_read = 0
        self._verdict = layout.facts["verdict"].mask if until.step else 0
        self._failure = layout.facts["verdict"].bits(Verdict.FAILURE)
        self._rows: dict[tuple[int, int], dict[int, _Row]] = defaultdict(dict)

    def skip_ahead(self, state: int, entry: int, given: int) -> int | None:
        """The entry after any steps that go alike for all states, or None if nothing is left."""
        while not self._walk.ends(entry):
            reads, spread = self._stepper.step(state + entry)
            if reads & ~given or spread.total > 1:
                return entry
            (change,) = spread.changes
            entry += change
        return None

    def rows(self, states: dict[int, int], entry: int) -> list[_Row]:
        # Rows are shared between turns that differ only in what no rule has read.
        unread = self._turn & ~self._turn_read
        known = {} if self._turn_read & self._number else self._rows[unread, entry & ~unread]
        rows = []
        for state in states:
            if not (row := known.get(state)):
                reads, row = self._row(state + entry)
                self._turn_read |= reads & self._turn
                if not reads & unread:
                    known[state] = row
            rows.append(row)
        return rows

    def _row(self, state: int) -> tuple[int, _Row]:
        reads, certain, (total, changes) = self._walk.finish(state)
        state += certain
        goes: dict[int, int] = {}
        passes: dict[int, int] = {}
        keep, fails = ~self._drop, 0
        for change, weight in changes.items():
            end = state + change
            target = end & keep
            goes[target] = goes.get(target, 0) + weight
            if end & self._verdict == self._failure:
                fails += weight
            else:
                passes[target] = passes.get(target, 0) + weight
        self._stepper.budget.explore(5 + len(changes) / 2)
        return reads, _Row(total, tuple(goes.items()), tuple(passes.items()), fails)


class Chances:
    """Whole-number weights over one total, which is never reduced along the way."""

    def __init__(self, stepper: Stepper) -> None:
        self._budget = stepper.budget
        self.total = 1
        self.states = {stepper.layout.start: 1}
        # The part of each state's weight in which no pull has failed yet.
        self.streak = dict(self.states)

    def carry(self, phase: Phase, entry: int, done: int = 1, to_come: int = 0) -> tuple[int, int]:
        """Go through a phase. Returns the weights of failing in it, and of failing first in it."""
        rows = phase.rows(self.states, entry)
        totals = {row.total for row in rows}
        scale = lcm(*totals)
        factors = {total: scale // total for total in totals}
        self.total *= scale
        states: dict[int, int] = defaultdict(int)
        streak: dict[int, int] = defaultdict(int)
        failed = first = sums = 0
        on_streak = self.streak.get
        for (state, weight), (total, goes, passes, fails) in zip(
            self.states.items(), rows, strict=True
        ):
            factor = factors[total]
            weight *= factor
            failed += weight * fails
            for target, ways in goes:
                states[target] += weight * ways
            sums += len(goes) + 2
            if unbroken := on_streak(state):
                unbroken *= factor
                first += unbroken * fails
                for target, ways in passes:
                    streak[target] += unbroken * ways
                sums += len(passes) + 2
        self.states, self.streak = states, streak
        # The weights grow by about as many bits with each pull.
        bits = self.total.bit_length()
        later_bits = bits * (1 + to_come / (2 * done))
        self._budget.carry(states, sums * _work(bits), sums * to_come * _work(later_bits))
        return failed, first


def _work(bits: float) -> float:
    """The cost of one multiplication and sum."""
    return 0.12 + bits / 15_000
