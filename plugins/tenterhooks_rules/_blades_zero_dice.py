import tenterhooks as th


@th.rule("blades-zero-dice", excludes=["wildsea-zero-dice", "zero-dice-fail"])
class BladesZeroDice:
    """When no die would be left, roll two fresh dice, uncut, and remove the higher.

    :Our rulings: It also applies when Cut empties the pool, as in the tools that its players use.
    :Source: *Blades in the Dark*.
    """

    @th.hookimpl
    def no_dice(self) -> th.FreshDice:
        return th.FreshDice(2, cut=1)
