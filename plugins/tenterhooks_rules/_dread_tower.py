import tenterhooks as th

from ._ace_redraw import ACE_PILE, SET_ASIDE_ORDER
from ._restack import pre_pull


@th.rule("dread-tower", excludes="restack", after=["ace-redraw", "ace-reshuffle"])
class DreadTower:
    """The deck is built, and rebuilt after each death, as the tower is in *Dread*.

    At set-up, discard three random successes for each player short of five. Whenever a rule takes
    a player out, shuffle the discards back in, and return the spent Aces to the Ace pile or deal
    them round those who are left. Then discard as many successes as at set-up, and three more for
    each player taken out so far.

    :Our rulings: These pre-pulls cannot fail.
    :Source: Building the tower in *Dread*.
    """

    pre_pulls: int = th.option(
        default=3, at_least=0, doc="How many successes are discarded for each missing player."
    )
    full_table: int = th.option(
        default=5, at_least=1, doc="With this many players, none is discarded at set-up."
    )

    @th.hookimpl
    def set_up(self, game: th.Game) -> None:
        game.remember("players", len(game.players))
        pre_pull(game, self.pre_pulls * max(self.full_table - len(game.players), 0))

    @th.hookimpl
    def after_unseat(self, game: th.Game) -> None:
        game.remember("out", out := game.recall("out", 0) + 1)
        game.move_all(th.DISCARDS, th.DECK)
        _return_aces(game)
        pre_pull(game, self.pre_pulls * (max(self.full_table - game.recall("players"), 0) + out))


def _return_aces(game: th.Game) -> None:
    if (redraw := game.rule("ace-redraw")) is None or not game.players:
        return
    aces = SET_ASIDE_ORDER[: game.recall("players") if redraw.aces is None else redraw.aces]
    owners = game.players if redraw.personal else (None,)
    for dealt in range(game.pile(th.OUT_OF_PLAY).count(aces.__contains__)):
        pile = th.own_pile(ACE_PILE, owners[dealt % len(owners)])
        game.move_random(1, th.OUT_OF_PLAY, pile, where=aces.__contains__)
