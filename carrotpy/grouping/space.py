"""The units of one input: how alike they are, and how near any document is to them."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from carrotpy.features.centroids import Centroids, Evidence, SparseCentroids, centroids
from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists
from carrotpy.features.subject import titled_share
from carrotpy.features.terms import length_trait
from carrotpy.features.vectors import document_vectors
from carrotpy.grouping import walks
from carrotpy.grouping.units import MIN_UNITS, gather
from carrotpy.kernels import Floats, Ints
from carrotpy.weights import Traits, Walk

_CENTRING = 0.7  # the share of the input's mean embedding that is taken from each


class Scale(NamedTuple):
    """Of one kind of evidence's similarities."""

    mean: float
    deviation: float


class Units(NamedTuple):
    """Sets of documents, compared by all kinds of evidence at once. Words come first."""

    sizes: Floats
    shares: Floats
    """Of the input, which may have documents in no unit."""
    centroids: list[Centroids]
    scales: list[Scale]
    similarity: Floats
    """The mean between the documents of each two."""
    walk: Walk

    @classmethod
    def of(cls, own: list[Centroids], between: list[Floats], sizes: Floats, total: int, walk: Walk) -> Self:
        shares = sizes / total
        means = [0.0, *(float(shares @ matrix @ shares) for matrix in between[1:])]
        scales = [
            Scale(mean, float(walks.root_mean_square(matrix - mean, shares)))
            for mean, matrix in zip(means, between, strict=True)
        ]
        return cls(sizes, shares, own, scales, _blend(between, scales, walk), walk)

    @classmethod
    def of_members(cls, evidence: Sequence[Evidence], members: Lists, walk: Walk) -> Self:
        own = [centroids(kind, members) for kind in evidence]
        return cls.of(
            own,
            [kind.between() for kind in own],
            members.lengths.astype(np.float32),
            len(members.items),
            walk,
        )

    def chances(self, sharpening: float = 0) -> Floats:
        """That each two share a theme."""
        return chances(self.similarity, self.sizes, self.shares, self.walk.sharpened(sharpening))

    def to(self, evidence: Sequence[Evidence], rows: Ints, own: Ints) -> Floats:
        """For each of some documents, its similarity to each unit. `own` is the unit that it is in, or -1."""
        each = [units.to(kind, rows, own) for units, kind in zip(self.centroids, evidence, strict=True)]
        return _blend(each, self.scales, self.walk)


class Space(NamedTuple):
    evidence: list[Evidence]
    """The words, as the second pass weighs them, and then any other kind."""
    factors: Floats
    """By which the second pass multiplied each word's weight."""
    placed: Ints
    """The documents that have any evidence."""
    unit_of: Ints
    """For each document, or -1."""
    units: Units
    traits: Traits


def build_space(corpus: Corpus, min_score: float) -> Space | None:
    """A first pass shows which words tell themes apart, and weighs them for the second."""
    vectors, vocabulary = corpus.kept(document_vectors)
    vectors = vectors.only(vocabulary.scores >= min_score)
    others = [] if corpus.embeddings is None else [centred(corpus.embeddings, corpus.embeddings)]
    has_evidence = ~vectors.is_empty if min_score or not others else np.ones(corpus.size, np.bool_)
    if np.count_nonzero(has_evidence) < 2:
        return None
    unit_of = gather(corpus, [vectors, *others], has_evidence)
    members = Lists.by_key(unit_of, int(unit_of.max()) + 1)
    sizes = members.lengths.astype(np.float32)

    words, rest = SparseCentroids.of(vectors, members), [centroids(kind, members) for kind in others]
    own: list[Centroids] = [words, *rest]
    between = [kind.between() for kind in own]
    traits = measure(corpus, between[0], sizes)
    walk = corpus.weights.walk_for(traits, bool(others))
    first = Units.of(own, between, sizes, corpus.size, walk).chances()

    factors = walks.word_factors(*word_chances(words, first), walk)
    vectors = vectors.reweighted(factors)
    words = SparseCentroids.of(vectors, members)
    units = Units.of([words, *rest], [words.between(), *between[1:]], sizes, corpus.size, walk)
    return Space([vectors, *others], factors, np.flatnonzero(has_evidence), unit_of, units, traits)


def chances(similarity: Floats, sizes: Floats, shares: Floats, walk: Walk) -> Floats:
    return 1 / (1 + np.exp(-walks.log_odds(similarity, sizes, shares, walk)))


def word_chances(words: SparseCentroids, found: Floats) -> tuple[Floats, Floats, float]:
    """For each word, the sum of the chances between its units, and their number; and the mean chance."""
    usual = float(found.sum() - found.trace()) / found.size + 1e-4
    return words.sums_over_pairs(found), np.diff(words.offsets).astype(np.float32), usual


def measure(corpus: Corpus, similarity: Floats, sizes: Floats) -> Traits:
    """Each trait is held to the range that the weights were fitted on."""
    return Traits(
        constant=1.0,
        length=length_trait(corpus.analysis),
        size=size_trait(len(sizes)),
        crowding=_bounded_log(float(sizes.mean()), 1, 4),
        similarity=_bounded_log(
            float(walks.root_mean_square(similarity, sizes / corpus.size)) / 0.04, 0.3, 1
        ),
        titled=corpus.kept(titled_share),
        mentioned=bool(corpus.analysis.query_words) - corpus.kept(titled_share),
    )


def size_trait(count: int) -> float:
    return _bounded_log(count / 150, 20 / 150, MIN_UNITS / 150)


def centred(embeddings: Floats, known: Floats) -> Floats:
    """Without most of what the known documents all have in common, which is their subject."""
    shifted = embeddings - _CENTRING * known.mean(axis=0) if len(known) else embeddings
    return shifted / np.linalg.norm(shifted, axis=1, keepdims=True).clip(1e-9)


def _blend(similarities: list[Floats], scales: list[Scale], walk: Walk) -> Floats:
    total = similarities[0] / scales[0].deviation
    for similarity, scale in zip(similarities[1:], scales[1:], strict=True):
        total += walks.excess(similarity, *scale, walk)
    return total


def _bounded_log(value: float, low: float, high: float) -> float:
    return float(np.log(min(max(value, low), high)))
