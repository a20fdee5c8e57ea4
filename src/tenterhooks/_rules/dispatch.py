"""Calls hooks through pluggy. This is the only place where a rule's code runs.

Each set of rules has one ``Dispatcher``, which builds a ``pluggy.PluginManager`` on first use.
A rule's methods are not registered directly. Each gets an adapter, which does what pluggy
cannot: it gives the rule its own ``Game``, fetches only the arguments that the method names,
checks the answer, and returns it together with the rule's name.
"""

from __future__ import annotations

import functools
import types
from collections.abc import Callable, Container, Iterable, Mapping
from typing import Any, cast

import attrs
import pluggy

from .. import _checks as checks
from .._advice import reworded
from .._core.action import Action
from .._core.game import MAY_REFUSE, Game
from .._core.offer import Offer
from .._core.play import Play
from .._core.waiting import EndlessHook
from ..errors import (
    ConflictError,
    HookError,
    InputTypeError,
    OddsError,
    PlayerOutError,
    RefusedError,
    RulesError,
    TenterhooksError,
)
from ..hookspecs import _SPECS, _Spec
from .declaration import declaration
from .methods import HookMethod, hook_methods
from .rule import hookimpl

# A rule's answer, which may be None, and the rule's name.
Answer = tuple[Any, str]

# Is told of each call: the rule, the hook, its arguments, and the answer or the error.
Monitor = Callable[[str, str, Mapping[str, object], object], object]

# These arguments are read from the rule's Game, and only if its method names them. Exact odds
# must tell apart whatever is read, so fetching the player for every hook would slow them down.
_FROM_GAME = ("player", "pull", "roll")
_LATER: Any = object()
_UNFETCHED = {
    name: {argument: _LATER for argument in spec.arguments if argument in _FROM_GAME}
    for name, spec in _SPECS.items()
}


@attrs.define
class _Context:
    """What pluggy passes on as ``game``. Each adapter makes its rule's own ``Game`` from it."""

    play: Any
    action: Any
    # The rules to call, or None for all.
    only: Container[str] | None
    # Each call so far. A monitor must hear of every one, even if it answers None or raises.
    calls: list[Answer]


class _Namespace(types.SimpleNamespace):
    """Holds some functions for pluggy, which is slow to inspect every name that ``dir`` lists."""

    __eq__ = object.__eq__  # pluggy refuses a plugin that equals another.

    def __dir__(self) -> Iterable[str]:
        return vars(self)


class Dispatcher:
    """The plugin manager of one set of rules."""

    def __init__(self, rules: Mapping[str, object], monitor: Monitor | None = None) -> None:
        self._rules = rules
        self.monitor = monitor

    def call(
        self,
        hook: str,
        play: Play | None,
        action: Action | None,
        only: Container[str] | None,
        arguments: dict[str, object],
    ) -> list[Answer]:
        """Call a hook for every rule that has it, or ``only`` some. Return the answers but None."""
        caller: pluggy.HookCaller = getattr(self._manager.hook, hook)
        context = _Context(play, action, only, calls=[])
        answers: list[Answer] = caller(game=context, **_UNFETCHED[hook] | arguments)
        return answers

    @functools.cached_property
    def _manager(self) -> pluggy.PluginManager:
        manager = pluggy.PluginManager("tenterhooks")
        methods = [(rule, method) for rule in self._rules.values() for method in hook_methods(rule)]
        specs = _Namespace(**{method.spec.name: method.spec.function for _, method in methods})
        manager.add_hookspecs(cast(Any, specs))
        for rule, method in reversed(methods):  # pluggy calls the last one registered first.
            manager.register(_Namespace(**{method.spec.name: _adapter(rule, method)}))
        if self.monitor is not None:
            after = functools.partial(_report, self.monitor)
            manager.add_hookcall_monitoring(before=lambda *_: None, after=after)
        return manager


def _adapter(own: object, method: HookMethod) -> Callable[..., Answer | None]:
    """Make the pluggy hook implementation that stands in for one method of one rule."""
    name, (spec, attribute, names) = declaration(own).name, method
    hook, is_effect = spec.name, spec.check is None
    wanted = [(key, spec.arguments.index(key)) for key in names]
    game_at = spec.arguments.index("game") if "game" in spec.arguments else None

    # wraps() gives this the hook's signature, so pluggy passes all of the hook's arguments.
    @hookimpl
    @functools.wraps(spec.function, updated=())
    def adapter(*passed: Any) -> Answer | None:
        context: _Context = _Context(None, None, None, []) if game_at is None else passed[game_at]
        if context.only is not None and name not in context.only:
            return None
        play, calls = context.play, context.calls
        game, arguments = Game(play, context.action, name, hook, is_effect), []
        for key, at in wanted:
            given = game if at == game_at else passed[at]
            arguments.append(getattr(game, key) if given is _LATER else given)
        # The play's copy of the rule has any options that were set for this call.
        function = getattr(own if play is None else play.rules.by_name[name], attribute)
        try:
            try:
                answer = function(*arguments)
            finally:
                if game._signal is not None:  # Whatever the hook did after catching it is void.
                    raise game._signal
            if answer is not None:
                answer = _checked(answer, spec, game)
        except (Exception, EndlessHook) as error:
            blamed = _blamed(error, game)
            calls.append((blamed, name))
            if blamed is error:
                raise
            raise blamed from error
        finally:
            game._open = False
        calls.append((answer, name))
        return None if answer is None else (answer, name)

    return adapter


def _checked(answer: object, spec: _Spec, game: Game) -> object:
    if spec.check is None:
        fault = f"An effect acts through game and returns None, not {checks.show(answer)}."
        raise InputTypeError(fault)
    return spec.check(answer, game)


def _blamed(error: BaseException, game: Game) -> TenterhooksError:
    """Return the error to raise for one that came out of a hook. It names the rule and the hook."""
    name, hook = game._rule, game._hook
    if isinstance(error, HookError | ConflictError | OddsError):
        return error
    if isinstance(error, EndlessHook | RecursionError):
        return HookError(
            f'"{name}" never stops in {hook}. Give its loop or recursion a limit.', rule=name
        )
    if error is game._make_error and isinstance(error, TenterhooksError):
        if not game._had_luck:
            return error
        fault = f'"{name}" failed in {hook}: after a random result, it could not pull or roll.'
        return HookError(f"{fault} {error} Catch that error, and return.", rule=name)
    if isinstance(error, RefusedError) and hook in MAY_REFUSE:
        error.rule, error.player = name, game.player
        return error
    if isinstance(error, PlayerOutError):
        advice = f"Undo, and have its {hook} check game.players first."
        fault = f'"{name}" cannot go on: {error}'
        return HookError(fault, rule=name, player=error.player, advice=advice, remedy="undo")
    where = f'"{name}" failed in {hook}: '
    if isinstance(error, RulesError) and hook == "set_up":  # That is how a rule refuses a table.
        where = f'"{name}" does not fit this table: '
    if isinstance(error, TenterhooksError):
        return reworded(
            error, RulesError if isinstance(error, RulesError) else HookError, where, name
        )
    return HookError(f"{where}{type(error).__name__}: {error}", rule=name)


def _report(monitor: Monitor, outcome: object, hook: str, methods: object, passed: Any) -> None:
    """Report a finished pluggy call to a monitor, one rule at a time."""
    context: _Context = passed["game"]
    if context.play is not None and context.play.is_repeating:
        return
    arguments = {
        key: value for key, value in passed.items() if key != "game" and value is not _LATER
    }
    for answer, rule in context.calls:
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
