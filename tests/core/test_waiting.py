"""A hook can ask, and a deed can pull and roll."""

import contextlib
import json
import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tenterhooks as th
from support import DATA, STRUGGLE, examples, faces, house, only, refused, spelt, table_of
from tenterhooks_rules import AceRedraw, DreadTask, Elimination, Reseed
from waiting_rules import CALLS, PLAYERS, waiting_rules

EITHER = ["left", "right"]


def deed(do, **declared):
    return house("deed", offer_deed=lambda: th.Offer("Do"), do_deed=do, **declared)


def reopened(table):
    return th.Table.from_json(table.to_json(), rules=table.rules)


def test_what_a_hook_did_before_it_asked_has_happened_once_and_nobody_can_stand():
    def cost(game, roll):
        game.remember("rolls", game.recall("rolls", 0) + 1)
        game.remember(
            "cost", game.ask("Which?", {"strain": "Take 1", "forget": "Forget"}, player="Bo")
        )

    table = table_of(house(after_roll=cost))
    roll = table.roll(1, player="Ann", rolled=[4])
    assert (roll.prompt, roll.provisional.outcome) == ("Which?", STRUGGLE)
    assert [(it.name, it.label, it.player) for it in roll.offers] == [
        ("strain", "Take 1", "Bo"),
        ("forget", "Forget", "Bo"),
    ]
    assert table.memory("house") == {"rolls": 1}
    for dodge in (
        table.stand,
        lambda: table.stand(by="Bo"),
        lambda: table.choose("strain", by="Ann"),
    ):
        with refused(table, th.IllegalActionError):
            dodge()
    roll = table.choose("forget", by="Bo")
    assert (roll.taken, roll.prompt, table.log) == (("forget",), None, (roll,))
    assert table.memory("house") == {"cost": "forget", "rolls": 1}
    assert str(roll) == "Ann rolls 1 die: [4]: Struggle. Bo chooses: Forget."


def test_one_answer_returns_at_once_and_a_roll_for_nobody_asks_the_host():
    def ask(game):
        game.ask(game.ask("Ready?", ["go"]), EITHER)

    table = table_of(house(before_roll=ask))
    roll = table.roll(2)
    assert (roll.prompt, roll.offers[0].player, roll.to_dict()["outcome"]) == ("go", th.HOST, None)
    with refused(table, match="for the host"):
        table.choose("left", by="Ann")
    assert faces(table.choose("left", rolled=[1, 2]).dice) == [1, 2]


@pytest.mark.parametrize("seed", range(8))
def test_a_task_of_three_pulls_draws_what_three_plain_pulls_would(seed):
    def to_the_end(table, result):
        while result.pending:
            result = table.choose(result.offers[0])

    rules = AceRedraw(), Reseed(every=2), DreadTask(pulls=3)
    plain, task = table_of(*rules, seed=seed), table_of(*rules, seed=seed)
    to_the_end(task, task.do("task", player="Bo"))
    for _ in task.history:
        to_the_end(plain, plain.pull("Bo"))
    assert (task.history, task.piles, task.next_player) == (plain.history, plain.piles, "Cy")
    assert [it.results for it in task.log] == [plain.history]
    assert task.roll(5) == plain.roll(5)


def test_a_deed_shows_the_offers_of_its_pull_whose_player_is_gone_before_it_goes_on():
    def do(game, player):
        game.make_pull()
        game.remember("left", list(game.players))
        game.remember("fell", True, player=player)
        game.ask("And now?", EITHER)

    table = table_of(AceRedraw(), Elimination(), deed(do))
    waiting = table.do("deed", drew="2s")
    assert (waiting.prompt, waiting.offers) == (None, waiting.results[0].offers)
    assert (bool(table.pending), table.pending, table.history) == (True, waiting, ())
    waiting = table.stand(by="Ann")
    assert (table.players, table.memory("deed")) == (
        ("Bo", "Cy", "Di"),
        {"left": ["Bo", "Cy", "Di"]},
    )
    assert (waiting.offers[0].player, table.history) == (th.HOST, waiting.results)


def test_real_cards_and_dice_are_typed_with_the_answer_that_leads_to_them():
    def do(game):
        game.ask("Go?", EITHER)
        game.make_pull()
        game.make_pull("Bo")
        game.report("die", game.roll_die())
        game.make_roll(2, cut=1)
        game.ask("Done?", EITHER)

    table = table_of(deed(do, reports="die"))
    for slip in ({"drew": "9s"}, {"rolled": [1]}):
        with refused(table, th.InputError):
            table.do("deed", **slip)
    table.do("deed")
    for cards, fault in (
        ("9s", "Too few cards"),
        (["9s", "9s"], "has already taken it"),
        (["5s", "6s", "7s"], "no more"),
    ):
        with refused(table, match=fault):
            table.choose("left", drew=cards)
    table.choose("left", drew=["9s", "8s"], rolled=[3, 6, 2])
    done = reopened(table).choose("right")
    first, second, roll = done.results
    assert (spelt([first.card, second.card]), faces(roll.dice)) == (["9♠", "8♠"], [2, 6])
    assert (done.reports, done.taken, second.player) == ({"die": 3}, ("left", "right"), "Bo")


def refuse_after_a_note(game):
    game.remember("noted", True)
    game.refuse("No.")


@pytest.mark.parametrize(
    ("other", "error"),
    [(house(before_pull=refuse_after_a_note), th.RefusedError), (only(""), th.IllegalActionError)],
)
def test_a_deed_may_catch_the_error_of_a_pull_which_then_leaves_no_trace(other, error):
    def do(game):
        try:
            game.make_pull()
        except error:
            game.tag("caught")

    table = table_of(other, deed(do, tags="caught"))
    assert dict(th.odds(th.total(lambda it: len(it.tags)), over="2x do deed", table=table)) == {
        2: 1
    }
    done = table.do("deed")
    assert (done.tags, done.results, table.to_dict()["pulls"]) == ({"caught"}, (), 0)
    assert all(not table.memory(rule) for rule in table.rules.order)


def test_a_deed_whose_first_pull_is_refused_is_refused_and_a_later_refusal_leaves_it_waiting():
    def do(game):
        game.remember("paid", True)
        game.make_pull()

    table = table_of(house(before_pull=refuse_after_a_note), deed(do), DreadTask())
    with refused(table, th.RefusedError, "^No.$"):
        table.do("deed")
    paid = th.at_end(lambda it: len(it.memory("deed")))
    assert dict(th.odds(paid, over="do deed; roll 1", table=table)) == {0: 1}
    with pytest.raises(th.OddsError, match="refused part of the way"):
        th.odds(paid, over="do task", table=table)
    table.do("task")
    with refused(table, th.RefusedError):
        table.choose("pull")
    assert not table.choose("stop").pending


def test_a_hook_cannot_get_past_a_wait_by_catching_it():
    def do(game):
        answer = "dodged"
        with contextlib.suppress(BaseException):
            answer = game.ask("Which?", EITHER)
        game.report(answer)

    table = table_of(deed(do, reports=[*EITHER, "dodged"]))
    reports = th.total(lambda it: 10 * it.reports["dodged"] + it.reports["left"])
    assert dict(th.odds(reports, over="do deed", table=table)) == {1: 1}
    assert table.do("deed").reports["dodged"] == 0
    assert table.choose("right").reports == {"dodged": 0, "left": 0, "right": 1}


def flee_if_interrupted(game, player):
    try:
        answer = game.ask("Which?", EITHER)
    except BaseException:
        answer = "right"
    game.report("seated", len(game.players))
    if answer == "right":
        game.unseat(player)


def refuse_if_interrupted(game):
    try:
        game.make_roll(1)
        game.ask("Which?", EITHER)
    except BaseException:
        game.refuse("No.")
    game.report("seated", len(game.players))


def fail_if_interrupted(game):
    with contextlib.suppress(BaseException):
        roll, _ = game.make_roll(1), game.ask("Which?", EITHER)
    game.report("seated", len(game.players) * roll.number)


@pytest.mark.parametrize("do", [flee_if_interrupted, refuse_if_interrupted, fail_if_interrupted])
def test_what_a_hook_does_after_catching_a_wait_counts_for_nothing(do):
    table = table_of(deed(do, reports="seated"), players=3)
    seated = th.total(lambda it: it.reports["seated"])
    assert dict(th.odds(seated, over="do deed", table=table)) == {3: 1}
    table.do("deed")
    assert dict(th.odds(seated, over=[], table=table)) == {3: 1}
    assert list(th.advise(seated, over=[], table=table).values()) == [3, 3]
    assert table.choose("left").reports == {"seated": 3}


@pytest.mark.parametrize("seed", range(8))
def test_odds_from_a_caught_wait_do_not_depend_on_the_card_to_come(seed):
    def check(game):
        with contextlib.suppress(BaseException):
            game.ask("Sure?", EITHER)

    table = table_of(house(before_pull=check), Elimination(), DreadTask(), seed=seed)
    table.do("task", options={"pulls": 1})
    table.choose("pull")
    odds = th.odds(th.at_end(lambda it: len(it.players)), over=[], table=table)
    assert odds[len(table.players) - 1] == Fraction(12, 52)


def test_a_deed_may_catch_a_pull_for_a_player_who_has_just_gone_out():
    def do(game):
        game.make_pull()
        try:
            game.make_pull()
        except th.IllegalActionError as error:
            game.announce(str(error))
            game.tag("cut-short")

    table = table_of(Elimination(), deed(do, tags="cut-short"))
    odds = th.odds(th.total(lambda it: len(it.tags)), over="do deed", table=table)
    assert odds[1] == Fraction(12, 52)
    assert '"Ann" is out.' in str(table.do("deed", drew="2s"))


def test_after_unseat_runs_once_the_player_has_left_and_may_take_out_another():
    def mourn(game, player):
        game.remember(player, list(game.players))
        if player == "Ann":
            game.unseat(game.ask("Who follows?", game.players, player="Di"))

    table = table_of(Elimination(), house(after_unseat=mourn))
    table.leave("Cy")
    table.pull("Ann", drew="2s")
    assert table.players == ("Bo", "Di")
    table.choose("Bo")
    assert table.memory("house") == {"Ann": ["Bo", "Di"], "Bo": ["Di"]}


def ask_for_ever(game):
    while True:
        game.ask("Again?", EITHER)


def pull_for_ever(game):
    while True:
        game.make_roll(1)


@pytest.mark.parametrize(
    ("rule", "fault"),
    [
        (house(offer_on_pull=lambda game: game.ask("?", EITHER)), "offer_on_pull is a question"),
        (house(after_pull=lambda game: game.ask("?", [])), "no answers"),
        (house(after_pull=lambda game: game.ask("?", {})), "no answers"),
        (house(after_pull=lambda game: game.ask("?", "ab")), "must be a list"),
        (house(after_pull=lambda game: game.ask("?", ["a", "a"])), 'Two answers are called "a"'),
        (house(after_pull=lambda game: game.ask("?", EITHER, player="Zed")), "No player"),
        (house(after_pull=lambda game: game.make_pull()), 'works only in "do_deed"'),
        (house(before_pull=lambda game: game.make_roll(1)), 'works only in "do_deed"'),
        (deed(lambda game: game.make_pull() and None), "neither true nor false"),
        (deed(pull_for_ever), "never stops"),
    ],
)
def test_a_rule_that_waits_wrongly_is_named_and_changes_nothing(rule, fault):
    table = table_of(rule)
    with refused(table, th.HookError, fault):
        table.play("do deed" if "deed" in table.rules else "pull")


def test_nobody_is_asked_at_set_up():
    with pytest.raises(th.HookError, match=r"set_up.*only in a pull, a roll or a deed"):
        table_of(house(set_up=lambda game: game.ask("?", EITHER)))


def test_refusing_after_an_answer_is_an_error_and_the_host_can_undo():
    table = table_of(house(before_pull=lambda game: game.refuse(game.ask("?", EITHER))))
    table.pull()
    with refused(table, th.HookError, "after someone has answered"):
        table.choose("left")
    table.undo()
    assert table.pending is None


def test_asking_for_ever_is_stopped_even_if_there_is_only_one_answer():
    def do(game):
        while game.ask("Again?", ["yes"]) == "yes":
            pass

    table = table_of(deed(do))
    with refused(table, th.HookError, "never stops in do_deed"):
        table.do("deed")


def test_a_deed_that_never_stops_asking_has_no_odds_and_can_always_be_undone():
    table = table_of(deed(ask_for_ever))
    with pytest.raises(th.OddsError, match=r'need an end.*"deed"'):
        th.odds(th.total(lambda it: 1), over="do deed", table=table)
    table.do("deed")
    for _ in range(299):
        table.choose("left")
    with refused(table, th.HookError, "never stops"):
        table.choose("left")
    table = reopened(table)
    for _ in range(21):
        table.undo()
    assert (table.pending, table.can_undo) == (None, False)


def test_a_policy_that_is_a_function_must_answer_a_prompt():
    asked = {"over": "do task", "rules": th.Rules(DreadTask()), "policy": lambda waiting: None}
    for ask in (th.odds, th.simulate):
        with pytest.raises(th.InputError, match='"Part 1 of 2" needs an answer'):
            ask(th.total(lambda it: 1), **asked)


def in_turn(*steps):
    def do_deed(game):
        for step in steps:
            step(game)

    return deed(do_deed)


def asking(prompt, answers=EITHER):
    return lambda game: game.ask(prompt, answers)


@pytest.mark.parametrize(
    "changed",
    [
        [asking("First?"), asking("Then?", ["up", "down"])],
        [asking("First?", ["up", "down"]), asking("Then?")],
        [asking("First?")],
        [asking("Kill the prisoner?"), asking("Then?")],
        [asking("First?"), asking("Burn the house?")],
        [asking("First?"), lambda game: game.make_roll(3), asking("Then?")],
        [asking("?"), lambda game: game.remember("new", 1), asking("?")],
    ],
)
def test_a_save_whose_rule_has_changed_what_it_asks_says_so_and_can_be_undone(changed):
    table = table_of(in_turn(asking("First?"), asking("Then?")))
    table.do("deed")
    table.choose("left")
    table = th.Table.from_json(table.to_json(), rules=th.Rules(in_turn(*changed)))
    assert table.pending.prompt == "Then?"
    for go_on in (lambda: table.choose("right"), lambda: th.pull_odds(1, table=table)):
        with refused(table, th.IllegalActionError, "has changed what it asks.*undo"):
            go_on()
    table.undo()
    table.undo()
    assert table.do("deed").pending


def test_a_changed_rule_cannot_rewrite_a_roll_that_has_stood():
    def rolling(cut):
        return th.Rules(in_turn(lambda game: game.make_roll(3, cut=cut), asking("Go on?")))

    table = th.Table(rolling(0))
    table.do("deed", rolled=[3, 5, 5])
    table = th.Table.from_json(table.to_json(), rules=rolling(2))
    with refused(table, th.IllegalActionError, "has changed"):
        table.choose("left")


def test_a_trace_does_not_repeat_what_happened_before_a_wait():
    lines = []
    table = th.Table(th.Rules(DreadTask(pulls=3), Reseed()).traced(lines.append))
    table.do("task")
    for card in ("9s", "8s", "7s"):
        table.choose("pull", drew=card)
    assert [line.partition("(")[0] for line in lines] == [
        "dread-task: offer_deed",
        *["reseed: after_pull"] * 3,
        "dread-task: do_deed",
    ]


def test_a_save_of_format_4_that_waits_inside_a_deed_opens_whole():
    table = th.Table.from_json((DATA / "save_format_4.json").read_bytes())
    conflict = table.pending
    assert (conflict.player, conflict.options, conflict.note) == (
        "Ann",
        {"against": "Zoë"},
        "the key",
    )
    assert [(it.player, str(it.card)) for it in conflict.results] == [("Ann", "9♠"), ("Zoë", "2♣")]
    assert table.stand(by="Zoë").tags == {"won"}
    assert table.players == ("Ann", "Bo")
    while table.can_undo:
        table.undo()
    assert (table.players, table.log, str(table.rules)) == ((), (), "ace-redraw, zero-dice-fail")


@examples(150)
@given(waiting_rules(), st.lists(CALLS, min_size=1, max_size=2), st.integers(0, 99), st.randoms())
def test_saving_and_undoing_at_every_wait_changes_nothing(rules, calls, seed, random):
    def seen(table):
        pending = table.pending and table.pending.to_dict()
        shown = json.dumps([pending, table.to_dict()["piles"], table.players], default=str)
        return re.sub('"id": "\\w+"', "", shown), table.log, table.history, table.memory("deed")

    calm = th.Table(rules, players=PLAYERS, seed=seed)
    calls = iter(calls)
    while move := random.choice(calm.pending.offers).name if calm.pending else next(calls, None):
        if not calm.pending and "Ann" not in calm.players:
            break
        make = th.Table.choose if calm.pending else th.Table.play
        before = seen(calm)
        # An undo changes the luck of later moves, so each move begins from the calm game's save.
        busy = reopened(calm)
        make(calm, move)
        make(busy, move)
        busy = reopened(busy)
        busy.undo()
        assert seen(busy) == before
        make(busy, move)
        busy = reopened(busy)
        assert seen(busy) == seen(calm)


def test_a_deed_may_refuse_once_its_only_pull_has_been_refused():
    def do(game):
        try:
            game.make_pull()
        except th.RefusedError:
            game.refuse("Not without a pull.")

    table = table_of(deed(do), house("closed", before_pull=lambda game: game.refuse("No pulls.")))
    with pytest.raises(th.RefusedError, match="Not without a pull"):
        table.do("deed")
    assert th.odds(th.total(lambda result: 1), over="do deed; roll 1", table=table)[1] == 1


def test_waits_are_counted_for_each_hook_in_play_as_in_odds(monkeypatch):
    def ask_twice(game):
        game.ask("First?", ["yes", "no"])
        game.ask("Second?", ["yes", "no"])

    monkeypatch.setattr("tenterhooks._limits.WAITS", 3)
    table = table_of(house(before_pull=ask_twice, after_pull=ask_twice))
    assert th.odds(th.total(lambda pull: len(pull.taken)), over=1, table=table)[4] == 1
    table.pull()
    assert [table.choose("yes").pending for _ in range(4)] == [True, True, True, False]


def test_a_hook_can_tell_fresh_dice_from_the_pool_that_was_asked_for():
    rules = th.Rules.preset("blades").plus(
        house(
            tags="fresh", after_roll=lambda game, roll: game.tag("fresh") if roll.is_fresh else None
        )
    )
    assert [th.roll_odds(pool, rules=rules).tags["fresh"] for pool in (0, 2)] == [1, 0]
