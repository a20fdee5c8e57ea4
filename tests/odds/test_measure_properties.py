"""Any measure over any plan, and best play, against an enumeration of live play."""

from itertools import accumulate

from hypothesis import given
from hypothesis import strategies as st

import brute_force
import tenterhooks as th
from support import STRUGGLE, examples, house, only
from tenterhooks_rules import AceRedraw, AceReshuffle, Elimination, Reseed, Restack, Sacrifice

PLAYERS = ["Ann", "Bo"]


@th.rule("daring", reports="dared", shares="dares")
class Daring:
    """A dare makes 9s fail, and is refused after two. On a roll it throws a d2 aside."""

    dare: bool = th.option(default=False, per="pull")
    omens: int = th.option(default=0, per="roll")

    @th.hookimpl
    def before_pull(self, game, player):
        if self.dare:
            game.report("dared")
            game.remember(
                "dares", dares := game.recall("dares", 0, player=player) + 1, player=player
            )
            if dares > 1:
                game.refuse("No.")

    @th.hookimpl
    def judge_card(self, card):
        return th.Verdict.FAILURE if self.dare and card.rank == 9 else None

    @th.hookimpl
    def before_roll(self, game):
        game.add_dice(self.omens, sides=2, aside=True)

    @th.hookimpl
    def shift_outcome(self, roll):
        return sum(die.face == 2 for die in roll.aside)


def bargain():
    def do(game, player):
        game.report("won", won := game.roll_die(2))
        game.move_random(won, th.DISCARDS, th.DECK)
        if won == 2 and game.pick(th.DECK).rank < 5:
            game.report("won", -3)

    return house(
        "bargain",
        reports="won",
        offer_deed=lambda: th.Offer("Bargain", spend=th.DISCARDS),
        do_deed=do,
    )


def gamble():
    """An offer on a roll that may cost its player their seat."""

    def taken(game, player):
        if player and game.roll_die(2) == 1:
            game.unseat(player)

    def offer(roll):
        return None if roll.taken or roll.success else th.Offer("Gamble", becomes=STRUGGLE)

    return house("gamble", offer_on_roll=offer, offer_taken=taken)


BURN = house(
    "burn", after="small-deck", set_up=lambda game: game.move_random(1, th.DECK, th.DISCARDS)
)
EXTRAS = [Elimination(), Reseed(cards=1, every=2), Restack(pre_pulls=1), gamble(), BURN]
CALLS = [
    *("pull", "pull", "pull Ann", "pull dare", "pull Bo dare"),
    *("roll 1", "roll 1 omens 1 by Ann", "do bargain", "do sacrifice by Bo"),
]


@st.composite
def small_rules(draw):
    rules = draw(st.lists(st.sampled_from(EXTRAS), max_size=2, unique=True))
    if draw(st.integers(0, 3)):
        flags = {"multiple": st.booleans(), "personal": st.booleans()}
        rules.append(draw(st.builds(AceRedraw, aces=st.integers(1, 2), **flags)))
        rules += [AceReshuffle()] * draw(st.booleans())
    return th.Rules(only("2s 3h 9s 9h Qs"), Daring(), bargain(), Sacrifice(), *rules)


@st.composite
def small_tables(draw):
    table = th.Table(draw(small_rules()), players=PLAYERS, seed=draw(st.integers(0, 99)))
    if draw(st.booleans()):
        table.roll(1, player="Bo") if draw(st.integers(0, 3)) == 0 else table.pull("Ann")
    return table


SCORES = st.sampled_from(
    [
        lambda it: it.kind != "deed" and not it.success,
        lambda it: sum(it.reports.values()) - len(it.taken),
        lambda it: it.number * (it.player == "Ann"),
        lambda it: it.card.suit is th.Suit.SPADES if isinstance(it, th.Pull) else len(it.options),
        lambda it: sum(map(int, it.aside + it.dice)) % 2 if it.kind == "roll" else 0,
    ]
)
NUMBERS_AT_END = [
    lambda table: len(table.players),
    lambda table: table.deck.count(lambda card: card.rank > 4),
    lambda table: sum(len(table.memory("daring", player=name)) for name in table.players),
]
AT_END = [
    lambda table: table.players,
    lambda table: tuple((name, len(pile)) for name, pile in table.piles.items()),
    lambda table: frozenset(table.piles["discards"]),
]


def a_total(score):
    return th.total(score), score, lambda scores, table: sum(n for _, n in scores)


def a_wait(score, reaches):
    def value(scores, table):
        sums = accumulate(n for _, n in scores)
        return next((at for (at, _), so_far in zip(scores, sums) if so_far >= reaches), None)  # noqa: B905

    return th.until(score, reaches=reaches), score, value


def an_end(read):
    return th.at_end(read), lambda result: 0, lambda scores, table: read(table)


NUMERIC = (
    st.builds(a_total, SCORES)
    | st.builds(a_wait, SCORES, st.integers(1, 2))
    | st.builds(an_end, st.sampled_from(NUMBERS_AT_END))
)
MEASURES = NUMERIC | st.builds(an_end, st.sampled_from(AT_END))
POLICIES = st.sampled_from(
    [
        brute_force.on_failure,
        lambda waiting: None,
        lambda waiting: waiting.offers[-1] if waiting.number > 1 else None,
        lambda waiting, table: waiting.offers[0] if len(table.deck) % 2 else None,
        lambda waiting, table: (
            None if table.memory("daring", player=table.players[0]) else waiting.offers[0]
        ),
    ]
)
PLANS = st.lists(st.sampled_from(CALLS), min_size=1, max_size=3)


def seated(plan, table):
    return [
        call for call in plan if all(name in table.players or name not in call for name in PLAYERS)
    ]


@examples(120)
@given(small_tables(), PLANS, MEASURES, POLICIES)
def test_a_distribution_equals_an_enumeration_of_live_play(table, plan, measure, policy):
    plan, (measure, score, value) = seated(plan, table), measure
    odds = th.odds(measure, over=plan, table=table, policy=policy, budget=10**6)
    assert dict(odds) == brute_force.distribution([(1, table)], plan, policy, score, value)


@examples(25)
@given(small_rules(), PLANS, MEASURES, POLICIES)
def test_odds_from_rules_average_over_every_set_up(rules, plan, measure, policy):
    rules, (measure, score, value) = rules if BURN in rules else rules.plus(BURN), measure
    tables = brute_force.every_luck(lambda: th.Table(rules, players=PLAYERS))
    odds = th.odds(
        measure, over=plan[:2], rules=rules, players=PLAYERS, policy=policy, budget=10**6
    )
    assert dict(odds) == brute_force.distribution(tables, plan[:2], policy, score, value)


@examples(100)
@given(small_tables(), PLANS, NUMERIC, POLICIES, st.sampled_from([min, max]))
def test_best_play_equals_a_brute_force_and_no_policy_beats_it(table, plan, measure, policy, best):
    plan, (measure, score, value) = seated(plan, table)[:2], measure

    def number(scores, table):
        return len(plan) + 1 if (found := value(scores, table)) is None else found

    def mean(policy):
        odds = th.odds(measure, over=plan, table=table, policy=policy, budget=10**6)
        return sum((len(plan) + 1 if it is None else it) * chance for it, chance in odds.items())

    aim = "lowest" if best is min else "highest"
    assert mean(aim) == brute_force.best_mean(table, plan, score, number, best)
    assert best(mean(aim), mean(policy)) == mean(aim)
    if table.pending:
        advice = th.advise(measure, over=plan, table=table, policy=aim, budget=10**6)
        assert list(advice) == [*table.pending.offers, None]
        assert best(advice.values()) == mean(aim)


@examples(15)
@given(small_tables(), PLANS, MEASURES, POLICIES)
def test_simulation_comes_close_to_the_exact_odds(table, plan, measure, policy):
    asked = {"over": seated(plan, table), "table": table, "policy": policy}
    exact = th.odds(measure[0], budget=10**6, **asked)
    played = th.simulate(measure[0], games=400, seed=1, **asked)
    assert set(played) <= set(exact)
    assert all(abs(played[value] - chance) < 0.11 for value, chance in exact.items())


@examples(40)
@given(small_tables(), PLANS, MEASURES, MEASURES, POLICIES)
def test_two_measures_at_once_equal_an_enumeration_of_live_play(table, plan, one, other, policy):
    def score(result):
        return one[1](result), other[1](result)

    def value(scores, table):
        own = [[(place, pair[side]) for place, pair in scores] for side in (0, 1)]
        return one[2](own[0], table), other[2](own[1], table)

    plan = seated(plan, table)[:2]
    odds = th.odds((one[0], other[0]), over=plan, table=table, policy=policy, budget=10**6)
    assert dict(odds) == brute_force.distribution([(1, table)], plan, policy, score, value)
