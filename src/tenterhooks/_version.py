"""The version, written out because a zipapp or a frozen program has no metadata to read."""

VERSION = "0.5.0"
