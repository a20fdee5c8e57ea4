"""Checks on what rules answer. Each takes the answer, the play, the action and the rule."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, TypeVar

from .. import _checks as checks
from .. import _limits as limits
from .._errors import InputError, InputTypeError
from .action import Action
from .cards import Card
from .declaration import Declaration
from .dice import Die, apply_cut
from .offer import Offer, filled_in
from .play import Play
from .roll import RollAction

T = TypeVar("T")


def a(*kinds: type) -> Callable[..., object]:
    expected = f"a {', '.join(f'th.{kind.__name__}' for kind in kinds)} or None"
    any_of: Any = kinds
    return lambda answer, *_: checks.instance(answer, any_of, "Its answer", expected)


def nothing(answer: object, *_: object) -> None:
    raise InputTypeError(
        f"An effect acts through game and returns None, not {checks.show(answer)}."
    )


def yes_or_no(answer: object, *_: object) -> bool:
    return checks.instance(answer, bool, "Its answer", "True, False or None")


def steps(answer: object, *_: object) -> int:
    return checks.whole(answer, "Its answer", -limits.REPORT, limits.REPORT)


def cards(answer: object, *_: object) -> list[Card]:
    return _one_or_more(answer, Card, limits.CARDS)


def pile(answer: object, play: Play, *_: object) -> str:
    return play.piles.pack.pile(answer, play.players)


def early_cut(answer: object, play: Play, roll: RollAction, rule: Declaration) -> int:
    return checks.whole(answer, "Its answer", 0, roll.cut)


def kept_die(answer: object, play: Play, roll: RollAction, rule: Declaration) -> Die:
    die = checks.instance(answer, Die, "Its answer", "one of roll.kept or None")
    if die not in apply_cut(tuple(roll.dice), roll.cut)[0]:
        raise InputError(f"Its answer must be one of roll.kept, and {die} is not.")
    return die


def offers(answer: object, play: Play, action: Action, rule: Declaration) -> list[Offer]:
    checked: list[Offer] = []
    for made in _one_or_more(answer, Offer, limits.OFFERS_AT_ONCE):
        offer = filled_in(made, name=made.name or rule.name, rule=rule.name, id="")
        action.check_offer(offer, play.piles.pack, play.players)
        if any((other.name, other.player) == (offer.name, offer.player) for other in checked):
            raise InputError(f'Two of its offers are called "{offer.name}". Give each a name=.')
        checked.append(offer)
    return checked


def deeds(answer: object, play: Play, action: Action, rule: Declaration) -> list[Offer]:
    checked = offers(answer, play, action, rule)
    for offer in checked:
        if offer.name not in (rule.name, *rule.deeds):
            raise InputError(f'The deed "{offer.name}" is not in its @th.rule(..., deeds=[...]).')
    return checked


def _one_or_more(answer: Any, kind: type[T], most: int) -> list[T]:
    several = isinstance(answer, Iterable) and not isinstance(answer, str)
    items = list(islice(answer, most + 1)) if several else [answer]
    if len(items) > most:
        raise InputError(f"Its answer has more than {most} items.")
    expected = f"a th.{kind.__name__}, a list of them or None"
    return [checks.instance(item, kind, "Its answer", expected) for item in items]
