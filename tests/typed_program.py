"""A user's program. A type checker must object to each line marked wrong, and to no other."""

from fractions import Fraction
from typing import assert_type

import tenterhooks as th
from tenterhooks_rules import Reseed


@th.rule("omens", reports="omens")
class Omens:
    omens: int = th.option(default=0, per="roll")

    @th.hookimpl
    def before_roll(self, game: th.Game) -> None:
        game.add_dice(self.omens, aside=True)

    @th.hookimpl
    def shift_outcome(self, roll: th.RollInPlay) -> int:
        return len(roll.aside)


def thrifty(pull: th.Pull, table: th.TableView) -> th.Offer | None:
    return pull.offers[0] if len(table.deck) < 30 else None


def right_uses() -> None:
    table = th.Table(th.Rules.standard().plus(Omens(omens=1), Reseed(every=2)), players=["Ann"])
    policy: th.Policy = thrifty
    odds = th.odds(th.total(lambda pull: not pull.success), over=["pull"] * 2, policy=policy)
    assert_type(odds.at_least(1), th.Ratio)
    assert Fraction(odds[0]) < 1
    th.until(lambda result: result.trouble if result.kind == "roll" else result.card.rank)
    pull = table.pull(drew="2s")
    if pull.pending:
        pull = table.stand(by="Ann")
    assert not pull.success
    played = table.play(th.Call.roll(1, rolled=[5, 1]))
    if isinstance(played, th.Roll):
        assert_type(played.to_dict()["kept"][0]["face"], int)
        assert any(event.kind == "shifted" for event in played.events)
        print(played.outcome)
    assert_type(table.to_dict()["next_player"], str | None)
    assert_type(th.respond(table, "status").buttons, tuple[th.Button, ...])
    assert_type(th.catalogue()[0]["options"][0]["name"], str)


def mistakes(table: th.Table, roll: th.Roll, game: th.Game) -> None:
    Reseed(every="2")  # wrong
    Reseed().every = 1  # wrong
    rerolled: th.Roll = table.choose("reroll")
    print(rerolled.card)  # wrong
    print(rerolled.sucess)  # wrong
    print(table.stand().sucess)  # wrong
    th.total(lambda pull: pull.sucess)  # wrong
    print(table.play("pull").success)  # wrong
    print(roll.events[0].kind == "roled")  # wrong
    print(roll.kind == "pull")  # wrong
    print(roll.to_dict()["card"])  # wrong
    print(roll.to_dict()["cut"].upper())  # wrong
    print(table.to_dict()["seed"])  # wrong
    print(table.next_player.upper())  # wrong
    print(roll.deciding.face)  # wrong
    table.roll("4")  # wrong
    th.pull_odds(5, policy="on_failure")  # wrong
    th.odds(lambda pull: 1, over=3)  # wrong
    th.option(default=0, per="turn")  # wrong
    game.report("omens", "one")  # wrong


if __name__ == "__main__":
    right_uses()
