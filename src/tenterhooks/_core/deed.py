"""A Deed: something that a rule lets a player do between pulls and rolls.

A deed may cost a card, as an offer does. It moves no turn, and calls none of the hooks of a pull or
a roll. But its rule may make pulls and rolls, and those do.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Literal

import attrs

from .. import _checks as checks
from .._player import as_plain_text
from .._view.viewer import HOST
from ..data import DeedData
from ..errors import InputTypeError, NotOpenError
from .action import Action, Request, Step
from .events import Event
from .offer import Offer
from .play import Play
from .pull import Pull
from .result import Result, required
from .roll import Roll


@attrs.define(repr=False, weakref_slot=False)
class DeedAction(Action):
    """The steps of a deed."""

    kind: ClassVar[str] = "deed"

    # The pulls and rolls that it has made. While one of them waits, that one is the last.
    results: tuple[Action, ...] = ()

    def open_deeds(self, play: Play) -> list[Offer]:
        offers = self.affordable_offers(play, "offer_deed")
        return [self.with_player(offer) for offer in offers if offer.player in (None, self.player)]

    def begin(self, play: Play) -> Step:
        """1. Check that the deed is open to this player or, if the call names none, to the host."""
        name, named = self.call.name, self.call.player
        own = () if named == HOST else self.open_deeds(play)
        self.chosen = next((offer for offer in own if offer.name == name), None)
        if self.chosen is None and named in (None, HOST):
            self.chosen = next((offer for offer in host_deeds(play) if offer.name == name), None)
            if self.chosen is not None:
                self.player = HOST
        if self.chosen is None:
            player = str(named or self.player)
            is_hosts = named == HOST or (named is None and host_deeds(play))
            whom = "" if is_hosts else f" to {checks.person(player)}"
            raise NotOpenError(f'"{name}" is not open{whom} now.', player=player)
        return DeedAction.do

    def do(self, play: Play) -> Step:
        """2. Pay for the deed. Then the rule that offered it acts, or refuses."""
        offer, self.chosen = required(self.chosen, "The deed"), None
        play.record("chose", offer.rule, value=offer.name)
        self.pay(play, offer)
        play.act("do_deed", self, only=[offer.rule], offer=offer)
        return DeedAction.stand

    def result(self) -> Deed:
        return Deed._of(self)


@attrs.define(repr=False, weakref_slot=False)
class Correction(DeedAction):
    """The log's record of a change by the host, such as a reset. It has no player and no steps."""


def host_deeds(play: Play) -> list[Offer]:
    """List the deeds that rules offer to the host. A hook is only ever asked about a player."""
    trials = (DeedAction(Request(kind="deed"), player) for player in play.players)
    offers = (offer for trial in trials for offer in trial.affordable_offers(play, "offer_deed"))
    return list({offer.name: offer for offer in offers if offer.player == HOST}.values())


class Deed(Result):
    """The result of a deed, or of a host's correction, which has no player.

    While it is :attr:`pending`, its :attr:`prompt` and :attr:`offers` show whatever waits, whether
    that is its own choice or one of its :attr:`results`.
    """

    __slots__ = ()
    _action: DeedAction
    _HOW_TO_MAKE = 'table.do("its-name")'

    @property
    def kind(self) -> Literal["deed"]:
        """``"deed"``."""
        return "deed"

    @property
    def name(self) -> str:
        """The deed's name. A correction has the name of its method, such as ``"change-rules"``."""
        return self._action.call.name

    @property
    def results(self) -> tuple[Pull | Roll, ...]:
        """The pulls and rolls that it has made so far. The last may be pending."""
        return tuple(action.result() for action in self._action.results)

    def to_dict(self) -> DeedData:
        """The deed as :ref:`plain JSON data <result-format>`."""
        return as_plain_text(self._data())

    def _data(self) -> DeedData:
        return {
            "kind": "deed",
            "name": self.name,
            "player": self.player,
            "correction": isinstance(self._action, Correction),
            "results": [result._data() for result in self.results],
            **super()._data(),
        }

    def __bool__(self) -> bool:
        if self._shown_as == "pending":
            return True
        raise InputTypeError("A deed is neither true nor false: read its tags or reports.")


if TYPE_CHECKING:

    class AnyResult(Pull, Roll, Deed):  # type: ignore[misc]
        """A result of a kind that only the caller knows.

        To a type checker it passes for each kind, and has only the attributes that some kind has.
        """

        kind: Any
        to_dict: Any

else:
    AnyResult = Pull | Roll | Deed


def made_in(action: Action) -> tuple[Action, ...]:
    """Return the pulls and rolls of a deed. Other actions have none."""
    return action.results if isinstance(action, DeedAction) else ()


def every_event(action: Action) -> list[Event]:
    """List an action's events, and then those of any pulls and rolls that it has made."""
    return [event for part in (action, *made_in(action)) for event in part.events]


def innermost(waiting: Action) -> Action:
    """Return the action that the offers are on: a deed's pull or roll, if that is what waits."""
    results = made_in(waiting)
    return results[-1] if results and results[-1].offers else waiting
