"""``TableView``: a read-only view of a game, for policies and measures."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from .. import _checks as checks
from .._core.deck import Deck, Pile, own_pile, read_deck, read_pile
from .._rules.rules import Rules, named
from ..errors import InputError, UnknownKeyError
from .memory import decode
from .position import Position


class TableView:
    """A game as a policy or :func:`at_end` sees it. Its parts are as on a :class:`Table`."""

    __slots__ = ("_play", "_rules")

    def __init__(self, rules: Rules, play: Any) -> None:
        # Each part is read from the play only on demand, since exact odds track every read.
        self._rules = rules
        self._play = play

    @property
    def players(self) -> tuple[str, ...]:
        """Everyone at the table, in seat order."""
        return tuple(self._play.players)

    @property
    def deck(self) -> Deck:
        """The deck."""
        return read_deck(self._play)

    @property
    def piles(self) -> Mapping[str, Pile]:
        """Every pile, the deck included."""
        return _PileMapping(self)

    def memory(self, rule: str, *, player: str | None = None) -> dict[str, Any]:
        """A copy of what a rule remembers, for the table or for one player."""
        named(self._rules, rule)
        kept = self._play.remembered(
            rule, player if player is None else checks.seated(player, self.players)
        )
        return {key: decode(kept[key]) for key in sorted(kept)}


def table_view(position: Position) -> TableView:
    return TableView(position.rules, position.live())


class _PileMapping(Mapping[str, Pile]):
    def __init__(self, view: TableView) -> None:
        self._view = view
        self._pack = view._rules.pack

    def __getitem__(self, name: str) -> Pile:
        players = self._view.players if ":" in str(name) else ()
        try:
            return read_pile(self._view._play, self._pack.pile(name, players))
        except InputError as error:
            raise UnknownKeyError(str(error)) from None

    def __iter__(self) -> Iterator[str]:
        yield from self._pack.piles
        for pile in self._pack.rule_piles:
            own = (own_pile(pile, player) for player in self._view.players)
            yield from filter(self._view._play.piles.count, own)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))
