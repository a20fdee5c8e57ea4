"""Saves: a whole table as one JSON text. A save is only data, and nothing in it is run as code.

``format.py`` writes and reads one, and ``upgrade.py`` converts older formats first.

The checksum is the first 16 hex digits of the SHA-256 of the other fields in one canonical form:
UTF-8 JSON with sorted keys, no spaces, no ``.0`` on a whole number, its text in Unicode's form NFD,
and the seed replaced by Python's ``ascii()`` of it.

``docs/formats.md`` gives a save's main fields. Its bookkeeping is::

    salt            What a new move's luck is salted with. It is empty until the first undo.
    undone          The moves that have just been undone, each as [signature, salt].
    waits           How often a result has waited. It keeps the ids of offers unique.
    recent_offers   How many offers the latest action made, so a chat can recognise a late choice.

A position has these fields::

    players         Names in seat order.
    next_seat       The seat after the last to pull, from 0. It may equal the number of players.
    pulls, rolls, deeds, corrections    How many have been finished. Deeds are counted by name.
    earlier_pulls   How many pulls came before the last reset.
    in_deeds        How many of the pulls and rolls were made by deeds.
    in_secret       How many of each deed were secret, and how many rolls those made.
    had_own_luck    The rules that have had a card or a die of their own since the last reset.
    out             The players whom rules have taken out since the last reset.
    set_up_at       How many pulls and rolls came before the latest set-up that took any luck.
    lobby           The rules that have still to set up, or null once play has begun.
    piles           The cards of each pile that has any.
    memory          A list of rule, player, key and json, which is the value as JSON text. A type
                    that JSON lacks is an object with one key that names it: card, rank, suit,
                    verdict, outcome, player, tuple, dict, or pairs for a dict keyed by players.
    pending         The waiting result, or null.
    replay          Only if that waits inside a step: the fields of a ``Replay``. Each move has the
                    fields of a ``Move`` that are not at their defaults, without the seed.
    played          Only in an undo step: the move made from it, as in ``undone``, or null.

A result has its call in the notation, and leaves out any empty field. A correction is written as a
deed with no player. A plain d6 is its face, and any other die is [face, sides, label]. An event is
[kind, rule, cards, dice, from_pile, to_pile, value, player]. Where text may or may not be a player,
a player is {"player": name}. A call whose options name players is [notation, those options' keys].
A waiting result also has::

    offers, prompt  The open offers, and what is being asked.
    needs           The real cards or dice that it waits for: [cards, among, dice].
    leaving         The players who will be out once the result is final.
    pool            A roll's pool, after the rules' changes.
    unthrown, unthrown_aside    The dice that have not been thrown yet.
    at_best         The best outcome that a rule for no dice allows.
    becomes         The outcome that a chosen offer has set.
"""
