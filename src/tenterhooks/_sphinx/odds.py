"""Shows what one rule does to the odds, by comparing the standard game with and without it.

The tables have at most three columns, so that they fit a phone.
"""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Mapping
from typing import Any

from docutils import nodes

from .. import _checks as checks
from .._advice import message_for
from .._odds import api, plots
from .._odds.distribution import Distribution
from .._odds.outcomes import IMPLIED, figures, roll_table
from .._odds.render import TextTable, method, percent
from .._playground import queries
from .._playground.queries import FIRST_FAILURE, PLAYERS, Query
from .._rules.declaration import declaration
from .._rules.order import add_compatible
from .._rules.rules import Rules
from .._table.call import Call
from .._table.table import Table
from .._view.wording import pool_and_cut
from ..errors import HookError, InputError, OddsError, RefusedError, TenterhooksError
from .nodes import plot, table

_PULLS = (1, 5, 10, 20, 35)
_ROLLS = ((0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (4, 0), (4, 2), (6, 0))
_GAMES = 2_000
_WITHOUT, _WITH = "Without it", "With it"


class Comparison:
    """The standard game with one rule and those that it needs, and the same game without it."""

    def __init__(self, rule: object, together: Rules) -> None:
        needed = [other for other in together if other is not rule]
        usual = [
            other for other in Rules.standard() if declaration(other).name != declaration(rule).name
        ]
        self.with_it = Rules(*add_compatible(together, usual))
        self.without_it = Rules(*add_compatible(needed, usual))

    def show(self, query: Query) -> list[nodes.Node]:
        return self._rolls(query) if query.measure == "rolls" else self._distribution(query)

    def show_or_explain(self, query: Query) -> list[nodes.Node]:
        """Show a query that we chose. It is no fault of the author's if that has no answer."""
        try:
            return self.show(query)
        except TenterhooksError as error:
            # A deed may well fail with the options that we guessed, but a pull or a roll may not.
            if isinstance(error, HookError) and not query.plan.startswith("do "):
                raise
            return [nodes.paragraph(text=f"{query.title}: there are no odds. {message_for(error)}")]

    def _distribution(self, query: Query) -> list[nodes.Node]:
        def odds_under(rules: Rules) -> Distribution:
            found: Distribution = _asked(
                api.odds, api.simulate, rules, **queries.arguments(query, rules)
            )
            return found

        sides = {_WITH: odds_under(self.with_it)}
        # Without the rule, the plan or the measure may mean nothing, or the game may never end.
        if query.measure != "lasts":
            with contextlib.suppress(InputError, RefusedError, OddsError):
                sides = {_WITHOUT: odds_under(self.without_it)} | sides
        columns = {side: queries.figures(odds) for side, odds in sides.items()}
        headline = queries.headline(query, sides[_WITH])
        made: list[nodes.Node] = [nodes.paragraph("", "", nodes.strong(text=headline))]
        if len(sides) > 1 and columns[_WITH] == columns[_WITHOUT]:
            made.append(nodes.paragraph(text="That is the same without this rule."))
        elif len(sides) > 1 or len(sides[_WITH]) > 2:
            rows = [
                [name, *(column[name] for column in columns.values())] for name in columns[_WITH]
            ]
            made += table(TextTable(f"{query.title}:", ["", *columns], rows))
        else:
            made.append(nodes.paragraph(text=f"The plan is: {query.plan}"))
        if query == FIRST_FAILURE:
            made += self._each_pull()
        elif len(sides[_WITH]) > 2:
            made += plot(functools.partial(_draw, query, sides), f"The chances of: {query.title}")
        return [*made, self._method(list(sides.values()), is_compared=len(sides) > 1)]

    def _each_pull(self) -> list[nodes.Node]:
        sides = {
            side: _asked(api.pull_odds, api.simulate_pulls, rules, _PULLS[-1]).failure
            for side, rules in {_WITHOUT: self.without_it, _WITH: self.with_it}.items()
        }
        rows = [[str(pull), *(percent(curve[pull]) for curve in sides.values())] for pull in _PULLS]
        if all(without == with_it for _, without, with_it in rows):
            return []

        def draw(ax: Any) -> None:
            for side, curve in sides.items():
                curve.plot(ax, label=side)
            ax.set_title("The chance that each pull fails")

        sheet = TextTable(
            "The chance that a pull fails, whatever came before:", ["Pull", *sides], rows
        )
        return table(sheet) + plot(
            draw, "The chance that each pull fails, with and without the rule"
        )

    def _rolls(self, query: Query) -> list[nodes.Node]:
        options = Call.parse(query.plan, table=Table(self.with_it, players=PLAYERS, seed=0)).options
        roll_under = functools.partial(_asked, api.roll_odds, api.simulate_rolls, player=PLAYERS[0])
        without = roll_table(functools.partial(roll_under, self.without_it), _ROLLS)
        with_it = roll_table(functools.partial(roll_under, self.with_it, options=options), _ROLLS)
        before, after = (
            {
                roll: {k: percent(v) for k, v in figures(odds).items()} if odds else {}
                for roll, odds in side.items()
            }
            for side in (without, with_it)
        )
        names = dict.fromkeys(name for each in after.values() for name in each)
        given = "".join(
            f", with {name} {value}".removesuffix(" True") for name, value in options.items()
        )
        made: list[nodes.Node] = []
        for name in (figure for figure in names if figure not in IMPLIED):
            tag = name.removeprefix("tag ") if name.startswith("tag ") else None
            rows = [
                [
                    pool_and_cut(*roll),
                    before[roll].get(name, "0%" if tag else "no roll"),
                    after[roll].get(name, "no roll"),
                ]
                for roll in _ROLLS
            ]
            if changed := [row for row in rows if row[1] != row[2]]:
                what = f'the tag "{tag}"' if tag else name
                made += table(
                    TextTable(f"The chance of {what}{given}:", ["Roll", _WITHOUT, _WITH], changed)
                )
        if not made:
            made.append(nodes.paragraph(text="It does not change the chance of any outcome."))
        every = [odds for side in (without, with_it) for odds in side.values() if odds is not None]
        tried = (
            f"Of {checks.counted(len(_ROLLS), 'roll')} tried, only those that change are shown. "
        )
        return [*made, self._method(every, is_compared=True, first=tried * (len(made) > 1))]

    def _method(self, every: list[Any], *, is_compared: bool, first: str = "") -> nodes.paragraph:
        how = method(next(filter(None, (odds.games for odds in every)), None))
        if any(getattr(odds, "unfinished", 0) for odds in every):
            how = "exact but for under a billionth of games"
        without = f" Without it: {self.without_it}." if is_compared else ""
        text = f"{first}Four players, {how}. With it: {self.with_it}.{without}"
        return nodes.paragraph("", "", nodes.emphasis(text=text))


def _asked(exact: Any, simulated: Any, rules: Rules, *given: Any, **named: Any) -> Any:
    named |= {"rules": rules, "players": PLAYERS}
    return queries.exact_or_estimated(
        lambda: exact(*given, **named), lambda: simulated(*given, **named, games=_GAMES, seed=0)
    )[0]


def _draw(query: Query, sides: Mapping[str, Distribution], ax: Any) -> None:
    plots.axes(ax, None).set_xlabel(query.label)
    for side, odds in sides.items():
        ax.plot(*zip(*queries.chances(odds).items(), strict=True), marker=".", label=side)
    ax.set_ylim(bottom=0)
    ax.locator_params(axis="x", integer=True)
    if len(sides) > 1:
        ax.legend()
