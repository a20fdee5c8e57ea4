"""Whoever typed a message: what they may do, and what everyone is called to them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping

import attrs

from .. import _checks as checks
from .. import _limits as limits
from .._errors import IllegalActionError
from .._rules.discovery import Known
from .._table import notation
from .._table.call import vocabulary
from .._table.results import offer_label
from .._table.table import Table
from .reply import Button


@attrs.define
class Speaker:
    table: Table
    by: str | None
    is_host: bool
    names: Mapping[str, str]
    budget: int
    known: Known = ()
    extra_buttons: list[Button] = attrs.field(factory=list, init=False)

    def name(self, player: str) -> str:
        return str(self.names.get(player) or "")[: limits.NAME_LENGTH] or player

    @property
    def seat(self) -> str | None:
        """Their name as it is seated. Case counts here: "ann" must not pass for "Ann"."""
        return None if self.by is None else checks.seat_of(self.by, self.table.players)

    def words(self) -> notation.Vocabulary:
        players = self.table.players
        shown = Counter(map(self.name, players))
        spellings = {
            self.name(player): player for player in players if shown[self.name(player)] == 1
        }
        if self.seat is not None:
            spellings[self.name(self.seat)] = self.seat
        return vocabulary(spellings | {player: player for player in players}, self.table.rules)

    def with_names(self, fault: str) -> str:
        """An error with each quoted player called what people call them."""
        quoted = {checks.show(p): checks.show(self.name(p)) for p in self.table.players}
        # A player's own pile is quoted as "aces:Ann".
        quoted |= {f":{id[1:]}": f":{name[1:]}" for id, name in quoted.items()}
        if not (self.names and quoted):
            return fault
        return re.sub("|".join(map(re.escape, quoted)), lambda found: quoted[found[0]], fault)

    def must_be_host(self, what: str) -> None:
        if not self.is_host:
            raise IllegalActionError(f"Only the host can {what}.")

    def acting_as(self, named: str | None) -> str | None:
        """Who an action is for: whoever is named, and otherwise the speaker if they are seated."""
        if not self.is_host and self.seat is None:
            raise IllegalActionError("You are not at the table. Type join to sit down.")
        if named not in (None, self.seat):
            self.must_be_host("act for another player")
        return named or self.seat

    def answering_as(self) -> str | None:
        """The host answers for anyone."""
        return None if self.is_host else self.acting_as(None)

    def awaited(self) -> str:
        assert self.table.pending is not None
        players = dict.fromkeys(offer.player for offer in self.table.pending.offers)
        who = " or ".join("anyone" if player is None else self.name(player) for player in players)
        return f"Waiting for {who}. The host can stand for them."

    def buttons(self) -> list[Button]:
        if (waiting := self.table.pending) is None:
            return self.extra_buttons
        buttons = [
            Button(checks.printable(offer_label(offer, waiting, self.name)), f"choose {offer.id}")
            for offer in waiting.offers
        ]
        return [*buttons, Button("Stand", f"stand {waiting.offers[0].id}")]
