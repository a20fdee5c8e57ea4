"""``@th.rule`` on subclasses, and on classes written with habits from other libraries."""

from __future__ import annotations

import dataclasses
import sys
from fractions import Fraction
from typing import TYPE_CHECKING, Final, NewType

import attrs
import pytest
from typing_extensions import TypeAliasType

import tenterhooks as th
from support import table_of
from tenterhooks import hookspecs
from tenterhooks_dark_dice import DarkDice
from tenterhooks_rules import AceRedraw, Twists, ZeroDiceFail

if TYPE_CHECKING:
    from decimal import Decimal
    from typing import ClassVar


@pytest.mark.parametrize("declared", [{}, {"piles": "aces"}])
def test_a_renamed_ace_redraw_still_gives_one_redraw(declared):
    rule = th.rule("second-chance", **declared)(type("SecondChance", (AceRedraw,), {}))
    assert th.pull_odds(1, rules=th.Rules(rule())).first_failure[1] == Fraction(1, 16)
    with pytest.raises(th.InputError, match='"aces" of "second-chance"'):
        rule(aces=9)


def test_a_renamed_example_rule_keeps_its_limit():
    table = table_of(th.rule("shadow")(type("Shadow", (DarkDice,), {}))(times=1))
    table.roll(1)
    assert not table.choose("shadow").pending


def test_a_subclass_inherits_only_what_it_does_not_restate():
    def mixed(**declared):
        return th.rule("mixed", **declared)(type("Mixed", (Twists, ZeroDiceFail), {}))()

    assert table_of(mixed()).roll(2, rolled=[3, 3]).tags == {"twist"}
    wildsea = th.Rules.from_dict({"rules": {"wildsea-zero-dice": {}}})
    with pytest.raises(th.RulesError, match='"mixed" excludes'):
        wildsea.plus(mixed())
    assert "mixed" in wildsea.plus(mixed(excludes=()))


def test_a_subclass_may_take_a_name_that_its_parent_excludes():
    rule = th.rule("blades-zero-dice")(type("Mine", (ZeroDiceFail,), {}))
    assert th.Rules(rule()).order == ("blades-zero-dice",)


@pytest.mark.parametrize(
    "decorator",
    [
        *(dataclasses.dataclass(**how) for how in ({}, {"frozen": True}, {"slots": True})),
        *(attrs.define, attrs.frozen),
    ],
)
def test_a_dataclass_or_an_attrs_class_is_refused_with_what_to_write(decorator):
    with pytest.raises(th.RulesError, match=r'"twice" already has a.*Remove that one'):

        @th.rule("twice")
        @decorator
        class Twice:
            cards: int = 2


def assign(self):
    self.cards = 3


@pytest.mark.parametrize(
    "body", [{"__init__": assign}, {"__init__": lambda self: None}, {"__post_init__": assign}]
)
def test_a_rule_that_sets_its_own_attributes_is_told_what_to_write(body):
    rule = th.rule("manual")(type("Manual", (), body | {"cards": attrs.field(default=2, type=int)}))
    with pytest.raises(th.RulesError, match="annotate each option in the class"):
        rule()


def test_post_init_runs():
    @th.rule("even")
    class Even:
        cards: int = 2

        def __post_init__(self):
            if self.cards % 2:
                raise ValueError("Odd.")

    with pytest.raises(ValueError, match="Odd"):
        Even(cards=3)
    with pytest.raises(th.InputError, match="Odd"):
        th.Rules(Even()).with_options("even", cards=3)


Count = NewType("Count", int)
Suits = TypeAliasType("Suits", tuple[th.Suit, ...])  # What "type Suits = ..." makes.


def test_an_option_may_be_final_a_new_type_or_an_alias():
    @th.rule("typed")
    class Typed:
        RATE: ClassVar[Decimal | None] = None
        a: Final[int] = 1
        b: Final = 2
        c: Count | None = None
        d: Suits = ()

    rules = th.Rules(Typed(c=3, d=["hearts"]))
    assert rules.to_dict()["rules"]["typed"] == {"a": 1, "b": 2, "c": 3, "d": ["hearts"]}
    for option in "abcd":
        with pytest.raises(th.InputError, match=f'"{option}"'):
            Typed(**{option: "many"})


def test_an_option_whose_type_is_not_imported_is_told_to_import_it():
    with pytest.raises(th.RulesError, match="outside TYPE_CHECKING"):

        @th.rule("lazy")
        class Lazy:
            rate: Decimal = 1


@pytest.mark.parametrize("hook", hookspecs.__all__)
def test_a_method_named_like_a_hook_must_be_marked(hook):
    rule = th.rule("forgot")(type("Forgot", (), {hook: lambda self: None}))()
    with pytest.raises(th.RulesError, match=f'"forgot" has a method {hook} without'):
        th.Rules(rule)


ONLY_FOR_TYPE_CHECKERS = """
from typing import TYPE_CHECKING, ClassVar
if TYPE_CHECKING:
    from decimal import Decimal
    from typing import Final
    from tenterhooks import Card, Pull

class Base:
    SCALE: Decimal

@th.rule("typed")
class Typed(Base):
    RATE: ClassVar[Decimal] = 1
    up_to: int = 5

    @th.hookimpl
    def judge_card(self, card: Card) -> Decimal | None:
        return th.Verdict.FAILURE if card.rank <= self.up_to else None

def policy(pull: Pull) -> None:
    return None

odds = th.pull_odds(1, rules=th.Rules.standard().plus(Typed(up_to=7)), policy=policy)
"""


@pytest.mark.skipif(sys.version_info < (3, 14), reason="Annotations are not lazy before 3.14.")
def test_an_annotation_may_name_what_is_imported_only_for_type_checkers():
    code = compile(ONLY_FOR_TYPE_CHECKERS, "typed", "exec", dont_inherit=True)
    exec(code, names := {"th": th, "__name__": "typed"})
    assert names["odds"].failure[1] == 24 / 48
