"""A Deed: its one step, and its result."""

from __future__ import annotations

from typing import ClassVar, Literal, cast

import attrs

from .. import _checks as checks
from .._data import DeedData
from .._errors import InputTypeError, not_open
from .._output import as_data
from .action import Action, Step
from .offer import Offer
from .play import Play
from .result import Result


@attrs.define(weakref_slot=False)
class DeedAction(Action):
    """A deed that a rule offers or, with no player, a correction by the host."""

    kind: ClassVar[str] = "deed"

    def open_deeds(self, play: Play) -> list[Offer]:
        offers = self.affordable_offers(play, "offer_deed")
        return [self.with_player(offer) for offer in offers if offer.player in (None, self.player)]

    def begin(self, play: Play) -> Step:
        """If the deed is open, pay for it. The rule that offered it acts."""
        name, player = self.call.name, self.player
        offer = next((offer for offer in self.open_deeds(play) if offer.name == name), None)
        if offer is None:
            raise not_open(f'"{name}" is not open to {checks.show(player)} now.', player=player)
        play.record("chose", offer.rule, value=name)
        self.pay(play, offer)
        play.act("do_deed", self, only=[offer.rule], offer=offer)
        return DeedAction.stand

    def stand(self, play: Play) -> None:
        """It stands at once."""
        self.remove_leavers(play)

    def result(self) -> Deed:
        return Deed(self)


class Deed(Result):
    """The result of a deed, or of a host's correction, which is nobody's. It never waits."""

    __slots__ = ()

    @property
    def kind(self) -> Literal["deed"]:
        """``"deed"``."""
        return "deed"

    @property
    def name(self) -> str:
        """The deed's name. A correction is ``"move"``, ``"reset"`` or ``"change-rules"``."""
        return str(self._action.call.name)

    def to_dict(self) -> DeedData:
        """The deed as :ref:`plain JSON data <result-format>`."""
        return cast(DeedData, as_data(self))

    def __bool__(self) -> bool:
        raise InputTypeError("A deed is neither true nor false: read its tags or reports.")
