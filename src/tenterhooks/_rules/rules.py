"""``Rules``: the set of rules that a table plays by, with all that play needs to know of them."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import attrs

from .. import _checks as checks
from .. import _limits as limits
from .._advice import reworded
from .._core.cards import STANDARD_CARDS, Card
from .._core.deck import Pack
from .._player import with_players_replaced
from .._terms import CORE_PILES, DECK
from .._view.viewer import Visibility
from ..errors import InputError, InputTypeError, RulesError, TenterhooksError
from ..hookspecs import _SPECS, _Spec
from . import config, discovery
from .declaration import Declaration, Option, declaration, per_call_options
from .discovery import Known
from .dispatch import Dispatcher, Monitor, trace_line
from .methods import hook_methods
from .options import plain_options
from .order import in_order
from .rule import build, changed

USUAL_FAIL_ON = 4


@attrs.frozen(init=False, repr=False, match_args=False, slots=False)
class Rules:
    """Exactly these rules, in whatever order they are listed. ``Rules()`` is the bare core.

    It is immutable, so one can serve any number of tables and threads. Iterating gives the
    rules in the order that they run, and ``in`` takes a rule or its name.

    ``Rules(*other)`` copies the rules but not ``fail_on``, which goes back to 4. To keep it, use
    :meth:`plus` or :meth:`without`, or pass ``fail_on=other.fail_on``.

    :param rules: Instances of :func:`rule` classes.
    :param fail_on: The highest rank that fails, from 2 to 10.
    """

    __match_args__ = ("fail_on",)

    #: The highest rank that fails.
    fail_on: int
    # The other fields are the engine's. They list the rules in running order.
    by_name: Mapping[str, object]
    declared: Mapping[str, Declaration] = attrs.field(eq=False)
    dispatcher: Dispatcher = attrs.field(eq=False)
    # For each hook that is implemented, the names of its rules.
    hooks: Mapping[str, tuple[str, ...]] = attrs.field(eq=False)
    pack: Pack = attrs.field(eq=False)
    tags: frozenset[str] = attrs.field(eq=False)
    # Every declared report at 0, which is how a result's reports start.
    no_reports: tuple[tuple[str, int], ...] = attrs.field(eq=False)
    # For each name that a deed may have, the name of its rule.
    deeds: Mapping[str, str] = attrs.field(eq=False)
    call_options: list[Option] = attrs.field(eq=False)

    def __init__(self, *rules: object, fail_on: int = USUAL_FAIL_ON) -> None:
        for name in rules:
            if isinstance(name, str) and name.lower() in presets():
                raise InputTypeError(f'"{name}" is a preset. Write th.Rules.preset("{name}").')
        self._assemble(in_order(rules), fail_on, None)

    def _assemble(
        self, by_name: Mapping[str, object], fail_on: int, monitor: Monitor | None
    ) -> None:
        dispatcher = Dispatcher(by_name, monitor)
        declared = {name: declaration(rule) for name, rule in by_name.items()}
        hooks: dict[str, tuple[str, ...]] = {}
        for name, rule in by_name.items():
            for hook in {method.spec.name: None for method in hook_methods(rule)}:
                hooks[hook] = (*hooks.get(hook, ()), name)
        every = declared.values()
        cards = _cards(dispatcher) if "extra_cards" in hooks else STANDARD_CARDS
        self.__attrs_init__(
            checks.whole(fail_on, "fail_on", 2, 10),
            by_name,
            declared,
            dispatcher,
            hooks,
            Pack(cards, (pile for rule in every for pile in rule.piles)),
            frozenset(tag for rule in every for tag in rule.tags),
            tuple(sorted({(name, 0) for rule in every for name in rule.reports})),
            _deeds(declared[name] for name in hooks.get("offer_deed", ())),
            per_call_options(by_name.values()),
        )

    @functools.cached_property
    def visibility(self) -> Visibility:
        return _visibility(self.declared)

    @staticmethod
    def standard(*, fail_on: int = USUAL_FAIL_ON) -> Rules:
        """The default rules: ``ace-redraw`` and ``zero-dice-fail``."""
        return _standard(checks.whole(fail_on, "fail_on", 2, 10))

    @staticmethod
    def preset(name: str) -> Rules:
        """The rules of a :ref:`preset <presets>`, such as ``"dread"``."""
        if checks.instance(name, str, "A preset", "a name").lower() not in (files := presets()):
            raise RulesError(
                f"No preset is called {checks.show(name)}. {checks.nearest(name, files)}"
            )
        return _preset(name.lower())

    @staticmethod
    def from_dict(data: Mapping[str, Any], *, known: Iterable[type] = ()) -> Rules:
        """Find rules by name, from a mapping such as :meth:`to_dict` gives.

        :param known: Rule classes to find by name, besides the installed ones. If one has the same
            name as an installed rule, it takes its place.
        """
        classes = discovery.as_known(known)
        try:
            rules, settings = config.read(
                data, lambda name, options: build(discovery.find(name, classes), options)
            )
            return Rules(*rules, **settings)
        except InputError as error:
            raise reworded(error, RulesError) from error.__cause__

    @staticmethod
    def from_file(path: str | os.PathLike[str], *, known: Iterable[type] = ()) -> Rules:
        """Read a :ref:`rules file <rules-files>`. ``known`` is as in :meth:`from_dict`."""
        known = discovery.as_known(known)
        try:
            return Rules.from_dict(config.read_toml(path), known=known)
        except TenterhooksError as error:
            if not isinstance(path, str | os.PathLike):
                raise
            where = f"{checks.printable(os.fsdecode(path))}: "
            raise reworded(error, RulesError, where) from error.__cause__

    def to_dict(self) -> dict[str, Any]:
        """The rules and all their options, as plain data."""
        rules = {name: plain_options(rule) for name, rule in self.by_name.items()}
        return {"fail_on": self.fail_on, "rules": rules}

    def plus(self, *rules: object) -> Rules:
        """Return these rules and some more."""
        return self._replaced([*self, *rules])

    def without(self, *names: str) -> Rules:
        """Return these rules without the ones named."""
        for name in names:
            named(self, name)
        kept = (rule for rule in self if declaration(rule).name not in names)
        return self._replaced(kept)

    def with_options(self, name: str, /, **options: object) -> Rules:
        """Return these rules with some options of one of them changed."""
        old = named(self, name)
        rules = (changed(rule, options) if rule is old else rule for rule in self)
        return self._replaced(rules)

    def traced(self, write: Callable[[str], object]) -> Rules:
        """The same rules, which call ``write`` with one line for each hook call.

        A line gives the rule, the hook and its answer, even ``None``. Traced rules equal untraced
        ones and save the same. Rules made from them, as by :meth:`plus`, are traced too.

        >>> table = th.Table(th.Rules.standard().without("ace-redraw").traced(print))
        >>> roll = table.roll(0)
        zero-dice-fail: no_dice() -> Disaster
        """
        if not callable(write):
            raise InputTypeError(
                f"traced takes a function such as print, not {checks.show(write)}."
            )
        return assembled(self.by_name, self.fail_on, lambda *call: write(trace_line(*call)))

    def _replaced(self, rules: Iterable[object], fail_on: int | None = None) -> Rules:
        """Build other rules, with the same trace and by default the same ``fail_on``."""
        fail_on = self.fail_on if fail_on is None else fail_on
        return assembled(in_order(list(rules)), fail_on, self.dispatcher.monitor)

    @property
    def order(self) -> tuple[str, ...]:
        """The rules' names in the order that their effects run: as declared, then by name."""
        return tuple(self.by_name)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.by_name.values())

    def __contains__(self, rule: object) -> bool:
        return rule in (self.by_name if isinstance(rule, str) else self.by_name.values())

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Rules, fail_on=self.fail_on), tuple(self)

    def __hash__(self) -> int:
        return hash((self.fail_on, len(self.by_name)))  # Exact odds hash rules very often.

    def __str__(self) -> str:
        parts = []
        for name, rule in self.by_name.items():
            options = declaration(rule).options
            values = with_players_replaced(plain_options(rule), checks.CALLED.get())
            unusual = [
                f"{key}={checks.printable(str(value))}"
                for key, value in values.items()
                if getattr(rule, options[key].field.name) != options[key].field.default
            ]
            parts.append(f"{name}({', '.join(unusual)})" if unusual else name)
        if self.fail_on != USUAL_FAIL_ON:
            parts.append(f"fail_on={self.fail_on}")
        return ", ".join(parts) or "the bare core"

    def __repr__(self) -> str:
        return f"Rules({', '.join([*map(repr, self), f'fail_on={self.fail_on}'])})"


@functools.cache
def _standard(fail_on: int) -> Rules:
    return Rules(*(discovery.bundled(name)() for name in config.STANDARD), fail_on=fail_on)


@functools.cache
def presets() -> dict[str, str]:
    """Return the text of each rules file that comes with the bundled rules, by its name."""
    from importlib import resources

    files = resources.files("tenterhooks_rules").joinpath("presets").iterdir()
    return {file.name.removesuffix(".toml"): file.read_text("utf-8") for file in files}


@functools.cache
def _preset(name: str) -> Rules:
    known = map(discovery.bundled, discovery.BUNDLED)
    return Rules.from_dict(config.parse(presets()[name]), known=known)


def as_rules(rules: object) -> Rules:
    if rules is None:
        return Rules.standard()
    if not isinstance(rules, Rules):
        raise InputTypeError(f"rules must be a th.Rules(...), not {checks.show(rules)}.")
    return rules


def assembled(by_name: Mapping[str, object], fail_on: int, monitor: Monitor | None = None) -> Rules:
    """Make ``Rules`` that run in the order given, and report each hook call to any monitor."""
    rules = Rules.__new__(Rules)
    rules._assemble(by_name, fail_on, monitor)
    return rules


def _cards(dispatcher: Dispatcher) -> list[Card]:
    """List the standard cards and those that the rules add."""
    added_by = dict.fromkeys(STANDARD_CARDS, "the standard deck")
    for cards, name in dispatcher.call("extra_cards", None, None, None, {}):
        for card in cards:
            if card in added_by:
                fault = f'"{name}" adds {card}, which {added_by[card]} has already.'
                raise RulesError(f"{fault} Give it a label of its own.", rule=name, card=card)
            added_by[card] = f'"{name}"'
        if len(added_by) > limits.CARDS:
            raise RulesError(f'"{name}" takes the deck over {limits.CARDS} cards.', rule=name)
    return sorted(added_by)


def _visibility(declared: Mapping[str, Declaration]) -> Visibility:
    shown_piles = {pile for own in declared.values() for pile in own.piles if pile in own.shows}
    face_up = shown_piles.union(CORE_PILES) - {DECK}
    # A rule can read and write what belongs to the rules that it needs.
    reach = {
        name: [own, *(declared[other] for other in own.needs)] for name, own in declared.items()
    }
    shown = {name: {key for other in reach[name] for key in other.shows} for name in declared}
    hidden = {name: {key for other in reach[name] for key in other.hides} for name in declared}
    piles = {name: {pile for other in reach[name] for pile in other.piles} for name in declared}
    open_rules = {name for name in declared if not hidden[name] and piles[name] <= face_up | {DECK}}
    face_down = {pile for rule in declared.values() for pile in rule.piles} - face_up - {DECK}
    closed_to = {name: face_down - piles[name] for name in declared}
    keeps_secrets = len(open_rules) < len(declared)
    return Visibility(face_up, face_down, closed_to, shown, hidden, open_rules, keeps_secrets)


def _deeds(rules: Iterable[Declaration]) -> dict[str, str]:
    deeds: dict[str, str] = {}
    for rule in rules:
        for name in (*rule.deeds, rule.name):
            if deeds.setdefault(name, rule.name) != rule.name:
                raise RulesError(
                    f'"{deeds[name]}" and "{rule.name}" both have a deed called "{name}".',
                    advice="Take one of them out.",
                    remedy="drop-rule",
                    rule=rule.name,
                )
    return deeds


def hooks_of(rules: Rules, rule: str) -> list[_Spec]:
    """List the hooks that one rule implements, in the order of play."""
    return [spec for name, spec in _SPECS.items() if rule in rules.hooks.get(name, ())]


def named(rules: Rules, name: str) -> object:
    """Return the rule of this name, which must be on."""
    if checks.instance(name, str, "A rule's name", "text") not in rules:
        hint = checks.nearest(name, rules.order)
        raise InputError(f"No rule that is on is called {checks.show(name)}. {hint}", rule=name)
    return rules.by_name[name]


def switched(
    start: Rules,
    off: Iterable[str] = (),
    on: Iterable[tuple[str, Mapping[str, object]]] = (),
    fail_on: int | None = None,
    known: Known = (),
) -> Rules:
    """Switch rules off, on or to other options, by their names as people type them."""
    rules = {checks.normalised(declaration(rule).name): rule for rule in start}
    dropped, asked = set(), set()
    for name in off:
        if (key := checks.normalised(name)) not in rules:
            hint = checks.nearest(name, start.order)
            raise InputError(f"{checks.show(name)} is not on, so it cannot be switched off. {hint}")
        dropped.add(declaration(rules.pop(key)).name)
    for name, options in on:
        old = rules.get(key := checks.normalised(name))
        rules[key] = (
            build(discovery.find(name, known), options) if old is None else changed(old, options)
        )
        asked.add(declaration(rules[key]).name)
    # Name the older rule in a clash, so that the advice is never to undo what was just asked for.
    names = {declaration(rule).name for rule in rules.values()}
    for rule in map(declaration, rules.values()):
        for relation, others in (("needs", dropped - names), ("excludes", asked)):
            if rule.name not in asked and (clash := others.intersection(getattr(rule, relation))):
                fault = f'"{rule.name}" {relation} "{min(clash)}":'
                raise RulesError(fault, advice="take it out.", remedy="drop-rule", rule=rule.name)
    return start._replaced(rules.values(), fail_on)
