"""Records one run of one step: what it reads, what it changes, and what it asks of chance.

A run is given the answers to its first few questions, and stops at the next one. It never sees a
probability, so what it does holds for any dice that could give those answers. ``trees`` pieces
such runs together.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterable
from typing import Any, NamedTuple, NoReturn

import attrs

from ..._core.cards import Card
from .budget import Budget, OverBudget
from .dice import DiceQuestion, Weight
from .state import Layout, Refinement, StateVariable

# A function that changes the dice in a weight, and its other arguments.
DiceChange = tuple[Callable[..., Weight], tuple[Any, ...]]


class ChanceQuestion(NamedTuple):
    """A point at which a step depends on chance."""

    # What is being decided. A pure step asks the same whenever it has had the same answers.
    subject: Hashable
    # Each answer and its number of ways. For a ``DiceQuestion`` they depend on the weight instead.
    branches: tuple[tuple[Hashable, int], ...] = ()
    # Whether it is about dice that were on the table when best play made a choice.
    was_visible: bool = False


@attrs.define
class ChanceAnswer:
    subject: Hashable
    value: Hashable
    # Its index among the answers that were possible.
    branch: int


@attrs.define
class CardChoice:
    """The cards of one class, any of which a run may be shown, and which is being tried."""

    class_index: int
    cards: list[Card]
    tried: int = 0


class Unanswered(BaseException):
    """Stops a run at a question to which it has no answer."""

    def __init__(self, question: ChanceQuestion) -> None:
        self.question = question


class Nondeterministic(BaseException):
    """A step did two different things in the same state, with the same answers."""


@attrs.define(eq=False)
class Trace:
    """One run's view of the packed state and of chance."""

    layout: Layout
    budget: Budget
    # The state as the step has changed it so far.
    state: int
    stage: int
    # The answers and the cards to follow. Any new choice of a card is added to that list.
    answers: tuple[ChanceAnswer, ...]
    cards: list[CardChoice]
    # When the answers run out, the run stops, unless there is a function to answer the rest.
    _answer_the_rest: Callable[[Trace, ChanceQuestion], Hashable] | None = None
    # How many of the answers and of the cards have been used.
    asked: int = 0
    cards_shown: int = 0
    # How many faces of dice a rule's tests have been run on. Each costs the budget 1.
    faces_tried: int = 0
    # The masks of what it has read of the state that it began in, and of the variables it has set.
    reads: int = 0
    written: int = 0
    # What has been done to the dice since the last answer.
    dice_changes: tuple[DiceChange, ...] = ()
    signal: BaseException | None = None

    def interrupt(self, signal: BaseException) -> NoReturn:
        """Abandon the run. The signal is also stored, in case a rule catches it."""
        self.signal = signal
        raise signal

    def check_not_abandoned(self) -> None:
        if self.signal is not None:
            raise self.signal

    def read(self, variable: StateVariable) -> Any:
        if not self.written & variable.mask:
            self.reads |= variable.mask
        return variable.values[(self.state & variable.mask) >> variable.shift]

    def write(self, variable: StateVariable, value: Hashable) -> None:
        self.written |= variable.mask
        self.state += variable.bits(value) - (self.state & variable.mask)

    def refine(self, **changes: Any) -> NoReturn:
        self.interrupt(Refinement(attrs.evolve(self.layout.abstraction, **changes)))

    def need(self, name: str) -> NoReturn:
        """Start again, keeping a variable that was dropped too early."""
        self.refine(needed={**self.layout.abstraction.needed, name: self.stage})

    def split(self, sets: Iterable[Iterable[Card]], cause: str = "") -> NoReturn:
        """Start again, with finer classes of cards."""
        self.interrupt(Refinement(self.layout.abstraction.split(sets, cause)))

    def change_dice(self, function: Callable[..., Weight], *arguments: Any) -> None:
        if self.signal is None:
            self.dice_changes += ((function, arguments),)

    def ask_dice(self, question: DiceQuestion, was_visible: bool) -> Any:
        return self._answer(question, lambda: ChanceQuestion(question, was_visible=was_visible))

    def chance(self, subject: Hashable, branches: Callable[[], Iterable[tuple[Any, int]]]) -> Any:
        """Take one of several weighted branches. They are listed only if the question is new."""

        def question() -> ChanceQuestion:
            found = []
            try:
                for branch in branches():
                    found.append(branch)
                    self.budget.explore(1)
            except OverBudget as signal:
                self.interrupt(signal)
            return ChanceQuestion(subject, tuple(found))

        return self._answer(subject, question)

    def any_card(self, class_index: int, besides: Container[Card]) -> Card:
        """Take one of the cards of a class. The step is run again for each of the others."""
        members = self.layout.members[class_index]
        if len(members) == 1:
            return members[0]
        self.check_not_abandoned()
        if self.cards_shown == len(self.cards):
            self.cards.append(
                CardChoice(class_index, [card for card in members if card not in besides])
            )
        choice = self.cards[self.cards_shown]
        if choice.class_index != class_index:
            self.interrupt(Nondeterministic())
        self.cards_shown += 1
        return choice.cards[choice.tried]

    def _answer(self, subject: Hashable, question: Callable[[], ChanceQuestion]) -> Any:
        self.check_not_abandoned()
        if self.asked >= len(self.answers):
            if self._answer_the_rest is None:
                self.interrupt(Unanswered(question()))
            value = self._answer_the_rest(self, question())
        elif self.answers[self.asked].subject != subject:
            self.interrupt(Nondeterministic())
        else:
            value = self.answers[self.asked].value
        self.asked += 1
        self.dice_changes = ()
        return value
