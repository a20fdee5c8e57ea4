"""The bundled rules for the deck."""

import copy
import json

import pytest

import tenterhooks as th
from support import house, only, spelt, table_of, told
from tenterhooks_rules import AceRedraw, AceReshuffle, Reseed, Restack

SET_ASIDE = ["A♠", "A♥", "A♦", "A♣", "K♠", "K♥", "K♦", "K♣"]


def redraw(table, player=None, first="2s", second="9s"):
    table.pull(player, drew=first)
    return table.choose("ace-redraw", drew=second)


def test_the_standard_rules_are_ace_redraw_and_zero_dice_fail():
    assert th.Table().rules.order == ("ace-redraw", "zero-dice-fail")


@pytest.mark.parametrize("players", range(1, 9))
def test_one_ace_or_king_a_player_is_set_aside_in_order(players):
    table = table_of(AceRedraw(), players=players)
    assert set(spelt(table.piles["aces"])) == set(SET_ASIDE[:players])
    assert len(table.deck) == 52 - players


@pytest.mark.parametrize("aces", [0, 3, 8])
def test_the_aces_option_sets_the_number(aces):
    assert len(table_of(AceRedraw(aces=aces), players=9).piles["aces"]) == aces


def test_nine_players_must_set_the_number_of_aces():
    with pytest.raises(th.RulesError, match=r"ace-redraw.*9 players.*aces"):
        table_of(AceRedraw(), players=9)


def test_a_failure_is_offered_a_redraw_which_may_be_declined():
    table = table_of(AceRedraw())
    (offer,) = table.pull("Bo", drew="2s").offers
    assert (offer.name, offer.player) == ("ace-redraw", "Bo")
    assert not table.stand().success
    assert len(table.piles["aces"]) == 4


def test_a_success_is_never_offered_a_redraw():
    assert not table_of(AceRedraw()).pull(drew="5s").pending


def test_with_no_ace_at_hand_there_is_no_offer():
    assert not table_of(AceRedraw(aces=0)).pull(drew="2s").pending


def test_the_result_names_the_ace_that_was_spent_and_it_leaves_play():
    table = table_of(AceRedraw())
    (spent,) = told(redraw(table), "spent")
    assert spent.cards == tuple(table.piles["out-of-play"])
    assert {*spelt(spent.cards), *spelt(table.piles["aces"])} == set(SET_ASIDE[:4])


def test_one_redraw_a_pull():
    assert not redraw(table_of(AceRedraw()), second="3s").pending


def test_with_multiple_as_many_redraws_as_there_are_aces():
    table = table_of(AceRedraw(multiple=True))
    pull = table.pull(drew="2s")
    while pull.pending:
        pull = table.choose("ace-redraw", drew="2s")
    assert pull.taken == ("ace-redraw",) * 4


def test_a_spent_ace_is_never_reseeded():
    table = table_of(AceRedraw(), Reseed(cards=9, every=1))
    redraw(table)
    assert (len(table.piles["out-of-play"]), len(table.deck)) == (1, 48)


def test_the_ace_pile_is_shared():
    table = table_of(AceRedraw())
    assert redraw(table, "Ann").success
    assert redraw(table, "Ann", second="8s").success


def test_personal_aces_are_dealt_round_the_table_and_spent_by_their_owner():
    table = table_of(AceRedraw(personal=True, aces=3), players=["Ann", "Bo"])
    assert spelt(table.piles["aces:Ann"]) == ["A♠", "A♦"]
    assert spelt(told(redraw(table, "Bo"), "spent")[0].cards) == ["A♥"]
    assert not table.pull("Bo", drew="2s").pending
    assert len(table.piles[th.own_pile("aces", "Bo")]) == 0


def test_aces_and_kings_left_in_the_deck_are_ordinary():
    table = table_of(AceRedraw(), players=2)
    assert table.pull(drew="Ac").success
    assert table.pull(drew="Ks").success
    assert spelt(table.piles["discards"]) == ["K♠", "A♣"]


def test_reshuffle_puts_a_spent_ace_in_the_deck_before_the_redraw():
    table = table_of(AceRedraw(aces=1), AceReshuffle())
    pull = redraw(table, second="As")
    assert pull.success
    assert [(e.to_pile, e.rule) for e in told(pull, "placed")[1:]] == [
        ("deck", "ace-reshuffle"),
        ("aces", "ace-reshuffle"),
    ]


def test_reshuffle_gives_a_drawn_personal_ace_to_whoever_drew_it():
    table = table_of(AceRedraw(personal=True), AceReshuffle())
    redraw(table, "Ann")
    table.pull("Cy", drew="As")
    assert spelt(table.piles["aces:Cy"]) == ["A♠", "A♦"]


def test_reshuffle_holds_for_aces_that_were_never_set_aside():
    table = table_of(AceRedraw(aces=1), AceReshuffle())
    table.pull(drew="Ac")
    assert spelt(table.piles["aces"]) == ["A♠", "A♣"]


def test_reshuffle_holds_for_set_aside_kings_only_whoever_comes_and_goes():
    table = table_of(AceRedraw(personal=True), AceReshuffle(), players=list("abcde"))
    redraw(table, "e")
    table.leave("e")
    table.pull("a", drew="Ks")
    table.join("f")
    table.join("g")
    table.pull("a", drew="Kh")
    assert spelt(table.piles["aces:a"]) == ["K♠", "A♠"]
    assert "Kh" in table.piles["discards"]


def test_reseed_returns_discards_after_every_nth_pull_and_names_them():
    table = table_of(Reseed(cards=2, every=3))
    pulls = [table.pull(drew=card) for card in ["5s", "6s", "7s"]]
    assert [len(told(pull, "moved")) for pull in pulls] == [0, 0, 1]
    (moved,) = told(pulls[-1], "moved")
    assert (len(moved.cards), moved.rule, len(table.piles["discards"])) == (2, "reseed", 1)
    assert all(card in table.deck for card in moved.cards)


def test_reseed_picks_at_random():
    left = set()
    for seed in range(30):
        table = table_of(Reseed(cards=2, every=3), seed=seed)
        for card in ["5s", "6s", "7s"]:
            table.pull(drew=card)
        left.update(spelt(table.piles["discards"]))
    assert left == {"5♠", "6♠", "7♠"}


def test_reseed_counts_failed_pulls_and_owes_nothing():
    table = table_of(Reseed(cards=1, every=2))
    sizes = []
    for card in ["2s", "2s", "5s", "6s", "2s", "2s"]:
        table.pull(drew=card)
        sizes.append(len(table.piles["discards"]))
    assert sizes == [0, 0, 1, 1, 1, 0]


@pytest.mark.parametrize("options", [{"cards": 0}, {"every": 0}, {"every": 2.5}, {"cards": True}])
def test_reseed_options_are_whole_and_at_least_1(options):
    with pytest.raises(th.InputError, match="reseed"):
        Reseed(**options)


def test_restack_returns_every_discard_then_pre_pulls_for_each_failure_so_far():
    table = table_of(Restack(pre_pulls=3))
    table.pull(drew="9s")
    assert spelt(told(table.pull(drew="2s"), "moved")[0].cards) == ["9♠"]
    assert len(table.piles["discards"]) == 3
    table.pull(drew="2s")
    assert len(table.piles["discards"]) == 6


def test_restack_discards_only_successes_bound_for_the_discards():
    queens = house(place_card=lambda card: th.DECK if card.rank is th.Rank.QUEEN else None)
    deck = only("2s 9s Qs Ac")
    table = table_of(AceRedraw(aces=0), AceReshuffle(), Restack(pre_pulls=50), queens, deck)
    table.pull(drew="2s")
    assert spelt(table.piles["discards"]) == ["9♠"]


def test_restack_waits_for_the_failure_to_stand_and_acts_before_reseed():
    table = table_of(AceRedraw(), Restack(), Reseed(cards=2, every=1))
    table.pull(drew="2s")
    assert len(table.piles["discards"]) == 0
    assert [event.rule for event in told(table.stand(), "moved")] == ["restack", "reseed"]
    assert len(table.piles["discards"]) == 1


def six_players_with_two_aces_spent():
    table = table_of(AceRedraw(), players=6)
    for ace in ("As", "Ah"):
        table.move(ace, th.OUT_OF_PLAY)
    return table


def with_a_player_gone(table):
    table.leave("Player 6")
    return table


def switched_on_and_off(table):
    table.change_rules(table.rules.plus(AceReshuffle()))
    table.move("Kh", th.DISCARDS)
    table.change_rules(table.rules.without("ace-reshuffle"))
    return table


def saved_with_no_note_of_the_kings(table):
    save = json.loads(table.to_json())
    del save["checksum"]
    save["now"]["memory"] = []
    return th.Table.from_json(json.dumps(save))


@pytest.mark.parametrize(
    "meanwhile",
    [copy.copy, with_a_player_gone, switched_on_and_off, saved_with_no_note_of_the_kings],
)
def test_reshuffle_switched_on_in_mid_game_knows_which_kings_were_set_aside(meanwhile):
    table = meanwhile(six_players_with_two_aces_spent())
    table.change_rules(table.rules.plus(AceReshuffle()))
    for card in ("Ad", "Ac", "Kh"):
        table.move(card, th.DECK)
    table.pull(drew="2s")
    table.choose("ace-redraw", drew="Kh")
    table.pull(drew="Kd")
    assert "Ks" in table.deck
    assert (spelt(table.piles["aces"]), spelt(table.piles["discards"])) == (["K♥"], ["K♦"])
