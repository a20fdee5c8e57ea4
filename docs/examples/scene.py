"""A short scene with the four main rules on. The seed makes it the same every time."""

import io
import sys

import tenterhooks as th
from tenterhooks_rules import AceReshuffle, Reseed

if isinstance(sys.stdout, io.TextIOWrapper):
    sys.stdout.reconfigure(encoding="utf-8")  # A pipe on Windows could not take the suits.

rules = th.Rules.standard().plus(AceReshuffle(), Reseed(cards=2, every=5))
table = th.Table(rules, players=["Ann", "Bo", "Cy", "Di"], seed=6)
print(f"Rules: {rules}")

print("\nThe cellar stairs creak. Everyone pulls, and pulls again.")
for _ in range(8):
    pull = table.pull()
    if pull.pending:
        print(pull)
        pull = table.choose("ace-redraw")
    print(pull)

print("\nSomething is at the door.")
print(table.roll(th.Pool(reputation=1, skill=2, advantage=1), player="Ann"))
print(table.roll(4, cut=th.Cut(reasons=[th.Circumstance.INJURY, "the dark"]), player="Bo"))
print(table.roll(1, cut=1, player="Cy"))

odds = th.pull_odds(10, table=table)
print(f"\nThe chance of getting through ten more pulls with no failure: {odds.no_failure:.1%}")
