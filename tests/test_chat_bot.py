"""The example bot, on real SQLite."""

import contextlib
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

import chat_bot
import tenterhooks as th
from shell import EXAMPLES, python

IDS = {"Gem": "100", "Ann": "101", "Bo": "102", "Zed": "999"}


@pytest.fixture
def database(tmp_path):
    return tmp_path / "games.db"


def say(database, name, message):
    words = database, "cellar", IDS[name], name, message
    return json.loads(python(EXAMPLES / "chat_bot.py", *words).stdout)


def table_in(database):
    with contextlib.closing(sqlite3.connect(database)) as db:
        return th.Table.from_json(db.execute("SELECT save FROM games").fetchone()[0])


def test_a_whole_evening_one_process_a_message(database):
    def says(name, message):
        return say(database, name, message)["text"]

    # A lobby. The host opens it, gives up their own seat, and deals.
    assert "Players: Gem" in says("Gem", "status")
    assert [says(name, "join") for name in ("Ann", "Bo")] == ["Ann joins.", "Bo joins."]
    says("Gem", "leave")
    says("Gem", "rules on elimination")
    says("Gem", "reset")
    assert len(table_in(database).piles["aces"]) == 2
    assert says("Ann", "ROLL 4 # climb").startswith("Ann rolls 4 dice")

    # A pull waits for a player who has gone to make tea.
    (_, redraw), (_, stand) = say(database, "Gem", "pull bo drew 2s")["buttons"]
    assert "Waiting for Bo. The host can stand for them." in says("Ann", "pull")
    assert 'is for "Bo"' in says("Ann", redraw)
    assert "redraws 9♠" in says("Gem", f"{redraw} drew 9s")
    assert says("Bo", stand) == "That choice is not open now."
    assert says("Zed", "undo") == "Only the host can use undo."

    # The 9 was misdealt, and the deck wants re-seeding.
    assert "moved 9♠ from discards to deck" in says("Gem", "move 9s to deck")
    says("Gem", "rules on reseed every 2")
    assert "Moved 8♠ to deck (reseed)" in says("Gem", "pull Ann drew 8s")

    # An elimination, and a new act.
    says("Gem", "pull Bo drew 3h")
    assert "Bo is out (elimination)" in says("Gem", "stand")
    assert "not at the table" in says("Bo", "pull")
    says("Bo", "join")
    says("Gem", "reset # Act two")
    table = table_in(database)
    assert (table.players, len(table.deck), table.pull(drew="9s").number) == (("101", "102"), 50, 1)
    assert [it.name for it in table.log if it.kind == "deed"] == [
        *("change-rules", "reset", "move", "change-rules", "reset")
    ]


def test_each_channel_has_its_own_table_and_host(database):
    chat_bot.handle(database, "cellar", "101", "Ann", "roll 1")
    assert "Only the host" in chat_bot.handle(database, "cellar", "102", "Bo", "undo")["text"]
    assert "Nothing is left" in chat_bot.handle(database, "attic'; --", "102", "Bo", "undo")["text"]


def test_messages_at_the_same_moment_are_all_kept(database):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: say(database, "Ann", "roll 1"), range(6)))
    assert len(table_in(database).history) == 6
