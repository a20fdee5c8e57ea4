"""What the page shows people who hold a real deck or real dice: what to move, and what to tap."""

from __future__ import annotations

from .._chat import real
from .._chat.screen import card_data
from .._table.access import position_of
from .._table.change import Change
from .._table.table import Table
from .._terms import DECK
from .._view.viewer import HOST, Data, Viewer
from ..errors import IllegalActionError, InputError, TenterhooksError

# The sentences that say which cards the last change moved, for each person who may be looking.
# The page stores them beside the save, so that they outlast a reload. With None, it shows where
# every card belongs instead.
ToMove = dict[str, list[str]] | None

_SPECTATOR = ""


def to_move(table: Table, change: Change) -> ToMove:
    visibility = table.rules.visibility
    viewers = {name: Viewer(visibility, name) for name in table.players}
    viewers |= {_SPECTATOR: Viewer(visibility), HOST: Viewer(visibility, is_host=True)}
    return {
        name: real.instructions(change, viewer)
        for name, viewer in viewers.items()
        if not real.may_hide_moves(change, viewer)
    }


def layout_and_moves(table: Table, moved: ToMove, viewer: Viewer) -> Data | None:
    """Say how to make a real deck match the table, if one is in use."""
    if "cards" not in table.real:
        return None
    layout = real.layout(position_of(table), viewer)
    if not all(viewer.may_see_pile(pile) for pile in table.piles if pile != DECK):
        layout.append("Look at your secrets, or as the host, to see which cards are face down.")
    moves = (moved or {}).get(HOST if viewer.is_host else viewer.player or _SPECTATOR)
    return {
        "layout": [line.strip() for line in layout],
        "moves": None if moves is None else [line.strip() for line in moves],
    }


def asked(table: Table, viewer: Viewer) -> Data | None:
    """Describe the real cards or dice that the table waits for, if it does.

    Whoever holds the phone is asked, so that nobody has to look as the host and see every secret.
    """
    waiting = table.pending
    if waiting is None or (needs := waiting.needs) is None:
        return None
    cards, deck = list(needs.among), list(table.piles[DECK])
    if cards and not viewer.may_know_the_deck:
        # A card that was missing from the list would be known to be in someone's hand.
        unseen = (pile for name, pile in table.piles.items() if not viewer.may_see_pile(name))
        cards = list({*deck, *(card for pile in unseen for card in pile)})
    return {
        "prompt": waiting.prompt,
        "count": needs.cards or len(needs.dice),
        "cards": [{"name": str(card), **card_data(card)} for card in sorted(cards)],
        "passes_over": 0 < len(cards) < len(deck),
        "dice": [{"sides": die.sides, "label": die.label} for die in needs.dice],
    }


def enter(table: Table, came_up: list[str | int], viewer: Viewer) -> None:
    """Give the table the cards or faces that it waits for. With none, it chooses them itself."""
    try:
        table.enter(*came_up) if came_up else table.choose("random")
    except TenterhooksError as error:
        if viewer.may_know_the_deck or not isinstance(error, InputError | IllegalActionError):
            raise
        # The table's own reason would say where the card is.
        raise InputError("That cannot be used now. Shuffle it back, and draw again.") from None
