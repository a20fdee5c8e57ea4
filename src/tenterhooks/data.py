"""The types of the plain JSON data that ``to_dict()`` and the like return."""

from typing import Any, Literal, NotRequired, TypedDict


class DieData(TypedDict):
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
]


class EventData(TypedDict):
    kind: EventKind
    rule: str | None
    cards: NotRequired[list[str]]
    dice: NotRequired[list[DieData]]
    from_pile: NotRequired[str]
    to_pile: NotRequired[str]
    value: NotRequired[str | int]


class OfferData(TypedDict):
    label: str
    name: str
    player: str | None
    spend: str | None
    redraw: bool
    becomes: str | None
    rule: str
    id: str


class ResultData(TypedDict):
    number: int
    tags: list[str]
    reports: dict[str, int]
    options: dict[str, Any]
    note: str | None
    taken: list[str]
    offers: list[OfferData]
    events: list[EventData]


class PullData(ResultData):
    kind: Literal["pull"]
    player: str
    card: str
    verdict: str | None
    provisional: str | None


class RollData(ResultData):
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
    kind: Literal["deed"]
    name: str
    player: str | None


class CounterData(TypedDict):
    rule: str
    name: str
    player: str | None
    value: Any


class TableData(TypedDict):
    players: list[str]
    next_player: str | None
    piles: dict[str, int]
    counters: list[CounterData]
    pulls: int
    rolls: int
    pending: PullData | RollData | None
    can_undo: bool
    rules: dict[str, Any]


class OptionData(TypedDict):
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
    name: str
    origin: str
    error: str | None
    summary: str
    text: str
    options: list[OptionData]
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


class PullOddsData(TypedDict):
    pulls: list[dict[str, Any]]
    median_first_failure: int | None
    expected_failures: float
    no_failure: float
    mean_first_failure: float | None
    mean_first_failure_at_least: float


class DistributionData(TypedDict):
    about: str
    games: int | None
    mean: float | None
    rows: list[dict[str, Any]]
