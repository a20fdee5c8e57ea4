"""``pull_odds`` and ``roll_odds``."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

from .._core.actions import Action, PullAction, RollAction
from .._core.dice import D6, Cut, Outcome, Pool
from .._core.errors import IllegalActionError, NoDiceError, OddsError
from .._core.ruleset import ROLL_HOOKS
from .._table.position import STEPS, Position
from .._table.table import Table, with_hint
from . import throws
from .asking import Asking, roll_asked
from .budget import USUAL_BUDGET, Budget, Overspent
from .focus import Focus, StartOver
from .layout import Layout
from .policy import Policy
from .pull_results import PullOdds, Tally
from .roll_results import Ending, RollOdds
from .spreading import Chances, Phase
from .stepper import Stage, Stepper

T = TypeVar("T")

# With none of these in the rules, a roll that leaves a die is decided by that die and the core.
_ROLL_HOOKS = tuple(hook for hook in ROLL_HOOKS if hook != "no_dice")


def pull_odds(
    pulls: int,
    *,
    table: Table | None = None,
    policy: Policy = "on-failure",
    budget: int = USUAL_BUDGET,
) -> PullOdds:
    """The exact odds of the next pulls, with the players pulling in seat order.

    :param pulls: How many, up to 10,000. A pull that is waiting is the first.
    :param table: The game to go on from, which is left as it is. By default, a new ``Table()``.
    :param policy: How offers are answered: ``"on-failure"`` takes the first while the result is a
        failure, and ``"never"`` takes none. Or a function from the waiting result to an offer
        or ``None``.
    :param budget: The most states to track at once. The work allowed grows with it.
    :raises OddsError: If a rule is impure or need never end.
    :raises BudgetError: If the game is too large.
    """
    asking = Asking.of(table, policy)
    count = asking.horizon(pulls)
    tallies = _solve(
        asking, Budget(budget), "simulate_pulls", lambda s: _pulls(s, asking.now, count)
    )
    return PullOdds(asking.about_pulls(), tallies)


def roll_odds(
    pool: Pool | int | None = None,
    *,
    cut: Cut | int = 0,
    player: str | None = None,
    table: Table | None = None,
    policy: Policy = "on-failure",
    budget: int = USUAL_BUDGET,
) -> RollOdds:
    """The exact odds of a roll. Arguments are as in :meth:`Table.roll` and :func:`pull_odds`.

    With no ``pool``, they are the odds of the roll that waits at the table. With one, whatever
    waits is first played out under the policy.
    """
    asking, allowed = Asking.of(table, policy), Budget(budget)
    roll = roll_asked(asking.now, pool, cut, player)
    rules = asking.rules._set
    size = 0 if roll is None else int(roll.asked_pool)
    if roll and size > roll.asked_cut.dice and not any(map(rules.hooks.get, _ROLL_HOOKS)):
        endings: dict[Ending, int] = defaultdict(int)
        for die, ways in throws.highest_kept((D6,) * size, roll.asked_cut.dice):
            endings[Outcome.of(die), roll.tags] += ways
    else:
        endings = _solve(asking, allowed, "simulate_rolls", lambda s: _roll(s, asking.now, roll))
    return RollOdds(lambda: asking.about_roll(roll), rules.tags, endings)


def _solve(asking: Asking, budget: Budget, instead: str, work: Callable[[Stepper], T]) -> T:
    """Do the work with the coarsest focus that the rules allow."""
    rules, now = asking.rules._set, asking.now
    focus, wary = Focus(kinds=(rules.pack.everything,)), False
    random_before = random.getstate()
    while True:
        layout = Layout(rules.pack, now, focus)
        try:
            result = work(Stepper(rules, now.players, layout, asking.chooser, budget, wary=wary))
        except StartOver as signal:
            focus = signal.sharpen(focus)
        except Overspent:
            raise budget.refusal(layout, instead) from None
        except NoDiceError as error:
            raise with_hint(error) from None
        else:
            if wary or random.getstate() == random_before:
                return result
        # Something has used the random module: a rule, or just another thread. Find out which.
        wary = wary or random.getstate() != random_before


def _entry(stepper: Stepper, action: Action, dropped: tuple[str, ...]) -> int:
    step = stepper.decide if action.offers else STEPS[action.kind].begin
    stage = stepper.stage.bits(Stage(action.kind, step))
    return stage + stepper.layout.bits_of(action, dropped)


def _play_out(stepper: Stepper, chances: Chances, waiting: Action) -> None:
    chances.carry(Phase(stepper, Stage(waiting.kind, None)), _entry(stepper, waiting, ()))


def _pulls(stepper: Stepper, now: Position, count: int) -> list[Tally]:
    layout, chances = stepper.layout, Chances(stepper)
    waiting = now.waiting and now.waiting.action
    if isinstance(waiting, RollAction):
        _play_out(stepper, chances, waiting)
        waiting = None
    seat = now.players.index(waiting.player) if waiting else now.seat
    stand = Stage("pull", STEPS["pull"].stand)
    kept = layout.focus.needed_after
    to_stand, after = Phase(stepper, stand, keep=kept), Phase(stepper, Stage("pull", None))
    facts, given = layout.facts, layout.mask(set(layout.action_facts("pull")) - kept)
    tallies = []
    for done in range(1, count + 1):
        stepper.budget.where = f"at pull {done:,} of {count:,}"
        player = now.players[(seat + done - 1) % len(now.players)]
        pull = waiting if waiting and done == 1 else PullAction(player, now.pulls + done)
        try:
            entry = _entry(stepper, pull, ("tags", "taken"))
            failed, first = chances.carry(to_stand, entry, done, count - done)
        except IllegalActionError as error:
            raise OddsError(
                f"There are no odds for pull {done}, which may be illegal. {error}"
            ) from None
        tallies.append(Tally(failed, first, sum(chances.streak.values()), chances.total))
        if done < count:
            entry = facts["player"].bits(player) + facts["number"].bits(pull.number)
            entry += stepper.stage.bits(stand)
            rest = entry if kept else after.skip_ahead(next(iter(chances.states)), entry, given)
            if rest is not None:
                chances.carry(after, rest)
    return tallies


def _roll(stepper: Stepper, now: Position, roll: RollAction | None) -> dict[Ending, int]:
    chances = Chances(stepper)
    if roll is None:
        assert now.waiting is not None
        entry = _entry(stepper, now.waiting.action, ())
    else:
        if now.waiting is not None:
            _play_out(stepper, chances, now.waiting.action)
        entry = _entry(stepper, roll, ("taken",))
    keep = frozenset({"outcome", "tags"})
    outcome, tags = stepper.layout.facts["outcome"], stepper.layout.facts["tags"]
    forget = ~(outcome.mask | tags.mask)
    chances.carry(Phase(stepper, Stage("roll", None), keep=keep, forget=forget), entry)
    return {(outcome.of(state), tags.of(state)): ways for state, ways in chances.states.items()}
