import tenterhooks as th


@th.rule("hand", piles="hand", deeds="show", after="ace-redraw")
class Hand:
    """Each player is dealt cards that only they see. They may show one to everybody."""

    cards: int = th.option(default=2, at_least=1, at_most=7)

    @th.hookimpl
    def set_up(self, game):
        for player in game.players:
            game.move_random(self.cards, th.DECK, th.own_pile("hand", player))

    @th.hookimpl
    def offer_deed(self, game, player):
        if game.pile(th.own_pile("hand", player)):
            return th.Offer("Show a card", name="show")

    @th.hookimpl
    def do_deed(self, game, player):
        game.announce("shows a card", about=player)
        hand = game.pile(th.own_pile("hand", player))
        game.move(game.ask("Which card?", [str(card) for card in hand]), th.DISCARDS)
