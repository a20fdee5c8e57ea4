"""Stand-ins for thrown dice, which turn whatever is read of them into questions of chance."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable
from types import FunctionType
from typing import Any, NamedTuple, Protocol

from ..._core.dice import Die, DieType, Throw, faces_of
from ..._core.waiting import Suspend
from ..purity import Outside
from . import dice
from .dice import Faces
from .tracing import Trace, Unanswered

# ``game.reroll(where=)`` rerolls the dice in the weight at once, without finding out how many. The
# core is given this die in their place, to hold until it would have thrown them.
IN_HAND = Die(1, sides=2, label="in hand")


class Thrown(NamedTuple):
    """The value of a variable whose dice are in the weight. It says only which types they are."""

    types: tuple[DieType, ...]


class DicePlay(Protocol):
    trace: Trace
    # The slots whose dice this run has listed, and the faces that pass each plain test.
    listed: dict[str, tuple[Die, ...]]
    known_faces: dict[Any, Faces | None]

    def ask_dice(self, ask: Callable[..., Any], slot: str, *arguments: Any) -> Any: ...
    def progress(self) -> Hashable: ...


class LazyThrow(Throw):
    """A slot's dice, lowest first. With a ``cut``, only those kept or, if ``is_removed``, cut."""

    __slots__ = ("_cut", "_is_removed", "_play", "_size", "slot", "types")

    def __init__(
        self,
        play: DicePlay,
        slot: str,
        types: tuple[DieType, ...],
        size: int | None = None,
        cut: int = 0,
        is_removed: bool = False,
    ) -> None:
        self._play, self.slot, self.types, self._size = play, slot, types, size
        self._cut, self._is_removed = cut, is_removed

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return len(self._listed()) if self._size is None else self._size

    def __iter__(self) -> Any:
        return iter(self._listed())

    def _listed(self) -> tuple[Die, ...]:
        play = self._play
        if self.slot not in play.listed:
            play.trace.budget.lists_dice = True
            play.listed[self.slot] = play.ask_dice(dice.every_throw, self.slot)
        every = play.listed[self.slot]
        return every[-self._cut :] if self._is_removed else every[: -self._cut or None]

    def _count(self, test: Callable[[Die], object]) -> Any:
        if (faces := self._faces_passing(test)) is None:
            return Throw(self._listed()).count(test)
        kept = self._play.ask_dice(dice.count_kept, self.slot, faces, self._cut)
        if self._is_removed:
            return self._play.ask_dice(dice.count_kept, self.slot, faces, 0) - kept
        return kept

    def _faces_passing(self, test: Callable[[Die], object]) -> Faces | None:
        """Find which faces pass a test, or return None if the dice must be tested one by one."""
        trace, known = self._play.trace, self._play.known_faces
        code = getattr(test, "__code__", type(test))
        if self.slot in self._play.listed or code in trace.layout.abstraction.tests:
            return None
        # With no closure or defaults it can reach only globals, which the purity check covers.
        if not isinstance(test, FunctionType) or (
            test.__closure__ or test.__defaults__ or test.__kwdefaults__
        ):
            faces = self._try_each_face(test, Outside(test))
        elif test.__globals__ is not getattr(sys.modules.get(test.__module__), "__dict__", None):
            faces = self._try_each_face(test, None)  # Its globals may be new each time.
        elif (faces := known.get(key := (code, test.__module__, self.types))) is None:
            faces = known[key] = self._try_each_face(test, None)
        if faces is None:
            trace.refine(tests=trace.layout.abstraction.tests | {code})
        return faces

    def _try_each_face(self, test: Any, outside: Outside | None) -> Faces | None:
        """Return None if a test is not a plain function of one die.

        Live play runs a test once on each die. Once on each face is the same only if the test does
        not raise, take luck, look at the other dice or change anything.
        """
        self._play.trace.check_not_abandoned()
        masks, before = dict.fromkeys(self.types, 0), self._play.progress()
        for die_type in self.types:
            self._play.trace.faces_tried += die_type.sides
            for at, die in enumerate(faces_of(die_type)):
                try:
                    masks[die_type] |= bool(test(die)) << at
                except (Exception, Suspend, Unanswered):
                    return None
                if before != self._play.progress() or (outside and outside.fault()):
                    return None
        return tuple(masks.items())


class LazyDice(LazyThrow):
    """Stands in for a roll's tuple of dice. Only the core gets one, and it can slice and reroll."""

    __slots__ = ()

    def __getitem__(self, index: int | slice) -> Any:
        """The core slices dice only to apply a Cut, and takes only the last of those kept."""
        if isinstance(index, slice):
            is_removed = index.start is not None  # That is [-cut:], and the kept are [:-cut].
            cut = -index.start if is_removed else -index.stop
            return LazyDice(self._play, self.slot, self.types, None, cut, is_removed)
        if self.slot in self._play.listed:
            return self._listed()[index]
        return self._play.ask_dice(dice.highest_kept, self.slot, self._cut)

    def _take_out(self, test: Callable[[Die], object]) -> Any:
        must_list = self._play.trace.layout.abstraction.lists_rerolled_dice
        if must_list or (faces := self._faces_passing(test)) is None:
            return Throw(self._listed())._take_out(test)
        any_rerolled = self._play.ask_dice(dice.rerolled, self.slot, faces)
        return self, (IN_HAND,) if any_rerolled else ()
