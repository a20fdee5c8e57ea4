"""``Viewer``: a player, a spectator or the host, and the one place that decides what they see.

Each event has an audience, which follows from what the rules declare. It is worked out when the
event is shown, and is not saved. Whatever belongs to a rule that is no longer on counts as secret.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any, Final, NamedTuple, TypeVar

import attrs

from .. import _checks as checks
from .._player import as_plain_text, with_players_replaced

# Stands for the host wherever a player may be named. No player can have this name.
HOST: Final = "<host>"

T = TypeVar("T")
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
    # For each rule, the face-down piles whose cards it may not read.
    closed_to: Mapping[str, Collection[str]]
    # For each rule, the keys that it can write and that everyone sees, and those that are hidden.
    shown: Mapping[str, Collection[str]]
    hidden: Mapping[str, Collection[str]]
    # The rules that keep no secret. Any other may have put one into the words of a choice.
    open_rules: Collection[str]
    # Whether any rule declares a face-down pile or a hidden key. What people are told depends on
    # this, and never on whether anything is hidden just now, as that could itself be a secret.
    keeps_secrets: bool

    def is_face_up(self, pile: str) -> bool:
        return pile.partition(":")[0] in self.face_up


@attrs.frozen
class Viewer:
    visibility: Visibility
    player: str | None = None
    is_host: bool = False
    # Maps a player to the name that people see.
    name: Callable[[str], str] = str
    # This is gathered while going back through the log.
    _shown_by_later_rules: Collection[str] = ()

    def view(self, whole: Mapping[str, Any]) -> Data:
        """Turn the whole data of a table or a result into what this viewer may see of it."""
        return self._with_names(
            self.back_to(whole)._result(whole) if "kind" in whole else self._table(whole)
        )

    def back_to(self, result: Mapping[str, Any]) -> Viewer:
        """Return the viewer for a result in the log, and for those before it.

        Once a rule is taken out, nothing says what it kept secret. So up to then the rules count as
        keeping secrets, and a pile that a newer rule lays face up may have been its face-down one.
        """
        if not result.get("correction"):
            return self
        visibility, shown = self.visibility, set(self._shown_by_later_rules)
        for event in result["events"]:
            if event["kind"] == "rule-on":
                shown.update(visibility.shown.get(event["value"], ()))
        if any(event["kind"] == "rule-off" for event in result["events"]):
            face_up = set(visibility.face_up) - shown
            visibility = visibility._replace(face_up=face_up, keeps_secrets=True)
        return attrs.evolve(self, visibility=visibility, shown_by_later_rules=shown)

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
        return self.is_host or not self.visibility.keeps_secrets

    def pile_name(self, pile: str) -> str:
        return checks.with_owner_called(pile, self.name)

    def events(self, events: Iterable[Mapping[str, Any]]) -> list[Data]:
        return self._with_names(self._events(events))

    def _with_names(self, data: T) -> T:
        return with_players_replaced(data, lambda player: str(self.name(player)))

    def _events(self, events: Iterable[Mapping[str, Any]]) -> list[Data]:
        return [
            seen | {end: self.pile_name(seen[end]) for end in _ENDS if end in seen}
            for seen in filter(None, map(self._event, events))
        ]

    def _table(self, whole: Mapping[str, Any]) -> Data:
        table = dict(whole)
        cards = table.pop("cards")
        return table | {
            "piles": {self.pile_name(pile): size for pile, size in whole["piles"].items()},
            # To a viewer, their own hand is face up too.
            "face_up": {
                self.pile_name(pile): cards[pile] for pile in cards if self.may_see_pile(pile)
            },
            "counters": [
                counter
                for counter in whole["counters"]
                if self._may_see_key(counter, counter["name"])
            ],
            "danger": whole["danger"] if self.may_know_the_deck else None,
            "pending": whole["pending"] and self._result(whole["pending"]),
        }

    def _result(self, whole: Mapping[str, Any]) -> Data:
        result = dict(whole)
        if self._is_outsider_to(whole):
            result |= {key: copy.copy(blank) for key, blank in _BLANK.items() if key in whole}
            result |= {"hidden": True, "events": self._events(_seen_from_outside(whole))}
            made = [inner for inner in whole.get("results", ()) if inner["kind"] == "pull"]
        else:
            result["events"] = self._events(
                event for event in whole["events"] if not self._names_a_secret_offer(whole, event)
            )
            result["taken"] = as_plain_text(self._taken(whole))
            made = whole.get("results", ())
        if whole["kind"] == "deed":
            result["results"] = list(map(self._result, made))
            # A deed's options are its player's choices, such as which card to pass.
            chosen = (event["rule"] for event in whole["events"] if event["kind"] == "chose")
            if not self.may_see_choice(next(chosen, ""), whole["player"]):
                result["options"] = {}
        return result | self._choices(whole) if whole["offers"] else result

    def _is_outsider_to(self, result: Mapping[str, Any]) -> bool:
        return bool(result.get("secret")) and not self.may_see_private(result["player"])

    def _choices(self, whole: Mapping[str, Any]) -> Data:
        """Give what they may see of a wait. Everyone sees whom it is for."""
        # Offers that everyone sees come first, so that they have the same numbers for everyone.
        spectator = Viewer(self.visibility)
        offers = sorted(whole["offers"], key=lambda offer: not spectator._sees_offer(whole, offer))
        seen = [
            offer
            | {
                "name": str(offer["name"]),
                "spend": offer["spend"] and self.pile_name(offer["spend"]),
            }
            for offer in offers
            if self._sees_offer(whole, offer)
        ]
        needs = whole["needs"]
        if needs and not self.is_host:
            needs = {key: value for key, value in needs.items() if key != "among"}
        return {
            "offers": seen,
            "prompt": whole["prompt"] if seen else None,
            "needs": needs if seen else None,
            "waits_for": list(dict.fromkeys(offer["player"] for offer in offers)),
            "can_stand": bool(seen) and whole["prompt"] is None,
        }

    def _sees_offer(self, waiting: Mapping[str, Any], offer: Data) -> bool:
        if waiting["needs"] and waiting["needs"]["dice"] and offer["rule"]:  # A rule's own dice.
            return self.is_host
        is_on_a_pull = any(
            made["kind"] == "pull" and made["offers"] for made in waiting.get("results", ())
        )
        if self._is_outsider_to(waiting) and not is_on_a_pull:
            return self.may_see_private(offer["player"])  # They see only what is put to them.
        return self.may_see_choice(offer["rule"], offer["player"])

    def _taken(self, whole: Mapping[str, Any]) -> list[str]:
        kinds = ("answered",) if whole["kind"] == "deed" else ("answered", "chose")
        events = [event for event in whole["events"] if event["kind"] in kinds]
        unseen = {
            at
            for at, event in enumerate(events)
            if self._names_a_secret_offer(whole, event) or not self._event(event)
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
        if kind == "moved" and not any(self.may_see_pile(event[end]) for end in _ENDS):
            counted = {**event, "count": len(event["cards"])}
            return {key: value for key, value in counted.items() if key != "cards"}
        if kind == "picked" or (kind == "rolled" and rule is not None):
            is_seen = False
        elif kind == "withdrawn":
            is_seen = self.may_see_pile(event["from_pile"])
        elif kind == "remembered":
            is_seen = self._may_see_key(event, event["value"])
        elif kind == "forbade":  # It names an offer, which may be any rule's.
            is_seen = not self.visibility.keeps_secrets
        elif kind in ("asked", "answered", "offered"):
            is_seen = self.may_see_choice(rule, player)
        elif kind in ("announced", "counter-set"):
            is_seen = player is None or self.may_see_private(player)
        else:
            is_seen = True
        return dict(event) if is_seen else None

    def _may_see_key(self, entry: Mapping[str, Any], key: str) -> bool:
        if key in self.visibility.hidden.get(entry["rule"], ()):
            return self.may_see_private(entry.get("player"))
        return key in self.visibility.shown.get(entry["rule"], ())


_ENDS = ("from_pile", "to_pile")


def with_results_made(
    events: Iterable[Data], result: Mapping[str, Any]
) -> Iterator[tuple[Data, Data | None]]:
    """Pair each of a result's events with the pull or roll that it made, if it made one."""
    made = iter(result.get("results", ()))
    for event in events:
        yield event, next(made, None) if event["kind"] == "made" else None


def _seen_from_outside(result: Mapping[str, Any]) -> list[Data]:
    """List the events of a secret result that others may see, with no rule to say which it was.

    They are each pull, anyone's going out, and what is announced to one player.
    """
    events: list[Data] = []
    for event, made in with_results_made(result["events"], result):
        if made is not None:
            events += [event] if made["kind"] == "pull" else _seen_from_outside(made)
        elif event["kind"] == "unseated" or (event["kind"] == "announced" and "player" in event):
            events.append(event | {"rule": None})
    return events
