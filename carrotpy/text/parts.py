"""Settle the part of speech of a word that may have several, by its neighbours throughout the input."""

import numpy as np

from carrotpy.kernels import Ints, kernel
from carrotpy.text.flags import (
    ADJECTIVE,
    BEFORE_NOUN,
    BEFORE_VERB,
    BREAK,
    DETERMINER,
    JOINED,
    MAY_BE_ADJECTIVE,
    MAY_BE_NOUN,
    MAY_BE_VERB,
    NOUN,
    STOP,
    SYMBOL,
    VERB,
)

_OPEN = MAY_BE_NOUN | MAY_BE_ADJECTIVE | MAY_BE_VERB
# A verb spoils any label that it is in, so it takes little to make a noun of one, and much to make one.
_NOUN_OF_VERB, _NOUN_OF_ADJECTIVE, _ADJECTIVE_OF_VERB, _VERB_OF_NOUN = 0.08, 0.25, 0.12, 0.6
_SELDOM = 4  # a word that looks like a verb once in so many uses is not mainly one


@kernel
def settle_parts(terms: Ints, flags: Ints, term_flags: Ints, parts: Ints) -> None:
    """Change `parts` in place, where a large enough share of a term's uses says so."""
    counts = np.zeros((5, len(parts)), np.int32)
    uses, heads, modifiers, compounds, verbs = counts[0], counts[1], counts[2], counts[3], counts[4]
    for token in range(len(terms)):
        own, term = flags[token], terms[token]
        before = flags[token - 1] * (own & (BREAK | JOINED) == 0)
        after = flags[token + 1] if token + 1 < len(terms) else BREAK
        opens, governs = before & BEFORE_NOUN != 0, after & (BREAK | DETERMINER) == DETERMINER
        closes = after & (BREAK | STOP) != 0
        uses[term] += 1
        heads[term] += opens & closes  # "the transfer of"
        modifiers[term] += opens & (not closes) & (after & SYMBOL == 0)  # "a controlled trial"
        compounds[term] += after & JOINED != 0  # "follow-up"
        verbs[term] += (before & BEFORE_VERB != 0) | (governs & (not opens))  # "can transfer", "transfer my"

    for term in range(len(parts)):
        options, part, count = term_flags[term] & _OPEN, parts[term], uses[term]
        if part == VERB:
            as_noun = heads[term] + modifiers[term] * (options & MAY_BE_ADJECTIVE == 0)
            if options & MAY_BE_NOUN and (
                as_noun >= _NOUN_OF_VERB * count or _SELDOM * (verbs[term] + 1) <= count
            ):
                parts[term] = NOUN
            elif (
                compounds[term] + modifiers[term] * (options & MAY_BE_ADJECTIVE != 0)
                >= _ADJECTIVE_OF_VERB * count
            ):
                parts[term] = ADJECTIVE
        elif part == ADJECTIVE and options & MAY_BE_NOUN and heads[term] >= _NOUN_OF_ADJECTIVE * count:
            parts[term] = NOUN
        elif options & MAY_BE_VERB and verbs[term] >= max(2, _VERB_OF_NOUN * count):
            parts[term] = part if heads[term] + modifiers[term] else VERB
