"""The mechanics: cards and the Deck, dice with Pool and Cut, and the steps of each action.

Start with ``pull.py`` and ``roll.py``. The core does no I/O and knows no rule by name. It reaches
the rules, the cards and chance only through the ``Play`` that it is given.
"""
