"""State kept outside the game is refused, wherever it is kept. Harmless state is not."""

import contextvars
import copy
import functools
import logging
import os
import random
import types
from fractions import Fraction

import attrs
import pytest

import tenterhooks as th
import tenterhooks_rules
from support import FAILURE, SUCCESS, house, table_of
from tenterhooks import hookspecs
from tenterhooks._odds.purity import cannot_keep_state
from tenterhooks.testing import RuleCheckError, check_rule

LAST = {}
FLAG = False


def set_flag(value):
    global FLAG
    FLAG = value


def in_a_closure():
    flag = False

    def put(value):
        nonlocal flag
        flag = value

    return lambda: flag, put


def on(thing):
    thing.seen = [False]
    return lambda: thing.seen[-1], lambda value: thing.seen.append(value)


def in_a_default(value=None, kept=[]):  # noqa: B006
    return kept.append(value) if value is not None else kept and kept[-1]


def places(folder):
    variable, file = contextvars.ContextVar("failed", default=False), folder / "failed"
    return {
        "dict": (lambda: LAST.get("failed"), lambda value: LAST.update(failed=value)),
        "global": (lambda: FLAG, set_flag),
        "closure": in_a_closure(),
        "class": on(type("Box", (), {})),
        "function": on(lambda: None),
        "module": on(types.ModuleType("notes")),
        "default": (in_a_default, in_a_default),
        "context": (variable.get, variable.set),
        "file": (
            file.exists,
            lambda value: file.touch() if value else file.unlink(missing_ok=True),
        ),
        "environment": (
            lambda: os.environ.get("FAILED"),
            lambda it: os.environ.update(FAILED="y" * it),
        ),
    }


@pytest.mark.parametrize(
    "place",
    [
        *("dict", "global", "closure", "class", "function"),
        *("module", "default", "context", "file", "environment"),
    ],
)
def test_remembering_the_last_pull_outside_the_game_is_refused(place, tmp_path, monkeypatch):
    monkeypatch.setenv("FAILED", "")
    get, put = places(tmp_path)[place]
    mercy = house(
        "mercy",
        after_pull=lambda pull: put(not pull.success) and None,
        judge_card=lambda: SUCCESS if get() else None,
    )
    with pytest.raises(th.OddsError, match=r'"mercy".*game\.remember'):
        th.pull_odds(2, rules=th.Rules(mercy))


def test_the_same_rule_written_with_remember_gets_the_true_figure():
    mercy = house(
        after_pull=lambda game, pull: game.remember("failed", not pull.success),
        judge_card=lambda game: SUCCESS if game.recall("failed") else None,
    )
    assert th.pull_odds(2, rules=th.Rules(mercy)).failure[2] == Fraction(40, 221)


@pytest.mark.parametrize("how", ["class", "instance"])
def test_state_on_the_rule_itself_is_refused(how):
    @th.rule("hoarder")
    class Hoarder:
        seen = [] if how == "class" else attrs.field(init=False, factory=list, eq=False)

        @th.hookimpl
        def after_pull(self, pull):
            self.seen.append(pull.success)

        @th.hookimpl
        def judge_card(self):
            return SUCCESS if False in self.seen else None

    with pytest.raises(th.OddsError, match="hoarder"):
        th.pull_odds(3, table=table_of(Hoarder()))


def test_state_that_one_card_sets_and_one_other_card_feels_is_refused():
    last = []

    def note(pull):
        last[:] = [str(pull.card)]

    rare = house(
        after_pull=note,
        judge_card=lambda card: FAILURE if [*last, str(card)] == ["9♥", "J♦"] else None,
    )
    with pytest.raises(th.OddsError, match="pure"):
        th.pull_odds(2, rules=th.Rules(rare))


@pytest.mark.parametrize("at", [1, 2, 7, 30])
def test_counting_pulls_outside_the_game_is_refused(at):
    pulls = []
    rule = house(
        before_pull=lambda: pulls.append(1),
        judge_card=lambda: FAILURE if len(pulls) == at else None,
    )
    with pytest.raises(th.OddsError, match="pure"):
        th.pull_odds(35, rules=th.Rules(rule))


def once_a_game(hook):
    used = []

    def judge_card(card):
        if card.rank <= 4 and not used:
            used.append(True)
            return SUCCESS

    def after_pull(game, pull):
        if not used:
            used.append(True)
            game.move(pull.card, th.OUT_OF_PLAY)

    return house(**{hook: locals()[hook]})


@pytest.mark.parametrize("hook", ["judge_card", "after_pull"])
def test_a_once_a_game_flag_is_refused_by_odds_and_by_check_rule(hook):
    with pytest.raises(th.OddsError, match=r"game\.remember"):
        th.pull_odds(3, rules=th.Rules(once_a_game(hook)))
    with pytest.raises(RuleCheckError, match=r'"pure".*game\.remember'):
        check_rule(once_a_game(hook))


def test_luck_of_its_own_in_set_up_or_from_a_private_generator_is_refused():
    generator = random.Random(1)
    for rule in (
        house(set_up=lambda game: game.remember("omen", random.random() < 0.5)),
        house(judge_card=lambda: FAILURE if generator.random() < 1e-9 else None),
    ):
        with pytest.raises(th.OddsError, match="pure"):
            th.pull_odds(1, rules=th.Rules(rule))


def test_a_policy_or_a_measure_with_a_memory_is_refused():
    spent = []
    with pytest.raises(th.OddsError, match="the policy to be pure"):
        th.pull_odds(3, policy=lambda pull: None if spent else spent.append(1) or pull.offers[0])
    with pytest.raises(th.OddsError, match="the measure to be pure"):
        th.odds(th.total(lambda pull: spent.append(1) or len(spent) < 9), over=3)


def test_logging_caches_and_counters_that_change_no_answer_are_answered():
    calls = []

    @functools.cache
    def is_nine(card):
        return card.rank == 9

    def judge(card):
        calls.append(card)
        logging.getLogger("rules").debug("Call %d", len(calls))
        return FAILURE if is_nine(card) else None

    rules = th.Rules(house(judge_card=judge, after_pull=lambda pull: calls.append(pull.card)))
    expected = Fraction(16, 52) ** 2 + Fraction(36, 52) * Fraction(16, 51)
    assert th.pull_odds(35, rules=rules).failure[2] == expected


def test_the_names_in_a_rule_do_not_change_how_often_it_is_run():
    @th.rule("named")
    class Named:
        choice: int = 9

        @th.hookimpl
        def judge_card(self, card):
            return FAILURE if card.rank == self.choice else None

    def calls(rule):
        lines = []
        th.pull_odds(5, rules=th.Rules(rule).traced(lines.append))
        return len(lines)

    plain = house(judge_card=lambda card: FAILURE if card.rank == 9 else None)
    assert calls(Named()) == calls(plain) < 300


READS = [
    *(f"table.{part}" for part in ("history", "log", "pending", "can_undo", "deck", "next_player")),
    *("table.to_json()", "table.to_dict()", "copy.copy(table)", "table.roll(1)"),
]


@pytest.mark.parametrize("read", READS)
@pytest.mark.parametrize("who", ["hook", "set_up", "policy", "measure"])
@pytest.mark.parametrize("ask", [th.odds, functools.partial(th.simulate, games=30, seed=1)])
def test_reading_any_part_of_a_real_table_is_refused(read, who, ask):
    table = th.Table()

    def look(*_):
        eval(read, {"table": table, "copy": copy})

    hooks = {"hook": {"before_pull": lambda: look()}, "set_up": {"set_up": lambda: look()}}
    rules = th.Rules.standard().plus(house(**hooks.get(who, {})))
    measure = th.total(lambda pull: (look() if who == "measure" else 0) or 0)
    with pytest.raises(th.OddsError, match="read a real table"):
        ask(measure, over=2, rules=rules, policy=look if who == "policy" else "never")


def test_progress_may_read_the_real_table_and_a_policy_may_ask_odds_of_its_own():
    table, seen = th.Table(), []

    def policy(pull):
        return pull.offers[0] if th.roll_odds(1, table=th.Table(seed=1)).success else None

    odds = th.pull_odds(1, table=table, policy=policy, progress=lambda *_: seen.append(table.log))
    assert (odds.failure[1], set(seen)) == (Fraction(1, 16), {()})


def many_dice(game):
    game.remember("sum", sum(game.roll_die() for _ in range(31)))


def test_many_separate_dice_are_too_large_and_not_endless():
    rule = house(before_roll=many_dice)
    with pytest.raises(th.BudgetError, match=r'"house" calling on chance.*roll_dice'):
        th.roll_odds(1, rules=th.Rules(rule), budget=2_000)
    with pytest.warns(UserWarning, match="too large to check"):
        check_rule(rule)


def test_a_long_but_narrow_run_of_luck_is_answered():
    def streak(game):
        if all(game.roll_die(2) == 2 for _ in range(40)):
            game.tag("all")

    rules = th.Rules(house(tags="all", after_roll=streak))
    assert th.roll_odds(1, rules=rules).tagged("all") == Fraction(1, 2**40)


@pytest.mark.parametrize("pulls", [1, 35])
def test_a_free_redraw_under_best_play_is_endless_and_not_too_large(pulls):
    free = house("free", offer_on_pull=lambda: th.Offer("Again", redraw=True))
    failures = th.total(lambda pull: not pull.success)
    with pytest.raises(th.OddsError, match=r'need an end.*"free"') as caught:
        th.odds(failures, over=pulls, rules=th.Rules.standard().plus(free), policy="lowest")
    assert not isinstance(caught.value, th.BudgetError)


def test_check_rule_warns_of_a_hook_that_it_never_reached():
    with pytest.warns(UserWarning, match="never called in offer_taken"):
        check_rule(house(offer_taken=lambda: None))


@pytest.mark.parametrize("name", tenterhooks_rules.__all__)
def test_a_bundled_rule_needs_no_replays(name):
    rule = getattr(tenterhooks_rules, name)()
    assert cannot_keep_state([getattr(rule, it) for it in dir(rule) if it in hookspecs.__all__])
