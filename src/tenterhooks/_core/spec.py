"""What the engine knows of a hook. Each is declared once, in ``hookspecs``."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeVar

import pluggy

F = TypeVar("F", bound=Callable[..., object])

Kind = Literal["pull", "roll", "deed"]


class Spec(NamedTuple):
    name: str
    # The kind of action that it belongs to, if it is just one.
    of: Kind | None
    # Checks the answer to a question. An effect has none.
    check: Callable[..., Any] | None
    # Whether an unmarked method of this name is a mistake. It is not for a hook that came after
    # 0.1.0, since a released rule may have such a helper.
    reserved: bool


SPECS: dict[str, Spec] = {}

_hookspec = pluggy.HookspecMarker("tenterhooks")


def question(
    of: Kind | None, check: Callable[..., Any] | None, *, reserved: bool = False
) -> Callable[[F], F]:
    def declare(function: F) -> F:
        SPECS[function.__name__] = Spec(function.__name__, of, check, reserved)
        return _hookspec(function)

    return declare


def effect(of: Kind | None, *, reserved: bool = False) -> Callable[[F], F]:
    return question(of, None, reserved=reserved)
