"""All that a table keeps: where the game is, where it was, and its seed."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable

from .._core import checks
from .._core.actions import Action
from .._core.errors import IllegalActionError
from .._core.events import Notes
from .._core.offers import addressed
from .._core.play import Play
from .._rules.rules import Rules
from .chance import offer_id
from .position import Position, Waiting
from .results import Pull, Roll, result_of

UNDO_DEPTH = 20


def as_history_limit(limit: object) -> int | None:
    return None if limit is None else checks.whole(limit, "history_limit", 0, 10**9)


class Record:
    __slots__ = ("earlier", "history_limit", "now", "results", "rules", "seed", "waits")

    def __init__(
        self,
        rules: Rules,
        seed: str,
        now: Position,
        *,
        history_limit: int | None,
        earlier: Iterable[Position] = (),
        results: Iterable[Pull | Roll] = (),
        waits: int = 0,
    ) -> None:
        self.rules = rules
        self.seed = seed
        self.now = now
        self.earlier = list(earlier)
        self.results = deque(results)
        # Undo never winds this back, so no two waits share their offers' ids.
        self.waits = waits
        self.limit_history(history_limit)

    def limit_history(self, limit: int | None) -> None:
        self.history_limit = limit
        # A few more than the limit are held back, for undo to bring into view again.
        self.results = deque(self.results, None if limit is None else limit + UNDO_DEPTH)

    def history(self) -> tuple[Pull | Roll, ...]:
        results = tuple(self.results)
        limit = self.history_limit
        return results if limit is None else results[max(len(results) - limit, 0) :]

    def keep(self, play: Play, action: Action, notes: Notes) -> Pull | Roll:
        """Make a finished working copy the game."""
        players, seat, _, _, pulls, rolls, _ = self.now
        waiting = None
        if action.offers:
            self.waits += 1
            offers = tuple(
                addressed(offer, action, offer_id(self.seed, self.waits, place))
                for place, offer in enumerate(action.offers)
            )
            result = result_of(action, offers, notes)
            waiting = Waiting(action, result)
        else:
            result = result_of(action, (), notes)
            self.results.append(result)
            if action.kind == "pull":
                seat, pulls = players.index(action.player) + 1, pulls + 1
            else:
                rolls += 1
        piles = play.piles.contents
        self.advance(Position(players, seat, piles, play.memory, pulls, rolls, waiting))
        return result

    def advance(self, position: Position) -> None:
        self.earlier.append(self.now)
        del self.earlier[:-UNDO_DEPTH]
        self.now = position

    def undo(self) -> None:
        if not self.earlier:
            raise IllegalActionError(f"Nothing is left to undo. Undo goes {UNDO_DEPTH} calls deep.")
        later, self.now = self.now, self.earlier.pop()
        if later.pulls + later.rolls > self.now.pulls + self.now.rolls:
            self.results.pop()

    def copy(self) -> Record:
        return Record(
            self.rules,
            self.seed,
            self.now,
            history_limit=self.history_limit,
            earlier=self.earlier,
            results=self.results,
            waits=self.waits,
        )
