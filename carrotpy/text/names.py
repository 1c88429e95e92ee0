"""Read acronyms, and the numbers and letters of names, as a person does. Each reading is a new term."""

import numpy as np

from carrotpy.kernels import Ints, kernel, subkernel
from carrotpy.text.flags import (
    ACRONYM,
    ADDRESS,
    BOILERPLATE,
    BREAK,
    CAPITAL,
    CONNECTOR,
    DATE,
    DOTTED,
    FIRST,
    JOINED,
    NAME,
    NOUN,
    PHRASAL,
    QUALIFIER,
    QUERY,
    SHOUTED,
    STOP,
    SYMBOL,
    UNWANTED,
    UPPER,
)
from carrotpy.text.terms import Terms
from carrotpy.text.wordlists import RARE
from carrotpy.text.words import Words, combine_one, number

LONGEST_ACRONYM = 4
_LONGEST_QUALIFIER = 4
_MIN_QUALIFIED_SHARE = 0.05  # of a word's uses, for a number or letter after it to be more than chance
_NINE, _I, _V = map(ord, "9iv")


def read_acronyms(terms: Terms, tokens: Ints, flags: Ints) -> Terms:
    """Set apart WHO from "who", and AIDS from "aid". `tokens` has each token's term, and changes in place."""
    is_listed = terms.usage.upper & (terms.flags & (ACRONYM | UNWANTED) == ACRONYM)
    sources = is_listed.nonzero()[0].tolist()
    keys = [terms.words.at(term).upper() for term in sources]

    changed = (terms.usage.upper_again & (terms.key_hashes != terms.hashes)).nonzero()[0]
    for term in changed[terms.commonness(terms.key_hashes[changed]) > RARE].tolist() if len(changed) else ():
        word, is_english = terms.words.at(term), terms.codes[terms.languages[term]] == "en"
        is_inflected = word.endswith("s") or not is_english  # the stem of CITY is no other word
        if len(word) <= LONGEST_ACRONYM and is_inflected and not terms.flags[term] & STOP:
            sources.append(term)
            keys.append(word)
    if not sources:
        return terms

    readings = np.zeros(len(terms.parts), np.int32)
    readings[sources] = len(terms.parts) + np.arange(len(sources))
    moved = (readings.take(tokens) != 0).nonzero()[0]
    is_shouted = (flags[moved] & SHOUTED != 0) & is_listed[tokens[moved]]  # "CONTACT US"
    moved = moved[(flags[moved] & UPPER != 0) & ~is_shouted]
    tokens[moved] = readings[tokens[moved]]
    return terms.extended(np.array(sources), keys, NAME)


def read_qualifiers(terms: Terms, tokens: Ints, flags: Ints, offsets: Ints) -> Terms:
    """Let the 10 of "Windows 10" and the C of "vitamin C" count, if documents share them.

    The key is that of the two words, so it is not the 10 of "top 10" or the C of "hepatitis C".
    `tokens` and `flags` change in place.
    """
    polish = terms.codes.index("pl") if "pl" in terms.codes else -1
    found, pairs = _symbols(
        tokens,
        flags,
        offsets,
        terms.words,
        terms.parts,
        terms.languages,
        polish,
        terms.hashes,
        terms.key_hashes,
    )
    if len(found) < 2:
        return terms
    heads, sources = _qualify(tokens, flags, offsets, found, *number(pairs), terms.usage.counts)
    if not len(sources):
        return terms
    spelt = zip(terms.keys.take(heads).tolist(), terms.words.take(sources).tolist(), strict=True)
    return terms.extended(sources, list(map(" ".join, spelt)), NOUN)


@kernel
def _symbols(
    tokens: Ints,
    flags: Ints,
    offsets: Ints,
    words: Words,
    parts: Ints,
    languages: Ints,
    polish: int,
    hashes: Ints,
    key_hashes: Ints,
) -> tuple[Ints, Ints]:
    """The tokens that may qualify the word before them, and a hash of each such pair.

    A capital letter that stands as a word, as in "plots in R", stops being a symbol.
    """
    found, pairs = np.empty(len(tokens), np.int64), np.empty(len(tokens), np.uint64)
    count = 0
    for document in range(len(offsets) - 1):
        end = offsets[document + 1]
        for token in range(offsets[document], end):
            own = flags[token]
            if not own & (SYMBOL | PHRASAL) or own & (BOILERPLATE | UNWANTED):
                continue
            term, head, following = (
                tokens[token],
                tokens[token - 1],
                flags[token + 1] if token + 1 < end else BREAK,
            )
            length, code = words.ends[term] - words.starts[term], words.codes[words.starts[term]]
            is_number = (length > 1) | (code <= _NINE) | (code == _I) | (code == _V)
            # After a common noun, a Polish number belongs to the next word: "połowa XIX wieku".
            is_noun = (parts[head] <= NAME) & ~(
                is_number & (parts[head] == NOUN) & (languages[head] == polish)
            )
            found[count], pairs[count] = token, combine_one(key_hashes[head], hashes[term])
            count += _may_qualify(flags[token - 1], own, following, is_noun, length, code)
            is_word = own & (CAPITAL | STOP | DOTTED | JOINED) == CAPITAL
            is_word &= own & (BREAK | FIRST) != BREAK  # not the L of "mmol/L"
            if is_word & (length == 1) & (following & (SYMBOL | JOINED) == 0):
                flags[token] = own & ~SYMBOL
    return found[:count], pairs[:count]


@subkernel
def _may_qualify(head: int, own: int, following: int, is_noun: bool, length: int, code: int) -> bool:
    """By the flags of a token and of its neighbours, and the token's length and first character."""
    if own & BREAK | following & JOINED | head & (SYMBOL | ADDRESS | STOP | BOILERPLATE | DATE):
        return False
    if own & PHRASAL:
        return True
    if not (is_noun | (head & QUERY != 0) | (head & (CAPITAL | FIRST) == CAPITAL)):
        return False
    if own & STOP:  # "vitamin A" and "World War I", but not "Buy A Car" or "the card I lost"
        ends_name = (following & BREAK != 0) | ((code != _I) & (following & CAPITAL == 0))
        return ends_name & (own & CAPITAL != 0)
    if own & DATE:
        return head & (CAPITAL | QUERY) != 0
    return (length <= _LONGEST_QUALIFIER) & (following & DATE == 0)


@kernel
def _qualify(
    tokens: Ints, flags: Ints, offsets: Ints, found: Ints, pairs: Ints, firsts: Ints, uses: Ints
) -> tuple[Ints, Ints]:
    """Give a new term to each pair that documents share. Returns the two old terms of each."""
    counts, lasts, terms = (
        np.zeros(len(firsts), np.int64),
        np.zeros(len(firsts), np.int64),
        np.zeros(len(firsts), np.int64),
    )
    is_attested = np.zeros(len(firsts), np.int64)  # "top up" needs a "top-up"
    for at in range(len(found)):
        counts[pairs[at]] += 1
        lasts[pairs[at]] = found[at]
        is_attested[pairs[at]] |= flags[found[at]] & (PHRASAL | JOINED) != PHRASAL
    heads, sources = np.empty(len(firsts), np.int64), np.empty(len(firsts), np.int64)
    count = document = 0
    for pair in range(len(firsts)):
        first = found[firsts[pair]]
        while offsets[document + 1] <= first:
            document += 1
        heads[count], sources[count] = tokens[first - 1], tokens[first]
        is_usual = (counts[pair] >= _MIN_QUALIFIED_SHARE * uses[heads[count]]) | (
            flags[first - 1] & QUERY != 0
        )
        if is_attested[pair] and is_usual and lasts[pair] >= offsets[document + 1]:
            terms[pair], count = len(uses) + count, count + 1
    for at in range(len(found)):
        if terms[pairs[at]]:
            tokens[found[at]] = terms[pairs[at]]
            flags[found[at]] = flags[found[at]] & ~(SYMBOL | STOP | CONNECTOR | DATE) | QUALIFIER
    return heads[:count], sources[:count]
