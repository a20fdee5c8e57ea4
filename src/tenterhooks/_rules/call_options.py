"""The options that a host sets for one call: checking them, and applying them to the rules."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Mapping

import attrs

from .. import _checks as checks
from .._core.action import Request
from .._player import with_players_replaced
from ..errors import InputError
from .declaration import Option, find_option, plain
from .options import Converted
from .rule import changed
from .rules import Rules


def checked_call(
    rules: Rules, call: Request, players: tuple[str, ...] | None = None, *, converted: bool = False
) -> Request:
    """Check a call's deed and options, and put the options in the form that saves hold.

    If ``players`` are given, an option that names a player must name one of them.
    ``converted`` says that the options have been through their converters already.
    """
    if call.name and call.name not in rules.deeds:
        hint = checks.nearest(call.name, rules.deeds)
        raise InputError(f'No deed is called "{call.name}". {hint}')
    if not call._options:
        return call
    given, options = call.options, _options(rules, call)
    given = {key: Converted(value) for key, value in given.items()} if converted else given
    by_name = _with_values(rules, {option: given[key] for key, option in options.items()})
    canonical = {
        f"{option.rule}.{option.name}" if "." in key else option.name: plain(
            getattr(by_name[option.rule], option.field.name)
        )
        for key, option in options.items()
    }
    if players is not None:
        canonical = with_players_replaced(canonical, lambda name: checks.seated(name, players))
    return attrs.evolve(call, options=tuple(sorted(canonical.items())))


def rules_during(rules: Rules, call: Request) -> Rules:
    """Return the rules with the options of one checked call applied."""
    if not (rules.call_options and (given := call.options)):
        return rules
    values = tuple((option, given[key]) for key, option in _options(rules, call).items())
    return _during(rules, rules.dispatcher, values)


@functools.lru_cache(maxsize=256)
def _during(rules: Rules, dispatcher: object, values: tuple[tuple[Option, object], ...]) -> Rules:
    # The dispatcher is only a cache key, because traced rules equal untraced ones.
    by_name = _with_values(rules, {option: Converted(value) for option, value in values})
    during = object.__new__(Rules)
    vars(during).update(vars(rules), by_name=by_name)  # It shares the plugin manager.
    return during


def options_for(rules: Rules, kind: str, deed: str = "") -> list[Option]:
    """List the options that a kind of call uses.

    A deed uses its own rule's, and those of a rule that it needs if that has no deed itself.
    """
    options = [option for option in rules.call_options if option.per == kind]
    if (doer := rules.declared.get(rules.deeds.get(deed, ""))) is None:
        return options
    users = {doer.name, *set(doer.needs).difference(rules.deeds.values())}
    return [
        option
        for option in options
        if option.rule in users and deed in (option.field.metadata.get("deeds") or [deed])
    ]


def option_of(rules: Rules, key: str, kind: str, deed: str = "") -> Option:
    """Find the option that a host means by a word, in a kind of call."""
    with contextlib.suppress(InputError):
        return find_option(key, kind, options_for(rules, kind, deed))
    option = find_option(key, kind, rules.call_options)
    if deed in rules.deeds and option.rule not in rules.declared[rules.deeds[deed]].needs:
        fault = f'The option "{key}" is of "{option.rule}", and not for "{deed}".'
        raise InputError(fault, rule=option.rule)
    return option


def _options(rules: Rules, call: Request) -> dict[str, Option]:
    found = {key: option_of(rules, key, call.kind, call.name) for key in call.options}
    if len(set(found.values())) < len(found):
        raise InputError(f"One option is given twice, among {checks.listed(found)}.")
    return found


def _with_values(rules: Rules, values: Mapping[Option, object]) -> dict[str, object]:
    by_name = dict(rules.by_name)
    for name in {option.rule for option in values}:
        own = {option.name: value for option, value in values.items() if option.rule == name}
        by_name[name] = changed(by_name[name], own)
    return by_name
