"""Which mixes of the deck rules, and which costly dice rules, get exact odds, and at what cost.

``python tests/benchmarks/mixes.py`` takes about ten minutes. It prints each refusal.
"""

import resource
import sys
import time
from functools import partial
from itertools import product

import tenterhooks as th
from tenterhooks_rules import AceRedraw, AceReshuffle, Reseed, Restack


def mixes():
    aces = [
        AceRedraw(personal=own, multiple=many) for own, many in product([False, True], repeat=2)
    ]
    deck = [[ace, *extra] for ace in aces for extra in ([], [AceReshuffle()])]
    for rules, reseed, restack in product([[], *deck], [[], [Reseed()]], [[], [Restack()]]):
        yield th.Rules(*rules, *reseed, *restack)


def reroll_by_listing(game, roll):
    game.reroll([die for die in roll.dice if die.face < 3])


def explode_the_pool(game, roll):
    added = 0
    for _ in range(5):
        sixes = sum(die.face == 6 for die in roll.dice)
        game.add_dice(sixes - added)
        added = sixes


def explode_its_own(game, roll):
    dice = 6
    for _ in range(6):
        dice = 2 * game.roll_dice(dice).count(lambda die: die.face > 4)


def count_eight_times(game, roll):
    dice = game.roll_dice(20, sides=10)
    for face in range(1, 9):
        dice.count(lambda die, face=face: die.face == face)


def questions():
    for function in (reroll_by_listing, explode_the_pool, explode_its_own, count_eight_times):
        hooks = {"after_throw": staticmethod(th.hookimpl(function))}
        rules = th.Rules(th.rule("house")(type("House", (), hooks))())
        yield function.__name__, partial(th.roll_odds, 10, rules=rules)
    for rules, players, pulls in product(mixes(), range(2, 9), (35, 60)):
        game = f"{players} players, {pulls} pulls: {rules}"
        yield game, partial(th.pull_odds, pulls, rules=rules, players=players)


def main():
    seconds = {"answered": [(0, "")], "refused": [(0, "")]}
    for game, ask in questions():
        start, end = time.process_time(), "answered"
        try:
            ask()
        except th.BudgetError:
            end = "refused"
            print(game, flush=True)
        seconds[end].append((time.process_time() - start, game))
    for end, times in seconds.items():
        print(f"{len(times) - 1} {end}, the slowest in {max(times)[0]:.1f} s ({max(times)[1]})")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"Peak memory: {peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MB")


if __name__ == "__main__":
    main()
