"""Hooks are called through pluggy, can be traced, and are stopped if they never end."""

import copy
import pickle
import sys

import pluggy
import pytest

import tenterhooks as th
from shell import python, run
from support import FAILURE, house, table_of
from tenterhooks_jokers import Jokers
from tenterhooks_rules import AceRedraw, Reseed, ZeroDiceFail
from thorns import Thorns


def test_every_hook_call_goes_through_a_hook_caller(monkeypatch):
    called, call = [], pluggy.HookCaller.__call__
    monkeypatch.setattr(
        pluggy.HookCaller,
        "__call__",
        lambda it, **given: called.append(it.name) or call(it, **given),
    )
    table = table_of(AceRedraw(), Jokers(), ZeroDiceFail())
    assert called[:2] == ["extra_cards", "set_up"]
    called.clear()
    table.roll(0)
    assert called == ["no_dice"]
    th.pull_odds(1, table=table)
    assert {"judge_card", "offer_on_pull", "forbid_offer"} <= set(called)


def test_options_for_one_call_build_no_new_plugin_manager(monkeypatch):
    table = table_of(Thorns())
    table.roll(2)
    monkeypatch.delattr(pluggy, "PluginManager")
    assert [len(table.roll(2, options={"thorns": n}).aside) for n in range(4)] == [0, 1, 2, 3]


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
    command = "tenterhooks play --trace --save game.json"
    assert "ace-redraw: set_up() -> None" in run(command, cwd=tmp_path, input="").stdout
    shown = run(command, cwd=tmp_path, input="roll 0\nrules on twists\nroll 1").stdout
    assert "zero-dice-fail: no_dice() -> Disaster" in shown
    assert "twists: after_roll() -> None" in shown


IMPORTS_A_LIBRARY = """
import tenterhooks as th

@th.rule("plots")
class Plots:
    @th.hookimpl
    def after_roll(self, roll):
        import matplotlib.pyplot
        print(len([die for die in roll.dice]))

th.Table(th.Rules(Plots())).roll(3)
"""


def test_the_lines_of_a_library_do_not_count_against_a_hook():
    assert python("-c", IMPORTS_A_LIBRARY).stdout == "3\n"


def test_the_lines_of_the_engine_do_not_count_against_a_hook():
    def aside(name, count, sides):
        return house(
            name,
            before_roll=lambda game: game.add_dice(count, sides=sides, aside=True),
            shift_outcome=lambda roll: -any(d.face == d.sides == sides for d in roll.aside),
        )

    odds = th.roll_odds(2, cut=1, rules=th.Rules(aside("eights", 4, 8), aside("fours", 2, 4)))
    # Both dice must show 6, and no die aside its top face.
    assert odds[th.Outcome.VICTORY] * 36 * 8**4 * 4**2 == 7**4 * 3**2


def test_the_lines_of_another_rule_do_not_count_against_a_hook():
    def slow():
        for _ in range(20_000):
            pass

    def asks(game):
        for card in game.deck:
            game.verdict_on(card)

    table = table_of(house("slow", judge_card=slow), house("asks", after_roll=asks))
    assert table.roll(1).number == 1


def test_an_endless_hook_is_stopped_under_another_tracer_which_still_sees_its_lines():
    def spin():
        while True:
            pass

    def tracer(frame, event, argument):
        seen.add((frame.f_code.co_name, event))
        return tracer

    seen, table, before = set(), table_of(house(after_pull=spin)), sys.gettrace()
    sys.settrace(tracer)
    try:
        with pytest.raises(th.HookError, match="never stops"):
            table.pull()
        assert sys.gettrace() is tracer
    finally:
        sys.settrace(before)
    assert ("spin", "line") in seen


UNDER_HYPOTHESIS = """
import tenterhooks as th
from hypothesis import given, settings, strategies
from tenterhooks.testing import check_rule

@th.rule("spin")
class Spin:
    @th.hookimpl
    def after_pull(self):
        while True:
            pass

@settings(database=None, deadline=None)
@given(strategies.booleans())
def test(flag):
    check_rule(Spin())

test()
"""


def test_check_rule_does_not_hang_while_hypothesis_explains_its_failure(tmp_path):
    assert "never stops" in python("-c", UNDER_HYPOTHESIS, cwd=tmp_path, check=False).stderr
