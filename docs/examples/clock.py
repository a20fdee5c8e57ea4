import tenterhooks as th


@th.rule("clock", deeds="reveal", hides="doom", shows="revealed")
class Clock:
    """The host starts a hidden clock. Trouble on a roll ticks it down, until they reveal it."""

    ticks: int = th.option(default=6, at_least=1, at_most=12, per="deed", deeds="clock")

    @th.hookimpl
    def offer_deed(self, game):
        if game.recall("doom") is None:
            return th.Offer("Start a clock", player=th.HOST)
        return th.Offer("Reveal the clock", name="reveal", player=th.HOST)

    @th.hookimpl
    def do_deed(self, game, offer):
        game.remember("revealed", left := game.recall("doom"))
        game.remember("doom", self.ticks if offer.name == "clock" else None)
        done = "starts a clock" if offer.name == "clock" else f"reveals the clock: {left} left"
        game.announce(done, about=th.HOST)

    @th.hookimpl
    def after_roll(self, game, roll):
        if roll.trouble and (left := game.recall("doom")):
            game.remember("doom", left - 1)
            game.announce(f"The clock is down to {left - 1}", to=th.HOST)
