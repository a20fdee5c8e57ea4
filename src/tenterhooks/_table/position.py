"""``Position``: a table at one moment. It is immutable, so undo only has to keep the last few."""

from __future__ import annotations

from collections.abc import Container, Mapping
from fractions import Fraction
from typing import NamedTuple, cast

import attrs

from .. import _checks as checks
from .. import _limits as limits
from .._core.action import Action
from .._core.cards import Verdict, Why
from .._core.deed import DeedAction, host_deeds
from .._core.game import NO_ACTION
from .._core.offer import Offer
from .._core.pull import WHY, PullAction, judge_card
from .._core.roll import RollAction
from .._player import Player
from .._rules.named_players import check_named_players
from .._rules.rules import Rules, hooks_of
from .._terms import CORE_PILES, DECK
from .._view.viewer import HOST
from ..errors import InputError, InputTypeError, NoDiceError
from .call import Call
from .chance import SeededChance, other_luck
from .live import LivePlay
from .memory import Memory
from .move import Move
from .piles import Piles
from .turn import Turn

ACTIONS: Mapping[str, type[Action]] = {
    cls.kind: cls for cls in (PullAction, RollAction, DeedAction)
}

_NO_MEMORY: Memory = {}
_NO_SALTS: Mapping[str, str] = {}
# The latest position after set-up whose cards were all tried. Most tables start from the same one.
_last_tried: list[object] = []


class Position(NamedTuple):
    rules: Rules
    turn: Turn
    piles: Piles
    memory: Memory = _NO_MEMORY
    waiting: Action | None = None
    # While the table is a lobby, the rules that have still to set up. None once play has begun.
    lobby: tuple[str, ...] | None = None
    # How to go on, if what waits is in the middle of a step.
    replay: Replay | None = None

    def live(self, chance: SeededChance | None = None) -> LivePlay:
        """Make a working copy. Chance is not needed if it will only be asked questions."""
        return LivePlay(self.rules, self.turn, self.piles, self.memory, chance or other_luck())

    def after(self, play: LivePlay) -> Position:
        return self._replace(piles=play.piles, memory=play.memory)


@attrs.define
class Replay:
    """The latest position at which no step was waiting, and the moves made since."""

    start: Position
    moves: tuple[Move, ...] = ()
    # In format 4, a salt belonged to a part of an action and not to a move. These are the ones
    # that the moves of such a save were made under, by names such as "pull 5 0".
    old_salts: Mapping[str, str] = _NO_SALTS


class Seats(NamedTuple):
    """Enough of a table to read a call."""

    players: tuple[str, ...]
    rules: Rules


def seating(now: Position) -> Seats:
    """Return what is needed to read a call. It has those who are out, so errors can say so."""
    return Seats(now.turn.known_players, now.rules)


def with_hint(error: NoDiceError) -> NoDiceError:
    return NoDiceError(f'{error} Switch on "zero-dice-fail", or another rule for no dice.')


def as_players(players: object) -> tuple[str, ...]:
    if isinstance(checks.plain_int(players), int):
        count = checks.whole(players, "The number of players", 0, limits.PLAYERS)
        return _NUMBERED[:count]
    if isinstance(players, str):
        raise InputTypeError(
            f"players must be a number or a list, such as [{checks.show(players)}]."
        )
    if HOST in (names := distinct_names(players)):
        raise InputError(f'No player can be called "{HOST}", which stands for the host.')
    return names


def distinct_names(players: object) -> tuple[str, ...]:
    given = checks.several(players, "players", limits.PLAYERS)
    names = tuple(Player(checks.line(name, "A player's name")) for name in given)
    spellings = list(map(checks.composed, names))
    for seat, name in enumerate(spellings):
        if name in spellings[:seat]:
            raise InputError(f"Two players are called {checks.show(name)}.", player=name)
    return names


_NUMBERED = tuple(Player(f"Player {seat}") for seat in range(1, limits.PLAYERS + 1))


def bare(rules: Rules, turn: Turn) -> Position:
    """Return the position before set-up, with every card in the deck."""
    return Position(rules, turn, Piles(rules.pack))


def set_up(now: Position, play: LivePlay, only: Container[str] | None = None) -> Position:
    """Run the rules' ``set_up`` hooks, or ``only`` those of some rules, on a working copy."""
    play.act("set_up", NO_ACTION, only)
    position = now.after(play)
    # If rules disagree about a card, it is better to find out now than in the middle of a game.
    if ("judge_card" in play.hooks or "place_card" in play.hooks) and position not in _last_tried:
        _try_every_card(position)
        _last_tried[:] = [position]
    if play.chance.is_used:
        turn = now.turn._replace(set_up_at=now.turn.pulls + now.turn.rolls)
        return position._replace(turn=turn.with_own_luck(play.had_own_luck))
    return position


def due_to_set_up(now: Position) -> tuple[str, ...]:
    """List the rules that a lobby sets up before its next call.

    With nobody seated that can only be a roll, so the rules with no part in it wait for players.
    """
    if not now.lobby or now.turn.players:
        return now.lobby or ()
    return tuple(
        rule for rule in now.lobby if any(hook.kind == "roll" for hook in hooks_of(now.rules, rule))
    )


def ready(now: Position, luck: SeededChance) -> Position:
    """Return the position from which the next call is played. A lobby is set up first."""
    if now.lobby is None:
        return now
    due = due_to_set_up(now)
    check_named_players((now.rules.by_name[name] for name in due), now.turn.players)
    lobby = None if now.turn.players else tuple(rule for rule in now.lobby if rule not in due)
    return set_up(now._replace(lobby=lobby), now.live(luck), due)


def _next_pull(turn: Turn) -> PullAction:
    return cast(PullAction, turn.start(Call.pull()))


def _try_every_card(position: Position) -> None:
    """Ask the rules about every card, as if the next pull had drawn it. A conflict raises."""
    if not position.turn.players:
        return
    play, trial = position.live(), _next_pull(position.turn)
    for card in position.rules.pack.cards:
        trial.card, trial.verdict = card, None
        trial.verdict = verdict = judge_card(play, trial, card)[0]
        play.query("place_card", trial, card=card, why=WHY[verdict])
        if play.piles.locate(card) not in CORE_PILES:
            play.query("place_card", trial, card=card, why=Why.SPENT)


def danger(position: Position) -> Fraction:
    """Return the share of the deck that would fail for the next player. It is 1 if none is left."""
    play, cards = position.live(), position.piles.cards(DECK)
    trial = _next_pull(position.turn) if position.turn.players else NO_ACTION
    failures = 0
    for card in cards:
        if isinstance(trial, PullAction):
            trial.card = card
        failures += judge_card(play, trial, card)[0] is not Verdict.SUCCESS
    return Fraction(failures, len(cards)) if cards else Fraction(1)


def open_deeds(position: Position, player: str | None) -> tuple[Offer, ...]:
    if player == HOST:
        return () if position.waiting else tuple(host_deeds(position.live()))
    if player is None and not position.turn.players:
        return ()
    trial = DeedAction(NO_ACTION.call, position.turn.named_or_next(player))
    return () if position.waiting else tuple(trial.open_deeds(position.live()))
