"""Tells people with a real deck how to lay it out, which cards to move, and what to draw."""

from __future__ import annotations

from collections.abc import Iterable

import attrs

from .. import _checks as checks
from .._core.cards import STANDARD_CARDS, Card
from .._core.events import event_data
from .._table.change import Change, moves_between
from .._table.position import Position
from .._terms import DECK
from .._view.viewer import Data, Viewer, with_results_made
from .._view.wording import cards_of, with_moves_joined


def layout(now: Position, viewer: Viewer) -> list[str]:
    """Say where every card belongs."""
    lines = [
        f"  {viewer.pile_name(pile)}: "
        + (_spelt(cards) if viewer.may_see_pile(pile) else checks.counted(len(cards), "card"))
        for pile, cards in now.piles.contents().items()
        if pile != DECK
    ]
    extra = sorted(set(now.rules.pack.cards).difference(STANDARD_CARDS))
    opening = f"Add {_spelt(extra)} to the 52 cards. " if extra else ""
    if not lines:
        return [f"{opening}Shuffle all the cards as the deck."]
    return [f"{opening}Lay out these cards, and shuffle the rest as the deck:", *lines]


def moves_seen(change: Change, viewer: Viewer) -> list[Data]:
    """List the cards that have changed piles, as far as a viewer may know."""
    if _sees_every_move(change, viewer):
        moves = moves_between(change.before.piles, change.after.piles)
        # Every move may be told, so look as the host, who also sees a removed rule's pile.
        return attrs.evolve(viewer, is_host=True).events(map(event_data, moves))
    return with_moves_joined(
        event | {"kind": "moved", "rule": None}
        for event in _events_seen(change, viewer)
        if event["kind"] in ("moved", "placed") and event["from_pile"] != event["to_pile"]
    )


def may_hide_moves(change: Change, viewer: Viewer) -> bool:
    """Say whether ``moves_seen`` may leave out any card. The answer reveals no secret."""
    return not _sees_every_move(change, viewer) and (
        change.is_undo
        or change.before.lobby != change.after.lobby
        or (change.result is not None and change.result.call.secret)
        or any("cards" not in move for move in moves_seen(change, viewer))
    )


def instructions(change: Change, viewer: Viewer) -> list[str]:
    """Say how to make the real cards match the table after a change."""
    seen = {card for event in _events_seen(change, viewer) for card in event.get("cards", ())}
    in_hand = [
        card
        for card in dict.fromkeys(change.real_cards)
        if change.after.piles.locate(card) == DECK and str(card) in seen
    ]
    lines = [f"Shuffle {_spelt(in_hand)} back into the deck."] if in_hand else []
    moves = moves_seen(change, viewer)
    for move in moves:
        is_whole_pile = _sees_every_move(change, viewer) and _takes_whole_pile(move, change.before)
        lines.append(_instruction(move, is_whole_pile))
    if any(_searches_the_deck(move, change) for move in moves):
        lines.append("Shuffle the deck, as you have looked through it.")
    return [f"  {line}" for line in lines]


def what_to_enter(now: Position, viewer: Viewer, waiting: Data) -> list[str]:
    """Ask for the real cards or dice that a result needs, given a view that shows them."""
    assert now.waiting is not None
    assert now.waiting.needs is not None
    among, lines = now.waiting.needs.among, [waiting["prompt"]]
    others = [card for card in now.piles.cards(DECK) if card not in among]
    if among and others and viewer.may_know_the_deck:
        which = _spelt(others) if len(others) <= len(among) else f"all but {_spelt(among)}"
        lines.append(f"  Pass over {which}, and shuffle those back.")
    return [*lines, "  Type what came up, or random to leave it to the table."]


def _sees_every_move(change: Change, viewer: Viewer) -> bool:
    """Say whether a viewer may be told the difference between the piles before and after.

    It would show where a card ended up after a shuffle, such as in whose hand. So with a face-down
    pile, others than the host are told only the moves that they saw happen, in that order.
    """
    sides = change.before, change.after
    return viewer.is_host or not any(side.rules.visibility.face_down for side in sides)


def _searches_the_deck(move: Data, change: Change) -> bool:
    """Say whether a move names a card to find in the deck, and not one drawn or dealt from it."""
    to_find = set(move.get("cards", ())).difference(map(str, change.real_cards))
    return move.get("from_pile") == DECK and bool(to_find)


def _takes_whole_pile(move: Data, before: Position) -> bool:
    return "from_pile" in move and len(move["cards"]) == before.piles.count(move["from_pile"]) > 1


def _instruction(move: Data, is_whole_pile: bool) -> str:
    cards, source, to = cards_of(move), move.get("from_pile"), move.get("to_pile")
    if source is None:
        return f"Add {cards} to {to}."
    if to is None:
        return f"Take {cards} from {source} out of the game."
    if to != DECK:
        return f"Move {cards} from {source} to {to}."
    return f"Shuffle {'every card' if is_whole_pile else cards} from {source} into the deck."


def _events_seen(change: Change, viewer: Viewer) -> list[Data]:
    """List the events of a change that a viewer sees, with those of a deed's pulls and rolls."""
    if change.is_undo or change.result is None:
        return viewer.events(map(event_data, change.events))
    earlier, later = (
        _in_order(viewer.view(action.result()._data())) if action else []
        for action in (change.before.waiting, change.result)
    )
    return later[len(earlier) :]


def _in_order(result: Data) -> list[Data]:
    pairs = with_results_made(result["events"], result)
    return [each for event, made in pairs for each in (made["events"] if made else [event])]


def _spelt(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))
