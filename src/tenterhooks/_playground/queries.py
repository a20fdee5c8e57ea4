"""``Query``: a question of odds written as plain data, for the playground and the rulebook.

This also works out which queries suit a rule, from what it declares, and puts answers into words.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import attrs

from .. import _checks as checks
from .._odds import api, render
from .._odds.distribution import Distribution
from .._odds.measures import named_measure, total
from .._odds.question import repeat, split_plan
from .._rules.call_options import options_for
from .._rules.declaration import plain
from .._rules.options import values_of
from .._rules.order import with_dependencies
from .._rules.rules import Rules, hooks_of
from .._table.call import Call, with_options
from .._table.table import Table
from ..errors import InputError, OddsError, TenterhooksError

PLAYERS = ("Ann", "Bo", "Cy", "Di")
FAILURE = "failure"

_USUAL_POOL, USUAL_PULLS = 3, 35
# To learn how a rule's games end, this many are played, for at most this many calls.
_TRIAL_GAMES, _TRIAL_CALLS = 3, 200
_CALLS_MADE = total(lambda result: 1)
_UNITS = {"pull": ("pull", "pulls"), "roll": ("roll", "rolls")}


class Query(NamedTuple):
    """A plan, and what to measure over it.

    The measure is ``until`` or ``total``, which count ``of``: a tag, a report or ``FAILURE``. Or it
    is ``survivors``, ``lasts`` (how many calls can be made) or ``rolls`` (a table of every pool
    and Cut). The plan repeats for ``until`` and ``lasts``.
    """

    measure: str
    plan: str
    of: str = ""

    @property
    def units(self) -> tuple[str, str]:
        """What to call one call of the plan, and several."""
        kinds = {call.split()[0].lower() for call in split_plan(self.plan)}
        return _UNITS.get(kinds.pop() if len(kinds) == 1 else "", ("go", "goes"))

    @property
    def label(self) -> str:
        """What a value of the answer is."""
        several = self.units[1].capitalize()
        return {
            "until": f"{several} until {self.counted}",
            "total": "Failures" if self.of == FAILURE else f"Total of {self.counted}",
            "survivors": "Players left",
            "lasts": f"{several} until no more can be made",
            "rolls": "The chances of each roll",
        }[self.measure]

    @property
    def title(self) -> str:
        is_plain = self.plan in (FIRST_FAILURE.plan, EVERY_ROLL.plan)
        return self.label if is_plain else f"{self.label} ({self.plan})"

    @property
    def counted(self) -> str:
        return "the first failure" if self.of == FAILURE else f'"{self.of}"'


FIRST_FAILURE = Query("until", "pull", FAILURE)
EVERY_ROLL = Query("rolls", f"roll {_USUAL_POOL}")
SURVIVORS = Query("survivors", f"{USUAL_PULLS}x pull")
FOR_ANY_RULES = (FIRST_FAILURE, EVERY_ROLL, Query("total", SURVIVORS.plan, FAILURE), SURVIVORS)


def own_queries(name: str, rules: Rules, players: Sequence[str]) -> list[list[Query]]:
    """For each call that one rule affects, list the queries that suit it. The best is first."""
    alone = Rules(*with_dependencies([rules.by_name[name]], tuple(map(type, rules))))
    declared, groups = rules.declared[name], []
    for call in _plain_calls(name, alone, players):
        lengths, survivors = _trial(call, alone, players)
        with_values = call if call.name else _with_options(call, name, alone, players)
        plan = str(with_values)
        tags = [Query("total", plan, tag) for tag in declared.tags]
        reports = [Query("total", plan, report) for report in declared.reports]
        if survivors < len(players):
            queries = [SURVIVORS] if call.kind == "pull" else []
        elif len(lengths) > 1:  # At some random point, the call can no longer be made.
            queries = [Query("until", str(call), tag) for tag in declared.tags]
            queries.append(Query("lasts", str(call)))
        elif call.kind == "roll":
            # A table of rolls is for the first player, whatever they are called.
            queries = [Query("rolls", str(attrs.evolve(with_values, player=None))), *reports]
        elif call.kind == "pull":
            queries = [FIRST_FAILURE._replace(plan=plan), *tags, *reports]
        else:
            queries = [*tags, *reports]
        if queries:
            groups.append(queries)
    return groups


def _plain_calls(name: str, rules: Rules, players: Sequence[str]) -> Iterator[Call]:
    """Yield the rule's deeds that are open in a new game, then a pull and a roll if it has any."""
    with contextlib.suppress(TenterhooksError):
        for deed in Table(rules, players=players, seed=0).open_deeds():
            if deed.rule == name:
                yield _with_options(Call.deed(deed.name), name, rules, players)
    kinds = {spec.kind for spec in hooks_of(rules, name)}
    if "pull" in kinds or kinds == {None}:
        yield Call.pull()
    if "roll" in kinds:
        yield Call.roll(_USUAL_POOL, player=players[0])


def _with_options(call: Call, name: str, rules: Rules, players: Sequence[str]) -> Call:
    """Give a call a value for each per-call option of a rule's that is off by default."""
    options: dict[str, Any] = {}
    player = call.player
    for option in options_for(rules, call.kind, call.name):
        if option.rule == name and not getattr(rules.by_name[name], option.field.name):
            # An option that names a player names the second, so the first must make the call.
            player = players[0] if option.names_player else player
            values = players[1:] if option.names_player else values_of(option)
            if value := next(filter(None, values), None):
                options[option.name] = plain(value)
    return attrs.evolve(with_options(call, options), player=player)


def _trial(call: Call, rules: Rules, players: Sequence[str]) -> tuple[set[int], int]:
    """Play a few games of one call. Return how long they lasted, and the fewest players left."""
    measures = _CALLS_MADE, named_measure("survivors")
    try:
        ends = api.simulate(
            measures,
            over=[call] * _TRIAL_CALLS,
            rules=rules,
            players=players,
            games=_TRIAL_GAMES,
            seed=0,
        )
    except TenterhooksError:  # Asking a query will say what is wrong.
        return set(), len(players)
    return {length for length, _ in ends}, min(left for _, left in ends)


def countable(rules: Rules) -> list[str]:
    """List what ``until`` and ``total`` can count under these rules."""
    return list(dict.fromkeys([FAILURE, *sorted(rules.tags), *dict(rules.no_reports)]))


def arguments(query: Query, rules: Rules) -> dict[str, Any]:
    """Turn a query into the ``measure`` and ``over`` of ``odds`` and ``simulate``."""
    over = repeat(query.plan) if query.measure in ("until", "lasts") else query.plan
    if query.measure in ("survivors", "lasts"):
        measure = _CALLS_MADE if query.measure == "lasts" else named_measure("survivors")
    elif (name := query.of) in countable(rules):
        what = (
            "failures" if name == FAILURE else "report" if name in dict(rules.no_reports) else "tag"
        )
        measure = named_measure(what, name, 1 if query.measure == "until" else None)
    else:
        hint = checks.nearest(name, countable(rules))
        raise InputError(f"No tag or report is called {checks.show(name)}. {hint}")
    return {"measure": measure, "over": over}


def exact_or_estimated(
    exact: Callable[[], Any], estimated: Callable[[], Any]
) -> tuple[Any, OddsError | None]:
    """Return exact odds or, if they are refused, an estimate and the refusal."""
    try:
        return exact(), None
    except OddsError as refusal:
        return estimated(), refusal


def headline(query: Query, odds: Distribution) -> str:
    """Sum up an answer in one sentence."""
    one, several = query.units
    if odds.mean is None:
        return f"In {render.percent(odds[None])} of games, {query.counted} never comes."
    mean = float(odds.mean)
    if query.measure == "until":
        return f"On average, {query.counted} comes around {one} {mean:.0f}."
    if query.measure == "lasts":
        return f"On average, it lasts about {mean:.0f} {several}."
    if query.measure == "survivors":
        return f"On average, {mean:.1f} players are left."
    if set(odds) <= {0, 1}:
        what = "A failure" if query.of == FAILURE else query.counted
        return f"{what} comes in {render.percent(odds[1])} of games."
    what = "the failures come" if query.of == FAILURE else f"{query.counted} comes"
    return f"On average, {what} to {mean:.1f}."


def figures(odds: Distribution) -> dict[str, str]:
    """Give the figures that describe an answer, by their labels."""
    low, median, high = (
        "never" if value is None else str(value) for value in map(odds.quantile, (0.1, 0.5, 0.9))
    )
    average = "none" if odds.mean is None else render.number(odds.mean)
    return {"Average": average, "Median": median, "8 games in 10": f"{low} to {high}"}


def chances(odds: Distribution) -> dict[int, float]:
    """Give the points of a chart: each value and its chance, leaving out a long tail."""
    values = [value for value in odds if value is not None] or [0]
    last = odds.quantile(0.995)
    drawn = range(min(values), (max(values) if last is None else last) + 1)
    # A report may spread a few values over a huge range.
    return {
        value: float(odds[value]) for value in (drawn if len(drawn) <= 10 * len(values) else values)
    }
