"""Rules as the core sees them: what each declares, and their hooks in the order that they run."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import attrs

from .piles import Pack

PULL_HOOKS = ("extra_cards", "judge_card", "place_card", "offer_on_pull", "after_pull")
ROLL_HOOKS = (
    "before_roll",
    "cut_before_roll",
    "no_dice",
    "after_throw",
    "choose_die",
    "judge_roll",
    "offer_on_roll",
    "after_roll",
)
EFFECTS = ("set_up", "offer_taken", "after_pull", "before_roll", "after_throw", "after_roll")


@attrs.frozen(kw_only=True)
class Declaration:
    """What a rule says of itself in ``@th.rule(...)``."""

    name: str
    needs: tuple[str, ...]
    excludes: tuple[str, ...]
    before: tuple[str, ...]
    after: tuple[str, ...]
    overrides: tuple[str, ...]
    piles: tuple[str, ...]
    tags: tuple[str, ...]


@attrs.frozen(kw_only=True)
class Hook:
    """One rule's method for one hook."""

    name: str
    rule: Declaration
    function: Callable[..., object]
    arguments: tuple[str, ...]
    may_loop: bool


@attrs.frozen(kw_only=True, eq=False)
class RuleSet:
    fail_on: int
    pack: Pack
    by_name: Mapping[str, object]
    hooks: Mapping[str, tuple[Hook, ...]]
    tags: frozenset[str]

    def hooks_of(self, rule: str) -> list[str]:
        return [name for name, all_ in self.hooks.items() if any(h.rule.name == rule for h in all_)]
