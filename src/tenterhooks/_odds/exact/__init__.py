"""The exact engine. It carries weighted positions, and knows nothing of failure or streaks.

From the bottom up:

- ``state``: a game packed into one int, as far as rules are so far known to look.
- ``run``, ``piles``, ``probe``: one pass through one step of the core, on such a state.
- ``step``: every pass through a step, remembered by what it read.
- ``walk``: steps joined together, up to the next stop in their action.
- ``course``: a plan as stops, and where each leads.
- ``weights``: the chance of each state, carried forward along the course.
- ``best``: the worth of each state, carried backward.
"""
