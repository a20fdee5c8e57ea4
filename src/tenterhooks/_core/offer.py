"""``Offer``: a choice that a rule puts to a player, such as spending an Ace to redraw."""

from __future__ import annotations

from typing import cast

import attrs

from ..data import OfferData
from .cards import Verdict
from .dice import Outcome


@attrs.frozen
class Offer:
    """A choice that a rule puts to a player. The result waits until it is taken or declined.

    Taking it spends a card from the pile ``spend``, if there is one, then runs ``offer_taken``.
    Then the pull is drawn again if ``redraw`` is true, or the result ``becomes`` what it says.
    A rule that makes one ``player`` several offers at once gives each its own ``name``.

    A deed that is open is an offer too, with only a label, a name and a cost, and perhaps
    ``player=HOST``. So is each answer to :meth:`Game.ask`.
    """

    #: What the player reads, such as a button's text.
    label: str
    #: What programs call it. By default, the name of its rule.
    name: str = attrs.field(default="", kw_only=True)
    #: Who chooses: a player, or :data:`HOST`. By default, whoever pulls or rolls.
    player: str | None = attrs.field(default=None, kw_only=True)
    #: A pile from which taking it spends one card. While that pile is empty it is not offered.
    spend: str | None = attrs.field(default=None, kw_only=True)
    #: On a pull: taking it draws a new card.
    redraw: bool = attrs.field(default=False, kw_only=True)
    #: The verdict or outcome that taking it gives, until the next card or throw.
    becomes: Verdict | Outcome | None = attrs.field(default=None, kw_only=True)
    #: The name of the rule that made it. The engine fills this in.
    rule: str = attrs.field(default="", init=False)
    #: Short ASCII text that identifies it while this result waits. The table fills this in.
    id: str = attrs.field(default="", init=False, eq=False)


def filled_in(offer: Offer, **changes: object) -> Offer:
    """Copy an offer with some fields changed, including those that only the engine may set."""
    copy = object.__new__(Offer)
    for field in attrs.fields(Offer):
        object.__setattr__(copy, field.name, changes.get(field.name, getattr(offer, field.name)))
    return copy


def offer_data(offer: Offer) -> OfferData:
    becomes = offer.becomes and offer.becomes.name.lower()
    return cast(OfferData, attrs.asdict(offer) | {"becomes": becomes})
