"""A table as a host uses it: input, waiting results, undo, history and threads."""

import copy
import json
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest

import tenterhooks as th
from support import FIFTY_TWO, NAMES, house, only, refused, spelt, table_of
from tenterhooks_dark_dice import DarkDice
from tenterhooks_rules import AceRedraw, AceReshuffle, Reseed, Twists

BAD_COUNTS = [-1, "4", True, 4.0, 101, None, pytest.param(10**5000, id="huge")]


@pytest.mark.parametrize("bad", BAD_COUNTS)
def test_a_bad_pool_or_cut_is_refused(bad):
    table = th.Table()
    with refused(table, TypeError if type(bad) is not int else ValueError, "A pool"):
        table.roll(bad)
    with refused(table, ValueError, "Cut"):
        table.roll(4, cut=bad)


@pytest.mark.parametrize(
    ("players", "message"),
    [
        ("Ann", r'such as \["Ann"\]'),
        (["Ann", "Ann"], 'Two players are called "Ann"'),
        (-1, "from 0 to 100"),
        (10**9, "from 0 to 100"),
        (True, "whole number"),
        ({"Ann", "Bo"}, "must be a list"),
        (map(str, range(10**9)), "at most 100"),
        ([7], "must be text"),
        ([" \u200b"], "blank"),
        (["x" * 101], "over 100"),
        *(([f"Ann{char}"], "control character") for char in "\n\0\x1b\x85\u2028\u202e\ud800"),
    ],
)
def test_bad_players_are_refused(players, message):
    with pytest.raises(th.InputError, match=message):
        th.Table(players=players)


def test_names_in_any_script_are_kept_as_given():
    names = ["李", "👩\u200d🚀", "می\u200cخواهم", "a:b", "O'Neil {0} %s"]
    table = th.Table.from_json(table_of(AceRedraw(personal=True), players=names).to_json())
    assert table.players == tuple(names)
    assert str(table.pull(names[-1], drew="9s")) == "O'Neil {0} %s pulls 9♠: success."


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda table: table.pull("Anne"), 'Did you mean "Ann"'),
        (lambda table: table.roll(1, player="Zed"), "No player"),
        (lambda table: table.leave("Zed"), "No player"),
        (lambda table: table.join("Ann"), "Two players"),
        (lambda table: table.pull(drew="As"), 'A♠ is not in the deck: it is in the pile "aces"'),
        (lambda table: table.pull(drew="11h"), "not a card"),
        (lambda table: table.pull(drew=10), "must be a Card"),
        (lambda table: table.pull(drew="joker"), "not one of this game's cards"),
        (lambda table: table.roll(3, rolled=[1, 2]), "Too few dice"),
        (lambda table: table.roll(1, rolled=[1, 2]), "Too many dice"),
        (lambda table: table.roll(0, rolled=[6]), "throws none"),
        (lambda table: table.roll(1, rolled=[9]), "from 1 to 6, not 9"),
        (lambda table: table.roll(1, rolled=["6"]), "whole number"),
        (lambda table: table.roll(1, rolled=[True]), "whole number"),
        (lambda table: table.roll(2, rolled="66"), "must be a list"),
        (lambda table: table.roll(1, rolled=[th.Die(7, sides=8)]), "no d8"),
        (lambda table: table.choose("ace-redraw"), "no result is waiting"),
        (lambda table: table.stand(), "No result is waiting"),
        (lambda table: table.undo(), "Nothing is left to undo"),
        (lambda table: table.piles["dicards"], 'Did you mean "discards"'),
        (lambda table: table.memory("reseed"), "No rule that is on"),
    ],
)
def test_a_bad_call_says_why_and_changes_nothing(call, message):
    table = th.Table(players=NAMES)
    with refused(table, match=message):
        call(table)


def test_an_accent_matches_however_the_keyboard_composes_it():
    table = table_of(players=["Zo\u00eb"])
    assert table.pull("Zoe\u0308").player == "Zo\u00eb"
    with refused(table, match="Two players"):
        table.join("Zoe\u0308")


def test_the_last_player_cannot_leave_and_a_full_table_seats_no_more():
    with refused(table := table_of(players=100), match="full"):
        table.join("Ann")


@pytest.mark.parametrize(
    "spelling",
    [
        *("10h", "TH", "th", "10♥", "10♡", "10♥\ufe0f", "10❤\ufe0f", " 10 h ", "♥10"),
        *("ten of hearts", "Ten Of  Hearts", "10 of heart", "１０\u00a0ｈ"),
    ],
)
def test_a_card_is_read_as_people_type_it(spelling):
    assert table_of().pull(drew=spelling).card == th.Card(th.Rank.TEN, th.Suit.HEARTS)


def test_every_card_reads_back_from_its_name_in_words_and_in_symbols():
    for card in table_of().deck:
        assert th.Card.parse(str(card)) == card
        assert th.Card.parse(f"{card.rank.name} of {card.suit.name}") == card


@pytest.mark.parametrize("spelling", ["", "10", "h", "1h", "10x", "10h 9s", "ace of", "h" * 999])
def test_what_is_not_a_card_is_an_error_even_for_in(spelling):
    with pytest.raises(th.InputError, match="not a card"):
        spelling in table_of().deck  # noqa: B015


def test_dice_that_say_what_they_are_may_be_typed_in_any_order():
    table = table_of(house(before_roll=lambda game: game.add_dice(sides=8)))
    assert spelt(table.roll(1, rolled=[th.Die(2, sides=8), 5]).dice) == ["2(d8)", "5"]


@pytest.mark.parametrize("ace", ["A♠", "A♥", "A♦", "A♣"])
def test_whichever_real_ace_is_shuffled_in_can_be_redrawn(ace):
    table = table_of(AceRedraw(), AceReshuffle())
    table.pull(drew="2s")
    assert str(table.choose("ace-redraw", drew=ace)).count(ace) == 2


@pytest.mark.parametrize("card", ["9♠", "9♥"])
def test_a_card_burnt_before_a_real_redraw_is_not_the_one_drawn(card):
    def burn(game):
        game.move_random(1, th.DECK, th.DISCARDS, where=lambda card: card.rank == 9)

    table = table_of(AceRedraw(), only("2s 9s 9h"), house(needs="ace-redraw", offer_taken=burn))
    table.pull(drew="2s")
    assert str(table.choose("ace-redraw", drew=card).card) == card


def test_a_card_typed_for_a_choice_that_draws_none_is_refused():
    table = table_of(DarkDice())
    table.roll(1)
    with refused(table, match="draws no card"):
        table.choose("dark-dice", drew="9s")


@pytest.mark.parametrize(
    "call",
    [
        *(lambda table, pull: pull.success, lambda table, pull: pull.verdict),
        *(lambda table, pull: bool(pull), lambda table, pull: table.pull()),
        *(lambda table, pull: table.roll(1), lambda table, pull: table.join("Ed")),
        lambda table, pull: table.leave("Ann"),
    ],
)
def test_while_a_pull_waits_nothing_treats_it_as_over(call):
    table = table_of(AceRedraw())
    pull = table.pull(drew="2s")
    with refused(table, th.PendingError):
        call(table, pull)


@pytest.mark.parametrize("name", ["outcome", "success", "trouble"])
def test_a_roll_waits_as_a_pull_does(name):
    roll = table_of(DarkDice()).roll(1, rolled=[4])
    with pytest.raises(th.PendingError):
        getattr(roll, name)
    assert getattr(roll.provisional, name)


def test_a_result_that_stands_is_still_not_a_bool():
    with pytest.raises(th.InputTypeError, match="success"):
        bool(th.roll(1))


def test_table_pending_is_the_waiting_result_and_can_be_tested():
    table = table_of(AceRedraw())
    assert table.pending is None
    pull = table.pull(drew="2s")
    assert table.pending
    assert table.pending == pull


@pytest.mark.parametrize("how", [lambda offer: offer, lambda offer: offer.id])
@pytest.mark.parametrize("end", [th.Table.stand, th.Table.undo])
def test_a_stale_offer_spends_nothing(how, end):
    table = table_of(AceRedraw())
    (old,) = table.pull("Ann", drew="2s").offers
    end(table)
    (new,) = table.pull("Ann", drew="2s").offers
    with refused(table, th.StaleOfferError):
        table.choose(how(old))
    assert table.choose(how(new), drew="9s").success


def test_another_tables_offer_is_stale():
    table = table_of(AceRedraw(), seed=1)
    table.pull(drew="2s")
    with refused(table, th.StaleOfferError):
        table.choose(table_of(AceRedraw(), seed=2).pull(drew="2s").offers[0].id)


def test_a_roll_is_one_line_that_tells_removed_dice_from_low_ones():
    roll = table_of(Twists()).roll(4, cut=1, player="Bo", rolled=[4, 6, 4, 1])
    assert str(roll) == "Bo rolls 4 dice at Cut 1: [1 4 4], cut [6]: Struggle, twist."
    assert json.loads(json.dumps(roll.to_dict())) == roll.to_dict()


def test_following_the_events_keeps_real_cards_in_step():
    table = th.Table(
        th.Rules.from_dict({"rules": {"ace-redraw": {}, "reseed": {}, "restack": {}}}), seed=3
    )
    real = {card: name for name, pile in table.piles.items() for card in pile}
    for _ in range(40):
        pull = table.pull()
        for event in (table.choose("ace-redraw") if pull.pending else pull).events:
            for card in event.cards if event.to_pile else ():
                assert real[card] == event.from_pile
                real[card] = event.to_pile
    assert real == {card: name for name, pile in table.piles.items() for card in pile}


def test_undo_goes_20_calls_deep_across_saves():
    table, seen = th.Table(seed=5), []
    for call in range(30):
        seen.append((table.piles, table.history, table.pending, table.players))
        if table.pending:
            table.choose("ace-redraw")
        else:
            [table.pull, lambda: table.roll(3), table.pull, lambda: table.join(f"P{len(seen)}")][
                call % 4
            ]()
    for expected in seen[:-21:-1]:
        table = th.Table.from_json(table.to_json())
        table.undo()
        assert (table.piles, table.history, table.pending, table.players) == expected
    with refused(table, match="20 steps"):
        table.undo()


def undone(table, player):
    """Roll, take it back, and return the dice that were seen."""
    dice = table.roll(30, player=player).dice
    table.undo()
    return dice


@pytest.mark.parametrize("seed", range(5))
def test_a_choice_that_is_taken_again_gets_the_same_card(seed):
    table = table_of(AceRedraw(), seed=seed)
    table.pull("Ann")
    table.undo()
    table.pull("Bo", drew="2s")
    first = table.choose("ace-redraw").card
    table.undo()
    assert table.choose("ace-redraw").card == first


def test_the_seed_shows_nowhere_but_in_the_save():
    table = th.Table(seed="open sesame")
    pull = table.pull(drew="2s")
    shown = [table, pull, pull.events, pull.to_dict(), table.piles, table.rules]
    shown += [table.stand(), table.history, th.pull_odds(1, table=table)]
    assert not any("sesame" in str(thing) + repr(thing) for thing in shown)
    assert json.loads(table.to_json())["seed"] == "open sesame"
    with pytest.raises(th.InputError) as caught:
        th.Table(seed="open\nsesame")
    assert "sesame" not in str(caught.value)


def test_the_default_seed_is_128_random_bits():
    seeds = {json.loads(th.Table().to_json())["seed"] for _ in range(5)}
    assert [len(bytes.fromhex(seed)) for seed in seeds] == [16] * 5


@pytest.mark.parametrize("limit", [0, 3])
def test_a_host_can_bound_the_history_and_undo_brings_it_back(limit):
    table = th.Table(history_limit=limit)
    rolls = [table.roll(1) for _ in range(100)]
    assert table.history == tuple(rolls[100 - limit :])
    table = th.Table.from_json(table.to_json())
    for _ in range(20):
        table.undo()
    assert table.history == tuple(rolls[80 - limit : 80])


def test_lowering_the_history_limit_shrinks_the_save():
    table = th.Table()
    for _ in range(200):
        table.roll(1)
    table.history_limit = 5
    assert len(json.loads(table.to_json())["history"]) == 25


def test_one_table_is_safe_from_many_threads():
    def act(table, count):
        for _ in range(count):
            table.pull()
            table.roll(2)
        return th.Table.from_json(table.to_json())

    shared, alone = table_of(Reseed()), table_of(Reseed())
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(act, [shared] * 8, [50] * 8))
    finally:
        sys.setswitchinterval(interval)
    act(alone, 400)
    assert set(shared.history) == set(alone.history)
    assert sorted(spelt(card for pile in shared.piles.values() for card in pile)) == sorted(
        FIFTY_TWO
    )


def test_one_set_of_rules_serves_many_tables_at_once():
    rules = th.Rules(Reseed())

    def game(seed):
        table = th.Table(rules, seed=seed)
        return [table.pull() for _ in range(30)]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(game, range(16))) == list(map(game, range(16)))


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_tables_and_rules_pickle_and_copy(clone):
    table = table_of(AceRedraw(), Reseed(every=1), fail_on=5)
    table.pull(drew="2s")
    twin = clone(table)
    assert clone(table.rules) == twin.rules == table.rules
    chosen = twin.choose("ace-redraw")
    assert table.pending
    assert table.choose("ace-redraw") == chosen == clone(chosen)


class Index:
    """An integer in the way that operator.index asks for, and in no other."""

    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


@pytest.mark.parametrize("integer", [numpy.int64, numpy.uint8, Index])
def test_any_kind_of_integer_plays_the_same_game_as_an_int(integer):
    def game(n):
        def change(game):
            game.add_dice(n(2), sides=n(8))
            game.remove_dice(n(1))
            game.change_cut(n(1))

        fresh = th.FreshDice(n(2), cut=n(1))
        rule = house(before_roll=change, no_dice=lambda: fresh)
        rules = th.Rules(rule, Reseed(every=n(2)), fail_on=n(3))
        table = th.Table(rules, players=n(3), seed=n(7), history_limit=n(9))
        table.roll(n(4), cut=n(1))
        table.roll(th.Pool(skill=n(2)), cut=th.Cut(n(9)), rolled=[n(3), th.Die(n(4), sides=n(6))])
        odds = th.simulate_pulls(n(2), table=table, games=n(5), seed=n(1))
        failures = th.odds(th.total(lambda pull: not pull.success), over=n(2), table=table)
        results = [result.to_dict() for result in table.log]
        return table.to_json(), json.dumps([results, odds.to_dict(), failures.to_dict()])

    assert game(integer) == game(int)


@pytest.mark.parametrize("value", [True, numpy.bool_(True), 2.0, numpy.float64(2)])
def test_a_bool_or_a_float_is_no_integer(value):
    for make in (th.roll, lambda n: th.Rules(fail_on=n), lambda n: th.Table(seed=n)):
        with pytest.raises(th.InputTypeError, match="whole number"):
            make(value)
