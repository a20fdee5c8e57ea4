"""State and luck from outside the game are refused, by name. Constants and logging are not."""

import contextvars
import copy
import datetime
import functools
import itertools
import logging
import os
import random
import secrets
import sys
import time
import types
from fractions import Fraction

import attrs
import d20
import numpy
import pytest

import tenterhooks as th
from support import FAILURE, SUCCESS, house, table_of
from tenterhooks._odds.purity import Outside
from tenterhooks._rules.discovery import BUNDLED, bundled
from tenterhooks._rules.methods import hook_methods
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


@pytest.mark.parametrize("at", [1, 301])
def test_counting_pulls_outside_the_game_is_refused(at):
    pulls = []
    rule = house(
        before_pull=lambda: pulls.append(1),
        judge_card=lambda: FAILURE if len(pulls) == at else None,
    )
    with pytest.raises(th.OddsError, match='changes "pulls"'):
        th.pull_odds(35, rules=th.Rules(rule))


def flag_in_a_closure():
    used = False

    def judge_card(card):
        nonlocal used
        if card.rank <= 4 and not used:
            used = True
            return SUCCESS

    return judge_card


def flag_in_a_list():
    used = []
    return lambda card: None if used or card.rank > 4 else used.append(True) or SUCCESS


def flag_in_an_object():
    class Luck:
        __slots__ = ("used",)

        def spend(self):
            had, self.used = not hasattr(self, "used"), True
            return had

    luck = Luck()
    return lambda card: SUCCESS if card.rank <= 4 and luck.spend() else None


def flag_in_a_nested_dict():
    used = {"mercy": {"times": 0}}

    def judge_card():
        if not used["mercy"]["times"]:
            used["mercy"]["times"] += 1

    return judge_card


def flag_behind_an_alias():
    used = []

    def spend(flags):
        return None if flags else flags.append(True) or SUCCESS

    return lambda: spend(used)


FLAGS = [flag_in_a_closure, flag_in_a_list, flag_in_an_object, flag_in_a_nested_dict]


@pytest.mark.parametrize("make", [*FLAGS, flag_behind_an_alias])
def test_a_once_only_flag_is_refused_by_name_every_time(make):
    rules = th.Rules(rule := house("mercy", judge_card=make()))
    for ask in (th.pull_odds, th.pull_odds, th.simulate_pulls):
        with pytest.raises(th.OddsError, match=r'"mercy" changes "(self\.)?used".*game\.remember'):
            ask(3, rules=rules)
    with pytest.raises(RuleCheckError, match=r'"pure".*used'):
        check_rule(rule)


@pytest.mark.parametrize("make", FLAGS)
def test_a_flag_that_play_has_already_used_up_is_refused(make):
    table = table_of(house(judge_card=make()))
    table.pull(drew="2s")
    with pytest.raises(th.OddsError, match="used"):
        th.pull_odds(3, table=table)


def test_a_change_through_an_alias_is_refused_even_if_it_is_changed_back():
    stack = []

    def flip(items):
        items.pop() if items else items.append(1)

    rule = house(before_pull=lambda: flip(stack), after_pull=lambda: flip(stack))
    with pytest.raises(th.OddsError, match='changes "stack"'):
        th.pull_odds(1, rules=th.Rules(rule))


GENERATOR, NUMPY_GENERATOR, COUNTER = (
    random.Random(1),
    numpy.random.default_rng(),
    itertools.count(),
)


def imports_its_luck():
    from random import random

    return random()


@pytest.mark.parametrize(
    ("luck", "name"),
    [
        (lambda: random.random(), '"random'),
        (lambda: GENERATOR.random(), '"GENERATOR"'),
        (lambda: numpy.random.random(), '"numpy.random"'),
        (lambda: NUMPY_GENERATOR.random(), '"NUMPY_GENERATOR"'),
        (lambda: secrets.randbelow(9), '"secrets"'),
        (lambda: os.urandom(1)[0], '"os.urandom"'),
        (lambda: time.time(), '"time"'),
        (lambda: datetime.datetime.now().year, '"datetime.datetime.now"'),
        (lambda: next(COUNTER), '"COUNTER"'),
        (lambda: d20.roll("1d6").total, '"d20'),
        (lambda: th.roll(1).number, "th.roll"),
        (imports_its_luck, '"random"'),
    ],
)
@pytest.mark.parametrize("hook", ["set_up", "after_pull"])
def test_outside_luck_is_refused_by_name_however_seldom_it_matters(luck, name, hook):
    rule = house(**{hook: lambda game: game.remember("omen", 1) if luck() < -1 else None})
    with pytest.raises(th.OddsError, match=name):
        th.pull_odds(2, rules=th.Rules(rule))


def test_a_policy_or_a_measure_with_a_memory_is_refused():
    spent = []
    with pytest.raises(th.OddsError, match='the policy changes "spent"'):
        th.pull_odds(3, policy=lambda pull: None if spent else spent.append(1) or pull.offers[0])
    with pytest.raises(th.OddsError, match='the measure changes "spent"'):
        th.odds(th.total(lambda pull: spent.append(1) or len(spent) < 9), over=3)


CURSED = {"ranks": [9], "weights": numpy.array([1, 2])}
LOG = logging.getLogger("rules")


class Almanac:
    @functools.cached_property
    def ranks(self):
        return CURSED["ranks"]


ALMANAC = Almanac()


@functools.cache
def is_cursed(card):
    return card.rank in ALMANAC.ranks


def test_constants_logging_printing_and_caches_are_answered_with_no_extra_calls(caplog):
    def judge(card, ranks=CURSED["ranks"]):
        ranks, seen = list(ranks), {}
        ranks.append(int(numpy.add(*CURSED["weights"])))
        seen[card] = CURSED["ranks"][:]
        LOG.debug("Judging %s", card)
        print(card, file=sys.stderr)
        return FAILURE if is_cursed(card) else None

    def calls(judge_card):
        lines = []
        odds = th.pull_odds(5, rules=th.Rules(house(judge_card=judge_card)).traced(lines.append))
        return odds.failure[2], len(lines)

    caplog.set_level(logging.DEBUG)
    chance, count = calls(lambda card: judge(card))
    assert chance == Fraction(16, 52) ** 2 + Fraction(36, 52) * Fraction(16, 51)
    assert count <= calls(lambda card: FAILURE if card.rank == 9 else None)[1]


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


@pytest.mark.slow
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


@pytest.mark.parametrize("name", BUNDLED)
def test_the_bundled_rules_are_pure_as_the_odds_take_them_to_be(name):
    rule = bundled(name)()
    hooks = [getattr(rule, method.attribute) for method in hook_methods(rule)]
    assert {Outside(hook).fault() for hook in hooks} == {None}


def test_a_comprehension_may_reuse_the_name_of_a_closures_variable():
    card = th.Card.parse("2s")

    def is_a_spade(pull):
        return pull.card == card or "spades" in [card.suit for card in [pull.card]]

    assert th.odds(th.total(is_a_spade), over=1, rules=th.Rules()).mean == Fraction(1, 4)
