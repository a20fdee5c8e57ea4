import tenterhooks as th


@th.rule("assist", needs="stress", after="push")
class Assist:
    """Another player may agree to take 1 stress, and give a roll one more die.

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
        if stress >= 9:
            game.refuse("They are too stressed to assist.")
        if game.ask("Take 1 stress to assist?", ["yes", "no"], player=self.helper) == "yes":
            game.remember("stress", stress + 1, player=self.helper, rule="stress")
            game.add_dice(1)
