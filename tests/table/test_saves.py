"""Saves: whole when sound, and refused with a cause when not."""

import contextlib
import hashlib
import json
import sys
from operator import setitem

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tenterhooks as th
from dice_tower import DiceTower
from heart import Heart
from mutation import mutated
from stress import Push, Rest, Stress
from support import DATA, VICTORY, examples, house, spelt, table_of
from tenterhooks import testing
from tenterhooks._table.save import text as save_text
from tenterhooks_dark_dice import DarkDice
from tenterhooks_jokers import Jokers
from tenterhooks_rules import AceRedraw, Elimination, Reseed, Restack, WildseaZeroDice
from thorns import Thorns

RULES = th.Rules(AceRedraw(personal=True), Restack(), WildseaZeroDice(), DarkDice())
FORMAT_1_RULES = th.Rules(WildseaZeroDice(), DarkDice(), Jokers(), house())
FORMAT_2_RULES = th.Rules.standard().plus(
    Stress(), Push(), Rest(), Thorns(), DarkDice(), Elimination()
)


def a_game(*, waits_on_roll=False):
    table = th.Table(RULES, players=["Ann", "Bo"], seed=1)
    table.pull(drew="2s")
    table.stand()
    table.roll(0, player="Bo")
    table.choose("dark-dice")
    if not waits_on_roll:
        table.stand()
        table.pull(drew="2s")
    return table


def play_on(table):
    results = []
    for turn in range(12):
        with contextlib.suppress(th.NoDiceError):
            waiting = table.pending
            if waiting:
                results.append(table.choose(waiting.offers[0]))
            else:
                results.append(table.pull() if turn % 3 else table.roll(turn % 4, cut=1))
    return results


def as_if_never_undone(table):
    """A copy that does not know whose luck has been seen, and so gives it to anyone."""
    save = json.loads(table.to_json()) | {"undone": [], "salt": ""}
    del save["checksum"]
    return th.Table.from_json(json.dumps(save), rules=table.rules)


def undone_and_played_on(table):
    """From the present and from each undo step. Release 0.1.0 made the record with this."""
    games = []
    with contextlib.suppress(th.IllegalActionError):
        while True:
            results = [result.to_dict() for result in play_on(as_if_never_undone(table))]
            told = json.dumps(
                [[result["events"], result["offers"]] for result in results], sort_keys=True
            )
            games.append(hashlib.sha256(told.encode()).hexdigest()[:16])
            table.undo()
    return games


@given(testing.tables() | testing.tables(DarkDice()))
def test_saving_at_any_moment_changes_nothing(table):
    loaded = th.Table.from_json(table.to_json(), rules=table.rules)
    assert loaded.history == table.history
    assert play_on(loaded) == play_on(table)
    assert loaded.to_json() == table.to_json()


def test_a_waiting_roll_keeps_what_offers_and_fresh_dice_made_of_it():
    def offers(roll):
        return [th.Offer("Win", name="win", becomes=VICTORY), th.Offer("Wait", name="wait")]

    table = table_of(WildseaZeroDice(), house(offer_on_roll=offers))
    table.roll(0, rolled=[6])
    seen = []
    for choice in ("wait", "win", "wait"):
        table = th.Table.from_json(table.to_json(), rules=table.rules)
        seen.append(str(table.choose(choice).provisional.outcome))
    assert seen == ["Struggle", "Victory", "Victory"]


def test_a_save_of_format_1_opens_whole():
    save = (DATA / "save_format_1.json").read_text("ascii")
    table, kept = th.Table.from_json(save), json.loads(save)
    assert table.players == tuple(kept["now"]["players"])
    assert {name: spelt(pile) for name, pile in table.piles.items() if pile} == kept["now"]["piles"]
    for result, old in zip(table.history, kept["history"], strict=True):
        assert result.to_dict().items() >= old.items()
    assert table.memory("restack") == {"failures": 1}
    went_on = table.choose(kept["now"]["pending"]["offers"][0]["id"])
    assert (str(went_on.card), went_on.player) == ("A♣", "Zoë")
    for _ in range(20):
        table.undo()
    assert table.players == tuple(kept["undo"][1]["players"])


def test_a_save_of_format_1_with_a_waiting_roll_and_every_kind_of_memory_opens_whole():
    table = th.Table.from_json(
        (DATA / "save_format_1_roll.json").read_bytes(), rules=FORMAT_1_RULES
    )
    kept = table.memory("house", player="Ann")["all"]
    assert repr(kept) == repr(
        [
            1,
            True,
            0.5,
            None,
            ("x",),
            {"k": th.Card.parse("Qh")},
            th.Rank.ACE,
            th.Suit.CLUBS,
            VICTORY,
        ]
    )
    assert (table.history_limit, spelt(table.pending.kept)) == (5, ["2", "6(dark d6)"])
    assert "red joker" in table.piles["out-of-play"]
    assert table.choose("dark-dice", rolled=[6, 6, 6]).provisional.outcome is th.Outcome.STRUGGLE


@pytest.mark.parametrize("name", ["save_format_1.json", "save_format_1_roll.json"])
def test_a_save_of_format_1_plays_on_and_undoes_as_it_did(name):
    rules = None if name == "save_format_1.json" else FORMAT_1_RULES
    table = th.Table.from_json((DATA / name).read_bytes(), rules=rules)
    table = th.Table.from_json(table.to_json(), rules=rules)
    recorded = json.loads((DATA / "save_format_1_played_on.json").read_text("ascii"))[name]
    assert undone_and_played_on(table) == recorded


def test_a_save_of_format_2_opens_whole():
    table = th.Table.from_json((DATA / "save_format_2.json").read_bytes(), rules=FORMAT_2_RULES)
    assert [(it.kind, it.player, it.note) for it in table.log] == [
        ("pull", "Cy", None),
        ("deed", None, None),
        ("deed", None, "act two"),
        ("roll", "Zoë", "up the mast"),
        ("deed", "Zoë", None),
        ("deed", None, None),
    ]
    assert (str(table.history[0].card), table.players) == ("red joker", ("Ann", "Zoë"))
    assert (table.log[3].options, spelt(table.log[3].aside)) == ({"thorns": 1}, ["8(thorn d8)"])
    assert table.log[4].reports == {"eased": 1}
    assert (table.pending.options, table.pending.pool.skill) == ({"push": True, "thorns": 1}, 2)
    roll = table.choose("dark-dice", rolled=[6, 6, 6, 6]).provisional
    assert (str(roll.outcome), table.memory("stress", player="Ann")) == ("Struggle", {"stress": 2})
    for _ in range(7):
        table.undo()
    assert (table.can_undo, "9s" in table.deck) == (False, True)


def test_a_save_of_format_3_opens_whole():
    save = (DATA / "save_format_3.json").read_bytes()
    table = th.Table.from_json(save, known=[DiceTower, Heart])
    pull, deed, roll = table.log
    assert (pull.player, str(pull.card), pull.success) == ("Bo", "2♠", False)
    assert (deed.player, deed.note, table.memory("dice-tower")) == ("Zoë", "careful", {"left": 2})
    assert "announced" in [event.kind for event in deed.events]
    assert (spelt(roll.kept), spelt(roll.removed)) == (["8(d10)"], ["10(d10)"])
    assert (table.players, str(table.pending.card)) == (("Ann", "Zoë"), "3♥")
    assert table.choose("ace-redraw", drew="9s").success
    assert len(table.piles["aces"]) == 4
    assert not th.respond(table, "join", by="Bo").ok  # The save remembers that Bo is out.
    for _ in range(6):
        table.undo()
    assert (table.can_undo, table.players) == (False, ("Ann", "Bo", "Zoë"))


@pytest.mark.parametrize(
    "stored",
    [
        lambda save: save.encode(),
        lambda save: save.encode("utf-16"),
        lambda save: save.encode("utf-8-sig"),
        lambda save: "\ufeff" + save + "\r\n",
        lambda save: json.dumps(
            dict(reversed(json.loads(save).items())), indent=2, ensure_ascii=False
        ),
    ],
)
def test_a_save_opens_however_it_was_stored(stored):
    save = a_game().to_json()
    assert th.Table.from_json(stored(save), rules=RULES).to_json() == save


def test_a_save_cut_short_is_refused():
    save = a_game().to_json()
    for length in range(0, len(save), 97):
        with pytest.raises(th.SaveError, match="cut short"):
            th.Table.from_json(save[:length], rules=RULES)


DAMAGE = {
    "now.piles: 2♠ is there twice": lambda save: save["now"]["piles"]["deck"].append("2♠"),
    "now.piles: 2♠ is missing": lambda save: save["now"]["piles"]["deck"].remove("2♠"),
    r"undo\[0\].piles.deck\[0\]": lambda save: save["undo"][0].update(piles={"deck": ["1♠"]}),
    'No player is called "Zed"': lambda save: save["now"]["piles"].update({"aces:Zed": []}),
    "format 6, newer": lambda save: save.update(format=6),
    "too low": lambda save: save.update(format=3),
    '"format" is "1"': lambda save: save.update(format="1"),
    '"seed" is missing': lambda save: save.pop("seed"),
    'no such field as "extra"': lambda save: save.update(extra=1),
    "now.pulls.*whole number": lambda save: save["now"].update(pulls="many"),
    "now.players.*control": lambda save: save["now"].update(players=["Ann", "Bo\n"]),
    "not the next one": lambda save: save["now"]["pending"].update(number=9),
    "should wait": lambda save: save["now"]["pending"].update(offers=[]),
    r"history\[0\].events\[0\].*x": lambda save: setitem(save["history"][0]["events"][0], 0, "x"),
    "history does not match": lambda save: save.update(history=[]),
    "undo steps": lambda save: save["undo"][0].update(rolls=5),
    "could have remembered": lambda save: save["now"]["memory"][0].update(json='{"eval": "1"}'),
    "checksum": lambda save: save.update(seed="2"),
    "pre_pulls": lambda save: save["rules"]["rules"]["restack"].update(pre_pulls=-1),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_save_is_refused_with_its_cause(cause):
    save = json.loads(a_game().to_json())
    DAMAGE[cause](save)
    with pytest.raises(th.SaveError, match=cause):
        th.Table.from_json(json.dumps(save), rules=RULES)


@pytest.mark.parametrize(
    "text", ["[" * 100_000, "[]", "null", b"\xff\xfe\x00", '{"format":' + "9" * 5000 + "}"], ids=len
)
def test_what_is_no_save_at_all_is_refused(text):
    with pytest.raises(th.SaveError):
        th.Table.from_json(text)


def test_a_save_may_be_edited_on_purpose():
    save = json.loads(a_game().to_json())
    del save["checksum"]
    assert (
        th.Table.from_json(json.dumps(save | {"history_limit": 1}), rules=RULES).history_limit == 1
    )


def test_a_rule_that_is_not_installed_must_be_passed():
    with pytest.raises(th.SaveError, match=r'"house".*pass rules='):
        th.Table.from_json(table_of(house()).to_json())


@pytest.mark.parametrize(
    "other",
    [
        th.Rules(),
        th.Rules(Reseed(every=4)),
        th.Rules(Reseed(), fail_on=3),
        th.Rules(Reseed(), Restack()),
    ],
)
def test_rules_that_do_not_match_are_refused(other):
    with pytest.raises(th.SaveError, match="do not match"):
        th.Table.from_json(table_of(Reseed()).to_json(), rules=other)


def test_a_save_opens_after_its_rule_gains_an_option():
    @th.rule("house")
    class Upgraded:
        new: int = 3

    rules = th.Rules(Upgraded())
    assert th.Table.from_json(table_of(house()).to_json(), rules=rules).rules is rules


@pytest.mark.parametrize("name", ["this", "this:s", "antigravity"])
def test_loading_imports_nothing_that_the_save_names(name):
    save = json.loads(th.Table().to_json())
    save["rules"]["rules"][name] = {}
    with pytest.raises(th.SaveError, match="No rule is called"):
        th.Table.from_json(json.dumps(save))
    assert name.partition(":")[0] not in sys.modules


def test_a_save_too_large_to_open_is_not_written(monkeypatch):
    table = th.Table()
    for _ in range(100):
        table.roll(1)
    save = table.to_json()
    monkeypatch.setattr(save_text, "LARGEST_SAVE", len(save) - 1)
    with pytest.raises(th.SaveError, match="at most"):
        th.Table.from_json(save)
    with pytest.raises(th.SaveError, match="history_limit"):
        table.to_json()
    table.history_limit = 10
    assert len(th.Table.from_json(table.to_json()).history) == 10


SAVES = [json.loads(a_game(waits_on_roll=roll).to_json()) for roll in (False, True)]
KEPT = [
    (json.loads((DATA / name).read_bytes()), rules)
    for name, rules in [
        ("save_format_1.json", None),
        ("save_format_1_roll.json", FORMAT_1_RULES),
        ("save_format_2.json", FORMAT_2_RULES),
    ]
]


@examples(1000)
@given(st.sampled_from([*KEPT, *((save, RULES) for save in SAVES)]), st.data())
def test_any_mutated_save_is_a_working_table_or_a_clear_error(sound, data):
    save, rules = data.draw(mutated(sound[0])), sound[1]
    # Without its checksum, or that would catch everything and hide the other checks.
    save.pop("checksum", None)
    try:
        table = th.Table.from_json(json.dumps(save), rules=rules)
    except th.SaveError:
        return
    assert sum(map(len, table.piles.values())) == 52 + 2 * ("jokers" in table.rules)
    assert all(map(str, [*table.log, table.pending]))
    with contextlib.suppress(th.TenterhooksError):
        th.pull_odds(1, table=table)
    with contextlib.suppress(th.TenterhooksError):
        play_on(table)
    with contextlib.suppress(th.IllegalActionError):
        while True:
            table.undo()
    assert th.Table.from_json(table.to_json(), rules=rules).piles == table.piles


@given(st.sampled_from(SAVES).flatmap(mutated))
def test_with_its_checksum_no_mutated_save_opens(save):
    if "checksum" in save and json.dumps(save) not in map(json.dumps, SAVES):
        with pytest.raises(th.SaveError):
            th.Table.from_json(json.dumps(save), rules=RULES)
