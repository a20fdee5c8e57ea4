"""How offers are answered when nobody is there to choose."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

from .. import _checks as checks
from .._core.offer import Offer
from .._errors import InputError, InputTypeError
from .._table.history import find_offer
from .._table.view import TableView

Policy: TypeAlias = (
    Literal["on-failure", "never", "always", "lowest", "highest"]
    | Callable[[Any], Offer | str | None]
    | Callable[[Any, TableView], Offer | str | None]
)


def _on_failure(waiting: Any) -> int | None:
    return None if waiting.provisional.success else 0


def _never(waiting: Any) -> None:
    return None


def _always(waiting: Any) -> int:
    return 0


_SIMPLE = {"on-failure": _on_failure, "never": _never, "always": _always}
# Best play, by the sign of the mean that it wants large.
BEST = {"lowest": -1, "highest": 1}


class ResolvedPolicy(NamedTuple):
    name: str
    function: Callable[..., Any] | None = None
    sees_table: bool = False

    def choose(self, waiting: Any, view: Callable[[], TableView]) -> int | None:
        """The place of the offer to take."""
        if self.function is None:
            return _SIMPLE[self.name](waiting)
        choice = self.function(waiting, view()) if self.sees_table else self.function(waiting)
        return None if choice is None else find_offer(choice, waiting.offers)

    @property
    def aim(self) -> int:
        return BEST.get(self.name, 0) if self.function is None else 0


NAMED = {name: ResolvedPolicy(name) for name in (*_SIMPLE, *BEST)}


def resolve_policy(policy: object) -> ResolvedPolicy:
    if isinstance(policy, str):
        if policy not in NAMED:
            hint = checks.nearest(policy, NAMED)
            raise InputError(f"No policy is called {checks.show(policy)}. {hint}")
        return NAMED[policy]
    if not callable(policy):
        raise InputTypeError(f"A policy must be a name or a function, not {checks.show(policy)}.")
    required = 1
    with contextlib.suppress(ValueError, TypeError):  # Some built-in functions will not say.
        required = sum(
            each.default is each.empty and each.kind <= each.POSITIONAL_OR_KEYWORD
            for each in inspect.signature(policy).parameters.values()
        )
    if required > 2:
        raise InputTypeError("A policy takes the waiting result and, if it likes, the table.")
    return ResolvedPolicy(getattr(policy, "__name__", "custom"), policy, required == 2)
