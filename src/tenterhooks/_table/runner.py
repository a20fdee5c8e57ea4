"""``Runner``: takes the steps of an action in live play, and lets them wait.

A result that waits between steps, on ordinary offers, goes on from where it is. One that waits in
the middle of a step, for an answer or for real cards or dice, is run again from the position where
it began, with every ``Move`` made since. See ``_core/waiting.py``.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar, cast

import attrs

from .. import _limits as limits
from .._core.action import Action, Request, Step
from .._core.cards import Card
from .._core.deed import DeedAction, every_event
from .._core.dice import Die, DieType
from .._core.events import Event
from .._core.needs import Needs, describe_needs, kind_needed
from .._core.offer import Offer, filled_in
from .._core.roll import RollAction
from .._core.waiting import Suspend
from .._rules.call_options import checked_call, rules_during
from .._rules.rules import Rules
from .._terms import DECK
from .._view.viewer import HOST
from ..errors import HookError, IllegalActionError, NoDiceError, TenterhooksError, WrongDiceError
from .call import from_request
from .chance import SeededChance, other_luck
from .live import LivePlay
from .memory import decoded
from .move import Move, offer_keys
from .position import Position, Replay, with_hint
from .typed import TypedIn

T = TypeVar("T")

# Answers an action's offers on the spot, as a simulation does. It is given the working copy.
Chooser = Callable[[Action, "Runner"], int | None]

# The one offer that is open while the table waits for real cards or dice.
_LEAVE_TO_THE_SEED = Offer("Leave it to the table", name="random", player=HOST)
_NO_LUCK_YET = other_luck()


def run_move(
    now: Position, move: Move, call: Request | None = None, chooser: Chooser | None = None
) -> tuple[Position, Action]:
    """Make a call, or else answer what waits. Return the next position, and the action."""
    runner = Runner(now, move, chooser)
    try:
        return runner.run(call)
    except WrongDiceError as error:
        # At a table without real dice, ``rolled=`` may or may not include a rule's own dice. It
        # did not fit without them, so try it with them.
        if not runner.has_skipped_rules_dice or move.has_rules_dice:
            raise
        try:
            return Runner(now, attrs.evolve(move, has_rules_dice=True), chooser).run(call)
        except WrongDiceError as second:
            raise (error if error.missing else second) from None


@attrs.define
class _Luck:
    """Says which random results a part of an action gets."""

    # The action's name, such as "pull 5". Part 0 begins it, and each offer taken begins another.
    action: str
    part: int
    seed: str
    salt: str


@attrs.define
class _OuterDeed:
    """A deed that is put aside while one of its pulls or rolls is played, and how it stood."""

    action: DeedAction
    events: list[Event]
    rules: Rules
    waits: int
    luck: _Luck
    chance: SeededChance


class _Waits(Suspend):
    """Ends a run at the position where the table now waits."""

    def __init__(self, position: Position) -> None:
        self.position = position


class _Uncatchable(BaseException):
    """Carries an error out through any hook that is running, as it is not the rule's to handle."""

    def __init__(self, error: Exception) -> None:
        self.error = error


@contextlib.contextmanager
def _uncatchable_by_hooks() -> Iterator[None]:
    """Use this around code whose errors are the host's, such as a slip in typing a real card."""
    try:
        yield
    except Exception as error:
        raise _Uncatchable(error) from None


class Runner(LivePlay):
    """Plays one move on a working copy of the position, after any that it must repeat first."""

    # The innermost action, and the latest step of it that was begun.
    _action: Action
    step: Step
    # The move that is being played.
    _move: Move
    # Which luck ``chance`` gives.
    _luck: _Luck

    def __init__(self, now: Position, move: Move | None, chooser: Chooser | None = None) -> None:
        """Prepare to make a move, after any earlier ones that must be repeated to reach ``now``."""
        self._now, self._past = now, now.replay or Replay(now)
        start = self._past.start
        LivePlay.__init__(self, start.rules, start.turn, start.piles, start.memory, _NO_LUCK_YET)
        self.turn, self._chooser = start.turn, chooser
        self._moves = self._past.moves if move is None else (*self._past.moves, move)
        self._moves_made, self.is_repeating = 0, now.replay is not None
        self._typed: TypedIn | None = None
        self.has_skipped_rules_dice = False
        self._deed: _OuterDeed | None = None

    def run(self, call: Request | None = None) -> tuple[Position, Action]:
        """Play until the action stands or waits. Return the position then, and the action."""
        try:
            return self._play(call)
        except _Waits as signal:
            return signal.position, cast(Action, signal.position.waiting)
        except _Uncatchable as signal:
            fault = signal.error
        except TenterhooksError as error:
            fault = error
        if self.is_repeating:  # The earlier moves did not lead back to the wait that was saved.
            raise self._rule_changed_error()
        raise with_hint(fault) if isinstance(fault, NoDiceError) else fault

    def _play(self, call: Request | None) -> tuple[Position, Action]:
        start = self._past.start
        if start.waiting is None:
            self._next_move()
            action = self._begin(call or _call_behind(cast(Action, self._now.waiting)))
            self.take_steps(action, type(action).begin)
        else:
            action = self._action = attrs.evolve(start.waiting)
            self.rules = rules_during(self.rules, action.call)
        self._answer_offers(action)
        self._check_typed_is_used()
        if self.is_repeating:
            raise self._rule_changed_error()
        action.events += tuple(self.events)
        turn = self.turn.after(action).with_own_luck(self.had_own_luck)
        return Position(start.rules, turn, self.piles, self.memory, lobby=start.lobby), action

    # Taking steps.

    def _begin(self, call: Request) -> Action:
        action = self._action = self.turn.start(call, self.rules.no_reports)
        if call._options:
            self.rules = rules_during(self.rules, call)
        self._use_luck(self.turn.luck_name(action), 0)
        return action

    def take_steps(self, action: Action, step: Step | None) -> None:
        """Go on until the action stands or has offers. Exact odds override this to take it over."""
        while step is not None:
            self.step, self.waits = step, 0
            step = step(action, self)

    def _answer_offers(self, action: Action) -> None:
        """Take or decline ordinary offers until the action stands. Each answer has its own luck."""
        while action.offers:
            index = self.wait_for_answer(action)
            if index is not None and len(action.taken) >= limits.OFFERS_TAKEN:
                raise _endless_offers_error(action.offers[index].rule, action.kind)
            self._use_luck(self.turn.luck_name(action), len(action.taken) + 1)
            self.take_steps(action, action.answer(index))

    def wait_for_result(self, deed: DeedAction, call: Request) -> Action:
        """Play one of a deed's pulls or rolls to the end."""
        call = from_request(checked_call(self.rules, call))
        before, events_before = (self.turn, self.piles, self.memory), len(self.events)
        self.record("made", None, value=call.kind)
        with self._deed_put_aside(deed) as outer:
            try:
                action = self._begin(call)
                self.take_steps(action, type(action).begin)
                self._answer_offers(action)
            except Exception as error:
                # The hook may catch a refusal or an illegal pull or roll, if nobody has seen it.
                if not isinstance(error, IllegalActionError) or self._action.taken:
                    raise _Uncatchable(error) from None
                self.turn, self.piles, self.memory = before
                del outer.events[events_before:]
                raise
            action.events = tuple(self.events)
        self.turn = self.turn.after(action, in_deed=True)
        deed.results += (action,)
        return action

    @contextlib.contextmanager
    def _deed_put_aside(self, deed: DeedAction) -> Iterator[_OuterDeed]:
        """Give a pull or a roll its own events, options and luck, and then go back to the deed."""
        outer = _OuterDeed(deed, self.events, self.rules, self.waits, self._luck, self.chance)
        self._deed, self.events = outer, []
        try:
            yield outer
        finally:
            self._deed, self._action, self.events = None, deed, outer.events
            self.rules, self.waits = outer.rules, outer.waits
            self._luck, self.chance = outer.luck, outer.chance
            self._follow_salt()

    # Waiting.

    def wait_for_answer(self, action: Action) -> int | None:
        """Answer with the next move: first the earlier ones, then the new one. After that, wait."""
        with _uncatchable_by_hooks():
            self._check_typed_is_used()
            if self.is_repeating and self._moves_made == len(self._past.moves):
                self._check_repeated(action)
            if self._moves_made < len(self._moves):
                return self._answer_of_next_move(action)
            if self._chooser is not None:
                return self._chooser(action, self)
            raise _Waits(self._waiting_position(action))

    def _answer_of_next_move(self, action: Action) -> int | None:
        offer, open_offers = self._next_move().offer, offer_keys(action)
        if offer is None and action.prompt is None:
            return None
        if offer not in open_offers:
            raise self._rule_changed_error()
        if action.prompt is not None:
            self._follow_salt()
        return open_offers.index(offer)

    def _next_move(self) -> Move:
        move = self._move = self._moves[self._moves_made]
        self._moves_made += 1
        if move.drew or move.rolled is not None:
            self._typed = TypedIn(move.drew, move.rolled or (), self._now.piles)
        return move

    def _check_typed_is_used(self) -> None:
        if self._typed is not None:
            self._typed.check_all_used()
            self._typed = None

    def _check_repeated(self, action: Action) -> None:
        """Check that repeating the earlier moves has led to the wait that the table shows."""
        now, shown = self._now, cast(Action, self._now.waiting)
        offered, still_open = set(offer_keys(action)), set(offer_keys(shown))
        # Some players may have declined their offers, but nobody can decline a prompt.
        has_its_offers = still_open <= offered if shown.prompt is None else still_open == offered
        repeated = self.piles, decoded(self.memory), _what_was_seen(self._as_shown(action))
        expected = now.piles, decoded(now.memory), _what_was_seen(shown)
        if not has_its_offers or repeated != expected:
            raise self._rule_changed_error()
        self.is_repeating = False

    def _waiting_position(self, action: Action) -> Position:
        is_inside_a_step = self._deed is not None or action.prompt is not None
        return self._past.start._replace(
            turn=self.turn.with_out(self.out).with_own_luck(self.had_own_luck),
            piles=self.piles,
            memory=self.memory,
            waiting=self._as_shown(action),
            replay=attrs.evolve(self._past, moves=self._moves) if is_inside_a_step else None,
        )

    def _as_shown(self, action: Action) -> Action:
        """Copy an action that waits, with its events so far. Inside a deed, copy the deed."""
        offers = tuple(map(action.with_player, action.offers))
        shown = attrs.evolve(action, events=action.events + tuple(self.events), offers=offers)
        if self._deed is None:
            return shown
        deed = self._deed.action
        return attrs.evolve(
            deed,
            results=(*deed.results, shown),
            events=tuple(self._deed.events),
            offers=offers,
            prompt=shown.prompt,
            needs=shown.needs,
        )

    def _rule_changed_error(self) -> IllegalActionError:
        waiting = cast(Action, self._now.waiting)
        return IllegalActionError(
            f"This {waiting.kind} cannot go on, as a rule has changed what it asks or does "
            "since it began. The host can undo it, and it can then be made again.",
            rule=waiting.offers[0].rule or None,
        )

    # Luck, from the seed or from real cards and dice.

    def _use_luck(self, name: str, part: int) -> None:
        """Switch to the luck for a part of an action, under the salt of the present move."""
        seed, salt = self._move.seed, self._move.salt
        self._luck = _Luck(name, part, seed, salt)
        salt = salt or self._past.old_salts.get(f"{name} {part}", "")
        self.chance = SeededChance(seed, f"{name}{salt} {part}")

    def _follow_salt(self) -> None:
        """Switch to fresh luck part of the way through, if there has been an undo meanwhile."""
        luck = self._luck
        if (luck.seed, luck.salt) != (self._move.seed, self._move.salt):
            self._use_luck(luck.action, luck.part)

    def _drawn(self) -> Card:
        is_real = "cards" in self._move.real or self._move.drew
        real = self._real_cards(Needs(1, self.piles.cards(DECK)), None) if is_real else ()
        return real[0] if real else super()._drawn()

    def _picked(self, pile: str, cards: Sequence[Card], count: int, rule: str) -> tuple[Card, ...]:
        is_real = pile == DECK and "cards" in self._move.real
        if is_real and (real := self._real_cards(Needs(count, tuple(cards)), rule)):
            return real
        if self._typed is not None:
            return self._typed.fitting_pick(self.chance, pile, cards, count, rule)
        return super()._picked(pile, cards, count, rule)

    def _thrown(self, dice: tuple[DieType, ...], rule: str | None) -> tuple[Die, ...]:
        is_real = "dice" in self._move.real or self._move.rolled is not None
        real = self._real_dice(Needs(dice=dice), None) if is_real else ()
        return real or super()._thrown(dice, rule)

    def _thrown_by_rule(self, dice: tuple[DieType, ...], rule: str) -> tuple[Die, ...]:
        is_real = "dice" in self._move.real
        if not is_real and self._typed is not None and self._typed.faces:
            # Outside a roll, a rule's dice take the typed faces. In a roll they do so only on the
            # second try of ``run_move``, and only once the pool is thrown.
            is_real = self._action.kind != "roll" or (
                self._move.has_rules_dice and self.step is not RollAction.begin
            )
            self.has_skipped_rules_dice |= not is_real
        real = self._real_dice(Needs(dice=dice), rule) if is_real else ()
        return real or super()._thrown_by_rule(dice, rule)

    def _real_cards(self, needs: Needs, rule: str | None) -> tuple[Card, ...]:
        return self._real(needs, rule, lambda typed: typed.take_cards(needs, self.piles))

    def _real_dice(self, needs: Needs, rule: str | None) -> tuple[Die, ...]:
        return self._real(needs, rule, lambda typed: typed.take_dice(needs))

    def _real(
        self, needs: Needs, rule: str | None, take: Callable[[TypedIn], tuple[T, ...]]
    ) -> tuple[T, ...]:
        """Take real cards or dice that were given early, or else wait for them at a real table.

        It returns none if the host leaves them to the seed.
        """
        early, may_wait = self._typed, kind_needed(needs) in self._move.real
        if early is not None and (early.has_any_for(needs) or not may_wait):
            with _uncatchable_by_hooks():
                return take(early)
        action = self._action
        action.needs, action.prompt = needs, _prompt_for(needs, rule)
        action.offers = (filled_in(_LEAVE_TO_THE_SEED, rule=rule or ""),)
        self.wait_for_answer(action)
        action.needs, action.prompt, action.offers = None, None, ()
        if not self._move.entered:
            return ()
        with _uncatchable_by_hooks():
            cards = self._move.entered_cards
            entered = TypedIn(cards, () if cards else self._move.entered, self.piles)
            taken = take(entered)
            entered.check_all_used()
        return taken


def _prompt_for(needs: Needs, rule: str | None) -> str:
    verb = "Throw" if needs.dice else "Draw" if rule is None else "Deal"
    return f"{verb} {describe_needs(needs)}" + ("." if rule is None else f" ({rule}).")


def _what_was_seen(action: Action) -> list[object]:
    """List what a rerun must repeat exactly: offers, prompts, cards, dice and their outcomes."""
    kinds = ("offered", "asked", "drew", "rolled", "rolled-aside", "judged")
    return [action.needs, *(event for event in every_event(action) if event.kind in kinds)]


def _call_behind(action: Action) -> Request:
    return attrs.evolve(action.call, player=action.player)


def _endless_offers_error(rule: str, kind: str) -> HookError:
    return HookError(
        f'"{rule}" never stops in offer_on_{kind}: {limits.OFFERS_TAKEN} offers were taken in one '
        f"{kind}. Give the offer a cost, or stop making it once it is in {kind}.taken.",
        rule=rule,
    )
