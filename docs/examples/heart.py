import tenterhooks as th


@th.rule("heart", overrides=["blades-zero-dice", "wildsea-zero-dice", "zero-dice-fail"])
class Heart:
    """The pool is d10s, and difficulty is Cut. 8 or more is a Victory, and 6 or 7 a Struggle.

    If no die would be left, one fresh d10 is thrown. A 10 is then a Struggle, and all else fails.

    :Source: After *Heart: The City Beneath*.
    """

    @th.hookimpl
    def before_roll(self, game, roll):
        game.set_dice(roll.size, sides=10)

    @th.hookimpl
    def no_dice(self):
        return th.FreshDice(1, sides=10, at_best=th.Outcome.STRUGGLE)

    @th.hookimpl
    def judge_roll(self, die, roll):
        if roll.is_fresh and die.face < 10:
            return th.Outcome.DISASTER
        if die.face >= 8:
            return th.Outcome.VICTORY
        return th.Outcome.STRUGGLE if die.face >= 6 else th.Outcome.DISASTER
