"""Read acronyms, and the numbers and letters of names, as a person does. Each reading is a new term."""

from functools import cache

import numpy as np

from carrotpy.kernels import Bools, Ints, kernel
from carrotpy.text import wordlists
from carrotpy.text.flags import (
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
    UPPER,
)
from carrotpy.text.terms import Cues, Terms
from carrotpy.text.words import Table, Words, combine, number

LONGEST_ACRONYM = 4
_LONGEST_QUALIFIER = 4
_MIN_QUALIFIED_SHARE = 0.05  # of a word's uses, for a number or letter after it to be more than chance
_QUALIFIER_KEEPS = ~np.uint32(SYMBOL | STOP | CONNECTOR | DATE)
_NINE, _I, _V = map(ord, "9iv")


def read_acronyms(terms: Terms, tokens: Ints, flags: Ints, cues: Cues) -> Terms:
    """Set apart WHO from "who", and AIDS from "aid". `tokens` has each token's term, and changes in place."""
    upper = terms.usage.upper.nonzero()[0]
    listed = upper[_listed()[terms.hashes[upper]]].tolist()
    sources = [term for term in listed if terms.flags[term] & STOP and not cues.stops(terms.hashes[term])]
    keys = [terms.words.at(term).upper() for term in sources]

    repeated = upper[terms.usage.upper_again[upper]]
    key_hashes = terms.keys.take(repeated).hashes()
    has_other_key = (key_hashes != terms.hashes[repeated]) & (terms.commonness(key_hashes) > wordlists.RARE)
    for term in repeated[has_other_key].tolist():
        word, is_english = terms.words.at(term), terms.codes[terms.languages[term]] == "en"
        is_inflected = word.endswith("s") or not is_english  # the stem of CITY is no other word
        if len(word) <= LONGEST_ACRONYM and is_inflected and not terms.flags[term] & STOP:
            sources.append(term)
            keys.append(word)
    if not sources:
        return terms

    readings = np.zeros(len(terms.parts), np.int32)
    readings[sources] = len(terms.parts) + np.arange(len(sources))
    moved = (flags & UPPER != 0).nonzero()[0]
    moved = moved[readings[tokens[moved]] > 0]
    moved = moved[
        (flags[moved] & SHOUTED == 0) | (terms.flags[tokens[moved]] & STOP == 0)
    ]  # not "CONTACT US"
    tokens[moved] = readings[tokens[moved]]
    return terms.extended(np.array(sources), keys, NAME)


@cache
def _listed() -> Table:
    return Table(Words.of(" ".join(wordlists.entries("acronyms.txt")).lower().split()).hashes(), True, False)


def read_qualifiers(terms: Terms, tokens: Ints, flags: Ints, offsets: Ints) -> Terms:
    """Let the 10 of "Windows 10" and the C of "vitamin C" count, if documents share them.

    The key is that of the two words, so it is not the 10 of "top 10" or the C of "hepatitis C".
    `tokens` and `flags` change in place.
    """
    takes_letters = takes_numbers = terms.parts <= NAME
    if "pl" in terms.codes:  # where a number belongs to the next word: "połowa XIX wieku"
        takes_numbers = takes_letters & ((terms.parts != NOUN) | (terms.languages != terms.codes.index("pl")))
    found, documents = _symbols(tokens, flags, offsets, *terms.words, takes_letters, takes_numbers)
    if len(found) < 2:
        return terms
    heads = tokens[found - 1]
    pairs, firsts = number(combine(terms.keys.take(heads).hashes(), terms.hashes[tokens[found]]))
    is_shared = np.bincount(pairs, documents != documents[firsts][pairs]) > 0
    is_shared &= np.bincount(pairs) >= _MIN_QUALIFIED_SHARE * terms.usage.counts[heads[firsts]] * (
        terms.flags[heads[firsts]] & QUERY == 0
    )
    is_shared &= (
        np.bincount(pairs, flags[found] & (PHRASAL | JOINED) != PHRASAL) > 0
    )  # "top up", given "top-up"
    firsts, kept = firsts[is_shared], is_shared[pairs]
    if not len(firsts):
        return terms
    sources, moved = tokens[found[firsts]], found[kept]
    tokens[moved] = (len(terms.parts) - 1 + is_shared.cumsum())[pairs[kept]]
    flags[moved] = flags[moved] & _QUALIFIER_KEEPS | QUALIFIER
    spelt = zip(terms.keys.take(heads[firsts]).tolist(), terms.words.take(sources).tolist(), strict=True)
    return terms.extended(sources, list(map(" ".join, spelt)), NOUN)


@kernel
def _symbols(
    tokens: Ints,
    flags: Ints,
    offsets: Ints,
    codes: Ints,
    starts: Ints,
    ends: Ints,
    takes_letters: Bools,
    takes_numbers: Bools,
) -> tuple[Ints, Ints]:
    """The symbols that may qualify the word before them, and their documents.

    A capital letter that stands as a word, as in "plots in R", stops being a symbol.
    """
    found, documents = np.empty(len(tokens), np.int64), np.empty(len(tokens), np.int64)
    count = 0
    for document in range(len(offsets) - 1):
        end = offsets[document + 1]
        for token in range(offsets[document], end):
            own = flags[token]
            if not own & (SYMBOL | PHRASAL) or own & BOILERPLATE:
                continue
            term, head = tokens[token], flags[token - 1]
            following = flags[token + 1] if token + 1 < end else BREAK
            length, code = ends[term] - starts[term], codes[starts[term]]
            is_capital = own & CAPITAL != 0
            if own & PHRASAL:
                fits = True
            elif own & STOP:  # "vitamin A" and "World War I", but not "Buy A Car" or "the card I lost"
                fits = is_capital & (
                    following & BREAK != 0 if code == _I else following & (BREAK | CAPITAL) != CAPITAL
                )
            elif own & DATE:
                fits = head & (CAPITAL | QUERY) != 0
            else:
                fits = (length <= _LONGEST_QUALIFIER) & (following & DATE == 0)
            fits &= (own & BREAK == 0) & (following & JOINED == 0)
            fits &= head & (SYMBOL | ADDRESS | STOP | BOILERPLATE | DATE) == 0
            is_letter = (length == 1) & (code > _NINE) & (code != _I) & (code != _V)
            is_noun = takes_letters[tokens[token - 1]] if is_letter else takes_numbers[tokens[token - 1]]
            fits &= (
                is_noun | (own & PHRASAL != 0) | (head & QUERY != 0) | (head & (CAPITAL | FIRST) == CAPITAL)
            )
            found[count], documents[count] = token, document
            count += fits
            if (
                is_capital
                & (length == 1)
                & (own & (STOP | DOTTED | JOINED) == 0)
                & (following & (SYMBOL | JOINED) == 0)
            ):
                flags[token] = own & ~SYMBOL
    return found[:count], documents[:count]
