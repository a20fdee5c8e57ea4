"""What is public stays public, just as it is."""

import inspect
import pickle
import pkgutil
import traceback

import pytest

import interface
import tenterhooks as th
import tenterhooks_rules
from support import DATA, house, table_of
from tenterhooks.testing import check_rule

PINNED = set((DATA / "public_interface.txt").read_text("utf-8").splitlines())


def test_nothing_public_is_removed_renamed_or_newly_required():
    assert PINNED - set(interface.lines()) == set()


def test_nothing_becomes_public_by_accident():
    assert set(interface.lines()) - PINNED == set()


def test_every_other_module_is_private():
    found = {module.name for module in pkgutil.iter_modules(th.__path__)}
    assert {name for name in found if not name.startswith("_")} == {"data", "hookspecs", "testing"}


def test_a_new_required_argument_would_be_noticed():
    before = set(interface.signature("f", lambda a, *, b=1: None))
    assert before <= set(interface.signature("f", lambda a, *, b=1, c=2: None))
    for changed in (lambda a, *, c, b=1: None, lambda z, *, b=1: None, lambda a: None):
        assert not before <= set(interface.signature("f", changed))


CLASSES = [
    thing
    for module in (th, tenterhooks_rules)
    for name in module.__all__
    if inspect.isclass(thing := getattr(module, name))
]


@pytest.mark.parametrize("cls", CLASSES, ids=lambda cls: cls.__name__)
def test_pythons_own_tools_work_on_a_public_class(cls):
    if issubclass(cls, Exception):
        assert traceback.format_exception_only(cls("x")) == [f"tenterhooks.{cls.__name__}: x\n"]
        assert type(pickle.loads(pickle.dumps(cls("x")))) is cls
    else:
        assert f"class {cls.__name__}" in inspect.getsource(cls)
    assert not [name for name in getattr(cls, "__match_args__", ()) if name.startswith("_")]


def test_an_outcome_is_read_as_results_spell_it():
    assert th.Outcome(th.Table().roll(1, rolled=[4]).to_dict()["outcome"]) is th.Outcome.STRUGGLE
    with pytest.raises(ValueError, match="draw"):
        th.Outcome("draw")


@pytest.mark.parametrize(
    ("fail", "name"),
    [
        (lambda: th.Table().piles["bin"], "InputError"),
        (lambda: table_of(house(offer_deed=lambda: None)).do("house"), "IllegalActionError"),
        (lambda: check_rule(house(after_pull=lambda: 1)), "testing.RuleCheckError"),
    ],
)
def test_a_traceback_names_a_class_that_can_be_imported(fail, name):
    with pytest.raises(th.TenterhooksError) as caught:
        fail()
    assert traceback.format_exception_only(caught.value)[0].startswith(f"tenterhooks.{name}: ")
    assert type(pickle.loads(pickle.dumps(caught.value))) is caught.type
