"""The rules that come with Tenterhooks. They use only its public names, as anyone's would."""

from ._ace_redraw import AceRedraw
from ._ace_reshuffle import AceReshuffle
from ._blades_zero_dice import BladesZeroDice
from ._criticals import Criticals
from ._fame_and_doubt import FameAndDoubt
from ._penalty import Penalty
from ._reseed import Reseed
from ._restack import Restack
from ._twists import Twists
from ._wildsea_zero_dice import WildseaZeroDice
from ._zero_dice_fail import ZeroDiceFail

__all__ = [
    "AceRedraw",
    "AceReshuffle",
    "BladesZeroDice",
    "Criticals",
    "FameAndDoubt",
    "Penalty",
    "Reseed",
    "Restack",
    "Twists",
    "WildseaZeroDice",
    "ZeroDiceFail",
]

# Reprs, pickles and docs then name the public package, not a private module.
for _name in __all__:
    globals()[_name].__module__ = __name__
