"""The core rules of the deck."""

from collections import Counter
from itertools import pairwise

import pytest

import tenterhooks as th
from support import FIFTY_TWO, RANKS, house, only, refused, spelt, table_of
from tenterhooks_rules import AceRedraw


def test_the_deck_is_the_standard_52_with_aces_high():
    assert spelt(table_of().deck) == FIFTY_TWO


@pytest.mark.parametrize("fail_on", range(2, 11))
def test_ranks_up_to_fail_on_fail_and_the_rest_succeed(fail_on):
    table = table_of(fail_on=fail_on)
    failed = {card for card in FIFTY_TWO if not table.pull(drew=card).success}
    assert failed == {rank + suit for rank in RANKS[: fail_on - 1] for suit in "♠♥♦♣"}


def test_fail_on_is_4_by_default():
    assert th.Rules().fail_on == th.Rules.standard().fail_on == 4


@pytest.mark.parametrize("fail_on", [1, 11, "4", 4.0, True, None])
def test_fail_on_is_a_whole_number_from_2_to_10(fail_on):
    with pytest.raises(th.InputError, match="fail_on"):
        th.Rules(fail_on=fail_on)


def test_a_success_is_discarded_and_a_failure_goes_back():
    table = table_of()
    table.pull(drew="5h")
    table.pull(drew="4h")
    assert spelt(table.piles["discards"]) == ["5♥"]
    assert "4h" in table.deck
    assert len(table.deck) == 51


def test_a_card_that_enters_the_deck_is_shuffled_in_and_every_draw_is_uniform():
    table = table_of(only("2s 2h 3s 3h 4s 4h"))
    drawn = spelt(table.pull().card for _ in range(6_001))
    pairs = Counter(pairwise(drawn))
    # 66.6 is the 99.9th percentile of chi-squared with 35 degrees of freedom.
    assert len(pairs) == 36
    assert sum((count - 6_000 / 36) ** 2 / (6_000 / 36) for count in pairs.values()) < 66.6


def test_a_discarded_card_never_comes_back_unbidden():
    table = table_of()
    successes = [pull.card for pull in (table.pull() for _ in range(400)) if pull.success]
    assert len(successes) == len(set(successes)) == 40


def test_play_goes_on_after_a_failure_and_an_exhausted_deck_always_fails():
    table = table_of(only("2s 9s"))
    assert not table.pull("Ann", drew="2s").success
    assert not table.exhausted
    assert table.pull("Ann", drew="9s").success
    assert table.exhausted
    assert not any(table.pull().success for _ in range(5))


def test_pulling_from_an_empty_deck_is_an_error():
    table = table_of(only("9s"))
    table.pull()
    assert table.exhausted
    with refused(table, th.IllegalActionError, "deck is empty"):
        table.pull()


def test_a_pull_runs_its_steps_in_order_and_counts_once():
    marker = house(tags="done", after_pull=lambda game: game.tag("done"))
    table = table_of(AceRedraw(), marker)
    table.pull(drew="2s")
    assert table.history == ()
    pull = table.choose("ace-redraw", drew="9s")
    assert [event.kind for event in pull.events] == [
        *("drew", "judged", "placed", "offered"),
        *("chose", "spent", "placed"),
        *("drew", "judged", "placed"),
        "tagged",
    ]
    assert table.history == (pull,)
    assert table.pull().number == pull.number + 1 == 2


def test_a_failure_is_back_in_the_deck_before_the_redraw():
    table = table_of(AceRedraw())
    table.pull(drew="2s")
    assert str(table.choose("ace-redraw", drew="2s").card) == "2♠"


def test_with_no_name_it_is_the_seat_after_the_last_to_pull():
    table = table_of()
    pullers = [table.pull(name).player for name in (None, None, "Di", None, "Ann", None)]
    assert pullers == ["Ann", "Bo", "Di", "Ann", "Ann", "Bo"]


@pytest.mark.parametrize(
    ("last", "leaver", "next_up"),
    [("Bo", "Ann", "Cy"), ("Bo", "Bo", "Cy"), ("Bo", "Cy", "Di"), ("Di", "Di", "Ann")],
)
def test_the_turn_passes_on_when_someone_leaves(last, leaver, next_up):
    table = table_of()
    table.pull(last)
    table.leave(leaver)
    assert table.pull().player == next_up


def test_a_newcomer_takes_the_last_seat():
    table = table_of()
    table.pull("Di")
    table.join("Ed")
    assert table.pull().player == "Ed"


def test_leaving_and_joining_leave_the_deck_and_a_shared_pile_alone():
    table = table_of(AceRedraw())
    before = table.piles
    table.leave("Ann")
    table.join("Ed")
    table.join("Flo")
    assert table.piles == before


def test_a_leavers_own_cards_leave_play_and_a_newcomer_gets_no_ace():
    table = table_of(AceRedraw(personal=True))
    (event,) = table.leave("Bo")
    assert spelt(event.cards) == spelt(table.piles["out-of-play"]) == ["A♥"]
    table.join("Bo")
    assert not table.pull("Bo", drew="2s").pending
