"""The waiting result that a policy sees in exact odds: it fetches only what the policy reads."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import attrs

from .._core.actions import cut_in_force, split_by_cut
from .._core.errors import OddsError
from .._core.offers import addressed
from .._table.results import Pull, Roll

_FETCH: dict[str, Callable[[Any], object]] = {
    "offers": lambda action: tuple(
        addressed(offer, action, str(at)) for at, offer in enumerate(action.offers)
    ),
    "_verdict": lambda action: action.verdict,
    "_outcome": lambda action: action.outcome,
    "_truthy": lambda action: False,
    "pool": lambda action: action.asked_pool,
    "cut": cut_in_force,
    "asked_cut": lambda action: action.asked_cut.dice,
    "cut_reasons": lambda action: action.asked_cut.reasons,
    "kept": lambda action: split_by_cut(action)[0],
    "removed": lambda action: split_by_cut(action)[1],
}


class _Fetching:
    """The result's own slots are left empty, so reading one falls through to ``__getattr__``."""

    def __init__(self, action: Any) -> None:
        object.__setattr__(self, "_action", action)

    def __getattr__(self, name: str) -> object:
        if name == "_notes":
            self._action.run.interrupt(  # type: ignore[attr-defined]
                OddsError(
                    "Exact odds keep no events, so a policy cannot read them or print the whole "
                    "result. Read its card, dice, tags or taken, or simulate instead."
                )
            )
        if name in _FETCH:
            return _FETCH[name](self._action)
        if name in attrs.fields_dict(type(self)):  # type: ignore[arg-type]
            return getattr(self._action, name)
        raise AttributeError(f"A waiting result has no attribute {name!r}")

    @property
    def provisional(self) -> Any:
        standing = type(self)(self._action)
        object.__setattr__(standing, "offers", ())
        return standing


class _WaitingPull(_Fetching, Pull):
    pass


class _WaitingRoll(_Fetching, Roll):
    pass


def waiting_result(action: Any) -> Pull | Roll:
    return _WaitingPull(action) if action.kind == "pull" else _WaitingRoll(action)
