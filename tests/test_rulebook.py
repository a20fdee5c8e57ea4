"""The rulebook is complete, and anyone can use its directive."""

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


def test_every_public_name_and_event_kind_is_documented():
    assert found(r"(?:::|   ) (\w+)", "api.md") >= set(th.__all__)
    assert found(r"\| `([a-z-]+)` \|", "formats.md") >= set(KINDS)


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
    def build(page):
        (tmp_path / "boom.py").write_text(RULE)
        (tmp_path / "conf.py").write_text('extensions = ["tenterhooks"]')
        (tmp_path / "index.rst").write_text(f"Rules\n=====\n\n{page}\n")
        done = run("sphinx-build -q -n -W . out", cwd=tmp_path, site=tmp_path, check=False)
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
