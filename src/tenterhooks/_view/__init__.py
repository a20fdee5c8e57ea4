"""What people are shown: who may see what, and the words for it.

This layer works on plain data alone, as ``to_dict()`` gives it. ``viewer.py`` turns the whole data
of a table or a result into one person's view of it, and ``wording.py`` writes sentences from
whatever data it is given. So a sentence cannot hold a secret that its reader's view leaves out.
"""
