"""Calls hooks through pluggy. This is the only place where a rule's code runs.

Each set of rules has one ``Dispatcher``, which builds a ``pluggy.PluginManager`` on first use.
A rule's methods are not registered directly. Each gets an ``_Adapter``, which does what pluggy
cannot: it gives the rule its own ``Game``, fetches only the arguments that the method names,
checks the answer, and returns it together with the rule's name.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Container, Mapping
from typing import Any

import pluggy

from .. import _checks as checks
from .. import hookspecs
from .._core.game import MAY_REFUSE, Game
from .._core.offer import Offer
from .._errors import (
    ConflictError,
    EndlessHook,
    HookError,
    InputTypeError,
    OddsError,
    RefusedError,
    RulesError,
    TenterhooksError,
    WrongDiceError,
    reworded,
)
from ..hookspecs import _SPECS
from .declaration import declaration
from .loop_guard import LoopGuard
from .methods import HookMethod, hook_methods
from .rule import hookimpl

# A rule's answer, which may be None, and the rule's name.
Answer = tuple[Any, str]

# Is told of each call: the rule, the hook, its arguments, and the answer or the error.
Monitor = Callable[[str, str, Mapping[str, object], object], object]

# These arguments are read from the rule's Game, and only if its method names them. Exact odds
# must tell apart whatever is read, so fetching the player for every hook would slow them down.
_FROM_GAME = ("player", "pull", "roll")
_UNFETCHED = {
    name: {argument: None for argument in spec.arguments if argument in _FROM_GAME}
    for name, spec in _SPECS.items()
}


class Context:
    """What pluggy passes as ``game``. Each adapter makes its rule's own Game from it."""

    __slots__ = ("action", "answers", "only", "play")

    def __init__(self, play: Any, action: Any, only: Container[str] | None = None) -> None:
        self.play, self.action = play, action
        # The rules to call, or None for all.
        self.only = only
        # Each rule's answer or error, for a monitor. pluggy drops the answers if a rule raises.
        self.answers: list[Answer] = []


class Dispatcher:
    """The plugin manager of one set of rules."""

    def __init__(self, rules: Mapping[str, object], monitor: Monitor | None = None) -> None:
        self._rules = rules
        self.monitor = monitor

    def call(self, hook: str, context: Context, arguments: Mapping[str, object]) -> list[Answer]:
        """Call a hook for every rule that has it, in running order."""
        caller: pluggy.HookCaller = getattr(self._manager.hook, hook)
        answers: list[Answer] = caller(game=context, **_UNFETCHED[hook], **arguments)
        return answers

    @functools.cached_property
    def _manager(self) -> pluggy.PluginManager:
        manager = pluggy.PluginManager("tenterhooks")
        manager.add_hookspecs(hookspecs)
        adapters = [
            _Adapter(rule, it) for rule in self._rules.values() for it in hook_methods(rule)
        ]
        for adapter in reversed(adapters):  # pluggy calls the last one registered first.
            manager.register(adapter)
        if self.monitor is not None:
            after = functools.partial(_report, self.monitor)
            manager.add_hookcall_monitoring(before=lambda *_: None, after=after)
        return manager


class _Adapter:
    """A pluggy plugin that stands in for one hook method of one rule."""

    def __init__(self, rule: object, method: HookMethod) -> None:
        self._rule, self._name, self._method = rule, declaration(rule).name, method
        spec = method.spec

        # wraps() gives this the hook's signature, so pluggy passes all of the hook's arguments.
        @hookimpl(specname=spec.name)
        @functools.wraps(spec.function, updated=())
        def implementation(*values: object) -> Answer | None:
            return self._call(dict(zip(spec.arguments, values, strict=True)))

        self.implementation = implementation

    def __dir__(self) -> list[str]:
        return ["implementation"]  # pluggy inspects every name listed here, which is slow.

    def _call(self, passed: dict[str, Any]) -> Answer | None:
        if "game" not in passed:  # The hook is called before there is a game.
            return self._run(self._rule, [], None), self._name
        context, name, method = passed["game"], self._name, self._method
        if context.only is not None and name not in context.only:
            return None
        game = Game(context.play, context.action, name, method.spec.name, not method.spec.check)
        passed["game"] = game
        arguments = [
            getattr(game, key) if key in _FROM_GAME else passed[key] for key in method.arguments
        ]
        try:
            # The play's copy of the rule has any options that were set for this call.
            answer = self._run(context.play.rule(name), arguments, game), name
        except TenterhooksError as error:
            context.answers.append((error, name))
            raise
        finally:
            game._open = False
        context.answers.append(answer)
        return answer

    def _run(self, rule: object, arguments: list[Any], game: Any) -> Any:
        """Call the rule's method and check its answer. Any error names the rule and the hook."""
        name, hook = self._name, self._method.spec.name
        try:
            if not self._method.may_loop:
                return self._answer(rule, arguments, game)
            with LoopGuard(getattr(rule, self._method.attribute)):
                return self._answer(rule, arguments, game)
        except (HookError, ConflictError, WrongDiceError, OddsError):
            raise
        except (EndlessHook, RecursionError):
            fault = f'"{name}" never stops in {hook}. Give its loop or recursion a limit.'
            raise HookError(fault, rule=name) from None
        except Exception as error:
            if isinstance(error, RefusedError) and hook in MAY_REFUSE:
                error.rule, error.player = name, game.player
                raise
            where = f'"{name}" failed in {hook}: '
            if isinstance(error, TenterhooksError):
                kind = RulesError if isinstance(error, RulesError) else HookError
                raise reworded(error, kind, where, name) from error
            raise HookError(f"{where}{type(error).__name__}: {error}", rule=name) from error

    def _answer(self, rule: object, arguments: list[Any], game: Any) -> Any:
        if (answer := getattr(rule, self._method.attribute)(*arguments)) is None:
            return None
        if (check := self._method.spec.check) is None:
            fault = f"An effect acts through game and returns None, not {checks.show(answer)}."
            raise InputTypeError(fault)
        return check(answer, game)


def _report(monitor: Monitor, outcome: object, hook: str, _: object, passed: Any) -> None:
    """Report a finished pluggy call to a monitor, one rule at a time."""
    arguments = {key: value for key, value in passed.items() if key not in ("game", *_FROM_GAME)}
    for answer, rule in passed["game"].answers:
        monitor(rule, hook, arguments, answer)


def trace_line(rule: str, hook: str, arguments: Mapping[str, object], answer: object) -> str:
    """Describe one hook call, as in ``jokers: judge_card(card=2♠) -> None``."""
    given = ", ".join(f"{key}={_brief(value)}" for key, value in arguments.items())
    end = f"raised: {answer}" if isinstance(answer, Exception) else f"-> {_brief(answer)}"
    return checks.printable(f"{rule}: {hook}({given}) {end}")


def _brief(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_brief, value)) or "None"
    return f'Offer("{value.label}")' if isinstance(value, Offer) else str(value)
