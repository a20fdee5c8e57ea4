import tenterhooks as th


@th.rule("elimination")
class Elimination:
    """A pull that stands as a failure takes its player out of the game.

    :Our rulings: They leave once every rule has acted, and the turn passes to the next seat that
        is still filled. Even the last player can be taken out.
    :Source: *Dread*.
    """

    @th.hookimpl
    def after_pull(self, game: th.Game, pull: th.PullInPlay, player: str) -> None:
        if not pull.success:
            game.unseat(player)
