"""Luck with no end inside one call is followed until under a billionth of games are left."""

from fractions import Fraction

import pytest

import tenterhooks as th
from exploding import Exploding
from shell import EXAMPLES, tenterhooks
from support import house

TOTAL = th.total(lambda result: result.reports["n"])


def deed(do_deed):
    return th.Rules(house(reports="n", offer_deed=lambda: th.Offer("Do"), do_deed=do_deed))


def one_die(game):
    while (face := game.roll_die()) == 6:
        game.report("n", face)
    game.report("n", face)


def six_dice_by_counts(game):
    dice = 6
    while dice:
        game.report("n", dice := game.roll_dice(dice).count(lambda die: die.face == 6))


def until_four_or_more(game):
    game.report("n", 1)
    while not game.roll_dice(1).count(lambda die: die.face >= 4):
        game.report("n", 1)


def explodes_on_a_third(game):
    dice = 1
    while dice:
        game.report("n", dice := game.roll_dice(dice, sides=12).count(lambda die: die.face > 8))


@pytest.mark.parametrize(
    ("do_deed", "mean"),
    [
        (one_die, 4.2),
        (six_dice_by_counts, 1.2),
        (until_four_or_more, 2),
        (explodes_on_a_third, 0.5),
    ],
)
def test_exploding_dice_have_their_known_means(do_deed, mean):
    odds = th.odds(TOTAL, over="do house", rules=deed(do_deed))
    assert float(odds.mean) == pytest.approx(mean, abs=1e-7)
    assert 0 < odds.unfinished < 1e-9
    assert (sum(odds.values()) + odds.unfinished, str(odds.mean)) == (1, f"about {mean}")


@pytest.mark.parametrize("cut", [0, 1])
def test_dice_that_are_added_to_the_pool_explode_too(cut):
    sixes = th.total(lambda roll: roll.reports["sixes"])
    odds = th.odds(sixes, over=f"roll 6 cut {cut}", rules=th.Rules(Exploding()))
    assert float(odds.mean) == pytest.approx(1.2, abs=1e-7)
    assert odds[0] == Fraction(5, 6) ** 6


def test_a_pool_that_is_listed_each_time_explodes_too():
    def explode(game, roll):
        added = 0
        while added < [die.face for die in roll.dice].count(6):
            game.add_dice()
            added += 1

    odds = th.roll_odds(1, rules=th.Rules(house(after_throw=explode)))
    assert odds[th.Outcome.VICTORY].low <= 1 / 6 <= odds[th.Outcome.VICTORY].high


def test_a_whole_plan_leaves_under_a_billionth_unfinished():
    odds = th.odds(TOTAL, over=["do house"] * 8, rules=deed(one_die))
    assert (float(odds.mean), odds.unfinished < 1e-9) == (pytest.approx(8 * 4.2), True)
    big = th.until(lambda result: result.reports["n"] > 6)
    odds = th.odds(big, over=th.repeat("do house"), rules=deed(one_die))
    assert (float(odds.mean), odds.unfinished < 1e-9) == (pytest.approx(6), True)


def test_a_rule_that_is_long_but_has_an_end_stays_exact():
    def at_most_eighty(game):
        for _ in range(80):
            if game.roll_die(2) == 1:
                return
            game.report("n")

    odds = th.odds(TOTAL, over="do house", rules=deed(at_most_eighty))
    assert (odds.unfinished, odds[80]) == (0, Fraction(1, 2**80))


def test_every_kind_of_odds_says_about():
    def explode(game):
        while game.roll_die() == 6:
            pass

    rules = th.Rules(house(after_pull=explode, after_roll=explode, tags="never"))
    roll, pulls = th.roll_odds(2, rules=th.Rules(Exploding())), th.pull_odds(2, rules=rules)
    for odds, figure in ((roll, roll.success), (pulls, pulls.failure[2])):
        assert ("(about: " in str(odds), str(figure).startswith("about ")) == (True, True)
    known = f"--known {EXAMPLES / 'exploding.py'} --rule exploding"
    for question in ("rolls --dice 2 --cut 0", "report sixes --plan 2"):
        assert "(about: " in tenterhooks(f"odds {question} {known}").stdout


def test_a_free_reroll_without_end_is_refused_and_no_hook_is_blamed():
    rule = house(
        offer_on_roll=lambda roll: th.Offer("Again") if roll.deciding.face == 1 else None,
        offer_taken=lambda game: game.reroll(),
    )
    with pytest.raises(th.OddsError, match="Exact odds need an end"):
        th.roll_odds(1, rules=th.Rules(rule))


def test_a_hook_can_deal_two_cards_and_name_them():
    def deal(game):
        cards = []
        for _ in range(2):
            cards.append(game.pick("deck"))
            game.move(cards[-1], to="discards")
        game.announce(f"{cards[0]} and {cards[1]}")
        game.report("n", int(cards[0].rank == cards[1].rank))

    # Whatever the first card is, 3 of the other 51 make a pair.
    assert th.odds(TOTAL, over="do house", rules=deed(deal)).mean == Fraction(3, 51)


def test_a_long_loop_in_one_deed_is_told_what_works():
    def pig(game):
        total = 0
        while total < 20 and (face := game.roll_die()) > 1:
            total += face
        game.report("n", total * (total >= 20))

    def one_throw(game):
        if (total := game.recall("total", 0)) >= 20 or total < 0:
            game.refuse("The turn is over.")
        face = game.roll_die()
        game.remember("total", total + face if face > 1 else -1)

    with pytest.raises(th.BudgetError, match=r"one in each deed.*game\.remember"):
        th.odds(TOTAL, over="do house", rules=deed(pig), budget=2_000)
    banked = th.at_end(lambda table: max(table.memory("house")["total"], 0))
    odds = th.odds(banked, over=["do house"] * 10, rules=deed(one_throw))
    # As published by Neller and Presser.
    assert float(odds.mean) == pytest.approx(8.1418, abs=1e-4)
