"""The playground: its scripts in ``static/``, and the Python that answers them in the browser."""
