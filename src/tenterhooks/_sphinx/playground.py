"""The ``tenterhooks-playground`` directive, and the "Try it" links that lead to it.

The directive only leaves an empty element on its page, and ``static/main.js`` fills that in. When
the build ends, the scripts, Pyodide and a zip of the Python packages are copied into the site.
"""

from __future__ import annotations

import contextlib
import html
import importlib
import inspect
import json
import shutil
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, NamedTuple
from urllib.parse import quote

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ConfigError
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from .._odds.reachable import package_of
from .._rules import discovery
from ..errors import RulesError, TenterhooksError
from .sources import modules_behind, own_files

PYODIDE_CDN = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/"

_STATIC = Path(__file__).parents[1] / "_playground" / "static"
_FOLDER = "tenterhooks"
_PACKAGES = ("tenterhooks", "tenterhooks_rules", "attr", "attrs", "pluggy")
_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.*", "pyodide-lock.json", "python_stdlib.zip")
# This shows until the script starts. It stays if the page is a file, where scripts cannot load.
_PLACEHOLDER = (
    "The playground is starting. If this message stays, switch JavaScript on, and open the page "
    "from a web server instead of from a file: run <code>python -m http.server</code> in the "
    "site's folder."
)
_FIRST_RULE = '''import tenterhooks as th


@th.rule("lucky-threes")
class LuckyThrees:
    """A 3 always succeeds."""

    @th.hookimpl
    def judge_card(self, card):
        if card.rank == 3:
            return th.Verdict.SUCCESS
'''


class Page(NamedTuple):
    """What one page needs of the playground."""

    has_playground: bool
    # The rules that it mentions, each as "module:Class".
    targets: frozenset[str]


class TryIt(nodes.General, nodes.Element):
    """Marks the place for a link, which is made once we know whether there is a playground."""


class PlaygroundDirective(SphinxDirective):
    option_spec: ClassVar = dict.fromkeys(("rules", "examples"), directives.unchanged_required)

    def run(self) -> list[nodes.Node]:
        try:
            classes = [discovery.load(it, it) for it in self.options.get("rules", "").split()]
            files = [
                Path(self.env.relfn2path(it)[1]) for it in self.options.get("examples", "").split()
            ]
            files += [Path(inspect.getfile(cls)) for cls in classes]
            examples = {file.stem: file.read_text("utf-8") for file in files}
        except (TenterhooksError, OSError) as error:
            return failed(self, error)
        for file in files:
            self.env.note_dependency(str(file))
        note_rules(self.env, classes, has_playground=True)
        data = html.escape(json.dumps(examples or {"lucky_threes": _FIRST_RULE}))
        element = f'<div class="th-playground" data-examples="{data}"><p>{_PLACEHOLDER}</p></div>'
        return [nodes.raw("", element, format="html")]


def failed(directive: SphinxDirective, error: Exception) -> list[nodes.Node]:
    """Warn that a directive has failed, in this build and in each later one until it is fixed."""
    logging.getLogger(__name__).warning("%s", error, location=directive.get_location())
    directive.env.note_reread()
    return []


def note_rules(
    env: BuildEnvironment, classes: Iterable[type], *, has_playground: bool = False
) -> None:
    """Record that the current page depends on these rules, and that a playground must have them."""
    had_playground, targets = _pages(env).get(env.docname, Page(False, frozenset()))
    for cls in classes:
        targets |= {f"{cls.__module__}:{cls.__qualname__}"}
        for module in modules_behind(cls).values():
            env.note_dependency(str(module.__file__))
    _pages(env)[env.docname] = Page(had_playground or has_playground, targets)


def connect(app: Sphinx) -> None:
    app.add_config_value("tenterhooks_pyodide", PYODIDE_CDN, "html", types=(str, type(Path())))
    app.add_directive("tenterhooks-playground", PlaygroundDirective)
    app.connect("env-purge-doc", lambda app, env, name: _pages(env).pop(name, None))
    app.connect(
        "env-merge-info",
        lambda app, env, names, other: _pages(env).update(
            {it: page for it, page in _pages(other).items() if it in names}
        ),
    )
    app.connect("env-updated", _pages_with_stale_links)
    app.connect("doctree-resolved", _make_links)
    app.connect("html-page-context", _add_scripts)
    app.connect("build-finished", _write_files)


def _pages(env: BuildEnvironment) -> dict[str, Page]:
    pages: dict[str, Page] = vars(env).setdefault("tenterhooks_pages", {})
    return pages


def _playground_page(env: BuildEnvironment) -> str | None:
    return min((name for name, page in _pages(env).items() if page.has_playground), default=None)


def _pages_with_stale_links(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """If the playground has come, gone or moved, every page with a link must be written again."""
    before, now = vars(env).get("tenterhooks_playground"), _playground_page(env)
    vars(env)["tenterhooks_playground"] = now
    return [] if before == now else list(_pages(env))


def _make_links(app: Sphinx, doctree: nodes.document, name: str) -> None:
    playground = _playground_page(app.env)
    for node in list(doctree.findall(TryIt)):
        if playground is None or app.builder.format != "html":
            node.parent.remove(node)
            continue
        page = app.builder.get_relative_uri(name, playground).partition("#")[0]
        address = f"{page}#play={quote(json.dumps({'rules': node['rules']}), safe='')}"
        link = nodes.reference("", "Try it", refuri=address, internal=True, classes=["th-try-it"])
        node.replace_self(
            nodes.paragraph("", "", nodes.strong("", "", link), nodes.Text(" in the playground."))
        )


def _add_scripts(app: Sphinx, name: str, template: str, context: object, doctree: Any) -> None:
    if doctree is not None and any(
        'class="th-playground"' in it.astext() for it in doctree.findall(nodes.raw)
    ):
        app.add_js_file(f"{_FOLDER}/main.js", type="module")
        app.add_css_file(f"{_FOLDER}/playground.css")


def _write_files(app: Sphinx, error: Exception | None) -> None:
    if error is not None or app.builder.format != "html" or _playground_page(app.env) is None:
        return
    folder = Path(app.outdir, "_static", _FOLDER)
    shutil.copytree(
        _STATIC, folder, ignore=shutil.ignore_patterns("*.py", "__pycache__"), dirs_exist_ok=True
    )
    classes = _site_rules(app.env)
    files = {"tenterhooks_bridge.py": _STATIC.with_name("bridge.py")}
    for name in _PACKAGES:
        root = Path(str(importlib.import_module(name).__file__)).parent
        own = (*root.rglob("*.py"), *root.rglob("*.toml"))
        files |= {f"{name}/{it.relative_to(root).as_posix()}": it for it in own}
    for cls in classes:
        files |= own_files(cls)
    with zipfile.ZipFile(
        folder / "packages.zip", "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
    ) as bundle:
        for name, file in sorted(files.items()):
            bundle.write(file, name)
    targets = [f"{cls.__module__}:{cls.__qualname__}" for cls in classes]
    site = {"pyodide": _place_pyodide(app, folder), "targets": targets}
    (folder / "site.json").write_text(json.dumps(site), "utf-8")


def _site_rules(env: BuildEnvironment) -> list[type]:
    """List the rules that the site mentions or that are installed, other than the bundled ones."""
    targets = {it.target for it in discovery.installed()}.union(
        *(it.targets for it in _pages(env).values())
    )
    classes = []
    for target in sorted(targets):
        with contextlib.suppress(RulesError):  # A broken package that no page uses is left out.
            classes.append(discovery.load(target, target))
    return [cls for cls in dict.fromkeys(classes) if package_of(cls) not in _PACKAGES]


def _place_pyodide(app: Sphinx, folder: Path) -> str:
    """Copy Pyodide into the site if it is a folder. Return the address that the scripts use."""
    source = str(app.config.tenterhooks_pyodide)
    if "://" in source:
        return source.rstrip("/") + "/"
    path = Path(app.confdir, source)
    if not (path / "pyodide.mjs").is_file():
        raise ConfigError(
            f"tenterhooks_pyodide must be a URL or a folder that holds pyodide.mjs, not {path}."
        )
    (folder / "pyodide").mkdir(exist_ok=True)
    for file in (file for pattern in _PYODIDE_FILES for file in path.glob(pattern)):
        shutil.copyfile(file, folder / "pyodide" / file.name)
    return "pyodide/"
