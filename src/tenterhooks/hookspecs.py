"""The hooks that a rule may implement, in the order in which they come up.

A rule's method takes only the arguments that it wants, by name. A *question* returns an answer,
or ``None`` to leave it to other rules and the default. An *effect* changes the game through
``game`` and returns ``None``. Each question is declared with the function that checks its answer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

import pluggy

from . import _checks as checks
from . import _limits as limits
from ._core.action import Kind
from ._core.cards import Card, Verdict, Why
from ._core.dice import Die, FreshDice, Outcome
from ._core.game import Game
from ._core.offer import Offer, filled_in
from ._core.pull import PullInPlay
from ._core.roll import RollInPlay
from ._player import Player
from ._view.viewer import HOST
from .errors import InputError

_F = TypeVar("_F", bound=Callable[..., object])
_T = TypeVar("_T")

# Takes a rule's answer and the rule's Game. Returns the answer in its standard form, or raises.
_Check = Callable[[Any, Game], Any]


class _Spec(NamedTuple):
    """What the engine knows about one hook."""

    name: str
    function: Callable[..., object]
    arguments: tuple[str, ...]
    # The kind of action that the hook belongs to, or None if it is not just one.
    kind: Kind | None
    # None for an effect.
    check: _Check | None


_SPECS: dict[str, _Spec] = {}
_hookspec = pluggy.HookspecMarker("tenterhooks")


def _hook(kind: Kind | None, check: _Check | None = None) -> Callable[[_F], _F]:
    """Declare a hook: a question if it has a check for its answer, and otherwise an effect."""

    def declare(function: _F) -> _F:
        name, code = function.__name__, function.__code__
        arguments = code.co_varnames[: code.co_argcount]
        _SPECS[name] = _Spec(name, function, arguments, kind, check)
        return _hookspec(function)

    return declare


def _one_of(*types: type) -> _Check:
    expected = f"a {', '.join(f'th.{each.__name__}' for each in types)} or None"
    return lambda answer, game: checks.instance(answer, cast(Any, types), "Its answer", expected)


def _one_or_more(answer: Any, item_type: type[_T], most: int) -> list[_T]:
    several = isinstance(answer, Iterable) and not isinstance(answer, str)
    items = list(islice(answer, most + 1)) if several else [answer]
    if len(items) > most:
        raise InputError(f"Its answer has more than {most} items.")
    expected = f"a th.{item_type.__name__}, a list of them or None"
    return [checks.instance(item, item_type, "Its answer", expected) for item in items]


def _check_bool(answer: object, game: Game) -> bool:
    return checks.instance(answer, bool, "Its answer", "True, False or None")


def _check_steps(answer: object, game: Game) -> int:
    return checks.whole(answer, "Its answer", -limits.REPORT, limits.REPORT)


def _check_cards(answer: object, game: Game) -> list[Card]:
    return _one_or_more(answer, Card, limits.CARDS)


def _check_pile(answer: object, game: Game) -> str:
    return game._pile(answer)


def _check_early_cut(answer: object, game: Game) -> int:
    return checks.whole(answer, "Its answer", 0, cast(RollInPlay, game.roll).cut)


def _check_kept_die(answer: object, game: Game) -> Die:
    die = checks.instance(answer, Die, "Its answer", "one of roll.kept or None")
    if die not in cast(RollInPlay, game.roll).kept:
        raise InputError(f"Its answer must be one of roll.kept, and {die} is not.")
    return die


def _check_offers(answer: object, game: Game) -> list[Offer]:
    offers: list[Offer] = []
    for made in _one_or_more(answer, Offer, limits.OFFERS_AT_ONCE):
        offer = filled_in(made, name=made.name or game._rule, rule=game._rule, id="")
        game._action.check_offer(offer, game._play)
        if offer.player not in (None, HOST):
            offer = filled_in(offer, player=Player(offer.player))
        if any((other.name, other.player) == (offer.name, offer.player) for other in offers):
            raise InputError(f'Two of its offers are called "{offer.name}". Give each a name=.')
        offers.append(offer)
    return offers


def _check_deeds(answer: object, game: Game) -> list[Offer]:
    offers = _check_offers(answer, game)
    for offer in offers:
        if offer.name not in (game._rule, *game._play.declared(game._rule, "deeds")):
            raise InputError(f'The deed "{offer.name}" is not in its @th.rule(..., deeds=[...]).')
    return offers


@_hook("pull", _check_cards)
def extra_cards() -> Card | Iterable[Card] | None:
    """Question: which cards does this rule add to the standard 52? They start in the deck."""


@_hook(None)
def set_up(game: Game) -> None:
    """Effect: a game is starting or being reset, or this rule has just been switched on.

    Raise :class:`~tenterhooks.RulesError` if the rule cannot work at this table.
    """


@_hook("pull")
def before_pull(pull: PullInPlay, game: Game, player: str) -> None:
    """Effect: a pull is about to draw its first card. This is the place to refuse it."""


@_hook("pull", _one_of(Verdict))
def judge_card(card: Card, game: Game, player: str | None) -> Verdict | None:
    """Question: does this card succeed? By default, ranks up to ``fail_on`` fail.

    It is also asked about cards that nobody has drawn, to find conflicts in a new table and to
    answer ``table.exhausted``. Each card is then presented as if the next player had just drawn it.
    """


@_hook("pull", _check_pile)
def place_card(card: Card, why: Why, game: Game, player: str | None) -> str | None:
    """Question: to which pile does this card go?

    By default a success is discarded, a failure goes back into the deck, and a card spent on
    an offer leaves play.
    """


@_hook("pull", _check_offers)
def offer_on_pull(pull: PullInPlay, game: Game, player: str) -> Offer | Iterable[Offer] | None:
    """Question: what can the player do about this card? They see the offers of all the rules.

    It is asked again after each offer that is taken. ``pull.taken`` lists the names of those.
    """


@_hook("pull")
def after_pull(pull: PullInPlay, game: Game, player: str) -> None:
    """Effect: the pull is final. It runs once for each pull, however many redraws there were."""


@_hook("roll")
def before_roll(roll: RollInPlay, game: Game, player: str | None) -> None:
    """Effect: add dice, remove dice, change the Cut or refuse the roll."""


@_hook("roll", _check_early_cut)
def cut_before_roll(roll: RollInPlay, game: Game, player: str | None) -> int | None:
    """Question: how much of the Cut should remove dice before they are thrown? By default, none.

    The dice with the most sides are removed first. It is asked after every ``before_roll`` has
    run, so ``roll.cut`` includes their changes. It is not asked at Cut 0.
    """


@_hook("roll", _one_of(Outcome, FreshDice))
def no_dice(roll: RollInPlay, game: Game, player: str | None) -> Outcome | FreshDice | None:
    """Question: the Cut would leave no die, or the pool is empty, so what happens?

    Answer with an outcome, or with fresh dice to throw instead. If no rule answers, the roll is
    an error.
    """


@_hook("roll")
def after_throw(roll: RollInPlay, game: Game, player: str | None) -> None:
    """Effect: the dice have landed. Reroll some or add more, without asking the player.

    It runs after the first throw, and again whenever an offer throws dice. It does not run
    again for dice that it rerolls or adds itself.
    """


@_hook("roll", _check_kept_die)
def choose_die(roll: RollInPlay, game: Game, player: str | None) -> Die | None:
    """Question: which of ``roll.kept`` decides? By default, the highest."""


@_hook("roll", _one_of(Outcome))
def judge_roll(die: Die, roll: RollInPlay, game: Game, player: str | None) -> Outcome | None:
    """Question: what does the deciding die mean? By default, ``Outcome.of(die)``."""


@_hook("roll", _check_steps)
def shift_outcome(roll: RollInPlay, game: Game, player: str | None) -> int | None:
    """Question: by how many steps does the outcome go up? A negative number moves it down.

    ``roll.outcome`` is the outcome before any shift. The answers of all the rules are added up,
    and the result cannot go below Disaster or above Victory. It is asked again after an offer.
    """


@_hook("roll", _check_offers)
def offer_on_roll(
    roll: RollInPlay, game: Game, player: str | None
) -> Offer | Iterable[Offer] | None:
    """Question: what can the player do about this roll? They see the offers of all the rules.

    It is asked again after each offer that is taken. It is asked even if no die was rolled.
    """


@_hook("roll")
def after_roll(roll: RollInPlay, game: Game, player: str | None) -> None:
    """Effect: the roll is final. This is the place to tag it."""


@_hook(None, _check_bool)
def forbid_offer(
    offer: Offer, pull: PullInPlay | None, roll: RollInPlay | None, game: Game, player: str | None
) -> bool | None:
    """Question: is this offer forbidden? By default, no. One of ``pull`` and ``roll`` is ``None``.

    Return ``True`` to forbid it, and otherwise ``None``. Return ``False`` only to allow an offer
    that another rule forbids. Your rule must then list that one in ``overrides``, or they conflict.
    """


@_hook(None)
def offer_taken(
    offer: Offer, pull: PullInPlay | None, roll: RollInPlay | None, game: Game, player: str | None
) -> None:
    """Effect: an offer was taken and paid for. Any redraw comes next.

    It runs only for the rule that made the offer, and for rules that list that one in ``needs``.
    """


@_hook("deed", _check_deeds)
def offer_deed(game: Game, player: str) -> Offer | Iterable[Offer] | None:
    """Question: which deeds can this player do now? They see the deeds of all the rules.

    By default a deed is named after its rule. Any other name must be listed in the rule's
    ``deeds``. Like any offer, a deed may ``spend`` a card. One with ``player=th.HOST`` is for the
    host alone, and its ``do_deed`` is given that as the player.
    """


@_hook("deed")
def do_deed(offer: Offer, game: Game, player: str) -> None:
    """Effect: a deed was chosen and paid for. It runs only for the rule that offered it.

    This is the one hook that can use ``game.make_pull`` and ``game.make_roll``.
    """


@_hook(None)
def after_unseat(game: Game, player: str) -> None:
    """Effect: a rule has taken this player out, and they have left the table.

    It runs at the very end of the pull, roll or deed, and not for a player who leaves by choice.
    """


if not TYPE_CHECKING:  # Type checkers cannot read a computed __all__.
    __all__ = list(_SPECS)
