"""Rules files, and the packages that rules come from."""

import importlib
import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tenterhooks as th
from mutation import mutated
from support import examples
from tenterhooks import testing
from tenterhooks_rules import AceRedraw, Reseed, ZeroDiceFail

TEXT = """\
fail_on = 3  # Zoë's table
[rules.ace-redraw]
multiple = true
[rules.reseed]
[rules.zero-dice-fail]
"""
MEANT = th.Rules(AceRedraw(multiple=True), Reseed(), ZeroDiceFail(), fail_on=3)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "house.toml"

    def read(data):
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return th.Rules.from_file(path)

    return read


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_alike_however_it_was_saved(read, encoding, newline):
    assert read(TEXT.replace("\n", newline).encode(encoding)) == MEANT


@pytest.mark.parametrize("spelling", ["Ace_Redraw", "ACE-REDRAW", "AceRedraw", '"ace redraw"'])
def test_names_read_alike_however_they_are_spelt(read, spelling):
    text = TEXT.replace("ace-redraw", spelling).replace("fail_on", "Fail-On")
    assert read(text.replace("multiple", "Multiple")) == MEANT


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[rules.reseeed]", 'No rule is called "reseeed". Did you mean "reseed"?'),
        ("[rules.reseed]\nevry = 2", 'no option "evry". Did you mean "every"?'),
        ("[rules.reseed]\nevery = 2.5", '"every" of "reseed" must be a whole number, not 2.5'),
        ('[rules.ace-redraw]\nmultiple = "no"', "true or false"),
        ("[rules.reseed]\n\nevery 2", 'line 3: "every 2"'),
        ('fail_on = "3', "line 1"),
        ("[rules.reseed]\nfail_on = 3", "Put fail_on at the top"),
        ("# nothing yet", "It is empty"),
        ("[reseed]", "[rules.reseed]"),
        ('rules = ["reseed"]', "[rules.reseed]"),
        ("[rules]\nreseed = false", "must be a table"),
        ("[rules.reseed]\n[rules.Reseed]", "listed twice"),
        ("fail_on = 3\nfail-on = 4", "given twice"),
        ("[rules.ace-reshuffle]", 'needs "ace-redraw"'),
        pytest.param("x = " + "[" * 5_000, "too deeply", id="deep"),
        pytest.param("a." * 49_000 + "a = 1", "at most 32 parts", id="dotted"),
        pytest.param("[" + '"=".' * 9_000 + "a]", "at most 32 parts", id="quoted parts"),
        pytest.param("#" * 100_001, "at most 100,000 bytes", id="large"),
        ('x = "Zoë"'.encode("cp1252"), "Line 1 is not UTF-8"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(read, text, message):
    with pytest.raises(th.RulesError, match=r"house\.toml: ") as caught:
        read(text)
    assert message in str(caught.value)


def test_no_break_spaces_from_a_web_page_are_spaces_except_in_quotes(read):
    assert read(TEXT.replace(" ", "\xa0")) == MEANT
    with pytest.raises(th.RulesError, match=r"a\\xa0b"):
        read('fail_on = "a\xa0b"')


def test_a_comment_may_hold_anything(read):
    comments = "# " + "." * 70 + "\n# Ann's '''house rules\n"
    assert read(comments + TEXT.replace(" ", "\xa0")) == MEANT


def test_a_file_that_cannot_be_read_is_a_clear_error(tmp_path):
    for path in (tmp_path / "absent.toml", tmp_path, "a\0b"):
        with pytest.raises(th.RulesError, match="Cannot be read"):
            th.Rules.from_file(path)
    with pytest.raises(th.InputTypeError):
        th.Rules.from_file(0)


@given(testing.rule_sets())
def test_rules_survive_to_dict_and_json(rules):
    assert th.Rules.from_dict(json.loads(json.dumps(rules.to_dict()))) == rules


def works_or_is_refused(make_rules):
    try:
        rules = make_rules()
    except th.RulesError:
        return True
    return th.Table(rules).pull().number == 1


@examples(200)
@given(mutated(MEANT.to_dict()))
def test_any_mutated_mapping_is_working_rules_or_a_clear_error(data):
    assert works_or_is_refused(lambda: th.Rules.from_dict(data))


@examples(300)
@given(
    st.integers(0, len(TEXT)),
    st.integers(0, 9),
    st.binary(max_size=4) | st.text("[]=.\"'\n0-e").map(str.encode),
)
def test_any_mutated_file_is_working_rules_or_a_clear_error(read, start, length, junk):
    data = TEXT.encode()
    assert works_or_is_refused(lambda: read(data[:start] + junk + data[start + length :]))


@pytest.fixture
def package(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)

    def package(name, entry_point, code):
        info = tmp_path / f"{name}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[tenterhooks]\n{entry_point} = {name}:Rule\n")
        (tmp_path / f"{name}.py").write_text(code)
        monkeypatch.delitem(sys.modules, name, raising=False)

    return package


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import no_such_module", "cannot be imported: ModuleNotFoundError"),
        ("raise SystemExit(1)", "cannot be imported: SystemExit"),
        ("class Rule: pass", "not an @th.rule class"),
        ("from tenterhooks_rules import Reseed as Rule", 'a rule called "reseed"'),
    ],
)
def test_a_broken_package_harms_only_those_who_ask_for_it(package, code, message):
    package("shoddy", "shoddy-rule", code)
    assert th.Rules.from_dict(MEANT.to_dict()) == MEANT
    assert "shoddy" not in sys.modules
    with pytest.raises(th.RulesError, match=f"shoddy 1.0.*{message}"):
        th.Rules.from_dict({"rules": {"shoddy-rule": {}}})


def test_two_packages_that_claim_one_name_are_both_named(package):
    package("rival", "reseed", "")
    with pytest.raises(th.RulesError, match=r'"reseed" is claimed by rival 1\.0 and tenterhooks'):
        th.Rules.from_dict({"rules": {"reseed": {}}})


@pytest.mark.parametrize("junk", [b"[console_scripts]\nno equals sign\n", b"\xff\xfe\0"])
def test_an_unrelated_package_with_broken_metadata_harms_nobody(junk, tmp_path, monkeypatch):
    (tmp_path / "odd-1.0.dist-info").mkdir()
    (tmp_path / "odd-1.0.dist-info" / "entry_points.txt").write_bytes(junk)
    monkeypatch.syspath_prepend(tmp_path)
    assert th.Rules.from_dict({"rules": {"reseed": {}}}).order == ("reseed",)


def test_the_catalogue_is_plain_data_and_lists_what_is_broken(package):
    package("shoddy", "broken", "import no_such_module")
    entries = {entry["name"]: entry for entry in json.loads(json.dumps(th.catalogue()))}
    assert "cannot be imported" in entries["broken"]["error"]
    assert (entries["ace-reshuffle"]["needs"], entries["sacrifice"]["deeds"]) == (
        ["ace-redraw"],
        ["sacrifice"],
    )
    aces = entries["ace-redraw"]["options"][2]
    assert aces | {"doc": ""} == {"name": "aces", "type": "int | None", "required": False} | {
        "default": None,
        "at_least": 0,
        "at_most": 8,
        "choices": None,
        "per": None,
        "doc": "",
    }


def test_a_name_that_a_bundled_rule_has_too_is_an_error_unless_the_class_is_known(package):
    package(
        "mine", "sacrifice", 'import tenterhooks as th\n@th.rule("sacrifice")\nclass Rule: pass'
    )
    data = {"rules": {"sacrifice": {}}}
    with pytest.raises(th.RulesError, match=r"claimed by mine .* and tenterhooks"):
        th.Rules.from_dict(data)
    mine = importlib.import_module("mine").Rule
    assert th.Rules.from_dict(data, known=[mine]) == th.Rules(mine())


def test_a_file_that_lists_no_rules_means_the_standard_ones(read):
    assert read("fail_on = 3") == th.Rules(AceRedraw(), ZeroDiceFail(), fail_on=3)
    assert read("fail_on = 3\n[rules]") == th.Rules(fail_on=3)


def test_a_file_can_set_an_option_to_none(tmp_path):
    @th.rule("house")
    class House:
        cap: int | None = 3
        word: str | None = "x"

    def read(options):
        (path := tmp_path / "house.toml").write_text(f"[rules.house]\n{options}")
        return th.Rules.from_file(path, known=[House])

    assert read("cap = {}\nword = {}") == th.Rules(House(cap=None, word=None))
    assert read('cap = "none"\nword = "none"') == th.Rules(House(cap=None, word="none"))
