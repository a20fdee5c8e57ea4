"""Finds where a state's next step leads, by walking its tree with a weight.

While a state has dice, the steps after it are taken too, for all the states at once. Those that
become equal add their weights, so the rules are asked once however the dice fell. If the dice
are still needed at a checkpoint, they are frozen into the state.

A step may call on chance without end, as exploding dice do. Once it has been found to, its least
likely paths are cut off, and those games are left unfinished.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from math import lcm

import attrs

from ... import _limits as limits
from ..._core.deck import empty_deck
from ..._core.waiting import EndlessHook
from ..._terms import DECK
from ..measures import CUT_OFF
from . import dice
from .dice import CERTAIN, DiceQuestion, Weight
from .play import Shared
from .state import JUST_DRAWN, UNSET, DrawnCard, Layout, Refinement
from .tracing import ChanceAnswer, ChanceQuestion, DiceChange, Trace
from .transitions import TAKE_OFFER_STEPS, ReadSetMemo, Transitions, endless_offer, in_lowest_terms
from .trees import Learner, Node, Tree

_WORK_OF_A_NODE = 3
# Each time that a path has this many more answers, we test whether the step can go on for ever.
_SUSPICIOUS_DEPTH = 30
# That test repeats patterns of answers, up to this long.
_LONGEST_PERIOD = 6
# Each throw makes the next dearer, so a step counts as endless once it has made this many.
_MOST_THROWS = 200


class StepExplorer:
    def __init__(
        self,
        learner: Learner,
        layout: Layout,
        shared: Shared,
        checkpoints: Iterable[Hashable],
        drops: Mapping[Hashable, int],
    ) -> None:
        """``drops`` has, for some steps, the mask of the variables to drop before them."""
        self._learner, self._layout, self._budget = learner, layout, shared.budget
        self._splitter, self._code_mask = shared.splitter, learner.code_mask
        self._next_step, self._frozen = layout.variables["step"], layout.variables["frozen"]
        self._checkpoints = set(map(self._next_step.bits, checkpoints))
        self._drops = {self._next_step.bits(step): mask for step, mask in drops.items()}
        self._card = layout.variables["card"]
        self._just_drawn = self._card.bits(JUST_DRAWN)
        classes = range(len(layout.abstraction.classes))
        self._draws = [self._card.bits(DrawnCard(at, DECK)) - self._just_drawn for at in classes]
        self._memos: dict[int, ReadSetMemo[Transitions]] = defaultdict(ReadSetMemo)
        # The code of the steps that are endless, and for others the depth of the next test.
        self._endless: set[int] = set()
        self._next_test: dict[int, int] = {}
        self._reads = 0

    def step(self, state: int) -> tuple[int, Transitions]:
        """Take a step, and any more while there are dice. Return what is read, and the changes."""
        if state & self._card.mask == self._just_drawn:
            return self._draw(state)
        memo = self._memos[state & self._code_mask]
        if found := memo.find(state):
            return found
        self._reads = self._frozen.mask
        ends = self._while_there_are_dice(state)
        total = lcm(*{weight.denominator for _, weight in ends})
        changes: dict[int, int] = defaultdict(int)
        for end, weight in ends:
            changes[end - state] += weight.ways * (total // weight.denominator)
        return memo.add(state, self._reads, in_lowest_terms(changes))

    def after_certain_step(self, state: int) -> int:
        """Take one step that asks nothing of chance."""
        tree = self._learner.trees[state & self._code_mask]
        _, node = tree.find(state) or self._learner.grow(tree, state, ())
        return node.after(state)

    def _draw(self, state: int) -> tuple[int, Transitions]:
        """Split a draw by class. It differs for every deck, so it is computed and not memoised."""
        shifts, masks, reads = self._layout.piles[DECK]
        changes = {
            change: (state & mask) >> shift
            for change, mask, shift in zip(self._draws, masks, shifts, strict=True)
            if state & mask
        }
        if not changes:
            raise empty_deck()
        self._budget.explore(len(masks))
        return reads | self._card.mask | self._code_mask, in_lowest_terms(changes)

    def _while_there_are_dice(self, start: int) -> list[tuple[int, Weight]]:
        """Move every state on by one step at a time. List each end, with its chance."""
        held, ends, offers_taken = self._frozen.get(start), [], 0
        playing = {start & ~self._frozen.mask: CERTAIN if held is UNSET else dice.thawed(held)}
        while playing:
            arrivals: dict[int, list[Weight]] = defaultdict(list)
            for state, weight in playing.items():
                for end, part in self._leaves(state, weight):
                    arrivals[end].append(part)
            playing = {}
            for state, weights in arrivals.items():
                weight = dice.added(weights)
                if not weight.has_dice:
                    ends.append((state, weight))
                elif state & self._next_step.mask in self._checkpoints:
                    ends.append((state + self._frozen.bits(dice.frozen(weight)), weight))
                else:
                    playing[state] = weight
            taking = [state for state in playing if self._next_step.get(state) in TAKE_OFFER_STEPS]
            if (offers_taken := offers_taken + bool(taking)) > limits.OFFERS_TAKEN:
                raise endless_offer(self._layout.variables["chosen"].get(taking[0]))
        return ends

    def _leaves(self, state: int, weight: Weight) -> list[tuple[int, Weight]]:
        """Take one step. If it is endless, cut off its least likely paths, up to the tolerance."""
        if state & self._code_mask not in self._endless and (leaves := self._walk(state, weight)):
            return leaves
        skipped, dropped = (
            self._layout.variables["skipped"],
            self._drops[self._next_step.bits(None)],
        )
        cut_off_state = skipped.set(self._next_step.set(state, None), CUT_OFF) & ~dropped
        self._reads |= skipped.mask | dropped
        allowed = self._layout.abstraction.tolerance * _chance(weight)
        min_chance = allowed / 100
        while True:
            leaves = self._walk(state, weight, min_chance, cut_off_state)
            if sum(_chance(part) for end, part in leaves if end == cut_off_state) <= allowed:
                return leaves
            min_chance /= 10

    def _walk(
        self, state: int, start: Weight, min_chance: float = 0, cut_off_state: int = 0
    ) -> list[tuple[int, Weight]]:
        """List the leaves that a state reaches. If the step proves endless, the list is empty.

        A path whose chance falls below ``min_chance`` ends at once, in ``cut_off_state``.
        """
        leaves, code = [], state & self._code_mask
        self._budget.explore(_WORK_OF_A_NODE)
        paths: list[tuple[Tree, tuple[ChanceAnswer, ...], Weight]] = [
            (self._learner.trees[code], (), start)
        ]
        while paths:
            tree, answers, weight = paths.pop()
            if min_chance and _chance(weight) < min_chance:
                leaves.append((cut_off_state, weight.without_dice()))
                continue
            last = answers[-1].value if answers else None
            reads, node = tree.find(state, last) or self._learner.grow(tree, state, answers)
            self._reads |= reads
            if node.question is None:
                leaves.append(self._at_leaf(state, node, weight))
                continue
            if not min_chance and len(answers) > self._next_test.get(code, _SUSPICIOUS_DEPTH):
                self._next_test[code] = len(answers) + _SUSPICIOUS_DEPTH
                if self._is_endless(state, start, answers):
                    self._endless.add(code)
                    return []
            subject = node.question.subject
            parts = self._split(self._changed(weight, node.dice_changes), node.question)
            self._budget.explore(_WORK_OF_A_NODE * len(parts))
            for branch in reversed(range(len(parts))):
                value, part = parts[branch]
                paths.append((node.subtree, (*answers, ChanceAnswer(subject, value, branch)), part))
        return leaves

    def _at_leaf(self, state: int, leaf: Node, weight: Weight) -> tuple[int, Weight]:
        """Make a leaf's changes, and drop whatever the steps that follow do not read."""
        end = leaf.after(state)
        dropped = self._drops.get(end & self._next_step.mask, 0)
        self._reads |= leaf.written | dropped  # A transition is relative to their old values.
        if dropped & self._frozen.mask:
            return end & ~dropped, weight.without_dice()
        return end & ~dropped, self._changed(weight, leaf.dice_changes)

    def _changed(self, weight: Weight, changes: Iterable[DiceChange]) -> Weight:
        for function, arguments in changes:
            weight = function(weight, *arguments)
            self._budget.explore(2 * len(weight.terms))
        return weight

    def _split(self, weight: Weight, question: ChanceQuestion) -> list[tuple[Hashable, Weight]]:
        if not isinstance(question.subject, DiceQuestion):
            total = sum(ways for _, ways in question.branches)
            self._budget.explore(len(question.branches) * len(weight.terms))
            return [(value, weight.times(ways, total)) for value, ways in question.branches]
        parts = self._splitter.split(weight, question.subject)
        if question.was_visible and (len(parts) > 1 or question.subject.ask is dice.rerolled):
            # The players could see this answer when they chose, so best play must see it too.
            raise Refinement(attrs.evolve(self._layout.abstraction, lists_visible_dice=True))
        return parts

    def _is_endless(self, state: int, start: Weight, answers: tuple[ChanceAnswer, ...]) -> bool:
        """Some answers have kept a step going, so see whether more of the same do for ever.

        Any failure of a hook counts as an endless loop. That is safe, because a hook with some
        other fault still raises on any path that is likely enough to be followed.
        """
        opening = [answer.branch for answer in answers[: len(answers) // 2]]

        def goes_on_repeating(period: int) -> bool:
            weight, branches = start, list[int]()

            def answer(trace: Trace, question: ChanceQuestion) -> Hashable:
                nonlocal weight
                if max(map(len, weight.terms)) > _MOST_THROWS:
                    raise EndlessHook
                parts = self._split(self._changed(weight, trace.dice_changes), question)
                depth = len(branches)
                branches.append(opening[depth] if depth < len(opening) else branches[-period])
                value, weight = parts[min(branches[-1], len(parts) - 1)]
                return value

            return self._learner.hook_fails(state, answer)

        return any(map(goes_on_repeating, range(1, _LONGEST_PERIOD + 1)))


def _chance(weight: Weight) -> float:
    return weight.ways / weight.denominator
