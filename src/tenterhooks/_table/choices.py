"""Finds the offer that someone means, and checks that they may take it or stand."""

from __future__ import annotations

from .. import _checks as checks
from .._core.action import Action
from .._core.deed import innermost
from .._core.offer import Offer
from .._view.viewer import HOST
from .._view.wording import quoted_person
from ..errors import IllegalActionError, InputError, InputTypeError, StaleOfferError
from .position import Position


def find_offer(choice: object, offers: tuple[Offer, ...], by: str | None = None) -> int:
    """Return the index of an offer, given the offer itself, its name or its id.

    If several offers have that name, the one for the player ``by`` is chosen.
    """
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


def check_theirs(player: str | None, owner: str | None) -> None:
    """Refuse a player another's choice. The host, or a caller who names nobody, may make any."""
    if player not in (None, HOST) and owner not in (None, player):
        raise IllegalActionError(f"That choice is for {quoted_person(str(owner))}.", player=owner)


def may_stand(waiting: Action, now: Position) -> tuple[str, ...]:
    """List who may decline ordinary offers: whoever acts, and anyone who has one."""
    addressed = [offer.player for offer in waiting.offers]
    if set(addressed) == {None}:
        return now.turn.players
    # No player may decline an offer that is put to the host.
    acting = None if HOST in addressed else innermost(waiting).player
    return tuple(dict.fromkeys(filter(None, (acting, *addressed))))


def check_may_stand(player: str | None, waiting: Action, now: Position) -> None:
    if player not in may_stand(waiting, now):
        owners = [offer.player for offer in waiting.offers if offer.player]
        check_theirs(player, owners[0] if owners else HOST)
