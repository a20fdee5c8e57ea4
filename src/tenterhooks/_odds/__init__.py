"""Exact odds and simulation, from the same steps and hooks that play a game.

Exact odds, from the bottom up:

- ``focus``: the kinds of card and the facts that rules are so far known to tell apart.
- ``layout``: a game's state, as far as the focus goes, packed into one int.
- ``run``, ``counted``, ``probe``: one pass through one step of the core, on such a state.
- ``stepper``: every pass through a step, remembered by what it read.
- ``walk``: steps joined into the rest of a pull or a roll.
- ``spreading``, ``exact``: the chance of each state, carried from one action to the next.
"""
