"""One offline journey in WebKitGTK, the nearest thing to an iPhone that runs here.

Playwright cannot drive a stock WebKit, so this speaks WebDriver to it, on a virtual screen.
"""

import contextlib
import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
import time

import pytest

from driver import BUILT, PATIENCE_MS, serving

pytestmark = pytest.mark.skipif(
    not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")),
    reason="It needs Debian's webkit2gtk-driver and xvfb.",
)

IS_SETTLED = "document.querySelector('.th-playground[data-game=idle]:not([data-guarding])')"


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


class WebKit:
    def __init__(self, port):
        self.port, self.path = port, "/session"
        wait_until(self.is_listening)
        self.path += "/" + self.send("", capabilities={})["sessionId"]

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def send(self, command, **body):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_MS / 1000)
        with contextlib.closing(connection):
            connection.request("POST", self.path + command, json.dumps(body))
            response = connection.getresponse()
            value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    def evaluate(self, expression):
        return self.send("/execute/sync", script=f"return {expression}", args=[])

    def settle(self):
        wait_until(lambda: self.evaluate(f"Boolean({IS_SETTLED})"))

    def open(self, address):
        self.send("/url", url=address)
        self.settle()

    def type(self, selector, keys):
        """Send keys to an element once it is there."""
        wait_until(
            lambda: self.evaluate(f"Boolean(document.querySelector({json.dumps(selector)}))")
        )
        (element,) = self.send("/element", using="css selector", value=selector).values()
        self.send(f"/element/{element}/value", text=keys)
        self.settle()

    def press(self, *selectors):
        """Use the space bar, as this driver's clicks can miss while the page is scrolling."""
        for selector in selectors:
            self.type(selector, " ")

    def text(self, selector):
        return self.evaluate(f"document.querySelector('{selector}').textContent").strip()


@pytest.fixture
def webkit(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    folders = dict.fromkeys(("TMPDIR", "XDG_CACHE_HOME", "XDG_DATA_HOME"), str(tmp_path))
    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    with subprocess.Popen(command, env=os.environ | folders, start_new_session=True) as driver:
        try:
            yield WebKit(port)
        finally:
            os.killpg(driver.pid, signal.SIGTERM)  # The screen and the browser are in its group.


def test_after_one_visit_a_real_card_is_played_with_no_network(webkit):
    with serving(BUILT) as server:
        webkit.open(address := f"{server.address}/playground.html")
        webkit.type("[aria-label='Player 1']", "Ann")
        webkit.press(".th-new-game [value=cards]", ".th-new-game [type=submit]")
        wait_until(lambda: not webkit.text(".th-offline").startswith("Getting ready"))
        assert webkit.text(".th-offline").startswith("Ready for offline use")
    webkit.send("/url", url=f"{server.address}/rulebook/deck-rules.html")
    assert "Ace redraw" in webkit.text("article")
    webkit.open(address)
    webkit.press(".th-moves .th-primary", "[aria-label='2 of spades']")
    wait_until(lambda: "2♠" in webkit.text(".th-said"))
    webkit.open(address)
    assert webkit.text(".th-said") == "Ann pulls 2♠: failure so far."
    assert webkit.text(".th-to-do") == "Shuffle 2♠ back into the deck."
