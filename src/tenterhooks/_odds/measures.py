"""Measures, which say what to count. Exact odds and simulation apply them in the same way."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any, ClassVar, NamedTuple

import attrs

from .. import _checks as checks
from .._errors import InputTypeError, OddsError
from .._table.view import TableView
from .ratio import RawRatio

# As a running total, this means that the game need not be played further. As a value, that there
# is none to count yet.
NOTHING: Any = object()

# The probability mass of each value.
Masses = dict[Any, RawRatio]


class Skipped(NamedTuple):
    """Takes the place of a score when a call of the plan could not be made."""

    reason: str
    rule: str | None
    player: str | None


@attrs.frozen
class Measure:
    """A question about a stretch of play. :func:`total`, :func:`until` or
    :func:`at_end` makes one.
    """

    # A measure is a fold. Each result gets a score, which updates a running total, the tally.
    # The final tally gives the game's value, unless a value was given along the way.

    # Whether it reads the table at the end, in place of each result.
    of_the_end: ClassVar[bool] = False
    # Whether the value is the sum of the scores, so that best play need not know it so far.
    adds_up: ClassVar[bool] = False
    title: ClassVar[str] = "value"
    start: ClassVar[Hashable] = 0

    function: Callable[[Any], object]

    def score(self, subject: object) -> Hashable:
        try:
            return self._checked(self.function(subject))
        except OddsError:
            raise
        except Exception as error:
            raise OddsError(f"The measure raised {type(error).__name__}: {error}") from error

    def advance(self, tally: Any, score: Any, place: int) -> tuple[Hashable, Hashable]:
        """Apply a score. Return the new running total and any value to count now, or NOTHING for
        either.
        """
        return tally, NOTHING

    def last(self, tally: Any) -> Hashable:
        return tally  # type: ignore[no-any-return]

    def never(self, places: int) -> int | None:
        """Return the number that a value of None stands for, if there is one."""
        return None

    def as_number(self, value: Any, places: int) -> Fraction:
        value = self.never(places) if value is None else value
        if not isinstance(value, Real) or not math.isfinite(value):
            fault = f"To weigh choices, the measure must give numbers, not {checks.show(value)}."
            raise OddsError(fault)
        return Fraction(value if isinstance(value, Rational) else float(value))

    def _checked(self, score: object) -> Hashable:
        if not isinstance(score, int | Integral):
            raise OddsError(f"The measure must return a whole number, not {checks.show(score)}.")
        return int(score)


@attrs.frozen
class _Total(Measure):
    adds_up = True
    title = "total"

    def advance(self, tally: int, score: Any, place: int) -> tuple[Hashable, Hashable]:
        return tally if isinstance(score, Skipped) else tally + score, NOTHING


@attrs.frozen
class _Until(Measure):
    title = "place"

    reaches: int

    def advance(self, tally: int, score: Any, place: int) -> tuple[Hashable, Hashable]:
        tally += 0 if isinstance(score, Skipped) else score
        return (NOTHING, place) if tally >= self.reaches else (tally, NOTHING)

    def last(self, tally: int) -> None:
        return None

    def never(self, places: int) -> int:
        return places + 1


@attrs.frozen
class _AtEnd(Measure):
    of_the_end = True

    def _checked(self, score: object) -> Hashable:
        try:
            hash(score)
        except TypeError:
            raise OddsError(
                f"The measure must return a hashable value, such as a number or a tuple, and a "
                f"{type(score).__name__} is not one."
            ) from None
        return score


def total(of: Callable[[Any], int]) -> Measure:
    """The sum of a whole number over the results.

    :param of: A pure function of a :class:`Pull`, :class:`Roll` or :class:`Deed` that stands.
        It can read all but the events. ``True`` counts as 1.
    """
    return _Total(_function(of))


def until(of: Callable[[Any], int], *, reaches: int = 1) -> Measure:
    """The place in the plan, from 1, at which a :func:`total` gets to a number, or ``None``."""
    return _Until(_function(of), checks.whole(reaches, "reaches", 1, 10**9))


def at_end(of: Callable[[TableView], Hashable]) -> Measure:
    """Any hashable value, read from a :class:`TableView` once the plan is over."""
    return _AtEnd(_function(of))


def _function(of: Any) -> Callable[[Any], object]:
    if not callable(of):
        raise InputTypeError(f"A measure takes a function, not {checks.show(of)}.")
    return of  # type: ignore[no-any-return]


def as_measure(measure: object) -> Measure:
    expected = "made by th.total(), th.until() or th.at_end()"
    return checks.instance(measure, Measure, "A measure", expected)
