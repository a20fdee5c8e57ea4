"""The playground in a real browser. Build the docs with Pyodide first, as .ci/run does."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

import tenterhooks as th
from driver import DESKTOP, PHONE, Playground, chromium, link, serving
from shell import EXAMPLES, ROOT, install, run

BUILT = ROOT / "docs" / "_build"
STANDARD = th.Rules.standard().to_dict()
CURSED = (EXAMPLES / "cursed_spades.py").read_text("utf-8")
HEAD = 'import tenterhooks as th\n@th.rule("mine")\nclass Mine:\n    @th.hookimpl\n'


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def site():
    with serving(BUILT) as address:
        yield address


@pytest.fixture
def page(browser):
    """A page that may ask nothing of any other host, and may have no uncaught error."""
    context, faults = browser.new_context(viewport=DESKTOP), []
    context.route(
        re.compile(r"^https?://(?!127\.0\.0\.1)"),
        lambda it: faults.append(it.request.url) or it.abort(),
    )
    page = context.new_page()
    page.on("pageerror", faults.append)
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def playground(page, site):
    return Playground(page).open(f"{site}/playground.html{link(rules=STANDARD, seed='29')}")


def test_choosing_rules_changes_the_odds_and_a_pinned_set_stays(playground):
    assert playground.odds() == "The first failure comes around pull 9."
    assert playground.text(".th-rolls tbody tr:nth-child(3) td:nth-of-type(2)") == "25%"
    playground.press("Pin these odds to compare")
    playground.switch("ace-reshuffle")
    playground.switch("ace-redraw", on=False)
    beside = playground.root.locator(".th-rules > li", has_text="A spent Ace is shuffled")
    expect(beside).to_contain_text("It needs ace-redraw")
    playground.switch("ace-redraw")
    playground.switch("blades-zero-dice")
    expect(playground.root).to_contain_text("It cannot be used with zero-dice-fail")
    playground.tab("Play")
    expect(playground.root.get_by_text("not in this game yet")).to_be_visible()
    playground.switch("zero-dice-fail", on=False)
    playground.root.get_by_label("multiple").check()
    playground.root.get_by_label("Cards fail up to").select_option("3")
    chosen = {"ace-redraw": {"multiple": True}, "ace-reshuffle": {}}
    median = th.pull_odds(
        35, rules=th.Rules.from_dict({"fail_on": 3, "rules": chosen})
    ).median_first_failure
    assert playground.odds() == f"The first failure comes around pull {median}."
    expect(playground.root).to_contain_text("Pinned: ace-redraw, zero-dice-fail. The first failure")
    expect(playground.root.locator("polyline")).to_have_count(4)
    playground.root.get_by_label("aces", exact=True).fill("9")
    playground.page.keyboard.press("Tab")
    expect(playground.root.locator(".th-rules > li").first).to_contain_text("at most 8")


def test_refused_odds_are_estimated_and_said_to_be(playground):
    playground.write(
        HEAD
        + "    def after_pull(self, game):\n        while game.roll_die() == 6:\n            pass"
    )
    playground.press("Run")
    assert playground.odds().endswith("(an estimate).")
    assert "1000 simulated games" in playground.text(".th-estimate")


def test_a_seed_gives_the_same_game_as_in_cpython_and_survives_a_reload(playground):
    table = th.Table(players=["Ann", "Bo", "Cy", "Di"], seed="29")
    for message in ["rules on reseed every 2", *["pull", "1", "roll 5 cut 2"] * 6]:
        th.respond(table, message, host=True)
        playground.type(message)
    playground.page.reload()
    assert playground.settle().log() == [str(result) for result in table.log]


def test_playing_on_a_phone_with_buttons_and_forms(page, site):
    page.set_viewport_size(PHONE)
    name = "<img src=x onerror=boom()>"
    rules = {"rules": {"ace-redraw": {}, "sacrifice": {}}}
    playground = Playground(page).open(
        f"{site}/playground.html" + link(rules=rules, seed="29", players=[name, *"BCD"])
    )
    expect(playground.button("Pull")).to_be_in_viewport(ratio=1)
    playground.button("Pull").focus()
    page.keyboard.press("Enter")
    expect(playground.root.get_by_role("img", name="2 of spades")).to_be_visible()
    expect(playground.button("Spend an Ace to redraw")).to_be_focused()
    playground.press("Stand")
    playground.root.get_by_label("Cut").fill("1")
    playground.root.get_by_text("Roll for a player").click()
    playground.root.get_by_label("Real dice").first.fill("6 2 4")
    playground.press("Roll")
    for die in ("die showing 6, cut", "die showing 4, decides"):
        expect(playground.root.get_by_role("img", name=die)).to_be_visible()
    playground.press("C: Sacrifice yourself")
    playground.press("Undo")
    assert playground.log() == [
        f"{name} pulls 2♠: failure.",
        "Rolled 3 dice at Cut 1: [2 4], cut [6]: Struggle.",
    ]
    expect(playground.root.locator("img")).to_have_count(0)
    playground.type("rol 3")
    expect(playground.root.locator(".th-reply")).to_be_in_viewport()
    for tab in ("Play", "Rules and odds", "Write a rule", "Share"):
        playground.tab(tab)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_every_example_runs_and_its_counters_show(playground):
    playground.tab("Write a rule")
    starts = playground.root.get_by_label("Start from")
    for name in [*starts.locator("option").all_text_contents()[1:], "ten_candles"]:
        starts.select_option(name)
        playground.press("Run")
        expect(playground.root.get_by_text("Now in the game")).to_be_visible()
    playground.type("roll 10 rolled 1 1 6 2 2 2 2 2 2 2")
    assert playground.root.locator(".th-counter").all_text_contents() == ["candles 10", "dice 8"]
    playground.root.get_by_text("Trace:").click()
    assert "ten-candles: judge_roll(die=6) -> Victory" in playground.text(".th-trace")


def test_an_error_shows_its_message_and_line(playground):
    for code, shown in (
        ("x = 1\ndef (", "Line 2: SyntaxError"),
        (HEAD + "    def after_pul(self): pass", 'Did you mean "after_pull"'),
        (HEAD + "    def after_roll(self):\n        1 / 0", 'Line 6: "mine" failed in after_roll'),
    ):
        playground.write(code)
        playground.press("Run")
        expect(playground.root.get_by_role("tabpanel")).to_contain_text(shown)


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
    expect(playground.root.locator("textarea")).to_have_value(code)
    playground.type("roll 1")
    assert (playground.log()[:1], len(playground.log())) == (log, 2)


def test_a_link_carries_code_that_waits_for_run_and_downloads_open_at_the_prompt(
    playground, browser, tmp_path
):
    playground.write(CURSED)
    playground.press("Run")
    playground.type("pull drew 7s")
    playground.tab("Share")
    for name in ("rules", "game", "code"):
        with playground.page.expect_download() as download:
            playground.button(f"Download the {name}").click()
        download.value.save_as(tmp_path / download.value.suggested_filename)
    from_rules, from_save = playground.text("section:not([hidden]) > pre").splitlines()
    assert "cursed-spades" in run(from_rules, cwd=tmp_path, input="").stdout
    assert "Ann pulls 7♠: failure" in run(from_save, cwd=tmp_path, input="").stdout

    address = playground.root.get_by_label("Link", exact=True).input_value()
    with browser.new_context() as context:
        friend = Playground(context.new_page()).open(address)
        expect(friend.root).to_contain_text("It has not been run")
        friend.page.reload()
        expect(friend.settle().root.locator("textarea")).to_have_value(CURSED)
        expect(friend.root.locator(".th-rules")).not_to_contain_text("cursed-spades")
        friend.open(address).tab("Write a rule")
        friend.press("Run")
        friend.type("pull drew 7s")
        assert (
            friend.text(".th-said")
            == "Ann pulls 7♠: failure (cursed-spades) so far. Waiting: Spend an Ace to redraw"
        )


def test_no_link_or_other_tab_loses_a_game_or_code(playground, site):
    playground.write(CURSED + "# mine")
    playground.type("roll 1 rolled 6")
    for settings in ({"rules": STANDARD}, {"rules": STANDARD, "code": "theirs = 1"}):
        playground.type("status")
        playground.open(f"{site}/playground.html{link(**settings)}")
        expect(playground.button("Go back to what I had")).to_be_visible()
    playground.page.reload()
    expect(playground.settle().root).to_contain_text("It has not been run")

    def go_back_to(move):
        playground.root.get_by_text("Earlier games and code").click()
        playground.root.locator("details li", has_text=move).first.get_by_role("button").click()
        expect(playground.root.locator(".th-said")).to_contain_text(move)

    go_back_to("[6]: Victory")
    expect(playground.root.locator("textarea")).to_have_value(CURSED + "# mine")

    other = Playground(playground.page.context.new_page()).open(f"{site}/playground.html")
    other.type("roll 1 rolled 4")
    other.page.close()
    playground.type("roll 1 rolled 1")
    playground.page.reload()
    stored = playground.settle().page.evaluate("JSON.stringify(localStorage)")
    assert "[4]: Struggle" in stored
    assert "[1]: Disaster" in stored


def test_what_code_prints_is_shown(playground):
    playground.write(f"print('<loaded>')\n{HEAD}    def after_roll(self):\n        print('hello')")
    playground.press("Run")
    expect(playground.root.locator("samp")).to_have_text("<loaded>")
    playground.type("roll 1")
    playground.root.get_by_text("Trace:").click()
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
        playground.type("roll 1")
        assert len(playground.log()) == 1


def test_it_says_what_to_do_from_a_file_or_without_pyodide(page, site):
    page.goto((BUILT / "playground.html").as_uri())
    expect(page.locator(".th-playground")).to_contain_text("python -m http.server")
    for missing in ("pyodide.mjs", "pyodide.asm.wasm"):
        page.context.route(f"**/{missing}", lambda it: it.fulfill(status=404), times=1)
        page.goto(f"{site}/playground.html")
        expect(page.locator(".th-playground")).to_contain_text("Python could not be loaded")


def test_only_the_playground_loads_the_scripts_and_an_entry_leads_there(page, site):
    pages = [
        it.name for it in BUILT.rglob("*.html") if "tenterhooks/main.js" in it.read_text("utf-8")
    ]
    assert pages == ["playground.html"]
    page.goto(f"{site}/rulebook/deck-rules.html")
    page.locator("#ace-reshuffle").get_by_role("link", name="Try it").click()
    playground = Playground(page).settle()
    playground.tab("Rules and odds")
    expect(playground.root.get_by_role("checkbox", name="ace-reshuffle")).to_be_checked()


def test_a_third_partys_rulebook_gets_a_playground_of_its_own(page, tmp_path):
    tutorial = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
    for name, text in re.findall(r":caption: (\S+)\n\n(.*?)```", tutorial, re.S):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    install(tmp_path / "site", tmp_path)
    shutil.copy(EXAMPLES / "thorns.py", tmp_path / "site")
    with open(tmp_path / "docs" / "index.rst", "a") as index:
        index.write("   :rules: thorns:Thorns\n")  # The page ends with the playground's directive.
    pyodide = ROOT / "docs" / "node_modules" / "pyodide"
    run(
        f"sphinx-build -q -W -D tenterhooks_pyodide={pyodide} docs out",
        cwd=tmp_path,
        site=tmp_path / "site",
    )
    with serving(tmp_path / "out") as address:
        page.goto(f"{address}/index.html")
        page.get_by_role("link", name="Try it").first.click()
        playground = Playground(page).settle()
        playground.switch("thorns")
        playground.type("roll 1 thorns 1 rolled 6 8")
        playground.type("pull drew 7s")
        playground.press("Stand")
        assert [line.rpartition(": ")[2] for line in playground.log()] == [
            "Struggle (thorns).",
            "failure (cursed-spades).",
        ]


def test_a_task_shows_its_prompt_and_each_pull_and_has_no_stand(playground):
    for message in ("rules on dread-task", "task 2", "pull 9s"):
        playground.type(message)
    expect(playground.root.get_by_role("img", name="9 of spades")).to_be_visible()
    expect(playground.root.locator(".th-said")).to_contain_text("Part 2 of 2")
    expect(playground.button("Stand")).to_have_count(0)
    playground.root.get_by_role("group", name="Moves").get_by_role("button", name="Stop").click()
    expect(playground.root.locator(".th-said")).to_contain_text("chooses: Stop")


def test_the_second_click_of_a_double_click_makes_no_move(playground):
    playground.press("Pull")  # With this seed it fails, and an offer takes the button's place.
    playground.button("Spend an Ace to redraw").dispatch_event("click", {"detail": 2})
    expect(playground.settle().button("Stand")).to_be_visible()
    assert playground.log() == []


def test_a_player_who_is_renamed_has_one_seat_in_the_next_game(playground):
    for message in ("rename Bo to Max", "rename Ann to Zed", "undo"):
        playground.type(message)
    playground.press("New game")
    seats = playground.root.get_by_role("list", name="Players").get_by_role("listitem")
    assert [seat.split()[0] for seat in seats.all_inner_texts()] == ["Ann", "Max", "Cy", "Di"]
