"""Declaring rules, composing them into a set, and finding them by name."""
