"""Dice as a part of a state's weight: a signed sum of products of independent dice.

Listing every throw is hopeless for many dice, and rules seldom need it. Instead each die has a
weight for each of its faces, and a *term* is a product of such dice. A question, such as how many
show a 6, splits each term binomially by its answer. Later questions start from those finer terms,
so all the answers about one throw agree. Two states that differ only in their dice merge by adding
their sums, and terms may be negative, so that what a question split often cancels out again.

Nothing here knows of rules or steps. Dice lie in *slots*, such as a roll's pool or its dice aside.
"""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from math import comb, gcd, lcm, prod
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import attrs

from ..._core.dice import Die, DieType, faces_of, type_of
from .budget import Budget


@attrs.frozen(eq=False)
class Kind:
    """A kind of die. ``_kind`` makes only one of each, so that terms are quick to hash."""

    slot: str
    die_type: DieType
    # A weight for each face, in lowest terms, and their sum.
    weights: tuple[int, ...]
    total: int
    sort_key: tuple[Any, ...]


_KINDS: WeakValueDictionary[Hashable, Kind] = WeakValueDictionary()

# Some dice, as how many there are of each kind. They are sorted, with each kind once.
Term = tuple[tuple[Kind, int], ...]
# Some faces of each type of die, as a bit mask with face 1 as the lowest bit.
Faces = tuple[tuple[DieType, int], ...]
# The ways that a question can go for some dice: each answer, the dice then, and a coefficient.
Parts = list[tuple[Any, Term, int]]
# The terms of a weight, up to a constant factor. This is how a state holds dice while it waits.
Frozen = frozenset[tuple[Term, int]]

# What it costs the budget to make one term, and to list one throw.
_WORK_OF_A_TERM = 3
_WORK_OF_A_THROW = 32
# If a weight has more terms than this, a refusal blames the dice.
_MANY_TERMS = 50


@attrs.define
class Weight:
    """A chance, together with how the dice may lie: a sum of terms, over one denominator."""

    denominator: int
    terms: dict[Term, int]

    @property
    def ways(self) -> int:
        """The numerator of the chance, however the dice fall."""
        total = 0
        for term, ways in self.terms.items():
            for kind, count in term:
                ways *= kind.total**count
            total += ways
        return total

    @property
    def has_dice(self) -> bool:
        return any(map(len, self.terms))

    def without_dice(self) -> Weight:
        return Weight(self.denominator, {(): self.ways})

    def times(self, ways: int, total: int) -> Weight:
        terms = {term: coefficient * ways for term, coefficient in self.terms.items()}
        return Weight(self.denominator * total, terms)


CERTAIN = Weight(1, {(): 1})


def added(weights: Sequence[Weight]) -> Weight:
    if len(weights) == 1:
        return weights[0]
    denominator = lcm(*{weight.denominator for weight in weights})
    total: dict[Term, int] = defaultdict(int)
    for weight in weights:
        scale = denominator // weight.denominator
        for term, coefficient in weight.terms.items():
            total[term] += coefficient * scale
    return Weight(denominator, {term: value for term, value in total.items() if value})


def frozen(weight: Weight) -> Frozen:
    common = gcd(*weight.terms.values())
    return frozenset((term, coefficient // common) for term, coefficient in weight.terms.items())


def thawed(dice: Frozen) -> Weight:
    """Turn frozen dice back into a weight, whose chance is 1."""
    terms = dict(dice)
    return Weight(Weight(1, terms).ways, terms)


# Changes. Each takes a weight, and returns one with other dice but the same chance.


def with_thrown(weight: Weight, slot: str, types: tuple[DieType, ...]) -> Weight:
    fresh = tuple((_kind(slot, each, (1,) * each.sides), types.count(each)) for each in set(types))
    return _product(weight, Weight(prod([die_type.sides for die_type in types]), {fresh: 1}))


def with_known(weight: Weight, slot: str, dice: tuple[Die, ...]) -> Weight:
    return _product(weight, Weight(1, {tuple((_showing(slot, die), 1) for die in dice): 1}))


def with_frozen(weight: Weight, prefix: str, dice: Frozen) -> Weight:
    """Add some other dice, with a prefix before the names of their slots."""

    def moved(term: Term) -> Term:
        return tuple(
            (_kind(prefix + kind.slot, kind.die_type, kind.weights), count) for kind, count in term
        )

    return _product(weight, thawed(frozenset((moved(term), ways) for term, ways in dice)))


def without(weight: Weight, prefix: str) -> Weight:
    """Forget the dice of each slot whose name begins with a prefix."""
    terms: dict[Term, int] = {}
    for term, coefficient in weight.terms.items():
        kept: Term = ()
        for kind, count in term:
            if kind.slot.startswith(prefix):
                coefficient *= kind.total**count
            else:
                kept += ((kind, count),)
        if total := terms.pop(kept, 0) + coefficient:
            terms[kept] = total
    return Weight(weight.denominator, terms)


def _product(first: Weight, second: Weight) -> Weight:
    terms = {
        _merged(one + other): ways * more_ways
        for one, ways in first.terms.items()
        for other, more_ways in second.terms.items()
    }
    return Weight(first.denominator * second.denominator, terms)


# Questions. Each function takes the dice of one slot. It returns a divisor for the coefficients,
# and the parts.


class DiceQuestion(NamedTuple):
    ask: Callable[..., tuple[int, Parts]]
    slot: str
    arguments: tuple[Any, ...] = ()


class Splitter:
    """Splits weights by the answers to questions. It remembers how each term was split."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._known: dict[DiceQuestion, dict[Term, tuple[int, Parts]]] = defaultdict(dict)

    def split(self, weight: Weight, question: DiceQuestion) -> list[tuple[Hashable, Weight]]:
        """List each possible answer, with the part of the weight that gives it."""
        known = self._known[question]
        self._budget.counts_dice |= len(weight.terms) > _MANY_TERMS
        splits = [known.get(term) or self._answers_for(term, question) for term in weight.terms]
        scale = lcm(*[divisor for divisor, _ in splits])
        by_answer: dict[Hashable, dict[Term, int]] = defaultdict(dict)
        for coefficient, (divisor, parts) in zip(weight.terms.values(), splits, strict=True):
            coefficient *= scale // divisor
            self._budget.explore(len(parts))
            for answer, term, ways in parts:
                terms = by_answer[answer]
                if total := terms.pop(term, 0) + coefficient * ways:
                    terms[term] = total
        denominator = weight.denominator * scale
        answers = [(answer, Weight(denominator, terms)) for answer, terms in by_answer.items()]
        return [(answer, part) for answer, part in answers if len(part.terms) == 1 or part.ways]

    def _answers_for(self, term: Term, question: DiceQuestion) -> tuple[int, Parts]:
        own, others = _in_and_outside(term, question.slot)
        if question.ask is every_throw:
            throws = prod(
                comb(count + sum(map(bool, kind.weights)) - 1, count) for kind, count in own
            )
            self._budget.check_affordable(throws * _WORK_OF_A_THROW)
        divisor, found = question.ask(own, self._budget, *question.arguments)
        self._budget.explore(_WORK_OF_A_TERM * (1 + len(found)) * (1 + len(term) / 3))
        parts = [(answer, _merged(others + dice), ways) for answer, dice, ways in found]
        self._known[question][term] = divisor, parts
        return divisor, parts


def _in_and_outside(term: Term, slot: str) -> tuple[Term, Term]:
    """Split a term into the dice of one slot and all the others."""
    inside: Term = ()
    outside: Term = ()
    for kind, count in term:
        if kind.slot == slot:
            inside += ((kind, count),)
        else:
            outside += ((kind, count),)
    return inside, outside


def highest_kept(term: Term, budget: Budget, cut: int) -> tuple[int, Parts]:
    """Which is the highest die that a Cut keeps?"""
    # ways(it is d) = ways(it is at most d) - ways(it is at most the die below d).
    # It is at most d when no more than ``cut`` dice are above d.
    parts: Parts = []
    at_most_previous: list[tuple[Term, int]] = []
    for die in _possible(term):
        splits = _partitions(term, _above(die), budget, most=cut)
        at_most = [(above + rest, ways) for _, above, rest, ways in splits]
        parts += [(die, dice, ways) for dice, ways in at_most]
        parts += [(die, dice, -ways) for dice, ways in at_most_previous]
        at_most_previous = at_most
    return 1, parts


def count_kept(term: Term, budget: Budget, faces: Faces, cut: int) -> tuple[int, Parts]:
    """How many of the dice that a Cut keeps show one of some faces?"""
    passing = dict(faces).__getitem__
    if not cut or _are_the_highest(faces):  # Then any that are cut are the first to pass.
        splits = _partitions(term, passing, budget)
        parts = [(max(count - cut, 0), yes + no, ways) for count, yes, no, ways in splits]
        return 1, parts if any(kept for kept, _, _ in parts) else [(0, term, 1)]
    if cut >= sum(count for _, count in term):
        return 1, [(0, term, 1)]
    return 1, [
        (count + (ties if _shows(die, faces) else 0), top + yes + no, ways * more)
        for die, ties, top, below, ways in _by_highest_kept(term, budget, cut)
        for count, yes, no, more in _partitions(below, passing, budget)
    ]


def _shows(die: Die, faces: Faces) -> bool:
    return bool(dict(faces)[type_of(die)] & (1 << (die.face - 1)))


def rerolled(term: Term, budget: Budget, faces: Faces) -> tuple[int, Parts]:
    """Did any dice show one of some faces? Unlike other questions, it also rerolls those."""
    passing, after, ways, divisor = dict(faces).__getitem__, [], 1, 1
    for kind, count in term:
        stays, sides = _masked(kind, ~passing(kind.die_type)), kind.die_type.sides
        again = kind.total - sum(stays)
        new_kind, factor = _reweighted(kind, [again + weight * sides for weight in stays])
        after.append((new_kind, count))
        ways, divisor = ways * factor**count, divisor * sides**count
    # The ways in which some were rerolled are all the ways, less those in which none passed.
    parts: Parts = [(True, tuple(after), ways)]
    for _, _, none_pass, their_ways in _partitions(term, passing, budget, most=0):
        parts += [
            (False, none_pass, their_ways * divisor),
            (True, none_pass, -their_ways * divisor),
        ]
    return divisor, parts


def every_throw(term: Term, budget: Budget) -> tuple[int, Parts]:
    """What do all the dice show, lowest first?"""
    found: Parts = [((), (), 1)]
    for kind, count in term:
        throws = _throws_of(kind, count)
        budget.explore(len(found) * len(throws))
        found = [
            (dice + more_dice, listed + more_listed, ways * more_ways)
            for dice, listed, ways in found
            for more_dice, more_listed, more_ways in throws
        ]
    order = {die: index for index, die in enumerate(_possible(term))}.__getitem__
    return 1, [(tuple(sorted(dice, key=order)), listed, ways) for dice, listed, ways in found]


def _throws_of(kind: Kind, count: int) -> Parts:
    """List each way for some dice of one kind to fall, whatever their order."""
    found: Parts = [((), (), 1)]
    possible = _possible([(kind, count)])
    for die in possible:
        showing, weight = _showing(kind.slot, die), kind.weights[die.face - 1]
        found = [
            (
                dice + (die,) * many,
                (*listed, (showing, many)) if many else listed,
                ways * comb(left, many) * weight**many,
            )
            for dice, listed, ways in found
            for left in [count - len(dice)]
            for many in ([left] if die is possible[-1] else range(left + 1))
        ]
    return found


def _by_highest_kept(
    term: Term, budget: Budget, cut: int
) -> Iterator[tuple[Die, int, Term, Term, int]]:
    """Split dice by the highest that a Cut keeps.

    Yield that die, how many like it are kept, the dice not below it, the rest, and the ways.
    """
    for die in _possible(term):
        for higher, above, rest, ways in _partitions(term, _above(die), budget, most=cut):
            for ties, equal, below, more in _partitions(rest, _above(die, or_equal=True), budget):
                if higher + ties > cut:
                    yield die, higher + ties - cut, above + equal, below, ways * more


# A way to split some dice by their faces: how many show those faces, those dice, the rest, and
# the number of ways.
_Partition = tuple[int, Term, Term, int]


def _partitions(
    term: Term, faces: Callable[[DieType], int], budget: Budget, most: int = 10**9
) -> list[_Partition]:
    """List each way for up to ``most`` dice to show some faces."""
    found: list[_Partition] = [(0, (), (), 1)]
    for index, (kind, count) in enumerate(term):
        own = _binomial(kind, count, faces(kind.die_type), min(count, most))
        budget.explore(1 + len(found) * len(own))
        found = _combined(found, own, most) if index else own
    return found


def _combined(first: list[_Partition], second: list[_Partition], most: int) -> list[_Partition]:
    return [
        (passed + more_passed, yes + more_yes, no + more_no, ways * more_ways)
        for passed, yes, no, ways in first
        for more_passed, more_yes, more_no, more_ways in second
        if passed + more_passed <= most
    ]


def _binomial(kind: Kind, count: int, faces: int, most: int) -> list[_Partition]:
    (yes, yes_factor), (no, no_factor) = _only(kind, faces), _only(kind, ~faces)
    return [
        (
            passed,
            ((yes, passed),) if passed else (),
            ((no, count - passed),) if passed < count else (),
            ways,
        )
        for passed in range(most + 1)
        if (ways := comb(count, passed) * yes_factor**passed * no_factor ** (count - passed))
    ]


@functools.lru_cache(maxsize=256)
def _only(kind: Kind, faces: int) -> tuple[Kind, int]:
    """Keep only some faces of a kind of die."""
    return _reweighted(kind, _masked(kind, faces))


def _masked(kind: Kind, faces: int) -> list[int]:
    return [weight if faces >> face & 1 else 0 for face, weight in enumerate(kind.weights)]


def _reweighted(kind: Kind, weights: list[int]) -> tuple[Kind, int]:
    """Give a kind other weights. Also return the common factor that is taken out of them."""
    factor = gcd(*weights)
    lowest_terms = tuple([weight // (factor or 1) for weight in weights])
    return _kind(kind.slot, kind.die_type, lowest_terms), factor


def _showing(slot: str, die: Die) -> Kind:
    weights = tuple(int(face == die.face) for face in range(1, die.sides + 1))
    return _kind(slot, type_of(die), weights)


def _kind(slot: str, die_type: DieType, weights: tuple[int, ...]) -> Kind:
    key = slot, die_type, weights
    return _KINDS.get(key) or _KINDS.setdefault(key, Kind(*key, sum(weights), key))


def _merged(term: Term) -> Term:
    """Sort some dice, and add up those of one kind."""
    if len(term) < 2:
        return term
    counts = dict(term)
    if len(counts) < len(term):
        counts = dict.fromkeys(counts, 0)
        for kind, count in term:
            counts[kind] += count
    return tuple(sorted(counts.items(), key=lambda dice: dice[0].sort_key))


def _possible(term: Iterable[tuple[Kind, int]]) -> list[Die]:
    """List every die that some of these may show, lowest first."""
    shown = {
        (face, kind.die_type)
        for kind, _ in term
        for face, weight in enumerate(kind.weights)
        if weight
    }
    return [faces_of(die_type)[face] for face, die_type in sorted(shown)]


def _above(die: Die, or_equal: bool = False) -> Callable[[DieType], int]:
    """Give the faces of each type that sort higher than a die. Dice sort by face, then by type."""
    own = die.sides, die.label

    def faces(other: DieType) -> int:
        same_face_counts = other >= own if or_equal else other > own
        lowest = die.face if same_face_counts else die.face + 1
        return -1 << (lowest - 1)

    return faces


@functools.lru_cache(maxsize=256)
def _are_the_highest(faces: Faces) -> bool:
    """Say whether every die that shows one of these faces sorts above every die that does not."""
    dice = sorted(
        (face, die_type, mask >> face & 1)
        for die_type, mask in faces
        for face in range(die_type[0])
    )
    passes = [passes for _, _, passes in dice]
    return passes == sorted(passes)
