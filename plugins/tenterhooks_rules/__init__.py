"""The rules that come with Tenterhooks. They use only its public names, as anyone's would."""

from ._ace_redraw import AceRedraw
from ._ace_reshuffle import AceReshuffle
from ._blades_zero_dice import BladesZeroDice
from ._criticals import Criticals
from ._dread_conflict import DreadConflict
from ._dread_task import DreadTask
from ._dread_tower import DreadTower
from ._elimination import Elimination
from ._fame_and_doubt import FameAndDoubt
from ._penalty import Penalty
from ._reseed import Reseed
from ._restack import Restack
from ._sacrifice import Sacrifice
from ._twists import Twists
from ._wildsea_zero_dice import WildseaZeroDice
from ._zero_dice_fail import ZeroDiceFail

__all__ = [
    "AceRedraw",
    "AceReshuffle",
    "BladesZeroDice",
    "Criticals",
    "DreadConflict",
    "DreadTask",
    "DreadTower",
    "Elimination",
    "FameAndDoubt",
    "Penalty",
    "Reseed",
    "Restack",
    "Sacrifice",
    "Twists",
    "WildseaZeroDice",
    "ZeroDiceFail",
]
