import tenterhooks as th


@th.rule("twists", tags="twist")
class Twists:
    """Two equal faces among the kept dice tag the roll ``twist``.

    :Our rulings: Removed dice never count.
    :Source: *The Wildsea*.
    """

    @th.hookimpl
    def after_roll(self, game: th.Game, roll: th.RollInPlay) -> None:
        if len(set(map(int, roll.kept))) < len(roll.kept):
            game.tag("twist")
