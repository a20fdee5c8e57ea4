"""Reads and writes a save on disk safely, even while another prompt is using the same file."""

from __future__ import annotations

import contextlib
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from .._advice import reworded
from .._rules.discovery import Known
from .._table.save.text import LARGEST_SAVE
from .._table.table import Table
from ..errors import SaveError

# The seconds to wait before each further attempt to replace a file.
_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8)


class SaveFile:
    def __init__(
        self, path: str, known: Known = (), trace: Callable[[str], object] | None = None
    ) -> None:
        self._known, self._trace = known, trace
        self.path = Path(path)
        # What the file held when it was last read or written here.
        self._seen: bytes | None = None

    def read(self) -> Table | None:
        data = self._contents()
        try:
            table = None if data is None else Table.from_json(data, known=self._known)
        except SaveError as error:
            raise reworded(error, SaveError, f"{self.path}: ") from None
        if table is not None and self._trace is not None:
            traced = table.rules.traced(self._trace)
            table = Table.from_json(table.to_json(), rules=traced, known=self._known)
        self._seen = data
        return table

    def has_changed(self) -> bool:
        return self._contents() not in (self._seen, None)

    def write(self, table: Table) -> bool:
        """Replace the file in one step, unless someone else has changed it. Say whether it did."""
        data, target = table.to_json().encode("ascii"), self.path.resolve()
        # The draft's name is fixed, so one left by a crash is removed by the next save.
        draft = target.with_name(f".{target.name}.draft")
        try:
            with _locked(target.parent):
                if self.has_changed():
                    return False
                try:
                    _write(draft, data, _mode_for(target))
                    _replace(draft, target)
                finally:
                    draft.unlink(missing_ok=True)
        except OSError as error:
            raise SaveError(f"{self.path} cannot be written: {error.strerror}.") from None
        self._seen = data
        return True

    def _contents(self) -> bytes | None:
        try:
            with self.path.open("rb") as file:
                return file.read(
                    min(os.fstat(file.fileno()).st_size or LARGEST_SAVE, LARGEST_SAVE) + 1
                )
        except FileNotFoundError:
            return None
        except OSError as error:
            raise SaveError(f"{self.path} cannot be read: {error.strerror}.") from None


def _mode_for(target: Path) -> int:
    if not target.exists():
        return 0o600  # It holds the seed.
    mode = stat.S_IMODE(target.stat().st_mode)
    # Replacing a file does not need permission to write to it, so check that here.
    if not mode & 0o222 or not os.access(target, os.W_OK):
        raise PermissionError(None, "It is read-only")
    return mode


def _write(draft: Path, data: bytes, mode: int) -> None:
    draft.unlink(missing_ok=True)
    with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.chmod(mode)


def _replace(draft: Path, target: Path) -> None:
    """Keep trying for a moment, because Windows refuses while a virus scanner holds either file."""
    for pause in _PAUSES:
        try:
            return os.replace(draft, target)
        except PermissionError:
            time.sleep(pause)
    os.replace(draft, target)


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Lock a folder if the system can. Otherwise, the check just before writing has to do."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with contextlib.suppress(OSError):
                handle = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, handle)
                fcntl.flock(handle, fcntl.LOCK_EX)
        yield
