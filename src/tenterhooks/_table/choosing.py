"""Which of the open offers a caller means."""

from __future__ import annotations

from .._core import checks
from .._core.errors import InputError, InputTypeError, StaleOfferError
from .._core.offers import Offer


def find_offer(choice: object, offers: tuple[Offer, ...]) -> int:
    """The place of an offer, given itself, its name or its id."""
    if isinstance(choice, Offer):
        found = [at for at, offer in enumerate(offers) if (offer, offer.id) == (choice, choice.id)]
        what = f"This {checks.show(choice.name)} offer"
    elif isinstance(choice, str):
        found = [at for at, offer in enumerate(offers) if choice in (offer.name, offer.id)]
        what = f"The offer {checks.show(choice)}"
        if len(found) > 1:
            raise InputError(
                f'{len(found)} offers are called "{choice}". Give the Offer or its id.'
            )
    else:
        raise InputTypeError(
            f"A choice must be an Offer, its name or its id, not {checks.show(choice)}."
        )
    if found:
        return found[0]
    if not offers:
        raise StaleOfferError(f"{what} is not open: no result is waiting.")
    names = checks.listed(dict.fromkeys(offer.name for offer in offers), "or")
    raise StaleOfferError(f"{what} is not open. The result that waits now offers {names}.")
