"""Questions with no fixed end, skipped calls, and dice that are rerolled by a test."""

from fractions import Fraction
from math import comb

import icepool
import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tenterhooks as th
from dice_tower import DiceTower
from heart import Heart
from shell import tenterhooks
from support import examples, house, only, table_of
from ten_candles import TenCandles
from tenterhooks import testing
from tenterhooks_rules import Elimination
from year_zero import YearZero

FAILED = th.until(lambda pull: not pull.success)
GONE = th.until(lambda deed: "gone" in deed.tags)
CALLS = th.total(lambda result: 1)


def use(game):
    sides = game.recall("sides", 8)
    if game.roll_die(sides) <= 2:
        game.remember("sides", sides - 2)
        if sides == 4:
            game.tag("gone")


def offer_use(game):
    return th.Offer("Use it") if game.recall("sides", 8) > 2 else None


USAGE = {
    "rules": th.Rules(house("usage", tags="gone", offer_deed=offer_use, do_deed=use)),
    "over": th.repeat("do usage"),
}


def test_a_usage_die_lasts_nine_uses():
    odds = th.odds(GONE, **USAGE)
    assert abs(odds.mean - 9) < 1e-6
    assert 0 < odds.unfinished < 1e-9
    assert float(odds[3]) == pytest.approx(2 / 8 * 2 / 6 * 2 / 4, abs=1e-15)
    assert str(odds).splitlines()[-2] == "mean: about 9.00"
    assert "exact" not in str(odds) + str(odds.map(lambda uses: uses > 9))
    assert "about" in repr(odds.at_least(5))
    assert odds[1000].low == 0 < odds[1000].high
    estimate = th.simulate(GONE, games=500, seed=1, **USAGE).mean
    assert estimate.low < 9 < estimate.high


def test_the_tower_lasts_as_long_as_its_luckiest_die():
    fell = th.until(lambda deed: "fell" in deed.tags)
    odds = th.odds(fell, over=th.repeat("do dice-tower"), rules=th.Rules(DiceTower()))
    goes = sum(1 - (1 - (5 / 6) ** n) ** 100 for n in range(400))
    assert float(odds.mean) == pytest.approx(goes, abs=1e-6)


def test_the_first_failure_is_exact_though_the_longest_games_are_very_unlikely():
    odds = th.odds(FAILED, rules=th.Rules())
    assert (odds.unfinished, odds.mean) == (0, Fraction(53, 13))
    assert odds[41] == Fraction(1, comb(52, 12))
    assert "(exact)" in str(odds)


@examples(40)
@given(testing.rule_sets(), st.integers(1, 2), st.sampled_from(["roll 2", "roll 1; pull"]))
def test_an_open_ended_question_begins_as_a_fixed_one_does(rules, reaches, plan):
    failed = th.until(lambda it: not it.success, reaches=reaches)
    fixed = th.odds(failed, over=f"{plan}; {plan}", rules=rules, players=2)
    whole = th.odds(failed, over=th.repeat(plan), rules=rules, players=2)
    for place in filter(None, fixed):
        assert whole[place] == pytest.approx(fixed[place], abs=1e-20)
    assert sum(whole.values()) + whole.unfinished == pytest.approx(1, abs=1e-20)


def test_a_pull_that_waits_is_the_first_of_a_game_without_end():
    table = th.Table(seed=1)
    table.pull(drew="2s")
    assert dict(th.odds(FAILED, table=table)) == dict(th.odds(FAILED, over=40, table=table))


@pytest.mark.parametrize("ask", [th.odds, lambda *it, **more: th.simulate(*it, games=20, **more)])
def test_a_game_ends_when_its_whole_plan_is_skipped_or_every_until_is_reached(ask):
    doomed = {"rules": th.Rules(Elimination(), only("2s")), "players": 3}
    assert dict(ask(CALLS, **doomed)) == {3: 1}
    assert dict(ask(th.until(lambda pull: pull.success), **doomed)) == {None: 1}
    left = th.at_end(lambda table: len(table.players))
    second = th.until(lambda it: it.kind == "pull", reaches=2)
    both = ask((second, CALLS, left), over=th.repeat("roll 1; pull"), **doomed)
    assert (dict(both), both.skipped) == ({(4, 4, 1): 1}, 0)


def test_a_game_that_may_never_end_is_refused_with_its_share():
    fate = house(
        tags="gone",
        set_up=lambda game: game.remember("ends", game.roll_die(4) == 1),
        after_roll=lambda game, roll: (
            game.tag("gone") if game.recall("ends") and roll.success else None
        ),
    )
    with pytest.raises(th.OddsError, match="75% of games have not ended"):
        th.odds(GONE, over=th.repeat("roll 1"), rules=th.Rules(fate), budget=200)
    with pytest.raises(th.OddsError, match="100% of games have not ended"):
        th.simulate(th.until(lambda roll: False), over=th.repeat("roll 1"), games=1)
    with pytest.raises(th.InputError, match="Best play needs a plan with an end"):
        th.odds(FAILED, policy="highest")


def test_a_long_certain_countdown_is_not_taken_for_an_endless_game():
    odds = th.odds(th.until(lambda roll: 1, reaches=600), over=th.repeat("roll 1"))
    assert dict(odds) == {600: 1}


def test_the_chance_of_a_skipped_call_is_given_and_printed():
    asked = {"rules": th.Rules(Elimination(), only("2s 9s 9h 9d")), "players": 1}
    # The second pull is skipped if the first fails, and the third if either does.
    for odds in (th.odds(CALLS, over=3, **asked), th.pull_odds(3, **asked)):
        assert odds.skipped == odds.to_dict()["skipped"] == Fraction(1, 2)
        assert "chance that a call is skipped: 50.0%" in str(odds)
    estimate = th.simulate_pulls(3, games=400, seed=1, **asked).skipped
    assert estimate.low < 0.5 < estimate.high
    assert "skipped" not in str(th.pull_odds(3))


@pytest.mark.parametrize("ask", [th.pull_odds, th.simulate_pulls])
def test_a_plan_of_which_nothing_can_be_played_is_an_error(ask):
    with pytest.raises(th.RefusedError, match="Not tonight"):
        ask(5, rules=th.Rules(house(before_pull=lambda game: game.refuse("Not tonight."))))


def test_a_total_takes_fractions():
    half = th.total(lambda roll: Fraction(roll.success, 2))
    assert dict(th.odds(half, over="2x roll 1")) == {0: 0.25, Fraction(1, 2): 0.5, 1: 0.25}
    third = th.total(lambda pull: Fraction(not pull.success, 3))
    whole = th.odds(th.total(lambda pull: not pull.success), over=4, policy="lowest")
    assert th.odds(third, over=4, policy="lowest").mean == whole.mean / 3


def test_an_array_made_from_odds_holds_the_chances():
    assert list(numpy.asarray(th.pull_odds(1, rules=th.Rules()).failure)) == [12 / 52]
    assert list(numpy.asarray(th.roll_odds(1))) == [3 / 6, 2 / 6, 1 / 6]
    assert list(numpy.asarray(th.odds(th.total(lambda it: it.success), over="roll 2"))) == [
        0.25,
        0.75,
    ]


def test_the_chat_and_the_command_line_follow_the_first_failure_to_its_end():
    said = th.respond(table_of(), "odds 1", host=True).text
    assert said.endswith("mean first failure: 4.1\nmedian first failure: 3")  # 53/13, and by hand.
    assert "mean: 4.08" in tenterhooks("odds failures --reaches 1 --rules bare").stdout


def test_a_pushed_year_zero_roll_agrees_with_icepool():
    def dice(count, label):
        # Each die gives a six at first, a six after the push, and damage after the push.
        def both(first, second):
            last = first if first == 6 or (label and first == 1) else second
            return icepool.Vector((first == 6, last == 6, label == "base" and last == 1))

        return count @ icepool.map(both, icepool.d6, icepool.d6)

    pool = dice(3, "") + dice(4, "base") + dice(2, "gear")
    theirs = pool.map(lambda it: (1, 0) if it[0] else (int(it[1] > 0), it[2]), star=False)
    measure = th.total(lambda roll: roll.success), th.total(lambda roll: roll.reports["damage"])
    ours = th.odds(measure, over="roll 3", rules=th.Rules(YearZero()))
    assert dict(ours) == {value: theirs.probability(value) for value in theirs}


def test_a_whole_game_of_ten_candles_can_reroll_its_ones():
    trait = house(after_throw=lambda game: game.reroll(where=lambda die: die.face == 1))
    odds = th.odds(CALLS, over=th.repeat("roll 0"), rules=th.Rules(TenCandles(), trait))
    one, six = 1 / 36, 7 / 36
    rolls = {0: 0.0}  # How many rolls are left when a scene starts with this many candles.
    for lit in range(1, 11):
        left = {}
        for dice in range(1, lit + 1):
            keeps = [
                comb(dice, lost)
                * one**lost
                * ((1 - one) ** (dice - lost) - (1 - one - six) ** (dice - lost))
                for lost in range(dice)
            ]
            later = sum(keeps[lost] * left[dice - lost] for lost in range(1, dice))
            left[dice] = (1 + later + (1 - six) ** dice * rolls[lit - 1]) / (1 - keeps[0])
        rolls[lit] = left[lit]
    assert float(odds.mean) == pytest.approx(rolls[10], abs=1e-6)


def small_dice(game, roll):
    game.set_dice(roll.size, sides=3)
    game.add_dice(sides=2)


FACES = st.frozensets(st.integers(1, 3))


@examples(60)
@given(st.integers(1, 3), st.integers(0, 2), FACES, FACES, FACES, st.booleans(), st.integers(0, 99))
def test_a_test_rerolls_and_counts_what_listing_the_dice_would(
    pool, cut, first, second, counted, later, seed
):
    def rules(listing):
        def reroll(game, roll):
            for faces in (first, second):

                def test(die, faces=faces):
                    return die.face in faces and (die.sides == 2 or faces is first)

                game.reroll(filter(test, roll.dice)) if listing else game.reroll(where=test)

        def report(game, roll):
            listed = listing and sum(die.face in counted for die in roll.removed)
            game.report(
                "n", listed if listing else roll.count(lambda it: it.face in counted, cut=True)
            )

        offer = th.Offer("Again")
        hooks = {"offer_taken": reroll, "offer_on_roll": lambda roll: None if roll.taken else offer}
        return th.Rules(
            house(
                reports="n",
                before_roll=small_dice,
                after_roll=report,
                **(hooks if later else {"after_throw": reroll}),
            )
        )

    call = th.Call.roll(pool, cut=min(cut, pool))
    measure = th.total(lambda roll: 10 * roll.deciding.face + roll.reports["n"])
    policy = "highest" if later and pool < 3 else "always"
    counting, listing = (
        th.odds(measure, over=call, rules=rules(it), policy=policy) for it in (False, True)
    )
    assert counting.mean == listing.mean
    assert policy == "highest" or dict(counting) == dict(listing)
    tables = [th.Table(rules(it), seed=seed) for it in (False, True)]
    played = [it.choose("house") if it.play(call).pending else it.log[0] for it in tables]
    assert played[0].to_dict() == played[1].to_dict()


def test_with_no_dice_heart_succeeds_only_on_a_ten():
    odds = th.roll_odds(1, cut=1, rules=th.Rules(Heart()))
    assert (odds[th.Outcome.STRUGGLE], odds[th.Outcome.VICTORY]) == (Fraction(1, 10), 0)


def test_advice_to_use_roll_dice_is_only_for_a_rule_that_does_not():
    def explode(game):
        dice = 6
        for _ in range(7):
            dice = 2 * game.roll_dice(dice).count(lambda die: die.face > 4)

    with pytest.raises(th.BudgetError, match="many times in one step") as refusal:
        th.roll_odds(1, rules=th.Rules(house(after_roll=explode)), budget=300)
    assert "roll_dice" not in str(refusal.value)


def rolls_until_a_six():
    return th.odds(th.until(lambda roll: not roll.trouble), over=th.repeat("roll 1"))


def test_a_figure_with_games_unfinished_says_about_and_has_only_true_bounds():
    odds = rolls_until_a_six()
    assert (str(odds.mean), repr(odds.mean), f"{2 * odds.mean}") == (
        "about 6",
        "<Ratio about 6>",
        "about 12",
    )
    assert odds.mean.low < 6 < odds.mean.high == float("inf")
    late = odds.at_least(50)
    assert late.low <= Fraction(5, 6) ** 49 <= late.high * (1 + 1e-12) < late.low + 1e-9
    assert odds.quantile(1) is None


def test_a_condition_rescales_the_unfinished_games_and_is_refused_if_too_many_are_left():
    odds = rolls_until_a_six()
    late = odds.given(lambda rolls: rolls > 10)
    assert float(late.mean) == pytest.approx(16, abs=1e-5)
    assert late.unfinished == pytest.approx(odds.unfinished / Fraction(5, 6) ** 10)
    for rare in (lambda rolls: rolls > 110, lambda rolls: rolls > 1_000):
        with pytest.raises(th.OddsError, match="left unfinished could change them"):
            odds.given(rare)


def test_a_call_for_a_player_who_is_already_out_is_skipped():
    table = table_of(Elimination())
    table.pull("Ann", drew="2s")
    for ask in (th.odds, th.simulate):
        odds = ask(CALLS, over=["pull Ann", "roll 1 by Bo"], table=table)
        assert (dict(odds), odds.skipped) == ({1: 1}, 1)


def test_what_until_counts_is_named_in_the_table():
    assert str(rolls_until_a_six()).splitlines()[1].split() == ["rolls", "chance"]


def test_a_game_that_hardly_ever_ends_early_is_not_taken_for_an_endless_one():
    hundredth_six = th.until(lambda roll: not roll.trouble, reaches=100)
    assert th.odds(hundredth_six, over=th.repeat("roll 1")).mean == pytest.approx(6 * 100)
