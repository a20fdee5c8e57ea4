"""The pull or roll under way, as a hook sees it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

from .actions import cut_in_force, split_by_cut
from .cards import Card, Verdict
from .dice import Die, Outcome, Pool
from .errors import IllegalActionError

if TYPE_CHECKING:
    from .actions import Action, PullAction, RollAction
    from .game import Game

T = TypeVar("T")


def _known(value: T | None, what: str) -> T:
    if value is None:
        raise IllegalActionError(f"{what} is not known yet at this step.")
    return value


class _InPlay:
    __slots__ = ("_action", "_game")
    _action: Action

    def __init__(self, game: Game, action: Any) -> None:
        self._game = game
        self._action = action

    @property
    def player(self) -> str | None:
        """Whose it is. A roll may be nobody's."""
        return self._action.player

    @property
    def number(self) -> int:
        """1 for the table's first pull, or its first roll. The two are counted apart."""
        return self._action.number

    @property
    def tags(self) -> frozenset[str]:
        """The tags that it has so far."""
        return self._action.tags

    @property
    def taken(self) -> tuple[str, ...]:
        """The names of the offers taken so far, in order."""
        return self._action.taken


class PullInPlay(_InPlay):
    """The ``pull`` that a hook is given. It is read-only, and shows the pull as it is now."""

    __slots__ = ()
    _action: PullAction

    @property
    def card(self) -> Card:
        """The card drawn last."""
        return _known(self._action.card, "The card")

    @property
    def verdict(self) -> Verdict:
        """The verdict, once the card has been judged."""
        return _known(self._action.verdict, "The verdict")

    @property
    def success(self) -> bool:
        """Whether the verdict is a success."""
        return self.verdict is Verdict.SUCCESS


class RollInPlay(_InPlay):
    """The ``roll`` that a hook is given. It is read-only, and shows the roll as it is now."""

    __slots__ = ()
    _action: RollAction

    @property
    def pool(self) -> Pool:
        """The pool that the host asked for."""
        return self._action.asked_pool

    @property
    def size(self) -> int:
        """How many dice are in the pool now, after the rules' changes."""
        return max(len(self._action.pool) - self._action.lost, 0)

    @property
    def cut(self) -> int:
        """The Cut now, after the rules' changes."""
        return cut_in_force(self._action)

    @property
    def cut_reasons(self) -> tuple[str, ...]:
        """The reasons that the host gave for the Cut."""
        return self._action.asked_cut.reasons

    @property
    def dice(self) -> tuple[Die, ...]:
        """Every die rolled, ascending. There are none if no die would be left."""
        self._game._land_dice()
        return self._action.dice

    @property
    def kept(self) -> tuple[Die, ...]:
        """The dice that Cut leaves, ascending."""
        self._game._land_dice()
        return split_by_cut(self._action)[0]

    @property
    def removed(self) -> tuple[Die, ...]:
        """The dice that Cut removes, ascending."""
        self._game._land_dice()
        return split_by_cut(self._action)[1]

    @property
    def deciding(self) -> Die | None:
        """The die that decides. ``None`` before it is chosen, and if no die was rolled."""
        return self._action.deciding

    @property
    def outcome(self) -> Outcome:
        """The outcome, once the roll has been judged."""
        return _known(self._action.outcome, "The outcome")

    @property
    def success(self) -> bool:
        """Whether the outcome is a Victory or a Struggle."""
        return self.outcome.success

    @property
    def trouble(self) -> bool:
        """Whether the outcome is a Struggle or a Disaster."""
        return self.outcome.trouble
