"""The sentences that describe events, results and tables. Each is made from plain data.

The data is either whole, for ``str(result)``, or one person's view from ``viewer.py``.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .. import _checks as checks
from .._terms import CORE_PILES, dice_in_pool
from ..data import EventKind
from .values import in_words, write_value
from .viewer import HOST, with_results_made

Data = Mapping[str, Any]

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
    "narrated": "announced: {player} {value}",
    "asked": "asked {player}: {value}",
    "answered": "{player} answered: {value}",
    "made": "made a {value}",
    "awaits-reset": "the new set-up of {value} waits for the next reset",
    "counter-set": "set it to {value}",
    "renamed": "renamed {value} to {player}",
}

# Events of these kinds change how a result comes out, so its sentence names their rules.
_AFFECTS_RESULT = {
    *("judged", "no-dice", "pool-changed", "pool-replaced", "cut-changed"),
    *("rerolled", "die-chosen", "shifted"),
}
# More cards than this are only counted, unless they go to or from a rule's pile, such as a hand.
_MOST_CARDS_NAMED = 6
# An option with one of these names needs no "with" before it.
_PREPOSITIONS = ("against", "at", "for", "from", "on", "to", "with")


def describe_event(event: Data) -> str:
    cards, dice = cards_of(event), _dice(event.get("dice", ()))
    text = KINDS[event["kind"]].format(
        cards=cards,
        dice=dice or "every die",
        things=f"{cards or dice} is a " if cards or dice else "the result is a ",
        from_pile=event.get("from_pile"),
        to_pile=event.get("to_pile"),
        value=event.get("value"),
        player=person(event.get("player", "")),
    )
    return text + _credit(event)


def describe(result: Data, since: Data | None = None, with_choices: bool = True) -> str:
    """Describe a result in one line: its ``sentences``, any choice that waits, and its note."""
    parts, whole = sentences(result, since), sentences(result)
    if parts != whole and (result["kind"] == "deed" or not parts):
        parts.insert(0, whole[0])  # This says what is going on.
    if is_waiting(result) and with_choices:
        *prompt, waiting = _choices(_innermost(result))
        parts += [*map(_ended, prompt), waiting]
    return " ".join(parts if result["note"] is None else [*parts, "#", result["note"]])


def sentences(result: Data, since: Data | None = None) -> list[str]:
    """Tell what has happened in a result, in order.

    ``since`` is the same result at an earlier wait. What was already true then is left out.
    """
    story = {"pull": _pull_story, "roll": _roll_story, "deed": _deed_story}[result["kind"]]
    told = [_ended(sentence) for sentence in story(result) if sentence]
    for earlier in sentences(since) if since else ():
        if told[:1] != [earlier]:
            break
        del told[0]
    return told


def describe_table(table: Data) -> list[str]:
    """Give the players, the piles' sizes, the danger, and the rules' counters and cards."""
    turn = "" if table["next_player"] is None else f" Next to pull: {table['next_player']}."
    sizes = ", ".join(f"{pile} {size}" for pile, size in table["piles"].items())
    lines = [f"Players: {', '.join(table['players']) or 'nobody'}.{turn}", f"Piles: {sizes}."]
    if table["danger"] is not None:
        lines.append(f"Danger: {table['danger']:.0%}.")
    if table["real"]:
        lines.append(f"Real {' and '.join(table['real'])} are on.")
    if counters := table["counters"]:
        between = (
            "; " if any(isinstance(counter["value"], list | dict) for counter in counters) else ", "
        )
        each = (
            f"{_whose(counter)}{counter['name']} {in_words(counter['value'])}"
            for counter in counters
        )
        lines.append(f"Counters: {between.join(each)}.")
    held = {
        pile: cards for pile, cards in table["face_up"].items() if cards and pile not in CORE_PILES
    }
    if held:
        lines.append(f"Cards: {', '.join(' '.join([pile, *held[pile]]) for pile in held)}.")
    return lines


def describe_waiting(result: Data) -> str:
    players = result["waits_for"]
    who = " or ".join("anyone" if player is None else person(player) for player in players)
    can = "stand" if result["can_stand"] else "answer"
    return f"Waiting for {who}." + ("" if HOST in players else f" The host can {can} for them.")


def is_waiting(result: Data) -> bool:
    return bool(result["offers"] or result.get("waits_for"))


def offer_label(offer: Data, result: Data) -> str:
    """Return an offer's label, after its player's name if that is not whoever is acting."""
    if offer["player"] in (None, _innermost(result)["player"]):
        return str(offer["label"])
    return f"{'Host' if offer['player'] == HOST else offer['player']}: {offer['label']}"


def listed_label(offer: Data, result: Data) -> str:
    """Label an offer in a list that says who is awaited. If that is one person, omit their name."""
    return str(offer["label"]) if len(result["waits_for"]) == 1 else offer_label(offer, result)


def person(player: str) -> str:
    return "the host" if player == HOST else player


def quoted_person(player: str) -> str:
    """Name someone in an error: the host, or a player in quotes."""
    return person(player) if player == HOST else checks.person(player)


def cards_of(event: Data) -> str:
    """Name an event's cards or, if the viewer may not see them, count them."""
    if "count" in event:
        return checks.counted(event["count"], "card")
    return " ".join(event.get("cards", ()))


def with_moves_joined(events: Iterable[Data]) -> list[dict[str, Any]]:
    """Join each run of events in which one rule moves cards between the same two piles."""
    joined: list[dict[str, Any]] = []
    for event in events:
        last = joined[-1] if joined else {}
        is_move = event["kind"] == "moved" and "cards" in event and "cards" in last
        if is_move and {**last, "cards": None} == {**event, "cards": None}:
            joined[-1] = {**last, "cards": [*last["cards"], *event["cards"]]}
        else:
            joined.append(dict(event))
    return joined


def pool_and_cut(dice: int, cut: int) -> str:
    return checks.counted(dice, "die", "dice") + _at_cut(cut)


def _pull_story(pull: Data) -> list[str | None]:
    """Draws and spent cards share a sentence, unless something else is told between them."""
    story: list[str | None] = []
    clauses: list[str] = []
    events, draws = with_moves_joined(pull["events"]), 0
    last = _last_of(events, "drew", "spent", "judged")
    for event in events[:last]:
        if event["kind"] == "spent":
            clauses.append(f"spends {cards_of(event)}")
        elif event["kind"] == "drew":
            cards, draws = cards_of(event), draws + 1
            clauses.append(f"pulls {cards}{_manner(pull)}" if draws == 1 else f"redraws {cards}")
        elif sentence := _told(event, pull):
            story += [f"{pull['player']} {', '.join(clauses)}" if clauses else None, sentence]
            clauses = []
    done = ", ".join(clauses) or ("has pulled" if draws else f"is about to pull{_manner(pull)}")
    judgement = _judgement(pull, pull["verdict"] or pull["provisional"])
    story.append(", ".join([f"{pull['player']} {done}{judgement}", *_tags_and_reports(pull)]))
    return story + [_told(event, pull) for event in events[last:]]


def _roll_story(roll: Data) -> list[str | None]:
    """One sentence gives the dice as they lie, at the point where they last changed."""
    events = with_moves_joined(roll["events"])
    story = [_told(event, roll) for event in events]
    if roll.get("hidden"):
        return [f"{_subject(roll['player'] or HOST)} rolls in secret", *story]
    sentence = ", ".join([_roll(roll), *_tags_and_reports(roll)])
    story.insert(_last_of(events, "rolled", "spent", "judged"), sentence)
    return story


def _deed_story(deed: Data) -> list[str | None]:
    events = with_moves_joined(deed["events"])
    if deed["correction"]:  # A correction may move every card, so its moves are not listed.
        waits = (event for event in events if event["kind"] == "awaits-reset")
        return [
            f"The host {_correction(deed)}",
            *(describe_event(event).capitalize() for event in waits),
        ]
    story: list[str | None] = []
    pairs = with_results_made(events, deed)
    for (event, made), following in zip(pairs, [*events[1:], None], strict=False):
        if made is not None:
            story += sentences(made)
        elif not (event["kind"] == "answered" and _shows_answer(following, event)):
            story.append(_told(event, deed))
    player = _subject(deed["player"])
    if deed.get("hidden"):
        return [f"{player} does something in secret", *story]
    if _opens_its_own_story(deed):
        # The rule's own words replace the options, except for those such as "against Bo", because
        # only we can put in display names.
        targets = {key: value for key, value in deed["options"].items() if key in _PREPOSITIONS}
        opening = next(_narration(event) for event in events if event["kind"] == "narrated")
        story[story.index(opening)] = opening + _manner({**deed, "options": targets}) + _spent(deed)
        return story
    outcome = [] if is_waiting(deed) else _tags_and_reports(deed)
    opening = f"{player} does {deed['name']}{_manner(deed)}{_spent(deed)}"
    if not any(story):
        return [", ".join([opening, *outcome])]
    return [opening, *story, f"Result: {', '.join(outcome)}" if outcome else None]


def _told(event: Data, result: Data) -> str | None:
    """Give the sentence for an event, if it has one of its own in a result's story."""
    kind = event["kind"]
    if kind == "announced" and event != _headline(result):
        to = f"To {person(event['player'])}: " if "player" in event else ""
        return f"{to}{event['value']}"
    if kind == "narrated":
        return _narration(event)
    if kind == "answered":
        return f"{_subject(event['player'])} chooses: {event['value']}"
    if kind == "unseated":
        return f"{event['value']} is out{_credit(event)}"
    if kind != "moved":
        return None
    count = len(event.get("cards", ()))
    is_bulk = count > _MOST_CARDS_NAMED and {event["from_pile"], event["to_pile"]} <= {*CORE_PILES}
    cards = f"{count} cards" if is_bulk else cards_of(event)
    return f"Moved {cards} to {event['to_pile']}{_credit(event)}"


def _last_of(events: Sequence[Data], *kinds: EventKind) -> int:
    """Find the place just after the last event of these kinds or, with none, after them all."""
    places = (at + 1 for at, event in enumerate(events) if _is_one_of(event, kinds))
    return max(places, default=len(events))


def _is_one_of(event: Data, kinds: tuple[EventKind, ...]) -> bool:
    is_rules_own_die = event["kind"] == "rolled" and event["rule"] is not None
    return event["kind"] in kinds and not is_rules_own_die


def reports_made(result: Data) -> dict[str, int]:
    """Leave out of a result's reports those that are only declared."""
    reported = {event["value"] for event in _events(result, "reported")}
    return {name: amount for name, amount in result["reports"].items() if name in reported}


def _tags_and_reports(result: Data) -> list[str]:
    reports = (f"{name} {amount}" for name, amount in reports_made(result).items())
    return [*result["tags"], *reports]


def _opens_its_own_story(deed: Data) -> bool:
    """Say whether a deed tells of a player before it asks, pulls or rolls."""
    kinds = (event["kind"] for event in deed["events"])
    return next((kind for kind in kinds if kind in ("narrated", "asked", "made")), "") == "narrated"


def _narration(event: Data) -> str:
    return f"{_subject(event.get('player', HOST))} {event['value']}"


def _roll(roll: Data) -> str:
    player, cut, asked_cut = roll["player"], roll["cut"], roll["asked_cut"]
    pool, thrown = dice_in_pool(**roll["pool"]), len(roll["kept"] + roll["removed"])
    asked, outcome = pool_and_cut(pool, asked_cut), roll["outcome"] or roll["provisional"]
    # Rules may have changed what was asked for.
    if thrown and thrown != pool and roll["deciding"]:
        asked = f"{pool_and_cut(thrown, cut)} instead of {pool}{_at_cut(asked_cut)}"
    elif thrown and cut != asked_cut:
        asked = f"{pool_and_cut(thrown, 0)} at Cut {cut} instead of Cut {asked_cut}"
    if roll["cut_reasons"]:
        asked += f" ({', '.join(roll['cut_reasons'])})"
    if not thrown and outcome is None:
        who = "About" if player is None else f"{player} is about"
        return f"{who} to roll {asked}{_manner(roll)}"
    shown = f"[{_dice(roll['kept'])}]" if roll["kept"] else "no dice"
    for word, dice in (("cut", roll["removed"]), ("aside", roll["aside"])):
        shown += f", {word} [{_dice(dice)}]" if dice else ""
    who = "Rolled" if player is None else f"{player} rolls"
    judgement = _judgement(roll, outcome and outcome.title())
    return f"{who} {asked}{_manner(roll)}: {shown}{_spent(roll)}{judgement}"


def _correction(deed: Data) -> str:
    events = deed["events"]
    if deed["name"] == "reset":
        return "starts a new game"
    if deed["name"] == "set-counter" and len(events) < 2:
        return "set a hidden counter"
    if deed["name"] == "set-counter":
        return f"set {_whose(events[0])}{events[0]['value']} to {events[1]['value']}"
    changes = [event for event in events if event["kind"].startswith("rule-")] or events
    return ", ".join(map(describe_event, changes)) or "changed nothing"


def _shows_answer(event: Data | None, answer: Data) -> bool:
    """Say whether the event after an answer makes plain what was chosen."""
    if event is None:
        return False
    tells_of_them = event["kind"] == "narrated" and event.get("player") == answer["player"]
    return bool(tells_of_them or event["kind"] == "made")


def _choices(result: Data) -> list[str]:
    offers = result["offers"]
    if not offers:
        return ["Waiting for a choice"]
    if result["prompt"] is None:
        return [f"Waiting: {' / '.join(offer_label(offer, result) for offer in offers)}"]
    asked = offers[0]["player"]
    whom = "" if asked in (None, result["player"]) else f" for {person(asked)}"
    return [result["prompt"], f"Waiting{whom}: {' / '.join(offer['label'] for offer in offers)}"]


def _headline(result: Data) -> Data | None:
    """Find the announcement that takes the place of the verdict or outcome, if there is one.

    That is the last that the rule which judged has made since, to everyone.
    """
    headline, judge = None, None
    for event in result["events"]:
        if event["kind"] == "judged":
            headline, judge = None, event["rule"]
        elif event["kind"] == "announced" and "player" not in event and event["rule"] == judge:
            headline = event
    return headline


def _judgement(result: Data, judged: str | None) -> str:
    if judged is None:
        return ""
    may_change = is_waiting(result) and result.get("can_stand", result["prompt"] is None)
    headline = _headline(result)
    told = f"{judged}{_rules_involved(result)}" if headline is None else headline["value"]
    return f": {told} so far" if may_change else f": {told}"


def _manner(result: Data) -> str:
    """Say how a call was made: with which options, and whether in secret."""
    options = []
    for key, value in result["options"].items():
        if value is None and key in _PREPOSITIONS:  # A form may send "against" with nobody.
            continue
        # After a word such as "against", a name needs no quotes.
        written = in_words(value) if key in _PREPOSITIONS else write_value(value)
        options.append(key if value is True else f"{key} {written}")
    joint = "" if not options else " " if options[0].split()[0] in _PREPOSITIONS else " with "
    return joint + ", ".join(options) + (" in secret" if result.get("secret") else "")


def _spent(result: Data) -> str:
    return "".join(f", spends {cards_of(event)}" for event in _events(result, "spent"))


def _rules_involved(result: Data) -> str:
    """Name the rules that affected the result, so that a surprising one explains itself."""
    events = result["events"]
    last_draw = max((at for at, event in enumerate(events) if event["kind"] == "drew"), default=0)
    rules = (event["rule"] for event in events[last_draw:] if event["kind"] in _AFFECTS_RESULT)
    listed = ", ".join(dict.fromkeys(filter(None, rules)))
    return f" ({listed})" if listed else ""


def _innermost(result: Data) -> Data:
    made: Sequence[Data] = result.get("results", ())
    return made[-1] if made and is_waiting(made[-1]) else result


def _events(result: Data, kind: EventKind) -> list[Data]:
    return [event for event in result["events"] if event["kind"] == kind]


def _dice(dice: Iterable[Data]) -> str:
    return " ".join(die_name(die["face"], die["sides"], die["label"]) for die in dice)


def die_name(face: int, sides: int, label: str) -> str:
    return str(face) if (sides, label) == (6, "") else f"{face}({f'{label} d{sides}'.lstrip()})"


def _subject(player: str) -> str:
    return "The host" if player == HOST else player


def _whose(entry: Data) -> str:
    return f"{entry['player']}'s " if entry.get("player") else ""


def _ended(sentence: str) -> str:
    return sentence if sentence.endswith((".", "!", "?")) else f"{sentence}."


def _credit(event: Data) -> str:
    return "" if event["rule"] is None else f" ({event['rule']})"


def _at_cut(cut: int) -> str:
    return f" at Cut {cut}" if cut else ""
