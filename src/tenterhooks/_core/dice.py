"""The things that a roll is made of: dice, the Pool, the Cut and the Outcome."""

from __future__ import annotations

import enum
import functools
from collections.abc import Callable, Iterable, Iterator
from itertools import compress
from operator import not_
from typing import Any, NamedTuple, Never, TypeVar

import attrs

from .. import _checks as checks
from .. import _limits as limits
from .._terms import dice_in_pool
from .._view.wording import die_name
from ..data import DieData
from ..errors import InputError, InputTypeError

T = TypeVar("T")


@attrs.frozen(order=True, repr=False, auto_detect=True)
class Die:
    """A die that has been rolled. Dice sort by face, size and label.

    A die equals only another die. Its number is ``die.face``, or ``int(die)``.
    """

    #: The number that it shows.
    face: int
    #: How many sides it has.
    sides: int = attrs.field(default=6, kw_only=True)
    #: A word that tells it from other dice, such as its colour. The pool's own dice have none.
    label: str = attrs.field(default="", kw_only=True)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "sides", DieType.checked(self.sides, self.label).sides)
        checks.whole_field(self, "face", f"The face of a d{self.sides}", 1, self.sides)

    def __int__(self) -> int:
        return self.face

    def __hash__(self) -> int:
        return self.face

    def __str__(self) -> str:
        return die_name(self.face, self.sides, self.label)

    def __repr__(self) -> str:
        return f"<Die {self}>"


def die_data(die: Die) -> DieData:
    return {"face": die.face, "sides": die.sides, "label": die.label}


def as_test(test: Callable[[Die], object], what: str) -> Callable[[Die], object]:
    if not callable(test):
        raise InputTypeError(f"{what} takes a function of a die, not {checks.show(test)}.")
    return test


class Throw:
    """Some dice that a rule has thrown, from :meth:`Game.roll_dice`.

    It has ``len()``, and iterating gives each :class:`Die`, lowest first.
    """

    __slots__ = ("_dice",)

    def __init__(self, dice: tuple[Die, ...]) -> None:
        self._dice = dice

    def count(self, test: Callable[[Die], object]) -> int:
        """Count the dice that pass a test. In exact odds this is far cheaper than iterating."""
        return self._count(as_test(test, "count"))

    def _count(self, test: Callable[[Die], object]) -> int:
        return sum(1 for die in self._dice if test(die))

    def _take_out(self, test: Callable[[Die], object]) -> tuple[Any, tuple[Die, ...]]:
        """Split the dice into those that fail a test and those that pass it."""
        passed = [bool(test(die)) for die in self]
        return tuple(compress(self, map(not_, passed))), tuple(compress(self, passed))

    def __len__(self) -> int:
        return len(self._dice)

    def __iter__(self) -> Iterator[Die]:
        return iter(self._dice)

    def __repr__(self) -> str:
        return f"<Throw {' '.join(map(str, self))}>"


class DieType(NamedTuple):
    """A die before it is rolled: its number of sides and its label."""

    sides: int
    label: str

    @staticmethod
    def checked(sides: object, label: object) -> DieType:
        return DieType(
            checks.whole(sides, "A die's number of sides", 2, limits.SIDES),
            "" if label == "" else checks.line(label, "A die's label"),
        )

    def __str__(self) -> str:
        return f"{self.label} d{self.sides}".lstrip()


D6 = DieType(6, "")


@functools.cache
def plain_dice(count: int) -> tuple[DieType, ...]:
    """Return this many d6s. The cache lets every roll in a log share them."""
    return (D6,) * count


def type_of(die: Die) -> DieType:
    return DieType(die.sides, die.label)


@functools.lru_cache(maxsize=256)
def faces_of(die_type: DieType) -> tuple[Die, ...]:
    sides, label = die_type
    return tuple(Die(face, sides=sides, label=label) for face in range(1, sides + 1))


def throwing_order(die_types: Iterable[DieType]) -> tuple[DieType, ...]:
    """Sort dice as they are thrown and typed in: plain d6s first, then by size and label."""
    return tuple(sorted(die_types, key=lambda die_type: (die_type != D6, die_type)))


class Outcome(enum.IntEnum):
    """The outcome of a roll. A better one compares as greater. ``Outcome("struggle")`` works."""

    DISASTER = 1
    STRUGGLE = 2
    VICTORY = 3

    @classmethod
    def _missing_(cls, value: object) -> Outcome | None:
        return cls.__members__.get(value.upper()) if isinstance(value, str) else None

    @staticmethod
    def of(die: Die | int) -> Outcome:
        """What a deciding die means by default: 6 or more a Victory, 4 or 5 a Struggle."""
        face = die.face if isinstance(die, Die) else checks.whole(die, "A face", 1, limits.SIDES)
        return outcome_of(face)

    @property
    def success(self) -> bool:
        """True for a Victory or a Struggle."""
        return self is not _DISASTER

    @property
    def trouble(self) -> bool:
        """True for a Struggle or a Disaster."""
        return self is not _VICTORY

    def __str__(self) -> str:
        return self.name.title()

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


_DISASTER, _STRUGGLE, _VICTORY = Outcome

OUTCOME_NAMES = {outcome: outcome.name.lower() for outcome in Outcome}


def outcome_of(face: int) -> Outcome:
    return _VICTORY if face >= 6 else _STRUGGLE if face >= 4 else _DISASTER


@attrs.frozen(kw_only=True, init=False)
class Pool:
    """The six-sided dice that a player rolls. ``int(pool)`` is how many there are.

    >>> int(th.Pool(reputation=1, skill=2, advantage=3))
    5
    """

    #: 0 or 1.
    reputation: int = 0
    #: 0 to 3.
    skill: int = 0
    #: Advantage above 2 adds nothing.
    advantage: int = 0
    #: Dice from special rules. A pool given as a plain number is all extra.
    extra: int = 0

    def __init__(
        self,
        *unnamed: Never,
        reputation: int = 0,
        skill: int = 0,
        advantage: int = 0,
        extra: int = 0,
    ) -> None:
        if unnamed:
            raise InputTypeError(
                "A Pool takes its parts by name, as in th.Pool(reputation=1, skill=2). A pool can "
                "also be a plain number, as in th.roll(4)."
            )
        self.__attrs_init__(reputation=reputation, skill=skill, advantage=advantage, extra=extra)
        checks.whole_field(self, "reputation", "Reputation", 0, 1)
        checks.whole_field(self, "skill", "Skill", 0, 3)
        checks.whole_field(self, "advantage", "Advantage", 0, limits.POOL)
        checks.whole_field(self, "extra", "Extra dice", 0, limits.POOL)
        checks.whole(int(self), "A pool", 0, limits.POOL)

    def __int__(self) -> int:
        return dice_in_pool(self.reputation, self.skill, self.advantage, self.extra)


class Circumstance(enum.StrEnum):
    """The five circumstances that each give +1 Cut."""

    VERY_HARD_TASK = "a very hard task"
    QUESTIONABLE_STRATEGY = "a questionable strategy"
    HARDER_APPROACH = "gambling on a harder approach"
    INJURY = "an injury"
    DIFFICULT_ENVIRONMENT = "a difficult environment"


@attrs.frozen(init=False)
class Cut:
    """How many of the highest dice a roll loses. If you give only reasons, each one counts 1.

    >>> int(th.Cut(reasons=[th.Circumstance.INJURY, "the bridge is on fire"]))
    2
    """

    #: How many dice it removes; also ``int(cut)``.
    dice: int
    #: Why: each a :class:`Circumstance`, or the host's own words.
    reasons: tuple[str, ...]

    def __init__(self, dice: int | None = None, *, reasons: Iterable[str] = ()) -> None:
        given = checks.several(reasons, "A Cut's reasons", limits.CUT)
        self.__attrs_init__(
            checks.whole(len(given) if dice is None else dice, "Cut", 0, limits.CUT),
            tuple(checks.line(reason, "A reason for Cut") for reason in given),
        )

    def __int__(self) -> int:
        return self.dice


def leaves_a_die(pool: int, cut: int) -> bool:
    return pool > 0 and pool > cut


def apply_cut(dice: tuple[T, ...], cut: int) -> tuple[tuple[T, ...], tuple[T, ...]]:
    """Split dice, given lowest first, into those that a Cut keeps and those that it removes."""
    return (dice[:-cut], dice[-cut:]) if cut > 0 else (dice, ())


@attrs.frozen
class FreshDice:
    """A rule's answer when no die would be left: roll these dice instead."""

    #: How many dice to roll.
    dice: int
    #: How many sides each has.
    sides: int = attrs.field(default=6, kw_only=True)
    #: How many of them are removed, highest first. The roll's own Cut no longer applies.
    cut: int = attrs.field(default=0, kw_only=True)
    #: The best outcome that they can give.
    at_best: Outcome = attrs.field(default=Outcome.VICTORY, kw_only=True)

    def __attrs_post_init__(self) -> None:
        checks.whole_field(self, "dice", "The number of fresh dice", 1, limits.POOL)
        checks.whole_field(self, "sides", "A die's number of sides", 2, limits.SIDES)
        checks.instance(self.at_best, Outcome, "at_best", "an Outcome")
        checks.whole_field(self, "cut", "Cut", 0, limits.CUT)
        if self.cut >= self.dice:
            raise InputError("The Cut of fresh dice must leave one of them.")


def as_pool(pool: Pool | int) -> Pool:
    if isinstance(pool, Pool):
        return pool
    return _plain_pool(checks.whole(pool, "A pool", 0, limits.POOL))


def as_cut(cut: Cut | int) -> Cut:
    return cut if isinstance(cut, Cut) else _plain_cut(checks.whole(cut, "Cut", 0, limits.CUT))


_plain_pool = functools.cache(lambda dice: Pool(extra=dice))
_plain_cut = functools.cache(Cut)
