"""The half of the core's ``Play`` that calls the rules. Live play and exact odds share it."""

from __future__ import annotations

from collections.abc import Container
from typing import Any

from .._core.action import Action
from .._core.deck import shared_name
from .._core.play import Play
from ..errors import ConflictError
from .dispatch import Answer
from .rules import Rules


class PlayWithRules(Play):
    """Implements the methods of ``Play`` that concern rules."""

    __slots__ = ("is_repeating", "rules")

    def __init__(self, rules: Rules) -> None:
        self.rules, self.hooks, self.fail_on = rules, rules.hooks, rules.fail_on
        self.waits = 0
        # Whether hooks are being run again up to where they waited, which ``Rules.traced`` omits.
        self.is_repeating = False

    def query(self, hook: str, action: Action, **arguments: object) -> tuple[Any, str | None]:
        if hook not in self.hooks:
            return None, None
        answers = self._call(hook, action, None, arguments)
        if len(answers) > 1:
            return self._agreed(hook, answers, arguments)
        return answers[0] if answers else (None, None)

    def collect(self, hook: str, action: Action) -> list[Answer]:
        if hook not in self.hooks:
            return []
        return self._call(hook, action, None, {})

    def act(
        self, hook: str, action: Action, only: Container[str] | None = None, **arguments: object
    ) -> None:
        if hook in self.hooks:
            self._call(hook, action, only, arguments)

    def rule(self, name: str) -> object:
        return self.rules.by_name.get(name)

    def declared(self, rule: str, keyword: str) -> tuple[str, ...]:
        names: tuple[str, ...] = getattr(self.rules.declared[rule], keyword)
        return names

    def may_read(self, rule: str, pile: str) -> bool:
        return shared_name(pile) not in self.rules.visibility.closed_to[rule]

    def _call(
        self, hook: str, action: Action, only: Container[str] | None, arguments: dict[str, object]
    ) -> list[Answer]:
        return self.rules.dispatcher.call(hook, self, action, only, arguments)

    def _agreed(self, hook: str, answers: list[Answer], arguments: dict[str, object]) -> Answer:
        """Drop the answers that are overridden. Those that are left must be the same."""
        overridden = {other for _, rule in answers for other in self.declared(rule, "overrides")}
        (answer, rule), *others = [given for given in answers if given[1] not in overridden]
        for other_answer, other in others:
            if other_answer != answer:
                subject = arguments.get("card") or arguments.get("die")
                about = "" if subject is None else f" for {subject}"
                raise ConflictError(
                    f'"{rule}" and "{other}" disagree in {hook}{about}: '
                    f"{answer} against {other_answer}.",
                    advice="Have one declare that it overrides or excludes the other.",
                    remedy="drop-rule",
                    rule=other,
                    card=arguments.get("card"),
                )
        return answer, rule
