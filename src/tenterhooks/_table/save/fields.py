"""Small readers for untrusted JSON, which combine so that an error says where the fault is."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from ... import _checks as checks
from ...errors import InputError, TenterhooksError

T = TypeVar("T")
Reader = Callable[[Any], T]


class Damage(Exception):
    """A fault in a save. Each reader that it passes through adds to its path."""

    def __init__(self, fault: str) -> None:
        self.fault = fault
        self.path = ""


def damage_at(place: str | int, error: Exception) -> Damage:
    damage = error if isinstance(error, Damage) else Damage(str(error))
    damage.path = (f"[{place}]" if isinstance(place, int) else f".{place}") + damage.path
    return damage


def within(place: str | int, read: Reader[T], value: object) -> T:
    try:
        return read(value)
    except (Damage, TenterhooksError) as error:
        raise damage_at(place, error) from None


def fields(
    data: object, readers: Mapping[str, Reader[Any]], needed: Iterable[str] | None = None
) -> dict[str, Any]:
    """Read an object, using one reader for each field. By default, every field is required."""
    given = an_object(data)
    for key in readers if needed is None else needed:
        if key not in given:
            raise InputError(f'The field "{key}" is missing.')
    if not given.keys() <= readers.keys():
        raise InputError(f"There is no such field as {checks.show(min(given.keys() - readers))}.")
    read = {}
    try:
        for key, value in given.items():
            read[key] = readers[key](value)
    except (Damage, TenterhooksError) as error:
        raise damage_at(key, error) from None
    return read


def an_object(data: object) -> dict[str, Any]:
    return checks.instance(data, dict, "It", "an object")


def each(read: Reader[T], most: int) -> Reader[tuple[T, ...]]:
    def read_each(data: object) -> tuple[T, ...]:
        if len(items := checks.instance(data, list, "It", "a list")) > most:
            raise InputError(f"It has over {most:,} items.")
        done: list[T] = []
        try:
            done.extend(map(read, items))
        except (Damage, TenterhooksError) as error:
            raise damage_at(len(done), error) from None
        return tuple(done)

    return read_each


def row(*parts: Reader[Any]) -> Reader[tuple[Any, ...]]:
    """Read a list of fixed length, with one reader for each item."""

    def read(data: object) -> tuple[Any, ...]:
        if not isinstance(data, list) or len(data) != len(parts):
            raise InputError(f"It must be a list of {len(parts)}, not {checks.show(data)}.")
        return tuple([within(at, part, data[at]) for at, part in enumerate(parts)])

    return read


def optional(read: Reader[T]) -> Reader[T | None]:
    return lambda data: None if data is None else read(data)


def one_of(known: Mapping[str, T]) -> Reader[T]:
    def read(data: object) -> T:
        if not isinstance(data, str) or data not in known:
            raise InputError(f"It cannot be {checks.show(data)}.")
        return known[data]

    return read


def number(low: int, high: int = 2**53 - 1) -> Reader[int]:
    return lambda data: checks.whole(data, "It", low, high)


def any_text(data: object) -> str:
    return checks.instance(data, str, "It", "text")


def line(data: object) -> str:
    return checks.line(data, "It")


def slug(data: object) -> str:
    return checks.slug(data, "It")


def cached(read: Reader[T]) -> Reader[T]:
    """Cache a reader, for text that occurs many times in a save."""
    memo = functools.lru_cache(maxsize=1024)(read)
    return lambda data: memo(data) if type(data) is str else read(data)


def anything(data: object) -> Any:
    return data
