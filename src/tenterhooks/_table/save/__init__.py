"""Saves: one JSON text for a whole table. It is data, and nothing that it names is run."""
