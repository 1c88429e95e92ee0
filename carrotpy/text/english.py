"""English parts of speech, from a table of common words. Enough to tell where a noun phrase may end."""

from functools import cache
from typing import NamedTuple

import numpy as np
import Stemmer

from carrotpy.kernels import Bools, Ints, kernel
from carrotpy.text.flags import ADJECTIVE, UNKNOWN
from carrotpy.text.wordlists import entries, scored_words
from carrotpy.text.words import Table, Words, code_points, copy_codes

_OTHER = 0x7F  # stands for every character beyond ASCII
_ED, _LY = (ord(first) << 7 | ord(second) for first, second in ("ed", "ly"))
_SUFFIX_ENDS = "al ed er ic ll ng nt on or sm st ul"


class _Lexicon(NamedTuple):
    places: Table
    stems: Words
    parts: Ints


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
    words, parts = scored_words("parts.en.txt")
    apart = {form: line.split()[0] for line in entries("unrelated.en.txt") for form in line.lower().split()}
    listed = dict(zip(words.tolist(), parts.tolist(), strict=True))
    listed.update(dict.fromkeys(apart.keys() - listed.keys(), UNKNOWN))
    words = Words.of(listed)
    stems = map(apart.get, listed, snowball(words, "en").tolist())
    places = Table(words.hashes(), np.arange(words.size), -1)
    return _Lexicon(places, Words.of(stems), np.array([*listed.values(), UNKNOWN], np.int64))


def stem(words: Words, hashes: Ints, is_lower: Bools) -> tuple[Words, Ints]:
    """The Snowball stem and the part of speech of each word."""
    lexicon = _lexicon()
    places = lexicon.places[hashes]
    parts, rare = lexicon.parts[places], (places < 0).nonzero()[0]
    ends = words.ends[rare]
    endings = np.minimum(words.codes[ends - 2], _OTHER) << 7 | np.minimum(words.codes[ends - 1], _OTHER)
    parts[rare[is_lower[rare] & ((endings == _ED) | (endings == _LY))]] = ADJECTIVE  # or an adverb
    changing = rare[_may_change()[endings]]
    stemmed = snowball(words.take(changing), "en")
    return Words(*_gather(words, places, lexicon.stems, changing, stemmed)), parts


@cache
def _may_change() -> Bools:
    """By a word's last two letters, whether Snowball has a suffix that ends so."""
    table = np.zeros((_OTHER + 1, _OTHER + 1), np.bool_)
    table[:, code_points("eisy")] = True
    for letters in _SUFFIX_ENDS.split():
        table[ord(letters[0]), ord(letters[1])] = True
    return table.ravel()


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
