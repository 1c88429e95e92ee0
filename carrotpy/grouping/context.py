"""The default algorithm: STC's base clusters as evidence, merged by context rather than by overlap.

1. Documents become vectors over the words and pairs that reach the minimum base cluster score.
2. They are gathered into at most a few hundred *units*. On a page of results, each is its own.
3. Units are merged by average link on the likeness of their contexts, down to the merge threshold.
4. A document also joins a second group that it is nearly as close to, and leaves one that it is far from.
5. Large groups are merged anew, on what sets their documents apart from one another.
"""

import numpy as np

from carrotpy.features.centroids import Centroids
from carrotpy.features.corpus import Corpus, Grouping, Join
from carrotpy.features.lists import Lists, positions
from carrotpy.features.phrases import fewest_uses, word_scores
from carrotpy.features.vectors import Vectors, document_vectors
from carrotpy.grouping.hierarchy import Hierarchy, Level, merge
from carrotpy.kernels import Bools, Floats, Ints
from carrotpy.parameters import Parameters
from carrotpy.text.flags import QUERY, STOP, TITLE

_ALL_AS_UNITS = 250  # up to so many documents
_FEWEST_UNITS, _MOST_UNITS = 128, 400
_GATHERING_ROUNDS = 2
_COARSE, _FINE = 0.35, 0.5  # the usual threshold when all titles, or none, have the query
_WITHOUT_QUERY = 0.57

# Of a document's mean similarity to a group, as shares of what is usual there:
_TO_STAY, _TO_JOIN = 0.15, 0.7
_NEARLY_AS_CLOSE = 0.75
_COHESION_POWER = 0.3  # in a group's score, beside its size
_JOINS_SHOWN = 6


def group(corpus: Corpus, parameters: Parameters) -> Grouping:
    least = _usual_score(corpus) if parameters.min_base_score is None else parameters.min_base_score
    vectors, hierarchy = corpus.kept(_hierarchy, least)
    threshold = parameters.merge_threshold
    if threshold is None:
        threshold = (
            hierarchy.threshold_for(parameters.groups) if parameters.groups else hierarchy.usual_threshold
        )

    parts, sizes = hierarchy.parts(hierarchy.links(threshold))
    homes = hierarchy.by_document(np.where(sizes[parts] > 1, parts, -1))
    members, stays, cohesion = _members(vectors, homes, len(sizes))
    scores = members.lengths * cohesion**_COHESION_POWER
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
    top = Level(members.take(order), scores[order], np.full(len(order), -1))
    found = Level.joined([top, *hierarchy.subgroups(positions(order, len(sizes))[parts], top, stays)])
    return Grouping(
        found.members,
        found.scores,
        threshold,
        least,
        parents=found.parents,
        is_coarse=threshold < hierarchy.usual_threshold,
        joins=lambda place: _joins(corpus, hierarchy, found.members.at(place), threshold, least),
    )


def _usual_score(corpus: Corpus) -> float:
    """That of the rarest word that can be a base cluster."""
    holders = np.array([fewest_uses(corpus.size)])
    return int(100 * word_scores(holders, holders, corpus.size)[0]) / 100


def _usual_threshold(corpus: Corpus) -> float:
    """Results with the query in their titles are about it, in a few senses. Others need finer groups."""
    analysis = corpus.analysis
    if not analysis.query_words:
        return _WITHOUT_QUERY
    tokens = (analysis.flags & (QUERY | TITLE | STOP) == QUERY | TITLE).nonzero()[0]
    before = tokens.searchsorted(analysis.offsets)
    titled = np.count_nonzero(before[1:] > before[:-1]) / max(corpus.size, 1)
    return round(float(_FINE + (_COARSE - _FINE) * titled), 2)


def _hierarchy(corpus: Corpus, least: float) -> tuple[Vectors, Hierarchy]:
    """All the work that the merge threshold does not affect."""
    vectors, column_scores = corpus.kept(document_vectors)
    vectors = vectors.only(column_scores >= least)
    units, centroids = _gather(vectors)
    similarity, sizes = centroids.products(), centroids.sizes
    return vectors, Hierarchy(units, sizes, similarity, merge(similarity, sizes), _usual_threshold(corpus))


def _gather(vectors: Vectors) -> tuple[Ints, Centroids]:
    """Each document's unit, by a few rounds of k-means from evenly spaced documents; -1 without evidence."""
    documents = (vectors.offsets[1:] > vectors.offsets[:-1]).nonzero()[0]
    count = len(documents)
    if count > _ALL_AS_UNITS:
        count = max(_FEWEST_UNITS, min(int(3 * count**0.5), _MOST_UNITS))
    nowhere = np.full(len(vectors.offsets) - 1, -1)
    units = nowhere.copy()
    units[documents[np.arange(count) * len(documents) // max(count, 1)]] = np.arange(count)
    if count < len(documents):
        for _ in range(_GATHERING_ROUNDS):
            units = Centroids.of(vectors, Lists.by_key(units, count)).nearest(vectors, nowhere).other
        used = np.bincount(units + 1, minlength=count + 1)[1:] > 0
        units, count = np.append(used.cumsum() - 1, -1)[units], int(used.sum())
    return units, Centroids.of(vectors, Lists.by_key(units, count))


def _members(vectors: Vectors, homes: Ints, count: int) -> tuple[Lists, Bools, Floats]:
    """Each group's documents; which documents stayed at home; and the mean similarity within each group."""
    to_home, others, to_other = Centroids.of(vectors, Lists.by_key(homes, count)).nearest(vectors, homes)
    shifted = homes + 1  # gives "no group" a place
    totals = np.maximum(np.bincount(shifted, to_home, count + 1), 0)
    cohesion = totals / np.maximum(np.bincount(shifted, minlength=count + 1), 1)
    stays = to_home >= _TO_STAY * cohesion[shifted]
    joins = to_other >= np.maximum(_NEARLY_AS_CLOSE * to_home, _TO_JOIN * cohesion[others + 1])
    chosen = np.empty(2 * len(homes), np.int64)
    chosen[::2], chosen[1::2] = np.where(stays, homes, -1), np.where(joins, others, -1)
    return Lists(np.arange(0, len(chosen) + 1, 2), chosen).transposed(count), stays, cohesion[1:]


def _joins(
    corpus: Corpus, hierarchy: Hierarchy, documents: Ints, threshold: float, least: float
) -> list[Join]:
    """The last merges within a group, each side named by the phrase most typical of it."""
    joins = []
    for link in hierarchy.links_among(documents, threshold)[-_JOINS_SHOWN:]:
        left, right = (
            corpus.typical_phrases(np.intersect1d(side, documents), least) for side in hierarchy.sides(link)
        )
        right = right[~np.isin(right, left[:1])]
        if len(left) and len(right):
            joins.append(Join(int(left[0]), int(right[0]), float(hierarchy.tree.strengths[link])))
    return joins
