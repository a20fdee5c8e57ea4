"""Values and saves that could grow without bound."""

import pytest

import tenterhooks as th
from support import house, refused, table_of
from thorns import Thorns


def deed(do_deed, **declared):
    return house("deed", offer_deed=lambda: th.Offer("Do"), do_deed=do_deed, **declared)


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


def shared(depth):
    value = [0]
    for _ in range(depth):
        value = [value] * 50
    return value


@pytest.mark.parametrize(
    ("make", "depth", "fault"), [(nested, 2_000, "deep"), (shared, 15, "many")]
)
def test_a_value_that_is_too_deep_or_too_wide_is_refused(make, depth, fault):
    value = make(depth)
    table = table_of(deed(lambda game: game.remember("n", make(depth)), shows="n"), Thorns())
    for give in (
        lambda: table.roll(1, options={"thorns": value}),
        lambda: table.set_counter("deed", "n", value),
        lambda: table.do("deed"),
        lambda: table.rules.with_options("thorns", thorns=value),
        lambda: th.Rules.from_dict({"rules": {"reseed": {"cards": value}}}),
    ):
        with refused(table, match=fault):
            give()


def test_a_vote_among_a_hundred_players_makes_a_small_save():
    def vote(game):
        for player in game.players:
            game.remember("vote", game.ask("Whom?", game.players, player=player), player=player)

    table = table_of(deed(vote, hides="vote"), players=100)
    table.do("deed")
    for _ in range(99):
        table.choose("Player 7")
    assert len(table.to_json()) < 1_500_000
