"""``Question``: where the odds start, which calls they cover, and how offers are answered."""

from __future__ import annotations

import contextlib
import contextvars
import functools
import inspect
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from numbers import Number
from typing import Any, Literal, NamedTuple, NoReturn, TypeAlias

import attrs

from .. import _checks as checks
from .._core.deed import AnyResult
from .._core.dice import Cut, Pool, as_cut
from .._core.game import NO_ACTION
from .._core.offer import Offer
from .._rules.call_options import checked_call
from .._rules.named_players import check_named_players
from .._rules.rules import Rules, as_rules
from .._table.call import Call, as_call, check_no_real_luck
from .._table.chance import SeededChance
from .._table.choices import find_offer
from .._table.position import Position, as_players, bare, due_to_set_up, seating, set_up
from .._table.table import forbid_real_tables, state_of
from .._table.table_view import TableView
from .._table.turn import Turn, is_hosts_deed
from .._view.wording import pool_and_cut
from ..errors import InputError, InputTypeError, OddsError
from .purity import PurityCheck

Policy: TypeAlias = (
    Literal["on-failure", "never", "always", "lowest", "highest"]
    | Callable[[AnyResult], Offer | str | None]
    | Callable[[AnyResult, TableView], Offer | str | None]
)


def on_failure(waiting: Any) -> int | None:
    """The usual policy. Like each simple one, it gives the index of an offer, or None to stand."""
    return None if waiting.provisional.success else 0


def _never(waiting: Any) -> None:
    return None


def _always(waiting: Any) -> int:
    return 0


_SIMPLE = {"on-failure": on_failure, "never": _never, "always": _always}
# The policies for best play, each with the sign of the mean that it maximises.
BEST = {"lowest": -1, "highest": 1}


class ResolvedPolicy(NamedTuple):
    name: str
    function: Callable[..., Any] | None = None
    sees_table: bool = False

    def choose(self, waiting: Any, view: Callable[[], TableView]) -> int | None:
        """Return the index of the offer to take, or None to stand."""
        if self.function is None:
            return _SIMPLE[self.name](waiting) if waiting.prompt is None else 0
        choice = self.function(waiting, view()) if self.sees_table else self.function(waiting)
        if choice is None and waiting.prompt is not None:
            raise InputError(f'The policy returned None, but "{waiting.prompt}" needs an answer.')
        return None if choice is None else find_offer(choice, waiting.offers)

    @property
    def aim(self) -> int:
        """1 if best play maximises the mean, -1 if it minimises it, and 0 for any other policy."""
        return BEST.get(self.name, 0) if self.function is None else 0


NAMED = {name: ResolvedPolicy(name) for name in (*_SIMPLE, *BEST)}


def resolve_policy(policy: object) -> ResolvedPolicy:
    if isinstance(policy, str):
        if policy not in NAMED:
            hint = checks.nearest(policy, NAMED)
            raise InputError(f"No policy is called {checks.show(policy)}. {hint}")
        return NAMED[policy]
    if not callable(policy):
        raise InputTypeError(f"A policy must be a name or a function, not {checks.show(policy)}.")
    required = 1
    with contextlib.suppress(ValueError, TypeError):  # Some built-in functions will not say.
        required = sum(
            each.default is each.empty and each.kind <= each.POSITIONAL_OR_KEYWORD
            for each in inspect.signature(
                policy, **checks.lazily("annotation_format")
            ).parameters.values()
        )
    if required > 2:
        raise InputTypeError("A policy takes the waiting result and, if it likes, the table.")
    return ResolvedPolicy(getattr(policy, "__name__", "custom"), policy, required == 2)


LONGEST_PLAN = 10_000
UNSEATED = "Nobody who could make the call is seated."

Progress = Callable[[int, int], object]


class PlanItem(NamedTuple):
    """One action of a plan, and its place in the plan.

    A call of None means the result that is already waiting. A place of None means it is not
    measured.
    """

    call: Call | None
    place: int | None


@attrs.frozen
class Repeat:
    """A plan that is played again and again, as :func:`repeat` makes.

    The name is public for use in annotations. Its constructor and attributes are not.
    """

    plan: Any


def repeat(plan: Call | str | Iterable[Call | str]) -> Repeat:
    """A plan for ``over=`` that is played again and again, until the game ends.

    That is when each :func:`until` of the measure is reached, or none of the calls can be made.
    """
    return Repeat(
        plan if isinstance(plan, Call | str) else checks.several(plan, "A plan", LONGEST_PLAN)
    )


def never_ends(share: float, calls: int) -> OddsError:
    return OddsError(
        f"The game goes on without end: after {calls:,} calls, {100 * share:.3g}% of games have "
        "not ended. Ask about a fixed number of calls."
    )


class Question(NamedTuple):
    now: Position
    # The rules that have still to set up, starting with the first that needs chance.
    pending_set_up: tuple[str, ...]
    policy: ResolvedPolicy
    plan: tuple[PlanItem, ...] = ()
    # If set, how the waiting result is answered: an offer's index, or None to stand.
    first_answer: tuple[int | None] | None = None
    # How many of the plan's last calls are then played again and again, if any.
    cycle: int = 0

    @staticmethod
    def of(table: object, rules: object, players: object, policy: object) -> Question:
        if rules is None and players is None:
            now = state_of(table).now
            return Question(now, due_to_set_up(now), resolve_policy(policy))
        if table is not None:
            raise InputError("Give table=, or rules= and players=: a table has its own.")
        rules, seated = as_rules(rules), as_players(4 if players is None else players)
        if not seated:
            raise InputError("Odds need at least one player.")
        return Question(*set_up_until_chance(rules, seated), resolve_policy(policy))

    @property
    def rules(self) -> Rules:
        return self.now.rules

    @property
    def players(self) -> tuple[str, ...]:
        return self.now.turn.players

    @property
    def places(self) -> int:
        return (self.plan[-1].place or 0) if self.plan else 0

    def items(self) -> Iterator[PlanItem]:
        """Yield each item of the plan, for ever if it repeats."""
        yield from self.plan
        again = [item.call for item in self.plan[len(self.plan) - self.cycle :]]
        yield from map(PlanItem, itertools.cycle(again), itertools.count(self.places + 1))

    def over(self, over: object) -> Question:
        """Set the plan from a number of pulls, or from calls. None is pulls without end."""
        if over is None or isinstance(over, Repeat):
            return self._repeating(over)
        if isinstance(over, str) and over.strip().isdecimal():
            raise InputError(f'Give {over} with no quotes for pulls, or "roll {over}" for a roll.')
        if isinstance(checks.plain_int(over), Number):
            return self.over_pulls(over, least=0)
        checked = functools.cache(self._checked)
        given = [over] if isinstance(over, str | Call) else over
        if isinstance(over, str):
            try:
                checked(over)  # One call comes first, because its note may hold a semicolon.
            except InputError:
                given = split_plan(over) or given
        calls = (
            checked(call) if isinstance(call, str) else self._checked(call)
            for call in checks.several(given, "A plan", LONGEST_PLAN)
        )
        items = [] if self.now.waiting is None else [PlanItem(None, 0)]
        return self._replace(plan=(*items, *(PlanItem(c, at) for at, c in enumerate(calls, 1))))

    def over_pulls(self, pulls: object, least: int = 1) -> Question:
        """Set the plan to a number of pulls. A pull that waits is the first of them."""
        count = checks.whole(pulls, "The number of pulls", least, LONGEST_PLAN)
        pull, waiting = Call.pull(), self.now.waiting
        items = [PlanItem(pull, place) for place in range(1, count + 1)]
        if waiting is not None and waiting.kind == "pull" and items:
            items[0] = PlanItem(None, 1)
        elif waiting is not None:
            items.insert(0, PlanItem(None, None))
        return self._replace(plan=tuple(items))

    def _repeating(self, over: Repeat | None) -> Question:
        if self.policy.aim:
            raise InputError("Best play needs a plan with an end, such as over=35.")
        if over is None:  # The first pull may be one that waits, so it is the second that repeats.
            return self.over_pulls(2)._replace(cycle=1)
        once = self.over(over.plan)
        if not (cycle := sum(item.call is not None for item in once.plan)):
            raise InputError("A plan that repeats needs at least one call.")
        return once._replace(cycle=cycle)

    def over_roll(
        self, pool: Pool | int | None, cut: Cut | int, player: str | None, options: Any
    ) -> Question:
        """Set the plan to one roll. With no pool, that is the roll that is waiting."""
        now = self.now
        if pool is not None:
            call = Call.roll(pool, cut=cut, player=player, options=options)
            item = PlanItem(call if player is None and options is None else self._checked(call), 1)
            plan = (item,) if now.waiting is None else (PlanItem(None, None), item)
            return self._replace(plan=plan)
        if now.waiting is None or now.waiting.kind != "roll":
            raise InputError("Give a pool: no roll is waiting at the table.")
        if as_cut(cut).dice or player is not None or options:
            raise InputError("Give a pool too: the roll that waits has its own Cut and player.")
        return self._replace(plan=(PlanItem(None, 1),))

    def _checked(self, given: object) -> Call:
        call = as_call(given, seating(self.now))
        check_no_real_luck(call)
        checked_call(self.rules, call, seating(self.now).players)
        if call.player is not None and not is_hosts_deed(call):
            checks.seated(call.player, seating(self.now).players)  # If they are out, it is skipped.
        return call

    def name_of_calls(self) -> str:
        """Say what the plan is made of: pulls, rolls, deeds or, if it mixes those, calls."""
        kinds = {item.call.kind for item in self.plan if item.call is not None}
        return f"{kinds.pop()}s" if len(kinds) == 1 else "calls"

    def about_table(self) -> str:
        pulls = self.now.turn.pulls_since_reset
        since = f", after {checks.counted(pulls, 'pull')}" if pulls else ""
        seats = checks.counted(len(self.players), "player")
        return f"{seats}{since}; {self.rules}; policy {self.policy.name}"

    def about_plan(self) -> str:
        calls = {item.call for item in self.plan if item.call is not None}
        plan = f"{self.places:,} x {min(calls, key=str, default='')}"
        if calls <= {Call.pull()} or len(calls) > 1:
            plan = checks.counted(self.places, "call" if len(calls) > 1 else "pull")
        if self.cycle:
            cycle = "; ".join(str(item.call) for item in self.plan[-self.cycle :][:5])
            plan = f"{cycle}{'; ...' if self.cycle > 5 else ''}, again and again"
        waits = "The result that waits, then " if PlanItem(None, 0) in self.plan[:1] else ""
        return f"{waits}{plan}; {self.about_table()}"

    def about_roll(self) -> str:
        call, policy = self.plan[-1].call, f"; policy {self.policy.name}"
        if call is None:
            return f"The roll that waits; {self.rules}{policy}"
        options = "".join(f", {key} {value!r}" for key, value in call.options.items())
        whose = f" for {checks.CALLED.get()(call.player)}" if call.player else ""
        if "offer_on_roll" not in self.rules.hooks:
            policy = ""
        return (
            f"{pool_and_cut(int(call.pool), call.cut.dice)}{options}{whose}; {self.rules}{policy}"
        )


def has_its_player(call: Call, turn: Turn) -> bool:
    """Say whether a call's player is still seated. If not, the call is skipped."""
    if call.player is None or is_hosts_deed(call):
        return bool(turn.players) or call.kind == "roll"
    return checks.seat_of(call.player, turn.players) is not None


def split_plan(text: str) -> list[str]:
    """List the calls of a plan written as text, such as ``pull; 3x roll 4``."""
    plan: list[str] = []
    for part in filter(str.strip, text.split(";")):
        times = re.match(r"\s*(\d{1,9})\s*[x*]\s", part)
        plan += [part[times.end() :]] * min(int(times[1]), LONGEST_PLAN + 1) if times else [part]
    return plan[: LONGEST_PLAN + 1]


def as_progress(progress: object) -> Progress | None:
    if progress is not None and not callable(progress):
        raise InputTypeError(f"progress must be a function, not {checks.show(progress)}.")
    # It runs in the caller's context, where it is free to read a real table.
    return progress and functools.partial(contextvars.copy_context().run, progress)


class _NeedsChance(BaseException):
    pass


class _NoChance(SeededChance):
    asked = False

    def _below(self, *asked: object) -> NoReturn:
        self.asked = True
        raise _NeedsChance


def set_up_until_chance(rules: Rules, players: tuple[str, ...]) -> tuple[Position, tuple[str, ...]]:
    """Play set-up for real until a rule needs chance. Return the position and the rules left."""
    position, names = bare(rules, Turn(players)), rules.order
    check_named_players(rules, players)
    check_purity = PurityCheck(rules, hooks=("set_up", "judge_card", "place_card"))
    for at, name in enumerate(names):
        play = position.live(luck := _NoChance("", ""))
        with contextlib.suppress(_NeedsChance), forbid_real_tables(lambda: players):
            play.act("set_up", NO_ACTION, [name])
        check_purity()
        if luck.asked:
            return position, names[at:]
        position = position.after(play)
    set_up(position, position.live(), ())  # This tries every card, to find conflicts.
    check_purity()
    return position, ()
