"""What a front end may ask of a table, besides its public methods."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator

from .._core.action import Action
from .._view.viewer import Data, Viewer
from ..data import RealKind
from . import seen
from .change import Change
from .position import Position
from .table import Table, as_real, state_of


@contextlib.contextmanager
def transaction(table: Table) -> Iterator[None]:
    """Keep other threads from changing a table, so that a reply tells of one state of it."""
    with table._lock:
        yield


@contextlib.contextmanager
def real_unless_refused(table: Table, kinds: Iterable[RealKind]) -> Iterator[None]:
    """Switch on real cards or dice as part of the change that the block makes, if it succeeds."""
    state = state_of(table)
    before, state.real = state.real, as_real([*state.real, *kinds])
    try:
        yield
    except BaseException:
        state.real = before
        raise


def position_of(table: Table) -> Position:
    return state_of(table).now


def seed_of(table: Table) -> str:
    return state_of(table).seed


def last_change(table: Table) -> Change:
    """Return the change that has just been made."""
    change = state_of(table).last_change
    assert change is not None
    return change


def latest_results(table: Table, most: int | None = None) -> list[Action]:
    return state_of(table).log(most)


def has_just_waited(table: Table) -> bool:
    """Say whether the latest action waited for an answer."""
    return state_of(table).recent_offers > 0


def rehearsal(table: Table) -> Table:
    """Copy a table to try something out, with luck that says nothing of its own."""
    copy = Table.__new__(Table)
    copy.__setstate__(state_of(table).rehearsal())
    return copy


def preview(table: Table) -> Position:
    """Show where the next call would start. A set-up that is still due is given other luck."""
    return state_of(table).preview().position


def table_seen(table: Table, viewer: Viewer) -> Data:
    return seen.table_seen(state_of(table), viewer)


def log_seen(table: Table, viewer: Viewer, most: int | None) -> list[Data]:
    return seen.log_seen(state_of(table), viewer, most)
