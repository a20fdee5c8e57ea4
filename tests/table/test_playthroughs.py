"""What a seed gives is pinned, on every platform and Python version.

It needs only the library, so it also runs bare: ``python tests/table/test_playthroughs.py``.
"""

import hashlib
import sys
from pathlib import Path

import tenterhooks as th

RECORDED = Path(__file__).parents[1] / "data" / "playthroughs.txt"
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


def evening():
    """Options, dice aside, deeds, unseating and corrections."""
    sys.path.append(str(Path(__file__).parents[2] / "docs" / "examples"))
    from stress import Push, Rest, Stress
    from thorns import Thorns

    @th.rule("burn")
    class Burn:
        @th.hookimpl
        def set_up(self, game):
            game.move_random(2, th.DECK, th.OUT_OF_PLAY)

    bundled = th.Rules.from_dict({"rules": {"elimination": {}, "sacrifice": {}}})
    rules = th.Rules.standard().plus(Stress(), Push(), Rest(), Thorns(), *bundled)
    table = th.Table(rules, players=["Ann", "Bo", "Cy"], seed="evening")
    for act in range(3):
        for call in [
            "3 thorns 2 push by Ann",
            "do rest by Ann",
            "do sacrifice by Cy",
            *["pull"] * 5,
        ]:
            result = table.play(call)
            result = table.stand() if result.pending else result
            if not table.players:
                break
        for player in sorted({"Ann", "Bo", "Cy"}.difference(table.players)):
            table.join(player)
        table.reset() if act else table.change_rules(rules.plus(Burn()))
    for result in table.log:
        shown = [e for e in result.events if e.dice or e.kind in ("drew", "moved", "unseated")]
        things = [" ".join(map(str, [e.kind, *e.cards, *e.dice])) for e in shown]
        yield f"{result.kind} {result.number} {result.player}: {'; '.join(things)}"


def test_a_seed_gives_the_recorded_evening():
    assert list(evening()) == RECORDED.with_name("evening.txt").read_text("utf-8").splitlines()


def test_the_luck_of_a_deed_and_of_dice_aside_is_their_rules():
    class Lucky:
        offer_deed = th.hookimpl(lambda self: th.Offer("Try"))
        do_deed = th.hookimpl(lambda self, game: game.report("face", game.roll_die(8)))
        before_roll = th.hookimpl(lambda self, game: game.add_dice(sides=8, aside=True))

    table = th.Table(th.Rules(th.rule("lucky", reports="face")(Lucky)()), seed=7)
    faces = [table.do("lucky").reports["face"], table.roll(1).aside[0].face]
    names = [b"7\ndeed lucky 1 0\nlucky\n0", b"7\nroll 1 0\nlucky\n0"]
    assert faces == [hashlib.blake2b(name).digest()[0] % 8 + 1 for name in names]


def test_a_seed_gives_the_recorded_game():
    assert list(playthroughs()) == RECORDED.read_text("utf-8").splitlines()


def test_dice_come_from_blake2b_of_the_seed_and_the_call():
    stream = b"".join(hashlib.blake2b(b"7\nroll 1 0\n\n%d" % block).digest() for block in (0, 1))
    expected = [byte % 6 + 1 for byte in stream if byte < 252][:100]
    assert [die.face for die in th.Table(seed=7).roll(100).dice] == sorted(expected)


if __name__ == "__main__":
    test_a_seed_gives_the_recorded_game()
    test_a_seed_gives_the_recorded_evening()
    print("The recorded playthroughs hold.")
