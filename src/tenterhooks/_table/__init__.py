"""Live play: a table with its seats, seed, history, undo and saves.

``table.py`` is the public ``Table``. Its ``TableState`` plays each ``Call`` by running the core's
steps on a ``LivePlay``, and stores the outcome as a new, immutable ``Position``.
"""
