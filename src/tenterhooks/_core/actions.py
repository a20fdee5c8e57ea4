"""A pull or a roll while it is under way: all that one step hands to the next."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import attrs

from .cards import Card, Verdict
from .dice import Cut, Die, Outcome, Pool, Shape

if TYPE_CHECKING:
    from .offers import Offer
    from .play import Play

# A step does its part and returns the next one, or None when the result waits or stands.
Step = Callable[["Play", Any], Any]


class Steps(NamedTuple):
    """The three ways into an action."""

    begin: Step
    take_offer: Step
    stand: Step


class Ruling(NamedTuple):
    """An outcome, and the rule behind it."""

    outcome: Outcome
    rule: str | None


@attrs.define
class Action:
    kind: ClassVar[str]
    player: str | None
    number: int
    tags: frozenset[str] = attrs.field(default=frozenset(), kw_only=True)
    taken: tuple[str, ...] = attrs.field(default=(), kw_only=True)
    offers: tuple[Offer, ...] = attrs.field(default=(), kw_only=True)
    chosen: Offer | None = attrs.field(default=None, kw_only=True)


@attrs.define
class PullAction(Action):
    kind: ClassVar[str] = "pull"
    card: Card | None = None
    verdict: Verdict | None = None


@attrs.define
class RollAction(Action):
    kind: ClassVar[str] = "roll"
    asked_pool: Pool
    asked_cut: Cut
    pool: tuple[Shape, ...] = ()
    # Rules' changes add up before any is applied, so that their order makes no difference:
    # the Cut may dip below zero, and dice to be taken away are counted until then.
    cut: int = 0
    lost: int = 0
    # Dice are thrown when they are first needed, so two requests to reroll one are one throw.
    unthrown: tuple[Shape, ...] = ()
    dice: tuple[Die, ...] = ()
    just_thrown: bool = False
    deciding: Die | None = None
    outcome: Outcome | None = None
    # What fresh dice allow at most, and what an offer has made the outcome.
    at_best: Ruling | None = None
    becomes: Ruling | None = None


def cut_in_force(roll: RollAction) -> int:
    return max(roll.cut, 0)


def leaves_a_die(roll: RollAction) -> bool:
    size = len(roll.pool)
    return size > 0 and size > roll.cut


def split_by_cut(roll: RollAction) -> tuple[tuple[Die, ...], tuple[Die, ...]]:
    """The dice kept and the dice removed."""
    dice, cut = roll.dice, roll.cut
    return (dice[:-cut], dice[-cut:]) if cut > 0 else (dice, ())
