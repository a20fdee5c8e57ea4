"""What is legal in a rule, but more often a slip."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Iterator, Sequence

import attrs

from .._core.ruleset import EFFECTS, Hook
from .._rules import installed
from .._rules.declaring import declaration
from .._rules.rules import Rules


def doubts(name: str, rule_sets: Sequence[Rules], play: Callable[[Rules], object]) -> Iterator[str]:
    yield from _silences(name, rule_sets, play)
    declared = declaration(rule_sets[0]._named(name))
    known = {*rule_sets[0].order, *(found.name for found in installed.entry_points())} - {name}
    for other in sorted(
        {*declared.excludes, *declared.before, *declared.after, *declared.overrides}
    ):
        if other not in known and (close := difflib.get_close_matches(other, known, 1, 0.85)):
            yield f'"{name}" names "{other}", which is not installed. Did you mean "{close[0]}"?'


def _silences(
    name: str, rule_sets: Sequence[Rules], play: Callable[[Rules], object]
) -> Iterator[str]:
    silent = set(rule_sets[0]._set.hooks_of(name)) - {*EFFECTS, "extra_cards", "forbid_offer"}

    def overheard(hook: Hook) -> Hook:
        def function(*arguments: object) -> object:
            if (answer := hook.function(*arguments)) is not None:
                silent.discard(hook.name)
            return answer

        return attrs.evolve(hook, function=function) if hook.rule.name == name else hook

    for rules in rule_sets:
        hooks = {key: tuple(map(overheard, each)) for key, each in rules._set.hooks.items()}
        play(Rules.__new__(Rules)._hold(attrs.evolve(rules._set, hooks=hooks)))
    for hook in sorted(silent):
        yield (
            f'"{name}" never answered {hook} in these games. If it should have, look at its test: '
            'card == "9♠" and die == 5 are never true.'
        )
