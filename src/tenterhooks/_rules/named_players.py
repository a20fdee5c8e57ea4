"""The options that name a player for the whole table: checking them, and following a rename."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable

from .. import _checks as checks
from .._player import players_in, with_players_replaced
from ..errors import InputError
from .declaration import declaration
from .options import Converted
from .rule import changed
from .rules import Rules


def named_by(rule: object) -> dict[str, object]:
    """Return the value of each of a rule's options that names any player."""
    options = declaration(rule).options.values()
    values = {option.name: getattr(rule, option.field.name) for option in options}
    return {name: value for name, value in values.items() if players_in(value)}


def check_named_players(
    rules: Iterable[object], players: tuple[str, ...], besides: Container[str] = ()
) -> None:
    for rule in rules:
        for option, value in named_by(rule).items():
            for player in players_in(value):
                if player not in players and player not in besides:
                    name = declaration(rule).name
                    raise InputError(
                        f'Option "{option}" of "{name}" names {checks.show(player)}, who is not at '
                        f"the table. {checks.nearest(player, players)}",
                        rule=name,
                        player=player,
                    )


def with_players_renamed(rules: Rules, rename: Callable[[str], str]) -> Rules:
    def renamed(rule: object) -> object:
        options = with_players_replaced(named_by(rule), rename)
        return changed(rule, {name: Converted(value) for name, value in options.items()})

    if not any(map(named_by, rules)):
        return rules
    return rules._replaced(map(renamed, rules))
