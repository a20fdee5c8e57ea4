"""The ``tenterhooks`` command. ``main.py`` parses the flags, and each subcommand has a module."""
