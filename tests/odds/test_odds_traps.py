"""The ways in which an ordinary rule could make exact odds silently wrong."""

import contextlib
import itertools
import random
import threading
from fractions import Fraction

import pytest

import tenterhooks as th
from support import DISASTER, FAILURE, SUCCESS, VICTORY, house, only, table_of
from tenterhooks_rules import AceRedraw, AceReshuffle, Elimination, Twists

NINE = th.Card.parse("9s")


def failure(*rules, pull=1, **asked):
    return th.pull_odds(pull, table=table_of(*rules), **asked).failure[pull]


def fails_if(test):
    return house("judge", judge_card=lambda card, game: FAILURE if test(card, game) else SUCCESS)


@pytest.mark.parametrize(
    ("test", "cards"),
    [
        (lambda card: card in {NINE}, 1),
        (lambda card: hash(card) == hash(NINE), 1),
        (lambda card: card == NINE, 1),
        (lambda card: card < NINE, 28),
        (lambda card: str(card).endswith("♥"), 13),
        (lambda card: "10" in repr(card), 4),
        (lambda card: f"{card}" == "Q♦", 1),
    ],
)
def test_hashing_comparing_or_printing_a_card_is_a_question_too(test, cards):
    assert failure(fails_if(lambda card, game: test(card))) == Fraction(cards, 52)


def test_a_policy_that_looks_at_the_card_is_exact():
    def hearts_only(pull):
        return pull.offers[0] if str(pull.card).endswith("♥") else None

    assert failure(AceRedraw(), policy=hearts_only) == Fraction(9, 48) + Fraction(3, 48) / 4


@pytest.mark.parametrize("look", [str, lambda pull: pull.events, lambda pull: pull.to_dict()])
def test_a_policy_that_looks_at_events_is_refused(look):
    with pytest.raises(th.OddsError, match="events"):
        th.pull_odds(1, policy=lambda pull: look(pull) and None)


def test_counting_a_pile_is_cheap_and_iterating_asks_about_every_card():
    def spade(card):
        return card.suit is th.Suit.SPADES

    counting = fails_if(lambda card, game: game.pile("discards").count(spade))
    iterating = fails_if(lambda card, game: any(map(spade, game.pile("discards"))))
    assert failure(counting, pull=2) == failure(iterating, pull=2) == Fraction(1, 4)
    assert failure(counting, pull=35) == 1 - th.pull_odds(
        34, table=table_of(counting)
    ).no_failure * Fraction(6, 19)
    with pytest.raises(th.BudgetError, match=r"card by card \(try its count"):
        failure(iterating, pull=35, budget=2_000)


def test_the_first_card_of_a_pile_is_the_same_in_odds_as_in_play():
    lowest = fails_if(lambda card, game: card == next(iter(game.deck)))
    # 5♠ fails while it is the lowest, and is never discarded. Pull 2 is from 3 cards or from 2.
    expected = Fraction(1, 3) * Fraction(1, 3) + Fraction(2, 3) * Fraction(1, 2)
    assert failure(lowest, only("5s 6s 7s"), pull=2) == expected


def test_two_cards_of_one_kind_are_not_independent():
    last = house(
        judge_card=lambda card, game: FAILURE if card.suit is game.recall("suit") else SUCCESS,
        after_pull=lambda game, pull: game.remember("suit", pull.card.suit),
    )
    assert failure(last, pull=2) == Fraction(4, 17)


def test_two_cards_seen_in_one_hook_are_not_independent():
    def two(game):
        first = game.pick(th.DECK)
        game.move(first, th.DISCARDS)
        if game.pick(th.DECK).suit is first.suit:
            game.tag("pair")

    table = table_of(house(tags="pair", before_roll=two))
    assert th.roll_odds(1, table=table).tagged("pair") == Fraction(4, 17)


def test_a_pick_can_find_the_failure_that_was_just_put_back():
    again = house(
        judge_card=lambda game: FAILURE if game.recall("again", True) else SUCCESS,
        after_pull=lambda game, pull: game.remember("again", game.pick(th.DECK) == pull.card),
    )
    assert failure(again, pull=2) == Fraction(1, 52)


def test_hooks_see_dice_sorted_in_play_as_in_odds():
    first = house(judge_roll=lambda roll: th.Outcome.of(roll.dice[0]))
    table = table_of(first)
    assert table.roll(2, rolled=[6, 1]).outcome is DISASTER
    assert th.roll_odds(2, table=table)[VICTORY] == Fraction(1, 36)


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        (lambda card, game: game.player == "Cy", [0, 0, 1, 0, 0, 0, 1]),
        (lambda card, game: game.pull.number in (2, 7), [0, 1, 0, 0, 0, 0, 1]),
    ],
)
def test_a_remembered_step_is_keyed_by_the_player_and_the_number(test, expected):
    # Every card goes back, so that the piles are the same at every pull.
    table = table_of(fails_if(test), house(place_card=lambda: th.DECK))
    assert list(th.pull_odds(7, table=table).failure.values()) == expected


def test_a_remembered_step_is_keyed_by_tags_and_offers_taken():
    def omen(game, pull):
        if pull.taken:
            game.tag("omen")

    doom = house(
        "doom",
        after="omen",
        after_pull=lambda game, pull: game.remember("doomed", "omen" in pull.tags),
        judge_card=lambda game: FAILURE if game.recall("doomed") else None,
    )
    table = table_of(AceRedraw(aces=1), house("omen", tags="omen", after_pull=omen), doom)
    expected = Fraction(12, 51) + Fraction(39, 51) * Fraction(12, 50) ** 2
    assert th.pull_odds(2, table=table).failure[2] == expected


def test_hooks_cannot_read_history():
    table = table_of(house(after_pull=lambda game: game.history))
    with pytest.raises(th.HookError, match="history"):
        table.pull()


def test_1_and_true_stay_apart():
    mixed = house(
        after_pull=lambda game: game.remember("it", True if game.roll_die() == 6 else 1),
        judge_card=lambda game: FAILURE if game.recall("it") is True else SUCCESS,
    )
    assert failure(mixed, pull=2) == Fraction(1, 6)


def test_free_redraws_are_refused_unless_the_policy_declines_them():
    free = house("free", offer_on_pull=lambda: th.Offer("Again", redraw=True))
    with pytest.raises(th.OddsError, match='"free" can be taken over 100 times'):
        failure(free)
    assert failure(free, policy="never") == Fraction(12, 52)


CALLS = itertools.count()


@pytest.mark.parametrize(
    "impure",
    [
        lambda: random.random() < 0.5,
        lambda: random.random() < 1e-9,
        lambda: random.SystemRandom().random() < 0.5,
        lambda: next(CALLS) % 2,
    ],
)
def test_a_rule_that_makes_its_own_luck_is_refused(impure):
    with pytest.raises(th.OddsError, match='pure code, but "judge"'):
        failure(fails_if(lambda card, game: impure()), pull=3)


def test_another_threads_use_of_random_is_not_held_against_a_rule():
    stop = threading.Event()

    def chatter():
        while not stop.wait(0.001):
            random.random()

    thread = threading.Thread(target=chatter)
    thread.start()
    try:
        assert th.pull_odds(35).failure[1] == Fraction(1, 16)
    finally:
        stop.set()
        thread.join()


def test_a_rule_that_swallows_every_exception_is_still_exact():
    def test(card, game):
        with contextlib.suppress(BaseException):
            return NINE in game.pile(th.DISCARDS)

    assert failure(fails_if(test), pull=2) == Fraction(1, 52)


def test_an_error_for_a_card_that_cannot_be_there_is_no_error():
    def spent(card, why):
        if why is th.Why.SPENT:
            return {th.Rank.ACE: th.OUT_OF_PLAY}[card.rank]

    assert failure(AceRedraw(), house(place_card=spent)) == Fraction(1, 16)


def test_an_error_that_play_could_meet_is_raised():
    with pytest.raises(th.HookError, match="ZeroDivisionError"):
        failure(house(after_pull=lambda pull: 1 / (pull.card.rank - 9) and None), pull=2)


def test_a_deck_that_may_run_out_is_refused():
    with pytest.raises(th.OddsError, match=r"pull 3.*deck is empty"):
        failure(only("9s 9h"), pull=3)


def test_a_game_over_the_budget_is_refused_with_its_cause():
    table = table_of(AceRedraw(personal=True), AceReshuffle(), players=8)
    with pytest.raises(th.BudgetError, match=r'own "aces" piles.*simulate_pulls'):
        th.pull_odds(350, table=table)
    with pytest.raises(th.BudgetError, match=r"dice one by one.*simulate_rolls"):
        th.roll_odds(100, table=table_of(Twists()))


def test_the_caller_can_raise_the_budget():
    table = table_of(AceRedraw(personal=True), players=8)
    with pytest.raises(th.BudgetError):
        th.pull_odds(10, table=table, budget=200)
    assert th.pull_odds(10, table=table, budget=5_000).failure[1] == Fraction(12, 44) ** 2


def test_odds_in_which_a_waiting_player_goes_out_leave_them_at_the_real_table():
    table = table_of(AceRedraw(), Elimination(), players=["Ann", "Bo"])
    table.pull(drew="2s")
    survivors = th.at_end(lambda table: len(table.players))
    assert th.odds(survivors, over=1, table=table, policy="never").mean == 1
    table.choose("ace-redraw", drew="9s")
    assert table.players == ("Ann", "Bo")


def test_a_throw_has_no_index_in_odds_as_it_has_none_in_play():
    rule = house(before_pull=lambda game: game.remember("face", game.roll_dice(2)[0].face))
    with pytest.raises(th.HookError, match="not subscriptable"):
        table_of(rule).pull()
    with pytest.raises(th.HookError, match="not subscriptable"):
        failure(rule)


def test_a_deed_that_moves_a_whole_pile_is_skipped_if_its_first_pull_is_refused():
    def sweep_and_pull(game):
        game.move_all(th.DECK, th.DISCARDS)
        game.make_pull()

    rule = house(
        offer_deed=lambda: th.Offer("Do"),
        do_deed=sweep_and_pull,
        before_pull=lambda game: game.refuse("No pulls."),
    )
    deck = th.at_end(lambda table: len(table.deck))
    odds = th.odds(deck, over="do house; roll 1", table=table_of(rule))
    assert (odds.skipped, odds.mean) == (1, 52)


def test_a_deed_may_refuse_after_several_of_its_pulls_were_refused():
    def try_everyone(game):
        game.remember("tried", True)
        for player in game.players:
            game.remember("last", player)
            with contextlib.suppress(th.RefusedError):
                game.make_pull(player)
        game.refuse("Everyone is too tired.")

    rule = house(
        offer_deed=lambda: th.Offer("Do"),
        do_deed=try_everyone,
        before_pull=lambda game: game.refuse("Too tired."),
    )
    kept = th.at_end(lambda table: len(table.memory("house")))
    odds = th.odds(kept, over="do house; roll 1", table=table_of(rule))
    assert (odds.skipped, odds.mean) == (1, 0)


def test_a_deed_may_catch_a_pull_with_nobody_left_to_make_it():
    def pull_twice(game):
        with contextlib.suppress(th.IllegalActionError):
            game.make_pull()
            game.make_pull()

    rule = house(offer_deed=lambda: th.Offer("Do", player=th.HOST), do_deed=pull_twice)
    table = table_of(rule, Elimination(), players=["Ann"])
    pulls = th.total(lambda deed: len(deed.results))
    assert th.odds(pulls, over="do house", table=table).mean == 1 + Fraction(40, 52)


def test_a_player_who_is_out_has_no_odds_for_a_plain_roll():
    table = table_of(Elimination(), players=["Ann", "Bo"])
    table.pull("Bo", drew="2s")
    with pytest.raises(th.RefusedError, match="Nobody who could make the call is seated"):
        th.roll_odds(2, player="Bo", table=table)


def test_a_constant_object_is_not_taken_for_state():
    class Weapon:
        def __init__(self, bonus):
            self.bonus = bonus

    sword = Weapon(1)
    armed = th.Rules(house(before_roll=lambda game: game.add_dice(sword.bonus)))
    assert th.roll_odds(1, rules=armed).success == Fraction(3, 4)
