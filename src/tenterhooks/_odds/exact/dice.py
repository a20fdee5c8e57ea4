"""Dice that have been thrown, but that are known only as far as something has looked at them.

Listing every throw is hopeless for many dice, and rules seldom need it. So a throw is kept as a
``PartialThrow``: groups of dice, each known to show one of some faces. A question about it, such
as which die is second highest or how many show a 6, is a chance node with one branch for each
answer, and the answer splits the groups binomially. Later questions start from those finer groups,
so all the answers about one throw agree. Only iterating over the dice lists every throw.
"""

from __future__ import annotations

import functools
import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import chain, combinations_with_replacement, groupby, product
from math import comb, factorial, gcd, prod
from typing import Any

from ..._core.dice import Die, DieType, faces_of, type_of
from .budget import Budget

# Some dice of one type, each equally likely to show any of some faces: the type, the faces as a
# bit mask with face 1 as the lowest bit, and how many dice.
DiceGroup = tuple[DieType, int, int]
# The ways in which the dice can be split into groups, each with its multinomial coefficient.
Groupings = list[tuple[tuple[DiceGroup, ...], int]]
# An answer, what is known of the dice afterwards, and the number of ways to get that answer.
Branch = tuple[tuple[Any, Any], int]
# For each type of die in a throw, the mask of the faces that pass some test.
Passing = tuple[tuple[DieType, int], ...]

_WORK_OF_A_THROW = 40


class PartialThrow:
    """What is known of some dice. Each caches its answers, so they are shared between runs."""

    def __init__(
        self,
        size: int,
        types: tuple[DieType, ...],
        groupings: Callable[[], Groupings],
        budget: Budget,
    ) -> None:
        self.size, self.types, self._budget = size, types, budget
        self._make_groupings = groupings
        self._answers: dict[Hashable, list[Branch]] = {}

    @functools.cached_property
    def groupings(self) -> Groupings:
        # This is computed on demand, because most throws are asked only one question.
        return self._make_groupings()

    def die_at(self, index: int) -> list[Branch]:
        """Find which die is at an index of the sorted dice."""
        if index not in self._answers:
            self._answers[index] = self._die_at(index)
        return self._answers[index]

    def count(self, passing: Passing, kept: int) -> list[Branch]:
        """Find how many of the lowest ``kept`` dice pass a test."""
        if (passing, kept) not in self._answers:
            self._answers[passing, kept] = self._count(passing, kept)
        return self._answers[passing, kept]

    def take_out(self, passing: Passing, remainders: dict[Hashable, PartialThrow]) -> list[Branch]:
        """Find how many dice of each type pass a test, and what is known of the others.

        Each answer has one die for each that passes, of the right type but with any face.
        ``remainders`` interns what is left, so that equal remainders are one object.
        """
        if passing in self._answers:
            return self._answers[passing]
        passes = dict(passing).__getitem__
        by_answer: dict[tuple[Die, ...], Counter[Any]] = defaultdict(Counter)
        for groups, ways in self._split(self.groupings, passes):
            gone = [group for group in groups if group[1] & passes(group[0])]
            answer = sorted(faces_of(it)[0] for it, _, count in gone for _ in range(count))
            rest = _merged(group for group in groups if group not in gone)
            by_answer[tuple(answer)][rest] += _total_ways([(tuple(gone), ways)])
            self._budget.explore(self.size)
        self._answers[passing] = [
            ((answer, self._remainder(rests, remainders)), _total_ways(list(rests.items())))
            for answer, rests in by_answer.items()
        ]
        return self._answers[passing]

    def _remainder(self, rests: Counter[Any], remainders: dict[Hashable, PartialThrow]) -> Any:
        groups, *others = rests
        if not others and all(faces.bit_count() == 1 for _, faces, _ in groups):
            return tuple(sorted(die for group in groups for die in next(_throws_of(group))[0]))
        common = gcd(*rests.values())
        groupings = sorted((groups, ways // common) for groups, ways in rests.items())
        size, types = sum(it[2] for it in groups), tuple(sorted({it[0] for it in groups}))
        throw = PartialThrow(size, types, groupings.copy, self._budget)
        return remainders.setdefault(tuple(groupings), throw)

    def plus(self, dice: Iterable[DieType]) -> PartialThrow:
        """Add dice that have just been thrown."""
        new = tuple((die, (1 << die.sides) - 1, count) for die, count in Counter(dice).items())
        size = self.size + sum(count for *_, count in new)
        types = tuple(sorted({*self.types, *(die_type for die_type, _, _ in new)}))
        return PartialThrow(
            size, types, lambda: [(old + new, n) for old, n in self.groupings], self._budget
        )

    def every_throw(self) -> Iterator[Branch]:
        """List every throw that fits what is known, with its dice lowest first."""
        self._budget.explore(sum(len(groups) for groups, _ in self.groupings))
        throws = sum(
            prod(comb(count + faces.bit_count() - 1, count) for _, faces, count in groups)
            for groups, _ in self.groupings
        )
        self._budget.check_affordable(throws * _WORK_OF_A_THROW)
        for groups, ways in self.groupings:
            for parts in product(*map(_throws_of, groups)):
                dice = tuple(sorted(chain.from_iterable(part for part, _ in parts), key=_order))
                yield (dice, dice), ways * prod(orders for _, orders in parts)

    def _die_at(self, index: int) -> list[Branch]:
        # sorted_dice[index] <= die exactly when at most size - 1 - index dice are higher than die.
        # That gives cumulative weights, and their differences are the weight of each die.
        branches, ways_so_far = [], 0
        for die in sorted(chain.from_iterable(map(faces_of, self.types)), key=_order):
            self._budget.explore(sum(1 + len(groups) for groups, _ in self.groupings))
            ways = sum(
                weight * ways_with_few_above(groups, die, self.size - 1 - index)
                for groups, weight in self.groupings
            )
            if ways > ways_so_far:
                known = self._child(functools.partial(self._given_die_at, index, die))
                branches.append(((die, known), ways - ways_so_far))
                known._answers[index] = branches[-1:]  # Asking again can give only this answer.
            ways_so_far = ways
        return branches

    def _given_die_at(self, index: int, die: Die) -> Groupings:
        """Split the groups into those below, equal to and above the die at an index."""
        above, equal = functools.partial(_above, die), functools.partial(_equal, die)
        few_above = [
            it
            for it in self._split(self.groupings, above)
            if _within(it[0], above) < self.size - index
        ]
        return [
            (groups, ways)
            for groups, ways in self._split(few_above, equal)
            if _within(groups, above) + _within(groups, equal) >= self.size - index
        ]

    def _count(self, passing: Passing, kept: int) -> list[Branch]:
        passes = dict(passing).__getitem__
        by_count: dict[int, Groupings] = defaultdict(list)
        if kept == self.size:
            for groups, ways in self._split(self.groupings, passes):
                by_count[_within(groups, passes)].append((groups, ways))
        else:
            # Branch on the highest kept die. Every die below it is kept, and so are as many of the
            # dice that tie with it as it takes to reach the number kept.
            for (die, known), _ in self.die_at(kept - 1):
                below = functools.partial(_below, die)
                tie_passes = bool(passes(type_of(die)) & _equal(die, type_of(die)))
                counted = {
                    die_type: faces & below(die_type) for die_type, faces in passing
                }.__getitem__
                for groups, ways in self._split(known.groupings, counted):
                    ties = kept - _within(groups, below)
                    by_count[_within(groups, counted) + ties * tie_passes].append((groups, ways))
        return [
            ((count, self._child(groupings.copy)), _total_ways(groupings))
            for count, groupings in sorted(by_count.items())
        ]

    def _split(self, groupings: Groupings, faces: Callable[[DieType], int]) -> Groupings:
        """Split every group in two: the dice that show one of these faces, and the rest."""
        result: Groupings = []
        for groups, ways in groupings:
            choices = [_binomial(group, faces(group[0])) for group in groups]
            self._budget.explore(prod(map(len, choices)) * (1 + len(groups)))
            for parts in product(*choices):
                split = tuple(chain.from_iterable(part for part, _ in parts))
                result.append((split, ways * prod(count for _, count in parts)))
        return result

    def _child(self, groupings: Callable[[], Groupings]) -> PartialThrow:
        return PartialThrow(self.size, self.types, groupings, self._budget)


def known_throw(dice: tuple[Die, ...], budget: Budget) -> PartialThrow:
    """Describe dice whose faces are all known."""
    groups = tuple((type_of(die), 1 << die.face - 1, 1) for die in dice)
    return PartialThrow(len(dice), tuple(set(map(type_of, dice))), lambda: [(groups, 1)], budget)


def ways_with_few_above(groups: Iterable[DiceGroup], die: Die, most: int) -> int:
    """Count the ways for at most ``most`` of these dice to be higher than a die."""
    ways: list[int] = []  # By how many dice are higher, among the groups so far.
    for die_type, faces, count in groups:
        high = (faces & _above(die, die_type)).bit_count()
        own = binomial_ways(count, high, faces.bit_count() - high, most)
        ways = _convolved(ways, own)[: most + 1] if ways else own
    return sum(ways)


def binomial_ways(dice: int, high: int, low: int, most: int) -> list[int]:
    """List the ways for exactly 0, 1 and so on up to ``most`` of some dice to show a high face."""
    return [comb(dice, k) * high**k * low ** (dice - k) for k in range(min(dice, most) + 1)]


def _convolved(first: list[int], second: list[int]) -> list[int]:
    ways = [0] * (len(first) + len(second) - 1)
    for (i, a), (j, b) in product(enumerate(first), enumerate(second)):
        ways[i + j] += a * b
    return ways


def _above(die: Die, die_type: DieType) -> int:
    """Return the mask of a type's faces that sort higher than a die."""
    # Dice sort by face and then by type, so an equal face is higher if its type sorts later.
    return -1 << (die.face - (die_type > (die.sides, die.label)))


def _equal(die: Die, die_type: DieType) -> int:
    return 1 << die.face - 1 if die_type == (die.sides, die.label) else 0


def _below(die: Die, die_type: DieType) -> int:
    return ~(_above(die, die_type) | _equal(die, die_type))


def _total_ways(groupings: Groupings) -> int:
    return sum(
        ways * prod(faces.bit_count() ** count for _, faces, count in groups)
        for groups, ways in groupings
    )


def _merged(groups: Iterable[DiceGroup]) -> tuple[DiceGroup, ...]:
    """Put groups in a standard order, and join those whose dice are alike."""
    counts: Counter[tuple[DieType, int]] = Counter()
    for die_type, faces, count in groups:
        counts[die_type, faces] += count
    return tuple(sorted((*alike, count) for alike, count in counts.items()))


def _within(groups: Iterable[DiceGroup], faces: Callable[[DieType], int]) -> int:
    """Count the dice that show one of these faces. The groups must have been split by them."""
    return sum(count for die_type, own, count in groups if own & faces(die_type))


def _binomial(group: DiceGroup, faces: int) -> Groupings:
    die_type, own, count = group
    if own & faces in (0, own):
        return [((group,), 1)]
    pairs = (
        ((die_type, own & faces, k), (die_type, own & ~faces, count - k)) for k in range(count + 1)
    )
    return [(tuple(it for it in pair if it[2]), comb(count, pair[0][2])) for pair in pairs]


def _throws_of(group: DiceGroup) -> Iterator[tuple[tuple[Die, ...], int]]:
    """Yield each sorted throw of a group, with the number of orders in which it can land."""
    die_type, faces, count = group
    possible = [die for die in faces_of(die_type) if faces >> die.face - 1 & 1]
    for dice in combinations_with_replacement(possible, count):
        ties = prod(factorial(len(list(tied))) for _, tied in groupby(map(_order, dice)))
        yield dice, factorial(count) // ties


# The order of dice, as a key that is quicker than comparing them.
_order = operator.attrgetter("face", "sides", "label")
