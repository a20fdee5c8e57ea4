import tenterhooks as th


@th.rule("sacrifice")
class Sacrifice:
    """Any player may give up their character, who succeeds at what they were doing.

    Every discard then returns to the deck.

    :Our rulings: It is a deed and not a failed pull, so Restack does not count it.
    :Source: Adapted from toppling the tower on purpose in *Dread*.
    """

    @th.hookimpl
    def offer_deed(self) -> th.Offer:
        return th.Offer("Sacrifice yourself")

    @th.hookimpl
    def do_deed(self, game: th.Game, player: str) -> None:
        game.announce(
            "sacrifices their character, who succeeds at what they were doing", about=player
        )
        game.unseat(player)
        game.move_all(th.DISCARDS, th.DECK)
