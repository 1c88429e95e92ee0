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


def find_phrases(analysis: Analysis) -> Phrases:
    symbols, owners = _symbols(analysis.stems, analysis.flags, analysis.offsets, analysis.stem_documents)
    tfidf = _tfidf(analysis.stem_counts, analysis.stem_documents, analysis.size)
    found, is_node, weights, occurrences, holders = _sort(
        symbols, analysis.flags, owners, tfidf, fewest_uses(analysis.size)
    )
    holding = Lists(found[1], holders)
    lengths, words = found[2, :-1], found[3, :-1]
    scores = holding.lengths * LENGTH_FACTORS[words] * weights
    return Phrases(Lists(found[0], occurrences), holding, lengths, words, is_node, scores)


def fewest_uses(size: int) -> int:
    """In a large input, a phrase that occurs only twice is a coincidence."""
    return max(2, size // 5_000)


def word_scores(counts: Ints, documents: Ints, size: int) -> Floats:
    """The scores of single words that occur so often, in so many of `size` documents."""
    return documents * LENGTH_FACTORS[1] * _tfidf(counts, documents, size)


@kernel
def _tfidf(counts: Ints, documents: Ints, size: int) -> Floats:
    values = np.zeros(len(counts))
    for word in range(len(counts)):
        if documents[word] > 1:  # no phrase has any other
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
    symbols: Ints, flags: Ints, owners: Ints, tfidf: Floats, fewest: int
) -> tuple[Ints, Bools, Floats, Ints, Ints]:
    """Walk the tree. The first result's rows: occurrence offsets, document offsets, lengths, words."""
    size = len(symbols)
    suffixes, spare = np.empty(size, np.int32), np.empty(size, np.int32)
    next_symbols, met = np.empty(size, np.int32), np.empty(size, np.int32)
    cursors = np.zeros(len(tfidf) << _ROLE_BITS, np.int32)
    # Runs to sort: start, end, depth, words that count, and the nearest phrase above (or -1).
    runs, run_weights = np.empty((size // 2 + 1, 5), np.int64), np.zeros(size // 2 + 1)
    most = reach = 0  # room for every phrase that could end at each token
    for token in range(size):
        role = symbols[token] & _ROLE
        reach = (reach * (flags[token] & BREAK == 0) + 1) * (role != _UNSHARED)
        most += min(reach, LONGEST) * (role < _INNER)
    table, weights = np.empty((most // 2 + 1, 4), np.int32), np.empty(most // 2)
    is_node = np.empty(most // 2, np.bool_)
    occurrences, holders = np.empty(most, np.int64), np.empty(most, np.int64)
    table[0, 0] = table[0, 1] = count = end = 0
    for token in range(size):
        suffixes[end] = token
        end += symbols[token] & _ROLE < _INNER
    runs[0, 0], runs[0, 1], runs[0, 2], runs[0, 3], runs[0, 4] = 0, end, 0, 0, -1
    height = 1

    while height:
        height -= 1
        start, end, depth = runs[height, 0], runs[height, 1], runs[height, 2]
        words, above, weight = runs[height, 3], runs[height, 4], run_weights[height]
        if depth:
            last = symbols[suffixes[start] + depth - 1]
            if last & _ROLE == _COUNTS:
                words, weight = words + 1, weight + tfidf[last >> _ROLE_BITS]
            if words and last & _ROLE != _INNER:
                if above >= 0 and table[above + 1, 0] - table[above, 0] == end - start:
                    is_node[above] = False
                written, held = table[count, 0], table[count, 1]
                for at in range(start, end):
                    occurrences[written + at - start] = suffixes[at]
                    holders[held] = owners[suffixes[at]]
                    held += at == start or holders[held] != holders[held - 1]
                table[count, 2], table[count, 3], weights[count], is_node[count] = depth, words, weight, True
                above, count = count, count + 1
                table[count, 0], table[count, 1] = written + end - start, held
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
        for symbol in met[:kinds]:
            cursors[symbol], at = at, at + cursors[symbol]
        for at in range(kept):
            suffixes[cursors[next_symbols[at]]] = spare[at]
            cursors[next_symbols[at]] += 1
        for symbol in met[:kinds]:
            end, cursors[symbol] = cursors[symbol], 0
            if end - start >= fewest and owners[suffixes[start]] != owners[suffixes[end - 1]]:
                runs[height, 0], runs[height, 1], runs[height, 2] = start, end, depth + 1
                runs[height, 3], runs[height, 4], run_weights[height] = words, above, weight
                height += 1
            start = end

    found = np.empty((4, count + 1), np.int64)
    for phrase in range(count + 1):
        for column in range(4):
            found[column, phrase] = table[phrase, column]
    return found, is_node[:count], weights[:count], occurrences[: table[count, 0]], holders[: table[count, 1]]
