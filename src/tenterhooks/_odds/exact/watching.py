"""``WatchedPlay``: a run for best play, which also notes what a spectator sees of it.

It refuses whatever is plainly secret, such as a card that goes face down. Whether best play uses a
rule's own card or die is only known later, and ``secrets.py`` checks that from these notes.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NoReturn

from ... import _limits as limits
from ..._core.action import Request
from ..._core.deck import CardFilter
from ..._core.dice import Die, DieType, Throw
from ..._core.play import Key
from ..._rules.rules import Rules
from ..._table.position import Position
from ..._terms import DECK
from ...data import EventKind
from ...errors import OddsError
from .state import DICE_VARIABLES, UNSET
from .throws import LazyDice, Thrown
from .waiting import WaitingPlay


def uses_a_secret(secret: str) -> OddsError:
    return OddsError(
        f"Best play would use what the players cannot see: {secret}.",
        advice="Give a policy of your own. If it is no secret, announce it before the choice or, "
        "if it is remembered or in a pile, list that in the rule's shows.",
    )


def untold_keys(keys: Iterable[Key], rules: Rules, rules_with_luck: Iterable[str]) -> set[Key]:
    """Of all the keys in use, find those not shown that may depend on these rules' own luck."""
    unshown = {key for key in keys if key[2] not in rules.declared[key[0]].shows}
    # Luck can pass between two rules through any key that one shares and does not show.
    links = [
        {declared.name, needed}
        for declared in rules.declared.values()
        for needed in declared.needs
        if not set(rules.declared[needed].shares) <= set(rules.declared[needed].shows)
    ]
    reached = set(rules_with_luck)
    while crossing := [link for link in links if link & reached and link - reached]:
        reached.update(*crossing)
    untold = {key for key in unshown if key[0] in reached}
    # From those it can pass to any rule that asks how a card would be judged or placed.
    judges = (*rules.hooks.get("judge_card", ()), *rules.hooks.get("place_card", ()))
    return unshown if untold and not reached.isdisjoint(judges) else untold


def is_untold_at(position: Position, key: Key) -> bool:
    """Say whether a key of a real table may hold untold luck. Even its being unset may tell."""
    lucky = position.turn.had_own_luck
    return bool(lucky) and key in untold_keys([*position.memory, key], position.rules, lucky)


def describe_untold(key: Key) -> str:
    rule, _, name = key
    return f'"{rule}" may keep a rule\'s own card or die in "{name}"'


class WatchedPlay(WaitingPlay):
    def move_random(
        self, count: int, source: str, to: str, among: CardFilter, rule: str | None
    ) -> None:
        # If a whole pile goes back, everyone knows that the deck has whatever it held.
        whole_pile_goes_back = to == DECK and count == limits.CARDS
        if not whole_pile_goes_back:
            self._check_seen(source, to)
        super().move_random(count, source, to, among, rule)

    def roll_die(self, die_type: DieType, rule: str) -> Any:
        self._note_own_luck(rule)
        return super().roll_die(die_type, rule)

    def roll_dice(self, die_type: DieType, count: int, rule: str) -> Throw:
        self._note_own_luck(rule)
        return super().roll_dice(die_type, count, rule)

    def recall(self, key: Key, default: Any) -> Any:
        self._check_known(key)
        return super().recall(key, default)

    def remembered(self, rule: str, player: str | None) -> dict[str, str]:
        for key in self.trace.layout.keys_listed[rule]:
            if key[1] == player:
                self._check_known(key)
        return super().remembered(rule, player)

    def remember(self, key: Key, value: object) -> None:
        rule, _, name = key
        if value is not None and name in self.rules.declared[rule].hides:
            self._refuse(f'"{rule}" hides "{name}"')
        super().remember(key, value)

    def record(self, kind: EventKind, rule: Any, *event: object, **details: Any) -> None:
        super().record(kind, rule)
        if kind == "moved":
            self._check_seen(details["from_pile"], details["to_pile"])
        elif kind == "picked":
            self._note_own_luck(rule)
        elif self._tells_everyone(kind, rule, details.get("player")):
            self.told += ((details["player"], details["value"]),)

    def wait_for_result(self, deed: Any, call: Request) -> Any:
        made = super().wait_for_result(deed, call)
        self.told += (tuple(made.fields.items()),)
        return made

    def set_dice(self, slot: str, value: LazyDice | tuple[Die, ...]) -> None:
        super().set_dice(slot, value)
        if not isinstance(value, LazyDice):
            self.write("visible", tuple(seen for seen in self._visible() if seen[0] != slot))

    def show_dice(self) -> None:
        """Note which dice are on the table, with their faces if they are listed.

        They are listed only once something has gone on to ask about them.
        """
        visible = [
            LazyDice(self, slot, thrown.types)
            for slot in DICE_VARIABLES
            if isinstance(thrown := self.read(slot), Thrown)
        ]
        are_listed = self.trace.layout.abstraction.lists_visible_dice
        shown = (
            (dice.slot, tuple(dice) if are_listed else None) for dice in visible + self.made_dice
        )
        self.write("visible", tuple(shown))

    def _was_visible(self, slot: str) -> bool:
        if self.trace.layout.abstraction.lists_visible_dice:
            return False
        # A roll that a deed has made may have had choices of its own.
        return slot.startswith("made ") or (slot, None) in self._visible()

    def _tells_everyone(self, kind: EventKind, rule: str, player: str | None) -> bool:
        """Say whether an event tells everyone something that a state may not keep."""
        if kind in ("asked", "answered"):
            return rule in self.rules.visibility.open_rules
        return kind == "narrated" or (kind == "announced" and player is None)

    def _visible(self) -> Any:
        return () if (visible := self.read("visible")) is UNSET else visible

    def _note_own_luck(self, rule: str) -> None:
        self.took_own_luck = True
        self._shared.rules_with_luck.add(rule)

    def _check_seen(self, source: str, to: str) -> None:
        if not any(map(self.rules.visibility.is_face_up, (source, to))):
            self._refuse(f'a card goes face down to "{to}"')

    def _check_known(self, key: Key) -> None:
        if is_untold_at(self.trace.layout.position, key):
            self._refuse(describe_untold(key))

    def _refuse(self, secret: str) -> NoReturn:
        self.trace.interrupt(uses_a_secret(secret))
