"""A designer's questions. The long decimals come from plain counting, outside the engine."""

import copy
import io
import itertools
import json
import pickle
import random
import sys
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction

import icepool
import numpy as np
import peers
import pytest
from matplotlib.figure import Figure

import tenterhooks as th
from shell import python
from stress import Push, Rest, Stress
from support import DISASTER, VICTORY, house, only, table_of
from tenterhooks_rules import AceRedraw, AceReshuffle, Elimination, Reseed, Restack, Twists
from thorns import Thorns


def fails(result):
    return not result.success


FAILURES = th.total(fails)
SURVIVORS = th.at_end(lambda table: len(table.players))
CLOCK = th.until(lambda roll: roll.outcome - DISASTER, reaches=4)
LATE_COST = th.total(lambda pull: fails(pull) * (5 if pull.number > 30 else 1))
BURN = house("burn", set_up=lambda game: game.move_random(10, th.DECK, th.OUT_OF_PLAY))


def test_failures_in_a_night():
    odds = th.odds(FAILURES, over=35)
    assert (f"{odds.mean:.4f}", f"{odds.at_least(12):.5f}") == ("10.0531", "0.26092")
    assert odds.at_most(11) + odds.at_least(12) == sum(odds.values()) == 1


def test_failures_equal_icepools():
    rules = th.Rules(AceRedraw(multiple=True), AceReshuffle(), Reseed())
    ours = th.odds(FAILURES, over=12, rules=rules)
    assert list(ours.values()) == peers.failures_with_icepool_tuned(12)


def test_aces_left_at_the_climax():
    odds = th.odds(th.at_end(lambda table: len(table.piles["aces"])), over=20)
    shown = [f"{odds[aces]:.4%}" for aces in range(5)]
    assert shown == ["91.7411%", "5.7728%", "2.0087%", "0.4337%", "0.0437%"]


def test_a_clock_is_filled_within_three_rolls():
    odds = th.odds(CLOCK, over=["roll 3"] * 3)
    assert odds.at_most(3) == 1 - odds[None] == Fraction(3240419, 5038848)
    assert (list(odds), odds.mean, odds.at_least(4)) == ([2, 3, None], None, odds[None])
    assert icepool.Die(odds.weights()).probability(4) == odds[None]


def test_best_play_saves_aces_for_when_they_matter():
    assert f"{th.odds(LATE_COST, over=35).mean:.4f}" == "19.9236"
    best = th.odds(LATE_COST, over=35, policy="lowest").mean
    assert (f"{best:.4f}", best) == ("15.2006", peers.best_play_by_hand(35))
    assert f"{th.odds(FAILURES, over=35, policy='lowest').mean:.4f}" == "10.0531"


def test_advice_weighs_each_offer_and_standing():
    table = th.Table()
    offer = table.pull(drew="3h").offers[0]
    assert th.advise(FAILURES, over=1, table=table) == {offer: Fraction(1, 4), None: 1}
    table.stand()
    with pytest.raises(th.IllegalActionError, match="No result is waiting"):
        th.advise(FAILURES, over=1, table=table)


def test_best_play_stands_when_choices_tie():
    spent = th.total(lambda pull: 0 * len(pull.taken))
    table = table_of(AceRedraw())
    assert dict(th.odds(spent, over=2, table=table, policy="lowest")) == {0: 1}
    # Every choice has a mean of 1, but only a reroll spreads it.
    again = house(
        reports="prize",
        offer_on_roll=lambda roll: None if roll.taken else th.Offer("Gamble"),
        after_roll=lambda game, roll: game.report(
            "prize", 2 * game.roll_die(2) - 2 if roll.taken else 1
        ),
    )
    prize = th.total(lambda roll: roll.reports["prize"])
    for aim in ("lowest", "highest"):
        assert dict(th.odds(prize, over="1d", table=table_of(again), policy=aim)) == {1: 1}


def test_best_play_needs_no_deep_recursion_and_keeps_to_the_budget():
    table = table_of(only("2s 9s"), house(place_card=lambda: th.DECK))
    long = sys.getrecursionlimit() + 1
    found = th.odds(
        th.at_end(lambda table: len(table.deck)), over=long, table=table, policy="lowest"
    )
    assert dict(found) == {2: 1}
    with pytest.raises(th.BudgetError, match=r"\)\. Pass a larger budget"):
        th.odds(FAILURES, over=35, policy="lowest", budget=100)
    free = table_of(house("free", offer_on_pull=lambda: th.Offer("Again", redraw=True)))
    with pytest.raises(th.OddsError, match='"free" can be taken over 100 times'):
        th.odds(FAILURES, over=1, table=free, policy="lowest")


def test_a_waiting_pull_is_the_first_of_a_number_and_at_place_0_of_a_plan():
    table, first = th.Table(), th.until(fails)
    table.pull(drew="2s")
    assert dict(th.odds(first, over=3, table=table, policy="never")) == {1: 1}
    assert dict(th.odds(first, over=["pull"] * 3, table=table, policy="never")) == {0: 1}


def test_a_call_that_cannot_be_made_keeps_its_place_and_is_not_measured():
    table = table_of(Elimination(), only("2s 9s"), players=["Ann", "Bo"])
    count = th.total(lambda result: 1)
    assert dict(th.odds(count, over=["pull Ann", "1 by Ann"], table=table)) == {1: 0.5, 2: 0.5}
    second = th.until(lambda result: 1, reaches=2)
    odds = th.odds(second, over=["pull Ann", "1 by Ann", "1"], table=table)
    assert dict(odds) == {2: 0.5, 3: 0.5}
    # One of them is out by pull 2, and both by pull 3.
    assert list(th.pull_odds(4, table=table).failure.values()) == [0.5, 0.75, 0.75, 0]


def test_a_refused_roll_has_no_odds_of_its_own():
    table = table_of(Stress(), Push())
    with pytest.raises(th.RefusedError, match="Say who"):
        th.roll_odds(1, options={"push": True}, table=table)
    fickle = house(
        set_up=lambda game: game.remember("mood", game.roll_die()),
        before_roll=lambda game: game.refuse("No.") if game.recall("mood") == 1 else None,
    )
    with pytest.raises(th.OddsError, match="may be refused"):
        th.roll_odds(1, rules=th.Rules(fickle))


def test_a_report_over_rolls_and_deeds():
    eased = th.total(lambda result: result.reports["eased"])
    plan = ["1 push by Ann", "do rest by Ann"]
    odds = th.odds(eased, over=plan, table=table_of(Stress(), Push(), Rest()))
    # Two dice bring no trouble 11 times in 36, and then there are 2 stress to ease, not 3.
    assert odds[3] == Fraction(25, 36) * Fraction(4, 6)


def test_rules_average_over_set_up_and_a_table_knows_what_was_burnt():
    rules = th.Rules(BURN)
    assert th.pull_odds(1, rules=rules).failure[1] == Fraction(3, 13)
    assert th.odds(FAILURES, over=1, rules=rules)[1] == Fraction(3, 13)
    for seed in range(3):
        table = th.Table(rules, seed=seed)
        left = table.deck.count(lambda card: card.rank <= 4)
        assert th.pull_odds(1, table=table).failure[1] == Fraction(left, 42)
    burnt = th.simulate(th.at_end(lambda t: "2s" in t.deck), over=0, rules=rules, games=300, seed=1)
    assert burnt[False].low < Fraction(10, 52) < burnt[False].high


def test_rules_act_after_a_result_only_on_games_that_can_be():
    def after(game):
        game.report("n", game.recall("n") + 0)

    early = house(
        "early", reports="n", before_pull=lambda game: game.remember("n", 1), after_pull=after
    )
    for policy in ("never", "lowest"):
        odds = th.odds(
            th.total(lambda it: it.reports["n"]), over=2, rules=th.Rules(early), policy=policy
        )
        assert dict(odds) == {2: 1}


def test_a_policy_sees_what_a_rule_remembers_only_later():
    count = house(after_pull=lambda game: game.remember("n", game.recall("n", 0) + 1))

    def mean(spends):
        def policy(pull, table):
            return "ace-redraw" if spends(pull, table) else None

        return th.odds(FAILURES, over=10, rules=th.Rules(AceRedraw(), count), policy=policy).mean

    by_memory = mean(lambda pull, table: table.memory("house").get("n", 0) >= 3)
    assert by_memory == mean(lambda pull, table: pull.number > 3) < mean(lambda pull, table: False)


def test_a_policys_error_counts_only_for_a_card_that_can_be_drawn():
    table = table_of(AceRedraw())
    table.move("2h", th.OUT_OF_PLAY)
    wants = dict.fromkeys(table.deck, "ace-redraw")
    assert (
        th.odds(FAILURES, over=1, table=table, policy=lambda it: wants[it.card])[1]
        == Fraction(11, 47) ** 2
    )
    with pytest.raises(KeyError, match="2♥"):
        th.odds(FAILURES, over=1, policy=lambda it: wants[it.card])


def test_cards_may_be_burnt_one_at_a_time():
    def burn(game):
        for _ in range(40):
            game.move_random(1, th.DECK, th.OUT_OF_PLAY)

    assert th.odds(FAILURES, over=1, rules=th.Rules(house(set_up=burn)))[1] == Fraction(3, 13)


def test_a_policy_sees_the_game_as_it_goes():
    def policy(pull, table):
        return "ace-redraw" if len(table.deck) < 40 else None

    assert f"{th.odds(FAILURES, over=20, policy=policy).mean:.3f}" == "4.356"
    assert f"{th.pull_odds(20, policy=policy).expected_failures:.3f}" == "4.356"


@pytest.mark.parametrize("ask", [th.odds, th.simulate])
@pytest.mark.parametrize(
    "look",
    [
        lambda table: len(table.deck),
        lambda table: table.piles["aces"],
        lambda table: table.memory("elimination"),
        lambda table: table.players,
    ],
)
def test_reading_the_real_table_is_refused(ask, look):
    table = table_of(AceRedraw(), Elimination())
    with pytest.raises(th.OddsError, match="real table"):
        ask(FAILURES, over=20, table=table, policy=lambda pull: (look(table) and None) or None)
    with pytest.raises(th.OddsError, match="real table"):
        ask(th.at_end(lambda view: bool(look(table))), over=20, table=table)
    assert len(table.deck) == 48


def test_a_policy_may_still_read_seats_that_never_change():
    table = th.Table()
    odds = th.pull_odds(
        2,
        table=table,
        policy=lambda pull: (pull.player == table.players[0] and pull.offers[0]) or None,
    )
    assert odds.failure[1] == Fraction(1, 16)


class Helper:
    def __init__(self):
        self.source = random.Random()

    def flip(self):
        return self.source.getrandbits(3) == 0


OWN, NUMPY, HELPER = random.Random(), np.random.default_rng(), Helper()


@pytest.mark.parametrize(
    "luck",
    [
        lambda: OWN.random() < 1e-9,
        lambda: NUMPY.random() < 1e-9,
        lambda: random.Random().randint(1, 3) == 1,
        lambda: np.random.default_rng().integers(3) == 1,
        lambda: HELPER.flip(),
    ],
)
@pytest.mark.parametrize("face", [1, 3, 5])
def test_luck_of_a_rules_own_is_caught_on_whichever_die_it_hides(luck, face):
    lucky = house("lucky", judge_roll=lambda die: VICTORY if die.face == face and luck() else None)
    with pytest.raises(
        th.OddsError, match=r'pure code, but "lucky" (can take luck|changes)'
    ) as caught:
        th.roll_odds(2, table=table_of(lucky))
    assert caught.value.rule == "lucky"


CALLS = itertools.count()


@pytest.mark.parametrize("ask", [th.odds, th.simulate])
@pytest.mark.parametrize(
    ("measure", "fault"),
    [
        (th.total(lambda pull: 1 / 0), "measure raised ZeroDivisionError"),
        (th.total(lambda pull: pull.outcome), "measure raised AttributeError"),
        (th.total(lambda pull: 0.5), "a whole number or a Fraction, not 0.5"),
        (th.until(lambda pull: None), "a whole number or a Fraction, not None"),
        (th.at_end(lambda table: list(table.players)), "hashable"),
        (th.total(lambda pull: next(CALLS)), 'measure changes "CALLS"'),
        (th.at_end(lambda table: random.random()), "measure can take luck"),
    ],
)
def test_a_faulty_measure_is_told_its_fault(ask, measure, fault):
    with pytest.raises(th.OddsError, match=fault):
        ask(measure, over=2)


@pytest.mark.parametrize(
    ("asked", "fault"),
    [
        ({"over": 10_001}, "10,000"),
        ({"over": ["pull"] * 10_001}, "10,000"),
        ({"over": True}, "whole number"),
        ({"over": 3.0}, "whole number"),
        ({"over": "35"}, "no quotes for pulls"),
        ({"over": [3]}, "th.Call or text"),
        ({"over": "pull Zed"}, 'No player is called "Zed"'),
        ({"over": [th.Call.roll(1, player="Zed")]}, 'No player is called "Zed"'),
        ({"over": "do rest"}, 'No deed is called "rest"'),
        ({"over": th.Call.roll(1, options={"thorns": 1})}, 'no option "thorns"'),
        ({"over": "pull drew 9s"}, "how its luck fell"),
        ({"over": 1, "table": th.Table(), "players": 3}, "a table has its own"),
        ({"over": 1, "policy": lambda a, b, c: None}, "takes the waiting result"),
        ({"over": 1, "progress": 3}, "progress"),
    ],
)
def test_a_bad_question_is_a_clear_error(asked, fault):
    with pytest.raises(th.InputError, match=fault):
        th.odds(FAILURES, **asked)


def test_what_cannot_be_asked_says_so():
    with pytest.raises(th.InputTypeError, match=r"th\.total"):
        th.odds(fails, over=1)
    with pytest.raises(th.OddsError, match="events"):
        th.odds(th.total(lambda pull: len(pull.events)), over=1)
    with pytest.raises(th.InputError, match="exact only"):
        th.simulate(FAILURES, over=1, policy="lowest")
    with pytest.raises(th.InputError, match="needs a measure"):
        th.pull_odds(1, policy="highest")
    with pytest.raises(th.OddsError, match="must give numbers"):
        th.odds(th.at_end(lambda table: table.players), over=1, policy="lowest")
    with pytest.raises(th.BudgetError, match="length of the plan") as caught:
        th.pull_odds(10_000)
    assert "pile" not in str(caught.value)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("aces", "players", "pulls"), [(AceRedraw(personal=True), 4, 35), (AceRedraw(), 8, 60)]
)
def test_the_dearest_ordinary_games_are_within_the_budget(aces, players, pulls):
    rules = th.Rules(aces, AceReshuffle(), Reseed(), Restack())
    odds = th.pull_odds(pulls, rules=rules, players=players)
    assert odds.failure[1] == Fraction(12, 52 - players) * Fraction(12, 53 - players)


@pytest.mark.slow
def test_five_players_under_every_deck_rule_are_within_the_budget():
    rules = th.Rules(AceRedraw(), AceReshuffle(), Reseed(), Restack(), Elimination())
    assert th.pull_odds(35, rules=rules, players=5).failure[1] == Fraction(12, 47) * Fraction(
        12, 48
    )


def test_dice_aside_do_not_multiply_the_pool():
    rules = th.Rules(Thorns(), Twists())
    odds = th.roll_odds(6, options={"thorns": 4}, rules=rules)
    assert odds[VICTORY] == (1 - Fraction(5, 6) ** 6) * Fraction(3, 4) ** 4
    assert odds.tags == {"twist": 1 - Fraction(720, 6**6)}
    assert odds.to_dict()["tag:twist"] == 1 - 720 / 6**6


def test_progress_only_goes_forward_and_ends_at_the_end():
    calls = []
    th.odds(FAILURES, over=9, progress=lambda *numbers: calls.append(numbers))
    assert calls == sorted(calls)
    assert set(calls) == {(done, 9) for done in range(10)}


def test_simulating_a_long_plan_reports_after_every_game():
    calls = []
    th.simulate(FAILURES, over=1_000, games=3, progress=lambda *numbers: calls.append(numbers))
    assert {(1, 3), (2, 3), (3, 3)} <= set(calls)


def test_a_simulated_distribution_is_the_same_for_any_workers():
    asked = {"over": 8, "games": 600, "seed": 3}
    alone = th.simulate(FAILURES, **asked)
    with ProcessPoolExecutor(2) as executor:
        assert th.simulate(FAILURES, executor=executor, **asked) == alone
    exact = th.odds(FAILURES, over=8)
    assert alone.mean.low < exact.mean < alone.mean.high
    assert alone.at_least(1).low < exact.at_least(1) < alone.at_least(1).high
    assert list(alone.rows()[0]) == ["value", "chance", "chance_low", "chance_high"]


def test_a_rule_that_a_spawned_worker_cannot_import_is_a_clear_error():
    code = """
import multiprocessing, tenterhooks as th
from concurrent.futures import ProcessPoolExecutor
@th.rule("local")
class Local: pass
with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
    try: th.simulate_pulls(1, rules=th.Rules(Local()), games=1, executor=pool)
    except th.InputError as error: print(error)
"""
    assert "that they can import: AttributeError" in python("-c", code).stdout


def test_a_distribution_reads_like_a_counter_and_prints_with_bars():
    odds = th.odds(FAILURES, over=1)
    assert (odds[7], 7 in odds, odds.get(7), len(odds)) == (0, False, None, 2)
    assert [line.split() for line in str(odds).splitlines()[1:]] == [
        ["total", "chance"],
        ["0", "93.8%", "█" * 20],
        ["1", "6.3%", "█"],
        ["mean:", "0.06"],
    ]
    assert odds.weights() == {0: 15, 1: 1}
    assert json.loads(json.dumps(odds.to_dict()))["rows"][1] == {"value": 1, "chance": 1 / 16}
    for clone in (copy.deepcopy(odds), pickle.loads(pickle.dumps(th.odds(FAILURES, over=1)))):
        assert (clone, str(clone)) == (odds, str(odds))


def test_any_value_is_shown_as_text_and_exported_as_plain_data():
    name = r"<b>$\oops{$"
    read = th.at_end(lambda table: (table.players, frozenset(table.piles["aces"])))
    odds = th.odds(read, over=0, players=[name])
    assert odds.mean is None
    assert "<b>" not in odds._repr_html_()
    assert odds.rows() == [{"value": [[name], ["A♠"]], "chance": 1}]
    odds.plot(Figure().add_subplot(), label=name).figure.savefig(io.BytesIO())


@pytest.mark.parametrize(
    "ask",
    [
        lambda rules: th.odds(FAILURES, over=4, rules=rules),
        lambda rules: th.simulate(FAILURES, over=4, rules=rules, games=50, seed=1),
        lambda rules: th.roll_odds(2, rules=rules),
        lambda rules: th.pull_odds(4, rules=rules),
        lambda rules: th.pull_odds(4, rules=rules).failure,
    ],
)
def test_every_plot_can_be_overlaid(ask):
    ax = Figure().add_subplot()
    for label in ("bare", "standard"):
        assert (
            ask(th.Rules() if label == "bare" else th.Rules.standard()).plot(ax=ax, label=label)
            is ax
        )
    named = {text.get_text().partition(":")[0] for text in ax.get_legend().get_texts()}
    assert named == {"bare", "standard"}
    spans = sorted((bar.get_x(), bar.get_x() + bar.get_width()) for bar in ax.patches)
    assert all(one[1] <= other[0] + 1e-9 for one, other in itertools.pairwise(spans))


def test_a_curve_gives_numpy_plain_floats():
    floats = np.array(th.pull_odds(3, table=table_of(only("2s 9s"))).after_streak.floats())
    assert floats.dtype == float
    np.testing.assert_equal(floats, [0.5, 1, np.nan])


def test_long_odds_are_in_lowest_terms():
    odds = th.pull_odds(150, rules=th.Rules(AceRedraw(), AceReshuffle(), Reseed()))
    for figure in (odds.failure[150], odds.first_failure[149], odds.expected_failures):
        plain = Fraction(figure.numerator, figure.denominator)
        assert figure.as_integer_ratio() == plain.as_integer_ratio()
    assert odds.no_failure == 1 - sum(odds.first_failure.values())
    assert odds.after_streak[150] == odds.first_failure[150] / (
        odds.no_failure + odds.first_failure[150]
    )


@pytest.mark.parametrize(
    ("spec", "text"),
    [("08", "00005/16"), ("6", "  5/16"), ("*<6", "5/16**"), ("+", "+5/16"), ("06.1%", "031.2%")],
)
def test_a_ratio_formats_as_a_number(spec, text):
    assert format(th.Ratio(5, 16), spec) == text


def test_arithmetic_on_a_ratio_gives_a_ratio():
    odds = th.roll_odds(4, cut=2)
    assert f"{1 - odds.success:.2%}" == "68.75%"
    assert format(-odds.success, "08") == "-0005/16"
    long = th.Ratio(1, 10**5000)
    for result in (
        1 - long,
        Fraction(1, 2) + long,
        long * 2,
        1 / long,
        -long,
        long**2,
        sum([long]),
    ):
        assert isinstance(result, th.Ratio)
        assert len(str(result)) > 5000 > len(repr(result))


@pytest.mark.slow
@pytest.mark.parametrize(("plain", "labelled"), [(20, 0), (0, 6)])
def test_as_many_dice_as_the_manual_says_can_be_listed(plain, labelled):
    def add_labelled(game):
        for label in "abcdef"[:labelled]:
            game.add_dice(1, label=label)

    faces = th.total(lambda roll: sum(die.face for die in roll.kept))
    odds = th.odds(faces, over=f"roll {plain}", rules=th.Rules(house(before_roll=add_labelled)))
    assert odds.mean == Fraction(7, 2) * (plain + labelled)
