"""A result as one line for a chat."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .._core.dice import Pool
    from .._core.events import Event
    from .results import Pull, Result, Roll

_MOST_CARDS_NAMED = 6


def pull(pull: Pull) -> str:
    story: list[str] = []
    for event in pull.events:
        if event.kind == "drew":
            story.append(f"{'redraws' if story else 'pulls'} {_spaced(event.cards)}")
        elif event.kind == "spent":
            story.append(f"spends {_spaced(event.cards)}")
    verdict = f"{pull._verdict}{_by(pull)}"
    return f"{pull.player} {', '.join(story)}: {verdict}{_ending(pull)}"


def pool_and_cut(pool: Pool, cut: int) -> str:
    size = int(pool)
    return f"{size} {'die' if size == 1 else 'dice'}" + (f" at Cut {cut}" if cut else "")


def roll(roll: Roll) -> str:
    asked = pool_and_cut(roll.pool, roll.asked_cut)
    if roll.cut_reasons:
        asked += f" ({', '.join(roll.cut_reasons)})"
    shown = f"[{_spaced(roll.kept)}]" if roll.kept else "no dice"
    if roll.removed:
        shown += f", cut [{_spaced(roll.removed)}]"
    for event in roll.events:
        if event.kind == "spent":
            shown += f", spends {_spaced(event.cards)}"
    who = "Rolled" if roll.player is None else f"{roll.player} rolls"
    return f"{who} {asked}: {shown}: {roll._outcome}{_by(roll)}{_ending(roll)}"


_SHAPING = ("judged", "no-dice", "pool-changed", "cut-changed", "rerolled", "die-chosen")


def _by(result: Result) -> str:
    """The rules that had a hand in the result, so that a surprising one explains itself."""
    events = result.events
    last_draw = max((at for at, event in enumerate(events) if event.kind == "drew"), default=0)
    rules = dict.fromkeys(e.rule for e in events[last_draw:] if e.rule and e.kind in _SHAPING)
    return f" ({', '.join(rules)})" if rules else ""


def _ending(result: Result) -> str:
    tags = "".join(f", {tag}" for tag in sorted(result.tags))
    if result.offers:
        choices = " / ".join(
            offer.label if offer.player == result.player else f"{offer.player}: {offer.label}"
            for offer in result.offers
        )
        return f"{tags} so far. Waiting: {choices}"
    return f"{tags}." + "".join(_moved(event) for event in result.events if event.kind == "moved")


def _moved(event: Event) -> str:
    count = len(event.cards)
    cards = _spaced(event.cards) if count <= _MOST_CARDS_NAMED else f"{count} cards"
    return f" Moved {cards} to {event.to_pile} ({event.rule})."


def _spaced(things: Iterable[object]) -> str:
    return " ".join(map(str, things))
