"""Changes to a table that come from no rule: joining, leaving, and the host's corrections."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from typing import Any

from .. import _checks as checks
from .. import _limits as limits
from .._core.action import clear_seat
from .._core.cards import Card
from .._core.deck import own_pile, shared_name
from .._core.events import Event
from .._core.game import NO_ACTION
from .._core.play import Key
from .._player import Player, as_plain_text, players_in, with_players_replaced, with_text_replaced
from .._rules.declaration import Declaration, declaration, plain
from .._rules.named_players import check_named_players, named_by, with_players_renamed
from .._rules.rules import Rules, assembled, named
from .._terms import CORE_PILES, DECK
from .._view.values import as_json, in_words
from .._view.viewer import HOST
from ..errors import IllegalActionError, InputError, InputTypeError, TenterhooksError
from .chance import SeededChance
from .live import LivePlay
from .memory import decode, encode
from .piles import Piles
from .position import Position, as_players, bare, set_up
from .turn import nobody_is_seated

Corrected = tuple[Position, Sequence[Event]]


def join(now: Position, player: object) -> Position:
    if len(now.turn.players) == limits.PLAYERS:
        raise IllegalActionError(f"The table is full: it seats {limits.PLAYERS}.")
    *players, name = as_players([*now.turn.players, player])
    # Someone who comes back gets what rules remember of them, however they spell an accent now.
    name = checks.seat_of(name, tuple(key[1] for key in now.memory if key[1])) or name
    out = tuple(other for other in now.turn.out if checks.seat_of(other, (name,)) is None)
    return now._replace(turn=now.turn._replace(players=(*players, name), out=out))


def misses_a_deal(now: Position, newcomer: str) -> bool:
    """Say whether a set-up would have given cards to someone who has joined too late for it."""
    if now.lobby is not None:
        return False
    start = bare(assembled(now.rules.by_name, now.rules.fail_on), now.turn)
    with contextlib.suppress(TenterhooksError):
        dealt = set_up(start, start.live()).piles
        return any(dealt.count(own_pile(pile, newcomer)) for pile in now.rules.pack.rule_piles)
    return False


def leave(now: Position, name: str) -> Corrected:
    player, play = now.turn.seated(name), now.live()
    clear_seat(play, player)
    return now.after(play)._replace(turn=now.turn.without(player)), play.events


def move(now: Position, spelling: Card | str, pile: str) -> Corrected:
    card, to = now.rules.pack.card(spelling), now.rules.pack.pile(pile, now.turn.players)
    play = now.live()
    play.move_random(1, now.piles.locate(card), to, frozenset([card]), None)
    return now.after(play), play.events


def set_counter(now: Position, rule: str, key: str, value: object, name: str | None) -> Corrected:
    declared, play = declaration(named(now.rules, rule)), now.live()
    if checks.instance(key, str, "A key", "text") not in (keys := counter_keys(declared)):
        hint = checks.nearest(key, keys)
        raise InputError(
            f'"{rule}" shows or hides no counter {checks.show(key)}. {hint}', rule=rule
        )
    player = None if name is None else now.turn.seated(name)
    if value is None:
        play.memory = {at: text for at, text in now.memory.items() if at != (rule, player, key)}
    else:
        value = _as_counter(now, (rule, player, key), value)
        play.remember((rule, player, key), value)
    audience = (player or HOST) if key in declared.hides else None
    play.record("remembered", rule, value=key, player=player)
    play.record("counter-set", rule, value=_for_an_event(value), player=audience)
    return now.after(play), play.events


def _for_an_event(value: object) -> str | int:
    """Give a counter's value as a player, a small whole number, or else a line of text."""
    if type(value) is Player or (type(value) is int and abs(value) <= limits.REPORT):
        return value
    text = checks.printable(in_words(as_json(plain(value))))[: limits.NOTE_LENGTH].strip()
    return "none" if checks.is_blank(text) else text


def counter_keys(declared: Declaration) -> list[str]:
    return [key for key in (*declared.shows, *declared.hides) if key not in declared.piles]


def _as_counter(now: Position, counter: Key, value: object) -> object:
    """Refuse a value that is unlike those already kept, as it would only break the rule later."""
    checks.small(value, "A counter", limits.MEMORY_DEPTH, limits.MEMORY_LENGTH)
    rule, player, key = counter
    kept = {
        whose: decode(text)
        for (its_rule, whose, its_key), text in now.memory.items()
        if (its_rule, its_key) == (rule, key)
    }
    way_out = "If that is a mistake, set it to none first."
    if kept and player not in kept and (player is None or set(kept) == {None}):
        whose = "kept for each player. Say whose" if player is None else "the whole table's"
        raise InputError(f'"{key}" is {whose}. {way_out}', rule=rule)
    types = {type(as_plain_text(held)) for held in kept.values() if held is not None}
    given = type(as_plain_text(value))
    if types and given not in types and not (given is int and float in types):
        fault = f'"{key}" cannot be {checks.show(value)}: it holds another type.'
        raise InputTypeError(f"{fault} {way_out}", rule=rule)
    if not players_in(list(kept.values())):
        return value
    # A counter that holds players goes on holding them.
    known = now.turn.known_players
    return with_text_replaced(value, lambda text: checks.seat_of(text, known) or text)


def rename(now: Position, name: str, new_name: object) -> Corrected:
    old, turn, play = now.turn.seated(name), now.turn, now.live()
    new = as_players([*(player for player in turn.players if player != old), new_name])[-1]
    known_name = checks.seat_of(new, (*turn.out, *(key[1] or "" for key in now.memory)))
    # A rule may also keep something under the name of a player who has left.
    kept: dict[object, dict[str, object]] = {}
    for (rule, player, key), text in now.memory.items():
        kept.setdefault((rule, player), {})[key] = decode(text)
    if new == old or known_name or _has_both_keys(kept, old, new):
        fault = f"The table already knows the name {checks.show(new)}."
        raise IllegalActionError(fault, player=new)

    def new_name_of(player: str) -> str:
        return new if player == old else player

    def renamed(value: Any) -> Any:
        return with_players_replaced(value, new_name_of)

    for pile in now.rules.pack.rule_piles:
        play.piles = play.piles.moved(play.piles.cards(own_pile(pile, old)), own_pile(pile, new))
    play.memory = {renamed(key): encode(renamed(decode(text))) for key, text in now.memory.items()}
    play.record("renamed", None, value=old, player=new)
    turn = turn._replace(players=renamed(turn.players))
    rules = with_players_renamed(now.rules, new_name_of)
    return now.after(play)._replace(rules=rules, turn=turn), play.events


def _has_both_keys(value: object, *keys: str) -> bool:
    if isinstance(value, dict):
        return value.keys() >= {*keys} or _has_both_keys(list(value.values()), *keys)
    return isinstance(value, list | tuple) and any(_has_both_keys(item, *keys) for item in value)


def reset(now: Position, luck: SeededChance) -> Corrected:
    if not now.turn.players:
        raise nobody_is_seated()
    check_named_players((now.rules.by_name[name] for name in now.lobby or ()), now.turn.players)
    turn = now.turn._replace(next_seat=0, earlier_pulls=now.turn.pulls, out=(), had_own_luck=())
    cleared = now._replace(turn=turn, memory={}, lobby=None)
    play = cleared.live(luck)
    for pile in now.piles.contents():
        if pile != DECK:
            play.move_random(limits.CARDS, pile, DECK, None, None)
    return set_up(cleared, play), play.events


def change_rules(now: Position, new: Rules, luck: SeededChance) -> Corrected:
    old = now.rules
    staying = old.by_name.keys() & new.by_name.keys()
    coming = new.by_name.keys() - staying
    memory = {key: text for key, text in now.memory.items() if key[0] in staying}
    changed = now._replace(rules=new, piles=Piles(new.pack), memory=memory)
    play = changed.live(luck)
    _record_differences(old, changed, play)
    kept_piles = {*CORE_PILES, *(pile for name in staying for pile in new.declared[name].piles)}
    _carry_cards_over(now.piles, kept_piles, play)
    if now.lobby is None and now.turn.players:
        # An option may go on naming someone who has left since it was set.
        named_before = players_in([named_by(rule) for rule in old])
        check_named_players(new, now.turn.players, besides=named_before)
        return set_up(changed, play, coming), play.events
    lobby = tuple(name for name in new.order if name in coming or name in (now.lobby or ()))
    return changed.after(play)._replace(lobby=lobby), play.events


def _record_differences(old: Rules, changed: Position, play: LivePlay) -> None:
    new = changed.rules
    for name in dict.fromkeys([*old.by_name, *new.by_name]):
        if name not in old or name not in new:
            play.record("rule-on" if name in new else "rule-off", None, value=name)
        elif old.by_name[name] != new.by_name[name]:
            play.record("rule-changed", None, value=name)
            is_set_up = name not in (changed.lobby or ())
            if is_set_up and _sets_up_differently(changed, old.by_name[name]):
                play.record("awaits-reset", None, value=name)
    if old.fail_on != new.fail_on:
        play.record("rule-changed", None, value="fail_on")


def _carry_cards_over(old: Piles, kept_piles: set[str], play: LivePlay) -> None:
    """Starting from a whole deck, put each card back in its pile if both are still in the game."""
    pack = play.piles.pack
    for pile, cards in old.contents().items():
        if gone := tuple(card for card in cards if card not in pack.index_of):
            play.record("withdrawn", None, gone, from_pile=pile)
        cards = tuple(card for card in cards if card in pack.index_of)
        if shared_name(pile) in kept_piles:
            play.piles = play.piles.moved(cards, pile)
        elif cards:
            play.record("moved", None, cards, from_pile=pile, to_pile=DECK)
    if added := tuple(card for card in pack.cards if card not in old.pack.index_of):
        play.record("added", None, added, to_pile=DECK)


def _sets_up_differently(now: Position, old_rule: object) -> bool:
    """Say whether a new game would start differently if one rule had its old options."""
    by_name, starts = now.rules.by_name, list[object]()
    for rules in (by_name, {**by_name, declaration(old_rule).name: old_rule}):
        play = bare(assembled(rules, now.rules.fail_on), now.turn).live()
        try:
            play.act("set_up", NO_ACTION)
        except TenterhooksError:
            return True
        starts.append((play.piles, play.memory))
    return starts[0] != starts[1]
