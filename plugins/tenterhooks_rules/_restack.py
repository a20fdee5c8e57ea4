import tenterhooks as th


@th.rule("restack", before="reseed")
class Restack:
    """After a failure the deck is rebuilt, a little weaker each time.

    Once a pull stands as a failure, shuffle every discard back into the deck. Then discard some
    random successes from it: by default, three for each failed pull so far. If there are too few,
    discard them all. Leave any card that another rule keeps out of the discards, such as an Ace
    under Ace reshuffle.

    :Our rulings: The whole rule is ours.
    :Source: Adapted from rebuilding the tower in *Dread*.
    """

    pre_pulls: int = th.option(
        default=3, at_least=0, doc="How many successes are discarded for each failed pull."
    )

    @th.hookimpl
    def after_pull(self, game: th.Game, pull: th.PullInPlay) -> None:
        if pull.success:
            return
        failures = game.recall("failures", 0) + 1
        game.remember("failures", failures)
        game.move_all(th.DISCARDS, th.DECK)
        pre_pull(game, self.pre_pulls * failures)


def pre_pull(game: th.Game, count: int) -> None:
    """Discard random successes from the deck, but no card that a rule would send elsewhere."""

    def is_discarded(card: th.Card) -> bool:
        succeeds = game.verdict_on(card) is th.Verdict.SUCCESS
        return succeeds and game.pile_for(card, th.Why.SUCCEEDED) == th.DISCARDS

    game.move_random(count, th.DECK, th.DISCARDS, where=is_discarded)
