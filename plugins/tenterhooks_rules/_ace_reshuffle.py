import tenterhooks as th

from ._ace_redraw import ACE_PILE, SET_ASIDE_ORDER, aces_at_hand


@th.rule("ace-reshuffle", needs="ace-redraw", after="ace-redraw")
class AceReshuffle:
    """A spent Ace is shuffled into the deck, and can be won back.

    It goes in before the redraw. A drawn Ace succeeds and goes to the Ace pile or, with
    personal Aces, to whoever drew it.

    :Our rulings: That holds for all four Aces, set aside or not, and for the Kings that were
        set aside. Other Kings are ordinary.
    :Source: "Playing Dread in the Car", Roving Band of Misfits.
    """

    @th.hookimpl
    def set_up(self, game: th.Game) -> None:
        # Remembered, as players may come and go after the Kings are set aside.
        piles = (th.own_pile(ACE_PILE, owner) for owner in (None, *game.players))
        game.remember("set-aside", sum(len(game.pile(pile)) for pile in piles))

    @th.hookimpl
    def judge_card(self, game: th.Game, card: th.Card) -> th.Verdict | None:
        return th.Verdict.SUCCESS if _counts_as_ace(card, game) else None

    @th.hookimpl
    def place_card(self, game: th.Game, card: th.Card, why: th.Why) -> str | None:
        if why is th.Why.FAILED or not _counts_as_ace(card, game):
            return None
        return th.DECK if why is th.Why.SPENT else aces_at_hand(game.rule("ace-redraw"), game)


def _counts_as_ace(card: th.Card, game: th.Game) -> bool:
    if card.rank is th.Rank.KING:
        return card in SET_ASIDE_ORDER[: game.recall("set-aside")]
    return card.rank is th.Rank.ACE
