"""``Turn``: who is seated, whose turn it is, and how many actions of each kind have been made."""

from __future__ import annotations

from typing import NamedTuple

from .. import _checks as checks
from .._core.action import Action, Reports, Request
from .._core.deed import DeedAction
from .._core.pull import PullAction
from .._core.roll import RollAction
from ..errors import IllegalActionError


class Turn(NamedTuple):
    players: tuple[str, ...]
    # The seat after the last to pull. It is not wrapped round, as a newcomer may take that seat.
    seat: int = 0
    # Random results depend on these counts, so only undo may lower them.
    pulls: int = 0
    rolls: int = 0
    deeds: tuple[tuple[str, int], ...] = ()
    corrections: int = 0
    # How many of the pulls came before the last reset.
    earlier_pulls: int = 0
    # The players whom rules have unseated since the last reset, sorted.
    out: tuple[str, ...] = ()

    @property
    def next_player(self) -> str | None:
        return self.players[self.seat % len(self.players)] if self.players else None

    @property
    def pulls_since_reset(self) -> int:
        return self.pulls - self.earlier_pulls

    @property
    def results(self) -> int:
        return self.pulls + self.rolls + sum(count for _, count in self.deeds) + self.corrections

    def named_or_next(self, player: str | None) -> str:
        if player is not None:
            return checks.seated(player, self.players)
        if (player := self.next_player) is None:
            raise IllegalActionError("Nobody is seated. Someone must join first.")
        return player

    def start(self, call: Request, reports: Reports = ()) -> Action:
        """Create the action for a call, with its player and its number.

        ``reports`` are the values that its reports start from.
        """
        if call.kind == "pull":
            number = self.pulls_since_reset + 1
            return PullAction(call, self.named_or_next(call.player), number, reports)
        if call.kind == "roll":
            player = None if call.player is None else checks.seated(call.player, self.players)
            return RollAction(call, player, self.rolls + 1, reports)
        number = dict(self.deeds).get(call.name, 0) + 1
        return DeedAction(call, self.named_or_next(call.player), number, reports)

    def luck_key(self, action: Action, part: int) -> str:
        """Return the text that, with the seed, fixes the cards and dice of part of an action.

        The parts are what comes before the first choice, and what follows each choice.
        """
        if action.kind == "pull":
            return f"pull {self.pulls + 1} {part}"
        if action.kind == "roll":
            return f"roll {action.number} {part}"
        return f"deed {action.call.name} {action.number} {part}"

    def after(self, action: Action) -> Turn:
        """Count an action that stands, and remove the players that it unseated."""
        players, seat, pulls, rolls, deeds, corrections, earlier_pulls, out = self
        if action.kind == "pull":
            seat, pulls = players.index(action.player) + 1, pulls + 1
        elif action.kind == "roll":
            rolls += 1
        else:
            deeds = tuple(sorted((dict(deeds) | {action.call.name: action.number}).items()))
        if action.leaving:
            out = tuple(sorted({*out, *action.leaving}))
        turn = Turn(players, seat, pulls, rolls, deeds, corrections, earlier_pulls, out)
        for player in action.leaving:
            turn = turn.without(player)
        return turn

    def without(self, player: str) -> Turn:
        return self._replace(
            players=tuple(other for other in self.players if other != player),
            seat=self.seat - (self.players.index(player) < self.seat),
        )
