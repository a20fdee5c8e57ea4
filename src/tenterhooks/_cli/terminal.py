"""Writing to whatever terminal there is."""

from __future__ import annotations

import codecs
import io
import sys

_PLAIN = str.maketrans({"♠": "s", "♥": "h", "♦": "d", "♣": "c", "█": "#", "±": "~"})


def _plainly(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_PLAIN)
    return text.encode("ascii", "backslashreplace").decode(), error.end


def prepare() -> None:
    """Where suits cannot be printed, print them as they can be typed."""
    codecs.register_error("tenterhooks", _plainly)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="tenterhooks")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")


def complain(message: str) -> None:
    sys.stdout.flush()
    print("tenterhooks:", " ".join(message.splitlines()), file=sys.stderr)


class Progress:
    """How far a number of simulations have got, on standard error."""

    def __init__(self, simulations: int) -> None:
        self._simulations = simulations
        self._finished = 0
        self._shown = -1

    def __call__(self, done: int, games: int) -> None:
        percent = 100 * (self._finished * games + done) // (self._simulations * games)
        self._finished += done == games
        redraws = sys.stderr.isatty()
        if (step := percent if redraws else percent // 25) != self._shown:
            self._shown = step
            end = "\r" if redraws and percent < 100 else "\n"
            print(f"Simulating: {percent}%", end=end, file=sys.stderr, flush=True)
