"""Who sees what: hands, hidden counters, secret rolls, the host's deeds and buttons that expire."""

import copy
import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tenterhooks as th
from clock import Clock
from hand import Hand
from stress import Stress
from support import DATA, examples, house, refused, spelt, table_of
from tenterhooks_rules import DreadTask

PLAYERS = ["Ann", "Bo"]


def deed(do_deed, player=None, **declared):
    offer = th.Offer("Do it", player=player)
    return house("deed", offer_deed=lambda: offer, do_deed=do_deed, **declared)


def deal(*cards, to="hand:Ann", **declared):
    def do_deed(game):
        for card in cards:
            game.move(card, to)

    return table_of(deed(do_deed, piles="hand", **declared), players=PLAYERS)


def own(table, message, by=None, **more):
    reply = th.respond(table, message, by=by, host=by is None, **more)
    return (reply.private or reply).text


def test_a_card_dealt_face_down_is_named_only_to_its_owner_and_the_host():
    table = deal("Kc")
    reply = th.respond(table, "deed", by="Ann")
    assert reply.text == "Ann does deed. Moved 1 card to hand:Ann (deed)."
    assert reply.private.text == "Ann does deed. Moved K♣ to hand:Ann (deed)."
    assert own(table, "history") == str(reply.result) == reply.private.text
    assert th.respond(table, "history", by="Bo").private is None
    assert [th.screen(table, by=it)["face_up"].get("hand:Ann") for it in PLAYERS] == [["K♣"], None]
    assert "Cards: hand:Ann K♣." in own(table, "status", "Ann")
    assert th.respond(table, "leave", by="Ann").text == "Ann leaves; moved 1 card to out-of-play."


def test_a_player_sees_a_hand_of_any_size_and_everyone_sees_a_pile_that_is_shown():
    seven = deed(lambda game: game.move_random(7, "deck", "hand:Ann"), piles="hand")
    table = table_of(seven)
    assert (
        own(table, "deed", "Ann")
        == f"Ann does deed. Moved {table.piles['hand:Ann']} to hand:Ann (deed)."
    )
    shown = deal("Kc", shows="hand")
    assert "K♣" in th.respond(shown, "deed", by="Bo").text
    assert th.screen(shown)["danger"] == 12 / 51


def test_a_rules_own_dice_and_the_cards_it_looks_at_are_the_hosts():
    def look(game):
        game.pick("deck"), game.roll_die(20), game.remember("note", 1)
        game.ask("Well?", ["yes", "no"])

    table = table_of(deed(look))
    table.do("deed")
    kinds = [it["kind"] for it in th.screen(table, host=True)["pending"]["events"]]
    assert kinds == ["chose", "picked", "rolled", "remembered", "asked"]
    assert [it["kind"] for it in table.to_dict()["pending"]["events"]] == ["chose", "asked"]


@pytest.mark.parametrize("message", ["piles", "odds 2", "odds roll 2", "pull drew Kc"])
def test_what_the_host_asks_is_private_if_the_rules_keep_secrets(message):
    assert th.respond(table_of(), message, host=True).private is None
    table = deal("Kc")
    if "drew" in message:
        table.do("deed")
    reply = th.respond(table, message, host=True)
    assert reply.text in ("Only the host sees the answer.", "Nothing was done.")
    assert reply.private.text != reply.text


def test_an_announcement_reaches_only_its_player_and_the_host():
    table = table_of(house(after_roll=lambda game: game.announce("It is trapped", to="Bo")))
    table.real = "dice"
    reply = th.respond(table, "roll 1 by Ann rolled 6", host=True)
    assert reply.text == own(table, "history", "Ann") == "Ann rolls 1 die: [6]: Victory."
    assert (
        own(table, "history", "Bo") == reply.private.text == f"{reply.text} To Bo: It is trapped."
    )


@pytest.mark.parametrize(
    "typed", ["roll 3 secretly", "roll 3 in secret", "r 3 in secret # bribe the duke"]
)
def test_others_see_only_that_a_secret_roll_was_made_and_by_whom(typed):
    table = table_of()
    reply = th.respond(table, typed, by="Ann")
    assert reply.text == "Ann rolls in secret."
    assert reply.private.text.startswith("Ann rolls 3 dice in secret: [")
    table = th.Table.from_json(table.to_json())
    (seen,) = th.screen(table, by="Bo")["log"]
    told = {key: value for key, value in seen.items() if value}
    marks = {"secret": True, "hidden": True}
    assert told == {"kind": "roll", "player": "Ann", "text": reply.text, **marks}
    assert own(table, "history") == reply.private.text
    assert th.respond(table, "undo", host=True).text == "Undone: Ann rolls in secret."


@pytest.mark.parametrize(
    "typed", ["roll 3 secretely", "roll 3 hide in secret", "roll 3 steal the keys secretly"]
)
def test_a_slip_in_asking_for_a_secret_is_not_played_in_the_open(typed):
    reply = th.respond(table_of(), typed, by="Ann")
    assert (reply.ok, reply.text) == (False, "Nothing was done.")


def test_a_reset_does_not_deal_again_a_hand_that_has_been_seen():
    table = table_of(Hand(cards=5), players=PLAYERS)
    hands = [str(table.piles["hand:Ann"])]
    for seen in (lambda: table.choose(table.do("show").offers[0]), lambda: table.leave("Ann")):
        seen(), table.reset()
        hands.append(str(table.piles[f"hand:{table.players[0]}"]))
    assert len(set(hands)) == 3


def test_an_answer_can_be_typed_as_people_know_it():
    whom = deed(lambda game: game.announce(game.ask("To whom?", game.players[1:])))
    table, names = table_of(whom, players=["101", "102", "103"]), {"102": "Bo", "103": "Cy"}
    assert "choose 2: Cy" in own(table, "deed", "101", names=names)
    for typed in ("2", "cy"):
        assert th.respond(copy.copy(table), typed, by="101", names=names).result.taken == ("103",)
    table = table_of(deed(lambda game: game.announce(game.ask("Which?", ["6♣", "K♣"]))))
    table.do("deed")
    assert th.respond(table, "kc", by="Ann").result.taken == ("K♣",)


def test_a_number_is_no_display_name_and_a_player_who_has_one_is_not_renamed():
    table, names = table_of(Clock(), players=["1", "3"]), {"1": "Ann", "3": "Cy"}
    assert own(table, "set doom 3", names=names) == "The host set doom to 3."
    assert own(table, "rename Ann to Zed", names=names) == "Ann has a display name, so change that."
    assert th.respond(table_of(Clock()), "clock 44", host=True).text == "Nothing was done."
    assert own(table_of(Clock()), "reveal") == '"reveal" is not open now.'


def test_a_secret_roll_has_the_luck_of_an_open_one():
    assert table_of().roll(5, secret=True).dice == table_of().roll(5).dice


def test_a_secret_deed_shows_others_only_what_it_asks_of_them():
    table = table_of(
        deed(lambda game: game.announce(game.ask("Help?", ["no", "yes"], player="Bo")))
    )
    assert th.respond(table, "deed secretly", by="Ann").text.startswith("Ann does something in")
    assert th.screen(table, by="Cy")["pending"]["prompt"] is None
    assert [it["label"] for it in th.screen(table, by="Bo")["buttons"]] == ["Bo: No", "Bo: Yes"]
    assert own(table, "yes", "Bo") == "Ann does something in secret."


def test_the_hand_recipe_asks_in_private_and_shows_in_public():
    table = table_of(Hand(), players=PLAYERS)
    first, second = spelt(table.piles["hand:Ann"])
    reply = th.respond(table, "show", by="Ann")
    assert (reply.buttons, [it.label for it in reply.private.buttons]) == ((), [first, second])
    assert own(table, f"choose {first}", "Bo") == own(table, "choose 2h", "Bo")
    shown = th.respond(table, reply.private.buttons[1].message, by="Ann")
    assert shown.text == f"Ann shows a card. Moved {second} to discards (hand)."


def test_the_clock_recipe_is_the_hosts_alone_until_it_is_revealed():
    table = table_of(Clock())
    assert own(table, "clock", "Ann") == '"clock" is not open to "Ann" now.'
    assert [it["label"] for it in th.screen(table, by="Ann")["buttons"]] == ["Pull"]
    assert [it.label for it in table.open_deeds(th.HOST)] == ["Start a clock"]
    reply = th.respond(table, "clock 4", by="Ann", host=True)
    assert (reply.text, reply.result.player) == ("The host starts a clock.", th.HOST)
    table.roll(1, rolled=[1])
    assert (table.to_dict()["counters"], table.to_dict()["danger"]) == ([], None)
    assert "doom 3" in own(table, "status")
    table = th.Table.from_json(table.to_json(), known=[Clock])
    (reveal,) = [it for it in th.screen(table, host=True)["buttons"] if it["kind"] == "deed"]
    assert own(table, reveal["message"], "Ann") == "That button is for the host."
    th.respond(table, reveal["message"], host=True)
    assert "0.\nCounters: revealed 3." in th.respond(table, "status").text


@pytest.mark.parametrize("call", ["do deed", th.Call.deed("deed", player=th.HOST)])
def test_a_deed_of_the_hosts_can_ask_and_roll_in_play_and_in_the_odds(call):
    def ambush(game, player):
        assert player == th.HOST
        if game.ask("Now?", ["yes", "no"]) == "yes" and not game.make_roll(1).success:
            game.tag("missed")

    rules = th.Rules(deed(ambush, th.HOST, tags="missed"))
    missed = th.total(lambda it: "missed" in it.tags and it.player == th.HOST)
    assert th.odds(missed, over=[call, call], rules=rules)[2] == Fraction(1, 4)
    table = th.Table(rules, seed=1)
    assert table.play(call).offers[0].player == th.HOST
    table = th.Table.from_json(table.to_json(), rules=rules)
    assert th.odds(missed, over=[call], table=table).mean == 1
    (roll,) = table.choose("yes").results
    table.undo(), table.undo(), table.play(call)
    assert (table.choose("yes").results, roll.player) == ((roll,), None)


def test_a_player_cannot_take_or_wave_away_an_offer_to_the_host():
    offer = th.Offer("Twist it", player=th.HOST)
    table = table_of(house(offer_on_roll=lambda roll: None if roll.taken else offer))
    table.roll(1, player="Ann")
    assert [th.respond(table, it, by="Ann").ok for it in ("1", "stand")] == [False, False]
    assert th.respond(table, "1", host=True).result.taken == ("house",)


def test_the_danger_is_the_share_of_the_deck_that_would_fail():
    table = th.Table(players=4)
    assert (table.danger, type(table.danger)) == (Fraction(12, 48), th.Ratio)
    table.pull(drew="9s")
    assert table.to_dict()["danger"] == 12 / 47
    assert "Danger: 26%." in th.respond(table, "status").text
    assert th.Table(players=[]).to_dict()["danger"] == 12 / 52


def guess(hide):
    def do_deed(game):
        is_high = hide(game)
        if (game.ask("High or low?", ["high", "low"]) == "high") == is_high():
            game.tag("right")

    return th.Rules(deed(do_deed, piles="down", hides="die", tags="right"))


def face_down(game):
    game.move_random(1, "deck", "down")
    return lambda: bool(game.pile("down").count(lambda card: card.rank >= 8))


def looked_at(game):
    is_high = game.pick("deck").rank >= 8
    return lambda: is_high


def hidden_key(game):
    game.remember("die", game.roll_die(13))
    return lambda: game.recall("die") >= 7


@pytest.mark.parametrize("hide", [face_down, looked_at, hidden_key])
def test_best_play_does_not_guess_a_secret(hide):
    asked = {"over": "do deed", "rules": guess(hide)}
    right = th.total(lambda it: "right" in it.tags)
    assert th.odds(right, **asked).mean == Fraction(7, 13)
    with pytest.raises(th.OddsError, match="what the players cannot see"):
        th.odds(right, policy="highest", **asked)


def test_best_play_uses_what_a_rule_has_told_everyone_but_not_a_table_with_secrets():
    def told(game):
        is_high = looked_at(game)
        game.announce("High" if is_high() else "Low")
        return is_high

    right = th.total(lambda it: "right" in it.tags)
    assert th.odds(right, over="do deed", rules=guess(told), policy="highest").mean == 1
    with pytest.raises(th.OddsError, match="the table holds a face-down card"):
        th.odds(right, over=1, table=table_of(Hand()), policy="highest")


def test_the_host_corrects_a_counter():
    table = table_of(Stress(), Clock())
    assert own(table, "set stress Ann 4") == "The host set Ann's stress to 4."
    assert table.memory("stress", player="Ann") == {"stress": 4}
    reply = th.respond(table, "set doom 2 # oops", host=True)
    assert reply.text == "The host set a hidden counter. # oops"
    assert reply.private.text == "The host set doom to 2. # oops"
    assert th.Table.from_json(table.to_json(), rules=table.rules).log == table.log
    for wrong, why in [
        ("set stress 4", "Say whose"),
        ("set doom Ann 1", "the whole table's"),
        ("set stress Bo four", "another type"),
        ("set stres Ann 1", 'Did you mean "stress"'),
    ]:
        assert why in own(table, wrong)
    assert not th.respond(table, "set stress Ann 0", by="Ann").ok
    with refused(table, th.InputError, 'shows or hides no counter "x"'):
        table.set_counter("stress", "x", 1)
    table.undo(), table.undo()
    assert table.memory("stress", player="Ann") == {}


def test_a_counter_is_shown_in_words_and_by_display_name():
    def set_up(game):
        game.remember("order", game.players[::-1])
        game.remember("none", None)
        game.remember("on", True)

    table = table_of(house(set_up=set_up, shows=["order", "none", "on"]), players=["1", "2"])
    assert "Counters: on yes; order Cy, Ann." in own(table, "status", names={"1": "Ann", "2": "Cy"})


def test_a_renamed_player_keeps_everything_and_the_old_name_keeps_nothing():
    def set_up(game):
        tom = game.players[1]
        game.remember("rivals", {tom: [tom]}, player=tom)

    rival = house(set_up=set_up)
    table = table_of(Hand(), rival, players=["Ann", "Tom", "Bo"])
    table.pull(drew=next(card for card in table.deck if card.rank == 9))
    secret, hand = table.roll(2, player="Tom", secret=True), spelt(table.piles["hand:Tom"])
    assert own(table, "rename Tom to Thomas") == "The host renamed Tom to Thomas."
    table = th.Table.from_json(table.to_json(), rules=table.rules)
    assert (table.players, table.next_player) == (("Ann", "Thomas", "Bo"), "Thomas")
    assert spelt(table.piles["hand:Thomas"]) == hand
    assert table.memory("house", player="Thomas") == {"rivals": {"Thomas": ["Thomas"]}}
    table.join("Tom")
    assert [str(secret) in own(table, "history", it) for it in ("Thomas", "Tom")] == [True, False]
    with refused(table, th.InputError, 'Two players are called "Bo"'):
        table.rename("Ann", "Bo")


def test_every_button_but_join_works_once():
    table = table_of(DreadTask(), players=PLAYERS)
    for kind in ("pull", "undo", "deed", "choose"):
        button = next(it for it in th.screen(table, host=True)["buttons"] if it["kind"] == kind)
        table = th.Table.from_json(table.to_json())
        assert [th.respond(table, button["message"], host=True).ok for _ in "12"] == [True, False]
    table = table_of(players=PLAYERS)
    (join,) = th.screen(table, by="Cy")["buttons"]
    assert [th.respond(table, join["message"], by=it).ok for it in ("Cy", "Di")] == [True, True]


def test_a_revision_never_comes_again():
    table = th.Table.from_json((DATA / "save_format_4.json").read_text("utf-8"))
    while table.pending:
        table.undo()
    seen = th.screen(table)["revision"]
    assert th.respond(table, "roll 3", host=True, seen=seen).changed
    table.undo()
    reply = th.respond(table, "roll 3", host=True, seen=seen)
    assert reply.text == "The table has changed since you saw it, so nothing was done."
    assert (reply.changed, th.screen(table)["revision"]) == (False, seen + 2)


def test_no_id_is_shown_where_a_display_name_is_known():
    ids, names = ["u-one", "u-two"], {"u-one": "Ann", "u-two": "Bo"}
    rules = th.Rules.preset("dread").with_options("ace-redraw", personal=True).plus(Stress())
    table = th.Table(rules, players=ids, seed=1)
    table.set_counter("stress", "stress", 1, player="u-two")
    conflict = th.Call.deed("conflict", player="Ann", options={"against": "Bo"})
    for message in ("pull Bob", "pull drew As", "odds roll 2 by Bo", "piles", conflict, "status"):
        assert "u-" not in own(table, message, names=names)
        assert "u-" not in json.dumps(th.screen(table, host=True, names=names))
    assert table.pending.options == {"against": "u-two"}


# Non-interference. Each of these steps does something that only Ann and the host may see. It takes
# the secret, which is the one thing that differs between the two tables.
SPARE = [["K♣", "Q♣", "J♣"], ["2♦", "3♦", "9♥"]]


def hide_a_card(game, secret):
    if card := next((it for it in SPARE[secret] if it in game.deck), None):
        game.move(card, "hand:Ann")


def ask_about_it(game, secret):
    game.ask(f"Play {SPARE[secret][0]}?", SPARE[secret][: 2 + secret], player="Ann")


STEPS = [
    hide_a_card,
    ask_about_it,
    lambda game, secret: game.move_all("hand:Ann", "vault"),
    lambda game, secret: game.move_all("vault", "deck"),
    lambda game, secret: game.remember("doom", secret),
    lambda game, secret: game.remember("doom", 1) if secret else None,
    lambda game, secret: game.remember("doom", [secret] * secret, player="Ann"),
    lambda game, secret: game.remember(f"note {secret}", 1),
    lambda game, secret: game.announce(f"Psst {secret}", to="Ann"),
    lambda game, secret: [game.announce("Psst", to=th.HOST) for _ in range(secret)],
    lambda game, secret: [game.roll_die(), game.pick("deck")] if secret else None,
    lambda game, secret: game.make_roll(2, player="Bo"),
    lambda game, secret: game.ask("Well?", ["yes", "no"], player="Bo"),
]
MOVES = [
    *["do deed by Ann", "do deed by Bo", "1", "2", "1", "stand", "undo", "save"] * 2,
    *("roll {n} by Ann secretly # {n}", "roll {n} secretly", "do deed by Ann secretly"),
    *("set doom {n}", "move {card} to hand:Ann", "rename Cy to Di", "leave Cy", "roll 2 by Bo"),
    *("real cards", "real dice", "random", "random", "set doom none", "betray"),
]
PROBES = [
    *("status", "history 50", "deeds", "deeds Ann", "rules", "help", "piles", "odds", "advise"),
    *("choose K♣", "K♣", "9♥", "choose play", "choose 9", "choose", "stand", "nonsense", "3"),
    *("pull drew Kc", "do deed by Ann", "join", "undo", "set doom 1", "move Kc to deck"),
]


def table_with(secret, program, offers):
    def do_deed(game):
        for step in program:
            step(game, secret)

    def offer_on_roll(roll):
        cards = SPARE[secret][: 1 + secret] if offers and not roll.taken else ()
        return [
            th.Offer(f"Use {it}", name=f"use-{at}", player="Ann") for at, it in enumerate(cards)
        ]

    declared = {"piles": ["hand", "vault"], "hides": "doom", "offer_on_roll": offer_on_roll}
    return table_of(deed(do_deed, **declared), players=["Ann", "Bo", "Cy"])


def waits_for(table):
    """Whom the table waits for. A rule's own real die holds it up for the host, too."""
    offers = table.pending.offers if table.pending else ()
    return frozenset((offer.player, offer.name == "random" and offer.rule) for offer in offers)


def all_seen_by(table, viewer):
    replies = [th.respond(copy.copy(table), it, by=viewer) for it in PROBES]
    shown = [(it, it.private) for it in replies if not it.changed]
    said = [it and (it.text, it.ok, it.buttons, it.moves) for pair in shown for it in pair]
    return th.screen(table, by=viewer), table.to_dict(), said


@examples(250)
@given(
    st.lists(st.sampled_from(STEPS), min_size=1, max_size=4),
    st.booleans(),
    st.lists(st.sampled_from(MOVES), max_size=7),
)
def test_tables_that_differ_only_in_secrets_look_the_same(program, offers, moves):
    tables = [table_with(secret, program, offers) for secret in (0, 1)]
    for move in ["do deed by Ann", *moves]:
        if move == "save":
            tables = [th.Table.from_json(it.to_json(), rules=it.rules) for it in tables]
            continue
        if move.isdecimal() and not (tables[0].pending and tables[0].pending.prompt):
            move = "choose 1"  # With ordinary offers, Ann has a second only at one of the tables.
        replies = [
            th.respond(it, move.format(n=1 + at, card=SPARE[at][0]), host=True)
            for at, it in enumerate(tables)
        ]
        if len({waits_for(table) for table in tables}) > 1:
            return  # Everyone can see whom a table waits for.
        first, second = ((it.text, it.buttons, it.moves) for it in replies)
        assert first == second
        for viewer in ("Bo", "Stranger"):
            assert all_seen_by(tables[0], viewer) == all_seen_by(tables[1], viewer)


def roll_and_maybe_again(game, secret):
    for _ in range(1 + secret):
        game.make_roll(2)


def ask_or_offer(game, secret):
    game.ask("Well?", ["yes", "no"]) if secret else game.make_roll(7)


def pull_in_the_open(game, secret):
    game.make_pull("Bo" if "Bo" in game.players else None)


SECRET_STEPS = [
    *(roll_and_maybe_again, ask_or_offer, pull_in_the_open),
    lambda game, secret: game.ask(f"Plan {secret}?", ["a", "b", "c"][: 2 + secret]),
    lambda game, secret: game.announce(f"Plan {secret}"),
    lambda game, secret: game.report("loot", secret),
    lambda game, secret: game.roll_dice(1 + secret),
    lambda game, secret: game.unseat("Cy") if "Cy" in game.players else None,
]


@examples(150)
@given(
    st.lists(st.sampled_from(SECRET_STEPS), min_size=1, max_size=3),
    st.lists(st.sampled_from(["1", "1", "1", "undo", "save", "rest by Bo", "roll 0"]), max_size=7),
    st.integers(0, 20),
)
def test_tables_that_differ_only_in_what_a_secret_deed_does_look_the_same(program, moves, seed):
    def do_deed(game, offer):
        for step in program if game.player == "Ann" else ():
            step(game, int(offer.name == "steal"))

    rule = house(
        deeds=["rest", "steal"],
        reports="loot",
        offer_deed=lambda: [th.Offer("Rest", name="rest"), th.Offer("Steal", name="steal")],
        do_deed=do_deed,
        offer_on_roll=lambda roll: th.Offer("Keep") if roll.size == 7 and not roll.taken else None,
    )
    tables = [
        table_of(rule, *th.Rules.standard(), players=["Ann", "Bo", "Cy"], seed=seed) for _ in "ab"
    ]
    first_moves = [f"{name} by Ann secretly" for name in ("rest", "steal")]
    for typed in [first_moves, *([move, move] for move in moves)]:
        if typed[0] == "save":
            tables = [th.Table.from_json(it.to_json(), rules=it.rules) for it in tables]
            continue
        typed = ["choose 1" if move == "1" else move for move in typed]
        replies = [th.respond(*pair, host=True) for pair in zip(tables, typed, strict=True)]
        first, second = ((reply.text, reply.buttons, reply.moves) for reply in replies)
        assert first == second
        for viewer in ("Bo", "Stranger"):
            assert all_seen_by(tables[0], viewer) == all_seen_by(tables[1], viewer)


def test_a_hidden_key_that_may_be_set_keeps_the_danger_from_players_all_along():
    table = table_of(house(hides="infected"))
    assert ("Danger" in own(table, "status", "Ann"), "Danger" in own(table, "status")) == (
        False,
        True,
    )


@pytest.mark.parametrize(
    "read",
    [
        lambda game: list(game.pile("hand:Ann")),
        lambda game: "6c" in game.pile("hand:Ann"),
        lambda game: game.pile("hand:Ann").count(lambda card: card.rank > 9),
        lambda game: game.pick("hand:Ann"),
    ],
)
def test_a_rule_reads_a_face_down_pile_only_if_it_needs_its_rule(read):
    def pass_a_card(game):
        assert len(game.pile("hand:Ann")) == 2
        read(game)
        game.ask("Pass which?", ["6♣", "K♣"])

    table = table_of(Hand(), deed(pass_a_card, after="hand"))
    with refused(table, th.HookError, '"hand" is face down.*needs='):
        table.do("deed")
    with pytest.raises(th.HookError, match="face down"):
        th.odds(th.total(lambda result: 1), over="do deed", table=table)
    reply = th.respond(table_of(Hand(), deed(pass_a_card, needs="hand")), "deed", by="Ann")
    assert ("6♣" in reply.text, "6♣" in reply.private.text) == (False, True)


@pytest.mark.parametrize("by", ["Bo", "Stranger"])
def test_an_early_answer_in_a_sealed_vote_is_not_repeated_in_public(by):
    def vote(game):
        for player in game.players:
            game.remember(
                "vote", game.ask("Vote?", ["trust", "betray"], player=player), player=player
            )

    table = table_of(deed(vote, hides="vote"))
    table.do("deed")
    reply = th.respond(table, "betray", by=by)
    assert ("betray" in reply.text, "betray" in reply.private.text) == (False, True)


def test_a_pull_is_never_secret_and_neither_is_going_out():
    table = th.Table(th.Rules.preset("dread"), players=["Ann", "Bo", "Cy", "Di", "Ed"])
    table.play("do conflict against Bo by Ann secretly")
    table.choose("pull", drew="9s")
    table.choose("pull", drew="2s")
    assert [button.label for button in th.respond(table, "status").buttons] == [
        "Spend an Ace to redraw",
        "Stand",
    ]
    assert th.respond(table, "stand", by="Bo").ok
    assert own(table, "history", "Bo").startswith(
        "Ann does something in secret. Ann pulls 9♠: success. Bo pulls 2♠: failure. Bo is out"
    )


@pytest.mark.parametrize("is_forbidden", [False, True])
def test_the_name_of_a_secret_offer_stays_secret_once_it_is_taken_or_forbidden(is_forbidden):
    def offer(roll):
        return None if roll.taken else th.Offer("Turn", name="use-wolf")

    others = [house("no-help", forbid_offer=lambda: True)] * is_forbidden
    table = table_of(house(hides="role", offer_on_roll=offer), *others, players=PLAYERS)
    if table.roll(1, player="Ann").pending:
        table.choose("use-wolf")
    assert "use-wolf" in json.dumps(th.screen(table, host=True))
    assert "use-wolf" not in json.dumps([th.screen(table), th.screen(table, by="Bo")])


def test_best_play_does_not_see_through_a_secret_call():
    def guess(game):
        roll = game.make_roll(1)
        game.report(
            "right", int((game.ask("Did it?", ["yes", "no"], player="Bo") == "yes") == roll.success)
        )

    table = table_of(
        house(reports="right", offer_deed=lambda: th.Offer("Try"), do_deed=guess), players=PLAYERS
    )
    right = th.total(lambda result: result.reports["right"])
    assert th.odds(right, over="do house", table=table, policy="highest").mean == 1
    with pytest.raises(th.OddsError, match="made in secret"):
        th.odds(right, over="do house secretly", table=table, policy="highest")
    table.do("house", secret=True)
    with pytest.raises(th.OddsError, match="made in secret"):
        th.advise(right, over=[], table=table, policy="highest")


def test_a_player_who_is_out_still_sees_their_own_secret_deed():
    table = th.Table(th.Rules.preset("dread"), players=["Ann", "Bo"], seed=1)
    table.do("sacrifice", player="Ann", secret=True)
    assert [th.screen(table, by=who)["log"][-1]["name"] for who in ("Ann", "Bo")] == [
        "sacrifice",
        "",
    ]


def test_whoever_a_private_choice_waits_for_is_told_how_to_see_it():
    table = th.Table(players=["Ann", "Bo"], real="dice")
    lines = th.respond(table, "roll 2 secretly", by="Ann").text.splitlines()
    assert lines[1:] == ["Waiting for the host.", "To see a private choice, type status."]
    assert "Throw 2 d6." in th.respond(table, "status", host=True).private.text


def test_a_forbidden_offer_stays_secret_once_its_rule_is_taken_out():
    traitor = house(
        "traitor", hides="who", offer_on_pull=lambda: th.Offer("Betray", name="bo-is-the-traitor")
    )
    ban = house("ban", forbid_offer=lambda: True)
    table = table_of(traitor, ban, players=PLAYERS)
    table.pull()
    table.change_rules(th.Rules(ban))
    assert "bo-is-the-traitor" in json.dumps(th.screen(table, host=True))
    assert "bo-is-the-traitor" not in json.dumps(th.screen(table))


def test_old_hands_stay_secret_when_another_rule_lays_a_pile_of_that_name_face_up():
    table = deal("9s")
    table.do("deed")
    table.change_rules(th.Rules(house("open-hands", piles="hand", shows="hand")))
    assert "9♠" in th.screen(table, by="Ann")["cards"]
    assert "9♠" not in th.screen(table, by="Bo")["cards"]


def test_going_out_in_a_secret_deed_does_not_say_which_deed_it_was():
    table = table_of(deed(lambda game: game.unseat("Bo")), players=PLAYERS)
    reply = th.respond(table, "deed secretly", by="Ann")
    assert reply.text == "Ann does something in secret. Bo is out."
    assert th.screen(table)["log"][0]["events"] == [
        {"kind": "unseated", "rule": None, "value": "Bo"}
    ]


def test_what_a_secret_deed_announces_to_a_player_reaches_them_alone():
    table = table_of(deed(lambda game: game.announce("You feel watched", to="Bo")), players=PLAYERS)
    table.do("deed", player="Ann", secret=True)
    told = "Ann does something in secret. To Bo: You feel watched."
    assert th.screen(table, by="Bo")["log"][0]["text"] == told
    assert th.screen(table)["log"][0]["text"] == "Ann does something in secret."


def test_taking_a_rule_out_leaves_another_rules_face_up_cards_in_the_log():
    table = deal("9s", shows="hand")
    table.do("deed")
    rules = table.rules
    table.change_rules(rules.plus(DreadTask()))
    table.change_rules(rules)
    assert th.screen(table)["log"][0]["events"][-1]["cards"] == ["9♠"]
