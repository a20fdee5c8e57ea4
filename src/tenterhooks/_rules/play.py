"""``RuleSet``: rules in running order, with everything that play needs to know about them.

The public ``Rules`` holds one. ``PlayWithRules`` is the half of the core's ``Play`` that calls
these rules, and is shared by live play and exact odds.
"""

from __future__ import annotations

import copy
import functools
from collections.abc import Container, Mapping
from typing import Any

import attrs

from .. import _checks as checks
from .. import _limits as limits
from .._core.action import Action, Request
from .._core.cards import STANDARD_CARDS, Card
from .._core.deck import Pack
from .._core.play import Play
from ..errors import ConflictError, InputError, RulesError
from ..hookspecs import _SPECS, _Spec
from .declaration import Option, declaration, find_option, per_call_options, plain
from .dispatch import Answer, Dispatcher, Monitor
from .methods import hook_methods
from .options import Converted
from .rule import changed

_STANDARD_PACK = Pack(STANDARD_CARDS)


class RuleSet:
    def __init__(
        self, by_name: Mapping[str, object], fail_on: int, monitor: Monitor | None = None
    ) -> None:
        self.by_name = by_name
        self.fail_on = fail_on
        self.dispatcher = Dispatcher(by_name, monitor)
        # For each hook that is implemented, the names of its rules in running order.
        self.hooks: dict[str, tuple[str, ...]] = {}
        for name, rule in by_name.items():
            for hook in {method.spec.name: None for method in hook_methods(rule)}:
                self.hooks[hook] = (*self.hooks.get(hook, ()), name)
        self.declared = {name: declaration(rule) for name, rule in by_name.items()}
        declared = self.declared.values()
        self.pack = self._pack([pile for rule in declared for pile in rule.piles])
        self.tags = frozenset(tag for rule in declared for tag in rule.tags)
        # Every declared report at 0, which is how a result's reports start.
        self.no_reports = tuple(sorted({(name, 0) for rule in declared for name in rule.reports}))
        self.deeds = self._deeds()
        # The latest position at which every card was tried, and no rules conflicted.
        self.last_tried: object = None
        self.options = per_call_options(by_name.values())

    def hooks_of(self, rule: str) -> list[_Spec]:
        """List the hooks that one rule implements, in the order of play."""
        return [spec for name, spec in _SPECS.items() if rule in self.hooks.get(name, ())]

    def methods(self) -> list[object]:
        """List every rule's hook methods."""
        rules = self.by_name.values()
        return [getattr(rule, method.attribute) for rule in rules for method in hook_methods(rule)]

    def checked(self, call: Request, *, converted: bool = False) -> Request:
        """Check a call's deed and options, and put the options in the form that saves hold.

        ``converted`` says that the options have been through their converters already.
        """
        if call.name and call.name not in self.deeds:
            hint = checks.nearest(call.name, self.deeds)
            raise InputError(f'No deed is called "{call.name}". {hint}')
        if not call._options:
            return call
        given, options = call.options, self._options(call)
        given = {key: Converted(value) for key, value in given.items()} if converted else given
        rules = self._with_values({option: given[key] for key, option in options.items()})
        canonical = {
            f"{option.rule}.{option.name}" if "." in key else option.name: plain(
                getattr(rules[option.rule], option.field.name)
            )
            for key, option in options.items()
        }
        return attrs.evolve(call, options=tuple(sorted(canonical.items())))

    def during(self, call: Request) -> RuleSet:
        """Return the rules with the options of one checked call applied."""
        if not (self.options and call._options):
            return self
        given = call.options
        return _during(self, tuple((o, given[key]) for key, o in self._options(call).items()))

    def _options(self, call: Request) -> dict[str, Option]:
        found = {key: find_option(key, call.kind, self.options) for key in call.options}
        if len(set(found.values())) < len(found):
            raise InputError(f"One option is given twice, among {checks.listed(found)}.")
        if call.name:
            doer = self.declared[self.deeds[call.name]]
            for key, option in found.items():
                if option.rule not in (doer.name, *doer.needs):
                    fault = f'The option "{key}" is of "{option.rule}", and not for "{call.name}".'
                    raise InputError(fault, rule=option.rule)
        return found

    def _with_values(self, values: Mapping[Option, object]) -> dict[str, object]:
        rules = dict(self.by_name)
        for name in {option.rule for option in values}:
            own = {option.name: value for option, value in values.items() if option.rule == name}
            rules[name] = changed(rules[name], own)
        return rules

    def _pack(self, piles: list[str]) -> Pack:
        added_by: dict[Card, str] = {}
        adds = "extra_cards" in self.hooks
        for cards, name in (
            self.dispatcher.call("extra_cards", None, None, None, {}) if adds else ()
        ):
            for card in cards:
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

    def _deeds(self) -> dict[str, str]:
        """Map each name that a deed may have to the name of its rule."""
        deeds: dict[str, str] = {}
        for rule in self.hooks.get("offer_deed", ()):
            for name in (*self.declared[rule].deeds, rule):
                if deeds.setdefault(name, rule) != rule:
                    raise RulesError(
                        f'"{deeds[name]}" and "{rule}" both have a deed called "{name}".',
                        advice="Take one of them out.",
                        remedy="drop-rule",
                        rule=rule,
                    )
        return deeds


@functools.lru_cache(maxsize=256)
def _during(rules: RuleSet, values: tuple[tuple[Option, object], ...]) -> RuleSet:
    during = copy.copy(rules)  # The copy shares the dispatcher, and so the plugin manager.
    during.by_name = rules._with_values({option: Converted(value) for option, value in values})
    return during


class PlayWithRules(Play):
    """Implements the methods of ``Play`` that concern rules."""

    __slots__ = ("rules",)

    def __init__(self, rules: RuleSet) -> None:
        self.rules, self.hooks, self.fail_on = rules, rules.hooks, rules.fail_on

    def ask(self, hook: str, action: Action, **arguments: object) -> tuple[Any, str | None]:
        if hook not in self.hooks:
            return None, None
        answers = self._call(hook, action, None, arguments)
        if len(answers) > 1:
            return self._agreed(hook, answers, arguments)
        return answers[0] if answers else (None, None)

    def collect(self, hook: str, action: Action) -> list[Answer]:
        if hook not in self.hooks:
            return []
        return self._call(hook, action, None, {})

    def act(
        self, hook: str, action: Action, only: Container[str] | None = None, **arguments: object
    ) -> None:
        if hook in self.hooks:
            self._call(hook, action, only, arguments)

    def rule(self, name: str) -> object:
        return self.rules.by_name[name]

    def declared(self, rule: str, keyword: str) -> tuple[str, ...]:
        names: tuple[str, ...] = getattr(self.rules.declared[rule], keyword)
        return names

    def _call(
        self, hook: str, action: Action, only: Container[str] | None, arguments: dict[str, object]
    ) -> list[Answer]:
        return self.rules.dispatcher.call(hook, self, action, only, arguments)

    def _agreed(self, hook: str, answers: list[Answer], arguments: dict[str, object]) -> Answer:
        """Drop the answers that are overridden. Those that are left must be the same."""
        overridden = {other for _, rule in answers for other in self.declared(rule, "overrides")}
        (answer, rule), *others = [it for it in answers if it[1] not in overridden]
        for other_answer, other in others:
            if other_answer != answer:
                subject = arguments.get("card") or arguments.get("die")
                about = "" if subject is None else f" for {subject}"
                raise ConflictError(
                    f'"{rule}" and "{other}" disagree in {hook}{about}: '
                    f"{answer} against {other_answer}.",
                    advice="Have one declare that it overrides or excludes the other.",
                    remedy="drop-rule",
                    rule=other,
                    card=arguments.get("card"),
                )
        return answer, rule
