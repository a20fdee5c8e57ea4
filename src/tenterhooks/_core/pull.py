"""A pull, step by step."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import offers
from .actions import PullAction, Step, Steps
from .cards import Card, Verdict, Why
from .errors import IllegalActionError
from .piles import DECK, DISCARDS, OUT_OF_PLAY

if TYPE_CHECKING:
    from .play import Play

WHY = {Verdict.SUCCESS: Why.SUCCEEDED, Verdict.FAILURE: Why.FAILED}
_USUAL_PILE = {Why.SUCCEEDED: DISCARDS, Why.FAILED: DECK, Why.SPENT: OUT_OF_PLAY}


def draw(play: Play, pull: PullAction) -> Step:
    """1. Draw a card..."""
    if not play.piles.count(DECK):
        raise IllegalActionError("The deck is empty: there is no card to pull.")
    play.draw(pull)
    return judge_and_place


def judge_and_place(play: Play, pull: PullAction) -> Step:
    """...and judge it. 2. Put it where it goes."""
    card = pull.card
    assert card is not None
    play.tell("drew", None, cards=(card,), from_pile=DECK)
    verdict, rule = verdict_on(play, card)
    pull.verdict = verdict
    play.tell("judged", rule, cards=(card,), value=verdict.value)
    place(play, card, WHY[verdict], DECK)
    return offer


def offer(play: Play, pull: PullAction) -> Step | None:
    """3. If a rule offers a choice, wait for the player."""
    return None if offers.gather(play, pull, "offer_on_pull") else stand


def take_offer(play: Play, pull: PullAction) -> Step:
    """A redraw pays its cost, then returns to step 1."""
    taken = offers.take(play, pull)
    if taken.redraw:
        pull.card = pull.verdict = None
        return draw
    if isinstance(taken.becomes, Verdict):
        pull.verdict = taken.becomes
        play.tell("judged", taken.rule, value=taken.becomes.value)
    return offer


def stand(play: Play, pull: PullAction) -> None:
    """4. The result stands. 5. Rules that act after a pull do so."""
    play.act("after_pull")


STEPS = Steps(begin=draw, take_offer=take_offer, stand=stand)


def verdict_on(play: Play, card: Card) -> tuple[Verdict, str | None]:
    """Whether a card succeeds, and the rule that says so."""
    verdict, rule = play.ask("judge_card", card=card)
    if verdict is None:
        verdict = Verdict.FAILURE if card.rank <= play.rules.fail_on else Verdict.SUCCESS
    return verdict, rule


def pile_for(play: Play, card: Card, why: Why) -> tuple[str, str | None]:
    """Where a card goes, and the rule that says so."""
    pile, rule = play.ask("place_card", card=card, why=why)
    return pile or _USUAL_PILE[why], rule


def place(play: Play, card: Card, why: Why, source: str) -> None:
    pile, rule = pile_for(play, card, why)
    play.piles.move(card, source, pile)
    play.tell("placed", rule, cards=(card,), from_pile=source, to_pile=pile)
