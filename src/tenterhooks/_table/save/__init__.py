"""Saves: a whole table as one JSON text. A save is only data, and nothing in it is run as code.

``format.py`` writes and reads one, and ``upgrade.py`` converts older formats first.

``docs/formats.md`` gives a save's main fields and its checksum. Its bookkeeping is::

    undone          Whose luck an undo has shown: [kind of call, its number, fork, players].
    waits           How often a result has waited. It keeps the ids of offers unique.
    recent_offers   How many offers the latest action made, so a chat can recognise a late choice.

A position has these fields::

    players         Names in seat order.
    next_seat       The seat after the last to pull, from 0. It may equal the number of players.
    pulls, rolls, deeds, corrections    How many have been finished. Deeds are counted by name.
    earlier_pulls   How many pulls came before the last reset.
    in_deeds        How many of the pulls and rolls were made by deeds.
    out             The players whom rules have taken out since the last reset.
    forks           For each kind of call whose luck an undo has changed, the text added to its key.
                    Also, for "set-up" and a rule, how many pulls and rolls preceded its last deal.
    lobby           The rules that have still to set up, or null once play has begun.
    real            Has "cards" if the latest card was typed in, and "dice" likewise.
    piles           The cards of each pile that has any.
    memory          A list of rule, player, key and json, which is the value as JSON text. A type
                    that JSON lacks is an object with one key that names it: card, rank, suit,
                    verdict, outcome, tuple or dict.
    pending         The waiting result, or null.
    replay          Only if that waits inside a hook: the position to start from, the moves since,
                    and the rule, name and player of each offer that was offered. A move is
                    [offers, index of the choice, cards, dice, whether rules' dice were typed].

A result has its call in the notation, and leaves out any empty field. A plain d6 is its face, and
any other die is [face, sides, label]. An event is [kind, rule, cards, dice, from_pile, to_pile,
value, player]. A waiting result also has::

    offers, prompt  The open offers, and what a rule is asking.
    leaving         The players who will be out once the result is final.
    pool            A roll's pool, after the rules' changes.
    unthrown, unthrown_aside    The dice that have not been thrown yet.
    at_best         The best outcome that a rule for no dice allows.
    becomes         The outcome that a chosen offer has set.
"""
