"""Random games under random rules, played at two tables that must never differ.

One table is left in peace. The other lists its rules in another order, and is saved, reopened
and undone along the way.
"""

import contextlib
from collections import Counter

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import tenterhooks as th
from stress import Push, Rest, Stress
from support import FIFTY_TWO, examples, refused, spelt
from tenterhooks import testing
from tenterhooks_dark_dice import DarkDice
from tenterhooks_jokers import Jokers
from tenterhooks_rules import DreadTask, DreadTower, Elimination, Sacrifice
from thorns import Thorns

RULES = (
    testing.rule_sets()
    | testing.rule_sets(Jokers(), DarkDice())
    | testing.rule_sets(Stress(), Push(), Rest(), Thorns(), DarkDice())
    | testing.rule_sets(Elimination(), Sacrifice(), Thorns())
    | testing.rule_sets(DreadTask(), DreadTower(), Elimination())
)
KNOWN = [Stress, Push, Rest, Thorns, DarkDice, Jokers]
NOTES = st.sampled_from([None, "up the mast", '"#1" // **now**'])
REFUSALS = (th.PendingError, th.IllegalActionError, th.InputError, th.RulesError)


def seen(table):
    return table.players, dict(table.piles), table.log, table.pending, table.exhausted


class Game(RuleBasedStateMachine):
    @initialize(
        rules=RULES,
        players=testing.players(),
        seed=st.integers(0, 99),
        data=st.data(),
    )
    def sit_down(self, rules, players, seed, data):
        shuffled = th.Rules(*data.draw(st.permutations(list(rules))), fail_on=rules.fail_on)
        self.calm = th.Table(rules, players=players, seed=seed)
        self.busy = th.Table(shuffled, players=players, seed=seed)
        self.earlier = []

    def both(self, call):
        before, save = seen(self.calm), self.calm.to_json()
        try:
            result = call(self.calm)
        except th.TenterhooksError as error:
            refusal = type(error)
        else:
            assert call(self.busy) == result
            self.earlier = [*self.earlier[-19:], before]
            return
        assert issubclass(refusal, REFUSALS)
        assert self.calm.to_json() == save
        with refused(self.busy, refusal):
            call(self.busy)

    def player(self, seat):
        players = self.calm.players
        return players[seat % len(players)] if players and seat is not None else None

    @rule(seat=st.none() | st.integers(0, 7), drew=st.none() | testing.cards(), note=NOTES)
    def pull(self, seat, drew, note):
        player = self.player(seat)
        self.both(lambda table: table.pull(player, drew=drew, note=note))

    @rule(pool=testing.pools(), cut=testing.cuts(), thorns=st.integers(0, 5), push=st.booleans())
    def roll(self, pool, cut, thorns, push):
        on = {"thorns": thorns, "push": push}.items()
        options = {name: value for name, value in on if name in self.calm.rules}
        call = th.Call.roll(pool, cut=cut, player=self.player(0), options=options)
        self.both(lambda table: table.play(call if table is self.calm else str(call)))

    @rule(deed=st.sampled_from(["rest", "sacrifice", "task"]), seat=st.none() | st.integers(0, 7))
    def do(self, deed, seat):
        player = self.player(seat)
        self.both(lambda table: table.do(deed, player=player))

    @rule(card=testing.cards(), pile=st.sampled_from(["deck", "discards", "aces", "aces:Ann"]))
    def move(self, card, pile):
        self.both(lambda table: table.move(card, pile))

    @rule(note=NOTES)
    def reset(self, note):
        self.both(lambda table: table.reset(note=note))

    @precondition(lambda self: not self.calm.pending and self.calm.players)
    @rule(rules=RULES)
    def change_rules(self, rules):
        self.both(lambda table: table.change_rules(rules))

    @precondition(lambda self: self.calm.pending)
    @rule(take=st.booleans())
    def answer(self, take):
        self.both(lambda table: table.choose(table.pending.offers[0]) if take else table.stand())

    @precondition(lambda self: self.calm.pending)
    @rule()
    def taking_every_offer_comes_to_an_end(self):
        for _ in range(24):
            if self.calm.pending:
                self.answer(take=True)
        assert self.calm.pending is None

    @rule(name=st.sampled_from(["Ann", "Bo", "a:b"]), joining=st.booleans())
    def come_and_go(self, name, joining):
        self.both(lambda table: table.join(name) if joining else table.leave(name))

    @rule()
    def save_and_load(self):
        save = self.busy.to_json()
        self.busy = th.Table.from_json(save, rules=self.busy.rules, known=KNOWN)
        assert self.busy.to_json() == save

    @precondition(lambda self: self.earlier)
    @rule()
    def undo(self):
        self.calm.undo()
        self.busy.undo()
        assert seen(self.calm) == self.earlier.pop()

    @precondition(lambda self: len(self.earlier) < 20)
    @rule()
    def pull_and_take_it_back(self):
        with contextlib.suppress(th.PendingError, th.IllegalActionError):
            # Both tables do it, because an undo changes the luck of later moves.
            for table in (self.busy, self.calm):
                card = table.pull().card
                table.undo()
                assert table.pull().card == card
                table.undo()

    @invariant()
    def each_card_is_in_exactly_one_pile(self):
        cards = FIFTY_TWO + ["red joker", "black joker"] * ("jokers" in self.calm.rules)
        assert Counter(spelt(c for pile in self.calm.piles.values() for c in pile)) == Counter(
            cards
        )

    @invariant()
    def the_tables_agree(self):
        assert seen(self.calm) == seen(self.busy)


TestGame = Game.TestCase
TestGame.settings = examples(80, stateful_step_count=40)
