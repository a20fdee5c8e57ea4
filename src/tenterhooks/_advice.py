"""Rewords errors for whoever will read them: a programmer, a chat or the command line."""

from collections.abc import Mapping
from typing import TypeVar

from .errors import TenterhooksError, _Remedy

Remedies = Mapping[_Remedy, str]

# This advice says what to type, so it holds as it is wherever commands are typed.
TO_TYPE: Remedies = {"usage": "{advice}"}
E = TypeVar("E", bound=TenterhooksError)


def message_for(error: TenterhooksError, remedies: Remedies | None = None) -> str:
    """Return an error's message with its Python advice replaced by one of these remedies."""
    fault = error._fault
    remedy = remedies.get(error._remedy) if remedies and error._remedy else None
    if remedy is None:
        return f"{fault[:-1]}." if error._advice and fault.endswith(":") else fault
    remedy = remedy[0].lower() + remedy[1:] if fault.endswith(":") else remedy
    return f"{fault} {remedy.format(rule=error.rule, advice=error._advice)}"


def reworded(error: TenterhooksError, kind: type[E], before: str = "", rule: str = "") -> E:
    """Copy an error as another class, with some words in front of its message."""
    return kind(
        before + error._fault,
        rule=rule or error.rule,
        player=error.player,
        card=error.card,
        advice=error._advice,
        remedy=error._remedy,
    )
