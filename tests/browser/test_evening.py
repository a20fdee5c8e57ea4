"""The Play panel, on a phone that goes round the table."""

import json

from playwright.sync_api import expect

import tenterhooks as th
from driver import PHONE, Playground
from shell import ROOT

NAMES = ["Ann", "Bo", "Cy", "Di"]


def test_friends_start_dread_by_typing_only_their_names(phone):
    playground = phone()
    expect(playground.root.get_by_role("radio").first).to_be_checked()
    expect(playground.button("Start")).to_be_in_viewport()
    playground.press("Start")
    expect(playground.root.get_by_text("at least one player's name")).to_be_in_viewport()
    playground.start("Ann", "Ann")
    expect(playground.root.get_by_text("Two players are called")).to_be_in_viewport(ratio=1)
    playground.start("Ann", "Bo", "Cy")
    assert playground.seats() == ["Ann", "Bo", "Cy"]
    # 52 cards, less 8 set aside and 6 pre-pulls, leaves 38. Four of them are 2s.
    expect(playground.root.locator(".th-danger")).to_contain_text(f"{4 / 38:.0%}")
    for name in ("Ann pulls", "Attempt a task", "Start a conflict"):
        expect(playground.button(name)).to_be_in_viewport(ratio=1)


def test_tasks_conflicts_and_a_death_are_played_with_buttons_alone(phone):
    playground = phone(rules="dread", seed="10")  # It draws 10♠, 6♠ and 2♣.
    playground.press("Cy", "Attempt a task", "Raise pulls", "Do it", "Pull")
    assert playground.text(".th-moves .th-title").split("\n") == ["A choice for Cy", "Part 2 of 3"]
    expect(playground.root.get_by_role("button", name="Stand")).to_have_count(0)
    playground.press("Stop", "Start a conflict")
    playground.dialog.get_by_label("against").select_option("Bo")
    playground.press("Do it", "Pull")
    expect(playground.root.locator(".th-moves")).to_contain_text("A choice for Bo")
    playground.press("Pull")
    expect(playground.root.get_by_role("img", name="2 of clubs")).to_be_in_viewport()
    playground.press("Stand: Bo will be out")
    assert "Bo is out" in playground.said()
    assert playground.seats() == ["Ann", "Cy", "Di"]
    assert playground.log()[0] == (
        "Cy attempts a task of 3 pulls. Cy pulls 10♠: success. Cy stops, with 1 of 3 done."
    )
    playground.press("New game", "Start")
    assert (playground.seats(), playground.log()) == (NAMES, [])
    for tab in ("Play", "Rules and odds", "Write a rule", "Share"):
        playground.tab(tab)
        assert playground.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_roll_keeps_its_dice_and_cut_but_nothing_else(phone):
    name = "<img src=x onerror=boom()>"
    playground = phone(rules="blades", seed="1", players=[name, "Bo"])
    playground.press("Raise Cut")
    playground.tick("We have real dice")
    playground.unfold("In secret, or with a note")
    playground.root.get_by_label("Note").fill("jump")
    playground.press(f"{name} rolls", "6", "2", "4")
    for die in ("die showing 6, cut", "die showing 4, decides"):
        expect(playground.root.get_by_role("img", name=die)).to_be_in_viewport()
    playground.press("Raise Dice")
    playground.type("join Cy")
    playground.press("Bo", "Bo rolls", "Leave it to the table")
    first, second = playground.log()
    assert first == f"{name} rolls 3 dice at Cut 1: [2 4], cut [6]: Struggle. # jump"
    assert second.startswith("Bo rolls 4 dice at Cut 1")
    assert "jump" not in second
    expect(playground.root.locator("img")).to_have_count(0)
    playground.type("rol 3")
    expect(playground.root.get_by_text('Did you mean "roll"')).to_be_in_viewport()


def test_players_are_changed_from_play_and_keep_their_seats_and_aces(phone):
    playground = phone(rules={"rules": {"ace-redraw": {"personal": True}}}, seed="29")
    playground.unfold("Add, rename or remove")
    playground.press("Ann pulls")
    expect(playground.button("Rename Bo")).to_be_disabled()
    playground.press("Stand: keep this result", "Rename Bo")
    playground.dialog.get_by_label("Name").fill("Ann")
    playground.press("Rename")
    expect(playground.dialog.locator(".th-problem")).to_be_in_viewport()
    playground.dialog.get_by_label("Name").fill("Max")
    playground.press("Rename", "Remove Cy", "Remove", "Add a player")
    playground.dialog.get_by_label("Name").fill("Eve")
    playground.press("Add")
    assert playground.seats() == ["Ann", "Max", "Di", "Eve"]
    expect(playground.root.get_by_text("Max's aces")).to_be_visible()
    playground.press("New game", "Start")
    assert playground.seats() == ["Ann", "Max", "Di", "Eve"]


def test_only_the_player_who_is_looking_sees_their_hand(phone, tmp_path):
    from hand import Hand

    playground = phone(example="hand")
    table = th.Table.from_json(playground.download("game", tmp_path).read_text(), known=[Hand])
    hands = {name: set(map(str, table.piles[f"hand:{name}"])) for name in NAMES}

    def cards_on_the_page():
        text = playground.root.get_by_role("group", name="The game").text_content()
        return {card for hand in hands.values() for card in hand if card in text}

    assert cards_on_the_page() == set()
    playground.press("I am Bo")
    assert cards_on_the_page() == hands["Bo"]
    playground.press("Show a card", "Do it", "Hide my secrets")
    assert cards_on_the_page() == set()
    playground.root.get_by_role("group", name="Moves").get_by_text("I am Bo").click()
    playground.settle().press(shown := min(hands["Bo"]))
    assert (playground.reload(), cards_on_the_page())[1] == {shown}


def test_a_long_log_is_kept_whole_and_can_be_read(phone, tmp_path):
    table = th.Table(seed=1)
    rolls = [str(table.roll(2, note=f"roll {it}")) for it in range(300)]
    (tmp_path / "long.json").write_text(table.to_json(), "utf-16")
    playground = phone()
    playground.upload(tmp_path / "long.json")
    playground.type("roll 1")
    playground.reload().press("Show all 301 entries")
    assert playground.log()[:300] == rolls


def test_a_file_that_is_no_save_gets_a_message_and_loses_nothing(playground):
    playground.type("roll 1")
    playground.upload(ROOT / "README.md")
    expect(playground.root.get_by_text("is not JSON")).to_be_in_viewport()
    assert len(playground.log()) == 1


def test_full_storage_is_reported(playground):
    playground.page.evaluate(
        """() => {
            for (let size = 2 ** 23, key = 0; size >= 1; )
                try { localStorage[key++] = "x".repeat(size); } catch { size /= 2; }
        }"""
    )
    playground.type("roll 1")
    expect(playground.root.get_by_text("storage is full")).to_be_in_viewport()


def test_a_game_stored_by_an_earlier_release_opens(playground):
    save = (ROOT / "tests" / "data" / "save_format_2_eliminated.json").read_text("utf-8")
    table = th.Table.from_json(save)
    settings = {"rules": table.rules.to_dict(), "players": table.players, "seed": ""}
    stored = {"settings": settings, "save": save, "code": "", "draft": "x = 1", "link": None}
    playground.type("roll 1 rolled 6")
    playground.page.evaluate(
        "(text) => localStorage['tenterhooks:/playground.html:0'] = text", json.dumps(stored)
    )
    assert playground.reload().log() == [it["text"] for it in th.screen(table)["log"]]
    expect(playground.root.locator(".th-earlier")).to_contain_text("[6]: Victory")
    assert playground.reload().code() == "x = 1"


def test_a_seed_gives_the_same_game_as_in_cpython_and_survives_a_reload(playground):
    table = th.Table(players=NAMES, seed="29")
    for message in ["rules on reseed every 2", *["pull", "1", "roll 5 cut 2"] * 4]:
        th.respond(table, message, host=True)
        playground.type(message)
    assert playground.reload().log() == [str(result) for result in table.log]


def test_the_keyboard_stays_on_the_moves(playground):
    playground.button("Ann pulls").focus()
    playground.page.keyboard.press("Enter")
    expect(playground.button("Spend an Ace to redraw (4 left)")).to_be_focused()


def test_whoever_is_picked_stays_picked_until_a_pull(phone):
    playground = phone(rules="bare", seed="1")
    playground.press("Cy", "Cy rolls", "Cy rolls")
    playground.reload().press("Cy rolls", "Di", "Di pulls", "Ann rolls")
    assert [line.split()[0] for line in playground.log()] == ["Cy", "Cy", "Cy", "Di", "Ann"]


def test_a_save_from_a_recipe_opens_on_another_phone(phone, browser, site, tmp_path):
    playground = phone(example="ten_candles")
    playground.press("Ann rolls")
    with browser.new_context() as context:
        friend = Playground(context.new_page()).open(f"{site}/playground.html")
        friend.upload(playground.download("game", tmp_path))
        assert friend.reload().log() == playground.log()
        assert "class TenCandles" in friend.code()


def test_a_pulls_options_are_beside_its_button_and_last_for_one_pull(phone):
    playground = phone(rules="bare", seed="1")
    playground.write(
        "import tenterhooks as th\n@th.rule('aim', tags='aimed')\nclass Aim:\n"
        "    careful: bool = th.option(default=False, per='pull')\n    @th.hookimpl\n"
        "    def after_pull(self, game):\n        if self.careful: game.tag('aimed')"
    )
    playground.press("Run", "Play")
    playground.tick("careful")
    playground.press("Ann pulls", "Bo pulls")
    assert ["aimed" in line for line in playground.log()] == [True, False]


def test_a_second_tab_follows_the_first(playground, site):
    other = Playground(playground.page.context.new_page()).open(f"{site}/playground.html")
    other.type("roll 1 rolled 4")
    expect(playground.root.locator(".th-said")).to_contain_text("[4]: Struggle")
