"""Estimates odds by playing many real games, in batches that an executor can share out."""

from __future__ import annotations

import functools
import pickle
import time
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, wait
from typing import Any, cast

import attrs

from .. import _checks as checks
from .._core.action import Action
from .._core.deed import innermost
from .._core.game import NO_ACTION
from .._ratio import sampled_ratio
from .._table.runner import Runner
from .._table.state import TableState
from .._table.table import forbid_real_tables, new_seed
from .._table.table_view import TableView, table_view
from ..errors import InputError, NotOpenError, RefusedError
from .measures import NOTHING, Findings, Measure, Skipped, nothing_played, skips_after
from .purity import PurityCheck
from .question import (
    LONGEST_PLAN,
    UNSEATED,
    PlanItem,
    Progress,
    Question,
    has_its_player,
    never_ends,
)

_MOST_GAMES_IN_A_BATCH = 250
_OPEN_ENDED_GAMES_IN_A_BATCH = 5
_CALLS_IN_A_BATCH = 1_000
_BATCHES_AHEAD = 256
_SECONDS_BETWEEN_REPORTS = 0.5


@attrs.frozen
class _End:
    """How one game ended. These are counted along with the measure's values."""

    place: int
    has_played: bool
    a_skip: Skipped | None
    is_cut_off: bool


def simulated(
    question: Question,
    measure: Measure,
    games: int,
    seed: object,
    progress: Progress | None,
    executor: Executor | None,
) -> Findings:
    if question.policy.aim:
        raise InputError(
            f'Best play is exact only, so "{question.policy.name}" cannot be simulated.'
        )
    job = functools.partial(_play_batch, question, measure, new_seed(seed))
    size = max(min(_CALLS_IN_A_BATCH // max(len(question.plan), 1), _MOST_GAMES_IN_A_BATCH), 1)
    size = _OPEN_ENDED_GAMES_IN_A_BATCH if question.cycle else size
    batches = (range(start, min(start + size, games)) for start in range(0, games, size))
    counts: Counter[Any] = Counter()
    done, reported = 0, time.monotonic()

    def report(*, if_due: bool = True) -> None:
        nonlocal reported
        if progress and (not if_due or time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS):
            progress(done, games)
            reported = time.monotonic()

    if executor is None:
        played: Iterator[Counter[Any]] = (job(batch, progress and report) for batch in batches)
    else:
        checks.instance(executor, Executor, "executor", "a concurrent.futures executor")
        if isinstance(executor, ProcessPoolExecutor):
            job = functools.partial(_play_pickled, _pickled(job))
        played = _shared_out(executor, job, batches, report)
    for counted in played:
        counts.update(counted)
        done = min(done + size, games)
        if unfinished := sum(
            n for end, n in counted.items() if isinstance(end, _End) and end.is_cut_off
        ):
            raise never_ends(unfinished / done, LONGEST_PLAN)
        report(if_due=False)
    ends = {end: counts.pop(end) for end in list(counts) if isinstance(end, _End)}
    if not any(end.has_played for end in ends) and (skip := next(iter(ends)).a_skip):
        raise nothing_played(skip)
    masses = {value: sampled_ratio(count, games) for value, count in counts.items()}
    skipped = sampled_ratio(sum(count for end, count in ends.items() if end.a_skip), games)
    places = max(end.place for end in ends) if question.cycle else question.places
    return Findings(masses, places, skipped)


def _shared_out(
    executor: Executor,
    job: Callable[..., Counter[Any]],
    batches: Iterator[range],
    report: Callable[[], None],
) -> Iterator[Counter[Any]]:
    ahead: deque[Future[Counter[Any]]] = deque()
    try:
        while True:
            while len(ahead) < _BATCHES_AHEAD and (batch := next(batches, None)):
                ahead.append(executor.submit(job, batch))
            if not ahead:
                return
            while not wait([ahead[0]], _SECONDS_BETWEEN_REPORTS).done:
                report()
            yield ahead.popleft().result()
    finally:
        for future in ahead:
            future.cancel()


_NEEDS_A_MODULE = (
    "Other processes need the rules, the measure and the policy defined at the top of a module "
    "that they can import"
)


def _pickled(job: object) -> bytes:
    try:
        return pickle.dumps(job)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(f"{_NEEDS_A_MODULE}: {error}") from None


def _play_pickled(job: bytes, numbers: range) -> Any:
    # If the pool unpickled the job itself, a failure would kill the worker and give no reason.
    try:
        play = pickle.loads(job)
    except Exception as error:
        raise InputError(f"{_NEEDS_A_MODULE}: {type(error).__name__}: {error}") from None
    return play(numbers)


def _play_batch(
    question: Question, measure: Measure, seed: str, numbers: range, report: Any = None
) -> Counter[Any]:
    counts: Counter[Any] = Counter()
    check_purity = PurityCheck(question.rules, question.policy.function, measure.functions())
    for number in numbers:
        # A game's seed depends only on its number, so the number of workers does not matter.
        game = _Game(question, measure, f"{seed}\ngame {number}")
        with forbid_real_tables(game.players):
            counts.update(game.values(report))
        check_purity()
    return counts


class _Game:
    """One simulated game."""

    def __init__(self, question: Question, measure: Measure, seed: str) -> None:
        self._question, self._measure, self._seed = question, measure, seed
        self._has_chosen = False
        self._state = TableState(seed, question.now._replace(lobby=None))

    def values(self, report: Callable[[], None] | None) -> Iterator[Hashable]:
        """Play the plan, and yield each value that the measure gives, and then an ``_End``."""
        state, measure, tally = self._state, self._measure, self._measure.start
        if self._question.pending_set_up:
            play = state.now.live(state.set_up_luck())
            play.act("set_up", NO_ACTION, self._question.pending_set_up)
            state.now = state.now.after(play)
        cycle, skips, place, has_played, a_skip = self._question.cycle, 0, 0, False, None
        for item in self._question.items():
            if report is not None:
                report()
            action = self._play(item)
            if item.place is None:
                continue
            place, skips = item.place, skips_after(skips, action, cycle)
            if isinstance(action, Skipped):
                score: object = action
                a_skip = a_skip or action
            else:
                score = measure.score(action.result()) if measure.reads_results else NOTHING
                has_played = True
            tally, value = measure.advance(tally, score, place)
            if value is not NOTHING:
                yield value
            if (
                tally is NOTHING
                or measure.ends_the_game(tally, skips, cycle)
                or place > LONGEST_PLAN
            ):
                break
        if tally is not NOTHING:
            at_end = measure.score_table(self._view()) if measure.reads_table else None
            yield measure.last(tally, at_end)
        yield _End(place, has_played, a_skip, place > LONGEST_PLAN)

    def players(self) -> tuple[str, ...]:
        return self._state.now.turn.players

    def _play(self, item: PlanItem) -> Action | Skipped:
        state = self._state
        if item.call is None:
            return cast(Action, self._finish())
        if not has_its_player(item.call, state.now.turn):
            return Skipped(UNSEATED, None, item.call.player)
        self._has_chosen = False
        try:
            return cast(Action, state.play(item.call, self._choose).result)
        except (RefusedError, NotOpenError) as refusal:
            if self._has_chosen:  # It is too late to skip the call.
                raise
            return Skipped(str(refusal), refusal.rule, refusal.player)

    def _finish(self) -> Action | None:
        """Finish what waits. A real card or die that is due is left to this game's seed."""
        state = self._state
        waiting = innermost(cast(Action, state.now.waiting))
        index = 0 if waiting.needs else self._question.policy.choose(waiting.result(), self._view)
        return state.answer(index, chooser=self._choose).result

    def _choose(self, action: Action, runner: Runner) -> int | None:
        self._has_chosen = True
        return self._question.policy.choose(
            action.result(), lambda: TableView(runner.rules, runner)
        )

    def _view(self) -> Any:
        return table_view(self._state.now)
