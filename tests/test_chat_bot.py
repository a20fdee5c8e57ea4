"""The example bot, on real SQLite."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from markdown_it import MarkdownIt

import chat_bot
from shell import EXAMPLES, python


@pytest.fixture
def database(tmp_path):
    return tmp_path / "games.db"


def say(database, channel, user, message):
    return json.loads(python(EXAMPLES / "chat_bot.py", database, channel, user, message).stdout)


def until_waiting(database):
    # 36 cards succeed, so the 37th pull at the latest is a failure.
    replies = (chat_bot.handle(database, "cellar", "Ann", "pull") for _ in range(41))
    return next(reply["buttons"] for reply in replies if reply["buttons"])


def test_a_choice_waits_across_processes_and_only_its_player_can_make_it_once(database):
    say(database, "cellar", "Ann", "start Ann, Bo")
    redraw, stand = (f"press {button['id']}" for button in until_waiting(database))
    assert say(database, "cellar", "Bo", redraw)["text"] == "That choice is for Ann."
    assert "still waits" in say(database, "cellar", "Bo", "pull")["text"]
    assert "redraws" in say(database, "cellar", "Ann", redraw)["text"]
    until_waiting(database)
    for old in (redraw, stand):
        assert say(database, "cellar", "Ann", old)["text"] == "That button has expired."


def test_each_channel_has_its_own_table_and_start_never_replaces_one(database):
    say(database, "cellar", "Ann", "start Ann")
    assert say(database, "attic'; --", "Ann", "pull")["text"].startswith("Say: start")
    assert "under way" in say(database, "cellar", "Bo", "start Bo")["text"]
    assert "Ann rolls" in say(database, "cellar", "Ann", "roll 2")["text"]


def test_messages_at_the_same_moment_are_all_kept(database):
    say(database, "cellar", "Ann", "start Ann")
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: say(database, "cellar", "Ann", "roll 1"), range(6)))
    replies = [chat_bot.handle(database, "cellar", "Ann", "undo")["text"] for _ in range(7)]
    assert replies.count("Taken back.") == 6


@pytest.mark.parametrize(
    "name", ["**@everyone**", "<@123>", "[x](y)", "`a_b_`", "# &amp;", "1. x", "- x"]
)
def test_a_name_stays_plain_text(database, name):
    chat_bot.handle(database, "cellar", name, f"start {name}")
    text = chat_bot.handle(database, "cellar", name, "roll 0")["text"]
    _, inline, _ = MarkdownIt().parse(text)
    (shown,) = inline.children
    assert shown.content.replace("\u200b", "").startswith(f"{name} rolls")
    assert "@e" not in text
