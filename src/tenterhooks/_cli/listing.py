"""``tenterhooks rules``."""

from __future__ import annotations

import argparse

from .._core.errors import RulesError
from .._rules import installed
from .._rules.describing import describe


def run(given: argparse.Namespace) -> int:
    for found in installed.entry_points():
        print(f"{found.name}  ({installed.origin(found)})")
        try:
            entry = describe(installed.find(found.name))
        except RulesError as error:
            print("    Unusable:", " ".join(str(error).splitlines()))
            continue
        print("   ", entry.summary)
        for word in ("needs", "excludes"):
            if names := getattr(entry.declared, word):
                print(f"    {word}: {', '.join(names)}")
        for option in entry.options:
            print(f"    {option.name} = {option.default}  ({option.values})  {option.doc}".rstrip())
    return 0
