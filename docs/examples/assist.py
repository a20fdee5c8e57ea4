import tenterhooks as th


@th.rule("assist", needs="stress")
class Assist:
    """Another player may take 1 stress to give a roll one more die.

    :Source: *Blades in the Dark*.
    """

    helper: str | None = th.option(default=None, per="roll", names_player=True, doc="Who assists.")

    @th.hookimpl
    def before_roll(self, game, player):
        if self.helper is None:
            return
        if self.helper == player or self.helper not in game.players:
            game.refuse("Only another player at the table can assist.")
        stress = game.recall("stress", 0, player=self.helper, rule="stress")
        game.remember("stress", min(stress + 1, 9), player=self.helper, rule="stress")
        game.add_dice(1)
