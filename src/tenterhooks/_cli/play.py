"""``tenterhooks play``."""

from __future__ import annotations

import argparse
import cmd
import copy
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .._core import checks
from .._core.errors import InputError, TenterhooksError
from .._odds.exact import pull_odds, roll_odds
from .._table.table import Table
from . import flags, save_file, terminal

_ROLL = r"(?P<pool>\d{1,9})(?: cut (?P<cut>\d{1,9}))?(?: by (?P<player>.+?))?"
_DREW = r"(?: ?\bdrew (?P<drew>.+))?"
_ROLLED = r"(?: ?\brolled (?P<rolled>\d{1,9}(?:[ ,]+\d{1,9})*))?"


def run(given: argparse.Namespace) -> int:
    path = None if given.save is None else Path(given.save)
    rules = flags.rules(given)
    table = path and save_file.read(path, rules)
    if table:
        print(f"Going on from {path}, with its own players and seed.")
    table = table or flags.table(given, rules)
    if path is not None:
        save_file.write(path, table)
    print(f"Players: {', '.join(table.players)}. Rules: {table.rules}. Type help for the commands.")
    prompt = Prompt(table, path)
    if table.pending:
        prompt.show(table.pending)
    prompt.cmdloop()
    # At a keyboard a slip is just retyped, but a script should hear of it.
    return int(prompt.slipped and not sys.stdin.isatty())


def _command(usage: str, pattern: str = "") -> Callable[[Callable[..., None]], Any]:
    """A command whose words must fit a pattern. Its named groups are the method's arguments."""

    def decorate(method: Callable[..., None]) -> Callable[[Prompt, str], None]:
        def command(self: Prompt, words: str) -> None:
            found = re.fullmatch(pattern, words, re.IGNORECASE)
            if found is None:
                raise InputError(f"That is not understood. Type: {usage}")
            method(
                self, **{key: _read(key, text) for key, text in found.groupdict().items() if text}
            )

        command.__doc__ = f"{usage:48}{method.__doc__}"
        return command

    return decorate


def _read(key: str, text: str) -> object:
    if key == "rolled":
        return list(map(int, re.findall(r"\d+", text)))
    return int(text) if key in ("pool", "cut", "pulls") else text


class Prompt(cmd.Cmd):
    def __init__(self, table: Table, path: Path | None) -> None:
        super().__init__()
        self.prompt = "> " if sys.stdin.isatty() else ""
        self.slipped = False
        self._table = table
        self._path = path

    @_command("pull [PLAYER] [drew CARD]", rf"(?P<player>.*?){_DREW}")
    def do_pull(self, **given: Any) -> None:
        """Pull a card."""
        self.show(self._table.pull(**given))

    @_command("roll N [cut N] [by PLAYER] [rolled FACES]", _ROLL + _ROLLED)
    def do_roll(self, **given: Any) -> None:
        """Roll a pool."""
        self.show(self._table.roll(**given))

    @_command("choose [OFFER] [drew CARD] [rolled FACES]", rf"(?P<offer>\S*?){_DREW}{_ROLLED}")
    def do_choose(self, offer: str = "1", **given: Any) -> None:
        """Take an offer, by number or name; by default the first."""
        waiting = self._table.pending
        ids = {str(n): each.id for n, each in enumerate(waiting.offers if waiting else (), 1)}
        self.show(self._table.choose(ids.get(offer, offer), **given))

    @_command("stand")
    def do_stand(self) -> None:
        """Decline every offer."""
        self.show(self._table.stand())

    @_command(
        "odds [PULLS] | odds roll N [cut N] [by PLAYER]", rf"(?P<pulls>\d{{0,9}})|roll {_ROLL}"
    )
    def do_odds(self, pulls: int | None = None, **roll: Any) -> None:
        """Exact odds from here."""
        waiting = self._table.pending
        if roll or (pulls is None and waiting and waiting._kind == "roll"):
            print(roll_odds(table=self._table, **roll))
        else:
            print(pull_odds(5 if pulls is None else pulls, table=self._table))

    @_command("undo")
    def do_undo(self) -> None:
        """Take back the last command that changed the game."""
        self._table.undo()
        self.show(self._table.pending or "Undone.")

    @_command("piles")
    def do_piles(self) -> None:
        """Show where the cards are."""
        for name, pile in self._table.piles.items():
            print(f"{name} ({len(pile)}): {pile}".rstrip())

    @_command("join PLAYER", "(?P<player>.+)")
    def do_join(self, player: str) -> None:
        """Seat a player."""
        self._table.join(player)
        self.show(f"{player} joins.")

    @_command("leave PLAYER", "(?P<player>.+)")
    def do_leave(self, player: str) -> None:
        """Unseat a player."""
        self.show("; ".join([f"{player} leaves", *map(str, self._table.leave(player))]) + ".")

    def do_help(self, words: str) -> None:
        """help                                            Show this list."""
        for name, command in vars(Prompt).items():
            if name.startswith("do_"):
                print(command.__doc__)

    def do_quit(self, words: str) -> bool:
        """quit                                            Stop. The save, if any, is up to date."""
        return True

    def show(self, result: Any) -> None:
        # Saved first, so that nobody sees a result that a crash could take back.
        if self._path is not None:
            save_file.write(self._path, self._table)
        print(result)
        for number, offer in enumerate(getattr(result, "offers", ()), 1):
            print(f"  choose {number}: {offer.label}")
        if getattr(result, "offers", ()):
            print("  stand")

    def onecmd(self, line: str) -> bool:
        if line == "EOF":
            return True
        name, _, words = " ".join(line.lstrip("\ufeff").split()).partition(" ")
        known = [key.removeprefix("do_") for key in vars(Prompt) if key.startswith("do_")]
        before = copy.copy(self._table)
        try:
            if name.lower() in known:
                return bool(getattr(self, f"do_{name.lower()}")(words))
            if name:
                raise InputError(
                    f"No command is called {checks.show(name)}. {checks.nearest(name, known)}"
                )
        except TenterhooksError as error:
            # The command may have played and then failed to save.
            self._table, self.slipped = before, True
            terminal.complain(str(error))
        return False
