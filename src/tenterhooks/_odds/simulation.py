"""``simulate_pulls`` and ``simulate_rolls``: real play, many times over."""

from __future__ import annotations

import functools
import pickle
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from typing import Any

from .._core import checks
from .._core.actions import RollAction
from .._core.dice import Cut, Pool
from .._core.errors import InputError, InputTypeError
from .._table.chance import as_seed
from .._table.record import Record
from .._table.table import Table
from .asking import Asking, roll_asked
from .policy import Chooser, Policy
from .pull_results import PullOdds, Tally
from .roll_results import RollOdds

# Plays one game at a table of its own, and yields whatever is to be counted.
_Game = Callable[[Table, Chooser], Iterable[Hashable]]

_BATCH = 250


def simulate_pulls(
    pulls: int,
    *,
    table: Table | None = None,
    policy: Policy = "on-failure",
    games: int = 10_000,
    seed: int | str | None = None,
    progress: Callable[[int, int], object] | None = None,
    executor: Executor | None = None,
) -> PullOdds:
    """Estimate what :func:`pull_odds` gives, for a game too large for it. Figures get error bars.

    :param games: How many games to play.
    :param seed: Makes the answer repeatable. The table's own seed is never used.
    :param progress: Called now and then with the games done and the games in all.
    :param executor: Shares out the games. The answer is the same for any number of workers.
    """
    asking = Asking.of(table, policy)
    game = functools.partial(_pull_game, asking.horizon(pulls))
    counts = _play_all(asking, game, games, seed, progress, executor)
    tallies, unbroken = [], games
    for pull in range(pulls):
        unbroken -= counts["first", pull]
        tallies.append(Tally(counts["failed", pull], counts["first", pull], unbroken, games))
    squares = sum(count**2 * counts["failures", count] for count in range(pulls + 1))
    return PullOdds(asking.about_pulls(), tallies, squares)


def simulate_rolls(
    pool: Pool | int | None = None,
    *,
    cut: Cut | int = 0,
    player: str | None = None,
    table: Table | None = None,
    policy: Policy = "on-failure",
    games: int = 10_000,
    seed: int | str | None = None,
    progress: Callable[[int, int], object] | None = None,
    executor: Executor | None = None,
) -> RollOdds:
    """Estimate what :func:`roll_odds` gives. The other arguments are :func:`simulate_pulls`'s."""
    asking = Asking.of(table, policy)
    roll = roll_asked(asking.now, pool, cut, player)
    counts = _play_all(asking, functools.partial(_roll_game, roll), games, seed, progress, executor)
    return RollOdds(lambda: asking.about_roll(roll), asking.rules._set.tags, counts, games)


def play_out(table: Table, result: Any, chooser: Chooser) -> Any:
    while result.offers:
        place = chooser(result)
        result = table.stand() if place is None else table.choose(result.offers[place])
    return result


def _pull_game(pulls: int, table: Table, chooser: Chooser) -> Iterator[Hashable]:
    waiting = table._record.now.waiting
    if waiting is not None and waiting.action.kind == "roll":
        play_out(table, waiting.result, chooser)
        waiting = None
    failures = 0
    for pull in range(pulls):
        result = waiting.result if waiting is not None and pull == 0 else table.pull()
        if not play_out(table, result, chooser).success:
            yield "failed", pull
            if not failures:
                yield "first", pull
            failures += 1
    yield "failures", failures


def _roll_game(roll: RollAction | None, table: Table, chooser: Chooser) -> Iterator[Hashable]:
    if (waiting := table._record.now.waiting) is not None:
        result = play_out(table, waiting.result, chooser)
    if roll is not None:
        result = table.roll(roll.asked_pool, cut=roll.asked_cut, player=roll.player)
        result = play_out(table, result, chooser)
    yield result.outcome, result.tags


def _play_batch(asking: Asking, game: _Game, seed: str, numbers: range) -> Counter[Any]:
    counts: Counter[Any] = Counter()
    for number in numbers:
        # A game's luck hangs on its number alone, whoever plays it.
        record = Record(asking.rules, f"{seed}\ngame {number}", asking.now, history_limit=0)
        counts.update(game(Table._from_record(record), asking.chooser))
    return counts


def _play_all(
    asking: Asking,
    game: _Game,
    games: int,
    seed: object,
    progress: Callable[[int, int], object] | None,
    executor: Executor | None,
) -> Counter[Any]:
    checks.whole(games, "games", 1, 10**8)
    if progress is not None and not callable(progress):
        raise InputTypeError(f"progress must be a function, not {checks.show(progress)}.")
    play = functools.partial(_play_batch, asking, game, as_seed(seed))
    batches = [range(start, min(start + _BATCH, games)) for start in range(0, games, _BATCH)]
    if executor is not None:
        checks.instance(executor, Executor, "executor", "a concurrent.futures executor")
    if isinstance(executor, ProcessPoolExecutor):
        _check_pickles(play)
    counts: Counter[Any] = Counter()
    played = map(play, batches) if executor is None else executor.map(play, batches)
    for batch, counted in zip(batches, played, strict=True):
        counts += counted
        if progress is not None:
            progress(batch.stop, games)
    return counts


def _check_pickles(job: object) -> None:
    try:
        pickle.dumps(job)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(
            f"Other processes need the rules and the policy defined at the top of a module: {error}"
        ) from None
