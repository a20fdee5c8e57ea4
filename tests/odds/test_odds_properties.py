"""Exact odds against a brute force over single cards and dice, for generated rules."""

import copy
import itertools

from hypothesis import given
from hypothesis import strategies as st

import brute_force
import tenterhooks as th
from support import FAILURE, STRUGGLE, SUCCESS, VICTORY, examples, faces, house, only
from tenterhooks import testing
from tenterhooks_dark_dice import DarkDice
from tenterhooks_rules import (
    AceRedraw,
    AceReshuffle,
    BladesZeroDice,
    Criticals,
    FameAndDoubt,
    Penalty,
    Reseed,
    Restack,
    Twists,
    WildseaZeroDice,
)

TESTS = st.sampled_from(
    [
        lambda card: card.suit is th.Suit.SPADES,
        lambda card: card.suit in (th.Suit.HEARTS, th.Suit.CLUBS),
        lambda card: card.rank >= 9,
        lambda card: card.rank % 2,
        lambda card: card.rank is th.Rank.NINE and card.suit is th.Suit.HEARTS,
        lambda card: hash(card) % 3 == 0,
    ]
)


def cursed(test):
    def judge(card, game):
        if test(card) and game.recall("failed", 0, player=game.player) % 2 == 0:
            return FAILURE

    def count(game, pull, player):
        failed = game.recall("failed", 0, player=player)
        game.remember("failed", failed + (not pull.success), player=player)

    return house("cursed", judge_card=judge, after_pull=count, overrides=["ace-reshuffle", "echo"])


def echo(test):
    return house(
        "echo",
        overrides=["ace-reshuffle", "crowded"],
        judge_card=lambda card, game: SUCCESS if game.recall("last") == bool(test(card)) else None,
        after_pull=lambda game, pull: game.remember("last", bool(test(pull.card))),
    )


def crowded(test):
    def judge(card, game):
        if game.pile(th.DISCARDS).count(test) > len(game.deck) % 2 and card.rank < 14:
            return FAILURE

    return house("crowded", judge_card=judge)


def hoard(test):
    def place(card, why, player):
        if test(card) and why is th.Why.SUCCEEDED:
            return th.own_pile("hoard", player)

    def offer(pull, player):
        if not pull.success and not pull.taken:
            return th.Offer("Spend", spend=th.own_pile("hoard", player), redraw=True)

    return house(
        "hoard", piles="hoard", overrides="ace-reshuffle", place_card=place, offer_on_pull=offer
    )


def dredge(test):
    def after(game, pull):
        game.move_random(1, th.DISCARDS, th.DECK, where=test)
        if pull.card in game.deck and test(pull.card) and len(game.deck) > 4:
            game.move(pull.card, th.DISCARDS)

    return house("dredge", after_pull=after)


def burn(test):
    def offer(pull):
        return None if pull.success or "burn" in pull.taken else th.Offer("Burn a card")

    def taken(game, pull):
        if len(game.deck) > 4:
            game.move_random(1, th.DECK, th.DISCARDS)
        game.remember("gone", pull.card not in game.deck)

    def after(game):
        if (card := game.pick(th.DISCARDS)) and (test(card) or game.recall("gone")):
            game.move(card, th.DECK)

    return house("burn", offer_on_pull=offer, offer_taken=taken, after_pull=after)


@st.composite
def small_games(draw):
    makers = draw(
        st.lists(
            st.sampled_from([cursed, echo, crowded, hoard, dredge, burn]), max_size=2, unique=True
        )
    )
    rules = [make(draw(TESTS)) for make in makers]
    if draw(st.booleans()):
        options = st.builds(
            AceRedraw, aces=st.integers(1, 2), multiple=st.booleans(), personal=st.booleans()
        )
        rules += [draw(options), *[AceReshuffle()] * draw(st.booleans())]
    rules += draw(
        st.lists(st.sampled_from([Reseed(cards=1, every=2), Restack(pre_pulls=1)]), max_size=1)
    )
    deck = only(draw(st.sampled_from(["2s 2h 9s 9h Qs Qh", "2s 3h 4c 9h 10c Ac"])))
    table = th.Table(th.Rules(deck, *rules), players=2, seed=draw(st.integers(0, 99)))
    for _ in range(draw(st.integers(0, 2))):
        table.stand() if table.pending else table.pull()
    return table


POLICIES = st.just(brute_force.on_failure) | TESTS.map(
    lambda test: lambda pull: pull.offers[-1] if test(pull.card) else None
)


@examples(45)
@given(small_games(), POLICIES)
def test_odds_by_kinds_equal_a_brute_force_over_single_cards(table, policy):
    odds = th.pull_odds(3, table=table, policy=policy, budget=10**6)
    ours = list(odds.failure.values()), list(odds.first_failure.values())
    assert ours == brute_force.pull_curves(table, 3, policy)


def once(name, **offer):
    return lambda roll: None if roll.taken else th.Offer(name, **offer)


DICE_RULES = [
    *(Twists(), Criticals(), FameAndDoubt(), Penalty()),
    house("d4", before_roll=lambda game: game.add_dice(sides=4, label="bone")),
    house(
        "ones",
        after_throw=lambda game, roll: game.reroll(roll.dice[:1] if roll.dice[0].face == 1 else []),
    ),
    house("lowest", choose_die=lambda roll: roll.kept[0]),
    house("kind", judge_roll=lambda die: VICTORY if die.face == 5 or die.label else None),
    house("push", offer_on_roll=once("Push"), offer_taken=lambda game: game.change_cut(-1)),
    house("help", offer_on_roll=once("Help"), offer_taken=lambda game: game.add_dice(sides=4)),
    house("settle", offer_on_roll=once("Settle", becomes=STRUGGLE)),
    house(
        "omen",
        before_roll=lambda game: game.add_dice(sides=2, aside=True),
        shift_outcome=lambda roll: -(roll.aside[0].face == 2),
    ),
    house(
        "echo",
        tags="echo",
        before_roll=lambda game: game.add_dice(sides=3, label="echo", aside=True),
        after_roll=lambda game, roll: game.tag("echo") if 1 in faces(roll.aside) else None,
    ),
    house("lift", shift_outcome=lambda roll: int(roll.deciding.face == 3)),
    house("again", offer_on_roll=once("Again"), offer_taken=lambda game: game.reroll()),
]


def dice_games(most):
    return st.builds(
        lambda rules, zero: th.Rules(*rules, zero),
        st.lists(st.sampled_from(DICE_RULES), max_size=most, unique=True),
        st.sampled_from(
            [*th.Rules.standard().without("ace-redraw"), BladesZeroDice(), WildseaZeroDice()]
        ),
    )


def read_pile(*facts):
    """Reading them was the point."""


def figures(odds, rules):
    tags = {tag for rule in rules for tag in rule.__tenterhooks__.tags}
    chances = {**odds, **{tag: odds.tagged(tag) for tag in tags}}
    return {key: chance for key, chance in chances.items() if chance}


@examples(90)
@given(dice_games(2), st.integers(0, 2), st.integers(0, 2))
def test_roll_odds_equal_a_brute_force_over_single_dice(rules, pool, cut):
    table = th.Table(rules, seed=pool + cut)
    expected = brute_force.roll_chances(table, lambda table: table.roll(pool, cut=cut))
    assert figures(th.roll_odds(pool, cut=cut, table=table), rules) == expected
    if table.roll(pool, cut=cut).pending:
        expected = brute_force.roll_chances(table, lambda table: table.pending)
        assert figures(th.roll_odds(table=table), rules) == expected


@given(
    dice_games(2) | st.just(th.Rules.standard().plus(DarkDice(times=1))),
    st.integers(0, 4),
    st.integers(0, 3),
)
def test_the_shortcuts_past_the_dice_equal_the_general_path(rules, pool, cut):
    # Looking at the dice, to no effect, switches off both the closed form and the bypass of hooks.
    nosy = rules.plus(house("nosy", after_roll=lambda roll: read_pile(roll.dice, roll.aside)))
    quick, general = (
        figures(th.roll_odds(pool, cut=cut, table=th.Table(each)), rules) for each in (rules, nosy)
    )
    assert quick == general


@examples(25)
@given(testing.rule_sets(), st.integers(1, 3))
def test_dropping_unread_facts_equals_keeping_them(rules, players):
    def look(pull):
        return read_pile(pull.card, pull.verdict, pull.taken, pull.tags, pull.player)

    nosy = rules.plus(house("nosy", after_pull=look))
    quick, general = (
        th.pull_odds(6, table=th.Table(each, players=players)) for each in (rules, nosy)
    )
    assert quick == general


@examples(40)
@given(testing.tables() | testing.tables(DarkDice(times=1)))
def test_asking_for_odds_never_changes_the_table(table):
    save = table.to_json()
    waiting = copy.deepcopy(table._state.now.waiting)
    th.pull_odds(2, table=table, budget=10**5)
    th.roll_odds(2, table=table, budget=10**5)
    th.simulate_pulls(2, table=table, games=3)
    assert table.to_json() == save
    assert table._state.now.waiting == waiting


DIE_TESTS = st.sampled_from(
    [
        lambda die: die.face == 1,
        lambda die: die.face >= 3,
        lambda die: die.face % 2,
        lambda die: die.label and die.face > 1,
        lambda die: die.sides == 6 and die.face in (2, 3, 6),
    ]
)


def every_other_die(test, game, count):
    turns = itertools.cycle([True, False])
    return lambda die: next(turns) and test(die)


def first_of_its_face(test, game, count):
    seen = []
    return lambda die: test(die) and die not in seen and not seen.append(die)


# Each makes a test of a die into one that is, mostly, no plain function of that die.
TWISTS = [
    lambda test, game, count: test,
    lambda test, game, count: lambda die: test(die) and count(lambda other: other == die) > 1,
    lambda test, game, count: lambda die: die.face == 1 and game.roll_die(2) == 2,
    lambda test, game, count: lambda die: test(die) and game.report("own"),
    every_other_die,
    first_of_its_face,
]


@st.composite
def counting_rules(draw):
    """A rule that counts one roll at several steps, and reports each count."""
    a, b, c = draw(DIE_TESTS), draw(DIE_TESTS), draw(DIE_TESTS)
    twisted = draw(st.sampled_from(TWISTS))

    def after_throw(game, roll):
        game.report("early", roll.count(twisted(a, game, roll.count)))
        if roll.count(b) == 2 and not roll.taken and roll.size < 4:
            game.add_dice(sides=2, label="late")

    def after_roll(game, roll):
        game.report(
            "late",
            roll.count(twisted(b, game, roll.count))
            + 5 * roll.count(c)
            + 25 * roll.count(a, aside=True),
        )

    def own(game):
        throw = game.roll_dice(2, sides=3)
        first = throw.count(twisted(a, game, throw.count))
        game.report("own", first + 3 * (min(faces(throw)) if first == 1 else throw.count(b)))

    hooks = {
        "after_throw": after_throw,
        "shift_outcome": lambda roll: roll.count(c) - roll.count(b, aside=True),
        "after_roll": after_roll,
        "before_roll": own,
    }
    chosen = draw(st.lists(st.sampled_from(sorted(hooks)), min_size=1, max_size=3, unique=True))
    return house("counts", reports=["early", "late", "own"], **{it: hooks[it] for it in chosen})


@examples(80)
@given(dice_games(1), counting_rules(), st.integers(0, 2), st.integers(0, 2), DIE_TESTS)
def test_counts_of_one_throw_agree_with_a_brute_force(rules, counts, pool, cut, test):
    table, plan = th.Table(rules.plus(counts)), [f"roll {pool} cut {cut}"]

    def score(roll):
        seen = [roll.outcome, int(roll.deciding or 0), roll.count(test), *roll.reports.values()]
        return sum(number * 200**place for place, number in enumerate(seen))

    def policy(roll):
        return roll.offers[0] if roll.count(test) == 1 else None

    expected = brute_force.distribution([(1, table)], plan, policy, score, lambda it, _: it[0][1])
    assert dict(th.odds(th.total(score), over=plan, table=table, policy=policy)) == expected


@examples(40)
@given(st.sampled_from(DICE_RULES[8:10] + DICE_RULES[-1:]), st.integers(0, 1), DIE_TESTS)
def test_best_play_sees_every_die_even_if_they_are_only_counted_later(offer, cut, test):
    table, plan = th.Table(th.Rules(offer)), [f"roll 2 cut {cut}"]

    def score(roll):
        return 2 * roll.count(test) - roll.outcome

    expected = brute_force.best_mean(table, plan, score, lambda it, _: it[0][1], max)
    assert th.odds(th.total(score), over=plan, table=table, policy="highest").mean == expected
