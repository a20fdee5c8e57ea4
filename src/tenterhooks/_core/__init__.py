"""Cards, dice, hooks, and the steps of a pull and of a roll. No I/O, and no rule by name."""
