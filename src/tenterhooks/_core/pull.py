"""A Pull: its steps, how hooks see it, and its result."""

from __future__ import annotations

from typing import ClassVar, Literal, cast

import attrs

from .._data import PullData
from .._output import as_data
from .action import Action, InPlay, Step, known
from .cards import Card, Verdict
from .deck import DECK, WHY
from .play import Play
from .result import Result


@attrs.define(weakref_slot=False)
class PullAction(Action):
    kind: ClassVar[str] = "pull"
    becomes_a: ClassVar[type] = Verdict
    can_redraw: ClassVar[bool] = True
    always_has: ClassVar[tuple[str, ...]] = ("player", "card", "verdict")

    card: Card | None = None
    verdict: Verdict | None = None

    def begin(self, play: Play) -> Step:
        """Before the first draw, rules may act, or refuse the pull."""
        play.act("before_pull", self)
        return PullAction.draw

    def draw(self, play: Play) -> Step:
        """1. Draw a card..."""
        self.card = play.draw()
        return PullAction.judge_and_place

    def judge_and_place(self, play: Play) -> Step:
        """...and judge it. 2. Put it where it goes."""
        card = self.card
        assert card is not None
        play.record("drew", None, (card,), from_pile=DECK)
        verdict, rule = self.judge_card(play, card)
        self.verdict = verdict
        play.record("judged", rule, (card,), value=verdict.value)
        self.place(play, card, WHY[verdict], DECK)
        return PullAction.offer

    def offer(self, play: Play) -> Step | None:
        """3. If a rule offers a choice, wait for the player."""
        return None if self.make_offers(play, "offer_on_pull") else PullAction.stand

    def take_offer(self, play: Play) -> Step:
        """A redraw pays its cost, then returns to step 1."""
        taken = self.take_chosen(play)
        if taken.redraw:
            self.card = self.verdict = None
            return PullAction.draw
        if isinstance(taken.becomes, Verdict):
            self.verdict = taken.becomes
            play.record("judged", taken.rule, value=taken.becomes.value)
        return PullAction.offer

    def stand(self, play: Play) -> None:
        """4. The result stands. 5. Rules that act after a pull do so."""
        play.act("after_pull", self)
        self.remove_leavers(play)

    def result(self) -> Pull:
        return Pull(self)


class _Drawn(InPlay):
    """What hooks and hosts can both read of a pull."""

    __slots__ = ()

    @property
    def card(self) -> Card:
        """The card drawn last."""
        card: Card = known(self._action.card, "The card")
        return card

    @property
    def verdict(self) -> Verdict:
        """The verdict, once the card has been judged."""
        verdict: Verdict = known(self._action.verdict, "The verdict")
        return verdict

    @property
    def success(self) -> bool:
        """Whether the verdict is a success."""
        return self.verdict is Verdict.SUCCESS


class PullInPlay(_Drawn):
    """The ``pull`` that a hook is given. It is read-only, and shows the pull as it is now."""

    __slots__ = ()


class Pull(Result, _Drawn):
    """The result of a pull. ``str()`` is one line for a chat.

    While it is :attr:`pending`, :attr:`verdict` and :attr:`success` raise :class:`PendingError`.
    """

    __slots__ = ()

    @property
    def kind(self) -> Literal["pull"]:
        """``"pull"``."""
        return "pull"

    @property
    def player(self) -> str:
        """Who pulled."""
        return str(self._action.player)

    @property
    def verdict(self) -> Verdict:
        """Success or failure."""
        self._check_stands()
        return super().verdict

    def to_dict(self) -> PullData:
        """The pull as :ref:`plain JSON data <result-format>`."""
        return cast(PullData, as_data(self))
