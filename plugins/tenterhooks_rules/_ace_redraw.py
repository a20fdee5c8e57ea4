import tenterhooks as th

ACE_PILE = "aces"
SET_ASIDE_ORDER = tuple(
    th.Card(rank, suit) for rank in (th.Rank.ACE, th.Rank.KING) for suit in th.Suit
)


@th.rule("ace-redraw", piles=ACE_PILE, shows=ACE_PILE, shares="set-aside")
class AceRedraw:
    """A player whose card fails may spend an Ace to draw again.

    At set-up one card for each player leaves the deck for the Ace pile, in the order
    A♠ A♥ A♦ A♣ K♠ K♥ K♦ K♣. A King taken this way counts as an Ace. Aces and Kings that stay in
    the deck are ordinary successes. A player may always decline the redraw. It makes no
    difference which Ace is spent, but the result names it.

    :Our rulings: A success is never offered a redraw. The Ace pile is shared. A spent Ace
        leaves play. It is not a discard, so it is never re-seeded. If ``personal`` is changed in
        the middle of a game, Aces that were not dealt stay anyone's, and dealt ones become so.
    :Source: "Playing Dread in the Car", Roving Band of Misfits.
    """

    multiple: bool = th.option(
        default=False, doc="Allow as many redraws in a pull as there are Aces, not just one."
    )
    personal: bool = th.option(
        default=False,
        doc="Deal the Aces round the table from the first seat. Players spend only their own.",
    )
    aces: int | None = th.option(
        default=None,
        at_least=0,
        at_most=len(SET_ASIDE_ORDER),
        doc="How many to set aside. Unset means one each, which works for up to eight players.",
    )

    @th.hookimpl
    def set_up(self, game: th.Game) -> None:
        players = game.players
        aces = len(players) if self.aces is None else self.aces
        if aces > len(SET_ASIDE_ORDER):
            raise th.RulesError(
                f"There are only 8 Aces and Kings for {aces} players. Say how many to set aside "
                "with its option aces, such as aces=8."
            )
        for dealt, card in enumerate(SET_ASIDE_ORDER[:aces]):
            owner = players[dealt % len(players)] if self.personal else None
            game.move(card, th.own_pile(ACE_PILE, owner))
        if aces > len(th.Suit):  # Later on, nothing else would show which Kings count as Aces.
            game.remember("set-aside", aces)

    @th.hookimpl
    def offer_on_pull(self, game: th.Game, pull: th.PullInPlay) -> th.Offer | None:
        if pull.success or (not self.multiple and game.rule_name in pull.taken):
            return None
        return th.Offer("Spend an Ace to redraw", spend=aces_at_hand(self, game), redraw=True)


def usual_pile(rule: AceRedraw, game: th.Game) -> str:
    """The Ace pile of whoever is pulling."""
    return th.own_pile(ACE_PILE, game.player) if rule.personal else ACE_PILE


def aces_at_hand(rule: AceRedraw, game: th.Game) -> str:
    """The pile to spend from. If ``personal`` has changed since set-up, it may be another."""
    if game.pile(usual := usual_pile(rule, game)):
        return usual
    others = (
        [ACE_PILE] if rule.personal else [th.own_pile(ACE_PILE, player) for player in game.players]
    )
    return next(filter(game.pile, others), usual)
