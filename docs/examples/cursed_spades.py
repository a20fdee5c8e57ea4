import tenterhooks as th


@th.rule("cursed-spades")
class CursedSpades:
    """Low Spades fail, and Queens are never discarded."""

    up_to: int = th.option(default=7, at_least=2, at_most=10, doc="The highest cursed rank.")

    @th.hookimpl
    def judge_card(self, card):
        if card.suit is th.Suit.SPADES and card.rank <= self.up_to:
            return th.Verdict.FAILURE

    @th.hookimpl
    def place_card(self, card):
        if card.rank is th.Rank.QUEEN:
            return th.DECK
