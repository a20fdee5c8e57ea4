import tenterhooks as th


@th.rule("resistance", reports="stress-taken")
class Resistance:
    """A roll to resist costs 6 stress less its deciding die. Two 6s clear 1 instead.

    :Source: *Blades in the Dark*.
    """

    resist: bool = th.option(default=False, per="roll", doc="Whether this roll is to resist.")

    @th.hookimpl
    def after_roll(self, game, roll):
        if self.resist:
            sixes = roll.count(lambda die: die.face == 6)
            highest = roll.deciding.face if roll.deciding else 0
            game.report("stress-taken", -1 if sixes >= 2 else max(6 - highest, 0))
