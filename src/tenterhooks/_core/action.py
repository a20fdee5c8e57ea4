"""An action while it is under way: what a pull, a roll and a deed have in common."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, Literal

import attrs

from .. import _checks as checks
from .. import _limits as limits
from .._errors import IllegalActionError, InputError
from .cards import Card, Verdict, Why
from .deck import OUT_OF_PLAY, USUAL_PILE, own_pile, usual_verdict
from .dice import Cut, Die, Pool, as_cut, as_pool
from .events import NO_EVENTS, Events
from .offer import Offer, filled_in
from .play import Play, checked_pile

# A step is a method of an action. It returns the next, or None when the result waits or stands.
Step = Callable[[Any, Play], Any]

Options = tuple[tuple[str, Any], ...]

Kind = Literal["pull", "roll", "deed"]

_NO_POOL, _NO_CUT = as_pool(0), as_cut(0)


@attrs.frozen(kw_only=True, repr=False)
class Request:
    """What the host asked for. The public ``Call`` adds constructors and the notation."""

    #: ``"pull"``, ``"roll"`` or ``"deed"``.
    kind: Kind
    #: Who makes it, if it says.
    player: str | None = None
    #: The name of a deed.
    name: str = ""
    #: The pool of a roll.
    pool: Pool = _NO_POOL
    #: The Cut of a roll.
    cut: Cut = _NO_CUT
    #: The real card that was drawn.
    drew: Card | None = None
    #: The real dice that were thrown.
    rolled: tuple[int | Die, ...] | None = None
    #: Any words that go with it.
    note: str | None = None
    _options: Options = ()

    @property
    def options(self) -> dict[str, Any]:
        """The options that it sets, for this call alone."""
        return dict(self._options)


def without_luck(call: Request) -> Request:
    """A call without who it fell to and how its luck fell, which an action's fields hold."""
    return attrs.evolve(call, player=None, drew=None, rolled=None)


@attrs.define(weakref_slot=False)
class Action:
    """All that one step hands to the next. Each kind adds its own fields and steps."""

    kind: ClassVar[str] = "set-up"
    # What an offer may say that the result becomes, and whether it may redraw.
    becomes_a: ClassVar[type | None] = None
    can_redraw: ClassVar[bool] = False
    # The fields that are never None once it waits or stands.
    always_has: ClassVar[tuple[str, ...]] = ()

    call: Request = attrs.field(eq=without_luck)
    player: str | None = None
    number: int = 0
    tags: frozenset[str] = frozenset()
    taken: tuple[str, ...] = ()
    reports: tuple[tuple[str, int], ...] = ()
    events: Events = NO_EVENTS
    # Fields that are not compared matter only until the result stands.
    offers: tuple[Offer, ...] = attrs.field(default=(), eq=False)
    chosen: Offer | None = attrs.field(default=None, eq=False)
    leaving: tuple[str, ...] = attrs.field(default=(), eq=False)

    def result(self) -> Any:
        """What a table hands back for it."""
        raise NotImplementedError

    def begin(self, play: Play) -> Step | None:
        """The first step."""
        raise NotImplementedError

    def take_offer(self, play: Play) -> Step | None:
        """The step that follows the player's choice."""
        raise NotImplementedError

    def stand(self, play: Play) -> None:
        """The last step."""
        raise NotImplementedError

    def judge_card(self, play: Play, card: Card) -> tuple[Verdict, str | None]:
        """Whether a card succeeds, and the rule that says so."""
        verdict, rule = play.ask("judge_card", self, card=card)
        return verdict or usual_verdict(card, play.fail_on), rule

    def pile_for(self, play: Play, card: Card, why: Why) -> tuple[str, str | None]:
        """Where a card goes, and the rule that says so."""
        pile, rule = play.ask("place_card", self, card=card, why=why)
        return pile or USUAL_PILE[why], rule

    def place(self, play: Play, card: Card, why: Why, source: str) -> None:
        pile, rule = self.pile_for(play, card, why)
        play.move(card, source, pile)
        play.record("placed", rule, (card,), from_pile=source, to_pile=pile)

    def affordable_offers(self, play: Play, hook: str) -> list[Offer]:
        """The offers that are made and can be paid for."""
        return [
            offer
            for offers, _ in play.collect(hook, self)
            for offer in offers
            if offer.spend is None or play.piles.count(offer.spend)
        ]

    def make_offers(self, play: Play, hook: str) -> bool:
        """Open every offer that no rule forbids, and say whether there is one."""
        if hook not in play.hooks:
            return False
        offers = []
        for offer in self.affordable_offers(play, hook):
            forbidden, rule = None, None
            if "forbid_offer" in play.hooks:
                given = self.with_player(offer)
                forbidden, rule = play.ask("forbid_offer", self, offer=given)
            if forbidden:
                play.record("forbade", rule, value=offer.name)
            else:
                play.record("offered", offer.rule, value=offer.name)
                offers.append(offer)
        self.offers = tuple(offers)
        return bool(offers)

    def with_player(self, offer: Offer, id: str = "") -> Offer:
        """The offer with its player filled in. Done late, so odds need not tell seats apart."""
        return filled_in(offer, player=offer.player or self.player, id=id)

    def answer(self, place: int | None) -> Step:
        """Choose one of the waiting offers or, with None, none. Gives the step that follows."""
        if place is None:
            self.offers = ()
            return type(self).stand
        self.chosen = self.offers[place]
        return type(self).take_offer

    def take_chosen(self, play: Play) -> Offer:
        """Pay for the chosen offer, and let the rules that know of it act."""
        offer, self.chosen, self.offers = self.chosen, None, ()
        assert offer is not None
        self.taken += (offer.name,)
        play.record("chose", offer.rule, value=offer.name)
        self.pay(play, offer)
        if rules := play.hooks.get("offer_taken"):
            knowing = [
                rule for rule in rules if offer.rule in (rule, *play.declared(rule, "needs"))
            ]
            play.act("offer_taken", self, only=knowing, offer=self.with_player(offer))
        return offer

    def pay(self, play: Play, offer: Offer) -> None:
        if offer.spend is None:
            return
        if (card := play.pick(offer.spend, None, offer.rule)) is None:
            fault = f'"{offer.name}" cannot be paid for: "{offer.spend}" is empty.'
            raise IllegalActionError(fault, rule=offer.rule)
        play.record("spent", offer.rule, (card,), from_pile=offer.spend)
        self.place(play, card, Why.SPENT, offer.spend)

    def remove_leavers(self, play: Play) -> None:
        """Whoever was unseated leaves, now that every rule has acted."""
        for player in self.leaving:
            clear_seat(play, player)

    @classmethod
    def check_offer(cls, offer: Offer, play: Play) -> None:
        checks.line(offer.label, "An offer's label")
        checks.slug(offer.name, "An offer's name")
        player = None if offer.player is None else checks.seated(offer.player, play.players)
        spend = None if offer.spend is None else checked_pile(play, offer.spend)
        if (player, spend) != (offer.player, offer.spend):
            raise InputError("An offer must spell a player's name just as game.players does.")
        if checks.instance(offer.redraw, bool, "redraw", "True or False") and not cls.can_redraw:
            raise InputError(
                "Only a pull can be redrawn. To reroll, call game.reroll() in offer_taken."
            )
        if offer.becomes is None:
            return
        if cls.becomes_a is None:
            raise InputError(f"A {cls.kind} has no verdict or outcome, so it becomes nothing.")
        expected = f"a th.{cls.becomes_a.__name__}"
        checks.instance(offer.becomes, cls.becomes_a, f"On a {cls.kind}, becomes", expected)
        if offer.redraw:
            raise InputError("An offer cannot both redraw and say what the pull becomes.")


def clear_seat(play: Play, player: str) -> None:
    """A leaver's own cards leave play, and what rules kept for them is forgotten."""
    for pile in play.piles.pack.rule_piles:
        play.move_random(limits.CARDS, own_pile(pile, player), OUT_OF_PLAY, None, None)
    play.forget(player)


class InPlay:
    """An action as hooks and hosts see it."""

    __slots__ = ("_action",)

    def __init__(self, action: Any) -> None:
        self._action: Any = action

    @property
    def player(self) -> str | None:
        """Whose it is. A roll may be nobody's."""
        player: str | None = self._action.player
        return player

    @property
    def number(self) -> int:
        """1 for the first of its kind. Pulls, rolls and each deed are counted apart."""
        number: int = self._action.number
        return number

    @property
    def tags(self) -> frozenset[str]:
        """What the rules have tagged it with."""
        return frozenset(self._action.tags)

    @property
    def taken(self) -> tuple[str, ...]:
        """The names of the offers that were taken, in order."""
        return tuple(self._action.taken)


def known(value: Any, what: str) -> Any:
    if value is None:
        raise IllegalActionError(f"{what} is not known yet at this step.")
    return value
