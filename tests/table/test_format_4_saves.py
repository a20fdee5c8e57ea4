"""Saves that release 0.4.0 made, at each kind of wait, with what that release went on to play."""

import copy
import json

import pytest

import tenterhooks as th
from kept_games import RULES, luck_in, play_on
from support import DATA

GAMES = list(map(json.loads, (DATA / "saves_format_4.jsonl").read_text("ascii").splitlines()))


def title(game):
    notes = ["after an undo"] * game["after_undo"] + ["typed in"] * game["typed"]
    return ", ".join([game["rules"], game["waits_for"], *notes])


def opened(game):
    """Open a kept save, and then open its upgrade."""
    rules = RULES[game["rules"]]
    upgraded = th.Table.from_json(json.dumps(game["save"]), rules=rules).to_json()
    return th.Table.from_json(upgraded, rules=rules)


@pytest.mark.parametrize("game", GAMES, ids=title)
def test_it_goes_on_with_the_cards_and_dice_that_it_shows(game):
    table = opened(game)
    assert (table.pending and luck_in(table.pending)) == game["shows"]
    played = play_on(table)
    assert set(game["shows"] or ()) <= set(played[0] or ())
    if not game["after_undo"]:
        assert played == game["played_on"]


@pytest.mark.parametrize("game", GAMES, ids=title)
def test_it_goes_on_from_each_of_its_undo_steps(game):
    table = opened(game)
    for _ in game["save"]["undo"]:
        table.undo()
        shown = luck_in(table.pending) if table.pending else ()
        assert set(shown) <= set(play_on(copy.copy(table))[0] or ())
