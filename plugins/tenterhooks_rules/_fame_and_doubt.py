import tenterhooks as th


@th.rule("fame-and-doubt", tags=["fame", "doubt"])
class FameAndDoubt:
    """A successful roll is tagged ``fame``, and a roll with trouble ``doubt``.

    A Struggle gets both. Awarding them is the host's choice.

    :Source: "Alea Iacta Est", a design post for *The Death of Arthur*.
    """

    @th.hookimpl
    def after_roll(self, game: th.Game, roll: th.RollInPlay) -> None:
        if roll.success:
            game.tag("fame")
        if roll.trouble:
            game.tag("doubt")
