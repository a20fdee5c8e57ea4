"""A Roll: its steps, how hooks see it, and its result."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, Literal, NamedTuple, cast

import attrs

from .. import _checks as checks
from .._data import RollData
from .._errors import InputError, NoDiceError
from .._output import as_data
from .action import Action, InPlay, Step, known
from .dice import (
    D6,
    MOST_ADVANTAGE,
    Die,
    DieType,
    Outcome,
    Pool,
    apply_cut,
    leaves_a_die,
    plain_dice,
    shifted,
    throwing_order,
    type_of,
)
from .play import Aside, Play
from .result import Result

OUTCOME_NAMES = {outcome: outcome.name.lower() for outcome in Outcome}


class Ruling(NamedTuple):
    """An outcome, and the rule behind it."""

    outcome: Outcome
    rule: str | None


@attrs.define(weakref_slot=False)
class RollAction(Action):
    kind: ClassVar[str] = "roll"
    becomes_a: ClassVar[type] = Outcome
    always_has: ClassVar[tuple[str, ...]] = ("outcome",)

    dice: tuple[Die, ...] = ()
    aside: tuple[Die, ...] = ()
    deciding: Die | None = None
    outcome: Outcome | None = None
    # Rules' changes add up before any is applied, so that their order makes no difference:
    # the Cut may dip below zero, and dice to be taken away are counted until then.
    cut: int = 0
    pool: tuple[DieType, ...] = attrs.field(default=(), eq=False)
    lost: int = attrs.field(default=0, eq=False)
    # Dice are thrown when they are first needed, so two requests to reroll one are one throw.
    unthrown: tuple[DieType, ...] = attrs.field(default=(), eq=False)
    unthrown_aside: tuple[Aside, ...] = attrs.field(default=(), eq=False)
    just_thrown: bool = attrs.field(default=False, eq=False)
    # Who said what the deciding die means, the most that fresh dice allow, and an offer's word.
    judged_by: str | None = attrs.field(default=None, eq=False)
    at_best: Ruling | None = attrs.field(default=None, eq=False)
    becomes: Ruling | None = attrs.field(default=None, eq=False)

    def begin(self, play: Play) -> Step:
        """1. Gather the pool and the Cut. Rules may change either, or refuse the roll."""
        asked = self.call
        if asked.pool.advantage > MOST_ADVANTAGE:
            play.record("advantage-capped", None, value=asked.pool.advantage)
        self.pool, self.cut = plain_dice(int(asked.pool)), asked.cut.dice
        if "before_roll" in play.hooks:
            play.act("before_roll", self)
            self.pool, self.lost, self.cut = self.pool[self.lost :], 0, max(self.cut, 0)
        if self.cut and "cut_before_roll" in play.hooks:
            self._cut_early(play)
        self.unthrown = self.pool
        return RollAction.throw

    def _cut_early(self, play: Play) -> None:
        """2. A rule may apply Cut now, to dice that are not yet rolled."""
        cut, rule = play.ask("cut_before_roll", self)
        if cut:
            left, gone = apply_cut(tuple(sorted(self.pool)), cut)
            play.record("pool-changed", rule, value=-len(gone))
            play.record("cut-changed", rule, value=-cut)
            self.pool, self.cut = throwing_order(left), self.cut - cut

    def throw(self, play: Play) -> Step:
        """3. Throw the dice, unless none would be left."""
        if not leaves_a_die(len(self.pool), self.cut):
            return RollAction.no_dice
        self.land(play)
        return RollAction.judge

    def no_dice(self, play: Play) -> Step:
        """With no die left, a rule must decide."""
        answer, rule = play.ask("no_dice", self)
        if answer is None:
            raise NoDiceError(
                f"No die would be left of a pool of {len(self.pool)} at Cut {max(self.cut, 0)}, "
                "and no rule says what that means."
            )
        play.record("no-dice", rule)
        self.dice, self.deciding = (), None
        if isinstance(answer, Outcome):
            self.unthrown, self.outcome, self.judged_by = self.pool, answer, rule
            return RollAction.settle
        self.pool = self.unthrown = plain_dice(answer.dice)
        self.cut, self.at_best = answer.cut, Ruling(answer.at_best, rule)
        return RollAction.throw

    def judge(self, play: Play) -> Step:
        """4. Rules may reroll or add dice. 5. Cut removes the highest. 6. The next decides."""
        if self.just_thrown and "after_throw" in play.hooks:
            play.act("after_throw", self)
            self.land(play)
        self.just_thrown = False
        kept, removed = apply_cut(self.dice, self.cut)
        if removed:
            play.record("removed", None, dice=removed)
        die = kept[-1]
        if "choose_die" in play.hooks:
            chosen, rule = play.ask("choose_die", self)
            if chosen is not None:
                die = chosen
                play.record("die-chosen", rule, (), (die,))
        self.deciding = die
        outcome, self.judged_by = play.ask("judge_roll", self, die=die)
        self.outcome = outcome or Outcome.of(die)
        return RollAction.shift if "shift_outcome" in play.hooks else RollAction.settle

    def shift(self, play: Play) -> Step:
        """7. Rules may shift the outcome. The shifts add up."""
        shifts = [shift for shift in play.collect("shift_outcome", self) if shift[0]]
        for steps, rule in shifts:
            play.record("shifted", rule, value=steps)
        if shifts:
            self.outcome = shifted(known(self.outcome, "The outcome"), sum(n for n, _ in shifts))
        return RollAction.settle

    def settle(self, play: Play) -> Step | None:
        """A cap on fresh dice and an offer's word come last. 8. If there is a choice, wait."""
        outcome, rule, die = self.outcome, self.judged_by, self.deciding
        assert outcome is not None
        if die is not None and self.at_best is not None and outcome > self.at_best.outcome:
            outcome, rule = self.at_best
        if self.becomes is not None:
            (outcome, rule), die = self.becomes, None
        self.outcome, self.judged_by = outcome, None
        play.record("judged", rule, (), (die,) if die else (), value=OUTCOME_NAMES[outcome])
        return None if self.make_offers(play, "offer_on_roll") else RollAction.stand

    def take_offer(self, play: Play) -> Step:
        """An offer pays its cost and has its effect, then the roll returns to step 3."""
        taken = self.take_chosen(play)
        if isinstance(taken.becomes, Outcome):
            self.becomes = Ruling(taken.becomes, taken.rule)
        self.deciding = self.outcome = None
        return RollAction.throw

    def stand(self, play: Play) -> None:
        """9. The result stands, and rules that act after a roll do so."""
        play.act("after_roll", self)
        self.remove_leavers(play)

    def land(self, play: Play) -> None:
        """Throw whichever dice are in the hand: the pool's, then those aside."""
        if self.unthrown:
            self.dice = play.throw(self.unthrown, self.dice)
            self.unthrown, self.just_thrown = (), True
        if self.unthrown_aside:
            self.aside = play.throw_aside(self.unthrown_aside, self.aside)
            self.unthrown_aside, self.just_thrown = (), True

    def add(self, dice: tuple[DieType, ...]) -> None:
        self.pool = throwing_order(self.pool + dice)
        self.unthrown, self.becomes = throwing_order(self.unthrown + dice), None

    def add_aside(self, dice: tuple[DieType, ...], rule: str) -> None:
        waiting = [*self.unthrown_aside, *((die_type, rule) for die_type in dice)]
        waiting.sort(key=lambda die: (die[0] != D6, die))
        self.unthrown_aside, self.becomes = tuple(waiting), None

    def pick_up(self, die: Die, rule: str) -> None:
        """Take one die back into the hand."""
        if die in (dice := tuple(self.dice)):
            self.dice = _less(dice, die)
            self.unthrown, self.becomes = throwing_order([*self.unthrown, type_of(die)]), None
        elif die in (aside := tuple(self.aside)):
            self.aside = _less(aside, die)
            self.add_aside((type_of(die),), rule)
        else:
            raise InputError(f"{checks.show(die)} is not one of roll.dice or roll.aside.")

    def result(self) -> Roll:
        return Roll(self)


def _less(dice: tuple[Die, ...], die: Die) -> tuple[Die, ...]:
    at = dice.index(die)
    return dice[:at] + dice[at + 1 :]


class _Dice(InPlay):
    """What hooks and hosts can both read of a roll."""

    __slots__ = ()

    def _landed(self) -> Any:
        return self._action

    @property
    def pool(self) -> Pool:
        """The pool that the host asked for. Events tell of any change that a rule made."""
        pool: Pool = self._action.call.pool
        return pool

    @property
    def cut(self) -> int:
        """The Cut in force, after any change that a rule made."""
        return max(int(self._action.cut), 0)

    @property
    def cut_reasons(self) -> tuple[str, ...]:
        """The reasons that the host gave for the Cut."""
        return tuple(self._action.call.cut.reasons)

    @property
    def dice(self) -> tuple[Die, ...]:
        """Every die of the pool, ascending. There are none if no die would be left."""
        return tuple(self._landed().dice)

    @property
    def kept(self) -> tuple[Die, ...]:
        """The dice that Cut leaves, ascending."""
        return apply_cut(self.dice, self.cut)[0]

    @property
    def removed(self) -> tuple[Die, ...]:
        """The dice that Cut removes, ascending."""
        return apply_cut(self.dice, self.cut)[1]

    @property
    def aside(self) -> tuple[Die, ...]:
        """The dice that rules threw aside, ascending. They are never cut and never decide."""
        return tuple(self._landed().aside)

    @property
    def deciding(self) -> Die | None:
        """The die that decides. ``None`` before it is chosen, and if no die was rolled."""
        die: Die | None = self._action.deciding
        return die

    @property
    def outcome(self) -> Outcome:
        """The outcome, once the roll has been judged."""
        outcome: Outcome = known(self._action.outcome, "The outcome")
        return outcome

    @property
    def success(self) -> bool:
        """True for a Victory or a Struggle."""
        return self.outcome.success

    @property
    def trouble(self) -> bool:
        """True for a Struggle or a Disaster."""
        return self.outcome.trouble


class RollInPlay(_Dice):
    """The ``roll`` that a hook is given. It is read-only, and shows the roll as it is now."""

    __slots__ = ("_land",)

    def __init__(self, action: RollAction, land: Callable[[], None]) -> None:
        self._action = action
        self._land: Callable[[], None] = land

    def _landed(self) -> Any:
        self._land()
        return self._action

    @property
    def size(self) -> int:
        """How many dice are in the pool now, after the rules' changes."""
        return max(len(self._action.pool) - int(self._action.lost), 0)


class Roll(Result, _Dice):
    """The result of a roll. ``str()`` is one line for a chat.

    While it is :attr:`pending`, :attr:`outcome`, :attr:`success` and :attr:`trouble` raise
    :class:`PendingError`.
    """

    __slots__ = ()

    @property
    def kind(self) -> Literal["roll"]:
        """``"roll"``."""
        return "roll"

    @property
    def asked_cut(self) -> int:
        """The Cut that was asked for."""
        return int(self._action.call.cut)

    @property
    def outcome(self) -> Outcome:
        """Victory, Struggle or Disaster."""
        self._check_stands()
        return super().outcome

    def to_dict(self) -> RollData:
        """The roll as :ref:`plain JSON data <result-format>`."""
        return cast(RollData, as_data(self))
