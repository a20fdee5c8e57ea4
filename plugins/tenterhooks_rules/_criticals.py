import tenterhooks as th


@th.rule("criticals", tags="critical")
class Criticals:
    """Two or more kept 6s tag the roll ``critical``.

    :Our rulings: Removed dice never count.
    :Source: *Blades in the Dark*.
    """

    @th.hookimpl
    def after_roll(self, game: th.Game, roll: th.RollInPlay) -> None:
        if roll.count(lambda die: die.face == 6) >= 2:
            game.tag("critical")
