"""How a hook waits: for an answer, for its deed's pull or roll, or for real cards or dice.

A Python function cannot be saved half-way through, so a hook waits by being run again. When it asks
for something that is not known yet, the ``Play`` raises ``Suspend`` through it and keeps what has
happened so far. To go on, the play reruns the step and gives the hook the same replies as before,
and then the new one. Hooks are pure, so the hook takes the same path and never notices.

Live play does this in ``_table/runner.py``. It keeps a ``Replay``: the position at which the call
began, and each move since. Exact odds do it in ``_odds/exact/waiting.py``. They keep a ``Frame``:
only what the hook has read so far, and how chance fell.
"""

from __future__ import annotations

from collections.abc import Mapping

from .. import _checks as checks
from .. import _limits as limits
from .._player import Player
from ..errors import InputError
from .action import Action, Request
from .offer import Offer, filled_in
from .play import Play


class Suspend(BaseException):
    """Leaves a hook that must wait. If the hook catches it, its ``Game`` raises it again."""


class EndlessHook(BaseException):
    """Stops a hook that has caused too many events, or waited too often."""


def labelled(answers: object) -> dict[str, str]:
    """Check the answers to a prompt, and return each one's label by its name."""
    given = answers if isinstance(answers, Mapping) else {}
    labels = {}
    for name in checks.several(list(given) or answers or (), "The answers", limits.OFFERS_AT_ONCE):
        if checks.line(name, "An answer") in labels:
            raise InputError(f"Two answers are called {checks.show(name)}.")
        usual = name.capitalize() if name.islower() and type(name) is not Player else name
        labels[name] = checks.label(given.get(name, usual), "An answer's label")
    if not labels:
        raise InputError("It asks a question that has no answers. Give at least one.")
    return labels


def ask(
    play: Play, action: Action, rule: str, prompt: str, labels: dict[str, str], player: str
) -> str:
    """Put a choice to someone, and return the name of their answer."""
    _count_wait(play)
    offers = [Offer(label, name=name, player=player) for name, label in labels.items()]
    action.prompt, action.offers = prompt, tuple(filled_in(offer, rule=rule) for offer in offers)
    play.record("asked", rule, value=prompt, player=player)
    index = play.wait_for_answer(action)
    assert index is not None  # Nobody can stand on a prompt.
    action.prompt, action.offers = None, ()
    action.taken += (offers[index].name,)
    play.record("answered", rule, value=offers[index].label, player=player)
    return offers[index].name


def make(play: Play, deed: Action, call: Request) -> Action:
    """Play a pull or a roll inside a deed, and return it once it stands."""
    _count_wait(play)
    return play.wait_for_result(deed, call)  # type: ignore[no-any-return]


def _count_wait(play: Play) -> None:
    if play.waits >= limits.WAITS:
        raise EndlessHook
    play.waits += 1
