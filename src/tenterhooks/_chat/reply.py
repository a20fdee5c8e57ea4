"""What a message is answered with, as plain text and as Markdown."""

from __future__ import annotations

import re
from collections.abc import Sequence

import attrs

from .. import _checks as checks

_GAP = "\N{ZERO WIDTH SPACE}"


@attrs.frozen
class Button:
    """Something to press. Pressing it is sending its message."""

    #: Plain text to show on it.
    label: str
    #: What to pass to :func:`respond`. For a choice it is short, ASCII, and good for one wait.
    message: str


@attrs.frozen(kw_only=True)
class Reply:
    """What :func:`respond` says."""

    #: Plain text, of one line or several.
    text: str
    #: The same for CommonMark or Discord. No name, note or label in it comes alive.
    markdown: str
    #: Whether the message was understood and allowed.
    ok: bool
    #: Whether the table changed, and so wants saving.
    changed: bool
    #: The choices that are open.
    buttons: tuple[Button, ...]

    def __str__(self) -> str:
        return self.text


class Columns(str):
    """Lines that must stay aligned."""


def reply(blocks: Sequence[str], buttons: Sequence[Button], *, ok: bool, changed: bool) -> Reply:
    lines = [
        list(map(checks.printable, block.split("\n") if isinstance(block, Columns) else [block]))
        for block in blocks
    ]
    marked = (
        _fenced(own) if isinstance(block, Columns) else f"{_escaped(own[0])}  "
        for block, own in zip(blocks, lines, strict=True)
    )
    return Reply(
        text="\n".join(line for own in lines for line in own),
        markdown="\n".join(marked).rstrip(),
        ok=ok,
        changed=changed,
        buttons=tuple(buttons),
    )


def _inert(text: str) -> str:
    """Mentions and bare links heed no backslash, and Discord sees mentions even in code."""
    return re.sub(r"@|<(?=[#:/a-z])|:(?=//)|(?<=\w)\.(?=[^\W\d]{2})", rf"\g<0>{_GAP}", text)


def _escaped(line: str) -> str:
    line = re.sub(r"[\\`*_~|\[\]<>#&]", r"\\\g<0>", _inert(line.strip()))
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", line)  # It would begin a list or a heading.


def _fenced(lines: list[str]) -> str:
    return "\n".join(["```", *(_inert(line).replace("`", f"`{_GAP}") for line in lines), "```"])
