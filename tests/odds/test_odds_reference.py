"""Exact odds against figures from elsewhere."""

import csv
import json
from fractions import Fraction
from math import comb

import dyce
import icepool
import peers
import pytest

import tenterhooks as th
from support import DATA, DISASTER, VICTORY, table_of
from tenterhooks_rules import AceRedraw, AceReshuffle, FameAndDoubt, Reseed

GAMES = json.loads((DATA / "pulls.json").read_text())
ROLLS = list(csv.DictReader((DATA / "rolls.csv").read_text().splitlines()))
GENEROUS = [AceRedraw(multiple=True), AceReshuffle(), Reseed()]


@pytest.mark.parametrize("row", ROLLS, ids=lambda row: f"{row['dice']}-cut-{row['cut']}")
def test_every_reference_roll(row):
    odds = th.roll_odds(int(row["dice"]), cut=int(row["cut"]))
    assert odds == {outcome: Fraction(row[outcome.name.lower()]) for outcome in th.Outcome}


@pytest.mark.parametrize("game", GAMES, ids=lambda game: "+".join(game["rules"]))
def test_every_reference_game(game):
    rules = th.Rules.from_dict({"fail_on": game["fail_on"], "rules": game["rules"]})
    odds = th.pull_odds(35, table=th.Table(rules, players=game["players"]), policy=game["policy"])
    for curve in ("failure", "first_failure", "after_streak"):
        assert {pull: str(getattr(odds, curve)[int(pull)]) for pull in game[curve]} == game[curve]


def test_the_dice_posts_figures_as_corrected():
    assert th.roll_odds(1).trouble == Fraction(5, 6)
    assert (f"{th.roll_odds(6)[VICTORY]:.1%}", f"{th.roll_odds(6).trouble:.1%}") == (
        "66.5%",
        "33.5%",
    )
    assert th.roll_odds(6, cut=1).success == Fraction(57, 64)
    assert th.roll_odds(5, cut=2).trouble == Fraction(625, 648)
    assert th.roll_odds(3).success == Fraction(7, 8)


@pytest.mark.parametrize(
    ("rules", "pull", "after_streak", "failure"),
    [
        (th.Rules.standard(), 1, "1/4", "25.0%"),
        (th.Rules.standard(), 34, "4/5", "46.3%"),
        (th.Rules.standard(fail_on=3), 33, "1/2", "34.3%"),
        (th.Rules.standard().plus(Reseed()), 35, "6/13", "33.7%"),
    ],
)
def test_the_deck_posts_figures_are_those_after_a_streak(rules, pull, after_streak, failure):
    odds = th.pull_odds(pull, table=th.Table(rules), policy="never")
    assert (str(odds.after_streak[pull]), f"{odds.failure[pull]:.1%}") == (after_streak, failure)


def test_the_mean_first_failure():
    # The first of 12 failures among 48 shuffled cards comes at (48 + 1) / (12 + 1) on average.
    assert th.pull_odds(37, policy="never").mean_first_failure == Fraction(49, 13)
    assert f"{th.pull_odds(37).mean_first_failure:.1f}" == "9.7"
    gentle = th.pull_odds(150, table=table_of(*GENEROUS, fail_on=3))
    assert f"{gentle.mean_first_failure_at_least:.1f}" == "27.1"


def test_the_roll_table_equals_icepool_and_dyce():
    for (dice, cut), expected in peers.roll_table_with_dyce().items():
        bands = icepool.d6.pool(dice)[-1 - cut].map(peers.BAND)
        ours = list(th.roll_odds(dice, cut=cut).values())
        assert ours == expected == [bands.probability(band) for band in range(3)]


def test_the_deck_game_equals_icepool():
    odds = th.pull_odds(35, table=table_of(*GENEROUS))
    ours = list(odds.failure.values()), list(odds.first_failure.values())
    assert ours == peers.deck_with_icepool(35)


@pytest.mark.parametrize("rules", [[], [FameAndDoubt()]])
def test_100_dice_at_cut_10_need_no_list_of_throws(rules):
    odds = th.roll_odds(100, cut=10, table=table_of(*rules), budget=100)
    assert odds[DISASTER] == Fraction(sum(comb(100, high) for high in range(11)), 2**100)


def test_icepool_and_dyce_take_the_weights():
    roll, pulls = th.roll_odds(4, cut=2), th.pull_odds(37, policy="never")
    assert icepool.Die(roll.weights()).probability(VICTORY) == Fraction(7, 432)
    assert icepool.Die(pulls.weights()).mean() == Fraction(49, 13)
    assert icepool.Die(pulls.failure.weights(1)).probability(True) == Fraction(1, 4)
    assert (dyce.H(roll.weights())[VICTORY], dyce.H(roll.weights()).total) == (7, 432)
    assert dyce.H(pulls.weights()).mean() == pytest.approx(49 / 13)
