"""A game packed into one int, as far as rules are so far known to look.

What a step read is then a mask, and what it did is a number to add. The low bits hold the facts
of the action under way, and the rest the position: counts of each kind of card, and memory.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, NamedTuple

import attrs

from ..._core.action import Action
from ..._core.cards import Card
from ..._core.deck import DECK, Pack
from ..._core.play import Key
from ..._table.position import ACTIONS, Position

# The value of a fact that has been dropped, or that belongs to no action.
UNTRACKED: Any = object()

# How late in an action a fact is read.
IN_PLAY, ONCE_IT_STANDS, WHEN_MEASURED = range(3)

# These are the same all through an action, and no step changes them.
GIVEN = ("call", "player", "number", "players")
# Unless something reads them, these are not even worked out.
OPTIONAL = ("tags", "taken", "reports")
_ALWAYS_KEPT = ("step", "rules", "refusal", "offers", "leaving", "verdict", "outcome", *GIVEN)
_KINDS: list[Any] = [Action, *ACTIONS.values()]
FIELDS: dict[type[Action], tuple[str, ...]] = {
    cls: tuple(field.name for field in attrs.fields(cls) if field.name != "events")
    for cls in _KINDS
}
_FACTS = tuple(
    dict.fromkeys(
        [
            *_ALWAYS_KEPT,
            *("deferred", "ranked", "unseen_aside", "score"),
            *(name for names in FIELDS.values() for name in names),
        ]
    )
)
_FACT_BITS = 24
ACTION_BITS = len(_FACTS) * _FACT_BITS
ACTION = (1 << ACTION_BITS) - 1


@attrs.frozen
class Abstraction:
    """What the odds keep track of. They start with almost nothing, and start over to add more."""

    # Sets of cards that no rule has told apart, and that are only counted.
    kinds: tuple[frozenset[Card], ...]
    # The facts that have been read, and how late. The others are dropped.
    needed: Mapping[str, int] = attrs.field(factory=dict)
    # Best play sees all that has landed, so dice aside cannot wait for a rule to look.
    sees_all: bool = False
    # Keys of memory that must be known from the start, as someone lists a rule's memory.
    keys: tuple[Key, ...] = ()
    # Why the kinds are as fine as they are, for a refusal to tell.
    causes: tuple[str, ...] = ()

    def split(self, sets: Iterable[frozenset[Card]], cause: str = "") -> Abstraction:
        kinds = self.kinds
        for cards in sets:
            kinds = tuple(part for kind in kinds for part in (kind & cards, kind - cards) if part)
        causes = tuple(dict.fromkeys(filter(None, (*self.causes, cause))))
        return attrs.evolve(self, kinds=kinds, causes=causes)

    def needing(self, fact: str, when: int) -> Abstraction:
        return attrs.evolve(self, needed={**self.needed, fact: when})


class Refinement(BaseException):
    """A rule looked past the focus. Not an Exception, so that no rule catches it by accident."""

    def __init__(self, abstraction: Abstraction) -> None:
        self.abstraction = abstraction


class DrawnCard(NamedTuple):
    """The card of a pull, known by its kind alone."""

    kind: int
    pile: str


# A card that is drawn, before the ways that it can fall are counted.
JUST_DRAWN = DrawnCard(-1, DECK)


class StateVariable:
    """Some bits of the state that number a fact's values. All zeros is the first value."""

    __slots__ = ("_bits", "mask", "name", "shift", "values")

    def __init__(self, name: str, shift: int, first: object) -> None:
        self.name = name
        self.shift = shift
        self.mask = ((1 << _FACT_BITS) - 1) << shift
        self.values: list[Any] = [first]
        self._bits: dict[Hashable, int] = {first: 0}

    def bits(self, value: Hashable) -> int:
        bits = self._bits.get(value)
        if bits is None:
            if len(self.values) >> _FACT_BITS:
                raise MemoryError(f"Exact odds cannot number any more values of {self.name}.")
            bits = self._bits[value] = len(self.values) << self.shift
            self.values.append(value)
        return bits

    def of(self, state: int) -> Any:
        return self.values[(state & self.mask) >> self.shift]

    def set(self, state: int, value: Hashable) -> int:
        return state - (state & self.mask) + self.bits(value)


class Counts(NamedTuple):
    """The bits that count each kind of card in one pile."""

    shifts: tuple[int, ...]
    masks: tuple[int, ...]
    mask: int


class OnDemand(dict[Any, Any]):
    def __init__(self, make: Callable[[Any], Any]) -> None:
        self._make = make

    def __missing__(self, key: Hashable) -> Any:
        made = self[key] = self._make(key)
        return made


class Layout:
    """Which bits mean what. Piles and memory get theirs when first met: zero means unchanged."""

    def __init__(self, pack: Pack, position: Position, abstraction: Abstraction) -> None:
        self.pack = pack
        self.abstraction = abstraction
        self.members = [tuple(filter(kind.__contains__, pack.cards)) for kind in abstraction.kinds]
        self.kind_of = {card: kind for kind, cards in enumerate(self.members) for card in cards}
        self._position = position
        self._used = 0
        self.facts = {name: self._fact(name, UNTRACKED) for name in _FACTS}
        self.piles: dict[str, Counts] = OnDemand(self._counts)
        self.memory: dict[Key, StateVariable] = OnDemand(
            lambda key: self._fact(key[2], position.memory.get(key))
        )
        # For each rule whose memory someone has listed, what its keys were then taken to be.
        self.listed: dict[str, list[Key]] = OnDemand(self._keys_so_far)
        self.start = sum(
            position.piles.count(pile, kind) << shift
            for pile in position.piles.contents()
            for kind, shift in zip(abstraction.kinds, self.piles[pile].shifts, strict=True)
        )

    def mask(self, facts: Iterable[str]) -> int:
        return sum(self.facts[name].mask for name in set(facts))

    def dropped_by(self, when: int) -> int:
        """The facts that nothing reads this late."""
        kept = [name for name, last in self.abstraction.needed.items() if last >= when]
        return ACTION - self.mask([*_ALWAYS_KEPT, *kept])

    def bits_of(self, action: Action) -> int:
        """A live action as bits."""
        bits = 0
        for name in FIELDS[type(action)]:
            value = getattr(action, name)
            if isinstance(value, Card):
                value = DrawnCard(self.kind_of[value], self._position.piles.locate(value))
            if name not in OPTIONAL or name in self.abstraction.needed:
                bits += self.facts[name].bits(value)
        return bits

    def _keys_so_far(self, rule: str) -> list[Key]:
        keys = dict.fromkeys([*self._position.memory, *self.abstraction.keys, *self.memory])
        return [key for key in keys if key[0] == rule]

    def _take(self, bits: int) -> int:
        self._used += bits
        return self._used - bits

    def _fact(self, name: str, first: object) -> StateVariable:
        return StateVariable(name, self._take(_FACT_BITS), first)

    def _counts(self, pile: str) -> Counts:
        widths = [len(cards).bit_length() for cards in self.members]
        shifts = tuple(map(self._take, widths))
        masks = tuple(((1 << w) - 1) << shift for w, shift in zip(widths, shifts, strict=True))
        return Counts(shifts, masks, sum(masks))
