"""``screen``: everything that a front end needs to show one person, as plain JSON data."""

from __future__ import annotations

import contextlib
import functools
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, cast

import attrs

from .. import _limits as limits
from .._core.cards import Card
from .._core.deed import Deed
from .._core.offer import Offer
from .._core.pull import Pull
from .._core.roll import Roll
from .._rules.call_options import options_for
from .._rules.declaration import as_json, plain
from .._rules.schema import Schema, object_schema, option_schema
from .._table import corrections
from .._table.call import Call
from .._table.position import open_deeds, ready
from .._table.table import Table
from .._view.wording import describe, is_hidden
from ..data import CardData, CounterData, ScreenData
from ..errors import IllegalActionError, InputError, PendingError, TenterhooksError
from .reply import Button
from .speaker import Speaker

_LOG_LENGTH = 20
# Calls are tried with this seed, so that a screen says nothing of the luck to come.
_NOT_THE_SEED = ""


def screen(
    table: Table,
    *,
    by: str | None = None,
    host: bool = False,
    names: Mapping[str, str] | None = None,
) -> ScreenData:
    """The table as one person may see it, and all that they can do, as :ref:`data <screen-format>`.

    The arguments are as in :func:`respond`. That person may press each of the buttons, and the
    screen holds nothing that :func:`respond` would keep from them.
    """
    speaker = Speaker.checked(table, by, host, names)
    with table._lock:
        data: Any = table.to_dict()
        results = [action.result() for action in table._history.log(_LOG_LENGTH)]
        data["log"] = [
            _visible(speaker, it) | {"text": describe(it, speaker.name)} for it in results
        ]
        if waiting := table.pending:
            data["pending"] = _visible(speaker, waiting) | {"text": describe(waiting, speaker.name)}
        shown = list(filter(None, [*data["log"], data["pending"]]))
        shown += [inner for it in shown for inner in it.get("results", ())]
        data["cards"] = _cards(shown, data["counters"])
        deeds = _open_deeds(speaker)
        data["buttons"] = [
            {"kind": button.kind, "label": button.label, "message": button.message}
            for button in _buttons(speaker, deeds)
        ]
        data["forms"] = _forms(speaker, deeds)
    return cast(ScreenData, data)


def _visible(speaker: Speaker, result: Pull | Roll | Deed) -> dict[str, Any]:
    data = dict(cast(Mapping[str, Any], result.to_dict()))
    if not speaker.is_host:
        shown = zip(data["events"], result.events, strict=True)
        data["events"] = [event for event, it in shown if not is_hidden(it, result)]
    if result.kind == "deed":
        data["results"] = [_visible(speaker, it) for it in result.results]
    return data


def _cards(results: Iterable[Any], counters: list[CounterData]) -> dict[str, CardData]:
    """Describe each card that these results and counters name."""
    names = [name for it in results for event in it["events"] for name in event.get("cards", ())]
    values = [counter["value"] for counter in counters]
    for value in values:  # The list grows as we go, to reach values inside others.
        values += (
            value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        )
    cards = {}
    for name in filter(lambda it: isinstance(it, str), [*names, *values]):
        with contextlib.suppress(InputError):
            if str(card := Card.parse(name)) == name:
                cards[name] = CardData(
                    rank=int(card.rank), suit=card.suit and card.suit.value, label=card.label
                )
    return cards


def _open_deeds(speaker: Speaker) -> list[Offer]:
    """List the open deeds of each player for whom the speaker may act."""
    deeds = list[Offer]()
    for player in speaker.table.players if speaker.table.rules.deeds else ():
        with contextlib.suppress(TenterhooksError):
            now = ready(speaker.table._history.rehearsal(_NOT_THE_SEED).now, _NOT_THE_SEED)
            deeds += open_deeds(now, speaker.acting_as(player))
    return deeds


def _buttons(speaker: Speaker, deeds: list[Offer]) -> list[Button]:
    """List the buttons that the speaker may press. Calls are tried, as a rule may refuse them."""
    history = speaker.table._history

    def make(call: Call) -> None:
        call = attrs.evolve(call, player=speaker.acting_as(call.player))
        if history.now.waiting is not None:
            raise PendingError
        history.rehearsal(_NOT_THE_SEED).play(call)

    def join() -> None:
        speaker.check_may_join(speaker.by or "")
        if history.now.waiting is not None:
            raise PendingError
        corrections.join(history.now, speaker.by)

    tries: dict[Button, Callable[[], None]] = {
        Button("Pull", "pull", "pull"): functools.partial(make, Call.pull())
    }
    for deed in deeds:
        call = Call.deed(deed.name, player=deed.player)
        tries[speaker.deed_button(deed)] = functools.partial(make, call)
    tries[Button("Join", "join", "join")] = join
    buttons = [it for it in speaker.choice_buttons() if speaker.may_press(it)]
    for button, attempt in tries.items():
        with contextlib.suppress(TenterhooksError):
            attempt()
            buttons.append(button)
    return buttons + [Button("Undo", "undo", "undo")] * (speaker.is_host and history.can_undo)


def _forms(speaker: Speaker, deeds: list[Offer]) -> dict[str, Schema]:
    """Describe the arguments of ``Call.pull``, ``Call.roll`` and ``Call.deed`` for each deed."""
    players = speaker.table.players
    try:
        speaker.acting_as(None)
    except IllegalActionError:
        return {}
    if speaker.table.pending:
        return {}
    dice = {
        "pool": {"title": "Dice", "type": "integer", "minimum": 0, "maximum": limits.POOL},
        "cut": {
            "title": "Cut",
            "type": "integer",
            "minimum": 0,
            "maximum": limits.CUT,
            "default": 0,
        },
    }
    card = {"title": "Real card", "type": "string", "examples": ["9 of spades"]}
    drew = {"drew": card} if speaker.is_host else {}
    forms = {"pull": _form(speaker, "pull", "", players, drew)} if players else {}
    forms["roll"] = _form(speaker, "roll", "", players, dice) | {"required": ["pool"]}
    for deed in deeds:
        doers = [cast(str, other.player) for other in deeds if other.name == deed.name]
        form = _form(speaker, "deed", deed.name, doers, drew)
        key = f"do {deed.name}" if deed.name in ("pull", "roll") else deed.name
        forms[key] = form | {"title": deed.label}
    return forms


def _form(
    speaker: Speaker, kind: str, deed: str, players: Sequence[str], own: dict[str, Any]
) -> Schema:
    """Describe one call, with the options that it uses and the fields in ``own``."""
    on = speaker.table.rules
    of_kind = options_for(on, kind, deed)
    uses = Counter(option.name for option in of_kind)
    options = {
        it.name if uses[it.name] == 1 else f"{it.rule}.{it.name}": option_schema(
            it, speaker.table.players
        )
        | {"default": as_json(plain(getattr(on.by_name[it.rule], it.field.name)))}
        for it in of_kind
    }
    fields = own | {"options": object_schema(options)}
    if speaker.is_host:
        face = {"type": "integer", "minimum": 1, "maximum": limits.SIDES}
        if players:
            fields["player"] = {"title": "Player", "type": "string", "enum": list(players)}
        fields["rolled"] = {"title": "Real dice", "type": "array", "items": face}
    fields["note"] = {"title": "Note", "type": "string", "maxLength": limits.NOTE_LENGTH}
    return {"title": kind.title(), **object_schema(fields)}
