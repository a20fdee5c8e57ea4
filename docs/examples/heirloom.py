import tenterhooks as th


@th.rule("heirloom")
class Heirloom:
    """A master rolls a d8 in place of one die, and shrugs off one Cut."""

    @th.hookimpl
    def before_roll(self, game, roll):
        if roll.pool.skill == 3:
            game.remove_dice(1)
            game.add_dice(1, sides=8)
            game.change_cut(-1)
