"""The steps of a pull and of a roll as SVG, in the colours of the page."""

from html import escape

# The steps with their hooks; then the loop back: from which step, to which, and its words.
PULL = (
    [
        ("1. Draw a card and judge it", "before_pull, judge_card"),
        ("2. Put it where it goes", "place_card"),
        ("3. If there is an offer, wait", "offer_on_pull, forbid_offer"),
        ("4. The result stands", ""),
        ("5. Rules act after it", "after_pull"),
    ],
    (2, 0, ["A redraw is taken:", "place_card, for its cost", "offer_taken"]),
)
ROLL = (
    [
        ("1. Gather the pool and the Cut", "before_roll"),
        ("2. Apply some Cut early", "cut_before_roll"),
        ("3. Throw, unless no die would be left", "no_dice"),
        ("4. Reroll or add dice", "after_throw"),
        ("5. Cut removes the highest", ""),
        ("6. The highest left decides", "choose_die, judge_roll"),
        ("7. Shift the outcome", "shift_outcome"),
        ("8. If there is an offer, wait", "offer_on_roll, forbid_offer"),
        ("9. The result stands; rules act", "after_roll"),
    ],
    (7, 2, ["An offer is taken:", "place_card, for its cost", "offer_taken"]),
)

WIDTH, HEIGHT, PITCH = 320, 50, 72
LINE = 'fill="none" stroke="currentColor"'


def _text(x, y, words, *, code=False, anchor="middle"):
    style = 'font-family="monospace" fill="var(--color-brand-content)"' if code else ""
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" {style}>{escape(words)}</text>'


def svg(title, steps, loop):
    middle, parts = WIDTH / 2 + 1, []
    for place, (words, hooks) in enumerate(steps):
        top = place * PITCH + 1
        parts.append(f'<rect x="1" y="{top}" width="{WIDTH}" height="{HEIGHT}" rx="8" {LINE}/>')
        parts.append(_text(middle, top + (21 if hooks else 30), words))
        parts.append(_text(middle, top + 40, hooks, code=True))
        if place:
            parts.append(
                f'<path d="M{middle} {top - PITCH + HEIGHT}V{top}m-5 -7l5 7l5 -7" {LINE}/>'
            )
    start, end = (place * PITCH + HEIGHT / 2 for place in loop[:2])
    parts.append(f'<path d="M{WIDTH + 1} {start}h35V{end}h-35m7 -5l-7 5l7 5" {LINE}/>')
    for line, words in enumerate(loop[2]):
        y = (start + end) / 2 + 20 * (line - 1)
        parts.append(_text(WIDTH + 48, y, words, code=line > 0, anchor="start"))
    return (
        f'<svg role="img" aria-label="{title}" viewBox="0 0 590 {len(steps) * PITCH - 18}" '
        f'style="max-width:590px" fill="currentColor" font-size="14">{"".join(parts)}</svg>'
    )
