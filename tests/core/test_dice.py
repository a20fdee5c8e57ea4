"""The core rules of the dice."""

from collections import Counter
from itertools import product

import pytest

import tenterhooks as th
from support import DISASTER, STRUGGLE, VICTORY, faces, house, refused, table_of, told


def test_a_pool_is_reputation_skill_and_advantage():
    pool = th.Pool(reputation=1, skill=3, advantage=2)
    assert [die.sides for die in table_of().roll(pool).dice] == [6] * 6


def test_advantage_past_2_adds_nothing_and_an_event_says_so():
    roll = table_of().roll(th.Pool(advantage=5))
    assert len(roll.dice) == 2
    assert [event.value for event in told(roll, "advantage-capped")] == [5]
    assert not told(table_of().roll(th.Pool(advantage=2)), "advantage-capped")


@pytest.mark.parametrize(
    "parts",
    [{"skill": 4}, {"skill": -1}, {"reputation": 2}, {"advantage": -1}, {"skill": True}],
)
def test_reputation_or_skill_out_of_range_is_an_error(parts):
    with pytest.raises(th.InputError, match=next(iter(parts)).title()):
        th.Pool(**parts)


def test_a_seventh_die_is_extra_or_a_plain_number():
    seven = th.Pool(reputation=1, skill=3, advantage=2, extra=1)
    assert len(table_of().roll(seven).dice) == len(table_of().roll(7).dice) == 7


def test_cut_removes_tied_dice_one_at_a_time():
    roll = th.Table().roll(3, cut=1, rolled=[6, 6, 2])
    assert (faces(roll.kept), faces(roll.removed), roll.outcome) == ([2, 6], [6], VICTORY)


def test_dice_are_ordered_by_face_then_size_then_label():
    def add(game):
        game.add_dice(sides=8)
        game.add_dice(label="dark")
        game.add_dice(sides=4)

    roll = table_of(house(before_roll=add)).roll(2, cut=2, rolled=[4, 3, 4, 4, 4])
    assert list(map(str, roll.kept)) == ["3", "4(d4)", "4"]
    assert list(map(str, roll.removed)) == ["4(dark d6)", "4(d8)"]


def test_each_circumstance_gives_one_cut_and_a_cut_carries_its_reasons():
    assert int(th.Cut(reasons=list(th.Circumstance))) == 5
    roll = table_of().roll(6, cut=th.Cut(4, reasons=[th.Circumstance.INJURY, "fog"]))
    assert (len(roll.removed), roll.cut, roll.cut_reasons) == (4, 4, ("an injury", "fog"))


@pytest.mark.parametrize(
    ("face", "outcome", "success", "trouble"),
    [(3, DISASTER, False, True), (4, STRUGGLE, True, True), (6, VICTORY, True, False)],
)
def test_the_highest_die_left_decides(face, outcome, success, trouble):
    roll = table_of().roll(3, cut=1, rolled=[1, face, 6])
    assert (roll.outcome, roll.success, roll.trouble) == (outcome, success, trouble)
    assert int(roll.deciding) == face


def test_more_than_6_on_a_larger_die_is_a_victory():
    table = table_of(house(before_roll=lambda game: game.add_dice(sides=8)))
    assert table.roll(0, rolled=[7]).outcome is VICTORY


@pytest.mark.parametrize(("pool", "cut"), [(0, 0), (2, 2), (1, 100)])
def test_with_no_die_left_and_no_rule_the_roll_is_an_error_with_a_hint(pool, cut):
    table = table_of()
    with refused(table, th.NoDiceError, "zero-dice-fail"):
        table.roll(pool, cut=cut)


@pytest.mark.parametrize(("pool", "cut"), [(0, 0), (0, 3), (2, 2), (2, 5)])
def test_zero_dice_fail_is_a_disaster_and_rolls_no_die(pool, cut):
    roll = th.roll(pool, cut=cut)
    assert (roll.outcome, roll.dice, roll.deciding) == (DISASTER, (), None)
    assert [event.rule for event in told(roll, "judged")] == ["zero-dice-fail"]


def test_a_count_given_as_text_is_an_error_and_not_a_success():
    with pytest.raises(th.InputTypeError):
        th.roll("6")


def oracle(rolled, cut):
    left = list(rolled)
    for _ in range(cut):
        left.remove(max(left))
    return sorted(left), {6: VICTORY, 5: STRUGGLE, 4: STRUGGLE}.get(max(left), DISASTER)


@pytest.mark.parametrize("size", [1, 2, 3, 4, pytest.param(5, marks=pytest.mark.slow)])
def test_every_throw_at_every_cut_matches_a_brute_force(size):
    table = th.Table(history_limit=0)
    for rolled in product(range(1, 7), repeat=size):
        for cut in range(size):
            roll = table.roll(size, cut=cut, rolled=rolled)
            assert (faces(roll.kept), roll.outcome) == oracle(rolled, cut)
            assert faces(roll.dice) == sorted(rolled)
    assert table.roll(size, cut=size).outcome is DISASTER


def test_seeded_dice_have_no_modulo_bias():
    # On a d100, a plain byte modulo 100 would show 1 to 56 some 66% of the time.
    table = table_of(house(before_roll=lambda game: game.add_dice(200, sides=100)))
    low = Counter(die.face <= 56 for _ in range(100) for die in table.roll(0).dice)
    assert low[True] / 20_000 == pytest.approx(0.56, abs=0.015)


def test_a_roll_with_no_table_has_fresh_luck_each_time():
    assert len({th.roll(20).dice for _ in range(20)}) > 1


def test_an_outcome_is_read_as_results_spell_it():
    assert th.Outcome(th.Table().roll(1, rolled=[4]).to_dict()["outcome"]) is th.Outcome.STRUGGLE
    with pytest.raises(ValueError, match="draw"):
        th.Outcome("draw")
