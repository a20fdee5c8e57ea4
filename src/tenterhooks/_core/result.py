"""Read-only views of an action: what hooks can read of it, and the result that a table returns.

These are the parts that every kind of action shares. ``pull.py``, ``roll.py`` and ``deed.py`` add
their own.
"""

from __future__ import annotations

from typing import Any, ClassVar, Never, Self, TypeVar

from .. import _checks as checks
from .._view.values import as_json
from .._view.wording import describe
from ..data import ResultData
from ..errors import IllegalActionError, InputTypeError, PendingError, UnknownKeyError
from .action import Action
from .events import Event, event_data
from .needs import Needs, describe_needs, needs_data
from .offer import Offer, offer_data

T = TypeVar("T")


def required(value: T | None, what: str) -> T:
    """Return a field of an action, or refuse if no step has set it yet."""
    if value is None:
        raise IllegalActionError(f"{what} is not known yet at this step.")
    return value


class ActionView:
    """What can be read of any action, both in a hook and on its result."""

    __slots__ = ("_action",)

    def __init__(self, action: Action) -> None:
        self._action: Action = action

    @property
    def player(self) -> str | None:
        """Whose action it is, or ``None`` for a roll that names no player."""
        return self._action.player

    @property
    def number(self) -> int:
        """1 for the first of its kind. Pulls, rolls and each deed are counted separately."""
        return self._action.number

    @property
    def tags(self) -> frozenset[str]:
        """The tags that rules have put on it."""
        return frozenset(self._action.tags)

    @property
    def taken(self) -> tuple[str, ...]:
        """The names of the offers that were taken and the answers that were given, in order."""
        return tuple(self._action.taken)


class _Reports(dict[str, int]):
    def __missing__(self, name: str) -> int:
        hint = checks.nearest(str(name), self)
        raise UnknownKeyError(f"No rule declares a report called {checks.show(name)}. {hint}")


class Result(ActionView):
    """An action that stands, or that waits for a choice."""

    __slots__ = ("_shown_as",)
    _HOW_TO_MAKE: ClassVar[str]
    # With "provisional", the offers are hidden. With "pending", bool() is True instead of raising,
    # so that ``if table.pending:`` works.
    _shown_as: str

    def __init__(self, *arguments: Never, **keywords: Never) -> None:
        kind = type(self).__name__
        raise InputTypeError(f"A {kind} is the result of playing. Write {self._HOW_TO_MAKE}.")

    @classmethod
    def _of(cls, action: Action, shown_as: str = "") -> Self:
        result = object.__new__(cls)
        result._action, result._shown_as = action, shown_as
        return result

    @property
    def offers(self) -> tuple[Offer, ...]:
        """The choices that it is waiting on. This is empty once it stands."""
        if not self.pending:
            return ()
        action = self._action
        return tuple(
            offer if offer.id else action.with_player(offer, str(index))
            for index, offer in enumerate(action.offers)
        )

    @property
    def prompt(self) -> str | None:
        """What a rule is asking, or the table if it :attr:`needs` something. Nobody can stand."""
        return self._action.prompt if self.pending else None

    @property
    def needs(self) -> Needs | None:
        """The real cards or dice that it waits for, if any. See :attr:`Table.real`."""
        return self._action.needs if self.pending else None

    @property
    def pending(self) -> bool:
        """Whether it waits for a choice, or for real cards or dice."""
        return self._shown_as != "provisional" and bool(self._action.offers)

    @property
    def provisional(self) -> Self:
        """The result so far, which can be read while it waits.

        It does not include what rules will do once the result is final.
        """
        return self._of(self._action, "provisional")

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
        return self._action.call.options

    @property
    def note(self) -> str | None:
        """The note that was passed with the call."""
        return self._action.call.note

    @property
    def events(self) -> tuple[Event, ...]:
        """Everything that happened, in order, each with the rule that caused it."""
        return self._action.events

    def _check_stands(self) -> None:
        if self.pending:
            kind, needs = self._action.kind, self.needs
            awaited = "a choice" if needs is None else describe_needs(needs)
            answer = "table.choose() or table.stand()" if needs is None else "table.enter()"
            raise PendingError(
                f"This {kind} still waits for {awaited}.",
                advice=f"Call {answer}, or read {kind}.provisional.",
                player=self.player,
            )

    def _data(self) -> ResultData:
        data: ResultData = {
            "number": self.number,
            "tags": sorted(self.tags),
            "reports": dict(self.reports),
            "options": as_json(self.options),
            "note": self.note,
            "taken": list(self.taken),
            "prompt": self.prompt,
            "needs": None if self.needs is None else needs_data(self.needs),
            "offers": list(map(offer_data, self.offers)),
            "events": list(map(event_data, self.events)),
        }
        if self._action.call.secret:
            data["secret"] = True
        return data

    def __str__(self) -> str:
        return describe(self._data())

    def __repr__(self) -> str:
        return f"<{self._action.kind.title()} {self.number}: {self}>"

    def __bool__(self) -> bool:
        if self._shown_as == "pending":
            return True
        self._check_stands()
        raise InputTypeError(f"A {self._action.kind} is neither true nor false: read its .success.")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Result):
            return NotImplemented
        return (self._action, self.offers) == (other._action, other.offers)

    def __hash__(self) -> int:
        return hash((self.number, self.player, self._action.events))
