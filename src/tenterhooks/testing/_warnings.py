"""What is legal in a rule, but more often a slip."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Iterator, Sequence

from .._rules import discovery
from .._rules.declaration import declaration
from .._rules.rules import Rules, from_ruleset, named
from .._rules.ruleset import RuleSet


def likely_mistakes(
    name: str, rule_sets: Sequence[Rules], play: Callable[[Rules], object]
) -> Iterator[str]:
    yield from _unanswered(name, rule_sets, play)
    rule = named(rule_sets[0], name)
    declared = declaration(rule)
    known = {*rule_sets[0].order, *(found.name for found in discovery.offered())} - {name}
    for other in sorted(
        {*declared.excludes, *declared.before, *declared.after, *declared.overrides}
    ):
        if other not in known and (close := difflib.get_close_matches(other, known, 1, 0.85)):
            yield f'"{name}" names "{other}", which is not installed. Did you mean "{close[0]}"?'


def _unanswered(
    name: str, rule_sets: Sequence[Rules], play: Callable[[Rules], object]
) -> Iterator[str]:
    specs = rule_sets[0]._set.hooks_of(name)
    silent = {spec.name for spec in specs if spec.check} - {"extra_cards", "forbid_offer"}

    def monitor(rule: str, hook: str, arguments: object, answer: object) -> None:
        if rule == name and answer is not None:
            silent.discard(hook)

    for rules in rule_sets:
        play(from_ruleset(RuleSet(rules._set.by_name, rules.fail_on, monitor)))
    for hook in sorted(silent):
        yield (
            f'"{name}" never answered {hook} in these games. If it should have, look at its test: '
            'card == "9♠" and die == 5 are never true.'
        )
