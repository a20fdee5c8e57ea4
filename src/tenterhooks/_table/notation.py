"""Reads and writes the notation for calls, such as ``roll 4 cut 2 by Ann``."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import attrs

from .. import _checks as checks
from .. import _limits as limits
from .._core.cards import Card
from .._core.dice import Cut, Die, Pool, as_pool
from .._rules.declaration import RESERVED, Option, plain
from .._rules.options import BareWord
from .._view.values import FLAGS, as_json, literal, write_value
from .._view.viewer import HOST
from ..errors import InputError

USAGE = {
    "pull": "pull [PLAYER] [OPTIONS] [drew CARD] [rolled FACES] [# NOTE]",
    "roll": "roll 4 [cut 2] [OPTIONS] [by PLAYER] [secretly] [rolled FACES] [# NOTE]",
    "deed": "do DEED [OPTIONS] [by PLAYER] [secretly] [drew CARDS] [rolled FACES] [# NOTE]",
}

_END = r"(?=[\s#]|$)"
_NUMBER = r"\d{1,9}(?!\d)"
_WHOLE_WORD = r"(?![\w.-])"
# "dice" with a value after it is an option of that name.
_DICE = r"\s*(?:d6|d\s+6|d|dic?e(?!\s*[:=]|\s+-?\d))"
# "4", "4d", "4d6" or "4 dice". A Cut may follow with no space, as in "4c2".
_POOL = rf"({_NUMBER})(?:{_DICE})?(?=[\s#\[]|c(?:ut)?[\s:=]*\d|$)"
# "cut 2", "cut=2" or "c2".
_CUT = rf"c(?:ut)?\s*[:=]?\s*({_NUMBER})(?=[\s#\[]|$)"
# "#" anywhere, "//" at the start of a word, or "!" as a word of its own.
_NOTE = r"(?:#|(?<!\S)//|(?<!\S)!(?=\s+\S))(.*)"
# An option, as in "thorns", or with its rule, as in "thorns.thorns".
_KEY = r"[^\W\d][\w-]*(?:\.[^\W\d][\w-]*)?"
_QUOTED = r""""((?:[^"\\]|\\.)*)"|“([^”]*)”|'([^']*)'(?!\w)|‘([^’]*)’"""
_DEEPEST_LIST = 10


class Vocabulary(NamedTuple):
    """The players and options of one table. With no table, any name or option is accepted."""

    # Each way to spell a name, and the player that it means.
    players: Sequence[tuple[str, str]] | None = None
    # The option that a word means, in a kind of call and a deed. It raises InputError if none.
    option: Callable[[str, str, str], Option] | None = None


def folded(name: str) -> str:
    return checks.composed(" ".join(name.casefold().split()))


class Parser:
    """A recursive-descent parser, which takes one thing after another from the front of a text."""

    def __init__(self, text: str, words: Vocabulary, usage: str = "") -> None:
        self._text, self._at = text.strip(), 0
        self._words = words
        self._usage = usage
        self._deed = ""

    def take(self, pattern: str) -> re.Match[str] | None:
        """Consume a regular expression if it comes next."""
        found = re.compile(rf"\s*(?:{pattern})", re.I | re.S).match(self._text, self._at)
        if found:
            self._at = found.end()
        return found

    def done(self) -> bool:
        return self._at >= len(self._text)

    def not_understood(self) -> InputError:
        rest = self._text[self._at :].strip()
        fault = f"{checks.show(rest)} is not understood." if rest else "Something is missing."
        return self._with_usage(fault)

    def _with_usage(self, fault: str, rule: str | None = None) -> InputError:
        return InputError(fault, rule=rule, advice=f"Type: {self._usage}", remedy="usage")

    def call(self) -> dict[str, Any]:
        """Parse a whole call into a dict of ``Call``'s fields."""
        if self.take(rf"pull{_END}"):
            self._usage = USAGE["pull"]
            return self.after_name({"kind": "pull"}, needed=False)
        if self.take(rf"do{_END}"):
            self._usage = USAGE["deed"]
            name = self.quoted() or self.need(rf"([a-z][a-z0-9_-]*){_END}")[1]
            self._deed = name.lower().replace("_", "-")
            return self.clauses({"kind": "deed", "name": self._deed})
        self._usage = (
            USAGE["roll"] if self.take(r"roll(?![a-z])|(?=\d)") else " | ".join(USAGE.values())
        )
        start = self._at
        parts = []
        while part := self.take(rf"({'|'.join(attrs.fields_dict(Pool))})\s*[:=]?\s*({_NUMBER}),?"):
            parts.append(f"{part[1]} {part[2]}")
        if parts:
            return self.clauses({"kind": "roll", "pool": _pool_of(parts)})
        size = self.take(_POOL)
        if not size or self.take(rf"d\s*\d+{_WHOLE_WORD}|(?<=d)\s+\d"):  # Another roller's dice.
            self._at = start
            raise self.not_understood()
        return self.clauses({"kind": "roll", "pool": self._pool(int(size[1]))})

    def clauses(self, parts: dict[str, Any]) -> dict[str, Any]:
        """Parse everything after the verb, in any order, into ``parts``.

        Its ``kind`` says which clauses are allowed besides a note. That is a kind of call, or else
        "choice" for real cards and dice, "rule" for a rule's options, or "name" or "nothing".
        """
        kind = parts["kind"]
        while not self.done():
            if note := self.take(_NOTE):
                parts["note"] = note[1]
            elif kind == "roll" and (cut := self.take(_CUT)):
                reasons = self._list() or ()
                self._once(parts, "cut", Cut(int(cut[1]), reasons=reasons))
            elif kind in (*USAGE, "choice") and self.take(f"rolled{_WHOLE_WORD}"):
                self._once(parts, "rolled", tuple(self._faces()))
            elif kind in ("pull", "deed", "choice") and self.take(f"drew{_WHOLE_WORD}"):
                self._once(parts, "drew", self._cards())
            elif kind in ("roll", "deed") and self.take(f"secretly{_END}"):
                parts["secret"] = True
            elif kind in USAGE and "player" not in parts and self.take(r"by(?=\s)"):
                return self.after_name(parts, needed=True)
            else:
                self.other_clause(parts)
        return parts

    def other_clause(self, parts: dict[str, Any]) -> None:
        """Parse a clause that starts with no keyword, which must be an option."""
        key, value = self._option(parts["kind"])
        self._once(options := dict(parts.get("options", {})), key, value)
        parts["options"] = options

    def card(self) -> Card:
        """Parse the longest run of words that spells a card."""
        words = list(self._runs(4, r"(?=[\s#,]|$)"))
        for text, end in reversed(words):
            with contextlib.suppress(InputError):
                card = Card.parse(text)
                self._at = end
                return card
        if not words:
            raise self.not_understood()
        return Card.parse(words[-1][0])

    def _cards(self) -> Card | tuple[Card, ...]:
        """Parse one card, or several with commas between them."""
        cards, end = [self.card()], self._at
        with contextlib.suppress(InputError):
            while self.take(","):
                cards.append(self.card())
                end = self._at
        self._at = end
        return cards[0] if len(cards) == 1 else tuple(cards)

    def value(self) -> Any:
        """Parse a number, a flag, a word, quoted text, or a list of those."""
        return as_json(_read(self._value(r"[^\s#]+"), literal))

    def text_before_note(self) -> str:
        return self.need(rf"(?!{_NOTE})(?P<text>\S.*?)(?=\s*(?:{_NOTE}|$))")["text"]

    def need(self, pattern: str) -> re.Match[str]:
        if not (found := self.take(pattern)):
            raise self.not_understood()
        return found

    def _once(self, parts: dict[str, Any], key: str, value: object) -> None:
        if key in parts:
            raise InputError(f"{checks.show(key)} is given twice.")
        parts[key] = value

    def _runs(self, most: int, end_mark: str = _END) -> Iterator[tuple[str, int]]:
        """Yield the next word, the next two words and so on, each with the index where it ends."""
        start = self._at
        ends = re.compile(r"(?<=\S)" + end_mark).finditer(self._text, start + 1)
        for _, end in zip(range(most), ends, strict=False):
            yield self._text[start : end.start()].strip(), end.start()

    def after_name(self, parts: dict[str, Any], *, needed: bool) -> dict[str, Any]:
        """Parse a player's name and the rest. A name may be several words, so try each length."""
        if self.done() and not needed:
            return parts
        start, faults = self._at, []
        for player, end in list(self._names(parts["kind"], needed)):
            self._at = end
            try:
                named = {} if player is None else {"player": self.player(player)}
                return self.clauses(parts | named)
            except InputError as fault:
                faults.append(fault)
        self._at = start
        raise faults[0] if faults else self.not_understood()

    def _names(self, kind: str, needed: bool) -> Iterator[tuple[str | None, int]]:
        """Yield each possible reading of the name that comes next, the likeliest first."""
        start, seated = self._at, self._folded_names()
        runs = list(self._runs(limits.NAME_LENGTH))
        yield from (run for run in reversed(runs) if folded(run[0]) in seated)
        if (quoted := self.quoted()) is not None:
            yield quoted, self._at
            return
        # With no table to ask, a name is one word or, as tables number them, two.
        if self._words.players is None:
            runs = runs[: 2 if self.take(r"Player \d") else 1]
        for text, end in [("", start), *runs]:
            self._at = end
            if self._name_ends(kind) and (text or not needed):
                yield text or None, end
                return
        yield from runs[-1:]

    def _folded_names(self) -> set[str]:
        return {folded(name) for name, _ in self._words.players or ()}

    def seated(self) -> str | None:
        """The longest seated name that comes next, if one does."""
        start = self._at
        for name, end in list(self._names("name", True))[:1]:
            if name and folded(name) in self._folded_names():
                self._at = end
                return self.player(name)
        self._at = start
        return None

    def _name_ends(self, kind: str) -> bool:
        if self.done() or self.take(rf"{_NOTE}|(?:drew|rolled|by|cut|secretly){_END}|{_KEY}\s*="):
            return True
        if (word := self.take(_KEY)) and self._words.option:
            try:
                return bool(self._words.option(word[0].strip(), kind, self._deed))
            except InputError as fault:
                return fault.rule is not None  # It is an option, though a misplaced one.
        return False

    def player(self, typed: str) -> str:
        """The seated player that a typed name means."""
        known = self._words.players
        if known is None or typed == HOST:
            return typed
        for alike in (checks.composed, folded):
            found = {player for name, player in known if alike(name) == alike(typed)}
            if len(found) == 1:
                return found.pop()
            if found:
                meant = checks.listed(map(checks.CALLED.get(), sorted(found)), "or")
                raise InputError(f"{checks.show(typed)} could be {meant}.")
        return checks.seated(typed, tuple(dict.fromkeys(player for _, player in known)))

    def quoted(self) -> str | None:
        if not (found := self.take(_QUOTED)):
            return None
        if found[1] is not None:
            with contextlib.suppress(ValueError):
                return str(json.loads(f'"{found[1]}"', strict=False))
        return found[found.lastindex or 0]

    def _list(self, depth: int = 0) -> tuple[Any, ...] | None:
        if depth > _DEEPEST_LIST or not self.take(r"\["):
            return None
        items = []
        while not self.take(r"\]"):
            items.append(self._value(r"[^,\[\]]+", depth + 1))
            self.take(",")
        return tuple(items)

    def _value(self, word: str, depth: int = 0) -> Any:
        if (items := self._list(depth)) is not None:
            return items
        quoted = self.quoted()
        return BareWord(self.need(f"({word})")[1].strip()) if quoted is None else quoted

    def _pool(self, size: int) -> Pool:
        if (items := self._list()) is None:
            return as_pool(size)
        pool = _pool_of(items)
        if int(pool) != size:
            raise InputError(f"Those parts make a pool of {int(pool)}, not {size}.")
        return pool

    def _faces(self) -> Iterator[int | Die]:
        while True:
            if face := self.take(rf"({_NUMBER})(?=[\s,#]|$)"):
                yield int(face[1])
            elif die := self.take(rf"\[\s*({_NUMBER})\s+d({_NUMBER})"):
                yield Die(int(die[1]), sides=int(die[2]), label=self.quoted() or "")
                self.need(r"\]")
            elif not self.take(","):
                return

    def _option(self, kind: str) -> tuple[str, Any]:
        start = self._at
        key = self.need(rf"({_KEY})(?=[\s:=#]|$)")[1]
        if kind != "rule" and (kind not in USAGE or RESERVED.fullmatch(key)):
            self._at = start
            raise self.not_understood()
        option = None
        if self._words.option:
            try:
                option = self._words.option(key, kind, self._deed)
            except InputError as fault:
                raise self._with_usage(str(fault), fault.rule) from None
            key = f"{option.rule}.{option.name}" if "." in key else option.name
        if not self.take("[:=]") and self._is_bare(option):
            return key, True
        if option and option.names_player:
            if player := self.seated():
                return key, player
            if (names := self._list()) is not None:
                return key, tuple(self._player_or_text(str(name)) for name in names)
        return key, _meaning(self._value(r"[^\s#]+"), option)

    def _player_or_text(self, typed: str) -> str:
        """A name that is no player's is left for the option to accept or refuse."""
        with contextlib.suppress(InputError):
            return self.player(typed)
        return typed

    def _is_bare(self, option: Option | None) -> bool:
        """Whether the option just read has no value after it."""
        start = self._at
        bare: object
        if option is None:
            bare = self.done() or self.take(
                rf"{_NOTE}|(?:by|drew|rolled|cut|secretly){_END}|{_KEY}\s*[\s:=][-\d\s]*\d"
            )
        else:
            is_flag = option.annotation in (bool, bool | None)
            bare = is_flag and not self.take(rf"(?:{'|'.join(FLAGS)}|none){_END}")
        self._at = start
        return bool(bare)


def _pool_of(items: Sequence[object]) -> Pool:
    found = [re.fullmatch(rf"(\w+)\s+({_NUMBER})", str(item).lower()) for item in items]
    parts = {
        match[1]: int(match[2]) for match in found if match and match[1] in attrs.fields_dict(Pool)
    }
    if len(parts) < len(items):
        raise InputError("Give each part of a pool once, as in [reputation 1, skill 2].")
    return Pool(**parts)


def _meaning(typed: Any, option: Option | None) -> Any:
    """Read unquoted words as numbers, flags or text, whichever the option accepts."""
    readings = [_read(typed, way) for way in (literal, str.__str__, str.lower)]
    for reading in readings if option else ():
        with contextlib.suppress(InputError):
            return plain(option.read(reading))  # type: ignore[union-attr]
    return readings[0]


def _read(typed: Any, way: Callable[[str], object]) -> Any:
    if isinstance(typed, tuple):
        return tuple(_read(item, way) for item in typed)
    return way(typed) if isinstance(typed, BareWord) else typed


def write_name(player: str) -> str:
    bare = re.fullmatch(r"[^\W_]+", player) and not RESERVED.fullmatch(player)
    return player if bare else json.dumps(player, ensure_ascii=False)


def write_option(key: str, value: object, *, tight: bool = False) -> str:
    space = " " if type(value) is int and not tight else "="
    return f"{key}{space}{write_value(value)}"


def write_pool(pool: Pool) -> str:
    if int(pool) == pool.extra:
        return str(pool.extra)
    parts = (f"{part} {dice}" for part, dice in attrs.asdict(pool).items() if dice)
    return f"{int(pool)} [{', '.join(parts)}]"


def write_cut(cut: Cut) -> str:
    reasons = f" {json.dumps(cut.reasons, ensure_ascii=False)}" if cut.reasons else ""
    return f"cut {cut.dice}{reasons}" if cut.dice or reasons else ""


def write_face(face: object) -> str:
    if isinstance(face, Die):
        return f"[{face.face} d{face.sides} {json.dumps(face.label, ensure_ascii=False)}]"
    return str(face)
