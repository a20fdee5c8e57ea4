"""Declaring rules, and putting them together."""

import enum
from itertools import permutations
from typing import Literal

import attrs
import pytest

import tenterhooks as th
from support import FAILURE, SUCCESS, house, refused, table_of, told
from tenterhooks_rules import AceRedraw, AceReshuffle, Reseed, Restack, ZeroDiceFail


def test_any_listing_order_is_the_same_rules():
    four = [AceRedraw(), AceReshuffle(), Reseed(), Restack()]
    every_order = {th.Rules(*order) for order in permutations(four)}
    assert [rules.order for rules in every_order] == [
        ("ace-redraw", "ace-reshuffle", "restack", "reseed")
    ]


def test_effects_run_in_declared_order_then_by_name():
    def tagger(name, **declared):
        return house(name, tags="x", after_pull=lambda game: game.tag("x"), **declared)

    table = table_of(tagger("a", after="c"), tagger("d", before="c"), tagger("c"), tagger("b"))
    assert [event.rule for event in told(table.pull(), "tagged")] == ["b", "d", "c", "a"]


def test_plus_and_without_make_new_rules():
    standard = th.Rules.standard(fail_on=3)
    changed = standard.plus(Reseed()).without("ace-redraw")
    assert changed == th.Rules(Reseed(), ZeroDiceFail(), fail_on=3)
    assert "ace-redraw" in standard
    assert Reseed(every=2) not in changed


def test_without_names_the_nearest_rule():
    with pytest.raises(th.InputError, match='Did you mean "ace-redraw"'):
        th.Rules.standard().without("ace-redrew")


def marked(**flags):
    method = th.hookimpl(**flags)(lambda self, card: None)
    return th.rule("pushy")(type("Pushy", (), {"judge_card": method}))()


def with_method(function):
    return th.rule("odd")(type("Odd", (), {"judge_card": function}))()


BROKEN_SETS = {
    r'"ace-reshuffle" needs "ace-redraw": add AceRedraw\(\)': [AceReshuffle()],
    '"a" excludes "b"': [house("a", excludes="b"), house("b")],
    '"reseed" is listed twice': [Reseed(), Reseed(every=2)],
    'cycle: "a" -> "b" -> "a"': [house("a", before="b"), house("b", before="a")],
    'override each other.*"a" -> "b"': [house("a", overrides="b"), house("b", overrides="a")],
    '"house".*"judge_crad".*Did you mean "judge_card"': [house(judge_crad=lambda card: None)],
    '"house".*"crad".*Did you mean "card"': [house(judge_card=lambda crad: None)],
    '"house".*"extra" in judge_card': [house(judge_card=lambda card, extra=1: None)],
    '"house".*with no \\*': [house(judge_card=lambda *, card: None)],
    '"odd".*judge_card without @th.hookimpl': [with_method(lambda self, card: None)],
    '"odd" leaves self out': [with_method(th.hookimpl(lambda card: None))],
    '"pushy" uses tryfirst': [marked(tryfirst=True)],
    '"pushy" uses trylast': [marked(trylast=True)],
    '"pushy" uses wrapper': [marked(wrapper=True)],
    '"pushy" uses hookwrapper': [marked(hookwrapper=True)],
    '"house" adds A♠': [house(extra_cards=lambda: th.Card.parse("As"))],
}


@pytest.mark.parametrize("message", BROKEN_SETS)
def test_a_broken_set_is_refused_when_built_and_names_the_rules(message):
    with pytest.raises(th.RulesError, match=message):
        th.Rules(*BROKEN_SETS[message])


class Undecorated(Reseed):
    pass


@pytest.mark.parametrize(
    ("thing", "hint"),
    [(Reseed, r"Reseed\(\)"), ("reseed", "from_dict"), ([], "one by one"), (Undecorated(), "@th")],
)
def test_only_a_rule_is_a_rule(thing, hint):
    with pytest.raises(th.InputTypeError, match=hint):
        th.Rules(thing)


def judging(name, verdict, **declared):
    return house(name, judge_card=lambda card: verdict if str(card) == "9♣" else None, **declared)


def test_rules_that_disagree_over_any_card_are_refused_at_set_up():
    with pytest.raises(th.ConflictError, match='"a" and "b" disagree in judge_card for 9♣'):
        table_of(judging("a", FAILURE), judging("b", SUCCESS))


def test_rules_that_agree_do_not_conflict():
    assert not table_of(judging("a", FAILURE), judging("b", FAILURE)).pull(drew="9c").success


@pytest.mark.parametrize("name", ["a", "z"])
def test_the_rule_that_overrides_wins(name):
    table = table_of(judging(name, FAILURE, overrides="m"), judging("m", SUCCESS))
    (judged,) = told(table.pull(drew="9c"), "judged")
    assert (judged.value, judged.rule) == ("failure", name)


def test_a_conflict_in_the_middle_of_a_game_changes_nothing():
    table = table_of(ZeroDiceFail(), house(no_dice=lambda: th.Outcome.VICTORY))
    with refused(table, th.ConflictError, '"house" and "zero-dice-fail"'):
        table.roll(0)


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_changes_to_pool_and_cut_add_up_in_any_order(names):
    def less(game):
        game.remove_dice(2)
        game.change_cut(-2)

    def more(game):
        game.add_dice(3)
        game.change_cut(3)

    roll = table_of(house(names[0], before_roll=less), house(names[1], before_roll=more)).roll(1)
    assert (len(roll.dice), len(roll.removed)) == (2, 1)


def test_one_rules_luck_does_not_shift_anothers():
    def game(*more):
        table = table_of(Reseed(every=1, cards=1), *more)
        return [table.pull().card for _ in range(20)]

    assert game() == game(house("a", after_pull=lambda game: game.roll_die() and None))


class Mood(enum.Enum):
    VERY_GRIM = 1


@th.rule("everything")
class Everything:
    count: int
    share: float = 1
    suit: th.Suit | None = th.Suit.CLUBS
    ranks: frozenset[th.Rank] = frozenset()
    cards: "tuple[th.Card, ...]" = ()
    mode: Literal["on", "off"] = "on"
    mood: Mood = Mood.VERY_GRIM


def test_options_are_read_into_their_types_and_survive_a_save():
    rule = Everything(count=1, suit=None, ranks={"queen", 10}, cards=["10h"], mood="very grim")
    assert rule.ranks == {th.Rank.QUEEN, th.Rank.TEN}
    assert rule.cards == (th.Card(th.Rank.TEN, th.Suit.HEARTS),)
    rules = th.Rules(rule)
    assert th.Table.from_json(th.Table(rules).to_json(), rules=rules).rules is rules


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, 'needs its option "count"'),
        ({"count": 1, "shore": 1}, 'Did you mean "share"'),
        ({"count": 1, "share": float("nan")}, "finite"),
        ({"count": 1, "suit": "cups"}, "cups"),
        ({"count": 1, "cards": "10h"}, "must be a list"),
        ({"count": 1, "mode": "auto"}, '"on" or "off"'),
    ],
)
def test_a_bad_option_is_refused(options, message):
    with pytest.raises(th.InputError, match=message):
        Everything(**options)


def test_a_rule_is_frozen_and_keyword_only():
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        Reseed().every = 3
    with pytest.raises(th.InputTypeError, match="by name"):
        Reseed(2, 5)


def test_an_option_that_could_not_be_saved_is_refused_at_once():
    with pytest.raises(th.RulesError, match='"seen" of "hoarder"'):

        @th.rule("hoarder")
        class Hoarder:
            seen: dict[str, int]


@pytest.mark.parametrize("name", ["Cursed Spades", "", "a_b", Undecorated])
def test_a_rule_needs_a_tidy_name(name):
    with pytest.raises(th.InputError, match="name"):
        th.rule(name)


def test_an_option_with_no_annotation_is_explained():
    @th.rule("forgetful")
    class Forgetful:
        up_to = 7

    with pytest.raises(th.InputError, match="annotate it"):
        Forgetful(up_to=8)


def test_a_rule_may_compare_suits_and_verdicts_with_their_words():
    assert (th.Suit.SPADES, FAILURE, th.Why.SPENT) == ("spades", "failure", "spent")
    assert f"{th.Suit.SPADES}" == "♠"
