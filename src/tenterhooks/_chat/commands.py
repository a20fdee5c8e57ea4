"""The commands. Each takes the speaker and the words after its name, and returns what to say."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple, cast

import attrs

from .. import _checks as checks
from .._core.deed import Deed, made_in
from .._core.offer import Offer
from .._core.pull import Pull
from .._core.roll import Roll
from .._rules import discovery
from .._rules.call_options import options_for
from .._rules.declaration import Option, class_declaration, declaration
from .._rules.discovery import Known
from .._rules.rules import Rules, switched
from .._table import call as calls
from .._table.call import Call
from .._table.history import find_offer, new_events
from .._table.notation import USAGE, Reader, Vocabulary, folded
from .._view.wording import describe, pile_name, spaced
from ..data import CounterData
from ..errors import IllegalActionError, InputError, StaleOfferError
from . import real
from .reading import ChatReader, with_luck_marked
from .reply import Columns
from .speaker import Speaker, deed_id

Run = Callable[[Speaker, str], list[str]]

_USUAL_HISTORY, _MOST_HISTORY = 10, 50
_USUAL_ODDS, _USUAL_ADVICE = 5, 10
_VALUES = {int: "N", float: "N", bool: "yes|no"}
_OFFER_ID = "[0-9a-f]{16}"


class Command(NamedTuple):
    # How the host types it, and how a player does. If a player may not, the second is None.
    usage: str
    player_usage: str | None
    summary: str
    run: Run

    def usage_for(self, speaker: Speaker) -> str | None:
        return self.usage if speaker.is_host else self.player_usage


COMMANDS: dict[str, Command] = {}


def _command(usage: str, player_usage: str | None, summary: str) -> Callable[[Run], Run]:
    def declare(run: Run) -> Run:
        COMMANDS[usage.split()[0]] = Command(usage, player_usage, summary, run)
        return run

    return declare


def _reader(speaker: Speaker, command: str, words: str) -> Reader:
    return ChatReader(words, speaker, COMMANDS[command].usage_for(speaker) or "")


def _note(reader: Reader) -> str | None:
    """Read the rest of a message, which may only be a note."""
    note: str | None = reader.clauses({"kind": "nothing"}).get("note")
    return note


def _number(reader: Reader, usual: int) -> int:
    found = reader.take(r"\d{1,9}(?!\S)")
    _note(reader)
    return int(found[0]) if found else usual


def lines_for(speaker: Speaker, result: Pull | Roll | Deed, told: int = 0) -> list[str]:
    """Describe a result, with its choices if it waits. ``told`` is as in ``describe``."""
    lines = [describe(result, speaker.name, told)]
    for at, offer in enumerate(result.offers):
        label = speaker.name(offer.label) if result.prompt else offer.label
        cost = real.cost(speaker, at) if offer.spend else ""
        lines.append(f"  choose {_numbers(result.offers)[at]}: {label}{cost}")
    if result.pending:
        lines += [*["  stand"] * (result.prompt is None), speaker.awaited()]
    return lines


def _numbers(offers: Sequence[Offer]) -> list[str]:
    """Number some offers from 1. If any is itself named by a number, they go by their names."""
    names = [offer.name for offer in offers]
    return names if any(map(str.isdecimal, names)) else [str(at + 1) for at in range(len(names))]


def _made(speaker: Speaker, result: Pull | Roll | Deed) -> list[str]:
    speaker.result, before = result, speaker.table._history.earlier[-1].waiting
    told = sum(not it.offers for it in made_in(before)) if before else 0
    first, *choices = lines_for(speaker, result, told)
    return [first, *real.moves_to_make(speaker, new_events(before, result._action)), *choices]


def _waiting(speaker: Speaker) -> list[str]:
    return lines_for(speaker, speaker.table.pending) if speaker.table.pending else []


def play(speaker: Speaker, call: Call, *, is_random: bool = False) -> list[str]:
    """Make a call, if the speaker may."""
    speaker.check_luck(call.drew, call.rolled)
    call = attrs.evolve(call, player=speaker.acting_as(call.player))
    if call.kind == "deed" and not calls.has_real_luck(call) and not speaker.table.pending:
        _check_real(speaker, lambda it: it.play(call), attrs.evolve(call, note=None), is_random)
    return _made(speaker, speaker.table.play(call))


def _without_random(words: str) -> tuple[str, bool]:
    """Take off the last word if it is "random", which leaves a real card or die to the table."""
    rest, count = re.subn(r"(?i)^([^#]*?)\s*\brandom$", r"\1", words)
    return rest, bool(count)


def _check_real(speaker: Speaker, move: real.Move, command: object, is_random: bool) -> None:
    if is_random:
        speaker.must_be_host("leave a real card or die to the table")
    else:
        real.check_typed_in(speaker, move, command)


def read_call(speaker: Speaker, text: str, *, notes: bool = True) -> Call:
    if re.match(r"(?i)(roll\s*)?\d+\s*#\s*\d*d\d", text):  # Other rollers repeat with 3#4d6.
        raise InputError("Make one roll at a time, as in: roll 4")
    text = re.sub(r"(?i)^(roll\s*)?(?:an?\s+)?(?=d6\b)", "roll 1", text)
    return calls.read(ChatReader(text, speaker, notes=notes))


@_command(USAGE["pull"], "pull [OPTIONS] [# NOTE]", "Pull a card.")
def _pull(speaker: Speaker, words: str) -> list[str]:
    return play(speaker, read_call(speaker, f"pull {words}"))


@_command(USAGE["roll"], "roll 4 [cut 2] [OPTIONS] [# NOTE]", "Roll a pool. 4d6 c2 works too.")
def _roll(speaker: Speaker, words: str) -> list[str]:
    return play(speaker, read_call(speaker, f"roll {words}"))


@_command(USAGE["deed"], "do DEED [OPTIONS] [# NOTE]", "Do a deed.")
def _do(speaker: Speaker, words: str) -> list[str]:
    words, is_random = _without_random(words)
    if not (pressed := re.match(f"@{_OFFER_ID}", words)):
        return play(speaker, read_call(speaker, f"do {words}"), is_random=is_random)
    for deed, player in product(speaker.table.rules.deeds, speaker.table.players):
        if deed_id(deed, player) == pressed[0]:
            if not speaker.is_host and player != speaker.seat:
                raise IllegalActionError(f"That button is for {checks.show(player)}.")
            call = read_call(speaker, f"do {deed} {words[pressed.end() :]}")
            return play(speaker, attrs.evolve(call, player=player))
    raise IllegalActionError("That deed is not open now.")


def _typed_luck(speaker: Speaker, reader: Reader) -> dict[str, Any]:
    """Read the rest of a choice: any real card or dice."""
    parts = reader.clauses({"kind": "choice"})
    if parts.get("note") is not None:
        raise InputError("A choice takes no note. A note goes with the pull or the roll.")
    speaker.check_luck(parts.get("drew"), parts.get("rolled"))
    return {key: parts[key] for key in ("drew", "rolled") if key in parts}


@contextlib.contextmanager
def _while_open() -> Iterator[None]:
    try:
        yield
    except StaleOfferError:
        raise StaleOfferError("That choice is not open now.") from None


@_command(
    "choose [OFFER] [drew CARD] [rolled FACES]",
    "choose [OFFER]",
    "Take an offer, or answer a prompt. Its number alone works too.",
)
def _choose(speaker: Speaker, words: str) -> list[str]:
    words, is_random = _without_random(with_luck_marked(words))
    reader = _reader(speaker, "choose", words)
    named = reader.take(r"(?:\s*(?!(?:drew|rolled)\b)[\w'’-]+)+")
    luck, by = _typed_luck(speaker, reader), speaker.answering_as()
    offers = speaker.table.pending.offers if speaker.table.pending else ()
    choice = _offer_meant(named[0].strip().lower() if named else "", offers, speaker)
    with _while_open():
        index = find_offer(choice, offers, by)
        if not luck and (by is None or offers[index].player in (None, by)):
            command = f"choose {_numbers(offers)[index]}"
            _check_real(speaker, lambda it: it.answer(index), command, is_random)
        return _made(speaker, speaker.table.choose(choice, by=by, **luck))


def _offer_meant(typed: str, offers: Sequence[Offer], speaker: Speaker) -> str:
    """Find the id or name of the offer meant by its number, or by words of its name or label."""
    if not offers or re.fullmatch(_OFFER_ID, typed):
        return typed
    by, is_prompt = (
        speaker.answering_as(),
        bool(speaker.table.pending and speaker.table.pending.prompt),
    )
    numbered = dict(zip(_numbers(offers), offers, strict=True))
    own = [offer for offer in offers if by is None or offer.player in (by, None)] or offers[:1]
    if typed in numbered or not (typed or is_prompt):
        return numbered.get(typed, own[0]).id
    if named := [it for it in offers if typed in (folded(it.name), folded(speaker.name(it.name)))]:
        return named[0].name
    words = set(re.findall(r"\w+", typed))
    fitting = [
        it for it in own if words <= set(re.findall(r"\w+", f"{it.name} {it.label}".lower()))
    ]
    if len(fitting) == 1 and typed and not typed.isdecimal():
        return fitting[0].id
    listed = ", ".join(f"choose {at} ({offer.label})" for at, offer in numbered.items())
    stand = "" if is_prompt else " or stand"
    raise InputError(f"{checks.show(typed)} does not pick out one choice. Type {listed}{stand}.")


@_command("stand [drew CARD] [rolled FACES]", "stand", "Decline every offer.")
def _stand(speaker: Speaker, words: str) -> list[str]:
    words, is_random = _without_random(words)
    reader, now = _reader(speaker, "stand", words), speaker.table._history.now
    offer, luck = reader.take(_OFFER_ID), _typed_luck(speaker, reader)
    if now.waiting and now.waiting.prompt is None and not luck:
        _check_real(speaker, lambda it: it.answer(None), "stand", is_random)
    with _while_open():
        result = speaker.table.stand(offer and offer[0].lower(), by=speaker.answering_as(), **luck)
    return _made(speaker, result)


def deeds_of(rules: Rules) -> dict[str, str]:
    """Map each deed to its rule. A rule that names its deeds seldom has one of its own name."""
    return {
        it: rule for it, rule in rules.deeds.items() if it in (rules.declared[rule].deeds or [it])
    }


def _deed_usage(speaker: Speaker, deed: str) -> str:
    options = options_for(speaker.table.rules, "deed", deed)
    usages = (
        f"[{it.name} {'PLAYER' if it.names_player else _VALUES.get(it.annotation, '...')}]"
        for it in options
    )
    return " ".join(["do", deed, *usages])


@_command("deeds [PLAYER]", "deeds", "List the deeds that are open.")
def _deeds(speaker: Speaker, words: str) -> list[str]:
    named = _reader(speaker, "deeds", words).after_name({"kind": "name"}, needed=False)
    deeds = speaker.table.open_deeds(speaker.acting_as(named.get("player")))
    speaker.deed_buttons = list(map(speaker.deed_button, deeds))
    return [f"{_deed_usage(speaker, deed.name)}: {deed.label}" for deed in deeds] or [
        "No deed is open."
    ]


@_command("join [PLAYER]", "join", "Sit down at the table.")
def _join(speaker: Speaker, words: str) -> list[str]:
    player = _newcomer(speaker, words) if words else speaker.by
    if player is None:
        raise InputError(f"Say who. Type: {COMMANDS['join'].usage}")
    speaker.check_may_join(player)
    if checks.seat_of(player, speaker.table.players) is not None:
        raise IllegalActionError(f"{speaker.name(player)} is at the table already.")
    speaker.table.join(player)
    return [f"{speaker.name(player)} joins."]


def _newcomer(speaker: Speaker, words: str) -> str:
    """Work out who is named after ``join``: someone already known, or else a new name."""
    reader = _reader(speaker, "join", words)
    quoted = reader.quoted()
    is_quoted = quoted is not None and reader.done()
    typed = cast(str, quoted) if is_quoted else " ".join(words.split())
    if speaker.by is not None:
        own = [spelling for spelling, _ in speaker.spellings([speaker.by])]
        # A host may seat both "Ann" and "ann", so only a player's own name matches in any case.
        if typed in own or (not speaker.is_host and folded(typed) in map(folded, own)):
            return speaker.by
    speaker.must_be_host("seat another player")
    if mention := re.fullmatch(r"<@!?([^\s<>]+)>", typed):
        return mention[1]
    people = [person for person in speaker.names if isinstance(person, str)]
    ids = {id for spelling, id in speaker.spellings(people) if folded(spelling) == folded(typed)}
    if len(ids := ids.difference(speaker.table.players) or ids) > 1:
        meant = checks.listed((f"<@{id}>" for id in sorted(ids)), "or")
        raise InputError(f"{checks.show(typed)} could be {meant}.")
    if not ids and not is_quoted and re.search(r"[,;]|<@|(^|\s)(#|//|(!|&|and)\s)", typed):
        raise InputError(
            "Seat one player at a time, with no note. If that is all one name, put it in quotes."
        )
    return ids.pop() if ids else typed


@_command("leave [PLAYER]", "leave", "Leave the table.")
def _leave(speaker: Speaker, words: str) -> list[str]:
    named = _reader(speaker, "leave", words).after_name({"kind": "name"}, needed=False)
    if (player := speaker.acting_as(named.get("player"))) is None:
        raise InputError(f"Say who. Type: {COMMANDS['leave'].usage}")
    moves = [f"; moved {spaced(e.cards)} to {e.to_pile}" for e in speaker.table.leave(player)]
    return [f"{speaker.name(player)} leaves{''.join(moves)}."]


@_command("status", "status", "Show who is seated, the piles' sizes, the counters and what waits.")
def _status(speaker: Speaker, words: str) -> list[str]:
    _note(_reader(speaker, "status", words))
    table = speaker.table
    seats = ", ".join(map(speaker.name, table.players)) or "nobody"
    turn = "" if table.next_player is None else f" Next to pull: {speaker.name(table.next_player)}."
    sizes = (f"{pile_name(name, speaker.name)} {len(pile)}" for name, pile in table.piles.items())
    lines = [f"Players: {seats}.{turn}", f"Piles: {', '.join(sizes)}.", f"Rules: {table.rules}."]
    if shown_counters := [_counter(it, speaker) for it in table.to_dict()["counters"]]:
        lines.insert(2, f"Counters: {', '.join(shown_counters)}.")
    return lines + _waiting(speaker)


def _counter(counter: CounterData, speaker: Speaker) -> str:
    whose = "" if counter["player"] is None else f"{speaker.name(counter['player'])}'s "
    value = counter["value"]
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return f"{whose}{counter['name']} {text}"


@_command("history [N]", "history [N]", "Show the last few results.")
def _history(speaker: Speaker, words: str) -> list[str]:
    count = _number(_reader(speaker, "history", words), _USUAL_HISTORY)
    log = speaker.table._history.log(checks.whole(count, "The number of results", 1, _MOST_HISTORY))
    return [describe(it.result(), speaker.name) for it in log] or ["Nothing has happened yet."]


@_command("rules [on RULE [OPTIONS] | off RULE | fail_on RANK]", "rules", "Show the rules.")
def _rules(speaker: Speaker, words: str) -> list[str]:
    table, reader = speaker.table, _reader(speaker, "rules", words)
    if not words:
        return [f"Rules: {table.rules}."]
    speaker.must_be_host("change the rules")
    rules = table.rules
    if rank := reader.take(r"fail[ _-]?on\s*[:=]?\s*(\d{1,9})"):
        note, changed = _note(reader), switched(rules, fail_on=int(rank[1]))
    elif off := reader.take(r"(?:(?:off|remove)\s+|-\s*)([\w-]+)"):
        note, changed = _note(reader), switched(rules, off=[off[1]])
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
    return [*_made(speaker, table.change_rules(changed, note=note)), f"Rules: {table.rules}."]


def _options_of(rules: Rules, name: str, known: Known) -> Vocabulary:
    on = [
        own
        for own in map(declaration, rules)
        if checks.normalised(own.name) == checks.normalised(name)
    ]
    declared = on[0] if on else class_declaration(discovery.find(name, known))

    def option(key: str, kind: str, deed: str) -> Option:
        for own in declared.options.values():
            if checks.normalised(own.name) == checks.normalised(key):
                return own
        hint = checks.nearest(key, declared.options)
        raise InputError(f'"{declared.name}" has no option {checks.show(key)}. {hint}')

    return Vocabulary(None, option)


@_command("help", "help", "Show this list.")
def _help(speaker: Speaker, words: str) -> list[str]:
    usages = {usage: it.summary for it in COMMANDS.values() if (usage := it.usage_for(speaker))}
    for deed, rule in deeds_of(speaker.table.rules).items():
        usage = _deed_usage(speaker, deed)
        usages[usage if deed in COMMANDS else usage.removeprefix("do ")] = f"A deed of {rule}."
    return [Columns("\n".join(f"{usage}\n    {summary}" for usage, summary in usages.items()))]


@_command("undo", None, "Take back the last command that changed the game.")
def _undo(speaker: Speaker, words: str) -> list[str]:
    _note(_reader(speaker, "undo", words))
    history = speaker.table._history
    later, last = history.now, history.stood[-1:]
    speaker.table.undo()
    before, after = history.now.turn, later.turn
    if later.waiting is not None or after.logged > before.logged:
        undone = describe((later.waiting or last[0]).result(), speaker.name)
    else:
        undone = " ".join(
            f"{speaker.name(player)} {'joins' if player in after.players else 'leaves'}."
            for player in set(before.players) ^ set(after.players)
        )
    return [f"Undone: {undone}", *_waiting(speaker)]


@_command("move CARD to PILE", None, "Put a card in any pile.")
def _move(speaker: Speaker, words: str) -> list[str]:
    reader = _reader(speaker, "move", words)
    card = reader.card()
    pile = reader.need(r"(?:to\s+)?(?:the\s+)?(out of play|[\w-]+)")[1].lower().replace(" ", "-")
    if reader.take(":"):
        parts = reader.after_name({"kind": "name"}, needed=True)
        pile, note = f"{pile}:{parts['player']}", parts.get("note")
    else:
        note = _note(reader)
    return _made(speaker, speaker.table.move(card, pile, note=note))


@_command("reset", None, "Start a new game for those seated now.")
def _reset(speaker: Speaker, words: str) -> list[str]:
    return _made(speaker, speaker.table.reset(note=_note(_reader(speaker, "reset", words))))


@_command("piles", None, "Show where the cards are.")
def _piles(speaker: Speaker, words: str) -> list[str]:
    _note(_reader(speaker, "piles", words))
    return [
        f"{pile_name(name, speaker.name)} ({len(pile)}): {pile}".rstrip()
        for name, pile in speaker.table.piles.items()
    ]


@_command("odds [PULLS | roll 4 ...]", None, "Exact odds from here.")
def _odds(speaker: Speaker, words: str) -> list[str]:
    from .._odds.api import pull_odds, roll_odds

    table, waiting = speaker.table, speaker.table.pending
    asked: dict[str, Any] = {"table": table, "budget": speaker.budget}
    if not words and waiting and waiting.kind == "roll":
        return [Columns(roll_odds(**asked))]
    if not re.match(r"roll|d6|\d+\s*[^\d\s#]", words, re.IGNORECASE):
        return [Columns(pull_odds(_number(_reader(speaker, "odds", words), _USUAL_ODDS), **asked))]
    call = read_call(speaker, words, notes=False)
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


@_command("advise [PULLS]", None, "Weigh the choice that waits, for the fewest failures.")
def _advise(speaker: Speaker, words: str) -> list[str]:
    from .._odds.api import advise
    from .._odds.measures import failures_in, total

    pulls = _number(_reader(speaker, "advise", words), _USUAL_ADVICE)
    plan = ["pull"] * checks.whole(pulls, "The number of pulls", 0, 10_000)
    failures = total(failures_in)
    means = advise(failures, over=plan, table=speaker.table, budget=speaker.budget)
    best = min(reversed(means) if None in means else means, key=means.__getitem__)
    return [
        f"Failures to expect in this and {checks.counted(pulls, 'more pull')}, with best play:",
        *(
            f"  {'stand' if offer is None else f'choose {at}'}: {mean:.3f}"
            + " (best)" * (offer is best)
            for at, (offer, mean) in enumerate(means.items(), 1)
        ),
    ]
