"""Serves a built site on localhost, and drives its playground in headless Chromium."""

import contextlib
import functools
import http.server
import json
import os
import shutil
import threading
from urllib.parse import quote

from playwright.sync_api import expect, sync_playwright

PHONE, DESKTOP = {"width": 360, "height": 640}, {"width": 1280, "height": 800}
PATIENCE_MS = 180_000


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(folder):
    handler = functools.partial(QuietHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextlib.contextmanager
def chromium():
    """Use the system's Chromium or, if there is none, the one that Playwright has installed."""
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=not is_root
        )


def link(**settings):
    return "#play=" + quote(json.dumps(settings), safe="")


class Playground:
    def __init__(self, page):
        self.page, self.root = page, page.locator(".th-playground")
        page.set_default_timeout(PATIENCE_MS)

    def open(self, address):
        self.page.goto(address)
        return self.settle()

    def settle(self):
        expect(self.root).to_have_attribute("data-game", "idle")
        return self

    def odds(self):
        """Wait for the odds, and return their sentence."""
        self.settle().tab("Rules and odds")
        expect(self.root).to_have_attribute("data-odds", "idle")
        return self.text(".th-headline")

    def tab(self, name):
        self.root.get_by_role("tab", name=name).click()

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()
        self.settle()

    def type(self, command):
        self.tab("Play")
        self.root.get_by_label("Type a command").fill(command)
        self.press("Send")

    def switch(self, rule, on=True):
        self.tab("Rules and odds")
        self.root.get_by_role("checkbox", name=rule, exact=True).set_checked(on)
        self.settle()

    def write(self, code):
        self.tab("Write a rule")
        self.root.locator("textarea").fill(code)

    def text(self, selector):
        return self.root.locator(selector).inner_text()

    def log(self):
        return self.root.locator("ol.th-log li").all_text_contents()[::-1]
