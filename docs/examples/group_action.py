import tenterhooks as th


@th.rule("group-action", reports=["best", "leader-stress"])
class GroupAction:
    """Everyone rolls their own dice, and the best outcome counts for all: 3 is a Victory.

    Whoever leads takes 1 stress for each Disaster.

    :Source: *Blades in the Dark*.
    """

    @th.hookimpl
    def offer_deed(self):
        return th.Offer("Lead a group action")

    @th.hookimpl
    def do_deed(self, game, player):
        game.announce("leads a group action", about=player)
        outcomes = []
        for member in game.players:
            dice = game.ask("How many dice?", ["1", "2", "3", "4", "5", "6", "0"], player=member)
            outcomes.append(game.make_roll(int(dice), player=member).outcome)
        game.report("best", best := max(outcomes))
        game.report("leader-stress", stress := outcomes.count(th.Outcome.DISASTER))
        game.announce(f"gets a {best} for the group, and takes {stress} stress", about=player)
