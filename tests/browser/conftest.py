"""These tests need the docs built with Pyodide, as .ci/run does."""

import re

import pytest
from playwright.sync_api import sync_playwright

from driver import BUILT, DESKTOP, PHONE, Playground, launch, link, serving


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    return launch(playwright)


@pytest.fixture(scope="session")
def site():
    with serving(BUILT) as server:
        yield server.address


@pytest.fixture
def page(browser):
    """A page that may ask nothing of any other host, and may have no uncaught error."""
    context, faults = browser.new_context(viewport=DESKTOP, has_touch=True), []
    context.route(
        re.compile(r"^https?://(?!127\.0\.0\.1)"),
        lambda it: faults.append(it.request.url) or it.abort(),
    )
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(error))
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def visit(page, site):
    """Open the playground with a link that has these settings."""
    return lambda **settings: Playground(page).open(
        f"{site}/playground.html{link(**settings) if settings else ''}"
    )


@pytest.fixture
def phone(page, visit):
    page.set_viewport_size(PHONE)
    return visit


@pytest.fixture
def playground(visit):
    """The standard game. With this seed, the first pull is 2♠."""
    return visit(rules="standard", seed="29")
