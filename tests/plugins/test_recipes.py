"""Recipes that the manual lists without playing them."""

import tenterhooks as th
from bargain import Bargain
from group_action import GroupAction
from heirloom import Heirloom
from spell_cost import SpellCost
from steady_hand import SteadyHand
from support import DISASTER, STRUGGLE, VICTORY, table_of


def test_a_struggle_forces_a_choice_of_cost():
    table = table_of(SpellCost())
    assert table.play("2 by Ann rolled 1 4").prompt == "What does the spell cost?"
    assert table.choose("forget").tags == {"forgotten"}
    table.play("1 by Ann rolled 5")
    assert table.choose("strain").outcome is STRUGGLE
    assert table.memory("spell-cost", player="Ann") == {"strain": 1}


def test_the_host_offers_a_bargain_and_the_player_takes_its_die():
    table = table_of(Bargain())
    assert table.play("1 by Ann").offers[0].player == th.HOST
    assert table.choose("yes").offers[0].player == "Ann"
    roll = table.choose("take", rolled=[2, 6])
    assert (roll.outcome, roll.tags) == (VICTORY, {"bargain"})


def test_in_a_group_action_a_player_with_no_dice_rolls_two_and_takes_the_lower():
    table = th.Table(th.Rules.preset("blades").plus(GroupAction()), players=["Ann", "Bo"])
    table.do("group-action")
    table.choose("2", rolled=[2, 6])
    deed = table.choose("0", rolled=[3, 5])
    assert [roll.outcome for roll in deed.results] == [VICTORY, DISASTER]
    assert deed.reports == {"best": 3, "leader-stress": 1}


def test_an_heirloom_changes_the_pool_and_the_cut():
    roll = table_of(Heirloom()).roll(th.Pool(skill=3), cut=1, rolled=[2, 5, 7])
    assert (roll.cut, roll.deciding, roll.outcome) == (0, th.Die(7, sides=8), VICTORY)


def test_a_steady_hand_rerolls_a_one():
    roll = table_of(SteadyHand()).roll(2, rolled=[1, 6, 5])
    assert ([die.face for die in roll.kept], roll.outcome) == ([5, 6], VICTORY)
