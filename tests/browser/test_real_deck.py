"""An evening with a real deck or real dice, played by tapping alone."""

from playwright.sync_api import expect

import tenterhooks as th
from driver import SHORT_PHONE

NAMES = ["Ann", "Bo", "Cy", "Di"]


def cards_to_tap(playground):
    return set(playground.root.locator(".th-keypad button").all_inner_texts())


def test_the_ordinary_buttons_ask_what_came_up_and_say_what_to_move(phone):
    playground = phone(rules="dread", seed="4")
    playground.page.set_viewport_size(SHORT_PHONE)
    table = th.Table(th.Rules.preset("dread"), players=NAMES, seed="4")
    to_do = playground.root.locator(".th-to-do")
    playground.press("OK", "New game")
    playground.tick("We have a real deck")
    playground.press("Start")
    assert playground.reload().to_do()[1:] == [
        f"{pile}: {table.piles[pile]}" for pile in ("aces", "discards")
    ]

    playground.press("Ann pulls")
    assert cards_to_tap(playground.reload()) == set(map(str, table.piles["deck"]))
    playground.press("2 of hearts")
    assert playground.to_do() == ["Shuffle 2♥ back into the deck."]
    playground.press("Spend an Ace to redraw (8 left)")
    for part in (to_do, playground.button("Leave it to the table")):
        expect(part).to_be_in_viewport(ratio=1)
    playground.press("8 of diamonds")
    assert playground.said().endswith("redraws 8♦: success.")
    assert playground.reload().to_do() == ["Move 8♦ from deck to discards."]

    playground.press("Undo")
    expect(to_do).to_be_in_viewport(ratio=1)
    assert playground.reload().to_do() == ["Shuffle 8♦ from discards into the deck."]
    playground.press("9 of clubs", "Attempt a task", "Do it", "Pull", "Leave it to the table")
    assert playground.root.get_by_role("checkbox", name="real deck").is_checked()
    playground.tick("We have a real deck", on=False)
    playground.press("Pull")
    assert (cards_to_tap(playground), playground.to_do()) == (set(), [])


def test_a_rebuilt_tower_is_dealt_by_tapping_several_cards(phone):
    playground = phone(rules="dread", seed="4")
    playground.tick("We have a real deck")
    playground.press("Ann pulls", "2 of hearts", "Stand: Ann will be out")
    expect(playground.root.get_by_text("Pass over any card that is not here")).to_be_visible()
    playground.press("3 of spades", "Clear these", "4 of spades")
    expect(playground.button("4 of spades")).to_be_disabled()
    playground.press(*(f"{rank} of spades" for rank in range(5, 10)))
    assert "discards: 4♠ 5♠ 6♠ 7♠ 8♠ 9♠" in playground.unfold("Where the real cards").inner_text()
    assert playground.seats() == ["Bo", "Cy", "Di"]


def test_a_card_is_entered_without_showing_any_hand(phone):
    playground = phone(example="hand")
    playground.tick("We have a real deck")
    assert "hand:Bo: 2 cards" in playground.to_do()
    playground.press("Ann pulls")
    assert len(cards_to_tap(playground)) == 52 - 4  # Only the Aces are face up.
    expect(playground.root.locator(".th-moves")).not_to_contain_text("I am")
    playground.press("Leave it to the table")
    assert playground.said().startswith("Ann pulls")
    expect(playground.root.locator(".th-looking")).to_be_hidden()


def test_dice_of_each_kind_are_tapped_in_turn(phone):
    playground = phone(example="thorns")
    playground.tick("We have real dice")
    playground.press("Lower Dice", "Raise thorns", "Ann rolls", "6", "6")
    expect(playground.root.locator(".th-came-up")).to_contain_text("d8")
    playground.press("8")
    assert playground.said().endswith("Struggle (thorns).")
