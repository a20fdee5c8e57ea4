"""Search the deck's options for a first failure near pull 35."""

from itertools import product

import tenterhooks as th
from tenterhooks_rules import AceRedraw, AceReshuffle, Reseed, ZeroDiceFail

TARGET = 35
HORIZON = 45


def candidates():
    aces = [AceRedraw(), AceRedraw(multiple=True)]
    reshuffles = [None, AceReshuffle()]
    reseeds = [None, Reseed(), Reseed(every=3), Reseed(cards=4)]
    for fail_on, *rules in product([4, 3, 2], aces, reshuffles, reseeds):
        yield th.Rules(*filter(None, rules), ZeroDiceFail(), fail_on=fail_on)


def best_rules(players):
    def miss(rules):
        odds = th.pull_odds(HORIZON, table=th.Table(rules, players=players))
        return abs((odds.median_first_failure or HORIZON + 1) - TARGET)

    return min(candidates(), key=miss)


if __name__ == "__main__":
    for players in range(3, 7):
        print(f"{players} players: {best_rules(players)}")
