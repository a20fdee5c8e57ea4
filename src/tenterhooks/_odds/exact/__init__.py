"""The exact odds engine: a Markov chain with lumped states and memoised transitions.

A game is a Markov chain, and we find exact odds by pushing probability through it one call at a
time, as whole-number weights over one denominator (``solve``). To learn where a state leads, we
run the core's own steps on it, with the real rules, once for every way that chance could fall
(``steps``, ``tracing``). Single cards would give far too many states, so cards that no rule has
told apart form an equivalence class, and a state only counts how many of each class are in each
pile (``piles``). Dice are treated in the same spirit: a state holds only what has been observed
of them (``dice``). When a rule treats two cards of a class differently, or reads something that
was dropped, we refine the abstraction and start again, which is partition refinement (``state``).
While a step runs we record which parts of the state it reads, and memoise its transitions under
just those parts, so most states never run a rule at all (``transitions``). The transitions of
single steps are composed into one row of the transition matrix for each state (``chain``). For
best play, we first store the whole graph and choose each offer by backward induction
(``best_play``). All of this work is counted, and a game that needs too much is refused
(``budget``). So is one whose rules do not always answer alike (``purity``).

A state is packed into one int (``state``). From the lowest bits to the highest, it holds::

    the phase       24 bits for each variable of the action under way: its next step, verdict,
                    card, dice, offers and so on. The bits are an index into a list of values.
    the position    For each pile, a count of each class of card. For each remembered key, 24
                    bits that index its value. These get their bits when they are first used.

So what a step reads is a bit mask, and what it changes is a number to add to the state.
"""
