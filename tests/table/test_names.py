"""Only a value that is known to be a player gets a display name or follows a rename."""

import json

import pytest

import tenterhooks as th
from assist import Assist
from kept_games import RULES
from stress import Stress
from support import DATA, house, refused, table_of
from tenterhooks_rules import DreadConflict

NAMES = {"1": "Ann", "2": "Bo"}


def reopened(table):
    return th.Table.from_json(table.to_json(), rules=table.rules)


def deed(do_deed, **declared):
    return house("deed", offer_deed=lambda: th.Offer("Do"), do_deed=do_deed, **declared)


def labels(table):
    return [
        offer["label"] for offer in th.screen(table, host=True, names=NAMES)["pending"]["offers"]
    ]


@th.rule("leader")
class Leader:
    leader: str = th.option(default="Ann", names_player=True)

    @th.hookimpl
    def after_pull(self, game):
        game.announce("watches", about=self.leader)


def test_an_answer_that_only_looks_like_a_player_keeps_its_text():
    def ask(game):
        game.remember("dice", game.ask("How many dice?", ["1", "2", "3"]))
        game.remember("target", game.ask("At whom?", game.players))

    table = table_of(deed(ask, shows=["dice", "target"]), players=["1", "2"])
    table.do("deed")
    assert labels(reopened(table)) == ["1", "2", "3"]
    table.choose("2")
    assert labels(reopened(table)) == ["Ann", "Bo"]
    table.choose("2")
    screen = th.screen(reopened(table), names=NAMES)
    assert screen["log"][0]["text"] == "Ann does deed. Ann chooses: 2. Ann chooses: Bo."
    assert [counter["value"] for counter in screen["counters"]] == ["2", "Bo"]


def test_a_rename_leaves_text_that_only_looks_like_the_player():
    def set_up(game):
        game.remember("tracks", {"Hope": 3, "Doom": 0})
        game.remember("scores", dict.fromkeys(game.players, 0) | {"nobody": 1})

    table = reopened(table_of(house(set_up=set_up), players=["Hope", "Bo"]))
    table.rename("Hope", "Ann")
    assert table.memory("house") == {
        "scores": {"Ann": 0, "Bo": 0, "nobody": 1},
        "tracks": {"Doom": 0, "Hope": 3},
    }


def test_an_option_of_the_whole_table_follows_a_rename_and_its_undo():
    table = table_of(Leader())
    table.rename("Ann", "Anna")
    table = th.Table.from_json(table.to_json(), known=[Leader])
    assert str(table.pull("Bo", drew="9s")).endswith("Anna watches.")
    table.undo()
    table.undo()
    assert table.rules == th.Rules(Leader())


def test_an_option_of_a_call_has_its_display_name_after_a_save():
    table = table_of(DreadConflict(), players=["1", "2"])
    table.play("do conflict against 2")
    assert th.screen(reopened(table), names=NAMES)["pending"]["options"] == {"against": "Bo"}


def test_a_mistyped_name_in_an_option_reaches_no_hook():
    fault = 'Option "leader" of "leader" names "Anne".*Did you mean "Ann"'
    rules = th.Rules(Leader(leader="Anne"))
    with pytest.raises(th.InputError, match=fault):
        table_of(*rules)
    with pytest.raises(th.InputError, match=fault):
        th.pull_odds(1, rules=rules, players=["Ann"])
    table, lobby = table_of(Stress(), Assist()), table_of(*rules, players=[])
    lobby.join("Ann")
    for at, change in (
        (table, lambda it: it.change_rules(rules)),
        (lobby, th.Table.pull),
        (lobby, th.Table.reset),
    ):
        with refused(at, th.InputError, fault):
            change(at)
    with refused(table, th.InputError, 'No player is called "Bob"'):
        table.roll(2, player="Ann", options={"helper": "Bob"})


def test_a_counter_that_holds_a_player_goes_on_holding_one():
    rule = house(shows="target", set_up=lambda game: game.remember("target", game.players[0]))
    table = table_of(rule, players=["1", "2"])
    assert th.respond(table, "set target bo", host=True, names=NAMES).text == (
        "The host set target to Bo."
    )
    table.rename("2", "3")
    assert table.memory("house") == {"target": "3"}


def test_plain_data_has_only_plain_text():
    def texts(data):
        if isinstance(data, dict):
            data = [*data, *data.values()]
        return (
            {kind for it in data for kind in texts(it)} if isinstance(data, list) else {type(data)}
        )

    table = table_of(DreadConflict())
    table.do("conflict")
    every = [table.to_dict(), table.pending.to_dict(), th.screen(table, host=True)]
    assert texts(every) <= {str, int, float, bool, type(None)}


def test_an_older_save_takes_text_that_equals_a_name_for_that_player():
    games = map(json.loads, (DATA / "saves_format_4.jsonl").read_text("ascii").splitlines())
    game = next(it for it in games if it["waits_for"] == "an offer in a roll of a deed")
    table = th.Table.from_json(json.dumps(game["save"]), rules=RULES[game["rules"]])
    partner = table.memory("venture")["partner"]
    screen = th.screen(table, names={partner: "Shown"})
    assert screen["counters"][0]["value"] == "Shown"
    assert "chooses: Shown" in screen["pending"]["text"]
