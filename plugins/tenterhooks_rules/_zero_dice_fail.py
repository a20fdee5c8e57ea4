import tenterhooks as th


@th.rule("zero-dice-fail", excludes=["blades-zero-dice", "wildsea-zero-dice"])
class ZeroDiceFail:
    """When no die would be left, the roll is a Disaster and no die is rolled.

    :Source: "Alea Iacta Est", a design post for *The Death of Arthur*.
    """

    @th.hookimpl
    def no_dice(self) -> th.Outcome:
        return th.Outcome.DISASTER
