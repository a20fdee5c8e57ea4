"""Calls, their notation, per-call options and notes."""

import enum
import functools
import pickle
from typing import Literal

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tenterhooks as th
from support import FAILURE, examples, house, refused, table_of
from tenterhooks import testing
from tenterhooks_dark_dice import DarkDice
from tenterhooks_rules import AceRedraw
from thorns import Thorns

AWKWARD = ["Ann", "ann", "Nancy", "Nancy Drew", "Bo", "Bo#2", "by", "drew", "careful", 'O"Neil']


class Mood(enum.Enum):
    VERY_GRIM = 1
    CALM = 2


@th.rule("extras")
class Extras:
    careful: bool = th.option(default=False, per="pull")
    word: str = th.option(default="", per="roll")
    share: float = th.option(default=1.0, per="roll")
    mood: Mood = th.option(default=Mood.CALM, per="roll")
    suits: frozenset[th.Suit] = th.option(default=frozenset(), per="roll")
    stance: Literal["bold", "on"] | None = th.option(default=None, per="roll")
    fixed: int = 0

    @th.hookimpl
    def judge_card(self, card):
        return FAILURE if self.careful else None


TABLE = table_of(Thorns(), Extras(), players=AWKWARD)


def parse(text):
    return th.Call.parse(text, table=TABLE)


@pytest.mark.parametrize(
    "text",
    [
        *("4d6 c2", "4d cut 2", "ROLL  4 cut:2", "roll 4 cut=2", "4c2", "4d6c2", "roll4 cut2"),
        *(" 4 D6 C 2 ", "4 dice cut = 2", "4 cut 2 #"),
    ],
)
def test_a_roll_is_one_roll_however_it_is_typed(text):
    assert th.Call.parse(text) == parse(text) == th.Call.roll(4, cut=2)


@pytest.mark.parametrize("mark", ["# ", "#", "//", "// ", "! "])
def test_a_note_starts_at_its_mark(mark):
    assert parse(f"4 cut 2 {mark}up by Ann #1") == th.Call.roll(4, cut=2, note="up by Ann #1")


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("pull nancy  drew", th.Call.pull("Nancy Drew")),
        ("pull Nancy drew 3h", th.Call.pull("Nancy", drew="3h")),
        ("pull Nancy Drew drew ten of hearts", th.Call.pull("Nancy Drew", drew="10h")),
        ("pull drew 3h", th.Call.pull(drew="3h")),
        ("pull drew", th.Call.pull("drew")),
        ("pull ann", th.Call.pull("ann")),
        ("pull BO#2 #3", th.Call.pull("Bo#2", note="3")),
        ("pull “Bo” careful", th.Call.pull("Bo", options={"careful": True})),
        ("pull Bo CAREFUL no", th.Call.pull("Bo", options={"careful": False})),
        ("1 by by", th.Call.roll(1, player="by")),
        ("1 by Bo Thorns:2", th.Call.roll(1, player="Bo", options={"thorns": 2})),
        ("2 rolled 6, 4", th.Call.roll(2, rolled=[6, 4])),
        ("1 word 12", th.Call.roll(1, options={"word": "12"})),
        ('1 word "by # Bo"', th.Call.roll(1, options={"word": "by # Bo"})),
        ("1 mood Very-Grim", th.Call.roll(1, options={"mood": Mood.VERY_GRIM})),
        ("1 stance ON", th.Call.roll(1, options={"stance": "on"})),
        ("1 suits [h, Spades]", th.Call.roll(1, options={"suits": {"spades", "hearts"}})),
        ("DO Rest by Bo", th.Call.deed("rest", player="Bo")),
    ],
)
def test_names_options_and_real_luck_are_read_as_meant(text, call):
    assert parse(text) == call


@pytest.mark.parametrize(
    "text", ["4d8", "4d6!", "4d6kh", "4d6+2", "4 d8", "4d 8", "4d66", "d6", "4.5"]
)
def test_another_rollers_notation_is_refused_and_shown_ours(text):
    with pytest.raises(th.InputError, match=r"roll 4 \[cut 2\]"):
        parse(text)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("pull ANN", 'could be "Ann" or "ann"'),
        ("pull Nancey", 'Did you mean "Nancy"'),
        ("pull thorns 1", "goes with a roll"),
        ("4 thorn 1", 'Did you mean "thorns"'),
        ("4 c1 c2", "given twice"),
        ("4 thorns", "missing"),
        ("4 # " + "x" * 201, "over 200"),
        ("101", "from 0 to 100"),
    ],
)
def test_a_slip_in_the_notation_names_its_cause(text, fault):
    with pytest.raises(th.InputError, match=fault):
        parse(text)


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("pull Ann hard 2", th.Call.pull("Ann", options={"hard": 2})),
        ("pull Player 2 drew 3h", th.Call.pull("Player 2", drew="3h")),
        (
            "4 by Bo push thorns 2",
            th.Call.roll(4, player="Bo", options={"push": True, "thorns": 2}),
        ),
    ],
)
def test_with_no_table_a_name_is_one_word(text, call):
    assert th.Call.parse(text) == call
    with pytest.raises(th.InputError, match='"2" is not understood'):
        th.Call.parse("pull hard 2")


LINES = st.text(st.characters(exclude_categories=["C", "Z"]) | st.sampled_from(' #"/!'), max_size=9)
NOTES = st.none() | LINES
PLAYERS = st.none() | st.sampled_from(AWKWARD)
ROLL_OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "thorns": st.integers(0, 4),
        "extras.word": st.text(max_size=6) | st.sampled_from(["by", "on", "None", "1e3", "cut"]),
        "share": st.floats(-1e300, 1e300),
        "mood": st.sampled_from(Mood),
        "suits": st.frozensets(st.sampled_from(th.Suit)),
        "stance": st.sampled_from(["bold", "on", None]),
    },
)
CALLS = (
    st.builds(
        th.Call.pull,
        PLAYERS,
        drew=st.none() | testing.cards(),
        options=st.fixed_dictionaries({}, optional={"careful": st.booleans()}),
        note=NOTES,
    )
    | st.builds(
        th.Call.roll,
        testing.pools(),
        cut=testing.cuts(),
        player=PLAYERS,
        rolled=st.none() | st.lists(st.sampled_from([1, 6, th.Die(7, sides=8, label="a ]")])),
        options=ROLL_OPTIONS,
        note=NOTES,
    )
    | st.builds(th.Call.deed, st.sampled_from(["rest", "by"]), player=PLAYERS, note=NOTES)
)


@examples(500)
@given(CALLS)
def test_every_call_parses_back_from_its_text(call):
    assert parse(str(call)) == th.Call.parse(str(call)) == pickle.loads(pickle.dumps(call)) == call


@given(ROLL_OPTIONS, NOTES)
def test_options_and_a_note_hold_across_a_wait_and_a_save(options, note):
    table = table_of(Thorns(), Extras(), DarkDice(times=1))
    waiting = table.roll(2, options=options, note=note)
    table = th.Table.from_json(table.to_json(), rules=table.rules)
    roll = table.choose("dark-dice")
    assert (roll.options, roll.note) == (waiting.options, (note or "").strip() or None)
    assert (roll.options.keys(), len(roll.aside)) == (options.keys(), options.get("thorns", 0))
    assert th.Table.from_json(table.to_json(), rules=table.rules).log == (roll,)


def test_an_option_holds_for_one_call_and_the_rules_give_its_default():
    table = table_of(Thorns(thorns=1))
    rolls = [table.roll(1, options={"thorns": 3}), table.roll(1), table.play("1 thorns 0")]
    assert [len(roll.aside) for roll in rolls] == [3, 1, 0]
    assert [roll.to_dict()["options"] for roll in rolls] == [{"thorns": 3}, {}, {"thorns": 0}]


def test_an_option_of_a_pull_holds_for_its_redraw_and_not_beyond():
    table = table_of(Extras(), AceRedraw())
    table.pull(drew="9s", options={"careful": True})
    assert not table.exhausted
    assert not table.choose("ace-redraw", drew="9h").success
    assert table.pull(drew="9d").success


def test_a_needed_rule_shows_the_calls_values():
    spy = house(
        needs="thorns", after_roll=lambda game: game.remember("saw", game.rule("thorns").thorns)
    )
    table = table_of(Thorns(), spy)
    table.roll(1, options={"thorns": 2})
    assert table.memory("house") == {"saw": 2}


def test_two_rules_with_one_option_name_must_be_told_apart():
    @th.rule("brambles")
    class Brambles:
        thorns: int = th.option(default=0, per="roll")

    table = table_of(Thorns(), Brambles())
    with refused(table, th.InputError, '"brambles.thorns" or "thorns.thorns"'):
        table.roll(1, options={"thorns": 1})
    assert len(table.play("1 thorns.thorns 2 brambles.thorns 3").aside) == 2


@pytest.mark.parametrize(
    ("call", "fault"),
    [
        (lambda t: t.roll(1, options={"thorn": 1}), 'Did you mean "thorns"'),
        (lambda t: t.roll(1, options={"thorns": 5}), "at most 4"),
        (lambda t: t.roll(1, options={"thorns": True}), "whole number"),
        (lambda t: t.roll(1, options={"fixed": 1}), 'no option "fixed"'),
        (lambda t: t.roll(1, options={"thorns": 1, "thorns.thorns": 2}), "given twice"),
        (lambda t: t.roll(1, options=["thorns"]), "must be a dict"),
        (lambda t: t.pull(options={"thorns": 1}), "goes with a roll, not a pull"),
        (lambda t: t.pull(note="x" * 201), "over 200"),
        (lambda t: t.pull(note="two\nlines"), "control character"),
        (lambda t: t.pull(note=3), "must be text"),
        (lambda t: t.play(4), "th.Call or text"),
    ],
)
def test_a_bad_option_or_note_changes_nothing(call, fault):
    table = table_of(Thorns(), Extras())
    table.roll(1, options={"thorns": 1})
    with refused(table, th.InputError, fault):
        call(table)


@pytest.mark.parametrize("name", ["by", "cut", "c", "drew", "rolled", "c2"])
def test_a_per_call_option_is_not_named_like_a_word_of_the_notation(name):
    body = {"__annotations__": {name: int}, name: th.option(default=0, per="roll")}
    with pytest.raises(th.RulesError, match="word of the notation"):
        th.rule("clash")(type("Clash", (), body))


@pytest.mark.parametrize("value", [2, -1, True, "x"])
@pytest.mark.parametrize("per", ["pull", "roll"])
@pytest.mark.parametrize(
    "name",
    [
        "dice",
        "die",
        "d8s",
        "d6_more",
        "c2x",
        "cuts",
        "rolled_up",
        "drew2",
        "by_hand",
        "pulls",
        "on",
    ],
)
def test_an_option_named_nearly_like_one_survives_the_notation_and_a_save(name, per, value):
    body = {"__annotations__": {name: type(value)}, name: th.option(default=value, per=per)}
    table = table_of(th.rule("cut")(type("Near", (), body))())
    for key in (name, f"cut.{name}"):
        make = th.Call.pull if per == "pull" else functools.partial(th.Call.roll, 4)
        assert table.play(str(make(options={key: value}))).options == {key: value}
    assert th.Table.from_json(table.to_json(), rules=table.rules).log == table.log


def test_a_rules_own_converter_sees_a_calls_value_once():
    @th.rule("double")
    class Double:
        dice: int = attrs.field(default=0, converter=lambda n: 2 * n, metadata={"per": "roll"})
        more: int = attrs.field(default=1, converter=lambda n: 2 * n)

        @th.hookimpl
        def before_roll(self, game):
            game.add_dice(self.dice + self.more)

    assert len(table_of(Double()).play("1 dice 2").dice) == 7


def test_a_note_changes_no_luck_and_is_told_last():
    plain, noted = (table_of().roll(3, note=note) for note in (None, "up the mast"))
    assert str(noted) == f"{plain} # up the mast"
    assert noted.to_dict() == plain.to_dict() | {"note": "up the mast"}
