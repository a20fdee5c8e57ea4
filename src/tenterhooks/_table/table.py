"""``Table``: one game in progress. It checks arguments and locks, around a ``TableState``."""

from __future__ import annotations

import contextlib
import contextvars
import copy
import functools
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast, get_args

from .. import _checks as checks
from .. import _limits as limits
from .._core.action import Action
from .._core.cards import Card
from .._core.deck import Deck, Pile, read_deck
from .._core.deed import AnyResult, Deed, made_in
from .._core.dice import Cut, Die, Pool
from .._core.events import Event
from .._core.needs import describe_needs
from .._core.offer import Offer
from .._core.pull import Pull
from .._core.roll import Roll
from .._rules.discovery import as_known
from .._rules.rules import Rules, as_rules
from .._view.viewer import HOST, Viewer
from ..data import RealKind, TableData
from ..errors import IllegalActionError, InputError, OddsError, PendingError, StaleOfferError
from . import corrections
from . import position as positions
from .call import Call, Drew, as_call, as_drew, as_rolled, each_card
from .chance import as_seed
from .change import Change
from .choices import check_may_stand, check_theirs, find_offer
from .position import Position, seating
from .seen import table_seen
from .state import TableState, as_history_limit
from .table_view import table_view

if TYPE_CHECKING:
    from .._ratio import Ratio


T = TypeVar("T")

# While odds are calling the user's code, this gives the players of the game being worked out.
_SIMULATED_PLAYERS: contextvars.ContextVar[Callable[[], tuple[str, ...]] | None] = (
    contextvars.ContextVar("simulated_players", default=None)
)


class Table:
    """One game: its rules, players, cards and history.

    Each method either completes or changes nothing, and is safe to use from any thread. A table
    can be copied and pickled.

    :param rules: By default, :meth:`Rules.standard`.
    :param players: Their names in seat order, or how many there are. With ``[]``, the table starts
        empty: it is set up for those who have joined by its first pull, roll or deed.
    :param seed: Fixes every card and die, on every platform. By default, 128 random bits.
    :param history_limit: The most results that :attr:`log` keeps. By default, all.
    :param real: ``"cards"``, ``"dice"`` or a list of both. See :attr:`real`.
    """

    __slots__ = ("__weakref__", "_busy", "_lock", "_made_during", "_state")

    def __init__(
        self,
        rules: Rules | None = None,
        *,
        players: int | Sequence[str] = 4,
        seed: int | str | None = None,
        history_limit: int | None = None,
        real: str | Iterable[str] = (),
    ) -> None:
        rules, seed, limit = as_rules(rules), new_seed(seed), as_history_limit(history_limit)
        state = TableState.new(rules, positions.as_players(players), seed, limit)
        state.real = as_real(real)
        self.__setstate__(state)

    @property
    def rules(self) -> Rules:
        """The rules that it plays by."""
        return self._state.now.rules

    @property
    def players(self) -> tuple[str, ...]:
        """Everyone at the table, in seat order."""
        players, simulated = self._state.now.turn.players, _SIMULATED_PLAYERS.get()
        # Odds may read a real table's players for as long as their own game has the same ones.
        if simulated is not None and simulated is not self._made_during and simulated() != players:
            raise _read_during_odds()
        return players

    @property
    def next_player(self) -> str | None:
        """Who pulls if no name is given, or ``None`` if nobody is seated."""
        return self._read().now.turn.next_player

    @property
    def deck(self) -> Deck:
        """The deck as it is now."""
        return read_deck(self._read().now)

    @property
    def piles(self) -> Mapping[str, Pile]:
        """Every pile as it is now, the deck included. Each card is in exactly one.

        A player's :func:`own_pile` is listed only while it holds a card, but can always be read.
        """
        with self._lock:
            return table_view(self._read().now).piles

    @property
    def exhausted(self) -> bool:
        """Whether no card in the deck would succeed for the next player, or nobody is seated."""
        with self._lock:
            return not self.players or self.danger == 1

    @property
    def danger(self) -> Ratio:
        """The share of the deck that would fail for the next player, or 1 if the deck is empty."""
        from .._ratio import Ratio

        with self._lock:
            return Ratio(positions.danger(self._ready()))

    @property
    def pending(self) -> Pull | Roll | Deed | None:
        """The pull, roll or deed that waits, or ``None``. ``if table.pending:`` works."""
        waiting = self._read().now.waiting
        return None if waiting is None else waiting.result()._of(waiting, "pending")

    @property
    def log(self) -> tuple[Pull | Roll | Deed, ...]:
        """Every finished pull, roll, deed and correction, oldest first."""
        with self._lock:
            return tuple([action.result() for action in self._read().log()])

    @property
    def history(self) -> tuple[Pull | Roll, ...]:
        """The finished pulls and rolls: those in the :attr:`log`, and those that deeds made."""
        with self._lock:
            actions = filter(None, [*self._read().log(), self._state.now.waiting])
        every = (made for action in actions for made in (action, *made_in(action)))
        return tuple([made.result() for made in every if made.kind != "deed" and not made.offers])

    @property
    def history_limit(self) -> int | None:
        """The most results that :attr:`log` keeps. Set it lower to drop the oldest."""
        return self._state.history_limit

    @history_limit.setter
    def history_limit(self, limit: int | None) -> None:
        def set_limit(state: TableState) -> None:
            if (checked := as_history_limit(limit)) != state.history_limit:
                state.revision += 1
            state.limit_log(checked)

        self._change(set_limit, even_if_waiting=True)

    @property
    def real(self) -> tuple[RealKind, ...]:
        """Which of ``"cards"`` and ``"dice"`` are real, so that a result waits for :meth:`enter`.

        Set it at any time. It is saved, and undo leaves it alone.
        """
        return self._state.real

    @real.setter
    def real(self, real: str | Iterable[str]) -> None:
        def set_real(state: TableState) -> None:
            if kinds != state.real:
                state.revision += 1
            state.real = kinds

        kinds = as_real(real)
        self._change(set_real, even_if_waiting=True)

    @property
    def revision(self) -> int:
        """A number that rises whenever the table changes, even by an undo. It is saved."""
        return self._state.revision

    @property
    def can_undo(self) -> bool:
        """Whether there is anything for :meth:`undo` to take back."""
        return self._read().can_undo

    def memory(self, rule: str, *, player: str | None = None) -> dict[str, Any]:
        """A copy of what a rule remembers, for the table or for one player."""
        with self._lock:
            return table_view(self._read().now).memory(rule, player=player)

    def open_deeds(self, player: str | None = None) -> tuple[Offer, ...]:
        """The deeds that a player, by default the next, or :data:`HOST` can do now.

        There are none while a result is waiting.
        """
        with self._lock:
            return positions.open_deeds(self._ready(), player)

    def to_dict(self) -> TableData:
        """What a spectator may see, as :ref:`plain JSON data <table-format>`.

        A table cannot be loaded from this. For that, use :meth:`to_json`.
        """
        with self._lock:
            seen = table_seen(self._read(), Viewer(self.rules.visibility))
        del seen["face_up"]
        return cast(TableData, seen)

    def play(self, call: Call | str) -> Pull | Roll | Deed:
        """Make a :class:`Call`, or one written in the :ref:`notation <notation>`."""
        with self._lock:
            action = self._play(as_call(call, seating(self._read().now)))
        return cast(Pull | Roll | Deed, action.result())

    def pull(
        self,
        player: str | None = None,
        *,
        drew: Card | str | None = None,
        rolled: Iterable[int | Die] | None = None,
        options: Mapping[str, Any] | None = None,
        note: str | None = None,
    ) -> Pull:
        """Pull a card. If a rule makes an offer, answer it with :meth:`choose` or :meth:`stand`.

        :param player: By default, the seat after the last to pull.
        :param drew: The card, if a real one was drawn.
        :param rolled: The faces of any real dice that were thrown for a rule. A later throw that
            you give no faces for is random, unless the table's dice are :attr:`real`.
        :param options: Values of rules' options, for this pull only. The rule must declare each
            one with ``per``. If two rules use one name, write ``"rule.name"``.
        :param note: One line of up to 200 characters, to keep with the result.
        """
        call = Call.pull(player, drew=drew, rolled=rolled, options=options, note=note)
        return Pull._of(self._play(call))

    def roll(
        self,
        pool: Pool | int,
        *,
        cut: Cut | int = 0,
        player: str | None = None,
        rolled: Iterable[int | Die] | None = None,
        options: Mapping[str, Any] | None = None,
        note: str | None = None,
        secret: bool = False,
    ) -> Roll:
        """Roll a pool. It may wait, and takes ``options`` and ``note``, as :meth:`pull` does.

        :param pool: The dice, from 0 to 100.
        :param cut: How many of the highest are removed, from 0 to 100.
        :param player: Whose roll it is, if anyone's.
        :param rolled: The faces, if real dice were thrown. Give plain six-sided dice first, then
            others by size and label, then those aside, then any that a rule throws afterwards.
            A rule's own dice may be left to the seed. But if the table's dice are :attr:`real`,
            give every die in the order that it is thrown, and it waits for any more.
        :param secret: Whether only the host and its player are :ref:`shown <who-sees-what>` it.
        """
        call = Call.roll(
            pool, cut=cut, player=player, rolled=rolled, options=options, note=note, secret=secret
        )
        return Roll._of(self._play(call))

    def do(
        self,
        deed: Offer | str,
        *,
        player: str | None = None,
        drew: Drew = None,
        rolled: Iterable[int | Die] | None = None,
        options: Mapping[str, Any] | None = None,
        note: str | None = None,
        secret: bool = False,
    ) -> Deed:
        """Do a deed, by name or from :meth:`open_deeds`. The rest is as in :meth:`roll`.

        Give ``drew`` and ``rolled`` for whatever it pulls and rolls before it first waits.
        """
        if isinstance(deed, Offer):
            player = deed.player if player is None else player
            deed = deed.name
        call = Call.deed(
            deed, player=player, drew=drew, rolled=rolled, options=options, note=note, secret=secret
        )
        return Deed._of(self._play(call))

    def choose(
        self,
        offer: Offer | str,
        *,
        drew: Drew = None,
        rolled: Iterable[int | Die] | None = None,
        by: str | None = None,
    ) -> AnyResult:
        """Take an offer or answer a prompt. Return the pull, roll or deed, which may wait again.

        It is of the kind that you began with. A type checker cannot know which, so it lets
        you assign it to a :class:`Pull`, :class:`Roll` or :class:`Deed`.

        :param offer: An :class:`Offer`, its name or its id. One that is no longer open raises
            :class:`StaleOfferError`.
        :param drew: The card, if this leads to drawing a real one. A list, if it leads to several.
        :param rolled: The faces, if this leads to throwing real dice.
        :param by: Who is choosing. Another player's offer is then refused.
        """

        def choose(state: TableState) -> Change:
            offers = state.now.waiting.offers if state.now.waiting else ()
            player = _seated(by, state.now)
            index = find_offer(offer, offers, player)
            check_theirs(player, offers[index].player)
            return state.answer(index, drew=as_drew(drew), rolled=as_rolled(rolled))

        return self._answer(choose)

    def stand(
        self,
        offer: Offer | str | None = None,
        *,
        by: str | None = None,
        drew: Drew = None,
        rolled: Iterable[int | Die] | None = None,
    ) -> AnyResult:
        """Decline every offer, and return what :meth:`choose` would. A prompt cannot be declined.

        :param offer: Any one of those offers, or its id. If it is no longer open, this raises
            :class:`StaleOfferError` and does not stand on a later result.
        :param by: Who is standing: the player who pulled or rolled, or one who has an offer. If
            both they and others have offers, only their own are declined, and the result waits on.
        :param drew: As in :meth:`choose`, for a deed that goes on to another pull.
        :param rolled: As in :meth:`choose`.
        """

        def stand(state: TableState) -> Change:
            waiting, player = state.now.waiting, _seated(by, state.now)
            if offer is not None:
                find_offer(offer, waiting.offers if waiting else (), player)
            if waiting is None:
                raise StaleOfferError("No result is waiting for a choice.")
            check_may_stand(player, waiting, state.now)
            if waiting.prompt is not None:
                answers = checks.listed((answer.name for answer in waiting.offers), "or")
                raise IllegalActionError(
                    "This choice cannot be declined.", advice=f"Choose {answers}."
                )
            addressed = {offer.player for offer in waiting.offers}
            leaves_others_open = player is not None and player in addressed and len(addressed) > 1
            if not leaves_others_open:
                return state.answer(None, drew=as_drew(drew), rolled=as_rolled(rolled))
            if drew is not None or rolled is not None:
                raise InputError("Others still have offers, so no card or dice are needed yet.")
            return state.decline(cast(str, player))

        return self._answer(stand)

    def enter(self, *came_up: Card | str | int | Die) -> AnyResult:
        """Give the real cards, or the faces of the real dice, that the waiting result ``needs``.

        It returns what :meth:`choose` would. If they do not fit, the table goes on waiting.
        """

        def enter(state: TableState) -> Change:
            waiting = state.now.waiting
            if waiting is None or (needs := waiting.needs) is None:
                raise StaleOfferError("No result is waiting for real cards or dice.")
            if not came_up:
                raise InputError(f"Say what came up: this needs {describe_needs(needs)}.")
            cards_or_faces: Any = came_up
            entered = each_card(as_drew(cards_or_faces)) if needs.cards else as_rolled(came_up)
            return state.answer(0, entered=entered or ())

        return self._answer(enter)

    def join(self, player: str) -> None:
        """Seat a new player, last. Once play has begun, they are dealt nothing."""
        self._change(lambda state: state.reseat(corrections.join(state.now, player)))

    def leave(self, player: str) -> tuple[Event, ...]:
        """Unseat a player. Their own cards leave play, and the events say which those are."""
        change = self._change(lambda state: state.reseat(*corrections.leave(state.now, player)))
        return change.events

    def move(self, card: Card | str, to: str, *, note: str | None = None) -> Deed:
        """Put a card in any pile, from wherever it is."""
        return self._correct("move", note, lambda state: corrections.move(state.now, card, to))

    def set_counter(
        self,
        rule: str,
        key: str,
        value: object,
        *,
        player: str | None = None,
        note: str | None = None,
    ) -> Deed:
        """Correct a value that a rule ``shows`` or ``hides``, for the table or for one player.

        It must be of the type that the rule keeps there. With ``None``, the rule forgets it.
        """
        return self._correct(
            "set-counter",
            note,
            lambda state: corrections.set_counter(state.now, rule, key, value, player),
        )

    def rename(self, player: str, name: str, *, note: str | None = None) -> Deed:
        """Give a player a new name. They keep their seat, their turn and their cards.

        What rules remember for them stays theirs, and wherever a rule remembers them or an option
        names them, that follows. Results that are already in the log keep the old name.
        """
        return self._correct(
            "rename", note, lambda state: corrections.rename(state.now, player, name)
        )

    def reset(self, *, note: str | None = None) -> Deed:
        """Set the table up again for those seated now, such as for a new act of the story.

        Every card comes back, rules forget and set up again, and pulls are numbered from 1. The
        log stays, and the new game is always dealt afresh.
        """
        return self._correct(
            "reset", note, lambda state: corrections.reset(state.now, state.set_up_luck())
        )

    def change_rules(self, rules: Rules, *, note: str | None = None) -> Deed:
        """Play on under other rules.

        When a rule is removed, its piles return to the deck, its extra cards are taken out and
        its memory is cleared. When a rule is added, so are its cards, and its set-up runs. A rule
        that stays on keeps its piles and memory, even if its options change.
        If those would change its set-up, the result has an ``awaits-reset`` event.
        """
        checks.instance(rules, Rules, "rules", "a th.Rules(...)")
        return self._correct(
            "change-rules",
            note,
            lambda state: corrections.change_rules(state.now, rules, state.set_up_luck()),
        )

    def undo(self) -> None:
        """Take back the last change to the game, up to 20 times in a row.

        Making again the very move that was undone gets the same luck. Anything else gets luck that
        nobody has seen.
        """
        self._change(TableState.undo, even_if_waiting=True)

    def to_json(self) -> str:
        """The whole game as a :ref:`save <save-format>`. It holds the seed: keep it secret."""
        from .save.format import dump

        return dump(self.__getstate__())

    @classmethod
    def from_json(
        cls, save: str | bytes, *, rules: Rules | None = None, known: Iterable[type] = ()
    ) -> Self:
        """Open a save. One that is damaged raises :class:`SaveError`.

        :param rules: The rules that it was saved with. By default, they are found by name.
        :param known: Rule classes to find by name, besides the installed ones.
        """
        from .save.format import load

        table = cls.__new__(cls)
        table.__setstate__(load(save, None if rules is None else as_rules(rules), as_known(known)))
        return table

    def __getstate__(self) -> Any:
        with self._lock:
            return self._read().copy()

    def __setstate__(self, state: Any) -> None:
        self._state: TableState = state
        # Re-entrant, so that a hook that calls its own table gets an error and not a deadlock.
        self._lock = threading.RLock()
        self._busy = False
        # A table that a hook or a policy makes for itself, during odds, is its own to read.
        self._made_during = _SIMULATED_PLAYERS.get()

    def __deepcopy__(self, memo: object) -> Self:
        return copy.copy(self)  # Everything that its state holds is immutable.

    def __repr__(self) -> str:
        now = self._state.now
        counts = f"{now.turn.pulls} pulls, {now.turn.rolls} rolls"
        return f"<Table of {len(now.turn.players)}: {counts}{', waiting' if now.waiting else ''}>"

    def _read(self) -> TableState:
        if _SIMULATED_PLAYERS.get() not in (None, self._made_during):
            raise _read_during_odds()
        return self._state

    def _ready(self) -> Position:
        return positions.ready(self._read().now, self._state.set_up_luck())

    def _play(self, call: Call) -> Action:
        return _action_of(self._change(lambda state: state.play(call)))

    def _answer(self, answer: Callable[[TableState], Change]) -> AnyResult:
        return cast(AnyResult, _action_of(self._change(answer, even_if_waiting=True)).result())

    def _change(self, change: Callable[[TableState], T], even_if_waiting: bool = False) -> T:
        """Make a change under the lock. Most are refused while a result waits."""
        state = self._read()
        with self._lock:
            if self._busy:
                raise IllegalActionError("A hook cannot call its own table. It acts through game.")
            if (action := state.now.waiting) is not None and not even_if_waiting:
                raise _still_waiting(action)
            self._busy = True
            try:
                return change(state)
            finally:
                self._busy = False

    def _correct(
        self, name: str, note: str | None, correct: Callable[[TableState], corrections.Corrected]
    ) -> Deed:
        call = Call.deed(name, note=note)
        change = self._change(lambda state: state.correct(call, *correct(state)))
        return Deed._of(_action_of(change))


def _seated(by: str | None, now: Position) -> str | None:
    return by if by is None or by == HOST else now.turn.seated(by)


def _still_waiting(waiting: Action) -> PendingError:
    # What it needs may be a secret, so that goes in the advice, which a chat leaves out.
    advice = "Call choose()." if waiting.prompt else "Call choose() or stand()."
    if waiting.needs is not None:
        advice = f"Call enter() with {describe_needs(waiting.needs)}."
    fault = f"A {waiting.kind} still waits for an answer."
    return PendingError(fault, advice=advice, remedy="answer", player=waiting.player)


def _read_during_odds() -> OddsError:
    return OddsError(
        "A hook, a policy or a measure read a real table, which does not advance during the "
        "calculation. In a hook, read game, and keep anything else with game.remember(). Otherwise "
        "read the view that you are given, as in policy=lambda pull, table: ... or "
        "th.at_end(lambda table: ...)."
    )


def _action_of(change: Change) -> Action:
    assert change.result is not None
    return change.result


def as_real(real: object) -> tuple[RealKind, ...]:
    """Check the setting for real cards and dice, and return it in its standard order."""
    if isinstance(real, str | set | frozenset):
        real = [real] if isinstance(real, str) else list(real)
    given = checks.several(real, 'real, unless it is "cards" or "dice",', limits.OPTION_LENGTH)
    for kind in given:
        if kind not in get_args(RealKind):
            raise InputError(f'Only "cards" and "dice" can be real, not {checks.show(kind)}.')
    return tuple(kind for kind in get_args(RealKind) if kind in given)


def roll(
    pool: Pool | int, *, cut: Cut | int = 0, rolled: Iterable[int | Die] | None = None
) -> Roll:
    """Roll once without a table, under the standard rules. See :meth:`Table.roll`."""
    call = Call.roll(pool, cut=cut, rolled=rolled)
    return Roll._of(_action_of(TableState(new_seed(None), state_of(None).now).play(call)))


def new_seed(seed: object) -> str:
    """Check a seed, or make a random one, which is refused while odds are being worked out."""
    if seed is None and _SIMULATED_PLAYERS.get() is not None:
        raise OddsError(
            "Odds need pure code, but it takes luck from th.roll, or from a Table or a simulation "
            "with no seed. Take luck from game.roll_die() or game.pick()."
        )
    return as_seed(os.urandom(16).hex() if seed is None else seed)


def state_of(table: object) -> TableState:
    """Return a table's state, for reading only. None stands for a new ``Table()``."""
    if table is None:
        return _unplayed()._state
    return checks.instance(table, Table, "table", "a th.Table")._read()


@contextlib.contextmanager
def forbid_real_tables(players: Callable[[], tuple[str, ...]]) -> Iterator[None]:
    """Make reading a ``Table`` an error while odds are worked out for a game with these players."""
    token = _SIMULATED_PLAYERS.set(players)
    try:
        yield
    finally:
        _SIMULATED_PLAYERS.reset(token)


# One table can be shared, because setting up the standard rules involves no chance.
_unplayed = functools.cache(lambda: Table(seed=0))
