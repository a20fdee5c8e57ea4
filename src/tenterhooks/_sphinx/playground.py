"""The ``tenterhooks-playground`` directive, and the "Try it" links that lead to it.

The directive only leaves an empty element on its page, and the playground's ``main.js`` fills that
in. When the build ends, ``website.py`` adds the files that it needs.
"""

from __future__ import annotations

import contextlib
import html
import inspect
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, NamedTuple
from urllib.parse import quote

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from .._odds.reachable import package_of
from .._rules import discovery
from ..errors import RulesError, TenterhooksError
from . import website
from .sources import modules_behind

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

    # The rules that it mentions, each as "module:Class".
    targets: frozenset[str] = frozenset()
    # If it has a playground, the files that the editor can start from.
    examples: frozenset[Path] | None = None


class TryIt(nodes.General, nodes.Element):
    """Marks the place for a link, which is made once we know whether there is a playground."""


class PlaygroundNode(nodes.General, nodes.Element):
    """Marks the place for a playground, which is made only if the output is a website."""


class PlaygroundDirective(SphinxDirective):
    option_spec: ClassVar = dict.fromkeys(("rules", "examples"), directives.unchanged_required)

    def run(self) -> list[nodes.Node]:
        try:
            classes = [
                discovery.load(target, target) for target in self.options.get("rules", "").split()
            ]
            files = [
                Path(self.env.relfn2path(path)[1])
                for path in self.options.get("examples", "").split()
            ]
            files += [Path(inspect.getfile(cls)) for cls in classes]
            examples = {file.stem: file.read_text("utf-8") for file in files}
        except (TenterhooksError, OSError) as error:
            return failed(self, error)
        for file in files:
            self.env.note_dependency(str(file))
        page = note_rules(self.env, classes)
        _pages(self.env)[self.env.docname] = page._replace(
            examples=frozenset(map(Path.resolve, files))
        )
        return [PlaygroundNode(examples=examples or {"lucky_threes": _FIRST_RULE})]


def failed(directive: SphinxDirective, error: Exception) -> list[nodes.Node]:
    """Warn that a directive has failed, in this build and in each later one until it is fixed."""
    logging.getLogger(__name__).warning("%s", error, location=directive.get_location())
    directive.env.note_reread()
    return []


def note_rules(env: BuildEnvironment, classes: Iterable[type]) -> Page:
    """Record that the current page depends on these rules, and that a playground must have them."""
    targets, examples = _pages(env).get(env.docname, Page())
    for cls in classes:
        targets |= {f"{cls.__module__}:{cls.__qualname__}"}
        for module in modules_behind(cls).values():
            env.note_dependency(str(module.__file__))
    _pages(env)[env.docname] = Page(targets, examples)
    return Page(targets, examples)


def connect(app: Sphinx) -> None:
    website.add_settings(app)
    app.add_directive("tenterhooks-playground", PlaygroundDirective)
    app.connect("env-purge-doc", lambda app, env, name: _pages(env).pop(name, None))
    app.connect(
        "env-merge-info",
        lambda app, env, names, other: _pages(env).update(
            {name: page for name, page in _pages(other).items() if name in names}
        ),
    )
    app.connect("env-updated", _pages_with_stale_links)
    app.connect("doctree-resolved", _make_playgrounds)
    app.connect("doctree-resolved", _make_links)
    app.connect("html-page-context", _add_scripts)
    # This runs late, so that files from other extensions are kept for offline use too.
    app.connect("build-finished", _write_files, priority=900)


def _pages(env: BuildEnvironment) -> dict[str, Page]:
    pages: dict[str, Page] = vars(env).setdefault("tenterhooks_pages", {})
    return pages


def _playgrounds(app: Sphinx) -> dict[str, frozenset[Path]]:
    """Map each page that has a playground to its examples. Only a website has any."""
    pages = sorted(_pages(app.env).items()) if _is_website(app) else []
    return {name: page.examples for name, page in pages if page.examples is not None}


def _is_website(app: Sphinx) -> bool:
    # An EPUB or a help file is HTML too, but its builder says that it is embedded.
    return app.builder.format == "html" and not getattr(app.builder, "embedded", False)


def _pages_with_stale_links(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """If a playground or its examples have changed, any page may need other links."""
    before, now = vars(env).get("tenterhooks_playgrounds", {}), _playgrounds(app)
    vars(env)["tenterhooks_playgrounds"] = now
    return [] if before == now else list(env.found_docs)


def _make_playgrounds(app: Sphinx, doctree: nodes.document, name: str) -> None:
    for place in list(doctree.findall(PlaygroundNode)):
        data = html.escape(json.dumps(place["examples"]))
        element = f'<div class="th-playground" data-examples="{data}"><p>{_PLACEHOLDER}</p></div>'
        absent = nodes.paragraph(text="The playground is only in the web version of these pages.")
        place.replace_self(nodes.raw("", element, format="html") if _is_website(app) else absent)


def _make_links(app: Sphinx, doctree: nodes.document, name: str) -> None:
    """Link each entry to the playground, and each block of code that is one of its examples."""
    playground, examples = next(iter(_playgrounds(app).items()), ("", frozenset[Path]()))
    by_text = {file.read_text("utf-8").strip(): file for file in examples}
    for code in list(doctree.findall(nodes.literal_block)):
        file = by_text.get(code.astext().strip(), Path(code.get("source", "")).resolve())
        if file in examples:
            code.parent.insert(code.parent.index(code) + 1, TryIt(link={"example": file.stem}))
    for node in list(doctree.findall(TryIt)):
        if not playground:
            node.parent.remove(node)
            continue
        page = app.builder.get_relative_uri(name, playground).partition("#")[0]
        address = f"{page}#play={quote(json.dumps(node['link']), safe='')}"
        link = nodes.reference("", "Try it", refuri=address, internal=True, classes=["th-try-it"])
        node.replace_self(
            nodes.paragraph("", "", nodes.strong("", "", link), nodes.Text(" in the playground."))
        )


def _add_scripts(app: Sphinx, name: str, template: str, context: Any, doctree: Any) -> None:
    if doctree is not None and any(
        'class="th-playground"' in node.astext() for node in doctree.findall(nodes.raw)
    ):
        website.add_to_page(app, context)


def _write_files(app: Sphinx, error: Exception | None) -> None:
    if error is None and (pages := list(_playgrounds(app))):
        website.write_files(app, pages, _site_rules(app.env))


def _site_rules(env: BuildEnvironment) -> list[type]:
    """List the rules that the site mentions or that are installed, other than the bundled ones."""
    targets = {rule.target for rule in discovery.installed()}.union(
        *(page.targets for page in _pages(env).values())
    )
    classes = []
    for target in sorted(targets):
        with contextlib.suppress(RulesError):  # A broken package that no page uses is left out.
            classes.append(discovery.load(target, target))
    return [cls for cls in dict.fromkeys(classes) if package_of(cls) not in website.PACKAGES]
