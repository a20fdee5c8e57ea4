"""The chance of every position, carried forward along a course.

Weights are whole numbers over one total. They lie in layers: the games of a layer share their
tally, their turn and their entry.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable
from itertools import compress
from math import gcd, lcm
from typing import Any

from ..._table.turn import Turn
from ..measures import NOTHING, Masses
from ..ratio import RawRatio
from .chain import MarkovChain, Row

States = dict[int, int]
# The ending that best play chooses for each position: by place in the course, tally, turn, entry.
Choices = Callable[[int, Hashable, Turn, int], dict[int, int]]

_WORK_OF_A_LAYER = 30
_BITS_BETWEEN_REDUCING = 1_000
_SUMS_THAT_REPAY_REDUCING = 7
_MOST_POWERS = 12


def carry(chain: MarkovChain, choices: Choices | None = None) -> Masses:
    """The share of all games that the measure notes under each value."""
    return _Weights(chain, choices).carry()


class _Weights:
    def __init__(self, chain: MarkovChain, choices: Choices | None) -> None:
        self._chain, self._choices = chain, choices
        self._total = self._primes = 1
        self._sums = 0.0
        self._reduced_at = _BITS_BETWEEN_REDUCING
        self._masses: Masses = {}

    def carry(self) -> Masses:
        chain, measure = self._chain, self._chain.measure
        layers = {(measure.start, chain.question.now.turn): {chain.start: 1}}
        for at, stop in enumerate(chain.stops()):
            layers = self._play(at, stop.place, layers)
            chain.count_work(layers.values(), self._sums, self._total.bit_length())
            due = self._total.bit_length() > self._reduced_at + _BITS_BETWEEN_REDUCING
            if due and self._sums > _SUMS_THAT_REPAY_REDUCING * sum(map(len, layers.values())):
                self._reduce(list(layers.values()))
            self._sums = 0
        for (tally, turn), states in layers.items():
            if measure.of_the_end:
                for state, weight in states.items():
                    self._note(chain.value_at_end(turn, state), weight)
            else:
                self._note(measure.last(tally), sum(states.values()))
        return self._masses

    def _play(
        self, at: int, place: int | None, layers: dict[tuple[Hashable, Turn], States]
    ) -> dict[tuple[Hashable, Turn], States]:
        """Play one stop, a round at a time, until every layer has come to the end of it."""
        chain = self._chain
        playing = {(*key, chain.enter(key[1])): states for key, states in layers.items()}
        # By the tally to go on with, the value to note, and the next turn.
        over: dict[tuple[Hashable, Hashable, Turn], States] = defaultdict(dict)

        def layer_after(tally: Hashable, turn: Turn, ending: int, state: int) -> States:
            entry, turn, score = chain.follow(turn, ending, state)
            if entry is not None:
                return playing[tally, turn, entry]
            if place is None:
                return over[tally, NOTHING, turn]
            return over[(*chain.measure.advance(tally, score, place), turn)]

        while playing:
            rounds = [
                (key, states, self._rows(at, *key, states)) for key, states in playing.items()
            ]
            playing = defaultdict(dict)
            totals = {row[0] for _, _, rows in rounds for row in rows}
            scale = lcm(*totals)
            self._rescale(scale, over)
            factors = {total: scale // total for total in totals}
            for (tally, turn, _), states, rows in rounds:
                for ending, ended in self._spread(states, rows, factors).items():
                    _pour(ended, layer_after(tally, turn, ending, next(iter(ended))))
        layers = defaultdict(dict)
        for (tally, value, turn), states in over.items():
            if value is not NOTHING:
                self._note(value, sum(states.values()))
            if tally is not NOTHING:
                _pour(states, layers[tally, turn])
        return layers

    def _rows(self, at: int, tally: Hashable, turn: Turn, entry: int, states: States) -> list[Row]:
        if self._choices is None or self._chain.choices(entry) is None:
            return self._chain.rows(turn, entry, states)
        chosen = self._choices(at, tally, turn, entry)
        return [(1, ((chosen[state], ((state, 1),)),), 1) for state in states]

    def _spread(
        self, states: States, rows: list[Row], factors: dict[int, int]
    ) -> dict[int, States]:
        """The inner loop: where one layer's weight goes, by ending."""
        known = self._chain.positions_known
        # A list is quicker than a dict, if a fair part of it is used.
        dense = 8 * len(states) > known
        into: dict[int, Any] = defaultdict(lambda: [0] * known if dense else defaultdict(int))
        sums = _WORK_OF_A_LAYER + 2 * len(states)
        for weight, (total, ways, size) in zip(states.values(), rows, strict=True):
            # Even multiplying by 1 copies thousands of digits.
            if (factor := factors[total]) > 1:
                weight *= factor
            for ending, goes in ways:
                layer = into[ending]
                for target, times in goes:
                    layer[target] += weight * times
            sums += size
        self._sums += sums
        if dense:
            return {ending: dict(compress(enumerate(it), it)) for ending, it in into.items()}
        return into

    def _rescale(self, scale: int, layers: dict[Any, States]) -> None:
        if scale > 1:
            self._total, self._primes = self._total * scale, lcm(self._primes, scale)
            for states in layers.values():
                self._sums += len(states)
                for state in states:
                    states[state] *= scale

    def _reduce(self, layers: list[States]) -> None:
        """About a fifth of the digits are a common factor. Finding it pays only now and then."""
        # Starting from a small multiple of it spares a search between two long numbers.
        weights = (weight for states in layers for weight in states.values())
        common = gcd(self._primes**_MOST_POWERS, self._total, *weights)
        self._total //= common
        self._reduced_at = self._total.bit_length()
        for states in layers:
            for state in states:
                states[state] //= common

    def _note(self, value: Hashable, weight: int) -> None:
        weight += self._masses[value].numerator if value in self._masses else 0
        self._masses[value] = RawRatio(weight, self._total, None, self._primes)


def _pour(states: States, into: States) -> None:
    both = {state: into[state] + states[state] for state in into.keys() & states.keys()}
    into.update(states)
    into.update(both)
