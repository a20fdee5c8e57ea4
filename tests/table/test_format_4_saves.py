"""Saves that release 0.4.0 made, at each kind of wait, with what that release went on to play."""

import copy
import functools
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


@pytest.mark.parametrize(
    "game", [game for game in GAMES if not game["after_undo"] and not game["typed"]], ids=title
)
def test_its_last_move_gets_the_same_luck_if_it_is_undone_and_made_again(game):
    table = opened(game)
    last = table.pending or table.log[-1]
    table.undo()
    if table.pending:
        answers = [th.Table.stand] * (table.pending.prompt is None) + [
            functools.partial(th.Table.choose, offer=offer) for offer in table.pending.offers
        ]
        assert luck_in(last) in [luck_in(answer(copy.copy(table))) for answer in answers]
    else:
        call = (game["save"]["now"]["pending"] or game["save"]["history"][-1])["call"]
        assert luck_in(table.play(f"{call} by {last.player}")) == luck_in(last)


def test_typed_cards_do_not_switch_real_play_on():
    assert {opened(game).real for game in GAMES if game["save"]["now"]["real"]} == {()}


def test_the_checksum_of_format_4_is_still_checked():
    with pytest.raises(th.SaveError, match="checksum"):
        th.Table.from_json(json.dumps(GAMES[0]["save"] | {"seed": "another"}))
