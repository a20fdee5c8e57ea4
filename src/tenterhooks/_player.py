"""``Player``: a name that is known to be a player's, so that no other text is taken for one.

Only such a value gets a display name or follows a rename. Hooks are given players in this form,
and it lasts through a prompt, a rule's memory and a save.
"""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class Player(str):
    __slots__ = ()


def with_text_replaced(value: T, replace: Callable[[str], str]) -> T:
    """Copy a value, with each whole piece of text in it replaced. That includes a dict's keys."""
    given: Any = value
    if isinstance(given, dict):
        given = {replace(key): with_text_replaced(item, replace) for key, item in given.items()}
    elif type(given) in (list, tuple, frozenset):
        given = type(given)([with_text_replaced(item, replace) for item in given])
    elif type(given) in (str, Player):
        given = replace(given)
    result: T = given
    return result


def with_players_replaced(value: T, replace: Callable[[str], str]) -> T:
    return with_text_replaced(value, lambda text: replace(text) if type(text) is Player else text)


def as_plain_text(value: T) -> T:
    """Copy a value, with each player in it as an ordinary ``str``."""
    return with_players_replaced(value, str)


def players_in(value: object) -> list[str]:
    if isinstance(value, dict):
        return players_in(list(value.items()))
    if isinstance(value, list | tuple | frozenset):
        return [player for item in value for player in players_in(item)]
    return [value] if type(value) is Player else []
