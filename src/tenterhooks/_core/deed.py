"""A Deed: its one step, and its result."""

from __future__ import annotations

from typing import ClassVar, Literal, Self

import attrs

from .. import _checks as checks
from .._errors import InputTypeError, NotOpenError
from .action import Action, Step
from .call import Call
from .offer import Offer
from .play import Play
from .result import Names, Result, ResultData, pile_name, spaced
from .turn import Turn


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
            raise NotOpenError(f'"{name}" is not open to {checks.show(player)} now.', player=player)
        play.record("chose", offer.rule, value=name)
        self.pay(play, offer)
        play.rules.act(play, self, "do_deed", only=[offer.rule], offer=offer)
        return DeedAction.stand

    def stand(self, play: Play) -> None:
        """It stands at once."""
        self.remove_leavers(play)

    @classmethod
    def start(cls, call: Call, turn: Turn) -> Self:
        return cls(call, turn.named_or_next(call.player), dict(turn.deeds).get(call.name, 0) + 1)

    def luck(self, turn: Turn) -> str:
        return f"deed {self.call.name} {self.number}"

    def counted(self, turn: Turn) -> Turn:
        deeds = dict(turn.deeds) | {self.call.name: self.number}
        return turn._replace(deeds=tuple(sorted(deeds.items())))

    def result(self) -> Deed:
        return Deed(self)


class DeedData(ResultData):
    kind: Literal["deed"]
    name: str
    player: str | None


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
        return {"kind": "deed", "name": self.name, "player": self.player, **self._plain()}

    def __bool__(self) -> bool:
        raise InputTypeError("A deed is neither true nor false: read its tags or reports.")

    def _story(self, names: Names) -> str:
        if self.player is not None:
            return f"{names(self.player)} does {self.name}{self._asked(names)}{self._spent()}"
        if self.name == "reset":
            return "The host lays the table afresh"
        changes = [str(event) for event in self.events if event.kind.startswith("rule-")] or [
            f"moved {spaced(e.cards)} from {pile_name(e.from_pile or '', names)} "
            f"to {pile_name(e.to_pile or '', names)}"
            for e in self.events
        ]
        return f"The host {', '.join(changes) or 'changed nothing'}"

    def _aftermath(self, names: Names) -> str:
        # Set-up may deal cards face down, so a correction keeps that to its events.
        return "" if self.player is None else super()._aftermath(names)
