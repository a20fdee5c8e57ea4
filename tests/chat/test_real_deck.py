"""What a chat tells a host who has a real deck, and what they may type."""

import pytest

import tenterhooks as th
from hand import Hand
from support import house, spelt, table_of
from tenterhooks_jokers import Jokers
from tenterhooks_rules import AceRedraw, AceReshuffle

DREAD = th.Rules.preset("dread")
ASKS = ["  Type what came up, or random to leave it to the table.", "Waiting for the host."]


def dread(*rules, real="cards", players=("Ann", "Bo", "Cy", "Di", "Ed")):
    return th.Table(DREAD.plus(*rules), players=players, seed=1, real=real)


def say(table, *messages):
    """Type some messages as the host, and return the lines of the last reply."""
    for message in messages:
        reply = th.respond(table, message, host=True)
        assert reply.ok, (reply.private or reply).text
    return (reply.private or reply).text.splitlines()


def moved(cards, source, to):
    event = {"kind": "moved", "rule": None, "from_pile": source, "to_pile": to}
    return event | {"cards": cards.split()}


def test_switching_on_says_how_to_lay_the_cards_out():
    table = dread(Jokers(), real=(), players=["Ann", "Bo", "Cy", "Di"])
    assert say(table, "real cards") == [
        "Real cards are on, until the host types real off.",
        "Add black joker red joker to the 52 cards. Lay out these cards, and shuffle the rest as "
        "the deck:",
        "  aces: K♠ K♥ K♦ K♣ A♠ A♥ A♦ A♣",
        f"  discards: {table.piles['discards']}",
    ]
    assert "Real cards and dice are on." in say(table, "real dice", "status")
    assert (say(table, "real off"), table.real) == (["Real cards and dice are off."], ())
    assert not th.respond(table, "real cards", by="Ann").ok


@pytest.mark.parametrize(
    ("message", "player"),
    [("pull 8s", "Ann"), ("pull Bo 8s", "Bo"), ("pull the eight of spades by Cy # up", "Cy")],
)
def test_a_card_given_early_switches_real_cards_on(message, player):
    table = dread(real=())
    assert say(table, message)[1] == "Real cards are on, until the host types real off."
    assert (table.log[0].player, str(table.log[0].card), table.real) == (player, "8♠", ("cards",))
    assert say(table, "pull")[1:] == ["Draw a card.", *ASKS]


def test_a_refused_card_switches_nothing_on():
    table = dread(real=())
    save = table.to_json()
    assert not th.respond(table, "pull As", host=True).ok
    assert table.to_json() == save


def test_a_player_whose_name_spells_a_card_is_still_a_player():
    table = table_of(players=["Ann", "JD"])
    say(table, "pull jd")
    assert (table.log[0].player, table.real) == ("JD", ())


def test_buttons_and_tasks_wait_for_the_card_too():
    table = dread()
    pull = next(button for button in th.screen(table, by="Ann")["buttons"])
    assert th.respond(table, pull["message"], by="Ann").result.needs.cards == 1
    assert say(table, "5s", "task 2", "1")[1:] == ["Draw a card.", *ASKS]


@pytest.mark.parametrize(
    ("typed", "card"), [("5s", "5♠"), ("4d", "4♦"), ("Nine of Spades", "9♠"), ("drew 10 h", "10♥")]
)
def test_when_a_card_is_due_it_is_a_whole_answer(typed, card):
    assert say(dread(), "pull", typed) == [
        f"Ann pulls {card}: success.",
        f"  Move {card} from deck to discards.",
    ]


def test_when_dice_are_due_their_faces_are_a_whole_answer():
    table = dread(real="dice")
    assert say(table, "roll 3", "3 4 6") == ["Rolled 3 dice: [3 4 6]: Victory."]
    assert say(table, "roll 1", "1") == ["Rolled 1 die: [1]: Disaster."]
    assert say(table, "roll 1", "random")[0].startswith("Rolled 1 die: [")


@pytest.mark.parametrize("slip", ["1", "choose 1", "As", "9s 8s", "stand", "pull 9s", "nein"])
def test_a_slip_draws_nothing_and_asks_again(slip):
    table = dread()
    say(table, "pull")
    reply = th.respond(table, slip, host=True)
    assert (reply.changed, reply.text.splitlines()[1:]) == (False, ["Draw a card.", *ASKS])


@pytest.mark.parametrize("message", ["9s", "random"])
def test_only_the_host_says_what_came_up(message):
    table = dread()
    say(table, "pull")
    assert not th.respond(table, message, by="Ann").changed


def test_a_card_that_is_not_due_is_not_taken_for_a_roll():
    assert "No card is due" in th.respond(dread(), "5s", host=True).text


def test_a_failed_card_is_shuffled_back_and_the_ace_is_spent_before_the_redraw():
    table = th.Table(th.Rules(AceRedraw(), AceReshuffle()), players=["Ann"], real="cards")
    assert say(table, "pull 2s")[1] == "  Shuffle 2♠ back into the deck."
    assert say(table, "1") == [
        "Ann pulls 2♠, spends A♠.",
        "  Shuffle A♠ from aces into the deck.",
        "Draw a card.",
        *ASKS,
    ]
    assert say(table, "undo", "1 9d")[0] == "Ann pulls 2♠, spends A♠, redraws 9♦: success."


def test_the_tower_is_rebuilt_with_no_hunt_and_an_undo_moves_the_cards_back():
    table = dread()
    say(table, "pull 9s", "pull 8s", "pull 2s")
    assert th.respond(table, "stand", by="Cy").text.splitlines()[1:] == [
        "  Shuffle every card from discards into the deck.",
        "Deal 3 cards (dread-tower).",
        "  Pass over 2♠ 2♥ 2♦ 2♣, and shuffle those back.",
        *ASKS,
    ]
    say(table, "5h, 6h seven of hearts")
    assert th.respond(table, "undo", host=True).moves == (moved("5♥ 6♥ 7♥", "discards", "deck"),)
    assert th.respond(table, "undo", host=True).moves == (moved("8♠ 9♠", "deck", "discards"),)


def test_a_reset_and_a_leaver_move_only_what_has_changed_piles():
    table = th.Table(th.Rules(AceRedraw(personal=True)), players=["Ann", "Bo"], real="cards")
    assert say(table, "pull 9s", "reset")[1:] == ["  Shuffle 9♠ from discards into the deck."]
    assert say(table, "leave Bo")[1:] == ["  Move A♥ from aces:Bo to out-of-play."]
    assert say(table, "undo") == ["Undone: Bo leaves.", "  Move A♥ from out-of-play to aces:Bo."]


def test_a_change_of_rules_says_which_cards_join_or_leave_the_game():
    table = table_of()
    table.real = "cards"
    reply = th.respond(table, "rules on jokers", host=True, known=[Jokers])
    assert "  Add black joker red joker to deck." in reply.text.splitlines()
    assert "  Take black joker red joker from deck out of the game." in say(table, "undo")


def test_an_undo_inside_a_task_tells_only_what_it_took_back():
    table = dread()
    assert say(table, "task 3", "1 9s", "1 8s", "undo")[0] == "Undone: Ann pulls 8♠: success."


def test_with_secret_hands_a_player_spends_their_own_ace():
    table = dread(Hand())
    failure = next(card for card in table.deck if card.rank == 2)
    say(table, f"pull {failure}")
    reply = th.respond(table, "1", by="Ann")
    (spent,) = spelt(table.piles["out-of-play"])
    assert (reply.ok, reply.moves) == (True, (moved(spent, "aces", "out-of-play"),))
    assert "among" not in th.screen(table, by="Ann")["pending"]["needs"]
    assert th.screen(table, host=True)["pending"]["needs"]["among"] == spelt(table.deck)


def test_moves_do_not_show_where_a_card_was_dealt():
    table = dread(Hand(cards=7))
    say(table, f"pull {max(table.deck)}")
    reply = th.respond(table, "reset", host=True)
    dealt = [move for move in reply.moves if move["to_pile"].startswith("hand")]
    assert {(move["from_pile"], move["count"], "cards" in move) for move in dealt} == {
        ("deck", 7, False)
    }
    assert all("cards" in move for move in reply.private.moves)


def test_only_the_host_hears_of_a_card_that_a_rule_looks_at():
    def peek(game):
        game.pick(th.DECK)

    table = table_of(house(offer_deed=lambda: th.Offer("Peek"), do_deed=peek))
    say(table, "real cards", "house")
    reply = th.respond(table, "9s", host=True)
    assert ("9♠" in reply.text, "Shuffle 9♠ back" in reply.private.text) == (False, True)


SEE_THE_LAYOUT = "  The host can type real cards to see where every card lies."


def test_the_host_is_told_to_look_when_a_players_message_deals_unseen_cards():
    table = th.Table(th.Rules(Hand()), players=[], real="cards")
    for player in ("Ann", "Bo"):
        th.respond(table, "join", by=player)
    assert SEE_THE_LAYOUT in th.respond(table, "pull", by="Ann").text.splitlines()
    say(table, "random")
    th.respond(table, "show secretly", by="Ann")
    assert SEE_THE_LAYOUT in th.respond(table, "1", by="Ann").text.splitlines()
    th.respond(table, "show", by="Bo")
    assert SEE_THE_LAYOUT not in th.respond(table, "1", by="Bo").text.splitlines()


def test_a_pile_that_a_move_has_just_added_to_is_not_shuffled_in_whole():
    def swap(game):
        game.move("9h", th.DISCARDS)
        game.move_random(2, th.DISCARDS, th.DECK, where=lambda card: card.rank < 4)

    rules = th.Rules(house(piles="hidden", offer_deed=lambda: th.Offer("Go"), do_deed=swap))
    table = th.Table(rules, players=["Ann"], real="cards")
    for card in ("2s", "3s"):
        table.move(card, th.DISCARDS)
    assert th.respond(table, "do house", by="Ann").text.splitlines()[-3:] == [
        "  Move 9♥ from deck to discards.",
        "  Shuffle 2♠ 3♠ from discards into the deck.",
        "  Shuffle the deck, as you have looked through it.",
    ]


def test_the_face_up_cards_of_a_rule_that_is_taken_out_are_named_to_everyone():
    table = th.Table(th.Rules(AceRedraw(aces=4)), players=2, real="cards")
    reply = th.respond(table, "rules off ace-redraw", host=True)
    assert reply.private is None
    assert reply.moves == (moved("A♠ A♥ A♦ A♣", "aces", "deck"),)
    assert "  Shuffle every card from aces into the deck." in reply.text.splitlines()
    undone = say(table, "rules on ace-redraw", "undo")
    assert "  Shuffle every card from aces into the deck." in undone


def test_a_diamond_that_is_not_due_is_not_taken_for_dice():
    table = dread()
    assert "9♦ was not entered" in th.respond(table, "9d", host=True).text
    assert not table.log
    assert th.respond(table, "d6", host=True).result.kind == "roll"


def test_a_form_with_no_faces_does_not_switch_real_dice_on():
    table = table_of()
    assert th.respond(table, th.Call.pull(rolled=[]), host=True).ok
    assert table.real == ()
