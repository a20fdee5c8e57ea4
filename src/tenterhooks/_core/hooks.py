"""Calling hooks: the one place where a rule's code runs and its answer is checked."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from . import checks, limits, loops
from .cards import Verdict
from .dice import Die, FreshDice, Outcome
from .errors import (
    ConflictError,
    HookError,
    InputError,
    InputTypeError,
    OddsError,
    RulesError,
    TenterhooksError,
    WrongDiceError,
)
from .game import Game
from .offers import Offer, check_offer, stamped

if TYPE_CHECKING:
    from .play import Play
    from .ruleset import Hook

T = TypeVar("T")
_NO_ANSWER = (None, None)


def ask(play: Play, name: str, **given: object) -> tuple[Any, str | None]:
    """The rules' one answer to a question and the rule behind it, or two Nones."""
    hooks = play.rules.hooks[name]
    if not hooks:
        return _NO_ANSWER
    answers = [(a, hook.rule) for hook in hooks if (a := play.call(hook, given)) is not None]
    if not answers:
        return _NO_ANSWER
    if len(answers) > 1:
        overridden = {other for _, rule in answers for other in rule.overrides}
        answers = [(answer, rule) for answer, rule in answers if rule.name not in overridden]
    answer, rule = answers[0]
    for other_answer, other in answers[1:]:
        if other_answer != answer:
            about = next((f" for {given[key]}" for key in ("card", "die") if key in given), "")
            raise ConflictError(
                f'"{rule.name}" and "{other.name}" disagree in {name}{about}: {answer} against '
                f"{other_answer}. Have one declare that it overrides or excludes the other."
            )
    return answer, rule.name


def collect(play: Play, name: str) -> list[Offer]:
    """Every rule's offers."""
    return [offer for hook in play.rules.hooks[name] for offer in play.call(hook, {}) or ()]


def act(play: Play, name: str, offer: Offer | None = None) -> None:
    """Run an effect for each rule in turn."""
    for hook in play.rules.hooks[name]:
        if offer is None or offer.rule == hook.rule.name or offer.rule in hook.rule.needs:
            play.call(hook, {"offer": offer})


def call(play: Play, hook: Hook, given: dict[str, object]) -> Any:
    game = Game(play, hook)
    # Only what the method names is fetched: exact odds take every fetch as a question asked.
    arguments = [
        game if name == "game" else given[name] if name in given else getattr(game, name)
        for name in hook.arguments
    ]
    try:
        return guarded(hook, arguments, _ANSWERS.get(hook.name, _nothing), game)
    finally:
        game._open = False


def guarded(
    hook: Hook, arguments: list[Any], check: Callable[[Any, Any], T], game: Any
) -> T | None:
    """Call a rule's method and check its answer. Whatever goes wrong names the rule and hook."""
    try:
        if hook.may_loop:
            with loops.counted():
                answer = hook.function(*arguments)
                return None if answer is None else check(answer, game)
        answer = hook.function(*arguments)
        return None if answer is None else check(answer, game)
    except (HookError, ConflictError, WrongDiceError, OddsError):
        raise
    except (loops.Endless, RecursionError):
        raise HookError(
            f'"{hook.rule.name}" never stops in {hook.name}. Give its loop or recursion a limit.'
        ) from None
    except Exception as error:
        ours = isinstance(error, TenterhooksError)
        cause = str(error) if ours else f"{type(error).__name__}: {error}"
        refusal = RulesError if isinstance(error, RulesError) else HookError
        raise refusal(f'"{hook.rule.name}" failed in {hook.name}: {cause}') from error


def one_or_more(answer: object, kind: type[T], most: int) -> list[T]:
    several = isinstance(answer, Iterable) and not isinstance(answer, str)
    items = list(islice(answer, most + 1)) if several else [answer]  # type: ignore[call-overload]
    if len(items) > most:
        raise InputError(f"Its answer has more than {most} items.")
    expected = f"a th.{kind.__name__}, a list of them or None"
    return [checks.instance(item, kind, "Its answer", expected) for item in items]


def _nothing(answer: object, game: Game) -> None:
    raise InputTypeError(
        f"An effect acts through game and returns None, not {checks.show(answer)}."
    )


def _a(kinds: Any, expected: str) -> Callable[[object, Game], Any]:
    return lambda answer, game: checks.instance(answer, kinds, "Its answer", f"{expected} or None")


def _offers(answer: object, game: Game) -> list[Offer]:
    play, rule = game._play, game._hook.rule.name
    assert play.action is not None
    offers: list[Offer] = []
    for made in one_or_more(answer, Offer, limits.OFFERS_AT_ONCE):
        offer = stamped(made, name=made.name or rule, rule=rule, id="")
        check_offer(offer, play.action.kind, play.piles.pack, play.players)
        if any((other.name, other.player) == (offer.name, offer.player) for other in offers):
            raise InputError(f'Two of its offers are called "{offer.name}". Give each a name=.')
        offers.append(offer)
    return offers


def _early_cut(answer: object, game: Game) -> int:
    assert game.roll is not None
    return checks.whole(answer, "Its answer", 0, game.roll.cut)


def _kept_die(answer: object, game: Game) -> Die:
    assert game.roll is not None
    die = checks.instance(answer, Die, "Its answer", "one of roll.kept or None")
    if die not in game.roll.kept:
        raise InputError(f"Its answer must be one of roll.kept, and {die} is not.")
    return die


_ANSWERS: dict[str, Callable[[Any, Game], Any]] = {
    "judge_card": _a(Verdict, "a th.Verdict"),
    "place_card": lambda answer, game: game._pile(answer),
    "offer_on_pull": _offers,
    "offer_on_roll": _offers,
    "forbid_offer": _a(bool, "True, False"),
    "cut_before_roll": _early_cut,
    "no_dice": _a((Outcome, FreshDice), "a th.Outcome, th.FreshDice"),
    "choose_die": _kept_die,
    "judge_roll": _a(Outcome, "a th.Outcome"),
}
