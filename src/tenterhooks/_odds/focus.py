"""What exact odds keep track of. They start with almost nothing, and start over to add more."""

from __future__ import annotations

from collections.abc import Iterable

import attrs


@attrs.frozen
class Focus:
    # Sets of cards that no rule has told apart, and that are only counted.
    kinds: tuple[int, ...]
    # Facts of an action that are dropped unless a rule reads them, before or after it stands.
    needed: frozenset[str] = frozenset()
    needed_after: frozenset[str] = frozenset()
    # Why the kinds are as fine as they are, for a refusal to tell.
    causes: tuple[str, ...] = ()


class StartOver(BaseException):
    """A rule looked past the focus. Not an Exception, so that no rule catches it by accident."""

    def sharpen(self, focus: Focus) -> Focus:
        raise NotImplementedError


class Split(StartOver):
    """These sets of cards must each be told from all others."""

    def __init__(self, sets: Iterable[int], cause: str = "") -> None:
        self.sets = tuple(sets)
        self.cause = cause

    def sharpen(self, focus: Focus) -> Focus:
        kinds = focus.kinds
        for cards in self.sets:
            kinds = tuple(part for kind in kinds for part in (kind & cards, kind & ~cards) if part)
        causes = tuple(dict.fromkeys(filter(None, (*focus.causes, self.cause))))
        return attrs.evolve(focus, kinds=kinds, causes=causes)


class Needed(StartOver):
    """A fact that was dropped has been asked for."""

    def __init__(self, fact: str, *, after: bool) -> None:
        self.fact = fact
        self.after = after

    def sharpen(self, focus: Focus) -> Focus:
        after = focus.needed_after | {self.fact} if self.after else focus.needed_after
        return attrs.evolve(focus, needed=focus.needed | {self.fact}, needed_after=after)
