"""A choice that a rule puts to a player."""

from __future__ import annotations

import attrs

from .. import _checks as checks
from .._errors import InputError, InputTypeError, StaleOfferError
from .cards import Verdict
from .dice import Outcome


@attrs.frozen
class Offer:
    """A choice that a rule puts to a player. The result waits until it is taken or declined.

    Taking it spends a card from the pile ``spend``, if there is one, then runs ``offer_taken``.
    Then the pull is drawn again if ``redraw`` is true, or the result ``becomes`` what it says.
    A rule that makes one ``player`` several offers at once gives each its own ``name``.

    A deed that is open is an offer too, with only a label, a name and a cost.
    """

    #: What the player reads, such as a button's text.
    label: str
    #: What programs call it. By default, the name of its rule.
    name: str = attrs.field(default="", kw_only=True)
    #: Who chooses. By default, whoever pulls or rolls.
    player: str | None = attrs.field(default=None, kw_only=True)
    #: A pile from which taking it spends one card. While that pile is empty it is not offered.
    spend: str | None = attrs.field(default=None, kw_only=True)
    #: On a pull: taking it draws a new card.
    redraw: bool = attrs.field(default=False, kw_only=True)
    #: The verdict or outcome that taking it gives, until the next card or throw.
    becomes: Verdict | Outcome | None = attrs.field(default=None, kw_only=True)
    #: The name of the rule that made it. The engine fills this in.
    rule: str = attrs.field(default="", init=False)
    #: Short ASCII text that is good for this wait only. The table fills this in.
    id: str = attrs.field(default="", init=False, eq=False)


_FIELDS = tuple(field.name for field in attrs.fields(Offer))
_SLOTS = [(name, vars(Offer)[name].__set__) for name in _FIELDS]


def filled_in(offer: Offer, **changes: object) -> Offer:
    """A copy with the fields that the engine fills in."""
    copy = object.__new__(Offer)
    for name, put in _SLOTS:
        put(copy, changes[name] if name in changes else getattr(offer, name))
    return copy


def find_offer(choice: object, offers: tuple[Offer, ...], by: str | None = None) -> int:
    """The place of an offer, given itself, its name or its id. Of namesakes, ``by`` gets theirs."""
    if isinstance(choice, Offer):
        found = [at for at, offer in enumerate(offers) if (offer, offer.id) == (choice, choice.id)]
    elif isinstance(choice, str):
        found = [at for at, offer in enumerate(offers) if choice in (offer.name, offer.id)]
    else:
        raise InputTypeError(
            f"A choice must be an Offer, its name or its id, not {checks.show(choice)}."
        )
    if by is not None:
        found = [at for at in found if offers[at].player in (by, None)] or found[:1]
    if len(found) > 1:
        raise InputError(
            f'{len(found)} offers are called "{choice}".', advice="Give the Offer or its id."
        )
    if found:
        return found[0]
    what = checks.show(choice.name if isinstance(choice, Offer) else choice)
    what = f"This {what} offer" if isinstance(choice, Offer) else f"The offer {what}"
    if not offers:
        raise StaleOfferError(f"{what} is not open: no result is waiting.")
    names = checks.listed(dict.fromkeys(offer.name for offer in offers), "or")
    raise StaleOfferError(f"{what} is not open. The result that waits now offers {names}.")
