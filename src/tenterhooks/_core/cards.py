"""Playing cards, the verdict on a card, and the ways in which people spell cards."""

from __future__ import annotations

import enum
import functools
import re
import unicodedata
import zlib

import attrs

from .. import _checks as checks
from .. import _limits as limits
from ..errors import InputError


class Suit(enum.StrEnum):
    """A card's suit. It equals its name in lower case, and ``str()`` gives its symbol."""

    SPADES = "spades"
    HEARTS = "hearts"
    DIAMONDS = "diamonds"
    CLUBS = "clubs"

    def __str__(self) -> str:
        return {"spades": "♠", "hearts": "♥", "diamonds": "♦", "clubs": "♣"}[self]

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


class Rank(enum.IntEnum):
    """A card's rank, which compares as a number: 2 to 10, then Jack 11 up to Ace 14.

    No standard card is a ``JOKER``. It is 15, so that a rule that compares ranks still works
    when another rule adds jokers.
    """

    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13
    ACE = 14
    JOKER = 15

    def __str__(self) -> str:
        if self is Rank.JOKER:
            return "joker"
        return str(self.value) if self <= Rank.TEN else self.name[0]


class Verdict(enum.StrEnum):
    """What a card means for whoever pulled it."""

    SUCCESS = "success"
    FAILURE = "failure"


class Why(enum.StrEnum):
    """Why a card is being put somewhere."""

    SUCCEEDED = "succeeded"
    FAILED = "failed"
    SPENT = "spent"


@functools.total_ordering
@attrs.frozen(repr=False, eq=False)
class Card:
    """A playing card. Cards sort by rank, then suit (♠ ♥ ♦ ♣), then label.

    A card equals only another card. To compare one with a spelling, use :meth:`parse`.

    >>> th.Card(th.Rank.TEN, th.Suit.HEARTS) == th.Card.parse("ten of hearts")
    True
    >>> print(th.Card(th.Rank.JOKER, label="red"))
    red joker
    """

    #: The rank.
    rank: Rank
    #: The suit. Only a joker may have none.
    suit: Suit | None = None
    #: One lower-case word that tells an added card from others like it.
    label: str = attrs.field(default="", kw_only=True)
    _key: tuple[int, int, str] = attrs.field(init=False)
    _hash: int = attrs.field(init=False)
    _name: str = attrs.field(init=False)

    def __attrs_post_init__(self) -> None:
        checks.instance(self.rank, Rank, "A card's rank", "a Rank")
        if self.suit is not None or self.rank is not Rank.JOKER:
            checks.instance(self.suit, Suit, "A card's suit", "a Suit")
        if self.label != "":
            checks.slug(self.label, "A card's label")
        name = f"{self.label} {self.rank!s}{self.suit or ''}".lstrip()
        object.__setattr__(self, "_key", (self.rank, [*Suit, None].index(self.suit), self.label))
        object.__setattr__(self, "_name", name)
        # The same in every process, so that a rule that hashes cards keeps to the seed.
        object.__setattr__(self, "_hash", zlib.crc32(name.encode()))

    @staticmethod
    def parse(card: str | Card) -> Card:
        """Read a card as people type it: ``10h``, ``TH``, ``10♥``, ``ten of hearts``."""
        if isinstance(card, Card):
            return card
        text = checks.instance(card, str, "A card", 'a Card or text such as "10h"')
        if len(text) > 2 * limits.NAME_LENGTH or (parsed := _parse(text)) is None:
            raise InputError(
                f'{checks.show(text)} is not a card. Give a rank and a suit, such as "10h", '
                'or "ace of spades".'
            )
        return parsed

    def __eq__(self, other: object) -> bool:
        return self._key == other._key if isinstance(other, Card) else NotImplemented

    def __lt__(self, other: Card) -> bool:
        return self._key < other._key if isinstance(other, Card) else NotImplemented

    def __hash__(self) -> int:
        return self._hash

    def __str__(self) -> str:
        return self._name

    def __repr__(self) -> str:
        return f"<Card {self}>"


STANDARD_CARDS = tuple(Card(r, s) for r in Rank if r is not Rank.JOKER for s in Suit)
_AS_PRINTED = {str(card): card for card in STANDARD_CARDS}

RANK_SPELLINGS = {
    "t": Rank.TEN,
    **{word: rank for rank in Rank for word in (str(rank).lower(), rank.name.lower())},
}
SUIT_SPELLINGS = {
    word: suit
    for suit, outline in zip(Suit, "♤♡♢♧", strict=True)
    for word in (suit.value, suit.value[:-1], suit.value[0], str(suit), outline)
} | {"❤": Suit.HEARTS}


@functools.lru_cache(maxsize=1024)
def _parse(text: str) -> Card | None:
    if text in _AS_PRINTED:
        return _AS_PRINTED[text]
    # An emoji suit is the plain one followed by a variation selector.
    text = re.sub("[\ufe0e\ufe0f]", "", unicodedata.normalize("NFKC", text))
    text = " ".join(text.lower().split())
    rank, suit = "|".join(RANK_SPELLINGS), "|".join(SUIT_SPELLINGS)
    label = r"(?:(?P<label>[a-z][a-z0-9]*(?:-[a-z0-9]+)*) )??"
    match = re.fullmatch(
        rf"{label}(?P<rank>{rank})(?:(?: of | ?)(?P<suit>{suit})|(?<=joker))", text
    ) or re.fullmatch(rf"{label}(?P<suit>{suit}) ?(?P<rank>{rank})", text)
    if match is None:
        return None
    return Card(
        RANK_SPELLINGS[match["rank"]], SUIT_SPELLINGS.get(match["suit"]), label=match["label"] or ""
    )
