"""The public interface as lines of text. ``python tests/interface.py`` prints them."""

import argparse
import enum
import importlib
import inspect

import attrs

import tenterhooks as th
from tenterhooks._cli.main import parser
from tenterhooks._table.results import KINDS

MODULES = [
    "tenterhooks",
    "tenterhooks.data",
    "tenterhooks.hookspecs",
    "tenterhooks.testing",
    "tenterhooks_rules",
]
# Only the engine makes these, so their constructors are private.
MADE_BY_THE_ENGINE = {
    *("Button", "Call", "Deed", "Distribution", "Reply", "TableView"),
    *("Curve", "Deck", "Event", "Game", "Pile", "Pull", "PullInPlay", "PullOdds"),
    *("Ratio", "Roll", "RollInPlay", "RollOdds"),
}
PROTOCOLS = {
    "__bool__",
    "__contains__",
    "__getitem__",
    "__int__",
    "__iter__",
    "__len__",
    "_repr_html_",
}


def signature(name, function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for place, parameter in enumerate(parameters):
        how = {
            parameter.POSITIONAL_OR_KEYWORD: f"is argument {place + 1}",
            parameter.VAR_POSITIONAL: "takes any number",
        }.get(parameter.kind, "is a keyword")
        default = "" if parameter.default is parameter.empty else f", default {parameter.default!r}"
        yield f"{name}({parameter.name}) {how}{default}"
    # On one line, so that a new required argument changes it.
    yield f"{name} requires ({', '.join(p.name for p in parameters if p.default is p.empty)})"


def members(name, cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("tenterhooks")]
    for base in cls.__mro__[1:-1]:
        is_public = base.__name__ in th.__all__ or base.__module__ in ("builtins", "fractions")
        if is_public and base not in (Exception, BaseException):
            yield f"{name} is a {base.__name__}"
    if issubclass(cls, enum.Enum):
        yield from (f"{name}.{member.name} = {member.value!r}" for member in cls)
    elif not issubclass(cls, Exception) and cls.__name__ not in MADE_BY_THE_ENGINE:
        yield from signature(name, cls)
    fields = {field.name for field in attrs.fields(cls)} if attrs.has(cls) else set()
    for key in sorted({key for base in ours for key in vars(base)} | fields):
        if key in PROTOCOLS or not (key.startswith("_") or key.isupper()):
            yield f"{name}.{key}"
            member = getattr(cls, key)
            is_hook = hasattr(member, "tenterhooks_impl")
            if callable(member) and key not in PROTOCOLS and not is_hook:
                yield from signature(f"{name}.{key}", member)


def flags(command):
    for action in command._actions:
        yield from (f"{command.prog} {flag}" for flag in action.option_strings)
        if isinstance(action, argparse._SubParsersAction):
            for subcommand in action.choices.values():
                yield from flags(subcommand)


def keys():
    table = th.Table()
    roll, pull = table.roll(1).to_dict(), table.pull(drew="2s").to_dict()
    plain = {"roll": roll, "die": roll["deciding"], "pool": roll["pool"], "pull": pull}
    plain |= {"offer": pull["offers"][0], "event": pull["events"][2], "pile": table.piles}
    plain |= {"pull row": th.simulate_pulls(1, games=1).rows()[0]}
    plain |= {"roll row": th.simulate_rolls(1, games=1).rows()[0], "event kind": KINDS}
    plain |= {"table": table.to_dict(), "deed": th.Table().reset().to_dict()}
    plain |= {"screen": th.screen(table)}
    rule = th.catalogue()[0]
    plain |= {"catalogue": rule, "option": rule["options"][0]}
    odds = th.simulate(th.total(lambda pull: 0), over=1, games=1).to_dict()
    plain |= {"distribution": odds, "distribution row": odds["rows"][0]}
    plain |= {"pull odds": th.pull_odds(1).to_dict(), "roll odds": th.roll_odds(1).to_dict()}
    return (f"{what}: {key}" for what, data in plain.items() for key in data)


def lines():
    for module in map(importlib.import_module, MODULES):
        for key in module.__all__:
            name, thing = f"{module.__name__}.{key}", getattr(module, key)
            yield f"{name} = {thing!r}" if isinstance(thing, str) else name
            if module.__name__ == "tenterhooks_rules":
                yield f"{name} is called {thing.__tenterhooks__.name}"
                yield from signature(name, thing)
            elif module.__name__ == "tenterhooks.data":
                yield from (f"{name}[{key}]" for key in vars(thing).get("__annotations__", ()))
            elif thing is th.Measure:
                continue  # Only its name is public, for annotations.
            elif inspect.isclass(thing):
                yield from members(name, thing)
            elif inspect.isfunction(thing):
                # A rule takes only the arguments that it wants, so a hook may gain more.
                is_hook = module.__name__.endswith("hookspecs")
                hook = (f"{name}({argument})" for argument in inspect.signature(thing).parameters)
                yield from hook if is_hook else signature(name, thing)
    yield from flags(parser())
    yield from keys()


if __name__ == "__main__":
    print(*lines(), sep="\n")
