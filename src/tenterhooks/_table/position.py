"""A table at one moment. It is immutable, so undo is keeping the last few."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from .._core import checks, limits, pull, roll
from .._core.actions import Action, PullAction, Steps
from .._core.cards import Verdict, Why
from .._core.errors import IllegalActionError, InputError, InputTypeError
from .._core.events import Event
from .._core.memory import Memory
from .._core.piles import CORE_PILES, DECK, OUT_OF_PLAY, Piles, owner
from .._core.play import Chance, Play
from .._core.ruleset import RuleSet
from .chance import Seeded
from .results import Pull, Roll

STEPS: Mapping[str, Steps] = {"pull": pull.STEPS, "roll": roll.STEPS}


class Waiting(NamedTuple):
    action: Action
    result: Pull | Roll


class Position(NamedTuple):
    players: tuple[str, ...]
    # One past the last to pull, not wrapped round: a newcomer may yet take that seat.
    seat: int
    piles: Mapping[str, int]
    memory: Memory
    # How many of each stand.
    pulls: int
    rolls: int
    waiting: Waiting | None

    def next_player(self) -> str:
        return self.players[self.seat % len(self.players)]

    def play(self, rules: RuleSet, chance: Chance, action: Action | None) -> Play:
        return Play(rules, self.players, Piles(rules.pack, self.piles), self.memory, chance, action)


def as_players(players: object) -> tuple[str, ...]:
    if isinstance(players, int):
        count = checks.whole(players, "The number of players", 1, limits.PLAYERS)
        return tuple(f"Player {seat}" for seat in range(1, count + 1))
    if isinstance(players, str):
        raise InputTypeError(
            f"players must be a number or a list, such as [{checks.show(players)}]."
        )
    given = checks.several(players, "players", limits.PLAYERS)
    names = tuple(checks.line(name, "A player's name") for name in given)
    if not names:
        raise InputError("A table needs at least one player.")
    spellings = list(map(checks.composed, names))
    for seat, name in enumerate(spellings):
        if name in spellings[:seat]:
            raise InputError(f"Two players are called {checks.show(name)}.")
    return names


def set_up(rules: RuleSet, players: tuple[str, ...], seed: str) -> Position:
    position = Position(players, 0, {DECK: rules.pack.everything}, {}, 0, 0, None)
    play = position.play(rules, Seeded(seed, "set-up"), None)
    play.act("set_up")
    position = position._replace(piles=play.piles.contents, memory=play.memory)
    if rules.hooks["judge_card"] or rules.hooks["place_card"]:
        _try_every_card(rules, position)
    return position


def _try_every_card(rules: RuleSet, position: Position) -> None:
    """So that rules that disagree over a card say so now, and not in the middle of a game."""
    play, trial = _next_pull(rules, position)
    for card in rules.pack.cards:
        trial.card, trial.verdict = card, None
        trial.verdict = pull.verdict_on(play, card)[0]
        pull.pile_for(play, card, pull.WHY[trial.verdict])
        if play.piles.locate(card) not in CORE_PILES:
            pull.pile_for(play, card, Why.SPENT)


def is_exhausted(rules: RuleSet, position: Position) -> bool:
    play, trial = _next_pull(rules, position)
    for card in play.piles.cards(DECK):
        trial.card = card
        if pull.verdict_on(play, card)[0] is Verdict.SUCCESS:
            return False
    return True


def _next_pull(rules: RuleSet, position: Position) -> tuple[Play, PullAction]:
    """A make-believe pull, for putting questions. Questions have no use for luck."""
    trial = PullAction(position.next_player(), position.pulls + 1)
    return position.play(rules, Seeded("", ""), trial), trial


def after_joining(position: Position, player: object) -> Position:
    if len(position.players) == limits.PLAYERS:
        raise IllegalActionError(f"The table is full: it seats {limits.PLAYERS}.")
    return position._replace(players=as_players([*position.players, player]))


def after_leaving(
    rules: RuleSet, position: Position, player: str
) -> tuple[Position, tuple[Event, ...]]:
    if len(position.players) == 1:
        raise IllegalActionError(f"{checks.show(player)} is the last player, and cannot leave.")
    piles, events = dict(position.piles), []
    for pile in sorted(pile for pile in piles if owner(pile) == player):
        if cards := piles.pop(pile):
            piles[OUT_OF_PLAY] = piles.get(OUT_OF_PLAY, 0) | cards
            moved = rules.pack.unpack(cards)
            events.append(Event("moved", cards=moved, from_pile=pile, to_pile=OUT_OF_PLAY))
    left = position._replace(
        players=tuple(other for other in position.players if other != player),
        seat=position.seat - (position.players.index(player) < position.seat),
        piles=piles,
        memory={key: text for key, text in position.memory.items() if key[1] != player},
    )
    return left, tuple(events)
