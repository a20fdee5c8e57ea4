"""What a host can put right, and what it can ask of a table."""

import copy
import json

import pytest

import tenterhooks as th
from hand import Hand
from stress import Stress
from support import NAMES, SUCCESS, house, refused, spelt, table_of, told
from ten_candles import TenCandles
from tenterhooks_jokers import Jokers
from tenterhooks_rules import AceRedraw, Reseed, Restack, Sacrifice, Twists

BURN = house("burn", set_up=lambda game: game.move_random(5, th.DECK, th.OUT_OF_PLAY))


def reopened(table):
    return th.Table.from_json(table.to_json(), rules=table.rules)


def test_a_move_is_a_deed_that_no_rule_is_behind():
    table = table_of(AceRedraw())
    deed = table.move("9s", "aces:Bo", note="misdealt")
    assert (deed.name, deed.player, [event.rule for event in deed.events]) == ("move", None, [None])
    assert str(deed) == "The host moved 9♠ from deck to aces:Bo. # misdealt"
    table = reopened(table)
    assert (table.log, table.history, spelt(table.piles["aces:Bo"])) == ((deed,), (), ["9♠"])
    table.undo()
    assert (table.log, "9s" in table.deck) == ((), True)


@pytest.mark.parametrize(
    "correct", [lambda t: t.move("9s", "deck"), th.Table.reset, lambda t: t.change_rules(t.rules)]
)
def test_corrections_come_between_actions(correct):
    table = table_of(AceRedraw())
    table.pull(drew="2s")
    with refused(table, th.PendingError):
        correct(table)


def test_a_reset_lays_the_table_afresh_and_keeps_the_history():
    table = table_of(AceRedraw(), Restack(), players=["Ann"])
    table.pull(drew="2s")
    table.stand()
    table.join("Bo")
    table.reset()
    assert (len(table.deck), spelt(table.piles["aces"])) == (50, ["A♠", "A♥"])
    assert (table.memory("restack"), table.next_player, len(table.history)) == ({}, "Ann", 1)
    assert reopened(table).pull(drew="9s").number == 1


def test_a_lobby_deals_what_a_new_table_would():
    lobby = table_of(AceRedraw(personal=True), BURN, players=[])
    lobby.join("Ann")
    lobby.join("Bo")
    lobby.reset()
    assert lobby.piles == table_of(*lobby.rules, players=["Ann", "Bo"]).piles


def test_after_a_reset_luck_goes_on_and_a_second_reset_deals_again():
    steady = house(place_card=lambda: th.DECK)
    straight, table = table_of(steady), table_of(steady)
    cards = [table.pull().card for _ in range(5)]
    table.reset()
    cards += [table.pull().card for _ in range(5)]
    assert cards == [straight.pull().card for _ in range(10)]
    table = table_of(BURN)
    first = set(table.deck)
    table.pull()
    table.reset()
    second = set(table.deck)
    table.reset()
    assert first != second != set(table.deck) != first


def test_a_reset_that_the_rules_refuse_changes_nothing():
    table = th.Table(players=8)
    table.join("Ninth")
    with refused(table, th.RulesError, "9 players"):
        table.reset()


def test_a_rule_that_goes_gives_back_and_forgets_and_past_results_stay_readable():
    table = table_of(AceRedraw(personal=True), Jokers(), Restack(), Twists())
    table.pull(drew="red joker")
    table.roll(2, rolled=[3, 3])
    history = table.history
    deed = table.change_rules(th.Rules(Reseed()))
    assert sorted(card for e in told(deed, "withdrawn") for card in spelt(e.cards)) == [
        "black joker",
        "red joker",
    ]
    table = th.Table.from_json(table.to_json())
    assert (table.history, table.can_undo) == (history, False)
    assert sum(map(len, table.piles.values())) == 52
    assert "As" in table.deck
    table.change_rules(th.Rules(Restack()))
    assert table.memory("restack") == {}
    table.undo()
    with refused(table, match="rules that were not found.*known="):
        table.undo()
    table = th.Table.from_json(table.to_json(), known=[Jokers])
    table.undo()
    assert (table.memory("restack"), spelt(table.piles["aces:Ann"])) == ({"failures": 1}, ["A♠"])


def test_a_rule_that_comes_sets_up_and_one_that_stays_keeps_what_it_has():
    table = table_of(AceRedraw(), Restack())
    table.pull(drew="2s")
    table.choose("ace-redraw", drew="2s")
    rules = table.rules.with_options("ace-redraw", multiple=True).plus(Jokers(), BURN)
    assert str(table.change_rules(rules)) == (
        "The host changed ace-redraw, switched on burn, switched on jokers."
    )
    assert (len(table.piles["aces"]), table.memory("restack")) == (3, {"failures": 1})
    assert (len(table.piles["out-of-play"]), table.rules) == (6, rules)
    assert sum(map(len, table.piles.values())) == 54


def test_rules_that_cannot_be_set_up_leave_the_old_ones_on():
    table = table_of(Reseed())
    table.pull()
    with refused(table, th.HookError):
        table.change_rules(th.Rules(house(set_up=lambda: 1 / 0)))
    assert table.can_undo


def test_one_call_changes_a_rules_options():
    rules = th.Rules(Reseed(cards=3), fail_on=3)
    assert rules.with_options("reseed", every=2) == th.Rules(Reseed(cards=3, every=2), fail_on=3)
    with pytest.raises(th.InputError, match='Did you mean "every"'):
        rules.with_options("reseed", evry=2)
    with pytest.raises(th.RulesError, match="with_options"):
        rules.plus(Reseed())


def waiting_on(*players):
    def offers(pull):
        return (
            [] if pull.success else [th.Offer("Help", player=p, becomes=SUCCESS) for p in players]
        )

    table = table_of(house(offer_on_pull=offers))
    table.pull("Ann", drew="2s")
    return table


def test_a_player_takes_only_their_own_offer():
    table = waiting_on("Bo", "Cy")
    for choice in ("house", table.pending.offers[0].id):
        with refused(table, th.IllegalActionError, 'is for "Bo"') as caught:
            table.choose(choice, by="Di")
        assert caught.value.player == "Bo"
    assert table.choose("house", by="Cy").success


@pytest.mark.parametrize(("offered", "may_stand"), [(["Ann"], ["Ann"]), (["Bo"], ["Ann", "Bo"])])
def test_standing_is_for_whoever_acts_or_the_one_who_is_asked(offered, may_stand):
    for player in ("Ann", "Bo", "Cy"):
        table = waiting_on(*offered)
        if player in may_stand:
            assert not table.stand(by=player).success
        else:
            with refused(table, th.IllegalActionError, f'is for "{offered[0]}"'):
                table.stand(by=player)


def test_a_stale_stand_does_not_stand_on_a_later_result():
    table = waiting_on("Ann")
    old = table.pending.offers[0].id
    table.stand(old)
    table.pull("Ann", drew="2s")
    with refused(table, th.StaleOfferError):
        table.stand(old, by="Ann")


def test_a_spectator_sees_no_seed_no_memory_and_no_cards_in_the_deck():
    secretive = house(set_up=lambda game: game.remember("key", "hush"))
    table = table_of(AceRedraw(), secretive, players=["Ann", "Bo"], seed="sesame")
    pull = table.pull(drew="2s")
    seen = table.to_dict()
    assert seen == {
        "players": ["Ann", "Bo"],
        "next_player": "Ann",
        "piles": {"deck": 50, "discards": 0, "out-of-play": 0, "aces": 2},
        "counters": [],
        "pulls": 0,
        "rolls": 0,
        "pending": pull.to_dict() | {"text": str(pull), "waits_for": ["Ann"], "can_stand": True},
        "danger": 12 / 50,
        "real": [],
        "can_undo": True,
        "rules": table.rules.to_dict(),
    }
    assert "sesame" not in json.dumps(seen)


def test_the_log_keeps_to_the_history_limit():
    table = th.Table(history_limit=3)
    roll = table.roll(1)
    deeds = [table.move("9s", pile) for pile in ("discards", "deck", "discards")]
    assert (table.log, table.history) == (tuple(deeds), ())
    table.undo()
    assert table.history == (roll,)


@pytest.mark.parametrize(
    ("call", "attribute", "value"),
    [
        (lambda t: t.pull(drew="As"), "card", th.Card.parse("As")),
        (lambda t: t.move("red joker", "deck"), "card", th.Card.parse("red joker")),
        (lambda t: t.pull("Zed"), "player", "Zed"),
        (lambda t: t.join("Ann"), "player", "Ann"),
        (lambda t: t.memory("reseed"), "rule", "reseed"),
        (lambda t: t.rules.with_options("ace-redraw", aces=9), "rule", "ace-redraw"),
        (lambda t: th.Rules.from_dict({"rules": {"ace-reshuffle": {}}}), "rule", "ace-redraw"),
        (lambda t: th.Table(players=9), "rule", "ace-redraw"),
    ],
)
def test_an_error_holds_what_it_is_about(call, attribute, value):
    with pytest.raises(th.TenterhooksError) as caught:
        call(table_of(AceRedraw()))
    about = {name: getattr(caught.value, name) for name in ("rule", "player", "card")}
    assert about == dict.fromkeys(about) | {attribute: value}


def test_what_rules_remember_of_a_player_outlasts_their_seat_and_the_rule_until_a_reset():
    table = table_of(Stress(), players=["Zoë", "Bo"])
    for _ in range(9):
        table.roll(1, player="Zoë", rolled=[1])
    table.leave("Zoë")
    table.change_rules(th.Rules())
    table = th.Table.from_json(table.to_json(), known=[Stress])
    table.undo()
    table.join("Zoe\u0308")
    assert table.memory("stress", player="Zoë") == {"stress": 9}
    table.leave("Zoë")
    table.reset()
    table.join("Zoë")
    assert table.memory("stress", player="Zoë") == {}


@pytest.mark.parametrize("personal", [False, True])
def test_no_ace_is_stranded_by_a_change_that_waits_for_the_next_reset(personal):
    table = table_of(AceRedraw(personal=personal, multiple=True))
    deed = table.change_rules(table.rules.with_options("ace-redraw", personal=not personal))
    assert str(deed).endswith("The new set-up of ace-redraw waits for the next reset.")
    table.pull(drew="2s")
    for _ in range(4):
        table.choose("ace-redraw", drew="2s")
    assert (table.pending, len(table.piles["out-of-play"])) == (None, 4)
    at_once = table.change_rules(table.rules.with_options("ace-redraw", multiple=False))
    assert str(at_once) == "The host changed ace-redraw."


@pytest.mark.parametrize("first", ["pull", "roll 3", "do sacrifice"])
def test_a_lobby_is_set_up_for_those_who_have_joined_by_its_first_call(first):
    rules = th.Rules.standard().plus(Sacrifice())
    lobby, seated = th.Table(rules, players=[], seed=3), th.Table(rules, players=NAMES[:3], seed=3)
    for name in NAMES[:3]:
        lobby.join(name)
        lobby = th.Table.from_json(lobby.to_json())
    assert th.pull_odds(2, table=lobby) == th.pull_odds(2, table=seated)
    assert (lobby.play(first), lobby.piles) == (seated.play(first), seated.piles)
    lobby.undo()
    lobby.join("Di")
    lobby.roll(1)
    lobby.join("Ed")
    lobby.roll(1)
    assert len(lobby.piles["aces"]) == 4


def test_a_roll_before_anyone_joins_sets_up_only_the_rules_for_dice():
    table = table_of(AceRedraw(), TenCandles(), players=[])
    table.roll(0, rolled=[1] * 9 + [6])
    table.join("Ann")
    table.pull(drew="9s")
    assert (spelt(table.piles["aces"]), table.memory("ten-candles")["dice"]) == (["A♠"], 1)


def test_a_player_declines_only_their_own_offers_while_others_have_some():
    table = waiting_on("Ann", "Bo", "Cy")
    kept = table.pending.offers[2]
    assert [it.player for it in table.stand(by="Bo").offers] == ["Ann", "Cy"]
    assert table.stand(by="Ann").offers == (kept,)
    with refused(table, th.IllegalActionError):
        table.stand(by="Bo")
    assert not copy.copy(table).stand(by="Cy").pending
    table.undo()
    assert [it.player for it in table.pending.offers] == ["Ann", "Cy"]
    assert table.choose(kept).taken == (kept.name,)


@pytest.mark.parametrize("blank", ["", " ", "\u200b", "\u2060" * 200 + "late"])
def test_a_counter_that_is_set_to_invisible_text_is_saved(blank):
    table = table_of(house(shows="mood"))
    table.set_counter("house", "mood", blank)
    assert reopened(table).memory("house") == {"mood": blank}


def test_renaming_a_player_leaves_a_declared_key_that_is_spelt_like_them():
    def remember(game):
        game.remember("mood", "calm")
        game.remember(game.players[1], 1)

    table = table_of(house(shows="mood", set_up=remember), players=["mood", "Bo"])
    table.rename("mood", "Ann")
    table.rename("Bo", "Cy")
    assert table.memory("house") == {"mood": "calm", "Cy": 1}


def test_renaming_cannot_merge_a_player_with_one_whom_a_rule_remembers():
    table = table_of(house(set_up=lambda game: game.remember("debts", {"Ann": 1, "Bo": 2})))
    table.leave("Bo")
    with refused(table, th.IllegalActionError, "already knows"):
        table.rename("Ann", "Bo")


def test_a_counter_that_was_set_wrongly_can_be_put_right():
    table = table_of(Stress())
    for value, player in (("four", "Ann"), (4, None)):
        table.set_counter("stress", "stress", value, player=player)
        with refused(table, th.InputError, "set it to none first"):
            table.set_counter("stress", "stress", 4, player="Ann")
        table.set_counter("stress", "stress", None, player=player)
    assert table.roll(1, player="Ann", rolled=[4]).trouble
    with refused(table, th.InputTypeError):
        table.set_counter("stress", "stress", 2.5, player="Ann")


def hand_of(table, player):
    return spelt(table.piles[th.own_pile("hand", player)])


def test_a_rule_that_comes_straight_back_deals_fresh_secrets():
    table = table_of(Hand(cards=5))
    seen, rules = hand_of(table, "Ann"), table.rules
    table.change_rules(th.Rules())
    table.change_rules(rules)
    assert hand_of(table, "Ann") != seen


def test_a_reset_after_only_deeds_deals_a_fresh_secret():
    vault = house(
        hides="code",
        set_up=lambda game: game.remember("code", [game.roll_die(100) for _ in range(4)]),
        offer_deed=lambda: th.Offer("Open"),
        do_deed=lambda game: game.announce(str(game.recall("code"))),
    )
    table = table_of(vault)
    told_first = told(table.do("house"), "announced")
    table.reset()
    assert told(table.do("house"), "announced") != told_first


def test_a_real_card_cannot_be_drawn_before_a_random_set_up():
    table = table_of(BURN, players=[])
    table.join("Ann")
    with refused(table, th.IllegalActionError, "Reset the table"):
        table.pull(drew="9s")
    table.reset()
    assert table.pull(drew=max(table.deck)).success


@pytest.mark.parametrize("history_limit", [None, 0])
def test_a_rule_that_has_just_dealt_secrets_deals_others_at_a_reset(history_limit):
    table = th.Table(th.Rules(), players=NAMES, seed=1, history_limit=history_limit)
    table.pull(drew="2s")  # It goes back, so the deck is whole for both deals.
    table.change_rules(th.Rules(Hand(cards=5)))
    seen = hand_of(table, "Ann")
    table = reopened(table)
    table.leave("Ann")
    table.reset()
    assert hand_of(table, "Bo") != seen


def test_a_name_that_is_only_a_remembered_value_is_free():
    table = table_of(house(set_up=lambda game: game.remember("class", "Hunter", player="Ann")))
    table.rename("Ann", "Hunter")
    assert table.memory("house", player="Hunter") == {"class": "Hunter"}


def test_a_real_card_can_be_drawn_before_a_set_up_whose_luck_moves_none():
    clock = house(set_up=lambda game: game.remember("clock", game.roll_die()))
    table = table_of(AceRedraw(), clock, players=[])
    table.join("Ann")
    assert table.pull(drew="9d").success


def test_the_other_cards_that_are_picked_with_a_typed_one_are_equally_likely():
    rule = house(
        set_up=lambda game: [game.move(f"{it}h", th.DISCARDS) for it in "5678"] and None,
        before_pull=lambda game: game.move_random(2, th.DISCARDS, th.DECK),
    )
    returned = 0
    for seed in range(300):
        (table := table_of(rule, seed=seed)).pull(drew="8h")
        returned += "5h" in table.deck
    assert 75 < returned < 125  # One in three, within three standard errors.
