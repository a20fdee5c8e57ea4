"""Exact odds and simulation, from the same steps and hooks that play a game."""
