import tenterhooks as th


@th.rule("blades-zero-dice", excludes=["wildsea-zero-dice", "zero-dice-fail"])
class BladesZeroDice:
    """When no die would be left, roll two dice instead, ignore the Cut, and keep the lower.

    :Our rulings: It applies whether the pool was empty or Cut has emptied it. The dice rollers
        that people use for that game do the same.
    :Source: *Blades in the Dark*.
    """

    @th.hookimpl
    def no_dice(self) -> th.FreshDice:
        return th.FreshDice(2, cut=1)
