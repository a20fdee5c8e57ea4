"""The ``game`` that hooks are given: a rule's only way to see or change anything."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, cast

from . import checks, events, limits, loops, memory, pull
from .actions import RollAction, leaves_a_die
from .cards import Card, Verdict, Why
from .dice import Die, Shape, in_hand, shape_of
from .errors import IllegalActionError, InputError
from .piles import DECK, Deck, Pile, look_at
from .ruleset import EFFECTS, Hook
from .views import PullInPlay, RollInPlay

if TYPE_CHECKING:
    from .play import Play

_BEFORE_THROW = ("before_roll", "cut_before_roll", "no_dice")


class Game:
    """The game as one rule sees it, during one call of one hook.

    Any hook may read it. Only an effect may change it or leave something to chance.
    A ``where`` is a test of one card, and is put to every card in the game.
    """

    __slots__ = ("_hook", "_open", "_play")

    def __init__(self, play: Play, hook: Hook) -> None:
        self._play = play
        self._hook = hook
        self._open = True

    @property
    def players(self) -> tuple[str, ...]:
        """Everyone at the table, in seat order."""
        return self._play.players

    @property
    def player(self) -> str | None:
        """Who is pulling or rolling. ``None`` in ``set_up``, or if a roll names nobody."""
        action = self._play.action
        return None if action is None else action.player

    @property
    def pull(self) -> PullInPlay | None:
        """The pull under way, if there is one."""
        action = self._play.action
        return PullInPlay(self, action) if action is not None and action.kind == "pull" else None

    @property
    def roll(self) -> RollInPlay | None:
        """The roll under way, if there is one."""
        action = self._play.action
        return RollInPlay(self, action) if action is not None and action.kind == "roll" else None

    @property
    def fail_on(self) -> int:
        """The highest rank that fails under the core rules."""
        return self._play.rules.fail_on

    @property
    def deck(self) -> Deck:
        """The deck."""
        return Deck(DECK, self._play.piles)

    def pile(self, name: str) -> Pile:
        """A pile: one of the core's, one that a rule declares, or an :func:`own_pile`."""
        return look_at(self._play.piles, self._pile(name))

    def rule(self, name: str) -> Any:
        """A rule that this one ``needs``, to read its options."""
        if name not in self._hook.rule.needs:
            raise InputError(f"To read {checks.show(name)}, list it in @th.rule(..., needs=[...]).")
        return self._play.rules.by_name[name]

    def verdict_on(self, card: Card | str) -> Verdict:
        """How a card would be judged if it were drawn now."""
        return pull.verdict_on(self._play, self._card(card))[0]

    def pile_for(self, card: Card | str, why: Why | None = None) -> str:
        """Where a card would go. With no ``why``, where it would go if it were drawn now."""
        if why is None:
            why = pull.WHY[self.verdict_on(card)]
        checks.instance(why, Why, "why", "a th.Why")
        return pull.pile_for(self._play, self._card(card), why)[0]

    def recall(self, key: str, default: Any = None, *, player: str | None = None) -> Any:
        """A copy of what this rule remembers under a key, for the table or for one player.

        Changing the copy changes nothing: pass it to :meth:`remember` again.
        """
        text = self._play.recall(self._key(key, player))
        return default if text is None else memory.decode(text)

    def remember(self, key: str, value: object, *, player: str | None = None) -> None:
        """Keep a value for this rule. It is saved, undone and counted in the odds.

        A value is ``None``, a bool, a number, text, a :class:`Card`, :class:`Rank`,
        :class:`Suit`, :class:`Verdict` or :class:`Outcome`, or a list, tuple or text-keyed dict
        of those. A dict comes back with its keys sorted. What is kept for a player is forgotten
        when they leave.
        """
        rule = self._allow("remember", EFFECTS)
        self._play.remember(self._key(key, player), memory.encode(value))
        self._play.tell("remembered", rule, value=key)

    def tag(self, tag: str) -> None:
        """Tag the result with one of the ``tags`` that this rule declares."""
        rule = self._allow("tag", EFFECTS[1:])
        if tag not in self._hook.rule.tags:
            raise InputError(
                f"The tag {checks.show(tag)} is not in its @th.rule(..., tags=[...]), which "
                f"lists {checks.listed(self._hook.rule.tags)}."
            )
        assert self._play.action is not None
        self._play.record_tag(self._play.action, tag)
        self._play.tell("tagged", rule, value=tag)

    def move(self, card: Card | str, to: str) -> None:
        """Move one card to a pile, from wherever it is."""
        rule = self._allow("move", EFFECTS)
        card, to = self._card(card), self._pile(to)
        source = self._play.piles.locate(card)
        if source != to:
            self._play.piles.move(card, source, to)
            self._play.tell("moved", rule, cards=(card,), from_pile=source, to_pile=to)

    def move_random(
        self, count: int, source: str, to: str, *, where: Callable[[Card], object] | None = None
    ) -> None:
        """Move ``count`` cards, picked at random, or all that there are if there are fewer."""
        rule = self._allow("move_random", EFFECTS)
        count = min(checks.whole(count, "The number of cards", 0, 2**63), limits.CARDS)
        source, to, among = self._pile(source), self._pile(to), self._play.piles.pack.select(where)
        if count and source != to:
            self._play.move_random(count, source, to, among, rule)

    def move_all(
        self, source: str, to: str, *, where: Callable[[Card], object] | None = None
    ) -> None:
        """Move every card of one pile to another."""
        self._allow("move_all", EFFECTS)
        self.move_random(limits.CARDS, source, to, where=where)

    def pick(self, pile: str, *, where: Callable[[Card], object] | None = None) -> Card | None:
        """Look at a random card of a pile, leaving it there. ``None`` if there is none."""
        rule = self._allow("pick", EFFECTS)
        pile = self._pile(pile)
        card = self._play.pick(pile, rule, self._play.piles.pack.select(where))
        if card is not None:
            self._play.tell("picked", rule, cards=(card,), from_pile=pile)
        return card

    def roll_die(self, sides: int = 6) -> int:
        """Roll a die of the rule's own, apart from any pool, and return its face."""
        rule = self._allow("roll_die", EFFECTS)
        dice = self._play.chance.throw((Shape.checked(sides, ""),), rule)
        self._play.tell("rolled", rule, dice=dice)
        return dice[0].face

    def add_dice(self, count: int = 1, *, sides: int = 6, label: str = "") -> None:
        """Add dice to the pool. In ``before_roll``, ``after_throw`` or ``offer_taken``."""
        rule, roll = self._rolling("add_dice", ("before_roll", "after_throw", "offer_taken"))
        room = limits.DICE_WITH_RULES - len(roll.pool)
        added = (Shape.checked(sides, label),) * checks.whole(count, "The dice to add", 0, room)
        if added:
            roll.pool = in_hand(roll.pool + added)
            roll.unthrown, roll.becomes = in_hand(roll.unthrown + added), None
            self._play.tell("pool-changed", rule, value=count)

    def remove_dice(self, count: int = 1) -> None:
        """Take dice out of the pool, plain six-sided ones first. In ``before_roll``."""
        rule, roll = self._rolling("remove_dice", ("before_roll",))
        if checks.whole(count, "The dice to remove", 0, limits.DICE_WITH_RULES):
            roll.lost += count
            self._play.tell("pool-changed", rule, value=-count)

    def change_cut(self, by: int) -> None:
        """Add to the Cut; ``by`` may be negative. In ``before_roll`` or ``offer_taken``."""
        rule, roll = self._rolling("change_cut", ("before_roll", "offer_taken"))
        if checks.whole(by, "The change of Cut", -limits.CUT, limits.CUT):
            roll.cut += by
            self._play.tell("cut-changed", rule, value=by)

    def reroll(self, dice: Iterable[Die] | None = None) -> None:
        """Roll some of the dice again, or all of them. In ``after_throw`` or ``offer_taken``."""
        rule, roll = self._rolling("reroll", ("after_throw", "offer_taken"))
        if dice is None:
            roll.dice, roll.unthrown, roll.becomes = (), roll.pool, None
            self._play.tell("rerolled", rule)
        elif again := checks.several(dice, "The dice to reroll", limits.DICE_WITH_RULES):
            left = list(roll.dice)
            for die in again:
                if die not in left:
                    raise InputError(f"{checks.show(die)} is not one of roll.dice.")
                left.remove(die)
            roll.dice, roll.becomes = tuple(left), None
            roll.unthrown = in_hand([*roll.unthrown, *map(shape_of, again)])
            self._play.tell("rerolled", rule, dice=tuple(sorted(again)))

    def _allow(self, method: str, hooks: tuple[str, ...]) -> str:
        if not self._open:
            raise IllegalActionError("A game is good only during the hook that it was given to.")
        if self._hook.name not in hooks:
            raise IllegalActionError(f"game.{method}() works only in {checks.listed(hooks, 'or')}.")
        if len(self._play.notes) > limits.EVENTS * len(events.FIELDS):
            raise loops.Endless
        return self._hook.rule.name

    def _rolling(self, method: str, hooks: tuple[str, ...]) -> tuple[str, RollAction]:
        rule = self._allow(method, hooks)
        if self.roll is None:
            raise IllegalActionError(f"game.{method}() works only during a roll.")
        return rule, cast(RollAction, self._play.action)

    def _land_dice(self) -> None:
        if self._hook.name in _BEFORE_THROW:
            raise IllegalActionError(
                "The dice are not thrown yet. roll.size says how many there are."
            )
        roll = cast(RollAction, self._play.action)
        if self._open and roll.unthrown and leaves_a_die(roll):
            self._play.throw(roll)

    def _card(self, card: Card | str) -> Card:
        return self._play.piles.pack.card(card)

    def _pile(self, name: object) -> str:
        return self._play.piles.pack.pile(name, self._play.players)

    def _key(self, key: str, player: str | None) -> memory.Key:
        if player is not None:
            player = checks.seated(player, self._play.players)
        return self._hook.rule.name, player, checks.line(key, "A key")
