"""Search the deck's options for a first failure near pull 35, the pace of a block tower."""

from itertools import product

import tenterhooks as th
from tenterhooks_rules import AceRedraw, AceReshuffle, Reseed

TARGET = 35
HORIZON = 45


def candidates():
    reshuffles = [[], [AceReshuffle()]]
    reseeds = [
        [],
        [Reseed(cards=2, every=5)],
        [Reseed(cards=2, every=3)],
        [Reseed(cards=4, every=5)],
    ]
    for fail_on, multiple, reshuffle, reseed in product(
        [4, 3, 2], [False, True], reshuffles, reseeds
    ):
        yield th.Rules(AceRedraw(multiple=multiple), *reshuffle, *reseed, fail_on=fail_on)


def best_rules(players):
    def miss(rules):
        odds = th.pull_odds(HORIZON, table=th.Table(rules, players=players))
        return abs((odds.median_first_failure or HORIZON + 1) - TARGET)

    return min(candidates(), key=miss)


if __name__ == "__main__":
    for players in range(3, 7):
        print(f"{players} players: {best_rules(players)}")
