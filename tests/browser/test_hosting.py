"""Sites with a playground: offline, updated, under a sub-path, and on a plain server."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from driver import BUILT, PHONE, Playground, launch, serving
from shell import EXAMPLES, ROOT, install, run


def wait_until_ready(playground):
    expect(playground.root.locator(".th-offline")).to_contain_text("Ready for offline use")


@pytest.mark.parametrize("name", ["chromium", "firefox"])
def test_after_one_visit_an_evening_needs_no_network(name, playwright, tmp_path):
    browser = launch(playwright, name)
    page = browser.new_context(viewport=PHONE).new_page()
    with serving(BUILT) as server:
        playground = Playground(page).open(f"{server.address}/playground.html")
        playground.tick("We have a real deck")
        playground.start("Ann", "Bo", "Cy")
        wait_until_ready(playground)
        playground.odds()
    assert sum(it.endswith(".wasm") for it in server.requests) == 1

    page.goto(f"{server.address}/rulebook/deck-rules.html")
    expect(page.get_by_role("heading", name="Ace redraw")).to_be_visible()
    playground.open(f"{server.address}/playground.html")
    assert playground.seats() == ["Ann", "Bo", "Cy"]
    playground.press("Attempt a task", "Do it", "Stop", "Sacrifice yourself", "Do it")
    playground.press("Leave it to the table", "Bo pulls", "2 of spades")
    assert playground.to_do() == ["Shuffle 2♠ back into the deck."]
    playground.press("Undo", "Undo")
    playground.press("Start a conflict", "Do it")
    assert playground.reload().said() == "Bo starts a conflict against Cy."
    assert "first failure" in playground.odds()
    assert "@th.rule" in playground.code()

    playground.tab("Play")
    save = tmp_path / "game.json"
    stored = "JSON.parse(localStorage['tenterhooks:/playground:0']).save"
    # Playwright cannot yet fetch a download from a stock Firefox.
    save.write_text(page.evaluate(stored)) if name == "firefox" else playground.download(
        "game", tmp_path
    )
    assert (
        "Bo yields"
        in run("tenterhooks play --save game.json", cwd=tmp_path, input="yield\n").stdout
    )
    playground.upload(save)
    assert playground.said() == "Bo starts a conflict against Cy. Bo yields. Cy wins."
    assert len(playground.log()) == 3
    browser.close()


CACHED = """async () => {
    const [name] = await caches.keys();
    return (await (await caches.open(name)).keys()).map((request) => request.url).sort();
}"""
DELETE_CACHED = """async (pattern) => {
    const cache = await caches.open((await caches.keys())[0]);
    for (const request of await cache.keys())
        if (request.url.includes(pattern)) await cache.delete(request);
}"""


def test_ready_means_that_every_file_is_kept(browser):
    with browser.new_context() as context:
        with serving(BUILT) as server:
            playground = Playground(page := context.new_page())
            wait_until_ready(playground.open(f"{server.address}/playground.html"))
            every_file = page.evaluate(CACHED)
            page.evaluate("async () => caches.delete((await caches.keys())[0])")
            wait_until_ready(playground.reload())
            assert page.evaluate(CACHED) == every_file
        wait_until_ready(playground.reload())
        page.evaluate(DELETE_CACHED, "/recipes.html")
        expect(playground.reload().root.locator(".th-offline")).to_contain_text("Not ready")


def test_a_signal_that_brings_only_headers_holds_up_no_page(browser):
    with browser.new_context() as context, serving(BUILT) as server:
        playground = Playground(page := context.new_page())
        wait_until_ready(playground.open(f"{server.address}/playground.html"))
        server.has_signal.clear()
        server.requests.clear()
        playground.reload().start("Ann")
        assert set(server.requests) <= {"/tenterhooks-offline.js"}
        page.goto(f"{server.address}/rulebook/deck-rules.html")
        expect(page.get_by_role("heading", name="Ace redraw")).to_be_visible()
        assert "/rulebook/deck-rules.html" in server.requests


def test_a_host_that_drops_html_from_addresses_keeps_the_game(browser):
    with browser.new_context() as context:
        with serving(BUILT, drops_html=True) as server:
            playground = Playground(page := context.new_page())
            playground.open(f"{server.address}/playground.html").start("Ann", "Bo")
            assert page.url == f"{server.address}/playground"
            wait_until_ready(playground)
            assert playground.open(f"{server.address}/playground.html").seats() == ["Ann", "Bo"]
            page.goto(f"{server.address}/recipes.html")
            assert page.url == f"{server.address}/recipes"
        assert playground.open(f"{server.address}/playground").seats() == ["Ann", "Bo"]


@pytest.mark.parametrize("is_installed", [False, True])
def test_an_iphone_is_told_to_install_first_and_storage_is_asked_to_last(
    is_installed, playwright, browser, site
):
    agent = playwright.devices["iPhone SE"]["user_agent"]
    with browser.new_context(user_agent=agent, has_touch=True) as context:
        context.add_init_script(
            f"navigator.standalone = {json.dumps(is_installed)};"
            "navigator.storage.persist = async () => (window.wasAsked = true);"
        )
        playground = Playground(context.new_page()).open(f"{site}/playground.html")
        advice = "Ready for offline use." if is_installed else re.compile("first.*Home Screen")
        expect(playground.root.locator(".th-offline")).to_have_text(advice)
        playground.start("Ann")
        assert playground.page.evaluate("window.wasAsked")


def test_github_pages_is_told_to_serve_every_folder():
    assert (BUILT / ".nojekyll").is_file()


def test_the_site_can_be_installed(playwright, site, tmp_path):
    # A browser installs nothing from a private window, so this one has a profile.
    with playwright.chromium.launch_persistent_context(
        tmp_path, executable_path=shutil.which("chromium")
    ) as context:
        wait_until_ready(Playground(page := context.new_page()).open(f"{site}/playground.html"))
        tools = context.new_cdp_session(page)
        assert tools.send("Page.getInstallabilityErrors")["installabilityErrors"] == []
        manifest = tools.send("Page.getAppManifest")["manifest"]
        assert manifest["startUrl"] == f"{site}/playground.html"


@pytest.fixture
def build(tmp_path):
    """Write the tutorial's package and docs. Give a function that builds them into a sub-path."""
    tutorial = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
    for name, text in re.findall(r":caption: (\S+)\n\n(.*?)```", tutorial, re.S):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    install(tmp_path / "site", tmp_path)
    shutil.copy(EXAMPLES / "thorns.py", tmp_path / "site")
    with open(tmp_path / "docs" / "index.rst", "a") as index:
        index.write("   :rules: thorns:Thorns\n")  # The page ends with the playground's directive.

    def build(pyodide=ROOT / "docs" / "node_modules" / "pyodide"):
        command = f"sphinx-build -q -W -D tenterhooks_pyodide={pyodide} docs www/our/rules"
        run(command, cwd=tmp_path, site=tmp_path / "site")

    return build


def test_a_third_partys_site_works_offline_and_an_update_keeps_the_game(page, build, tmp_path):
    build()
    with serving(tmp_path / "www") as server:
        page.goto(address := f"{server.address}/our/rules/")
        page.get_by_role("link", name="Try it").first.click()
        playground = Playground(page).settle()
        playground.switch("thorns")
        playground.type("roll 1 thorns 1 rolled 6 8", "pull drew 7s", "stand")
        wait_until_ready(playground)
    log = ["Struggle (thorns).", "failure (cursed-spades)."]
    assert [line.rpartition(": ")[2] for line in playground.open(address).reload().log()] == log

    rule = tmp_path / "site" / "thorns.py"
    rule.write_text(rule.read_text("utf-8").replace('"""', '"""Sharper. ', 1), "utf-8")
    build()
    with serving(tmp_path / "www", server.server_port) as server:
        page.evaluate("navigator.serviceWorker.ready.then((it) => it.update()).then(() => null)")
        with page.expect_navigation():
            playground.button("Update").click()
        expect(playground.settle().root.locator(".th-rules")).to_contain_text("Sharper.")
    assert not any(it.endswith(".wasm") for it in server.requests)
    assert [line.rpartition(": ")[2] for line in playground.reload().log()] == log
    expect(playground.root.locator(".th-rules")).to_contain_text("Sharper.")


def test_a_site_with_only_pyodide_gets_a_plain_editor_and_asks_no_other_host(page, build, tmp_path):
    build(shutil.copytree(ROOT / "docs" / "node_modules" / "pyodide", tmp_path / "pyodide"))
    with serving(tmp_path / "www") as server:
        playground = Playground(page).open(f"{server.address}/our/rules/")
        playground.tab("Write a rule")
        playground.root.locator("textarea").fill("print('plain')")
        playground.press("Run")
        expect(playground.root.locator("samp")).to_have_text("plain")


def test_it_says_what_is_wrong_from_a_file_or_without_pyodide(page, site):
    page.goto((BUILT / "playground.html").as_uri())
    expect(page.locator(".th-playground")).to_contain_text("python -m http.server")
    for file, answer, message in (
        ("pyodide.mjs", {"status": 404}, "pyodide.mjs gave HTTP error 404"),
        ("pyodide.asm.wasm", {"body": "<html>"}, "pyodide.asm.wasm is damaged"),
    ):
        page.route(f"**/{file}*", lambda it, _, answer=answer: it.fulfill(**answer), times=1)
        page.goto(f"{site}/playground.html")
        expect(page.locator(".th-playground")).to_contain_text(message)


def test_only_the_playground_loads_the_scripts_and_an_entry_leads_there(page, site):
    pages = [
        it.name for it in BUILT.rglob("*.html") if "tenterhooks/main.js" in it.read_text("utf-8")
    ]
    assert pages == ["playground.html"]
    page.goto(f"{site}/rulebook/deck-rules.html")
    entry = page.locator("#tasks")
    headline = entry.get_by_text("On average").inner_text()
    entry.get_by_role("link", name="Try it").click()
    assert Playground(page).odds() == re.sub("[“”]", '"', headline)


def test_the_tutorials_first_rule_can_be_tried(page, site):
    page.goto(f"{site}/tutorial.html")
    page.get_by_role("link", name="Try it").click()
    expect(Playground(page).settle().root).to_contain_text("Now in the game: cursed-spades")


def test_the_rulebooks_tables_fit_a_phone(page, site):
    page.set_viewport_size(PHONE)
    for path in (BUILT / "rulebook").glob("*.html"):
        page.goto(f"{site}/rulebook/{path.name}")
        hidden = "(all) => all.map((it) => it.scrollWidth - it.clientWidth)"
        assert set(page.locator(".table-wrapper").evaluate_all(hidden)) == {0}, path.name
