"""The package as it is shipped, and the example rules as the separate packages that they are."""

import ast
import importlib.metadata
import json
import re
import shutil
import zipapp
import zipfile
from pathlib import Path

import attr
import attrs
import pluggy
import pytest

import tenterhooks as th
import tenterhooks_rules
from shell import EXAMPLES, ROOT, install, python, run

TOP_LEVEL = ["CHANGELOG.md", "README.md", "docs", "plugins", "pyproject.toml", "src", "tests"]

WORKS = """
import os, tenterhooks as th, tenterhooks_rules
assert all(module.__file__.startswith(os.getcwd()) for module in (th, tenterhooks_rules))
table = th.Table(th.Rules.from_dict({"rules": {"ace-redraw": {}, "reseed": {}}}))
print(th.pull_odds(1, table=th.Table.from_json(table.to_json())).failure[1])
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    python("-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return folder


def git_url(folder):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    shutil.copytree(
        ROOT, folder, ignore=shutil.ignore_patterns(".*", "_build", "__pycache__", "node_modules")
    )
    identity = "-c user.name=test -c user.email=test@example.org -c commit.gpgsign=false"
    run(f"git init -q && git add . && git {identity} commit -qm copy", cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize(
    "source", ["*.whl", *(pytest.param(it, marks=pytest.mark.slow) for it in ("*.tar.gz", "git"))]
)
def test_it_runs_when_installed_outside_the_checkout(source, built, tmp_path):
    site = tmp_path / "site"
    install(site, git_url(tmp_path / "clone") if source == "git" else next(built.glob(source)))
    assert python("-c", WORKS, cwd=site, site=site).stdout == "1/16\n"

    example = re.search("```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1]
    (tmp_path / "example.txt").write_text(example, "utf-8")
    python("-m", "doctest", "example.txt", cwd=tmp_path, site=site)

    docs = tmp_path / "docs"
    docs.mkdir()
    (docs / "conf.py").write_text('extensions = ["tenterhooks"]')
    (docs / "index.rst").write_text("Play\n====\n\n.. tenterhooks-playground::\n")
    python("-m", "sphinx", "-q", "-W", docs, docs / "out", cwd=tmp_path, site=site)
    scripts = docs / "out" / "_static" / "tenterhooks"
    assert {"main.js", "worker.js", "playground.css"} <= {it.name for it in scripts.iterdir()}
    with zipfile.ZipFile(scripts / "packages.zip") as bundle:
        assert {"tenterhooks/_playground/bridge.py", "pluggy/__init__.py"} <= set(bundle.namelist())


def test_one_typed_wheel_holds_both_packages_and_needs_only_attrs_and_pluggy(built):
    with zipfile.ZipFile(next(built.glob("*.whl"))) as wheel:
        names = wheel.namelist()
        metadata = wheel.read(next(name for name in names if name.endswith("METADATA"))).decode()
    assert {"tenterhooks/py.typed", "tenterhooks_rules/py.typed"} <= set(names)
    assert re.findall(r"^Requires-Dist: (\w+)[^;\n]*$", metadata, re.M) == ["attrs", "pluggy"]


def test_the_top_level_holds_nothing_else():
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    tracked = {path.split("/")[0] for path in run("git ls-files", cwd=ROOT).stdout.splitlines()}
    assert sorted(name for name in tracked if not name.startswith(".")) == TOP_LEVEL


def test_playing_imports_neither_the_odds_nor_an_extra():
    code = "import sys, tenterhooks as th; th.roll(1); print(*sys.modules)"
    loaded = set(python("-c", code).stdout.split())
    assert not loaded & {"tenterhooks._odds", "hypothesis", "matplotlib", "sphinx"}


def test_the_example_rules_install_and_load_by_entry_point(tmp_path):
    install(tmp_path, EXAMPLES / "jokers", EXAMPLES / "dark_dice")
    command = "tenterhooks odds {} --json --rule jokers --rule dark-dice"
    (pulls,) = json.loads(run(command.format("--pulls 1"), site=tmp_path).stdout)
    (rolls,) = json.loads(run(command.format("--dice 1 --cut 0"), site=tmp_path).stdout)
    assert pulls["pulls"][0]["failure"] == pytest.approx(2 / 50 + 12 / 50 * 14 / 50)
    assert rolls["rolls"][0]["disaster"] == 2**-10
    assert "jokers" not in run("tenterhooks play", site=tmp_path, input="").stdout


def test_the_scene_plays_pulls_and_rolls_under_the_four_main_rules():
    scene = python(EXAMPLES / "scene.py", env={"PYTHONIOENCODING": "cp1252"}).stdout
    for sign in ("spends", "(ace-reshuffle)", "(reseed)", "(zero-dice-fail)", "at Cut 2"):
        assert sign in scene


@pytest.mark.parametrize(
    "path", sorted((ROOT / "plugins").glob("*/*.py")), ids=lambda path: path.stem
)
def test_a_bundled_rule_uses_public_names_only(path):
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    imported = {
        alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names
    }
    assert imported <= {"tenterhooks"}
    assert all(node.level == 1 for node in nodes if isinstance(node, ast.ImportFrom))
    for node in nodes:
        if isinstance(node, ast.Attribute):
            assert not re.match("_[a-z]", node.attr)
            assert getattr(node.value, "id", "") != "th" or node.attr in th.__all__


@pytest.mark.parametrize("layer", ["_core", "_odds"])
def test_the_core_and_the_odds_know_no_rule_by_name(layer):
    classes = [getattr(tenterhooks_rules, name) for name in tenterhooks_rules.__all__]
    names = [name for cls in classes for name in (cls.__name__, cls.__tenterhooks__.name)]
    for path in (ROOT / "src" / "tenterhooks" / layer).rglob("*.py"):
        assert not re.findall("|".join(names), path.read_text("utf-8")), path


@pytest.mark.slow
def test_a_type_checker_passes_right_uses_and_catches_every_planted_mistake(tmp_path):
    program = shutil.copy(ROOT / "tests" / "typed_program.py", tmp_path)
    lines = enumerate(Path(program).read_text("utf-8").splitlines(), 1)
    planted = {number for number, line in lines if line.endswith("# wrong")}
    report = python("-m", "mypy", "--strict", program, cwd=tmp_path, check=False).stdout
    assert set(map(int, re.findall(r"typed_program.py:(\d+): error", report))) == planted
    assert len(planted) == 19
    assert python(program).stdout == "Victory\n"


@pytest.mark.slow
def test_it_runs_from_a_zipapp_with_no_metadata(tmp_path):
    app = tmp_path / "app"
    for package in (th, tenterhooks_rules, attr, attrs, pluggy):
        shutil.copytree(package.__path__[0], app / package.__name__)
    zipapp.create_archive(app, tmp_path / "app.pyz", main="tenterhooks._cli.main:main")
    (tmp_path / "game.json").write_text(th.Table().to_json())

    def command(words):
        return python("-S", "app.pyz", *words.split(), cwd=tmp_path, input="pull drew 9s").stdout

    assert command("--version") == f"tenterhooks {th.__version__}\n"
    assert "pulls 9♠: success" in command("play --save game.json")
    assert "reseed  (tenterhooks" in command("rules")


def test_the_version_is_the_packages():
    assert th.__version__ == importlib.metadata.version("tenterhooks")
