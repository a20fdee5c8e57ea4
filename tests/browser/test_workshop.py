"""The playground's workshop: rules, odds, the editor and links."""

import json
import re

import pytest
from playwright.sync_api import expect

import tenterhooks as th
from driver import BUILT, PHONE, Playground, link
from shell import EXAMPLES, ROOT, run

CURSED = (EXAMPLES / "cursed_spades.py").read_text("utf-8")
HEAD = 'import tenterhooks as th\n@th.rule("mine")\nclass Mine:\n    @th.hookimpl\n'


def first_failure(rules):
    mean = th.odds(th.until(lambda pull: not pull.success), rules=th.Rules.from_dict(rules)).mean
    return f"On average, the first failure comes around pull {mean:.0f}."


def test_choosing_rules_changes_the_odds_and_a_pinned_set_stays(playground):
    assert playground.odds() == first_failure({})
    playground.press("Pin these odds to compare")
    playground.switch("ace-reshuffle")
    playground.switch("ace-redraw", on=False)
    beside = playground.root.locator(".th-rules > li", has_text="A spent Ace is shuffled")
    expect(beside).to_contain_text("needs ace-redraw")
    playground.switch("ace-redraw")
    playground.switch("blades-zero-dice")
    expect(playground.root).to_contain_text("cannot be used with zero-dice-fail")
    playground.tab("Play")
    expect(playground.root.get_by_text("are not in this game")).to_be_visible()
    playground.switch("zero-dice-fail", on=False)
    playground.root.get_by_label("multiple").check()
    playground.root.get_by_label("Cards fail up to").select_option("3")
    chosen = {"fail_on": 3, "rules": {"ace-redraw": {"multiple": True}, "ace-reshuffle": {}}}
    assert playground.odds() == playground.reload().odds() == first_failure(chosen)
    expect(playground.root).to_contain_text(f"Pinned: {th.Rules.standard()}. {first_failure({})}")
    expect(playground.root.locator("polyline")).to_have_count(4)
    playground.root.get_by_label("aces", exact=True).fill("9")
    playground.page.keyboard.press("Tab")
    expect(playground.root.locator(".th-rules > li").first).to_contain_text("at most 8")


def test_the_reader_chooses_the_question_or_asks_their_own(playground):
    playground.odds()
    playground.root.get_by_label("Question about").select_option("The chances of each roll")
    playground.odds()
    assert playground.text(".th-rolls tbody tr:nth-child(3) td:nth-of-type(2)") == "25%"
    playground.unfold("Ask your own question")
    playground.root.get_by_label("What to count").select_option("Repeats until: failure")
    playground.root.get_by_label("What is played").fill("roll 1")
    playground.press("Ask")
    playground.switch("criticals")
    assert "comes around roll 2." in playground.odds()


def test_a_question_that_no_longer_applies_gives_way_and_a_pin_says_what_it_can(visit):
    query = {"measure": "total", "plan": "roll 2", "of": "critical"}
    playground = visit(rules={"rules": {"criticals": {}}}, query=query)
    assert "2.8% of games" in playground.odds()  # Two sixes.
    playground.press("Pin these odds to compare")
    playground.unfold("Ask your own question")
    playground.root.get_by_label("What is played").fill("roll 3")
    playground.press("Ask")
    playground.odds()
    expect(playground.root.get_by_role("columnheader", name="Pinned")).to_be_visible()
    playground.switch("criticals", on=False)
    assert playground.odds() == first_failure({"rules": {}})
    for text in ('No tag or report is called "critical"', "so they are not compared"):
        expect(playground.root.get_by_text(text)).to_be_visible()
    playground.press("Unpin", "Drop my question")
    expect(playground.root.get_by_text("No tag or report")).to_have_count(0)


def test_a_tap_reads_out_pull_35_and_the_chance_of_a_victory(phone):
    playground = phone(rules="standard")
    playground.odds()
    playground.press("Pin these odds to compare")
    playground.root.get_by_label("How players choose").select_option("Take no offer")
    playground.odds()
    playground.root.locator(".th-chart text", has_text=re.compile("^35$")).tap()
    now, pinned = (th.pull_odds(35, policy=name).failure[35] for name in ("never", "on-failure"))
    readout = playground.root.locator(".th-readout")
    expect(readout).to_contain_text(f"This pull fails: {now:.1%}, pinned {pinned:.1%}.")
    playground.root.get_by_label("Question about").select_option("The chances of each roll")
    playground.odds()
    playground.root.locator(".th-rolls tbody tr:nth-child(3) td").first.tap()
    expect(readout).to_have_text("2 at Cut 0: Victory 30.6%, Struggle 44.4%, Disaster 25%. ")
    expect(readout).to_be_in_viewport()


def test_a_dice_rules_link_has_odds_for_other_names(page, site):
    page.goto(f"{site}/rulebook/dice-rules.html")
    page.locator("#criticals").get_by_role("link", name="Try it").click()
    playground = Playground(page).settle()
    playground.type("rename Ann to Zoe")
    assert playground.odds() == "A roll of 3 dice succeeds 87.5% of the time."
    expect(playground.root.get_by_text("has no odds")).to_have_count(0)


def test_the_seed_box_shows_the_seed_in_use_or_says_that_it_waits(playground):
    seed = playground.root.get_by_label("Seed for a new game")
    waits = playground.root.get_by_text("This seed is not in use")
    playground.type("roll 1")
    playground.tab("Rules and odds")
    expect(waits).to_be_hidden()
    seed.fill("7")
    seed.press("Tab")
    expect(waits).to_be_visible()
    playground.tab("Play")
    playground.press("New game")
    playground.start(game="Standard")
    expect(seed).to_have_value("")


def test_typing_in_the_rules_form_outlasts_the_changes_before_it(playground):
    playground.tab("Rules and odds")
    # All of this happens before Python can answer the first change.
    playground.root.get_by_role("form", name="Rules").evaluate(
        """(form) => {
            const [failOn, seed, aces] = ["select", "[type=text]", "[name=aces]"]
                .map((selector) => form.querySelector(selector));
            for (const [input, value] of [[failOn, "3"], [seed, "5"]]) {
                input.value = value;
                input.dispatchEvent(new Event("change", { bubbles: true }));
            }
            aces.focus();
            aces.value = "2";
        }"""
    )
    assert playground.odds() == first_failure({"fail_on": 3})
    aces = playground.root.get_by_label("aces", exact=True)
    expect(aces).to_have_value("2")
    expect(aces).to_be_focused()


def test_share_says_what_it_leaves_out_and_fits_a_phone(phone):
    playground = phone(example="cursed_spades")
    playground.tab("Share")
    panel = playground.root.get_by_role("tabpanel")
    expect(panel).not_to_contain_text("not included")
    playground.write(CURSED + "# edited")
    playground.switch("blades-zero-dice")
    playground.tab("Share")
    for warning in ("were refused", "has not been run"):
        expect(panel).to_contain_text(warning)
    overflow = "(parts) => Math.max(...parts.map((part) => part.scrollWidth - part.clientWidth))"
    assert panel.locator("div, pre, p").or_(panel).evaluate_all(overflow) == 0


def test_a_strangers_code_leaves_with_its_link_and_running_it_has_a_way_back(playground, visit):
    playground.write(mine := CURSED + "# mine")
    playground.type("roll 1 rolled 6")
    assert visit(code="theirs = 1").code() == "theirs = 1"
    playground.tab("Play")
    playground.press("Ignore the link")
    assert playground.reload().code() == mine
    assert "theirs" not in playground.page.evaluate("JSON.stringify(localStorage)")
    visit(code="theirs = 1").press("Run")
    playground.tab("Play")
    assert playground.log() == []
    playground.press("Go back to what I had")
    assert (len(playground.log()), playground.code()) == (1, mine)


def test_a_link_that_waited_in_an_earlier_release_can_be_ignored(playground):
    playground.page.evaluate(
        """() => {
            const key = "tenterhooks:/playground:0";
            const stored = JSON.parse(localStorage[key]);
            const link = { settings: stored.settings, code: "theirs = 1", query: null, about: [] };
            localStorage[key] = JSON.stringify({ ...stored, link, draft: link.code });
        }"""
    )
    assert playground.reload().code() == "theirs = 1"
    playground.tab("Play")
    playground.press("Ignore the link")
    assert playground.code() == ""


def test_the_editor_can_be_read_in_the_dark_and_can_find(playground):
    playground.page.emulate_media(color_scheme="dark")
    playground.write(CURSED)
    expect(playground.root.locator(".ace_entity").first).to_have_text("CursedSpades")
    brightness = playground.root.locator(".ace_line span").evaluate_all(
        """(words) => words.map((word) => {
            const canvas = new OffscreenCanvas(1, 1).getContext("2d");
            canvas.fillStyle = getComputedStyle(word).color;
            canvas.fillRect(0, 0, 1, 1);
            const [red, green, blue] = canvas.getImageData(0, 0, 1, 1).data;
            return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
        })"""
    )
    assert min(brightness) > 120  # Out of 255, on a background of about 20.
    playground.root.locator(".ace_content").click()
    playground.page.keyboard.press("Control+f")
    playground.root.get_by_placeholder("Search for").fill("place_card")
    expect(playground.root.locator(".ace_search_counter")).to_have_text("1 of 1")


def test_each_recipe_has_a_link_that_plays_it_and_asks_its_own_question(page, site):
    included = set()
    for name in ("recipes", "secrets"):
        text = (ROOT / "docs" / f"{name}.md").read_text("utf-8")
        included |= set(re.findall(r"literalinclude\} examples/(?:\w+/)?(\w+)\.py", text))
    pages = "".join(it.read_text("utf-8") for it in BUILT.glob("*.html"))
    answers = {"dice_tower": "around go 29", "ten_candles": "about 24 rolls"}
    for example in sorted(included):
        assert link(example=example) in pages
        playground = Playground(page).open(f"{site}/playground.html{link(example=example)}")
        expect(playground.root).to_contain_text(f"with the example {example}")
        expect(playground.root).to_contain_text("Now in the game")
        if example in answers:
            assert answers[example] in playground.odds()


def test_counters_and_the_trace_show(visit):
    playground = visit(example="ten_candles")
    playground.type("roll 10 rolled 1 1 6 2 2 2 2 2 2 2")
    assert playground.root.locator(".th-counter").all_text_contents() == ["candles 10", "dice 8"]
    playground.unfold("Trace:")
    assert "ten-candles: judge_roll(die=6) -> Victory" in playground.text(".th-trace")


def test_a_change_of_rules_erases_no_choice_and_says_what_waits_for_a_new_game(playground):
    playground.press("Ann pulls")
    playground.switch("reseed")
    expect(playground.root).to_contain_text("cannot change while a choice waits")
    playground.type("stand")
    playground.tab("Rules and odds")
    playground.root.get_by_label("aces", exact=True).fill("1")
    playground.page.keyboard.press("Tab")
    playground.press("Start one")
    expect(playground.root.get_by_role("list", name="Piles")).to_contain_text("deck 51")
    playground.tab("Rules and odds")
    expect(playground.button("Start one")).to_have_count(0)


def test_refused_odds_are_estimated_and_said_to_be(playground):
    playground.write(
        HEAD
        + "    def offer_on_pull(self, pull):\n"
        + "        return th.Offer('Again', redraw=True) if pull.card.rank == 2 else None"
    )
    playground.press("Run")
    assert playground.odds().endswith("That is an estimate.")
    assert "1000 simulated games" in playground.text(".th-estimate")


def test_an_error_shows_its_message_and_line(playground):
    for code, shown in (
        ("x = 1\ndef (", "Line 2: SyntaxError"),
        (HEAD + "    def after_pul(self): pass", 'Did you mean "after_pull"'),
        (HEAD + "    def after_roll(self):\n        1 / 0", 'Line 6: "mine" failed in after_roll'),
    ):
        playground.write(code)
        playground.press("Run")
        expect(playground.root.get_by_role("tabpanel")).to_contain_text(shown)


def test_tab_indents_the_selected_lines(playground):
    playground.write("a = 1\nb = 2")
    playground.root.locator(".ace_content").click()
    for key in ("Control+a", "Tab"):
        playground.page.keyboard.press(key)
    assert playground.code() == "    a = 1\n    b = 2"


def test_run_keeps_the_rules_options_and_replaced_code_is_kept(playground):
    playground.write(CURSED)
    playground.press("Run")
    playground.tab("Rules and odds")
    playground.root.get_by_label("up to", exact=True).fill("9")
    playground.page.keyboard.press("Tab")
    playground.settle().write(mine := CURSED + "# mine")
    playground.press("Run")
    playground.root.get_by_label("Start from").select_option("thorns")
    playground.type("pull drew 9s")
    assert "failure (cursed-spades)" in playground.said()
    assert "class Thorns" in playground.reload().code()
    playground.root.get_by_label("Start from").select_option(value=mine)
    assert playground.code() == mine


@pytest.mark.parametrize(
    "code", ["while True: pass", HEAD + "    def before_pull(self):\n        sum(range(10**15))"]
)
def test_stop_ends_a_rule_that_hangs_and_loses_nothing(playground, code):
    playground.type("roll 2")
    log = playground.log()
    playground.page.set_viewport_size(PHONE)
    playground.write(code)
    playground.button("Run").click()
    expect(playground.root).to_have_attribute("data-game", "slow")
    expect(playground.button("Stop")).to_be_in_viewport()
    playground.press("Stop")
    assert playground.code() == code
    playground.type("roll 1")
    assert (playground.log()[:1], len(playground.log())) == (log, 2)


def test_python_starts_afresh_after_a_crash(playground):
    playground.type("roll 2")
    playground.write("import os\nos.abort()")
    playground.press("Run")
    expect(playground.root).to_contain_text("Python crashed")
    playground.write("import functools\nf = functools.cache(lambda n: f(n + 1))\nf(0)")
    playground.press("Run")
    expect(playground.root.get_by_role("tabpanel")).to_contain_text(re.compile("[Rr]ecursion"))
    playground.type("roll 1")
    assert len(playground.log()) == 2


def test_a_link_carries_code_that_waits_for_run_and_downloads_open_at_the_prompt(
    playground, browser, tmp_path
):
    playground.write(CURSED)
    playground.press("Run")
    playground.type("rules on reseed", "rename Ann to Zoe", "pull drew 7s")
    playground.tab("Share")
    for name in ("rules", "game", "code"):
        playground.download(name, tmp_path)
    from_rules, from_save = playground.text(".th-commands").splitlines()
    assert "cursed-spades" in run(from_rules, cwd=tmp_path, input="").stdout
    assert "Zoe pulls 7♠: failure" in run(from_save, cwd=tmp_path, input="").stdout

    address = playground.root.get_by_label("Link", exact=True).input_value()
    with browser.new_context() as context:
        friend = Playground(context.new_page()).open(address).reload()
        expect(friend.root.get_by_role("tabpanel")).to_contain_text("It has not been run")
        expect(friend.root.get_by_role("group", name="The game")).to_be_hidden()
        expect(friend.root.locator(".th-rules")).not_to_contain_text("cursed-spades")
        friend.write(friend.code() + "# edited")
        friend.press("Run")
        friend.type("pull drew 7s", "rules")
        assert friend.said() == "Zoe pulls 7♠: failure (cursed-spades) so far."
        expect(friend.root.get_by_text("Rules: ace-redraw")).to_contain_text("reseed")


def test_a_link_to_a_rule_never_gets_the_readers_edited_copy(playground, visit):
    playground.write(HEAD.replace("mine", "criticals") + "    def after_roll(self): pass")
    playground.press("Run")
    visit(rules="blades").type("roll 2 rolled 6 6")
    assert "critical" in playground.said()


def test_no_link_or_other_tab_loses_a_game_or_code(playground, visit, site):
    playground.write(CURSED + "# mine")
    playground.type("roll 1 rolled 6")
    expect(visit(rules="bare").button("Go back to what I had")).to_be_visible()
    visit(code="theirs = 1").press("Run")
    playground.reload().unfold("Earlier games and code")
    earlier = playground.root.locator(".th-earlier li", has_text="[6]: Victory")
    earlier.get_by_role("button", name="Go back").click()
    assert "[6]: Victory" in playground.settle().said()
    assert playground.code() == CURSED + "# mine"

    other = Playground(playground.page.context.new_page()).open(f"{site}/playground.html")
    other.type("roll 1 rolled 4")
    other.page.close()
    playground.type("roll 1 rolled 1")
    outcomes = [line.rpartition(": ")[2] for line in playground.reload().log()]
    assert outcomes == ["Victory.", "Struggle.", "Disaster."]


def test_what_code_prints_is_shown(playground):
    playground.write(f"print('<loaded>')\n{HEAD}    def after_roll(self):\n        print('hello')")
    playground.press("Run")
    expect(playground.root.locator("samp")).to_have_text("<loaded>")
    playground.type("roll 1")
    playground.unfold("Trace:")
    assert playground.text(".th-trace").splitlines() == ["hello", "mine: after_roll() -> None"]


def test_a_damaged_link_or_stored_game_gets_a_message_and_a_working_page(playground, site):
    playground.type("roll 1")
    for fragment in ("#play=%7B%22ru", link(rules=5), link(rules={"rules": {"nope": {}}})):
        playground.type("status")
        playground.open(f"{site}/playground.html{fragment}")
        expect(playground.root).to_contain_text("That link is damaged")
        assert len(playground.log()) == 1
    key = playground.page.evaluate(
        "Object.keys(localStorage).find((it) => it.startsWith('tenterhooks'))"
    )
    stored = json.loads(playground.page.evaluate("(key) => localStorage[key]", key))
    for damaged in ("{", json.dumps(stored | {"save": stored["save"][:-9]})):
        playground.page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, damaged])
        playground.page.reload()
        expect(playground.settle().root).to_contain_text("The stored game could not be opened")
        playground.start("Ann", game="Standard")
        playground.type("roll 1")
        assert len(playground.log()) == 1
