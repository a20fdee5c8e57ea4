"""What many tests need: small rules, small decks, and a look at the cards."""

import contextlib
import math
from pathlib import Path

import pytest
from hypothesis import settings

import tenterhooks as th

DATA = Path(__file__).parent / "data"
NAMES = ["Ann", "Bo", "Cy", "Di"]
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
FIFTY_TWO = [rank + suit for rank in RANKS for suit in "♠♥♦♣"]
DECLARED = {"needs", "excludes", "before", "after", "overrides", "piles", "tags"}
DECLARED |= {"reports", "deeds", "shares", "shows", "hides"}

FAILURE, SUCCESS = th.Verdict.FAILURE, th.Verdict.SUCCESS
DISASTER, STRUGGLE, VICTORY = th.Outcome


def house(name="house", **parts):
    """A rule with no options, from what it declares and its hooks as plain functions."""
    declared = {key: parts.pop(key) for key in DECLARED & set(parts)}
    hooks = {key: staticmethod(th.hookimpl(function)) for key, function in parts.items()}
    return th.rule(name, **declared)(type("House", (), hooks))()


def only(cards):
    """A rule that leaves just these cards in the deck."""
    kept = frozenset(map(th.Card.parse, cards.split()))
    return house(
        "small-deck",
        after="ace-redraw",
        set_up=lambda game: game.move_all(th.DECK, th.OUT_OF_PLAY, where=lambda c: c not in kept),
    )


def table_of(*rules, players=NAMES, seed=1, fail_on=4):
    return th.Table(th.Rules(*rules, fail_on=fail_on), players=players, seed=seed)


def spelt(cards):
    return [str(card) for card in cards]


def faces(dice):
    return [die.face for die in dice]


def told(result, kind):
    return [event for event in result.events if event.kind == kind]


@contextlib.contextmanager
def refused(table, error=th.TenterhooksError, match=None):
    """The block raises, and leaves the table just as it was."""
    before = table.to_json()
    with pytest.raises(error, match=match) as caught:
        yield caught
    assert isinstance(caught.value, th.TenterhooksError)
    assert table.to_json() == before


def examples(count, **more):
    """Hypothesis settings for this many examples in the full profile, and fewer in the quick."""
    share = settings.default.max_examples / settings.get_profile("full").max_examples
    return settings(max_examples=math.ceil(count * share), **more)
