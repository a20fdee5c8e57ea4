"""Reading the pulls and rolls in a save."""

from __future__ import annotations

import functools
from itertools import chain
from typing import Any

from .._core import checks, limits
from .._core.actions import Action, PullAction, RollAction, Ruling, split_by_cut
from .._core.cards import Verdict
from .._core.dice import Cut, Die, Outcome, Pool, Shape, faces_of, in_hand, shape_of
from .._core.errors import InputError
from .._core.events import FIELDS, KINDS, Notes
from .._core.offers import Offer, check_offer, stamped
from .._core.ruleset import RuleSet
from .fields import (
    an_object,
    anything,
    each,
    fields,
    line,
    number,
    one_of,
    optional,
    slug,
    within,
)
from .position import Waiting
from .results import Pull, Roll

_VERDICTS = {verdict.value: verdict for verdict in Verdict}
_OUTCOMES = {outcome.name.lower(): outcome for outcome in Outcome}
_MOST_EVENTS = (limits.EVENTS + 2 * limits.OFFERS_AT_ONCE) * limits.OFFERS_TAKEN


class ResultReader:
    def __init__(self, rules: RuleSet) -> None:
        self._pack = rules.pack
        self.card = one_of({str(card): card for card in rules.pack.cards})
        self.rule = one_of({name: name for name in rules.by_name})
        dice = each(_die, limits.DICE_WITH_RULES)
        self._details = {
            "kind": one_of({kind: kind for kind in KINDS}),
            "rule": optional(self.rule),
            "cards": each(self.card, limits.CARDS),
            "dice": dice,
            "from_pile": _pile,
            "to_pile": _pile,
            "value": lambda value: (number(-(2**53)) if isinstance(value, int) else line)(value),
        }
        shared = {
            "kind": anything,
            "number": number(1),
            "tags": each(slug, limits.EVENTS),
            "taken": each(slug, limits.OFFERS_TAKEN),
            "offers": each(self._offer, _MOST_EVENTS),
            "events": each(self._event, _MOST_EVENTS),
        }
        verdict, outcome = optional(one_of(_VERDICTS)), optional(one_of(_OUTCOMES))
        self._readers = {
            "pull": shared
            | {"player": line, "card": self.card, "verdict": verdict, "provisional": verdict},
            "roll": shared
            | {"player": optional(line), "outcome": outcome, "provisional": outcome}
            | {"pool": _pool, "cut": number(0), "asked_cut": number(0, limits.CUT)}
            | {"cut_reasons": each(line, limits.CUT)}
            | {"kept": dice, "removed": dice, "deciding": optional(_die)},
        }

    def stood(self, data: object) -> Pull | Roll:
        return self._result(data, waits=False)

    def waiting(self, data: object, players: tuple[str, ...]) -> Waiting:
        given = dict(an_object(data))
        in_play = given.pop("in_play", None) if given.get("kind") == "roll" else None
        result = self._result(given, waits=True)
        if result.player not in (None, *players):
            raise InputError(f"{checks.show(result.player)} is not at the table.")
        for offer in result.offers:
            check_offer(offer, result._kind, self._pack, players)
        action: Action
        if isinstance(result, Pull):
            action = PullAction(result.player, result.number, result.card, result._verdict)
        else:
            action = within("in_play", functools.partial(self._roll_in_play, result), in_play)
        action.tags, action.taken, action.offers = result.tags, result.taken, result.offers
        return Waiting(action, result)

    def _result(self, data: object, *, waits: bool) -> Pull | Roll:
        readers = within("kind", one_of(self._readers), an_object(data).get("kind"))
        read = fields(data, readers)
        is_pull = read.pop("kind") == "pull"
        key = "verdict" if is_pull else "outcome"
        provisional = read.pop("provisional")
        if [bool(read["offers"]), provisional is not None, read[key] is None] != [waits] * 3:
            raise InputError(f"This result should {'wait' if waits else 'stand'}, and does not.")
        read |= {key: read[key] or provisional, "tags": frozenset(read["tags"])}
        read["notes"] = tuple(chain.from_iterable(read.pop("events")))
        return Pull(**read) if is_pull else Roll(**read)

    def _roll_in_play(self, roll: Roll, data: object) -> RollAction:
        ruling = optional(
            lambda data: Ruling(**fields(data, {"outcome": one_of(_OUTCOMES), "rule": self.rule}))
        )
        read = fields(
            data,
            {
                "pool": each(_shape, limits.DICE_WITH_RULES),
                "cut": number(-(2**53)),
                "at_best": ruling,
                "becomes": ruling,
            },
        )
        cut = Cut(roll.asked_cut, reasons=roll.cut_reasons)
        action = RollAction(roll.player, roll.number, roll.pool, cut, **read)
        action.dice, action.deciding = tuple(sorted(roll.dice)), roll.deciding
        action.outcome, action.unthrown = roll._outcome, () if roll.dice else action.pool
        if (
            split_by_cut(action) != (roll.kept, roll.removed)
            or in_hand([*map(shape_of, roll.dice), *action.unthrown]) != action.pool
            or roll.deciding not in (roll.kept or [None])
        ):
            raise InputError("The dice do not match the pool and the Cut.")
        return action

    def _event(self, data: object) -> Notes:
        present = {"kind", "rule", *an_object(data)}
        details = fields(data, {key: read for key, read in self._details.items() if key in present})
        return tuple(map(({"cards": (), "dice": ()} | details).get, FIELDS))

    def _offer(self, data: object) -> Offer:
        becomes = optional(one_of({**_VERDICTS, **_OUTCOMES}))
        checked_later = dict.fromkeys(("label", "name", "player", "spend", "redraw"), anything)
        read = fields(data, checked_later | {"becomes": becomes, "rule": self.rule, "id": line})
        return stamped(Offer(""), **read)


def _pile(data: object) -> str:
    # Not checked against the seats: its owner may have left since.
    shared, colon, player = checks.instance(data, str, "It", "a pile's name").partition(":")
    return slug(shared) + colon + (colon and line(player))


_POOL = dict.fromkeys(("reputation", "skill", "advantage", "extra"), anything)
_SHAPE = dict.fromkeys(Shape._fields, anything)


def _pool(data: object) -> Pool:
    return Pool(**fields(data, _POOL))


def _shape(data: object) -> Shape:
    return Shape.checked(**fields(data, _SHAPE))


def _die(data: Any) -> Die:
    read = fields(data, _SHAPE | {"face": anything})
    shape = Shape.checked(read["sides"], read["label"])
    return faces_of(shape)[checks.whole(read["face"], "Its face", 1, shape.sides) - 1]
