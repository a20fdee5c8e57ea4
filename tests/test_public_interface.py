"""The public names are those that the API page documents."""

import inspect
import pickle
import pkgutil
import re
import traceback

import pytest

import tenterhooks as th
import tenterhooks_rules
from shell import ROOT
from support import house, table_of
from tenterhooks.testing import check_rule


def test_the_public_names_are_the_documented_ones():
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    documented = re.findall(r"^(?:\.\. (?:auto|py:d)(?!module)\w+:: | {13})(\w+)", page, re.M)
    assert sorted(documented) == sorted(th.__all__)
    assert all(hasattr(th, name) for name in documented)
    modules = {module.name for module in pkgutil.iter_modules(th.__path__)}
    assert {it for it in modules if it[0] != "_"} == {"data", "errors", "hookspecs", "testing"}


def test_the_source_of_every_public_class_can_be_found():
    for module in (th, tenterhooks_rules):
        for cls in filter(inspect.isclass, (getattr(module, name) for name in module.__all__)):
            assert f"class {cls.__name__}" in inspect.getsource(cls)


@pytest.mark.parametrize(
    "fail",
    [
        lambda: th.Table().piles["bin"],
        lambda: table_of(house(offer_deed=lambda: None)).do("house"),
        lambda: check_rule(house(after_pull=lambda: 1)),
    ],
)
def test_a_traceback_names_a_class_that_can_be_imported(fail):
    with pytest.raises(th.TenterhooksError) as caught:
        fail()
    name = traceback.format_exception_only(caught.value)[0].partition(":")[0]
    assert name.startswith("tenterhooks.errors.")
    assert pkgutil.resolve_name(name) is caught.type
    assert type(pickle.loads(pickle.dumps(caught.value))) is caught.type


@pytest.mark.parametrize(
    ("guess", "advice"),
    [
        (th.Deck, "table.deck"),
        (lambda: th.Deck(seed=3), "th.Table(th.Rules())"),
        (lambda: th.Pile("aces"), "table.piles"),
        (lambda: th.Pull(th.Table().deck, player="Ann"), "table.pull()"),
        (lambda: th.Roll(4, 2), "th.roll(4, cut=2)"),
        (th.Deed, "table.do("),
        (lambda: th.Pool(4), "th.roll(4)"),
        (lambda: th.Rules("dread"), 'th.Rules.preset("dread")'),
    ],
)
def test_a_first_guess_at_a_constructor_is_told_what_to_write(guess, advice):
    with pytest.raises(th.InputTypeError, match=re.escape(advice)):
        guess()


def test_real_dice_need_no_table():
    roll = th.roll(4, cut=2, rolled=[3, 4, 4, 6])
    assert ([die.face for die in roll.kept], roll.outcome) == ([3, 4], th.Outcome.STRUGGLE)
