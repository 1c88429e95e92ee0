"""Find the phrases that documents share, and score them (Weiss and Stefanowski, section 2).

The suffixes of all sentences are radix-sorted, one stem at a time. Each run of suffixes that agree so far
is a point in the generalised suffix tree. A run that lies in one document is not sorted further, and none is
sorted deeper than LONGEST stems, so the work is linear in the text however much it repeats itself.
"""

from typing import NamedTuple

import numpy as np

from carrotpy.features.lists import Lists
from carrotpy.kernels import Bools, Floats, Ints, kernel
from carrotpy.text.analysis import Analysis
from carrotpy.text.flags import ADDRESS, BREAK, SILENT, STOP

LONGEST = 8
_MOST_USES = 3  # of a word in a document, on average, so that one long text cannot inflate its score
LENGTH_FACTORS = np.array([0, 0.5, 1, 1.1, 1.2, 1.3, 1.4, 1.4, 1.4])
"""The paper's f, by the number of words that count: a penalty for one, linear from two to six, then flat."""

# A symbol is a stem and its role, since it may count in one place and be boilerplate in another.
_COUNTS, _SILENT, _INNER, _UNSHARED = range(4)
_ROLE, _ROLE_BITS = 3, 2


class Phrases(NamedTuple):
    """Phrases in two or more documents, with no stop word at either end and at least one word that counts."""

    occurrences: Lists
    """The first token of each occurrence."""
    documents: Lists
    lengths: Ints
    """In tokens."""
    words: Ints
    """How many of the tokens count."""
    is_node: Bools
    """Not every occurrence goes on in the same way: the tree branches here, and this is a base cluster."""
    scores: Floats

    @property
    def firsts(self) -> Ints:
        """The first token of each one's first occurrence."""
        return self.occurrences.items[self.occurrences.offsets[:-1]]


class _Text(NamedTuple):
    """One of each for each token."""

    symbols: Ints
    documents: Ints
    flags: Ints


class _Run(NamedTuple):
    """Suffixes that agree in their first `depth` symbols."""

    start: int
    end: int
    depth: int
    words: int
    """How many of those symbols count."""
    weight: float
    """The sum of their tf-idf."""
    parent: int
    """The longest phrase that they begin with, or -1."""


def find_phrases(analysis: Analysis) -> Phrases:
    text = _Text(
        *_symbols(analysis.stems, analysis.flags, analysis.offsets, analysis.stem_documents), analysis.flags
    )
    weights = tfidf(analysis.stem_counts, analysis.stem_documents, analysis.size)
    occurrences, documents, lengths, words, is_node, sums = _sort(text, weights, fewest_uses(analysis.size))
    holders = Lists(*documents)
    return Phrases(
        Lists(*occurrences), holders, lengths, words, is_node, holders.lengths * LENGTH_FACTORS[words] * sums
    )


def fewest_uses(size: int) -> int:
    """In a large input, a phrase that occurs only twice is a coincidence."""
    return max(2, size // 5_000)


@kernel
def tfidf(counts: Ints, documents: Ints, size: int) -> Floats:
    """Of words that occur so often, in so many of `size` documents."""
    values = np.zeros(len(counts))
    for word in range(len(counts)):
        if documents[word] > 1 and counts[word]:  # no phrase has any other
            uses = min(counts[word], _MOST_USES * documents[word])
            values[word] = (1 + np.log(uses)) * np.log(1 + size / documents[word])
    return values


@kernel
def _symbols(stems: Ints, flags: Ints, offsets: Ints, documents: Ints) -> tuple[Ints, Ints]:
    """Each token's symbol and document."""
    symbols, owners = np.empty(len(stems), np.int32), np.empty(len(stems), np.int32)
    for document in range(len(offsets) - 1):
        for token in range(offsets[document], offsets[document + 1]):
            flag, stem = flags[token], stems[token]
            role = max(_SILENT * (flag & SILENT > 0), _INNER * (flag & (STOP | ADDRESS) > 0))
            symbols[token] = stem << _ROLE_BITS | max(role, _UNSHARED * (documents[stem] < 2))
            owners[token] = document
    return symbols, owners


@kernel
def _sort(
    text: _Text, stem_weights: Floats, min_uses: int
) -> tuple[tuple[Ints, Ints], tuple[Ints, Ints], Ints, Ints, Bools, Floats]:
    """Walk the tree. Returns the fields of `Phrases`, with sums of words' weights in place of scores."""
    symbols, documents, flags = text
    size = len(symbols)
    suffixes, spare = np.empty(size, np.int32), np.empty(size, np.int32)
    next_symbols, met = np.empty(size, np.int32), np.empty(size, np.int32)
    cursors = np.zeros(len(stem_weights) << _ROLE_BITS, np.int64)
    room = reach = end = 0  # for every phrase that could end at each token
    for token in range(size):
        role = symbols[token] & _ROLE
        reach = (reach * (flags[token] & BREAK == 0) + 1) * (role != _UNSHARED)
        room += min(reach, LONGEST) * (role < _INNER)
        suffixes[end] = token
        end += role < _INNER
    occurrences, occurrence_offsets = np.empty(room, np.int64), np.empty(room // 2 + 1, np.int64)
    holders, holder_offsets = np.empty(room, np.int64), np.empty(room // 2 + 1, np.int64)
    lengths, word_counts = np.empty(room // 2, np.int64), np.empty(room // 2, np.int64)
    weights, is_node = np.empty(room // 2), np.empty(room // 2, np.bool_)
    occurrence_offsets[0] = holder_offsets[0] = count = 0

    runs = [_Run(0, end, 0, 0, 0.0, -1)]
    while runs:
        start, end, depth, words, weight, parent = runs.pop()
        if depth:
            last = symbols[suffixes[start] + depth - 1]
            if last & _ROLE == _COUNTS:
                words, weight = words + 1, weight + stem_weights[last >> _ROLE_BITS]
            if words and last & _ROLE != _INNER:
                if parent >= 0 and occurrence_offsets[parent + 1] - occurrence_offsets[parent] == end - start:
                    is_node[parent] = False
                written, held = occurrence_offsets[count], holder_offsets[count]
                for at in range(start, end):
                    occurrences[written + at - start] = suffixes[at]
                    holders[held] = documents[suffixes[at]]
                    held += at == start or holders[held] != holders[held - 1]
                lengths[count], word_counts[count], weights[count], is_node[count] = (
                    depth,
                    words,
                    weight,
                    True,
                )
                parent, count = count, count + 1
                occurrence_offsets[count], holder_offsets[count] = written + end - start, held
        if depth == LONGEST:
            continue

        # A stable counting sort by the next symbol. Suffixes that end here drop out.
        kept = kinds = 0
        for at in range(start, end):
            token = suffixes[at] + depth
            if depth == 0 or (
                token < size and not flags[token] & BREAK and symbols[token] & _ROLE != _UNSHARED
            ):
                symbol = symbols[token]
                spare[kept], next_symbols[kept], met[kinds] = suffixes[at], symbol, symbol
                kept, kinds = kept + 1, kinds + (cursors[symbol] == 0)
                cursors[symbol] += 1
        at = start
        for kind in range(kinds):
            cursors[met[kind]], at = at, at + cursors[met[kind]]
        for at in range(kept):
            suffixes[cursors[next_symbols[at]]] = spare[at]
            cursors[next_symbols[at]] += 1
        for kind in range(kinds):
            end, cursors[met[kind]] = cursors[met[kind]], 0
            if end - start >= min_uses and documents[suffixes[start]] != documents[suffixes[end - 1]]:
                runs.append(_Run(start, end, depth + 1, words, weight, parent))
            start = end

    return (
        (occurrence_offsets[: count + 1], occurrences[: occurrence_offsets[count]]),
        (holder_offsets[: count + 1], holders[: holder_offsets[count]]),
        lengths[:count],
        word_counts[:count],
        is_node[:count],
        weights[:count],
    )
