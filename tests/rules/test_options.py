"""Whatever a rule declares is kept, and whatever can be saved opens."""

from __future__ import annotations

import enum
import functools
import json
from decimal import Decimal
from typing import Literal

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tenterhooks as th
from support import DATA, FAILURE, examples, table_of

Awkward = enum.Enum(
    "Awkward", ["d", "D", "two-words", "two_words", "Two Words", " x", "ß", "SS", "1"]
)
Flags = enum.Flag("Flags", ["A", "B", "a"])
Bits = enum.IntFlag("Bits", ["LOW", "HIGH"])

LABELS = st.sampled_from(["", "red", "s", "of", "ten", "joker"])
CARDS = st.builds(th.Card, st.sampled_from(th.Rank), st.sampled_from(th.Suit), label=LABELS)
SIMPLE = {
    bool: st.booleans(),
    int: st.integers(-(10**9), 10**9),
    float: st.floats(-1e300, 1e300) | st.sampled_from([1.0, -0.0, 1e20, 1.2345678901234567e20]),
    str: st.text(),
    th.Card: CARDS | st.builds(th.Card, st.just(th.Rank.JOKER), label=LABELS),
    Flags: st.builds(Flags, st.integers(0, 7)),
    Bits: st.builds(Bits, st.integers(0, 9)),
    Literal["on", 1, False]: st.sampled_from(["on", 1, False]),
    **{kind: st.sampled_from(kind) for kind in (Awkward, th.Rank, th.Suit, th.Outcome, th.Why)},
}
TYPES = st.recursive(
    st.sampled_from(list(SIMPLE.items())),
    lambda inner: (
        inner.map(lambda it: (it[0] | None, st.none() | it[1]))
        | inner.map(lambda it: (tuple[it[0], ...], st.lists(it[1], max_size=3).map(tuple)))
        | inner.map(lambda it: (frozenset[it[0]], st.frozensets(it[1], max_size=3)))
    ),
    max_leaves=2,
)


def through_javascript(text):
    """It has one kind of number, and writes a whole one under 1e21 as its shortest digits."""

    def number(digits):
        value = float(digits)
        whole = value.is_integer() and abs(value) < 1e21
        return int(Decimal(repr(value))) if whole else value

    return json.dumps(json.loads(text, parse_float=number))


@examples(400)
@given(TYPES, st.data())
def test_every_option_survives_a_save_a_call_and_javascript(kind, data):
    annotation, values = kind
    value = data.draw(values)
    body = {"__annotations__": {"it": annotation}, "it": th.option(default=value, per="roll")}
    body["after_roll"] = th.hookimpl(lambda self, game: game.remember("same", self.it == value))
    table = table_of(th.rule("any")(type("Any", (), body))())
    table.play(str(th.Call.roll(1, options={"it": value})))
    for save in (table.to_json(), through_javascript(table.to_json())):
        opened = th.Table.from_json(save, rules=table.rules)
        assert (opened.log, opened.memory("any")) == (table.log, {"same": True})


@th.rule("awkward")
class Converted:
    words: tuple[str, ...] = attrs.field(default="a b", converter=str.split)
    size: int = attrs.field(default=1, converter=lambda size: size * 2)
    share: float = 1.0
    flags: Bits = Bits.LOW | Bits.HIGH
    pick: Awkward = Awkward["two-words"]


def test_a_converter_is_not_run_again_on_what_it_made():
    rules = th.Rules(Converted(size=3))
    assert th.Table.from_json(th.Table(rules).to_json(), rules=rules).rules is rules
    (changed,) = rules.with_options("awkward", share=2)
    assert (changed.words, changed.size) == (("a", "b"), 6)


def test_a_format_1_save_that_never_opened_opens_now():
    save, rules = (DATA / "save_format_1_options.json").read_text("ascii"), th.Rules(Converted())
    for text in (save, through_javascript(save)):
        assert th.Table.from_json(text, rules=rules).rules is rules


def test_text_that_no_save_could_keep_is_refused():
    with pytest.raises(th.InputError, match="two halves"):
        Converted(words="\ud83d\ude00")


def test_bounds_on_what_is_no_number_are_a_clear_error():
    @th.rule("bounded")
    class Bounded:
        word: str = th.option(default="a", at_least=1)

    with pytest.raises(th.RulesError, match="not a number"):
        Bounded()


def test_an_unannotated_field_drops_no_annotated_option():
    @th.rule("mixed")
    class Mixed:
        first: int = 1
        second = attrs.field(type=int, default=2)
        third: bool = th.option(default=False)

    assert th.Rules(Mixed(first=5)).to_dict()["rules"]["mixed"] == {
        "first": 5,
        "second": 2,
        "third": False,
    }
    with pytest.raises(th.RulesError, match="Annotate it"):
        th.rule("untyped")(type("Untyped", (), {"it": attrs.field(default=1)}))


def test_an_enum_nested_in_its_rule_is_found():
    @th.rule("nested")
    class Nested:
        class Mode(enum.Enum):
            ON = 1

        mode: Mode = Mode.ON
        modes: tuple[Nested.Mode, ...] = ()

    assert Nested(mode="on", modes=["on"]).modes == (Nested.Mode.ON,)


def test_a_hook_for_a_later_release_is_passed_over_if_it_is_optional():
    @th.rule("ahead")
    class Ahead:
        @th.hookimpl(optionalhook=True)
        def after_dinner(self, pudding):
            raise NotImplementedError

        @th.hookimpl(optionalhook=True)
        def judge_card(self):
            return FAILURE

    assert not table_of(Ahead()).pull(drew="9s").success


@pytest.mark.parametrize(
    "decorators",
    [
        [functools.cache, th.hookimpl],
        [th.hookimpl, functools.cache],
        [th.hookimpl, functools.lru_cache(maxsize=9), classmethod],
    ],
)
def test_a_cached_hook_is_a_hook(decorators):
    def judge_card(self, card):
        return FAILURE if card.rank == 9 else None

    hook = functools.reduce(lambda inner, outer: outer(inner), decorators, judge_card)
    table = table_of(th.rule("cached")(type("Cached", (), {"judge_card": hook}))())
    assert th.pull_odds(1, table=table).failure[1] * 52 == 16
    assert not table.pull(drew="9s").success


@pytest.mark.parametrize("wrapper", [property, functools.cached_property, functools.partialmethod])
def test_a_hook_that_is_no_method_is_refused_and_not_dropped(wrapper):
    body = {"judge_card": wrapper(th.hookimpl(lambda self: FAILURE))}
    with pytest.raises(th.RulesError, match="Hooks are plain methods"):
        th.Rules(th.rule("odd")(type("Odd", (), body))())
