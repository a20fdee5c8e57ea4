import tenterhooks as th


@th.rule("penalty")
class Penalty:
    """Cut takes dice away before the roll, instead of removing the highest after it.

    :Source: The usual kind of dice penalty, here to compare with the Cut of "Alea Iacta Est".
    """

    @th.hookimpl
    def cut_before_roll(self, roll: th.RollInPlay) -> int:
        return roll.cut
