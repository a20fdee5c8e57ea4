"""``Table``: one game in progress."""

from __future__ import annotations

import copy
import functools
import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self, cast

import attrs

from .._core import checks, memory
from .._core.actions import Action, PullAction, RollAction, Step
from .._core.cards import Card
from .._core.dice import Cut, Die, Pool, as_cut, as_pool
from .._core.errors import IllegalActionError, NoDiceError, PendingError
from .._core.events import Event, Notes
from .._core.offers import Offer
from .._core.piles import DECK, Deck, Pile, Piles
from .._rules.rules import Rules, as_rules
from . import position as positions
from .chance import Seeded, as_seed
from .choosing import find_offer
from .laid_out import LaidOut
from .position import STEPS, Position, Waiting
from .record import Record, as_history_limit
from .results import Pull, Roll
from .typed_in import TypedIn


class Table:
    """One game: its rules, players, cards and history.

    Every call is all or nothing, and safe to make from any thread. A table can be copied and
    pickled.

    :param rules: By default, :meth:`Rules.standard`.
    :param players: Their names in seat order, or how many there are.
    :param seed: Fixes all luck, on every platform. By default, 128 random bits.
    :param history_limit: The most results that :attr:`history` keeps. By default, all.
    """

    __slots__ = ("__weakref__", "_busy", "_lock", "_record")

    def __init__(
        self,
        rules: Rules | None = None,
        *,
        players: int | Sequence[str] = 4,
        seed: int | str | None = None,
        history_limit: int | None = None,
    ) -> None:
        rules, seed, limit = as_rules(rules), as_seed(seed), as_history_limit(history_limit)
        start = positions.set_up(rules._set, positions.as_players(players), seed)
        self.__setstate__(Record(rules, seed, start, history_limit=limit))

    @property
    def rules(self) -> Rules:
        """The rules that it plays by."""
        return self._record.rules

    @property
    def players(self) -> tuple[str, ...]:
        """Everyone at the table, in seat order."""
        return self._record.now.players

    @property
    def deck(self) -> Deck:
        """The deck as it is now."""
        return Deck(DECK, Piles(self.rules._set.pack, self._record.now.piles))

    @property
    def piles(self) -> Mapping[str, Pile]:
        """Every pile as it is now, the deck included. Each card is in exactly one.

        A player's :func:`own_pile` is listed only while it holds a card, but can always be read.
        """
        now = self._record.now
        return LaidOut(Piles(self.rules._set.pack, now.piles), now.players)

    @property
    def exhausted(self) -> bool:
        """Whether no card in the deck would succeed for the next player to pull."""
        return positions.is_exhausted(self.rules._set, self._record.now)

    @property
    def pending(self) -> Pull | Roll | None:
        """The result that waits for a choice, or ``None``. ``if table.pending:`` works."""
        waiting = self._record.now.waiting
        return None if waiting is None else attrs.evolve(waiting.result, truthy=True)

    @property
    def history(self) -> tuple[Pull | Roll, ...]:
        """The results that stand, oldest first."""
        with self._lock:
            return self._record.history()

    @property
    def history_limit(self) -> int | None:
        """The most results that :attr:`history` keeps. Set it lower to drop the oldest."""
        return self._record.history_limit

    @history_limit.setter
    def history_limit(self, limit: int | None) -> None:
        with self._lock:
            self._idle().limit_history(as_history_limit(limit))

    def memory(self, rule: str, *, player: str | None = None) -> dict[str, Any]:
        """A copy of what a rule remembers, for the table or for one player."""
        now = self._record.now
        self.rules._named(rule)
        whose = (rule, None if player is None else checks.seated(player, now.players))
        kept = {key[2]: text for key, text in now.memory.items() if key[:2] == whose}
        return {key: memory.decode(kept[key]) for key in sorted(kept)}

    def pull(self, player: str | None = None, *, drew: Card | str | None = None) -> Pull:
        """Pull a card. Given an offer, the result waits for :meth:`choose` or :meth:`stand`.

        :param player: By default, the seat after the last to pull.
        :param drew: The card, if a real one was drawn.
        """
        with self._lock:
            now = self._between_actions()
            player = now.next_player() if player is None else checks.seated(player, now.players)
            action = PullAction(player, now.pulls + 1)
            return cast(Pull, self._play(action, STEPS["pull"].begin, 0, (), drew, None))

    def roll(
        self,
        pool: Pool | int,
        *,
        cut: Cut | int = 0,
        player: str | None = None,
        rolled: Iterable[int | Die] | None = None,
    ) -> Roll:
        """Roll a pool. If a rule makes an offer, the result waits as a pull does.

        :param pool: The dice, from 0 to 100.
        :param cut: How many of the highest are removed, from 0 to 100.
        :param player: Whose roll it is, if anyone's.
        :param rolled: The faces, if real dice were thrown. Give plain six-sided dice first,
            then others by size and label, then any that a rule throws afterwards.
        """
        with self._lock:
            now = self._between_actions()
            if player is not None:
                player = checks.seated(player, now.players)
            action = RollAction(player, now.rolls + 1, as_pool(pool), as_cut(cut))
            return cast(Roll, self._play(action, STEPS["roll"].begin, 0, (), None, rolled))

    def choose(
        self,
        offer: Offer | str,
        *,
        drew: Card | str | None = None,
        rolled: Iterable[int | Die] | None = None,
    ) -> Any:
        """Take an offer, and return the :class:`Pull` or :class:`Roll`, which may wait again.

        :param offer: An :class:`Offer`, its name or its id. One that is no longer open raises
            :class:`StaleOfferError`.
        :param drew: The card, if the offer redraws a real one.
        :param rolled: The faces, if the offer throws real dice.
        """
        with self._lock:
            waiting = self._idle().now.waiting
            place = find_offer(offer, () if waiting is None else waiting.result.offers)
            assert waiting is not None
            action = copy.copy(waiting.action)
            action.chosen = action.offers[place]
            return self._resume(waiting, action, STEPS[action.kind].take_offer, drew, rolled)

    def stand(self) -> Any:
        """Decline every offer, and return the :class:`Pull` or :class:`Roll`, which now stands."""
        with self._lock:
            waiting = self._idle().now.waiting
            if waiting is None:
                raise IllegalActionError("No result is waiting for a choice.")
            action = attrs.evolve(waiting.action, offers=())
            return self._resume(waiting, action, STEPS[action.kind].stand, None, None)

    def join(self, player: str) -> None:
        """Seat a new player, last. They are dealt nothing."""
        with self._lock:
            self._record.advance(positions.after_joining(self._between_actions(), player))

    def leave(self, player: str) -> tuple[Event, ...]:
        """Unseat a player. Their own cards leave play, and the events say which those are."""
        with self._lock:
            now = self._between_actions()
            leaver = checks.seated(player, now.players)
            left, events = positions.after_leaving(self.rules._set, now, leaver)
            self._record.advance(left)
            return events

    def undo(self) -> None:
        """Take back one call to pull, roll, choose, stand, join or leave, up to 20 deep.

        The next pull draws the same card again, and the next roll the same dice.
        """
        with self._lock:
            self._idle().undo()

    def to_json(self) -> str:
        """The whole game as a :ref:`save <save-format>`. It holds the seed: keep it secret."""
        from .saving import dump

        return dump(self.__getstate__())

    @classmethod
    def from_json(cls, save: str | bytes, *, rules: Rules | None = None) -> Self:
        """Open a save. One that is damaged raises :class:`SaveError`.

        :param rules: The rules that it was saved with, needed only if some are not installed.
        """
        from .loading import load

        return cls._from_record(load(save, None if rules is None else as_rules(rules)))

    @classmethod
    def _from_record(cls, record: Record) -> Self:
        table = cls.__new__(cls)
        table.__setstate__(record)
        return table

    def __getstate__(self) -> Any:
        with self._lock:
            return self._record.copy()

    def __setstate__(self, record: Any) -> None:
        self._record: Record = record
        # Re-entrant, so that a hook that calls its own table gets an error and not a deadlock.
        self._lock = threading.RLock()
        self._busy = False

    def __deepcopy__(self, memo: object) -> Self:
        return copy.copy(self)  # All that a record holds is immutable.

    def __repr__(self) -> str:
        now = self._record.now
        waits = ", waiting" if now.waiting else ""
        return f"<Table of {len(now.players)}: {now.pulls} pulls, {now.rolls} rolls{waits}>"

    def _idle(self) -> Record:
        if self._busy:
            raise IllegalActionError("A hook cannot call its own table. It acts through game.")
        return self._record

    def _between_actions(self) -> Position:
        now = self._idle().now
        if now.waiting is not None:
            raise PendingError(
                f"A {now.waiting.action.kind} still waits for a choice. Call choose() or stand()."
            )
        return now

    def _resume(
        self, waiting: Waiting, action: Action, step: Step, drew: Card | str | None, rolled: object
    ) -> Pull | Roll:
        call = len(action.taken) + 1
        return self._play(action, step, call, waiting.result._notes, drew, rolled)

    def _play(
        self,
        action: Action,
        step: Step,
        call: int,
        notes: Notes,
        drew: Card | str | None,
        rolled: object,
    ) -> Pull | Roll:
        """Play one call of an action on a working copy, and keep the copy only if all goes well."""
        record = self._record
        rules, name = record.rules._set, f"{action.kind} {action.number} {call}"
        play = record.now.play(rules, Seeded(record.seed, name), action)
        typed = None
        if drew is not None or rolled is not None:
            play.chance = typed = TypedIn(record.seed, name, play.piles, drew, rolled)
        self._busy = True
        try:
            play.run(step)
        except NoDiceError as error:
            raise with_hint(error) from None
        finally:
            self._busy = False
        if typed is not None:
            typed.check_all_used()
        return record.keep(play, action, notes + tuple(play.notes))


def roll(pool: Pool | int, *, cut: Cut | int = 0) -> Roll:
    """Roll once with no set-up: the standard rules, and fresh luck."""
    fresh = record_of(None)
    record = Record(fresh.rules, as_seed(None), fresh.now, history_limit=0)
    return Table._from_record(record).roll(pool, cut=cut)


def with_hint(error: NoDiceError) -> NoDiceError:
    return NoDiceError(f'{error} Switch on "zero-dice-fail", or another rule for no dice.')


def record_of(table: object) -> Record:
    """What a table keeps, for reading only. None stands for a new ``Table()``."""
    given = _unplayed() if table is None else table
    return checks.instance(given, Table, "table", "a th.Table")._record


# One will do for everyone: setting up the standard rules takes no luck.
_unplayed = functools.cache(Table)
