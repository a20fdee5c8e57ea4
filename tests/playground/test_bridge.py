"""The playground's Python side, run here as the page would run it in a browser."""

import json
import re

import pytest

import tenterhooks as th
from shell import EXAMPLES
from tenterhooks._playground.bridge import handle

PLAYERS = ["Ann", "Bo", "Cy", "Di"]


class Page:
    """Holds the state that the real page does, and sends it with each request."""

    def __init__(self, rules="standard", code="", seed="1"):
        settings = {"rules": rules, "players": PLAYERS, "seed": seed}
        self.state = {"code": code, "settings": settings, "save": None, "looking": None}
        self.ask("run", dropped=[])

    def ask(self, action, **more):
        request = self.state | {"action": action, "targets": [], "wholeLog": False} | more
        answer = json.loads(handle(json.dumps(request), lambda *_: None))
        assert "error" not in answer, answer["error"]
        self.state |= {key: it for key, it in answer["value"].items() if key in self.state}
        self.state["code"] = request["code"]
        return answer["value"]

    def send(self, *messages):
        return [self.ask("send", message=it) for it in messages][-1]

    def odds(self):
        own = self.ask("show")["catalogue"]["own"]
        return self.ask("odds", about=own, query=None)["answer"]


def example(name):
    return (EXAMPLES / f"{name}.py").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "headline"),
    [
        ("dice_tower", 'On average, "fell" comes around go 29.'),
        ("ten_candles", "On average, it lasts about 24 rolls."),
        ("thorns", "A roll of 3 dice succeeds 76% of the time."),  # 7/8, less a quarter of 49/108.
    ],
)
def test_the_odds_start_on_the_question_that_suits_the_rule(name, headline):
    assert Page(code=example(name)).odds()["headline"] == headline


def test_nothing_but_the_save_tells_a_spectator_a_secret():
    page = Page(code=example("hand"))
    hands = {it: page.ask("show", looking=it)["view"]["secrets"][0]["cards"] for it in PLAYERS}
    for looking in (None, "Bo"):
        page.ask("show", looking=looking)
        for message in ("status", "piles", "do show by Ann", "choose 9", "undo", "roll 2 secretly"):
            answer = page.send(message)
            shown = json.dumps(answer | {"save": None}, ensure_ascii=False)
            assert [it for it in hands["Ann"] if it in shown] == []
            assert answer["trace"] is None


def test_standing_says_who_will_be_out_unless_luck_decides():
    page = Page("dread")
    labels = [it["label"] for it in page.send("conflict Bo", "pull 2s")["view"]["choices"]]
    assert labels == ["Spend an Ace to redraw (8 left)", "Stand: Ann will be out"]
    code = (
        "import tenterhooks as th\n@th.rule('fate')\nclass Fate:\n    @th.hookimpl\n"
        "    def after_pull(self, game, player):\n        game.roll_die() and game.unseat(player)"
    )
    assert Page(code=code).send("pull drew 2s")["view"]["choices"][-1]["label"] == (
        "Stand: keep this result"
    )


def test_the_next_game_seats_those_who_are_out_but_not_those_who_left():
    page = Page("dread")
    page.send("sacrifice Bo", "rename Ann to Zoe", "leave Cy", "join Eve")
    assert page.state["settings"]["players"] == ["Zoe", "Bo", "Di", "Eve"]


def test_a_player_who_joins_before_the_first_move_gets_an_ace():
    page = Page()
    page.ask("seat", old=None, new="Eve")
    assert len(th.Table.from_json(page.state["save"]).piles["aces"]) == 5


def test_run_keeps_a_chosen_option_and_takes_up_an_edited_default():
    code = example("cursed_spades")
    for chosen, expected in (({}, 5), ({"up_to": 9}, 9)):
        page = Page({"rules": {"cursed-spades": chosen}}, code)
        page.send("pull")
        answer = page.ask(
            "run", code=code.replace("default=7", "default=5"), dropped=["cursed-spades"]
        )
        assert f"up_to = {expected}" in answer["rulesFile"]
        assert not answer["outcome"]["isNewGame"]


def test_whether_a_deed_takes_a_player_out_is_not_told_if_there_are_secrets():
    def unseats(page, **more):
        return [
            it["unseats"]
            for it in page.ask("show", **more)["view"]["deeds"]
            if it["name"] == "sacrifice"
        ]

    assert set(unseats(Page("dread"))) == {True}
    assert set(unseats(Page("dread", example("clock")), looking="Ann")) == {None}


def test_a_button_that_needs_a_real_card_has_the_page_ask_for_one():
    page = Page()
    redraw = page.send("pull drew 2c")["view"]["choices"][0]["message"]
    asked = page.send(redraw)
    assert asked["view"]["waiting"]["needs"]["cards"] == 1
    assert re.fullmatch(r"  Move A. from aces to out-of-play\.", asked["outcome"]["reply"]["text"])
    assert page.send("9s")["view"]["latest"]["card"] == "9♠"


def test_a_move_of_real_cards_is_all_that_is_said_beside_a_result():
    page = Page({"rules": {"reseed": {"every": 2, "cards": 2}}})
    reply = page.send("pull drew 9s", "pull drew Qh")["outcome"]["reply"]
    assert (
        reply["text"]
        == "  Shuffle Q♥ back into the deck.\n  Shuffle 9♠ from discards into the deck."
    )


def test_a_plan_that_is_not_understood_gets_no_lesson_in_notation():
    query = {"measure": "total", "plan": "jump", "of": "failure"}
    fault = Page().ask("odds", about=[], query=query)["fault"]
    assert fault["message"] == '"jump" is not understood.'
