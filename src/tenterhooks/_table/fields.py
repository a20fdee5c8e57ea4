"""Reading untrusted JSON so that every fault says where it is."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from .._core import checks
from .._core.errors import InputError, TenterhooksError

T = TypeVar("T")
Reader = Callable[[Any], T]


class Damage(Exception):
    """A fault, which gathers the path to it on its way out."""

    def __init__(self, fault: str) -> None:
        self.fault = fault
        self.path = ""


def within(place: str | int, read: Reader[T], value: object) -> T:
    try:
        return read(value)
    except (Damage, TenterhooksError) as error:
        damage = error if isinstance(error, Damage) else Damage(str(error))
        damage.path = (f"[{place}]" if isinstance(place, int) else f".{place}") + damage.path
        raise damage from None


def fields(data: object, readers: Mapping[str, Reader[Any]]) -> dict[str, Any]:
    """An object with just these fields, each read by its reader."""
    given = an_object(data)
    if given.keys() != readers.keys():
        if missing := readers.keys() - given.keys():
            raise InputError(f'The field "{min(missing)}" is missing.')
        raise InputError(
            f"There is no such field as {checks.show(min(given.keys() - readers.keys()))}."
        )
    return {key: within(key, read, given[key]) for key, read in readers.items()}


def an_object(data: object) -> dict[str, Any]:
    return checks.instance(data, dict, "It", "an object")


def each(read: Reader[T], most: int) -> Reader[tuple[T, ...]]:
    def read_each(data: object) -> tuple[T, ...]:
        if len(items := checks.instance(data, list, "It", "a list")) > most:
            raise InputError(f"It has over {most:,} items.")
        return tuple([within(at, read, item) for at, item in enumerate(items)])

    return read_each


def optional(read: Reader[T]) -> Reader[T | None]:
    return lambda data: None if data is None else read(data)


def one_of(known: Mapping[str, T]) -> Reader[T]:
    def read(data: object) -> T:
        if not isinstance(data, str) or data not in known:
            raise InputError(f"It cannot be {checks.show(data)}.")
        return known[data]

    return read


def number(low: int, high: int = 2**53) -> Reader[int]:
    return lambda data: checks.whole(data, "It", low, high)


def line(data: object) -> str:
    return checks.line(data, "It")


def slug(data: object) -> str:
    return checks.slug(data, "It")


def anything(data: object) -> Any:
    return data
