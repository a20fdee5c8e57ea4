"""What a rule's class says of itself, for people to read."""

from __future__ import annotations

import inspect
import json
import re
from typing import Any, NamedTuple

import attrs

from .._core.ruleset import Declaration
from .declaring import class_declaration, option_fields
from .options import plain


class Option(NamedTuple):
    name: str
    default: str
    values: str
    doc: str


class Entry(NamedTuple):
    declared: Declaration
    text: str
    options: list[Option]

    @property
    def summary(self) -> str:
        return " ".join(self.text.partition("\n\n")[0].replace("``", '"').split())


def describe(cls: type) -> Entry:
    options = [
        Option(name, _default(field.default), _values(field), field.metadata.get("doc", ""))
        for name, field in option_fields(cls).items()
    ]
    return Entry(class_declaration(cls), inspect.cleandoc(cls.__doc__ or ""), options)


def _default(default: Any) -> str:
    """As a rules file would have it."""
    if default is attrs.NOTHING:
        return "required"
    if hasattr(default, "factory"):
        return "computed"
    return "unset" if default is None else json.dumps(plain(default), ensure_ascii=False)


def _values(field: attrs.Attribute[Any]) -> str:
    name = field.type.__name__ if isinstance(field.type, type) else str(field.type)
    name = re.sub(r"\w+\.(?=\w)", "", name).removesuffix(" | None")
    low, high = field.metadata.get("at_least"), field.metadata.get("at_most")
    if low is not None and high is not None:
        return f"{name}, {low} to {high}"
    if low is not None or high is not None:
        return f"{name}, at least {low}" if high is None else f"{name}, at most {high}"
    return name
