"""What the Play panel shows, on one phone that goes round the table.

With nobody looking, the phone shows what a spectator sees, and anyone may press a button for
anyone. While a player or the host is looking, it shows and does only what they may.
"""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Iterator
from itertools import takewhile
from typing import cast

from .._chat.respond import interpret
from .._chat.screen import open_deeds_for, screen
from .._chat.speaker import Speaker
from .._core.deed import innermost, made_in
from .._core.offer import Offer
from .._rules.discovery import Known
from .._rules.rules import Rules, hooks_of
from .._table.access import latest_results, log_seen, position_of, rehearsal
from .._table.call import Call
from .._table.change import Change
from .._table.table import Table
from .._terms import CORE_PILES, OUT_OF_PLAY
from .._view.values import in_words
from .._view.viewer import HOST, Data, Viewer
from .._view.wording import listed_label, reports_made, sentences
from ..errors import TenterhooksError
from . import real

_MOST_CARDS_LISTED = 4


def send(
    table: Table, message: str | Call, looking: str | None, known: Known, seen: int | None
) -> tuple[Data, Change | None]:
    """Carry out a message. Give as much of the reply as may be shown, and what it changed."""
    speaker = _speaker(table, looking or HOST, known)
    public = interpret(speaker, message, seen=seen)
    reply = public.private if looking and public.private else public
    has_more = reply.private is not None
    if speaker.change is None:
        lines = [reply.text, "Look as the host to see more."] if has_more else [reply.text]
    else:  # The table shows a result, what waits, and which real cards to move.
        lines = reply.text.splitlines()[:1] if reply.result is None else []
    return {"ok": reply.ok, "text": "\n".join(lines)}, speaker.change


def viewer_for(table: Table, looking: str | None) -> Viewer:
    return _speaker(table, looking).viewer


def view(table: Table, looking: str | None, to_move: real.ToMove, *, whole_log: bool) -> Data:
    speaker = _speaker(table, looking)
    actor, seen = speaker if looking else _speaker(table, HOST), _screen(speaker)
    public = _screen(_speaker(table, None)) if looking else seen
    forms = (seen if looking else _screen(actor))["forms"]
    deeds = [
        deed
        for deed in open_deeds_for(actor)
        if speaker.viewer.may_see_choice(deed.rule, deed.player)
    ]
    latest, last_public = _latest(seen), _latest(public)
    log = log_seen(table, speaker.viewer, None) if whole_log else seen["log"]
    keeps_secrets = table.rules.visibility.keeps_secrets
    # What a button would do could depend on a secret, so then it is not tried.
    may_try = looking == HOST or not keeps_secrets
    asked = real.asked(table, speaker.viewer)
    facts, public_facts = list(_facts(seen)), list(_facts(public))
    return {
        **{key: seen[key] for key in ("players", "next_player", "danger", "cards", "revision")},
        "pulls": seen["pulls"],
        "real": table.real,
        "instructions": real.layout_and_moves(table, to_move, speaker.viewer),
        "asked": asked,
        "out": position_of(table).turn.out,
        "fail_on": table.rules.fail_on,
        "leads_with": _leads_with(table.rules),
        "has_secrets": keeps_secrets or bool(latest and latest.get("secret")),
        "facts": public_facts,
        "face_up": {pile: cards for pile, cards in public["face_up"].items() if cards},
        "secrets": [fact for fact in facts if fact not in public_facts],
        "latest": latest,
        "story": _story(latest) if latest else [],
        "reports": _reports(latest) if latest else [],
        "waiting": seen["pending"]
        and {key: seen["pending"][key] for key in ("prompt", "waits_for")},
        "choices": [] if asked else _choices(actor, speaker.viewer, may_try),
        "forms": {name: forms[name] for name in ("pull", "roll") if name in forms},
        "deeds": _deeds(table, deeds, forms, may_try),
        "can_undo": actor.is_host and table.can_undo,
        "log": [result["text"] for result in log],
        "log_length": len(latest_results(table)),
        "last_move": last_public and last_public["text"],
    }


def _latest(seen: Data) -> Data | None:
    return cast("Data | None", seen["pending"] or next(reversed(seen["log"]), None))


def _choices(actor: Speaker, viewer: Viewer, may_try: bool) -> list[Data]:
    """List the answers that may be pressed, with what each would cost."""
    if (waiting := actor.waiting(viewer)) is None:
        return []
    piles, labels = actor.table.piles, []
    for offer in waiting["offers"]:
        label = listed_label(offer, waiting)
        labels.append(f"{label} ({len(piles[offer['spend']])} left)" if offer["spend"] else label)
    if waiting["can_stand"]:
        labels.append(_stand_label(actor.table) if may_try else "Stand")
    return [
        {"label": label, "message": button.message, "kind": button.kind}
        for button, label in zip(actor.choice_buttons(viewer), labels, strict=True)
        if actor.may_press(button)
    ]


def _stand_label(table: Table) -> str:
    out = _out_by_standing(table)
    return f"Stand: {' and '.join(out)} will be out" if out else "Stand: keep this result"


def _speaker(table: Table, looking: str | None, known: Known = ()) -> Speaker:
    return Speaker(table, None if looking == HOST else looking, looking == HOST, {}, known)


def _screen(speaker: Speaker) -> Data:
    return cast(Data, screen(speaker.table, by=speaker.by, host=speaker.is_host))


def _leads_with(rules: Rules) -> str:
    """Say whether the rules beyond the standard ones are about pulls, rolls, deeds or none."""
    added = (name for name in rules.order if name not in Rules.standard())
    kinds = {spec.kind for name in added for spec in hooks_of(rules, name)}
    return next((kind for kind in ("pull", "roll", "deed") if kind in kinds), "none")


def _facts(seen: Data) -> Iterator[Data]:
    """Describe the piles and the counters. Each has a name, a value, and perhaps cards to draw."""
    dealt = {pile.partition(":")[0] for pile in seen["piles"] if ":" in pile}
    for pile, size in seen["piles"].items():
        if size or pile not in (OUT_OF_PLAY, *dealt):
            shared, _, player = pile.partition(":")
            cards = [] if pile in CORE_PILES else seen["face_up"].get(pile, [])
            value = " ".join(cards) if 0 < len(cards) <= _MOST_CARDS_LISTED else str(size)
            name = _owned(player, shared.replace("-", " "))
            yield {"name": name, "value": value, "cards": cards, "is_counter": False}
    for counter in seen["counters"]:
        name, value = _owned(counter["player"], counter["name"]), in_words(counter["value"])
        yield {"name": name, "value": value, "cards": [], "is_counter": True}


def _owned(player: str | None, thing: str) -> str:
    return f"{player}'s {thing}" if player else thing


def _story(result: Data) -> list[str]:
    """Tell a result from its latest pull or roll on. Shuffling and dealing are left to the log."""
    result = copy.deepcopy(result)
    inner = result.get("results", [])
    for part in () if result.get("correction") else (result, *inner):
        part["events"] = [
            event
            for event in part["events"]
            if event["kind"] != "moved" or event["from_pile"] not in CORE_PILES
        ]
    note = [result["note"]] if result["note"] else []
    made = [at for at, event in enumerate(result["events"]) if event["kind"] == "made"]
    if len(made) < 2:
        return sentences(result) + note
    earlier: Data = result | {"events": result["events"][: made[-2] + 1], "tags": [], "reports": {}}
    return sentences(result)[:1] + sentences(result, since=earlier) + note


def _reports(result: Data) -> list[Data]:
    """Describe what a deed has reported, as counters are. A pull or roll says so in its story."""
    return [
        {"name": name.replace("-", " "), "value": str(amount), "is_counter": False}
        for name, amount in reports_made(result).items()
        if result["kind"] == "deed"
    ]


def _deeds(table: Table, deeds: list[Offer], forms: Data, may_try: bool) -> list[Data]:
    calls = {deed.name: Call.deed(deed.name, player=deed.player) for deed in deeds}
    unseats = {name: _may_unseat(table, call) for name, call in calls.items() if may_try}
    return [
        {
            "name": deed.name,
            "label": deed.label,
            "player": deed.player,
            "form": forms.get(f"do {deed.name}") or forms[deed.name],
            "unseats": unseats.get(deed.name),
        }
        for deed in deeds
    ]


def _may_unseat(table: Table, call: Call) -> bool:
    """Try a call with other luck than the table's, to see whether it takes anyone out."""
    trial = rehearsal(table)
    with contextlib.suppress(TenterhooksError):
        trial.play(call)
    return len(trial.players) < len(table.players)


def _out_by_standing(table: Table) -> list[str]:
    """List those who are sure to be out if the pull or roll that waits stands as it is."""
    waiting = position_of(table).waiting
    assert waiting is not None
    place = len(made_in(waiting)) - 1
    with contextlib.suppress(TenterhooksError):
        stood = rehearsal(table).stand()
        result = stood.results[place] if stood.kind == "deed" else stood
        events = result.events[len(innermost(waiting).result().events) :]
        certain = takewhile(lambda event: event.kind not in ("rolled", "picked", "moved"), events)
        return [str(event.value) for event in certain if event.kind == "unseated"]
    return []
