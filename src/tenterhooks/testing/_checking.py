"""``check_rule``."""

from __future__ import annotations

import contextlib
import functools
import math
import random
import warnings
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any

import attrs

from .._core.errors import (
    BudgetError,
    ConflictError,
    IllegalActionError,
    RulesError,
    TenterhooksError,
)
from .._core.ruleset import EFFECTS
from .._odds.exact import pull_odds, roll_odds
from .._odds.simulation import play_out, simulate_pulls, simulate_rolls
from .._rules.company import joined_by, with_needs
from .._rules.composing import assemble, running_order
from .._rules.declaring import declaration
from .._rules.rules import Rules
from .._table.table import Table
from . import _script
from ._bundled import bundled_companies, bundled_rules
from ._doubts import doubts
from ._script import Call, Moment

_CALLS = 120
_GAMES = 1_000
# So wide that a sound rule fails by chance less than once in 100,000 checks.
_STANDARD_ERRORS = 5.5

_KEEP_STATE = "Keep state with game.remember(), not in a global, on the class or on self."
_TAKE_LUCK = "Take luck from game.roll_die() or game.pick(), not from random or the clock."


class RuleCheckError(TenterhooksError, AssertionError):
    """A rule failed :func:`check_rule`. The message says which check, and how to mend the rule."""


class _Failed(Exception):
    """A check's own finding."""


def check_rule(rule: object, *, alongside: Iterable[object] = ()) -> None:
    """Play a rule alone and with each bundled rule, and raise :class:`RuleCheckError` at a fault.

    It checks that the rule plays without error, conflicts with nothing undeclared, is pure,
    ends, survives save and undo, does not depend on an undeclared order, and agrees between
    exact odds and play. It is seeded, and takes a second or two. It also warns of likely slips:
    a question that the rule never answers, or another rule's name that looks misspelt.

    :param rule: An instance, with the options to check.
    :param alongside: Rules to keep on throughout. Installed rules that it needs come unasked.
    """
    name = declaration(rule).name
    with _checking(name, "plays", None):
        company = with_needs([rule, *alongside])
        alone = Rules(*company)
        mixes = [Rules(*joined_by(company, others)) for others in bundled_companies()]
        crowd = Rules(*joined_by(company, bundled_rules()))
    everywhere = list(dict.fromkeys([alone, *mixes, crowd]))
    plan: list[tuple[str, Callable[[Rules], object], list[Rules]]] = [
        ("plays", _transcript, everywhere),
        ("pure", _is_pure, [alone, crowd]),
        ("ends", _ends, [alone, crowd]),
        ("save and undo", _survives, [alone, crowd]),
        ("order", functools.partial(_ignores_order, name), everywhere[:-1]),
        ("odds", _agrees, [Rules(*joined_by(company, Rules.standard()))]),
    ]
    for check, run, rule_sets in plan:
        for rules in rule_sets:
            with _checking(name, check, rules):
                run(rules)
    for doubt in doubts(name, [alone, crowd], _transcript):
        warnings.warn(doubt, stacklevel=2)


@contextlib.contextmanager
def _checking(name: str, check: str, rules: Rules | None) -> Iterator[None]:
    try:
        yield
    except (_Failed, TenterhooksError) as error:
        check = "conflicts" if isinstance(error, ConflictError) else check
        on = "" if rules is None else f" (Rules on: {rules}.)"
        raise RuleCheckError(
            f'"{name}" fails the check "{check}". {error}{on}'
        ) from error.__cause__


def _table(rules: Rules) -> Table:
    return Table(rules, players=["Ann", "Bo", "Cy", "Di", "Ed"], seed="check")


def _transcript(rules: Rules, step: Any = None) -> list[tuple[str, Moment]]:
    return list(_script.play(_table(rules), _CALLS, step))


def _same(first: list[tuple[str, Moment]], second: list[tuple[str, Moment]], fault: str) -> None:
    for number, (one, other) in enumerate(zip(first, second, strict=True), 1):
        if one != other:
            raise _Failed(f"At call {number}, {one[0]}, {fault}")


def _is_pure(rules: Rules) -> None:
    before = random.getstate()
    first = _transcript(rules)
    if random.getstate() != before:
        raise _Failed(f"It uses the random module. {_TAKE_LUCK}")
    _same(first, _transcript(rules), f"one seed gave two games. {_TAKE_LUCK} {_KEEP_STATE}")


def _ends(rules: Rules) -> None:
    """A player who takes every offer is stopped by the table, with an error that says why."""
    table = _table(rules)
    for turn in range(_CALLS):
        with contextlib.suppress(IllegalActionError):
            result = table.pull() if turn % 3 else table.roll(turn % 7, player=table.players[0])
            play_out(table, result, lambda waiting: len(waiting.offers) - 1)
        if table.pending:
            table.stand()


def _survives(rules: Rules) -> None:
    def undone(call: Call, table: Table) -> tuple[Moment, Table]:
        if _script.make(call, table).result is not None:
            table.undo()
        return _script.make(call, table), table

    def reopened(call: Call, table: Table) -> tuple[Moment, Table]:
        moment = _script.make(call, table)
        if moment.result is not None and len(table.history) % 5 == 0:
            table = Table.from_json(table.to_json(), rules=rules)
        return moment, table

    straight = _transcript(rules)
    _same(
        straight, _transcript(rules, undone), f"undoing and redoing changed the game. {_KEEP_STATE}"
    )
    try:
        saved = _transcript(rules, reopened)
    except TenterhooksError as error:
        raise _Failed(f"{error} Its options must come back equal from to_dict().") from None
    _same(straight, saved, f"saving and opening changed the game. {_KEEP_STATE}")


def _ignores_order(name: str, rules: Rules) -> None:
    effects = set(rules._set.hooks_of(name)).intersection(EFFECTS)
    for other in rules.order:
        if other != name and effects.intersection(rules._set.hooks_of(other)):
            first, second = _reordered(rules, name, other), _reordered(rules, other, name)
            if first is not None and second is not None:
                fault = (
                    f'the game depends on whether it runs before "{other}". Say which, with '
                    f'before="{other}" or after="{other}" in @th.rule.'
                )
                _same(_transcript(first), _transcript(second), fault)


def _reordered(rules: Rules, earlier: str, later: str) -> Rules | None:
    """The rules with one before another, or None if they declare otherwise."""
    by_name = rules._set.by_name
    declared = {name: declaration(rule) for name, rule in by_name.items()}
    declared[later] = attrs.evolve(declared[later], after=(*declared[later].after, earlier))
    try:
        order = running_order(declared)
    except RulesError:
        return None
    return Rules.__new__(Rules)._hold(
        assemble({name: by_name[name] for name in order}, rules.fail_on)
    )


def _agrees(rules: Rules) -> None:
    table = Table(rules, players=["Ann", "Bo"], seed="check")
    for pulls in (10, 4, 2, 1):
        with contextlib.suppress(BudgetError):
            exact = pull_odds(pulls, table=table, budget=5_000)
            played = simulate_pulls(pulls, table=table, games=_GAMES, seed="check")
            for pull, chance in exact.failure.items():
                _close(f"that pull {pull} fails", chance, played.failure[pull])
            break
    else:
        warnings.warn("The exact odds of one pull are too large to check.", stacklevel=3)
    for pool, cut in ((0, 0), (2, 0), (3, 1)):
        asked: dict[str, Any] = {"cut": cut, "player": "Ann", "table": table}
        try:
            expected = roll_odds(pool, **asked)._figures()
        except BudgetError:
            warnings.warn(f"The exact odds of {pool} dice are too large to check.", stacklevel=3)
        except IllegalActionError:  # It excludes every rule for no dice.
            continue
        else:
            seen = simulate_rolls(pool, games=_GAMES, seed="check", **asked)._figures()
            for figure, chance in expected.items():
                _close(f"of {figure} on {pool} dice at Cut {cut}", chance, seen[figure])


def _close(what: str, exact: Fraction, played: Fraction) -> None:
    error = math.sqrt(exact * (1 - exact) / _GAMES)
    # The few games extra are for rare things, where the normal curve is too thin.
    allowed = _STANDARD_ERRORS * error + 6 / _GAMES if 0 < exact < 1 else 0
    if abs(exact - played) > allowed:
        raise _Failed(
            f"The exact chance {what} is {float(exact):.1%}, but play gave {float(played):.1%}. "
            f"A hook must read nothing but its arguments and its options. {_KEEP_STATE}"
        )
