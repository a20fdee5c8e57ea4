"""A rules engine for a Dread-style card deck and a d6 pool with Cut.

Write a rule once, and get live play, exact odds, saving, undo and a rulebook page.
"""

import importlib as _importlib
import typing as _typing

from ._core.cards import Card, Rank, Suit, Verdict, Why
from ._core.dice import Circumstance, Cut, Die, FreshDice, Outcome, Pool
from ._core.errors import (
    BudgetError,
    ConflictError,
    HookError,
    IllegalActionError,
    InputError,
    InputTypeError,
    NoDiceError,
    OddsError,
    PendingError,
    RulesError,
    SaveError,
    StaleOfferError,
    TenterhooksError,
    WrongDiceError,
)
from ._core.events import Event
from ._core.game import Game
from ._core.offers import Offer
from ._core.piles import DECK, DISCARDS, OUT_OF_PLAY, Deck, Pile, own_pile
from ._core.views import PullInPlay, RollInPlay
from ._rules.declaring import hookimpl, rule
from ._rules.options import option
from ._rules.rules import Rules
from ._table.results import Pull, Roll
from ._table.table import Table, roll

if _typing.TYPE_CHECKING:
    from ._odds.exact import pull_odds, roll_odds
    from ._odds.pull_results import Curve, PullOdds
    from ._odds.ratio import Ratio
    from ._odds.roll_results import RollOdds
    from ._odds.simulation import simulate_pulls, simulate_rolls

__all__ = [
    "DECK",
    "DISCARDS",
    "OUT_OF_PLAY",
    "BudgetError",
    "Card",
    "Circumstance",
    "ConflictError",
    "Curve",
    "Cut",
    "Deck",
    "Die",
    "Event",
    "FreshDice",
    "Game",
    "HookError",
    "IllegalActionError",
    "InputError",
    "InputTypeError",
    "NoDiceError",
    "OddsError",
    "Offer",
    "Outcome",
    "PendingError",
    "Pile",
    "Pool",
    "Pull",
    "PullInPlay",
    "PullOdds",
    "Rank",
    "Ratio",
    "Roll",
    "RollInPlay",
    "RollOdds",
    "Rules",
    "RulesError",
    "SaveError",
    "StaleOfferError",
    "Suit",
    "Table",
    "TenterhooksError",
    "Verdict",
    "Why",
    "WrongDiceError",
    "hookimpl",
    "option",
    "own_pile",
    "pull_odds",
    "roll",
    "roll_odds",
    "rule",
    "simulate_pulls",
    "simulate_rolls",
]

# Imported on first use: a program that only plays should not wait for them.
_LAZY = {
    "Curve": "._odds.pull_results",
    "PullOdds": "._odds.pull_results",
    "Ratio": "._odds.ratio",
    "RollOdds": "._odds.roll_results",
    "pull_odds": "._odds.exact",
    "roll_odds": "._odds.exact",
    "simulate_pulls": "._odds.simulation",
    "simulate_rolls": "._odds.simulation",
}

# Tracebacks then name errors as users catch them.
for _error in (globals()[_name] for _name in __all__ if _name.endswith("Error")):
    _error.__module__ = __name__

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not _typing.TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "setup":  # What Sphinx looks for, given extensions = ["tenterhooks"].
            from ._rulebook.directive import setup

            return setup
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(_importlib.import_module(_LAZY[name], __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
