"""Lets the core's steps run, unchanged, on a packed state.

Steps reach cards, dice and memory only through a ``Play``. In this one, every field of the action,
every pile and every remembered value is read from the packed state through a ``Trace``, and every
random result is a question that the trace answers.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable
from typing import Any, NoReturn

from ..._core.action import Action
from ..._core.cards import Card
from ..._core.deck import CardFilter
from ..._core.dice import Die, DieType, Throw, faces_of, type_of
from ..._core.play import Key
from ..._rules.dispatch import Answer
from ..._rules.play import PlayWithRules
from ..._rules.rules import Rules
from ..._table.memory import decode, encode
from ..._view.viewer import HOST
from ...data import EventKind
from ...errors import OddsError
from . import dice
from .budget import Budget
from .dice import DiceQuestion, Faces
from .piles import CountedPiles, RandomMove
from .state import ACTION_FIELDS, APPEND_ONLY, DICE_VARIABLES, JUST_DRAWN, UNSET
from .throws import IN_HAND, LazyDice, LazyThrow, Thrown
from .tracing import Trace

_IN_HAND = type_of(IN_HAND)


class Shared:
    """What all the runs of one calculation share."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.splitter = dice.Splitter(budget)
        self.known_faces: dict[Any, Faces | None] = {}
        # For best play, the rules that have looked at a card, or thrown dice, of their own.
        self.rules_with_luck: set[str] = set()


class TracedPlay(PlayWithRules):
    __slots__ = ("__dict__", "piles")

    piles: CountedPiles
    # How many events this run has caused, how many throws of a rule's own, and of one die.
    _events = _own_throws = single_dice = 0

    def __init__(self, rules: Rules, trace: Trace, shared: Shared) -> None:
        super().__init__(rules)
        self.trace, self.piles, self._shared = trace, CountedPiles(trace), shared
        # The name of the rule behind each hook call of this run.
        self.called: list[str] = []
        self.listed: dict[str, tuple[Die, ...]] = {}
        self.known_faces = shared.known_faces
        # The dice of the rolls that this step's deed has made, if anything reads them.
        self.made_dice: list[LazyDice] = []

    @property
    def players(self) -> Any:
        players, unseated = self.read("players"), self.read("unseated")
        return (
            players
            if unseated is UNSET
            else tuple(player for player in players if player not in unseated)
        )

    @property
    def out(self) -> Any:
        if (out := self.read("out")) is UNSET:
            self.trace.need("out")
        return out if (unseated := self.read("unseated")) is UNSET else (*out, *unseated)

    def read(self, name: str) -> Any:
        return self.trace.read(self.trace.layout.variables[name])

    def write(self, name: str, value: Any) -> None:
        self.trace.write(self.trace.layout.variables[name], value)

    def draw(self) -> Any:
        return JUST_DRAWN

    def pick(self, pile: str, among: CardFilter, rule: str) -> Card | None:
        return self.piles.pick(pile, among)

    def move(self, card: Card, source: str, to: str) -> None:
        self.piles.move(card, source, to)

    def move_random(
        self, count: int, source: str, to: str, among: CardFilter, rule: str | None
    ) -> None:
        self.piles.deferred += (RandomMove(count, source, to, among),)

    def roll_die(self, die_type: DieType, rule: str) -> Any:
        """Branch on the face at once. It is always read, so nothing is gained by putting it off."""
        self._events += 1
        self.single_dice += 1
        return self.trace.chance(die_type, lambda: ((die, 1) for die in faces_of(die_type)))

    def roll_dice(self, die_type: DieType, count: int, rule: str) -> Throw:
        self._events += 1
        self._own_throws += 1
        slot = f"own {self._own_throws}"
        self.trace.change_dice(dice.with_thrown, slot, (die_type,) * count)
        return LazyThrow(self, slot, (die_type,), count)

    def throw(self, dice: tuple[DieType, ...], landed: Any) -> Any:
        return self._thrown("dice", tuple([die for die in dice if die != _IN_HAND]), landed)

    def throw_aside(self, dice: tuple[DieType, ...], landed: Any, rule: str) -> Any:
        return self._thrown("aside", dice, landed)

    def _thrown(self, slot: str, types: tuple[DieType, ...], landed: Any) -> LazyDice:
        self._events += 1
        self.listed.pop(slot, None)
        if types:
            self.trace.change_dice(dice.with_thrown, slot, types)
        if isinstance(landed, LazyDice):
            types += landed.types
        elif landed:
            self.trace.change_dice(dice.with_known, slot, landed)
            types += tuple(map(type_of, landed))
        return LazyDice(self, slot, tuple(sorted(set(types))))

    def set_dice(self, slot: str, value: LazyDice | tuple[Die, ...]) -> None:
        """Set a roll's pool or its dice aside. Dice that are known go in the state itself."""
        if isinstance(value, LazyDice):
            self.write(slot, Thrown(value.types))
            return
        self.trace.change_dice(dice.without, slot)
        self.write(slot, value)

    def ask_dice(self, ask: Callable[..., Any], slot: str, *arguments: Any) -> Any:
        if slot == "dice" and _IN_HAND in self.read("unthrown"):
            # The rerolled dice must be told from the others after all.
            self.trace.refine(lists_rerolled_dice=True)
        return self.trace.ask_dice(DiceQuestion(ask, slot, arguments), self._was_visible(slot))

    def show_dice(self) -> None:
        """Let the players see the dice before a choice. Only best play makes use of that."""

    def _was_visible(self, slot: str) -> bool:
        """Say whether best play has chosen while these dice were on the table, unlisted."""
        return False

    def end_step(self) -> None:
        """Forget the dice that do not outlast a step."""
        if self._own_throws:
            self.trace.change_dice(dice.without, "own ")
        if self.made_dice and self.read("results") is UNSET:
            self.trace.change_dice(dice.without, "made ")

    def progress(self) -> Hashable:
        """Return something that changes whenever the step does anything but read."""
        return self.trace.state, self.trace.asked, self._events, self.piles.deferred

    def recall(self, key: Key, default: Any) -> Any:
        text = self.trace.read(self.trace.layout.memory[key])
        return default if text is None else decode(text)

    def remember(self, key: Key, value: object) -> None:
        layout = self.trace.layout
        if key[0] in layout.keys_listed and key not in layout.keys_listed[key[0]]:
            self.trace.refine(keys=(*layout.abstraction.keys, key))
        self.trace.write(layout.memory[key], encode(value))

    def unseat(self, player: str) -> None:
        unseated = self.read("unseated")
        self.write("unseated", (player,) if unseated is UNSET else (*unseated, player))
        # Nobody comes back during a plan, so clearing what is kept for them lets more states merge.
        for key, variable in self.trace.layout.memory.items():
            if key[1] == player and "out" not in self.trace.layout.abstraction.needed:
                self.trace.write(variable, None)

    def remembered(self, rule: str, player: str | None) -> dict[str, str]:
        """Read all that a rule remembers for a player, or for the table, still encoded."""
        layout = self.trace.layout
        keys = [key for key in layout.keys_listed[rule] if key[1] == player]
        return {key[2]: text for key in keys if (text := self.trace.read(layout.memory[key]))}

    def record(self, kind: EventKind, rule: Any, *event: object, **details: Any) -> None:
        self._events += 1

    def count_events(self) -> int:
        return self._events

    def _call(
        self, hook: str, action: Action, only: Container[str] | None, arguments: dict[str, object]
    ) -> list[Answer]:
        self.called += [rule for rule in self.hooks[hook] if only is None or rule in only]
        return super()._call(hook, action, only, arguments)


class _Untracked:
    """Stands in for an append-only variable that is not tracked. Reading it starts tracking it."""

    def __init__(self, trace: Trace, name: str) -> None:
        self._trace, self._name = trace, name

    def __iter__(self) -> NoReturn:
        self._trace.need(self._name)

    def __add__(self, more: object) -> Any:
        return UNSET

    __or__ = __add__


def _traced_field(name: str) -> property:
    if name == "card":
        return property(
            lambda action: action.play.piles.drawn(),
            lambda action, to: action.play.piles.set_drawn(to),
        )
    if name == "player":  # It is a constant, but a deed's first step may hand the deed to the host.
        return property(
            lambda action: (
                HOST
                if action.kind == "deed" and action.play.read("by_host") is True
                else action.play.read("player")
            ),
            lambda action, to: action.play.write("by_host", True),
        )

    def get(action: Any) -> Any:
        trace: Trace = action.play.trace
        value = trace.read(trace.layout.variables[name])
        if value is UNSET:
            return _Untracked(trace, name) if name in APPEND_ONLY else trace.need(name)
        if type(value) is Thrown:
            return LazyDice(action.play, name, value.types)
        if name == "results":
            return tuple(map(action.play.finished, value))
        return value

    def put(action: Any, value: Any) -> None:
        trace: Trace = action.play.trace
        trace.write(trace.layout.variables[name], value)

    def put_dice(action: Any, value: Any) -> None:
        action.play.set_dice(name, value)

    return property(get, put_dice if name in DICE_VARIABLES else put)


def refuse_events(action: Any) -> None:
    fault = (
        "Exact odds keep no events, so a hook, a policy or a measure cannot read them or print the "
        "whole result. Read its card, dice, tags, reports or taken, or simulate instead."
    )
    action.play.trace.interrupt(OddsError(fault))


def _attach(action: Any, play: TracedPlay) -> None:
    action.play = play


def stand_ins(field: Callable[[str], property], **members: object) -> dict[type[Action], Any]:
    """Give each class of action a subclass, in which ``field`` makes a property of each field."""
    members["needs"] = None  # No card or die is real here.
    return {
        cls: type(
            cls.__name__, (cls,), {name: field(name) for name in (*names, "events")} | members
        )
        for cls, names in ACTION_FIELDS.items()
    }


TRACED_ACTIONS = stand_ins(
    _traced_field, __slots__=("play",), __init__=_attach, events=property(refuse_events)
)
