"""The rulebook is complete, and anyone can use its directive."""

import inspect
import re
from importlib.metadata import distribution

import pytest

import tenterhooks as th
import tenterhooks_rules
from shell import EXAMPLES, ROOT, run
from tenterhooks import hookspecs
from tenterhooks._rules.discovery import BUNDLED
from tenterhooks._view.wording import KINDS


def found(pattern, pages):
    text = "\n".join(page.read_text("utf-8") for page in (ROOT / "docs").glob(pages))
    return set(re.findall(pattern, text))


def test_every_bundled_rule_has_an_entry_point_an_entry_an_example_and_a_source():
    points = distribution("tenterhooks").entry_points.select(group="tenterhooks")
    assert {point.attr for point in points} == set(tenterhooks_rules.__all__)
    assert {point.name: point.value for point in points} == BUNDLED
    with_examples = r"\{tenterhooks-rule\} (\S+)\n(?::.*\n)*\n> [^`]*```\{code-block\} python"
    assert found(with_examples, "rulebook/*.md") == points.names
    assert all(":Source:" in point.load().__doc__ for point in points)


def test_every_hook_has_an_entry():
    specs = {name for name, thing in vars(hookspecs).items() if hasattr(thing, "tenterhooks_spec")}
    assert found(r"autofunction:: (\w+)", "hooks.md") == specs == set(hookspecs.__all__)
    listed = found(r"\| `([a-z_]+\(.*\))` \|", "hooks.md")
    arguments = {name: inspect.signature(getattr(hookspecs, name)).parameters for name in specs}
    assert listed == {f"{name}({', '.join(own)})" for name, own in arguments.items()}


def test_every_public_name_and_event_kind_is_documented():
    assert found(r"(?:::|   ) (\w+)", "api.md") >= set(th.__all__)
    assert found(r"[|,] `([a-z-]+)`(?=,| \|)", "formats.md") >= set(KINDS)


RULE = '''
import tenterhooks as th

@th.rule("boom", needs="reseed", tags="loud")
class Boom:
    """Sixes *explode*."""

    word: str = th.option(default="<b>bang</b>", doc="What to <shout>.")
    sides: int

    @th.hookimpl
    def after_throw(self, game):
        if sum(game.roll_die(self.sides) for _ in range(9)) > 30:
            game.tag("loud")
'''


def build(folder, files, builder="html"):
    """Write these files into a Sphinx project and build it, as often as it is called."""
    conf = 'extensions = ["tenterhooks", "myst_parser", "sphinx.ext.napoleon"]\n'
    conf += 'default_role = "strong"'
    start = {"conf.py": conf, "index.rst": "Rules\n=====\n\n.. toctree::\n   :glob:\n\n   *\n"}
    for name, text in files.items() if (folder / "conf.py").exists() else (start | files).items():
        title = "Rules\n=====\n\n" if name not in start and not name.endswith(".py") else ""
        (folder / name).write_text(f"{title}{text}\n")
    command = f"sphinx-build -q -n -W --keep-going -b {builder} . out -d out/.{builder}"
    return run(command, cwd=folder, site=folder, check=False, env={"PYTHONDONTWRITEBYTECODE": "1"})


def html(folder, page):
    return (folder / "out" / f"{page}.html").read_text("utf-8")


ENTRIES = {
    "rst": ".. tenterhooks-rule:: {}:Boom\n   :options: sides = 6\n   :no-odds:\n\n`after`",
    "md": "```{{tenterhooks-rule}} {}:Boom\n:options: sides = 6\n:no-odds:\n```\n**after**",
}
FOOTNOTE = "`Sixes` explode. [#]_\n\n    .. [#] Loudly.\n    "
GOOGLE = "Sixes explode.\n\n    Note:\n        Stand well back.\n    "
SAFE = """
import tenterhooks as th

@th.rule("safe")
class Safe:
    @th.hookimpl
    def judge_card(self):
        return th.Verdict.SUCCESS

    @th.hookimpl
    def place_card(self):
        return th.DECK

    @th.hookimpl
    def offer_deed(self):
        return th.Offer("Wait")
"""
STRESS = (EXAMPLES / "stress.py").read_text("utf-8")

# The tests below share their builds, so they must run in one process.
pytestmark = pytest.mark.xdist_group("sphinx")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """One build of every page that has no fault."""
    folder = tmp_path_factory.mktemp("site")
    files = {
        "boom.py": RULE,
        "noted.py": RULE.replace("Sixes *explode*.", FOOTNOTE),
        "strain.py": STRESS,
        "google.py": RULE.replace("Sixes *explode*.", GOOGLE),
        "google.rst": ENTRIES["rst"].format("google"),
        "prickly.py": (EXAMPLES / "thorns.py").read_text("utf-8"),
        "tower.py": (EXAMPLES / "dice_tower.py").read_text("utf-8"),
        "asked.rst": ".. tenterhooks-rule:: tower:DiceTower\n   :options: dice = 1\n"
        "   :plan: do dice-tower\n   :until: fell",
        "alike.rst": ".. tenterhooks-rule:: criticals\n   :plan: pull\n   :until: failure",
        "safe.py": SAFE,
        "safe.rst": ".. tenterhooks-rule:: safe:Safe",
        "per-roll.rst": ".. tenterhooks-rule:: prickly:Thorns",
        "simulated.rst": ".. tenterhooks-rule:: boom:Boom\n   :options: sides = 6\n\n"
        "   .. code-block:: python\n      :class: for-programmers\n\n      snippet\n\n   Example.",
        "declared.rst": "\n".join(
            f".. tenterhooks-rule:: strain:{name}\n   :known: strain:Stress\n   :no-odds:\n"
            for name in ("Push", "Rest", "Stress")
        ),
        **{f"noted-{suffix}.{suffix}": entry.format("noted") for suffix, entry in ENTRIES.items()},
    }
    done = build(folder, files)
    assert done.returncode == 0, done.stderr
    return folder


def test_a_strangers_rule_gets_an_entry_even_when_its_odds_must_be_simulated(site):
    page = html(site, "simulated")
    for part in (
        "<em>explode</em>",
        "&lt;shout&gt;",
        "Needs:",
        "Example.",
        "the tag “loud”",
        "simulated games",
    ):
        assert part in page
    assert "<b>bang" not in page


def test_python_is_folded_away_from_the_players(site):
    for_players, _, folded = html(site, "simulated").partition("<details>")
    assert "Example." in for_players
    for part in ("boom.Boom", "after_throw", "snippet"):
        assert part in folded.partition("</details>")[0]
        assert part not in for_players


@pytest.mark.parametrize("suffix", ENTRIES)
def test_a_docstring_is_part_of_its_page(site, suffix):
    for part in (
        "<strong>Sixes</strong>",
        "<strong>after</strong>",
        "Loudly",
        "footnote-reference",
    ):
        assert part in html(site, f"noted-{suffix}")


def test_an_entry_lists_per_call_options_deeds_and_reports(site):
    text = re.sub("<[^>]*>", "", html(site, "declared"))
    for part in ("with one roll:\n\npush", "do rest", "Reports: eased", "Shows: stress"):
        assert part in text
    assert "Settings for the table" not in text


def test_a_google_style_docstring_is_converted_when_napoleon_is_on(site):
    assert re.search(r'class="admonition note".*Stand well back', html(site, "google"), re.S)


def test_a_per_roll_option_is_set_so_that_the_odds_differ(site):
    text = re.sub("<[^>]*>", "", html(site, "per-roll"))
    assert "with thorns 1" in text
    assert "12.5%" in text  # One die is a Victory on a 6, if the thorn is under 7: 1/6 × 6/8.


def test_an_entry_can_ask_its_own_question(site):
    assert "“fell” comes around go 6." in html(site, "asked")  # One die drops on a 1.
    assert "Try the tower" in html(site, "asked")


def test_a_rule_under_which_no_pull_fails_still_gets_its_entry(site):
    assert "Pulls until the first failure: there are no odds." in html(site, "safe")


def test_no_table_is_printed_whose_columns_would_be_alike(site):
    assert "the same without this rule" in html(site, "alike")
    assert "<table" not in html(site, "alike")


def test_an_epub_has_no_playground_and_no_link_to_one(tmp_path):
    page = ".. tenterhooks-rule:: criticals\n   :no-odds:\n\n.. tenterhooks-playground::"
    build(tmp_path, {"page.rst": page}, "epub")
    text = (tmp_path / "out" / "page.xhtml").read_text("utf-8")
    assert "only in the web version" in text
    assert not any(it in text for it in ("Try it", "th-playground", "main.js"))
    assert not (tmp_path / "out" / "_static" / "tenterhooks").exists()


def test_a_site_with_no_playground_has_no_link_to_one(site):
    assert "Try it" not in html(site, "simulated")
    assert not (site / "out" / "_static" / "tenterhooks").exists()


@pytest.mark.slow
def test_the_text_builder_and_gettext_get_the_whole_entry(site):
    for builder in ("text", "gettext"):
        done = build(site, {}, builder)
        assert done.returncode == 0, done.stderr
    assert re.search(r"\| 4 dice at Cut 2 +\| 0%", (site / "out/simulated.txt").read_text("utf-8"))
    messages = (site / "out" / "simulated.pot").read_text("utf-8")
    for text in ("Settings for the table:", "Without it", "What it does to the odds"):
        assert f'msgid "{text}"' in messages
    assert "What to <shout>." in messages


def test_a_page_is_rebuilt_when_a_module_that_its_rule_imports_changes(tmp_path):
    rule = "from words import WORD\n" + RULE.replace('"<b>bang</b>"', "WORD")
    files = {"boom.py": rule, "page.rst": ENTRIES["rst"].format("boom")}
    for word in ("crash", "wallop"):
        assert build(tmp_path, files | {"words.py": f"WORD = {word!r}"}).returncode == 0
        assert word in html(tmp_path, "page")
        files = {}


@pytest.mark.slow
def test_a_fault_fails_every_build_until_it_is_mended(tmp_path):
    faults = {
        "markup": (RULE.replace("*explode*", "*explode"), "docstring of markup:Boom.*emphasis"),
        "syntax": (RULE + "def (", "cannot be imported: SyntaxError"),
    }
    pages = {f"{it}-{end}.{end}": ENTRIES[end].format(it) for it in faults for end in ENTRIES}
    broken = {f"{name}.py": rule for name, (rule, _) in faults.items()}
    unknown = ".. tenterhooks-rule:: reseeed\n\n.. tenterhooks-rule:: twists\n   :until: twits"
    for files in (broken | pages | {"unknown.rst": unknown}, {}):
        done = build(tmp_path, files)
        assert (done.returncode, "Traceback" in done.stderr) == (1, False)
        assert re.search(r'unknown.rst:4.*Did you mean "reseed"', done.stderr)
        assert re.search(r'unknown.rst:6.*Did you mean "twist"', done.stderr)
        for page in pages:
            assert re.search(f"{page}.*{faults[page.partition('-')[0]][1]}", done.stderr)
    done = build(tmp_path, dict.fromkeys(broken, RULE) | {"unknown.rst": ""})
    assert done.returncode == 0, done.stderr
    assert all("<em>explode</em>" in html(tmp_path, page.partition(".")[0]) for page in pages)
