"""``Speaker``: the person who sent a message, what they may do, and what players are called.

Every permission is checked here or, for whose offer it is, by the table.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import Any, cast

import attrs

from .. import _checks as checks
from .. import _limits as limits
from .._core.deed import Deed
from .._core.offer import HOST, Offer
from .._core.pull import Pull
from .._core.roll import Roll
from .._rules.discovery import Known, as_known
from .._table.call import vocabulary
from .._table.notation import Vocabulary
from .._table.position import seating
from .._table.table import Table, may_stand
from .._view.wording import offer_label, person
from ..errors import IllegalActionError, InputTypeError
from .reply import Button

_CHAT_BUDGET = 2_000


@attrs.define
class Speaker:
    table: Table
    by: str | None
    is_host: bool
    names: Mapping[str, str]
    known: Known = ()
    # The budget for odds. It is small in a chat, so that the reply is quick.
    budget: int = _CHAT_BUDGET
    # What the command being carried out has produced, besides its text.
    result: Pull | Roll | Deed | None = attrs.field(default=None, init=False)
    deed_buttons: list[Button] = attrs.field(factory=list, init=False)

    @staticmethod
    def checked(
        table: Table, by: str | None, host: bool, names: Any, known: object = ()
    ) -> Speaker:
        checks.instance(table, Table, "table", "a th.Table")
        checks.instance(host, bool, "host", "True or False")
        if by is not None:
            checks.instance(by, str, "by", "a name")
        if names and not hasattr(names, "get"):
            raise InputTypeError(f"names must be a dict, not {checks.show(names)}.")
        return Speaker(table, by, host, names or {}, as_known(known))

    @property
    def seat(self) -> str | None:
        """Their name as it is seated. Case matters here, so that "ann" cannot pass for "Ann"."""
        return None if self.by is None else checks.seat_of(self.by, self.table.players)

    def display_name(self, player: str) -> str:
        return (
            checks.without_direction_marks(str(self.names.get(player) or ""))[: limits.NAME_LENGTH]
            or player
        )

    def name(self, player: str) -> str:
        """Return what to call a player. If another has the same display name, add their id."""
        shown, turn = self.display_name(player), self.table._history.now.turn
        others = (other for other in (*turn.players, *turn.out) if other != player)
        is_shared = shown != player and shown in map(self.display_name, others)
        return f"{shown} ({player})" if is_shared else shown

    def spellings(self, players: Iterable[str]) -> list[tuple[str, str]]:
        """List each way in which someone might type each of these players."""
        players = list(players)
        own = self.seat and self.display_name(self.seat)
        found = [(player, player) for player in players]
        for player in players:
            shown = self.display_name(player)
            # If the speaker shares their name with another player, they mean themselves by it.
            typed = [shown, f"@{shown}"] if shown != own or player == self.seat else []
            typed += [self.name(player), f"<@{player}>", f"<@!{player}>"]
            # Phones type a curly apostrophe, and keyboards a straight one.
            typed += [
                it.replace(a, b) for it in (player, shown) for a, b in ("'’", "’'") if a in it
            ]
            found += [(spelling, player) for spelling in typed if spelling not in players]
        return found

    def vocabulary(self) -> Vocabulary:
        return vocabulary(
            self.spellings(seating(self.table._history.now).players), self.table.rules
        )

    def with_names(self, fault: str) -> str:
        """Replace each quoted player in an error with what people call them."""
        if not (self.names and (players := seating(self.table._history.now).players)):
            return fault
        quoted = {checks.show(p): checks.show(self.name(p)) for p in players}
        # A player's own pile is quoted as "aces:Ann".
        quoted |= {f":{id[1:]}": f":{name[1:]}" for id, name in quoted.items()}
        return re.sub("|".join(map(re.escape, quoted)), lambda found: quoted[found[0]], fault)

    def must_be_host(self, what: str) -> None:
        if not self.is_host:
            raise IllegalActionError(f"Only the host can {what}.")

    def acting_as(self, named: str | None) -> str | None:
        """Return who an action is for: whoever is named, or else the speaker if they are seated."""
        if not self.is_host and self.seat is None:
            self.check_may_join(self.by or "", "You are not at the table. ")
            raise IllegalActionError("You are not at the table. Type join to sit down.")
        if named is not None and checks.seat_of(named, (self.seat or "",)) is None:
            self.must_be_host("act for another player")
        return named or self.seat

    def answering_as(self) -> str | None:
        """Return who is answering an offer, or None for the host, who may answer for anyone."""
        return None if self.is_host else self.acting_as(None)

    def check_may_join(self, player: str, before: str = "") -> None:
        if player != (self.by or ""):
            self.must_be_host("seat another player")
        if not self.is_host and checks.seat_of(player, self.table._history.now.turn.out):
            fault = "You are out until the next reset, unless the host seats you."
            raise IllegalActionError(before + fault, player=player)

    def check_luck(self, *typed: object) -> None:
        if any(it is not None for it in typed):
            self.must_be_host("type in real cards and dice")

    def awaited(self) -> str:
        assert self.table.pending is not None
        players = dict.fromkeys(offer.player for offer in self.table.pending.offers)
        who = " or ".join("anyone" if it is None else person(it, self.name) for it in players)
        can = "stand" if self.table.pending.prompt is None else "answer"
        return f"Waiting for {who}." + f" The host can {can} for them." * (HOST not in players)

    def choice_buttons(self) -> list[Button]:
        """Make a button for each waiting offer and for standing, whoever may press them."""
        if (waiting := self.table.pending) is None:
            return []
        buttons = [
            Button(
                offer_label(offer, waiting, self.name), f"choose {offer.id}", "choose", offer.player
            )
            for offer in waiting.offers
        ]
        if waiting.prompt is not None:
            return buttons
        standers = may_stand(waiting._action, self.table._history.now)
        is_for_one = (
            len({offer.player for offer in waiting.offers}) == 1 and waiting.offers[0].player
        )
        player = standers[0] if is_for_one else None
        return [*buttons, Button("Stand", f"stand {waiting.offers[0].id}", "stand", player)]

    def may_press(self, choice: Button) -> bool:
        """Say whether the speaker may press one of the ``choice_buttons``."""
        now = self.table._history.now
        if self.is_host or self.seat is None or now.waiting is None:
            return self.is_host
        if choice.kind == "stand":
            return self.seat in may_stand(now.waiting, now)
        return choice.player in (None, self.seat)

    def deed_button(self, deed: Offer) -> Button:
        player = cast(str, deed.player)
        label = deed.label if player == self.seat else f"{self.name(player)}: {deed.label}"
        return Button(label, f"do {deed_id(deed.name, player)}", "deed", player)


def deed_id(deed: str, player: str) -> str:
    """Identify a deed and its player in a few ASCII characters, however long their names are."""
    return "@" + blake2b(f"{deed} {player}".encode(), digest_size=8).hexdigest()
