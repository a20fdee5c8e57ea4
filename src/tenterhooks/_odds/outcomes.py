"""``RollOdds``: the chance of each outcome and tag of a roll, and tables of many rolls."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any

import attrs

from .. import _checks as checks
from .. import _ratio as ratio
from .._core.dice import Outcome
from .._ratio import Ratio, RawRatio
from ..errors import InputError, NoDiceError, OddsError, RefusedError, UnknownKeyError
from . import plots, render
from .measures import NOTHING, Findings, Measure, Skipped

# A roll's outcome and its tags.
RollResult = tuple[Outcome, frozenset[str]]

_OUTCOMES = tuple(Outcome)
# These figures follow from Victory and success, so a comparison leaves them out to stay narrow.
IMPLIED = ("Struggle", "Disaster", "trouble")


def _outcome_and_tags(roll: Any) -> RollResult:
    return roll.outcome, roll.tags


@attrs.frozen
class OutcomeAndTags(Measure):
    """The measure behind ``roll_odds``."""

    function: Callable[[Any], object] = _outcome_and_tags

    def functions(self) -> list[object]:
        return []

    def advance(self, tally: Any, score: Any, place: int) -> tuple[Hashable, Hashable]:
        return NOTHING, score

    def _checked(self, score: Any) -> Any:
        return score


def roll_weights(found: Findings) -> tuple[dict[RollResult, int], int]:
    """Give whole-number weights for each result, and for the rolls that are unfinished.

    A roll that may be refused is an error.
    """
    refusals = [value for value in found.masses if isinstance(value, Skipped)]
    if refusals:
        raise OddsError(
            f"This roll may be refused: {refusals[0].reason}",
            advice="th.odds() can count such a roll as skipped.",
            rule=refusals[0].rule,
        )
    weights = {result: share.numerator for result, share in found.masses.items()}
    total = next(iter(found.masses.values())).denominator
    return weights, total - sum(weights.values())


class RollOdds(render.OddsResult, Mapping[Outcome, Ratio]):
    """A mapping from each :class:`Outcome` to its chance, exact or simulated.

    ``str()`` is a table, and notebooks get HTML.
    """

    __slots__ = ("_tags", "_total", "_ways", "_weights")

    def __init__(
        self,
        about: Callable[[], str],
        games: int | None,
        tags: frozenset[str],
        roll_weights: Mapping[RollResult, int],
        unfinished: int = 0,
    ) -> None:
        """``unfinished`` is the weight of the rolls that were not followed to their end."""
        self._total: int = sum(roll_weights.values()) + unfinished
        super().__init__(about, games, RawRatio(unfinished, self._total))
        self._tags: frozenset[str] = tags
        self._weights: Mapping[RollResult, int] = roll_weights
        self._ways: dict[Outcome, int] = dict.fromkeys(_OUTCOMES, 0)
        for (outcome, _), ways in roll_weights.items():
            self._ways[outcome] += ways

    def __getitem__(self, outcome: Outcome) -> Ratio:
        if not isinstance(outcome, Outcome):
            raise UnknownKeyError(f"Roll odds are keyed by th.Outcome, not {checks.show(outcome)}.")
        ways = self._ways[outcome]
        if self._games is None and not self._unfinished.numerator:
            return Ratio(ways, self._total)
        return self._chance(self._share(ways))

    def __array__(self, dtype: Any = None, copy: object = None) -> Any:
        return render.as_array(map(float, self.values()), dtype)

    def __iter__(self) -> Iterator[Outcome]:
        return iter(_OUTCOMES)

    def __len__(self) -> int:
        return len(_OUTCOMES)

    @property
    def success(self) -> Ratio:
        """The chance of a Victory or a Struggle."""
        return self._chance(figures(self)["success"])

    @property
    def trouble(self) -> Ratio:
        """The chance of a Struggle or a Disaster."""
        return self._chance(figures(self)["trouble"])

    @property
    def tags(self) -> dict[str, Ratio]:
        """Each tag that the rules declare, and its chance."""
        return {tag: self.tagged(tag) for tag in sorted(self._tags)}

    def tagged(self, tag: str) -> Ratio:
        """The chance of a tag. One that no rule declares is an error, not a chance of zero."""
        if checks.instance(tag, str, "A tag", "text") not in self._tags:
            hint = checks.nearest(tag, self._tags)
            raise InputError(f"No rule that is on has the tag {checks.show(tag)}. {hint}")
        return self._chance(figures(self)[f"tag {tag}"])

    def rows(self) -> list[dict[str, Any]]:
        """One dict of plain data for each outcome, ready for CSV, JSON or a data frame."""
        return [
            {"outcome": outcome.name.lower(), **self._figures("chance", self._share(ways))}
            for outcome, ways in self._ways.items()
        ]

    def to_dict(self) -> dict[str, float | None]:
        """Every figure as a float: each outcome, success, trouble, and each tag as ``tag:name``."""
        plain: dict[str, float | None] = {}
        for name, share in figures(self).items():
            plain |= self._figures(name.lower().replace(" ", ":"), share)
        return plain

    def weights(self) -> dict[Outcome, int]:
        """The outcomes as whole-number weights, as icepool and dyce take them."""
        weights = ratio.whole_weights(map(self._share, self._ways.values()))
        return {outcome: weight for outcome, weight in zip(self, weights, strict=True) if weight}

    def plot(self, ax: Any = None, *, label: str | None = None) -> Any:
        """Draw the outcomes. The arguments are as in :meth:`Distribution.plot`."""
        shares = {str(outcome): self._share(ways) for outcome, ways in self._ways.items()}
        return plots.bars(ax, self._title(), label, shares)

    def _share(self, ways: int) -> RawRatio:
        return (RawRatio if self._games is None else ratio.sampled_ratio)(ways, self._total)

    def _table(self) -> render.TextTable:
        rows = [
            (name, render.percent(figure), render.bar(figure))
            for name, figure in figures(self).items()
        ]
        return render.TextTable(self._title(), ("", "chance", ""), rows)

    def __repr__(self) -> str:
        shares = (
            f"{result} {render.percent(self._share(ways))}" for result, ways in self._ways.items()
        )
        return f"<RollOdds: {', '.join(shares)}>"


def figures(odds: RollOdds) -> dict[str, RawRatio]:
    """Return every figure, keyed by its heading in a table."""
    ways = {str(outcome): odds._ways[outcome] for outcome in reversed(Outcome)}
    ways["success"] = sum(count for outcome, count in odds._ways.items() if outcome.success)
    ways["trouble"] = sum(count for outcome, count in odds._ways.items() if outcome.trouble)
    for tag in sorted(odds._tags):
        ways[f"tag {tag}"] = sum(count for (_, tags), count in odds._weights.items() if tag in tags)
    return {name: odds._share(count) for name, count in ways.items()}


# The odds at each pool and Cut. None where the roll cannot be made.
RollTable = Mapping[tuple[int, int], RollOdds | None]


def roll_table(odds_of: Callable[..., RollOdds], rolls: Iterable[tuple[int, int]]) -> RollTable:
    odds: dict[tuple[int, int], RollOdds | None] = dict.fromkeys(rolls)
    for dice, cut in odds:
        with contextlib.suppress(NoDiceError, RefusedError):
            odds[dice, cut] = odds_of(dice, cut=cut)
    return odds


def rolls_side_by_side(title: str, sides: Mapping[str, RollTable]) -> render.TextTable:
    leave_out = IMPLIED if len(sides) > 1 else ()
    cells = {
        (name, side, roll): share
        for side, table in sides.items()
        for roll, odds in table.items()
        for name, share in ({} if odds is None else figures(odds)).items()
        if name not in leave_out
    }
    found = {cell[:2]: None for cell in cells}
    names = dict.fromkeys(name for name, _ in found)
    columns = [(name, side) for name in names for side in sides if (name, side) in found]
    rows = [
        [*map(str, roll), *(render.percent(cells.get((*column, roll))) for column in columns)]
        for roll in next(iter(sides.values()))
    ]
    undecided = any(None in table.values() for table in sides.values())
    note = '"-": the roll is refused, or no die would be left and no rule decides'
    header = ["dice", "Cut", *(f"{name} {side}".strip() for name, side in columns)]
    return render.TextTable(title, header, rows, [note] if undecided else [])
