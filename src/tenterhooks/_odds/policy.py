"""How offers are answered when nobody is there to choose."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, Literal

from .._core import checks
from .._core.errors import InputError, InputTypeError
from .._core.offers import Offer
from .._table.choosing import find_offer

Policy = Literal["on-failure", "never"] | Callable[[Any], Offer | str | None]
# From a waiting result to the place of the offer to take.
Chooser = Callable[[Any], int | None]


def _on_failure(waiting: Any) -> int | None:
    return None if waiting.provisional.success else 0


def _never(waiting: Any) -> None:
    return None


def _by_function(policy: Callable[[Any], object], waiting: Any) -> int | None:
    choice = policy(waiting)
    return None if choice is None else find_offer(choice, waiting.offers)


NAMED: dict[str, Chooser] = {"on-failure": _on_failure, "never": _never}


def as_chooser(policy: object) -> Chooser:
    if callable(policy):
        return functools.partial(_by_function, policy)
    if not isinstance(policy, str):
        raise InputTypeError(f"A policy must be a name or a function, not {checks.show(policy)}.")
    if policy not in NAMED:
        raise InputError(
            f"No policy is called {checks.show(policy)}. {checks.nearest(policy, NAMED)}"
        )
    return NAMED[policy]


def name_of(policy: object) -> str:
    return policy if isinstance(policy, str) else getattr(policy, "__name__", "custom")
