"""What any front end needs: ``respond`` to act on a message, and ``screen`` to show the table.

``speaker.py`` says who may do what, ``parsing.py`` understands how people really type, and
``commands.py`` carries out each command. The command line's prompt uses the same interpreter.
"""
