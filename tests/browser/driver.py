"""Serves a built site on localhost, and drives its playground in a headless browser."""

import contextlib
import functools
import http.server
import json
import os
import shutil
import threading
from pathlib import Path
from typing import ClassVar
from urllib.parse import quote

from playwright.sync_api import expect

BUILT = Path(__file__).parents[2] / "docs" / "_build"
PHONE, DESKTOP = {"width": 360, "height": 640}, {"width": 1280, "height": 800}
SHORT_PHONE = {"width": 375, "height": 553}
PATIENCE_MS = int(os.environ.get("PATIENCE_MS", 180_000))


class Handler(http.server.SimpleHTTPRequestHandler):
    # Like stock nginx and older servers, it has no type for these. And it lets nothing be cached.
    extensions_map: ClassVar = dict.fromkeys((".mjs", ".wasm"), "application/octet-stream")

    def do_GET(self):
        path, _, query = self.path.partition("?")
        if self.server.drops_html and path.endswith(".html"):  # As Cloudflare Pages does.
            self.send_response(308)
            self.send_header("Location", f"{path.removesuffix('.html')}{query and '?'}{query}")
            self.end_headers()
            return
        if self.server.drops_html and not Path(path).suffix:
            self.path = f"{path}.html"
        super().do_GET()

    def copyfile(self, source, destination):
        self.server.has_signal.wait()  # The headers have gone already.
        super().copyfile(source, destination)

    def end_headers(self):
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_request(self, *_):
        self.server.requests.append(self.path.partition("?")[0])

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(folder, port=0, *, drops_html=False):
    """Give a server, with its ``address`` and the paths of its ``requests`` so far.

    While its ``has_signal`` event is clear, it sends each file's headers but not its body.
    """
    handler = functools.partial(Handler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", port), handler) as server:
        server.address, server.requests = f"http://127.0.0.1:{server.server_port}", []
        server.drops_html, server.has_signal = drops_html, threading.Event()
        server.has_signal.set()
        server.handle_error = lambda *_: None  # A browser may hang up in the middle of a file.
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.has_signal.set()
            server.shutdown()


def launch(playwright, name="chromium"):
    """Start the system's browser or, if there is none, the one that Playwright has installed."""
    expect.set_options(timeout=PATIENCE_MS)
    if name == "firefox":
        path = shutil.which("firefox-esr") or shutil.which("firefox")
        return playwright.firefox.launch(executable_path=path, channel=path and "moz-firefox")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return playwright.chromium.launch(
        executable_path=shutil.which("chromium"), chromium_sandbox=not is_root
    )


def link(**settings):
    return "#play=" + quote(json.dumps(settings), safe="")


class Playground:
    def __init__(self, page):
        self.page, self.root = page, page.locator(".th-playground")
        self.dialog = self.root.get_by_role("dialog")
        page.set_default_timeout(PATIENCE_MS)

    def open(self, address):
        self.page.goto(address)
        return self.settle()

    def reload(self):
        self.page.reload()
        return self.settle()

    def settle(self):
        """Wait until Python has answered, and a tap would no longer count as a double tap."""
        expect(self.root).to_have_attribute("data-game", "idle")
        expect(self.root).not_to_have_attribute("data-guarding", "")
        return self

    def odds(self):
        """Wait for the odds, and return their sentence."""
        self.settle().tab("Rules and odds")
        expect(self.root).to_have_attribute("data-odds", "idle")
        return self.text(".th-headline")

    def tab(self, name):
        tab = self.root.get_by_role("tab", name=name)
        if tab.get_attribute("aria-selected") != "true":
            tab.click()
            self.settle()

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()
            self.settle()

    def unfold(self, summary):
        details = self.root.locator(
            "details", has=self.page.locator(f"> summary:has-text('{summary}')")
        )
        if details.get_attribute("open") is None:
            details.locator("> summary").click()
            self.settle()
        return details

    def tick(self, label, on=True):
        self.root.get_by_role("checkbox", name=label, exact=True).set_checked(on)
        self.settle()

    def start(self, *players, game=None):
        for seat, name in enumerate(players, 1):
            self.root.get_by_label(f"Player {seat}").fill(name)
        if game:
            self.root.get_by_role("radio", name=game).check()
            self.settle()
        self.press("Start")

    def type(self, *commands):
        self.tab("Play")
        self.unfold("Type a command")
        for command in commands:
            self.root.get_by_label("Command").fill(command)
            self.press("Send")

    def switch(self, rule, on=True):
        self.tab("Rules and odds")
        self.tick(rule, on)

    def editor(self, script, *arguments):
        """Run some JavaScript on the editor component, once it has loaded."""
        self.tab("Write a rule")
        script = f"(element, given) => element.env.editor.{script}"
        return self.root.locator(".ace_editor").evaluate(script, arguments)

    def write(self, code):
        self.editor("setValue(...given) && null", code, -1)

    def code(self):
        return self.editor("getValue()")

    def download(self, name, folder):
        with self.page.expect_download() as download:
            self.button(f"Download the {name}").click()
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path

    def upload(self, path):
        self.root.locator("input[type=file]").set_input_files(path)
        self.settle()

    def text(self, selector):
        return self.root.locator(selector).inner_text()

    def said(self):
        return " ".join(self.text(".th-said").split())

    def to_do(self):
        """List the sentences on what to do with the real cards."""
        return [line.strip() for line in self.root.locator(".th-to-do span").all_text_contents()]

    def seats(self):
        return (
            self.root.get_by_role("group", name="Whose go").get_by_role("button").all_inner_texts()
        )

    def log(self):
        return self.root.locator("ol.th-log li").all_text_contents()[::-1]
