"""``Move``: a call or an answer, with all that decides which cards and dice it gets.

Luck after an undo follows one rule: the very move that was undone gets the same luck again, and
anything else gets luck that nobody has seen. For that, each move is played under a *salt*, which
is hashed with the seed. An undo gives the table a new salt, and keeps the old one for that move.
"""

from __future__ import annotations

from typing import NamedTuple

import attrs

from .._core.action import Action, Request
from .._core.cards import Card
from .._core.dice import Die
from ..data import RealKind

# What an offer is known by when its hook is run again: its rule, its name and its player.
OfferKey = tuple[str, str, str | None]
# The faces of real dice. A Die also says which type of die it is.
Faces = tuple[int | Die, ...]


@attrs.define
class Move:
    # The table's seed, salt and real setting, as they were when the move was made.
    seed: str
    salt: str = ""
    real: tuple[RealKind, ...] = ()
    # The offer that it takes. It is None for a call, and for standing.
    offer: OfferKey | None = None
    # The real cards or dice that the table was waiting for.
    entered: tuple[Card, ...] | Faces = ()
    # The real cards and dice that were given with it, before the table had asked for them.
    drew: tuple[Card, ...] = ()
    rolled: Faces | None = None
    # Whether, on a roll at a table without real dice, ``rolled`` has the rules' own dice too.
    has_rules_dice: bool = False

    @property
    def entered_cards(self) -> tuple[Card, ...]:
        return tuple(thing for thing in self.entered if isinstance(thing, Card))


class Played(NamedTuple):
    """What is kept of a move, so that it gets the same luck if it is undone and made again."""

    # Two moves are the very same if they have the same signature.
    signature: str
    salt: str


def call_signature(call: Request, player: str | None) -> str:
    """It leaves out a roll's pool, Cut and note, as those are what a host usually corrects."""
    return f"{call.kind} {call.name} {player!a} {call._options!a} {call.secret}"


def answer_signature(offer: OfferKey | None, entered: tuple[object, ...] = ()) -> str:
    return f"answer {offer!a} {entered!a}"


def offer_keys(action: Action) -> tuple[OfferKey, ...]:
    return tuple((offer.rule, offer.name, offer.player or action.player) for offer in action.offers)
