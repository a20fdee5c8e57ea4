"""Asking for odds, and reading the answer."""

import copy
import csv
import io
import json
import pickle
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction

import pytest
from matplotlib.figure import Figure

import tenterhooks as th
from support import VICTORY, house, only, table_of
from tenterhooks_dark_dice import DarkDice
from tenterhooks_rules import AceRedraw, AceReshuffle, Reseed, Twists


def test_a_waiting_pull_is_pull_1_and_the_seats_go_on_from_it():
    table = table_of(AceRedraw(personal=True, aces=2))
    table.pull("Bo", drew="2s")
    odds = th.pull_odds(2, table=table)
    assert odds.failure[1] == Fraction(12, 50)
    # Cy comes next, and has no Ace.
    assert odds.after_streak[2] == Fraction(12, 49)


def test_reseeding_counts_the_pulls_already_made():
    table = table_of(Reseed(cards=9, every=3))
    table.pull(drew="9s")
    table.pull(drew="8s")
    assert list(th.pull_odds(2, table=table).failure.values()) == [
        Fraction(12, 50),
        Fraction(12, 52),
    ]


def test_whatever_waits_is_played_out_before_another_kind_of_action():
    def spend(game):
        game.move_random(4, th.DECK, th.DISCARDS, where=lambda card: card.rank > 4)

    once = house(
        offer_on_roll=lambda roll: None if roll.taken else th.Offer("Pay"), offer_taken=spend
    )
    table = table_of(once)
    table.roll(1, rolled=[1])
    assert th.pull_odds(1, table=table).failure[1] == Fraction(12, 48)
    assert th.pull_odds(1, table=table, policy="never").failure[1] == Fraction(12, 52)


def test_a_short_horizon_says_that_it_cannot_know():
    odds = th.pull_odds(2, policy="never")
    assert (odds.mean_first_failure, odds.median_first_failure) == (None, None)
    assert odds.mean_first_failure_at_least == 1 + Fraction(36, 48) + Fraction(36 * 35, 48 * 47)
    assert odds.expected_failures == Fraction(1, 4) + Fraction(191, 752)
    assert "too short" in str(odds)
    assert th.pull_odds(3, policy="never").median_first_failure == 3


def test_after_streak_is_none_where_no_streak_can_reach():
    odds = th.pull_odds(3, table=table_of(only("2s 9s")))
    assert list(odds.after_streak.values()) == [Fraction(1, 2), 1, None]
    assert odds.mean_first_failure == Fraction(3, 2)
    assert odds.rows()[2]["after_streak"] is None
    assert "too short" not in str(odds) + str(odds.after_streak)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: th.pull_odds(0), "from 1 to 10,000"),
        (lambda: th.pull_odds("35"), "whole number"),
        (lambda: th.pull_odds(1, policy="on_failure"), 'Did you mean "on-failure"'),
        (lambda: th.pull_odds(1, policy=lambda pull: True), "must be an Offer"),
        (lambda: th.pull_odds(1, table=th.Rules()), "th.Table"),
        (lambda: th.pull_odds(3).failure[0], "pulls 1 to 3"),
        (lambda: th.roll_odds(), "Give a pool"),
        (lambda: th.roll_odds(0, table=table_of()), "zero-dice-fail"),
        (lambda: th.roll_odds(2, table=table_of(Twists())).tagged("twsit"), 'Did you mean "twist"'),
        (lambda: th.simulate_pulls(1, games=0), "games"),
        (lambda: th.simulate_rolls(1, executor=2), "executor"),
    ],
)
def test_a_bad_question_is_a_clear_error(call, message):
    with pytest.raises(th.TenterhooksError, match=message):
        call()


def test_the_table_has_percentages_bars_and_each_curve_by_name():
    lines = str(th.pull_odds(34, policy="never")).splitlines()
    assert lines[1].split() == ["pull", "failure", "first_failure", "after_streak"]
    assert lines[35].split() == ["34", "46.3%", "█" * 9, "<0.1%", "80.0%"]


def test_users_text_is_escaped_in_html_and_left_alone_in_plots():
    name = r"<b>$\oops{$</b>"
    odds = th.roll_odds(2, player=name, table=table_of(players=[name]))
    assert "<b>" not in odds._repr_html_()
    assert "&lt;b&gt;" in odds._repr_html_()
    axes = odds.plot(Figure().add_subplot())
    axes.figure.savefig(io.BytesIO(), format="png")
    assert name in axes.get_title()
    assert [bar.get_height() for bar in axes.patches] == pytest.approx([9 / 36, 16 / 36, 11 / 36])


@pytest.mark.parametrize("odds", [th.pull_odds(3), th.simulate_pulls(3, games=50, seed=1)])
def test_a_plot_draws_the_three_curves(odds):
    lines = odds.plot(Figure().add_subplot()).lines
    names = [line.get_label().partition(":")[0] for line in lines]
    assert names == ["failure", "first_failure", "after_streak"]
    assert list(lines[1].get_ydata()) == [float(chance) for chance in odds.first_failure.values()]


def test_without_matplotlib_a_plot_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.ticker", None)
    with pytest.raises(th.TenterhooksError, match='"plot" extra'):
        th.roll_odds(1).plot()


def test_fractions_past_the_limit_on_digits_still_print_and_export():
    odds = th.pull_odds(350, table=table_of(AceRedraw(multiple=True), AceReshuffle(), Reseed()))
    last = odds.failure[350]
    assert last.denominator > 10**4300
    for thing in (
        odds,
        odds.failure,
        odds.after_streak,
        last,
        dict(odds.failure),
        odds.expected_failures,
    ):
        assert str(thing)
        assert repr(thing)
    assert "43.6%" in odds._repr_html_()
    assert json.loads(json.dumps(odds.rows()))[-1]["failure"] == float(last)
    csv.DictWriter(io.StringIO(), odds.rows()[0]).writerows(odds.rows())
    assert Fraction(odds.weights()[1], sum(odds.weights().values())) == Fraction(216, 270725)
    assert pickle.loads(pickle.dumps(last)) == last


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_odds_pickle_and_copy(clone):
    simulated = th.simulate_rolls(2, games=20, seed=1)
    for odds in (th.pull_odds(2), th.roll_odds(2), simulated):
        assert str(clone(odds)) == str(odds)
    assert clone(simulated.success).low == simulated.success.low < simulated.success


def test_simulation_brackets_the_exact_odds():
    table = table_of(AceRedraw(), Reseed(every=2), DarkDice())
    table.pull(drew="2s")
    exact, played = (
        th.pull_odds(20, table=table),
        th.simulate_pulls(20, table=table, games=1500, seed=1),
    )
    pairs = [
        (getattr(exact, curve)[pull], getattr(played, curve)[pull])
        for curve in ("failure", "first_failure", "after_streak")
        for pull in range(1, 21)
    ]
    pairs += [
        (getattr(exact, n), getattr(played, n))
        for n in ("expected_failures", "mean_first_failure_at_least")
    ]
    assert sum(seen.low <= right <= seen.high for right, seen in pairs) >= 0.85 * len(pairs)
    assert all(abs(seen - right) < seen.high - seen.low for right, seen in pairs)
    marks = th.simulate_rolls(1, table=table, games=1500, seed=1).tagged("mark")
    assert abs(marks - th.roll_odds(1, table=table).tagged("mark")) < marks.high - marks.low


def test_an_interval_is_wilsons():
    never = th.simulate_rolls(0, games=100, seed=1)[VICTORY]
    assert (never, never.low) == (0, 0)
    assert never.high == pytest.approx(0.0370, abs=1e-4)


def test_simulation_repeats_from_its_own_seed_and_not_the_tables():
    def run(table_seed, seed):
        return th.simulate_pulls(5, table=th.Table(seed=table_seed), games=300, seed=seed)

    assert run(1, 7) == run(2, 7) != run(1, 8)


def test_simulation_reports_progress():
    calls = []
    th.simulate_rolls(1, games=600, progress=lambda *numbers: calls.append(numbers))
    assert calls == [(250, 600), (500, 600), (600, 600)]


@pytest.mark.parametrize(
    ("pool", "workers"),
    [(ProcessPoolExecutor, 1), (ProcessPoolExecutor, 3), (ThreadPoolExecutor, 2)],
)
def test_any_number_of_workers_gives_the_same_answer(pool, workers):
    table = th.Table()
    table.pull(drew="2s")
    asked = {"table": table, "games": 800, "seed": 3}
    with pool(workers) as executor:
        assert th.simulate_pulls(4, executor=executor, **asked) == th.simulate_pulls(4, **asked)
        assert th.simulate_rolls(2, executor=executor, **asked) == th.simulate_rolls(2, **asked)


def test_a_policy_that_cannot_reach_another_process_is_a_clear_error():
    with ProcessPoolExecutor(1) as executor, pytest.raises(th.InputError, match="top of a module"):
        th.simulate_pulls(1, policy=lambda pull: None, executor=executor)
