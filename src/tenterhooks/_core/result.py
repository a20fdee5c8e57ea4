"""What a table hands back: an action that stands or waits, to be read and told."""

from __future__ import annotations

from typing import Any, Self

from .. import _checks as checks
from .._errors import InputTypeError, PendingError, UnknownKeyError
from .._output import as_text
from .action import Action, InPlay
from .events import Event
from .offer import Offer


class _Reports(dict[str, int]):
    def __missing__(self, name: str) -> int:
        hint = checks.nearest(str(name), self)
        raise UnknownKeyError(f"No rule declares a report called {checks.show(name)}. {hint}")


class Result(InPlay):
    __slots__ = ("_as",)

    def __init__(self, action: Action, shown_as: str = "") -> None:
        self._action = action
        # "provisional" hides the offers. "pending" is for table.pending, which must work with if.
        self._as: str = shown_as

    @property
    def offers(self) -> tuple[Offer, ...]:
        """The choices that it waits on. None once it stands."""
        if not self.pending:
            return ()
        action = self._action
        return tuple(
            offer if offer.id else action.with_player(offer, str(place))
            for place, offer in enumerate(action.offers)
        )

    @property
    def pending(self) -> bool:
        """Whether it waits for a choice."""
        return self._as != "provisional" and bool(self._action.offers)

    @property
    def provisional(self) -> Self:
        """The result as it is if no offer is taken, before any rule acts after it."""
        return type(self)(self._action, "provisional")

    @property
    def reports(self) -> dict[str, int]:
        """What the rules have reported. A declared name that nobody reported reads 0."""
        reports = _Reports()
        for name, amount in sorted(self._action.reports):
            reports[name] = reports.get(name, 0) + amount
        return reports

    @property
    def options(self) -> dict[str, Any]:
        """The options that were passed with the call, as plain data."""
        options: dict[str, Any] = self._action.call.options
        return options

    @property
    def note(self) -> str | None:
        """The words that were passed with the call."""
        note: str | None = self._action.call.note
        return note

    @property
    def events(self) -> tuple[Event, ...]:
        """All that happened, in order, each with the rule behind it."""
        return tuple(self._action.events)

    def _check_stands(self) -> None:
        if self.pending:
            kind = self._action.kind
            raise PendingError(
                f"This {kind} still waits for a choice.",
                advice=f"Call table.choose() or table.stand(), or read {kind}.provisional.",
                player=self.player,
            )

    def __str__(self) -> str:
        return as_text(self)

    def __repr__(self) -> str:
        return f"<{self._action.kind.title()} {self.number}: {self}>"

    def __bool__(self) -> bool:
        if self._as == "pending":
            return True
        self._check_stands()
        raise InputTypeError(f"A {self._action.kind} is neither true nor false: read its .success.")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Result):
            return NotImplemented
        return (self._action, self.offers) == (other._action, other.offers)

    def __hash__(self) -> int:
        return hash((self.number, self.player, self._action.events))
