"""The very move that was undone gets the same luck. Anything else gets luck nobody has seen."""

import pytest

import tenterhooks as th
from clock import Clock
from hand import Hand
from support import NAMES, house, table_of
from thorns import Thorns


def reopened(table):
    return th.Table.from_json(table.to_json(), rules=table.rules)


def dice_of(table, call):
    """Thirty dice are the same twice only if they have the same luck."""
    return table.play(call).dice


def hands(table):
    return {name: set(pile) for name, pile in table.piles.items() if name.startswith("hand:")}


@pytest.mark.parametrize(
    "again", ["roll 30 by Ann", "roll 30 cut 2 by Ann", "roll 30 by Ann # with a note"]
)
def test_the_same_call_gets_the_same_dice_though_its_cut_or_note_differs(again):
    table = table_of()
    seen = dice_of(table, "roll 30 by Ann")
    for _ in range(3):
        table.undo()
        table = reopened(table)
        assert dice_of(table, again) == seen


def test_a_corrected_pool_keeps_the_dice_that_were_seen():
    table = table_of()
    seen = list(dice_of(table, "roll 30 by Ann"))
    table.undo()
    for die in dice_of(table, "roll 29 by Ann"):
        seen.remove(die)
    assert len(seen) == 1


@pytest.mark.parametrize(
    "other", ["roll 30 by Bo", "roll 30", "roll 30 by Ann secretly", "roll 30 thorns 1 by Ann"]
)
def test_any_other_call_gets_fresh_dice_and_the_first_does_not_get_its_own_back(other):
    table, seen = table_of(Thorns()), []
    for call in ("roll 30 by Ann", other, "roll 30 by Ann", other):
        seen.append(dice_of(table, call))
        table.undo()
    assert len(set(seen)) == 4


@pytest.mark.parametrize(
    "between",
    [
        lambda table: table.pull(),
        lambda table: table.join("Ed"),
        lambda table: table.move("9s", th.DISCARDS),
        lambda table: table.rename("Bo", "Bob"),
    ],
)
def test_any_change_in_between_gives_fresh_dice(between):
    table = table_of()
    seen = dice_of(table, "roll 30 by Ann")
    table.undo()
    between(table)
    assert dice_of(table, "roll 30 by Ann") != seen


def test_a_refusal_or_a_setting_in_between_changes_no_luck():
    table = table_of()
    seen = dice_of(table, "roll 30 by Ann")
    table.undo()
    assert not th.respond(table, "pull Zed", host=True).ok
    table.real, table.history_limit = "cards", 5
    assert dice_of(table, "roll 30 by Ann") == seen


def test_several_undone_moves_get_their_luck_again_in_order():
    table, calls = table_of(), [f"roll 30 by {player}" for player in NAMES]
    seen = [dice_of(table, call) for call in calls]
    for _ in calls:
        table.undo()
    table = reopened(table)
    assert [dice_of(table, call) for call in calls[:2]] == seen[:2]
    assert not {dice_of(table, call) for call in calls[:1:-1]} & set(seen)


@pytest.mark.parametrize("seed", range(5))
def test_a_call_that_names_whoever_would_have_made_it_is_the_same_call(seed):
    lucky = house(
        reports="n",
        offer_deed=lambda: th.Offer("Tick", player=th.HOST),
        do_deed=lambda game: game.report("n", game.roll_die(100)),
    )
    table = table_of(lucky, seed=seed)
    card = table.pull().card
    die = table.do("house", player=th.HOST).reports
    table.undo()
    table.undo()
    assert (table.pull("Ann").card, table.do("house").reports) == (card, die)


@pytest.mark.parametrize("call", ["roll 30 by Ann", "do deed"])
def test_an_undone_offer_is_the_same_only_for_whoever_has_just_taken_it(call):
    rerolls = house(
        offer_on_roll=lambda game, roll: [
            th.Offer("Reroll", player=player) for player in game.players if not roll.taken
        ],
        offer_taken=lambda game: game.reroll(),
    )

    def roll(game):
        game.make_roll(30)

    rolls = house("deed", offer_deed=lambda: th.Offer("Do"), do_deed=roll)
    table, seen = table_of(rerolls, rolls), []
    table.play(call)
    for player in ("Bo", "Bo", "Cy", "Bo"):
        table.choose("house", by=player)
        seen.append(table.history[-1].dice)
        table.undo()
        table = reopened(table)
    assert seen[0] == seen[1]
    assert len(set(seen)) == 3


def test_cards_dealt_to_the_wrong_player_do_not_go_to_the_right_one():
    def deal(game):
        game.move_random(8, th.DECK, th.own_pile("hand", game.ask("To whom?", game.players)))

    table = table_of(
        house(piles="hand", offer_deed=lambda: th.Offer("Deal", player=th.HOST), do_deed=deal)
    )
    table.do("house")
    table.choose("Ann")
    seen = hands(table)["hand:Ann"]
    table.undo()
    table.choose("Bo")
    assert hands(table)["hand:Bo"] != seen


def test_luck_before_an_undone_answer_stays_as_it_was_shown():
    def deed(game):
        game.make_roll(30)
        game.ask("Again?", ["yes", "of course"])
        game.make_roll(30)

    table = table_of(house(offer_deed=lambda: th.Offer("Do"), do_deed=deed))
    table.do("house")
    first = table.choose("yes").results
    table.undo()
    second = reopened(table).choose("of course").results
    assert (first[0].dice == second[0].dice, first[1].dice == second[1].dice) == (True, False)


def test_every_set_up_deals_hands_that_nobody_has_seen():
    table = table_of(Hand(cards=5))
    seen = [hands(table)]
    for before_the_reset in (
        lambda: None,
        lambda: None,
        lambda: [table.leave("Ann"), table.undo()],
        table.undo,
        table.pull,
        lambda: table.change_rules(table.rules.plus(Clock())),
    ):
        before_the_reset()
        table.reset()
        seen.append(hands(table))
    table = reopened(table)
    table.change_rules(th.Rules())
    table.change_rules(th.Rules(Hand(cards=5)))
    dealt = [frozenset(hand) for deal in (*seen, hands(table)) for hand in deal.values()]
    assert len(set(dealt)) == len(dealt) == 8 * 4


def test_a_lobby_whose_first_pull_is_undone_is_dealt_again():
    table = table_of(Hand(cards=5), players=[])
    table.join("Ann")
    table.pull()
    seen = hands(table)
    table.undo()
    table.pull()
    assert hands(table) != seen
