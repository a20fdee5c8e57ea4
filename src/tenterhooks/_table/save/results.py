"""Writes and reads the actions in a save, finished or waiting. Each field has a ``Codec``."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NamedTuple, get_args

import attrs

from ... import _checks as checks
from ... import _limits as limits
from ..._core.action import Action, Request, bare_request
from ..._core.cards import Card, Verdict
from ..._core.deed import Correction, made_in
from ..._core.dice import (
    D6,
    OUTCOME_NAMES,
    Die,
    DieType,
    apply_cut,
    faces_of,
    throwing_order,
    type_of,
)
from ..._core.events import Event, shared_event
from ..._core.needs import Needs
from ..._core.offer import Offer, filled_in, offer_data
from ..._core.roll import RollAction, Ruling
from ..._player import Player, players_in, with_text_replaced
from ..._rules.call_options import checked_call
from ..._rules.rules import Rules
from ..._view.viewer import HOST
from ..._view.wording import KINDS
from ...data import RealKind
from ...errors import InputError
from ..call import Call, with_options
from ..move import Move
from ..position import ACTIONS, Position, Replay, bare
from ..turn import Turn
from .fields import (
    Reader,
    an_object,
    any_text,
    anything,
    cached,
    each,
    fields,
    line,
    number,
    one_of,
    optional,
    row,
    slug,
    within,
)

_MOST_EVENTS = (limits.EVENTS + 2 * limits.OFFERS_AT_ONCE) * limits.OFFERS_TAKEN

# The table's own prompt may name each die of a throw.
_LONGEST_PROMPT = 2 * limits.NAME_LENGTH * limits.DICE_WITH_RULES


class Codec(NamedTuple):
    read: Reader[Any]
    write: Callable[[Any], object] = anything


def _list_of(item: Codec, most: int) -> Codec:
    write = item.write
    return Codec(each(item.read, most), lambda items: list(map(write, items)))


def _row(*parts: Codec, make: Callable[..., object] = lambda *items: items) -> Codec:
    """Make the codec for a list of fixed length, with one codec for each item."""
    read = row(*(part.read for part in parts))
    return Codec(
        lambda data: make(*read(data)),
        lambda items: [part.write(item) for part, item in zip(parts, items, strict=True)],
    )


_WORD, _LINE, _SIGNED = Codec(cached(slug)), Codec(cached(line)), Codec(number(-(2**53)))
# The offer to leave a real card or die to the seed may be no rule's.
_RULE = Codec(lambda data: data if data == "" else _WORD.read(data))
REAL = _list_of(Codec(one_of({kind: kind for kind in get_args(RealKind)})), 2)


def read_player(data: object) -> str:
    return HOST if data == HOST else Player(line(data))


def _text_or_player(read_text: Reader[Any]) -> Codec:
    """Make the codec for a value that may be a player, which is written as {"player": name}."""
    return Codec(
        lambda data: (
            fields(data, {"player": read_player})["player"]
            if isinstance(data, dict)
            else read_text(data)
        ),
        lambda value: {"player": value} if type(value) is Player else value,
    )


_PLAYER, LABEL = Codec(cached(read_player)), _text_or_player(_LINE.read)
_CARD = Codec(cached(Card.parse), str)
_SHAPE = _row(Codec(anything), Codec(anything), make=DieType.checked)
_OUTCOME = Codec(
    one_of({name: outcome for outcome, name in OUTCOME_NAMES.items()}), OUTCOME_NAMES.get
)
_VERDICTS = {verdict.value: verdict for verdict in Verdict}
_RULING = _row(_OUTCOME, _WORD, make=Ruling)
_PLAIN_DICE = {die.face: die for die in faces_of(D6)}


def _read_die(data: object) -> Die:
    if type(data) is int and data in _PLAIN_DICE:
        return _PLAIN_DICE[data]
    if not isinstance(data, list) or len(data) != 3:
        raise InputError(f"A die is 1 to 6, or [face, sides, label], not {checks.show(data)}.")
    die_type = DieType.checked(*data[1:])
    return faces_of(die_type)[checks.whole(data[0], "Its face", 1, die_type.sides) - 1]


def _write_die(die: Die) -> object:
    return die.face if die.sides == 6 and not die.label else [die.face, die.sides, die.label]


_DIE = Codec(_read_die, _write_die)
_DICE, _CARDS = _list_of(_DIE, limits.DICE_WITH_RULES), _list_of(_CARD, limits.CARDS)


@cached
def _pile(data: object) -> str:
    # Not checked against the seats or the rules: either may have changed since.
    shared, colon, player = checks.instance(data, str, "It", "a pile's name").partition(":")
    return slug(shared) + colon + (colon and line(player))


_read_text = cached(lambda data: checks.line(data, "It", limits.NOTE_LENGTH))
_VALUE = _text_or_player(lambda data: (_read_text if type(data) is str else _SIGNED.read)(data))
_EVENT_LENGTH = len(attrs.fields(Event))
_read_kind = one_of({kind: kind for kind in KINDS})


def _read_event(data: object) -> Event:
    if not isinstance(data, list) or len(data) != _EVENT_LENGTH:
        raise InputError(f"An event is a list of {_EVENT_LENGTH}, not {checks.show(data)}.")
    kind, rule, cards, dice, source, to, value, player = data
    return shared_event(
        _read_kind(kind),
        rule if rule is None else _WORD.read(rule),
        () if cards == [] else _CARDS.read(cards),
        () if dice == [] else _DICE.read(dice),
        source if source is None else _pile(source),
        to if to is None else _pile(to),
        value if value is None else _VALUE.read(value),
        player if player is None else _PLAYER.read(player),
    )


def _write_event(event: Event) -> object:
    cards, dice = event.cards and _CARDS.write(event.cards), event.dice and _DICE.write(event.dice)
    piles = event.from_pile, event.to_pile
    return [event.kind, event.rule, cards, dice, *piles, _VALUE.write(event.value), event.player]


def _read_offer(data: object) -> Offer:
    becomes = optional(lambda name: _VERDICTS.get(str(name)) or _OUTCOME.read(name))
    readers: dict[str, Reader[Any]] = {"label": LABEL.read, "name": LABEL.read, "rule": _RULE.read}
    readers |= {"player": optional(read_player), "spend": optional(_pile), "becomes": becomes}
    read = fields(data, readers | {"redraw": bool, "id": line})
    return filled_in(Offer(""), **read)


_NEEDS = _row(
    Codec(number(0, limits.CARDS)), _CARDS, _list_of(_SHAPE, limits.DICE_WITH_RULES), make=Needs
)


def _write_offer(offer: Offer) -> object:
    return {**offer_data(offer), "label": LABEL.write(offer.label), "name": LABEL.write(offer.name)}


def _write_call(call: Request) -> object:
    """Write its notation. If some options name players, write a list of that and their keys."""
    if not call.options:
        return _write_plain_call(call)
    # Options of 1, 1.0 and True are equal, so a cache would write one for another.
    text = str(bare_request(call))
    naming = [key for key, value in call.options.items() if players_in(value)]
    return [text, naming] if naming else text


def _read_call(data: object) -> Call:
    if not isinstance(data, list):
        return _read_plain_call(data)
    call, naming = row(_read_plain_call, each(line, limits.OPTION_LENGTH))(data)
    options = call.options.items()
    return with_options(
        call,
        {
            key: with_text_replaced(value, Player) if key in naming else value
            for key, value in options
        },
    )


_read_plain_call = cached(Call.parse)

_write_plain_call = functools.lru_cache(maxsize=1024)(lambda call: str(bare_request(call)))
_read_tags = each(_WORD.read, limits.EVENTS)

# By the name of the action's field. One that is at its default is left out.
_CODECS = {
    "call": Codec(_read_call, _write_call),
    "player": _PLAYER,
    "number": Codec(number(1)),
    "tags": Codec(lambda data: frozenset(_read_tags(data)), sorted),
    "taken": _list_of(LABEL, limits.OFFERS_TAKEN * limits.WAITS),
    "prompt": Codec(lambda data: checks.line(data, "It", _LONGEST_PROMPT)),
    "needs": Codec(_NEEDS.read, lambda needs: _NEEDS.write(attrs.astuple(needs, recurse=False))),
    "results": _list_of(
        Codec(lambda data: _read_inner(data), lambda value: write(value)), limits.WAITS
    ),
    "reports": _list_of(_row(_WORD, _SIGNED), _MOST_EVENTS),
    "events": _list_of(Codec(_read_event, _write_event), _MOST_EVENTS),
    "offers": _list_of(Codec(_read_offer, _write_offer), _MOST_EVENTS),
    "leaving": _list_of(_PLAYER, limits.PLAYERS),
    "card": _CARD,
    "verdict": Codec(one_of(_VERDICTS), str),
    "dice": _DICE,
    "aside": _DICE,
    "deciding": _DIE,
    "outcome": _OUTCOME,
    "cut": _SIGNED,
    "pool": _list_of(_SHAPE, limits.DICE_WITH_RULES),
    "unthrown": _list_of(_SHAPE, limits.DICE_WITH_RULES),
    "unthrown_aside": _list_of(_row(_SHAPE, _WORD), limits.DICE_WITH_RULES),
    "at_best": _RULING,
    "becomes": _RULING,
}
_FACE = Codec(
    lambda data: number(1, limits.SIDES)(data) if type(data) is int else _read_die(data),
    lambda face: [face.face, face.sides, face.label] if isinstance(face, Die) else face,
)
_CARD_OR_FACE = Codec(
    lambda data: (_CARD if isinstance(data, str) else _FACE).read(data),
    lambda thing: (_CARD if isinstance(thing, Card) else _FACE).write(thing),
)
# By the name of the move's field. Its seed is the save's.
_MOVE_CODECS = {
    "salt": Codec(any_text),
    "real": REAL,
    "offer": _row(_RULE, _LINE, Codec(optional(line))),
    "entered": _list_of(_CARD_OR_FACE, limits.DICE_WITH_RULES),
    "drew": _list_of(_CARD, limits.WAITS),
    "rolled": _list_of(_FACE, limits.EVENTS),
    "has_rules_dice": Codec(bool),
}
_REQUIRED = {"pull": ("player", "card", "verdict"), "roll": ("outcome",), "deed": ()}
_REQUIRED_WHILE_ASKING = {"pull": ("player",), "roll": (), "deed": ()}


@functools.cache
def _saved(kind: str, is_waiting: bool) -> list[tuple[str, object, Codec]]:
    return [
        (field.name, field.default, _CODECS[field.name])
        for field in attrs.fields(ACTIONS[kind])
        if field.name in _CODECS and (is_waiting or field.eq)
    ]


@functools.cache
def _readers(kind: str, is_waiting: bool) -> dict[str, Reader[Any]]:
    return {name: codec.read for name, _, codec in _saved(kind, is_waiting)}


def write(action: Action) -> dict[str, object]:
    return {
        name: codec.write(value)
        for name, default, codec in _saved(action.kind, bool(action.offers))
        if (value := getattr(action, name)) and value is not default
    }


def read_result(data: object, is_waiting: bool = False) -> Action:
    call = within("call", _read_call, an_object(data).get("call"))
    # A pull or a roll may wait on a prompt before it has a card or dice.
    is_asking = is_waiting and "prompt" in an_object(data)
    needed = ("number", *(_REQUIRED_WHILE_ASKING if is_asking else _REQUIRED)[call.kind])
    read = fields(data, _readers(call.kind, is_waiting), needed)
    is_correction = call.kind == "deed" and "player" not in read
    action = (Correction if is_correction else ACTIONS[call.kind])(**read)
    if is_waiting and not action.offers:
        raise InputError("This result should wait, and does not.")
    if any(made.offers for made in made_in(action)[: -1 if is_waiting else None]):
        raise InputError("A pull or a roll waits, though its deed has gone on.")
    if isinstance(action, RollAction) and not is_asking:
        kept = apply_cut(action.dice, action.cut)[0]
        if action.deciding not in (kept or [None]):
            raise InputError("The deciding die is not one of those kept.")
    return action


def _read_inner(data: object) -> Action:
    if "results" in an_object(data):
        raise InputError("A deed makes only pulls and rolls.")
    return read_result(data, is_waiting="offers" in an_object(data))


def read_replay(seed: str, read_start: Reader[Position], data: object) -> Replay:
    def read_move(data: object) -> Move:
        readers = {name: codec.read for name, codec in _MOVE_CODECS.items()}
        return Move(seed, **fields(data, readers, needed=()))

    def read_salts(data: object) -> dict[str, str]:
        return {name: any_text(salt) for name, salt in an_object(data).items()}

    readers: dict[str, Reader[Any]] = {"start": read_start, "old_salts": read_salts}
    replay = Replay(**fields(data, readers | {"moves": each(read_move, _MOST_EVENTS)}))
    if not replay.moves:
        raise InputError("It has no moves.")
    return replay


def write_replay(replay: Replay, start: object) -> object:
    moves = [
        {
            name: codec.write(getattr(move, name))
            for name, codec in _MOVE_CODECS.items()
            if getattr(move, name) != attrs.fields_dict(Move)[name].default
        }
        for move in replay.moves
    ]
    return {"start": start, "moves": moves, "old_salts": replay.old_salts}


def read_waiting(data: object, rules: Rules, turn: Turn, replay: Replay | None) -> Action:
    """Read a waiting action. Unless it will be replayed, it must also fit the table."""
    action = read_result(data, is_waiting=True)
    checked_call(rules, action.call, converted=True)
    if replay is not None:
        return action
    if action.prompt is not None or action.needs is not None or action.becomes_type is None:
        raise InputError("It waits in the middle of a step, and has no replay.")
    for player in (action.player, *action.leaving):
        if player not in (None, *turn.players):
            raise InputError(f"{checks.show(player)} is not at the table.")
    action.leaving = tuple(dict.fromkeys(action.leaving))
    if action.number != turn.start(action.call).number:
        raise InputError(f"The pending {action.kind} is not the next one.")
    for offer in action.offers:
        within("offers", one_of(rules.by_name), offer.rule)
        action.check_offer(offer, bare(rules, turn).live())
    if card := getattr(action, "card", None):
        rules.pack.card(card)
    if isinstance(action, RollAction) and (
        throwing_order([*map(type_of, action.dice), *action.unthrown]) != action.pool
        or action.dice != tuple(sorted(action.dice))
    ):
        raise InputError("The dice do not match the pool and the Cut.")
    return action
