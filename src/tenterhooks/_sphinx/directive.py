"""The ``tenterhooks-rule`` directive, which writes a rule's rulebook entry from its class."""

from __future__ import annotations

import contextlib
import re
import sys
import tomllib
from typing import Any, ClassVar, cast

from docutils import nodes
from docutils.parsers.rst import directives, states
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from .._playground.queries import PLAYERS, Query, own_queries
from .._rules import discovery
from .._rules.catalogue import DECLARED, default_in_words, rule_data, values_in_words
from .._rules.discovery import as_known
from .._rules.order import with_dependencies
from .._rules.rule import build
from .._rules.rules import Rules, hooks_of
from .._table.table import Table
from .._version import VERSION
from .._view.viewer import HOST
from ..data import OptionData, RuleData
from ..errors import InputError, TenterhooksError
from . import playground
from .odds import Comparison
from .playground import TryIt, failed, note_rules


class RuleDirective(SphinxDirective):
    required_arguments = 1
    has_content = True
    option_spec: ClassVar = {
        "options": directives.unchanged_required,
        "known": directives.unchanged_required,
        "no-odds": directives.flag,
        **dict.fromkeys(("plan", "until", "total"), directives.unchanged_required),
        **dict.fromkeys(("survivors", "lasts"), directives.flag),
    }

    def run(self) -> list[nodes.Node]:
        name = self.arguments[0]
        try:
            known = as_known(
                [discovery.load(target, target) for target in self.options.get("known", "").split()]
            )
            cls = discovery.load(name, name) if ":" in name else discovery.find(name, known)
            rule = build(cls, tomllib.loads(f"x = {{{self.options.get('options', '')}}}")["x"])
            rules = Rules(*with_dependencies([rule], known))
            entry, comparison = rule_data(cls), Comparison(rule, rules)
            asked, odds = self._odds(entry["name"], rules, comparison)
        except (TenterhooksError, tomllib.TOMLDecodeError) as error:
            return failed(self, error)
        note_rules(self.env, map(type, rules))
        odds = [nodes.rubric(text="What it does to the odds"), *odds] if odds else []
        options = [*_deeds(entry, rules), *_options(entry)]
        for made in (*options, *odds):
            self._mark_for_translation(made)
        docstring = self._docstring(self._as_rst(entry["text"]))
        content = self.parse_content_to_nodes()
        link: dict[str, Any] = {"rules": comparison.with_it.to_dict(), "about": [entry["name"]]}
        # The playground finds a query that suits the rule by itself, for the reader's own players.
        if asked:
            link["query"] = asked._asdict()
        return [
            *docstring,
            *(node for node in content if not _is_for_programmers(node)),
            *options,
            *odds,
            TryIt(link=link),
            nodes.raw("", "<details><summary>For programmers</summary>", format="html"),
            _declared(entry, cls, rules),
            *filter(_is_for_programmers, content),
            nodes.raw("", "</details>", format="html"),
        ]

    def _odds(
        self, name: str, rules: Rules, comparison: Comparison
    ) -> tuple[Query | None, list[nodes.Node]]:
        """Show the query that the options ask for, or else those that suit the rule best.

        Also return the query, if the options ask for one.
        """
        if "no-odds" in self.options:
            return None, []
        measures = [
            measure
            for measure in ("until", "total", "survivors", "lasts")
            if measure in self.options
        ]
        if "plan" not in self.options and not measures:
            queries = [group[0] for group in own_queries(name, rules, PLAYERS)]
            return None, [node for query in queries for node in comparison.show_or_explain(query)]
        if len(measures) != 1:
            raise InputError("Give one of :until:, :total:, :survivors: and :lasts: with a plan.")
        plan = self.options.get("plan", "pull")
        query = Query(measures[0], plan, self.options[measures[0]] or "")
        return query, comparison.show(query)

    def _mark_for_translation(self, made: nodes.Node) -> None:
        """gettext takes only the text that has a source. Figures are left without one."""
        for node in made.findall(lambda found: isinstance(found, nodes.paragraph | nodes.rubric)):
            if re.search(r"[^\W\d]{2}", node.astext()):
                cast(nodes.Element, node).rawsource = node.astext()
                self.set_source_info(node)

    def _as_rst(self, text: str) -> str:
        """Convert a Google-style or NumPy-style docstring, if the project has napoleon on."""
        if "sphinx.ext.napoleon" in self.config.extensions:
            from sphinx.ext.napoleon.docstring import GoogleDocstring, NumpyDocstring

            for style, convert in (("numpy", NumpyDocstring), ("google", GoogleDocstring)):
                if self.config[f"napoleon_{style}_docstring"]:
                    text = str(convert(text, self.config, options={"no-index": True}))
        return text

    def _docstring(self, text: str) -> list[nodes.Node]:
        """Parse a docstring as reStructuredText, even if the page is in Markdown."""
        document: Any = self.state.document
        lines = StringList(
            text.splitlines(), f"{self.get_source_info()[0]}:docstring of {self.arguments[0]}"
        )
        machine = states.RSTStateMachine(states.state_classes, "Body")
        reporter, children = document.reporter, document.children
        locate = vars(reporter).pop("get_source_and_line", None)
        where = document.current_source, document.current_line
        problems = _Problems()
        reporter.attach_observer(problems)
        document.children = []
        try:
            machine.run(lines, document)
            return list(document.children)
        finally:
            document.children = children
            document.current_source, document.current_line = where
            reporter.detach_observer(problems)
            if locate is not None:
                reporter.get_source_and_line = locate
            if problems.seen:
                self.env.note_reread()


class _Problems:
    seen = False

    def __call__(self, message: nodes.system_message) -> None:
        self.seen = self.seen or message["level"] > 1


def _is_for_programmers(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Element) and "for-programmers" in node["classes"]


def _public_name(cls: type) -> str:
    """Name a class by the outermost package that exports it."""
    parts = cls.__module__.split(".")
    modules = (".".join(parts[:end]) for end in range(1, len(parts)))
    offering = (m for m in modules if getattr(sys.modules.get(m), cls.__name__, None) is cls)
    return f"{next(offering, cls.__module__)}.{cls.__qualname__}"


def _declared(entry: RuleData, cls: type, rules: Rules) -> nodes.paragraph:
    facts = {
        "Name": [entry["name"]],
        "Class": [_public_name(cls)],
        **{label: entry[key] for key, label in DECLARED.items()},  # type: ignore[literal-required]
        "Hooks": [spec.name for spec in hooks_of(rules, entry["name"])],
    }
    told = nodes.paragraph()
    for label, names in facts.items():
        if names:
            words = [node for n in names for node in (nodes.Text(", "), nodes.literal(text=n))]
            told += [nodes.strong(text=f"{label}:"), nodes.Text(" "), *words[1:], nodes.Text(". ")]
    return told


def _deeds(entry: RuleData, rules: Rules) -> list[nodes.Node]:
    """Tell players how to do each of a rule's deeds, with its label if it is open at the start."""
    labels = {}
    with contextlib.suppress(TenterhooksError):
        table = Table(rules, players=PLAYERS, seed=0)
        labels = {deed.name: deed.label for deed in (*table.open_deeds(), *table.open_deeds(HOST))}
    items = [
        _item(f"do {name}", f"{labels[name]}." if name in labels else "It is not always open.")
        for name in entry["deeds"]
    ]
    return _listed("Between pulls and rolls, press a deed's button or type its command:", items)


def _options(entry: RuleData) -> list[nodes.Node]:
    def item(option: OptionData) -> nodes.list_item:
        default = "required" if option["required"] else f"by default {default_in_words(option)}"
        values = values_in_words(option | {"per": None})
        return _item(option["name"], f"{option['doc']} ({values}; {default})".lstrip())

    made = []
    for per in (None, "pull", "roll", "deed"):
        title = "Settings for the table:" if per is None else f"Options to give with one {per}:"
        made += _listed(
            title, [item(option) for option in entry["options"] if option["per"] == per]
        )
    return made


def _item(name: str, text: str) -> nodes.list_item:
    return nodes.list_item(
        "", nodes.paragraph("", "", nodes.literal(text=name), nodes.Text(f": {text}"))
    )


def _listed(title: str, items: list[nodes.list_item]) -> list[nodes.Node]:
    return [nodes.paragraph(text=title), nodes.bullet_list("", *items)] if items else []


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("tenterhooks-rule", RuleDirective)
    playground.connect(app)
    # A new engine may give other figures, so its pages are all read again.
    return {"env_version": VERSION, "parallel_read_safe": True, "parallel_write_safe": True}
