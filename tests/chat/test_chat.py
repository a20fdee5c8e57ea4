"""Messages as people really type and press them."""

import json
import re
import sys
import unicodedata

import pytest
from markdown_it import MarkdownIt

import tenterhooks as th
from assist import Assist
from shell import run
from stress import Push, Stress
from support import DATA, house, only, refused, table_of
from tenterhooks_rules import AceRedraw, DreadConflict, Elimination, Reseed, Sacrifice
from thorns import Thorns


def as_host(table, message, **more):
    return th.respond(table, message, host=True, **more)


def reopened(table):
    return th.Table.from_json(table.to_json())


def test_a_call_has_the_same_permissions_as_text_and_a_reply_holds_its_result():
    table = table_of(AceRedraw())
    reply = th.respond(table, th.Call.roll(4, cut=2), by="Ann")
    assert (reply.result, reply.result.player) == (table.log[0], "Ann")
    for call in (th.Call.pull("Bo"), th.Call.pull(drew="9s"), th.Call.roll(1, rolled=[6])):
        reply = th.respond(table, call, by="Ann")
        assert (reply.text[:13], reply.result) == ("Only the host", None)
    reply = as_host(table, th.Call.pull("Bo", drew="2s"))
    assert [(it.kind, it.player) for it in reply.buttons] == [("choose", "Bo"), ("stand", "Bo")]
    assert as_host(table, "status").result is None
    assert th.respond(table, "stand", by="Bo").result == table.log[-1]


def test_a_deeds_button_is_only_for_its_player():
    table = table_of(Sacrifice())
    (button,) = th.respond(table, "deeds", by="Ann").buttons
    assert (button.kind, button.player) == ("deed", "Ann")
    assert th.respond(table, button.message, by="Bo").text == 'That button is for "Ann".'
    assert th.respond(table, button.message, by="Bo", host=True).result.player == "Ann"
    assert not th.respond(table, button.message, by="Bo", host=True).ok
    assert table.players == ("Bo", "Cy", "Di")


@pytest.mark.parametrize("back", ["reset", "join Zoë", "undo"])
def test_an_unseated_player_stays_out_until_a_reset_or_the_host_seats_them(back):
    table = table_of(Sacrifice(), players=["Zoë", "Bo"])
    th.respond(table, "do sacrifice", by="Zoë")
    table = reopened(table)
    for by in ("Zoë", unicodedata.normalize("NFD", "Zoë")):
        for message in ("join", "pull"):
            assert "out until the next reset" in th.respond(table, message, by=by).text
    as_host(table, back)
    th.respond(table, "leave", by="Zoë")
    assert th.respond(table, "join", by="Zoë").ok


def test_a_save_of_format_2_knows_who_is_out_from_its_log():
    table = th.Table.from_json((DATA / "save_format_2_eliminated.json").read_text())
    assert table.players == ("Ann",)
    assert "out until" in th.respond(table, "join", by="Bo").text
    assert th.respond(table, "join", by="Cy").ok  # Cy was out before the last reset.


def test_a_lobby_starts_empty_and_its_last_player_may_leave():
    first = house(set_up=lambda game: game.remember("first", game.players[0]))
    table = table_of(AceRedraw(personal=True, aces=2), first, players=[])
    assert (table.next_player, table.exhausted, len(table.deck)) == (None, True, 52)
    for call in (table.pull, table.reset):
        with refused(table, th.IllegalActionError, "Nobody is seated"):
            call()
    table.change_rules(table.rules.plus(Reseed()))
    table.join("Ann")
    table.reset()
    assert (len(table.piles["aces:Ann"]), table.memory("house")) == (2, {"first": "Ann"})
    table.leave("Ann")
    assert th.Table.from_json(table.to_json(), rules=table.rules).players == ()


@pytest.mark.parametrize("length", [20, 75, 2000])
@pytest.mark.parametrize("message", ["odds 35", "history 50", "status"])
def test_pages_are_short_well_formed_and_lose_nothing(message, length):
    table = table_of(players=["*_" * 50, "<@1> `x` www.example.org"])
    for _ in range(50):
        table.roll(9, player=table.players[1], note="1. " + "\\" * 60)
    reply, shown = as_host(table, message), ""
    for page in reply.pages(length):
        assert 0 < len(page) <= length
        assert page.count("```") in (0, 2)
        parts = [it for block in MarkdownIt().parse(page) for it in block.children or [block]]
        assert {it.type for it in parts} <= {
            "paragraph_open",
            "paragraph_close",
            "text",
            "hardbreak",
            "fence",
        }
        shown += "".join(part.content for part in parts)
    assert re.sub(r"[\s\u200b]", "", shown) == re.sub(r"\s", "", reply.text)
    assert reply.pages(10**6) == [reply.markdown]


def test_undo_says_what_it_took_back():
    table = table_of(AceRedraw())
    for message in ("pull drew 2s", "stand", "leave Bo", "join Zed"):
        as_host(table, message)
    assert [as_host(table, "undo").text.splitlines()[0] for _ in range(4)] == [
        *("Undone: Zed joins.", "Undone: Bo leaves.", "Undone: Ann pulls 2♠: failure."),
        "Undone: Ann pulls 2♠: failure so far.",
    ]


def test_a_mention_means_that_user_wherever_a_player_is_named():
    table = table_of(AceRedraw(personal=True), Sacrifice(), players=["101"])
    for message in ("join <@102>", "pull <@!102> drew 9s", "roll 1 by <@102>", "deeds <@102>"):
        assert as_host(table, message).ok
    assert as_host(table, "move Kh to aces:<@102>").ok
    assert (table.players, table.history[0].player) == (("101", "102"), "102")
    assert th.respond(table, "leave <@102>", by="102").ok


@pytest.mark.parametrize(
    "typed", ["Dee # late", "Dee, Eve", "Dee and Eve", "<@1> <@2>", "Dee // x"]
)
def test_join_refuses_what_is_not_one_name_unless_it_is_quoted(typed):
    table = table_of(players=[])
    assert "one player at a time" in as_host(table, f"join {typed}").text
    as_host(table, f'join "{typed}"')
    assert table.players == (typed,)


def test_two_players_with_one_display_name_are_told_apart():
    table, names = table_of(players=["1", "2"]), {"1": "Sam", "2": "Sam"}
    assert as_host(table, "pull Sam", names=names).text.startswith(
        '"Sam" could be "Sam (1)" or "Sam (2)".'
    )
    assert as_host(table, "pull sam (2)", names=names).text.startswith("Sam (2) pulls")
    assert th.respond(table, "pull Sam", by="1", names=names).text.startswith("Sam (1) pulls")


@pytest.mark.parametrize("between", [["undo"], ["stand", "join Zed"], ["stand", "reset"]])
def test_a_late_number_rolls_no_die_whatever_the_host_did_meanwhile(between):
    table = th.Table(players=["Ann"], history_limit=0)
    for message in ("pull drew 2s", *between):
        assert as_host(table, message).ok
    table = reopened(table)
    assert "not open now" in th.respond(table, "1", by="Ann").text
    table.roll(2)
    assert th.respond(table, "1", by="Ann").ok


LOOSE = {
    **dict.fromkeys(["roll d6", "d6", "roll a d6"], "roll 1"),
    **dict.fromkeys(["/roll 4", "!roll 4", "r 4", "/r 4d6"], "roll 4"),
    **dict.fromkeys(["draw", "pull!", "Pull.", "/pull"], "pull"),
    "roll 4 dice at Cut 2": "roll 4 cut 2",
    "roll 4 dice at Cut 2 with thorns 1, push": "roll 4 cut 2 thorns 1 push",
    "pull drew the 2 of spades": "pull drew 2s",
    "pull drew an ace of spades": "pull drew As",
    "pull O’Dell": "pull O'Dell",
    "roll 2 # \u200fשלום\u200e": "roll 2 # שלום",
}


@pytest.mark.parametrize("typed", LOOSE)
def test_chat_reads_plain_speech_and_the_strict_notation_does_not(typed):
    def table():
        return table_of(Stress(), Push(), Thorns(), players=["Ann", "O'Dell"])

    assert (
        as_host(table(), typed, by="Ann").result == as_host(table(), LOOSE[typed], by="Ann").result
    )
    assert as_host(table(), typed, by="Ann").ok
    with pytest.raises(th.TenterhooksError):
        table().play(typed)


@pytest.mark.parametrize(
    "rest",
    [
        *("climb 2 floors", "thorn", "psuh hard", "cutt", "climb then cut", "push the door"),
        *("kh", "adv", "+ luck", "Bob", "twice", "three times", "climb with thorns"),
        *("blind", "to gm", "for Bo", "plus one", "climb the mast", "steal the keys secretly"),
    ],
)
def test_words_with_no_mark_are_no_note_and_are_refused_with_the_usage(rest):
    reply = th.respond(table_of(Stress(), Push(), Thorns()), f"roll 3d6 {rest}", by="Ann")
    assert not reply.ok
    assert (reply.private or reply).text.endswith(" [secretly] [rolled FACES] [# NOTE]")
    assert "3d6" not in (reply.private or reply).text


@pytest.mark.parametrize(
    "typed", ["3 more minutes", "roll 4!", "roll d8", "roll 4d6kh", "pull Zed"]
)
def test_chat_never_guesses_at_a_roll(typed):
    assert not th.respond(table_of(), typed, by="Ann").ok


def test_a_waiting_choice_is_named_by_its_words_and_slips_get_fitting_advice():
    table = table_of(AceRedraw(), only("2s"), players=["Ann"])
    assert table.pull().pending
    assert "type stand" in th.respond(table, "no", by="Ann").text
    assert "choose 1 (Spend an Ace" in th.respond(table, "choose king", by="Ann").text
    assert th.respond(table, "choose ace", by="Ann").result.taken == ("ace-redraw",)
    assert "undo" not in th.respond(table, "no", by="Ann").text


def test_a_players_help_lists_only_what_they_may_type():
    player, host = (th.respond(table_of(), "help", by="Ann", host=it).text for it in (False, True))
    for word in ("drew", "rolled", "PLAYER", "fail_on", "undo", "odds"):
        assert (word in player, word in host) == (False, True)


@pytest.mark.parametrize("message", ["4d6", "4", "history 3"])
def test_a_message_does_not_read_the_whole_log(message, monkeypatch):
    table = table_of()
    for _ in range(200):
        table.roll(1)
    made, init = [], th.Roll.__init__
    monkeypatch.setattr(th.Roll, "__init__", lambda *given: made.append(1) or init(*given))
    assert th.respond(table, message, by="Ann").ok
    assert len(made) < 20


def played(name):
    table = table_of(AceRedraw(), Elimination(), players=[name, "Bo"])
    table.roll(3, player=name, note=name)
    table.pull(drew="2s")
    return table


def test_a_save_opens_after_its_numbers_have_become_floats():
    table = played("Ann")
    rewritten = json.dumps(json.loads(table.to_json(), parse_int=float))
    assert th.Table.from_json(rewritten).to_json() == table.to_json()


@pytest.mark.parametrize(("before", "after"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_save_opens_and_plays_on_after_its_text_has_been_normalised(before, after):
    table = played(unicodedata.normalize(before, "Zoë"))
    rewritten = unicodedata.normalize(
        after, json.dumps(json.loads(table.to_json()), ensure_ascii=False)
    )
    opened = th.Table.from_json(rewritten)
    assert opened.players == tuple(unicodedata.normalize(after, it) for it in table.players)
    assert opened.choose("ace-redraw", by=table.players[0]).card == table.choose("ace-redraw").card


def test_a_save_whose_seed_has_been_normalised_is_refused():
    text = json.dumps(json.loads(th.Table(seed="Zoë").to_json()), ensure_ascii=False)
    with pytest.raises(th.SaveError, match="checksum"):
        th.Table.from_json(unicodedata.normalize("NFD", text))


@pytest.mark.skipif(sys.platform != "linux", reason="It needs /dev/full.")
@pytest.mark.parametrize("words", ["rules", "odds", "--help", "play"])
def test_a_full_disk_is_one_line_of_error(words):
    done = run(
        f"tenterhooks {words} > /dev/full", input="pull", check=False, env={"PYTHONUNBUFFERED": ""}
    )
    assert done.returncode == 1
    assert done.stderr == "tenterhooks: The output cannot be written: No space left on device.\n"


def test_a_questions_name_may_follow_a_flag():
    shown = run("tenterhooks odds tag --rule criticals --plan 'roll 2' critical --json").stdout
    assert json.loads(shown)[0]["mean"] == pytest.approx(1 / 36)


def test_over_takes_a_plan_as_text():
    sixes = th.total(lambda roll: roll.count(lambda die: die.face == 6))
    assert th.odds(sixes, over="roll 3; 3x roll 1").mean == 1
    assert th.odds(sixes, over="roll 6 # up; down").mean == 1


def test_a_name_after_a_deed_or_a_roll_says_whose_it_is():
    table = table_of(Sacrifice())
    assert as_host(table, "roll 3 bo cut 1").result.player == "Bo"
    assert "Only the host" in th.respond(table, "do sacrifice Bo", by="Ann").text
    for doubtful in ("do sacrifice Bob", "do sacrifice bravely", "roll 3 Bo climbs"):
        reply = as_host(table, doubtful)
        assert (reply.changed, "sacrifice #" in reply.text) == (False, False)
    assert as_host(table, "do sacrifice Bo").text.startswith("Bo sacrifices")
    for message in ("pull Bo", "roll 2 Bo", "do sacrifice by Bo", "leave Bo"):
        assert as_host(table, message).text == '"Bo" is out, until the host seats them.'


def test_a_pool_may_be_given_by_its_parts():
    roll = as_host(table_of(), "roll reputation 1 skill 2 cut 1").result
    assert (roll.pool, roll.cut) == (th.Pool(reputation=1, skill=2), 1)


def test_a_name_copied_from_a_reply_is_understood():
    table = table_of(players=["Ann", "@bo.example"])
    copied = as_host(table, "pull @bo.example").markdown.partition(" pulls")[0]
    assert "\u200b" in copied
    assert as_host(table, f"pull {copied}").result.player == "@bo.example"


def test_a_screen_says_nothing_of_the_luck_to_come():
    def gamble(game):
        if game.roll_die() < 4:
            game.refuse("No.")

    rule = house(offer_deed=lambda: th.Offer("Try"), do_deed=gamble)
    screens = [th.screen(table_of(rule, seed=seed), by="Ann") for seed in range(12)]
    assert screens == screens[:1] * 12


def test_no_form_at_an_empty_table_has_an_empty_choice():
    assert '"enum": []' not in json.dumps(
        th.screen(table_of(Assist(), Stress(), players=[]), host=True)
    )


ANSWERS = {"safe": "Run", "random": "Run at random", "Player 2": "Player 2", "x": "Wait, then go!"}


@pytest.mark.parametrize("verb", ["choose ", ""])
@pytest.mark.parametrize(
    ("typed", "name"), [("random", "random"), *((label, name) for name, label in ANSWERS.items())]
)
def test_a_whole_name_or_label_is_that_answer_however_it_ends(verb, typed, name):
    table = table_of(house(after_pull=lambda game: game.ask("Now?", ANSWERS) and None))
    table.pull("Ann")
    assert th.respond(table, verb + typed.lower(), by="Ann").result.taken == (name,)


def test_real_dice_may_follow_a_label_that_ends_in_a_number():
    def deed(game):
        game.ask("Who?", ["Player 1", "Player 2"])
        game.make_roll(2)

    table = table_of(house(offer_deed=lambda: th.Offer("Go"), do_deed=deed))
    table.do("house")
    done = as_host(table, "Player 2 4 6").result
    assert (done.taken, [die.face for die in done.results[0].dice]) == (("Player 2",), [4, 6])


def test_an_empty_table_shows_nothing_of_a_random_set_up_to_come():
    rule = house(
        set_up=lambda game: game.move_random(20, th.DECK, th.DISCARDS),
        offer_deed=lambda game: th.Offer(f"Take {game.pile(th.DISCARDS)}"),
    )
    shown = []
    for seed in (0, 1):
        table = table_of(rule, players=[], seed=seed)
        table.join("Ann")
        replies = [th.respond(table, it, by="Ann").text for it in ("status", "deeds")]
        shown.append((th.screen(table, by="Ann"), table.to_dict(), replies))
        assert th.screen(table, host=True)["danger"] is None
    assert shown[0] == shown[1]


@pytest.mark.parametrize("typed", ["1 6c 7c", "1 6c, 7c", "go drew 6c, 7c"])
def test_a_choice_that_draws_twice_takes_both_real_cards(typed):
    def twice(game):
        game.ask("Ready?", ["go", "now"])
        game.make_pull()
        game.make_pull()

    table = table_of(house(offer_deed=lambda: th.Offer("Twice"), do_deed=twice))
    table.do("house")
    assert [str(it.card) for it in as_host(table, typed).result.results] == ["6♣", "7♣"]


@pytest.mark.parametrize("message", ["task 3", "pull drew 2c"])
def test_advice_looks_less_far_ahead_when_the_game_is_large(message):
    table = th.Table(th.Rules.preset("dread"), players=["Ann", "Bo", "Cy", "Di"], seed=3)
    as_host(table, message)
    assert "choose 1: 0.000" in as_host(table, "advise").text  # Eight Aces outlast a few pulls.


def asking(answers):
    table = table_of(house(after_pull=lambda game: game.ask("Which?", answers) and None))
    table.pull("Ann")
    return table


def test_a_label_that_is_a_number_is_chosen_by_that_number():
    table = asking({"none": "0", "one": "1", "two": "2"})
    assert th.respond(table, "1", by="Ann").result.taken == ("one",)


def test_answers_that_differ_only_in_case_are_not_guessed_between():
    assert "does not pick out one" in th.respond(asking(["Al", "al"]), "choose al", by="Ann").text


def test_an_answer_called_undo_does_not_take_the_hosts_command():
    assert as_host(asking(["undo", "keep"]), "undo").text.startswith("Undone")
    assert th.respond(asking(["undo", "keep"]), "undo", by="Ann").result.taken == ("undo",)


def test_an_answers_name_wins_over_anothers_label():
    table = asking({"push": "Push on", "rest": "Push"})
    assert th.respond(table, "push", by="Ann").result.taken == ("push",)


def test_an_empty_table_lists_deeds_without_giving_away_its_set_up():
    rule = house(
        deeds=["bless", "curse", "rest"],
        set_up=lambda game: game.remember("coin", game.roll_die(2)),
        offer_deed=lambda game: [
            th.Offer(it, name=it) for it in ("rest", ["bless", "curse"][game.recall("coin") - 1])
        ],
    )
    listed, really_open = set(), set()
    for seed in range(8):
        table = th.Table(th.Rules(rule), players=[], seed=seed)
        table.join("Ann")
        listed.add(th.respond(table, "deeds", by="Ann").text)
        really_open.add(table.open_deeds()[1].name)
    assert (len(listed), really_open) == (1, {"bless", "curse"})
    assert listed.pop().startswith("do rest: rest")


def conflict_of(message, players):
    reply = as_host(table_of(DreadConflict(), players=players), message)
    return (reply.result.player, reply.result.options) if reply.ok else reply.text


def test_a_bare_name_after_a_conflict_is_whom_it_is_against():
    assert conflict_of("conflict Cy by Bo", ["Ann", "Bo", "Cy"]) == ("Bo", {"against": "Cy"})
    assert conflict_of("conflict 102", ["101", "102"]) == ("101", {"against": "102"})
    assert 'Put "by" before whoever does it' in conflict_of("conflict Ann Bo", ["Ann", "Bo", "Cy"])
    assert 'Did you mean "Bo"?' in conflict_of("conflict Bob", ["Ann", "Bo"])


def test_a_number_that_could_be_a_player_too_is_refused():
    @th.rule("bet")
    class Bet:
        stake: int = th.option(default=1, per="deed")
        on: str | None = th.option(default=None, per="deed", names_player=True)
        offer_deed = th.hookimpl(lambda self: th.Offer("Bet"))

    table = table_of(Bet(), players=["1", "2"])
    assert 'That could be for "stake" or "on"' in as_host(table, "bet 2").text
    assert as_host(table, "bet stake 2 1").result.options == {"stake": 2, "on": "1"}


def test_the_button_for_a_conflict_asks_whom():
    table, names = table_of(DreadConflict(), players=["1", "2", "3"]), {"2": "Bo", "3": "Cy"}
    (button,) = [it for it in th.screen(table, by="1")["buttons"] if it["kind"] == "deed"]
    assert (button["name"], button["player"]) == ("conflict", "1")
    asked = th.respond(table, button["message"], by="1", names=names)
    assert [button.label for button in asked.buttons] == ["Bo", "Cy"]
    assert th.respond(table, "cy", by="1", names=names).result.prompt == "Pull, or yield?"
    assert table.choose("yield").events[-2].player == "3"


def test_a_deed_that_turns_to_a_player_who_is_out_says_so_and_that_the_host_can_undo():
    def deed(game):
        game.ask("Ready?", ["yes", "no"])
        game.ask("And you?", ["yes", "no"], player="Bo")

    table = table_of(Sacrifice(), house(offer_deed=lambda: th.Offer("Go"), do_deed=deed))
    table.do("sacrifice", player="Bo")
    table.do("house")
    assert th.respond(table, "yes", by="Ann").text.splitlines()[0] == (
        '"house" cannot go on: "Bo" is out. The host can undo.'
    )


def test_a_latecomer_is_told_when_they_have_no_cards():
    assert as_host(table_of(AceRedraw()), "join Ed").text == "Ed joins."
    assert as_host(table_of(AceRedraw(personal=True), players=[]), "join Ed").text == "Ed joins."
    assert as_host(table_of(AceRedraw(personal=True)), "join Ed").text == (
        "Ed joins, and has no cards until the next reset."
    )


def test_nine_players_under_the_standard_rules_are_told_what_to_do():
    table = th.Table(players=[])
    for number in range(9):
        table.join(f"P{number}")
    refusal = as_host(table, "pull").text
    assert ("failed" in refusal, refusal.endswith("such as aces=8.")) == (False, True)
    assert all(as_host(table, message).ok for message in ("rules on ace-redraw aces=8", "pull"))


def test_a_result_is_told_in_the_order_that_it_happened():
    def deed(game):
        game.announce("First")
        game.move("9s", th.DISCARDS)
        game.report("n")
        game.announce("Last")

    def brace(game):
        game.ask("Brace?", ["brace", "run"])

    table = table_of(
        house(reports="n", offer_deed=lambda: th.Offer("Go"), do_deed=deed, before_roll=brace)
    )
    assert str(table.do("house")) == (
        "Ann does house. First. Moved 9♠ to discards (house). Last. Result: n 1."
    )
    table.roll(1, player="Bo")
    assert str(table.choose("run", rolled=[6])) == "Bo chooses: Run. Bo rolls 1 die: [6]: Victory."


@pytest.mark.parametrize("answer", ["<@102>", "@Bo", "choose <@!102>"])
def test_a_mention_answers_a_prompt_that_asks_for_a_player(answer):
    table, names = table_of(DreadConflict(), players=["101", "102", "103"]), {"102": "Bo"}
    th.respond(table, "conflict", by="101", names=names)
    assert th.respond(table, answer, by="101", names=names).result.taken == ("102",)


def test_an_option_for_the_whole_table_is_typed_and_shown_by_display_name():
    @th.rule("marked")
    class Marked:
        who: str | None = th.option(default=None, names_player=True)

    table, chat = table_of(players=["101", "102"]), {"names": {"102": "Bo"}, "known": [Marked]}
    reply = th.respond(table, "rules on marked who bo", host=True, **chat)
    assert (table.rules.to_dict()["rules"]["marked"]["who"], reply.text.splitlines()[-1]) == (
        "102",
        "Rules: marked(who=Bo).",
    )


def test_a_deed_wins_over_the_short_form_of_a_command():
    table = table_of(house("draw", offer_deed=lambda: th.Offer("Draw a picture")))
    assert as_host(table, "draw").result.kind == "deed"


@pytest.mark.parametrize("mark", ["#", "//", "!"])
def test_a_new_name_ends_at_any_mark_of_a_note(mark):
    table = table_of(players=["Ann", "Bo"])
    reply = as_host(table, f"rename Ann to Zed Z {mark} a typo")
    assert (table.players, reply.result.note) == (("Zed Z", "Bo"), "a typo")


@pytest.mark.parametrize("message", ["rename Bo to", "rename Bo to # who?", "rename Bo to // who?"])
def test_a_rename_needs_a_new_name(message):
    table = table_of(players=["Ann", "Bo"])
    assert not as_host(table, message).ok
    assert table.players == ("Ann", "Bo")


def test_a_display_name_never_passes_for_another_players_id():
    table, names = table_of(players=["101", "102"]), {"101": "102", "102": "Bo"}
    assert as_host(table, th.Call.roll(2, player="102"), names=names).result.player == "102"
    assert as_host(table, "roll 2 by 101", names=names).text.startswith("102 (101) rolls")


def test_a_number_that_is_sent_twice_is_not_taken_for_a_roll():
    table = asking(["5", "10", "20"])
    assert [as_host(table, "10").ok for _ in range(2)] == [True, False]


def test_an_answer_may_spell_a_card():
    assert as_host(asking(["JD", "KC", "Bo"]), "kc").result.taken == ("KC",)


def test_the_host_is_told_to_seat_someone_before_a_reset():
    assert as_host(table_of(players=[]), "reset").text == "Nobody is seated. Type: join NAME"


def test_a_conflict_against_nobody_yet_does_not_say_so():
    table = table_of(DreadConflict())
    assert "none" not in as_host(table, th.Call.deed("conflict", options={"against": None})).text


@pytest.mark.parametrize(
    "message", ["roll 2 mates [Bo]", th.Call.roll(2, options={"mates": ["Bo"]})]
)
def test_an_option_that_lists_players_takes_display_names(message):
    @th.rule("team")
    class Team:
        mates: tuple[str, ...] = th.option(default=("101",), per="roll", names_player=True)

    table, names = table_of(Team(), players=["101", "102"]), {"101": "Ann", "102": "Bo"}
    assert as_host(table, message, names=names).result.options == {"mates": ("102",)}
    form = th.screen(table, host=True, names=names)["forms"]["roll"]
    assert form["properties"]["options"]["properties"]["mates"]["default"] == ["Ann"]


def test_a_list_of_players_in_an_option_is_checked_by_its_rule_and_not_by_the_parser():
    @th.rule("wards")
    class Wards:
        who: tuple[str, ...] = th.option(default=(), names_player=True)

    assert as_host(table_of(players=[]), "rules on wards who [Ann]", known=[Wards]).ok
    assert '"Zed"' in as_host(table_of(), "rules on wards who [Zed]", known=[Wards]).text
