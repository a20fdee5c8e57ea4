import tenterhooks as th


@th.rule("dark-dice", tags="mark")
class DarkDice:
    """After a roll, a player may add a dark die and roll everything again.

    Whenever a dark die decides a roll, its player gains a mark. A dark die wins a tie.
    """

    times: int = th.option(default=3, at_least=1, doc="How many dark dice one roll may gain.")

    @th.hookimpl
    def offer_on_roll(self, game, roll):
        if roll.taken.count(game.rule_name) < self.times:
            return th.Offer("Add a dark die and reroll")

    @th.hookimpl
    def offer_taken(self, game):
        game.add_dice(1, label="dark")
        game.reroll()

    @th.hookimpl
    def after_roll(self, game, roll, player):
        if roll.deciding is not None and roll.deciding.label == "dark":
            game.remember("marks", game.recall("marks", 0, player=player) + 1, player=player)
            game.tag("mark")
