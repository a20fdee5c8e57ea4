"""Every error that Tenterhooks raises on purpose."""


class TenterhooksError(Exception):
    """The base of every error raised on purpose. A table that raises one is left as it was."""


class InputError(TenterhooksError, ValueError):
    """An argument is malformed or out of range, such as a negative Cut or the card ``"11x"``."""


class InputTypeError(InputError, TypeError):
    """An argument is of the wrong type, such as a pool given as text."""


class UnknownKeyError(InputError, KeyError):
    """Also a KeyError, which is what a mapping's ``get`` and ``in`` expect."""

    __str__ = InputError.__str__


class WrongDiceError(InputError):
    """The typed-in dice do not fit the roll.

    If a rule throws more dice, such as to reroll 1s, ask for them and make the same call again
    with their faces added at the end.
    """

    #: How many more faces are needed now, or 0 if the fault is another.
    missing: int = 0


class IllegalActionError(TenterhooksError, ValueError):
    """The call is well formed but the game does not allow it, such as drawing a discarded card."""


class NoDiceError(IllegalActionError):
    """No die would be left, and no rule says what that means."""


class StaleOfferError(IllegalActionError):
    """The offer is not open: it was answered or undone, or was never made at this table."""


class PendingError(TenterhooksError):
    """A result still waits for its player's choice."""


class RulesError(TenterhooksError, ValueError):
    """A rule, a set of rules or a rules file cannot be used."""


class ConflictError(RulesError):
    """Two rules answer one question differently, and neither overrides the other."""


class HookError(TenterhooksError):
    """A rule's hook raised, answered nonsense or never stopped. The message names both."""


class SaveError(TenterhooksError, ValueError):
    """A save is damaged, too new, too large or made with other rules."""


class OddsError(TenterhooksError):
    """Exact odds are refused, because they could not be trusted or would never finish."""


class BudgetError(OddsError):
    """Exact odds are refused because the game is too large for the budget."""

    # The message without its advice, for callers whose users have other remedies.
    _fault: str = ""
