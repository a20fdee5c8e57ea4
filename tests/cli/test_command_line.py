"""The command line. Only what needs a real terminal, pipe or second process starts one."""

import json
import os
import stat
import subprocess
import sys

import pytest

import tenterhooks as th
from shell import python, run, tenterhooks
from tenterhooks._cli.save_file import SaveFile


def test_rules_lists_options_and_origin():
    listing = python("-m", "tenterhooks", "rules").stdout
    assert "reseed  (tenterhooks " in listing
    assert "every = 5  (whole number, at least 1)" in listing


def test_rules_lists_the_rest_when_one_is_broken(tmp_path):
    info = tmp_path / "shoddy-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: shoddy\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[tenterhooks]\nbroken = no_such_module:Rule\n")
    listing = tenterhooks("rules", site=tmp_path).stdout
    assert "broken  (shoddy 1.0)\n    Unusable" in listing
    assert "zero-dice-fail  (" in listing


def test_odds_compare_flags_with_a_file_as_json(tmp_path):
    (tmp_path / "house.toml").write_text("fail_on = 3\n[rules]")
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
        ("odds --rule blades-zero-dice", "add --without zero-dice-fail."),
        (
            "odds --rules bare --rule twists --rule wildsea-zero-dice --rule blades-zero-dice",
            "--without",
        ),
        ("odds --rules bare --rule ace-reshuffle", "add --rule ace-redraw."),
        ("odds --fail-on 11", "--fail-on must be"),
        ("odds tag twsit --rule twists", 'Did you mean "twist"'),
        ("odds pile", "A name follows"),
        ("odds pile acse", 'Did you mean "aces"'),
        ("odds pulls --policy lowest", "odds failures"),
        ("odds survivors --reaches 2", "--reaches can only go with"),
        ("odds --plan 4d8", "roll 4 [cut 2]"),
        ("odds --save absent.json", "no such file"),
        ("odds --advise", "needs --save"),
        ("rules reseeed", 'Did you mean "reseed"'),
        ("odds --rules \x1b[2J.toml", "\\x1b[2J.toml"),
        ("odds --\x1b[2J", "--\\x1b[2J"),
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
    assert "[4], cut [6]: Struggle.\n" in play("undo\nstand\nroll 2 cut 1 rolled 6, 4\n")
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
    shown = run("tenterhooks play --players Zoë", input="pull drew 9h\nodds 20\n", env=env).stdout
    assert "pulls 9h: success" in shown
    assert "##" in shown


def odds(words, *more, **options):
    done = tenterhooks(f"odds {words}", *more, "--json", **options)
    return [
        {row["value"]: row["chance"] for row in side["rows"]} for side in json.loads(done.stdout)
    ]


def test_the_common_questions_need_no_python():
    assert odds("failures --pulls 1 --against bare") == [
        {0: 15 / 16, 1: 1 / 16},
        {0: 10 / 13, 1: 3 / 13},
    ]
    assert odds("survivors --pulls 1 --rule elimination") == [{3: 1 / 16, 4: 15 / 16}]
    assert odds("pile aces --pulls 1") == [{3: 1 / 4, 4: 3 / 4}]
    assert odds("tag twist --rule twists --plan", "pull; 2x roll 2") == [
        {0: 25 / 36, 1: 10 / 36, 2: 1 / 36}
    ]
    assert odds("--reaches 1 --plan 1 --plan 1d") == [{1: 1 / 2, 2: 1 / 4, None: 1 / 4}]
    assert odds("--pulls 1 --policy highest") == [{0: 3 / 4, 1: 1 / 4}]


@pytest.fixture
def site(tmp_path):
    """Some house rules, installed."""
    (tmp_path / "odd.py").write_text(
        """
import tenterhooks as th
@th.rule("burn", reports="pips")
class Burn:
    "Ten cards burn.\\x07"
    word: str = th.option(default="", per="roll")
    set_up = th.hookimpl(lambda self, game: game.move_random(10, th.DECK, th.OUT_OF_PLAY))
    after_roll = th.hookimpl(lambda self, game, roll: game.report("pips", len(self.word)))
"""
    )
    (info := tmp_path / "odd-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: odd\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[tenterhooks]\nburn = odd:Burn\n")
    return tmp_path


def test_odds_average_over_set_up_whatever_the_seed(site):
    for seed in "12":
        assert (
            odds(f"failures --pulls 1 --rules bare --rule burn --seed {seed}", site=site)[0][1]
            == 3 / 13
        )
    assert odds("report pips --rule burn --plan", "1 word abc", site=site) == [{3: 1}]


def test_no_control_character_of_a_rule_reaches_the_terminal(site):
    flag = ['--rule=burn:word="a\\u001b[2J"']
    for words in (["rules"], ["rules", "burn"], ["odds", "--pulls=1", *flag], ["play", *flag]):
        shown = tenterhooks(*words, site=site, input="status\nodds 1").stdout
        assert not set(shown) & set("\x07\x1b")
        assert "\\x1b" in shown or "\\x07" in shown


def test_odds_and_advice_from_a_save(tmp_path):
    table = th.Table()
    table.pull(drew="2s")
    (tmp_path / "g.json").write_text(table.to_json())
    assert odds("failures --pulls 1 --save g.json", cwd=tmp_path) == [{0: 3 / 4, 1: 1 / 4}]
    shown = tenterhooks("odds --pulls 1 --save g.json --advise", cwd=tmp_path).stdout.splitlines()
    assert [line.split()[-1] for line in shown[2:]] == ["0.2500", "1.0000"]
    table.stand()
    (tmp_path / "g.json").write_text(table.to_json())
    both = odds("failures --pulls 1 --save g.json --against bare", cwd=tmp_path)
    assert [side[1] for side in both] == [1 / 16, 3 / 13]


def test_rules_as_json_and_one_in_full():
    assert json.loads(tenterhooks("rules --json").stdout) == th.catalogue()
    shown = tenterhooks("rules Reseed").stdout
    assert ("Our rulings" in shown, "restack" in shown) == (True, False)


def test_the_prompt_takes_every_sort_of_command():
    script = """\ufeffjoin  Nancy   Smith
    PULL Player 2 drew 3h
    odds
    choose ace-redraw drew nine of spades
    undo
    choose drew 9s
    roll 2 cut 1 by Nancy Smith rolled 6, 4
    odds roll 4 cut 2 by Player 1
    odds 350
    piles
    leave Nancy Smith

    help me
    quit now
    nonsense
    """
    assert tenterhooks("play", input=script).stderr == ""


def test_flags_that_differ_from_a_saves_rules_say_what_to_do(tmp_path):
    tenterhooks("play --save g.json --rule twists", cwd=tmp_path, input="rules on reseed")
    done = tenterhooks("play --save g.json --rule twists", cwd=tmp_path, input="", check=False)
    assert "leave out the flags" in done.stderr


def test_piped_text_is_read_as_utf_8_whatever_the_code_page(tmp_path):
    (tmp_path / "script").write_bytes(
        "\ufeffjoin Zoë\r\n".encode() + "join Noël\r".encode("cp1252")
    )
    env = {"PYTHONIOENCODING": "cp1252"}
    run("tenterhooks play --save g.json <script >out 2>err", cwd=tmp_path, env=env, check=False)
    assert th.Table.from_json((tmp_path / "g.json").read_bytes()).players[4:] == ("Zoë",)
    assert b"not UTF-8" in (tmp_path / "err").read_bytes()


HOUSE = """
import tenterhooks as th
from beside import WORDS
print("Loading")
@th.rule("chatty")
class Chatty:
    words: tuple[str, ...] = WORDS
    label: str | None = "plain"
    limit: float = th.option(default=1.0, at_most=float("inf"))
    after_pull = th.hookimpl(lambda self: print("Pulled"))
"""


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ('label="a,b",limit=2', {"label": "a,b", "limit": 2}),
        ("label=none", {"label": None}),
        ('label="none"', {"label": "none"}),
        ("""words=["a,]",'b,c',none]""", {"words": ["a,]", "b,c", "none"]}),
    ],
)
def test_a_known_file_may_import_and_print_and_json_stays_strict(typed, meant, tmp_path):
    def strict(done):
        return json.loads(done.stdout, parse_constant=pytest.fail)

    (tmp_path / "beside.py").write_text("WORDS = ()")
    (tmp_path / "house.py").write_text(HOUSE)
    known = f"--json --known {tmp_path / 'house.py'}"
    (side,) = strict(tenterhooks(f"odds --pulls 1 {known} --rule", f"chatty:{typed}"))
    assert side["rules"]["chatty"].items() >= meant.items()
    assert strict(tenterhooks(f"rules chatty {known}"))[0]["name"] == "chatty"


def test_two_prompts_on_one_save_lose_no_move(tmp_path):
    command = [sys.executable, "-u", "-m", "tenterhooks", "play", "--save", tmp_path / "g.json"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    prompts = {name: subprocess.Popen(command, text=True, **pipes) for name in ("Ann", "Bo", "Cy")}
    for prompt in prompts.values():
        while "Players" not in prompt.stdout.readline():
            assert prompt.poll() is None
    for name in ("Ann", "Bo"):
        prompts[name].stdin.write(f"join {name}\n" + "roll 1\n" * 20)
        prompts[name].stdin.flush()
    assert [prompts[name].communicate()[1] for name in ("Ann", "Bo")] == ["", ""]
    shown, refusal = prompts["Cy"].communicate("undo\n")
    assert ("changed elsewhere" in shown, "Nothing was done" in refusal) == (True, True)
    table = th.Table.from_json((tmp_path / "g.json").read_bytes())
    assert (set(table.players[4:]), len(table.history)) == ({"Ann", "Bo"}, 40)


def test_a_saves_mode_is_kept_and_heeded_and_no_draft_is_left(tmp_path):
    save = tmp_path / "g.json"
    save.write_text(before := th.Table().to_json())
    save.chmod(0o444)
    done = tenterhooks("play --save g.json", cwd=tmp_path, input="join Ann\nstatus", check=False)
    assert ("read-only" in done.stderr, "Ann" in done.stdout, save.read_text()) == (
        True,
        False,
        before,
    )
    save.chmod(0o640)
    (tmp_path / ".g.json.draft").write_text("left by a kill")
    tenterhooks("play --save g.json", cwd=tmp_path, input="join Ann")
    assert (stat.S_IMODE(save.stat().st_mode), list(tmp_path.iterdir())) == (0o640, [save])


def test_a_rule_is_shown_in_full_with_no_markup():
    shown = tenterhooks("rules dread-task").stdout
    assert "    Source: The complex task of Dread.\n" in shown
    assert 'is tagged "done"' in shown
    assert not set("*`") & set(tenterhooks("rules").stdout)
