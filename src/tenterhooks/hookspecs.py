"""The hooks that a rule may implement, in the order in which they come up.

A method takes only the arguments that it wants, by name. A *question* returns an answer, or
``None`` to leave it to the others. An *effect* acts through ``game`` and returns ``None``.
"""

from __future__ import annotations

from collections.abc import Iterable

import pluggy

from ._core.cards import Card, Verdict, Why
from ._core.dice import Die, FreshDice, Outcome
from ._core.game import Game
from ._core.offers import Offer
from ._core.views import PullInPlay, RollInPlay

__all__ = [  # noqa: RUF022 (in the order of play)
    "extra_cards",
    "set_up",
    "judge_card",
    "place_card",
    "offer_on_pull",
    "after_pull",
    "before_roll",
    "cut_before_roll",
    "no_dice",
    "after_throw",
    "choose_die",
    "judge_roll",
    "offer_on_roll",
    "after_roll",
    "forbid_offer",
    "offer_taken",
]

_hookspec = pluggy.HookspecMarker("tenterhooks")


@_hookspec
def extra_cards() -> Card | Iterable[Card] | None:
    """Question: which cards join the standard 52? Every rule's cards start in the deck."""


@_hookspec
def set_up(game: Game) -> None:
    """Effect: a new table is being laid. Raise :class:`~tenterhooks.RulesError` to refuse it."""


@_hookspec
def judge_card(card: Card, game: Game, player: str | None) -> Verdict | None:
    """Question: does this card succeed? By default, ranks up to ``fail_on`` fail.

    It is also asked about cards that nobody drew. To find conflicts in a new table, and for
    ``table.exhausted``, it is shown the next player's next pull as if it had drawn each card.
    """


@_hookspec
def place_card(card: Card, why: Why, game: Game, player: str | None) -> str | None:
    """Question: to which pile does this card go?

    By default a success is discarded, a failure goes back into the deck, and a card spent on
    an offer leaves play.
    """


@_hookspec
def offer_on_pull(pull: PullInPlay, game: Game, player: str) -> Offer | Iterable[Offer] | None:
    """Question: what may the player do about this card? Every rule's offers are open together.

    It is asked again after each offer taken; ``pull.taken`` says which those were.
    """


@_hookspec
def after_pull(pull: PullInPlay, game: Game, player: str) -> None:
    """Effect: the pull stands. It runs once a pull, however many redraws there were."""


@_hookspec
def before_roll(roll: RollInPlay, game: Game, player: str | None) -> None:
    """Effect: add dice, remove dice or change the Cut."""


@_hookspec
def cut_before_roll(roll: RollInPlay, game: Game, player: str | None) -> int | None:
    """Question: how much of the Cut takes dice away now, before the throw? By default, none.

    It comes after every ``before_roll``, so ``roll.cut`` is final, and is not asked at Cut 0.
    The largest dice go first.
    """


@_hookspec
def no_dice(roll: RollInPlay, game: Game, player: str | None) -> Outcome | FreshDice | None:
    """Question: no die would be left, so what happens? With no answer, the roll is an error."""


@_hookspec
def after_throw(roll: RollInPlay, game: Game, player: str | None) -> None:
    """Effect: the dice have landed. Reroll some or add more, without asking the player.

    It runs after the first throw, and again whenever an offer throws dice. Dice that it throws
    itself do not set it off again.
    """


@_hookspec
def choose_die(roll: RollInPlay, game: Game, player: str | None) -> Die | None:
    """Question: which of ``roll.kept`` decides? By default, the highest."""


@_hookspec
def judge_roll(die: Die, roll: RollInPlay, game: Game, player: str | None) -> Outcome | None:
    """Question: what does the deciding die mean? By default, ``Outcome.of(die)``."""


@_hookspec
def offer_on_roll(
    roll: RollInPlay, game: Game, player: str | None
) -> Offer | Iterable[Offer] | None:
    """Question: what may the player do about this roll? Every rule's offers are open together.

    It is asked again after each offer taken, and also of a roll that had no dice.
    """


@_hookspec
def after_roll(roll: RollInPlay, game: Game, player: str | None) -> None:
    """Effect: the roll stands. This is the place to tag it."""


@_hookspec
def forbid_offer(
    offer: Offer, pull: PullInPlay | None, roll: RollInPlay | None, game: Game, player: str | None
) -> bool | None:
    """Question: is this offer forbidden? By default, no. One of ``pull`` and ``roll`` is ``None``.

    ``False`` is an answer: it insists on the offer, against a rule that would forbid it.
    """


@_hookspec
def offer_taken(
    offer: Offer, pull: PullInPlay | None, roll: RollInPlay | None, game: Game, player: str | None
) -> None:
    """Effect: an offer was taken and paid for. Any redraw comes next.

    It runs for the rule that made the offer, and for rules that ``need`` that rule.
    """
