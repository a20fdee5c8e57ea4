"""A table with real cards or dice waits for them."""

import copy
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import brute_force
import tenterhooks as th
from support import FIFTY_TWO, examples, faces, house, refused, spelt, table_of
from tenterhooks_rules import AceRedraw, AceReshuffle, Reseed, Restack
from thorns import Thorns
from waiting_rules import CALLS, PLAYERS, waiting_rules


def real_table(*rules, real=("cards", "dice"), seed=1):
    return th.Table(th.Rules(*rules), players=["Ann", "Bo"], seed=seed, real=real)


def reopened(table):
    return th.Table.from_json(table.to_json(), rules=table.rules)


def deed(do_deed, **declared):
    return house("deed", offer_deed=lambda: th.Offer("Do"), do_deed=do_deed, **declared)


def pull_twice(game):
    game.make_pull()
    game.make_pull()


def test_a_pull_waits_for_its_card():
    table = real_table(AceRedraw(), real="cards")
    pull = table.pull()
    assert (pull.pending, pull.prompt, table.real) == (True, "Draw a card.", ("cards",))
    assert (pull.needs.cards, pull.needs.dice) == (1, ())
    assert spelt(pull.needs.among) == [card for card in FIFTY_TWO if card not in ("A♠", "A♥")]
    assert [(offer.name, offer.player) for offer in pull.offers] == [("random", th.HOST)]
    pull = reopened(table).enter("9s")
    assert (str(pull), pull.needs, pull.taken) == ("Ann pulls 9♠: success.", None, ())
    assert pull.events == table_of(AceRedraw()).pull(drew="9s").events


def test_a_roll_waits_for_its_pool_and_then_for_its_dice_aside():
    table = real_table(Thorns())
    needs = table.roll(4, cut=2, options={"thorns": 1}).needs
    assert (needs.cards, [(die.sides, die.label) for die in needs.dice]) == (0, [(6, "")] * 4)
    roll = table.enter(3, 4, 4, 6)
    assert roll.to_dict()["needs"]["dice"] == [{"sides": 8, "label": "thorn"}]
    roll = reopened(table).enter(2)
    assert (faces(roll.kept), faces(roll.aside), roll.outcome.name) == ([3, 4], [2], "STRUGGLE")


def test_only_what_is_real_waits():
    assert not real_table(real="dice").pull().pending
    assert not real_table(real="cards").roll(3).pending


def test_random_leaves_just_that_card_to_the_seed():
    table, seeded = real_table(), real_table(real=())
    for _ in range(3):
        assert table.pull().pending
        assert table.choose("random").card == seeded.pull().card


@pytest.mark.parametrize(
    ("came_up", "fault"),
    [
        (["As"], 'A♠ is not in the deck: it is in the pile "aces"'),
        (["red joker"], "not one of this game's cards"),
        (["9s", "8s"], "no more cards"),
        ([4], "A card must be"),
        ([], "Say what came up"),
    ],
)
def test_a_card_that_cannot_be_there_is_refused_and_the_table_goes_on_waiting(came_up, fault):
    table = real_table(AceRedraw())
    table.pull()
    with refused(table, match=fault):
        table.enter(*came_up)
    assert table.enter("9s").success


@pytest.mark.parametrize(
    ("came_up", "fault"),
    [([1], "Too few dice"), ([1, 2, 3], "Too many"), ([1, 7], "not 7"), (["9s", 1], 'not "9s"')],
)
def test_the_wrong_dice_are_refused_and_the_table_goes_on_waiting(came_up, fault):
    table = real_table()
    table.roll(2)
    with refused(table, th.WrongDiceError, fault):
        table.enter(*came_up)
    assert faces(table.enter(6, 1).dice) == [1, 6]


def test_nothing_else_can_be_done_meanwhile_and_nothing_entered_otherwise():
    table = real_table(AceRedraw())
    with refused(table, th.StaleOfferError):
        table.enter("9s")
    pull = table.pull()
    with refused(table, th.PendingError, r"enter\(\) with a card"):
        table.pull()
    with pytest.raises(th.PendingError, match="waits for a card"):
        bool(pull.success)
    with refused(table, th.IllegalActionError):
        table.stand()
    with refused(table, th.IllegalActionError, "for the host"):
        table.choose("random", by="Ann")
    table.enter("2s")
    with refused(table, th.StaleOfferError):
        table.enter("9s")


def test_pre_pulls_are_dealt_off_the_top():
    table = th.Table(th.Rules.preset("dread"), players=5, real="cards")
    table.pull(drew="2s")
    needs = table.stand().needs
    assert (needs.cards, len(needs.among), "2♥" in spelt(needs.among)) == (3, 40, False)
    for came_up, fault in (
        (["5s", "6s"], "Too few cards"),
        (["5s", "6s", "5s"], "5♠ is given twice"),
        (["5s", "6s", "2h"], "2♥ cannot be taken here"),
    ):
        with refused(table, match=fault):
            table.enter(*came_up)
    assert not table.enter("7s", "5s", "6s").pending
    assert spelt(table.piles["discards"]) == ["5♠", "6♠", "7♠"]


def test_set_up_and_other_piles_are_left_to_the_table():
    table = th.Table(th.Rules.preset("dread").plus(Reseed(cards=1, every=1)), real="cards")
    assert not table.pull(drew="2s").needs
    assert table.choose("ace-redraw").needs.cards == 1
    assert len(table.piles["aces"]) == 7
    assert not table.enter(max(table.deck)).pending
    assert not table.reset().pending


def test_a_rules_own_dice_and_picks_wait_even_if_it_catches_everything():
    def peek(game):
        for take in (lambda: game.pick(th.DECK).rank, lambda: game.roll_die(8)):
            try:
                game.report("n", int(take()))
            except BaseException:
                game.report("n", 100)

    table = real_table(deed(peek, reports="n"))
    assert table.do("deed").needs.cards == 1
    assert table.enter("Ks").prompt == "Throw 1 d8 (deed)."
    with refused(table, th.WrongDiceError):
        table.enter(9)
    assert table.enter(7).reports == {"n": 13 + 7}


def test_cards_given_early_are_answers_and_the_table_waits_for_any_more():
    table = real_table(deed(pull_twice))
    assert table.do("deed", drew="9s").needs.cards == 1
    assert spelt(pull.card for pull in table.enter("8s").results) == ["9♠", "8♠"]
    table = real_table(real=())
    table.pull(drew="9s")
    assert (table.real, table.pull().pending) == ((), False)


@pytest.mark.parametrize("seed", range(20))
def test_a_typed_card_may_be_one_that_a_failure_has_shuffled_back(seed):
    table = table_of(Restack(pre_pulls=30), deed(pull_twice), seed=seed)
    table.move("9c", th.DISCARDS)
    assert spelt(pull.card for pull in table.do("deed", drew=["2s", "9c"]).results) == ["2♠", "9♣"]


@pytest.mark.parametrize("seed", range(8))
def test_a_card_that_is_refused_is_said_to_be_where_the_table_shows_it(seed):
    table = th.Table(th.Rules.preset("dread"), seed=seed)
    table.pull(drew="2s")
    with refused(table, match='K♠ is not in the deck: it is in the pile "aces"'):
        table.choose("ace-redraw", drew="ks")
    table = table_of(AceRedraw(), AceReshuffle(), seed=seed)
    table.pull(drew="2s")
    assert table.choose("ace-redraw", drew="Ah").success


def test_the_setting_is_saved_and_undo_leaves_it_alone():
    table = table_of()
    table.pull()
    revision, table.real = table.revision, ["dice", "cards"]
    table.undo()
    assert (reopened(table).real, table.revision) == (("cards", "dice"), revision + 2)
    for wrong in ("card", True, ["cards", "off"]):
        with refused(table, th.InputError):
            table.real = wrong


def test_a_wait_outlasts_the_setting_and_later_draws_follow_the_new_one():
    table = real_table(deed(pull_twice))
    table.do("deed")
    table.real = ()
    done = reopened(table).enter("9s")
    assert (done.pending, str(done.results[0].card)) == (False, "9♠")


def test_an_undo_goes_back_to_the_wait():
    table = real_table()
    table.pull()
    table.enter("9s")
    table.undo()
    assert (table.pending.needs.cards, "9s" in table.deck) == (1, True)


def test_odds_from_a_wait_treat_the_card_or_dice_as_not_yet_drawn():
    table = real_table()
    table.pull()
    assert th.pull_odds(1, table=table).failure[1] == Fraction(12, 52)
    table.undo()
    table.roll(2)
    assert th.roll_odds(table=table).success == Fraction(3, 4)


def answer_at_random(table, luck):
    needs = table.pending.needs
    if needs is None:
        return table.choose(luck.choice(table.pending.offers))
    if luck.random() < 0.2:
        return table.choose("random")
    dice = [luck.randint(1, die.sides) for die in needs.dice]
    return table.enter(*luck.sample(needs.among, needs.cards), *dice)


def seen_in(result):
    return result.reports["seen"] + sum(made.success for made in getattr(result, "results", ()))


@examples(200)
@given(waiting_rules(), CALLS, st.integers(0, 999), st.integers(0, 4))
def test_odds_from_any_wait_equal_an_enumeration_of_live_play(rules, call, seed, answers):
    table, luck = (
        th.Table(rules, players=PLAYERS, seed=seed, real=["cards", "dice"]),
        random.Random(seed),
    )
    table.play(call)
    for _ in range(answers):
        if table.pending and answer_at_random(trial := reopened(table), luck).pending:
            table = trial
    if not table.pending:
        return
    start = copy.copy(table)
    if table.pending.needs:
        starts = brute_force.every_way(start, lambda table: table.choose("random"))
    else:
        starts = [(1, start.pending, start)]
    expected = {}
    for chance, result, after in starts:
        ways = [(1, result, after)]
        if result.pending:
            ways = brute_force.every_way(after, lambda it: it.pending, brute_force.on_failure)
        for way, result, after in ways:
            key = seen_in(result), len(after.deck)
            expected[key] = expected.get(key, 0) + chance * way
    both = th.total(seen_in), th.at_end(lambda table: len(table.deck))
    assert dict(th.odds(both, over=[], table=table, budget=10**6)) == expected
    assert set(th.simulate(both, over=[], table=table, games=20, seed=1)) <= set(expected)
