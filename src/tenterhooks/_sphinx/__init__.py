"""The Sphinx extension that writes a rule's rulebook entry from its class."""
