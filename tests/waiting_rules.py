"""Hypothesis strategies for small rules that ask, pull and roll, with effects around each wait."""

from hypothesis import strategies as st

import tenterhooks as th
from support import house, only
from tenterhooks_rules import AceRedraw, Elimination, Reseed, ZeroDiceFail

PLAYERS = ["Ann", "Bo"]


# Each instruction takes the game and the hook's own notes, and returns a number to add to those.
def ask(game, notes):
    return game.ask(f"After {notes['seen']}?", ["this", "that"]) == "that"


def ask_and_catch_everything(game, notes):
    try:
        return ask(game, notes)
    except BaseException:
        return count_up(game, notes)


def guess(game, notes):
    """The prompt tells nothing of what the hook has seen, and the right answer depends on it."""
    is_right = (game.ask("Odd or even?", ["odd", "even"]) == "odd") == notes["seen"] % 2
    game.report("seen", 3 * is_right)


def roll_then_guess(game, notes):
    """What is read of the dice is read only after the prompt."""
    if game.players:
        made = game.make_roll(2, player=game.players[0])
        is_odd = game.ask("Odd or even?", ["odd", "even"]) == "odd"
        game.report("seen", 2 * (is_odd == made.count(lambda die: die.face > 4) % 2))


def ask_the_host(game, notes):
    return int(game.ask(f"After {notes['seen']}?", ["2", "0", "1"], player=th.HOST))


def count_up(game, notes):
    game.remember("count", count := (game.recall("count", 0) + notes["seen"] + 1) % 3)
    return count


def return_a_discard(game, notes):
    game.move_random(1, th.DISCARDS, th.DECK)


def keep_a_card(game, notes):
    if (card := game.pick(th.DISCARDS)) is not None:
        notes["later"] = lambda: game.move(card, th.DECK) or card.rank % 2
        return card.rank


def keep_dice(game, notes):
    throw = game.roll_dice(2, sides=2)
    notes["later"] = lambda: throw.count(lambda die: die.face == 2)


def toss_a_coin(game, notes):
    return game.roll_die(2)


def read_the_action(game, notes):
    if game.pull and "before" not in notes["hook"]:
        card = game.pull.card
        notes["later"] = lambda: (card in game.deck) + (card == game.pull.card)
        return card.rank
    if game.roll and "before" not in notes["hook"]:
        notes["later"] = lambda: game.roll.count(lambda die: die.face % 2)
        return game.roll.count(lambda die: die.face > 3)


def unseat_someone(game, notes):
    if notes["seen"] % 2 and game.players:
        game.unseat(game.players[-1])


def pull(game, notes):
    if game.players:
        made = game.make_pull(game.players[notes["seen"] % len(game.players)])
        notes["later"] = lambda: made.card.rank + made.number + len(made.taken)
        return made.success


def roll(game, notes):
    if game.players:
        try:
            made = game.make_roll(notes["seen"] % 2, player=game.players[0])
        except th.NoDiceError:
            return 5
        notes["later"] = lambda: made.count(lambda die: die.face % 2)
        return made.outcome


ANYWHERE = [
    *(ask, ask_the_host, count_up, return_a_discard, keep_a_card, keep_dice, read_the_action),
    *(ask_and_catch_everything, unseat_someone),
    toss_a_coin,
    lambda game, notes: len(game.deck),
    lambda game, notes: notes["later"](),
    lambda game, notes: game.report("seen", notes["seen"]),
]
HOOKS = ["before_pull", "after_pull", "before_roll", "after_throw", "after_roll"]
HOOKS += ["offer_taken", "after_unseat"]


def hook_that_runs(hook, program):
    def run(game):
        notes = {"seen": 0, "later": lambda: 0, "hook": hook}
        for instruction in program:
            notes["seen"] += int(instruction(game, notes) or 0)
        game.report("seen", notes["seen"])

    run.is_lucky = not {toss_a_coin, keep_a_card, keep_dice}.isdisjoint(program)
    return run


def has_own_luck(rules):
    hooks = (getattr(rule, hook, None) for rule in rules for hook in ("do_deed", *HOOKS))
    return any(getattr(hook, "is_lucky", False) for hook in hooks)


@st.composite
def programs(draw, waits):
    before, after = (st.lists(st.sampled_from(ANYWHERE), max_size=most) for most in (1, 2))
    middle = st.lists(st.sampled_from(waits), min_size=1, max_size=1 + (pull in waits))
    return (*draw(before), *draw(middle), *draw(after))


@st.composite
def waiting_rules(draw):
    doing = hook_that_runs("do_deed", draw(programs([ask, pull, roll, guess, roll_then_guess])))
    rules = [house("deed", reports="seen", offer_deed=lambda: th.Offer("Do"), do_deed=doing)]
    if hook := draw(st.none() | st.sampled_from(HOOKS)):
        run = hook_that_runs(hook, draw(programs([ask, ask_the_host, guess])))
        rules.append(house("asker", reports="seen", needs="ace-redraw", **{hook: run}))
    extras = [Elimination(), Reseed(cards=1, every=2), ZeroDiceFail()]
    rules += draw(st.lists(st.sampled_from(extras), max_size=2, unique=True))
    # A roll that turns out to be illegal only after a wait cannot be handed back to its deed.
    rules += [ZeroDiceFail()] * (hook == "before_roll" and ZeroDiceFail() not in rules)
    return th.Rules(only("2s 9s 10h"), AceRedraw(aces=1), *rules)


CALLS = st.sampled_from(["do deed", "do deed", "pull", "roll 1 by Ann"])


@st.composite
def waiting_tables(draw):
    """A table that is new, or part of the way through a call."""
    table = th.Table(draw(waiting_rules()), players=PLAYERS, seed=draw(st.integers(0, 99)))
    table.move("9s", th.DISCARDS) if draw(st.booleans()) else None
    if draw(st.booleans()):
        table.play(draw(CALLS))
        for place in draw(st.lists(st.integers(0, 2), max_size=2)):
            if table.pending:
                table.choose(table.pending.offers[place % len(table.pending.offers)])
    return table
