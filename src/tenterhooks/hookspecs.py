"""The hooks that a rule may implement, in the order in which they come up.

A method takes only the arguments that it wants, by name. A *question* returns an answer, or
``None`` to leave it to the others. An *effect* acts through ``game`` and returns ``None``.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ._core import answers as _answers
from ._core.cards import Card, Verdict, Why
from ._core.declaration import SPECS as _SPECS
from ._core.declaration import effect as _effect
from ._core.declaration import question as _question
from ._core.dice import Die, FreshDice, Outcome
from ._core.game import Game
from ._core.offer import Offer
from ._core.pull import PullInPlay
from ._core.roll import RollInPlay


@_question("pull", _answers.cards, reserved=True)
def extra_cards() -> Card | Iterable[Card] | None:
    """Question: which cards join the standard 52? Every rule's cards start in the deck."""


@_effect(None, reserved=True)
def set_up(game: Game) -> None:
    """Effect: the table is being laid, or this rule is joining it.

    Raise :class:`~tenterhooks.RulesError` to refuse it.
    """


@_effect("pull")
def before_pull(pull: PullInPlay, game: Game, player: str) -> None:
    """Effect: a pull is about to draw its first card. This is the place to refuse it."""


@_question("pull", _answers.a(Verdict), reserved=True)
def judge_card(card: Card, game: Game, player: str | None) -> Verdict | None:
    """Question: does this card succeed? By default, ranks up to ``fail_on`` fail.

    It is also asked about cards that nobody drew. To find conflicts in a new table, and for
    ``table.exhausted``, it is shown the next player's next pull as if it had drawn each card.
    """


@_question("pull", _answers.pile, reserved=True)
def place_card(card: Card, why: Why, game: Game, player: str | None) -> str | None:
    """Question: to which pile does this card go?

    By default a success is discarded, a failure goes back into the deck, and a card spent on
    an offer leaves play.
    """


@_question("pull", _answers.offers, reserved=True)
def offer_on_pull(pull: PullInPlay, game: Game, player: str) -> Offer | Iterable[Offer] | None:
    """Question: what may the player do about this card? Every rule's offers are open together.

    It is asked again after each offer taken; ``pull.taken`` says which those were.
    """


@_effect("pull", reserved=True)
def after_pull(pull: PullInPlay, game: Game, player: str) -> None:
    """Effect: the pull stands. It runs once a pull, however many redraws there were."""


@_effect("roll", reserved=True)
def before_roll(roll: RollInPlay, game: Game, player: str | None) -> None:
    """Effect: add dice, remove dice, change the Cut or refuse the roll."""


@_question("roll", _answers.early_cut, reserved=True)
def cut_before_roll(roll: RollInPlay, game: Game, player: str | None) -> int | None:
    """Question: how much of the Cut takes dice away now, before the throw? By default, none.

    It comes after every ``before_roll``, so ``roll.cut`` is final, and is not asked at Cut 0.
    The largest dice go first.
    """


@_question("roll", _answers.a(Outcome, FreshDice), reserved=True)
def no_dice(roll: RollInPlay, game: Game, player: str | None) -> Outcome | FreshDice | None:
    """Question: no die would be left, so what happens? With no answer, the roll is an error."""


@_effect("roll", reserved=True)
def after_throw(roll: RollInPlay, game: Game, player: str | None) -> None:
    """Effect: the dice have landed. Reroll some or add more, without asking the player.

    It runs after the first throw, and again whenever an offer throws dice. Dice that it throws
    itself do not set it off again.
    """


@_question("roll", _answers.kept_die, reserved=True)
def choose_die(roll: RollInPlay, game: Game, player: str | None) -> Die | None:
    """Question: which of ``roll.kept`` decides? By default, the highest."""


@_question("roll", _answers.a(Outcome), reserved=True)
def judge_roll(die: Die, roll: RollInPlay, game: Game, player: str | None) -> Outcome | None:
    """Question: what does the deciding die mean? By default, ``Outcome.of(die)``."""


@_question("roll", _answers.steps)
def shift_outcome(roll: RollInPlay, game: Game, player: str | None) -> int | None:
    """Question: by how many steps does the outcome go up, or down? Every rule's answers add up.

    It is asked each time that a deciding die is judged, and ``roll.outcome`` is then what that
    die means. The sum stops at Disaster and at Victory.
    """


@_question("roll", _answers.offers, reserved=True)
def offer_on_roll(
    roll: RollInPlay, game: Game, player: str | None
) -> Offer | Iterable[Offer] | None:
    """Question: what may the player do about this roll? Every rule's offers are open together.

    It is asked again after each offer taken, and also of a roll that had no dice.
    """


@_effect("roll", reserved=True)
def after_roll(roll: RollInPlay, game: Game, player: str | None) -> None:
    """Effect: the roll stands. This is the place to tag it."""


@_question(None, _answers.yes_or_no, reserved=True)
def forbid_offer(
    offer: Offer, pull: PullInPlay | None, roll: RollInPlay | None, game: Game, player: str | None
) -> bool | None:
    """Question: is this offer forbidden? By default, no. One of ``pull`` and ``roll`` is ``None``.

    ``False`` is an answer: it insists on the offer, against a rule that would forbid it.
    """


@_effect(None, reserved=True)
def offer_taken(
    offer: Offer, pull: PullInPlay | None, roll: RollInPlay | None, game: Game, player: str | None
) -> None:
    """Effect: an offer was taken and paid for. Any redraw comes next.

    It runs for the rule that made the offer, and for rules that ``need`` that rule.
    """


@_question("deed", _answers.deeds)
def offer_deed(game: Game, player: str) -> Offer | Iterable[Offer] | None:
    """Question: what may this player do between actions? Every rule's deeds are open together.

    A deed has its rule's name, or one that the rule lists in ``deeds``. It may ``spend`` a card.
    """


@_effect("deed")
def do_deed(offer: Offer, game: Game, player: str) -> None:
    """Effect: a deed was chosen and paid for. It runs only for the rule that offered it."""


if not TYPE_CHECKING:  # They cannot read a computed list, and need none.
    __all__ = list(_SPECS)
