"""The Sphinx extension: a rulebook entry for any rule, and a playground to try rules in."""
