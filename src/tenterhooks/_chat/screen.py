"""``screen``: everything that a front end needs to show one person, as plain JSON data."""

from __future__ import annotations

import contextlib
import functools
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

import attrs

from .. import _limits as limits
from .._core.cards import Card
from .._core.offer import Offer
from .._player import as_plain_text, with_players_replaced
from .._rules.call_options import options_for
from .._rules.declaration import Option, plain
from .._rules.schema import Schema, object_schema, option_schema
from .._table.access import log_seen, rehearsal, table_seen, transaction
from .._table.call import Call
from .._table.table import Table
from .._view.values import as_json
from .._view.viewer import HOST, Data
from ..data import CardData, ScreenData
from ..errors import IllegalActionError, InputError, PendingError, TenterhooksError
from .reply import Button
from .speaker import Speaker

_LOG_LENGTH = 20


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
    with transaction(table), speaker.naming():
        data = table_seen(table, speaker.viewer)
        data |= {"revision": table.revision, "log": log_seen(table, speaker.viewer, _LOG_LENGTH)}
        deeds = open_deeds_for(speaker)
        data["cards"] = _cards(data)
        data["buttons"] = [
            attrs.asdict(button) | {"player": button.player and str(speaker.name(button.player))}
            for button in _buttons(speaker, deeds)
        ]
        data["forms"] = _forms(speaker, deeds)
    return cast(ScreenData, as_plain_text(data))


def _cards(view: Data) -> dict[str, CardData]:
    """Describe each card that a view's results, piles and counters name."""
    results = list(filter(None, [*view["log"], view["pending"]]))
    results += [inner for result in results for inner in result.get("results", ())]
    names = [
        name for result in results for event in result["events"] for name in event.get("cards", ())
    ]
    names += [
        name for result in results if result["needs"] for name in result["needs"].get("among", ())
    ]
    names += [name for cards in view["face_up"].values() for name in cards]
    names += _texts_in([counter["value"] for counter in view["counters"]])
    cards = {}
    for name in names:
        with contextlib.suppress(InputError):
            if str(card := Card.parse(name)) == name:
                cards[name] = card_data(card)
    return cards


def _texts_in(value: object) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in _texts_in(item)]
    return [value] if isinstance(value, str) else []


def card_data(card: Card) -> CardData:
    return CardData(rank=int(card.rank), suit=card.suit and card.suit.value, label=card.label)


def open_deeds_for(speaker: Speaker) -> list[Offer]:
    """List the open deeds of each player for whom the speaker may act."""
    deeds, table = list[Offer](), speaker.table
    players = (*table.players, HOST) if speaker.is_host else filter(None, [speaker.seat])
    for player in players if table.rules.deeds else ():
        with contextlib.suppress(TenterhooksError):
            deeds += speaker.open_deeds(player)
    return deeds


def _buttons(speaker: Speaker, deeds: list[Offer]) -> list[Button]:
    """List the buttons that the speaker may press. Calls are tried, as a rule may refuse them."""
    table = speaker.table
    # Whether a rule would refuse may depend on a secret, so then only the host's calls are tried.
    may_try = speaker.is_host or not table.rules.visibility.keeps_secrets

    def make(call: Call) -> None:
        call = attrs.evolve(call, player=speaker.acting_as(call.player))
        if table.pending:
            raise PendingError
        if may_try:
            rehearsal(table).play(call)

    def join() -> None:
        speaker.check_may_join(speaker.by or "")
        rehearsal(table).join(cast(str, speaker.by))

    tries: dict[Button, Callable[[], None]] = {
        speaker.button("Pull", "pull", "pull"): functools.partial(make, Call.pull())
    }
    for deed in deeds:
        call = Call.deed(deed.name, player=deed.player)
        tries[speaker.deed_button(deed)] = functools.partial(make, call)
    tries[Button("Join", "join", "join")] = join
    buttons = [
        button for button in speaker.choice_buttons(speaker.viewer) if speaker.may_press(button)
    ]
    for button, attempt in tries.items():
        with contextlib.suppress(TenterhooksError):
            attempt()
            buttons.append(button)
    if speaker.is_host and table.can_undo:
        buttons.append(speaker.button("Undo", "undo", "undo"))
    return buttons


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
    for name, deed in {deed.name: deed for deed in deeds}.items():
        doers = [
            cast(str, deed.player) for deed in deeds if deed.name == name and deed.player != HOST
        ]
        form = _form(speaker, "deed", name, doers, drew)
        forms[f"do {name}" if name in ("pull", "roll") else name] = form | {"title": deed.label}
    return forms


def _form(
    speaker: Speaker, kind: str, deed: str, players: Sequence[str], own: dict[str, Any]
) -> Schema:
    """Describe one call, with the options that it uses and the fields in ``own``."""
    on = speaker.table.rules
    of_kind = options_for(on, kind, deed)
    uses = Counter(option.name for option in of_kind)
    options = {
        option.name if uses[option.name] == 1 else f"{option.rule}.{option.name}": option_schema(
            option, list(map(speaker.name, speaker.table.players))
        )
        | {"default": _default(speaker, option)}
        for option in of_kind
    }
    fields = own | {"options": object_schema(options)}
    if speaker.is_host:
        face = {"type": "integer", "minimum": 1, "maximum": limits.SIDES}
        if players:
            fields["player"] = {
                "title": "Player",
                "type": "string",
                "enum": list(map(speaker.name, players)),
            }
        fields["rolled"] = {"title": "Real dice", "type": "array", "items": face}
        if kind != "pull":
            fields["secret"] = {"title": "In secret", "type": "boolean", "default": False}
    fields["note"] = {"title": "Note", "type": "string", "maxLength": limits.NOTE_LENGTH}
    return {"title": kind.title(), **object_schema(fields)}


def _default(speaker: Speaker, option: Option) -> object:
    value = getattr(speaker.table.rules.by_name[option.rule], option.field.name)
    return as_json(with_players_replaced(plain(value), speaker.name))
