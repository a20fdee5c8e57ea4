"""Best play sees what a spectator sees: no less, and no more."""

from fractions import Fraction

import pytest

import tenterhooks as th
from support import house, table_of
from tenterhooks_rules import AceRedraw

WINS = th.total(lambda result: "won" in result.tags)


def deed(do_deed, name="house", **declared):
    return house(name, tags="won", offer_deed=lambda: th.Offer("Do"), do_deed=do_deed, **declared)


def best(*rules, over="do house"):
    return th.odds(WINS, over=over, rules=th.Rules(*rules), policy="highest").mean


def cannot_see():
    return pytest.raises(th.OddsError, match="what the players cannot see")


def is_high(die):
    return die.face >= 4


@pytest.mark.parametrize("counts_first", [False, True])
def test_it_sees_the_dice_of_a_deeds_roll(counts_first):
    def keep_or_again(game):
        roll = game.make_roll(4)
        if counts_first:
            roll.count(is_high)
        if game.ask("Keep them?", ["keep", "again"]) == "again":
            roll = game.make_roll(4)
        if roll.count(is_high) >= 3:
            game.tag("won")

    assert best(deed(keep_or_again)) == Fraction(5, 16) + Fraction(11, 16) * Fraction(5, 16)


def test_it_sees_those_dice_when_the_choice_is_the_rolls_own():
    def roll(game):
        if game.make_roll(4).count(is_high) >= 3:
            game.tag("won")

    reroll = house(
        "reroll",
        offer_on_roll=lambda roll: None if roll.taken else th.Offer("Again"),
        offer_taken=lambda game: game.reroll(),
    )
    assert best(deed(roll), reroll) == Fraction(135, 256)


def toss_then_pull(game):
    coin = game.roll_die(2)
    if bool(game.make_pull().taken) == (coin == 1):
        game.tag("won")


def test_an_untold_die_stays_unseen_in_a_deeds_pull():
    with cannot_see():
        best(deed(toss_then_pull), AceRedraw())


def test_an_untold_die_stays_unseen_at_a_table_that_waits():
    table = table_of(deed(toss_then_pull), AceRedraw())
    table.do("house", drew="2s")
    for ask in (th.odds, th.advise):
        with cannot_see():
            ask(WINS, over=[], table=table, policy="highest")


def guess(game, coin):
    if game.ask("Which?", ["1", "2"]) == str(coin):
        game.tag("won")


def test_a_die_that_has_been_told_is_seen_at_a_table_that_waits():
    def tell(game):
        game.announce(f"It is {(coin := game.roll_die(2))}")
        guess(game, coin)

    table = table_of(deed(tell))
    told = str(table.do("house"))
    advice = th.advise(WINS, over=[], table=table, policy="highest")
    assert {f"It is {offer.name}" in told: mean for offer, mean in advice.items()} == {
        True: 1,
        False: 0,
    }


def test_a_sum_that_has_been_told_does_not_tell_its_parts():
    def tell(game):
        first, second = game.roll_die(2), game.roll_die(2)
        game.announce(f"They make {first + second}")
        guess(game, first)

    table = table_of(deed(tell))
    table.do("house", rolled=[1, 2])
    with cannot_see():
        th.advise(WINS, over=[], table=table, policy="highest")


def toss_or_guess(game):
    if (coin := game.recall("coin")) is None:
        game.remember("coin", game.roll_die(2))
    else:
        guess(game, coin)


def test_an_untold_die_stays_unseen_in_a_key_that_is_not_shown():
    twice = ["do house"] * 2
    assert best(deed(toss_or_guess, shows="coin"), over=twice) == 1
    with cannot_see():
        best(deed(toss_or_guess), over=twice)
    table = table_of(deed(toss_or_guess))
    table.history_limit = 0
    table.do("house")
    table = th.Table.from_json(table.to_json(), rules=table.rules)
    with cannot_see():
        th.odds(WINS, over="do house", table=table, policy="highest")


def test_an_untold_die_stays_unseen_in_another_rules_memory():
    tosser = deed(lambda game: game.remember("coin", game.roll_die(2)), "tosser", shares="coin")
    copier = deed(
        lambda game: game.remember("copy", game.recall("coin", rule="tosser")),
        "copier",
        needs="tosser",
        shares="copy",
    )
    guesser = deed(lambda game: guess(game, game.recall("copy", rule="copier")), needs="copier")
    with cannot_see():
        best(tosser, copier, guesser, over="do tosser; do copier; do house")


def test_an_untold_die_that_does_not_bear_on_the_choice_is_no_bar():
    def toss_then_choose(game):
        coin = game.roll_die(2)
        if game.ask("Try?", ["no", "yes"]) == "yes" and coin == 1:
            game.tag("won")

    assert best(deed(toss_then_choose)) == Fraction(1, 2)


def test_it_does_not_see_an_earlier_die_that_a_waiting_hook_has_recalled():
    def hide_or_guess(game):
        if (coin := game.recall("coin")) is None:
            game.remember("coin", game.roll_die(2))
        elif game.ask("Which?", ["1", "2"]) == str(coin):
            game.tag("won")

    table = table_of(deed(hide_or_guess))
    table.do("house")
    table.do("house")
    with cannot_see():
        th.advise(WINS, over=[], table=table, policy="highest")


def test_it_does_not_see_a_die_through_how_a_card_would_be_judged():
    curse = house(
        "curse",
        set_up=lambda game: game.remember("coin", game.roll_die(2)),
        judge_card=lambda game: th.Verdict.FAILURE if game.recall("coin") == 1 else None,
    )

    def note_or_guess(game):
        if (verdict := game.recall("verdict")) is None:
            game.remember("verdict", game.verdict_on("9s"))
        elif game.ask("Which?", ["success", "failure"]) == verdict:
            game.tag("won")

    with cannot_see():
        best(curse, deed(note_or_guess), over="2x do house")


def test_a_deed_may_ask_more_often_than_offers_may_be_taken():
    def ask_120_times(game):
        if all(game.ask("More?", ["no", "yes"]) == "yes" for _ in range(120)):
            game.tag("won")

    assert best(deed(ask_120_times)) == 1


def test_it_does_not_see_which_face_down_card_is_shuffled_back():
    def keep_one(game):
        for _ in range(2):
            game.make_pull()
        game.move_random(1, "pocket", th.DECK)
        is_high = game.ask("Is the other high?", ["yes", "no"]) == "yes"
        if is_high == bool(game.pile("pocket").count(lambda card: card.rank > 8)):
            game.tag("won")

    with cannot_see():
        best(deed(keep_one, piles="pocket", place_card=lambda: "pocket"))


def test_it_does_not_see_a_die_in_a_private_prompt():
    def bluff(game):
        coin = game.roll_die(2)
        game.ask(f"You rolled {coin}. Claim?", ["high", "low"])
        if game.ask("Guess it", ["1", "2"], player=game.players[1]) == str(coin):
            game.tag("won")

    assert best(deed(bluff)) == 1
    with cannot_see():
        best(deed(bluff, hides="note"))


def test_a_judge_whose_die_is_shown_does_not_make_other_rules_keys_secret():
    storm = house(
        "storm",
        shows="storm",
        set_up=lambda game: game.remember("storm", game.roll_die(2)),
        judge_card=lambda game: th.Verdict.FAILURE if game.recall("storm") == 3 else None,
    )
    count = house(after_pull=lambda game: game.remember("pulls", game.recall("pulls", 0) + 1))
    table = table_of(storm, count)
    table.pull(drew="2s")
    failures = th.total(lambda pull: not pull.success)
    assert th.odds(failures, over=1, table=table, policy="lowest").mean == Fraction(12, 52)


def test_it_sees_an_open_rules_offer_beside_a_rule_that_keeps_secrets():
    bet = house(
        tags="won",
        before_pull=lambda game: game.remember("coin", game.roll_die(2)),
        offer_on_pull=lambda game, pull: (
            None if pull.taken else th.Offer(f"Bet (the coin shows {game.recall('coin')})")
        ),
        after_pull=lambda game, pull: (
            game.tag("won") if bool(pull.taken) == (game.recall("coin") == 1) else None
        ),
    )
    assert best(bet, house("clock", hides="time"), over=1) == 1


@pytest.mark.parametrize("face", [1, 2])
def test_it_does_not_see_a_die_in_whether_a_key_is_set(face):
    def hide(game):
        if game.roll_die(2) == 1:
            game.remember("is-one", True)

    def guess(game):
        if (game.ask("Which?", ["1", "2"]) == "1") == game.recall("is-one", False):
            game.tag("won")

    table = table_of(deed(guess, before_pull=hide))
    table.pull(rolled=[face])
    with cannot_see():
        th.odds(WINS, over="do house", table=table, policy="highest")


def test_it_sees_a_die_that_a_deed_announces_before_a_pull_and_asks_about_afterwards():
    def tell_pull_and_ask(game):
        game.announce(f"The coin shows {(coin := game.roll_die(2))}")
        game.make_pull()
        if game.ask("Which?", ["1", "2"]) == str(coin):
            game.tag("won")

    assert best(deed(tell_pull_and_ask)) == 1
