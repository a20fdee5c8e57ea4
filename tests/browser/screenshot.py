"""Takes the README's picture of the playground from the docs in docs/_build.

Run it with: python tests/browser/screenshot.py
"""

from playwright.sync_api import sync_playwright

from driver import BUILT, Playground, launch, link, serving

MARGIN = 14

with serving(BUILT) as server, sync_playwright() as playwright:
    size = {"width": 1280, "height": 900}
    page = launch(playwright).new_page(viewport=size, device_scale_factor=1.5)
    address = f"{server.address}/playground.html{link(rules='dread', seed='6')}"
    playground = Playground(page).open(address)
    playground.press("Ann pulls", "Attempt a task", "Do it", "Pull", "Pull")
    playground.press("Start a conflict", "Do it", "Pull", "Pull", "Pull")
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur()")
    box, last = playground.root.bounding_box(), playground.root.locator(".th-moves").bounding_box()
    clip = {
        "x": box["x"] - MARGIN,
        "y": box["y"],
        "width": box["width"] + 2 * MARGIN,
        "height": last["y"] + last["height"] - box["y"] + MARGIN / 2,
    }
    page.screenshot(path=BUILT.parent / "playground.png", clip=clip, animations="disabled")
