"""``screen``: what each person sees and can press, and the schemas and types of its data."""

import copy
import enum
import json
import re
from typing import Literal

import jsonschema
import pydantic
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tenterhooks as th
from assist import Assist
from dice_tower import DiceTower
from stress import Push, Rest, Stress
from support import SUCCESS, examples, house, table_of
from tenterhooks import data
from tenterhooks_dark_dice import DarkDice
from tenterhooks_rules import AceRedraw, Elimination, Sacrifice
from thorns import Thorns

LONG = "Zoë " * 24 + "O'K"


def deal(game):
    for player in game.players:
        game.move_random(1, th.DECK, th.own_pile("hand", player))


def peek(game):
    game.remember("peeked", [game.pick(th.DECK), game.roll_die(97)])


def take_the_fall(game, pull):
    if not pull.success:
        return [th.Offer("Fall " * 20, player=it, becomes=SUCCESS) for it in game.players[1:]]


def refuse_bo(game, player):
    if player == "Bo":
        game.refuse("Not you.")


SECRETS = house("secrets", piles="hand", after="ace-redraw", set_up=deal, after_pull=peek)
RULES = [
    *(AceRedraw(), Elimination(), Sacrifice(), DarkDice(), DiceTower(dice=2), SECRETS),
    *(house("fall", offer_on_pull=take_the_fall), house("bar", before_pull=refuse_bo)),
]
PEOPLE = st.tuples(st.sampled_from(["Ann", "Bo", LONG, "Stranger", None]), st.booleans())
MESSAGES = st.sampled_from(
    ["pull", "pull drew 3h", "pull drew 4c", "roll 2", "1", "stand", "reset", "leave Ann", "undo"]
)


@st.composite
def tables(draw):
    rules = draw(st.lists(st.sampled_from(RULES), unique=True))
    table = table_of(Stress(), Rest(), *rules, players=["Ann", "Bo", LONG], seed="sesame")
    for message in draw(st.lists(MESSAGES, max_size=8)):
        th.respond(table, message, host=True)
    return table


@examples(300)
@given(tables(), PEOPLE)
def test_every_button_works_and_a_screen_keeps_back_what_respond_does(table, person):
    who, save = dict(zip(("by", "host"), person, strict=True)), table.to_json()
    screen = th.screen(table, **who)
    assert table.to_json() == save
    # While there are secrets, a player is given buttons that a rule may then refuse.
    is_tried = screen["danger"] is not None
    for button in screen["buttons"]:
        reply = th.respond(copy.copy(table), button["message"], **who)
        said = (reply.private or reply).text
        is_real = button["kind"] == "choose" and "Draw a real card" in said
        assert reply.changed or is_real or (not is_tried and said == "Not you.")
        assert len(button["label"]) <= 80
        assert len(button["message"]) <= 100
    for kind in ("pull", "stand", "join", "undo"):
        reply = th.respond(copy.copy(table), kind, **who)
        works = reply.ok or (not is_tried and (reply.private or reply).text == "Not you.")
        assert works == any(button["kind"] == kind for button in screen["buttons"])
    text = json.dumps(screen, ensure_ascii=False)
    assert "sesame" not in text
    if not who["host"]:
        hands = [f"hand:{it}" for it in table.players if it != who["by"]]
        drawn = {
            it.to_dict()["card"]
            for it in (*table.history, table.pending)
            if isinstance(it, th.Pull)
        }
        if SECRETS in table.rules and not any(it.kind == "deed" for it in table.log):
            hidden = {str(card) for pile in hands for card in table.piles[pile]}
            assert hidden.isdisjoint(set(re.findall(r"\w+[♠♥♦♣]", text)) - drawn)
        assert '"sides": 97' not in text
    assert set(screen["cards"]) == set(re.findall(r"\w+[♠♥♦♣]", text))
    assert pydantic.TypeAdapter(data.ScreenData).validate_python(screen, strict=True) == screen
    for form in screen["forms"].values():
        jsonschema.Draft202012Validator.check_schema(form)


def test_a_screen_has_the_table_the_last_twenty_results_and_their_cards():
    table = table_of(AceRedraw(), Sacrifice(), players=["101", "102"])
    for _ in range(25):
        table.roll(1)
    pull = table.pull("101", drew="Qh")
    screen = th.screen(table, by="101", names={"101": "Ann"})
    named = {"players": ["Ann", "102"]}
    assert screen.items() >= (table.to_dict() | named).items()
    assert len(screen["log"]) == 20
    assert screen["log"][-1] == pull.to_dict() | {"player": "Ann", "text": "Ann pulls Q♥: success."}
    assert screen["face_up"] == {"discards": ["Q♥"], "out-of-play": [], "aces": ["A♠", "A♥"]}
    assert list(screen["cards"]) == ["Q♥", "A♠", "A♥"]
    assert screen["cards"]["Q♥"] == {"rank": 12, "suit": "hearts", "label": ""}
    assert [it["label"] for it in screen["buttons"]] == ["Pull", "Sacrifice yourself"]


def test_the_host_sees_the_cards_that_were_dealt_face_down():
    table = table_of(SECRETS)
    table.reset()
    hand = str(table.piles["hand:Ann"])
    assert (hand in th.screen(table, host=True)["cards"], th.screen(table)["cards"]) == (True, {})


def test_drawing_a_screen_adds_nothing_to_a_trace():
    lines = []
    table = th.Table(th.Rules(AceRedraw(), Sacrifice()).traced(lines.append))
    lines.clear()
    assert (len(th.screen(table, host=True)["buttons"]), lines) == (1 + 4, [])  # Pull, and 4 deeds.


def test_a_form_describes_the_arguments_of_its_call():
    table = table_of(Stress(), Push(), Rest(), Assist(), Thorns(thorns=1))
    table.roll(1, player="Bo", rolled=[1, 1])
    forms = th.screen(table, by="Bo")["forms"]
    assert list(forms) == ["pull", "roll", "rest"]
    assert forms["roll"]["properties"]["options"]["properties"]["thorns"]["default"] == 1
    filled = {"pool": 2, "cut": 1, "options": {"push": True, "helper": "Cy"}, "note": "climb"}
    jsonschema.validate(filled, forms["roll"])
    assert th.respond(table, th.Call.roll(**filled), by="Bo").result.player == "Bo"
    table.choose("yes")
    for wrong in ({"options": {"thorns": 5}}, {"options": {"helper": "Zed"}}, {"rolled": [6, 6]}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(filled | wrong, forms["roll"])
    jsonschema.validate(filled | {"rolled": [6]}, th.screen(table, host=True)["forms"]["roll"])
    assert th.screen(table, by="Stranger")["forms"] == {}


class Light(enum.Flag):
    RED, GREEN = 1, 2


@th.rule("everything")
class Everything:
    count: int
    share: float | None = th.option(default=None, at_least=0, at_most=1, doc="How much.")
    suit: th.Suit = th.Suit.CLUBS
    ranks: frozenset[th.Rank] = frozenset([th.Rank.TEN])
    cards: tuple[th.Card, ...] = (th.Card.parse("Qh"),)
    mode: Literal["on", 2] = "on"
    lights: Light = Light.RED | Light.GREEN
    word: str = ""


def test_each_rules_schema_accepts_its_options_and_the_catalogue_fits_its_type():
    entries = th.catalogue(known=[Everything])
    assert pydantic.TypeAdapter(list[data.RuleData]).validate_python(entries) == entries
    for entry in entries:
        jsonschema.Draft202012Validator.check_schema(entry["schema"])
        defaults = {key: it.get("default", 1) for key, it in entry["schema"]["properties"].items()}
        jsonschema.validate(defaults, entry["schema"])
        needs = {name: {} for name in entry["needs"]}
        rules = th.Rules.from_dict({"rules": needs | {entry["name"]: defaults}}, known=[Everything])
        jsonschema.validate(rules.to_dict()["rules"][entry["name"]], entry["schema"])


@pytest.mark.parametrize(
    "wrong",
    [
        *({"count": "1"}, {"count": 10**10}, {"share": 1.5}, {"suit": "cups"}, {"ranks": "ten"}),
        *({"cards": [1]}, {"mode": 3}, {"word": None}, {"colour": 1}),
    ],
)
def test_a_schema_refuses_what_its_rule_refuses(wrong):
    (entry,) = (it for it in th.catalogue(known=[Everything]) if it["name"] == "everything")
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"count": 1} | wrong, entry["schema"])
    with pytest.raises(th.InputError):
        Everything(**{"count": 1} | wrong)


@pytest.mark.parametrize("name", data.__all__)
def test_pydantic_accepts_every_data_type(name):
    assert pydantic.TypeAdapter(getattr(data, name)).json_schema()
