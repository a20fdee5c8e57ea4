"""Every error that Tenterhooks raises on purpose.

An error's message is a fault followed by advice for a Python programmer. It may also name the kind
of remedy, so that the command line and the chat can give that advice in their own terms.
"""

from typing import Any, Literal

# The kinds of advice that an error can give.
_Remedy = Literal[
    "answer", "add-rule", "budget", "drop-rule", "give-rules", "join", "simulate", "undo", "usage"
]


class TenterhooksError(Exception):
    """The base of every error raised on purpose. A table that raises one is left as it was.

    :ivar rule: The name of the rule concerned, or ``None``.
    :ivar player: The name of the player concerned, or ``None``.
    :ivar card: The :class:`Card` concerned, or ``None``.
    """

    rule: str | None
    player: str | None
    card: Any

    def __init__(
        self,
        *fault: object,
        rule: str | None = None,
        player: str | None = None,
        card: object = None,
        advice: str = "",
        remedy: _Remedy | None = None,
    ) -> None:
        super().__init__(*([f"{fault[0]} {advice}"] if advice else fault))
        self.rule, self.player, self.card = rule, player, card
        self._advice, self._remedy = advice, remedy

    @property
    def _fault(self) -> str:
        return str(self).removesuffix(f" {self._advice}") if self._advice else str(self)


class InputError(TenterhooksError, ValueError):
    """An argument is malformed or out of range, such as a negative Cut or the card ``"11x"``."""


class InputTypeError(InputError, TypeError):
    """An argument is of the wrong type, such as a pool given as text."""


class UnknownKeyError(InputError, KeyError):
    """An ``InputError`` that is also a ``KeyError``, as a mapping's ``get`` and ``in`` expect."""

    def __str__(self) -> str:
        return BaseException.__str__(self)  # A KeyError would put it in quotes.


class WrongDiceError(InputError):
    """The typed-in dice do not fit the roll.

    If a rule throws more dice, such as to reroll 1s, ask for them and make the same call again
    with their faces added at the end.

    :ivar missing: How many more faces are needed now, or 0 if the fault is something else.
    """

    missing: int = 0


class IllegalActionError(TenterhooksError, ValueError):
    """The call is well formed but the game does not allow it, such as drawing a discarded card."""


class NoDiceError(IllegalActionError):
    """No die would be left, and no rule says what that means."""


class RefusedError(IllegalActionError):
    """A rule said no with :meth:`Game.refuse`. The message is the rule's own words."""


class NotOpenError(IllegalActionError):
    """The deed is not open to that player now."""


class PlayerOutError(IllegalActionError):
    """A rule has turned to a player who is out."""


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


class RuleCheckError(TenterhooksError, AssertionError):
    """A rule failed ``check_rule``. The message says which check, and how to mend the rule."""
