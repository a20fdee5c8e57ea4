"""The types of the plain JSON data that Tenterhooks returns, for type checkers and Pydantic."""

import sys
from typing import TYPE_CHECKING, Any, Literal, NotRequired

if TYPE_CHECKING or sys.version_info >= (3, 12):
    from typing import TypedDict
else:
    # Before Python 3.12, Pydantic accepts only this TypedDict, and it installs the package itself.
    try:
        from typing_extensions import TypedDict
    except ImportError:
        from typing import TypedDict

__all__ = [
    "ButtonData",
    "CardData",
    "CounterData",
    "DeedData",
    "DieData",
    "DistributionData",
    "EventData",
    "EventKind",
    "LoggedDeedData",
    "LoggedPullData",
    "LoggedRollData",
    "NeedsData",
    "OfferData",
    "OptionData",
    "PullData",
    "PullOddsData",
    "RealKind",
    "ResultData",
    "RollData",
    "RuleData",
    "ScreenData",
    "TableData",
]


class DieData(TypedDict):
    """A die that has landed."""

    face: int
    sides: int
    label: str


EventKind = Literal[
    "drew",
    "judged",
    "placed",
    "moved",
    "picked",
    "offered",
    "forbade",
    "chose",
    "spent",
    "tagged",
    "remembered",
    "advantage-capped",
    "pool-changed",
    "cut-changed",
    "no-dice",
    "rolled",
    "rerolled",
    "removed",
    "die-chosen",
    "rolled-aside",
    "shifted",
    "reported",
    "unseated",
    "rule-on",
    "rule-off",
    "rule-changed",
    "added",
    "withdrawn",
    "pool-replaced",
    "announced",
    "narrated",
    "awaits-reset",
    "asked",
    "answered",
    "made",
    "counter-set",
    "renamed",
]


class EventData(TypedDict):
    """An event. It has only the fields that its kind uses."""

    kind: EventKind
    rule: str | None
    cards: NotRequired[list[str]]
    # In a view, this takes the place of cards that the viewer may not see.
    count: NotRequired[int]
    dice: NotRequired[list[DieData]]
    from_pile: NotRequired[str]
    to_pile: NotRequired[str]
    value: NotRequired[str | int]
    player: NotRequired[str]


class OfferData(TypedDict):
    """An offer."""

    label: str
    name: str
    player: str | None
    spend: str | None
    redraw: bool
    becomes: str | None
    rule: str
    id: str


RealKind = Literal["cards", "dice"]


class _DieTypeData(TypedDict):
    sides: int
    label: str


class NeedsData(TypedDict):
    """The real cards or dice that a result waits for."""

    cards: int
    # In a view, only the host has this.
    among: NotRequired[list[str]]
    dice: list[_DieTypeData]


class ResultData(TypedDict):
    """The keys that every result has."""

    number: int
    tags: list[str]
    reports: dict[str, int]
    options: dict[str, Any]
    note: str | None
    taken: list[str]
    prompt: str | None
    needs: NeedsData | None
    offers: list[OfferData]
    events: list[EventData]
    secret: NotRequired[bool]
    # Only in a view of someone else's secret result.
    hidden: NotRequired[bool]
    # Only in a view of a result that waits, where some of its offers may be left out.
    waits_for: NotRequired[list[str | None]]
    can_stand: NotRequired[bool]


class PullData(ResultData):
    """``Pull.to_dict()``."""

    kind: Literal["pull"]
    player: str
    card: str | None
    verdict: str | None
    provisional: str | None


class RollData(ResultData):
    """``Roll.to_dict()``."""

    kind: Literal["roll"]
    player: str | None
    pool: dict[str, int]
    cut: int
    asked_cut: int
    cut_reasons: list[str]
    kept: list[DieData]
    removed: list[DieData]
    aside: list[DieData]
    deciding: DieData | None
    outcome: str | None
    provisional: str | None


class DeedData(ResultData):
    """``Deed.to_dict()``."""

    kind: Literal["deed"]
    name: str
    player: str | None
    correction: bool
    results: list[PullData | RollData]


class LoggedPullData(PullData):
    """A pull as a table shows it."""

    text: str


class LoggedRollData(RollData):
    """A roll as a table shows it."""

    text: str


class LoggedDeedData(DeedData):
    """A deed or a correction as a table shows it."""

    text: str


class CounterData(TypedDict):
    """A remembered value that a rule shows or hides."""

    rule: str
    name: str
    player: str | None
    value: Any


class TableData(TypedDict):
    """``Table.to_dict()``."""

    players: list[str]
    next_player: str | None
    piles: dict[str, int]
    counters: list[CounterData]
    danger: float | None
    pulls: int
    rolls: int
    pending: LoggedPullData | LoggedRollData | LoggedDeedData | None
    can_undo: bool
    real: list[RealKind]
    rules: dict[str, Any]


class OptionData(TypedDict):
    """One option of a rule in the catalogue."""

    name: str
    type: str
    required: bool
    default: Any
    at_least: float | None
    at_most: float | None
    choices: list[Any] | None
    per: str | None
    doc: str


class RuleData(TypedDict):
    """One rule in ``th.catalogue()``."""

    name: str
    origin: str
    error: str | None
    summary: str
    text: str
    options: list[OptionData]
    schema: dict[str, Any]
    needs: list[str]
    excludes: list[str]
    before: list[str]
    after: list[str]
    overrides: list[str]
    piles: list[str]
    tags: list[str]
    reports: list[str]
    deeds: list[str]
    shares: list[str]
    shows: list[str]
    hides: list[str]


class PullOddsData(TypedDict):
    """``PullOdds.to_dict()``."""

    pulls: list[dict[str, Any]]
    median_first_failure: int | None
    expected_failures: float
    no_failure: float
    skipped: float
    mean_first_failure: float | None
    mean_first_failure_at_least: float


class DistributionData(TypedDict):
    """``Distribution.to_dict()``."""

    about: str
    games: int | None
    mean: float | None
    skipped: float
    unfinished: float
    rows: list[dict[str, Any]]


class CardData(TypedDict):
    """The parts of a card. The rank is 2 to 14, or 15 for a joker."""

    rank: int
    suit: str | None
    label: str


ButtonKind = Literal["choose", "stand", "deed", "pull", "join", "undo"]


class ButtonData(TypedDict):
    """A button on a screen."""

    kind: ButtonKind
    label: str
    message: str
    name: str | None
    player: str | None


class ScreenData(TableData):
    """``th.screen()``."""

    revision: int
    face_up: dict[str, list[str]]
    log: list[LoggedPullData | LoggedRollData | LoggedDeedData]
    cards: dict[str, CardData]
    buttons: list[ButtonData]
    forms: dict[str, dict[str, Any]]
