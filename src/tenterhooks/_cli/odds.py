"""``tenterhooks odds``: turns flags into a question, and prints the answer as a table or JSON."""

from __future__ import annotations

import argparse
import copy
import functools
from itertools import product
from typing import Any, NamedTuple

from .. import _checks as checks
from .._odds import api, curves, distribution, outcomes, render
from .._odds.measures import AT_END, COUNTS, Measure, named_measure
from .._odds.question import BEST, Question, Repeat, repeat, split_plan
from .._ratio import is_about
from .._rules.rules import Rules
from .._table.call import Call
from ..errors import InputError, SaveError
from . import flags, terminal
from .save_file import SaveFile

QUESTIONS = ("pulls", "rolls", *COUNTS, *AT_END)

_USUAL_PULLS = 35
# The flags that only some questions take.
_GOES_WITH = {
    "dice": ["rolls"],
    "cut": ["rolls"],
    "options": ["rolls"],
    "pulls": ["pulls", *COUNTS, *AT_END],
    "plan": [*COUNTS, *AT_END],
    "repeat": [*COUNTS, *AT_END],
    "reaches": list(COUNTS),
    "advise": [*COUNTS, *AT_END],
}


class _Side(NamedTuple):
    """One of the one or two games whose odds are shown."""

    # Either table=, or rules= and players=.
    start: dict[str, Any]
    rules: Rules
    players: tuple[str, ...]


def run(given: argparse.Namespace) -> int:
    used = [flag for flag in _GOES_WITH if getattr(given, flag) is not None]
    given.policy = given.policy or ("lowest" if given.advise else "on-failure")
    counts = given.policy in BEST or given.plan or given.reaches
    what = given.what or ("failures" if counts else _GOES_WITH[used[0]][0] if used else "pulls")
    for flag in used:
        if what not in _GOES_WITH[flag]:
            raise InputError(f"--{flag} can only go with odds {', '.join(_GOES_WITH[flag])}.")
    if (given.name is None) == (what in ("pile", "report", "tag")):
        raise InputError("A name follows odds pile, report or tag, and no other question.")
    if what in ("pulls", "rolls") and given.policy in BEST:
        raise InputError(f"--policy {given.policy} needs something to count, as in odds failures.")
    answer = {"pulls": _pulls, "rolls": _rolls}.get(what, functools.partial(_measured, what))
    terminal.say(*answer(given, _sides(given)).split("\n"), file=given.output)
    return 0


def _sides(given: argparse.Namespace) -> dict[str, _Side]:
    against = [] if given.against is None else [flags.named_rules(given.against, given.known)]
    starts: list[dict[str, Any]] = []
    if given.save is None:
        players = flags.players(given)
        starts = [{"rules": each, "players": players} for each in [flags.rules(given), *against]]
    elif given.players is not None:
        raise InputError("Give --save or --players: a save has its own.")
    elif (table := SaveFile(given.save, given.known).read()) is None:
        raise SaveError(f"{given.save} cannot be read: there is no such file.")
    else:
        for each in [flags.rules(given, table.rules) or table.rules, *against]:
            starts.append({"table": (changed := copy.copy(table))})
            if each != table.rules:
                changed.change_rules(each)
    questions = [
        Question.of(s.get("table"), s.get("rules"), s.get("players"), "never") for s in starts
    ]
    sides = [
        _Side(start, question.rules, question.players)
        for start, question in zip(starts, questions, strict=True)
    ]
    return dict(zip("AB" if against else [""], sides, strict=True))


def _method(given: argparse.Namespace, exact: Any, simulated: Any, times: int) -> Any:
    if given.simulate is None:
        progress = terminal.Progress("Working", times, quiet_seconds=0.7)
        return progress.around(exact, policy=given.policy, budget=given.budget)
    progress = terminal.Progress("Simulating", times)
    return progress.around(simulated, policy=given.policy, games=given.simulate, seed=given.seed)


def _pulls(given: argparse.Namespace, sides: dict[str, _Side]) -> str:
    count = _USUAL_PULLS if given.pulls is None else given.pulls
    odds_of = _method(given, api.pull_odds, api.simulate_pulls, len(sides))
    odds = {name: odds_of(count, **side.start) for name, side in sides.items()}
    if given.json:
        return _json(given, sides, [each.to_dict() for each in odds.values()])
    until_then = _method(given, api.odds, api.simulate, len(sides))
    for name, side in sides.items():
        api.add_first_failure_odds(odds[name], until_then, **side.start)
    if len(odds) == 1:
        return str(odds[""])
    return curves.side_by_side(odds, render.shown_pulls(count)).text()


def _rolls(given: argparse.Namespace, sides: dict[str, _Side]) -> str:
    rolls = list(product(given.dice or range(7), given.cut or range(4)))
    odds_of = _method(given, api.roll_odds, api.simulate_rolls, len(sides) * len(rolls))
    tables = {}
    for name, side in sides.items():
        options = Call.parse(f"roll 1 {given.options or ''}", table=side).options
        asked = {"player": next(iter(side.players), None), "options": options, **side.start}
        tables[name] = outcomes.roll_table(functools.partial(odds_of, **asked), rolls)
    if given.json:
        rows = [
            [{"dice": d, "cut": cut, **odds.to_dict()} for (d, cut), odds in table.items() if odds]
            for table in tables.values()
        ]
        return _json(given, sides, [{"rolls": each} for each in rows])
    unfinished = max(
        (odds.unfinished for table in tables.values() for odds in table.values() if odds), default=0
    )
    how = render.method(given.simulate, float(unfinished))
    title = "\n".join(f"{name}{name and ': '}{side.rules} ({how})" for name, side in sides.items())
    return outcomes.rolls_side_by_side(title, tables).text()


def _measured(what: str, given: argparse.Namespace, sides: dict[str, _Side]) -> str:
    measure, over = _measure(what, given, sides), _over(given)
    if given.advise:
        return _advice(measure, over, given, sides)
    odds_of = _method(given, api.odds, api.simulate, len(sides))
    odds = {name: odds_of(measure, over=over, **side.start) for name, side in sides.items()}
    if given.json:
        return _json(given, sides, [each.to_dict() for each in odds.values()])
    return str(odds[""]) if len(odds) == 1 else distribution.side_by_side(odds).text()


def _measure(what: str, given: argparse.Namespace, sides: dict[str, _Side]) -> Measure:
    for side in sides.values():
        rules = side.rules
        known = {"tag": rules.tags, "report": dict(rules.no_reports)}.get(what)
        if what == "pile":
            rules.pack.pile(given.name, side.players)
        elif known is not None and given.name not in known:
            hint = checks.nearest(given.name, known)
            raise InputError(
                f"No {what} is called {checks.show(given.name)} in {side.rules}. {hint}"
            )
    return named_measure(what, given.name, given.reaches)


def _over(given: argparse.Namespace) -> int | list[str] | Repeat | None:
    if given.pulls is not None and (given.plan or given.repeat):
        raise InputError(f"Give --pulls or --{'plan' if given.plan else 'repeat'}, not both.")
    if given.plan:
        plan = split_plan(";".join(given.plan))
        return repeat(plan) if given.repeat else plan
    if given.pulls is not None:
        return int(given.pulls)
    return None if given.repeat or (given.reaches and given.policy not in BEST) else _USUAL_PULLS


def _advice(measure: Measure, over: Any, given: argparse.Namespace, sides: dict[str, _Side]) -> str:
    if given.save is None or given.against is not None or given.simulate is not None:
        raise InputError("--advise needs --save, and takes neither --against nor --simulate.")
    ask = _method(given, api.advise, None, 1)
    means = ask(measure, over=over, **sides[""].start)
    if given.json:
        advice = [
            {"offer": offer and offer.name, "mean": float(mean)} for offer, mean in means.items()
        ]
        return _json(given, sides, [{"advice": advice}])
    rows = [
        (offer.label if offer else "Stand", render.number(mean, 4)) for offer, mean in means.items()
    ]
    how = "about" if any(map(is_about, means.values())) else "exact"
    title = f"The mean after each choice, with policy {given.policy} from then on ({how})"
    return render.TextTable(title, ("choice", "mean"), rows).text()


def _json(given: argparse.Namespace, sides: dict[str, _Side], answers: list[Any]) -> str:
    how = {"policy": given.policy, "games": given.simulate}
    results = [
        {**side.rules.to_dict(), "players": len(side.players), **how, **answer}
        for side, answer in zip(sides.values(), answers, strict=True)
    ]
    return terminal.as_json(results)
