"""Calling hooks: the one place where a rule's code runs and its answer is checked."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Container, Iterable, Mapping
from typing import Any, get_args

import attrs

from .. import _checks as checks
from .. import _limits as limits
from .._core import answers
from .._core.action import Action, Request
from .._core.cards import STANDARD_CARDS
from .._core.deck import Pack
from .._core.declaration import (
    SPECS,
    Hook,
    Kind,
    Option,
    declaration,
    find_option,
    per_call_options,
    plain,
)
from .._core.game import MAY_REFUSE, Game, close
from .._core.play import Play
from .._errors import (
    ConflictError,
    EndlessHook,
    HookError,
    InputError,
    OddsError,
    RefusedError,
    RulesError,
    TenterhooksError,
    WrongDiceError,
    reworded,
)
from . import loop_guard
from .options import Converted
from .registry import hooks_of
from .rule import changed

_NO_ANSWER = (None, None)
_STANDARD_PACK = Pack(STANDARD_CARDS)

# Gives the function to call in place of a rule's method.
Rewire = Callable[[Hook], Callable[..., object]]


class RuleSet:
    """Rules in the order that they run, ready to be asked."""

    def __init__(
        self,
        by_name: Mapping[str, object],
        fail_on: int,
        pack: Pack | None = None,
        rewire: Rewire | None = None,
    ) -> None:
        self.by_name = by_name
        self.fail_on = fail_on
        self.hooks: dict[str, tuple[Hook, ...]] = {}
        self._rewire = rewire
        for rule in by_name.values():
            for hook in hooks_of(rule):
                hook = hook if rewire is None else hook._replace(function=rewire(hook))
                self.hooks[hook.spec.name] = (*self.hooks.get(hook.spec.name, ()), hook)
        declared = list(map(declaration, by_name.values()))
        self.pack = pack or self._pack([pile for rule in declared for pile in rule.piles])
        self.tags = frozenset(tag for rule in declared for tag in rule.tags)
        self.no_reports = tuple(sorted({(name, 0) for rule in declared for name in rule.reports}))
        self.deeds = _deeds(self.hooks.get("offer_deed", ()))
        self.hooks_in = {
            kind: {name for name in self.hooks if SPECS[name].of == kind} for kind in get_args(Kind)
        }
        self.options = per_call_options(by_name.values())

    def rewired(self, rewire: Rewire) -> RuleSet:
        return RuleSet(self.by_name, self.fail_on, self.pack, rewire)

    def hooks_of(self, rule: str) -> list[Hook]:
        hooks = (hook for name in SPECS for hook in self.hooks.get(name, ()))
        return [hook for hook in hooks if hook.rule.name == rule]

    def checked(self, call: Request, *, kept: bool = False) -> Request:
        """The call with its options checked, and in the one form that results and saves hold."""
        if call.name and call.name not in self.deeds:
            hint = checks.nearest(call.name, self.deeds)
            raise InputError(f'No deed is called "{call.name}". {hint}')
        if not (given := call.options):
            return call
        options = self._options(call)
        given = {key: Converted(value) for key, value in given.items()} if kept else given
        rules = self._changed({option: given[key] for key, option in options.items()})
        canonical = {
            f"{o.rule}.{o.name}" if "." in key else o.name: plain(
                getattr(rules[o.rule], o.field.name)
            )
            for key, o in options.items()
        }
        return attrs.evolve(call, options=tuple(sorted(canonical.items())))

    def during(self, call: Request) -> RuleSet:
        """The rules as they are for one checked call."""
        if not (self.options and (given := call.options)):
            return self
        return _during(self, tuple((o, given[key]) for key, o in self._options(call).items()))

    def ask(self, play: Play, action: Action, name: str, **given: Any) -> tuple[Any, str | None]:
        if name not in self.hooks:
            return _NO_ANSWER
        said = [
            (answer, hook.rule)
            for hook in self.hooks[name]
            if (answer := _call(hook, play, action, given)) is not None
        ]
        if not said:
            return _NO_ANSWER
        if len(said) > 1:
            overridden = {other for _, rule in said for other in rule.overrides}
            said = [(answer, rule) for answer, rule in said if rule.name not in overridden]
        answer, rule = said[0]
        for other_answer, other in said[1:]:
            if other_answer != answer:
                about = next((f" for {given[key]}" for key in ("card", "die") if key in given), "")
                raise ConflictError(
                    f'"{rule.name}" and "{other.name}" disagree in {name}{about}: {answer} against '
                    f"{other_answer}.",
                    advice="Have one declare that it overrides or excludes the other.",
                    remedy="drop-rule",
                    rule=other.name,
                    card=given.get("card"),
                )
        return answer, rule.name

    def collect(self, play: Play, action: Action, name: str) -> list[tuple[Any, str]]:
        return [
            (answer, hook.rule.name)
            for hook in self.hooks.get(name, ())
            if (answer := _call(hook, play, action, {})) is not None
        ]

    def act(
        self,
        play: Play,
        action: Action,
        name: str,
        only: Container[str] | None = None,
        **given: Any,
    ) -> None:
        for hook in self.hooks.get(name, ()):
            if only is None or hook.rule.name in only:
                _call(hook, play, action, given)

    def _options(self, call: Request) -> dict[str, Option]:
        found = {key: find_option(key, call.kind, self.options) for key in call.options}
        if len(set(found.values())) < len(found):
            raise InputError(f"One option is given twice, among {checks.listed(found)}.")
        if call.name:
            doer = declaration(self.by_name[self.deeds[call.name]])
            for key, option in found.items():
                if option.rule not in (doer.name, *doer.needs):
                    fault = f'The option "{key}" is of "{option.rule}", and not for "{call.name}".'
                    raise InputError(fault, rule=option.rule)
        return found

    def _changed(self, values: Mapping[Option, object]) -> dict[str, object]:
        rules = dict(self.by_name)
        for name in {option.rule for option in values}:
            own = {option.name: value for option, value in values.items() if option.rule == name}
            rules[name] = changed(rules[name], own)
        return rules

    def _pack(self, piles: list[str]) -> Pack:
        added_by: dict[Any, str] = {}
        for hook in self.hooks.get("extra_cards", ()):
            name = hook.rule.name
            for card in _guarded(hook, [], None, None) or ():
                if card in added_by or card in _STANDARD_PACK.place:
                    raise RulesError(
                        f'"{name}" adds {card}, which {added_by.get(card, "the standard deck")} '
                        "has already. Give it a label of its own.",
                        rule=name,
                        card=card,
                    )
                added_by[card] = f'"{name}"'
            if len(STANDARD_CARDS) + len(added_by) > limits.CARDS:
                raise RulesError(f'"{name}" takes the deck over {limits.CARDS} cards.', rule=name)
        return Pack(sorted([*STANDARD_CARDS, *added_by]) if added_by else STANDARD_CARDS, piles)


@functools.lru_cache(maxsize=256)
def _during(rules: RuleSet, values: tuple[tuple[Option, object], ...]) -> RuleSet:
    changed = rules._changed({option: Converted(value) for option, value in values})
    return RuleSet(changed, rules.fail_on, rules.pack, rules._rewire)


def _deeds(offering: Iterable[Hook]) -> dict[str, str]:
    """Each name that a deed may have, and its rule."""
    deeds: dict[str, str] = {}
    for rule in (hook.rule for hook in offering):
        for name in (*rule.deeds, rule.name):
            if deeds.setdefault(name, rule.name) != rule.name:
                raise RulesError(
                    f'"{deeds[name]}" and "{rule.name}" both have a deed called "{name}".',
                    advice="Take one of them out.",
                    remedy="drop-rule",
                    rule=rule.name,
                )
    return deeds


def _call(hook: Hook, play: Play, action: Action, given: dict[str, object]) -> Any:
    game = Game(play, action, hook)
    # Only what the method names is fetched: exact odds take every fetch as a question asked.
    arguments = [
        game if name == "game" else given[name] if name in given else getattr(game, name)
        for name in hook.arguments
    ]
    try:
        return _guarded(hook, arguments, play, action)
    finally:
        close(game)


def _guarded(hook: Hook, arguments: list[Any], play: Play | None, action: Action | None) -> Any:
    """Call a rule's method and check its answer. Whatever goes wrong names the rule and hook."""
    spec, rule, function, _, may_loop = hook
    try:
        tracer = loop_guard.start() if may_loop else None
        try:
            if (answer := function(*arguments)) is None:
                return None
            return (spec.check or answers.nothing)(answer, play, action, rule)
        finally:
            if tracer is not None:
                loop_guard.stop(tracer)
    except (HookError, ConflictError, WrongDiceError, OddsError):
        raise
    except (EndlessHook, RecursionError):
        fault = f'"{rule.name}" never stops in {spec.name}. Give its loop or recursion a limit.'
        raise HookError(fault, rule=rule.name) from None
    except Exception as error:
        if isinstance(error, RefusedError) and spec.name in MAY_REFUSE:
            error.rule, error.player = rule.name, action.player if action else None
            raise
        where = f'"{rule.name}" failed in {spec.name}: '
        if isinstance(error, TenterhooksError):
            kind = RulesError if isinstance(error, RulesError) else HookError
            raise reworded(error, kind, where, rule.name) from error
        raise HookError(f"{where}{_explained(error)}", rule=rule.name) from error


def _explained(error: Exception) -> str:
    told = f"{type(error).__name__}: {error}"
    if re.fullmatch(r"TypeError: '(PullInPlay|RollInPlay|NoneType)' object is not callable", told):
        import traceback

        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        for kind in ("pull", "roll"):
            if kind in str(error).lower() or ("None" in told and kind in frame.f_code.co_names):
                return (
                    f"{told}. game.{kind} is the {kind} under way, if there is one, and not a way "
                    "to make another. For luck of its own, a rule has game.pick() and "
                    "game.roll_die()."
                )
    return told
