"""Shows what one rule does to the odds, by comparing the standard game with and without it."""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Callable, Iterator
from typing import Any

from docutils import nodes

from .._odds import curves, render
from .._odds.api import pull_odds, roll_odds, simulate_pulls, simulate_rolls, to_the_first_failure
from .._odds.curves import PullOdds
from .._odds.outcomes import RollTable, figures, roll_table, rolls_side_by_side
from .._rules.declaration import declaration
from .._rules.options import values_of
from .._rules.order import add_compatible
from .._rules.rules import Rules, hooks_of, named
from ..errors import InputError, OddsError, RefusedError
from .nodes import plot, table

_PULLS = (1, 5, 10, 20, 35)
_ROLLS = ((0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (4, 0), (4, 2), (6, 0))
_GAMES = 2_000
_HEADINGS = {"failure": "Fails, {} it", "first_failure": "Is the first to fail, {} it"}


_MOST_VALUES_TRIED = 3

Sides = dict[str, Rules]


def with_and_without(rule: object, together: Rules) -> Sides:
    """Add the standard rules to a rule and those that it needs, and make the same without it."""
    needed = [other for other in together if other is not rule]
    usual = [
        other for other in Rules.standard() if declaration(other).name != declaration(rule).name
    ]
    return {
        "without": Rules(*add_compatible(needed, usual)),
        "with": Rules(*add_compatible(together, usual)),
    }


def on_the_odds(rule: object, sides: Sides) -> list[nodes.Node]:
    name = declaration(rule).name
    kinds = {spec.kind for spec in hooks_of(sides["with"], name)}
    made: list[nodes.Node] = []
    if "pull" in kinds or (None in kinds and "roll" not in kinds):
        try:
            made += _section(name, "pull", sides, _pull_odds, _show_pulls)
        except RefusedError as refusal:
            made.append(nodes.paragraph(text=f"No plain pull can be made: {refusal}"))
    if "roll" in kinds:
        made += _section(name, "roll", sides, _roll_odds, _show_rolls)
    if not made and "deed" in kinds:
        made.append(nodes.paragraph(text="Nothing, until a player chooses to do it."))
    return [nodes.rubric(text="What it does to the odds"), *made] if made else []


def _section(
    name: str,
    kind: str,
    sides: Sides,
    odds_of: Callable[[Rules], Any],
    show: Callable[..., list[nodes.Node]],
) -> list[nodes.Node]:
    """Compare the two sides. If they are the same, try setting the rule's per-call options."""
    odds = {side: odds_of(rules) for side, rules in sides.items()}
    varied = _with_other_options(sides["with"], name, kind)
    while (
        _figures(odds["with"]) == _figures(odds["without"])
        and (rules := next(varied, None)) is not None
    ):
        if _figures(other := odds_of(rules)) != _figures(odds["without"]):
            sides, odds["with"] = sides | {"with": rules}, other
    every = [
        it
        for each in odds.values()
        for it in (each.values() if kind == "roll" else [each])
        if it is not None
    ]
    method = render.method(next(filter(None, (it.games for it in every)), None))
    title = f"With it: {sides['with']}. Without: {sides['without']}. Four players, {method}."
    if _figures(odds["with"]) == _figures(odds["without"]):
        title += f" The figures are the same, because this rule does not affect a plain {kind}."
    return show(title, name, odds)


def _figures(odds: PullOdds | RollTable) -> object:
    """Return the odds in a form to compare. A tag that never comes makes no difference."""
    if isinstance(odds, PullOdds):
        return odds.failure.floats()
    return [
        roll and {name: float(it) for name, it in figures(roll).items() if it.numerator}
        for roll in odds.values()
    ]


def _with_other_options(rules: Rules, name: str, kind: str) -> Iterator[Rules]:
    """Yield the rules as they are when a host sets one of a rule's per-call options."""
    for option in rules.call_options:
        if (option.rule, option.per) == (name, kind):
            usual = getattr(named(rules, name), option.field.name)
            for value in [it for it in values_of(option) if it != usual][:_MOST_VALUES_TRIED]:
                with contextlib.suppress(InputError):  # The rule's own validator may refuse it.
                    yield rules.with_options(name, **{option.name: value})


def _pull_odds(rules: Rules) -> PullOdds:
    try:
        return to_the_first_failure(pull_odds(_PULLS[-1], rules=rules), rules=rules)
    except OddsError:
        return simulate_pulls(_PULLS[-1], rules=rules, games=_GAMES, seed=0)


def _roll_odds(rules: Rules) -> RollTable:
    asked: dict[str, Any] = {"rules": rules, "player": "Player 1"}
    try:
        return roll_table(functools.partial(roll_odds, **asked), _ROLLS)
    except OddsError:
        return roll_table(functools.partial(simulate_rolls, games=_GAMES, seed=0, **asked), _ROLLS)


def _show_pulls(title: str, name: str, odds: dict[str, PullOdds]) -> list[nodes.Node]:
    def draw(ax: Any) -> None:
        for side, each in odds.items():
            each.failure.plot(ax, label=f"{side} {name}")

    sheet = curves.side_by_side(odds, _PULLS, _HEADINGS)
    notes = [note.capitalize() for note in (sheet.notes[0], *sheet.notes[2:])]
    sheet = sheet._replace(title=title, header=["Pull", *sheet.header[1:]], notes=notes)
    return table(sheet) + plot(draw, f"The chance that each pull fails, with and without {name}")


def _show_rolls(title: str, name: str, odds: dict[str, RollTable]) -> list[nodes.Node]:
    sheet = rolls_side_by_side(title, {f"{side} it": rolls for side, rolls in odds.items()})
    header = [re.sub("^tag ", "tagged ", it).replace(" with", ", with") for it in sheet.header]
    return table(sheet._replace(header=[it[0].upper() + it[1:] for it in header]))
