"""The shape of the code. ``lint-imports`` checks the layers."""

import ast
import graphlib
from importlib.util import resolve_name

from shell import ROOT

PATHS = {
    ".".join(path.relative_to(folder).with_suffix("").parts).removesuffix(".__init__"): path
    for folder in (ROOT / "src", ROOT / "plugins")
    for path in folder.rglob("*.py")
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
    assert order.index("tenterhooks") < order.index("tenterhooks_rules")
    assert order.index("tenterhooks._core.pull") < order.index("tenterhooks._table.table")


def test_every_module_of_the_engine_opens_with_a_docstring():
    engine = [name for name in PATHS if name.partition(".")[0] == "tenterhooks"]
    assert [name for name in engine if not ast.get_docstring(NODES[name][0])] == []
