"""The rules of the kept saves, and how each of those games is played on.

Releases made ``data/saves_format_*.jsonl`` with this module, so its rules must not change.
"""

import tenterhooks as th
from clock import Clock
from hand import Hand
from year_zero import YearZero


@th.rule("venture", reports="luck", shows="partner")
class Venture:
    """A deed that takes every kind of luck, before and after each kind of wait."""

    @th.hookimpl
    def offer_deed(self):
        return th.Offer("Venture")

    @th.hookimpl
    def do_deed(self, game, player):
        game.report("luck", game.roll_die())
        game.remember("partner", partner := game.ask("With whom?", game.players))
        game.remember("ventures", {partner: game.roll_die(8)}, player=player)
        game.make_pull(partner)
        game.move_random(1, th.DECK, th.DISCARDS)
        game.make_roll(2, player=partner)
        game.make_pull()
        game.ask("Done?", ["yes", "no"], player=th.HOST)
        game.report("luck", game.roll_die())


@th.rule("nerve", reports="nerve")
class Nerve:
    """Asks in the middle of a roll, and offers every player a redraw."""

    @th.hookimpl
    def after_throw(self, game):
        game.report("nerve", game.roll_die(4))
        if game.ask("Keep them?", ["keep", "reroll"]) == "reroll":
            game.reroll()

    @th.hookimpl
    def offer_on_pull(self, game, pull):
        if len(pull.taken) < 2 and pull.card.rank < 9:
            return [th.Offer("Help", player=helper, redraw=True) for helper in game.players]


RULES = {
    "standard": th.Rules.standard(),
    "dread": th.Rules.preset("dread"),
    "secrets": th.Rules.preset("dread").plus(Hand(), Clock()),
    "venture": th.Rules.standard().plus(Venture(), Nerve()),
    "pushes": th.Rules.standard().plus(Venture(), YearZero(base=1, gear=1)),
}


def luck_in(result):
    """The cards and dice of a result, without any wording."""
    events = [event for part in (result, *getattr(result, "results", ())) for event in part.events]
    things = (" ".join(map(str, [event.kind, *event.cards, *event.dice])) for event in events)
    return [line for line in things if " " in line]


def play_on(table):
    """Finish what waits with first answers, then pull and roll. List the luck of each result."""
    played = []
    for call in (None, "pull", "roll 3"):
        result = table.play(call) if call and table.players else table.pending
        while result is not None and result.pending:
            result = table.choose(result.offers[0])
        played.append(None if result is None else luck_in(result))
    return played
