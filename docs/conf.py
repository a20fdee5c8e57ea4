import os
import sys
from importlib.metadata import version as installed_version
from pathlib import Path

os.environ["MPLBACKEND"] = "agg"

HERE = Path(__file__).parent
sys.path += [
    str(HERE / path) for path in ("_ext", "examples", "examples/jokers", "examples/dark_dice")
]

project = "Tenterhooks"
release = version = installed_version("tenterhooks")
html_title = "Tenterhooks"
html_theme = "furo"
html_show_copyright = False
html_static_path = ["_static"]
html_css_files = ["phone.css"]

extensions = ["myst_parser", "sphinx.ext.autodoc", "tenterhooks", "figures"]
exclude_patterns = ["_build", "examples", "node_modules"]
# With Pyodide and the editor installed by "npm ci --prefix docs", the site needs no other host.
if (HERE / "node_modules" / "pyodide").is_dir():
    tenterhooks_pyodide = "node_modules/pyodide"
myst_enable_extensions = ["colon_fence"]
myst_heading_anchors = 3

autodoc_member_order = "bysource"
maximum_signature_line_length = 90
python_use_unqualified_type_names = True
toc_object_entries_show_parents = "hide"

# The docs build with no network, so names from the standard library are left unlinked.
nitpick_ignore_regex = [
    ("py:.*", r"(collections\.abc|concurrent\.futures|enum|fractions|hypothesis|os|typing)\..*"),
    ("py:class", r"T|.*\.T|Callable|Iterable|Mapping|Sequence|Self|Any|Fraction|SearchStrategy"),
    # Types that a program meets but has no need to name: the shapes of plain data, and the like.
    ("py:class", r"(.*\.)?(\w+Data|\w*Kind|AnyResult|DieType|Seating|Hashable|Executor)"),
]
