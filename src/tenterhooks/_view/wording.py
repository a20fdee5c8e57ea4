"""Turns results into JSON data and into one-line sentences for a chat.

These are the implementations behind ``to_dict()`` and ``str()`` of a pull, a roll, a deed and
an event.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from typing import cast

import attrs

from .. import _checks as checks
from .._core.deed import Deed, innermost
from .._core.dice import OUTCOME_NAMES, Die
from .._core.events import Event
from .._core.offer import HOST, Offer
from .._core.pull import Pull
from .._core.result import Result
from .._core.roll import Roll
from .._output import as_data, as_text
from .._rules.declaration import as_json
from .._table.notation import write_value
from ..data import (
    DeedData,
    DieData,
    EventData,
    EventKind,
    OfferData,
    PullData,
    ResultData,
    RollData,
)

# Maps a seated player to the name that people see.
Names = Callable[[str], str]

# The sentence that describes each kind of event.
KINDS: dict[EventKind, str] = {
    "drew": "drew {cards}",
    "judged": "{things}{value}",
    "placed": "{cards} goes to {to_pile}",
    "moved": "moved {cards} from {from_pile} to {to_pile}",
    "picked": "picked {cards} from {from_pile}",
    "offered": "offered {value}",
    "forbade": "forbade {value}",
    "chose": "chose {value}",
    "spent": "spent {cards} from {from_pile}",
    "tagged": "tagged {value}",
    "remembered": "remembered {value}",
    "advantage-capped": "Advantage {value} was capped",
    "pool-changed": "changed the pool by {value}",
    "cut-changed": "changed the Cut by {value}",
    "no-dice": "no die would be left",
    "rolled": "rolled {dice}",
    "rerolled": "picked up {dice} to roll again",
    "removed": "Cut removed {dice}",
    "die-chosen": "{dice} decides",
    "rolled-aside": "rolled {dice} aside",
    "shifted": "shifted the outcome by {value}",
    "reported": "reported {value}",
    "unseated": "unseated {value}",
    "rule-on": "switched on {value}",
    "rule-off": "switched off {value}",
    "rule-changed": "changed {value}",
    "added": "added {cards} to {to_pile}",
    "withdrawn": "took {cards} out of the game from {from_pile}",
    "pool-replaced": "replaced the pool with {value}",
    "announced": "announced: {value}",
    "asked": "asked {player}: {value}",
    "answered": "{player} answered: {value}",
    "made": "made a {value}",
    "awaits-reset": "the new set-up of {value} waits for the next reset",
}

# Events of these kinds change how a result comes out, so its sentence names their rules.
_AFFECTS_RESULT = {
    *("judged", "no-dice", "pool-changed", "pool-replaced", "cut-changed"),
    *("rerolled", "die-chosen", "shifted"),
}
_MOST_CARDS_NAMED = 6
# An option with one of these names needs no "with" before it.
_PREPOSITIONS = ("against ", "at ", "for ", "from ", "on ", "to ", "with ")


@as_data.register
def _pull_data(pull: Pull) -> PullData:
    # A pull may wait on a prompt before it has a card.
    card, verdict = pull._action.card, pull._action.verdict and pull._action.verdict.value
    return {
        "kind": "pull",
        "player": pull.player,
        "card": None if card is None else str(card),
        # A waiting result has no verdict yet, so that nobody mistakes it for a final one.
        "verdict": None if pull.pending else verdict,
        "provisional": verdict if pull.pending else None,
        **_common_data(pull),
    }


@as_data.register
def _roll_data(roll: Roll) -> RollData:
    outcome = None if roll._action.outcome is None else OUTCOME_NAMES[roll._action.outcome]
    return {
        "kind": "roll",
        "player": roll.player,
        "pool": attrs.asdict(roll.pool),
        "cut": roll.cut,
        "asked_cut": roll.asked_cut,
        "cut_reasons": list(roll.cut_reasons),
        "kept": list(map(_die_data, roll.kept)),
        "removed": list(map(_die_data, roll.removed)),
        "aside": list(map(_die_data, roll.aside)),
        "deciding": None if roll.deciding is None else _die_data(roll.deciding),
        "outcome": None if roll.pending else outcome,
        "provisional": outcome if roll.pending else None,
        **_common_data(roll),
    }


@as_data.register
def _deed_data(deed: Deed) -> DeedData:
    own = {"name": deed.name, "player": deed.player, "results": list(map(as_data, deed.results))}
    return cast(DeedData, {"kind": "deed", **own, **_common_data(deed)})


def _common_data(result: Result) -> ResultData:
    return {
        "number": result.number,
        "tags": sorted(result.tags),
        "reports": dict(result.reports),
        "options": {key: as_json(value) for key, value in result.options.items()},
        "note": result.note,
        "taken": list(result.taken),
        "prompt": result.prompt,
        "offers": list(map(offer_data, result.offers)),
        "events": list(map(_event_data, result.events)),
    }


def _die_data(die: Die) -> DieData:
    return {"face": die.face, "sides": die.sides, "label": die.label}


def offer_data(offer: Offer) -> OfferData:
    becomes = offer.becomes and offer.becomes.name.lower()
    return cast(OfferData, attrs.asdict(offer) | {"becomes": becomes})


def _event_data(event: Event) -> EventData:
    data = attrs.asdict(event, recurse=False)
    data |= {"cards": list(map(str, event.cards)), "dice": list(map(_die_data, event.dice))}
    return cast(EventData, {k: v for k, v in data.items() if k == "rule" or v not in ([], None)})


@as_text.register
def _describe_event(event: Event) -> str:
    cards, dice = spaced(event.cards), spaced(event.dice)
    text = KINDS[event.kind].format(
        cards=cards,
        dice=dice or "every die",
        things=f"{cards or dice} is a " if cards or dice else "the result is a ",
        from_pile=event.from_pile,
        to_pile=event.to_pile,
        value=event.value,
        player=person(event.player or "", str),
    )
    return text + _credit(event)


@as_text.register(Result)
def describe(result: Pull | Roll | Deed, names: Names = str, told: int = 0) -> str:
    """Describe a result in one line: what happened, its tags and reports, and what followed.

    ``told`` is how many of a deed's pulls and rolls to leave out, as they have been described.
    """
    if result.kind == "pull":
        opening = _describe_pull(result, names)
    elif result.kind == "roll":
        opening = _describe_roll(result, names)
    else:
        opening = _describe_deed(result, names)
    reported = {event.value for event in result.events if event.kind == "reported"}
    reports = (f"{name} {amount}" for name, amount in result.reports.items() if name in reported)
    sentences = [", ".join([opening, *sorted(result.tags), *reports]), *_story(result, names, told)]
    if not result.pending:
        sentences += filter(None, (_consequence(event, result, names) for event in result.events))
    elif innermost(result._action) is result._action:
        sentences += _choices(result, names)
    *earlier, last = sentences
    line = " ".join([*map(_ended, earlier), last if result.pending else _ended(last)])
    return line if result.note is None else f"{line} # {result.note}"


def _story(result: Pull | Roll | Deed, names: Names, told: int) -> list[str]:
    """List the announcements, the answers, and a deed's pulls and rolls, in order."""
    story: list[str] = []
    made = enumerate(result.results if result.kind == "deed" else (), 1)
    headline, events = _headline(result), result.events
    for event, following in zip(events, [*events[1:], None], strict=False):
        if event.kind == "announced" and event != headline:
            story.append(str(event.value))
        elif event.kind == "answered" and (following is None or following.kind != "made"):
            who = "The host" if event.player == HOST else names(str(event.player))
            story.append(f"{who} chooses: {names(str(event.value))}")
        elif event.kind == "made":
            for count, inner in itertools.islice(made, 1):
                story = [*story, describe(inner, names)] if count > told else []
    return story


def _choices(result: Result, names: Names) -> list[str]:
    if result.prompt is None:
        return [f"Waiting: {' / '.join(offer_label(it, result, names) for it in result.offers)}"]
    asked = result.offers[0].player
    whom = "" if asked is None or asked == result.player else f" for {person(asked, names)}"
    return [result.prompt, f"Waiting{whom}: {' / '.join(names(it.label) for it in result.offers)}"]


def person(player: str, names: Names) -> str:
    return "the host" if player == HOST else names(player)


def _ended(sentence: str) -> str:
    return sentence if sentence.endswith((".", "!", "?")) else f"{sentence}."


def offer_label(offer: Offer, result: Result, names: Names) -> str:
    """Return an offer's label, after its player's name if that is not whoever is acting."""
    label = offer.label if result.prompt is None else names(offer.label)  # It may be a player.
    if offer.player is None or offer.player == innermost(result._action).player:
        return label
    return f"{'Host' if offer.player == HOST else names(offer.player)}: {label}"


def is_hidden(event: Event, result: Pull | Roll | Deed) -> bool:
    """Say whether an event holds cards, dice or words that the result's sentence leaves out."""
    if event.kind == "moved":
        if result.kind == "deed" and result.player is None:
            return result.name != "move"  # Set-up may deal cards face down.
        return len(event.cards) > _MOST_CARDS_NAMED
    return event.kind in ("picked", "withdrawn") or (
        event.kind == "rolled" and event.rule is not None
    )


def _describe_pull(pull: Pull, names: Names) -> str:
    parts: list[str] = []
    for event in pull.events:
        if event.kind == "spent":
            parts.append(f"spends {spaced(event.cards)}")
        elif event.kind == "drew" and parts:
            parts.append(f"redraws {spaced(event.cards)}")
        elif event.kind == "drew":
            parts.append(f"pulls {spaced(event.cards)}{_options(pull, names)}")
    done = ", ".join(parts) or f"is about to pull{_options(pull, names)}"
    return f"{names(pull.player)} {done}{_judgement(pull, pull._action.verdict)}"


def _describe_roll(roll: Roll, names: Names) -> str:
    asked = pool_and_cut(int(roll.pool), roll.asked_cut)
    # Rules may have changed what was asked for.
    if roll.dice and len(roll.dice) != int(roll.pool) and roll.deciding:
        thrown = pool_and_cut(len(roll.dice), roll.cut)
        asked = f"{thrown} instead of {int(roll.pool)}{_at_cut(roll.asked_cut)}"
    elif roll.dice and roll.cut != roll.asked_cut:
        asked = (
            f"{pool_and_cut(len(roll.dice), 0)} at Cut {roll.cut} instead of Cut {roll.asked_cut}"
        )
    if roll.cut_reasons:
        asked += f" ({', '.join(roll.cut_reasons)})"
    shown = f"[{spaced(roll.kept)}]" if roll.kept else "no dice"
    for word, dice in (("cut", roll.removed), ("aside", roll.aside)):
        shown += f", {word} [{spaced(dice)}]" if dice else ""
    who = "Rolled" if roll.player is None else f"{names(roll.player)} rolls"
    if not roll.dice and roll._action.outcome is None:
        who = "About" if roll.player is None else f"{names(roll.player)} is about"
        return f"{who} to roll {asked}{_options(roll, names)}"
    outcome = _judgement(roll, roll._action.outcome)
    return f"{who} {asked}{_options(roll, names)}: {shown}{_spent(roll)}{outcome}"


def _describe_deed(deed: Deed, names: Names) -> str:
    if deed.player is not None:
        done = f"{names(deed.player)} does {deed.name}{_options(deed, names)}{_spent(deed)}"
        return done if (headline := _headline(deed)) is None else f"{done}: {headline.value}"
    if deed.name == "reset":
        return "The host starts a new game"
    changes = [str(event) for event in deed.events if event.kind.startswith("rule-")] or [
        f"moved {spaced(event.cards)} from {pile_name(event.from_pile or '', names)} "
        f"to {pile_name(event.to_pile or '', names)}"
        for event in deed.events
    ]
    return f"The host {', '.join(changes) or 'changed nothing'}"


def _headline(result: Pull | Roll | Deed) -> Event | None:
    """Find the announcement that takes the place of the verdict or outcome, if there is one.

    That is the last that the rule which judged has made since. A deed's is its last of all, unless
    it has waited, as its story is then told in order.
    """
    headline, judge = None, None
    for event in result.events:
        if event.kind == "judged":
            headline, judge = None, event.rule
        elif event.kind == "announced" and (event.rule == judge or result.kind == "deed"):
            headline = event
        elif event.kind in ("made", "asked") and result.kind == "deed":
            return None
    return headline


def _judgement(result: Pull | Roll, judged: object) -> str:
    if judged is None:
        return ""
    headline, so_far = _headline(result), " so far" * (result.pending and result.prompt is None)
    told = f"{judged}{_rules_involved(result)}" if headline is None else headline.value
    return f": {told}{so_far}"


def _options(result: Result, names: Names) -> str:
    options = [
        key
        if value is True
        else f"{key} {write_value(names(value) if isinstance(value, str) else value)}"
        for key, value in result.options.items()
    ]
    if not options:
        return ""
    return f" {'' if options[0].startswith(_PREPOSITIONS) else 'with '}{', '.join(options)}"


def _spent(result: Result) -> str:
    return "".join(f", spends {spaced(e.cards)}" for e in result.events if e.kind == "spent")


def _rules_involved(result: Result) -> str:
    """Name the rules that affected the result, so that a surprising one explains itself."""
    events = result.events
    last_draw = max((at for at, event in enumerate(events) if event.kind == "drew"), default=0)
    rules = (e.rule for e in events[last_draw:] if e.rule and e.kind in _AFFECTS_RESULT)
    listed = ", ".join(dict.fromkeys(rules))
    return f" ({listed})" if listed else ""


def _consequence(event: Event, result: Pull | Roll | Deed, names: Names) -> str | None:
    if event.kind == "unseated":
        return f"{names(str(event.value))} is out{_credit(event)}"
    if event.kind == "awaits-reset":
        return str(event).capitalize()
    # Set-up may deal cards face down, so a correction does not list its moves.
    if event.kind != "moved" or (result.kind == "deed" and result.player is None):
        return None
    count = len(event.cards)
    cards = spaced(event.cards) if count <= _MOST_CARDS_NAMED else f"{count} cards"
    return f"Moved {cards} to {pile_name(event.to_pile or '', names)}{_credit(event)}"


def _credit(event: Event) -> str:
    return "" if event.rule is None else f" ({event.rule})"


def pool_and_cut(dice: int, cut: int) -> str:
    return checks.counted(dice, "die", "dice") + _at_cut(cut)


def _at_cut(cut: int) -> str:
    return f" at Cut {cut}" if cut else ""


def pile_name(pile: str, names: Names) -> str:
    shared, colon, player = pile.partition(":")
    return f"{shared}:{names(player)}" if colon else shared


def spaced(things: Iterable[object]) -> str:
    return " ".join(map(str, things))
