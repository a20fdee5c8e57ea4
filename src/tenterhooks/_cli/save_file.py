"""The save file of ``tenterhooks play``."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

from .._core.errors import SaveError
from .._rules.rules import Rules
from .._table.saving import LARGEST_SAVE
from .._table.table import Table


def read(path: Path, rules: Rules | None) -> Table | None:
    try:
        with path.open("rb") as file:
            return Table.from_json(file.read(LARGEST_SAVE + 1), rules=rules)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise SaveError(f"{path} cannot be read: {error.strerror}.") from None
    except SaveError as error:
        raise SaveError(f"{path}: {error}") from None


def write(path: Path, table: Table) -> None:
    """Replace the file in one step, so that a crash leaves the old game or the new."""
    text, target = table.to_json(), path.resolve()
    try:
        handle, draft = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
        try:
            with open(handle, "w", encoding="ascii") as file:
                file.write(text)
                file.flush()
                os.fsync(handle)
            os.replace(draft, target)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise SaveError(f"{path} cannot be written: {error.strerror}.") from None
