import tenterhooks as th


@th.rule("reseed")
class Reseed:
    """Every few pulls, some discarded successes return to the deck.

    :Our rulings: They are picked at random, and the result names them. If there are too few,
        they all return, and the shortfall is not made up later. Failed pulls count too, because
        otherwise a deck with no successes would never be re-seeded.
    :Source: "Playing Dread in the Car", Roving Band of Misfits.
    """

    cards: int = th.option(default=2, at_least=1, doc="How many discards return.")
    every: int = th.option(
        default=5, at_least=1, doc="How many pulls there are between re-seedings."
    )

    @th.hookimpl
    def after_pull(self, game: th.Game, pull: th.PullInPlay) -> None:
        if pull.number % self.every == 0:
            game.move_random(self.cards, th.DISCARDS, th.DECK)
