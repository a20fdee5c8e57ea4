"""Choices that rules put to a player, on a pull or a roll alike."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

from . import checks, limits
from .cards import Verdict
from .dice import Outcome
from .errors import HookError, IllegalActionError, InputError

if TYPE_CHECKING:
    from .actions import Action
    from .piles import Pack
    from .play import Play


@attrs.frozen
class Offer:
    """A choice that a rule puts to a player. The result waits until it is taken or declined.

    Taking it spends a card from the pile ``spend``, if there is one, then runs ``offer_taken``.
    Then the pull is drawn again if ``redraw`` is true, or the result ``becomes`` what it says.
    A rule that makes one ``player`` several offers at once gives each its own ``name``.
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


def stamped(offer: Offer, **changes: object) -> Offer:
    """A copy with the fields that the engine fills in."""
    copy = object.__new__(Offer)
    for field in attrs.fields(Offer):
        object.__setattr__(copy, field.name, changes.get(field.name, getattr(offer, field.name)))
    return copy


def check_offer(offer: Offer, kind: str, pack: Pack, players: tuple[str, ...]) -> None:
    checks.line(offer.label, "An offer's label")
    checks.slug(offer.name, "An offer's name")
    player = None if offer.player is None else checks.seated(offer.player, players)
    spend = None if offer.spend is None else pack.pile(offer.spend, players)
    if (player, spend) != (offer.player, offer.spend):
        raise InputError("An offer must spell a player's name just as game.players does.")
    if checks.instance(offer.redraw, bool, "redraw", "True or False") and kind != "pull":
        raise InputError(
            "Only a pull can be redrawn. To reroll, call game.reroll() in offer_taken."
        )
    if offer.becomes is not None:
        result = Verdict if kind == "pull" else Outcome
        checks.instance(offer.becomes, result, f"On a {kind}, becomes", f"a th.{result.__name__}")
        if offer.redraw:
            raise InputError("An offer cannot both redraw and say what the pull becomes.")


def addressed(offer: Offer, action: Action, id: str = "") -> Offer:
    """The offer with its player filled in. Done late, so that odds need not tell seats apart."""
    return stamped(offer, player=offer.player or action.player, id=id)


def gather(play: Play, action: Action, hook: str) -> tuple[Offer, ...]:
    """The offers that are made, can be paid for and are not forbidden."""
    offers = []
    for offer in play.collect(hook):
        if offer.spend is not None and not play.piles.count(offer.spend):
            continue
        forbidden, rule = None, None
        if play.rules.hooks["forbid_offer"]:
            forbidden, rule = play.ask("forbid_offer", offer=addressed(offer, action))
        if forbidden:
            play.tell("forbade", rule, value=offer.name)
        else:
            play.tell("offered", offer.rule, value=offer.name)
            offers.append(offer)
    action.offers = tuple(offers)
    return action.offers


def take(play: Play, action: Action) -> Offer:
    """Pay for the chosen offer, and let the rules that know of it act."""
    offer, action.chosen, action.offers = action.chosen, None, ()
    assert offer is not None
    play.record_taken(action, offer)
    play.tell("chose", offer.rule, value=offer.name)
    if offer.spend is not None:
        card = play.pick(offer.spend, offer.rule)
        if card is None:
            raise IllegalActionError(
                f'"{offer.name}" cannot be paid for: "{offer.spend}" is empty.'
            )
        play.tell("spent", offer.rule, cards=(card,), from_pile=offer.spend)
        play.spend(card, offer.spend)
    if play.rules.hooks["offer_taken"]:
        play.act("offer_taken", addressed(offer, action))
    return offer


def endless(offer: Offer, kind: str) -> HookError:
    return HookError(
        f'"{offer.rule}" never stops in offer_on_{kind}: {limits.OFFERS_TAKEN} offers were taken '
        f"in one {kind}. Give the offer a cost, or stop making it once it is in {kind}.taken."
    )
