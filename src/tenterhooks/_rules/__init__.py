"""Everything about rules as plugins: declaring them, combining them, finding and calling them.

``rule.py`` is the ``@th.rule`` decorator, ``rules.py`` the public ``Rules``, and ``dispatch.py``
calls their hooks through pluggy.
"""
