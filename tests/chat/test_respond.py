"""The interpreter behind the prompt and any bot."""

import copy
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import tenterhooks as th
from assist import Assist
from stress import Push, Rest, Stress
from support import examples, house, table_of
from tenterhooks_dark_dice import DarkDice
from tenterhooks_rules import AceRedraw, AceReshuffle, Elimination, Sacrifice
from thorns import Thorns

SEED = "c0ffee-sesame"


def as_host(table, message):
    return th.respond(table, message, host=True)


def test_a_player_acts_as_themselves_in_any_case():
    table = table_of()
    reply = th.respond(table, "ROLL 4 cut 2 # climb", by="Bo", names={"Bo": "Bob"})
    assert (reply.ok, reply.changed, reply.buttons) == (True, True, ())
    assert reply.text == str(table.history[0]).replace("Bo ", "Bob ")
    assert th.respond(table, "pull cY", by="Cy").ok
    assert [result.player for result in table.history] == ["Bo", "Cy"]


@pytest.mark.parametrize("by", ["Bo", "bo", "Stranger", None])
@pytest.mark.parametrize(
    "message",
    [
        *("pull Ann", "2 by Ann", "do sacrifice by Ann", "leave Ann", "join Zed", "pull drew 9s"),
        *("2 rolled 6 6", "undo", "reset", "move As to deck", "rules off sacrifice", "odds"),
        *("advise", "piles"),
    ],
)
def test_only_the_host_may_act_for_others_correct_or_peek(by, message):
    table = table_of(AceRedraw(), Sacrifice())
    table.roll(1)
    save, reply = table.to_json(), th.respond(table, message, by=by)
    assert (reply.ok, reply.changed, table.to_json()) == (False, False, save)
    assert re.match("Only the host|You are not at the table", reply.text)
    assert as_host(table, message).ok != (message == "advise")


def test_a_name_in_another_case_is_another_user():
    table = table_of()
    assert not th.respond(table, "pull", by="ann").ok
    assert th.respond(table, "join", by="ann").ok
    assert th.respond(table, "pull", by="ann").text.startswith("ann pulls")


def test_a_wait_says_who_is_waited_for_and_offers_buttons():
    table = table_of(AceRedraw())
    reply = as_host(table, "pull Bo drew 2s")
    assert reply.text.endswith("Waiting for Bo. The host can stand for them.")
    redraw, stand = reply.buttons
    assert (redraw.label, stand.label) == ("Spend an Ace to redraw", "Stand")
    for message in ("pull", "1", redraw.message, stand.message):
        refusal = th.respond(table, message, by="Ann")
        assert (refusal.ok, "Waiting for Bo" in refusal.text) == (False, True)
    assert "redraws" in as_host(copy.copy(table), "1 9d").text
    assert th.respond(table, stand.message, by="Zed", host=True).ok
    as_host(table, "pull Bo drew 2s")
    assert not any(th.respond(table, it.message, by="Bo").changed for it in (redraw, stand))


def test_display_names_are_shown_and_understood():
    table, names = table_of(AceRedraw(personal=True), players=["101", "102"]), {"101": "Ann"}
    names |= {"102": "Bo", "103": "Cy"}

    def say(message, by="101", host=True):
        return th.respond(table, message, by=by, host=host, names=names).text

    said = [say("join", by="103", host=False), say("pull bo drew 2s"), say("stand", host=False)]
    said += [say(it) for it in ("stand", "status", "move Ah aces:CY", "pull Zed", "piles")]
    said += [say("pull drew Ah")]
    said += [say("odds 2d by bo"), say("leave cy"), say("history")]
    assert not re.search(r"10[123]", "\n".join(said))
    assert 'That choice is for "Bo"' in said[2]


def test_the_host_changes_the_rules_by_name():
    table = th.Table()
    for message in ("rules on Reseed every 2", "rules +reseed cards=3", "rules fail_on 3"):
        assert as_host(table, message).changed
    assert as_host(table, "rules off ace-redraw").ok
    assert str(table.rules) == "reseed(cards=3, every=2), zero-dice-fail, fail_on=3"
    assert "rules off zero-dice-fail" in as_host(table, "rules on blades-zero-dice").text


def test_advice_on_rules_never_undoes_what_was_asked():
    table = table_of(AceRedraw(), AceReshuffle())
    assert as_host(table, "rules off ace-redraw").text.endswith("rules off ace-reshuffle")


@pytest.mark.parametrize(("typed", "helper"), [("bo", "2"), ("Bo#2", "3"), ("nancy drew", "4")])
def test_an_option_that_names_a_player_is_read_as_a_name(typed, helper):
    table = table_of(Stress(), Assist(), players=["1", "2", "3", "4"])
    names = {"2": "Bo", "3": "Bo#2", "4": "Nancy Drew"}
    reply = th.respond(table, f"2 helper {typed} # heave", by="1", names=names)
    assert (table.pending.options, table.pending.note) == ({"helper": helper}, "heave")
    assert names[helper] in reply.text


def test_a_late_number_rolls_no_die_and_a_note_on_a_choice_is_not_dropped():
    table = table_of(AceRedraw())
    table.pull("Ann", drew="2s")
    for message in ("1 # go", "choose 1 # go", "stand # go"):
        assert "takes no note" in th.respond(table, message, by="Ann").text
    table.stand()
    assert th.respond(table, "1", by="Ann").text.endswith("To roll, type: roll 1")
    assert th.respond(table, "2", by="Ann").text.endswith("To roll, type: roll 2")
    assert th.respond(table, "roll 2", by="Ann").ok
    assert th.respond(table, "2", by="Ann").ok


def test_advice_marks_the_best_choice():
    table = th.Table()
    table.pull(drew="2s")
    assert as_host(table, "advise 0").text.splitlines()[1:] == [
        "  choose 1: 0.250 (best)",
        "  stand: 1.000",
    ]


def test_deeds_come_as_buttons():
    table = table_of(Sacrifice())
    (button,) = th.respond(table, "deeds", by="Bo").buttons
    assert th.respond(table, button.message, by="Bo").changed
    assert "Bo" not in table.players


def test_a_broken_rule_is_named_without_its_python():
    reply = as_host(table_of(house(after_pull=lambda: 1 / 0)), "pull")
    assert reply.text == 'The rule "house" has a fault, so nothing was done.'


def test_a_long_message_is_refused():
    assert "at most 1,000" in as_host(th.Table(), "pull" + " " * 1_000).text


LIVE = [
    *("**@everyone**", "<@123>", "<#1>", "[x](y)", "![x](y)", "`a_b_`", "# &amp;", "1. x", "- x"),
    *("<b>x</b>", "https://example.org", "www.example.org", "```", "> x", "||x||", "~~x~~", "x\\"),
    *("===", "    x", "a@example.org"),
]


@pytest.mark.parametrize("text", LIVE)
def test_names_notes_and_labels_stay_text_in_markdown(text):
    asks = house(offer_on_roll=lambda roll: None if roll.taken else th.Offer(text))
    table = table_of(asks, players=["7"])
    for message in (f"1 # {text}", "status", "odds roll 1 by 7", text, "stand", "history"):
        reply = th.respond(table, message, by="7", host=True, names={"7": text})
        blocks = MarkdownIt().parse(reply.markdown)
        inline = [part for block in blocks for part in block.children or [block]]
        plain = {"paragraph_open", "paragraph_close", "text", "hardbreak", "fence"}
        assert {part.type for part in inline} <= plain
        shown = "\n".join(part.content for part in inline).replace("\u200b", "")
        assert shown.split() == reply.text.split()
        assert not re.search(r"@\w|://|\w\.org|<#", reply.markdown)
        assert reply.markdown.count("```") == 2 * sum(part.type == "fence" for part in inline)


WORDS = [
    *("pull", "roll", "do", "choose", "stand", "odds", "advise", "undo", "join", "leave", "move"),
    *("reset", "rules", "status", "history", "deeds", "piles", "help", "on", "off", "to", "by"),
    *("cut", "c2", "drew", "rolled", "thorns", "push", "rest", "sacrifice", "reseed", "every"),
    *("restack", "fail_on", "aces", "deck", "aces:Bo", "Ann", "bo", "Zed", "2s", "A♠", "joker"),
    *("0", "1", "2", "4d6", "100", "9999999999", "-1", "٣", "²", "#", "//", "!", "=", ":", ","),
    *('"', "'", "[", "]", "\\", "\n", "\0", "\ud800", "\u202e", "ß", "İ", "ſ", "seed", "{rule}"),
]
NEAR_MISSES = st.builds(
    lambda first, words, glue: glue.join([first, *words]),
    st.sampled_from(WORDS[:18]) | st.sampled_from(WORDS),
    st.lists(st.sampled_from(WORDS), max_size=4),
    st.sampled_from([" ", " ", " ", ""]),
)
SOUND = st.sampled_from(["pull", "2 push", "1", "stand", "do rest", "do sacrifice", "pull drew 3h"])
SPEAKERS = st.tuples(st.sampled_from(["Ann", "Bo", "Stranger", "", "\x1b", None]), st.booleans())


@examples(250)
@given(st.lists(st.tuples(st.text(max_size=20) | NEAR_MISSES | SOUND, SPEAKERS), max_size=15))
def test_whatever_is_typed_gets_a_reply_and_a_refusal_changes_nothing(messages):
    rules = AceRedraw(), Stress(), Push(), Rest(), Thorns(), Elimination(), Sacrifice(), DarkDice()
    table = table_of(*rules, players=["Ann", "Bo"], seed=SEED)
    for message, (by, host) in messages:
        before = table.to_json()
        reply = th.respond(table, message, by=by, host=host, names={"Bo": "B\x07b"})
        assert reply.changed == (table.to_json() != before) <= reply.ok
        assert reply.text
        assert SEED not in repr(reply)
        assert not re.search("[\0-\t\v-\x1f\ud800\u202e]", reply.text + reply.markdown)
        if "(" not in message:
            # A reply may quote what was typed, but must add no Python of its own.
            for python in re.findall(r"\w\(\)|@th|\bth\.|Error|\w=\.", reply.text):
                assert any(python in typed for typed, _ in messages)
    assert th.Table.from_json(table.to_json(), rules=table.rules).log == table.log
