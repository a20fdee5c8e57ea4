"""Live play: seats, seeds, results, history, undo and saves."""
