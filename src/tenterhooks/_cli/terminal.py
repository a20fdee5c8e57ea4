"""Terminal input and output: encodings, error messages and a progress indicator."""

from __future__ import annotations

import codecs
import io
import json
import sys
import time
from collections.abc import Callable
from typing import Any, TextIO

from .. import _checks as checks

_PLAIN = str.maketrans({"♠": "s", "♥": "h", "♦": "d", "♣": "c", "█": "#", "±": "~"})


def _plainly(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_PLAIN)
    return text.encode("ascii", "backslashreplace").decode(), error.end


def prepare() -> None:
    """Where the terminal cannot print suits, print them as typed. A pipe is read as UTF-8."""
    codecs.register_error("tenterhooks", _plainly)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="tenterhooks")
    if isinstance(sys.stdin, io.TextIOWrapper):
        encoding = None if sys.stdin.isatty() else "utf-8"
        sys.stdin.reconfigure(encoding=encoding, errors="replace", newline=None)


def say(*lines: str, file: TextIO | None = None) -> None:
    for line in lines:
        print(checks.printable(line), file=file)


def as_json(data: object) -> str:
    """Write strict JSON, which has no infinity or NaN. Those become null."""
    return json.dumps(json.loads(json.dumps(data), parse_constant=lambda _: None), indent=2)


def complain(message: str) -> None:
    sys.stdout.flush()
    print("tenterhooks:", checks.printable(message.replace("\n", " ")), file=sys.stderr)


class Progress:
    """Shows on standard error how far some jobs have got, once they have taken long enough."""

    def __init__(self, doing: str, jobs: int, quiet_seconds: float = 0) -> None:
        self._doing = doing
        self._jobs = jobs
        self._begun = 0
        self._shown: int | None = None
        self._quiet_until = time.monotonic() + quiet_seconds

    def around(self, job: Callable[..., Any], **always: object) -> Callable[..., Any]:
        def run(*given: object, **named: object) -> Any:
            self._begun += 1
            return job(*given, **named, **always, progress=self._report)

        return run

    def _report(self, done: int, of: int) -> None:
        percent = 100 * ((self._begun - 1) * of + done) // (self._jobs * of)
        redraws = sys.stderr.isatty()
        step = percent if redraws else percent // 25
        if step != self._shown and time.monotonic() >= self._quiet_until:
            self._shown = step
            end = "\r" if redraws and percent < 100 else "\n"
            print(f"{self._doing}: {percent}%", end=end, file=sys.stderr, flush=True)
