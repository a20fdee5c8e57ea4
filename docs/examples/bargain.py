import tenterhooks as th


@th.rule("bargain", after=["assist", "push"], tags="bargain")
class Bargain:
    """Before a roll, the host may offer one more die at a price. The player takes it or leaves it.

    :Source: The devil's bargain of *Blades in the Dark*.
    """

    @th.hookimpl
    def before_roll(self, game):
        if game.ask("Offer a devil's bargain?", ["no", "yes"], player=th.HOST) == "no":
            return
        if game.ask("One more die, at the host's price?", ["take", "leave"]) == "take":
            game.add_dice(1)
            game.tag("bargain")
