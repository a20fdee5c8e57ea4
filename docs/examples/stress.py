import tenterhooks as th


@th.rule("stress", shares="stress", shows="stress")
class Stress:
    """Trouble on a roll gives its player 1 stress, up to 9."""

    @th.hookimpl
    def after_roll(self, game, roll, player):
        if player and roll.trouble:
            stress = game.recall("stress", 0, player=player)
            game.remember("stress", min(stress + 1, 9), player=player)


@th.rule("push", needs="stress")
class Push:
    """A player may push themselves: 2 stress buys a die, but never past 9."""

    push: bool = th.option(default=False, per="roll", doc="Whether this roll is pushed.")

    @th.hookimpl
    def before_roll(self, game, player):
        if not self.push:
            return
        if player is None:
            game.refuse("Say who is pushing.")
        stress = game.recall("stress", 0, player=player, rule="stress") + 2
        if stress > 9:
            game.refuse("You are too stressed to push.")
        game.remember("stress", stress, player=player, rule="stress")
        game.add_dice(1)


@th.rule("rest", needs="stress", reports="eased")
class Rest:
    """A player with stress may rest, and clear a die of it."""

    @th.hookimpl
    def offer_deed(self, game, player):
        if game.recall("stress", 0, player=player, rule="stress"):
            return th.Offer("Rest")

    @th.hookimpl
    def do_deed(self, game, player):
        stress = game.recall("stress", 0, player=player, rule="stress")
        eased = min(stress, game.roll_die())
        game.remember("stress", stress - eased, player=player, rule="stress")
        game.report("eased", eased)
