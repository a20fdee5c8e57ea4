import tenterhooks as th


@th.rule("dread-conflict", deeds="conflict", tags=["won", "lost"])
class DreadConflict:
    """Two players take turns to pull, until one of them yields or fails.

    The one who starts the conflict goes first, and it is tagged ``won`` or ``lost`` for them.

    :Our rulings: A turn is one pull, which both defends and strikes back.
    :Source: Conflict between players in *Dread*.
    """

    against: str | None = th.option(
        default=None, per="deed", names_player=True, doc="The other player. Unset, it asks."
    )

    @th.hookimpl
    def offer_deed(self, game: th.Game) -> th.Offer | None:
        return th.Offer("Start a conflict", name="conflict") if len(game.players) > 1 else None

    @th.hookimpl
    def do_deed(self, game: th.Game, player: str) -> None:
        if self.against == player:
            game.refuse("Nobody can start a conflict against themselves. Name another player.")
        others = [other for other in game.players if other != player]
        if self.against not in (None, *others):
            game.refuse("Name another player at the table to be against.")
        game.announce("starts a conflict", about=player)
        turn, other = player, self.against or game.ask("Against whom?", others)
        while turn in game.players:
            if game.ask("Pull, or yield?", ["pull", "yield"], player=turn) == "yield":
                game.announce("yields", about=turn)
                break
            if not game.make_pull(turn).success:
                break
            turn, other = other, turn
        game.announce("wins", about=other)
        game.tag("lost" if turn == player else "won")
