"""Dread by the book: tasks, conflicts, the tower, and the presets."""

import re
from fractions import Fraction

import pytest

import tenterhooks as th
from shell import tenterhooks
from support import NAMES, only, refused, table_of
from tenterhooks_rules import (
    AceRedraw,
    AceReshuffle,
    DreadConflict,
    DreadTask,
    DreadTower,
    Elimination,
    Restack,
    Sacrifice,
)

DREAD = th.Rules.preset("dread")
DONE = th.total(lambda deed: "done" in deed.tags)


def fails(pull):
    return not pull.success


@pytest.mark.parametrize(
    ("answers", "parts", "tags"),
    [("9s 8s 7s", 3, {"done"}), ("9s 2s", 1, set()), ("9s stop", 1, set()), ("stop", 0, set())],
)
def test_a_task_ends_when_it_is_done_or_fails_or_the_player_stops(answers, parts, tags):
    table = table_of(DreadTask())
    task = table.do("task", options={"pulls": 3})
    for answer in answers.split():
        task = table.choose("stop") if answer == "stop" else table.choose("pull", drew=answer)
    assert (task.pending, task.reports["parts"], task.tags) == (False, parts, tags)


def test_a_task_of_three_pulls_is_done_as_often_as_three_plain_pulls_all_succeed():
    odds = th.odds(DONE, over="do task pulls 3", rules=th.Rules.standard().plus(DreadTask()))
    assert odds[1] == th.pull_odds(3).no_failure
    bare = th.odds(DONE, over="do task pulls 3", rules=th.Rules(DreadTask()))
    assert bare[1] == Fraction(40, 52) * Fraction(39, 51) * Fraction(38, 50)


def test_best_play_says_when_to_stop_pulling():
    def worth(task):
        return 0 if any(map(fails, task.results)) else task.reports["parts"]

    # With n parts in hand, pulling is worth (n + 1) * (40 - n) / (52 - n), which beats n up to 3.
    table, best = table_of(DreadTask(pulls=10)), []
    table.do("task")
    for card in ("9s", "8s", "7s", "6s", "5s"):
        advice = th.advise(th.total(worth), over=[], table=table, policy="highest")
        best.append(max(advice, key=advice.get).name)
        table.choose("pull", drew=card)
    assert best == ["pull", "pull", "pull", "pull", "stop"]


@pytest.mark.parametrize(
    ("answers", "tag", "out"),
    [
        ("yield", "lost", ""),
        ("9s yield", "won", ""),
        ("9s 2s", "won", "Bo"),
        ("9s 8s 2s", "lost", "Ann"),
    ],
)
def test_in_a_conflict_whoever_fails_is_the_one_who_is_out(answers, tag, out):
    table = table_of(DreadConflict(), Elimination())
    conflict = table.do("conflict", options={"against": "Bo"})
    for turn, answer in enumerate(answers.split()):
        luck = {} if answer == "yield" else {"drew": answer}
        conflict = table.choose("pull" if luck else "yield", by=NAMES[turn % 2], **luck)
    assert (conflict.tags, set(NAMES) - set(table.players)) == ({tag}, set(out.split()))


def test_a_conflict_needs_another_player_and_has_exact_odds():
    table = table_of(DreadConflict(), only("2s 9s 8s"))
    with refused(table, th.RefusedError, "another player"):
        table.do("conflict", options={"against": "Ann"})
    with refused(table, th.InputError, 'No player is called "Zed"'):
        table.do("conflict", options={"against": "Zed"})
    won = th.total(lambda conflict: "won" in conflict.tags)
    # Ann must succeed, and then Bo fail, for otherwise only the 2 is left for her.
    assert th.odds(won, over="do conflict against Bo", table=table)[1] == Fraction(2, 3) / 2


@pytest.mark.parametrize(("players", "at_first"), [(3, 6), (4, 3), (5, 0), (6, 0)])
def test_the_tower_is_rebuilt_weaker_after_each_death(players, at_first):
    table = th.Table(DREAD, players=players)
    sizes = [len(table.piles["discards"])]
    table.pull(drew="2s")
    table.choose("ace-redraw", drew="2s")
    table.stand()
    sizes.append(len(table.piles["discards"]))
    table.do("sacrifice")
    sizes.append(len(table.piles["discards"]))
    assert (sizes, len(table.piles["aces"])) == ([at_first, at_first + 3, at_first + 6], 8)
    assert all(card.rank > 2 for card in table.piles["discards"])


@pytest.mark.parametrize("more", [[], [AceReshuffle()]])
def test_personal_aces_are_dealt_round_those_who_are_left(more):
    table = table_of(AceRedraw(personal=True, aces=8), DreadTower(), Sacrifice(), *more)
    table.do("sacrifice", player="Ann")
    assert [len(table.piles[f"aces:{name}"]) for name in table.players] == [3, 3, 2]
    for _ in range(3):
        table.do("sacrifice")
    assert table.players == ()


def test_the_tower_works_with_no_aces_and_excludes_restack():
    table = table_of(DreadTower(), Elimination())
    table.pull(drew="2s")
    assert len(table.piles["discards"]) == 6
    with pytest.raises(th.RulesError, match="excludes"):
        th.Rules(DreadTower(), Restack())


def test_under_the_dread_preset_the_deaths_come_about_thirty_pulls_apart():
    first, second = (th.odds(th.until(fails, reaches=n), over=80, rules=DREAD).mean for n in (1, 2))
    assert (round(float(first), 2), round(float(second - first), 2)) == (33.03, 30.44)


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("standard", "ace-redraw, zero-dice-fail"),
        ("bare", "the bare core"),
        ("blades", "blades-zero-dice, criticals"),
        ("wildsea", "twists, wildsea-zero-dice"),
        (
            "dread",
            "ace-redraw(multiple=True, aces=8), dread-conflict, dread-task, dread-tower, "
            "elimination, sacrifice, zero-dice-fail, fail_on=2",
        ),
    ],
)
def test_each_preset_has_its_rules_in_python_and_on_the_command_line(name, rules):
    assert str(th.Rules.preset(name)) == rules
    assert tenterhooks(f"odds --pulls 1 --rules {name} --against {name}").stdout.count(rules) == 2


def test_an_unknown_preset_is_an_error():
    with pytest.raises(th.RulesError, match='Did you mean "dread"'):
        th.Rules.preset("dred")


def test_a_task_in_a_chat_shows_each_pull_once_and_has_no_stand():
    table = table_of(DreadTask(), DreadConflict(), only("9s 8s 7s"))
    started = th.respond(table, "task 3", by="Bo")
    assert ("Part 1 of 3" in started.text, "stand" in started.text) == (True, False)
    for buttons in (
        started.buttons,
        [th.Button(**it) for it in th.screen(table, by="Bo")["buttons"]],
    ):
        assert [(it.kind, it.label) for it in buttons] == [("choose", "Pull"), ("choose", "Stop")]
    assert [th.respond(table, it, by=by).ok for it, by in (("stand", "Bo"), ("pull", "Ann"))] == [
        False
    ] * 2
    told = [th.respond(table, it, by="Bo").text for it in ("pull", "1", "Pull")]
    assert [it.count("Bo pulls") for it in told] == [1, 1, 1]
    assert th.screen(table)["log"][0]["text"].count("Bo pulls") == 3


def test_a_deeds_name_is_a_command_and_it_has_only_its_own_options():
    table, names = th.Table(DREAD, players=["1", "2", "3"]), {"2": "Bo"}
    forms = th.screen(table, by="1")["forms"]
    options = {it: list(forms[it]["properties"]["options"]["properties"]) for it in forms}
    assert options == {
        "pull": [],
        "roll": [],
        "conflict": ["against"],
        "task": ["pulls"],
        "sacrifice": [],
    }
    assert "\ntask [pulls N]\n" in th.respond(table, "help", by="1").text
    assert th.respond(table, "conflict bo", by="1", names=names).result.options == {"against": "2"}
    assert th.respond(table, "yield", by="1").result.tags == {"lost"}
    assert th.respond(table, "sacrifice", by="3").result.player == "3"


def test_an_option_may_be_for_just_some_of_a_rules_deeds():
    @th.rule("clock", deeds=["start", "tick"])
    class Clock:
        size: int = th.option(default=4, per="deed", deeds="start")
        ticks: int = th.option(default=1, per="deed", deeds="tick")

        @th.hookimpl
        def offer_deed(self):
            return [th.Offer("Start", name="start"), th.Offer("Tick", name="tick")]

    table = table_of(Clock())
    assert th.respond(table, "tick 2", by="Ann").result.options == {"ticks": 2}
    form = th.screen(table, by="Ann")["forms"]["start"]
    assert list(form["properties"]["options"]["properties"]) == ["size"]
    with refused(table, th.InputError, 'not for "tick"'):
        table.do("tick", options={"size": 6})


def test_a_conflict_reads_as_a_story_in_the_names_that_people_see():
    table, names = th.Table(DREAD, players=["17", "42"], seed=1), {"17": "Ann", "42": "Bo"}
    th.respond(table, "conflict Bo", by="17", names=names)
    table.choose("pull", drew=next(card for card in table.deck if card.rank == 9))
    card = table.pending.results[0].card
    table.choose("yield")
    assert th.screen(table, names=names)["log"][-1]["text"] == (
        f"Ann starts a conflict against Bo. Ann pulls {card}: success. Bo yields. Ann wins."
    )


def test_an_announcement_about_a_player_cannot_be_private():
    @th.rule("whisper")
    class Whisper:
        @th.hookimpl
        def after_roll(self, game):
            game.announce("shivers", about="Ann", to="Bo")

    with pytest.raises(th.HookError, match="is for everyone"):
        th.Table(th.Rules(Whisper()), players=["Ann", "Bo"]).roll(1)


def test_the_aces_that_return_after_a_death_are_told_of_in_one_sentence():
    table = th.Table(DREAD, seed=1)
    table.pull(drew="2s")
    for _ in range(3):
        table.choose("ace-redraw", drew="2s")
    spent = set(map(str, table.piles["out-of-play"]))
    (returned,) = re.findall(r"Moved ([^.]*) to aces", str(table.stand()))
    assert (len(spent), set(returned.split())) == (3, spent)
