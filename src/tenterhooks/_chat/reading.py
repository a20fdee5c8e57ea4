"""``ChatReader``: the notation as people really type it in a chat.

It accepts filler words and takes trailing words as a note, but never guesses at anything that
could change a roll. ``Call.parse`` stays strict.
"""

from __future__ import annotations

import contextlib
import difflib
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from .._advice import message_for
from .._core.cards import Card
from .._core.dice import Die
from .._rules.call_options import options_for
from .._table.notation import Reader, folded
from .._view.viewer import Data
from ..errors import InputError, TenterhooksError
from .speaker import Speaker

_KEYWORDS = ("by", "cut", "drew", "rolled")
# Other dice rollers' words, which would change a roll there.
_FOREIGN = ("adv", "advantage", "dh", "dis", "disadvantage", "dl", "explode", "kh", "kl", "reroll")
_NUMBERS = (int, float, int | None, float | None)
# Words that ask for several calls.
_REPEATS = ("twice", "thrice", "times", "each", "everyone", "two", "three", "four", "five", "six")
_ARTICLE = r"the\s|an?\s(?=\S+\s+of\s|\d)"
# What may follow the number or the name of an offer.
AFTER_A_CHOICE = r"(\s*#.*|\s+(drew|rolled)\b.*)?"
# How alike, by difflib, a word must be to an option, a name or a keyword to count as a slip for it.
_LIKE_AN_OPTION, _LIKE_A_KEYWORD = 0.75, 0.8


def asks_for_secrecy(words: str) -> bool:
    """Say whether some words look like a wish that others should not see a call."""
    wish = r"(?i)\b(secr\w*y|privately|in\s+(secret|private))\b|\b(secret|private|hidden)\W*(#|$)"
    return bool(re.search(wish, words))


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
    words = choice.split()
    for at in range(1, 0 if re.search(r"(?i)\b(drew|rolled)\b", choice) else len(words)):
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


def with_offer_id(choice: str, offers: Iterable[Data]) -> str:
    """If a choice starts with an offer's whole name or label, put that offer's id in its place.

    Otherwise the end of "Player 2" or "At random" would be read as what comes after a choice.
    """
    words, by_name, by_label = as_card(choice).split(), defaultdict(list), defaultdict(list)
    for offer in offers:
        by_name[folded(offer["name"])].append(offer["id"])
        by_label[folded(offer["label"])].append(offer["id"])
    for at in range(len(words), 0, -1):
        start = folded(" ".join(words[:at]))
        if len(ids := by_name[start] or by_label[start]) == 1 and not start.isdecimal():
            marked = with_luck_marked(" ".join([*ids, *words[at:]]))
            if re.fullmatch(rf"(?i)\w+{AFTER_A_CHOICE}", marked):
                return marked
    return choice


class ChatReader(Reader):
    def __init__(
        self, text: str, speaker: Speaker, usage: str = "", *, notes: bool = False
    ) -> None:
        """``notes`` says whether trailing words may be a note with no mark before them."""
        super().__init__(text, speaker.vocabulary(), usage)
        self._options = [option.name for option in speaker.table.rules.call_options]
        self._rules, self._takes_notes = speaker.table.rules, notes
        # Where the latest option ended, if it was a bare word such as "push".
        self._flag_end = -1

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
        start = self._at
        # Our own sentences say "4 dice at Cut 2 with thorns 1, push".
        options = "|".join(map(re.escape, ["cut", *self._options]))
        if self.take(rf"(?:,|at\s|with\s|and\s)\s*(?=c\d|(?:{options})\b)"):
            return
        if parts["kind"] in ("roll", "deed") and self.take(
            r"in\s+secret(?![^\s#])|secret(?=\s*(?:#|$))"
        ):
            parts["secret"] = True
            return
        if parts["kind"] == "pull" and (card := self._card_of_this_game()):
            self._once(parts, "drew", card)
            return
        if parts["kind"] == "deed" and self._bare_value(parts):
            return
        try:
            super().other_clause(parts)
        except InputError as fault:
            self._at = start
            if parts["kind"] in ("roll", "deed") and "player" not in parts and self._named(parts):
                return
            # An error with a rule is about a real option, so these words are no note.
            if not self._takes_notes or fault.rule is not None or not self._may_end(parts):
                raise
            parts["note"] = self._trailing_note(fault)
        else:
            self._flag_end = self._at if self._text[start : self._at].strip().isalpha() else -1

    def _bare_value(self, parts: dict[str, Any]) -> bool:
        """Read a number or a name as the one option of the deed's that takes such a thing."""
        start, given = self._at, parts.get("options", {})
        options = options_for(self._rules, "deed", parts["name"])
        value: object
        if number := self.take(r"-?\d{1,9}(\.\d{1,9})?(?![^\s#,])"):
            value = float(number[0]) if number[1] else int(number[0])
            options = [it for it in options if it.annotation in _NUMBERS]
        else:
            value = self.seated()
            options = [it for it in options if it.names_player]
        if value is None or len(options) != 1 or options[0].name in given:
            self._at = start
            return False
        parts["options"] = given | {options[0].name: value}
        return True

    def _named(self, parts: dict[str, Any]) -> bool:
        """Read a player's name that has no ``by`` before it. After a deed, it can only be that."""
        start = self._at
        if (player := self.seated()) is None and parts["kind"] == "deed":
            word = self.take(r"[^\s#\d][^\s#]*")
            if word and not self._could_be_notation(word[0].strip().casefold()):
                player = self.player(word[0].strip())
        if player is None:
            self._at = start
            return False
        # "Bo climbs" could be a name and a note, or all a note.
        parts["player"], self._takes_notes = player, False
        return True

    def _may_end(self, parts: dict[str, Any]) -> bool:
        """After ``pull`` alone, unknown words are more likely a misspelt name than a note."""
        return parts["kind"] != "pull" or len(parts) > 1

    def _trailing_note(self, fault: InputError) -> str:
        before, rest = self._text[: self._at], self._text[self._at :].strip()
        unmarked = rest.partition("#")[0]
        words = re.findall(r"[^\W\d_]+", unmarked.casefold())
        if not set(words).isdisjoint(_REPEATS):
            raise InputError(f"Make one call at a time. If it is a note, type: {before} # {rest}")
        if (
            self._flag_end == self._at  # "push the door" may not mean the option push.
            or not re.match(r"[^\W\d]", rest)
            or any(map(str.isnumeric, unmarked))
            or asks_for_secrecy(unmarked)
            or any(map(self._could_be_notation, words))
            or any(
                difflib.get_close_matches(
                    folded(unmarked), self._folded_names(), 1, _LIKE_A_KEYWORD
                )
            )
        ):
            advice = f"If it is a note, type: {before} # {rest}"
            raise InputError(f"{message_for(fault)} {advice}") from None
        self._at = len(self._text)
        return rest

    def _could_be_notation(self, word: str) -> bool:
        return word in _FOREIGN or any(
            sorted(word) == sorted(known)  # Two letters may have been swapped.
            or difflib.SequenceMatcher(None, word, known).ratio() >= likeness
            for names, likeness in ((self._options, _LIKE_AN_OPTION), (_KEYWORDS, _LIKE_A_KEYWORD))
            for known in map(str.casefold, names)
        )
