"""Checks on the values that callers pass in, and helpers for wording errors."""

import contextvars
import operator
import re
import reprlib
import sys
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Set
from itertools import islice
from typing import Any, TypeVar

from . import _limits as limits
from ._player import Player
from .errors import InputError, InputTypeError

T = TypeVar("T")

_SLUG = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
# These reorder the text around them. Other format characters stay: emoji and Persian need them.
_BIDI_CONTROLS = frozenset(
    "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
)
_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 80


# What errors call each player. A chat sets this, because it may seat people by their ids.
CALLED: contextvars.ContextVar[Callable[[str], str]] = contextvars.ContextVar("called", default=str)


def show(value: object) -> str:
    """Quote a value for an error message: short, and on one line."""
    try:
        text = _brief.repr(value)
    except ValueError:  # Python will not print an int of thousands of digits.
        return "a huge number"
    return f'"{text[1:-1]}"' if isinstance(value, str) else text.replace("\n", " ")


def person(player: str) -> str:
    """Quote a player for an error message, as people call them."""
    return show(CALLED.get()(player))


def pile(name: str) -> str:
    """Quote a pile for an error message, with its owner as people call them."""
    return f'"{with_owner_called(name, CALLED.get())}"'


def with_owner_called(pile: str, called: Callable[[str], str]) -> str:
    """Put a display name in place of the player in a pile's name, such as ``hand:101``."""
    shared, colon, player = pile.partition(":")
    return f"{shared}:{called(player)}" if colon else shared


def listed(names: Iterable[str], last: str = "and") -> str:
    """Quote some names and join them as in a sentence."""
    *first, final = [show(name) for name in names] or ["none"]
    return f"{', '.join(first)} {last} {final}" if first else final


def nearest(name: str, known: Iterable[str]) -> str:
    """Suggest the known name that is closest to an unknown one, or else list them all."""
    import difflib

    known = sorted(known)
    if close := difflib.get_close_matches(name[: limits.NAME_LENGTH], known, n=1):
        return f"Did you mean {show(close[0])}?"
    return f"Choose from {listed(known, 'or')}." if known else "There are none."


def instance(value: object, kind: type[T], what: str, expected: str) -> T:
    if not isinstance(value, kind):
        raise InputTypeError(f"{what} must be {expected}, not {show(value)}.")
    return value


def plain_int(value: Any) -> Any:
    """Convert an integer of another library, such as NumPy, to an int. Leave anything else."""
    try:
        return value if isinstance(value, int) else operator.index(value)
    except TypeError:
        return value


def whole(value: object, what: str, low: int, high: int) -> int:
    """Return a value as a plain int within bounds. A bool, a float or text is refused."""
    if type(value) is int and low <= value <= high:
        return value
    if not isinstance(number := plain_int(value), int) or isinstance(number, bool):
        raise InputTypeError(f"{what} must be a whole number, not {show(value)}.")
    if not low <= number <= high:
        raise InputError(f"{what} must be from {low:,} to {high:,}, not {show(number)}.")
    return int(number)


def whole_field(frozen: object, field: str, what: str, low: int, high: int) -> None:
    """Check a field of a frozen object with ``whole``, and store it as a plain int."""
    object.__setattr__(frozen, field, whole(getattr(frozen, field), what, low, high))


def line(value: object, what: str, longest: int = limits.NAME_LENGTH) -> str:
    """Check that text is short, not blank, and safe to print on one line."""
    if type(value) is str and len(value) <= longest and value.isprintable() and value.strip():
        return value
    text = instance(value, str, what, "text")
    if len(text) > longest:
        raise InputError(f"{what} is over {longest} characters: {show(text)}.")
    if any(map(_is_control, text)):
        raise InputError(f"{what} has a control character: {show(text)}.")
    if is_blank(text):
        raise InputError(f"{what} is blank.")
    return str.__str__(text)


def label(value: object, what: str) -> str:
    """Check text as ``line`` does, but let a player stay a player."""
    text = line(value, what)
    return value if type(value) is Player else text


def is_blank(text: str) -> bool:
    return all(char.isspace() or unicodedata.category(char) == "Cf" for char in text)


def printable(text: str) -> str:
    """Escape control characters, so that the text cannot affect a terminal."""
    if text.isprintable():
        return text
    return "".join(ascii(char)[1:-1] if _is_control(char) else char for char in text)


def _is_control(char: str) -> bool:
    return unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or char in _BIDI_CONTROLS


def slug(value: object, what: str) -> str:
    """Check the name of a rule, pile, tag or offer."""
    text = instance(value, str, what, "text")
    if len(text) > limits.NAME_LENGTH or not _SLUG.fullmatch(text):
        raise InputError(f"{what} must be lower-case words joined by hyphens, not {show(text)}.")
    return text


def several(values: object, what: str, most: int) -> tuple[Any, ...]:
    """Return the items of a list or other iterable. Text, sets and mappings are refused."""
    # Tuples and lists are let through first, because the tests against abstract classes are slow.
    if not isinstance(values, tuple | list) and (
        isinstance(values, str | bytes | Set | Mapping) or not isinstance(values, Iterable)
    ):
        raise InputTypeError(f"{what} must be a list, not {show(values)}.")
    items = tuple(islice(values, most + 1))
    if len(items) > most:
        raise InputError(f"{what} must be a list of at most {most:,}.")
    return items


def small(value: T, what: str, deepest: int, most_items: int) -> T:
    """Refuse a value that is too deep or has too many parts, before anything walks through it."""
    level: list[Any] = [value]
    for _ in range(deepest):
        inner: list[Any] = []
        for part in level:
            if isinstance(part, dict | list | tuple | set | frozenset):
                inner += part.values() if isinstance(part, dict) else part
                if len(inner) > most_items:
                    raise InputError(f"{what} has too many parts.")
        if not inner:
            return value
        level, most_items = inner, most_items - len(inner)
    raise InputError(f"{what} is nested over {deepest} deep.")


def small_option(value: T) -> T:
    return small(value, "An option", limits.OPTION_DEPTH, limits.OPTION_ITEMS)


def seat_of(name: str, players: tuple[str, ...]) -> str | None:
    """Return a player's name as it is spelt at the table, or None if they are not seated."""
    if name in players:
        return players[players.index(name)]
    own = composed(name)
    return next((player for player in players if composed(player) == own), None)


def seated(player: object, players: tuple[str, ...]) -> str:
    """Return a player's name as it is spelt at the table. They must be seated."""
    name = instance(player, str, "A player", "a name")
    if (found := seat_of(name[: 4 * limits.NAME_LENGTH], players)) is not None:
        return found
    hint = nearest(name, map(CALLED.get(), players))
    raise InputError(f"No player is called {show(name)}. {hint}", player=name)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def composed(name: str) -> str:
    """Normalise accents, because keyboards differ on whether ``é`` is one character or two."""
    return unicodedata.normalize("NFC", name)


def normalised(name: str) -> str:
    """Reduce a name so that ``Ace_Redraw``, ``ace redraw`` and ``AceRedraw`` are equal."""
    return re.sub(r"[\s_-]", "", name).lower()


def without_direction_marks(text: str) -> str:
    """Remove the invisible marks that phones add around right-to-left text."""
    return text if text.isascii() else "".join(c for c in text if c not in _BIDI_CONTROLS)


def lazily(keyword: str) -> dict[str, Any]:
    """Make the argument that stops ``inspect`` from failing on a name that is only for typing."""
    if sys.version_info >= (3, 14):  # Before that, it does not evaluate annotations.
        import annotationlib

        return {keyword: annotationlib.Format.FORWARDREF}
    return {}
