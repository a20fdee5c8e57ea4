"""Exact odds and simulation, which run the same steps and hooks as a real game.

``api.py`` has the public functions. Each builds a ``Question`` and a ``Measure``, passes them to
``exact/`` or ``simulate.py``, and wraps the probability masses that come back in a result.
"""
