import tenterhooks as th


def is_six(die):
    return die.face == 6


@th.rule("year-zero", reports="damage")
class YearZero:
    """Roll skill, base and gear dice. Any 6 succeeds, and a roll with none may be pushed.

    A push rerolls all but the base and gear 1s, and then each base 1 does one damage.

    :Source: After the Year Zero Engine.
    """

    base: int = th.option(default=4, at_least=0, at_most=10, per="roll")
    gear: int = th.option(default=2, at_least=0, at_most=10, per="roll")

    @th.hookimpl
    def before_roll(self, game):
        game.add_dice(self.base, label="base")
        game.add_dice(self.gear, label="gear")

    @th.hookimpl
    def judge_roll(self, die):
        return th.Outcome.VICTORY if is_six(die) else th.Outcome.DISASTER

    @th.hookimpl
    def offer_on_roll(self, roll):
        if not roll.success and not roll.taken:
            return th.Offer("Push the roll")

    @th.hookimpl
    def offer_taken(self, game):
        game.reroll(where=lambda die: not is_six(die) and not (die.label and die.face == 1))

    @th.hookimpl
    def after_roll(self, game, roll):
        if roll.taken:
            game.report("damage", roll.count(lambda die: die.label == "base" and die.face == 1))
