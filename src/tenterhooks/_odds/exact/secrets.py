"""Keeps best play to what a spectator sees.

Backward induction works on whole states, which may hold a rule's own card or die: in a hook that
waits, or in a key that is not shown. So its choices are checked. States that look the same to a
spectator must have a best choice in common, and then a spectator could play just as well. If they
have none, best play is refused.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import attrs

from ..._core.cards import Card
from ..._core.deck import shared_name
from ..._core.dice import Die, DieType, faces_of
from ..._core.play import Key
from ..._table.memory import decoded
from ..._table.position import Position, Replay
from ..._table.runner import Runner
from ..._view.viewer import Viewer
from ...errors import TenterhooksError
from ..question import Question
from .chain import GroupKey, InDeed, MarkovChain
from .state import MARKS, UNSET, WHEN_MEASURED, Refinement, mask_of
from .watching import describe_untold, is_untold_at, untold_keys, uses_a_secret

_UNTOLD = "a card or a die that a rule has not told them of"
# The most ways for a rule's own luck to fall that are tried, at one wait of a real table.
_MOST_WAYS_TRIED = 3_000


class Spectator:
    """Gathers the states that look alike, and the choices that are best in all of them."""

    def __init__(self, chain: MarkovChain, rules_with_luck: set[str]) -> None:
        self._chain, self._variables = chain, chain.layout.variables
        self.misses_something = bool(rules_with_luck)
        self._visibility, memory = chain.question.rules.visibility, chain.layout.memory
        untold = untold_keys(memory, chain.question.rules, rules_with_luck)
        self._unseen_keys = sum(memory[key].mask for key in untold)
        # For each way that states can look: the indexes of the choices that are best in them all,
        # and each of those states with its choices.
        self._best: dict[Hashable, set[int]] = {}
        self._alike: dict[Hashable, list[tuple[GroupKey, int, list[int]]]] = defaultdict(list)

    def note(self, key: GroupKey, position: int, choices: list[int], best: set[int]) -> None:
        index, tally, context, phase = key
        if isinstance(context, InDeed):
            seen_context: Hashable = context._replace(deed_phase=0), self._seen(context.deed_phase)
        else:
            seen_context = context
        seen_phase = self._seen(self._chain.phases.packed[phase])
        seen_position = self._chain.positions.packed[position] & ~self._unseen_keys
        looks = index, tally, seen_context, seen_phase, seen_position
        self._alike[looks].append((key, position, choices))
        self._best[looks] = self._best.get(looks, best) & best
        if not self._best[looks]:
            self._refine_or_refuse()

    def agreed_choices(self) -> Iterator[tuple[GroupKey, int, int]]:
        for looks, states in self._alike.items():
            for key, position, choices in states:
                yield key, position, choices[min(self._best[looks])]

    def _seen(self, phase: int) -> Hashable:
        """Return as much of a packed phase as a spectator is sure to know."""
        unseen, frames = ["frozen"], self._variables["frame"]
        offers = self._variables["offers"].get(phase)
        # The words of a choice are private if its rule keeps secrets.
        open_rules = self._visibility.open_rules
        if offers is not UNSET and any(offer.rule not in open_rules for offer in offers):
            unseen += ["prompt", "offers"]
        if self._visibility.keeps_secrets:
            unseen.append("taken")
        frame, seen = frames.get(phase), phase & ~mask_of(unseen)
        if frame is not UNSET and (frame.wait.took_own_luck or frame.reads & self._unseen_keys):
            return seen & ~frames.mask, frame.wait.told
        return seen

    def _refine_or_refuse(self) -> None:
        """States that look alike disagree. First try again with all that is public in them."""
        present = self._chain.layout.abstraction
        needed = {**present.needed, **dict.fromkeys(MARKS, WHEN_MEASURED)}
        fuller = attrs.evolve(present, needed=needed, lists_visible_dice=True)
        if fuller != present:
            raise Refinement(fuller)
        raise uses_a_secret(_UNTOLD)


def check_nothing_is_hidden(question: Question) -> None:
    """Refuse best play from a table that hides something now, or for a call made in secret."""
    now, visibility = question.now, question.rules.visibility
    has_hidden_key = any(
        key in visibility.hidden[rule] and value is not None
        for (rule, _, key), value in decoded(now.memory).items()
    )
    if has_hidden_key or any(
        shared_name(pile) in visibility.face_down for pile in now.piles.contents()
    ):
        raise uses_a_secret("the table holds a face-down card or a hidden key")
    calls = (item.call or (now.waiting and now.waiting.call) for item in question.plan)
    if any(call and call.secret for call in calls):
        raise uses_a_secret("a roll or a deed is made in secret")
    if now.replay is not None and now.turn.had_own_luck:
        _check_recalled_keys(now, now.replay)
        for count in range(1, len(now.replay.moves) + 1):
            _check_luck_was_told(now, attrs.evolve(now.replay, moves=now.replay.moves[:count]))


def _check_recalled_keys(now: Position, past: Replay) -> None:
    """Refuse if a hook that waits has already recalled what may be untold luck of earlier calls."""
    real = _Rerun(now, past, None)
    real.spectator_view()
    for key in real.recalled:
        if is_untold_at(past.start, key):
            raise uses_a_secret(describe_untold(key))


def _check_luck_was_told(now: Position, past: Replay) -> None:
    """Refuse if a move would have looked the same, had a rule's own luck fallen another way."""
    real = _Rerun(now, past, None)
    real_view = real.spectator_view()
    branches, tried = [0] * len(real.outcome_counts), 0
    while branches:
        other, tried = _Rerun(now, past, branches), tried + 1
        if tried > _MOST_WAYS_TRIED or (
            other.spectator_view() == real_view and other.luck != real.luck
        ):
            raise uses_a_secret(_UNTOLD)
        branches = _next_branches(branches, other.outcome_counts)


def _next_branches(branches: list[int], sizes: list[int]) -> list[int]:
    """Count on like an odometer whose wheels have these sizes. After the last, return nothing."""
    # A different result may have led to more luck, or to less.
    following = [*branches, *[0] * len(sizes)][: len(sizes)]
    while following and following[-1] + 1 == sizes[len(following) - 1]:
        following.pop()
    if following:
        following[-1] += 1
    return following


class _Rerun(Runner):
    """Repeats some moves. In the last, the rules' own luck takes ``branches``, unless None."""

    def __init__(self, now: Position, past: Replay, branches: Sequence[int] | None) -> None:
        super().__init__(now._replace(replay=past), None)
        self.is_repeating, self._branches = False, branches
        # Each card or throw of a rule's own in the last move, and how many ways it could fall.
        self.luck: list[Any] = []
        self.outcome_counts: list[int] = []
        self.recalled: list[Key] = []

    def spectator_view(self) -> object:
        """Return what a spectator sees after the moves."""
        try:
            position, action = self.run()
        except TenterhooksError:
            return None
        shown = {
            key: value
            for key, value in position.memory.items()
            if key[2] in position.rules.declared[key[0]].shows
        }
        return Viewer(position.rules.visibility).view(action.result()._data()), shown

    def recall(self, key: Key, default: Any) -> Any:
        self.recalled.append(key)
        return super().recall(key, default)

    def pick(self, pile: str, among: Any, rule: str) -> Card | None:
        card = super().pick(pile, among, rule)
        return card and self._instead(card, iter(self.piles.cards(pile, among)))

    def _thrown_by_rule(self, dice: tuple[DieType, ...], rule: str) -> tuple[Die, ...]:
        throws = itertools.combinations_with_replacement(faces_of(dice[0]), len(dice))
        thrown: tuple[Die, ...] = self._instead(super()._thrown_by_rule(dice, rule), throws)
        return thrown

    def _instead(self, real: Any, every: Iterator[Any]) -> Any:
        if self._moves_made < len(self._moves):
            return real
        outcomes, depth = list(itertools.islice(every, _MOST_WAYS_TRIED + 1)), len(self.luck)
        self.outcome_counts.append(len(outcomes))
        if self._branches is None:
            self.luck.append(real)
        else:
            self.luck.append(outcomes[self._branches[depth] if depth < len(self._branches) else 0])
        return self.luck[-1]
