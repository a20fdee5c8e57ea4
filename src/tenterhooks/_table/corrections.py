"""Changes to a table that come from no rule: joining, leaving, and the host's corrections."""

from __future__ import annotations

from .. import _checks as checks
from .. import _limits as limits
from .._core.action import clear_seat
from .._core.cards import Card
from .._core.deck import CORE_PILES, DECK, shared_name
from .._core.events import PackedEvents
from .._rules.declaration import declaration
from .._rules.rules import Rules
from ..errors import IllegalActionError
from .piles import Piles
from .position import Position, as_players, set_up, set_up_luck

Corrected = tuple[Position, PackedEvents]


def join(now: Position, player: object) -> Position:
    if len(now.turn.players) == limits.PLAYERS:
        raise IllegalActionError(f"The table is full: it seats {limits.PLAYERS}.")
    players = as_players([*now.turn.players, player])
    out = tuple(name for name in now.turn.out if checks.seat_of(name, players) is None)
    return now._replace(turn=now.turn._replace(players=players, out=out))


def leave(rules: Rules, now: Position, name: str) -> Corrected:
    player = checks.seated(name, now.turn.players)
    play = now.live(rules)
    clear_seat(play, player)
    return Position(now.turn.without(player), play.piles, play.memory), play.events()


def move(rules: Rules, now: Position, spelling: Card | str, pile: str) -> Corrected:
    card, to = rules.pack.card(spelling), rules.pack.pile(pile, now.turn.players)
    play = now.live(rules)
    play.move_random(1, now.piles.locate(card), to, frozenset([card]), None)
    return now._replace(piles=play.piles), play.events()


def reset(rules: Rules, now: Position, seed: str) -> Corrected:
    now.turn.named_or_next(None)
    turn = now.turn._replace(seat=0, earlier_pulls=now.turn.pulls, out=())
    play = Position(turn, now.piles).live(rules, set_up_luck(seed, turn))
    for pile in now.piles.contents():
        if pile != DECK:
            play.move_random(limits.CARDS, pile, DECK, None, None)
    return set_up(play, turn), play.events()


def change_rules(old: Rules, new: Rules, now: Position, seed: str) -> Corrected:
    staying = old.by_name.keys() & new.by_name.keys()
    coming = new.by_name.keys() - staying
    memory = {key: text for key, text in now.memory.items() if key[0] in staying}
    play = Position(now.turn, Piles(new.pack), memory).live(new, set_up_luck(seed, now.turn))
    for name in dict.fromkeys([*old.by_name, *new.by_name]):
        if name not in staying:
            play.record("rule-on" if name in coming else "rule-off", None, value=name)
        elif old.by_name[name] != new.by_name[name]:
            play.record("rule-changed", None, value=name)
    if old.fail_on != new.fail_on:
        play.record("rule-changed", None, value="fail_on")

    kept_piles = {*CORE_PILES, *(p for n in staying for p in declaration(new.by_name[n]).piles)}
    for pile, cards in now.piles.contents().items():
        if gone := tuple(card for card in cards if card not in new.pack.place):
            play.record("withdrawn", None, gone, from_pile=pile)
        cards = tuple(card for card in cards if card in new.pack.place)
        if shared_name(pile) in kept_piles:
            play.piles = play.piles.moved(cards, pile)
        elif cards:
            play.record("moved", None, cards, from_pile=pile, to_pile=DECK)
    if added := tuple(card for card in new.pack.cards if card not in old.pack.place):
        play.record("added", None, added, to_pile=DECK)
    return set_up(play, now.turn, coming), play.events()
