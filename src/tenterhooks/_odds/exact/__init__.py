"""The exact odds engine: a Markov chain with lumped states, and a decision tree for each step.

A game is a Markov chain, and we find exact odds by pushing probability through it, one call of the
plan at a time, as whole-number weights over one denominator (``solve``). An action is a series of
steps, such as "draw a card" (see ``_core/pull.py``). Three ideas keep the work small.

**A step is learnt once.** We run it with the real rules (``play``), and record what it reads of
the state and what it asks of chance (``tracing``). The runs form a decision tree (``trees``), so
most states only walk a tree and never run a rule (``steps``). A run is given answers and never
sees a probability, so one tree serves pools of every size. A hook that waits is run again once
it has a reply (``waiting``). Trees last for one question, as a rule's constants may change.

**Cards are only counted.** Cards that no rule has told apart form an equivalence class, and a state
holds how many of each class are in each pile (``piles``). If a rule turns out to need more detail,
we split the class or keep the missing value, and start again: partition refinement (``state``).

**Dice are in the weight.** A state does not say how the dice fell. Its weight is a sum over the
ways in which they could have (``dice``), which a rule's questions split (``throws``). So states
that differ only in their dice merge.

The transitions of a call's steps are composed (``transitions``) into one row of the transition
matrix (``chain``). For best play, we first store the whole graph and choose each offer by backward
induction (``best_play``), and check that a spectator could choose as well (``watching`` and
``secrets``). A game is refused if it needs too much work (``budget``).

Take a pull under the bare core. Its "judge" step is run for every card, and does one thing for the
2s to 4s and another for the rest, so there are two classes. A state then holds how many of each are
in the deck and in the discards. Its row has two entries: it stays as it is after a failure, and
has one more discard after a success. Their weights are the two counts in the deck.

A state is packed into one int. From the lowest bits to the highest, it holds::

    the phase       How far the current action has got. There are 24 bits for each variable, such
                    as its next step, verdict, card or offers. They index a list of values.
    the position    For each pile, a count of each class of card. For each remembered key, 24
                    bits that index its value. These get their bits when they are first used.

So what a step reads is a bit mask, and what it changes is a number to add to the state. Unlike a
table's ``Position``, this position leaves out the turn, which is kept beside the int.

These words are used throughout::

    turn            Who is seated, who is next, and how many actions have been made.
    context         The turn or, once a deed has made a pull or a roll, an ``InDeed`` around it.
    run             One execution of one step, with given answers to what it asks of chance.
    code            A state's next step and the rules that it runs under. Each code has a tree.
    constants       The variables that no step changes, such as the call and its player.
    checkpoint      A step before which equal states are merged.
    row             The states that one state leads to at the next checkpoint, with their weights.
    place           The number of a call in the plan, from 1. It is None if it is not measured.
    score           What the measure gives for one result.
    tally           The measure's running total of those scores.
    value           What the measure gives for a whole game. In best play, the mean of that.
    skips           A record of the calls that could not be made, as ``skips_after`` gives it.
    group           The states that have the same tally, skips, context and phase.
    slot            Where some dice lie, such as in a roll's pool or aside.
    frozen dice     Dice that have been moved from the weight into the state, at a checkpoint.
    frame           A step that waits inside a hook.
    stretch         A part of such a step, between two waits.
    stage           How late a variable is read: in play, once the result stands, or when it is
                    measured. After its stage it is *dropped*, or cleared, so that states merge.
    own luck        A card that a rule looks at, or its own dice. Players see them only if told.
"""
