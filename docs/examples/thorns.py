import tenterhooks as th


@th.rule("thorns")
class Thorns:
    """Difficulty throws d8s beside the pool. Each 7 or 8 lowers the outcome a step."""

    thorns: int = th.option(default=0, at_least=0, at_most=4, per="roll", doc="How many d8s.")

    @th.hookimpl
    def before_roll(self, game):
        game.add_dice(self.thorns, sides=8, label="thorn", aside=True)

    @th.hookimpl
    def shift_outcome(self, roll):
        return -roll.count(lambda die: die.label == "thorn" and die.face >= 7, aside=True)
