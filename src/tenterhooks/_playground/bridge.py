"""Answers the page's requests. This runs in Pyodide, inside a Web Worker.

The page holds all the state, and sends it with each request as JSON. So a worker can be stopped
and replaced at any moment without losing anything.
"""

from __future__ import annotations

import base64
import contextlib
import functools
import io
import json
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .._core.deed import Correction
from .._rules import discovery
from .._rules.catalogue import catalogue
from .._rules.declaration import class_declaration
from .._rules.order import add_compatible, is_compatible, with_dependencies
from .._rules.rule import build
from .._rules.rules import USUAL_FAIL_ON, Rules, presets
from .._table.access import last_change, latest_results, position_of, seed_of
from .._table.call import Call
from .._table.change import Change, moves_between
from .._table.table import Table
from .._view.viewer import HOST, Data
from ..errors import IllegalActionError, InputError, TenterhooksError
from . import editor, odds, play_panel, queries, real
from .queries import Query

_FIRST_PRESET = "dread"

# The table of the last request, by its save and the known rules, as a long game is slow to open.
_last_table: dict[object, Table] = {}


def handle(text: str, progress: odds.Progress) -> str:
    """Answer one request. An error is returned as data, with its editor line if it has one."""
    try:
        request = Request(json.loads(text))
        is_for_odds = request.given["action"] == "odds"
        answer = {"value": request.odds(progress) if is_for_odds else request.play()}
    except BaseException as error:  # The editor's code may raise anything, even SystemExit.
        answer = {"error": editor.described(error)}
    return json.dumps(answer)


class Request:
    """One request. Its ``action`` is ``odds``, or else the name of a method that gives a table."""

    def __init__(self, given: Data) -> None:
        self.given, self.settings = given, given["settings"]
        self._use(given["code"])
        self.reply: Data | None = None
        self.to_move: real.ToMove = given.get("toMove")
        self.is_new_game = False

    def _use(self, code: str) -> None:
        self.code = code
        self.own, self.printed = editor.run(code)
        # A rule in the editor takes the place of one of the site's with the same name.
        classes = [*map(pkgutil.resolve_name, self.given["targets"]), *self.own]
        self.known = tuple({_name(cls): cls for cls in classes}.values())

    def odds(self, progress: odds.Progress) -> Data:
        rules, players = self._rules(), self.settings["players"] or queries.PLAYERS
        offered = odds.offered(rules, players, self.given["about"])
        asked = Query(**self.given["query"]) if self.given["query"] else offered[0]
        found: Data = {
            "offered": [{"title": query.title, "query": query._asdict()} for query in offered],
            "asked": asked._asdict(),
            "countable": queries.countable(rules),
        }
        # If the reader's question has no answer under these rules, the usual one stands in for it.
        for query in dict.fromkeys([asked, offered[0]]):
            try:
                return found | odds.answer(query, self.given["policy"], rules, players, progress)
            except TenterhooksError as error:
                found.setdefault("fault", editor.described(error))
        return found

    def play(self) -> Data:
        # The trace is printed, so that it is in order with whatever the hooks print themselves.
        with contextlib.redirect_stdout(io.StringIO()) as output:
            table: Table = getattr(self, self.given["action"])()
        looking = self.given["looking"] if self.given["looking"] in (*table.players, HOST) else None
        has_failed = self.reply is not None and not self.reply["ok"]
        with contextlib.redirect_stdout(io.StringIO()):
            seen = play_panel.view(table, looking, self.to_move, whole_log=self.given["wholeLog"])
            message = self._message() if has_failed else None
            fault = editor.first_fault(table, message) if self.own or has_failed else None
        may_trace = looking == HOST or not seen["has_secrets"]
        entries, save, seed = _catalogue(self.known), table.to_json(), self.settings["seed"]
        _last_table.clear()
        _last_table[save, self.known] = table
        return {
            "save": save,
            "toMove": self.to_move if "cards" in table.real else None,
            "code": self.code,
            "settings": self.settings
            | {
                "rules": _without_defaults(table.rules, entries),
                "players": self._roster(table),
                "real": table.real,
            },
            "hasBegun": _has_begun(table),
            "looking": looking,
            "view": seen,
            "catalogue": {"entries": entries, "own": list(map(_name, self.own)), "games": _games()},
            "awaitsReset": _awaiting_reset(table),
            "seedWaits": bool(seed) and seed != seed_of(table),
            "rulesFile": _rules_file(table.rules),
            "trace": output.getvalue()[-editor.LONGEST_OUTPUT :] if may_trace else None,
            "outcome": {
                "reply": self.reply,
                "fault": fault,
                "printed": self.printed,
                "isNewGame": self.is_new_game,
            },
        }

    def start(self, rules: Rules | None = None) -> Table:
        table = Table(
            (self._rules() if rules is None else rules).traced(print),
            players=self.settings["players"],
            seed=self.settings["seed"] or None,
            real=self.settings.get("real", ()),
        )
        self.is_new_game, self.to_move = True, None
        return table

    def show(self) -> Table:
        save = self.given["save"]
        return _last_table.pop((save, self.known), None) or self._opened(save)

    def open_file(self) -> Table:
        """Open a save. If it needs the code of one of the site's examples, use that code."""
        self.settings, self.to_move = self.settings | {"players": [], "seed": ""}, None
        save = base64.b64decode(self.given["file"])
        try:
            return self._opened(save)
        except TenterhooksError:
            for code in self.given["examples"]:
                with contextlib.suppress(Exception):  # An example need not even run.
                    self._use(code)
                    return self._opened(save)
            raise

    def send(self) -> Table:
        table, given = self.show(), self.given
        was_real = "cards" in table.real
        self.reply, change = play_panel.send(
            table, self._message(), given["looking"], self.known, given["seen"]
        )
        if change and was_real:
            self.to_move = real.to_move(table, change)
        return table

    def enter(self) -> Table:
        table = self.show()
        real.enter(table, self.given["cameUp"], play_panel.viewer_for(table, self.given["looking"]))
        self.to_move = real.to_move(table, last_change(table))
        return table

    def set_real(self) -> Table:
        table = self.show()
        table.real = self.given["real"]
        return table

    def seat(self) -> Table:
        """Add a player (no ``old``), remove one (no ``new``), or rename one."""
        table, old, new = self.show(), self.given["old"], self.given["new"]
        if old and new:
            table.rename(old, new)
            return table
        table.leave(old) if old else table.join(new)
        if _has_begun(table):
            self._lay_out_after(last_change(table))
            return table
        # Set-up depends on who is playing.
        self.settings = self.settings | {"players": table.players}
        return self.start()

    def change_rules(self) -> Table:
        return self._with_rules(self.show(), self._rules())

    def run(self) -> Table:
        """Switch on the editor's rules. Go on with the game, if it fits them."""
        chosen = self._rules_data()
        options = {
            name: values
            for name, values in chosen["rules"].items()
            if name not in self.given["dropped"]
        }
        own: list[object] = []
        for cls in self.own:
            rule = _with_old_options(cls, chosen["rules"].get(_name(cls), {}))
            if is_compatible(rule, own):
                own.append(rule)
        own = with_dependencies(own, self.known)
        others = []
        for name in sorted(options.keys() - map(_name, self.own)):
            with contextlib.suppress(TenterhooksError):  # A link's code may have lost a rule.
                others.append(build(discovery.find(name, self.known), options[name]))
        # A rule that is left out for needing a later one is taken by the second pass.
        together = add_compatible(add_compatible(own, others), others)
        rules = Rules(*together, fail_on=chosen.get("fail_on", USUAL_FAIL_ON))
        try:
            table = self.show() if self.given["save"] else None
        except TenterhooksError:
            table = None
        return self.start(rules) if table is None else self._with_rules(table, rules)

    def _with_rules(self, table: Table, rules: Rules) -> Table:
        """Play on under other rules. A game that has not begun is set up again."""
        if not _has_begun(table):
            return self.start(rules)
        if rules != table.rules:
            if table.pending:
                raise IllegalActionError("The rules cannot change while a choice waits under Play.")
            table.change_rules(rules.traced(print))
            self._lay_out_after(last_change(table))
        return table

    def _lay_out_after(self, change: Change) -> None:
        """Show the whole layout if cards moved, as several such changes may go unseen."""
        if moves_between(change.before.piles, change.after.piles):
            self.to_move = None

    def _opened(self, save: str | bytes) -> Table:
        rules = Table.from_json(save, known=self.known).rules
        table = Table.from_json(save, rules=rules.traced(print), known=self.known)
        table.history_limit = None
        return table

    def _rules_data(self) -> Data:
        """The settings' rules are a preset's name, or what ``Rules.from_dict`` takes."""
        rules = self.settings["rules"]
        return Rules.preset(rules).to_dict() if isinstance(rules, str) else dict(rules)

    def _rules(self) -> Rules:
        return Rules.from_dict(self._rules_data(), known=self.known)

    def _message(self) -> str | Call:
        """A message is text, or else the name of one of ``Call``'s makers and its arguments."""
        message = self.given["message"]
        if isinstance(message, str):
            return message
        make: Callable[..., Call] = getattr(Call, message["kind"])
        return make(*message["arguments"], **message["fields"])

    def _roster(self, table: Table) -> list[str]:
        """List the players of the next game: those seated, and those who are out in their seats."""
        roster, before = list(table.players), list(self.settings["players"])
        places = {name: [*before, name].index(name) for name in position_of(table).turn.out}
        for player in sorted(places, key=places.__getitem__):
            roster.insert(places[player], player)
        return roster


def _name(cls: type) -> str:
    return class_declaration(cls).name


def _has_begun(table: Table) -> bool:
    """Say whether setting the game up again would lose anything. A new name would be kept."""
    return bool(table.pending) or any(
        not isinstance(result, Correction) or result.call.name != "rename"
        for result in latest_results(table)
    )


@functools.lru_cache(maxsize=1)
def _catalogue(known: tuple[type, ...]) -> list[Any]:
    return catalogue(known=known)


def _games() -> dict[str, str]:
    """Map each preset to the comment at the top of its file."""
    names = sorted(
        presets(), key=lambda name: (name != _FIRST_PRESET, not Rules.preset(name).order, name)
    )
    return {name: presets()[name].partition("\n")[0].lstrip("# ") for name in names}


def _with_old_options(cls: type, options: Mapping[str, object]) -> object:
    """Make a rule with each of its earlier options that the new code still accepts."""
    kept: Data = {}
    for name, value in options.items():
        with contextlib.suppress(InputError):
            build(cls, kept | {name: value})
            kept[name] = value
    return build(cls, kept)


def _without_defaults(rules: Rules, entries: Sequence[Data]) -> Data:
    """Give the rules with only their unusual options, so that an edited default takes effect."""
    data = rules.to_dict()
    usual = [
        (entry["name"], option["name"], option["default"])
        for entry in entries
        for option in entry["options"]
        if not option["required"]
    ]
    for rule, options in data["rules"].items():
        data["rules"][rule] = {
            key: value for key, value in options.items() if (rule, key, value) not in usual
        }
    return data


def _awaiting_reset(table: Table) -> list[str]:
    """List the rules that have had a change of set-up since the game began."""
    names: set[object] = set()
    for result in latest_results(table):
        if isinstance(result, Correction):
            changed = {event.value for event in result.events if event.kind == "awaits-reset"}
            names = set() if result.call.name == "reset" else names | changed
    return [name for name in table.rules.order if name in names]


def _rules_file(rules: Rules) -> str:
    """Write rules as TOML, whose strings, numbers and lists are spelt as in JSON."""
    data = rules.to_dict()
    lines = [f"fail_on = {data['fail_on']}", "", "[rules]"]
    for name, options in data["rules"].items():
        lines += ["", f"[rules.{name}]"]
        for key, value in options.items():
            lines.append(f"{_toml(key) if not key.isascii() else key} = {_toml(value)}")
    return "\n".join(lines) + "\n"


def _toml(value: object) -> str:
    if value is None or isinstance(value, list):
        return "{}" if value is None else f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
