"""The few facts of the game that both the core and the wording beneath it need."""

from __future__ import annotations

from typing import Final

from . import _limits as limits

DECK: Final = "deck"
DISCARDS: Final = "discards"
OUT_OF_PLAY: Final = "out-of-play"
CORE_PILES = (DECK, DISCARDS, OUT_OF_PLAY)


def dice_in_pool(reputation: int, skill: int, advantage: int, extra: int) -> int:
    """Add up the parts of a pool. Advantage past its cap gives no more dice."""
    return reputation + skill + min(advantage, limits.ADVANTAGE) + extra
