"""Who is seated, whose turn it is, and how many actions stand."""

from __future__ import annotations

from typing import NamedTuple

from .. import _checks as checks
from .._errors import IllegalActionError


class Turn(NamedTuple):
    players: tuple[str, ...]
    # One past the last to pull, not wrapped round: a newcomer may yet take that seat.
    seat: int = 0
    # Luck is keyed on these counts, so nothing but undo winds them back.
    pulls: int = 0
    rolls: int = 0
    deeds: tuple[tuple[str, int], ...] = ()
    corrections: int = 0
    # How many of the pulls came before the last reset.
    earlier_pulls: int = 0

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

    def without(self, player: str) -> Turn:
        return self._replace(
            players=tuple(other for other in self.players if other != player),
            seat=self.seat - (self.players.index(player) < self.seat),
        )
