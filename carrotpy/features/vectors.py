"""Documents as sparse vectors over the words and pairs that they share."""

from typing import NamedTuple

import numpy as np

from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import positions
from carrotpy.features.phrases import LENGTH_FACTORS, fewest_uses, tfidf
from carrotpy.features.terms import Counts, count_terms, describe, is_evidence, usual_length
from carrotpy.kernels import Bools, Floats, Ints, kernel
from carrotpy.text.words import Table
from carrotpy.weights import Weights

REPEAT_POWER, MAX_AMOUNT = 0.4, 20
"""A weight grows as this power of how much a document uses the word, up to that amount."""


class Vectors(NamedTuple):
    """A sparse matrix by rows. A row would have unit length with the words that only its document has."""

    offsets: Ints
    columns: Ints
    weights: Floats
    width: int

    @property
    def is_empty(self) -> Bools:
        return self.offsets[1:] == self.offsets[:-1]

    def only(self, columns: Bools) -> "Vectors":
        """Without the other columns' entries."""
        if columns.all():
            return self
        kept = columns[self.columns].nonzero()[0]
        return Vectors(kept.searchsorted(self.offsets), self.columns[kept], self.weights[kept], self.width)

    def reweighted(self, factors: Floats) -> "Vectors":
        """With each column multiplied by its factor, and each row scaled anew."""
        return self._replace(weights=_reweight(self, factors))


class Vocabulary(NamedTuple):
    """The words and pairs of one input. The shared ones, which are its vectors' columns, come first."""

    keys: Ints
    weights: Floats
    scores: Floats
    """Of the shared ones, as base clusters."""
    padding: float
    """What is added to each row's squared length."""


def document_vectors(corpus: Corpus) -> tuple[Vectors, Vocabulary]:
    weights = corpus.weights
    counts = count_terms(corpus.analysis, corpus.urls, _place_worth(weights))
    columns = np.flatnonzero(is_evidence(corpus, counts))
    column_weights = np.zeros(len(counts.keys), np.float32)
    traits = describe(corpus.analysis, counts, columns)
    column_weights[columns] = np.exp2(np.einsum("t,tc->c", np.array(weights.terms, np.float32), traits))
    is_shared = counts.holders[columns] >= fewest_uses(corpus.size)
    shared = columns[is_shared]
    columns = np.concatenate((shared, columns[~is_shared]))

    entries = _entries(counts, column_weights)
    mean_square = float(np.square(entries).sum(dtype=float)) / max(len(entries), 1)
    padding = 2**weights.padding * mean_square * usual_length(counts.offsets)
    rows = _normalise(counts.offsets, counts.columns, entries, positions(shared, len(counts.keys)), padding)
    scores = _scores(counts, shared, corpus.size)
    return Vectors(*rows, len(shared)), Vocabulary(
        counts.keys[columns], column_weights[columns], scores, padding
    )


class Vectoriser:
    """Makes vectors of any documents over the whole of a vocabulary, with its unshared words."""

    def __init__(self, vocabulary: Vocabulary, factors: Floats, weights: Weights) -> None:
        """`factors` multiply the weights of the shared columns."""
        self._places = Table(vocabulary.keys, np.arange(len(vocabulary.keys)), -1)
        self._weights = vocabulary.weights.copy()
        self._weights[: len(factors)] *= factors
        self._unknown = float(np.median(self._weights))
        self._padding, self._worth = vocabulary.padding, _place_worth(weights)

    def __call__(self, corpus: Corpus) -> Vectors:
        counts = count_terms(corpus.analysis, corpus.urls, self._worth)
        places = self._places[counts.keys]
        is_word = counts.halves[:, 0] == np.arange(len(places))
        column_weights = np.where(places >= 0, self._weights[places], np.float32(self._unknown) * is_word)
        rows = _normalise(
            counts.offsets, counts.columns, _entries(counts, column_weights), places, self._padding
        )
        return Vectors(*rows, len(self._weights))


def _place_worth(weights: Weights) -> Floats:
    return np.exp2([0, *weights.places])


def _scores(counts: Counts, columns: Ints, size: int) -> Floats:
    """What each column would score as a base cluster. A stop word adds nothing to its pair."""
    first, second = counts.halves[columns].T
    families = slice(counts.halves.max(initial=-1) + 1)
    values = tfidf(counts.uses[families].astype(np.int64), counts.holders[families].astype(np.int64), size)
    ours, theirs = values[first], values[second] * (first != second)
    return counts.holders[columns] * LENGTH_FACTORS[1 + (ours * theirs > 0)] * (ours + theirs)


def _entries(counts: Counts, column_weights: Floats) -> Floats:
    entries = np.minimum(counts.amounts, MAX_AMOUNT) ** REPEAT_POWER
    entries *= column_weights[counts.columns]
    return entries


@kernel
def _normalise(
    offsets: Ints, columns: Ints, entries: Floats, places: Ints, padding: float
) -> tuple[Ints, Ints, Floats]:
    """Scale each row, and move each column to its place, or drop it if that is -1."""
    most = 0
    for column in columns:
        most += places[column] >= 0
    bounds, kept, weights = (
        np.zeros(len(offsets), np.int64),
        np.empty(most, np.int32),
        np.empty(most, np.float32),
    )
    size = 0
    for row in range(len(offsets) - 1):
        square = padding
        for at in range(offsets[row], offsets[row + 1]):
            square += entries[at] ** 2
        scale = 1 / np.sqrt(square)
        for at in range(offsets[row], offsets[row + 1]):
            if places[columns[at]] >= 0:
                kept[size], weights[size] = places[columns[at]], entries[at] * scale
                size += 1
        bounds[row + 1] = size
    return bounds, kept, weights


@kernel
def _reweight(vectors: Vectors, factors: Floats) -> Floats:
    weights = np.empty(len(vectors.weights), np.float32)
    for row in range(len(vectors.offsets) - 1):
        square = 1.0
        for at in range(vectors.offsets[row], vectors.offsets[row + 1]):
            weights[at] = vectors.weights[at] * factors[vectors.columns[at]]
            square += weights[at] ** 2 - vectors.weights[at] ** 2
        scale = 1 / np.sqrt(max(square, 1e-9))
        for at in range(vectors.offsets[row], vectors.offsets[row + 1]):
            weights[at] *= scale
    return weights
