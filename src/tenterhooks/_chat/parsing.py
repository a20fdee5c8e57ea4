"""``ChatParser``: the notation as people really type it in a chat.

It accepts filler words, and a name, number or card without the keyword before it. Any other words
are refused, unless a mark makes them a note. ``Call.parse`` stays strict.
"""

from __future__ import annotations

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from .. import _checks as checks
from .._core.cards import Card
from .._core.dice import Die
from .._rules.call_options import options_for
from .._table.notation import Parser, folded
from .._view.viewer import Data
from ..errors import InputError, TenterhooksError
from .speaker import Speaker

_NUMBERS = (int, float, int | None, float | None)
_ARTICLE = r"the\s|an?\s(?=\S+\s+of\s|\d)"
# What may follow the number or the name of an offer.
AFTER_A_CHOICE = r"(\s*#.*|\s+(drew|rolled)\b.*)?"


def is_a_card(typed: str) -> bool:
    """Say whether some text spells a card. A label does not count, as any word could be one."""
    with contextlib.suppress(InputError):
        return not Card.parse(typed).label
    return False


def as_card(typed: str) -> str:
    """Spell a card as the table does, such as ``K♣`` for ``kc``. Leave any other text as it is."""
    return str(Card.parse(typed)) if is_a_card(typed) else typed


def with_luck_marked(choice: str) -> str:
    """Put in the word that ``1 9d`` or ``1 4 6`` leaves out before its real cards or dice."""
    if re.search(r"(?i)\b(drew|rolled)\b", choice):
        return choice
    words = choice.split()
    for at in range(1, len(words)):
        chosen, luck = " ".join(words[:at]), " ".join(words[at:])
        if re.fullmatch(r"[\d, ]+", luck):
            return f"{chosen} rolled {luck}"
        with contextlib.suppress(InputError):
            if not Card.parse(luck).label or "joker" in luck.lower():
                return f"{chosen} drew {luck}"
        with contextlib.suppress(InputError):
            cards = map(Card.parse, luck.replace(",", " ").split())
            return f"{chosen} drew {', '.join(map(str, cards))}"
    return choice


def with_offer_id(choice: str, offers: Iterable[Data], speaker: Speaker) -> str | None:
    """If a choice starts with an offer's whole name or label, return it with that offer's id.

    Otherwise the end of "Player 2" or "At random" would be read as what comes after a choice.
    """
    words, by_name, by_label = choice.split(), defaultdict(set), defaultdict(set)
    for offer in offers:
        by_name[_as_answer(offer["name"])].add(offer["id"])
        by_label[_as_answer(offer["label"])].add(offer["id"])
        if offer["name"] in speaker.table.players:
            for spelling, _ in speaker.spellings([offer["name"]]):
                by_label[_as_answer(spelling)].add(offer["id"])
    for at in range(len(words), 0, -1):
        start = _as_answer(" ".join(words[:at]))
        if len(ids := by_name[start] or by_label[start]) == 1 and not start.isdecimal():
            marked = with_luck_marked(" ".join([*ids, *words[at:]]))
            if re.fullmatch(rf"(?i)\w+{AFTER_A_CHOICE}", marked):
                return marked
    return None


def _as_answer(text: str) -> str:
    """Reduce text so that neither its case nor the way that it spells a card matters."""
    return folded(as_card(text))


class ChatParser(Parser):
    def __init__(self, text: str, speaker: Speaker, usage: str = "") -> None:
        super().__init__(text, speaker.vocabulary(), usage)
        self._rules = speaker.table.rules

    def player(self, typed: str) -> str:
        try:
            return super().player(typed)
        except InputError as fault:
            raise self._with_usage(str(fault)) from None

    def card(self) -> Card:
        self.take(_ARTICLE)
        return super().card()

    def only_cards(self) -> list[Card]:
        """Parse the rest as this game's cards, with spaces or commas between them."""
        self.take(r"drew\s")
        cards = []
        while not self.done():
            cards.append(self._card_of_this_game() or self.card())
            self.take(r",|and\s")
        return cards

    def only_faces(self) -> list[int | Die]:
        """Parse the rest as the faces of dice."""
        self.take(r"rolled\s")
        faces = list(self._faces())
        if not self.done():
            raise self.not_understood()
        return faces

    def _card_of_this_game(self) -> Card | None:
        """Parse a card that is in the game, so that "Bo qs" is not a card labelled bo."""
        start = self._at
        self.take(_ARTICLE)
        for text, end in reversed(list(self._runs(4, r"(?=[\s#,]|$)"))):
            with contextlib.suppress(TenterhooksError):
                card, self._at = self._rules.pack.card(text), end
                return card
        self._at = start
        return None

    def _name_ends(self, kind: str) -> bool:
        return (kind == "pull" and self._card_of_this_game() is not None) or super()._name_ends(
            kind
        )

    def _value(self, word: str, depth: int = 0) -> Any:
        # A comma after an option's value is punctuation. Inside a list it is a separator anyway.
        return super()._value(word if depth else r"[^\s#]*[^\s#,]", depth)

    def other_clause(self, parts: dict[str, Any]) -> None:
        kind, start = parts["kind"], self._at
        # Our own sentences say "4 dice at Cut 2 with thorns 1, push".
        names = ["cut", *(option.name for option in self._rules.call_options)]
        if self.take(rf"(?:,|at\s|with\s|and\s)\s*(?=c\d|(?:{'|'.join(map(re.escape, names))})\b)"):
            return
        if kind in ("roll", "deed") and self.take(r"in\s+secret(?![^\s#])|secret(?=\s*(?:#|$))"):
            parts["secret"] = True
        elif kind == "pull" and (card := self._card_of_this_game()):
            self._once(parts, "drew", card)
        elif kind != "deed" or not self._bare_value(parts):
            try:
                super().other_clause(parts)
            except InputError as fault:
                self._at = start
                # An error with a rule is about a real option, so that word is no name.
                if kind not in ("roll", "deed") or not self._bare_name(parts, fault.rule is None):
                    raise

    def _bare_value(self, parts: dict[str, Any]) -> bool:
        """Read a number or a name as the one option of the deed's that takes such a thing."""
        start, given = self._at, parts.get("options", {})
        options = options_for(self._rules, "deed", parts["name"])
        options = [option for option in options if option.name not in given]
        readings: list[tuple[str, object, int]] = []
        if number := self.take(r"-?\d{1,9}(\.\d{1,9})?(?![^\s#,])"):
            value = float(number[0]) if number[1] else int(number[0])
            readings += [
                (option.name, value, self._at)
                for option in options
                if option.annotation in _NUMBERS
            ]
        self._at = start
        if (player := self.seated()) is not None:
            readings += [
                (option.name, player, self._at) for option in options if option.names_player
            ]
        self._at = start
        if len(readings) > 1:
            meant = checks.listed((name for name, _, _ in readings), "or")
            raise self._with_usage(f"That could be for {meant}. Put the option's name before it.")
        for name, read, end in readings:
            parts["options"], self._at = given | {name: read}, end
        return bool(readings)

    def _bare_name(self, parts: dict[str, Any], may_be_misspelt: bool) -> bool:
        """Read a name with no ``by`` before it as whoever acts, if it can mean nothing else."""
        options = options_for(self._rules, "deed", parts["name"]) if "name" in parts else []
        naming = [option.name for option in options if option.names_player]
        player = self.seated()
        if player is None and naming and may_be_misspelt:
            self.player(self.need(r"([^\s#]+)")[1])  # This raises, and suggests a player.
        if player is None or "player" in parts:
            return False
        if naming:
            raise self._with_usage(
                f'Put "by" before whoever does it, and "{naming[0]}" before the other.'
            )
        parts["player"] = player
        return True
