"""Packs a state of the game into one int, and decides how much detail that state keeps.

An ``Abstraction`` says what is tracked. A ``Layout`` assigns bits to those things. The package's
docstring shows the resulting layout.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import chain
from typing import Any, NamedTuple

import attrs

from ..._core.action import Action
from ..._core.cards import Card
from ..._core.deck import Pack
from ..._core.play import Key
from ..._table.position import ACTIONS, Position
from ..._terms import DECK

# The value of a variable that has not been set, or has been dropped.
UNSET: Any = object()

# The stages of an action, in order. A variable is dropped after the last stage that reads it.
IN_PLAY, ONCE_IT_STANDS, WHEN_MEASURED = range(3)

# These keep the values that they had when the action began. Stored states leave their bits zero,
# and they are filled in for a step.
_CONSTANTS = ("call", "player", "number", "players", "out")
# What rules and players have put on a result.
MARKS = ("tags", "taken", "reports")
# Steps only ever add to these, so they are not computed at all unless something reads them.
APPEND_ONLY = (*MARKS, "results")
# These would keep many states apart, so they are left out until something reads them.
ON_DEMAND = (*APPEND_ONLY, "number", "out")
DICE_VARIABLES = ("dice", "aside")
# The variables that the engine adds to an action's own fields.
_ENGINE_VARIABLES = (
    "step",  # The next step, or None once the action is over.
    "rules",  # The class of the action, and the rules with its options applied.
    "deferred",  # Random moves of cards that have been put off, and the step that follows them.
    "skipped",  # Why the call could not be made, if it could not.
    "score",  # What the measure gave for the result.
    "unseated",  # The players who have been unseated during this action.
    "by_host",  # Whether a deed has turned out to be the host's.
    "frame",  # The step that waits in the middle of a hook. See ``waiting.py``.
    "making",  # The pull or roll that this step waits for, if it is not an answer.
    "reply",  # What its wait gave.
)
_NEVER_DROPPED = (
    *_ENGINE_VARIABLES,
    *("offers", "prompt", "leaving", "verdict", "outcome", *_CONSTANTS),
    *("unthrown", "unthrown_aside"),  # Between steps these are nearly always empty.
)
_ABOUT_DICE = (
    "frozen",  # Dice that have been taken out of the weight, while the state is at a checkpoint.
    "visible",  # The dice that were on the table at best play's latest choice.
)
_ACTION_CLASSES: list[Any] = [Action, *ACTIONS.values()]
ACTION_FIELDS: dict[type[Action], tuple[str, ...]] = {
    cls: tuple(field.name for field in attrs.fields(cls) if field.name not in ("events", "needs"))
    for cls in _ACTION_CLASSES
}
_VARIABLES = tuple(dict.fromkeys(chain(_NEVER_DROPPED, _ABOUT_DICE, *ACTION_FIELDS.values())))
_VARIABLE_BITS = 24
_ONE_VARIABLE = (1 << _VARIABLE_BITS) - 1
_SHIFTS = {name: index * _VARIABLE_BITS for index, name in enumerate(_VARIABLES)}
PHASE_BITS = len(_VARIABLES) * _VARIABLE_BITS
PHASE_MASK = (1 << PHASE_BITS) - 1


def mask_of(names: Iterable[str]) -> int:
    return sum(_ONE_VARIABLE << _SHIFTS[name] for name in set(names))


CONSTANTS_MASK = mask_of(_CONSTANTS)
_DROPPABLE = PHASE_MASK - mask_of(_NEVER_DROPPED)


@attrs.frozen
class Abstraction:
    """What the states keep track of. It starts with almost nothing, and is refined on demand."""

    # The equivalence classes: sets of cards that nothing has told apart.
    classes: tuple[frozenset[Card], ...]
    # Whether offers are chosen by best play, which may use anything that a player can see.
    best_play: bool
    # For each variable that turned out to be needed, the last stage at which it is read.
    needed: Mapping[str, int] = attrs.field(factory=dict)
    # The fields of a deed's pulls and rolls that are read once those are over.
    returned: frozenset[str] = frozenset()
    # Remembered keys that need bits from the start, because something lists a rule's memory.
    keys: tuple[Key, ...] = ()
    # The code of each test of a die that turned out to need the dice listed.
    tests: frozenset[object] = frozenset()
    # Whether dice must be listed before best play chooses, and before some of them are rerolled.
    lists_visible_dice: bool = False
    lists_rerolled_dice: bool = False
    # The share of its games that may be cut off, each time that an endless step is taken.
    tolerance: float = attrs.field(kw_only=True)
    # What made the classes so fine, to mention if the game is too large.
    causes: tuple[str, ...] = ()

    def split(self, sets: Iterable[Iterable[Card]], cause: str = "") -> Abstraction:
        """Refine the classes so that each lies wholly inside or outside each of these sets."""
        classes = self.classes
        for cards in map(frozenset, sets):
            classes = tuple(part for old in classes for part in (old & cards, old - cards) if part)
        causes = tuple(dict.fromkeys(filter(None, (*self.causes, cause))))
        return attrs.evolve(self, classes=classes, causes=causes)


class Refinement(BaseException):
    """Restarts the calculation with a finer abstraction. ``except Exception`` cannot catch it."""

    def __init__(self, abstraction: Abstraction) -> None:
        self.abstraction = abstraction


class DrawnCard(NamedTuple):
    """The card of a pull, known only by its class and the pile that it is in."""

    class_index: int
    pile: str


# A card that has been drawn, before the draw is split into one case for each class.
JUST_DRAWN = DrawnCard(-1, DECK)


@attrs.frozen(eq=False)
class Real:
    """A pull or a roll that a deed had really made before the odds were asked for."""

    action: Action


class StateVariable:
    """A bit field that holds an index into a growing list of values."""

    __slots__ = ("_bits", "mask", "shift", "values")

    def __init__(self, shift: int, initial: object) -> None:
        self.shift = shift
        self.mask = _ONE_VARIABLE << shift
        self.values: list[Any] = [initial]
        self._bits: dict[Hashable, int] = {initial: 0}

    def bits(self, value: Hashable) -> int:
        """Return the bits that stand for a value."""
        bits = self._bits.get(value)
        if bits is None:
            if len(self.values) >> _VARIABLE_BITS:
                raise MemoryError("Exact odds cannot index any more values of one variable.")
            bits = self._bits[value] = len(self.values) << self.shift
            self.values.append(value)
        return bits

    def get(self, state: int) -> Any:
        return self.values[(state & self.mask) >> self.shift]

    def set(self, state: int, value: Hashable) -> int:
        return state - (state & self.mask) + self.bits(value)


class PileBits(NamedTuple):
    """Where one pile's counts are: a shift and a mask for each class, and the whole mask."""

    shifts: tuple[int, ...]
    masks: tuple[int, ...]
    mask: int


class LazyDict(dict[Any, Any]):
    """A dict that computes a missing value from its key."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute = compute

    def __missing__(self, key: Hashable) -> Any:
        value = self[key] = self._compute(key)
        return value


class Layout:
    """Assigns bits to variables, piles and remembered keys, for one abstraction.

    A pile or a key gets its bits when it is first used. States packed before then have zeros
    there, which rightly mean an empty pile or the value that the game started with.
    """

    def __init__(self, pack: Pack, start: Position, abstraction: Abstraction) -> None:
        self.pack, self.abstraction, self.position = pack, abstraction, start
        self._width = PHASE_BITS
        self.variables = {name: StateVariable(shift, UNSET) for name, shift in _SHIFTS.items()}
        self.piles: dict[str, PileBits] = LazyDict(self._pile_bits)
        self.memory: dict[Key, StateVariable] = LazyDict(
            lambda key: StateVariable(self._allocate(_VARIABLE_BITS), start.memory.get(key))
        )
        # For each rule whose whole memory has been read, the keys that were known at the time.
        self.keys_listed: dict[str, list[Key]] = LazyDict(self._keys_so_far)
        self.start = sum(
            start.piles.count(pile, cards) << shift
            for pile in start.piles.contents()
            for cards, shift in zip(abstraction.classes, self.piles[pile].shifts, strict=True)
        )

    @functools.cached_property
    def members(self) -> list[tuple[Card, ...]]:
        """The cards of each class, in order."""
        classes = self.abstraction.classes
        return [tuple(filter(cards.__contains__, self.pack.cards)) for cards in classes]

    @functools.cached_property
    def class_of(self) -> dict[Card, int]:
        return {card: index for index, cards in enumerate(self.members) for card in cards}

    def unread_from(self, stage: int) -> int:
        """Return the mask of the variables that nothing reads at this stage or later."""
        needed = [name for name, last in self.abstraction.needed.items() if last >= stage]
        if any(name in needed for name in DICE_VARIABLES):
            needed += _ABOUT_DICE
        return _DROPPABLE & ~mask_of(filter(_SHIFTS.__contains__, needed))

    def pack_action(self, action: Action) -> int:
        """Pack the fields of a real action."""
        bits = 0
        for name in ACTION_FIELDS[type(action)]:
            value = getattr(action, name)
            if isinstance(value, Card):
                value = DrawnCard(self.class_of[value], self.position.piles.locate(value))
            bits += self.pack_value(name, value)
        return bits

    def pack_value(self, name: str, value: Any) -> int:
        if name in ON_DEMAND and name not in self.abstraction.needed:
            return 0
        return self.variables[name].bits(tuple(map(Real, value)) if name == "results" else value)

    def _keys_so_far(self, rule: str) -> list[Key]:
        keys = dict.fromkeys([*self.position.memory, *self.abstraction.keys, *self.memory])
        return [key for key in keys if key[0] == rule]

    def _allocate(self, bits: int) -> int:
        self._width += bits
        return self._width - bits

    def _pile_bits(self, pile: str) -> PileBits:
        widths = [len(cards).bit_length() for cards in self.abstraction.classes]
        shifts = tuple(map(self._allocate, widths))
        masks = tuple(((1 << w) - 1) << shift for w, shift in zip(widths, shifts, strict=True))
        return PileBits(shifts, masks, sum(masks))
