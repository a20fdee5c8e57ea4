"""A roll, step by step."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import offers
from .actions import RollAction, Ruling, Step, Steps, cut_in_force, leaves_a_die
from .dice import D6, MOST_ADVANTAGE, Outcome, in_hand
from .errors import NoDiceError

if TYPE_CHECKING:
    from .play import Play

OUTCOME_NAMES = {outcome: outcome.name.lower() for outcome in Outcome}


def gather(play: Play, roll: RollAction) -> Step:
    """1. Gather the pool and the Cut. Rules may change either."""
    asked = roll.asked_pool
    if asked.advantage > MOST_ADVANTAGE:
        play.tell("advantage-capped", None, value=asked.advantage)
    roll.pool, roll.cut = (D6,) * int(asked), roll.asked_cut.dice
    play.act("before_roll")
    if roll.lost:
        roll.pool, roll.lost = roll.pool[roll.lost :], 0
    if roll.cut > 0:
        _cut_early(play, roll)
    else:
        roll.cut = 0
    roll.unthrown = roll.pool
    return throw


def _cut_early(play: Play, roll: RollAction) -> None:
    """2. A rule may apply Cut now, to dice that are not yet rolled."""
    cut, rule = play.ask("cut_before_roll")
    if cut:
        left = in_hand(sorted(roll.pool)[:-cut])
        play.tell("pool-changed", rule, value=len(left) - len(roll.pool))
        play.tell("cut-changed", rule, value=-cut)
        roll.pool, roll.cut = left, roll.cut - cut


def throw(play: Play, roll: RollAction) -> Step:
    """3. Throw the dice, unless none would be left."""
    if not leaves_a_die(roll):
        return no_dice
    play.throw(roll)
    return judge


def no_dice(play: Play, roll: RollAction) -> Step:
    """With no die left, a rule must decide."""
    answer, rule = play.ask("no_dice")
    if answer is None:
        raise NoDiceError(
            f"No die would be left of a pool of {len(roll.pool)} at Cut {cut_in_force(roll)}, "
            "and no rule says what that means."
        )
    play.tell("no-dice", rule)
    roll.dice, roll.deciding = (), None
    if isinstance(answer, Outcome):
        roll.unthrown = roll.pool
        return _settle(play, roll, answer, rule)
    roll.pool = roll.unthrown = (D6,) * answer.dice
    roll.cut, roll.at_best = answer.cut, Ruling(answer.at_best, rule)
    return throw


def judge(play: Play, roll: RollAction) -> Step:
    """4. Rules may reroll or add dice. 5. Cut removes the highest. 6. The highest left decides."""
    if roll.just_thrown:
        play.act("after_throw")
        play.throw(roll)
        roll.just_thrown = False
    highest = play.apply_cut(roll)
    die, rule = play.ask("choose_die")
    if die is None:
        die = highest
    else:
        play.tell("die-chosen", rule, dice=(die,))
    roll.deciding = die
    outcome, rule = play.ask("judge_roll", die=die)
    if outcome is None:
        outcome = Outcome.of(die)
    if roll.at_best is not None and outcome > roll.at_best.outcome:
        outcome, rule = roll.at_best
    return _settle(play, roll, outcome, rule)


def _settle(play: Play, roll: RollAction, outcome: Outcome, rule: str | None) -> Step:
    die = roll.deciding
    if roll.becomes is not None:
        (outcome, rule), die = roll.becomes, None
    roll.outcome = outcome
    play.tell("judged", rule, dice=(die,) if die else (), value=OUTCOME_NAMES[outcome])
    return offer


def offer(play: Play, roll: RollAction) -> Step | None:
    """7. If a rule offers a choice, wait for the player."""
    return None if offers.gather(play, roll, "offer_on_roll") else stand


def take_offer(play: Play, roll: RollAction) -> Step:
    """An offer pays its cost and has its effect, then the roll returns to step 3."""
    taken = offers.take(play, roll)
    if isinstance(taken.becomes, Outcome):
        roll.becomes = Ruling(taken.becomes, taken.rule)
    roll.deciding = roll.outcome = None
    return throw


def stand(play: Play, roll: RollAction) -> None:
    """8. The result stands, and rules that act after a roll do so."""
    play.act("after_roll")


STEPS = Steps(begin=gather, take_offer=take_offer, stand=stand)
