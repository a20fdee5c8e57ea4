"""The commands. Each takes the speaker and the words after its name, and returns what to say."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import attrs

from .. import _checks as checks
from .._core.deed import Deed
from .._core.pull import Pull
from .._core.roll import Roll
from .._errors import IllegalActionError, InputError, StaleOfferError
from .._rules import discovery
from .._rules.declaration import Option, class_declaration, declaration
from .._rules.discovery import Known
from .._rules.rules import Rules, switched
from .._table import call as calls
from .._table.call import Call
from .._table.notation import USAGE, Reader, Vocabulary, folded
from .._table.results import describe, pile_name, spaced
from ..data import CounterData
from .reply import Button, Columns
from .speaker import Speaker

Trace = Callable[[Speaker, str], list[str]]

_USUAL_HISTORY, _MOST_HISTORY = 10, 50
_USUAL_ODDS, _USUAL_ADVICE = 5, 10


class Command(NamedTuple):
    usage: str
    summary: str
    for_host: bool
    run: Trace


COMMANDS: dict[str, Command] = {}


def _command(usage: str, summary: str, *, for_host: bool = False) -> Callable[[Trace], Trace]:
    def declare(run: Trace) -> Trace:
        COMMANDS[usage.split()[0]] = Command(usage, summary, for_host, run)
        return run

    return declare


def _reader(speaker: Speaker, command: str, words: str) -> Reader:
    return Reader(words, speaker.words(), COMMANDS[command].usage)


def _the_rest(reader: Reader) -> str | None:
    """Any note, which is all that may be left."""
    note: str | None = reader.clauses({"kind": "nothing"}).get("note")
    return note


def _number(reader: Reader, usual: int) -> int:
    found = reader.take(r"\d{1,9}(?!\S)")
    _the_rest(reader)
    return int(found[0]) if found else usual


def shown(speaker: Speaker, result: Pull | Roll | Deed) -> list[str]:
    lines = [describe(result, speaker.name)]
    if result.pending:
        lines += [f"  choose {at}: {offer.label}" for at, offer in enumerate(result.offers, 1)]
        lines += ["  stand", speaker.awaited()]
    return lines


def _acting(verb: str) -> Trace:
    def act(speaker: Speaker, words: str) -> list[str]:
        call = calls.read(f"{verb} {words}", speaker.words())
        if calls.has_real_luck(call):
            speaker.must_be_host("type in real cards and dice")
        call = attrs.evolve(call, player=speaker.acting_as(call.player))
        return shown(speaker, speaker.table.play(call))

    return act


_command(USAGE["pull"], "Pull a card.")(_acting("pull"))
_command(USAGE["roll"], "Roll a pool. 4d6 c2 will do.")(_acting("roll"))
_command(USAGE["deed"], "Do a deed.")(_acting("do"))


def _check_no_note(note: str | None) -> None:
    if note is not None:
        raise InputError("A choice takes no note. A note goes with the pull or the roll.")


@contextlib.contextmanager
def _while_open() -> Iterator[None]:
    try:
        yield
    except StaleOfferError:
        raise StaleOfferError("That choice is not open now.") from None


@_command("choose [OFFER] [drew CARD] [rolled FACES]", "Take an offer. Its number alone will do.")
def _choose(speaker: Speaker, words: str) -> list[str]:
    reader = _reader(speaker, "choose", words)
    named = reader.take(r"(?!(?:drew|rolled)\b)([\w-]+)")
    parts = reader.clauses({"kind": "choice"})
    _check_no_note(parts.get("note"))
    if real := {key: parts[key] for key in ("drew", "rolled") if key in parts}:
        speaker.must_be_host("type in real cards and dice")
    by, waiting = speaker.answering_as(), speaker.table.pending
    offers = waiting.offers if waiting else ()
    ids = {str(at): offer.id for at, offer in enumerate(offers, 1)}
    own = next((offer.id for offer in offers if by is None or offer.player in (by, None)), "1")
    choice = named[1].lower() if named else own
    with _while_open():
        return shown(speaker, speaker.table.choose(ids.get(choice, choice), by=by, **real))


@_command("stand", "Decline every offer.")
def _stand(speaker: Speaker, words: str) -> list[str]:
    reader = _reader(speaker, "stand", words)
    wait = reader.take(r"([0-9a-f]{16})")
    _check_no_note(_the_rest(reader))
    with _while_open():
        result = speaker.table.stand(wait and wait[1].lower(), by=speaker.answering_as())
    return shown(speaker, result)


@_command("deeds [PLAYER]", "List the deeds that are open.")
def _deeds(speaker: Speaker, words: str) -> list[str]:
    named = _reader(speaker, "deeds", words).after_name({"kind": "name"}, needed=False)
    player = speaker.acting_as(named.get("player"))
    deeds = speaker.table.open_deeds(player)
    for deed in deeds:
        call = Call.deed(deed.name, player=None if player == speaker.seat else player)
        speaker.extra_buttons.append(Button(deed.label, str(call)))
    return [f"do {deed.name}: {deed.label}" for deed in deeds] or ["No deed is open."]


@_command("join [PLAYER]", "Sit down, or seat a player.")
def _join(speaker: Speaker, words: str) -> list[str]:
    reader = _reader(speaker, "join", words)
    quoted = reader.quoted()
    typed = quoted if quoted is not None and reader.done() else " ".join(words.split())
    player = speaker.by
    if player is None and not typed:
        raise InputError(f"Say who. Type: {COMMANDS['join'].usage}")
    own = () if player is None else (player, speaker.name(player))
    # A host may seat both "Ann" and "ann", so only a player's own name matches in any case.
    if player is None or not (not typed or typed in own or _is_own(speaker, typed, own)):
        speaker.must_be_host("seat another player")
        ids = [id for id, name in speaker.names.items() if folded(str(name)) == folded(typed)]
        ids = [id for id in ids if id not in speaker.table.players] or ids
        player = ids[0] if len(ids) == 1 else typed
    if checks.seat_of(player, speaker.table.players) is not None:
        raise IllegalActionError(f"{speaker.name(player)} is at the table already.")
    speaker.table.join(player)
    return [f"{speaker.name(player)} joins."]


def _is_own(speaker: Speaker, typed: str, own: tuple[str, ...]) -> bool:
    return not speaker.is_host and folded(typed) in map(folded, own)


@_command("leave [PLAYER]", "Leave, or unseat a player.")
def _leave(speaker: Speaker, words: str) -> list[str]:
    named = _reader(speaker, "leave", words).after_name({"kind": "name"}, needed=False)
    if (player := speaker.acting_as(named.get("player"))) is None:
        raise InputError(f"Say who. Type: {COMMANDS['leave'].usage}")
    moves = [f"; moved {spaced(e.cards)} to {e.to_pile}" for e in speaker.table.leave(player)]
    return [f"{speaker.name(player)} leaves{''.join(moves)}."]


@_command("status", "Show who is seated, the piles' sizes and what waits.")
def _status(speaker: Speaker, words: str) -> list[str]:
    _the_rest(_reader(speaker, "status", words))
    table = speaker.table
    seats = ", ".join(map(speaker.name, table.players)) or "nobody"
    turn = "" if table.next_player is None else f" Next to pull: {speaker.name(table.next_player)}."
    sizes = (f"{pile_name(name, speaker.name)} {len(pile)}" for name, pile in table.piles.items())
    lines = [f"Players: {seats}.{turn}", f"Piles: {', '.join(sizes)}.", f"Rules: {table.rules}."]
    if shown_counters := [_counter(it, speaker) for it in table.to_dict()["counters"]]:
        lines.insert(2, f"Counters: {', '.join(shown_counters)}.")
    return lines + (shown(speaker, table.pending) if table.pending else [])


def _counter(counter: CounterData, speaker: Speaker) -> str:
    whose = "" if counter["player"] is None else f"{speaker.name(counter['player'])}'s "
    value = counter["value"]
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return f"{whose}{counter['name']} {text}"


@_command("history [N]", "Show the last few results.")
def _history(speaker: Speaker, words: str) -> list[str]:
    count = _number(_reader(speaker, "history", words), _USUAL_HISTORY)
    log = speaker.table.log[-checks.whole(count, "The number of results", 1, _MOST_HISTORY) :]
    return [describe(result, speaker.name) for result in log] or ["Nothing stands yet."]


@_command("rules [on RULE [OPTIONS] | off RULE | fail_on RANK]", "Show the rules, or change them.")
def _rules(speaker: Speaker, words: str) -> list[str]:
    table, reader = speaker.table, _reader(speaker, "rules", words)
    if not words:
        return [f"Rules: {table.rules}."]
    speaker.must_be_host("change the rules")
    rules = table.rules
    if rank := reader.take(r"fail[ _-]?on\s*[:=]?\s*(\d{1,9})"):
        note, changed = _the_rest(reader), switched(rules, fail_on=int(rank[1]))
    elif off := reader.take(r"(?:(?:off|remove)\s+|-\s*)([\w-]+)"):
        note, changed = _the_rest(reader), switched(rules, off=[off[1]])
    else:
        on = reader.need(r"(?:(?:on|add)\s+|\+\s*)([\w-]+)(.*)")
        reader = Reader(on[2], _options_of(rules, on[1], speaker.known), COMMANDS["rules"].usage)
        parts = reader.clauses({"kind": "rule"})
        note, changed = (
            parts.get("note"),
            switched(rules, on=[(on[1], parts.get("options", {}))], known=speaker.known),
        )
    if changed == rules:
        raise IllegalActionError("Those are the rules already.")
    return [*shown(speaker, table.change_rules(changed, note=note)), f"Rules: {table.rules}."]


def _options_of(rules: Rules, name: str, known: Known) -> Vocabulary:
    on = [
        own
        for own in map(declaration, rules)
        if checks.normalised(own.name) == checks.normalised(name)
    ]
    declared = on[0] if on else class_declaration(discovery.find(name, known))

    def option(key: str, kind: str) -> Option:
        for own in declared.options.values():
            if checks.normalised(own.name) == checks.normalised(key):
                return own
        hint = checks.nearest(key, declared.options)
        raise InputError(f'"{declared.name}" has no option {checks.show(key)}. {hint}')

    return Vocabulary(None, option)


@_command("help", "Show this list.")
def _help(speaker: Speaker, words: str) -> list[str]:
    allowed = [command for command in COMMANDS.values() if speaker.is_host or not command.for_host]
    return [Columns("\n".join(f"{command.usage}\n    {command.summary}" for command in allowed))]


@_command("undo", "Take back the last command that changed the game.", for_host=True)
def _undo(speaker: Speaker, words: str) -> list[str]:
    _the_rest(_reader(speaker, "undo", words))
    speaker.table.undo()
    return ["Undone.", *(shown(speaker, speaker.table.pending) if speaker.table.pending else ())]


@_command("move CARD to PILE", "Put a card in any pile.", for_host=True)
def _move(speaker: Speaker, words: str) -> list[str]:
    reader = _reader(speaker, "move", words)
    card = reader.card()
    pile = reader.need(r"(?:to\s+)?(?:the\s+)?(out of play|[\w-]+)")[1].lower().replace(" ", "-")
    if reader.take(":"):
        parts = reader.after_name({"kind": "name"}, needed=True)
        pile, note = f"{pile}:{parts['player']}", parts.get("note")
    else:
        note = _the_rest(reader)
    return shown(speaker, speaker.table.move(card, pile, note=note))


@_command("reset", "Lay the table afresh for those seated now.", for_host=True)
def _reset(speaker: Speaker, words: str) -> list[str]:
    return shown(speaker, speaker.table.reset(note=_the_rest(_reader(speaker, "reset", words))))


@_command("piles", "Show where the cards are.", for_host=True)
def _piles(speaker: Speaker, words: str) -> list[str]:
    _the_rest(_reader(speaker, "piles", words))
    return [
        f"{pile_name(name, speaker.name)} ({len(pile)}): {pile}".rstrip()
        for name, pile in speaker.table.piles.items()
    ]


@_command("odds [PULLS | roll 4 ...]", "Exact odds from here.", for_host=True)
def _odds(speaker: Speaker, words: str) -> list[str]:
    from .._odds.api import pull_odds, roll_odds

    table, waiting = speaker.table, speaker.table.pending
    asked: dict[str, Any] = {"table": table, "budget": speaker.budget}
    if not words and waiting and waiting.kind == "roll":
        return [Columns(roll_odds(**asked))]
    if not re.match(r"roll|\d+\s*[^\d\s#]", words, re.IGNORECASE):
        return [Columns(pull_odds(_number(_reader(speaker, "odds", words), _USUAL_ODDS), **asked))]
    call = calls.read(words, speaker.words())
    calls.check_no_real_luck(call)
    odds = roll_odds(call.pool, cut=call.cut, player=call.player, options=call.options, **asked)
    whose = f" for {call.player};"
    return [
        Columns(
            str(odds).replace(
                whose, f" for {checks.printable(speaker.name(call.player or ''))};", 1
            )
        )
    ]


@_command("advise [PULLS]", "Weigh the choice that waits, for the fewest failures.", for_host=True)
def _advise(speaker: Speaker, words: str) -> list[str]:
    from .._odds.api import advise
    from .._odds.measures import total

    pulls = _number(_reader(speaker, "advise", words), _USUAL_ADVICE)
    plan = ["pull"] * checks.whole(pulls, "The number of pulls", 0, 10_000)
    failures = total(lambda result: not result.success)
    means = advise(failures, over=plan, table=speaker.table, budget=speaker.budget)
    best = min(reversed(means), key=means.__getitem__)
    return [
        f"Failures to expect in this and {checks.counted(pulls, 'more pull')}, with best play:",
        *(
            f"  {'stand' if offer is None else f'choose {at}'}: {mean:.3f}"
            + " (best)" * (offer is best)
            for at, (offer, mean) in enumerate(means.items(), 1)
        ),
    ]
