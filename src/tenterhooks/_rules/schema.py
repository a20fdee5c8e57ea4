"""Describes options as JSON Schemas, from which a front end can build a form."""

from __future__ import annotations

import copy
import enum
import typing
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, cast

from .. import _limits as limits
from .._core.cards import Card
from .declaration import Option, plain

Schema = dict[str, Any]

_SIMPLE: dict[object, Schema] = {
    bool: {"type": "boolean"},
    int: {"type": "integer", "minimum": -limits.OPTION_NUMBER, "maximum": limits.OPTION_NUMBER},
    float: {"type": "number"},
    str: {"type": "string", "maxLength": limits.OPTION_LENGTH},
    Card: {"type": "string", "examples": ["Q♥", "10s", "ace of clubs"]},
}


def object_schema(properties: Mapping[str, Schema], required: Iterable[str] = ()) -> Schema:
    return {
        "type": "object",
        "properties": dict(properties),
        "required": list(required),
        "additionalProperties": False,
    }


def option_schema(option: Option, players: Sequence[str] = ()) -> Schema:
    """Describe an option's values. Given the players, one that names a player lists them."""
    metadata = option.field.metadata
    bounds = {"minimum": metadata.get("at_least"), "maximum": metadata.get("at_most")}
    simple = dict(_SIMPLE)
    for number in (int, float):
        simple[number] = simple[number] | {
            key: bound if isinstance(bound, float) else int(bound)
            for key, bound in bounds.items()
            if bound is not None
        }
    if players and option.names_player:
        simple[str] = {"type": "string", "enum": list(players)}
    schema = {"title": option.name, **_value_schema(option.annotation, simple)}
    if metadata.get("doc"):
        schema["description"] = metadata["doc"]
    return schema


def _value_schema(annotation: Any, simple: Mapping[object, Schema]) -> Schema:
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if annotation in simple:
        return copy.deepcopy(simple[annotation])
    if isinstance(annotation, enum.EnumMeta):
        names = {"enum": [plain(member) for member in cast(Any, annotation)]}
        # Several flags together are written as a number.
        return (
            {"anyOf": [names, {"type": "integer"}]} if issubclass(annotation, enum.Flag) else names
        )
    if origin is Literal:
        return {"enum": list(parts)}
    if origin in (tuple, frozenset):
        items = _value_schema(parts[0], simple)
        return {"type": "array", "items": items, "maxItems": limits.OPTION_LENGTH}
    (part,) = set(parts) - {type(None)}
    return {"anyOf": [_value_schema(part, simple), {"type": "null"}]}
