"""What a seed gives is pinned, on every platform and Python version.

It needs only the library, so it also runs bare: ``python tests/test_playthroughs.py``.
"""

import hashlib
from pathlib import Path

import tenterhooks as th

RECORDED = Path(__file__).parent / "data" / "playthroughs.txt"
GAMES = [
    (7, 4, {"ace-redraw": {}, "zero-dice-fail": {}}),
    (
        "né",
        5,
        {
            "ace-redraw": {"multiple": True},
            "ace-reshuffle": {},
            "reseed": {},
            "blades-zero-dice": {},
        },
    ),
    (
        -1,
        3,
        {"ace-redraw": {"personal": True}, "restack": {}, "penalty": {}, "wildsea-zero-dice": {}},
    ),
]


def playthroughs():
    """Cards and dice alone, so that a change of wording changes nothing here."""
    for seed, players, rules in GAMES:
        table = th.Table(th.Rules.from_dict({"rules": rules}), players=players, seed=seed)
        yield f"seed {seed}, {players} players, {' '.join(rules)}"
        for turn in range(40):
            result = table.roll(turn // 3 % 7, cut=turn % 2) if turn % 3 == 2 else table.pull()
            while result.pending:
                result = table.choose("ace-redraw") if turn % 4 else table.stand()
            shown = [e for e in result.events if e.kind in ("drew", "spent", "moved", "rolled")]
            things = [" ".join(map(str, [e.kind, *e.cards, *e.dice])) for e in shown]
            yield "  " + "; ".join([*things, "success" if result.success else "failure"])
    yield "100 dice: " + "".join(map(str, th.Table(seed=0).roll(100).dice))


def test_a_seed_gives_the_recorded_game():
    assert list(playthroughs()) == RECORDED.read_text("utf-8").splitlines()


def test_dice_come_from_blake2b_of_the_seed_and_the_call():
    stream = b"".join(hashlib.blake2b(b"7\nroll 1 0\n\n%d" % block).digest() for block in (0, 1))
    expected = [byte % 6 + 1 for byte in stream if byte < 252][:100]
    assert [die.face for die in th.Table(seed=7).roll(100).dice] == sorted(expected)


if __name__ == "__main__":
    test_a_seed_gives_the_recorded_game()
    print("The recorded playthroughs hold.")
