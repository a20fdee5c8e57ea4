"""The core's working copy, on a packed state: the core's steps run on it unchanged."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import attrs

from .._core.actions import Action, PullAction, RollAction, cut_in_force
from .._core.cards import Card
from .._core.dice import Die, Shape
from .._core.memory import Key
from .._core.offers import Offer
from .._core.piles import ANY_CARD
from .._core.play import Play
from .._core.ruleset import Hook, RuleSet
from . import throws
from .counted import CountedPiles, Move
from .focus import Needed
from .layout import BLANK
from .run import Run

_WORK_OF_A_THROW = 60


class _Watched:
    """An action whose facts live in the packed state, so that each use of one is noticed."""

    __slots__ = ("piles", "run")

    def __init__(self, run: Run, piles: CountedPiles) -> None:
        self.run = run
        self.piles = piles


def _fact(name: str) -> property:
    if name == "card":
        return property(lambda self: self.piles.held(), lambda self, none: self.piles.hold(none))
    return property(
        lambda self: self.run.get(self.run.layout.facts[name]),
        lambda self, value: self.run.put(self.run.layout.facts[name], value),
    )


_WATCHED = {
    cls.kind: type(
        f"Watched{cls.__name__}",
        (_Watched,),
        {"__slots__": (), "kind": cls.kind, **{f.name: _fact(f.name) for f in attrs.fields(cls)}},
    )
    for cls in (PullAction, RollAction)
}


class _EveryThrow:
    def __init__(self, run: Run) -> None:
        self._run = run

    def throw(self, dice: Sequence[Shape], rule: str | None) -> tuple[Die, ...]:
        def ways() -> Any:
            # A hopeless pool is refused before it is listed.
            self._run.budget.afford(throws.count_throws(dice) * _WORK_OF_A_THROW)
            return throws.every_throw(dice)

        thrown: tuple[Die, ...] = self._run.chance(tuple(dice), ways)
        return thrown


class Probe(Play):
    __slots__ = ("_run", "consulted")
    piles: CountedPiles

    def __init__(self, rules: RuleSet, players: tuple[str, ...], run: Run, kind: str) -> None:
        piles = CountedPiles(run)
        chance: Any = _EveryThrow(run)
        super().__init__(rules, players, piles, {}, chance, _WATCHED[kind](run, piles))
        self._run = run
        self.consulted: list[str] = []

    def call(self, hook: Hook, given: dict[str, object]) -> Any:
        self.consulted.append(hook.rule.name)
        return super().call(hook, given)

    def draw(self, action: PullAction) -> None:
        self.piles.draw()

    def pick(self, pile: str, rule: str, among: int = ANY_CARD) -> Card | None:
        return self.piles.pick(pile, among)

    def move_random(self, count: int, source: str, to: str, among: int, rule: str) -> None:
        self.piles.owed += (Move(count, source, to, among),)

    def recall(self, key: Key) -> str | None:
        text: str | None = self._run.get(self._run.layout.memory[key])
        return text

    def remember(self, key: Key, text: str) -> None:
        self._run.put(self._run.layout.memory[key], text)

    def record_taken(self, action: Action, offer: Offer) -> None:
        if not self._dropped("taken"):
            super().record_taken(action, offer)

    def record_tag(self, action: Action, tag: str) -> None:
        if not self._dropped("tags"):
            super().record_tag(action, tag)

    def throw(self, roll: RollAction) -> None:
        """Until a rule looks at the dice they stay blank, and only the highest kept is found."""
        run = self._run
        if "dice" in run.layout.focus.needed:
            super().throw(roll)
        elif roll.unthrown:
            if roll.dice:
                run.interrupt(Needed("dice", after=False))
            roll.dice, roll.unthrown, roll.just_thrown = BLANK, (), True
            run.put(run.layout.facts["ranked"], BLANK)

    def apply_cut(self, roll: RollAction) -> Die:
        if not self._dropped("dice"):
            return super().apply_cut(roll)
        run, pool, cut = self._run, roll.pool, cut_in_force(roll)
        ranked = run.layout.facts["ranked"]
        if run.peek(ranked) is BLANK:
            run.put(ranked, (cut, run.chance((pool, cut), lambda: throws.highest_kept(pool, cut))))
        ranked_at, die = run.peek(ranked)
        if ranked_at != cut:
            run.interrupt(Needed("dice", after=False))
        assert isinstance(die, Die)
        return die

    def _dropped(self, fact: str) -> bool:
        return self._run.peek(self._run.layout.facts[fact]) is BLANK
