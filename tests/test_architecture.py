"""The shape of the code. ``lint-imports`` checks the layers."""

import ast
import graphlib
from importlib.util import resolve_name

import pytest

from shell import ROOT

SOURCE = ROOT / "src"
PATHS = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SOURCE.rglob("*.py")
}
NODES = {name: list(ast.walk(ast.parse(path.read_text("utf-8")))) for name, path in PATHS.items()}


def imports(module):
    """Wherever they stand: at the top, in a function or for types alone."""
    package = module if PATHS[module].stem == "__init__" else module.rpartition(".")[0]
    for node in NODES[module]:
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield f"{source}.{alias.name}" if f"{source}.{alias.name}" in PATHS else source
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_no_file_imports_one_that_imports_it():
    graph = {module: set(imports(module)) & PATHS.keys() for module in PATHS}
    order = list(graphlib.TopologicalSorter(graph).static_order())
    assert order.index("tenterhooks._core.pull") < order.index("tenterhooks._table.table")


def owns(node):
    if isinstance(node, ast.FunctionDef):
        return node.name
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return node.id
    return node.attr if is_own(node) and isinstance(node.ctx, ast.Store) else None


def is_own(node):
    return isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in ("self", "cls")


@pytest.mark.parametrize("module", sorted(PATHS))
def test_no_file_reaches_into_anothers_underscored_attributes(module):
    named_tuples = {"_asdict", "_fields", "_make", "_replace"}
    own = set(map(owns, NODES[module])) | named_tuples | {"_getframe"}
    used = {
        node.attr for node in NODES[module] if isinstance(node, ast.Attribute) and not is_own(node)
    }
    assert {name for name in used - own if name[0] == "_" and not name.endswith("__")} == set()
