"""Finds best play by backward induction.

A forward pass stores the graph of every group of states that any choices can reach. A backward
pass then gives each state its value, which is the measure's mean under best play from there, and
records the best choice wherever there is one. ``solve`` then plays those choices.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable
from math import lcm
from typing import Any

from ... import _limits as limits
from ..._table.turn import Turn
from ..measures import CUT_OFF, NOTHING, Measure
from .chain import Context, GroupKey, MarkovChain, Row
from .play import Shared
from .secrets import Spectator
from .transitions import endless_offer

# Best play's next phase for each position of a group.
BestChoices = Callable[[GroupKey], dict[int, int]]

# The whole graph is kept, so each position in it costs memory as well as time.
_WORK_OF_A_POSITION = 2
_WORK_OF_A_GROUP = 30
_BITS_PER_CALL = 100
# After this many choices in one action, we test whether the offers end at all.
_SUSPICIOUS_CHOICES = 12


class _StateGroup:
    """A node of the graph: the states that share a running total, a context and a phase."""

    __slots__ = ("choices", "denominator", "edges", "key", "rows", "values")

    def __init__(self) -> None:
        # Each position's value, over the denominator. The forward pass fills in only the keys, and
        # leaves any number there.
        self.values: dict[int, int] = {}
        self.denominator = 1
        self.key: GroupKey | None = None
        # A group has either choices for the player, or a row of chances for each position.
        self.choices: list[int] | None = None
        self.rows: list[Row] = []
        # For each next phase, the group that it leads to and the reward on the way.
        self.edges: dict[int, tuple[_StateGroup, int]] = {}


def best_choices(chain: MarkovChain, shared: Shared) -> BestChoices:
    groups = _build_graph(chain)
    chosen: dict[Any, dict[int, int]] = defaultdict(dict)
    spectator = Spectator(chain, shared.rules_with_luck)
    while groups:
        group = groups.pop()
        if group.choices is None:
            _take_average(group)
        else:
            chosen[group.key] |= _take_best(group, group.choices, chain.question.policy.aim)
            if spectator.misses_something:
                _note_best_choices(spectator, group, group.choices)
        group.edges, group.rows = {}, []  # This frees the graph as the pass goes.
    for key, position, choice in spectator.agreed_choices():
        chosen[key][position] = choice

    def choices_of(key: GroupKey) -> dict[int, int]:
        index, tally, context, phase = key
        # If the measure adds up, the best choice is the same whatever the total so far.
        return chosen[
            index, chain.measure.start if chain.measure.adds_up else tally, context, phase
        ]

    return choices_of


def _note_best_choices(spectator: Spectator, group: _StateGroup, choices: list[int]) -> None:
    assert group.key is not None
    next_values = _next_values(group)[1]
    for position, value in group.values.items():
        best = {at for at, choice in enumerate(choices) if next_values[choice][position] == value}
        spectator.note(group.key, position, choices, best)


def _build_graph(chain: MarkovChain) -> list[_StateGroup]:
    """List every reachable group, each before the groups that it leads to."""
    order: list[_StateGroup] = []
    between_calls: dict[Any, _StateGroup] = defaultdict(_StateGroup)
    between_calls[chain.measure.start, chain.question.now.turn].values[chain.first_position] = 0
    # Terminal states, by the index of the call that ended the game. The whole value of such a game
    # is the reward on the incoming edge, so their own value is 0.
    game_over: dict[int, _StateGroup] = defaultdict(_StateGroup)
    for index, item in enumerate(chain.calls()):
        playing: dict[Any, _StateGroup] = {
            (tally, *chain.entry(context)): group
            for (tally, context), group in between_calls.items()
        }
        between_calls, choices_made, sums = defaultdict(_StateGroup), 0, 0
        while playing:
            moving, playing = playing, defaultdict(_StateGroup)
            for (tally, context, phase), group in moving.items():
                order.append(group)
                group.key, group.choices = (index, tally, context, phase), chain.choices(phase)
                if group.choices is None:
                    group.rows = chain.rows(context, phase, group.values)
                elif choices_made >= _SUSPICIOUS_CHOICES and isinstance(context, Turn):
                    _check_offers_end(chain, context, phase, next(iter(group.values)))
                for next_phase, position in _next_phases(group).items():
                    onward, next_context, score = chain.successor(context, next_phase, position)
                    if onward is not None:
                        group.edges[next_phase] = playing[tally, next_context, onward], 0
                        continue
                    later, reward = _apply_score(chain.measure, tally, score, item.place)
                    target = (
                        game_over[index] if later is NOTHING else between_calls[later, next_context]
                    )
                    group.edges[next_phase] = target, reward
                sums += _add_positions(group)
                chain.budget.explore(_WORK_OF_A_GROUP + _WORK_OF_A_POSITION * len(group.values))
            choices_made += any(group.choices for group in moving.values())
        chain.count_arithmetic(
            [group.values for group in between_calls.values()], sums, _BITS_PER_CALL * index
        )
    for group in game_over.values():
        group.values = dict.fromkeys(group.values, 0)
    for (tally, context), group in between_calls.items():
        _set_final_values(chain, tally, context, group)
    return order


def _check_offers_end(chain: MarkovChain, context: Context, phase: int, position: int) -> None:
    """Search depth first for an endless sequence of offers, which would use up any budget."""
    stack = [] if chain.is_prompt(phase) else [(phase, position, 0)]
    deepest = dict[tuple[int, int], int]()
    while stack:
        phase, position, taken = stack.pop()
        if deepest.get((phase, position), -1) >= taken:
            continue
        deepest[phase, position] = taken
        chain.budget.explore(_WORK_OF_A_POSITION)
        offers = chain.offers(phase)
        if not chain.is_prompt(phase):
            if taken > limits.OFFERS_TAKEN:
                raise endless_offer(offers[0])
            taken += 1
        for chosen in (chain.choices(phase) or [])[-len(offers) :]:
            _, targets_by_phase, _ = chain.rows(context, chosen, [position])[0]
            for onward, targets in targets_by_phase:
                if chain.choices(onward):
                    stack += [(onward, target, taken) for target, _ in targets]


def _next_phases(group: _StateGroup) -> dict[int, int]:
    """Map each phase that a group can move to, to any one of the positions that it has there."""
    if group.choices is not None:
        return dict.fromkeys(group.choices, next(iter(group.values)))
    return {phase: targets[0][0] for _, by_phase, _ in group.rows for phase, targets in by_phase}


def _apply_score(measure: Measure, tally: Any, score: object, place: int | None) -> tuple[Any, Any]:
    """Return the next running total, and the reward that is earned now."""
    if score is CUT_OFF:
        return NOTHING, 0
    if place is None:
        return tally, 0
    later: Any
    later, value = measure.advance(tally, score, place)
    if measure.adds_up:
        return tally, later - tally
    return later, value if later is NOTHING else 0


def _add_positions(group: _StateGroup) -> int:
    """Fill in the positions of the groups that one leads to. Return the number of edges."""
    into = {phase: target.values for phase, (target, _) in group.edges.items()}
    for phase in group.choices or ():
        into[phase].update(group.values)
    for _, by_phase, _ in group.rows:
        for phase, targets in by_phase:
            into[phase].update(targets)  # Only the keys matter yet.
    return sum(size for _, _, size in group.rows)


def _set_final_values(
    chain: MarkovChain, tally: Hashable, context: Context, group: _StateGroup
) -> None:
    measure, values = chain.measure, {}
    for position in group.values:
        value = measure.last(tally, chain.table_score(context, position))
        values[position] = measure.as_number(value, chain.question.places)
    group.denominator = lcm(*(value.denominator for value in values.values()))
    group.values = {position: int(mean * group.denominator) for position, mean in values.items()}


def _next_values(group: _StateGroup) -> tuple[int, dict[int, dict[int, int]]]:
    """Return a common denominator, and over it each next position's value plus the reward."""
    denominator = lcm(*{target.denominator for target, _ in group.edges.values()})
    scaled = {}
    for phase, (target, reward) in group.edges.items():
        factor, gain = denominator // target.denominator, reward * denominator
        values = target.values
        if factor > 1:
            values = {at: mean * factor for at, mean in values.items()}
        scaled[phase] = {at: mean + gain for at, mean in values.items()} if gain else values
    return denominator, scaled


def _take_average(group: _StateGroup) -> None:
    denominator, next_values = _next_values(group)
    scale = lcm(*{total for total, _, _ in group.rows})
    for position, (total, by_phase, _) in zip(group.values, group.rows, strict=True):
        value = 0
        for phase, targets in by_phase:
            values = next_values[phase]
            for target, ways in targets:
                value += values[target] * ways
        group.values[position] = value * (scale // total)
    group.denominator = denominator * scale


def _take_best(group: _StateGroup, choices: list[int], aim: int) -> dict[int, int]:
    """Give each position the value of its best choice, and return those choices."""
    group.denominator, next_values = _next_values(group)
    chosen = dict.fromkeys(group.values, choices[0])  # The first wins a tie.
    group.values = best = {position: next_values[choices[0]][position] for position in chosen}
    for choice in choices[1:]:
        values = next_values[choice]
        for position, so_far in best.items():
            if values[position] > so_far if aim > 0 else values[position] < so_far:
                best[position], chosen[position] = values[position], choice
    return chosen
