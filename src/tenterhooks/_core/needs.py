"""``Needs``: the real cards or dice that a result waits for."""

from __future__ import annotations

from itertools import groupby

import attrs

from .. import _checks as checks
from ..data import NeedsData, RealKind
from .cards import Card
from .dice import DieType


@attrs.frozen
class Needs:
    """The real cards or dice that a result waits for. Give them to :meth:`Table.enter`."""

    #: How many cards to take from the deck. It is 0 if dice are needed.
    cards: int = 0
    #: The cards that they may be. Pass over any other, and shuffle it back.
    among: tuple[Card, ...] = ()
    #: The dice to throw, in the order to enter them. Each has ``sides`` and a ``label``.
    dice: tuple[DieType, ...] = ()


def kind_needed(needs: Needs) -> RealKind:
    return "cards" if needs.cards else "dice"


def describe_needs(needs: Needs) -> str:
    """Say what is needed, such as "a card" or "4 d6, then 1 thorn d8"."""
    if needs.cards:
        return "a card" if needs.cards == 1 else checks.counted(needs.cards, "card")
    return ", then ".join(f"{len(list(run))} {die_type}" for die_type, run in groupby(needs.dice))


def needs_data(needs: Needs) -> NeedsData:
    return {
        "cards": needs.cards,
        "among": list(map(str, needs.among)),
        "dice": [{"sides": die.sides, "label": die.label} for die in needs.dice],
    }
