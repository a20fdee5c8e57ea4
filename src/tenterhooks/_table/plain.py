"""Results as plain JSON data. Saves hold them in the same form."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import attrs

from .._core.events import each_note

if TYPE_CHECKING:
    from .._core.dice import Die
    from .._core.offers import Offer
    from .results import Pull, Result, Roll


def pull(pull: Pull) -> dict[str, Any]:
    return _result(pull, "verdict", pull._verdict.value, card=str(pull.card))


def roll(roll: Roll) -> dict[str, Any]:
    return _result(
        roll,
        "outcome",
        roll._outcome.name.lower(),
        pool=attrs.asdict(roll.pool, recurse=False),
        cut=roll.cut,
        asked_cut=roll.asked_cut,
        cut_reasons=list(roll.cut_reasons),
        kept=_dice(roll.kept),
        removed=_dice(roll.removed),
        deciding=roll.deciding and _die(roll.deciding),
    )


def _result(result: Result, key: str, value: str, **own: object) -> dict[str, Any]:
    return {
        "kind": result._kind,
        "number": result.number,
        "player": result.player,
        **own,
        # As with the objects, what waits cannot be mistaken for what stands.
        key: None if result.pending else value,
        "provisional": value if result.pending else None,
        "tags": sorted(result.tags),
        "taken": list(result.taken),
        "offers": [_offer(offer) for offer in result.offers],
        "events": [_event(note) for note in each_note(result._notes)],
    }


def _offer(offer: Offer) -> dict[str, Any]:
    return attrs.asdict(offer) | {"becomes": offer.becomes and offer.becomes.name.lower()}


def _event(note: dict[str, Any]) -> dict[str, Any]:
    note["cards"], note["dice"] = list(map(str, note["cards"])), _dice(note["dice"])
    return {key: value for key, value in note.items() if value or value == 0 or key == "rule"}


def _dice(dice: Iterable[Die]) -> list[dict[str, Any]]:
    return [_die(die) for die in dice]


def _die(die: Die) -> dict[str, Any]:
    return {"face": die.face, "sides": die.sides, "label": die.label}
