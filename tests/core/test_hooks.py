"""What a stranger's rule can do, and what happens when it misbehaves."""

import contextlib
import itertools
from fractions import Fraction

import pytest

import tenterhooks as th
from support import (
    DISASTER,
    STRUGGLE,
    SUCCESS,
    VICTORY,
    faces,
    house,
    refused,
    spelt,
    table_of,
    told,
)
from tenterhooks_dark_dice import DarkDice
from tenterhooks_jokers import Jokers
from tenterhooks_rules import AceRedraw, ZeroDiceFail


def test_a_joker_fails_cannot_be_redrawn_and_leaves_play():
    table = table_of(AceRedraw(), Jokers())
    pull = table.pull(drew="Red Joker")
    assert not pull.success
    assert [event.rule for event in told(pull, "forbade")] == ["jokers"]
    assert spelt(table.piles["out-of-play"]) == ["red joker"]


def test_jokers_have_exact_odds():
    # Of 50 cards, 2 are jokers and 12 fail and are redrawn from the same 50.
    expected = Fraction(2, 50) + Fraction(12, 50) * Fraction(14, 50)
    assert th.pull_odds(35, table=table_of(AceRedraw(), Jokers())).failure[1] == expected


def test_dark_dice_are_offered_three_times_and_marks_are_kept_per_player():
    table = table_of(DarkDice())
    table.roll(1, player="Bo", rolled=[1])
    table.choose("dark-dice", rolled=[1, 1])
    table.choose("dark-dice", rolled=[6, 1, 1])
    roll = table.choose("dark-dice", rolled=[5, 5, 1, 1])
    assert (roll.pending, roll.tags, str(roll.deciding)) == (False, {"mark"}, "5(dark d6)")
    assert [table.memory("dark-dice", player=name) for name in ("Ann", "Bo")] == [{}, {"marks": 1}]
    table.leave("Bo")
    table.join("Bo")
    assert table.memory("dark-dice", player="Bo") == {"marks": 1}


def test_dark_dice_have_exact_odds():
    # Four throws, of 4, 5, 6 and 7 dice, must all show nothing over 3.
    assert th.roll_odds(4, table=table_of(DarkDice()))[DISASTER] == Fraction(1, 2**22)
    # One die fails. Then the dark die decides if it is at least as high as the other.
    once = th.roll_odds(1, table=table_of(DarkDice(times=1)))
    assert once.tagged("mark") == Fraction(1, 2) * Fraction(21, 36)


def test_an_added_die_can_rescue_a_roll_with_no_dice():
    table = table_of(DarkDice(), ZeroDiceFail())
    assert table.roll(1, cut=1).provisional.outcome is DISASTER
    assert table.choose("dark-dice", rolled=[6, 6]).provisional.outcome is VICTORY


def test_an_offer_can_change_the_verdict_and_be_made_to_another_player():
    def offer(pull, game):
        if not pull.success:
            return [th.Offer("Take the fall", player=p, becomes=SUCCESS) for p in game.players[1:]]

    heard = house(
        offer_on_pull=offer,
        offer_taken=lambda game, offer: game.remember("fell", True, player=offer.player),
    )
    table = table_of(heard)
    offers = table.pull("Ann", drew="2s").offers
    with refused(table, th.InputError, "3 offers are called"):
        table.choose("house")
    assert table.choose(offers[1]).success
    assert table.memory("house", player="Cy") == {"fell": True}


def test_an_offer_can_lower_the_cut_without_a_new_throw():
    push = house(
        offer_on_roll=lambda roll: th.Offer("Push") if roll.cut else None,
        offer_taken=lambda game: game.change_cut(-1),
    )
    table = table_of(push)
    assert table.roll(3, cut=1, rolled=[1, 2, 6]).provisional.outcome is DISASTER
    roll = table.choose("house")
    assert (faces(roll.kept), roll.outcome) == ([1, 2, 6], VICTORY)
    assert (roll.asked_cut, roll.cut) == (1, 0)


def test_a_taken_offer_is_heard_by_its_rule_and_those_that_need_it():
    def listener(name, **declared):
        return house(
            name, offer_taken=lambda game, offer: game.remember("by", offer.player), **declared
        )

    table = table_of(AceRedraw(), listener("friend", needs="ace-redraw"), listener("stranger"))
    table.pull("Bo", drew="2s")
    table.choose("ace-redraw", drew="9s")
    assert (table.memory("friend"), table.memory("stranger")) == ({"by": "Bo"}, {})


def test_a_rule_can_reroll_and_see_the_new_dice():
    def reroll(game, roll):
        game.reroll(roll.dice[:1])
        game.remember("saw", faces(roll.dice))

    table = table_of(house(after_throw=reroll))
    assert faces(table.roll(2, rolled=[4, 1, 6]).dice) == table.memory("house")["saw"] == [4, 6]
    with refused(table, th.WrongDiceError, "Too few dice.*after the first 2") as caught:
        table.roll(2, rolled=[4, 1])
    assert caught.value.missing == 1


def test_a_rule_can_choose_the_deciding_die_and_change_the_outcome():
    lowest = house("lowest", choose_die=lambda roll: roll.kept[0])
    kind = house("kind", judge_roll=lambda die: max(th.Outcome.of(die), STRUGGLE))
    roll = table_of(lowest, kind).roll(2, rolled=[1, 6])
    assert (int(roll.deciding), roll.outcome) == (1, STRUGGLE)


VALUES = [1, True, 1.0, "1", None, [1], (1,), {"b": 1, "a": (True,)}, th.Rank.TWO, th.Suit.CLUBS]


@pytest.mark.parametrize("value", [*VALUES, th.Card.parse("Qh"), VICTORY, SUCCESS, {"card": "x"}])
def test_what_is_remembered_keeps_its_type_through_a_save(value):
    table = table_of(house(set_up=lambda game: game.remember("it", value)))
    kept = th.Table.from_json(table.to_json(), rules=table.rules).memory("house")["it"]
    assert (kept, type(kept)) == (value, type(value))


def test_changing_a_recalled_list_changes_nothing():
    rule = house(
        set_up=lambda game: game.remember("it", [1]),
        after_pull=lambda game: game.recall("it").append(2),
    )
    table = table_of(rule)
    table.pull()
    assert table.memory("house") == {"it": [1]}


def spin_deafly(game):
    for _ in itertools.count():
        with contextlib.suppress(Exception):
            game.roll_die()


def move_then_raise(game):
    game.move("As", th.DISCARDS)
    game.remember("half", "done")
    raise KeyError("oops")


def at_play(answer):
    """An answer that keeps quiet when cards are tried at set-up."""
    return lambda player: answer if player == "Bo" else None


MISBEHAVIOUR = [
    ("after_pull", move_then_raise, "KeyError: 'oops'"),
    ("after_pull", spin_deafly, "never stops"),
    ("after_pull", lambda: "done", "returns None"),
    ("after_pull", lambda game: game.tag("twsit"), "twsit"),
    ("after_pull", lambda game: game.move("As", "dicards"), 'Did you mean "discards"'),
    ("after_pull", lambda game: game.move("red joker", th.DECK), "not one of this game's"),
    ("after_pull", lambda game: game.remember("x", object()), "cannot be remembered"),
    ("after_pull", lambda game: game.remember("x", "x" * 10_001), "over 10,000"),
    ("after_pull", lambda game: game.reroll(), "works only in"),
    ("after_pull", lambda game: game.rule("reseed"), "needs="),
    ("judge_card", at_play(False), "must be a th.Verdict"),
    (
        "judge_card",
        lambda game, card, player: game.verdict_on(card) if player == "Bo" else None,
        "never stops",
    ),
    ("place_card", at_play("bin"), 'No pile is called "bin"'),
    ("offer_on_pull", lambda game: game.roll_die(), "works only in"),
    ("offer_on_pull", lambda: [th.Offer("Left"), th.Offer("Right")], "Give each a name"),
    ("after_pull", lambda game: game.deck.count("hearts"), "function of a card"),
    ("offer_on_pull", lambda: "redraw", "must be a th.Offer"),
    ("offer_on_pull", lambda: itertools.repeat(th.Offer("More")), "more than 200"),
    ("offer_on_pull", lambda: th.Offer("Two\nlines"), "control character"),
    ("offer_on_pull", lambda: th.Offer("Win", becomes=VICTORY), "th.Verdict"),
    ("before_roll", lambda roll: roll.dice, "not thrown yet"),
    ("before_roll", lambda game: game.add_dice(199), "from 0 to 198"),
    ("cut_before_roll", lambda: 2, "from 0 to 1"),
    ("after_throw", lambda game: game.reroll([th.Die(1, sides=4)]), "not one of roll.dice"),
    ("choose_die", lambda: th.Die(1, sides=4), "one of roll.kept"),
    ("judge_roll", lambda: 3, "must be a th.Outcome"),
    ("judge_roll", lambda roll: roll.outcome, "not known yet"),
    ("offer_on_roll", lambda: th.Offer("Again", redraw=True), "Only a pull"),
]


@pytest.mark.parametrize(("hook", "function", "cause"), MISBEHAVIOUR)
def test_a_hook_that_misbehaves_is_named_and_changes_nothing(hook, function, cause):
    table = table_of(house("rogue", **{hook: function}))
    with refused(table, th.HookError, cause) as caught:
        table.pull("Bo") if hook.endswith(("pull", "card")) else table.roll(2, cut=1)
    assert '"rogue"' in str(caught.value)
    assert hook in str(caught.value)


def test_an_offer_that_never_stops_is_cut_off_and_the_player_can_still_stand():
    table = table_of(house(offer_on_pull=lambda: th.Offer("Think it over")))
    table.pull(drew="9s")
    for _ in range(100):
        table.choose("house")
    with refused(table, th.HookError, '"house" never stops in offer_on_pull'):
        table.choose("house")
    assert table.stand().success


def test_a_game_kept_past_its_hook_can_change_nothing():
    kept = []
    table = table_of(house(after_pull=lambda game: kept.append(game)))
    table.pull()
    with refused(table, match="only during the hook"):
        kept[0].move("As", th.OUT_OF_PLAY)


def test_a_hook_that_calls_its_own_table_gets_an_error():
    table = table_of(house(after_pull=lambda: table.roll(1)))
    with refused(table, th.HookError, "its own table"):
        table.pull()
