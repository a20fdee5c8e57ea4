"""Saves that release 0.5.0 made, with what that release went on to play."""

import json

import pytest

import tenterhooks as th
from kept_games import RULES, luck_in, play_on
from support import DATA

GAMES = list(map(json.loads, (DATA / "saves_format_5.jsonl").read_text("ascii").splitlines()))


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game["title"])
def test_it_opens_whole_and_goes_on_as_it_did(game):
    table = th.Table.from_json(json.dumps(game["save"]), rules=RULES[game["rules"]])
    assert (list(table.real), table.revision) == (game["save"]["real"], game["save"]["revision"])
    assert (table.pending and luck_in(table.pending)) == game["shows"]
    assert play_on(table) == game["played_on"]
