"""Tenterhooks beside its peers: ``python tests/benchmarks/run.py``. It takes about five minutes.

Each sample is a fresh process and is measured in CPU time. The two sides take turns, their
answers are compared, and the figure is the median of the pairs' ratios.
"""

import argparse
import json
import math
import os
import platform
import subprocess
import sys
from pathlib import Path
from statistics import median

RACES = [
    ("20,000 rolls of 4 dice at Cut 2", "d20", ["our_rolls"], ["d20_rolls"]),
    ("The roll table, given a table", "dyce", ["our_roll_table", "ready"], ["dyce_roll_table"]),
    ("The same, building the rules too", "dyce", ["our_roll_table", "cold"], ["dyce_roll_table"]),
    ("Deck curves, 35 pulls", "icepool, usual form", ["our_curves", 35], ["icepool_curves", 35]),
    ("Deck curves, 35 pulls", "icepool, tuned", ["our_curves", 35], ["icepool_tuned_curves", 35]),
    (
        "Deck curves, 350 pulls",
        "icepool, tuned",
        ["our_curves", 350],
        ["icepool_tuned_curves", 350],
    ),
    ("Failures in 35 pulls", "icepool, tuned", ["our_failures", 35], ["icepool_failures", 35]),
    ("Best play, 35 pulls", "a solver by hand", ["our_best_play", 35], ["best_play_by_hand", 35]),
    ("The dice tower, 35 goes", "icepool", ["our_tower", 35], ["icepool_tower", 35]),
    ("The tower's whole length", "icepool, 35 goes", ["our_whole_tower"], ["icepool_whole_tower"]),
    ("The roll table under `criticals`", "icepool", ["our_criticals"], ["icepool_criticals"]),
    ("A pushed Year Zero roll", "icepool", ["our_push"], ["icepool_push"]),
    ("Ten Candles, 30 rolls", "icepool", ["our_candles", 30], ["icepool_candles", 30]),
]


def sample(*job):
    command = [sys.executable, Path(__file__).with_name("jobs.py"), *map(str, job)]
    # An editable install needs its bytecode cached, as the peers' was when they were installed.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    return json.loads(subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True).stdout)


def medians(samples, *job):
    taken = [sample(*job) for _ in range(samples)]
    return {key: median(each[key] for each in taken) for key in taken[0] if key != "answer"}


def agree(ours, theirs):
    """Odds must be equal. Live rolls must show each face about equally often."""
    if "answer" in ours:
        return ours["answer"] == theirs["answer"]
    counts = [(ours["faces"].get(face, 0), theirs["faces"].get(face, 0)) for face in "123456"]
    return all(abs(a - b) <= 6 * math.sqrt(a + b) for a, b in counts)


def race(samples):
    print("| Job | Peer | Ours | Theirs | Times as fast | Range |\n|---|---|---|---|---|---|")
    for job, peer, our_job, their_job in RACES:
        pairs = [(sample(*our_job), sample(*their_job)) for _ in range(samples)]
        if not all(agree(*pair) for pair in pairs):
            sys.exit(f"{job}: our answer and that of {peer} differ.")
        ours, theirs = (median(s["seconds"] for s in side) for side in zip(*pairs, strict=True))
        ratios = [theirs["seconds"] / ours["seconds"] for ours, theirs in pairs]
        print(
            f"| {job} | {peer} | {ours * 1e3:,.1f} ms | {theirs * 1e3:,.1f} ms | "
            f"{median(ratios):.2f} | {min(ratios):.2f} to {max(ratios):.2f} |",
            flush=True,
        )


def costs(samples):
    print("\n| Actions so far | Next action | Save | Load | Size |\n|---|---|---|---|---|")
    for actions in (100, 1_000, 10_000):
        game = medians(samples, "long_game", actions)
        print(
            f"| {actions:,} | {game['acting'] * 1e6:.0f} µs | {game['saving'] * 1e3:.1f} ms | "
            f"{game['loading'] * 1e3:.1f} ms | {game['bytes'] / 1e3:,.0f} kB |"
        )
    print(f"\nPulls a second: {medians(samples, 'pulling')['a_second']:,.0f}")
    print(f"Load and save, 50 results: {medians(samples, 'round_trip')['seconds'] * 1e3:.1f} ms")
    print(f"6 dice with 4 thorns: {medians(samples, 'thorns')['seconds'] * 1e3:.0f} ms")
    for preset in ("standard", "dread"):
        for plan in ("36x pull", "12x do task pulls 3", 'do conflict against "Player 2"'):
            seconds = medians(samples, "deeds", preset, plan)["seconds"]
            print(f"{plan}, {preset}: {seconds * 1e3:.0f} ms")
    long = sample("reading", 2_000)
    print(
        f"2,000 pulls: {long['getting']:.2f} s to get, {long['reading']:.2f} s to print and export"
    )
    for module in ("tenterhooks", "d20", "dyce", "icepool"):
        print(f"import {module}: {medians(samples, 'importing', module)['seconds'] * 1e3:.0f} ms")
    for actions in (0, 20):
        megabytes = sample("many_tables", actions)["megabytes"]
        print(f"10,000 tables after {actions} actions each: {megabytes:.0f} MB")
    print(f"Peak memory for odds at 350 pulls: {sample('our_curves', 350)['megabytes']:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=11)
    given = parser.parse_args()
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}\n")
    sample("long_game", 0)
    race(given.samples)
    costs(given.samples)
