"""Best play, by backward induction: a walk forward stores the graph, and one back weighs it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from fractions import Fraction
from math import lcm
from typing import Any

from ... import _limits as limits
from ..._table.turn import Turn
from ..measures import NOTHING, Measure
from .chain import MarkovChain, Row
from .forward import Choices
from .paths import unending

# The graph is held whole, so each position in it costs memory as well as time.
_WORK_OF_A_POSITION = 2
_WORK_OF_A_LAYER = 30
_BITS_A_PLACE = 100


class _Layer:
    """Games that share their tally, turn and entry, and what each position is then worth."""

    __slots__ = ("choices", "key", "next", "rows", "total", "values")

    def __init__(self) -> None:
        # Its positions. Their values mean nothing until the walk back has come this far.
        self.values: dict[int, int] = {}
        self.total = 1
        self.key: tuple[int, Hashable, Turn, int] | None = None
        self.rows: list[Row] = []
        self.choices: list[int] | None = None
        # By ending: the layer that it leads to, and what is scored on the way.
        self.next: dict[int, tuple[_Layer, int]] = {}


_Layers = dict[Any, _Layer]


def best_choices(chain: MarkovChain) -> Choices:
    layers = _graph(chain)
    chosen: dict[Any, dict[int, int]] = defaultdict(dict)
    while layers:
        layer = layers.pop()
        if layer.choices is None:
            _average(layer)
        else:
            chosen[layer.key] |= _choose(layer, layer.choices, chain.question.policy.aim)
        layer.next, layer.rows = {}, []  # So that the graph is freed as the walk goes.
    if chain.measure.adds_up:
        return lambda at, tally, turn, entry: chosen[at, chain.measure.start, turn, entry]
    return lambda *key: chosen[key]


def _graph(chain: MarkovChain) -> list[_Layer]:
    """Every layer that any play can reach, each before those that it leads to."""
    order: list[_Layer] = []
    over: _Layers = {(chain.measure.start, chain.question.now.turn): _Layer()}
    next(iter(over.values())).values[chain.start] = 0
    finished: dict[int, _Layer] = defaultdict(_Layer)  # By the stop at which a value was known.
    for at, stop in enumerate(chain.stops()):
        playing: _Layers = {(*key, chain.enter(key[1])): layer for key, layer in over.items()}
        over, decisions, sums = defaultdict(_Layer), 0, 0
        while playing:
            layers, playing = playing, defaultdict(_Layer)
            for (tally, turn, entry), layer in layers.items():
                order.append(layer)
                layer.key, layer.choices = (at, tally, turn, entry), chain.choices(entry)
                if layer.choices is None:
                    layer.rows = chain.rows(turn, entry, layer.values)
                elif decisions > 2 * limits.OFFERS_TAKEN:
                    raise unending(chain.offer_at(entry))
                for ending, state in _endings(layer).items():
                    onward, after, score = chain.follow(turn, ending, state)
                    if onward is not None:
                        layer.next[ending] = playing[tally, after, onward], 0
                        continue
                    later, gain = _scored(chain.measure, tally, score, stop.place)
                    goes_to = finished[at] if later is NOTHING else over[later, after]
                    layer.next[ending] = goes_to, gain
                sums += _reach(layer)
                chain.budget.explore(_WORK_OF_A_LAYER + _WORK_OF_A_POSITION * len(layer.values))
            decisions += any(layer.choices for layer in layers.values())
        chain.count_work([layer.values for layer in over.values()], sums, _BITS_A_PLACE * at)
    for layer in finished.values():
        layer.values = dict.fromkeys(layer.values, 0)
    for (tally, turn), layer in over.items():
        _value(chain, tally, turn, layer)
    return order


def _endings(layer: _Layer) -> dict[int, int]:
    """Each ending that the layer comes to, with one of the positions that it leaves."""
    if layer.choices is not None:
        return dict.fromkeys(layer.choices, next(iter(layer.values)))
    return {ending: goes[0][0] for _, ways, _ in layer.rows for ending, goes in ways}


def _scored(measure: Measure, tally: Any, score: object, place: int | None) -> tuple[Any, Any]:
    """The tally to go on with, and what is gained for good."""
    if place is None:
        return tally, 0
    later: Any
    later, value = measure.advance(tally, score, place)
    if measure.adds_up:
        return tally, later - tally
    return later, value if later is NOTHING else 0


def _reach(layer: _Layer) -> int:
    into, sums = {ending: later.values for ending, (later, _) in layer.next.items()}, 0
    for ending in layer.choices or ():
        into[ending].update(layer.values)
    for _, ways, size in layer.rows:
        for ending, goes in ways:
            into[ending].update(goes)
        sums += size
    return sums


def _value(chain: MarkovChain, tally: Hashable, turn: Turn, layer: _Layer) -> None:
    measure, places = chain.measure, chain.question.places
    values: dict[int, Fraction] = {}
    for state in layer.values:
        value = chain.value_at_end(turn, state) if measure.of_the_end else measure.last(tally)
        values[state] = measure.as_number(value, places)
    layer.total = lcm(*(value.denominator for value in values.values()))
    layer.values = {state: int(value * layer.total) for state, value in values.items()}


def _after(layer: _Layer) -> tuple[int, dict[int, dict[int, int]]]:
    """What positions are worth after each ending, score included, out of one total."""
    total = lcm(*{later.total for later, _ in layer.next.values()})
    scaled = {}
    for ending, (later, score) in layer.next.items():
        factor, gain, values = total // later.total, score * total, later.values
        same = factor == 1 and not gain
        scaled[ending] = values if same else {at: it * factor + gain for at, it in values.items()}
    return total, scaled


def _average(layer: _Layer) -> None:
    total, after = _after(layer)
    scale = lcm(*{out_of for out_of, _, _ in layer.rows})
    for state, (out_of, ways, _) in zip(layer.values, layer.rows, strict=True):
        values = 0
        for ending, goes in ways:
            for target, times in goes:
                values += after[ending][target] * times
        layer.values[state] = values * (scale // out_of)
    layer.total = total * scale


def _choose(layer: _Layer, endings: list[int], aim: int) -> dict[int, int]:
    layer.total, after = _after(layer)
    chosen = dict.fromkeys(layer.values, endings[0])  # Standing comes first, so it wins a tie.
    values = {state: after[endings[0]][state] for state in chosen}
    for ending in endings[1:]:
        other = after[ending]
        for state, so_far in values.items():
            if other[state] > so_far if aim > 0 else other[state] < so_far:
                values[state], chosen[state] = other[state], ending
    layer.values = values
    return chosen
