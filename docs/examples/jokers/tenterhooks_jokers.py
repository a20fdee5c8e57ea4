import tenterhooks as th


@th.rule("jokers")
class Jokers:
    """Two jokers join the deck. A joker fails, cannot be redrawn, and then leaves play."""

    @th.hookimpl
    def extra_cards(self):
        return [th.Card(th.Rank.JOKER, label="red"), th.Card(th.Rank.JOKER, label="black")]

    @th.hookimpl
    def judge_card(self, card):
        if card.rank is th.Rank.JOKER:
            return th.Verdict.FAILURE

    @th.hookimpl
    def place_card(self, card):
        if card.rank is th.Rank.JOKER:
            return th.OUT_OF_PLAY

    @th.hookimpl
    def forbid_offer(self, offer, pull):
        if offer.redraw and pull.card.rank is th.Rank.JOKER:
            return True
