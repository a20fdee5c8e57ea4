"""The ``computed`` directive, and the tables and plots of these docs that belong to no one rule."""

from fractions import Fraction
from itertools import product

import diagrams
from docutils import nodes
from sphinx.util.docutils import SphinxDirective

import pace
import tenterhooks as th
from tenterhooks._odds import display, plots
from tenterhooks._odds.display import Sheet, percent
from tenterhooks._sphinx import nodes as drawing
from tenterhooks_rules import AceRedraw, AceReshuffle, Reseed

LONG = 200
PACES = {
    "No Ace is spent": (th.Rules.standard(), "never"),
    "The standard rules": (th.Rules.standard(), "on-failure"),
    "fail_on=3, multiple, ace-reshuffle, reseed": (
        th.Rules(AceRedraw(multiple=True), AceReshuffle(), Reseed(), fail_on=3),
        "on-failure",
    ),
}


def deck_curves():
    odds = th.pull_odds(35, table=th.Table(th.Rules()))
    return drawing.plot(odds.plot, "The three curves of the bare deck")


def fail_on():
    rows = []
    for rank in range(2, 11):
        odds = th.pull_odds(53, table=th.Table(th.Rules(fail_on=rank)))
        chances = (percent(odds.failure[pull]) for pull in (1, 10, 35))
        rows.append([str(rank), *chances, display.number(odds.mean_first_failure)])
    header = ["fail_on", "Pull 1 fails", "Pull 10 fails", "Pull 35 fails", "Mean first failure"]
    return drawing.table(Sheet("With no other rule on:", header, rows))


def roll_table():
    made = []
    for title, figure in (("Success", "success"), ("Victory", "Victory")):
        cells = {
            (dice, cut): percent(th.roll_odds(dice, cut=cut)._figures()[figure])
            for dice, cut in product(range(1, 8), range(5))
            if dice > cut
        }
        rows = [[str(d), *(cells.get((d, cut), "") for cut in range(5))] for d in range(1, 8)]
        header = ["Dice", *(f"Cut {cut}" for cut in range(5))]
        made += drawing.table(Sheet(f"The chance of {title}:", header, rows))
    return made


def dice_misprints():
    slips = [
        ("Trouble on 1 die", "88%", th.roll_odds(1).trouble),
        ("Victory on 6 dice", "66%", th.roll_odds(6)[th.Outcome.VICTORY]),
        ("Trouble on 6 dice", "34%", th.roll_odds(6).trouble),
        ("Success on 6 dice at Cut 1", "90%", th.roll_odds(6, cut=1).success),
        ("Trouble on 5 dice at Cut 2", "97%", th.roll_odds(5, cut=2).trouble),
    ]
    rows = [[what, printed, f"{right:.2%}", str(right)] for what, printed, right in slips]
    return drawing.table(Sheet("", ["Figure", "Printed", "Right", "Exactly"], rows))


def deck_misreadings():
    claims = [
        ("1 in 4 on pull 1", th.Rules.standard(), 1),
        ("About 80% on pull 34", th.Rules.standard(), 34),
        ("fail_on=3: about even on pull 33", th.Rules.standard(fail_on=3), 33),
        ("Re-seed 2 every 5: about even on pull 35", th.Rules.standard().plus(Reseed()), 35),
    ]
    rows = []
    for printed, rules, pull in claims:
        odds = th.pull_odds(pull, table=th.Table(rules), policy="never")
        streak = odds.after_streak[pull]
        rows.append([printed, f"{streak} ({percent(streak)})", percent(odds.failure[pull])])
    return drawing.table(
        Sheet("", ["Printed", "After an unbroken streak", "Whatever came before"], rows)
    )


def _first_failure(odds):
    # Over this horizon the floor is the mean to the digit shown, as long as few games outlast it.
    assert odds.no_failure < Fraction(1, 1000)
    return [display.number(odds.mean_first_failure_at_least), str(odds.median_first_failure)]


def paces():
    odds = {
        name: th.pull_odds(LONG, table=th.Table(rules), policy=policy)
        for name, (rules, policy) in PACES.items()
    }

    def draw(axes):
        plots.axes(axes, "The chance that some pull has failed by now").set_xlabel("pull")
        for name, each in odds.items():
            failed = [float(sum(each.first_failure[n] for n in range(1, m + 1))) for m in range(51)]
            axes.plot(range(51), failed, label=name)
        axes.axvline(pace.TARGET, color="grey", linestyle=":", label="The tower falls, typically")
        axes.legend(loc="lower right", fontsize="small")

    rows = [[name, *_first_failure(each)] for name, each in odds.items()]
    table = drawing.table(Sheet("", ["Four players", "Mean first failure", "Median"], rows))
    return table + drawing.plot(draw, "How soon the first failure comes under three sets of rules")


def best_paces():
    rows = []
    for players in range(3, 7):
        rules = pace.best_rules(players)
        odds = th.pull_odds(LONG, table=th.Table(rules, players=players))
        rows.append([str(players), str(rules), *_first_failure(odds)])
    return drawing.table(Sheet("", ["Players", "Rules", "Mean first failure", "Median"], rows))


def pull_steps():
    return [nodes.raw("", diagrams.svg("The steps of a pull", *diagrams.PULL), format="html")]


def roll_steps():
    return [nodes.raw("", diagrams.svg("The steps of a roll", *diagrams.ROLL), format="html")]


class Computed(SphinxDirective):
    required_arguments = 1

    def run(self):
        return globals()[self.arguments[0]]()


def setup(app):
    app.add_directive("computed", Computed)
    return {"parallel_read_safe": True}
