"""Takes the README's picture of the playground from the docs in docs/_build.

Run it with: python tests/browser/screenshot.py
"""

from pathlib import Path

from driver import Playground, chromium, link, serving

DOCS = Path(__file__).parents[2] / "docs"
MARGIN = 14

with serving(DOCS / "_build") as site, chromium() as browser:
    page = browser.new_page(viewport={"width": 1280, "height": 900}, device_scale_factor=1.5)
    rules = {"fail_on": 4, "rules": {"ace-redraw": {}, "zero-dice-fail": {}}}
    playground = Playground(page).open(f"{site}/playground.html{link(rules=rules, seed='29')}")
    playground.type("roll 4 cut 2 by Bo # up the mast")
    playground.press("Pull")
    playground.press("Spend an Ace to redraw")
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur()")
    box, last = playground.root.bounding_box(), playground.button("Roll").bounding_box()
    clip = {
        "x": box["x"] - MARGIN,
        "y": box["y"],
        "width": box["width"] + 2 * MARGIN,
        "height": last["y"] + last["height"] - box["y"] + MARGIN,
    }
    page.screenshot(path=DOCS / "playground.png", clip=clip, animations="disabled")
