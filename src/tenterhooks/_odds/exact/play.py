"""Lets the core's steps run, unchanged, on a packed state.

Steps reach cards, dice and memory only through a ``Play``. In this one, every field of the action,
every pile and every remembered value is read from the packed state through a ``Trace``, and every
random result is a chance node.
"""

from __future__ import annotations

import functools
import sys
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable
from types import FunctionType
from typing import Any, NamedTuple, NoReturn, cast

from ..._core.action import Action
from ..._core.cards import Card
from ..._core.deck import DECK, CardFilter
from ..._core.dice import Die, DieType, Throw, faces_of
from ..._core.play import Key
from ..._core.waiting import Suspend
from ..._rules.dispatch import Answer
from ..._rules.play import PlayWithRules
from ..._rules.rules import Rules
from ..._table.memory import decode, encode
from ..._view.viewer import HOST
from ...data import EventKind
from ...errors import OddsError
from ..purity import Outside
from .budget import Budget
from .dice import Branch, PartialThrow, Passing, known_throw
from .piles import CountedPiles, RandomMove
from .state import ACTION_FIELDS, APPEND_ONLY, JUST_DRAWN, UNTRACKED, LazyDict
from .tracing import Trace
from .transitions import ReadSetMemo

DICE_VARIABLES = ("dice", "aside")

_WORK_OF_A_KNOWN_DIE = 4


class _Visible(NamedTuple):
    """Marks dice that the players could see when best play made a choice.

    If anything examines them later, they might have affected that choice. So the calculation starts
    again, and this time lists them before choosing.
    """

    throw: PartialThrow


def _partial_throw(known: PartialThrow | _Visible) -> PartialThrow:
    return known.throw if isinstance(known, _Visible) else known


def uses_a_secret(secret: str) -> OddsError:
    return OddsError(
        f"Best play would use what the players cannot see: {secret}.",
        advice="Give a policy of your own. If it is no secret, list it in the rule's shows.",
    )


class Shared:
    """What all the runs of one calculation share."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        # A cache from the dice thrown so far, and the dice added, to the combined throw.
        self.throws: dict[Any, PartialThrow] = LazyDict(functools.partial(_throw, budget))
        # What is left of throws after some dice are picked up, so that equal ones are one object.
        self.remainders: dict[Hashable, PartialThrow] = {}
        # Which faces pass each test that depends on nothing but the die.
        self.passing: dict[Any, Passing | None] = {}
        # The answers to questions about a card.
        self.answers: dict[Any, ReadSetMemo[Any]] = defaultdict(ReadSetMemo)

    def forget_layout(self) -> None:
        """Prepare for a refinement. Only the answers that read none of the state stay valid."""
        for memo in self.answers.values():
            for reads in memo.keys() - {0}:
                del memo[reads]


def _throw(budget: Budget, key: tuple[Any, tuple[DieType, ...]]) -> PartialThrow:
    landed, dice = key
    return cast(
        PartialThrow, known_throw(landed, budget) if type(landed) is tuple else landed
    ).plus(dice)


class TracedPlay(PlayWithRules):
    __slots__ = (
        "_events",
        "_examined",
        "_own_dice",
        "_shared",
        "announced",
        "called",
        "piles",
        "single_dice",
        "trace",
    )

    piles: CountedPiles

    def __init__(self, rules: Rules, trace: Trace, shared: Shared) -> None:
        super().__init__(rules)
        self.trace, self.piles, self._shared = trace, CountedPiles(trace), shared
        # The name of the rule behind each hook call of this run.
        self.called: list[str] = []
        self._own_dice: dict[str, Any] = {}
        # The names of the dice that this run has counted or listed.
        self._examined: tuple[str, ...] = ()
        self._events = self.single_dice = 0
        self.announced: tuple[str, ...] = ()

    @property
    def players(self) -> Any:
        players, left = self.read("players"), self.read("left")
        return players if left is UNTRACKED else tuple(it for it in players if it not in left)

    @property
    def out(self) -> Any:
        if (out := self.read("out")) is UNTRACKED:
            self.trace.need("out")
        return out if (left := self.read("left")) is UNTRACKED else (*out, *left)

    def read(self, name: str) -> Any:
        return self.trace.read(self.trace.layout.variables[name])

    def write(self, name: str, value: Any) -> None:
        self.trace.write(self.trace.layout.variables[name], value)

    def query(self, hook: str, action: Action, **arguments: object) -> Any:
        """Memoise questions about a card, since one step may ask them of every card in the game."""
        if hook not in self.hooks or "card" not in arguments:
            return super().query(hook, action, **arguments)
        trace, piles = self.trace, self.piles
        memo = self._shared.answers[self.rules, action.kind, hook, *arguments.values()]
        if found := memo.find(trace.state):
            trace.reads |= found[0]
            return found[1]
        earlier, trace.reads, before = trace.reads, 0, (trace.state, trace.depth, piles.looks)
        try:
            answer = super().query(hook, action, **arguments)
        finally:
            reads, trace.reads = trace.reads, trace.reads | earlier
        # An answer that depends on chance, or on which cards this run has seen, cannot be reused.
        if before == (trace.state, trace.depth, piles.looks) and trace.signal is None:
            memo.add(trace.state, reads, answer)
        return answer

    def draw(self) -> Any:
        return JUST_DRAWN

    def pick(self, pile: str, among: CardFilter, rule: str) -> Card | None:
        return self.piles.pick(pile, among)

    def move(self, card: Card, source: str, to: str) -> None:
        self.piles.move(card, source, to)

    def move_random(
        self, count: int, source: str, to: str, among: CardFilter, rule: str | None
    ) -> None:
        self._check_seen(source, to)
        self.piles.deferred += (RandomMove(count, source, to, among),)

    def roll_dice(self, die_type: DieType, count: int, rule: str) -> Throw:
        self._events += 1
        self.trace.budget.explore(2)
        if count == 1:  # There is nothing to gain from putting off one die.
            faces, self.single_dice = faces_of(die_type), self.single_dice + 1
            return Throw((self.trace.chance(die_type, lambda: ((die, 1) for die in faces)),))
        # A rule's own dice do not outlive the hook, so they are kept here and not in the state.
        return self.own_dice(self._shared.throws[(), (die_type,) * count])

    def own_dice(self, known: PartialThrow | _Visible) -> LazyDice:
        name = f"own dice {len(self._own_dice)}"
        self._own_dice[name] = known
        return LazyDice(self, name, range(_partial_throw(known).size))

    def show_dice(self, names: Iterable[str]) -> None:
        """Before a choice, let best play see the dice with these names."""
        abstraction = self.trace.layout.abstraction
        for name in names if abstraction.best_play else ():
            if isinstance(known := self._known(name), PartialThrow):
                if name in abstraction.needed:
                    self.list_dice(name)
                else:
                    self._set_known(name, _Visible(known))

    def throw(self, dice: tuple[DieType, ...], landed: Any) -> Any:
        if isinstance(landed, LazyDice):
            name, landed = landed.name, self.read(landed.name)
            if isinstance(landed, _Visible):
                self.trace.need(name)
        if landed and type(landed) is tuple:  # Picking up and sorting known dice takes time.
            self.trace.budget.explore(_WORK_OF_A_KNOWN_DIE * (len(landed) + len(dice)))
        return self._shared.throws[landed, dice]

    def throw_aside(self, dice: tuple[DieType, ...], landed: Any, rule: str) -> Any:
        return self.throw(dice, landed)

    def recall(self, key: Key, default: Any) -> Any:
        text = self.trace.read(self.trace.layout.memory[key])
        return default if text is None else decode(text)

    def remember(self, key: Key, value: object) -> None:
        layout = self.trace.layout
        if value is not None and key[2] in self.rules.declared[key[0]].hides:
            self._meet_secret(f'"{key[0]}" hides "{key[2]}"')
        if key[0] in layout.listed and key not in layout.listed[key[0]]:
            self.trace.refine(keys=(*layout.abstraction.keys, key))
        self.trace.write(layout.memory[key], encode(value))

    def unseat(self, player: str) -> None:
        left = self.read("left")
        self.write("left", (player,) if left is UNTRACKED else (*left, player))
        # Nobody comes back during a plan, so clearing what is kept for them lets more states merge.
        for key, variable in self.trace.layout.memory.items():
            if key[1] == player and "out" not in self.trace.layout.abstraction.needed:
                self.trace.write(variable, None)

    def remembered(self, rule: str, player: str | None) -> dict[str, str]:
        """Read all that a rule remembers for a player, or for the table, still encoded."""
        layout = self.trace.layout
        keys = (key for key in layout.listed[rule] if key[1] == player)
        return {key[2]: text for key in keys if (text := self.trace.read(layout.memory[key]))}

    def record(self, kind: EventKind, *event: object, **details: Any) -> None:
        self._events += 1
        if kind == "moved":
            self._check_seen(details["from_pile"], details["to_pile"])
        elif kind == "narrated" or (kind == "announced" and details["player"] is None):
            self.announced += (f"{details['player']} {details['value']}",)

    def _check_seen(self, source: str, to: str) -> None:
        if to != DECK and not any(map(self.rules.visibility.is_face_up, (source, to))):
            self._meet_secret(f'a card goes face down to "{to}"')

    def _meet_secret(self, secret: str) -> None:
        if self.trace.layout.abstraction.best_play:
            self.trace.interrupt(uses_a_secret(secret))

    def count_events(self) -> int:
        return self._events

    def die_at(self, name: str, index: int) -> Any:
        """Return the die at an index, lowest first, among the dice with this name."""
        if type(known := self._known(name)) is tuple:
            return known[index]
        return self._observe(name, index, _partial_throw(known).die_at(index))

    def count_dice(self, name: str, test: Callable[[Die], object], among: range) -> Any:
        """Count how many of some dice pass a test, among those at some indexes."""
        if (passing := self._passing(name, test)) is None:
            return Throw(self.list_dice(name)[among.start : among.stop]).count(test)

        def among_lowest(kept: int) -> Any:
            throw = _partial_throw(self._known(name))
            return self._observe(name, (passing, kept), throw.count(passing, kept))

        return among_lowest(among.stop) - (among_lowest(among.start) if among.start else 0)

    def take_out(self, name: str, test: Callable[[Die], object]) -> Any:
        """Split some dice into those that fail a test, and stand-ins for those that pass it."""
        if (passing := self._passing(name, test)) is None:
            return Throw(self.list_dice(name))._take_out(test)
        branches = _partial_throw(self._known(name)).take_out(passing, self._shared.remainders)
        picked = self._observe(name, passing, branches)
        return next(rest for (it, rest), _ in branches if it == picked), picked

    def _passing(self, name: str, test: Callable[[Die], object]) -> Passing | None:
        """Find which faces pass a test, or return None if the dice must be tested one by one."""
        code = getattr(test, "__code__", type(test))
        if type(known := self._known(name)) is tuple or code in self.trace.layout.abstraction.tests:
            return None
        types, tried = _partial_throw(known).types, self._shared.passing
        # With no closure or defaults it can reach only globals, which the purity check covers.
        if not isinstance(test, FunctionType) or (
            test.__closure__ or test.__defaults__ or test.__kwdefaults__
        ):
            passing = self._passing_faces(test, types, Outside(test))
        elif test.__globals__ is not getattr(sys.modules.get(test.__module__), "__dict__", None):
            passing = self._passing_faces(test, types, None)  # Its globals may be new each time.
        elif (passing := tried.get(key := (code, test.__module__, types))) is None:
            passing = tried[key] = self._passing_faces(test, types, None)
        if passing is None:
            self.trace.refine(tests=self.trace.layout.abstraction.tests | {code})
        self._examined += (name,)
        return passing

    def _passing_faces(
        self, test: Any, types: tuple[DieType, ...], outside: Outside | None
    ) -> Passing | None:
        """Try a test on every face. Return None if it is not a plain function of one die.

        Live play runs a test once on each die. Once on each face is the same only if the test does
        not raise, take luck, look at the other dice or change anything.
        """
        trace, masks = self.trace, dict.fromkeys(types, 0)
        before = trace.state, trace.depth, self._events, self.piles.deferred
        for die_type in types:
            for at, die in enumerate(faces_of(die_type)):
                try:
                    masks[die_type] |= bool(test(die)) << at
                except (Exception, Suspend):
                    return None
                if before != (trace.state, trace.depth, self._events, self.piles.deferred):
                    return None
                if outside and outside.fault():
                    return None
        return tuple(masks.items())

    def list_dice(self, name: str) -> Any:
        """Return all of some dice, lowest first."""
        if type(known := self._known(name)) is tuple:
            return known
        self._examined += (name,)
        self.trace.budget.lists_dice = True
        return self._observe(name, None, _partial_throw(known).every_throw())

    def _known(self, name: str) -> Any:
        return self._own_dice.get(name) or self.read(name)

    def _set_known(self, name: str, known: Any) -> None:
        if name in self._own_dice:
            self._own_dice[name] = known
        else:
            self.write(name, known)

    def _observe(self, name: str, question: Hashable, branches: Iterable[Branch]) -> Any:
        """Take one answer to a question about some dice, and keep what it shows about them."""
        if isinstance(branches, list) and len(branches) == 1:
            (answer, _), _ = branches[0]
            return answer
        if isinstance(known := self._known(name), _Visible):
            self.trace.need(name)
        answer, known = self.trace.chance((known, question), lambda: branches)
        self._set_known(name, known)
        return answer

    def end_step(self, before_choice: bool) -> None:
        """Decide how much the next step will know of the dice."""
        if before_choice:
            self.show_dice(DICE_VARIABLES)
        # Usually only one step examines the dice. Dropping them after it lets states merge again.
        for name in self._examined:
            if name in DICE_VARIABLES and name not in self.trace.layout.abstraction.needed:
                self.write(name, UNTRACKED)

    def _call(
        self, hook: str, action: Action, only: Container[str] | None, arguments: dict[str, object]
    ) -> list[Answer]:
        self.called += [rule for rule in self.hooks[hook] if only is None or rule in only]
        return super()._call(hook, action, only, arguments)


class LazyDice(Throw):
    """Stands in for a sorted tuple of dice, or a slice of one, that is not yet fully known."""

    __slots__ = ("_indexes", "_play", "name")

    def __init__(self, play: TracedPlay, name: str, indexes: range) -> None:
        self._play, self.name, self._indexes = play, name, indexes

    def __len__(self) -> int:
        return len(self._indexes)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return LazyDice(self._play, self.name, self._indexes[index])
        return self._play.die_at(self.name, self._indexes[index])

    def _count(self, test: Callable[[Die], object]) -> Any:
        return self._play.count_dice(self.name, test, self._indexes) if self._indexes else 0

    def _take_out(self, test: Callable[[Die], object]) -> Any:
        return self._play.take_out(self.name, test)

    def __iter__(self) -> Any:
        return iter(self._play.list_dice(self.name)[self._indexes.start : self._indexes.stop])


class _Untracked:
    """Stands in for an append-only variable that is not tracked. Reading it starts tracking it."""

    def __init__(self, trace: Trace, name: str) -> None:
        self._trace, self._name = trace, name

    def __iter__(self) -> NoReturn:
        self._trace.need(self._name)

    def __add__(self, more: object) -> Any:
        return UNTRACKED

    __or__ = __add__


def _traced_field(name: str) -> property:
    if name == "card":
        return property(
            lambda it: it.play.piles.drawn(), lambda it, to: it.play.piles.set_drawn(to)
        )
    if name == "player":  # It is a constant, but a deed's first step may hand the deed to the host.
        return property(
            lambda it: (
                HOST
                if it.kind == "deed" and it.play.read("by_host") is True
                else it.play.read("player")
            ),
            lambda it, to: it.play.write("by_host", True),
        )

    def get(action: Any) -> Any:
        trace: Trace = action.play.trace
        value = trace.read(trace.layout.variables[name])
        if value is UNTRACKED:
            return _Untracked(trace, name) if name in APPEND_ONLY else trace.need(name)
        if name in DICE_VARIABLES and type(value) is not tuple:
            return LazyDice(action.play, name, range(_partial_throw(value).size))
        if name == "results":
            return tuple(map(action.play.finished, value))
        return value

    def put(action: Any, value: Any) -> None:
        trace: Trace = action.play.trace
        trace.write(trace.layout.variables[name], value)

    return property(get, put)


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
        cls: type(cls.__name__, (cls,), {it: field(it) for it in (*names, "events")} | members)
        for cls, names in ACTION_FIELDS.items()
    }


TRACED_ACTIONS = stand_ins(
    _traced_field, __slots__=("play",), __init__=_attach, events=property(refuse_events)
)
