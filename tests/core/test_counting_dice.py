"""Rules that count dice, show counters and announce, with the three recipes that do so."""

import json
from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb

import pytest

import tenterhooks as th
from dice_tower import DiceTower
from heart import Heart
from stress import Stress
from support import STRUGGLE, VICTORY, faces, house, refused, table_of, told
from ten_candles import TenCandles
from tenterhooks.testing import check_rule
from tenterhooks_rules import AceRedraw, BladesZeroDice, Criticals, Penalty, Reseed


def test_the_tower_has_fallen_by_each_go_as_the_formula_says():
    falls = th.until(lambda deed: "fell" in deed.tags)
    odds = th.odds(falls, over=["do dice-tower"] * 35, rules=th.Rules(DiceTower()))
    for go in (1, 20, 35):
        assert odds.at_most(go) == (1 - Fraction(5, 6) ** go) ** 100


def test_ten_candles_matches_a_chain_written_by_hand():
    states = {(10, 10): Fraction(1)}
    for _ in range(30):
        later = Counter()
        for (lit, dice), chance in states.items():
            later[max(lit - 1, 0), max(lit - 1, 0)] += chance * Fraction(5, 6) ** dice
            for ones in range(dice):
                with_a_six = 5 ** (dice - ones) - 4 ** (dice - ones)
                later[lit, dice - ones] += chance * comb(dice, ones) * with_a_six / 6**dice
        states = later
    memory = th.at_end(lambda table: tuple(table.memory("ten-candles").values()))
    assert dict(th.odds(memory, over=["roll 0"] * 30, rules=th.Rules(TenCandles()))) == states


@pytest.mark.parametrize(("pool", "cut"), [(1, 0), (3, 1), (4, 2), (2, 2), (0, 0)])
def test_heart_matches_a_list_of_every_throw(pool, cut):
    def outcome(face):
        return th.Outcome(1 + (face >= 6) + (face >= 8))

    if pool > cut:
        throws = [outcome(sorted(it)[-1 - cut]) for it in product(range(1, 11), repeat=pool)]
    else:
        throws = [th.Outcome.DISASTER] * 9 + [STRUGGLE]
    odds = th.roll_odds(pool, cut=cut, rules=th.Rules.standard().plus(Heart()))
    assert dict(odds) == {it: Fraction(throws.count(it), len(throws)) for it in th.Outcome}


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rule", [DiceTower(dice=20), TenCandles(), Heart()], ids=repr)
def test_each_recipe_that_counts_dice_is_a_sound_rule(rule):
    assert check_rule(rule) is None


def test_criticals_are_exact_for_a_hundred_dice():
    none_or_one = Fraction(5**100 + 100 * 5**99, 6**100)
    assert th.roll_odds(100, rules=th.Rules(Criticals())).tagged("critical") == 1 - none_or_one


def test_a_measure_and_a_policy_can_count_a_large_pool():
    sixes = th.total(lambda roll: roll.count(lambda die: die.face == 6))
    assert th.odds(sixes, over="roll 60").mean == 10
    again = house(
        offer_on_roll=lambda roll: None if roll.taken else th.Offer("Again"),
        offer_taken=lambda game: game.reroll(),
    )

    def policy(roll):
        return None if roll.count(lambda die: die.face == 6) else "house"

    odds = th.odds(sixes, over="roll 20", rules=th.Rules(again), policy=policy)
    assert odds[0] == Fraction(5, 6) ** 40


def test_a_result_counts_its_kept_dice_or_those_aside():
    omen = house(before_roll=lambda game: game.add_dice(2, sides=8, aside=True))
    roll = table_of(omen).roll(4, cut=1, rolled=[6, 6, 6, 1, 7, 8])
    assert roll.count(lambda die: die.face == 6) == 2
    assert roll.count(lambda die: die.face >= 7, aside=True) == 2
    with pytest.raises(th.InputTypeError, match="function of a die"):
        roll.count(6)


def test_a_throw_has_a_length_and_is_sorted():
    def do(game):
        throw = game.roll_dice(3, sides=8)
        game.remember("seen", [len(throw), faces(throw), len(game.roll_dice(0))])

    table = table_of(house(offer_deed=lambda: th.Offer("Go"), do_deed=do))
    table.do("house", rolled=[8, 1, 4])
    assert table.memory("house")["seen"] == [3, [1, 4, 8], 0]


def test_the_tower_is_played_with_real_dice_saved_and_undone():
    table = table_of(DiceTower(dice=3))
    deed = table.play("do dice-tower rolled 1 4 6")
    assert str(deed) == "Ann does dice-tower. Dice still standing: 2."
    table = th.Table.from_json(table.to_json(), rules=table.rules)
    assert table.log == (deed,)
    with refused(table, th.WrongDiceError, "Too few") as caught:
        table.do("dice-tower", rolled=[1])
    assert caught.value.missing == 1
    with refused(table, th.WrongDiceError, "Too many"):
        table.do("dice-tower", rolled=[1, 1, 1])
    assert table.do("dice-tower", rolled=[1, 1]).tags == {"fell"}
    table.undo()
    assert "Counters: left 2." in th.respond(table, "status").text


def own_dice(result):
    return [faces(event.dice) for event in told(result, "rolled") if event.rule]


def two_throws(game):
    game.roll_die(100)
    game.roll_die(100)


def test_the_seed_takes_over_when_typed_faces_run_out_between_throws():
    typed = table_of(house(after_pull=two_throws)).play("pull drew 9s rolled 3")
    seeded = table_of(house(after_pull=two_throws)).pull(drew="9s")
    assert own_dice(typed) == [[3], own_dice(seeded)[0]]


def test_faces_can_be_typed_with_a_choice_or_with_standing():
    table = table_of(AceRedraw(), house(after_pull=two_throws))
    table.pull(drew="2s")
    assert own_dice(table.stand(rolled=[7, 8])) == [[7], [8]]
    table.pull(drew="2s")
    assert own_dice(table.choose("ace-redraw", drew="9s", rolled=[5, 6])) == [[5], [6]]


def test_on_a_roll_faces_left_over_go_to_dice_thrown_after_the_pool():
    roll = table_of(house(before_roll=two_throws, after_roll=two_throws)).roll(
        2, rolled=[4, 5, 77, 78]
    )
    assert (faces(roll.dice), own_dice(roll)[2:]) == ([4, 5], [[77], [78]])


def test_a_reroll_keeps_its_faces_when_a_rules_own_die_is_left_to_the_seed():
    def after_throw(game, roll):
        game.roll_die()
        game.reroll(roll.dice[:1])

    assert faces(table_of(house(after_throw=after_throw)).roll(2, rolled=[1, 4, 6]).dice) == [4, 6]
    roll = table_of(house(after_throw=after_throw)).roll(2, rolled=[1, 4, 2, 6])
    assert (faces(roll.dice), own_dice(roll)) == ([4, 6], [[2]])


def test_an_announcement_follows_the_verdict_unless_its_rule_is_the_one_that_judged():
    def announce(game):
        game.announce("First")
        game.announce("x" * 199 + "!")

    creaks = house("creaks", after_pull=lambda game: game.announce("The floor creaks"))
    table = table_of(house(after_roll=announce, judge_roll=lambda: VICTORY), creaks)
    roll = table.roll(1, rolled=[1])
    assert (str(roll), roll.outcome) == (f"Rolled 1 die: [1]: {'x' * 199}! First.", VICTORY)
    assert str(table.pull(drew="2s")) == "Ann pulls 2♠: failure. The floor creaks."
    assert th.Table.from_json(table.to_json(), rules=table.rules).log == table.log


def test_counters_are_the_shown_keys_that_are_set():
    def note(game):
        game.remember("omen", {"card": th.Card.parse("Qh"), "at": (1, VICTORY)})
        game.remember("secret", 1)

    table = table_of(Stress(), house(shows=["omen", "unset"], set_up=note))
    table.roll(1, player="Bo", rolled=[1])
    assert json.loads(json.dumps(table.to_dict()["counters"])) == [
        {
            "rule": "house",
            "name": "omen",
            "player": None,
            "value": {"card": "Q♥", "at": [1, "victory"]},
        },
        {"rule": "stress", "name": "stress", "player": "Bo", "value": 1},
    ]
    assert "secret" not in th.respond(table, "status").text


@pytest.mark.parametrize(
    ("rule", "call", "text"),
    [
        (house(before_roll=lambda game: game.add_dice(3)), "0 rolled 1 2 3", "3 dice instead of 0"),
        (Penalty(), "3 cut 1 rolled 1 2", "2 dice instead of 3 at Cut 1"),
        (BladesZeroDice(), "0 rolled 1 2", "2 dice at Cut 1 instead of 0"),
        (Reseed(), "2 cut 1 rolled 1 2", "2 dice at Cut 1"),
    ],
)
def test_the_text_of_a_roll_counts_the_dice_that_were_thrown(rule, call, text):
    assert str(table_of(rule).play(call)).startswith(f"Rolled {text}: [")


def test_a_report_of_zero_is_printed_and_one_never_made_is_not():
    rule = house(reports=["harm", "heal"], after_roll=lambda game: game.report("harm", 0))
    assert str(table_of(rule).roll(1, rolled=[6])) == "Rolled 1 die: [6]: Victory, harm 0."


def counts_on(dice, count):
    rule = house(reports="n", after_roll=lambda game, roll: game.report("n", count(game, roll)))
    counted = th.total(lambda roll: roll.reports["n"])
    return dict(th.odds(counted, over=f"roll {dice}", rules=th.Rules(rule)))


def test_a_test_may_look_at_the_other_dice():
    paired = counts_on(3, lambda game, roll: roll.count(lambda d: roll.kept.count(d) > 1))
    assert paired == {0: Fraction(5, 9), 2: Fraction(5, 12), 3: Fraction(1, 36)}


def test_a_test_that_takes_luck_takes_it_for_each_die():
    def confirmed(game, roll):
        return roll.count(lambda die: die.face >= 4 and game.roll_die() >= 4)

    assert counts_on(2, confirmed)[2] == Fraction(1, 16)


def test_a_test_may_keep_notes_of_its_own():
    def repeats(game, roll):
        seen = set()
        return roll.count(lambda die: die in seen or seen.add(die))

    assert counts_on(2, repeats) == {0: Fraction(5, 6), 1: Fraction(1, 6)}


def test_a_test_need_not_work_on_a_face_that_cannot_be_there():
    def below_the_best(game, roll):
        lower = {face: face < roll.deciding.face for face in range(1, roll.deciding.face + 1)}
        return roll.count(lambda die: lower[die.face])

    assert counts_on(2, below_the_best) == {0: Fraction(1, 6), 1: Fraction(5, 6)}


def test_a_test_that_only_reads_the_game_still_counts_many_dice():
    def sixes(game, roll):
        return roll.count(lambda die: die.face == game.recall("target", 6))

    assert counts_on(60, sixes)[60] == Fraction(1, 6**60)


def test_tests_with_one_code_and_different_globals_are_told_apart():
    def count(game, roll):
        for target in (2, 6):
            game.report("n", roll.count(eval("lambda it: it.face >= target", {"target": target})))

    rules = th.Rules(house(reports="n", after_roll=count))
    mean = th.odds(th.total(lambda it: it.reports["n"]), over="roll 3", rules=rules).mean
    assert mean == 3 * (5 + 1) / 6
