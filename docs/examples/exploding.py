import tenterhooks as th


@th.rule("exploding", reports="sixes")
class Exploding:
    """Each 6 adds another die to the pool, which may explode in its turn."""

    @th.hookimpl
    def after_throw(self, game, roll):
        exploded = 0
        while (sixes := roll.count(is_six) + roll.count(is_six, cut=True)) > exploded:
            game.add_dice(sixes - exploded)
            exploded = sixes
        game.report("sixes", sixes)


def is_six(die):
    return die.face == 6
