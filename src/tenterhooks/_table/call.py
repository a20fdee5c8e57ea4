"""``Call``: a request for a pull, a roll or a deed, and its conversion to and from text."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

import attrs

from .. import _checks as checks
from .. import _limits as limits
from .._core.action import Kind, Options, Request, as_options
from .._core.cards import Card
from .._core.dice import Cut, Die, Pool, as_cut, as_pool
from .._rules.call_options import option_of
from .._rules.declaration import plain
from .._rules.rules import Rules
from ..errors import InputError, InputTypeError
from . import notation

# A real card, or several in the order that they were drawn.
Drew = Card | str | Sequence[Card | str] | None


class Seating(Protocol):
    """The parts of a table that are needed to read a call."""

    @property
    def players(self) -> tuple[str, ...]: ...
    @property
    def rules(self) -> Rules: ...


@attrs.frozen(kw_only=True, repr=False)
class Call(Request):
    """A pull, a roll or a deed, not yet made. ``str()`` is its :ref:`notation <notation>`.

    Make one with :meth:`pull`, :meth:`roll`, :meth:`deed` or :meth:`parse`. Their arguments are
    those of :meth:`Table.pull`, :meth:`Table.roll` and :meth:`Table.do`.

    >>> print(th.Call.roll(4, cut=2, player="Bo", options={"thorns": 1}, note="climb"))
    roll 4 cut 2 thorns 1 by Bo # climb
    """

    _options: Options = attrs.field(default=(), eq=plain)

    @staticmethod
    def pull(
        player: str | None = None,
        *,
        drew: Card | str | None = None,
        rolled: Iterable[int | Die] | None = None,
        options: Mapping[str, Any] | None = None,
        note: str | None = None,
    ) -> Call:
        """A pull."""
        bare = drew is None and rolled is None and options is None and note is None
        if bare and type(player) in _NAMES:
            return _bare("pull", player, 0, 0)
        return _checked("pull", player, options, note, drew=as_drew(drew), rolled=as_rolled(rolled))

    @staticmethod
    def roll(
        pool: Pool | int,
        *,
        cut: Cut | int = 0,
        player: str | None = None,
        rolled: Iterable[int | Die] | None = None,
        options: Mapping[str, Any] | None = None,
        note: str | None = None,
        secret: bool = False,
    ) -> Call:
        """A roll."""
        bare = rolled is None and options is None and note is None and secret is False
        if bare and type(pool) is type(cut) is int and type(player) in _NAMES:
            return _bare("roll", player, pool, cut)
        asked = {"pool": as_pool(pool), "cut": as_cut(cut), "rolled": as_rolled(rolled)}
        return _checked("roll", player, options, note, secret, **asked)

    @staticmethod
    def deed(
        name: str,
        *,
        player: str | None = None,
        drew: Drew = None,
        rolled: Iterable[int | Die] | None = None,
        options: Mapping[str, Any] | None = None,
        note: str | None = None,
        secret: bool = False,
    ) -> Call:
        """A deed."""
        name = checks.slug(name, "A deed's name")
        luck = {"drew": as_drew(drew), "rolled": as_rolled(rolled)}
        return _checked("deed", player, options, note, secret, name=name, **luck)

    @staticmethod
    def parse(text: str, *, table: Seating | None = None) -> Call:
        """Read the :ref:`notation <notation>`. A table tells it the players and the options.

        Without one, a name of several words needs quotes.
        """
        checks.instance(text, str, "A call", 'a th.Call or text such as "roll 4 cut 2"')
        if table is None:
            return read(notation.Parser(text, notation.Vocabulary()))
        if not hasattr(table, "players") or not hasattr(table, "rules"):
            raise InputTypeError(f"table must be a th.Table, not {checks.show(table)}.")
        words = vocabulary([(name, name) for name in table.players], table.rules)
        return read(notation.Parser(text, words))

    def __str__(self) -> str:
        who = "" if self.player is None else notation.write_name(self.player)
        # With nothing between them, "Player 1" could be a name or an option.
        tight = self.kind == "pull"
        options = [notation.write_option(k, plain(v), tight=tight) for k, v in self._options]
        words = {
            "pull": ["pull", who, *options],
            "roll": [
                "roll",
                notation.write_pool(self.pool),
                notation.write_cut(self.cut),
                *options,
            ],
            "deed": ["do", self.name, *options],
        }[self.kind]
        if who and not tight:
            words += ["by", who]
        if self.secret:
            words.append("secretly")
        if self.drew is not None:
            words += ["drew", ", ".join(map(str, each_card(self.drew)))]
        if self.rolled is not None:
            words += ["rolled", *map(notation.write_face, self.rolled)]
        if self.note is not None:
            words += ["#", self.note]
        return " ".join(filter(None, words))

    def __repr__(self) -> str:
        return f"<Call {self}>"


_NAMES = (str, type(None))


@functools.lru_cache(maxsize=1024)
def _bare(kind: Kind, player: str | None, pool: int, cut: int) -> Call:
    """Make a call with no extras. Most calls are one of a few, so results share them."""
    return Call(kind=kind, player=player, pool=as_pool(pool), cut=as_cut(cut))


def _checked(
    kind: Kind, player: object, options: object, note: object, secret: object = False, **own: Any
) -> Call:
    own["secret"] = checks.instance(secret, bool, "secret", "True or False")
    if player is not None:
        player = checks.instance(player, str, "A player", "a name")
    return Call(kind=kind, player=player, options=as_options(options), note=as_note(note), **own)


def as_note(note: object) -> str | None:
    if note is None or not (text := checks.instance(note, str, "A note", "text").strip()):
        return None
    return checks.line(text, "A note", limits.NOTE_LENGTH)


def as_drew(drew: Drew) -> Card | tuple[Card, ...] | None:
    if not isinstance(drew, list | tuple):
        return None if drew is None else Card.parse(drew)  # type: ignore[arg-type]
    cards = tuple(map(Card.parse, checks.several(drew, "drew", limits.WAITS)))
    return cards[0] if len(cards) == 1 else cards or None


def each_card(drew: Card | tuple[Card, ...] | None) -> tuple[Card, ...]:
    return (drew,) if isinstance(drew, Card) else drew or ()


def as_rolled(rolled: object) -> tuple[int | Die, ...] | None:
    if rolled is None:
        return None
    return tuple(map(checks.plain_int, checks.several(rolled, "rolled", limits.EVENTS)))


def from_request(call: Request) -> Call:
    return Call(**{field.alias: getattr(call, field.name) for field in attrs.fields(Request)})


def with_options(call: Call, options: Mapping[str, Any]) -> Call:
    return attrs.evolve(call, options=as_options(options))


def vocabulary(players: Sequence[tuple[str, str]], rules: Rules) -> notation.Vocabulary:
    """Say what names and options mean at a table. ``players`` pairs spellings with seats."""
    return notation.Vocabulary(players, functools.partial(option_of, rules))


def read(parser: notation.Parser) -> Call:
    parts = parser.call()
    usual = [parts.pop(key, None) for key in ("kind", "player", "options", "note")]
    if "name" in parts:
        checks.slug(parts["name"], "A deed's name")
    return _checked(*usual, **parts)


def as_call(call: object, table: Seating) -> Call:
    return call if isinstance(call, Call) else Call.parse(call, table=table)  # type: ignore[arg-type]


def has_real_luck(call: Call) -> bool:
    return call.drew is not None or call.rolled is not None


def check_no_real_luck(call: Call) -> None:
    if has_real_luck(call):
        raise InputError(f'"{call}" says how its luck fell, so it has no odds.')
