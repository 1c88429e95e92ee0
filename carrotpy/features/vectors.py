"""Documents as sparse vectors over word families and shared pairs of words.

A family is the stems that begin alike, which joins "czołg" to "czołgowy" and "Egypt" to "Egyptian". The
weights here were fitted on labelled result pages; docs/algorithms.md says what each is worth.
"""

from typing import NamedTuple

import numpy as np

from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists
from carrotpy.features.phrases import word_scores
from carrotpy.kernels import Bools, Floats, Ints, kernel, subkernel
from carrotpy.text.analysis import Analysis
from carrotpy.text.flags import BOILERPLATE, BREAK, QUERY, SILENT, STOP, TITLE, TRAILER
from carrotpy.text.words import NEWLINE, Table, Words, number

# What a word is worth by its part of speech: unknown, noun, name, adjective, verb, particle, participle.
_POLISH_PARTS = (0.7, 1.0, 0.7, 1.0, 0.3, 0.3, 1.0)
_OTHER_PARTS = (1.0, 1.0, 1.0, 0.75, 0.9, 1.0, 1.0)
_COMMON = 5.0  # log2 of uses in a million words, above which a word loses worth
_COMMON_LOSS = 0.05  # with each doubling
_IDF_POWER = 0.3  # within one page of results, the frequent words are the topics

# How many plain occurrences one occurrence counts for.
_IN_TITLE, _IN_TRAILER, _BESIDE_QUERY, _AS_PAIR = 1.5, 0.4, 2.0, 0.25

_LETTERS_ONLY = bytes(byte | 0x20 if chr(byte).isalpha() and byte < 0x80 else NEWLINE for byte in range(256))


class Vectors(NamedTuple):
    """A sparse matrix by rows."""

    offsets: Ints
    columns: Ints
    weights: Floats
    width: int

    def only(self, columns: Bools) -> "Vectors":
        """Without the other columns' entries."""
        kept = columns[self.columns].nonzero()[0]
        if len(kept) == len(self.columns):
            return self
        return Vectors(kept.searchsorted(self.offsets), self.columns[kept], self.weights[kept], self.width)


def document_vectors(corpus: Corpus) -> tuple[Vectors, Floats]:
    """The vectors, and each column's base cluster score.

    They would have unit length with the words that no other document has, which are left out.
    """
    analysis, phrases = corpus.analysis, corpus.phrases
    letters = 5 if "pl" in analysis.languages else 6
    families, firsts = number(analysis.roots.hashes())
    text = analysis.offsets, analysis.flags, analysis.terms, families[analysis.term_stems], _worth(analysis)
    pairs = _pair_columns(*phrases.occurrences, phrases.lengths, analysis.flags, len(firsts))
    width = len(firsts) + len(phrases.lengths)
    offsets, columns, weights, holders = _count(*text, pairs, *_address_terms(corpus, letters), width)
    idf = (
        np.log((corpus.size + 1) / np.maximum(np.arange(corpus.size + 1), 1)) ** _IDF_POWER
    )  # by number of holders
    size = _normalise(offsets, columns, weights, holders, idf)
    counts = np.maximum(np.bincount(families, analysis.stem_counts).astype(np.int64), holders[: len(firsts)])
    column_scores = np.concatenate((word_scores(counts, holders[: len(firsts)], corpus.size), phrases.scores))
    return Vectors(offsets, columns[:size], weights[:size], width), column_scores


def _heads(words: Words, letters: int) -> Ints:
    return Words(words.codes, words.starts, np.minimum(words.ends, words.starts + letters)).hashes()


def _worth(analysis: Analysis) -> Floats:
    """How much each term says of a topic, judging by its language alone."""
    rarity = np.minimum(1 - _COMMON_LOSS * (analysis.commonness - _COMMON), 1)
    by_part = np.array([_POLISH_PARTS if code == "pl" else _OTHER_PARTS for code in analysis.languages])
    return rarity[analysis.term_stems] * by_part[analysis.term_languages, analysis.parts]


def _address_terms(corpus: Corpus, letters: int) -> Lists:
    """The terms in each document's address, or -1. The query is cut out, so beaglerescue.org has "rescue"."""
    analysis = corpus.analysis
    addresses = [url.encode(errors="replace") for url in corpus.urls]
    text = b"\n".join([*addresses, b""]).translate(_LETTERS_ONLY).decode()
    for word in analysis.query_words:
        text = text.replace(word, "\n" * len(word))
    words = Words.of_lines(text)
    words = words.take(words.ends - words.starts >= 3)
    terms = Table(_heads(analysis.words, letters), np.arange(analysis.words.size), -1)[_heads(words, letters)]
    starts = np.cumsum([0, *map(len, addresses)]) + np.arange(len(addresses) + 1)
    return Lists(words.starts.searchsorted(starts), terms)


@kernel
def _pair_columns(offsets: Ints, occurrences: Ints, lengths: Ints, flags: Ints, first_column: int) -> Ints:
    """For each token, the column of the shared pair of words that it begins, or zero."""
    columns = np.zeros(len(flags), np.int32)
    for phrase in range(len(lengths)):
        first = occurrences[offsets[phrase]]
        if lengths[phrase] == 2 and not (flags[first] | flags[first + 1]) & BOILERPLATE:
            for at in range(offsets[phrase], offsets[phrase + 1]):
                columns[occurrences[at]] = first_column + phrase
    return columns


@kernel
def _count(
    offsets: Ints,
    flags: Ints,
    terms: Ints,
    families: Ints,
    worth: Floats,
    pairs: Ints,
    address_offsets: Ints,
    address_terms: Ints,
    width: int,
) -> tuple[Ints, Ints, Floats, Ints]:
    """Rows of worth times the root of the count, and how many rows have each column."""
    counts = np.zeros(len(worth), np.bool_)
    for token in range(len(flags)):
        counts[terms[token]] |= not flags[token] & SILENT
    most = 2 * len(flags) + len(address_terms) + 1
    bounds, holders = np.zeros(len(offsets), np.int64), np.zeros(width, np.int64)
    columns, weights, squares = np.empty(most, np.int64), np.empty(most, np.float32), np.zeros(width)
    size = 0
    for document in range(len(offsets) - 1):
        for token in range(offsets[document], offsets[document + 1]):
            flag, term = flags[token], terms[token]
            times = _IN_TRAILER if flag & TRAILER else _IN_TITLE if flag & TITLE else 1.0
            if pairs[token]:
                size = _add(
                    columns,
                    squares,
                    size,
                    pairs[token],
                    times * _AS_PAIR * worth[term] * worth[terms[token + 1]],
                )
            if not flag & SILENT:
                follows = not flag & BREAK and flags[token - 1] & (QUERY | STOP) == QUERY
                if follows or (token + 1 < len(flags) and flags[token + 1] & (QUERY | STOP | BREAK) == QUERY):
                    times *= _BESIDE_QUERY
                size = _add(columns, squares, size, families[term], times * worth[term] ** 2)
        for at in range(address_offsets[document], address_offsets[document + 1]):
            term = address_terms[at]
            if term >= 0 and counts[term]:
                size = _add(columns, squares, size, families[term], worth[term] ** 2)
        for at in range(bounds[document], size):
            weights[at], squares[columns[at]] = np.sqrt(squares[columns[at]]), 0
            holders[columns[at]] += 1
        bounds[document + 1] = size
    return bounds, columns, weights, holders


@subkernel
def _add(columns: Ints, sums: Floats, size: int, column: int, amount: float) -> int:
    """Add to a column of the row being built, listing the column if it is new. Returns the new size."""
    columns[size] = column
    is_new = sums[column] == 0
    sums[column] += amount
    return size + is_new


@kernel
def _normalise(offsets: Ints, columns: Ints, weights: Floats, holders: Ints, idf: Floats) -> int:
    """Weigh by idf, scale each row, and drop its unshared columns, all in place. Returns the new size."""
    size = start = 0
    for document in range(1, len(offsets)):
        square = 0.0
        for at in range(start, offsets[document]):
            square += (weights[at] * idf[holders[columns[at]]]) ** 2
        for at in range(start, offsets[document]):
            column = columns[at]
            columns[size], weights[size] = column, weights[at] * idf[holders[column]] / np.sqrt(square)
            size += holders[column] > 1
        start, offsets[document] = offsets[document], size
    return size
