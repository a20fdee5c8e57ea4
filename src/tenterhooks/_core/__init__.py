"""Cards, dice, calls, and the steps of a pull, a roll and a deed. No I/O, and no rule by name."""
