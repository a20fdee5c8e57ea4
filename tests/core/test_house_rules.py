"""Deeds, reports, shared memory, dice aside, shifts, refusing and unseating."""

from fractions import Fraction

import pytest

import tenterhooks as th
from assist import Assist
from bargain import Bargain
from clock import Clock
from group_action import GroupAction
from hand import Hand
from resistance import Resistance
from spell_cost import SpellCost
from stress import Push, Rest, Stress
from support import DISASTER, STRUGGLE, VICTORY, faces, house, refused, spelt, table_of, told
from tenterhooks.testing import RuleCheckError, check_rule
from tenterhooks_dark_dice import DarkDice
from tenterhooks_rules import (
    AceRedraw,
    Elimination,
    Reseed,
    Restack,
    Sacrifice,
    Twists,
    WildseaZeroDice,
    ZeroDiceFail,
)
from thorns import Thorns
from year_zero import YearZero


def stress_of(table, player="Ann"):
    return table.memory("stress", player=player).get("stress", 0)


def thorny(table, pool, *rolled, cut=0):
    return table.roll(pool, cut=cut, options={"thorns": 2}, rolled=rolled)


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "rule",
    [
        Thorns(),
        Stress(),
        Push(),
        Rest(),
        Resistance(),
        Assist(),
        Bargain(),
        GroupAction(),
        SpellCost(),
        Hand(),
        Clock(),
        YearZero(base=1, gear=1),
    ],
    ids=repr,
)
def test_each_recipe_is_a_sound_rule(rule):
    others = [] if "stress" not in rule.__tenterhooks__.needs else [Stress()]
    assert check_rule(rule, alongside=others) is None


def test_three_dice_with_two_thorns():
    odds = th.roll_odds(3, options={"thorns": 2}, rules=th.Rules(Thorns()))
    assert odds[VICTORY] == Fraction(91, 384)


def test_dice_aside_are_never_cut_never_decide_and_are_not_kept():
    roll = thorny(table_of(Thorns(), Twists()), 2, 4, 5, 4, 6, cut=1)
    assert (faces(roll.kept), faces(roll.removed), faces(roll.aside)) == ([4], [5], [4, 6])
    assert (roll.outcome, roll.tags, len(roll.dice)) == (STRUGGLE, set(), 2)
    assert "aside [4(thorn d8) 6(thorn d8)]" in str(roll)


def test_dice_aside_save_no_roll_and_are_thrown_if_any_die_is():
    roll = thorny(table_of(Thorns(), ZeroDiceFail()), 1, cut=1)
    assert (roll.aside, roll.outcome) == ((), DISASTER)
    assert faces(thorny(table_of(Thorns(), WildseaZeroDice()), 0, 6, 1, 2).aside) == [1, 2]


def test_dice_aside_wait_in_the_hand_across_a_save():
    table = table_of(Thorns(), ZeroDiceFail(), DarkDice())
    thorny(table, 0)
    table = th.Table.from_json(table.to_json(), rules=table.rules)
    assert table.choose("dark-dice", rolled=[6, 1, 8]).provisional.outcome is STRUGGLE


def test_rerolling_the_pool_leaves_the_dice_aside_and_the_shift_is_asked_afresh():
    table = table_of(Thorns(), DarkDice())
    assert thorny(table, 1, 6, 1, 8).provisional.outcome is STRUGGLE
    roll = table.choose("dark-dice", rolled=[6, 6]).provisional
    assert (faces(roll.aside), roll.outcome) == ([1, 8], STRUGGLE)


def test_dice_aside_shift_no_other_luck():
    assert table_of(Thorns()).roll(5, options={"thorns": 4}).dice == table_of().roll(5).dice


def test_a_rule_can_reroll_a_die_aside():
    again = house(after_throw=lambda game, roll: game.reroll(roll.aside[-1:]))
    assert faces(thorny(table_of(Thorns(), again), 1, 6, 1, 8, 2).aside) == [1, 2]


def shifting(name, steps):
    return house(name, shift_outcome=lambda: steps)


@pytest.mark.parametrize(
    ("face", "shifts", "outcome"),
    [(6, [-1, -1], DISASTER), (6, [5, -6], STRUGGLE), (1, [-3, 1], DISASTER), (4, [9, 0], VICTORY)],
)
def test_shifts_add_up_before_they_stop_at_the_ends(face, shifts, outcome):
    assert table_of(*map(shifting, "ab", shifts)).roll(1, rolled=[face]).outcome is outcome


def test_a_cap_and_an_offers_word_come_after_the_shift_and_no_dice_means_none():
    assert table_of(WildseaZeroDice(), shifting("up", 2)).roll(0, rolled=[1]).outcome is STRUGGLE
    assert table_of(ZeroDiceFail(), shifting("up", 2)).roll(0).outcome is DISASTER
    win = house(offer_on_roll=lambda roll: None if roll.taken else th.Offer("Win", becomes=VICTORY))
    table = table_of(win, shifting("down", -2))
    table.roll(1)
    assert table.choose("house").outcome is VICTORY


def test_three_rules_share_one_counter():
    table = table_of(Stress(), Push(), Rest())
    assert table.open_deeds("Ann") == ()
    for _ in range(4):
        assert len(table.play("1 push by Ann rolled 6 6").dice) == 2
    with refused(table, th.RefusedError) as caught:
        table.play("1 push by Ann")
    error = caught.value
    assert (str(error), error.rule, error.player) == (
        "You are too stressed to push.",
        "push",
        "Ann",
    )
    (offer,) = table.open_deeds("Ann")
    deed = table.do(offer, note="by the fire")
    assert (deed.name, deed.player, deed.kind, deed.note) == ("rest", "Ann", "deed", "by the fire")
    assert 8 - stress_of(table) == deed.reports["eased"] == told(deed, "rolled")[0].dice[0].face
    assert (table.log[-1], len(table.log), len(table.history)) == (deed, 5, 4)
    assert table.history[0].reports == {"eased": 0}
    table.undo()
    assert (stress_of(table), len(table.log)) == (8, 4)


def test_a_deed_moves_no_turn_counts_as_no_pull_and_changes_no_luck():
    wave = house(offer_deed=lambda: th.Offer("Wave"), do_deed=lambda game: game.roll_die() and None)
    heard = house("heard", needs="house", offer_taken=lambda: 1 / 0, forbid_offer=lambda: True)

    def game(waving):
        table = table_of(Reseed(every=2), wave, heard)
        for _ in range(6):
            if waving:
                assert table.do("house").player == table.next_player
            yield table.pull(), table.roll(3)

    assert list(game(waving=True)) == list(game(waving=False))


def test_a_deeds_luck_hangs_on_its_name_and_count_alone():
    def lucky(name):
        do = {
            "offer_deed": lambda: th.Offer("Do"),
            "do_deed": lambda game: game.report("n", game.roll_die(100)),
        }
        return house(name, reports="n", **do)

    table, other = table_of(lucky("a"), lucky("b")), table_of(lucky("a"), lucky("b"))
    first = [table.do("a").reports["n"] for _ in range(3)]
    other.do("b")
    other.pull()
    other.reset()
    assert [other.do("a").reports["n"] for _ in range(3)] == first != [first[0]] * 3


def test_a_deed_may_cost_a_card_and_have_a_name_of_its_own():
    def offers(player):
        return [th.Offer("Pray", name="pray", spend="aces"), th.Offer("Bo's", player="Bo")]

    table = table_of(AceRedraw(aces=1), house(deeds="pray", offer_deed=offers))
    assert str(table.do("pray")) == "Ann does pray, spends A♠."
    assert (table.open_deeds("Ann"), spelt(table.piles["out-of-play"])) == ((), ["A♠"])
    assert [offer.name for offer in table.open_deeds("Bo")] == ["house"]
    with refused(table, th.IllegalActionError, '"pray" is not open to "Ann"'):
        table.do("pray")
    with refused(table, th.InputError, 'Did you mean "pray"'):
        table.do("prey")
    with pytest.raises(th.RulesError, match='both have a deed called "pray"'):
        table.rules.plus(house("pray", offer_deed=offers))


def test_no_deed_is_open_while_a_result_waits():
    table = table_of(AceRedraw(), Sacrifice())
    table.pull(drew="2s")
    assert table.open_deeds() == ()
    with refused(table, th.PendingError):
        table.do("sacrifice")


def test_reports_add_up_across_rules_and_waits():
    def reporter(name):
        return house(name, reports="n", before_pull=lambda game: game.report("n", 2))

    table = table_of(AceRedraw(), reporter("a"), reporter("b"))
    table.pull(drew="2s")
    pull = th.Table.from_json(table.to_json(), rules=table.rules).choose("ace-redraw")
    assert pull.reports == pull.to_dict()["reports"] == {"n": 4}
    with pytest.raises(KeyError, match='report called "m"'):
        pull.reports["m"]


def test_a_refusal_undoes_what_rules_did_before_it():
    first = house("a", before_pull=lambda game: game.move("As", th.DISCARDS))
    table = table_of(first, house("b", before_pull=lambda game: game.refuse("Too hurt.")))
    with refused(table, th.RefusedError, r"^Too hurt\.$"):
        table.pull()


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"after_pull": lambda game: game.report("n")}, r"reports=\[...\]"),
        ({"after_pull": lambda game: game.report("n", 0.5), "reports": "n"}, "whole number"),
        ({"after_pull": lambda game: game.refuse("No.")}, "works only in"),
        ({"after_pull": lambda game: game.unseat("Zed")}, "No player"),
        ({"after_pull": lambda game: game.recall("stress", rule="stress")}, "needs="),
        (
            {"after_pull": lambda game: game.recall("x", rule="stress"), "needs": "stress"},
            "not share",
        ),
        ({"after_pull": lambda game: game.pull()}, "'PullInPlay' object is not callable"),
        ({"before_roll": lambda game: game.pull()}, "'NoneType' object is not callable"),
        ({"before_roll": lambda game: game.roll(2)}, "'RollInPlay' object is not callable"),
        ({"before_pull": lambda pull: pull.card}, "not known yet"),
        ({"before_pull": lambda pull: pull.note}, "no attribute 'note'"),
        ({"shift_outcome": lambda: True}, "whole number"),
        ({"shift_outcome": lambda game: game.unseat("Ann")}, "only in an effect"),
        ({"offer_deed": lambda: th.Offer("X", name="x")}, r"deeds=\[...\]"),
        ({"offer_deed": lambda: th.Offer("X", becomes=VICTORY)}, "becomes nothing"),
    ],
)
def test_a_slip_with_the_new_powers_names_its_cause(parts, cause):
    table, (hook, *_) = table_of(Stress(), house(**parts)), parts
    with refused(table, th.HookError, cause) as caught:
        table.play("do house" if "deed" in hook else "pull" if "pull" in hook else "roll 1")
    assert caught.value.rule == "house"


def test_elimination_waits_for_the_result_to_stand_and_passes_the_turn_on():
    last = house("last", after_pull=lambda game: game.remember("seated", list(game.players)))
    table = table_of(AceRedraw(personal=True), Elimination(), last)
    table.pull("Bo", drew="2s")
    assert "Bo" in table.players
    pull = table.stand()
    assert str(pull).endswith("Bo is out (elimination). Moved A♥ to out-of-play.")
    assert (table.players, table.next_player) == (("Ann", "Cy", "Di"), "Cy")
    assert "Bo" in table.memory("last")["seated"]
    table.undo()
    assert spelt(table.piles["aces:Bo"]) == ["A♥"]


def test_with_nobody_left_the_table_is_exhausted_until_someone_joins():
    table = table_of(Elimination(), players=["Ann"])
    table.pull(drew="2s")
    table = th.Table.from_json(table.to_json())
    assert (table.players, table.next_player, table.exhausted) == ((), None, True)
    for call in (table.pull, table.reset):
        with refused(table, th.IllegalActionError, "Nobody is seated"):
            call()
    table.join("Bo")
    assert table.pull().player == "Bo"


def test_an_unseating_before_a_wait_holds_across_a_save():
    doom = house(before_pull=lambda game: game.unseat("Ann"))
    table = table_of(AceRedraw(), doom)
    table.pull("Cy", drew="2s")
    table = th.Table.from_json(table.to_json(), rules=table.rules)
    table.stand()
    assert (table.players, table.next_player) == (("Bo", "Cy", "Di"), "Di")


def test_a_sacrifice_returns_the_discards_and_is_no_failed_pull():
    table = table_of(Sacrifice(), Restack())
    table.pull(drew="9s")
    assert table.do("sacrifice").player == "Bo"
    assert (table.players, len(table.deck), table.memory("restack")) == (
        ("Ann", "Cy", "Di"),
        52,
        {},
    )


@pytest.mark.parametrize(("rolled", "cost"), [([2, 4], 2), ([6, 1], 0), ([6, 6], -1)])
def test_resisting_costs_six_less_the_deciding_die(rolled, cost):
    roll = table_of(Resistance()).roll(2, options={"resist": True}, rolled=rolled)
    assert roll.reports == {"stress-taken": cost}


def test_an_assist_needs_the_helpers_consent_and_costs_them_stress():
    table = table_of(Stress(), Assist())
    assert {it.player for it in table.play("1 helper Bo by Ann").offers} == {"Bo"}
    assert (len(table.choose("no", rolled=[6]).dice), stress_of(table, "Bo")) == (1, 0)
    for _ in range(9):
        table.play("1 helper Bo by Ann")
        assert len(table.choose("yes", rolled=[6, 6]).dice) == 2
    assert (stress_of(table), stress_of(table, "Bo")) == (0, 9)
    with refused(table, th.RefusedError, "too stressed"):
        table.play("1 helper Bo by Ann")


@pytest.mark.slow
def test_check_rule_tries_each_option_across_its_range_and_every_deed():
    @th.rule("brittle")
    class Brittle:
        level: int = th.option(default=0, at_least=0, at_most=7, per="pull")
        word: str = th.option(default="", per="roll")

        @th.hookimpl
        def after_pull(self):
            assert self.level != 7 or self.word

        @th.hookimpl
        def after_roll(self):
            assert self.word != "boom"

    for rule in (Brittle(), house(offer_deed=lambda: th.Offer("Do"), do_deed=lambda: 1 / 0)):
        with pytest.raises(RuleCheckError, match=r"failed in (after_pull|do_deed)"):
            check_rule(rule)
    assert check_rule(Brittle(word="safe")) is None
    with pytest.raises(RuleCheckError, match="failed in after_roll"):
        check_rule(Brittle(word="safe"), calls=["roll 1 word boom"])


@pytest.mark.parametrize(
    "luck",
    [
        lambda game: game.roll_die(),
        lambda game: game.roll_dice(2),
        lambda game: game.pick(th.DECK),
        lambda game: game.move_random(1, th.DECK, th.DISCARDS),
    ],
)
def test_refusing_after_luck_is_an_error_in_play_and_in_odds(luck):
    def gamble(game):
        luck(game)
        game.refuse("No.")

    table = table_of(house(offer_deed=lambda: th.Offer("Try"), do_deed=gamble))
    with refused(table, th.HookError, r"announce\(\) and return"):
        table.do("house")
    with pytest.raises(th.HookError, match="after a random result"):
        th.odds(th.total(lambda deed: 1), over="do house", table=table)


def test_a_rule_may_refuse_after_another_rules_luck_but_odds_notice_if_it_depends_on_it():
    def picky(game):
        if game.recall("omen", rule="omen") > 3 * (game.player == "Ann"):
            game.refuse("No.")

    omen = house(
        "omen", shares="omen", before_roll=lambda game: game.remember("omen", game.roll_die())
    )
    table = table_of(omen, house("picky", needs="omen", before_roll=picky))
    with refused(table, th.RefusedError):
        table.roll(1, player="Bo")
    with pytest.raises(th.OddsError, match='"picky" refuses a call depends on luck'):
        th.odds(th.total(lambda roll: 1), over="roll 1 by Ann", table=table)
