"""Which mixes of the bundled deck rules get exact odds at the default budget, and at what cost.

``python tests/benchmarks/mixes.py`` takes about ten minutes. It prints each refusal.
"""

import resource
import sys
import time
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


def main():
    seconds = {"answered": [(0, "")], "refused": [(0, "")]}
    for rules, players, pulls in product(mixes(), range(2, 9), (35, 60)):
        start, end, game = (
            time.process_time(),
            "answered",
            f"{players} players, {pulls} pulls: {rules}",
        )
        try:
            th.pull_odds(pulls, table=th.Table(rules, players=players))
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
