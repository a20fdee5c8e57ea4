import tenterhooks as th


@th.rule("steady-hand")
class SteadyHand:
    """Reroll 1s once. The lowest die decides, but a 5 is a Victory."""

    @th.hookimpl
    def after_throw(self, game, roll):
        game.reroll(die for die in roll.dice if die.face == 1)

    @th.hookimpl
    def choose_die(self, roll):
        return roll.kept[0]

    @th.hookimpl
    def judge_roll(self, die):
        if die.face == 5:
            return th.Outcome.VICTORY
