"""What exact odds and simulation are both asked: from where, and under which policy."""

from __future__ import annotations

from typing import NamedTuple

from .._core import checks
from .._core.actions import RollAction
from .._core.dice import Cut, Pool, as_cut, as_pool
from .._core.errors import InputError
from .._rules.rules import Rules
from .._table.position import Position
from .._table.table import record_of
from .._table.telling import pool_and_cut
from .policy import Chooser, as_chooser, name_of

MOST_PULLS = 10_000


class Asking(NamedTuple):
    # The table's seed is left behind: odds must not give away the next card.
    rules: Rules
    now: Position
    chooser: Chooser
    policy: str

    @staticmethod
    def of(table: object, policy: object) -> Asking:
        record = record_of(table)
        return Asking(record.rules, record.now, as_chooser(policy), name_of(policy))

    @staticmethod
    def horizon(pulls: object) -> int:
        return checks.whole(pulls, "The number of pulls", 1, MOST_PULLS)

    def about_pulls(self) -> str:
        players = len(self.now.players)
        seats = f"{players} player{'s' * (players > 1)}"
        since = f", after {self.now.pulls:,} pulls" if self.now.pulls else ""
        return f"{seats}{since}; {self.rules}; policy {self.policy}"

    def about_roll(self, roll: RollAction | None) -> str:
        if roll is None:
            return f"The roll that waits; {self.rules}; policy {self.policy}"
        whose = f" for {roll.player}" if roll.player else ""
        policy = f"; policy {self.policy}" if self.rules._set.hooks["offer_on_roll"] else ""
        return f"{pool_and_cut(roll.asked_pool, roll.asked_cut.dice)}{whose}; {self.rules}{policy}"


def roll_asked(
    now: Position, pool: Pool | int | None, cut: Cut | int, player: str | None
) -> RollAction | None:
    """The roll whose odds are wanted, or None for the one that waits."""
    rolling = now.waiting is not None and now.waiting.action.kind == "roll"
    if pool is None:
        if not rolling:
            raise InputError("Give a pool: no roll is waiting at the table.")
        if as_cut(cut).dice or player is not None:
            raise InputError("Give a pool too: the roll that waits has its own Cut and player.")
        return None
    if player is not None:
        player = checks.seated(player, now.players)
    return RollAction(player, now.rolls + rolling + 1, as_pool(pool), as_cut(cut))
