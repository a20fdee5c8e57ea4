"""A state packed into one int.

Then what a step read is a mask, what it did is a number to add, and both are cheap to look up.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

import attrs

from .._core.actions import Action, PullAction, RollAction
from .._core.cards import Card
from .._core.memory import Key
from .._core.piles import Pack, Piles
from .._table.position import Position
from .focus import Focus

# The value of a fact that has been dropped, or that belongs to no action.
BLANK: Any = object()

_FACT_BITS = 29
_OF_ACTIONS = {
    cls.kind: tuple(field.name for field in attrs.fields(cls)) for cls in (PullAction, RollAction)
}


class Held(NamedTuple):
    """The card of a pull, known by its kind alone."""

    kind: int
    pile: str


class Fact:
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
            bits = self._bits[value] = len(self.values) << self.shift
            self.values.append(value)
        return bits

    def of(self, state: int) -> Any:
        return self.values[(state & self.mask) >> self.shift]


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
    """Which bits mean what. Piles and facts get theirs when first met, so zero means unchanged."""

    def __init__(self, pack: Pack, position: Position, focus: Focus) -> None:
        self.pack = pack
        self.focus = focus
        self.members = [pack.unpack(kind) for kind in focus.kinds]
        self.kind_of = {card: kind for kind, cards in enumerate(self.members) for card in cards}
        self._position = position
        self._used = 0
        self.piles: dict[str, Counts] = OnDemand(self._counts)
        self.facts: dict[str, Fact] = OnDemand(lambda name: self._fact(name, BLANK))
        self.memory: dict[Key, Fact] = OnDemand(self._remembered)
        self.start = sum(
            (cards & kind).bit_count() << shift
            for pile, cards in position.piles.items()
            for kind, shift in zip(focus.kinds, self.piles[pile].shifts, strict=True)
        )

    def mask(self, facts: Iterable[str]) -> int:
        return sum(self.facts[name].mask for name in set(facts))

    def action_facts(self, kind: str) -> tuple[str, ...]:
        return (*_OF_ACTIONS[kind], "step", "owed", "ranked")

    def bits_of(self, action: Action, dropped: Iterable[str]) -> int:
        """A live action as bits, less any of these facts that no rule has needed."""
        values = {name: getattr(action, name) for name in _OF_ACTIONS[action.kind]}
        if isinstance(card := values.get("card"), Card):
            pile = Piles(self.pack, self._position.piles).locate(card)
            values["card"] = Held(self.kind_of[card], pile)
        for name in set(dropped) - self.focus.needed:
            del values[name]
        return sum(self.facts[name].bits(value) for name, value in values.items())

    def _take(self, bits: int) -> int:
        self._used += bits
        return self._used - bits

    def _fact(self, name: str, first: object) -> Fact:
        return Fact(name, self._take(_FACT_BITS), first)

    def _remembered(self, key: Key) -> Fact:
        return self._fact(key[2], self._position.memory.get(key))

    def _counts(self, pile: str) -> Counts:
        widths = [len(cards).bit_length() for cards in self.members]
        shifts = tuple(map(self._take, widths))
        masks = tuple(((1 << w) - 1) << shift for w, shift in zip(widths, shifts, strict=True))
        return Counts(shifts, masks, sum(masks))
