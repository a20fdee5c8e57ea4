"""The command line, for trying rules out."""
