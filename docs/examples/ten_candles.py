import tenterhooks as th


@th.rule("ten-candles", shows=["candles", "dice"])
class TenCandles:
    """Everyone rolls one shared pool. Any 6 succeeds, and the 1s are lost.

    A failure puts out a candle, and refills the pool to the number still lit.

    :Source: *Ten Candles*.
    """

    @th.hookimpl
    def set_up(self, game):
        game.remember("candles", 10)
        game.remember("dice", 10)

    @th.hookimpl
    def before_roll(self, game):
        if not game.recall("dice"):
            game.refuse("The last candle is out.")
        game.set_dice(game.recall("dice"))

    @th.hookimpl
    def judge_roll(self, die):
        return th.Outcome.VICTORY if die.face == 6 else th.Outcome.DISASTER

    @th.hookimpl
    def after_roll(self, game, roll):
        if roll.success:
            game.remember("dice", game.recall("dice") - roll.count(lambda die: die.face == 1))
            game.announce("Success")
        else:
            game.remember("candles", lit := game.recall("candles") - 1)
            game.remember("dice", lit)
            game.announce("A candle goes out")
