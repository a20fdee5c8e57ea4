"""The exact odds engine: a Markov chain with lumped states and memoised transitions.

A game is a Markov chain, and we find exact odds by pushing probability through it, one call of the
plan at a time, as whole-number weights over one denominator (``solve``). An action is a series of
steps, such as "draw a card" (see ``_core/pull.py``). To learn where a state leads, we run its next
step with the real rules (``play``), once for every way that chance could fall (``steps``).

Single cards would give far too many states, so cards that no rule has told apart form an
equivalence class, and a state only counts how many of each class are in each pile (``piles``).
Likewise, a state holds only what has been observed of the dice (``dice``). If a rule turns out to
need more detail than that, we split the class or keep the missing value, and start again, which is
partition refinement (``state``).

While a step runs we record which parts of the state it reads (``tracing``), and memoise its
transitions under just those parts, so most states never run a rule at all (``transitions``). The
transitions of several steps are then composed into one row of the transition matrix (``chain``).
For best play, we first store the whole graph and choose each offer by backward induction
(``best_play``). A game is refused if it needs too much work (``budget``).

A state is packed into one int. From the lowest bits to the highest, it holds::

    the phase       How far the current action has got. There are 24 bits for each variable, such
                    as its next step, verdict, card, dice or offers. They index a list of values.
    the position    For each pile, a count of each class of card. For each remembered key, 24
                    bits that index its value. These get their bits when they are first used.

So what a step reads is a bit mask, and what it changes is a number to add to the state. Unlike a
table's ``Position``, this position leaves out the turn, which is kept beside the int.

These words are used throughout::

    turn            Who is seated, who is next, and how many actions have been made.
    context         The turn or, once a deed has made a pull or a roll, an ``InDeed`` around it.
    run             One execution of one step, with one result for each chance node in it.
    checkpoint      A step before which equal states are merged. A row leads from one to the next.
    place           The number of a call in the plan, from 1. It is None if it is not measured.
    score           What the measure gives for one result.
    tally           The measure's running total of those scores.
    value           What the measure gives for a whole game. In best play, the mean of that.
    group           The states that have the same tally, skipped calls, context and phase. It lists
                    their positions by small ids.
    frame, stretch  A step that waits inside a hook, and a part of it between two waits.
"""
