import tenterhooks as th


@th.rule("dread-task", deeds="task", reports="parts", tags="done")
class DreadTask:
    """A hard task takes several pulls. Before each one, the player may stop.

    The result reports how many ``parts`` succeeded, and is tagged ``done`` if they all did. A task
    of one pull is a pull that the player may refuse.

    :Our rulings: It ends at the first failure.
    :Source: The complex task of *Dread*.
    """

    pulls: int = th.option(
        default=2, at_least=1, at_most=10, per="deed", doc="How many pulls the task takes."
    )

    @th.hookimpl
    def offer_deed(self) -> th.Offer:
        return th.Offer("Attempt a task", name="task")

    @th.hookimpl
    def do_deed(self, game: th.Game, player: str) -> None:
        size = f"{self.pulls} pulls" if self.pulls > 1 else "one pull"
        game.announce(f"attempts a task of {size}", about=player)
        for part in range(1, self.pulls + 1):
            if game.ask(f"Part {part} of {self.pulls}", ["pull", "stop"]) == "stop":
                game.announce(f"stops, with {part - 1} of {self.pulls} done", about=player)
                return
            if not game.make_pull(player).success:
                return
            game.report("parts")
            if player not in game.players and part < self.pulls:  # Another rule took them out.
                return
        game.tag("done")
        game.announce("The task is done")
