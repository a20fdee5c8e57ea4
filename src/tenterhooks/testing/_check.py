"""``check_rule``: plays a rule through scripted games, and compares runs that should agree."""

from __future__ import annotations

import contextlib
import copy
import difflib
import functools
import math
import warnings
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any

import attrs

from .. import _checks as checks
from .._odds.api import odds, pull_odds, roll_odds, simulate, simulate_pulls, simulate_rolls
from .._odds.measures import failures_in, total
from .._odds.outcomes import figures
from .._odds.purity import PurityCheck
from .._rules import discovery
from .._rules.declaration import declaration
from .._rules.options import plain_options
from .._rules.order import add_compatible, running_order, with_dependencies
from .._rules.rule import build
from .._rules.rules import Rules, assembled, hooks_of, named
from .._table.call import Call, as_call, has_real_luck
from .._table.position import Seats
from .._table.table import Table
from ..errors import (
    BudgetError,
    ConflictError,
    IllegalActionError,
    InputError,
    RefusedError,
    RuleCheckError,
    RulesError,
    TenterhooksError,
)
from . import _script
from ._bundled import bundled_mixes, bundled_rules
from ._script import Move, Snapshot

_PLAYERS = ("Ann", "Bo", "Cy", "Di", "Ed")
_CALLS = 120
_GAMES = 1_000
_MOST_CALLS_COUNTED = 8
# So wide that a sound rule fails by chance less than once in 100,000 checks.
_STANDARD_ERRORS = 5.5

_KEEP_STATE = "Keep state with game.remember(), not in a global, on the class or on self."


Transcript = list[tuple[str, Snapshot]]


class _Failed(Exception):
    """Raised by a check that has found a fault."""


def check_rule(
    rule: object, *, alongside: Iterable[object] = (), calls: Iterable[Call | str] = ()
) -> None:
    """Play a rule alone and with each bundled rule, and raise :class:`RuleCheckError` at a fault.

    It checks that the rule plays without error, conflicts with nothing undeclared, is pure,
    ends, survives save and undo, does not depend on an undeclared order, and agrees between
    exact odds and play. It tries every deed, and each per-call option across its range. It is
    seeded, and takes a few seconds. It also warns of likely slips, such as a question that the
    rule never answers, or another rule's name that looks misspelt.

    :param rule: An instance, with the options to check.
    :param alongside: Rules to keep on throughout. Any installed rule that it needs is added.
    :param calls: More calls to make now and then. Use this for anything that the check cannot
        guess, such as a text option, or the steps that make a deed available.
    """
    name = declaration(rule).name
    with _checking(name, "plays", None):
        together = with_dependencies([rule, *alongside])
        alone = Rules(*together)
        mixes = [Rules(*add_compatible(together, others)) for others in bundled_mixes()]
        crowd = Rules(*add_compatible(together, bundled_rules()))
        # Calls are parsed without a Table, which would run hooks before the checks can watch them.
        extra = [
            as_call(call, Seats(_PLAYERS, alone)) for call in checks.several(calls, "calls", 1_000)
        ]
        for each in together:
            extra += _script.option_calls(alone, declaration(each).name, "Ann", "Bo")

    def transcript(rules: Rules, step: Any = None) -> Transcript:
        return list(_script.play(_table(rules), _CALLS, extra, step))

    # Each call of the rule's hooks in these games, and whether it was answered.
    heard: set[tuple[str, bool]] = set()

    def plays(rules: Rules) -> None:
        def monitor(rule: str, hook: str, arguments: object, answer: object) -> None:
            if rule == name:
                heard.add((hook, answer is not None))

        transcript(assembled(rules.by_name, rules.fail_on, monitor))

    with _checking(name, "pure", None):
        check_purity = PurityCheck(alone)
    ordered = list(dict.fromkeys([alone, *mixes]))
    usual = Rules(*add_compatible(together, Rules.standard()))
    plan: list[tuple[str, Callable[[Rules], object], list[Rules]]] = [
        ("plays", plays, list(dict.fromkeys([alone, crowd, *mixes]))),
        ("pure", lambda rules: check_purity(), [alone]),
        ("ends", functools.partial(_ends, extra), [alone, crowd]),
        ("save and undo", functools.partial(_survives, transcript), [alone, crowd]),
        ("order", functools.partial(_ignores_order, transcript, name), ordered),
        ("odds", functools.partial(_agrees, extra, alone), [usual]),
    ]
    for check, run, rule_sets in plan:
        for rules in rule_sets:
            with _checking(name, check, rules):
                run(rules)
    for doubt in likely_mistakes(name, alone, heard):
        warnings.warn(doubt, stacklevel=2)


@contextlib.contextmanager
def _checking(name: str, check: str, rules: Rules | None) -> Iterator[None]:
    try:
        yield
    except (_Failed, TenterhooksError) as error:
        check = "conflicts" if isinstance(error, ConflictError) else check
        on = "" if rules is None else f" (Rules on: {rules}.)"
        raise RuleCheckError(
            f'"{name}" fails the check "{check}". {error}{on}', rule=name
        ) from error.__cause__


def _table(rules: Rules) -> Table:
    return Table(rules, players=_PLAYERS, seed="check")


def _same(first: Transcript, second: Transcript, fault: str) -> None:
    for number, (one, other) in enumerate(zip(first, second, strict=False), 1):
        if one != other:
            raise _Failed(f"At call {number}, {one[0]}, {fault}")


def _ends(extra: list[Call], rules: Rules) -> None:
    """Take every offer, and the last answer to each prompt. If they never end, the table raises."""
    table = _table(rules)
    calls = [
        Call.pull() if turn % 3 else Call.roll(turn % 7, player="Ann") for turn in range(_CALLS)
    ]
    for call in [*extra, *calls]:
        if not table.players:
            table.join("Ann")
        with contextlib.suppress(IllegalActionError):
            result = table.play(attrs.evolve(call, player=call.player and table.players[0]))
            while result.pending:
                result = table.choose(result.offers[-1])
        while table.pending:
            table.undo()


def _survives(transcript: Callable[..., Transcript], rules: Rules) -> None:
    def undone(move: Move, table: Table) -> tuple[Snapshot, Table]:
        # An undo changes the luck of later moves, so the game goes on from the original.
        redone = copy.copy(table)
        if (moment := _script.make(move, table)).result is None:
            return moment, table
        _script.make(move, redone)
        redone.undo()
        return _script.make(move, redone), table

    def reopened(move: Move, table: Table) -> tuple[Snapshot, Table]:
        moment = _script.make(move, table)
        if moment.result is not None and len(table.log) % 5 == 0:
            table = Table.from_json(table.to_json(), rules=rules)
        return moment, table

    straight = transcript(rules)
    _same(
        straight, transcript(rules, undone), f"undoing and redoing changed the game. {_KEEP_STATE}"
    )
    _same(
        straight, transcript(rules, reopened), f"saving and opening changed the game. {_KEEP_STATE}"
    )
    for rule in rules:
        with contextlib.suppress(InputError):
            if build(type(rule), plain_options(rule)) == rule:
                continue
        raise _Failed("Its options must come back equal from to_dict(), as from a rules file.")


def _ignores_order(transcript: Callable[..., Transcript], name: str, rules: Rules) -> None:
    def effects(rule: str) -> set[str]:
        hooks = hooks_of(rules, rule)
        # Only one rule ever does a deed.
        return {spec.name for spec in hooks if not spec.check and spec.kind != "deed"}

    for other in rules.order:
        if other != name and effects(name) & effects(other):
            first, second = _reordered(rules, name, other), _reordered(rules, other, name)
            if first is not None and second is not None:
                fault = (
                    f'the game depends on whether it runs before "{other}". Say which, with '
                    f'before="{other}" or after="{other}" in @th.rule.'
                )
                _same(transcript(first), transcript(second), fault)


def _reordered(rules: Rules, earlier: str, later: str) -> Rules | None:
    """Return the rules with one moved before another, or None if their declarations forbid it."""
    by_name = rules.by_name
    declared = {name: declaration(rule) for name, rule in by_name.items()}
    declared[later] = attrs.evolve(declared[later], after=(*declared[later].after, earlier))
    try:
        order = running_order(declared)
    except RulesError:
        return None
    return assembled({name: by_name[name] for name in order}, rules.fail_on)


def _agrees(extra: list[Call], own: Rules, rules: Rules) -> None:
    """Compare odds with play, for each kind of call in which one of the ``own`` rules can act."""
    table = Table(rules, players=["Ann", "Bo"], seed="check")
    kinds = {
        hook.kind for name in own.order for hook in hooks_of(own, name) if hook.name != "set_up"
    }
    if kinds & {"pull", None}:
        _agrees_on_pulls(table)
    for pool, cut in ((0, 0), (2, 0), (3, 1)) if kinds & {"roll", None} else ():
        _agrees_on_roll(pool, cut, table)
    for call in extra[:: len(extra) // _MOST_CALLS_COUNTED + 1]:
        if not has_real_luck(call):
            _agrees_on(attrs.evolve(call, player=call.player and "Ann"), extra, table)


def _agrees_on_pulls(table: Table) -> None:
    for pulls in (10, 4, 2, 1):
        with contextlib.suppress(BudgetError):
            with contextlib.suppress(RefusedError):  # The rule may refuse every plain pull.
                exact = pull_odds(pulls, table=table, budget=5_000)
                played = simulate_pulls(pulls, table=table, games=_GAMES, seed="check")
                for pull, chance in exact.failure.items():
                    _close(f"that pull {pull} fails", chance, played.failure[pull])
            return
    warnings.warn("The exact odds of one pull are too large to check.", stacklevel=4)


def _agrees_on_roll(pool: int, cut: int, table: Table) -> None:
    asked: dict[str, Any] = {"cut": cut, "player": "Ann", "table": table}
    try:
        expected = figures(roll_odds(pool, **asked))
    except BudgetError:
        warnings.warn(f"The exact odds of {pool} dice are too large to check.", stacklevel=4)
    except IllegalActionError:  # It refuses the roll, or excludes every rule for no dice.
        pass
    else:
        seen = figures(simulate_rolls(pool, games=_GAMES, seed="check", **asked))
        for figure, chance in expected.items():
            _close(f"of {figure} on {pool} dice at Cut {cut}", chance.ratio(), seen[figure].ratio())


def _agrees_on(call: Call, extra: list[Call], table: Table) -> None:
    # Something comes first, since a deed may not be open at a new table.
    opening = [c for c in extra if c.kind != "deed" and not has_real_luck(c)][-1:]
    plan = [*(attrs.evolve(c, player=c.player and "Ann") for c in opening * bool(call.name)), call]
    measure = total(
        lambda result: failures_in(result) + len(result.tags) + sum(result.reports.values())
    )
    with contextlib.suppress(BudgetError, RefusedError):
        exact = odds(measure, over=plan, table=table, budget=5_000)
        played = simulate(measure, over=plan, table=table, games=_GAMES, seed="check")
        for value in {*exact, *played}:
            _close(f'of one way for "{call}" to end', exact[value], played[value])


def _close(what: str, exact: Fraction, played: Fraction) -> None:
    error = math.sqrt(exact * (1 - exact) / _GAMES)
    # The few games extra are for rare things, where the normal curve is too thin.
    allowed = _STANDARD_ERRORS * error + 6 / _GAMES if 0 < exact < 1 else 0
    if abs(exact - played) > allowed:
        raise _Failed(
            f"The exact chance {what} is {float(exact):.1%}, but play gave {float(played):.1%}. "
            f"A hook must read nothing but its arguments and its options. {_KEEP_STATE}"
        )


def likely_mistakes(name: str, rules: Rules, heard: set[tuple[str, bool]]) -> Iterator[str]:
    """Yield a warning for each thing that is legal in a rule, but is usually a mistake."""
    reached = {hook for hook, _ in heard} | {"extra_cards"}
    answered = {hook for hook, answer in heard if answer} | {"extra_cards", "forbid_offer"}
    for spec in hooks_of(rules, name):
        if spec.name not in reached:
            yield (
                f'"{name}" was never called in {spec.name} in these games, so that hook is '
                "unchecked. Pass calls= or alongside= that lead to it."
            )
        elif spec.check and spec.name not in answered:
            yield (
                f'"{name}" never answered {spec.name} in these games. If it should have, look at '
                'its test: card == "9♠" and die == 5 are never true.'
            )
    rule = named(rules, name)
    declared = declaration(rule)
    known = {*rules.order, *(found.name for found in discovery.installed())} - {name}
    for other in sorted(
        {*declared.excludes, *declared.before, *declared.after, *declared.overrides}
    ):
        if other not in known and (close := difflib.get_close_matches(other, known, 1, 0.85)):
            yield f'"{name}" names "{other}", which is not installed. Did you mean "{close[0]}"?'
