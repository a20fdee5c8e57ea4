"""``Reply`` and ``Button``, and the escaping that keeps people's text inert in Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import attrs

from .. import _checks as checks
from .._core.deed import Deed
from .._core.pull import Pull
from .._core.roll import Roll
from ..data import ButtonKind, EventData

# These are Discord's limits.
LONGEST_LABEL, LONGEST_PAGE = 80, 2_000

_SHORTEST_PAGE = 20
_GAP = "\N{ZERO WIDTH SPACE}"
_FENCE = "```"


def _label(text: str) -> str:
    text = checks.printable(text)
    return text if len(text) <= LONGEST_LABEL else f"{text[: LONGEST_LABEL - 1]}…"


@attrs.frozen
class Button:
    """Something to press. To press it, pass its message to :func:`respond`."""

    #: Plain text to show on it, of up to 80 characters.
    label: str = attrs.field(converter=_label)
    #: What to send: up to 100 ASCII characters. Unless it is Join, it works only until the
    #: table next changes.
    message: str
    #: ``"choose"``, ``"stand"``, ``"deed"``, ``"pull"``, ``"join"`` or ``"undo"``.
    kind: ButtonKind
    #: The player that it is for, or ``None`` for anyone. The host may press it for them.
    player: str | None = None
    #: The name of its deed or offer, or ``None`` if it has neither.
    name: str | None = None


class Columns(str):
    """Lines that must stay aligned, so Markdown shows them as code."""


class _Line(NamedTuple):
    text: str
    is_code: bool


@attrs.frozen(kw_only=True)
class Reply:
    """What :func:`respond` says. All of it but :attr:`private` and :attr:`result` is public."""

    #: Plain text, of one line or several.
    text: str
    #: The same for CommonMark or Discord. No name, note or label in it acts as markup or a mention.
    markdown: str
    #: Whether the message was understood and allowed.
    ok: bool
    #: Whether the table changed, and so needs saving.
    changed: bool
    #: The choices that are open, or the deeds that were asked for.
    buttons: tuple[Button, ...]
    #: The cards that have changed piles, as :ref:`data <event-kinds>` like ``moved`` events.
    moves: tuple[EventData, ...] = attrs.field(hash=False)
    #: The pull, roll or deed that was made or answered, or ``None``. It holds every secret.
    result: Pull | Roll | Deed | None
    #: The reply as the sender alone may see it, or ``None`` if that is no different.
    private: Reply | None = None
    _lines: tuple[_Line, ...] = attrs.field(repr=False)

    def pages(self, length: int = LONGEST_PAGE) -> list[str]:
        """Split :attr:`markdown` into messages of at most this length, each well formed."""
        length = checks.whole(length, "A page's length", _SHORTEST_PAGE, 10**9)
        pages: list[list[_Line]] = [[]]
        for piece in (piece for line in self._lines for piece in _wrapped(line, length)):
            if len(_markdown([*pages[-1], piece])) > length:
                pages.append([])
            pages[-1].append(piece)
        return list(map(_markdown, pages))

    def __str__(self) -> str:
        return self.text


def make_reply(blocks: Sequence[str], **fields: Any) -> Reply:
    lines = tuple(
        _Line(checks.printable(text), isinstance(block, Columns))
        for block in blocks
        for text in (block.split("\n") if isinstance(block, Columns) else [block])
    )
    text = "\n".join(line.text for line in lines)
    return Reply(text=text, markdown=_markdown(lines), lines=lines, **fields)


def _wrapped(line: _Line, length: int) -> Iterator[_Line]:
    """Break a line into pieces that each fit on a page. It is broken before it is escaped."""
    text, is_code = line
    while len(_markdown([_Line(text, is_code)])) > length:
        end = min(len(text), length)
        while (over := len(_markdown([_Line(text[:end], is_code)])) - length) > 0:
            end -= max(over // 4, 1)
        end = text.rfind(" ", end // 2, end) + 1 or end
        yield _Line(text[:end], is_code)
        text = text[end:]
    yield _Line(text, is_code)


def _markdown(lines: Sequence[_Line]) -> str:
    parts = []
    for is_code, run in groupby(lines, key=lambda line: line.is_code):
        if is_code:
            parts += [_FENCE, *(_inert(line.text).replace("`", f"`{_GAP}") for line in run), _FENCE]
        else:
            parts += [f"{_escaped(line.text)}  " for line in run]
    return "\n".join(parts).rstrip()


def _inert(text: str) -> str:
    """Break up mentions and bare links. A backslash does not stop them, nor does a code block."""
    return re.sub(r"@|<(?=[#:/a-z])|:(?=//)|(?<=\w)\.(?=[^\W\d]{2})", rf"\g<0>{_GAP}", text)


def without_gaps(text: str) -> str:
    """Undo ``_inert``, for text that someone has copied from a reply."""
    return re.sub(f"(?<=[@<:.`]){_GAP}", "", text)


def _escaped(line: str) -> str:
    line = re.sub(r"[\\`*_~|\[\]<>#&]", r"\\\g<0>", _inert(line.strip()))
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", line)  # It would begin a list or a heading.
