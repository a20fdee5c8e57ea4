"""``Speaker``: the person who sent a message, what they may do, and what players are called.

Commands ask it for permission. Whose offer it is, the table checks.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import Any, cast

import attrs

from .. import _checks as checks
from .. import _limits as limits
from .._core.offer import Offer
from .._player import with_text_replaced
from .._rules.call_options import option_of
from .._rules.discovery import Known, as_known
from .._table.access import position_of, preview, real_unless_refused
from .._table.call import Call, vocabulary, with_options
from .._table.change import Change
from .._table.choices import may_stand
from .._table.notation import Vocabulary
from .._table.position import open_deeds
from .._table.seen import result_seen
from .._table.table import Table
from .._view.viewer import HOST, Data, Viewer
from .._view.wording import offer_label
from ..data import ButtonKind, RealKind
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
    change: Change | None = attrs.field(default=None, init=False)
    switched_on: tuple[RealKind, ...] = attrs.field(default=(), init=False)
    deeds: Sequence[Offer] = attrs.field(default=(), init=False)
    # The players who have each display name, and the turn at which that was worked out.
    _namesakes: dict[str, set[str]] = attrs.field(factory=dict, init=False)
    _named_at: object = attrs.field(default=None, init=False)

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

    @property
    def _known_players(self) -> tuple[str, ...]:
        return position_of(self.table).turn.known_players

    def display_name(self, player: str) -> str:
        return (
            checks.without_direction_marks(str(self.names.get(player) or ""))[: limits.NAME_LENGTH]
            or player
        )

    def name(self, player: str) -> str:
        """Return what to call a player. If that is another's name or id too, add their own id."""
        if (shown := self.display_name(player)) == player:
            return player
        if (turn := position_of(self.table).turn) is not self._named_at:
            self._named_at, self._namesakes = turn, {HOST: {HOST}}
            for other in turn.known_players:
                for spelling in (other, self.display_name(other)):
                    self._namesakes.setdefault(spelling, set()).add(other)
        return f"{shown} ({player})" if self._namesakes.get(shown, set()) - {player} else shown

    @property
    def viewer(self) -> Viewer:
        """A player who is out still sees their own secrets."""
        player = self.by and checks.seat_of(self.by, self._known_players)
        return Viewer(self.table.rules.visibility, player or None, self.is_host, self.name)

    @property
    def spectator(self) -> Viewer:
        return Viewer(self.table.rules.visibility, name=self.name)

    def waiting(self, viewer: Viewer | None = None) -> Data | None:
        """Return a view of the result that waits, if one does. By default it is the speaker's."""
        action = position_of(self.table).waiting
        return None if action is None else result_seen(action, viewer or self.viewer)

    def open_deeds(self, player: str | None) -> list[Offer]:
        """List a player's open deeds, without revealing a set-up that is still to be played."""
        return list(open_deeds(preview(self.table), player))

    def knows_more(self) -> bool:
        """Say whether the speaker sees more than a spectator does of the result that waits."""
        views = [self.waiting(), self.waiting(self.spectator)]
        for view in filter(None, views):
            # Bookkeeping is no secret, and nor are the cards that a real one may be.
            for result in (view, *view.get("results", ())):
                (result["needs"] or {}).pop("among", None)
                result["events"] = [
                    event for event in result["events"] if event["kind"] != "remembered"
                ]
        return views[0] != views[1]

    @contextlib.contextmanager
    def naming(self) -> Iterator[None]:
        """Have errors call players by the names that people see."""
        token = checks.CALLED.set(self.name)
        try:
            yield
        finally:
            checks.CALLED.reset(token)

    def spellings(self, players: Iterable[str]) -> list[tuple[str, str]]:
        """List each way in which someone might type each of these players."""
        players = list(players)
        seat = self.seat
        own = seat and self.display_name(seat)
        found = [(player, player) for player in players]
        for player in players:
            shown = self.display_name(player)
            # If the speaker shares their name with another player, they mean themselves by it.
            typed = [shown, f"@{shown}"] if shown != own or player == seat else []
            typed += [self.name(player), f"<@{player}>", f"<@!{player}>"]
            # Phones type a curly apostrophe, and keyboards a straight one.
            typed += [
                spelling.replace(a, b)
                for spelling in (player, shown)
                for a, b in ("'’", "’'")
                if a in spelling
            ]
            found += [(spelling, player) for spelling in typed if spelling not in players]
        return found

    def vocabulary(self) -> Vocabulary:
        return vocabulary(self.spellings(self._known_players), self.table.rules)

    def with_ids(self, call: Call) -> Call:
        """Read the display names that a form puts in a call as the players that they stand for."""
        players = self._known_players
        ids = {player: player for player in players} | {
            self.name(player): player for player in players
        }
        options = call.options
        for key, value in options.items():
            if option_of(self.table.rules, key, call.kind, call.name).names_player:
                options[key] = with_text_replaced(value, lambda name: ids.get(name, name))
        return attrs.evolve(
            with_options(call, options), player=ids.get(call.player or "", call.player)
        )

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
        if not self.is_host and checks.seat_of(player, position_of(self.table).turn.out):
            fault = "You are out until the next reset, unless the host seats you."
            raise IllegalActionError(before + fault, player=player)

    @contextlib.contextmanager
    def typing_in(self, drew: object, rolled: object) -> Iterator[None]:
        """Make a change with any real cards or dice that were typed, which switches those on."""
        typed: dict[RealKind, object] = {"cards": drew, "dice": rolled}
        kinds = [kind for kind, given in typed.items() if given]
        if kinds:
            self.must_be_host("type in real cards and dice")
        self.switched_on = tuple(kind for kind in kinds if kind not in self.table.real)
        with real_unless_refused(self.table, kinds):
            yield

    def button(
        self,
        label: str,
        message: str,
        kind: ButtonKind,
        player: str | None = None,
        name: str | None = None,
    ) -> Button:
        """Make a button that works only until the table next changes."""
        return Button(label, f"@{self.table.revision} {message}", kind, player, name)

    def choice_buttons(self, viewer: Viewer) -> list[Button]:
        """Make a button for standing and for each offer that a viewer sees, whoever it is for."""
        now, seen = position_of(self.table), self.waiting(viewer)
        if now.waiting is None or seen is None:
            return []
        players = {offer.id: offer.player for offer in now.waiting.offers}
        buttons = [
            self.button(
                offer_label(offer, seen),
                f"choose {offer['id']}",
                "choose",
                players[offer["id"]],
                offer["name"],
            )
            for offer in seen["offers"]
        ]
        if not seen["can_stand"]:
            return buttons
        is_for_one = len(seen["waits_for"]) == 1 and seen["waits_for"][0]
        player = may_stand(now.waiting, now)[0] if is_for_one else None
        return [*buttons, self.button("Stand", "stand", "stand", player)]

    def may_press(self, choice: Button) -> bool:
        """Say whether the speaker may press one of the ``choice_buttons``."""
        now = position_of(self.table)
        if self.is_host or self.seat is None or now.waiting is None:
            return self.is_host
        if choice.kind == "stand":
            return self.seat in may_stand(now.waiting, now)
        return choice.player in (None, self.seat)

    def deed_button(self, deed: Offer) -> Button:
        player = cast(str, deed.player)
        label = deed.label if player in (self.seat, HOST) else f"{self.name(player)}: {deed.label}"
        return self.button(label, f"do {deed_id(deed.name, player)}", "deed", player, deed.name)


def deed_id(deed: str, player: str) -> str:
    """Identify a deed and its player in a few ASCII characters, however long their names are."""
    return "@" + blake2b(f"{deed} {player}".encode(), digest_size=8).hexdigest()
