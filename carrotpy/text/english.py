"""English stems and parts of speech, from a table of common words and the endings of the others."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
import Stemmer

from carrotpy.kernels import Bools, Ints, borrowed, kernel
from carrotpy.text.flags import ADJECTIVE, MAY_BE_ADJECTIVE, MAY_BE_NOUN, MAY_BE_VERB, NOUN, UNKNOWN, VERB
from carrotpy.text.suffixes import longest_suffix, suffix_trie
from carrotpy.text.wordlists import entries, scored_words
from carrotpy.text.words import Table, Words, copy_codes

_SNOWBALL_ENDS = "e i s y al ed er ic ll ng nt on or sm st ul"
"""How each of Snowball's suffixes ends. It leaves all other words alone."""
_MAY_BE = {NOUN: MAY_BE_NOUN, ADJECTIVE: MAY_BE_ADJECTIVE, VERB: MAY_BE_VERB}
# What a lower-case word that the table lacks may be, by its longest listed ending; the likeliest comes first.
ENDINGS = {
    "": (UNKNOWN, VERB),
    "ed": (ADJECTIVE, VERB),
    "ing": (ADJECTIVE, NOUN, VERB),
    "ly": (VERB,),  # an adverb
    "aly ply": (UNKNOWN,),
    "ize izes ify ifies": (VERB, ADJECTIVE),
    "al ic ous ive ble lar ear ary ory oid ful less ish iac": (ADJECTIVE, NOUN),
}
_SHORTEST_STEM = 3  # before such an ending


class _Lexicon(NamedTuple):
    places: Table
    stems: Words
    parts: Ints
    options: Ints


def snowball(words: Words, language: str) -> Words:
    """Or the words themselves, in a language that has no stemmer."""
    if not _has_stemmer(language):
        return words
    return Words.of(Stemmer.Stemmer(language, 0).stemWords(words.tolist()))  # stemmers are not thread-safe


@cache
def _has_stemmer(language: str) -> bool:
    try:
        return bool(Stemmer.Stemmer(language))
    except KeyError:
        return False


@cache
def _lexicon() -> _Lexicon:
    """The common words, stemmed once: Snowball would otherwise take half the time of an analysis."""
    words, values = scored_words("parts.en.txt")
    own_keys = {
        form: line.split()[0] for line in entries("exceptions.en.txt") for form in line.lower().split()
    }
    listed = dict(zip(words.tolist(), values.tolist(), strict=True))
    listed.update(dict.fromkeys(own_keys.keys() - listed.keys(), UNKNOWN))
    words = Words.of(listed)
    stems = Words.of(map(own_keys.get, listed, snowball(words, "en").tolist()))
    codes, kinds = np.unique(list(listed.values()), return_inverse=True)
    parts, options = _described([tuple(map(int, f"{code:.0f}")) for code in codes.tolist()])
    return _Lexicon(Table(words.hashes(), np.arange(words.size), -1), stems, parts[kinds], options[kinds])


def _described(kinds: Iterable[tuple[int, ...]]) -> tuple[Ints, Ints]:
    """Of each list of parts, the first, and the others as flags."""
    firsts, others = zip(
        *((first, sum(map(_MAY_BE.__getitem__, rest))) for first, *rest in kinds), strict=True
    )
    return np.array(firsts, np.int64), np.array(others, np.uint32)


@cache
def _endings() -> tuple[Ints, Ints, Ints, Ints]:
    """Tries of Snowball's endings and of ours, and what each of ours stands for."""
    ours = {ending: place for place, endings in enumerate(ENDINGS) for ending in endings.split()}
    return (
        suffix_trie(dict.fromkeys(_SNOWBALL_ENDS.split(), 1)),
        suffix_trie(ours),
        *_described(ENDINGS.values()),
    )


def knows(words: Words) -> Bools:
    return _lexicon().places[words.hashes()] >= 0


def stem(words: Words, hashes: Ints, is_plain: Bools) -> tuple[Words, Ints, Ints]:
    """Each word's Snowball stem, its usual part of speech, and the others that it may have, as flags."""
    lexicon = _lexicon()
    places = lexicon.places[hashes]
    parts, options, changing = _describe(words, places, is_plain, lexicon.parts, lexicon.options, *_endings())
    stemmed = snowball(words.take(changing), "en")
    return Words(*_gather(words, places, lexicon.stems, changing, stemmed)), parts, options


@kernel
def _describe(
    words: Words,
    places: Ints,
    is_plain: Bools,
    known_parts: Ints,
    known_options: Ints,
    snowball_ends: Ints,
    endings: Ints,
    ending_parts: Ints,
    ending_options: Ints,
) -> tuple[Ints, Ints, Ints]:
    """Each word's part and options; and the words, not in the table, that Snowball may change."""
    parts, options = np.empty(len(places), np.int64), np.empty(len(places), np.uint32)
    changing, count = np.empty(len(places), np.int64), 0
    codes, endings, snowball_ends = borrowed(words.codes), borrowed(endings), borrowed(snowball_ends)
    for word in range(len(places)):
        place, start, end = places[word], words.starts[word], words.ends[word]
        if place >= 0:
            parts[word], options[word] = known_parts[place], known_options[place]
            continue
        ending = longest_suffix(endings, codes, start + _SHORTEST_STEM, end) * is_plain[word]
        parts[word], options[word], changing[count] = ending_parts[ending], ending_options[ending], word
        count += longest_suffix(snowball_ends, codes, start, end)
    return parts, options, changing[:count]


@kernel
def _gather(
    words: Words, places: Ints, known: Words, changing: Ints, stemmed: Words
) -> tuple[Ints, Ints, Ints]:
    """Each word's stem: the known one at its place, the next of `stemmed` if it is changing, or itself."""
    bounds, size = np.zeros(len(places) + 1, np.int64), len(stemmed.codes)
    for word in range(len(places)):
        place = places[word]
        size += (
            known.ends[place] - known.starts[place] if place >= 0 else words.ends[word] - words.starts[word]
        )
    codes, done = np.empty(size, np.uint32), 0
    for word in range(len(places)):
        place, size = places[word], bounds[word]
        if place >= 0:
            size = copy_codes(known.codes, known.starts[place], known.ends[place], codes, size)
        elif done < len(changing) and changing[done] == word:
            size = copy_codes(stemmed.codes, stemmed.starts[done], stemmed.ends[done], codes, size)
            done += 1
        else:
            size = copy_codes(words.codes, words.starts[word], words.ends[word], codes, size)
        bounds[word + 1] = size
    return codes[: bounds[-1]], bounds[:-1], bounds[1:]
