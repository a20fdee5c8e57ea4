import tenterhooks as th


@th.rule("dice-tower", shows="left", tags="fell")
class DiceTower:
    """A tower of dice. Each go throws them all and drops the 1s. It falls when none is left.

    :Source: Speak the Sky's substitute for the block tower in *Wretched & Alone* games.
    """

    dice: int = th.option(default=100, at_least=1, at_most=200, doc="How many it starts with.")

    @th.hookimpl
    def offer_deed(self, game):
        return th.Offer("Try the tower") if game.recall("left", self.dice) else None

    @th.hookimpl
    def do_deed(self, game):
        throw = game.roll_dice(game.recall("left", self.dice))
        left = throw.count(lambda die: die.face > 1)
        game.remember("left", left)
        game.announce(f"Dice still standing: {left}" if left else "The tower falls")
        if not left:
            game.tag("fell")
