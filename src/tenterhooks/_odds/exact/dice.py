"""Counting the ways that dice can land."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations_with_replacement, groupby, product
from math import comb, factorial, prod

from ..._core.dice import Die, DieType, faces_of


def count_throws(dice: Sequence[DieType]) -> int:
    return prod(comb(count + shape.sides - 1, count) for shape, count in Counter(dice).items())


def every_throw(dice: Sequence[DieType]) -> Iterator[tuple[tuple[Die, ...], int]]:
    """Each sorted throw, and in how many orders it can land."""
    for parts in product(*(_alike(shape, count) for shape, count in Counter(dice).items())):
        thrown = parts[0][0] if len(parts) == 1 else tuple(sorted(chain(*(p[0] for p in parts))))
        yield thrown, prod(ways for _, ways in parts)


def _alike(shape: DieType, count: int) -> Iterator[tuple[tuple[Die, ...], int]]:
    for thrown in combinations_with_replacement(faces_of(shape), count):
        ties = prod(factorial(len(list(tied))) for _, tied in groupby(map(int, thrown)))
        yield thrown, factorial(count) // ties


def highest_kept(dice: Sequence[DieType], cut: int) -> Iterator[tuple[Die, int]]:
    """Each die that can be the highest left after Cut, and in how many ways.

    It is below a given die exactly when at most ``cut`` dice are that high, so it takes no
    list of throws.
    """
    counts = Counter(dice)
    faces_up = dict.fromkeys(counts, 0)
    ranking = [(face, shape) for shape in counts for face in range(shape.sides)]
    ways_left = prod(shape.sides**count for shape, count in counts.items())
    for face, shape in sorted(ranking, reverse=True):
        faces_up[shape] += 1
        ways_below = _at_most(cut, counts, faces_up)
        if ways_below < ways_left:
            yield faces_of(shape)[face], ways_left - ways_below
        ways_left = ways_below


def no_higher_than(face: int, shape: DieType, count: int, cut: int) -> int:
    """The ways for like dice to leave nothing above a face after Cut."""
    return sum(_exactly(cut, count, shape.sides - face, face))


def _exactly(most: int, count: int, high: int, low: int) -> list[int]:
    """The ways for just 0, 1 and so on of some dice to land on a high face."""
    return [comb(count, k) * high**k * low ** (count - k) for k in range(min(most, count) + 1)]


def _at_most(cut: int, counts: Counter[DieType], faces_up: dict[DieType, int]) -> int:
    """The ways for at most ``cut`` dice to land on one of their top ``faces_up`` faces."""
    ways: list[int] = []
    for shape, count in counts.items():
        own = _exactly(cut, count, faces_up[shape], shape.sides - faces_up[shape])
        ways = _convolved(ways, own, cut) if ways else own
    return sum(ways)


def _convolved(first: list[int], second: list[int], most: int) -> list[int]:
    ways = [0] * (most + 1)
    for i, a in enumerate(first):
        for j, b in enumerate(second[: most + 1 - i]):
            ways[i + j] += a * b
    return ways
