"""What a table hands back: an action that stands or waits, to be read and told."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Self, TypedDict

from .. import _checks as checks
from .._errors import InputTypeError, PendingError, UnknownKeyError
from .action import Action, InPlay
from .declaration import as_json
from .events import Event, EventData, plain_event
from .notation import write_value
from .offer import Offer, OfferData, plain_offer

# From a player's name to what they are called where the result is told.
Names = Callable[[str], str]

_MOST_CARDS_NAMED = 6
_SHAPING = {
    *("judged", "no-dice", "pool-changed", "cut-changed"),
    *("rerolled", "die-chosen", "shifted"),
}


class ResultData(TypedDict):
    number: int
    tags: list[str]
    reports: dict[str, int]
    options: dict[str, Any]
    note: str | None
    taken: list[str]
    offers: list[OfferData]
    events: list[EventData]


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

    def _plain(self) -> ResultData:
        return {
            "number": self.number,
            "tags": sorted(self.tags),
            "reports": dict(self.reports),
            "options": {key: as_json(value) for key, value in self.options.items()},
            "note": self.note,
            "taken": list(self.taken),
            "offers": list(map(plain_offer, self.offers)),
            "events": list(map(plain_event, self.events)),
        }

    def _check_stands(self) -> None:
        if self.pending:
            kind = self._action.kind
            raise PendingError(
                f"This {kind} still waits for a choice.",
                advice=f"Call table.choose() or table.stand(), or read {kind}.provisional.",
                player=self.player,
            )

    def _story(self, names: Names) -> str:
        """The sentence that tells it, up to its tags."""
        raise NotImplementedError

    def _asked(self, names: Names) -> str:
        options = [
            key
            if value is True
            else f"{key} {write_value(names(value) if isinstance(value, str) else value)}"
            for key, value in self.options.items()
        ]
        return f" with {', '.join(options)}" if options else ""

    def _spent(self) -> str:
        return "".join(f", spends {spaced(e.cards)}" for e in self.events if e.kind == "spent")

    def _rules_involved(self) -> str:
        """The rules that had a hand in the result, so that a surprising one explains itself."""
        events = self.events
        last_draw = max((at for at, event in enumerate(events) if event.kind == "drew"), default=0)
        rules = dict.fromkeys(e.rule for e in events[last_draw:] if e.rule and e.kind in _SHAPING)
        return f" ({', '.join(rules)})" if rules else ""

    def _aftermath(self, names: Names) -> str:
        return "".join(_consequence(event, names) for event in self.events)

    def __str__(self) -> str:
        return told(self, str)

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


def told(result: Result, names: Names) -> str:
    """A result as one line for a chat."""
    marks = [*sorted(result.tags), *(f"{name} {n}" for name, n in result.reports.items() if n)]
    line = ", ".join([result._story(names), *marks])
    if result.pending:
        line += " so far. Waiting: " + " / ".join(
            offer.label
            if offer.player in (None, result.player)
            else f"{names(offer.player or '')}: {offer.label}"
            for offer in result.offers
        )
    else:
        line += "." + result._aftermath(names)
    return line if result.note is None else f"{line} # {result.note}"


def _consequence(event: Event, names: Names) -> str:
    rule = f" ({event.rule})" if event.rule else ""
    if event.kind == "unseated":
        return f" {names(str(event.value))} is out{rule}."
    if event.kind != "moved":
        return ""
    count = len(event.cards)
    cards = spaced(event.cards) if count <= _MOST_CARDS_NAMED else f"{count} cards"
    return f" Moved {cards} to {pile_name(event.to_pile or '', names)}{rule}."


def pile_name(pile: str, names: Names) -> str:
    shared, colon, player = pile.partition(":")
    return f"{shared}:{names(player)}" if colon else shared


def spaced(things: Iterable[object]) -> str:
    return " ".join(map(str, things))
