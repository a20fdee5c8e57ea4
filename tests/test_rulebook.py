"""The rulebook is complete, and anyone can use its directive."""

import inspect
import re
from importlib.metadata import distribution

import pytest

import tenterhooks as th
import tenterhooks_rules
from shell import ROOT, run
from tenterhooks import hookspecs
from tenterhooks._core.events import KINDS


def found(pattern, pages):
    text = "\n".join(page.read_text("utf-8") for page in (ROOT / "docs").glob(pages))
    return set(re.findall(pattern, text))


def test_every_bundled_rule_has_an_entry_point_an_entry_an_example_and_a_source():
    points = distribution("tenterhooks").entry_points.select(group="tenterhooks")
    assert {point.attr for point in points} == set(tenterhooks_rules.__all__)
    assert found(r"\{tenterhooks-rule\} (\S+)\n\n```python", "rulebook/*.md") == points.names
    assert all(":Source:" in point.load().__doc__ for point in points)


def test_every_hook_has_an_entry():
    specs = {name for name, thing in vars(hookspecs).items() if hasattr(thing, "tenterhooks_spec")}
    assert found(r"autofunction:: (\w+)", "hooks.md") == specs == set(hookspecs.__all__)
    listed = found(r"\| `(\w+\(.*\))` \|", "hooks.md")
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
        while game.roll_die(self.sides) == self.sides:
            game.tag("loud")
'''


@pytest.fixture
def build(tmp_path):
    def build(page=None, rule=RULE, suffix="rst"):
        """With no page, it builds the last one again."""
        (tmp_path / "boom.py").write_text(rule)
        if page is not None:
            conf = 'extensions = ["tenterhooks", "myst_parser"]\ndefault_role = "strong"'
            (tmp_path / "conf.py").write_text(conf)
            (tmp_path / f"index.{suffix}").write_text(f"Rules\n=====\n\n{page}\n")
        done = run(
            "sphinx-build -q -n -W --keep-going . out",
            cwd=tmp_path,
            site=tmp_path,
            check=False,
            env={"PYTHONDONTWRITEBYTECODE": "1"},
        )
        return done, (tmp_path / "out" / "index.html").read_text("utf-8")

    return build


def test_a_strangers_rule_gets_an_entry_even_when_its_odds_must_be_simulated(build):
    done, page = build(".. tenterhooks-rule:: boom:Boom\n   :options: sides = 6\n\n   An example.")
    assert done.returncode == 0, done.stderr
    for part in (
        "<em>explode</em>",
        "&lt;shout&gt;",
        "Needs:",
        "An example.",
        "Tagged loud",
        "simulated",
    ):
        assert part in page
    assert "<b>bang" not in page


def test_an_unknown_rule_is_a_warning_at_its_line(build):
    done, _ = build(".. tenterhooks-rule:: reseeed")
    assert done.returncode != 0
    assert re.search(r'index.rst:4.*Did you mean "reseed"', done.stderr)


ENTRIES = {
    "rst": ".. tenterhooks-rule:: boom:Boom\n   :options: sides = 6\n   :no-odds:\n\n`after`",
    "md": "```{tenterhooks-rule} boom:Boom\n:options: sides = 6\n:no-odds:\n```\n**after**",
}


@pytest.mark.parametrize("suffix", ENTRIES)
def test_a_docstring_is_part_of_its_page(build, suffix):
    text = "`Sixes` explode. [#]_\n\n    .. [#] Loudly.\n    "
    done, page = build(ENTRIES[suffix], RULE.replace("Sixes *explode*.", text), suffix)
    assert done.returncode == 0, done.stderr
    for part in (
        "<strong>Sixes</strong>",
        "<strong>after</strong>",
        "Loudly",
        "footnote-reference",
    ):
        assert part in page


@pytest.mark.parametrize("suffix", ENTRIES)
@pytest.mark.parametrize(
    ("broken", "warning"),
    [
        (RULE.replace("*explode*", "*explode"), "docstring of boom:Boom.*emphasis"),
        (RULE + "def (", "cannot be imported: SyntaxError"),
    ],
    ids=["markup", "syntax"],
)
def test_a_fault_fails_every_build_until_it_is_mended(build, suffix, broken, warning):
    for page in (ENTRIES[suffix], None):
        done, _ = build(page, broken, suffix)
        assert (done.returncode, "Traceback" in done.stderr) == (1, False)
        assert re.search(warning, done.stderr)
    done, page = build()
    assert (done.returncode, "<em>explode</em>" in page) == (0, True)


def test_an_entry_lists_per_call_options_deeds_and_reports(build):
    rule = (
        (ROOT / "docs" / "examples" / "stress.py")
        .read_text("utf-8")
        .replace('needs="stress"', "needs=()")
    )
    entries = [f".. tenterhooks-rule:: boom:{name}\n   :no-odds:\n" for name in ("Push", "Rest")]
    _, page = build("\n".join(entries), rule)
    text = re.sub("<[^>]*>", "", page)
    for part in ("may be set for one roll", "Deeds: rest", "Reports: eased"):
        assert part in text
