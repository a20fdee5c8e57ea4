"""Measures, which say what to count. Exact odds and simulation apply them in the same way."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Hashable
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any, ClassVar, NamedTuple

import attrs

from .. import _checks as checks
from .._core.deed import AnyResult
from .._ratio import RawRatio
from .._table.table_view import TableView
from ..errors import IllegalActionError, InputError, InputTypeError, OddsError, RefusedError

# As a running total, this means that the game need not be played further. As a value, that there
# is none to count yet. It is Ellipsis because that keeps its identity when pickled.
NOTHING: Any = ...

# The probability mass of each value.
Masses = dict[Any, RawRatio]


class Skipped(NamedTuple):
    """Takes the place of a score when a call of the plan could not be made."""

    reason: str
    rule: str | None
    player: str | None
    kind: type[IllegalActionError] = RefusedError


# Takes the place of a score in a game that is left unfinished, as its luck had not yet ended.
CUT_OFF: Any = Skipped("", None, None)


class Findings(NamedTuple):
    """What exact odds or a simulation found out."""

    masses: Masses
    # How many calls were followed.
    places: int
    # The chance that some call was skipped, and of the games that were not followed to their end.
    skipped: RawRatio = RawRatio(0, 1)
    unfinished: RawRatio = RawRatio(0, 1)


def skips_after(skips: int, score: object, cycle: int) -> int:
    """Update a game's record of skipped calls, after one more call.

    The record is 0 if there has been none. Otherwise it is 1 more than the number just skipped in a
    row, counting no further than ``cycle``, which is the length of a plan that repeats, or else 0.
    """
    return min(max(skips, 1), cycle) + 1 if isinstance(score, Skipped) else min(skips, 1)


def nothing_played(skip: Skipped) -> RefusedError:
    return RefusedError(skip.reason, rule=skip.rule, player=skip.player)


@attrs.frozen
class Measure:
    """A question about a stretch of play, as :func:`total`, :func:`until` and :func:`at_end` make.

    The name is public for use in annotations. Its constructor and attributes are not.
    """

    # A measure is a fold. Each result gets a score, which updates a running total, the tally.
    # The final tally gives the game's value, unless a value was given along the way.

    # Whether the value is the sum of the scores, so that best play need not know it so far.
    adds_up: ClassVar[bool] = False
    # What to call its value. None if that is a number of calls.
    title: ClassVar[str | None] = "value"

    function: Callable[[Any], object]
    start: Hashable = attrs.field(default=0, kw_only=True)
    # Whether it reads each result, and whether it reads the table at the end.
    reads_results: bool = attrs.field(default=True, kw_only=True)
    reads_table: bool = attrs.field(default=False, kw_only=True)

    def functions(self) -> list[object]:
        """List the user's functions that it calls."""
        return [self.function]

    def score(self, subject: object) -> Hashable:
        try:
            return self._checked(self.function(subject))
        except OddsError:
            raise
        except Exception as error:
            raise OddsError(f"The measure raised {type(error).__name__}: {error}") from error

    def score_table(self, view: TableView) -> Hashable:
        return self.score(view)

    def advance(self, tally: Any, score: Any, place: int) -> tuple[Hashable, Hashable]:
        """Apply a score. Return the new tally and a value to count now. Either may be NOTHING."""
        return tally, NOTHING

    def last(self, tally: Any, table_score: Any) -> Any:
        """Return the value of a game that has played the whole plan."""
        return table_score if self.reads_table else tally

    def ends_the_game(self, tally: Any, skips: int, cycle: int) -> bool:
        """Say whether a plan that repeats is over. If all of it was skipped, it always will be."""
        return 0 < cycle < skips

    def never(self, places: int) -> int | None:
        """Return the number that a value of None stands for, if there is one."""
        return None

    def check_single(self) -> None:
        """Refuse several measures at once, where one number is needed."""

    def as_number(self, value: Any, places: int) -> Fraction:
        value = self.never(places) if value is None else value
        if not isinstance(value, Real) or not math.isfinite(value):
            fault = f"To weigh choices, the measure must give numbers, not {checks.show(value)}."
            raise OddsError(fault)
        return Fraction(value if isinstance(value, Rational) else float(value))

    def _checked(self, score: object) -> Hashable:
        if isinstance(score, int | Integral):
            return int(score)
        if not isinstance(score, Fraction):
            fault = (
                f"The measure must return a whole number or a Fraction, not {checks.show(score)}."
            )
            raise OddsError(fault)
        return score


@attrs.frozen
class _Total(Measure):
    adds_up = True
    title = "total"

    def advance(self, tally: int, score: Any, place: int) -> tuple[Hashable, Hashable]:
        return tally if isinstance(score, Skipped) else tally + score, NOTHING


@attrs.frozen
class _Until(Measure):
    title = None

    reaches: int

    def advance(self, tally: int, score: Any, place: int) -> tuple[Hashable, Hashable]:
        tally += 0 if isinstance(score, Skipped) else score
        return (NOTHING, place) if tally >= self.reaches else (tally, NOTHING)

    def last(self, tally: int, table_score: None) -> None:
        return None

    def never(self, places: int) -> int:
        return places + 1


@attrs.frozen
class _AtEnd(Measure):
    def _checked(self, score: object) -> Hashable:
        try:
            hash(score)
        except TypeError:
            raise OddsError(
                f"The measure must return a hashable value, such as a number or a tuple, and a "
                f"{type(score).__name__} is not one."
            ) from None
        return score


@attrs.frozen
class _Joint(Measure):
    """Several measures at once. Its tally has a tally and any finished value for each of them."""

    parts: tuple[Measure, ...]

    def functions(self) -> list[object]:
        return [function for part in self.parts for function in part.functions()]

    def score(self, subject: object) -> Hashable:
        return tuple(part.score(subject) if part.reads_results else None for part in self.parts)

    def score_table(self, view: TableView) -> Hashable:
        return tuple(part.score_table(view) if part.reads_table else None for part in self.parts)

    def advance(self, tally: Any, score: Any, place: int) -> tuple[Hashable, Hashable]:
        # There is a score for each part, unless the call was skipped or no part reads results.
        is_scored = self.reads_results and not isinstance(score, Skipped)
        scores = score if is_scored else [score] * len(self.parts)
        return tuple(
            so_far if so_far[0] is NOTHING else part.advance(so_far[0], own, place)
            for part, so_far, own in zip(self.parts, tally, scores, strict=True)
        ), NOTHING

    def last(self, tally: Any, table_score: Any) -> Any:
        at_end = table_score or [None] * len(self.parts)
        return tuple(
            value if own is NOTHING else part.last(own, score)
            for part, (own, value), score in zip(self.parts, tally, at_end, strict=True)
        )

    def ends_the_game(self, tally: Any, skips: int, cycle: int) -> bool:
        parts = zip(self.parts, tally, strict=True)
        awaited = [own for part, (own, _) in parts if isinstance(part, _Until)]
        return 0 < cycle < skips or bool(cycle and awaited and set(awaited) == {NOTHING})

    def never(self, places: int) -> int | None:
        return next(filter(None, (part.never(places) for part in self.parts)), None)

    def check_single(self) -> None:
        raise InputError("Best play and advice need a single measure to aim at, not several.")


def total(of: Callable[[AnyResult], int | Fraction]) -> Measure:
    """The sum of a whole number or a ``Fraction`` over the results.

    :param of: A pure function of a :class:`Pull`, :class:`Roll` or :class:`Deed` that is final.
        It can read everything except the events. ``True`` counts as 1.
    """
    return _Total(_function(of))


def until(of: Callable[[AnyResult], int | Fraction], *, reaches: int = 1) -> Measure:
    """How many calls it takes for a :func:`total` to reach a number. ``None`` if it never does."""
    return _Until(_function(of), checks.whole(reaches, "reaches", 1, 10**9))


def at_end(of: Callable[[TableView], Hashable]) -> Measure:
    """Any hashable value, read from a :class:`TableView` once the plan is over."""
    return _AtEnd(_function(of), reads_results=False, reads_table=True)


def failures_in(result: Any) -> int:
    """Count whether a pull or a roll has failed, or how many of a deed's have."""
    return sum(not made.success for made in (result.results if result.kind == "deed" else [result]))


# The measures that front ends offer. Each is passed the name of what to count, which some ignore.
COUNTS: dict[str, Callable[[Any, Any], int]] = {
    "failures": lambda name, result: failures_in(result),
    "report": lambda name, result: result.reports[name],
    "tag": lambda name, result: name in result.tags,
}
AT_END: dict[str, Callable[[Any, Any], int]] = {
    "survivors": lambda name, table: len(table.players),
    "pile": lambda name, table: len(table.piles[name]),
}


def named_measure(what: str, name: str | None = None, reaches: int | None = None) -> Measure:
    """Make a measure from its key above. A count uses ``total`` or, with ``reaches``, ``until``."""
    if what in AT_END:
        return at_end(functools.partial(AT_END[what], name))
    count = functools.partial(COUNTS[what], name)
    return total(count) if reaches is None else until(count, reaches=reaches)


def _function(of: Any) -> Callable[[Any], object]:
    if not callable(of):
        raise InputTypeError(f"A measure takes a function, not {checks.show(of)}.")
    return of  # type: ignore[no-any-return]


def as_measure(measure: object) -> Measure:
    """Check a measure, or combine a tuple of them into one."""
    if isinstance(measure, tuple | list) and measure:
        parts = tuple(map(as_measure, measure))
        return _Joint(
            tuple,
            parts,
            start=tuple((part.start, NOTHING) for part in parts),
            reads_results=any(part.reads_results for part in parts),
            reads_table=any(part.reads_table for part in parts),
        )
    expected = "made by th.total(), th.until() or th.at_end(), or a tuple of those"
    return checks.instance(measure, Measure, "A measure", expected)
