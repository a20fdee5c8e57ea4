"""Rules that are not installed are found by name when they are passed in."""

import json
import shutil

import pytest

import tenterhooks as th
from shell import EXAMPLES, tenterhooks
from stress import Push, Stress
from tenterhooks_rules import Reseed
from thorns import Thorns

KNOWN = [Stress, Push, Thorns]


def test_files_saves_and_chat_find_known_rules_and_nothing_remembers_them(tmp_path):
    (path := tmp_path / "house.toml").write_text("[rules.Stress]\n[rules.reseed]")
    table = th.Table(th.Rules.from_file(path, known=iter(KNOWN)))
    assert th.respond(table, "rules on thorns thorns 2", host=True, known=KNOWN).ok
    assert table.rules == th.Rules(Stress(), Reseed(), Thorns(thorns=2))
    assert th.Table.from_json(table.to_json(), known=KNOWN).rules == table.rules
    with pytest.raises(th.SaveError, match="or known="):
        th.Table.from_json(table.to_json())
    with pytest.raises(th.RulesError, match='Did you mean "thorns"'):
        th.Rules.from_dict({"rules": {"thornz": {}}}, known=KNOWN)


def test_the_catalogue_lists_known_rules_and_one_may_replace_an_installed_rule():
    mine = th.rule("reseed")(type("Mine", (Reseed,), {"__doc__": "Mine."}))
    entries = th.catalogue(known=[Stress, mine])
    assert len(entries) == len(th.catalogue()) + 1
    by_name = {entry["name"]: entry for entry in entries}
    assert (by_name["stress"]["shows"], by_name["reseed"]["summary"]) == (["stress"], "Mine.")


@pytest.mark.parametrize(
    ("known", "message"),
    [
        ([Stress()], "takes @th.rule classes"),
        (Stress, "must be a list"),
        ([Stress, th.rule("stress")(type("Other", (), {}))], 'are called "stress"'),
    ],
)
def test_what_is_not_a_list_of_distinct_rule_classes_is_refused(known, message):
    with pytest.raises(th.TenterhooksError, match=message):
        th.catalogue(known=known)


def test_the_command_line_plays_and_asks_odds_of_a_rule_in_a_file(tmp_path):
    shutil.copy(EXAMPLES / "dice_tower.py", tmp_path)
    flags = "--known dice_tower.py --save game.json"
    script = "do dice-tower rolled 1 1 5\nstatus"
    played = tenterhooks(f"play {flags} --rule dice-tower:dice=3", cwd=tmp_path, input=script)
    assert "Counters: left 1." in played.stdout
    asked = tenterhooks(f"odds tag fell --json {flags} --plan", "do dice-tower", cwd=tmp_path)
    assert json.loads(asked.stdout)[0]["mean"] == pytest.approx(1 / 6)
