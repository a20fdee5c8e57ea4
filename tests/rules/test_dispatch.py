"""Each call of a hook can be traced."""

import copy
import pickle

import pytest

import tenterhooks as th
from shell import tenterhooks
from support import FAILURE, house
from tenterhooks_rules import AceRedraw, Reseed


def test_a_trace_has_a_line_for_each_call_even_one_that_answers_nothing():
    lines = []
    nines = house("nines", judge_card=lambda card: FAILURE if card.rank == 9 else None)
    rules = th.Rules(AceRedraw(), nines, house("quiet", judge_card=lambda: None), Reseed())
    table = th.Table(rules.traced(lines.append))
    lines.clear()
    table.pull(drew="9s")
    table.stand()
    assert lines == [
        "nines: judge_card(card=9♠) -> failure",
        "quiet: judge_card(card=9♠) -> None",
        'ace-redraw: offer_on_pull() -> Offer("Spend an Ace to redraw")',
        "reseed: after_pull() -> None",
    ]


def test_a_trace_shows_a_hook_that_fails_and_the_calls_before_it():
    lines = []
    rules = th.Rules(house("a", after_roll=lambda: None), house("b", after_roll=lambda: 1 / 0))
    with pytest.raises(th.HookError):
        th.Table(rules.traced(lines.append)).roll(1)
    assert [line.partition(': "')[0] for line in lines] == [
        "a: after_roll() -> None",
        "b: after_roll() raised",
    ]


def test_traced_rules_are_the_same_rules_and_the_originals_stay_quiet():
    lines, rules = [], th.Rules.standard()
    traced = rules.traced(lines.append)
    assert (traced, hash(traced)) == (rules, hash(rules))
    assert pickle.loads(pickle.dumps(traced)) == copy.copy(traced) == rules
    quiet = th.Table(rules, seed=1)
    assert lines == []
    assert th.Table(traced, seed=1).to_json() == quiet.to_json()
    th.Table(traced.without("ace-redraw").plus(Reseed())).pull()
    assert lines == ["ace-redraw: set_up() -> None", "reseed: after_pull() -> None"]


def test_the_prompt_traces_a_new_game_a_saved_one_and_a_change_of_rules(tmp_path):
    command = "play --trace --save game.json"
    assert "ace-redraw: set_up() -> None" in tenterhooks(command, cwd=tmp_path, input="").stdout
    shown = tenterhooks(command, cwd=tmp_path, input="roll 0\nrules on twists\nroll 1").stdout
    assert "zero-dice-fail: no_dice() -> Disaster" in shown
    assert "twists: after_roll() -> None" in shown
