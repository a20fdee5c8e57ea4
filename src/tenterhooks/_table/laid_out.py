"""``table.piles``: every pile by name."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from .._core.errors import InputError, UnknownKeyError
from .._core.piles import Pile, Piles, look_at, own_pile


class LaidOut(Mapping[str, Pile]):
    def __init__(self, piles: Piles, players: tuple[str, ...]) -> None:
        self._piles = piles
        self._players = players

    def __getitem__(self, name: str) -> Pile:
        try:
            return look_at(self._piles, self._piles.pack.pile(name, self._players))
        except InputError as error:
            raise UnknownKeyError(str(error)) from None

    def __iter__(self) -> Iterator[str]:
        shared = self._piles.pack.piles
        yield from shared
        own = (own_pile(pile, player) for pile in shared for player in self._players)
        yield from filter(self._piles.count, own)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))
