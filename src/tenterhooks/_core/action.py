"""What a pull, a roll and a deed have in common: offers, their cost, and unseating players.

An action is a small state machine. Its fields are all that it knows, and its methods are its
steps. Each step returns the next one, or None when the result waits for a choice or stands. Exact
odds merge equal games between steps, so where none could merge, a step just calls the next.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Literal

import attrs

from .. import _checks as checks
from .. import _limits as limits
from .._terms import OUT_OF_PLAY
from .._view.viewer import HOST
from ..errors import IllegalActionError, InputError, InputTypeError
from .cards import Card, Why
from .deck import own_pile
from .dice import Cut, Die, Pool, as_cut, as_pool
from .events import Event
from .needs import Needs
from .offer import Offer, filled_in
from .play import Play, checked_pile

Step = Callable[[Any, Play], Any]
Kind = Literal["pull", "roll", "deed"]
Options = tuple[tuple[str, Any], ...]
Reports = tuple[tuple[str, int], ...]

# By default, a card that is spent on an offer leaves play.
SPENT_PILE = OUT_OF_PLAY

_NO_POOL, _NO_CUT = as_pool(0), as_cut(0)


@attrs.frozen(kw_only=True, repr=False)
class Request:
    """What the host asked for. The public ``Call`` adds constructors and the notation."""

    #: ``"pull"``, ``"roll"`` or ``"deed"``.
    kind: Kind
    #: Who makes the call, or ``None`` if it names nobody.
    player: str | None = None
    #: The name of a deed.
    name: str = ""
    #: The pool of a roll.
    pool: Pool = _NO_POOL
    #: The Cut of a roll.
    cut: Cut = _NO_CUT
    #: The real card that was drawn, or several if a deed draws several.
    drew: Card | tuple[Card, ...] | None = None
    #: The real dice that were thrown.
    rolled: tuple[int | Die, ...] | None = None
    #: A note to keep with the result.
    note: str | None = None
    #: Whether only the host and its player see a roll or a deed.
    secret: bool = False
    _options: Options = ()

    @property
    def options(self) -> dict[str, Any]:
        """The options that it sets, for this call alone."""
        return dict(self._options)


def as_options(options: object) -> Options:
    if options is None:
        return ()
    if not isinstance(options, Mapping) or not all(isinstance(key, str) for key in options):
        raise InputTypeError(f"options must be a dict keyed by name, not {checks.show(options)}.")
    return tuple((key, _frozen(checks.small_option(options[key]))) for key in sorted(options))


def _frozen(value: object) -> object:
    if isinstance(value, list | tuple):
        return tuple(map(_frozen, value))
    return frozenset(value) if isinstance(value, set) else checks.plain_int(value)


def bare_request(call: Request) -> Request:
    """Return the call without its player or any typed-in cards and dice."""
    return attrs.evolve(call, player=None, drew=None, rolled=None)


@attrs.define(repr=False, weakref_slot=False)
class Action:
    """An action in progress. A plain ``Action`` stands for set-up, which has no steps."""

    kind: ClassVar[str] = "set-up"
    # The type of ``Offer.becomes`` for this kind of action, and whether an offer may redraw.
    becomes_type: ClassVar[type | None] = None
    can_redraw: ClassVar[bool] = False

    call: Request = attrs.field(eq=bare_request)
    player: str | None = None
    number: int = 0
    reports: Reports = ()
    tags: frozenset[str] = frozenset()
    taken: tuple[str, ...] = ()
    events: tuple[Event, ...] = ()
    # Fields with eq=False are working state, which is saved only while the action waits.
    offers: tuple[Offer, ...] = attrs.field(default=(), eq=False)
    prompt: str | None = attrs.field(default=None, eq=False)
    needs: Needs | None = attrs.field(default=None, eq=False)
    chosen: Offer | None = attrs.field(default=None, eq=False)
    leaving: tuple[str, ...] = attrs.field(default=(), eq=False)

    def begin(self, play: Play) -> Step | None:
        """The first step."""

    def take_offer(self, play: Play) -> Step | None:
        """The step after the player has chosen an offer."""

    def stand(self, play: Play) -> None:
        """The last step: the players whom rules have unseated leave, and rules act after that."""
        while self.leaving and (
            leaving := [player for player in play.players if player in self.leaving]
        ):
            for player in leaving:
                clear_seat(play, player)
                play.unseat(player)
            for player in leaving:
                play.act("after_unseat", self, player=player)

    def result(self) -> Any:
        """Return the read-only view of the action that a host is given."""

    def answer(self, index: int | None) -> Step:
        """Choose the waiting offer at an index, or decline them all. Return the next step."""
        if index is None:
            self.offers = ()
            return type(self).stand
        self.chosen = self.offers[index]
        return type(self).take_offer

    def affordable_offers(self, play: Play, hook: str) -> list[Offer]:
        return [
            offer
            for offers, _ in play.collect(hook, self)
            for offer in offers
            if offer.spend is None or play.piles.count(offer.spend)
        ]

    def make_offers(self, play: Play, hook: str) -> bool:
        """Open every offer that can be paid for and is not forbidden. Say if there are any."""
        if hook not in play.hooks:
            return False
        for offer in self.affordable_offers(play, hook):
            forbidden, rule = None, None
            if "forbid_offer" in play.hooks:
                forbidden, rule = play.query("forbid_offer", self, offer=self.with_player(offer))
            if forbidden:
                play.record("forbade", rule, value=offer.name)
            else:
                play.record("offered", offer.rule, value=offer.name)
                self.offers += (offer,)
        return bool(self.offers)

    def with_player(self, offer: Offer, id: str = "") -> Offer:
        """Fill in an offer's player. This is left until it is needed, to keep exact odds small."""
        return filled_in(offer, player=offer.player or self.player, id=id)

    def take_chosen(self, play: Play) -> Offer:
        """Pay for the chosen offer. Then its rule acts, and so do the rules that need that rule."""
        offer, self.chosen, self.offers = self.chosen, None, ()
        assert offer is not None
        self.taken += (offer.name,)
        other = offer.player if offer.player and offer.player != self.player else None
        play.record("chose", offer.rule, value=offer.name, player=other)
        self.pay(play, offer)
        if rules := play.hooks.get("offer_taken"):
            told = [rule for rule in rules if offer.rule in (rule, *play.declared(rule, "needs"))]
            play.act("offer_taken", self, only=told, offer=self.with_player(offer))
        return offer

    def pay(self, play: Play, offer: Offer) -> None:
        """Spend a card, if an offer costs one."""
        if offer.spend is None:
            return
        if (card := play.pick(offer.spend, None, offer.rule)) is None:
            fault = f'"{offer.name}" cannot be paid for: {checks.pile(offer.spend)} is empty.'
            raise IllegalActionError(fault, rule=offer.rule)
        play.record("spent", offer.rule, (card,), from_pile=offer.spend)
        self.place(play, card, Why.SPENT, offer.spend, default=SPENT_PILE)

    def place(self, play: Play, card: Card, why: Why, source: str, default: str) -> None:
        """Move a card to the pile that a rule names, or else to the default."""
        pile, rule = play.query("place_card", self, card=card, why=why)
        play.move(card, source, pile or default)
        play.record("placed", rule, (card,), from_pile=source, to_pile=pile or default)

    @classmethod
    def check_offer(cls, offer: Offer, play: Play) -> None:
        """Refuse an offer that makes no sense for this kind of action at this table."""
        checks.line(offer.label, "An offer's label")
        checks.slug(offer.name, "An offer's name")
        player = (
            offer.player
            if offer.player in (None, HOST)
            else checks.seated(offer.player, play.players)
        )
        spend = None if offer.spend is None else checked_pile(play, offer.spend)
        if (player, spend) != (offer.player, offer.spend):
            raise InputError("An offer must spell a player's name just as game.players does.")
        if checks.instance(offer.redraw, bool, "redraw", "True or False") and not cls.can_redraw:
            raise InputError(
                "Only a pull can be redrawn. To reroll, call game.reroll() in offer_taken."
            )
        if offer.becomes is None:
            return
        if cls.becomes_type is None:
            raise InputError(f"A {cls.kind} has no verdict or outcome, so it becomes nothing.")
        expected = f"a th.{cls.becomes_type.__name__}"
        checks.instance(offer.becomes, cls.becomes_type, f"On a {cls.kind}, becomes", expected)
        if offer.redraw:
            raise InputError("An offer cannot both redraw and say what the pull becomes.")


def clear_seat(play: Play, player: str) -> None:
    """Put a leaving player's own cards out of play."""
    for pile in play.piles.pack.rule_piles:
        play.move_random(limits.CARDS, own_pile(pile, player), OUT_OF_PLAY, None, None)
