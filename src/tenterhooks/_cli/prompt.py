"""``tenterhooks play``: reads lines, passes each to the chat interpreter, and keeps a save."""

from __future__ import annotations

import argparse
import contextlib
import copy
import re
import sys
from collections.abc import Iterator

from .._chat.commands import COMMANDS, deeds_of
from .._chat.parsing import with_luck_marked
from .._chat.reply import Reply
from .._chat.respond import interpret
from .._chat.speaker import Speaker
from .._chat.telling import what_is_real, what_waits
from .._odds.exact.budget import USUAL_BUDGET
from .._rules import discovery
from .._rules.discovery import Known
from .._rules.rules import as_rules
from .._table.table import Table
from ..errors import IllegalActionError, InputError, TenterhooksError
from . import flags, terminal
from .save_file import SaveFile

_ENDS = ("quit", "exit")
# These commands refer to what is on the screen, so they are unsafe if the game has changed since.
_REFERS_TO_SCREEN = r"\s*[/!]?(undo|choose|stand|\d+\s*$|\d+\s+(drew|rolled))"


def run(given: argparse.Namespace) -> int:
    file = (
        None
        if given.save is None
        else SaveFile(given.save, given.known, _trace if given.trace else None)
    )
    table = _opened(given, file)
    prompt, slipped = _Prompt(table, file, given.known), False
    players = ", ".join(table.players) or "nobody"
    terminal.say(f"Players: {players}. Rules: {table.rules}. Type help for the commands.")
    prompt.show_how_things_stand()
    for line in prompt.lines():
        first = "".join(line.lstrip("\ufeff").lower().split()[:1])
        if first in _ENDS:
            break
        if first and not prompt.obey(line):
            slipped = True
        if first == "help":
            print("quit | exit\n    Stop. The save, if any, is up to date.")
        sys.stdout.flush()
    # A person just retypes a refused line, but a script needs the exit status.
    return int(slipped and not sys.stdin.isatty())


def _trace(line: str) -> None:
    print(f"  [{line}]")


def _opened(given: argparse.Namespace, file: SaveFile | None) -> Table:
    rules = flags.rules(given)
    while file is None or (table := file.read()) is None:
        start = as_rules(rules).traced(_trace) if given.trace else rules
        table = Table(start, players=flags.players(given), seed=given.seed, real=given.real)
        if file is None or file.write(table):  # Otherwise another prompt has just made it.
            return table
    if rules not in (None, table.rules):
        raise InputError(
            f"{file.path} has other rules: {table.rules}. To go on with those, leave out the "
            "flags for rules. They can be changed at the prompt."
        )
    if not set(given.real) <= set(table.real):
        table.real = [*table.real, *given.real]
        if not file.write(table):
            return _opened(given, file)
    terminal.say(f"Going on from {file.path}, with its own players and seed.")
    return table


class _Prompt:
    def __init__(self, table: Table, file: SaveFile | None, known: Known) -> None:
        self._table, self._known = table, known
        self._file = file

    def lines(self) -> Iterator[str]:
        if not sys.stdin.isatty():
            yield from sys.stdin
            return
        with contextlib.suppress(ImportError):
            import readline

            readline.set_completer(self._complete)
            readline.set_completer_delims(" ")
            libedit = "libedit" in (readline.__doc__ or "")
            readline.parse_and_bind("bind ^I rl_complete" if libedit else "tab: complete")
        with contextlib.suppress(EOFError):
            while True:
                yield input("> ")

    def obey(self, line: str) -> bool:
        try:
            if "\ufffd" in line:
                raise InputError(f"This line is not UTF-8: {line.strip()}")
            reply = self._saved_reply(line)
        except TenterhooksError as error:
            terminal.complain(flags.in_flags(error))
            return False
        (print if reply.ok else terminal.complain)((reply.private or reply).text)
        return reply.ok

    def show_how_things_stand(self) -> None:
        speaker = self._speaker(self._table)
        terminal.say(*what_is_real(speaker, self._table.real, speaker.viewer))
        terminal.say(*what_waits(speaker, speaker.viewer))

    def _saved_reply(self, line: str) -> Reply:
        """Save before replying, so that nobody sees a result that a crash could take back."""
        if self._file is None:
            return interpret(self._speaker(self._table), line, for_authors=True)
        while True:
            if self._file.has_changed():
                seen = self._table.pending
                self._catch_up(self._file)
                was_asked = any(result.prompt for result in (seen, self._table.pending) if result)
                if was_asked or re.match(_REFERS_TO_SCREEN, with_luck_marked(line), re.IGNORECASE):
                    raise IllegalActionError("Nothing was done. Look again, then type it again.")
            draft = copy.copy(self._table)
            reply = interpret(self._speaker(draft), line, for_authors=True)
            if not reply.changed or self._file.write(draft):
                self._table = draft
                return reply

    def _catch_up(self, file: SaveFile) -> None:
        self._table = file.read() or self._table
        terminal.say(f"{file.path} was changed elsewhere, and play goes on from there.")
        status = interpret(self._speaker(self._table), "status")
        print((status.private or status).text)

    def _complete(self, typed: str, turn: int) -> str | None:
        import readline

        table, rules = self._table, self._table.rules
        words = [*COMMANDS, *_ENDS, *deeds_of(rules)]
        if readline.get_line_buffer()[: readline.get_begidx()].strip():
            words = [*table.players, *table.piles, *rules.deeds, "by", "cut", "drew", "rolled"]
            words += ["cards", "dice", "off"]
            words += [option.name for option in rules.call_options]
            words += [offer.name for offer in (table.pending.offers if table.pending else ())]
            if readline.get_line_buffer().lower().split()[0] == "rules":
                words = [
                    "on",
                    "off",
                    "fail_on",
                    *(found.name for found in discovery.installed(self._known)),
                ]
        fitting = sorted({word for word in words if word.lower().startswith(typed.lower())})
        return f"{fitting[turn]} " if turn < len(fitting) else None

    def _speaker(self, table: Table) -> Speaker:
        return Speaker(table, None, True, {}, self._known, USUAL_BUDGET)
