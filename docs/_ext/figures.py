"""The tables and plots of these docs that belong to no one rule."""

import re
from itertools import product
from pathlib import Path

import diagrams
from docutils import nodes
from sphinx.util.docutils import SphinxDirective

import tenterhooks as th
from tenterhooks._odds import render
from tenterhooks._odds.render import TextTable, percent
from tenterhooks._sphinx import nodes as drawing
from tenterhooks_rules import Reseed

CURVES = {
    "failure": "It fails",
    "first_failure": "It is the first to fail",
    "after_streak": "It fails, after a run of successes",
}


def deck_curves():
    odds = th.pull_odds(35, rules=th.Rules())

    def draw(ax):
        for curve, words in CURVES.items():
            getattr(odds, curve).plot(ax, label=words)
        ax.set_title("Each pull's chances, with no other rule on")

    return drawing.plot(draw, "The three curves of the bare deck")


def fail_on():
    rows = []
    for rank in range(2, 11):
        odds = th.pull_odds(53, table=th.Table(th.Rules(fail_on=rank)))
        chances = (percent(odds.failure[pull]) for pull in (1, 10, 35))
        rows.append([str(rank), *chances, render.number(odds.mean_first_failure)])
    header = ["Fails up to", "Pull 1 fails", "Pull 10 fails", "Pull 35 fails", "Mean first failure"]
    return drawing.table(TextTable("With no other rule on:", header, rows))


def roll_table():
    made = []
    for title, figure in (
        ("success", lambda it: it.success),
        ("Victory", lambda it: it[th.Outcome.VICTORY]),
    ):
        cells = {
            (dice, cut): percent(figure(th.roll_odds(dice, cut=cut)))
            for dice, cut in product(range(1, 8), range(5))
            if dice > cut
        }
        rows = [[str(d), *(cells.get((d, cut), "") for cut in range(5))] for d in range(1, 8)]
        header = ["Dice", *(f"Cut {cut}" for cut in range(5))]
        made += drawing.table(TextTable(f"The chance of {title}:", header, rows))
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
    return drawing.table(TextTable("", ["Figure", "Printed", "Right", "Exactly"], rows))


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
        TextTable("", ["Printed", "After an unbroken streak", "Whatever came before"], rows)
    )


def pull_steps():
    return [nodes.raw("", diagrams.svg("The steps of a pull", *diagrams.PULL), format="html")]


def roll_steps():
    return [nodes.raw("", diagrams.svg("The steps of a roll", *diagrams.ROLL), format="html")]


class Computed(SphinxDirective):
    required_arguments = 1

    def run(self):
        return globals()[self.arguments[0]]()


class Plotted(SphinxDirective):
    """The figure that the page's plain Python blocks so far have drawn on ``ax``."""

    required_arguments = 1
    final_argument_whitespace = True

    def run(self):
        lines = Path(self.get_source_info()[0]).read_text("utf-8").splitlines()[: self.lineno]
        names = self.env.temp_data.setdefault("plotted", {"done": 0})
        blocks = re.findall(r"^```python\n(?!>>>)(.*?)^```", "\n".join(lines), re.M | re.S)
        for block in blocks[names["done"] :]:
            exec(block, names)
        names["done"] = len(blocks)
        return drawing.picture(names["ax"].figure, self.arguments[0])


def setup(app):
    app.add_directive("plotted", Plotted)
    app.add_directive("computed", Computed)
    return {"parallel_read_safe": True}
