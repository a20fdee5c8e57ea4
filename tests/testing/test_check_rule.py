"""``check_rule`` passes sound rules, and says how to mend each kind of broken one."""

import io
import itertools
import random

import attrs
import pytest

import tenterhooks as th
import tenterhooks_rules
from support import FAILURE, house
from tenterhooks.testing import RuleCheckError, check_rule
from tenterhooks.testing._strategies import _played
from tenterhooks_dark_dice import DarkDice
from tenterhooks_jokers import Jokers

BUNDLED = [getattr(tenterhooks_rules, name)() for name in tenterhooks_rules.__all__]
LUCKY = house(
    tags="lucky", after_pull=lambda game: game.tag("lucky") if game.roll_die() == 6 else None
)


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rule", [*BUNDLED, Jokers(), DarkDice(), LUCKY], ids=repr)
def test_a_sound_rule_passes(rule):
    assert check_rule(rule) is None


def counting_outside_the_game():
    count = itertools.count()
    return house(after_roll=lambda game: game.remember("rolls", next(count)))


# The next two keep their state inside a library's object, where the check on purity cannot see it.
def counting_in_a_file():
    tally = io.StringIO()

    def count(game):
        tally.write("|")
        game.remember("rolls", tally.tell())

    return house(set_up=lambda: tally.seek(0) or None, after_roll=count)


def passing_a_note_from_card_to_offer():
    note = io.StringIO()

    def place(card):
        note.seek(int(card.suit is th.Suit.CLUBS))

    def offer(pull):
        if not pull.success and not pull.taken and note.tell():
            return th.Offer("Clubs are lucky", becomes=th.Verdict.SUCCESS)

    return house(excludes="ace-redraw", place_card=place, offer_on_pull=offer)


@th.rule("doubling")
class Doubling:
    size: int = attrs.field(default=1, converter=lambda size: size * 2)


BROKEN = [
    ("plays", house(after_roll=lambda roll: roll.deciding.face and None), "failed in after_roll"),
    ("conflicts", house(no_dice=lambda: th.Outcome.VICTORY), "overrides or excludes"),
    ("conflicts", house(judge_card=lambda card: FAILURE), "overrides or excludes"),
    ("pure", house(after_pull=lambda: random.random() and None), "game.roll_die()"),
    ("pure", counting_outside_the_game(), "game.remember()"),
    ("ends", house(offer_on_roll=lambda: th.Offer("Again")), "Give the offer a cost"),
    ("save and undo", counting_in_a_file(), "game.remember()"),
    ("save and undo", Doubling(), "come back equal"),
    (
        "order",
        house(after_pull=lambda game: game.remember("left", len(game.deck))),
        'before="reseed" or after="reseed"',
    ),
    ("odds", passing_a_note_from_card_to_offer(), "nothing but its arguments"),
]


@pytest.mark.parametrize(("check", "rule", "mend"), BROKEN, ids=[check for check, *_ in BROKEN])
def test_a_broken_rule_fails_its_check_and_is_told_how_to_mend(check, rule, mend):
    with pytest.raises(RuleCheckError, match=f'fails the check "{check}"') as caught:
        check_rule(rule)
    assert mend in str(caught.value)


def test_declaring_the_order_mends_a_rule():
    def note(game):
        game.remember("left", len(game.deck))

    assert check_rule(house(after=["reseed", "restack"], after_pull=note)) is None


def test_a_need_that_is_not_installed_can_be_passed_alongside():
    follower = house(needs="leader")
    with pytest.raises(RuleCheckError, match='"leader"'):
        check_rule(follower)
    assert check_rule(follower, alongside=[house("leader")]) is None


@pytest.mark.parametrize(
    ("rule", "doubt"),
    [
        (house(judge_card=lambda card: FAILURE if card == "9♠" else None), "never answered"),
        (house(overrides="ace-reshufle"), 'Did you mean "ace-reshuffle"'),
    ],
)
def test_a_likely_slip_is_a_warning(rule, doubt):
    with pytest.warns(UserWarning, match=doubt):
        check_rule(rule)


def test_the_last_player_never_leaves_a_generated_table():
    assert all(_played(th.Rules(), ["Ann"], seed, 3).players for seed in range(300))
