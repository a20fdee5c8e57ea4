"""A rules engine for a Dread-style card deck and a d6 pool with Cut.

Write a rule once, and get live play, exact odds, saving, undo and a rulebook page.
"""

import importlib as _importlib
import typing as _typing

from ._core.cards import Card, Rank, Suit, Verdict, Why
from ._core.deck import Deck, Pile, own_pile
from ._core.deed import Deed
from ._core.dice import Circumstance, Cut, Die, FreshDice, Outcome, Pool, Throw
from ._core.events import Event
from ._core.game import Game
from ._core.needs import Needs
from ._core.offer import Offer
from ._core.pull import Pull, PullInPlay
from ._core.roll import Roll, RollInPlay
from ._rules.options import option
from ._rules.rule import hookimpl, rule
from ._rules.rules import Rules
from ._table.call import Call
from ._table.table import Table, roll
from ._table.table_view import TableView
from ._terms import DECK, DISCARDS, OUT_OF_PLAY
from ._version import VERSION as _VERSION
from ._view.viewer import HOST
from .errors import (
    BudgetError,
    ConflictError,
    HookError,
    IllegalActionError,
    InputError,
    InputTypeError,
    NoDiceError,
    OddsError,
    PendingError,
    RefusedError,
    RulesError,
    SaveError,
    StaleOfferError,
    TenterhooksError,
    WrongDiceError,
)

if _typing.TYPE_CHECKING:
    from ._chat.reply import Button, Reply
    from ._chat.respond import respond
    from ._chat.screen import screen
    from ._odds.api import (
        advise,
        odds,
        pull_odds,
        roll_odds,
        simulate,
        simulate_pulls,
        simulate_rolls,
    )
    from ._odds.curves import Curve, PullOdds
    from ._odds.distribution import Distribution
    from ._odds.measures import Measure, at_end, total, until
    from ._odds.outcomes import RollOdds
    from ._odds.question import Policy, Repeat, repeat
    from ._ratio import Ratio
    from ._rules.catalogue import catalogue

__version__: str = _VERSION

__all__ = [
    "DECK",
    "DISCARDS",
    "HOST",
    "OUT_OF_PLAY",
    "BudgetError",
    "Button",
    "Call",
    "Card",
    "Circumstance",
    "ConflictError",
    "Curve",
    "Cut",
    "Deck",
    "Deed",
    "Die",
    "Distribution",
    "Event",
    "FreshDice",
    "Game",
    "HookError",
    "IllegalActionError",
    "InputError",
    "InputTypeError",
    "Measure",
    "Needs",
    "NoDiceError",
    "OddsError",
    "Offer",
    "Outcome",
    "PendingError",
    "Pile",
    "Policy",
    "Pool",
    "Pull",
    "PullInPlay",
    "PullOdds",
    "Rank",
    "Ratio",
    "RefusedError",
    "Repeat",
    "Reply",
    "Roll",
    "RollInPlay",
    "RollOdds",
    "Rules",
    "RulesError",
    "SaveError",
    "StaleOfferError",
    "Suit",
    "Table",
    "TableView",
    "TenterhooksError",
    "Throw",
    "Verdict",
    "Why",
    "WrongDiceError",
    "advise",
    "at_end",
    "catalogue",
    "hookimpl",
    "odds",
    "option",
    "own_pile",
    "pull_odds",
    "repeat",
    "respond",
    "roll",
    "roll_odds",
    "rule",
    "screen",
    "simulate",
    "simulate_pulls",
    "simulate_rolls",
    "total",
    "until",
]

# These are imported on first use, so that a program that only plays need not wait for them.
_LAZY = {
    "._chat.reply": "Button Reply",
    "._chat.respond": "respond",
    "._chat.screen": "screen",
    "._odds.api": "advise odds pull_odds roll_odds simulate simulate_pulls simulate_rolls",
    "._odds.curves": "Curve PullOdds",
    "._odds.distribution": "Distribution",
    "._odds.measures": "Measure at_end total until",
    "._odds.outcomes": "RollOdds",
    "._odds.question": "Policy Repeat repeat",
    "._ratio": "Ratio",
    "._rules.catalogue": "catalogue",
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not _typing.TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "setup":  # What Sphinx looks for, given extensions = ["tenterhooks"].
            from ._sphinx.directive import setup

            return setup
        for module, names in _LAZY.items():
            if name in names.split():
                globals()[name] = getattr(_importlib.import_module(module, __name__), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
