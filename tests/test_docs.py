"""Every example in the README, the docs and the docstrings runs, and gives what it shows."""

import doctest
import importlib
import pkgutil
import re
import shutil
from pathlib import Path

import pytest
from sybil import Sybil
from sybil.parsers.myst import CodeBlockParser, PythonCodeBlockParser

import tenterhooks as th
from shell import EXAMPLES, ROOT, install, run

PAGES = [
    ROOT / "README.md",
    *sorted((ROOT / "docs").glob("*.md")),
    *sorted((ROOT / "docs").glob("rulebook/*.md")),
]


def run_console(example):
    """Lines that start with $ are commands, and what follows each is its output."""
    site = Path("site").absolute()
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", example.parsed, re.MULTILINE):
        if command == "pip install -q -e .":
            # Into a folder of its own, to leave the environment of the tests as it is.
            install(site, ".")
            continue
        output = run(command, site=site).stdout
        assert doctest.OutputChecker().check_output(shown, output, doctest.ELLIPSIS), output


def write_file(example):
    path = Path(example.region.lexemes["options"]["caption"])
    path.parent.mkdir(exist_ok=True)
    path.write_text(example.parsed, encoding="utf-8")


READER = Sybil(
    [
        PythonCodeBlockParser(doctest_optionflags=doctest.ELLIPSIS),
        CodeBlockParser("console", run_console),
        CodeBlockParser("toml", write_file),
        CodeBlockParser("rst", write_file),
    ]
)
WITH_EXAMPLES = [
    pytest.param(page, marks=[pytest.mark.slow] * (page.stem in ("designing", "pace", "tutorial")))
    for page in PAGES
    if list(READER.parse(page))
]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.stem)
def test_the_examples_of_a_page(page, tmp_path, monkeypatch):
    for program in EXAMPLES.glob("*.py"):
        shutil.copy(program, tmp_path)
    monkeypatch.chdir(tmp_path)
    examples = list(READER.parse(page))
    assert examples
    for example in examples:
        if "caption" in (example.region.lexemes.get("options") or {}):
            write_file(example)
        else:
            example.evaluate()


def test_no_page_has_a_kind_of_example_that_is_not_run():
    # The sh blocks set up environments. The CI script runs those of the README.
    fences = {
        language
        for page in PAGES
        for language in re.findall(r"^```(?:\{code-block\} )?(\w+)", page.read_text("utf-8"), re.M)
    }
    assert fences == {"python", "console", "toml", "rst", "sh"}


def test_the_examples_in_docstrings():
    names = [module.name for module in pkgutil.walk_packages(th.__path__, "tenterhooks.")]
    results = [
        doctest.testmod(importlib.import_module(name), extraglobs={"th": th}) for name in names
    ]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 0


def test_the_playground_starts_from_the_tutorials_rule():
    rule = (EXAMPLES / "cursed_spades.py").read_text("utf-8")
    assert rule in (ROOT / "docs" / "tutorial.md").read_text("utf-8")


# The words that a newcomer would not know in our sense, and how each appears in a sentence.
OWN_WORDS = {
    "stand": r"stands?",
    "call": r"(?:a|one|each|every|the) call",
    **{word: f"{word}s?" for word in ("deed", "plan", "measure", "policy")},
    "offer": r"(?:an|any|each|every|the|their) offers?",
}


@pytest.mark.parametrize(
    "page", [page for page in PAGES[1:] if page.stem != "glossary"], ids=lambda page: page.stem
)
def test_the_first_use_of_a_word_of_ours_links_to_the_glossary(page):
    prose = re.sub(r"(?ms)^```.*?^```|^#.*?$|^:\w+:.*?$", "", page.read_text("utf-8"))
    prose = re.sub(r"\{term\}`(?:[^`<]*<)?(\w+)>?`", r"LINK_\1", prose)
    prose = re.sub(r"`[^`]*`|\]\(.*?\)", "", prose)
    for word, use in OWN_WORDS.items():
        first = re.search(rf"\b(LINK_{word}|{use})\b", prose, re.IGNORECASE)
        assert first is None or first[0].startswith("LINK_"), prose[first.start() - 40 :][:80]
