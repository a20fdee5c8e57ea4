"""Help for testing a rule: one conformance check, and Hypothesis strategies.

It needs the ``testing`` extra.
"""

from ..errors import RuleCheckError
from ._check import check_rule

try:
    from ._strategies import cards, cuts, players, pools, rule_sets, tables
except ModuleNotFoundError as _error:
    raise ModuleNotFoundError(
        'tenterhooks.testing needs Hypothesis: install the "testing" extra.', name=_error.name
    ) from _error

__all__ = [
    "RuleCheckError",
    "cards",
    "check_rule",
    "cuts",
    "players",
    "pools",
    "rule_sets",
    "tables",
]
