import tenterhooks as th


@th.rule("wildsea-zero-dice", excludes=["blades-zero-dice", "zero-dice-fail"])
class WildseaZeroDice:
    """When no die would be left, roll one die instead and ignore the Cut. A 6 is only a Struggle.

    So more Cut can help: two dice succeed 25% of the time at Cut 1, and 50% at Cut 2.

    :Our rulings: It applies whether the pool was empty or Cut has emptied it. The dice rollers
        that people use for that game do the same.
    :Source: *The Wildsea*.
    """

    @th.hookimpl
    def no_dice(self) -> th.FreshDice:
        return th.FreshDice(1, at_best=th.Outcome.STRUGGLE)
