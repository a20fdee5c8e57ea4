"""Finds the source files that a rule depends on, to watch them for changes and to bundle them."""

from __future__ import annotations

import ast
import importlib.util
import sys
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType

from .._odds.reachable import is_own_code


def modules_behind(cls: type) -> dict[str, ModuleType]:
    """Return, by name, a rule's modules and all that they import, short of going into a library.

    A library that they import directly is listed, but not what it imports in turn.
    """
    todo = [base.__module__ for base in cls.__mro__]
    packages = {name.partition(".")[0] for name in todo}
    found: dict[str, ModuleType] = {}
    while todo:
        name = todo.pop()
        if name in found or name.partition(".")[0] in sys.stdlib_module_names:
            continue
        if (module := _loaded(name)) is not None and getattr(module, "__file__", None):
            found[name] = module
            if is_own_code(vars(module), packages):
                todo += [name.rpartition(".")[0], *_imports(module)]
    return found


def own_files(cls: type) -> dict[str, Path]:
    """Map a path within a site-packages folder to each file of a rule's author that it needs."""
    packages = {base.__module__.partition(".")[0] for base in cls.__mro__}
    files = {}
    for name, module in modules_behind(cls).items():
        if is_own_code(vars(module), packages):
            suffix = "/__init__.py" if hasattr(module, "__path__") else ".py"
            files[name.replace(".", "/") + suffix] = Path(str(module.__file__))
    return files


def _loaded(name: str) -> ModuleType | None:
    """Return a module. One that is only imported inside a function is found, but is not run."""
    if name in sys.modules:
        return sys.modules[name]
    try:
        spec = importlib.util.find_spec(name)
    except (ImportError, ValueError, AttributeError):  # It may be a name inside a module.
        return None
    return None if spec is None else importlib.util.module_from_spec(spec)


def _imports(module: ModuleType) -> Iterator[str]:
    """Yield the name of everything that a module imports, wherever in it that happens."""
    path = Path(str(module.__file__))
    for node in ast.walk(ast.parse(path.read_bytes() if path.suffix == ".py" else b"")):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), module.__package__)
            yield from (source, *(f"{source}.{alias.name}" for alias in node.names))
