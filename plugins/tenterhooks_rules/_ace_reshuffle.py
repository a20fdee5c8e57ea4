import tenterhooks as th

from ._ace_redraw import ACE_PILE, SET_ASIDE_ORDER, usual_pile


@th.rule("ace-reshuffle", needs="ace-redraw", after="ace-redraw")
class AceReshuffle:
    """A spent Ace is shuffled into the deck, and can be won back.

    It goes in before the redraw. A drawn Ace succeeds and goes to the Ace pile or, with
    personal Aces, to whoever drew it.

    :Our rulings: This applies to all four Aces, even those that began in the deck, and to any
        Kings that began in the Ace pile. Other Kings are ordinary.
    :Source: "Playing Dread in the Car", Roving Band of Misfits.
    """

    @th.hookimpl
    def set_up(self, game: th.Game) -> None:
        set_aside = game.recall("set-aside", rule="ace-redraw")
        game.remember("set-aside", _count_set_aside(game) if set_aside is None else set_aside)

    @th.hookimpl
    def judge_card(self, game: th.Game, card: th.Card) -> th.Verdict | None:
        return th.Verdict.SUCCESS if _counts_as_ace(card, game) else None

    @th.hookimpl
    def place_card(self, game: th.Game, card: th.Card, why: th.Why) -> str | None:
        if why is th.Why.FAILED or not _counts_as_ace(card, game):
            return None
        return th.DECK if why is th.Why.SPENT else usual_pile(game.rule("ace-redraw"), game)


def _counts_as_ace(card: th.Card, game: th.Game) -> bool:
    if card.rank is th.Rank.KING:
        return card in SET_ASIDE_ORDER[: game.recall("set-aside")]
    return card.rank is th.Rank.ACE


def _count_set_aside(game: th.Game) -> int:
    """Count the Aces at hand and spent, as a game saved before 0.3.0 has no note of them."""
    piles = (th.own_pile(ACE_PILE, owner) for owner in (None, *game.players))
    at_hand = sum(len(game.pile(pile)) for pile in piles)
    dealt = game.rule("ace-redraw").aces or len(game.players)
    if at_hand >= dealt:
        return at_hand
    spent = game.pile(th.OUT_OF_PLAY).count(lambda card: card in SET_ASIDE_ORDER)
    return min(at_hand + spent, dealt)
