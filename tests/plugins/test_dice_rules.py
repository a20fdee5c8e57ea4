"""The bundled rules for the dice."""

from fractions import Fraction
from itertools import permutations

import pytest

import tenterhooks as th
from support import DISASTER, STRUGGLE, VICTORY, faces, house, table_of
from tenterhooks_rules import (
    BladesZeroDice,
    Criticals,
    FameAndDoubt,
    Penalty,
    Twists,
    WildseaZeroDice,
    ZeroDiceFail,
)


@pytest.mark.parametrize(("pool", "cut"), [(0, 0), (2, 2), (1, 4)])
@pytest.mark.parametrize(("face", "outcome"), [(3, DISASTER), (4, STRUGGLE), (6, STRUGGLE)])
def test_wildsea_rolls_one_fresh_die_and_a_6_is_only_a_struggle(pool, cut, face, outcome):
    assert table_of(WildseaZeroDice()).roll(pool, cut=cut, rolled=[face]).outcome is outcome


def test_under_wildsea_more_cut_can_help():
    table = table_of(WildseaZeroDice())
    chances = [th.roll_odds(2, cut=cut, table=table).success for cut in (1, 2)]
    assert chances == [Fraction(1, 4), Fraction(1, 2)]


@pytest.mark.parametrize(("pool", "cut"), [(0, 0), (3, 3)])
def test_blades_rolls_two_fresh_dice_and_removes_the_higher(pool, cut):
    roll = table_of(BladesZeroDice()).roll(pool, cut=cut, rolled=[6, 4])
    assert (faces(roll.kept), faces(roll.removed), roll.outcome) == ([4], [6], STRUGGLE)


@pytest.mark.parametrize(
    "pair", list(permutations([ZeroDiceFail(), WildseaZeroDice(), BladesZeroDice()], 2))
)
def test_the_zero_dice_rules_exclude_each_other(pair):
    with pytest.raises(th.RulesError, match="excludes"):
        th.Rules(*pair)


@pytest.mark.parametrize(
    ("rolled", "cut", "tags"),
    [
        ([2, 2, 5], 0, {"twist"}),
        ([2, 5, 5], 1, set()),
        ([6, 6, 1], 0, {"twist", "critical"}),
        ([6, 6, 6], 1, {"twist", "critical"}),
        ([6, 6, 1], 1, set()),
    ],
)
def test_twists_and_criticals_count_kept_dice_only(rolled, cut, tags):
    assert table_of(Twists(), Criticals()).roll(3, cut=cut, rolled=rolled).tags == tags


def test_penalty_takes_dice_away_before_the_roll():
    roll = table_of(Penalty()).roll(4, cut=2, rolled=[1, 6])
    assert (faces(roll.kept), roll.removed, roll.outcome) == ([1, 6], (), VICTORY)


def test_penalty_can_empty_the_pool():
    roll = table_of(Penalty(), BladesZeroDice()).roll(2, cut=3, rolled=[5, 6])
    assert faces(roll.kept) == [5]


@pytest.mark.parametrize("name", ["aaa", "zzz"])
def test_penalty_applies_the_cut_that_another_rule_adds_whatever_its_name(name):
    harder = house(name, before_roll=lambda game: game.change_cut(1))
    assert th.roll_odds(3, cut=1, table=table_of(Penalty(), harder)).success == Fraction(1, 2)


@pytest.mark.parametrize(("face", "tags"), [(1, {"doubt"}), (4, {"fame", "doubt"}), (6, {"fame"})])
def test_success_is_tagged_fame_and_trouble_doubt(face, tags):
    assert table_of(FameAndDoubt()).roll(1, rolled=[face]).tags == tags


# In percent, from github.com/jhilberdink/Blades-in-the-Dark-Math.
PUBLISHED = [
    (75, 22, 3, 0),
    (50, 33, 17, 0),
    (25, 44, 28, 3),
    (12, 45, 35, 7),
    (6, 42, 39, 13),
    (3, 37, 40, 20),
    (2, 32, 40, 26),
    (1, 27, 39, 33),
]


@pytest.mark.parametrize(("dice", "published"), list(enumerate(PUBLISHED)))
def test_blades_with_criticals_matches_the_published_table(dice, published):
    odds = th.roll_odds(dice, table=table_of(BladesZeroDice(), Criticals()))
    critical = odds.tagged("critical")
    ours = (odds[DISASTER], odds[STRUGGLE], odds[VICTORY] - critical, critical)
    assert all(abs(100 * a - b) <= Fraction(1, 2) for a, b in zip(ours, published, strict=True))
