"""The command line, run as a process."""

import json
import os

import pytest

import tenterhooks as th
from shell import python, run
from tenterhooks._cli.save_file import SaveFile


def tenterhooks(words, **options):
    return run(["tenterhooks", *words.split()], **options)


def test_rules_lists_options_and_origin():
    listing = python("-m", "tenterhooks", "rules").stdout
    assert "reseed  (tenterhooks " in listing
    assert "every = 5  (int, at least 1)" in listing


def test_rules_lists_the_rest_when_one_is_broken(tmp_path):
    info = tmp_path / "shoddy-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: shoddy\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[tenterhooks]\nbroken = no_such_module:Rule\n")
    listing = tenterhooks("rules", site=tmp_path).stdout
    assert "broken  (shoddy 1.0)\n    Unusable" in listing
    assert "zero-dice-fail  (" in listing


def test_odds_compare_flags_with_a_file_as_json(tmp_path):
    (tmp_path / "house.toml").write_text("fail_on = 3")
    flags = "--rule Ace_Redraw:aces=2,multiple=True --policy never --against house.toml"
    ours, theirs = json.loads(tenterhooks(f"odds --pulls 1 --json {flags}", cwd=tmp_path).stdout)
    assert ours["rules"]["ace-redraw"] == {"multiple": True, "personal": False, "aces": 2}
    assert (ours["pulls"][0]["failure"], theirs["pulls"][0]["failure"]) == (12 / 50, 8 / 52)


def test_the_roll_table_as_json():
    (side,) = json.loads(tenterhooks("odds rolls --dice 2 --cut 0 --rule twists --json").stdout)
    assert side["rolls"] == [
        {"dice": 2, "cut": 0, "victory": 11 / 36, "struggle": 16 / 36, "disaster": 9 / 36}
        | {"success": 27 / 36, "trouble": 25 / 36, "tag:twist": 6 / 36}
    ]


def test_simulating_shows_progress_apart_from_the_answer():
    done = tenterhooks("odds --pulls 2 --simulate 1000 --seed 1 --json")
    assert done.stderr.splitlines()[-2:] == ["Simulating: 75%", "Simulating: 100%"]
    assert json.loads(done.stdout)[0]["games"] == 1000


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "required"),
        ("odds --pulls many", "invalid int"),
        ("odds rolls --dice 5-2", "range"),
        ("odds pulls --dice 2", "go with odds rolls"),
        ("odds --rule reseeed", 'Did you mean "reseed"'),
        ("odds --rule reseed:every=2.5", "whole number"),
        ("odds --rule reseed:every", "name=value"),
        ("odds --without reseed", "not on"),
        ("odds --rules absent.toml", "absent.toml"),
        ("odds --players 9", "9 players"),
        ("odds --budget 5", "--simulate"),
        ("play --save absent/game.json", "cannot be written"),
    ],
)
def test_an_error_is_one_line_and_a_non_zero_exit(words, message, tmp_path):
    done = tenterhooks(words, check=False, cwd=tmp_path, input="")
    assert done.returncode != 0
    (line,) = done.stderr.splitlines()
    assert message in line


def test_play_goes_on_from_its_save_in_the_middle_of_a_choice(tmp_path):
    def play(script):
        return tenterhooks(
            "play --players Ann,Bo --save game.json", cwd=tmp_path, input=script
        ).stdout

    play("pull Bo drew 3h\n")
    assert "Bo pulls 3♥: failure so far" in play("odds 1\n")
    assert "redraws 9♠: success" in play("choose 1 drew nine of spades\n")
    assert play("undo\nstand\nroll 2 cut 1 rolled 6, 4\n").endswith("[4], cut [6]: Struggle.\n")
    assert [path.name for path in tmp_path.iterdir()] == ["game.json"]
    assert len(th.Table.from_json((tmp_path / "game.json").read_bytes()).history) == 2


def test_play_reports_a_slip_and_goes_on():
    done = tenterhooks("play", input="roll lots\npul\nroll 1 rolled 6\n", check=False)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 2)
    assert "Victory" in done.stdout


def test_a_damaged_save_is_left_as_it_is(tmp_path):
    (tmp_path / "game.json").write_text("{")
    done = tenterhooks("play --save game.json", cwd=tmp_path, input="pull\n", check=False)
    assert "game.json: This save is cut short" in done.stderr
    assert (tmp_path / "game.json").read_text() == "{"


def test_a_failed_write_leaves_the_old_save(tmp_path, monkeypatch):
    def full(handle):
        raise OSError(28, "No space left on device")

    path = tmp_path / "game.json"
    file = SaveFile(path)
    file.write(th.Table())
    old = path.read_text()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(th.SaveError, match="No space left"):
        file.write(th.Table())
    assert [each.read_text() for each in tmp_path.iterdir()] == [old]


def test_it_works_on_a_terminal_that_cannot_print_suits():
    env = {"PYTHONIOENCODING": "ascii"}
    shown = tenterhooks("play --players Zoë", input="pull drew 9h\nodds 20\n", env=env).stdout
    assert "pulls 9h: success" in shown
    assert "##" in shown
