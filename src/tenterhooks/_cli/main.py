"""The entry point of the ``tenterhooks`` command: its arguments, its errors and its exit status."""

from __future__ import annotations

import argparse
import contextlib
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from .._odds.exact.budget import USUAL_BUDGET
from .._odds.question import NAMED
from .._version import VERSION
from ..errors import TenterhooksError
from . import flags, odds, prompt, rules, terminal


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        terminal.complain(f"{message}. See {self.prog} --help.")
        raise SystemExit(2)


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="tenterhooks", description="Try out rules for the deck and the dice pool.")
    top.add_argument("--version", action="version", version=f"tenterhooks {VERSION}")
    commands = top.add_subparsers(required=True, metavar="{rules,odds,play}")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        # No abbreviations: a flag added later would take one away.
        made = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        made.add_argument(
            "--known",
            action="append",
            default=[],
            metavar="FILE.py|MODULE:CLASS",
            help="load rules that are not installed, so that they can be named",
        )
        made.set_defaults(command=made)
        return made

    listing = command("rules", "List the installed rules, with options and origin.")
    listing.set_defaults(run=rules.run)
    listing.add_argument("name", nargs="?", help="one rule, to show in full")
    listing.add_argument("--json", action="store_true", help="print JSON")

    asking = command("odds", "Print the deck's curves, the table of rolls, or the odds of a count.")
    asking.set_defaults(run=odds.run)
    add = asking.add_argument
    add("what", nargs="?", choices=odds.QUESTIONS, help="which odds (default: pulls)")
    add("name", nargs="?", help="which report, tag or pile")
    add("--pulls", type=int, metavar="N", help="how many pulls (default: 35, or no end)")
    add("--plan", action="append", metavar="CALLS", help='what to play, as in "pull; 3x roll 4 c1"')
    add("--repeat", action="store_const", const=True, help="play the plan until the game ends")
    add("--reaches", type=int, metavar="N", help="ask when the count gets this far")
    add("--save", metavar="FILE", help="go on from a saved game")
    add("--advise", action="store_const", const=True, help="weigh the choice that waits in --save")
    add("--dice", type=flags.span, metavar="N[-M]", help="the pools to roll (default: 0-6)")
    add("--cut", type=flags.span, metavar="N[-M]", help="the Cuts to roll at (default: 0-3)")
    add("--options", metavar="TEXT", help='options for each roll, as in "thorns 2"')
    add("--against", metavar="FILE|PRESET", help="rules to show alongside")
    add("--policy", choices=list(NAMED), help="when offers are taken (default: on-failure)")
    add("--simulate", type=int, metavar="GAMES", help="estimate by playing this many games")
    add("--budget", type=int, default=USUAL_BUDGET, metavar="N", help="allow larger exact odds")
    add("--json", action="store_true", help="print JSON")
    flags.add_table_flags(asking)

    playing = command("play", "Play at a prompt.")
    playing.set_defaults(run=prompt.run)
    playing.add_argument(
        "--save", metavar="FILE", help="go on from this file, and keep it up to date"
    )
    playing.add_argument(
        "--real",
        action="append",
        default=[],
        choices=("cards", "dice"),
        help="wait for real cards or real dice to be typed in; give it twice for both",
    )
    playing.add_argument(
        "--trace", action="store_true", help="print each hook call: the rule, the hook, its answer"
    )
    flags.add_table_flags(playing)
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    terminal.prepare()
    try:
        try:
            return _run(sys.argv[1:] if arguments is None else arguments)
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python would fail again when it flushes on exit, so send what is left nowhere.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # That only means that the reader has finished.
            terminal.complain(f"The output cannot be written: {error.strerror}.")
        return 1


def _run(arguments: Sequence[str]) -> int:
    # Only the subcommand's own parser can take a positional argument after a flag.
    command = parser().parse_known_args(arguments)[0].command
    words = list(arguments)
    words.remove(command.prog.split()[-1])
    given = command.parse_intermixed_args(words)
    try:
        # With --json, whatever a rule prints goes to standard error, and only the data is output.
        given.output = sys.stdout
        with contextlib.redirect_stdout(sys.stderr if getattr(given, "json", 0) else sys.stdout):
            given.known = flags.known(given.known)
            status: int = given.run(given)
    except TenterhooksError as error:
        terminal.complain(flags.in_flags(error))
        return 1
    return status
