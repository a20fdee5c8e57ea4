"""The playground's Python side, which runs in Pyodide inside a Web Worker.

The page holds all the state, and sends it with each request as JSON. So a worker can be stopped
and replaced at any moment without losing anything. This uses only Tenterhooks' public names.
"""

import contextlib
import copy
import functools
import io
import json
import linecache
import pkgutil
import sys
import traceback
import types
from collections.abc import Callable, Iterator
from typing import Any

import tenterhooks as th

Data = dict[str, Any]
Progress = Callable[[float, bool], object]

EDITOR = "my_rules"
PULLS, POOLS, CUTS = 35, range(7), range(4)
# A smaller budget than usual, because Python is a few times slower in a browser.
BUDGET, GAMES = 6_000, 1_000
HISTORY = 200
LONGEST_OUTPUT = 50_000


def handle(request: str, progress: Progress) -> str:
    """Answer one request. An error is returned as data, with its editor line if it has one."""
    given = json.loads(request)
    try:
        own, given["printed"] = _editor_rules(given["code"])
        known = [*_site_rules(tuple(given["targets"])), *own]
        # A rule in the editor takes the place of one of the site's with the same name.
        given["known"] = list({_entry(cls)["name"]: cls for cls in known}.values())
        answer = {"value": ACTIONS[given["action"]](given, progress)}
    except BaseException as error:  # The editor's code may raise anything, even SystemExit.
        answer = {"error": _described(error)}
    return json.dumps(answer)


@functools.cache
def _site_rules(targets: tuple[str, ...]) -> list[type]:
    return [pkgutil.resolve_name(target) for target in targets]


@functools.lru_cache(maxsize=1)
def _editor_rules(code: str) -> tuple[list[type], str]:
    """Run the editor's code as a module. Return the rules that it defines, and what it printed."""
    module = sys.modules[EDITOR] = types.ModuleType(EDITOR)
    linecache.cache[EDITOR] = (len(code), None, code.splitlines(keepends=True), EDITOR)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(compile(code, EDITOR, "exec"), vars(module))
    classes = (it for it in vars(module).values() if isinstance(it, type))
    return [cls for cls in classes if cls.__module__ == EDITOR and _entry(cls)], _shown(output)


def _shown(output: io.StringIO) -> str:
    return output.getvalue()[-LONGEST_OUTPUT:]


@functools.lru_cache(maxsize=256)
def _entry(cls: type) -> Any:
    """Return a class's entry in the catalogue, or None if it is not a rule."""
    try:
        return next(it for it in th.catalogue(known=[cls]) if it["origin"] == cls.__module__)
    except th.InputTypeError:
        return None


def _described(error: BaseException) -> Data:
    line, cause = None, error
    while True:
        frames = traceback.extract_tb(cause.__traceback__)
        line = next((it.lineno for it in reversed(frames) if it.filename == EDITOR), line)
        if isinstance(cause, SyntaxError) and cause.filename == EDITOR:
            line = cause.lineno
        if cause.__cause__ is None:
            break
        cause = cause.__cause__
    if isinstance(error, th.TenterhooksError):
        return {"message": str(error), "line": line, "rule": error.rule}
    text = error.msg if isinstance(error, SyntaxError) else error
    return {"message": f"{type(error).__name__}: {text}", "line": line, "rule": None}


def catalogue(given: Data, progress: Progress) -> Data:
    entries = th.catalogue(known=given["known"])
    own = [entry["name"] for entry in entries if entry["origin"] == EDITOR]
    standard = th.Rules.standard().to_dict()
    return {"entries": entries, "own": own, "standard": standard, "printed": given["printed"]}


def play(given: Data, progress: Progress) -> Data:
    """Open or start a game, apply any new settings or message, and describe the result."""
    # The trace is printed, so that it is in order with whatever the hooks print themselves.
    with contextlib.redirect_stdout(io.StringIO()) as output:
        table, reply = _table(given, functools.partial(print, file=output)), None
        before = copy.copy(table)
        if message := given.get("message"):
            reply = th.respond(table, _call(message), host=True, known=given["known"])
    trace = _shown(output)
    # respond and screen hide a broken rule's error from players, but its author needs to see it.
    has_failed = reply is not None and not reply.ok
    fault = _first_fault(before if has_failed else table, message if has_failed else None)
    return {
        "save": table.to_json(),
        "screen": th.screen(table, host=True),
        "reply": reply and _reply_data(reply.private or reply),
        "fault": fault,
        "trace": trace,
        "file": _rules_file(table.rules),
    }


def _reply_data(reply: th.Reply) -> Data:
    # The page draws a result itself, but not the real cards that the host is told to move.
    is_result = reply.result is not None and "\n  Move " not in reply.text
    return {"ok": reply.ok, "text": reply.text, "changed": reply.changed, "isResult": is_result}


def _table(given: Data, trace: Callable[[str], object]) -> th.Table:
    known, save, settings = given["known"], given.get("save"), given.get("settings")
    if save is None:
        rules = th.Rules.from_dict(given["settings"]["rules"], known=known).traced(trace)
        players, seed = given["settings"]["players"], given["settings"]["seed"] or None
        return th.Table(rules, players=players, seed=seed, history_limit=HISTORY)
    rules = th.Table.from_json(save, known=known).rules
    table = th.Table.from_json(save, rules=rules.traced(trace), known=known)
    if settings is not None:
        rules = th.Rules.from_dict(settings["rules"], known=known)
        while table.pending:  # The same card will come again, under the new rules.
            table.undo()
        if rules != table.rules:
            table.change_rules(rules.traced(trace))
        for player in set(given["leaving"]) & set(table.players):
            table.leave(player)
        for player in given["joining"]:
            if player not in table.players:
                table.join(player)
    return table


def _call(message: str | Data) -> str | th.Call:
    """A message is text, or else the name of a form with the values of its fields."""
    if isinstance(message, str):
        return message
    form, fields = message["form"], message["fields"]
    if form in ("pull", "roll"):
        call: th.Call = getattr(th.Call, form)(**fields)
        return call
    return th.Call.deed(form.removeprefix("do "), **fields)


def _first_fault(table: th.Table, message: str | Data | None) -> Data | None:
    """Try the next moves on copies of the table, and describe the first error in a hook."""
    for move in _next_moves(table, message):
        try:
            move(copy.copy(table))
        except th.HookError as error:
            return _described(error)
        except th.TenterhooksError:
            continue
    return None


def _next_moves(table: th.Table, message: Any) -> Iterator[Callable[[th.Table], object]]:
    if message:
        yield lambda it: it.play(_call(message))
    if table.pending:
        yield th.Table.stand
        yield from (functools.partial(th.Table.choose, offer=it) for it in table.pending.offers)
    yield th.Table.pull
    yield lambda it: [copy.copy(it).do(deed) for deed in it.open_deeds()]
    yield lambda it: it.roll(3, player=it.next_player)


def _rules_file(rules: th.Rules) -> str:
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


def odds(given: Data, progress: Progress) -> Data:
    """Work out the deck's curves and the table of rolls, exactly if possible."""
    settings = given["settings"]
    rules = th.Rules.from_dict(settings["rules"], known=given["known"])
    asked: Data = {"rules": rules, "players": settings["players"]}
    estimate: Data = {"games": GAMES, "seed": 0}
    answer: Data = {"rules": str(rules), "rolls": [], "refusal": None, "games": GAMES}

    def report(start: float, share: float) -> Callable[[int, int], object]:
        return lambda done, of: progress(start + share * done / of, bool(answer["refusal"]))

    try:
        try:
            deck = th.pull_odds(PULLS, budget=BUDGET, progress=report(0, 0.1), **asked)
        except th.OddsError as error:
            answer["refusal"] = str(error).partition(" Use simulate")[0]
            deck = th.simulate_pulls(PULLS, progress=report(0.1, 0.4), **asked, **estimate)
        answer["deck"] = deck.to_dict() | {"estimate": deck.games is not None}
    except th.RefusedError:
        answer["deck"] = None

    asked["player"], is_exact = settings["players"][0], True
    for pool in POOLS:
        for cut in CUTS:
            progress(0.5 + 0.5 * len(answer["rolls"]) / len(POOLS) / len(CUTS), not is_exact)
            cell: Data = {"pool": pool, "cut": cut}
            try:
                try:
                    roll = th.roll_odds(pool, cut=cut, budget=BUDGET, **asked) if is_exact else None
                except th.OddsError as error:
                    # A larger pool would be refused too, so no more time is spent on trying.
                    answer["refusal"] = str(error).partition(" Use simulate")[0]
                    roll, is_exact = None, False
                roll = roll or th.simulate_rolls(pool, cut=cut, **asked, **estimate)
                cell |= roll.to_dict() | {"estimate": not is_exact}
            except (th.IllegalActionError, th.OddsError):
                cell["impossible"] = True
            answer["rolls"].append(cell)
    return answer


ACTIONS = {"catalogue": catalogue, "play": play, "odds": odds}
