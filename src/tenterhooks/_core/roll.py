"""A Roll: a Pool of six-sided dice, less its Cut.

By default, the whole pool is thrown. Cut then removes that many dice, highest first, and the
highest die left decides: 6 is a Victory, 4 or 5 a Struggle, and 1 to 3 a Disaster. So [3 4 4 6]
at Cut 2 keeps [3 4], which is a Struggle. If no die would be left, nothing is thrown and a rule
must decide. Rules can change each of these through hooks.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby
from typing import ClassVar, Literal, NamedTuple, cast

import attrs

from .. import _checks as checks
from .. import _limits as limits
from .._player import as_plain_text
from ..data import RollData
from ..errors import InputError, NoDiceError
from .action import Action, Step
from .dice import (
    D6,
    OUTCOME_NAMES,
    Die,
    DieType,
    Outcome,
    Pool,
    Throw,
    apply_cut,
    die_data,
    leaves_a_die,
    outcome_of,
    plain_dice,
    throwing_order,
    type_of,
)
from .play import Play
from .result import ActionView, Result, required

# A die waiting to be thrown aside, and the name of the rule that added it.
Aside = tuple[DieType, str]


class Ruling(NamedTuple):
    """An outcome, and the rule that gave it."""

    outcome: Outcome
    rule: str | None


@attrs.define(repr=False, weakref_slot=False)
class RollAction(Action):
    """The steps of a roll, in the order that they run."""

    kind: ClassVar[str] = "roll"
    becomes_type: ClassVar[type] = Outcome

    # The dice that have landed, lowest first: those of the pool, and those aside. A rule may throw
    # dice aside for its own use. They are never cut and never decide.
    dice: tuple[Die, ...] = ()
    aside: tuple[Die, ...] = ()
    deciding: Die | None = None
    outcome: Outcome | None = None
    # Changes by different rules are added up before they apply, so their order does not matter.
    # While before_roll hooks run, ``cut`` may be negative, and ``to_remove`` counts dice to drop.
    cut: int = 0
    pool: tuple[DieType, ...] = attrs.field(default=(), eq=False)
    to_remove: int = attrs.field(default=0, eq=False)
    # Dice are not thrown until they are needed, so two rules that reroll them cause one throw.
    unthrown: tuple[DieType, ...] = attrs.field(default=(), eq=False)
    unthrown_aside: tuple[Aside, ...] = attrs.field(default=(), eq=False)
    just_thrown: bool = attrs.field(default=False, eq=False)
    # The rule that said what the deciding die means, if one did.
    judged_by: str | None = attrs.field(default=None, eq=False)
    # A limit on the outcome, if no die was left and a rule gave fresh dice to throw instead.
    at_best: Ruling | None = attrs.field(default=None, eq=False)
    # The outcome that the roll has been given by an offer that the player took.
    becomes: Ruling | None = attrs.field(default=None, eq=False)

    def begin(self, play: Play) -> Step:
        """1. Gather the pool and the Cut. Rules may change either, or refuse the roll."""
        asked = self.call
        if asked.pool.advantage > limits.ADVANTAGE:
            play.record("advantage-capped", None, value=asked.pool.advantage)
        self.pool, self.cut = plain_dice(int(asked.pool)), asked.cut.dice
        if "before_roll" in play.hooks:
            play.act("before_roll", self)
            self.pool, self.to_remove, self.cut = self.pool[self.to_remove :], 0, max(self.cut, 0)
        if self.cut and "cut_before_roll" in play.hooks:
            self._cut_early(play)
        self.unthrown = self.pool
        return self.throw(play)

    def _cut_early(self, play: Play) -> None:
        """2. A rule may apply some Cut before the throw. Dice with more sides go first."""
        cut, rule = play.query("cut_before_roll", self)
        if cut:
            left, gone = apply_cut(tuple(sorted(self.pool)), cut)
            play.record("pool-changed", rule, value=-len(gone))
            play.record("cut-changed", rule, value=-cut)
            self.pool, self.cut = throwing_order(left), self.cut - cut

    def throw(self, play: Play) -> Step:
        """3. Throw the dice, unless the Cut would leave none."""
        if not leaves_a_die(len(self.pool), self.cut):
            return RollAction.no_dice
        self.throw_waiting_dice(play)
        return RollAction.judge

    def no_dice(self, play: Play) -> Step:
        """No die would be left, so a rule must give either an outcome or fresh dice to throw."""
        answer, rule = play.query("no_dice", self)
        if answer is None:
            raise NoDiceError(
                f"No die would be left of a pool of {len(self.pool)} at Cut {max(self.cut, 0)}, "
                "and no rule says what that means."
            )
        play.record("no-dice", rule)
        self.dice, self.deciding = (), None
        if isinstance(answer, Outcome):
            self.unthrown, self.outcome, self.judged_by = self.pool, answer, rule
            return RollAction.offer
        self.pool = self.unthrown = (DieType(answer.sides, ""),) * answer.dice
        self.cut, self.at_best = answer.cut, Ruling(answer.at_best, rule)
        return RollAction.throw

    def judge(self, play: Play) -> Step | None:
        """Steps 4 to 6 turn the dice into an outcome."""
        # 4. Rules may reroll dice or add more.
        if self.just_thrown and "after_throw" in play.hooks:
            play.act("after_throw", self)
            self.throw_waiting_dice(play)
        self.just_thrown = False
        # 5. Cut removes the highest dice.
        kept, removed = apply_cut(self.dice, self.cut)
        if removed:
            play.record("removed", None, (), removed)
        # 6. The highest die left decides, unless a rule chooses another.
        die, outcome = kept[-1], None
        if "choose_die" in play.hooks:
            die = self._chosen_die(play) or die
        self.deciding = die
        if "judge_roll" in play.hooks:
            outcome, self.judged_by = play.query("judge_roll", self, die=die)
        self.outcome = outcome or outcome_of(die.face)
        return RollAction.shift if "shift_outcome" in play.hooks else self.offer(play)

    def _chosen_die(self, play: Play) -> Die | None:
        die, rule = play.query("choose_die", self)
        if die is not None:
            play.record("die-chosen", rule, (), (die,))
        return cast("Die | None", die)

    def shift(self, play: Play) -> Step:
        """7. Rules may shift the outcome. The shifts add up, and stop at Disaster and Victory."""
        total = 0
        for steps, rule in play.collect("shift_outcome", self):
            if steps:
                play.record("shifted", rule, value=steps)
                total += steps
        shifted = required(self.outcome, "The outcome") + total
        self.outcome = Outcome(min(max(shifted, Outcome.DISASTER), Outcome.VICTORY))
        return RollAction.offer

    def offer(self, play: Play) -> Step | None:
        """8. Settle the outcome. If a rule offers a choice, wait for the player."""
        outcome, rule, die = self.outcome, self.judged_by, self.deciding
        assert outcome is not None
        if die is not None and self.at_best is not None and outcome > self.at_best.outcome:
            outcome, rule = self.at_best  # Fresh dice cannot do better than their rule allows.
        if self.becomes is not None:
            (outcome, rule), die = self.becomes, None  # A chosen offer overrules the dice.
        self.outcome, self.judged_by = outcome, None
        play.record("judged", rule, (), (die,) if die else (), value=OUTCOME_NAMES[outcome])
        return None if self.make_offers(play, "offer_on_roll") else RollAction.stand

    def take_offer(self, play: Play) -> Step:
        """Pay for the chosen offer, then return to step 3. Dice that have landed stay."""
        taken = self.take_chosen(play)
        if isinstance(taken.becomes, Outcome):
            self.becomes = Ruling(taken.becomes, taken.rule)
        self.deciding = self.outcome = None
        return RollAction.throw

    def stand(self, play: Play) -> None:
        """9. The result stands, and rules act after it."""
        if "after_roll" in play.hooks:
            play.act("after_roll", self)
        Action.stand(self, play)

    def throw_waiting_dice(self, play: Play) -> None:
        """Throw any dice that have not landed yet: first the pool's, then those aside."""
        if self.unthrown:
            self.dice = play.throw(self.unthrown, self.dice)
            self.unthrown, self.just_thrown = (), True
        for rule, run in groupby(self.unthrown_aside, key=lambda die: die[1]):
            dice = tuple(die_type for die_type, _ in run)
            self.aside = play.throw_aside(dice, self.aside, rule)
            self.unthrown_aside, self.just_thrown = self.unthrown_aside[len(dice) :], True

    def add(self, dice: tuple[DieType, ...]) -> None:
        """Add dice to the pool. New dice cancel the outcome that an earlier offer gave."""
        self.pool = throwing_order(self.pool + dice)
        self.unthrown, self.becomes = throwing_order(self.unthrown + dice), None

    def add_aside(self, dice: tuple[DieType, ...], rule: str) -> None:
        """Add dice to throw aside, keeping them in the order that ``rolled=`` lists them."""
        waiting = [*self.unthrown_aside, *((die_type, rule) for die_type in dice)]
        waiting.sort(key=lambda die: (die[0] != D6, die))
        self.unthrown_aside, self.becomes = tuple(waiting), None

    def pick_up(self, die: Die, rule: str) -> None:
        """Pick up one die that has landed, to throw it again."""
        if die in (dice := tuple(self.dice)):
            self.dice = _without(dice, die)
            self.unthrown, self.becomes = throwing_order([*self.unthrown, type_of(die)]), None
        elif die in (aside := tuple(self.aside)):
            self.aside = _without(aside, die)
            self.add_aside((type_of(die),), rule)
        else:
            raise InputError(f"{checks.show(die)} is not one of roll.dice or roll.aside.")

    def pick_up_where(self, test: Callable[[Die], object]) -> tuple[Die, ...]:
        """Pick up the pool's dice that pass a test, to throw them again, and return them."""
        rest, picked = _as_throw(self.dice)._take_out(test)
        if picked:
            self.dice, self.becomes = rest, None
            self.unthrown = throwing_order([*self.unthrown, *map(type_of, picked)])
        return picked

    def result(self) -> Roll:
        return Roll._of(self)


def _as_throw(dice: tuple[Die, ...]) -> Throw:
    # In exact odds the dice are already a Throw, which can count them without listing them.
    return dice if isinstance(dice, Throw) else Throw(dice)


def _without(dice: tuple[Die, ...], die: Die) -> tuple[Die, ...]:
    at = dice.index(die)
    return dice[:at] + dice[at + 1 :]


class _RollView(ActionView):
    """What can be read of a roll, both in a hook and on its result."""

    __slots__ = ()
    _action: RollAction

    def _landed(self) -> RollAction:
        """Return the action, to read its dice. In a hook, any unthrown dice are thrown first."""
        return self._action

    @property
    def pool(self) -> Pool:
        """The pool that the host asked for. The events show any change that a rule made."""
        return self._action.call.pool

    @property
    def cut(self) -> int:
        """The Cut in force, after any change that a rule made."""
        return max(self._action.cut, 0)

    @property
    def cut_reasons(self) -> tuple[str, ...]:
        """The reasons that the host gave for the Cut."""
        return self._action.call.cut.reasons

    @property
    def dice(self) -> tuple[Die, ...]:
        """Every die of the pool, lowest first. Empty if Cut left no die, so none was thrown."""
        return tuple(self._landed().dice)

    @property
    def kept(self) -> tuple[Die, ...]:
        """The dice that Cut leaves, lowest first."""
        return apply_cut(self.dice, self.cut)[0]

    @property
    def removed(self) -> tuple[Die, ...]:
        """The dice that Cut removes, lowest first."""
        return apply_cut(self.dice, self.cut)[1]

    @property
    def aside(self) -> tuple[Die, ...]:
        """The dice that rules threw aside, lowest first. They are never cut and never decide."""
        return tuple(self._landed().aside)

    def count(
        self, test: Callable[[Die], object], *, aside: bool = False, cut: bool = False
    ) -> int:
        """Count the dice that pass a test: those kept, or else those ``aside`` or ``cut``.

        In exact odds this is far cheaper than going through the dice.
        """
        action = self._landed()
        is_cut = checks.instance(cut, bool, "cut", "True or False")
        if not checks.instance(aside, bool, "aside", "True or False"):
            kept, removed = apply_cut(action.dice, self.cut)
            return _as_throw(removed if is_cut else kept).count(test)
        if is_cut:
            raise InputError("Dice aside are never cut. Give aside or cut, not both.")
        return _as_throw(action.aside).count(test)

    @property
    def deciding(self) -> Die | None:
        """The die that decides. ``None`` before it is chosen, and if no die was rolled."""
        return self._action.deciding

    @property
    def outcome(self) -> Outcome:
        """The outcome, once the roll has been judged."""
        return required(self._action.outcome, "The outcome")

    @property
    def success(self) -> bool:
        """True for a Victory or a Struggle."""
        return self.outcome.success

    @property
    def trouble(self) -> bool:
        """True for a Struggle or a Disaster."""
        return self.outcome.trouble


class RollInPlay(_RollView):
    """The ``roll`` that a hook is given. It is read-only, and shows the roll as it is now.

    If the hook has added or rerolled dice, they are thrown when it next reads the dice.
    """

    __slots__ = ("_throw_waiting_dice",)

    def __init__(self, action: RollAction, throw_waiting_dice: Callable[[], None]) -> None:
        self._action = action
        self._throw_waiting_dice: Callable[[], None] = throw_waiting_dice

    def _landed(self) -> RollAction:
        self._throw_waiting_dice()
        return self._action

    @property
    def is_fresh(self) -> bool:
        """Whether no die was left, so that a rule's :class:`FreshDice` took the pool's place."""
        return self._action.at_best is not None

    @property
    def size(self) -> int:
        """How many dice are in the pool now, after the rules' changes."""
        return max(len(self._action.pool) - self._action.to_remove, 0)


class Roll(Result, _RollView):
    """The result of a roll. ``str()`` is one line for a chat.

    While it is :attr:`pending`, :attr:`outcome`, :attr:`success` and :attr:`trouble` raise
    :class:`PendingError`.
    """

    __slots__ = ()
    _HOW_TO_MAKE = "th.roll(4, cut=2), or table.roll(4, cut=2)"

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
        return as_plain_text(self._data())

    def _data(self) -> RollData:
        outcome = None if self._action.outcome is None else OUTCOME_NAMES[self._action.outcome]
        return {
            "kind": "roll",
            "player": self.player,
            "pool": attrs.asdict(self.pool),
            "cut": self.cut,
            "asked_cut": self.asked_cut,
            "cut_reasons": list(self.cut_reasons),
            "kept": list(map(die_data, self.kept)),
            "removed": list(map(die_data, self.removed)),
            "aside": list(map(die_data, self.aside)),
            "deciding": None if self.deciding is None else die_data(self.deciding),
            "outcome": None if self.pending else outcome,
            "provisional": outcome if self.pending else None,
            **super()._data(),
        }
