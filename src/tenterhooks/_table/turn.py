"""``Turn``: who is seated, whose turn it is, and how many actions of each kind have been made."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from .. import _checks as checks
from .._core.action import Action, Reports, Request
from .._core.deed import DeedAction, made_in
from .._core.pull import PullAction
from .._core.roll import RollAction
from .._view.viewer import HOST
from ..errors import IllegalActionError, InputError


def is_hosts_deed(call: Request) -> bool:
    return call.kind == "deed" and call.player == HOST


def nobody_is_seated() -> IllegalActionError:
    return IllegalActionError("Nobody is seated.", advice="Someone must join first.", remedy="join")


def series(kind: str, deed: str) -> str:
    """Name the actions that are numbered together: "pull", "roll", or such as "deed rest"."""
    return f"deed {deed}" if kind == "deed" else kind


def done_in_secret(action: Action) -> Counter[str]:
    """Count a secret deed, and its finished rolls, each under its ``series``."""
    if action.kind != "deed" or not action.call.secret:
        return Counter()
    rolls = sum(made.kind == "roll" and not made.offers for made in made_in(action))
    return +Counter({series("deed", action.call.name): 1, "roll": rolls})


class Turn(NamedTuple):
    players: tuple[str, ...]
    # The seat after the last to pull. It is not wrapped round, as a newcomer may take that seat.
    next_seat: int = 0
    # Random results depend on these counts, so only undo may lower them.
    pulls: int = 0
    rolls: int = 0
    deeds: tuple[tuple[str, int], ...] = ()
    corrections: int = 0
    # How many of the pulls came before the last reset.
    earlier_pulls: int = 0
    # The players whom rules have unseated since the last reset, sorted.
    out: tuple[str, ...] = ()
    # How many pulls and rolls came before the latest set-up that took any luck.
    set_up_at: int | None = None
    # How many of the pulls and rolls were made inside deeds, and so are not in the log themselves.
    in_deeds: int = 0
    # What others must not be able to count, as ``done_in_secret`` gives it, added up and sorted.
    in_secret: tuple[tuple[str, int], ...] = ()
    # The rules that have had a card or a die of their own since the last reset, sorted. What they
    # remember may depend on it, so best play must not read that unless it is shown.
    had_own_luck: tuple[str, ...] = ()

    @property
    def next_player(self) -> str | None:
        return self.players[self.next_seat % len(self.players)] if self.players else None

    @property
    def known_players(self) -> tuple[str, ...]:
        """Those who are seated, and those who are out."""
        return self.players + self.out

    @property
    def pulls_since_reset(self) -> int:
        return self.pulls - self.earlier_pulls

    @property
    def logged(self) -> int:
        """How many results have gone into the log."""
        deeds = sum(count for _, count in self.deeds)
        return self.pulls + self.rolls - self.in_deeds + deeds + self.corrections

    def seated(self, player: str) -> str:
        """Return a player's name as it is spelt at the table. They must be seated."""
        if self.out and isinstance(player, str) and (out := checks.seat_of(player, self.out)):
            raise InputError(f"{checks.person(out)} is out, until the host seats them.", player=out)
        return checks.seated(player, self.players)

    def named_or_next(self, player: str | None) -> str:
        if player is not None:
            return self.seated(player)
        if (player := self.next_player) is None:
            raise nobody_is_seated()
        return player

    def start(self, call: Request, reports: Reports = ()) -> Action:
        """Create the action for a call, with its player and its number.

        ``reports`` are the values that its reports start from.
        """
        if call.kind == "pull":
            number = self.pulls_since_reset + 1
            return PullAction(call, self.named_or_next(call.player), number, reports)
        if call.kind == "roll":
            player = None if call.player is None else self.seated(call.player)
            return RollAction(call, player, self.rolls + 1, reports)
        number = dict(self.deeds).get(call.name, 0) + 1
        # The deed's first step finds out whether it is the host's.
        player = self.named_or_next(None if is_hosts_deed(call) else call.player)
        return DeedAction(call, player, number, reports)

    def luck_name(self, action: Action) -> str:
        """Name the next action for the seed, such as "pull 5". No other action has that name."""
        # A reset numbers pulls from 1 again, but not their luck.
        earlier = self.earlier_pulls if action.kind == "pull" else 0
        return f"{series(action.kind, action.call.name)} {earlier + action.number}"

    def after(self, action: Action, in_deed: bool = False) -> Turn:
        """Count an action that stands, and remove the players that it unseated."""
        if action.kind == "pull":
            turn = self._replace(
                next_seat=self.players.index(action.player) + 1, pulls=self.pulls + 1
            )
        elif action.kind == "roll":
            turn = self._replace(rolls=self.rolls + 1)
        else:
            deeds = dict(self.deeds) | {action.call.name: action.number}
            turn = self._replace(deeds=tuple(sorted(deeds.items())))
            if action.call.secret:
                in_secret = Counter(dict(self.in_secret)) + done_in_secret(action)
                turn = turn._replace(in_secret=tuple(sorted(in_secret.items())))
        if in_deed:
            turn = turn._replace(in_deeds=turn.in_deeds + 1)
        return turn.with_out(action.leaving) if action.leaving else turn

    def with_own_luck(self, rules: set[str]) -> Turn:
        if not rules or rules.issubset(self.had_own_luck):
            return self
        return self._replace(had_own_luck=tuple(sorted({*self.had_own_luck, *rules})))

    def with_out(self, players: Iterable[str]) -> Turn:
        """Take out whichever of these players are still seated."""
        turn = self
        for player in set(players).intersection(self.players):
            turn = turn.without(player)._replace(out=tuple(sorted({*turn.out, player})))
        return turn

    def without(self, player: str) -> Turn:
        sat_earlier = self.players.index(player) < self.next_seat
        return self._replace(
            players=tuple(other for other in self.players if other != player),
            next_seat=self.next_seat - 1 if sat_earlier else self.next_seat,
        )
