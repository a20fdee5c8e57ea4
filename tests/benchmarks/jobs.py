"""One sample of one job, in a process of its own: ``python jobs.py NAME [NUMBER]`` prints JSON.

Imports are done before the clock starts, on both sides. Building rules and tables is timed,
except for the roll table from a "ready" table.
"""

import hashlib
import importlib
import json
import resource
import sys
import time
import tracemalloc
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "docs" / "examples"))

ROLLS = 20_000


def ours():
    import tenterhooks as th
    import tenterhooks_rules as rules

    th.pull_odds  # noqa: B018 (imported on first use)
    return th, rules


def timed(work):
    start = time.process_time()
    answer = work()
    return time.process_time() - start, answer


def digest(fractions):
    text = " ".join(f"{f.numerator:x}/{f.denominator:x}" for f in fractions)
    return hashlib.sha256(text.encode()).hexdigest()


def our_rolls():
    th, _ = ours()

    def work():
        table = th.Table()
        return [table.roll(4, cut=2).deciding.face for _ in range(ROLLS)]

    seconds, faces = timed(work)
    return {"seconds": seconds, "faces": Counter(faces)}


def d20_rolls():
    import d20

    d20.roll("4d6ph2kh1")  # So that parsing it once is not timed.
    seconds, faces = timed(lambda: [d20.roll("4d6ph2kh1").total for _ in range(ROLLS)])
    return {"seconds": seconds, "faces": Counter(faces)}


def our_roll_table(start):
    th, _ = ours()
    ready = th.Table() if start == "ready" else None

    def work():
        table = ready or th.Table()
        rolls = [(dice, cut) for dice in range(1, 7) for cut in range(min(dice, 5))]
        return [p for dice, cut in rolls for p in th.roll_odds(dice, cut=cut, table=table).values()]

    seconds, chances = timed(work)
    return {"seconds": seconds, "answer": digest(chances)}


def dyce_roll_table():
    import peers

    seconds, table = timed(peers.roll_table_with_dyce)
    return {"seconds": seconds, "answer": digest(p for row in table.values() for p in row)}


def deck_rules(th, rules):
    return th.Rules(rules.AceRedraw(multiple=True), rules.AceReshuffle(), rules.Reseed())


def our_curves(pulls):
    th, rules = ours()

    def work():
        odds = th.pull_odds(pulls, table=th.Table(deck_rules(th, rules)))
        return [*odds.failure.values(), *odds.first_failure.values()]

    seconds, chances = timed(work)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return {"seconds": seconds, "answer": digest(chances), "megabytes": megabytes}


def _peer_curves(name, pulls):
    import peers

    seconds, (failure, first) = timed(lambda: getattr(peers, name)(pulls))
    return {"seconds": seconds, "answer": digest([*failure, *first])}


def icepool_curves(pulls):
    return _peer_curves("deck_with_icepool", pulls)


def icepool_tuned_curves(pulls):
    return _peer_curves("deck_with_icepool_tuned", pulls)


def our_failures(pulls):
    th, rules = ours()

    def work():
        failures = th.total(lambda pull: not pull.success)
        return list(th.odds(failures, over=pulls, rules=deck_rules(th, rules)).values())

    seconds, chances = timed(work)
    return {"seconds": seconds, "answer": digest(chances)}


def icepool_failures(pulls):
    import peers

    seconds, chances = timed(lambda: peers.failures_with_icepool_tuned(pulls))
    return {"seconds": seconds, "answer": digest(chances)}


def our_best_play(pulls):
    th, _ = ours()

    def work():
        cost = th.total(lambda pull: (not pull.success) * (5 if pull.number > pulls - 5 else 1))
        return th.odds(cost, over=pulls, policy="lowest").mean

    seconds, mean = timed(work)
    return {"seconds": seconds, "answer": digest([mean])}


def best_play_by_hand(pulls):
    import peers

    seconds, mean = timed(lambda: peers.best_play_by_hand(pulls))
    return {"seconds": seconds, "answer": digest([mean])}


def our_tower(goes):
    th, _ = ours()
    from dice_tower import DiceTower

    def work():
        falls = th.until(lambda deed: "fell" in deed.tags)
        odds = th.odds(falls, over=["do dice-tower"] * goes, rules=th.Rules(DiceTower()))
        return odds.at_most(goes)

    seconds, chance = timed(work)
    return {"seconds": seconds, "answer": digest([chance])}


def icepool_tower(goes):
    import peers

    seconds, chance = timed(lambda: peers.dice_tower_with_icepool(goes))
    return {"seconds": seconds, "answer": digest([chance])}


def our_whole_tower():
    th, _ = ours()
    from dice_tower import DiceTower

    def work():
        falls = th.until(lambda deed: "fell" in deed.tags)
        return th.odds(falls, over=th.repeat("do dice-tower"), rules=th.Rules(DiceTower()))

    seconds, odds = timed(work)
    return {"seconds": seconds, "answer": f"{odds.at_most(35):.12f}"}


def icepool_whole_tower():
    import peers

    seconds, chance = timed(lambda: peers.dice_tower_with_icepool(35))
    return {"seconds": seconds, "answer": f"{float(chance):.12f}"}


def our_criticals():
    th, rules = ours()

    def work():
        table = th.Table(th.Rules(rules.Criticals()))
        rolls = [(dice, cut) for dice in range(1, 7) for cut in range(min(dice, 5))]
        odds = [th.roll_odds(dice, cut=cut, table=table) for dice, cut in rolls]
        return [chance for it in odds for chance in (it.success, it.tagged("critical"))]

    seconds, chances = timed(work)
    return {"seconds": seconds, "answer": digest(chances)}


def icepool_criticals():
    import peers

    seconds, chances = timed(peers.criticals_with_icepool)
    return {"seconds": seconds, "answer": digest(chances)}


def our_push():
    th, _ = ours()
    from year_zero import YearZero

    def work():
        measure = th.total(lambda it: it.success), th.total(lambda it: it.reports["damage"])
        return th.odds(measure, over="roll 3", rules=th.Rules(YearZero())).values()

    seconds, chances = timed(work)
    return {"seconds": seconds, "answer": digest(chances)}


def icepool_push():
    import peers

    seconds, chances = timed(peers.push_with_icepool)
    return {"seconds": seconds, "answer": digest(chances)}


def our_candles(rolls):
    th, _ = ours()
    from ten_candles import TenCandles

    def work():
        lit = th.at_end(lambda table: table.memory("ten-candles")["candles"])
        return list(th.odds(lit, over=["roll 0"] * rolls, rules=th.Rules(TenCandles())).values())

    seconds, chances = timed(work)
    return {"seconds": seconds, "answer": digest(chances)}


def icepool_candles(rolls):
    import peers

    seconds, chances = timed(lambda: peers.candles_with_icepool(rolls).values())
    return {"seconds": seconds, "answer": digest(chances)}


def deeds(preset, plan):
    """How many pulls fail in a plan, under a preset with tasks and conflicts on."""
    th, rules = ours()
    house = th.Rules.preset(preset)
    house = house if "dread-task" in house else house.plus(rules.DreadTask(), rules.DreadConflict())
    failures = th.total(lambda it: sum(not pull.success for pull in getattr(it, "results", [it])))
    return {"seconds": timed(lambda: th.odds(failures, over=plan, rules=house))[0]}


def thorns():
    th, _ = ours()
    from thorns import Thorns

    def work():
        return th.roll_odds(6, options={"thorns": 4}, rules=th.Rules.standard().plus(Thorns()))

    return {"seconds": timed(work)[0]}


def reading(pulls):
    th, _ = ours()
    getting, odds = timed(lambda: th.pull_odds(pulls))
    return {"getting": getting, "reading": timed(lambda: (odds.rows(), str(odds)))[0]}


def round_trip():
    """What a bot does for each message. The first time round, with its imports, is not timed."""
    th, _ = ours()
    th.Table.from_json(th.Table().to_json())
    table = th.Table(seed=1, history_limit=50)
    act(table, 100)
    save = table.to_json()
    return {"seconds": timed(lambda: th.Table.from_json(save).to_json())[0]}


def importing(module):
    return {"seconds": timed(lambda: importlib.import_module(module))[0]}


def pull(table):
    result = table.pull()
    while result.pending:
        result = table.choose("ace-redraw")


def pulling():
    th, rules = ours()
    house = deck_rules(th, rules)

    def work():
        for seed in range(300):
            table = th.Table(house, seed=seed)
            for _ in range(35):
                pull(table)

    return {"a_second": 300 * 35 / timed(work)[0]}


def act(table, actions):
    for _ in range(actions // 2):
        pull(table)
        table.roll(4, cut=2)


def long_game(actions):
    th, rules = ours()
    table = th.Table(deck_rules(th, rules), seed=1)
    th.Table.from_json(table.to_json())
    act(table, actions)
    saving, save = timed(table.to_json)
    loading, loaded = timed(lambda: th.Table.from_json(save))
    assert loaded.history == table.history
    del loaded
    acting = timed(lambda: act(table, 200))[0] / 200
    return {"saving": saving, "loading": loading, "acting": acting, "bytes": len(save)}


def many_tables(actions):
    th, _ = ours()
    tracemalloc.start()
    tables = [th.Table() for _ in range(10_000)]
    for table in tables:
        act(table, actions)
    return {"megabytes": tracemalloc.get_traced_memory()[0] / 2**20}


if __name__ == "__main__":
    name, *arguments = sys.argv[1:]
    print(json.dumps(globals()[name](*(int(a) if a.isdigit() else a for a in arguments))))
