"""The commands. Each takes the speaker and the words after its name, and returns what to say."""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple, TypeVar, cast

import attrs

from .. import _checks as checks
from .._core.events import event_data
from .._core.offer import Offer
from .._player import Player
from .._rules import discovery
from .._rules.call_options import options_for
from .._rules.catalogue import rule_data
from .._rules.declaration import Option, class_declaration, declaration
from .._rules.rules import Rules, switched
from .._table import call as calls
from .._table.access import last_change, latest_results, log_seen, table_seen
from .._table.call import Call
from .._table.change import Change
from .._table.corrections import counter_keys, misses_a_deal
from .._table.notation import USAGE, Parser, Vocabulary, folded
from .._view.viewer import HOST, Data, Viewer
from .._view.wording import (
    cards_of,
    describe_table,
    offer_label,
    person,
    quoted_person,
)
from ..errors import BudgetError, IllegalActionError, InputError, StaleOfferError
from . import telling
from .parsing import ChatParser, with_luck_marked, with_offer_id
from .reply import Columns
from .speaker import Speaker, deed_id

T = TypeVar("T")

# What a command says: lines for everyone, and functions that write the lines for one viewer.
Said = Sequence[str | Callable[[Viewer], Sequence[str]]]
Run = Callable[[Speaker, str], Said]

_USUAL_HISTORY, _MOST_HISTORY = 10, 50
_USUAL_ODDS = 5
# How many pulls ahead ``advise`` looks if it is given no number: the first that the budget allows.
_ADVICE_HORIZONS = (10, 3, 0)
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


def _parser(speaker: Speaker, command: str, words: str) -> Parser:
    return ChatParser(words, speaker, COMMANDS[command].usage_for(speaker) or "")


def _note(parser: Parser) -> str | None:
    """Read the rest of a message, which may only be a note."""
    note: str | None = parser.clauses({"kind": "nothing"}).get("note")
    return note


def _number(parser: Parser, usual: T) -> int | T:
    found = parser.take(r"\d{1,9}(?!\S)")
    _note(parser)
    return int(found[0]) if found else usual


def _changed(speaker: Speaker) -> Change:
    """Note the change that the command has just made, for the reply."""
    speaker.change = last_change(speaker.table)
    return speaker.change


def _tell_result(speaker: Speaker) -> Said:
    return [functools.partial(telling.what_changed, speaker, _changed(speaker))]


def _for_the_host(speaker: Speaker, *lines: str) -> Said:
    """Say something that takes every card into account. It is private if anything may be secret."""
    if speaker.table.rules.visibility.keeps_secrets or speaker.knows_more():
        return [lambda viewer: lines if viewer.is_host else ["Only the host sees the answer."]]
    return lines


def play(speaker: Speaker, call: Call) -> Said:
    """Make a call, if the speaker may."""
    with speaker.typing_in(call.drew, call.rolled):
        if call.kind == "deed" and call.player is None and call.name in _host_deeds(speaker):
            call = attrs.evolve(call, player=HOST)
        speaker.table.play(attrs.evolve(call, player=speaker.acting_as(call.player)))
    return _tell_result(speaker)


def enter(speaker: Speaker, text: str, needs: Data) -> Said:
    """Read a whole message as the real cards or dice that the table waits for."""
    speaker.must_be_host("type in real cards and dice")
    parser = ChatParser(text, speaker, "what came up, or random")
    speaker.table.enter(*(parser.only_cards() if needs["cards"] else parser.only_faces()))
    return _tell_result(speaker)


def _host_deeds(speaker: Speaker) -> dict[str, Offer]:
    return {offer.name: offer for offer in speaker.open_deeds(HOST)} if speaker.is_host else {}


def read_call(speaker: Speaker, text: str) -> Call:
    if re.match(r"(?i)(roll\s*)?\d+\s*#\s*\d*d\d", text):  # Other rollers repeat with 3#4d6.
        raise InputError("Make one roll at a time, as in: roll 4")
    text = re.sub(r"(?i)^(roll\s*)?(?:an?\s+)?(?=d6\b)", "roll 1", text)
    return calls.read(ChatParser(text, speaker))


@_command(USAGE["pull"], "pull [OPTIONS] [# NOTE]", "Pull a card.")
def _pull(speaker: Speaker, words: str) -> Said:
    return play(speaker, read_call(speaker, f"pull {words}"))


@_command(
    USAGE["roll"], "roll 4 [cut 2] [OPTIONS] [secretly] [# NOTE]", "Roll a pool. 4d6 c2 works too."
)
def _roll(speaker: Speaker, words: str) -> Said:
    return play(speaker, read_call(speaker, f"roll {words}"))


@_command(USAGE["deed"], "do DEED [OPTIONS] [secretly] [# NOTE]", "Do a deed.")
def _do(speaker: Speaker, words: str) -> Said:
    if not (pressed := re.match(f"@{_OFFER_ID}", words)):
        return play(speaker, read_call(speaker, f"do {words}"))
    for deed, player in product(speaker.table.rules.deeds, (*speaker.table.players, HOST)):
        if deed_id(deed, player) == pressed[0]:
            if not speaker.is_host and player != speaker.seat:
                raise IllegalActionError(f"That button is for {quoted_person(player)}.")
            call = read_call(speaker, f"do {deed} {words[pressed.end() :]}")
            return play(speaker, attrs.evolve(call, player=player))
    raise IllegalActionError("That deed is not open now.")


def _typed_luck(parser: Parser) -> dict[str, Any]:
    """Read the rest of a choice: any real card or dice."""
    parts = parser.clauses({"kind": "choice"})
    if parts.get("note") is not None:
        raise InputError("A choice takes no note. A note goes with the pull or the roll.")
    return {key: parts.get(key) for key in ("drew", "rolled")}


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
def _choose(speaker: Speaker, words: str) -> Said:
    words = with_offer_id(words, _own_offers(speaker), speaker) or with_luck_marked(words)
    parser = _parser(speaker, "choose", words)
    named = parser.take(r"(?:\s*(?!(?:drew|rolled)\b)[\w'’♠♥♦♣-]+)+")
    luck = _typed_luck(parser)
    with speaker.typing_in(**luck), _while_open():
        by = speaker.answering_as()
        choice = _offer_meant(named[0].strip().lower() if named else "", speaker)
        speaker.table.choose(choice, by=by, **luck)
    return _tell_result(speaker)


def _number_of(speaker: Speaker, offer: Offer) -> str:
    return next(
        at for at, seen in telling.numbered(speaker.waiting()).items() if seen["id"] == offer.id
    )


def _own_offers(speaker: Speaker) -> list[Data]:
    """List the offers that the speaker may take. If there are none, list all that they see."""
    seen, by = speaker.waiting(), speaker.answering_as()
    offers: list[Data] = seen["offers"] if seen else []
    return [
        offer for offer in offers if by is None or offer["player"] in (speaker.name(by), None)
    ] or offers


def _offer_meant(typed: str, speaker: Speaker) -> str:
    """Find the id of the offer meant by its number, or by some words of its name or label."""
    if (seen := speaker.waiting()) is None or re.fullmatch(_OFFER_ID, typed):
        return typed
    offers, own, numbered = seen["offers"], _own_offers(speaker), telling.numbered(seen)
    if not offers:
        raise IllegalActionError(f"That choice is for {person(seen['waits_for'][0] or HOST)}.")
    if typed in numbered or (not typed and seen["can_stand"]):
        return str(numbered.get(typed, own[0])["id"])
    words = set(re.findall(r"\w+", typed))
    fitting = [
        offer
        for offer in own
        if words <= set(re.findall(r"\w+", f"{offer['name']} {offer['label']}".lower()))
    ]
    if len(fitting) == 1 and typed and not typed.isdecimal():
        return str(fitting[0]["id"])
    listed = ", ".join(
        f"choose {at} ({offer_label(offer, seen)})" for at, offer in numbered.items()
    )
    stand = " or stand" if seen["can_stand"] else ""
    raise InputError(f"{checks.show(typed)} does not pick out one choice. Type {listed}{stand}.")


@_command("stand [drew CARD] [rolled FACES]", "stand", "Decline every offer.")
def _stand(speaker: Speaker, words: str) -> Said:
    luck = _typed_luck(_parser(speaker, "stand", words))
    with speaker.typing_in(**luck), _while_open():
        speaker.table.stand(by=speaker.answering_as(), **luck)
    return _tell_result(speaker)


def deeds_of(rules: Rules) -> dict[str, str]:
    """Map each deed to its rule. A rule's own name is left out if it declares other deeds."""
    return {
        deed: rule
        for deed, rule in rules.deeds.items()
        if deed in (rules.declared[rule].deeds or [deed])
    }


def _deed_usage(speaker: Speaker, deed: str) -> str:
    options = options_for(speaker.table.rules, "deed", deed)
    return " ".join(["do", deed, *map(_option_usage, options)])


def _option_usage(option: Option) -> str:
    value = "PLAYER" if option.names_player else _VALUES.get(option.annotation, "...")
    return f"[{option.name} {value}]"


@_command("deeds [PLAYER]", "deeds", "List the deeds that are open.")
def _deeds(speaker: Speaker, words: str) -> Said:
    named = _parser(speaker, "deeds", words).after_name({"kind": "name"}, needed=False)
    whose = speaker.acting_as(named.get("player")) or speaker.table.next_player
    own = speaker.open_deeds(whose)
    speaker.deeds = [*own, *({} if named.get("player") else _host_deeds(speaker)).values()]

    def lines(viewer: Viewer) -> list[str]:
        seen = deeds_seen(speaker, viewer)
        rules = speaker.table.rules
        is_all = all(viewer.may_see_choice(rule, whose) for rule in rules.deeds.values())
        none = "No deed is open." if is_all else "Any open deeds are shown in private."
        return [f"{_deed_usage(speaker, deed.name)}: {deed.label}" for deed in seen] or [none]

    return [lines]


def deeds_seen(speaker: Speaker, viewer: Viewer) -> list[Offer]:
    """List those of the deeds that were asked for which a viewer may see."""
    return [deed for deed in speaker.deeds if viewer.may_see_choice(deed.rule, deed.player)]


@_command("join [PLAYER]", "join", "Sit down at the table.")
def _join(speaker: Speaker, words: str) -> Said:
    player = _newcomer(speaker, words) if words else speaker.by
    if player is None:
        raise InputError(f"Say who. Type: {COMMANDS['join'].usage}")
    speaker.check_may_join(player)
    if checks.seat_of(player, speaker.table.players) is not None:
        raise IllegalActionError(f"{speaker.name(player)} is at the table already.")
    speaker.table.join(player)
    is_short = misses_a_deal(_changed(speaker).after, speaker.table.players[-1])
    short = ", and has no cards until the next reset" if is_short else ""
    return [f"{speaker.name(player)} joins{short}."]


def _newcomer(speaker: Speaker, words: str) -> str:
    """Work out who is named after ``join``: someone already known, or else a new name."""
    parser = _parser(speaker, "join", words)
    quoted = parser.quoted()
    is_quoted = quoted is not None and parser.done()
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
def _leave(speaker: Speaker, words: str) -> Said:
    named = _parser(speaker, "leave", words).after_name({"kind": "name"}, needed=False)
    if (player := speaker.acting_as(named.get("player"))) is None:
        raise InputError(f"Say who. Type: {COMMANDS['leave'].usage}")
    events = speaker.table.leave(player)

    def lines(viewer: Viewer) -> list[str]:
        # A hand goes out of play face up, where anyone may look, but the reply does not name it.
        moves = ""
        for event in events:
            is_seen = viewer.may_see_pile(str(event.from_pile))
            cards = cards_of(event_data(event) if is_seen else {"count": len(event.cards)})
            moves += f"; moved {cards} to {event.to_pile}"
        return [f"{speaker.name(player)} leaves{moves}."]

    return [lines, functools.partial(telling.what_to_move, speaker, _changed(speaker))]


@_command("status", "status", "Show the players, the piles, the danger, your cards and what waits.")
def _status(speaker: Speaker, words: str) -> Said:
    _note(_parser(speaker, "status", words))
    return [
        lambda viewer: describe_table(table_seen(speaker.table, viewer)),
        f"Rules: {speaker.table.rules}.",
        functools.partial(telling.what_waits, speaker),
    ]


@_command("history [N]", "history [N]", "Show the last few results.")
def _history(speaker: Speaker, words: str) -> Said:
    count = _number(_parser(speaker, "history", words), _USUAL_HISTORY)
    count = checks.whole(count, "The number of results", 1, _MOST_HISTORY)
    if not latest_results(speaker.table, count):
        return ["The log is empty."]
    return [lambda viewer: [result["text"] for result in log_seen(speaker.table, viewer, count)]]


@_command("rules [on RULE [OPTIONS] | off RULE | fail_on RANK]", "rules", "Show the rules.")
def _rules(speaker: Speaker, words: str) -> Said:
    table, parser = speaker.table, _parser(speaker, "rules", words)
    if not words:
        return [f"Rules: {table.rules}."]
    speaker.must_be_host("change the rules")
    rules = table.rules
    if rank := parser.take(r"fail[ _-]?on\s*[:=]?\s*(\d{1,9})"):
        note, changed = _note(parser), switched(rules, fail_on=int(rank[1]))
    elif off := parser.take(r"(?:(?:off|remove)\s+|-\s*)([\w-]+)"):
        note, changed = _note(parser), switched(rules, off=[off[1]])
    else:
        on = parser.need(r"(?:(?:on|add)\s+|\+\s*)([\w-]+)(.*)")
        parser = Parser(on[2], _options_of(speaker, on[1]), COMMANDS["rules"].usage)
        parts = parser.clauses({"kind": "rule"})
        note, changed = (
            parts.get("note"),
            switched(rules, on=[(on[1], parts.get("options", {}))], known=speaker.known),
        )
    if changed == rules:
        raise IllegalActionError("Those are the rules already.")
    table.change_rules(changed, note=note)
    return [*_tell_result(speaker), f"Rules: {table.rules}."]


def _options_of(speaker: Speaker, name: str) -> Vocabulary:
    on = [
        own
        for own in map(declaration, speaker.table.rules)
        if checks.normalised(own.name) == checks.normalised(name)
    ]
    declared = on[0] if on else class_declaration(discovery.find(name, speaker.known))

    def option(key: str, kind: str, deed: str) -> Option:
        for own in declared.options.values():
            if checks.normalised(own.name) == checks.normalised(key):
                return own
        hint = checks.nearest(key, declared.options)
        raise InputError(f'"{declared.name}" has no option {checks.show(key)}. {hint}')

    return Vocabulary(speaker.vocabulary().players, option)


@_command("help", "help", "Show this list.")
def _help(speaker: Speaker, words: str) -> Said:
    usages = {
        usage: command.summary
        for command in COMMANDS.values()
        if (usage := command.usage_for(speaker))
    }
    for deed, rule in deeds_of(speaker.table.rules).items():
        usage = _deed_usage(speaker, deed)
        summary = rule_data(type(speaker.table.rules.by_name[rule]))["summary"]
        usages[usage if deed in COMMANDS else usage.removeprefix("do ")] = summary or "A deed."
    return [Columns("\n".join(f"{usage}\n    {summary}" for usage, summary in usages.items()))]


@_command("undo", None, "Take back the last command that changed the game.")
def _undo(speaker: Speaker, words: str) -> Said:
    _note(_parser(speaker, "undo", words))
    speaker.table.undo()
    return [functools.partial(telling.what_was_undone, speaker, _changed(speaker))]


@_command("move CARD to PILE", None, "Put a card in any pile.")
def _move(speaker: Speaker, words: str) -> Said:
    parser = _parser(speaker, "move", words)
    card = parser.card()
    pile = parser.need(r"(?:to\s+)?(?:the\s+)?(out of play|[\w-]+)")[1].lower().replace(" ", "-")
    if parser.take(":"):
        parts = parser.after_name({"kind": "name"}, needed=True)
        pile, note = f"{pile}:{parts['player']}", parts.get("note")
    else:
        note = _note(parser)
    speaker.table.move(card, pile, note=note)
    return _tell_result(speaker)


@_command("set COUNTER [PLAYER] VALUE", None, "Correct a counter.")
def _set(speaker: Speaker, words: str) -> Said:
    parser, declared = _parser(speaker, "set", words), speaker.table.rules.declared
    counters = {
        f"{rule}.{key}": (rule, key) for rule in declared for key in counter_keys(declared[rule])
    }
    typed = parser.quoted() or parser.need(r"([^\s#]+)")[1]
    found = [
        counter
        for name, counter in counters.items()
        if folded(typed) in (folded(name), folded(counter[1]))
    ]
    if len(found) > 1:
        meant = checks.listed((".".join(counter) for counter in found), "or")
        raise InputError(f"Several rules have a counter {checks.show(typed)}. Say {meant}.")
    if not found:
        hint = checks.nearest(typed, {key for _, key in counters.values()})
        raise InputError(f"No counter is called {checks.show(typed)}. {hint}")
    rule, key = found[0]
    has_two_more_words = parser.take(r"(?:for\s)?(?=\s*[^\s#]+\s+[^\s#])")
    player = parser.seated() if has_two_more_words else None
    parser.take(r"to\s|=")
    holds_a_player = type(speaker.table.memory(rule, player=player).get(key)) is Player
    value, note = (holds_a_player and parser.seated()) or parser.value(), _note(parser)
    speaker.table.set_counter(rule, key, value, player=player, note=note)
    return _tell_result(speaker)


@_command("rename PLAYER to NAME", None, "Give a player a new name.")
def _rename(speaker: Speaker, words: str) -> Said:
    parser = _parser(speaker, "rename", words)
    player = parser.seated() or parser.player(parser.need(r"(\S+)")[1])
    if speaker.display_name(player) != player:
        raise IllegalActionError(f"{speaker.name(player)} has a display name, so change that.")
    parser.take(r"to(?!\S)")
    name = parser.quoted() or parser.text_before_note()
    speaker.table.rename(player, name, note=_note(parser))
    return _tell_result(speaker)


@_command("reset", None, "Start a new game for those seated now.")
def _reset(speaker: Speaker, words: str) -> Said:
    speaker.table.reset(note=_note(_parser(speaker, "reset", words)))
    return _tell_result(speaker)


@_command("real cards|dice|off", None, "Wait for real cards or dice, and say how to lay cards out.")
def _real(speaker: Speaker, words: str) -> Said:
    parser, table = _parser(speaker, "real", words), speaker.table
    named = parser.need(r"off|(?:(?:cards|dice)\b[\s,]*(?:and\s+)?)+")[0].lower()
    _note(parser)
    kinds = tuple(kind for kind in ("cards", "dice") if kind in named)
    table.real = (*table.real, *kinds) if kinds else ()
    if not kinds:
        return ["Real cards and dice are off.", functools.partial(telling.what_next, speaker)]
    return [functools.partial(telling.what_is_real, speaker, kinds)]


@_command("piles", None, "Show where the cards are.")
def _piles(speaker: Speaker, words: str) -> Said:
    _note(_parser(speaker, "piles", words))
    name, piles = speaker.viewer.pile_name, speaker.table.piles
    return _for_the_host(
        speaker,
        *(f"{name(pile_name)} ({len(pile)}): {pile}".rstrip() for pile_name, pile in piles.items()),
    )


@_command("odds [PULLS | roll 4 ...]", None, "Exact odds from here.")
def _odds(speaker: Speaker, words: str) -> Said:
    from .._odds.api import add_first_failure_odds, pull_odds, roll_odds

    table, waiting = speaker.table, speaker.table.pending
    asked: dict[str, Any] = {"table": table, "budget": speaker.budget}
    if not words and waiting and waiting.kind == "roll":
        return _for_the_host(speaker, Columns(roll_odds(**asked)))
    if not re.match(r"roll|d6|\d+\s*[^\d\s#]", words, re.IGNORECASE):
        pulls = _number(_parser(speaker, "odds", words), _USUAL_ODDS)
        return _for_the_host(
            speaker, Columns(add_first_failure_odds(pull_odds(pulls, **asked), **asked))
        )
    call = read_call(speaker, words)
    calls.check_no_real_luck(call)
    odds = roll_odds(call.pool, cut=call.cut, player=call.player, options=call.options, **asked)
    return _for_the_host(speaker, Columns(odds))


@_command("advise [PULLS]", None, "Weigh the choice that waits, for the fewest failures.")
def _advise(speaker: Speaker, words: str) -> Said:
    from .._odds.api import advise
    from .._odds.measures import failures_in, total

    def means_over(pulls: int) -> dict[Offer | None, Any]:
        plan = ["pull"] * checks.whole(pulls, "The number of pulls", 0, 10_000)
        return advise(total(failures_in), over=plan, table=speaker.table, budget=speaker.budget)

    asked = _number(_parser(speaker, "advise", words), None)
    for pulls in (tries := _ADVICE_HORIZONS if asked is None else (asked,)):
        try:
            means = means_over(pulls)
            break
        except BudgetError:
            if pulls == tries[-1]:
                raise
    # Standing wins a tie, as it costs nothing. Equal answers to a prompt get no such advice.
    best = min(means, key=lambda offer: (means[offer], offer is not None))
    has_best = None in means or len(set(means.values())) > 1
    lines = [
        f"Failures to expect in this and {checks.counted(pulls, 'more pull')}, with best play:"
    ]
    for offer, mean in means.items():
        typed = "stand" if offer is None else f"choose {_number_of(speaker, offer)}"
        lines.append(f"  {typed}: {mean:.3f}{' (best)' if has_best and offer is best else ''}")
    return _for_the_host(speaker, *lines)
