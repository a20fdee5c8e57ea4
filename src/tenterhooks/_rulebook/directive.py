"""The ``tenterhooks-rule`` directive."""

from __future__ import annotations

import pkgutil
import sys
import tomllib
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import Parser, directives
from docutils.utils import new_document
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from .._core.errors import RulesError, TenterhooksError
from .._odds.display import Sheet
from .._rules import installed
from .._rules.company import with_needs
from .._rules.declaring import is_rule_class
from .._rules.describing import Entry, describe
from .._rules.reading import build
from .._rules.rules import Rules
from . import drawing, effect

_DECLARED = {
    "needs": "Needs",
    "excludes": "Excludes",
    "before": "Runs before",
    "after": "Runs after",
    "overrides": "Overrides",
    "piles": "Piles",
    "tags": "Tags",
}


class RuleDirective(SphinxDirective):
    required_arguments = 1
    has_content = True
    option_spec: ClassVar = {"options": directives.unchanged_required, "no-odds": directives.flag}

    def run(self) -> list[nodes.Node]:
        try:
            cls = _find(self.arguments[0])
            rule = build(cls, tomllib.loads(f"x = {{{self.options.get('options', '')}}}")["x"])
            rules = Rules(*with_needs([rule]))
            odds = [] if "no-odds" in self.options else effect.on_the_odds(rule, rules)
        except (TenterhooksError, tomllib.TOMLDecodeError) as error:
            logging.getLogger(__name__).warning("%s", error, location=self.get_location())
            return []
        if source := getattr(sys.modules[cls.__module__], "__file__", None):
            self.env.note_dependency(source)
        entry = describe(cls)
        return [
            *self._rest(entry.text),
            _declared(entry, cls, rules),
            *_options(entry),
            *self.parse_content_to_nodes(),
            *odds,
        ]

    def _rest(self, text: str) -> list[nodes.Node]:
        # Docstrings are reStructuredText even on a Markdown page.
        document = new_document(self.arguments[0], self.state.document.settings)
        Parser().parse(text, document)
        return list(document.children)


def _find(name: str) -> type:
    if ":" not in name:
        return installed.find(name)
    try:
        cls: type = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise RulesError(f"{name} cannot be imported: {error}") from None
    if not is_rule_class(cls):
        raise RulesError(f"{name} is not an @th.rule class.")
    return cls


def _declared(entry: Entry, cls: type, rules: Rules) -> nodes.paragraph:
    name = entry.declared.name
    facts = {
        "Name": [name],
        "Class": [f"{cls.__module__}.{cls.__qualname__}"],
        **{label: getattr(entry.declared, key) for key, label in _DECLARED.items()},
        "Hooks": rules._set.hooks_of(name),
    }
    told = nodes.paragraph()
    for label, names in facts.items():
        if names:
            words = [node for n in names for node in (nodes.Text(", "), nodes.literal(text=n))]
            told += [nodes.strong(text=f"{label}:"), nodes.Text(" "), *words[1:], nodes.Text(". ")]
    return told


def _options(entry: Entry) -> list[nodes.Node]:
    if not entry.options:
        return []
    return drawing.table(Sheet("", ("Option", "Default", "Values", "Meaning"), entry.options))


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("tenterhooks-rule", RuleDirective)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
