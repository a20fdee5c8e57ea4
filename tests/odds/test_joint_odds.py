"""Several measures at once, and what can be asked of a distribution."""

import statistics
from fractions import Fraction

import icepool
import pytest

import tenterhooks as th
from support import house
from tenterhooks_rules import AceRedraw, Elimination

FACE = th.total(lambda roll: roll.deciding.face)
SIX = th.until(lambda roll: roll.deciding.face == 6)
TWO_DICE = ["roll 1"] * 2


def test_the_sum_of_two_dice_given_that_the_first_six_is_the_second_die():
    both = th.odds((FACE, SIX), over=TWO_DICE)
    assert list(both)[-3:] == [(11, 1), (11, 2), (12, 1)]
    sums = both.given(lambda value: value[1] == 2).map(lambda value: value[0])
    assert dict(sums) == dict.fromkeys(range(7, 12), Fraction(1, 5))
    place = both.map(lambda value: value[1])
    assert (dict(place), place.at_least(2)) == (dict(th.odds(SIX, over=TWO_DICE)), Fraction(5, 6))


@pytest.mark.parametrize("nested", [False, True])
def test_measures_that_all_read_only_the_table(nested):
    deck = th.at_end(lambda table: len(table.deck))
    both = (deck, th.at_end(lambda table: len(table.piles["discards"])))
    measure, asked = (both, deck) if nested else both, {"over": 1, "rules": th.Rules()}
    fails, succeeds = (((52, 0), 52), ((51, 1), 51)) if nested else ((52, 0), (51, 1))
    assert dict(th.odds(measure, **asked)) == {fails: Fraction(3, 13), succeeds: Fraction(10, 13)}
    assert set(th.simulate(measure, games=100, seed=1, **asked)) == {fails, succeeds}


def test_how_many_survive_given_that_ann_is_out():
    ann_out = th.until(lambda pull: pull.player == "Ann" and not pull.success)
    survivors = th.at_end(lambda table: len(table.players))
    asked = {"over": 2, "rules": th.Rules(Elimination()), "players": ["Ann", "Bo"]}
    left = th.odds((ann_out, survivors), **asked).given(lambda it: it[0] == 1).map(lambda it: it[1])
    assert dict(left) == {0: Fraction(12, 52), 1: Fraction(40, 52)}


def test_a_simulation_given_a_condition_counts_only_the_games_that_meet_it():
    both = th.simulate((FACE, SIX), over=TWO_DICE, games=900, seed=1)
    sixes = both.given(lambda value: value[1] is not None).map(lambda value: value[1])
    assert sixes.games == 900 * sum(both[value] for value in both if value[1])
    assert sixes[1].low < Fraction(6, 11) < sixes[1].high


def test_spread_and_quantiles_of_a_die():
    die = th.odds(FACE, over="roll 1")
    assert die.sd == pytest.approx(statistics.pstdev(range(1, 7)))
    assert [die.quantile(p) for p in (0, Fraction(1, 6), 0.5, 0.51, 1)] == [1, 1, 3, 4, 6]
    d10 = th.Rules(house(before_roll=lambda game: game.set_dice(1, sides=10)))
    assert th.odds(FACE, over="roll 1", rules=d10).quantile(0.9) == 9


def test_a_value_that_may_never_come_has_no_spread_and_only_low_quantiles():
    six = th.odds(SIX, over=TWO_DICE)
    assert (six.sd, six.quantile(0.3), six.quantile(0.31)) == (None, 2, None)


def test_the_steadiest_pace_has_the_published_mean_and_spread():
    rules = th.Rules(AceRedraw(multiple=True, aces=8), fail_on=2)
    first = th.odds(th.until(lambda pull: not pull.success), over=50, rules=rules)
    assert f"{first.mean:.1f} {first.sd:.1f}" == "35.6 4.1"


@pytest.mark.parametrize(
    ("ask", "error", "message"),
    [
        (lambda it: it.given(lambda value: value > 6), th.OddsError, "impossible"),
        (lambda it: it.given(6), th.InputTypeError, "function"),
        (lambda it: it.map(lambda value: [value]), th.InputTypeError, "hashable"),
        (lambda it: it.quantile(90), th.InputError, "from 0 to 1"),
        (lambda _: th.odds((), over=1), th.InputTypeError, "tuple of those"),
        (lambda _: th.odds((FACE, SIX), over=1, policy="lowest"), th.InputError, "single measure"),
        (lambda _: th.advise((FACE, SIX), over=1, table=th.Table()), th.InputError, "single"),
    ],
)
def test_a_question_with_no_answer_says_why(ask, error, message):
    with pytest.raises(error, match=message):
        ask(th.odds(FACE, over="roll 1"))


def test_the_shortcut_for_a_roll_reports_progress_and_runs_set_up():
    reports = []
    th.roll_odds(3, progress=lambda *done: reports.append(done))
    assert reports[-1] == (1, 1)
    unlucky = house(set_up=lambda game: 1 / (game.roll_die() - 6) and None)
    with pytest.raises(th.HookError, match="ZeroDivisionError"):
        th.roll_odds(3, rules=th.Rules(unlucky))


def test_weights_lose_no_value_to_the_number_that_stands_for_never():
    first = th.until(lambda roll: roll.success)
    doubled = th.odds(first, over="3x roll 1").map(lambda place: place and 2 * place)
    assert doubled.weights() == {2: 4, 4: 2, 6: 1, 7: 1}


def test_icepool_takes_joint_values_that_hold_none():
    both = th.until(lambda roll: roll.success), th.until(lambda roll: not roll.success)
    die = icepool.Die(th.odds(both, over="2x roll 1").weights())
    assert dict(die.items()) == {(1, 2): 1, (1, 3): 1, (2, 1): 1, (3, 1): 1}
