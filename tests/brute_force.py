"""Odds the slow way: play the live table once for every way that single cards and dice can fall.

It shares nothing with the odds layer. It only takes the seed's place.
"""

import contextlib
import copy
import re
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations
from math import prod

import tenterhooks as th
from tenterhooks._table import runner, state
from tenterhooks._table.chance import SeededChance
from tenterhooks._table.seen import result_seen
from tenterhooks._view.viewer import Viewer


class Past:
    """Takes the place of a seed. It holds the luck so far, which a waiting hook must get again."""

    def __init__(self):
        self.luck = {}


class Scripted:
    """Takes the place of ``SeededChance``. New luck comes from ``fresh(method, *arguments)``."""

    is_used = True

    def __init__(self, fresh, past, key):
        self.fresh, self.past, self.key, self.uses = fresh, past, key, Counter()

    def luck(self, rule, method, *given):
        self.uses[rule] += 1
        if (key := (self.key, rule, self.uses[rule])) not in self.past.luck:
            self.past.luck[key] = self.fresh(method, *given)
        return self.past.luck[key]

    def draw(self, piles):
        return self.luck(None, "draw", piles)

    def pick(self, cards, count, rule):
        return self.luck(rule, "pick", cards, count, rule)

    def throw(self, dice, rule):
        return self.luck(rule, "throw", dice, rule)


class Enumerator:
    """Follows a script of choices, and takes the first of any beyond it."""

    def __init__(self, script):
        self.script, self.sizes = script, []

    def choose(self, options):
        if len(self.sizes) == len(self.script):
            self.script.append(0)
        self.sizes.append(len(options))
        return options[self.script[len(self.sizes) - 1]]

    def __call__(self, method, things, count=None, rule=None):
        if method == "draw":
            return self.choose(things.cards(th.DECK))
        if method == "pick":
            return self.choose(list(combinations(things, count)))
        faces = [(self.choose(range(1, sides + 1)), sides, label) for sides, label in things]
        return tuple(th.Die(face, sides=sides, label=label) for face, sides, label in sorted(faces))


@contextlib.contextmanager
def luck_from(fresh):
    """Moves that a real table has already made keep their seed. All other luck is fresh."""

    def scripted(seed, key):
        return Scripted(fresh, seed, key) if isinstance(seed, Past) else SeededChance(seed, key)

    runner.SeededChance = scripted
    state.SeededChance = lambda seed, key: Scripted(fresh, Past(), key)
    try:
        yield
    finally:
        runner.SeededChance = state.SeededChance = SeededChance


def on_failure(waiting):
    return None if not waiting.prompt and waiting.provisional.success else waiting.offers[0]


def innermost(result):
    return next((it for it in getattr(result, "results", ()) if it.pending), result)


def every_luck(play):
    """Each way that the luck of ``play()`` can fall: its chance, and what was returned."""
    script, ways = [], []
    while True:
        luck = Enumerator(script)
        with luck_from(luck):
            result = play()
        ways.append((Fraction(1, prod(luck.sizes)), result))
        while script and script[-1] + 1 == luck.sizes[len(script) - 1]:
            script.pop()
        if not script:
            return ways
        script[-1] += 1


def every_way(table, begin, policy=None):
    """Each way that one action can go: its chance, its result, and the table after it.

    With no policy it stops at the first wait. A call that cannot be made has no result.
    """

    def play():
        after = copy.copy(table)
        after._state.seed, after.real = Past(), ()
        try:
            result = begin(after)
        except th.TenterhooksError as error:
            if not re.match(
                'No player is|Nobody is|"\\S+" is (not open to|out,)|No[.]$', str(error)
            ):
                raise
            return None, after
        while policy and result.pending:
            choice = policy(*(innermost(result), after)[: policy.__code__.co_argcount])
            result = after.stand() if choice is None else after.choose(choice)
        return result, after

    return [(chance, *way) for chance, way in every_luck(play)]


def position(table):
    now = table._state.now
    return now.turn, frozenset(now.piles.contents().items()), frozenset(now.memory.items())


def places(table, plan):
    """A plan as functions of a table, each with its place. What waits is at place 0."""
    calls = [(at, lambda t, call=call: t.play(call)) for at, call in enumerate(plan, 1)]
    return [(0, lambda t: t.pending)] * bool(table.pending) + calls


def distribution(starts, plan, policy, score, value):
    """The chance of each ``value(scores by place, table)``, from tables that each have a chance."""
    games = [(table, (), chance) for chance, table in starts]
    for place, begin in places(starts[0][1], plan):
        merged = {}
        for table, scores, chance in games:
            for way, result, after in every_way(table, begin, policy):
                now = scores if result is None else (*scores, (place, score(result)))
                merged.setdefault((position(after), now), [after, now, 0])[2] += chance * way
        games = merged.values()
    chances = Counter()
    for table, scores, chance in games:
        chances[value(scores, table)] += chance
    return dict(chances)


def seen_by_a_spectator(table, result):
    viewer = Viewer(table.rules.visibility)
    seen = None if result is None else result_seen(result._action, viewer)
    counters = table.to_dict()["counters"]
    return re.sub("'id': '\\w+'", "", repr((seen, counters)))


def best_mean(table, plan, score, value, best):
    """The mean of the value under the best choices that a spectator could make.

    A choice is made once for all the games that have looked the same so far.
    """
    steps, known = places(table, plan), {}

    def after_move(games, move, done, scores):
        alike = defaultdict(list)
        for chance, table in games:
            for way, result, after in every_way(table, move):
                alike[seen_by_a_spectator(after, result)].append((chance * way, result, after))
        mean = 0
        for ways in alike.values():
            games, result = [(chance, after) for chance, _, after in ways], ways[0][1]
            if result is not None and result.pending:
                answers = [
                    lambda table, at=at: table.choose(table.pending.offers[at])
                    for at in range(len(result.offers))
                ]
                answers += [th.Table.stand] * (result.prompt is None)
                mean += best(after_move(games, answer, done, scores) for answer in answers)
            else:
                more = () if result is None else ((steps[done][0], score(result)),)
                mean += between_calls(games, done + 1, scores + more)
        return mean

    def between_calls(games, done, scores):
        if done == len(steps):
            return sum(chance * value(scores, table) for chance, table in games)
        total, shares = sum(chance for chance, _ in games), Counter()
        for chance, table in games:
            shares[position(table)] += chance / total
        if (key := (frozenset(shares.items()), done, scores)) not in known:
            known[key] = after_move(games, steps[done][1], done, scores) / total
        return known[key] * total

    return between_calls([(Fraction(1), table)], 0, ())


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
                still = unbroken and pull.success
                key = position(after), still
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
