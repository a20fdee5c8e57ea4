import tenterhooks as th

COSTS = {"strain": "Take 1 strain", "forget": "Forget the spell"}


@th.rule("spell-cost", shows="strain", tags="forgotten")
class SpellCost:
    """On a Struggle the spell works, but its caster must choose what it costs."""

    @th.hookimpl
    def after_roll(self, game, roll, player):
        if roll.outcome is not th.Outcome.STRUGGLE:
            return
        if game.ask("What does the spell cost?", COSTS) == "strain":
            game.remember("strain", game.recall("strain", 0, player=player) + 1, player=player)
        else:
            game.tag("forgotten")
