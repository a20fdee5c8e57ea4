"""Fingers that tap twice, on a short screen. These tests touch places, and not elements."""

import pytest
from playwright.sync_api import expect

from driver import SHORT_PHONE

LONG_NAMES = ["Maya", "Jonathan", "Priyanka", "Tom", "Alexandra"]


@pytest.fixture
def short_phone(page, visit):
    page.clock.install()
    page.set_viewport_size(SHORT_PHONE)
    return visit


def middle_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tap_twice(playground, name, then=None):
    """Tap a button and then the same spot, once Python has answered.

    The page's clock stands still in between, so that a busy machine cannot make the second tap a
    late one. ``then`` is given the spot between the two taps.
    """
    page, button = playground.page, playground.button(name)
    button.scroll_into_view_if_needed()
    spot = middle_of(button)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 3600)
    page.touchscreen.tap(*spot)
    expect(playground.root).to_have_attribute("data-game", "idle")
    if then:
        then(spot)
    page.touchscreen.tap(*spot)
    page.clock.resume()
    playground.settle()


def bring_under(playground, name):
    """Give a function that puts a button on a spot, as some screen or list of names would."""
    script = """(button, [x, y]) => button.style.cssText =
        `position: fixed; left: ${x - 20}px; top: ${y - 20}px; z-index: 5`"""
    return lambda spot: playground.button(name).evaluate(script, list(spot))


@pytest.mark.parametrize("beneath", ["I am the host", "Undo"])
def test_a_double_tap_on_a_notice_presses_nothing_beneath_it(short_phone, beneath):
    playground = short_phone(example="hand")
    playground.type("roll 1")
    playground.unfold("Add, rename or remove")
    playground.press("Remove Di", "Remove")
    tap_twice(playground, "OK", then=bring_under(playground, beneath))
    expect(playground.button("OK")).to_have_count(0)
    expect(playground.root.locator(".th-looking")).to_be_hidden()
    assert playground.seats() == ["Ann", "Bo", "Cy"]


def test_a_double_tap_spends_no_ace_and_removes_nobody(short_phone):
    playground = short_phone(rules="dread", seed="1")  # The first pull fails.
    playground.press("OK")
    tap_twice(playground, "Ann pulls", bring_under(playground, "Spend an Ace to redraw (8 left)"))
    assert playground.said() == "Ann pulls 2♣: failure so far."
    tap_twice(playground, "Undo")
    expect(playground.root.get_by_text("Undone: Ann pulls")).to_be_in_viewport()
    tap_twice(playground, "Sacrifice yourself", bring_under(playground, "Do it"))
    tap_twice(playground, "Do it", bring_under(playground, "Bo pulls"))
    assert (playground.seats(), len(playground.log())) == (["Bo", "Cy", "Di"], 1)


def test_a_keypad_takes_quick_taps_but_its_last_one_goes_no_further(short_phone):
    playground = short_phone(rules="blades")
    playground.press("OK")
    playground.tick("We have real dice")
    tap_twice(playground, "Raise Dice")
    playground.press("Ann rolls")
    tap_twice(playground, "4")
    tap_twice(playground, "5")

    def once_rolled(spot):
        expect(playground.button("Ann rolls")).to_be_visible()
        bring_under(playground, "Ann rolls")(spot)

    tap_twice(playground, "1", then=once_rolled)
    assert playground.said() == "Ann rolls 5 dice: [1 4 4 5 5]: Struggle."


@pytest.mark.parametrize("width", [320, 345, 375, 390])
def test_names_that_wrap_stay_put_and_a_double_tap_on_one_pulls_nothing(short_phone, width):
    playground = short_phone(rules="dread", seed="10", players=LONG_NAMES)
    playground.page.set_viewport_size(SHORT_PHONE | {"width": width})
    playground.press("OK")
    buttons = playground.root.locator(".th-moves button")
    places = """(buttons) => buttons.map((button) => {
        const { x, y } = button.getBoundingClientRect();
        return [x, y + scrollY];
    })"""
    before = buttons.evaluate_all(places)
    for name in LONG_NAMES:
        tap_twice(playground, name)
        expect(playground.button(f"{name} pulls")).to_be_visible()
        assert buttons.evaluate_all(places) == before
    assert playground.log() == []
    playground.press("Alexandra pulls")
    assert buttons.evaluate_all(places) == before
    playground.press("Attempt a task", "Do it", "Pull", "Stop")
    assert buttons.evaluate_all(places) == before
