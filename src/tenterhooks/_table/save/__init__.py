"""Saves: a whole table as one JSON text. A save is only data, and nothing in it is run as code.

``format.py`` writes and reads one, and ``upgrade.py`` converts older formats first.
"""
