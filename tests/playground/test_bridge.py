"""The playground's Python side, run here as the page would run it in a browser."""

import base64
import json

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
        self.state |= {"toMove": None}
        self.ask("run", dropped=[])

    def answer(self, action, **more):
        usual = {"targets": [], "wholeLog": False, "seen": None, "policy": None}
        request = self.state | {"action": action} | usual | more
        return json.loads(handle(json.dumps(request), lambda *_: None))

    def ask(self, action, **more):
        answer = self.answer(action, **more)
        assert "error" not in answer, answer["error"]
        self.state |= {key: it for key, it in answer["value"].items() if key in self.state}
        return answer["value"]

    def send(self, *messages):
        return [self.ask("send", message=it) for it in messages][-1]

    def odds(self, query=None, **more):
        own = self.ask("show")["catalogue"]["own"]
        return self.ask("odds", about=own, query=query, **more)

    def table(self, known=()):
        return th.Table.from_json(self.state["save"], known=known)


def example(name):
    return (EXAMPLES / f"{name}.py").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "headline"),
    [
        ("dice_tower", 'On average, "fell" comes around go 29.'),
        ("ten_candles", "On average, it lasts about 24 rolls."),
        (
            "thorns",
            "A roll of 3 dice succeeds 76.2% of the time.",
        ),  # 7/8, less a quarter of 49/108.
    ],
)
def test_the_odds_start_on_the_question_that_suits_the_rule(name, headline):
    assert Page(code=example(name)).odds()["answer"]["headline"] == headline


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


def test_a_rename_before_the_first_move_deals_nothing_again():
    page = Page("dread", seed="")
    before = page.table().piles
    assert not page.ask("seat", old="Ann", new="Zoe")["outcome"]["isNewGame"]
    assert page.table().piles == before
    assert page.ask("seat", old=None, new="Eve")["outcome"]["isNewGame"]
    assert page.table().players == ("Zoe", "Bo", "Cy", "Di", "Eve")


def test_a_secret_roll_does_not_change_what_standing_says():
    page = Page("dread")
    assert page.send("roll 2 by Ann secretly")["view"]["has_secrets"]
    assert page.send("pull Bo 2s")["view"]["choices"][-1]["label"] == "Stand: Bo will be out"


def test_standing_promises_nothing_under_rules_that_keep_secrets():
    page = Page("dread", example("clock"))
    assert page.send("pull 2s")["view"]["choices"][-1]["label"] == "Stand"


def test_a_press_made_before_the_last_change_does_nothing():
    page = Page()
    seen = page.ask("show")["view"]["revision"]
    replies = [page.ask("send", message="roll 2", seen=seen)["outcome"]["reply"] for _ in "12"]
    assert [reply["ok"] for reply in replies] == [True, False]


def test_the_cards_to_move_outlast_a_look_and_a_refusal_and_follow_an_undo():
    page = Page({"rules": {"reseed": {"every": 2, "cards": 2}}})
    laid_out = page.ask("set_real", real=["cards"])["view"]["instructions"]
    assert laid_out == {"layout": ["Shuffle all the cards as the deck."], "moves": None}
    page.send("pull 9s", "pull")
    moves = ["Shuffle Q♥ back into the deck.", "Shuffle 9♠ from discards into the deck."]
    for answer in (page.ask("enter", cameUp=["Q♥"]), page.ask("show"), page.send("jump")):
        assert answer["view"]["instructions"]["moves"] == moves
    assert page.send("undo")["view"]["instructions"]["moves"] == [
        "Move 9♠ from deck to discards.",
        "Shuffle the deck, as you have looked through it.",
    ]
    assert page.ask("set_real", real=[])["view"]["instructions"] is None
    assert page.ask("set_real", real=["cards"])["view"]["instructions"]["moves"] is None


def test_a_change_of_rules_that_moves_real_cards_shows_the_layout():
    page = Page("bare")
    page.send("pull 9s", "pull 8s")
    settings = page.state["settings"] | {"rules": "standard"}
    instructions = page.ask("change_rules", settings=settings)["view"]["instructions"]
    assert instructions["moves"] is None
    assert "aces: A♠ A♥ A♦ A♣" in instructions["layout"]


def test_the_cards_to_tap_say_nothing_of_who_holds_which():
    from hand import Hand

    page = Page(code=example("hand"))
    page.ask("set_real", real=["cards"])
    piles = page.table([Hand]).piles
    view = page.send("pull")["view"]
    assert {card["name"] for card in view["asked"]["cards"]} == {
        str(card) for name in piles if name != "aces" for card in piles[name]
    }
    held = [str(card) for name in PLAYERS for card in piles[f"hand:{name}"]]
    shown = json.dumps(view | {"asked": None}, ensure_ascii=False)
    assert [card for card in held if card in shown] == []
    refusal = page.answer("enter", cameUp=held[:1])["error"]["message"]
    assert refusal == "That cannot be used now. Shuffle it back, and draw again."


def test_after_an_undo_with_hands_only_the_host_gets_moves_and_others_the_layout():
    page = Page(code=example("hand"))
    page.send("real cards", "pull")
    page.ask("enter", cameUp=["9♠"])
    assert page.send("undo")["view"]["instructions"]["moves"] is None
    moves = page.ask("show", looking=th.HOST)["view"]["instructions"]["moves"]
    assert moves == ["Shuffle 9♠ from discards into the deck."]


@pytest.mark.parametrize("message", ["do dice-tower", "roll 2 by Bo secretly"])
def test_whoever_holds_the_phone_is_asked_for_real_dice(message):
    page = Page(code=example("dice_tower"))
    asked = page.send("real dice", message)["view"]["asked"]
    assert page.ask("enter", cameUp=[6] * asked["count"])["view"]["waiting"] is None


def test_a_save_finds_the_example_that_it_needs():
    played = Page(code=example("ten_candles"))
    played.send("roll 3")
    file = base64.b64encode(played.state["save"].encode()).decode()
    examples = [example("thorns"), "1 / 0", example("ten_candles")]
    opened = Page().ask("open_file", file=file, examples=examples)
    assert (opened["code"], opened["view"]["log_length"]) == (example("ten_candles"), 1)
    refusal = Page().answer("open_file", file=file, examples=examples[:2])["error"]
    assert 'No rule is called "ten-candles"' in refusal["message"]


DARE = """
import tenterhooks as th

@th.rule("dare", reports="dared")
class Dare:
    @th.hookimpl
    def offer_deed(self):
        return th.Offer("Dare")

    @th.hookimpl
    def do_deed(self, game, player):
        game.announce("is dared", about=player)
        game.report("dared", 3 if game.ask("Do it?", ["no", "yes"]) == "yes" else 2)
"""


def test_a_deed_that_tells_its_own_story_still_shows_its_reports():
    (report,) = Page(code=DARE).send("do dare", "yes")["view"]["reports"]
    assert (report["name"], report["value"]) == ("dared", "3")


@pytest.mark.parametrize(
    ("policy", "mean"), [(None, 2), ("answer yes", 3), ("highest", 3), ("lowest", 2), ("gone", 2)]
)
def test_the_policy_decides_how_a_prompt_is_answered(policy, mean):
    odds = Page(code=DARE).odds(policy=policy)
    assert odds["answer"]["headline"] == f'On average, "dared" comes to {mean}.0.'
    assert odds["policy"] in [offered["name"] for offered in odds["policies"]]


def test_best_play_that_is_refused_gives_the_reason():
    query = {"measure": "total", "plan": "9000x pull", "of": "failure"}
    fault = Page({"rules": {"ace-redraw": {}, "reseed": {}}}).odds(query, policy="lowest")["fault"]
    assert "budget" in fault["message"]


def test_an_answer_as_a_policy_takes_offers_as_the_usual_one_does():
    page, query = Page("dread"), {"measure": "total", "plan": "5x pull", "of": "failure"}
    then_stop = page.odds(query | {"plan": "5x pull; do task"}, policy="answer stop")
    assert then_stop["answer"]["curves"] == page.odds(query)["answer"]["curves"]


@pytest.mark.parametrize("rules", ["bare", "standard", "dread"])
def test_both_curves_of_pulls_reach_pull_35(rules):
    curves = Page(rules).odds()["answer"]["curves"]
    assert [35 in dict(curve) for curve in curves.values()] == [True, True]


def test_a_table_of_rolls_names_no_player_and_rounds_nothing_up_to_certainty():
    assert Page(code=example("thorns")).odds()["query"]["plan"] == "roll 3 thorns 1"
    code = (
        "import tenterhooks as th\n@th.rule('many')\nclass Many:\n    @th.hookimpl\n"
        "    def before_roll(self, game):\n        game.add_dice(15)"
    )
    assert "succeeds >99.9% of" in Page(code=code).odds()["answer"]["headline"]  # 1 - 1/2**18


def test_a_plan_that_is_not_understood_gets_no_lesson_in_notation():
    query = {"measure": "total", "plan": "jump", "of": "failure"}
    fault = Page().ask("odds", about=[], query=query)["fault"]
    assert fault["message"] == '"jump" is not understood.'
