"""Generic functions that turn the core's objects into text and JSON.

The core's classes call these from ``__str__`` and ``to_dict``. ``_table/results.py`` registers
the implementations, so the core needs no import from the layers above it.
"""

import functools
from typing import Any


@functools.singledispatch
def as_text(thing: object) -> str:
    """Describe a result or an event in one line."""
    raise NotImplementedError


@functools.singledispatch
def as_data(thing: object) -> Any:
    """Convert a result to plain JSON data."""
    raise NotImplementedError
