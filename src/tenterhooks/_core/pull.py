"""A Pull: one card drawn from the deck, in place of a block pulled from the tower.

By default, a card of rank 2 up to ``fail_on`` fails and any other card succeeds. A success is
discarded and a failure goes back into the deck, so the deck slowly turns against the players.
A card that is spent on an offer leaves play. Rules can change each of these through hooks.
"""

from __future__ import annotations

from typing import ClassVar, Literal

import attrs

from .._player import as_plain_text
from .._terms import DECK, DISCARDS
from ..data import PullData
from .action import SPENT_PILE, Action, Step
from .cards import Card, Verdict, Why
from .play import Play
from .result import ActionView, Result, required

WHY = {Verdict.SUCCESS: Why.SUCCEEDED, Verdict.FAILURE: Why.FAILED}
DEFAULT_PILE = {Why.SUCCEEDED: DISCARDS, Why.FAILED: DECK, Why.SPENT: SPENT_PILE}


def judge_card(play: Play, action: Action, card: Card) -> tuple[Verdict, str | None]:
    """Return a card's verdict, and the rule that gave it or None for the default."""
    verdict, rule = play.query("judge_card", action, card=card)
    return verdict or (Verdict.FAILURE if card.rank <= play.fail_on else Verdict.SUCCESS), rule


@attrs.define(repr=False, weakref_slot=False)
class PullAction(Action):
    """The steps of a pull, in the order that they run."""

    kind: ClassVar[str] = "pull"
    becomes_type: ClassVar[type] = Verdict
    can_redraw: ClassVar[bool] = True

    card: Card | None = None
    verdict: Verdict | None = None

    def begin(self, play: Play) -> Step:
        """Before the first draw, rules may act, or refuse the pull."""
        play.act("before_pull", self)
        return PullAction.draw

    def draw(self, play: Play) -> Step:
        """1. Draw a card. Each card of the deck is as likely as any other."""
        self.card = play.draw()
        return PullAction.judge_and_place

    def judge_and_place(self, play: Play) -> Step:
        """2. Judge the card and put it where it goes. A failure is back before any redraw."""
        card = required(self.card, "The card")
        play.record("drew", None, (card,), from_pile=DECK)
        verdict, rule = judge_card(play, self, card)
        self.verdict = verdict
        play.record("judged", rule, (card,), value=verdict.value)
        self.place(play, card, WHY[verdict], DECK, default=DEFAULT_PILE[WHY[verdict]])
        return PullAction.offer

    def offer(self, play: Play) -> Step | None:
        """3. If a rule offers a choice, wait for the player to take it or to stand."""
        return None if self.make_offers(play, "offer_on_pull") else PullAction.stand

    def take_offer(self, play: Play) -> Step:
        """Pay for the chosen offer. A redraw returns to step 1, and any other offer to step 3."""
        taken = self.take_chosen(play)
        if taken.redraw:
            self.card = self.verdict = None
            return PullAction.draw
        if isinstance(taken.becomes, Verdict):
            self.verdict = taken.becomes
            play.record("judged", taken.rule, value=taken.becomes.value)
        return PullAction.offer

    def stand(self, play: Play) -> None:
        """4. The result stands, as one pull however many redraws it took. 5. Rules act after it."""
        play.act("after_pull", self)
        Action.stand(self, play)

    def result(self) -> Pull:
        return Pull._of(self)


class _PullView(ActionView):
    """What can be read of a pull, both in a hook and on its result."""

    __slots__ = ()
    _action: PullAction

    @property
    def card(self) -> Card:
        """The card that was drawn last."""
        return required(self._action.card, "The card")

    @property
    def verdict(self) -> Verdict:
        """The verdict, once the card has been judged."""
        return required(self._action.verdict, "The verdict")

    @property
    def success(self) -> bool:
        """Whether the verdict is a success."""
        return self.verdict is Verdict.SUCCESS


class PullInPlay(_PullView):
    """The ``pull`` that a hook is given. It is read-only, and shows the pull as it is now."""

    __slots__ = ()


class Pull(Result, _PullView):
    """The result of a pull. ``str()`` is one line for a chat.

    While it is :attr:`pending`, :attr:`verdict` and :attr:`success` raise :class:`PendingError`.
    """

    __slots__ = ()
    _HOW_TO_MAKE = "table = th.Table(th.Rules()), and then table.pull()"

    @property
    def kind(self) -> Literal["pull"]:
        """``"pull"``."""
        return "pull"

    @property
    def player(self) -> str:
        """Who pulled."""
        return required(self._action.player, "The player")

    @property
    def verdict(self) -> Verdict:
        """Success or failure."""
        self._check_stands()
        return super().verdict

    def to_dict(self) -> PullData:
        """The pull as :ref:`plain JSON data <result-format>`."""
        return as_plain_text(self._data())

    def _data(self) -> PullData:
        # A pull may wait on a prompt before it has a card.
        card, verdict = self._action.card, self._action.verdict and self._action.verdict.value
        return {
            "kind": "pull",
            "player": self.player,
            "card": None if card is None else str(card),
            # A waiting result has no verdict yet, so that nobody mistakes it for a final one.
            "verdict": None if self.pending else verdict,
            "provisional": verdict if self.pending else None,
            **super()._data(),
        }
