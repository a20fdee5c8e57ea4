"""Decides how far to follow a plan that repeats for ever.

If every game ends, the answer should be exact, however unlikely the longest games are. So we look
for a proof that some game never does: a set of states that is all reached again later, and so will
be reached for ever. Only then are the weights rounded and the last few games left unfinished.

If such a set leads only to itself, no more games will end, and the question is refused. Short of
that proof, games that never end are like games that end late, so they are followed to the budget.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable

from ..question import never_ends

# Once a smaller share of the games than this is still going, the rest may be left unfinished.
NEGLIGIBLE = 1e-9

# With no proof either way, go on for this many calls more, in case every game then ends.
_CALLS_TO_SPARE = 200


class Horizon:
    def __init__(self, cycle: int) -> None:
        """``cycle`` is how many calls the plan has."""
        self._cycle, self._calls = cycle, 0
        self.is_endless = False
        # The number of calls after which the games still going first became negligible.
        self.negligible_at: int | None = None
        # As in Brent's algorithm, the states are noted after 1, 2, 4, 8 and so on cycles.
        self._noted: set[Hashable] = set()
        self._any_ended = False

    def advance(
        self, unfinished: float, any_ended: bool, states: Callable[[], set[Hashable]]
    ) -> bool:
        """Take in the state of play after one more call, and say whether to stop there."""
        self._calls, self._any_ended = self._calls + 1, self._any_ended or any_ended
        if unfinished < NEGLIGIBLE and self.negligible_at is None:
            self.negligible_at = self._calls
        cycles, part = divmod(self._calls, self._cycle)
        is_power_of_two = cycles.bit_count() == 1
        if not part and (is_power_of_two or not self.is_endless):
            now = states()
            self.is_endless |= bool(self._noted) and self._noted <= now
            if now == self._noted and not self._any_ended and self.negligible_at is None:
                raise never_ends(unfinished, self._calls)
            if is_power_of_two:
                self._noted, self._any_ended = now, False
        if self.negligible_at is None:
            return False
        return self.is_endless or self._calls > self.negligible_at + _CALLS_TO_SPARE
