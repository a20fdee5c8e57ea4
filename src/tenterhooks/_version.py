# Written out, since a zipapp or a frozen program has no package metadata to read it from.
VERSION = "0.2.0"
