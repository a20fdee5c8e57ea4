"""Odds the slow way: play the live table once for every way that single cards and dice can fall.

It shares nothing with the odds layer. It only takes the seed's place.
"""

import copy
from collections import Counter
from fractions import Fraction
from itertools import combinations
from unittest import mock

import tenterhooks as th


class Scripted:
    def __init__(self, script):
        self.script, self.sizes = script, []

    def choose(self, options):
        if len(self.sizes) == len(self.script):
            self.script.append(0)
        self.sizes.append(len(options))
        return options[self.script[len(self.sizes) - 1]]

    def draw(self, piles):
        return self.choose(piles.cards(th.DECK))

    def pick(self, cards, count, rule):
        return self.choose(list(combinations(cards, count)))

    def roll_die(self, shape, rule):
        return self.throw([shape], rule)[0]

    def finish(self):
        """Nothing is typed in."""

    def throw(self, dice, rule):
        faces = [(self.choose(range(1, sides + 1)), sides, label) for sides, label in dice]
        return tuple(th.Die(face, sides=sides, label=label) for face, sides, label in sorted(faces))


def on_failure(waiting):
    return None if waiting.provisional.success else waiting.offers[0]


def every_way(table, begin, policy):
    """Each way that one action can go: its chance, its result, and the table after it."""
    script, luck = [], None

    def scripted(seed, call):
        return luck

    with mock.patch("tenterhooks._table.record.Seeded", scripted):
        ways = []
        while True:
            luck, after = Scripted(script), copy.copy(table)
            result = begin(after)
            while result.pending:
                choice = policy(result)
                result = after.stand() if choice is None else after.choose(choice)
            chance = Fraction(1)
            for size in luck.sizes:
                chance /= size
            ways.append((chance, result, after))
            while script and script[-1] + 1 == luck.sizes[len(script) - 1]:
                script.pop()
            if not script:
                return ways
            script[-1] += 1


def pull_curves(table, pulls, policy=on_failure):
    """The chance that each pull fails, and that it is the first to."""
    games, failure, first = [(table, True, Fraction(1))], [], []
    for _ in range(pulls):
        failure.append(0)
        first.append(0)
        merged = {}
        for table, unbroken, chance in games:
            for way, pull, after in every_way(table, lambda t: t.pending or t.pull(), policy):
                failure[-1] += chance * way * (not pull.success)
                first[-1] += chance * way * (unbroken and not pull.success)
                now, still = after._record.now, unbroken and pull.success
                key = frozenset(now.piles.contents().items()), frozenset(now.memory.items()), still
                merged.setdefault(key, [after, still, 0])[2] += chance * way
        games = merged.values()
    return failure, first


def roll_chances(table, begin, policy=on_failure):
    """The chance of each outcome and of each tag."""
    chances = Counter()
    for chance, roll, _ in every_way(table, begin, policy):
        for key in (roll.outcome, *roll.tags):
            chances[key] += chance
    return chances
