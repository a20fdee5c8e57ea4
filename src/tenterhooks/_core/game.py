"""``Game``: the ``game`` argument of a hook, through which a rule sees and changes everything.

Each method checks that the current hook may use it, checks its arguments, and then acts on the
``Play`` or on the action under way.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NoReturn, TypeVar

from .. import _checks as checks
from .. import _limits as limits
from .._view.viewer import HOST
from ..errors import IllegalActionError, InputError, PlayerOutError, RefusedError
from . import waiting
from .action import Action, Kind, Request, as_options
from .cards import Card, Verdict, Why
from .deck import Deck, Pile, SizesOnly, face_down, read_deck, read_pile
from .dice import Cut, Die, DieType, Pool, Throw, as_cut, as_pool, as_test, leaves_a_die
from .play import Key, Play, checked_pile
from .pull import DEFAULT_PILE, WHY, Pull, PullAction, PullInPlay, judge_card
from .roll import Roll, RollAction, RollInPlay

T = TypeVar("T")
MAY_REFUSE = ("before_pull", "before_roll", "do_deed")
_BEFORE_THROW = ("before_roll", "cut_before_roll", "no_dice")

# Stands in for the action when a hook runs outside any, as in set-up. It has no player, and its
# call is never read.
NO_ACTION = Action(Request(kind="deed"))


class Game:
    """The game as one rule sees it, while one of its hooks is running.

    Any hook may read it. Only an *effect*, such as ``before_roll``, may change it or get random
    results from it. A *question*, such as ``judge_card``, only returns an answer.

    Some methods take ``where``, a function that says whether a card counts. It is called on every
    card in the game, and not just those in the pile.
    """

    __slots__ = (
        "_action",
        "_failed_makes",
        "_had_luck",
        "_hook",
        "_is_effect",
        "_make_error",
        "_one_answer_asks",
        "_open",
        "_play",
        "_rule",
        "_signal",
    )

    def __init__(self, play: Play, action: Action, rule: str, hook: str, is_effect: bool) -> None:
        self._play = play
        self._action = action
        self._rule = rule
        self._hook = hook
        self._is_effect = is_effect
        self._open = True
        # Whether the hook has had a random result since it began, or since it was last answered.
        # A random move of cards counts, even if the pile leaves nothing to choose.
        self._had_luck = False
        # How many pulls and rolls it could not make, and the latest one's error, which is no fault
        # of the rule's.
        self._failed_makes = 0
        self._make_error: Exception | None = None
        # How often it has asked with only one answer, which neither waits nor causes an event.
        self._one_answer_asks = 0
        # What a wait raised to leave the hook. It is raised again if the hook catches it.
        self._signal: BaseException | None = None

    @property
    def players(self) -> tuple[str, ...]:
        """Everyone at the table, in seat order."""
        return self._play.players

    @property
    def player(self) -> str | None:
        """Whose action it is, or :data:`HOST`. ``None`` in ``set_up``, or if a roll names none."""
        return self._action.player

    @property
    def rule_name(self) -> str:
        """The name of the rule whose hook this is. Use it so that subclasses work too."""
        return self._rule

    @property
    def pull(self) -> PullInPlay | None:
        """The pull under way, if there is one."""
        return PullInPlay(self._action) if isinstance(self._action, PullAction) else None

    @property
    def roll(self) -> RollInPlay | None:
        """The roll under way, if there is one."""
        action = self._action
        return (
            RollInPlay(action, self._throw_waiting_dice) if isinstance(action, RollAction) else None
        )

    @property
    def fail_on(self) -> int:
        """The highest rank that fails under the core rules."""
        return self._play.fail_on

    @property
    def deck(self) -> Deck:
        """The deck."""
        return read_deck(self._play)

    def pile(self, name: str) -> Pile:
        """A pile: one of the core's, one that a rule declares, or an :func:`own_pile`.

        If another rule has it face down, only ``len()`` works, unless this rule ``needs`` that one.
        """
        name = self._pile(name)
        may_read = self._play.may_read(self._rule, name)
        return read_pile(self._play if may_read else SizesOnly(self._play, name), name)

    def rule(self, name: str) -> Any:
        """Another rule, to read its options as they are for this call.

        This rule must list it in ``needs``, or in ``after``. In that case it may be off, and then
        this is ``None``.
        """
        if name not in self._play.declared(self._rule, "after"):
            self._check_needs(name)
        return self._play.rule(name)

    def verdict_on(self, card: Card | str) -> Verdict:
        """How a card would be judged if it were drawn now."""
        return judge_card(self._play, self._supposed(), self._card(card))[0]

    def pile_for(self, card: Card | str, why: Why | None = None) -> str:
        """Where a card would go. With no ``why``, where it would go if it were drawn now."""
        if why is None:
            why = WHY[self.verdict_on(card)]
        checks.instance(why, Why, "why", "a th.Why")
        pile, _ = self._play.query("place_card", self._supposed(), card=self._card(card), why=why)
        return pile or DEFAULT_PILE[why]

    def recall(
        self, key: str, default: Any = None, *, player: str | None = None, rule: str | None = None
    ) -> Any:
        """A copy of what this rule remembers under a key, for the table or for one player.

        To change the value, pass the changed copy to :meth:`remember`. Give ``rule`` to read a key
        that another rule ``shares``. This rule must list that one in ``needs``.
        """
        return self._play.recall(self._key(key, player, rule), default)

    def remember(
        self, key: str, value: object, *, player: str | None = None, rule: str | None = None
    ) -> None:
        """Keep a value for this rule. It is saved, undone and counted in the odds.

        A value is ``None``, a bool, a number, text, a :class:`Card`, :class:`Rank`,
        :class:`Suit`, :class:`Verdict` or :class:`Outcome`, or a list, tuple or text-keyed dict
        of those. A dict comes back with its keys sorted. What is kept for a player lasts until
        the next reset, even if they leave. ``rule`` is as in :meth:`recall`.
        """
        own = self._allow("remember")
        self._play.remember(kept := self._key(key, player, rule), value)
        is_hidden = key in self._play.declared(kept[0], "hides")
        self._play.record("remembered", own, value=key, player=kept[1] if is_hidden else None)

    def tag(self, tag: str) -> None:
        """Tag the result with one of the ``tags`` that this rule declares."""
        rule = self._allow_in_action("tag")
        self._check_declared(tag, "tag")
        self._action.tags |= {tag}
        self._play.record("tagged", rule, value=tag)

    def report(self, name: str, amount: int = 1) -> None:
        """Put a whole number on the result, under one of the ``reports`` that this rule declares.

        Several under one name add up.
        """
        rule = self._allow_in_action("report")
        self._check_declared(name, "report")
        amount = checks.whole(amount, "A report", -limits.REPORT, limits.REPORT)
        self._action.reports += ((name, amount),)
        self._play.record("reported", rule, value=name)

    def announce(self, text: str, *, to: str | None = None, about: str | None = None) -> None:
        """Say what happened, in up to 200 characters. It changes no outcome.

        It goes in the result's text. If this rule has judged the result, its last announcement to
        everyone takes the place of the verdict or outcome.

        :param to: A player, to tell only them and the host. Or :data:`HOST`, for the host alone.
        :param about: A player whose name begins the sentence, as in ``announce("yields",
            about=player)``. Everyone is told. If a deed's story opens with one of these, its text
            leaves out the deed's name, tags and reports.
        """
        rule = self._allow_in_action("announce")
        if to is not None and about is not None:
            raise InputError("An announcement about a player is for everyone, so it takes no to=.")
        who = to if about is None else about
        if who not in (None, HOST):
            who = checks.seated(who, self._play.players + self._play.out)
        text = checks.line(text, "An announcement", limits.NOTE_LENGTH)
        self._play.record(
            "announced" if about is None else "narrated", rule, value=text, player=who
        )

    def refuse(self, reason: str) -> NoReturn:
        """Refuse the call. This works in ``before_pull``, ``before_roll`` and ``do_deed``.

        The caller gets a :class:`RefusedError` with just this text, and nothing has changed.
        A hook cannot refuse once it has had a random result, or once anyone has answered.
        """
        rule = self._allow("refuse", MAY_REFUSE)
        # A pull or a roll that could not be made counts as a wait, but has shown nobody anything.
        has_waited = self._play.waits > self._failed_makes
        if self._had_luck or has_waited:
            late = "a random result" if self._had_luck else "someone has answered"
            raise IllegalActionError(
                f"It refuses after {late}, which cannot be taken back. Refuse first, and before "
                "any rule that asks, or else use game.announce() and return."
            )
        raise RefusedError(checks.line(reason, "A reason", limits.NOTE_LENGTH), rule=rule)

    def ask(
        self, prompt: str, answers: Iterable[str] | Mapping[str, str], *, player: str | None = None
    ) -> str:
        """Put a choice to someone, and return the name of their answer. Nobody can decline it.

        This works in any effect of a pull, a roll or a deed. The result waits meanwhile, and the
        table shows what the hook has done so far.

        :param prompt: The question, in up to 200 characters.
        :param answers: Their names, or a dict from each name to its label. Put the usual one first,
            as the named policies take it. If there is only one, it is returned at once.
        :param player: Whom to ask: a player, or :data:`HOST`. By default, whoever is acting or, if
            there is nobody or they have left, the host.
        """
        rule, labels = self._allow_in_action("ask"), waiting.labelled(answers)
        prompt = checks.line(prompt, "A prompt", limits.NOTE_LENGTH)
        if player is None:
            player = self._supposed().player or HOST
        elif player != HOST:
            player = self._seated(player)
        if len(labels) == 1:
            self._one_answer_asks += 1
            if self._one_answer_asks > limits.EVENTS:
                raise waiting.EndlessHook
            return next(iter(labels))
        answer = self._may_wait(waiting.ask, self._play, self._action, rule, prompt, labels, player)
        self._had_luck = False
        return answer

    def make_pull(
        self, player: str | None = None, *, options: Mapping[str, Any] | None = None
    ) -> Pull:
        """Make a real pull, and return it once it stands. This works in ``do_deed``.

        Every rule acts on it, its offers wait, and it moves the turn. If it is refused or illegal,
        this raises the usual error, which the hook may catch.

        :param player: By default, whoever is doing the deed. For the host, that is the next player
            to pull, and nobody to roll.
        :param options: As in :meth:`Table.pull`.
        """
        return Pull._of(self._make("pull", player, options))

    def make_roll(
        self,
        pool: Pool | int,
        *,
        cut: Cut | int = 0,
        player: str | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> Roll:
        """Make a real roll, and return it once it stands. The rest is as in :meth:`make_pull`."""
        return Roll._of(self._make("roll", player, options, pool=as_pool(pool), cut=as_cut(cut)))

    def unseat(self, player: str) -> None:
        """Remove a player from the table, once the result stands and every rule has acted."""
        rule = self._allow_in_action("unseat")
        player = self._seated(player)
        if player not in self._action.leaving:
            self._action.leaving += (player,)
            self._play.record("unseated", rule, value=player)

    def move(self, card: Card | str, to: str) -> None:
        """Move one card to a pile, from wherever it is."""
        rule = self._allow("move")
        card, to = self._card(card), self._pile(to)
        source = self._play.piles.locate(card)
        if source != to:
            self._play.move(card, source, to)
            self._play.record("moved", rule, cards=(card,), from_pile=source, to_pile=to)

    def move_random(
        self, count: int, source: str, to: str, *, where: Callable[[Card], object] | None = None
    ) -> None:
        """Move ``count`` cards, picked at random, or all that there are if there are fewer."""
        rule = self._allow("move_random")
        count = min(checks.whole(count, "The number of cards", 0, 2**63), limits.CARDS)
        source, to, among = self._pile(source), self._pile(to), self._play.piles.pack.select(where)
        if count and source != to:
            moves_all = count == limits.CARDS
            self._had_luck |= not moves_all
            self._may_wait(self._play.move_random, count, source, to, among, rule)

    def move_all(
        self, source: str, to: str, *, where: Callable[[Card], object] | None = None
    ) -> None:
        """Move every card of one pile to another."""
        self._allow("move_all")
        self.move_random(limits.CARDS, source, to, where=where)

    def pick(self, pile: str, *, where: Callable[[Card], object] | None = None) -> Card | None:
        """Look at a random card of a pile, leaving it there. ``None`` if there is none."""
        rule = self._allow("pick")
        if not self._play.may_read(rule, pile := self._pile(pile)):
            raise face_down(pile)
        card = self._may_wait(self._play.pick, pile, self._play.piles.pack.select(where), rule)
        if card is not None:
            self._had_luck = True
            self._play.record("picked", rule, cards=(card,), from_pile=pile)
        return card

    def roll_die(self, sides: int = 6) -> int:
        """Roll a die of the rule's own, apart from any pool, and return its face."""
        rule, die_type = self._allow("roll_die"), DieType.checked(sides, "")
        self._had_luck = True
        return self._may_wait(self._play.roll_die, die_type, rule).face

    def roll_dice(self, count: int, *, sides: int = 6) -> Throw:
        """Roll up to 200 dice of the rule's own, apart from any pool."""
        rule, die_type = self._allow("roll_dice"), DieType.checked(sides, "")
        count = checks.whole(count, "The number of dice", 0, limits.DICE_WITH_RULES)
        if not count:
            return Throw(())
        self._had_luck = True
        return self._may_wait(self._play.roll_dice, die_type, count, rule)

    def set_dice(self, count: int, *, sides: int = 6) -> None:
        """Replace the pool, discarding any earlier changes to it. This works in ``before_roll``."""
        rule, roll = self._allow_in_roll("set_dice", ("before_roll",))
        die_type = DieType.checked(sides, "")
        count = checks.whole(count, "The number of dice", 0, limits.DICE_WITH_RULES)
        roll.pool, roll.to_remove = (die_type,) * count, 0
        self._play.record("pool-replaced", rule, value=f"{count}{die_type}")

    def add_dice(
        self, count: int = 1, *, sides: int = 6, label: str = "", aside: bool = False
    ) -> None:
        """Add dice to the pool. This works in ``before_roll``, ``after_throw`` and ``offer_taken``.

        With ``aside``, they are thrown along with the pool but are not part of it. See
        ``roll.aside``.
        """
        rule, roll = self._allow_in_roll("add_dice", ("before_roll", "after_throw", "offer_taken"))
        checks.instance(aside, bool, "aside", "True or False")
        room = limits.DICE_WITH_RULES - len(roll.unthrown_aside if aside else roll.pool)
        added = (DieType.checked(sides, label),) * checks.whole(count, "The dice to add", 0, room)
        if added and aside:
            roll.add_aside(added, rule)
        elif added:
            roll.add(added)
            self._play.record("pool-changed", rule, value=len(added))

    def remove_dice(self, count: int = 1) -> None:
        """Take dice out of the pool, plain six-sided ones first. This works in ``before_roll``."""
        rule, roll = self._allow_in_roll("remove_dice", ("before_roll",))
        if count := checks.whole(count, "The dice to remove", 0, limits.DICE_WITH_RULES):
            roll.to_remove += count
            self._play.record("pool-changed", rule, value=-count)

    def change_cut(self, by: int) -> None:
        """Raise or lower the Cut. This works in ``before_roll`` and ``offer_taken``."""
        rule, roll = self._allow_in_roll("change_cut", ("before_roll", "offer_taken"))
        if by := checks.whole(by, "The change of Cut", -limits.CUT, limits.CUT):
            roll.cut += by
            self._play.record("cut-changed", rule, value=by)

    def reroll(
        self, dice: Iterable[Die] | None = None, *, where: Callable[[Die], object] | None = None
    ) -> None:
        """Reroll some dice, or the whole pool, in ``after_throw`` or ``offer_taken``.

        :param where: In place of ``dice``, a test. Each die of the pool that passes it is rerolled,
            whether kept or cut. In exact odds this is far cheaper than listing the dice.
        """
        rule, roll = self._allow_in_roll("reroll", ("after_throw", "offer_taken"))
        if where is not None:
            if dice is not None:
                raise InputError("Give the dice to reroll or where=, not both.")
            self._throw_waiting_dice()
            if picked := roll.pick_up_where(as_test(where, "where")):
                self._play.record("rerolled", rule, dice=picked)
        elif dice is None:
            roll.dice, roll.unthrown, roll.becomes = (), roll.pool, None
            self._play.record("rerolled", rule)
        elif again := checks.several(dice, "The dice to reroll", limits.DICE_WITH_RULES):
            for die in again:
                roll.pick_up(die, rule)
            self._play.record("rerolled", rule, dice=tuple(sorted(again)))

    def _allow(self, method: str, hooks: tuple[str, ...] = ()) -> str:
        """Return the rule's name if it may use a method here: in these hooks, or in an effect."""
        if self._signal is not None:
            raise self._signal
        if not self._open:
            raise IllegalActionError(
                "A game can be used only during the hook that it was given to."
            )
        if hooks and self._hook not in hooks:
            raise IllegalActionError(f"game.{method}() works only in {checks.listed(hooks, 'or')}.")
        if not self._is_effect:
            raise IllegalActionError(
                f"game.{method}() works only in an effect, and {self._hook} is a question."
            )
        if self._play.count_events() > limits.EVENTS:
            raise waiting.EndlessHook
        return self._rule

    def _allow_in_action(self, method: str) -> str:
        if self._hook == "set_up":
            raise IllegalActionError(f"game.{method}() works only in a pull, a roll or a deed.")
        return self._allow(method)

    def _allow_in_roll(self, method: str, hooks: tuple[str, ...]) -> tuple[str, RollAction]:
        rule = self._allow(method, hooks)
        if not isinstance(self._action, RollAction):
            raise IllegalActionError(f"game.{method}() works only during a roll.")
        return rule, self._action

    def _make(self, kind: Kind, player: str | None, options: object, **dice: Any) -> Action:
        self._allow(f"make_{kind}", ("do_deed",))
        if player is not None or self.player != HOST:
            player = self._seated(self.player if player is None else player)
        call = Request(kind=kind, player=player, options=as_options(options), **dice)
        try:
            made = self._may_wait(waiting.make, self._play, self._action, call)
        except IllegalActionError as error:
            self._failed_makes += 1
            self._make_error = error
            raise
        self._had_luck = True
        return made

    def _may_wait(self, function: Callable[..., T], *arguments: object) -> T:
        """Make a call that may suspend the hook. Keep the signal, in case the hook catches it."""
        if self._signal is not None:
            raise self._signal
        try:
            return function(*arguments)
        except BaseException as error:
            self._signal = None if isinstance(error, Exception) else error
            raise

    def _seated(self, player: object) -> str:
        """Return a player's name as it is spelt at the table. They must not have been taken out."""
        if player not in self._play.players and player in self._play.out:
            raise PlayerOutError(f"{checks.person(str(player))} is out.", player=str(player))
        return checks.seated(player, self._play.players)

    def _supposed(self) -> Action:
        """Return the action to ask rules about: this one, or a blank if its player has left."""
        may_have_left = self._hook in ("do_deed", "after_unseat")
        if may_have_left and self._action.player not in self._play.players:
            return NO_ACTION
        return self._action

    def _throw_waiting_dice(self) -> None:
        """Throw any dice that this hook has added or rerolled, because it is about to read them."""
        if self._hook in _BEFORE_THROW:
            raise IllegalActionError(
                "The dice are not thrown yet. roll.size says how many there are."
            )
        roll = self._action
        assert isinstance(roll, RollAction)
        is_due = self._open and (roll.unthrown or roll.unthrown_aside)
        if is_due and leaves_a_die(len(roll.pool), roll.cut):
            self._may_wait(roll.throw_waiting_dice, self._play)

    def _check_needs(self, name: str) -> None:
        if name not in self._play.declared(self._rule, "needs"):
            raise InputError(f"To read {checks.show(name)}, list it in @th.rule(..., needs=[...]).")

    def _check_declared(self, name: str, what: str) -> None:
        declared = self._play.declared(self._rule, f"{what}s")
        if name not in declared:
            raise InputError(
                f"The {what} {checks.show(name)} is not in its @th.rule(..., {what}s=[...]), which "
                f"lists {checks.listed(declared)}."
            )

    def _card(self, card: Card | str) -> Card:
        return self._play.piles.pack.card(card)

    def _pile(self, name: object) -> str:
        return checked_pile(self._play, name)

    def _key(self, key: str, player: str | None, rule: str | None) -> Key:
        if player is not None:
            seated = self._play.players
            player = checks.seated(player, seated if player in seated else seated + self._play.out)
        key, own = checks.label(key, "A key"), self._rule
        if rule is None or rule == own:
            return own, player, key
        self._check_needs(rule)
        if key not in self._play.declared(rule, "shares"):
            raise InputError(
                f'"{rule}" does not share {checks.show(key)}. It would have to list it in its '
                "@th.rule(..., shares=[...])."
            )
        return rule, player, key
