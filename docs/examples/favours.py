import tenterhooks as th


@th.rule("favours", piles="favours", shows="favours")
class Favours:
    """Keep a Jack that you pull. Spend it to turn a Disaster into a Struggle."""

    @th.hookimpl
    def place_card(self, card, why, player):
        if card.rank is th.Rank.JACK and why is th.Why.SUCCEEDED:
            return th.own_pile("favours", player)

    @th.hookimpl
    def offer_on_roll(self, roll, player):
        if not roll.success:
            pile = th.own_pile("favours", player)
            return th.Offer("Call in a favour", spend=pile, becomes=th.Outcome.STRUGGLE)
