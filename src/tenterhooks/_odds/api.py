"""The public functions for exact odds and simulation."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

from .. import _checks as checks
from .. import _ratio as ratio
from .._core.dice import D6, Cut, Outcome, Pool, leaves_a_die
from .._core.offer import Offer
from .._ratio import Ratio
from .._rules.rules import Rules
from .._table.call import Call
from .._table.table import Table
from ..errors import BudgetError, IllegalActionError, InputError, OddsError
from ..hookspecs import _SPECS
from .curves import FailureCount, PullOdds
from .distribution import Distribution
from .exact.budget import USUAL_BUDGET, as_budget
from .exact.solve import solve
from .measures import Findings, Measure, as_measure, failures_in, until
from .outcomes import OutcomeAndTags, RollOdds, RollResult, roll_weights
from .question import Policy, Question, Repeat, as_progress, has_its_player
from .simulate import simulated

_AFFECT_A_THROW = {name for name, spec in _SPECS.items() if spec.kind == "roll"} - {"no_dice"}
_NO_TAGS: frozenset[str] = frozenset()
_HIGHEST_FACE = {Outcome.of(face): face for face in range(1, D6.sides + 1)}


def odds(
    measure: Measure | tuple[Measure, ...],
    *,
    over: int | Call | str | Iterable[Call | str] | Repeat | None = None,
    table: Table | None = None,
    rules: Rules | None = None,
    players: int | Sequence[str] | None = None,
    policy: Policy = "on-failure",
    budget: int = USUAL_BUDGET,
    progress: Callable[[int, int], object] | None = None,
) -> Distribution:
    """The exact odds of a measure over a stretch of play.

    :param measure: From :func:`total`, :func:`until` or :func:`at_end`. With a tuple of them, each
        value is a tuple too.
    :param over: A number of pulls, or a plan: a :class:`Call`, its text, a list of up to 10,000 of
        them, or text such as ``"pull; 3x roll 4"``. With :func:`repeat`, it goes on until the game
        ends. By default, so do pulls.
    :param table: A game to start from, including any cards that the players have not seen.
        It is not changed.
    :param rules: The rules of a new game, instead of a table. Every possible set-up is counted.
    :param players: With ``rules``, their names or how many. By default, four.
    :param policy: How offers are answered: see :data:`Policy`.
    :param budget: How much work and memory are allowed. The default is a few seconds' worth.
    :param progress: Called now and then with the calls done and the calls in all.
    :raises OddsError: If a rule, the measure or the policy is impure, or the game could be endless.
    :raises BudgetError: If the game is too large.
    """
    question, measure = Question.of(table, rules, players, policy).over(over), as_measure(measure)
    found = solve(question, measure, as_budget(budget), as_progress(progress), "simulate")
    return _distribution(question, measure, None, found)


def simulate(
    measure: Measure | tuple[Measure, ...],
    *,
    over: int | Call | str | Iterable[Call | str] | Repeat | None = None,
    table: Table | None = None,
    rules: Rules | None = None,
    players: int | Sequence[str] | None = None,
    policy: Policy = "on-failure",
    games: int = 10_000,
    seed: int | str | None = None,
    progress: Callable[[int, int], object] | None = None,
    executor: Executor | None = None,
) -> Distribution:
    """Estimate what :func:`odds` gives, for a game too large for it. Figures get error bars.

    :param games: How many games to play.
    :param seed: Makes the answer repeatable. The table's own seed is never used.
    :param progress: Called now and then with the games done and the games in all.
    :param executor: Shares out the games. The answer is the same for any number of workers.
    """
    question, measure = Question.of(table, rules, players, policy).over(over), as_measure(measure)
    games = checks.whole(games, "games", 1, 10**8)
    found = simulated(question, measure, games, seed, as_progress(progress), executor)
    return _distribution(question, measure, games, found)


def advise(
    measure: Measure,
    *,
    over: int | Call | str | Iterable[Call | str] | Repeat,
    table: Table,
    policy: Policy = "lowest",
    budget: int = USUAL_BUDGET,
    progress: Callable[[int, int], object] | None = None,
) -> dict[Offer | None, Ratio]:
    """Compare the answers to a waiting result, by the measure's mean after each.

    The keys are the offers, and ``None`` for standing if that is allowed. The policy answers every
    later offer. If :func:`until` is never reached, that counts as one more than the length of the
    plan. The arguments are as in :func:`odds`.
    """
    question = Question.of(table, None, None, policy).over(over)
    measure, size, report = as_measure(measure), as_budget(budget), as_progress(progress)
    measure.check_single()
    if (waiting := question.now.waiting) is None:
        raise IllegalActionError("No result is waiting, so there is no choice to advise on.")
    means = {}
    answers: list[tuple[int | None, Offer | None]] = [*enumerate(waiting.offers)]
    if waiting.prompt is None:
        answers.append((None, None))
    for done_before, (index, offer) in enumerate(answers):

        def part(done: int, places: int, done_before: int = done_before) -> None:
            if report is not None:
                report(done_before * places + done, len(answers) * places)

        found = solve(question._replace(first_answer=(index,)), measure, size, part, "simulate")
        parts = [
            (measure.as_number(value, found.places), share) for value, share in found.masses.items()
        ]
        means[offer] = ratio.as_estimate(ratio.mean(parts, None), found.unfinished)
    return means


def pull_odds(
    pulls: int,
    *,
    table: Table | None = None,
    rules: Rules | None = None,
    players: int | Sequence[str] | None = None,
    policy: Policy = "on-failure",
    budget: int = USUAL_BUDGET,
    progress: Callable[[int, int], object] | None = None,
) -> PullOdds:
    """A shortcut for the exact odds that each of the next pulls fails, in seat order.

    A pull that is waiting is the first. The other arguments are as in :func:`odds`.
    """
    question = _without_best_play(table, rules, players, policy).over_pulls(pulls)
    found = solve(
        question, FailureCount(), as_budget(budget), as_progress(progress), "simulate_pulls"
    )
    return PullOdds(question.about_table, None, found)


def simulate_pulls(
    pulls: int,
    *,
    table: Table | None = None,
    rules: Rules | None = None,
    players: int | Sequence[str] | None = None,
    policy: Policy = "on-failure",
    games: int = 10_000,
    seed: int | str | None = None,
    progress: Callable[[int, int], object] | None = None,
    executor: Executor | None = None,
) -> PullOdds:
    """Estimate what :func:`pull_odds` gives. The other arguments are as in :func:`simulate`."""
    question = _without_best_play(table, rules, players, policy).over_pulls(pulls)
    games = checks.whole(games, "games", 1, 10**8)
    found = simulated(
        question, FailureCount(most=math.inf), games, seed, as_progress(progress), executor
    )
    return PullOdds(question.about_table, games, found)


def add_first_failure_odds(
    curves: PullOdds, ask: Callable[..., Distribution] = odds, **asked: Any
) -> PullOdds:
    """Add to some curves the odds of a first failure after their last pull, if those can be had."""
    if curves.no_failure:
        with contextlib.suppress(OddsError):
            curves._whole_game = ask(until(failures_in), **asked)
    return curves


def roll_odds(
    pool: Pool | int | None = None,
    *,
    cut: Cut | int = 0,
    player: str | None = None,
    options: Mapping[str, Any] | None = None,
    table: Table | None = None,
    rules: Rules | None = None,
    players: int | Sequence[str] | None = None,
    policy: Policy = "on-failure",
    budget: int = USUAL_BUDGET,
    progress: Callable[[int, int], object] | None = None,
) -> RollOdds:
    """A shortcut for the exact odds of one roll.

    The arguments are as in :meth:`Table.roll` and :func:`odds`. With no ``pool``, it gives the odds
    of the roll that is waiting at the table. Otherwise any waiting result is finished first.
    """
    question = _without_best_play(table, rules, players, policy).over_roll(
        pool, cut, player, options
    )
    size, report = as_budget(budget), as_progress(progress)
    ways, unfinished = _closed_form(question), 0
    if ways is None or question.pending_set_up:
        # Set-up cannot change a closed form, but it may raise, so it is tried if it is affordable.
        with contextlib.suppress(BudgetError) if ways else contextlib.nullcontext():
            found = solve(question, OutcomeAndTags(), size, report, "simulate_rolls")
            ways, unfinished = roll_weights(found)
    elif report is not None:
        report(1, 1)
    assert ways is not None
    return RollOdds(question.about_roll, None, question.rules.tags, ways, unfinished)


def simulate_rolls(
    pool: Pool | int | None = None,
    *,
    cut: Cut | int = 0,
    player: str | None = None,
    options: Mapping[str, Any] | None = None,
    table: Table | None = None,
    rules: Rules | None = None,
    players: int | Sequence[str] | None = None,
    policy: Policy = "on-failure",
    games: int = 10_000,
    seed: int | str | None = None,
    progress: Callable[[int, int], object] | None = None,
    executor: Executor | None = None,
) -> RollOdds:
    """Estimate what :func:`roll_odds` gives. The other arguments are as in :func:`simulate`."""
    question = _without_best_play(table, rules, players, policy).over_roll(
        pool, cut, player, options
    )
    games = checks.whole(games, "games", 1, 10**8)
    found = simulated(question, OutcomeAndTags(), games, seed, as_progress(progress), executor)
    return RollOdds(question.about_roll, games, question.rules.tags, *roll_weights(found))


def _without_best_play(table: object, rules: object, players: object, policy: object) -> Question:
    """Start a question for one of the shortcuts, which have no measure for best play to aim at."""
    question = Question.of(table, rules, players, policy)
    if question.policy.aim:
        raise InputError(
            f'The policy "{policy}" needs a measure to aim at.',
            advice="Ask th.odds(), with th.total() for one.",
        )
    return question


def _distribution(
    question: Question, measure: Measure, games: int | None, found: Findings
) -> Distribution:
    never = measure.never(found.places)
    label = measure.title or question.name_of_calls()
    return Distribution(question.about_plan, games, found, label, never)


def _closed_form(question: Question) -> dict[RollResult, int] | None:
    """If no rule affects a roll, compute its odds from the formula for the deciding die."""
    call, hooks = question.plan[0].call, question.rules.hooks
    if call is None or not _AFFECT_A_THROW.isdisjoint(hooks):
        return None
    size, cut = int(call.pool), call.cut.dice
    if not leaves_a_die(size, cut) or not has_its_player(call, question.now.turn):
        return None
    ways, so_far = {}, 0
    for outcome, face in _HIGHEST_FACE.items():
        # The deciding die is at most this face if Cut removes every die that is higher.
        higher = D6.sides - face
        up_to = sum(math.comb(size, n) * higher**n * face ** (size - n) for n in range(cut + 1))
        ways[outcome, _NO_TAGS], so_far = up_to - so_far, up_to
    return ways
