"""``Pull`` and ``Roll``: what a table hands back."""

from __future__ import annotations

from typing import Any, ClassVar, Self

import attrs

from .._core.actions import Action, PullAction, RollAction, cut_in_force, split_by_cut
from .._core.cards import Card, Verdict
from .._core.dice import Die, Outcome, Pool
from .._core.errors import InputTypeError, PendingError
from .._core.events import Event, Notes, each_note
from .._core.offers import Offer
from . import plain, telling


@attrs.frozen(kw_only=True, repr=False)
class Result:
    _kind: ClassVar[str]

    #: 1 for the table's first pull, or its first roll. The two are counted apart.
    number: int
    #: Whose it is. A roll may be nobody's.
    player: str | None
    #: What the rules have tagged it with.
    tags: frozenset[str]
    #: The names of the offers that were taken, in order.
    taken: tuple[str, ...]
    #: The choices that it waits on. None once it stands.
    offers: tuple[Offer, ...]
    _notes: Notes
    # Set on table.pending alone, which is None or a result, so that it can be tested with if.
    _truthy: bool = attrs.field(default=False, eq=False)

    @property
    def events(self) -> tuple[Event, ...]:
        """All that happened, in order, each with the rule behind it."""
        return tuple(Event(**note) for note in each_note(self._notes))

    @property
    def pending(self) -> bool:
        """Whether it waits for a choice."""
        return bool(self.offers)

    @property
    def provisional(self) -> Self:
        """The result as it is if no offer is taken, before any rule acts after it."""
        return attrs.evolve(self, offers=(), truthy=False)

    def _check_stands(self) -> None:
        if self.offers:
            raise PendingError(
                f"This {self._kind} still waits for a choice. Call table.choose() or "
                f"table.stand(), or read {self._kind}.provisional."
            )

    def __bool__(self) -> bool:
        if self._truthy:
            return True
        self._check_stands()
        raise InputTypeError(f"A {self._kind} is neither true nor false: read its .success.")

    def __repr__(self) -> str:
        return f"<{self._kind.title()} {self.number}: {self}>"


@attrs.frozen(kw_only=True, repr=False)
class Pull(Result):
    """The result of a pull. ``str()`` is one line for a chat.

    While it is :attr:`pending`, :attr:`verdict` and :attr:`success` raise :class:`PendingError`.
    """

    _kind: ClassVar[str] = "pull"

    #: Who pulled.
    player: str
    #: The card drawn last.
    card: Card
    _verdict: Verdict

    @property
    def verdict(self) -> Verdict:
        """Success or failure."""
        self._check_stands()
        return self._verdict

    @property
    def success(self) -> bool:
        """Whether it succeeded."""
        return self.verdict is Verdict.SUCCESS

    def to_dict(self) -> dict[str, Any]:
        """The pull as :ref:`plain JSON data <result-format>`."""
        return plain.pull(self)

    def __str__(self) -> str:
        return telling.pull(self)


@attrs.frozen(kw_only=True, repr=False)
class Roll(Result):
    """The result of a roll. ``str()`` is one line for a chat.

    While it is :attr:`pending`, :attr:`outcome`, :attr:`success` and :attr:`trouble` raise
    :class:`PendingError`.
    """

    _kind: ClassVar[str] = "roll"

    #: The pool that was asked for. Events tell of any change that a rule made.
    pool: Pool
    #: The Cut in force, after any change that a rule made.
    cut: int
    #: The Cut that was asked for.
    asked_cut: int
    #: The reasons that were given for it.
    cut_reasons: tuple[str, ...]
    #: The dice that Cut left, ascending.
    kept: tuple[Die, ...]
    #: The dice that Cut removed, ascending.
    removed: tuple[Die, ...]
    #: The die that decided, or ``None`` if no die was rolled.
    deciding: Die | None
    _outcome: Outcome

    @property
    def dice(self) -> tuple[Die, ...]:
        """Every die rolled, ascending."""
        return self.kept + self.removed

    @property
    def outcome(self) -> Outcome:
        """Victory, Struggle or Disaster."""
        self._check_stands()
        return self._outcome

    @property
    def success(self) -> bool:
        """True for a Victory or a Struggle."""
        return self.outcome.success

    @property
    def trouble(self) -> bool:
        """True for a Struggle or a Disaster."""
        return self.outcome.trouble

    def to_dict(self) -> dict[str, Any]:
        """The roll as :ref:`plain JSON data <result-format>`."""
        return plain.roll(self)

    def __str__(self) -> str:
        return telling.roll(self)


def result_of(action: Action, offers: tuple[Offer, ...], notes: Notes) -> Pull | Roll:
    if isinstance(action, RollAction):
        assert action.outcome is not None
        kept, removed = split_by_cut(action)
        return Roll(
            number=action.number,
            player=action.player,
            tags=action.tags,
            taken=action.taken,
            offers=offers,
            notes=notes,
            pool=action.asked_pool,
            cut=cut_in_force(action),
            asked_cut=action.asked_cut.dice,
            cut_reasons=action.asked_cut.reasons,
            kept=kept,
            removed=removed,
            deciding=action.deciding,
            outcome=action.outcome,
        )
    assert isinstance(action, PullAction)
    assert action.player is not None
    assert action.card is not None
    assert action.verdict is not None
    return Pull(
        number=action.number,
        player=action.player,
        tags=action.tags,
        taken=action.taken,
        offers=offers,
        notes=notes,
        card=action.card,
        verdict=action.verdict,
    )
