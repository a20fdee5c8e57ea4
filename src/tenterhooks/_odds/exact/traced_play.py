"""A play on a packed state: the core's steps run on it unchanged."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import Any

import attrs

from ..._core.action import Action
from ..._core.cards import Card
from ..._core.deck import CardFilter
from ..._core.dice import Die, DieType, apply_cut
from ..._core.play import Aside, Key
from ..._errors import OddsError
from ..._rules.dispatch import Answer
from ..._rules.ruleset import PlayWithRules, RuleSet
from ..._table.memory import decode, encode
from . import dice as dice_odds
from .piles import CountedPiles, Move
from .state import FIELDS, JUST_DRAWN, OPTIONAL, UNTRACKED, Refinement, StateVariable
from .tracing import Trace

_WORK_OF_A_THROW = 40


class TracedPlay(PlayWithRules):
    __slots__ = ("_aside", "_events", "called", "piles", "run")

    piles: CountedPiles

    def __init__(self, rules: RuleSet, run: Trace) -> None:
        super().__init__(rules)
        self.called: list[str] = []
        self.run = run
        self.piles = CountedPiles(run)
        self._aside: tuple[Die, ...] | None = None
        self._events = 0

    @property
    def players(self) -> tuple[str, ...]:
        players: tuple[str, ...] = self.run.peek(self.run.layout.facts["players"])
        return players

    def _call(
        self, hook: str, action: Action, only: Container[str] | None, arguments: dict[str, object]
    ) -> list[Answer]:
        self.called += [rule for rule in self.hooks[hook] if only is None or rule in only]
        return super()._call(hook, action, only, arguments)

    def draw(self) -> Any:
        return JUST_DRAWN

    def pick(self, pile: str, among: CardFilter, rule: str) -> Card | None:
        return self.piles.pick(pile, among)

    def move(self, card: Card, source: str, to: str) -> None:
        self.piles.move(card, source, to)

    def move_random(
        self, count: int, source: str, to: str, among: CardFilter, rule: str | None
    ) -> None:
        self.piles.deferred += (Move(count, source, to, among),)

    def roll_die(self, shape: DieType, rule: str) -> Die:
        return self._every_throw((shape,), ())[0]

    def throw(self, dice: tuple[DieType, ...], landed: Any) -> Any:
        """Until a rule looks at the dice they stay unseen, and only the highest kept is found."""
        return self._throw("dice", "ranked", dice, landed, (dice, None, None))

    def throw_aside(self, dice: tuple[Aside, ...], landed: Any) -> Any:
        """If just one step looks at them they land there, so that they never multiply the pool."""
        shapes = tuple(shape for shape, _ in dice)
        return self._throw("aside", "unseen_aside", shapes, landed, shapes)

    def highest_kept(self, dice: Any, cut: int) -> Die:
        if not isinstance(dice, Unseen):
            return apply_cut(dice, cut)[0][-1]  # type: ignore[no-any-return]
        run, cut = self.run, max(cut, 0)
        pool, ranked_at, die = run.peek(ranked := run.layout.facts["ranked"])
        if die is None:
            die = run.chance((pool, cut), lambda: dice_odds.highest_kept(pool, cut))
            run.put(ranked, (pool, cut, die))
        elif ranked_at != cut:
            run.need("dice")
        return die  # type: ignore[no-any-return]

    def recall(self, key: Key, default: Any) -> Any:
        text = self.run.peek(self.run.layout.memory[key])
        return default if text is None else decode(text)

    def remember(self, key: Key, value: object) -> None:
        layout = self.run.layout
        if key[0] in layout.listed and key not in layout.listed[key[0]]:
            keys = (*layout.abstraction.keys, key)
            self.run.interrupt(Refinement(attrs.evolve(layout.abstraction, keys=keys)))
        self.run.put(layout.memory[key], encode(value))

    def forget(self, player: str) -> None:
        # Nobody can read it any more, so this is only so that more states merge.
        for key, fact in self.run.layout.memory.items():
            if key[1] == player:
                self.run.put(fact, None)

    def record(self, *event: object, **details: object) -> None:
        self._events += 1

    def count_events(self) -> int:
        return self._events

    def remembered(self, rule: str, player: str | None) -> dict[str, str]:
        keys = (key for key in self.run.layout.listed[rule] if key[1] == player)
        return {
            key[2]: text for key in keys if (text := self.run.peek(self.run.layout.memory[key]))
        }

    def look_at(self, name: str) -> tuple[Any, ...]:
        run, unseen = self.run, self.run.layout.facts["unseen_aside"]
        if name != "aside" or run.layout.abstraction.sees_all:
            run.need(name)
        if self._aside is None:
            if (dice := run.peek(unseen)) is UNTRACKED:
                run.need(name)
            self._aside = self._every_throw(dice, ())
            run.put(unseen, UNTRACKED)
        return self._aside

    def _throw(
        self, name: str, note: str, dice: tuple[DieType, ...], landed: Any, masses: Any
    ) -> Any:
        if name in self.run.layout.abstraction.needed:
            return self._every_throw(dice, landed)
        if landed != ():
            self.run.need(name)
        self.run.put(self.run.layout.facts[note], masses)
        return UNTRACKED

    def _every_throw(self, dice: tuple[DieType, ...], landed: tuple[Die, ...]) -> tuple[Die, ...]:
        def ways() -> Any:
            # A hopeless pool is refused before it is listed.
            self.run.budget.afford(dice_odds.count_throws(dice) * _WORK_OF_A_THROW)
            return dice_odds.every_throw(dice)

        thrown: tuple[Die, ...] = self.run.chance(dice, ways)
        return tuple(sorted(landed + thrown)) if landed else thrown


class Unseen:
    """A collection that has not been worked out. Steps may add to it, and looking in it costs."""

    __slots__ = ("_name", "_probe")

    def __init__(self, probe: TracedPlay, name: str) -> None:
        self._probe = probe
        self._name = name

    def __iter__(self) -> Iterator[Any]:
        return iter(self._probe.look_at(self._name))

    def __add__(self, more: object) -> Any:
        return UNTRACKED

    __or__ = __add__


def _fact(name: str) -> property:
    may_be_unseen = name in (*OPTIONAL, "dice", "aside")

    def get(action: Any) -> Any:
        run: Trace = action.probe.run
        fact: StateVariable = run.layout.facts[name]
        run.reads |= fact.mask
        if (value := fact.values[(run.state & fact.mask) >> fact.shift]) is not UNTRACKED:
            return value
        return Unseen(action.probe, name) if may_be_unseen else run.need(name)

    def put(action: Any, value: Any) -> None:
        run: Trace = action.probe.run
        run.put(run.layout.facts[name], value)

    if name == "card":
        return property(lambda it: it.probe.piles.held(), lambda it, to: it.probe.piles.hold(to))
    return property(get, put)


def _no_events(action: Any) -> None:
    action.probe.run.interrupt(
        OddsError(
            "Exact odds keep no events, so a policy or a measure cannot read them or print the "
            "whole result. Read its card, dice, tags, reports or taken, or simulate instead."
        )
    )


def _watch(action: Any, probe: TracedPlay) -> None:
    action.probe = probe


# Each kind of action with its fields in the packed state, so that every use of one is noticed.
WATCHED: dict[type[Action], Any] = {
    cls: type(
        f"Watched{cls.__name__}",
        (cls,),
        {"__slots__": ("probe",), "__init__": _watch, "events": property(_no_events)}
        | {name: _fact(name) for name in names},
    )
    for cls, names in FIELDS.items()
}
