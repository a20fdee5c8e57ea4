"""``Viewer``: a player, a spectator or the host, and the one place that decides what they see.

Each event has an audience, which follows from what the rules declare. It is worked out when the
event is shown, and is not saved. Whatever belongs to a rule that is no longer on counts as secret.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, Final, NamedTuple

import attrs

from .. import _checks as checks

# Stands for the host wherever a player may be named. No player can have this name.
HOST: Final = "<host>"

Data = dict[str, Any]

# What others see of a secret roll or deed, in place of each of its keys but the kind and player.
_BLANK: Data = {
    **dict.fromkeys(("note", "prompt", "needs", "deciding", "outcome", "provisional")),
    **dict.fromkeys(("number", "cut", "asked_cut"), 0),
    **{key: [] for key in ("tags", "taken", "offers", "events", "results")},
    **{key: [] for key in ("cut_reasons", "kept", "removed", "aside")},
    **{key: {} for key in ("reports", "options", "pool")},
    "name": "",
}


class Visibility(NamedTuple):
    """What a set of rules lays open, and what it hides."""

    # The piles that everyone sees, with every player's part of them.
    face_up: Collection[str]
    # The rules' other piles.
    face_down: Collection[str]
    # For each rule, the keys that it can write and that everyone sees, and those that are hidden.
    shown: Mapping[str, Collection[str]]
    hidden: Mapping[str, Collection[str]]
    # The rules that keep no secret. Any other may have put one into the words of a choice.
    open_rules: Collection[str]

    @property
    def has_secret_rules(self) -> bool:
        return len(self.open_rules) < len(self.shown)  # ``shown`` has an entry for every rule.

    def is_face_up(self, pile: str) -> bool:
        return pile.partition(":")[0] in self.face_up


@attrs.frozen
class Viewer:
    visibility: Visibility
    player: str | None = None
    is_host: bool = False
    # Maps a seated name to the one that people see, and leaves any other text as it is.
    name: Callable[[str], str] = str

    def view(self, whole: Mapping[str, Any]) -> Data:
        """Turn the whole data of a table or a result into what this viewer may see of it."""
        return self._result(whole) if "kind" in whole else self._table(whole)

    def may_see_pile(self, pile: str) -> bool:
        return self.visibility.is_face_up(pile) or self.may_see_private(pile.partition(":")[2])

    def may_see_private(self, player: str | None) -> bool:
        """Say whether they see what is private to a player. With none, it is the host's alone."""
        return self.is_host or (player is not None and player == self.player)

    def may_see_choice(self, rule: str, player: str | None) -> bool:
        """Say whether they see the words of a prompt, an offer or a deed that is for a player."""
        is_open = not rule or rule in self.visibility.open_rules  # The core's have no rule.
        return is_open or self.may_see_private(player)

    @property
    def may_know_the_deck(self) -> bool:
        """Whether they may know which cards are in the deck, and so how dangerous it is."""
        return self.is_host or not self.visibility.has_secret_rules

    def pile_name(self, pile: str) -> str:
        return checks.with_owner_called(pile, self.name)

    def events(self, events: Iterable[Mapping[str, Any]]) -> list[Data]:
        return [self._named_event(seen) for it in events if (seen := self._event(it))]

    def _table(self, whole: Mapping[str, Any]) -> Data:
        table = dict(whole)
        counters = (it for it in whole["counters"] if self._may_see_key(it, it["name"]))
        has_secrets, cards = table.pop("holds_secrets"), table.pop("cards")
        return table | {
            "players": self._named(whole["players"]),
            "next_player": self._named(whole["next_player"]),
            "piles": {self.pile_name(pile): size for pile, size in whole["piles"].items()},
            "face_up": {self.pile_name(it): cards[it] for it in cards if self.may_see_pile(it)},
            "counters": [self._with_names(it, "player", "value") for it in counters],
            "danger": None if has_secrets and not self.is_host else whole["danger"],
            "pending": whole["pending"] and self._result(whole["pending"]),
        }

    def _result(self, whole: Mapping[str, Any]) -> Data:
        result, player = dict(whole), whole["player"]
        if whole.get("secret") and not self.may_see_private(player):
            result |= {key: copy.copy(it) for key, it in _BLANK.items() if key in whole}
        else:
            result["events"] = self.events(
                it for it in whole["events"] if not self._names_a_secret_offer(whole, it)
            )
            result["taken"] = self._taken(whole)
            if whole["kind"] == "deed":
                result["results"] = list(map(self._result, whole["results"]))
                # A deed's options are its player's choices, such as which card to pass.
                rule = next((it["rule"] for it in whole["events"] if it["kind"] == "chose"), "")
                result["options"] = whole["options"] if self.may_see_choice(rule, player) else {}
        if whole["offers"]:
            result |= self._choices(whole)
        options = {key: self._named(value) for key, value in result["options"].items()}
        return self._with_names(result, "player") | {"options": options}

    def _choices(self, whole: Mapping[str, Any]) -> Data:
        """Give the prompt and offers that they may see, and everyone for whom the result waits."""
        needs = whole["needs"]

        def is_seen(viewer: Viewer, offer: Data) -> bool:
            if needs and needs["dice"] and offer["rule"]:  # These are a rule's own dice.
                return viewer.is_host
            # Outsiders to a secret result see only what is put to them by name.
            if whole.get("secret") and not viewer.may_see_private(whole["player"]):
                return viewer.may_see_private(offer["player"])
            return viewer.may_see_choice(offer["rule"], offer["player"])

        # Those that everyone sees come first, so that they have the same numbers for everyone.
        spectator = Viewer(self.visibility)
        offers = sorted(whole["offers"], key=lambda it: not is_seen(spectator, it))
        named = ("player",) if whole["prompt"] is None else ("player", "label")
        seen = [
            self._with_names(it, *named) | {"spend": it["spend"] and self.pile_name(it["spend"])}
            for it in offers
            if is_seen(self, it)
        ]
        if needs and not self.is_host:
            needs = {key: value for key, value in needs.items() if key != "among"}
        return {
            "offers": seen,
            "needs": needs if seen else None,
            "prompt": whole["prompt"] if seen else None,
            "waits_for": self._named(list(dict.fromkeys(it["player"] for it in offers))),
            "can_stand": whole["prompt"] is None,
        }

    def _taken(self, whole: Mapping[str, Any]) -> list[str]:
        kinds = ("answered",) if whole["kind"] == "deed" else ("answered", "chose")
        events = [it for it in whole["events"] if it["kind"] in kinds]
        unseen = {
            at
            for at, it in enumerate(events)
            if self._names_a_secret_offer(whole, it) or not self._event(it)
        }
        return [name for at, name in enumerate(whole["taken"]) if at not in unseen]

    def _names_a_secret_offer(self, result: Mapping[str, Any], event: Mapping[str, Any]) -> bool:
        """Say whether an event takes an offer that they may not see. A deed's name is public."""
        is_offer_taken = event["kind"] == "chose" and result["kind"] != "deed"
        return is_offer_taken and not self.may_see_choice(event["rule"], None)

    def _event(self, event: Mapping[str, Any]) -> Data | None:
        """Return as much of an event as they may see, if anything."""
        kind, rule, player = event["kind"], event["rule"], event.get("player")
        if self.is_host:
            return dict(event)
        if kind == "moved" and not any(self.may_see_pile(event[it]) for it in _ENDS):
            counted = {**event, "count": len(event["cards"])}
            return {key: value for key, value in counted.items() if key != "cards"}
        if kind == "picked" or (kind == "rolled" and rule is not None):
            is_seen = False
        elif kind == "withdrawn":
            is_seen = self.may_see_pile(event["from_pile"])
        elif kind == "remembered":
            is_seen = self._may_see_key(event, event["value"])
        elif kind == "forbade":  # It names an offer, which may be any rule's.
            is_seen = not self.visibility.has_secret_rules
        elif kind in ("asked", "answered", "offered"):
            is_seen = self.may_see_choice(rule, player)
        else:
            is_seen = (
                kind not in ("announced", "counter-set")
                or player is None
                or self.may_see_private(player)
            )
        return dict(event) if is_seen else None

    def _may_see_key(self, entry: Mapping[str, Any], key: str) -> bool:
        if key in self.visibility.hidden.get(entry["rule"], ()):
            return self.may_see_private(entry.get("player"))
        return key in self.visibility.shown.get(entry["rule"], ())

    def _named_event(self, event: Data) -> Data:
        named = ("player", "value") if event["kind"] in _NAMES_A_PLAYER else ("player",)
        piles = {it: self.pile_name(event[it]) for it in _ENDS if it in event}
        return self._with_names(event, *named) | piles

    def _with_names(self, data: Mapping[str, Any], *keys: str) -> Data:
        return {**data, **{key: self._named(data[key]) for key in keys if key in data}}

    def _named(self, value: Any) -> Any:
        return with_text_replaced(value, lambda text: text if text == HOST else self.name(text))


_ENDS = ("from_pile", "to_pile")
_NAMES_A_PLAYER = ("unseated", "answered", "counter-set")


def with_text_replaced(value: Any, replace: Callable[[str], str]) -> Any:
    """Copy a value, with each whole piece of text in it replaced. That includes a dict's keys."""
    if isinstance(value, dict):
        return {replace(key): with_text_replaced(it, replace) for key, it in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(with_text_replaced(it, replace) for it in value)
    return replace(value) if type(value) is str else value
