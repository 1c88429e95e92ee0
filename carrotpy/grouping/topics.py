"""Many narrow groups, for keyword lists and query logs, where `context` looks for a few broad themes.

1. Queries are gathered into at most a couple of thousand *units*. In a short list, each is its own.
2. Units are merged by average link on their queries' similarity, down to the merge threshold.
3. A query that is left over, or was only one of a unit, joins the topic that it is most like.

Topics do not overlap, so their totals add up.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from carrotpy.features.bases import effective_score
from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists, positions
from carrotpy.features.queries import QueryVectors, query_vectors
from carrotpy.grouping.groups import Grouping, LabelJudge
from carrotpy.grouping.hierarchy import USUAL_THRESHOLD
from carrotpy.grouping.linkage import Tree, average_link, components
from carrotpy.grouping.units import batches
from carrotpy.kernels import Floats, Ints
from carrotpy.parameters import Parameters

_MAX_UNITS, _SEEDING_ROUNDS = 2_000, 4
_TO_JOIN_UNIT = 2.0  # a query's similarity to a seed, as a multiple of the usual one


class _Units(NamedTuple):
    vectors: QueryVectors
    unit_of: Ints
    """For each query, or -1."""
    size: int
    tree: Tree

    def similarity_at(self, threshold: float) -> float:
        """From none at 0, through the usual, to that of the most alike two at 1."""
        usual, steps = self.vectors.usual_similarity, threshold / USUAL_THRESHOLD
        if steps <= 1 or not usual:
            return usual * steps
        return usual * (1.001 * self.tree.strengths.max(initial=usual) / usual) ** (steps - 1)

    def cut(self, similarity: float) -> Ints:
        """Each query's part, or -1."""
        parts, _, _ = components(self.size, self.tree.ends, self.tree.strengths > similarity)
        return np.append(parts, -1)[self.unit_of]


def group(corpus: Corpus, parameters: Parameters, judge: LabelJudge) -> Grouping:
    min_score, min_size, wanted = (
        parameters.min_base_score or 0.0,
        parameters.min_group_size,
        parameters.groups,
    )
    units = corpus.kept(_units, effective_score(corpus, min_score))
    usual, threshold = units.vectors.usual_similarity, parameters.merge_threshold
    if threshold is None:
        threshold = _threshold_for(units, wanted, min_size) if wanted else USUAL_THRESHOLD
    similarity = units.similarity_at(threshold)

    parts = _largest(units.cut(similarity), min_size, wanted)
    homes = _largest(_settled(units, parts, min(similarity, usual) if wanted else similarity), min_size)
    members = Lists.by_key(homes, int(homes.max(initial=-1)) + 1)
    return Grouping(members, members.lengths.astype(float), threshold, min_score, homes=homes)


def _threshold_for(units: _Units, wanted: int, min_size: int) -> float:
    """The lowest of those that come nearest to so many topics."""

    def miss(threshold: float) -> int:
        sizes = np.bincount(units.cut(units.similarity_at(threshold)) + 1)[1:]
        return abs(int(np.count_nonzero(sizes >= min_size)) - wanted)

    return min((step / 100 for step in range(100)), key=miss)


def _units(corpus: Corpus, min_score: float) -> _Units:
    vectors = query_vectors(corpus, min_score)
    unit_of = _gather(vectors)
    sparse, dense, sizes = _means(vectors, unit_of)
    similarity = (sparse @ sparse.T).toarray() + dense @ dense.T
    return _Units(vectors, unit_of, len(sizes), average_link(similarity.clip(0), sizes))


def _gather(vectors: QueryVectors) -> Ints:
    """Each query's unit, or -1. Each round draws its seeds from the queries that are near no seed so far."""
    left = np.flatnonzero((np.diff(vectors.sparse.indptr) > 0) | vectors.dense.any(axis=1))
    unit_of, closeness = np.full(len(vectors.dense), -1), np.zeros(len(vectors.dense))
    everyone, count = left, 0
    for rounds_left in range(_SEEDING_ROUNDS, 0, -1):
        if len(left) <= _MAX_UNITS - count:
            unit_of[left] = count + np.arange(len(left))
            break
        seeds = left[np.linspace(0, len(left) - 1, (_MAX_UNITS - count) // rounds_left, dtype=int)]
        for rows, products in _products(vectors, everyone, vectors.sparse[seeds], vectors.dense[seeds]):
            best = products.max(axis=1)
            is_nearer = best > np.maximum(closeness[rows], _TO_JOIN_UNIT * vectors.usual_similarity)
            unit_of[rows[is_nearer]] = count + products.argmax(axis=1)[is_nearer]
            closeness[rows[is_nearer]] = best[is_nearer]
        left, count = left[unit_of[left] < 0], count + len(seeds)
    return _largest(unit_of, 1)


def _means(vectors: QueryVectors, sets: Ints) -> tuple[csr_array, Floats, Ints]:
    """The mean vectors and the sizes of some sets of queries. `sets` has each query's, or -1."""
    members = Lists.by_key(sets, int(sets.max(initial=-1)) + 1)
    shares = np.repeat(1 / members.lengths, members.lengths).astype(np.float32)
    averaging = csr_array((shares, members.items, members.offsets), (members.size, len(sets)))
    return averaging @ vectors.sparse, averaging @ vectors.dense, members.lengths


def _products(
    vectors: QueryVectors, rows: Ints, sparse: csr_array, dense: Floats
) -> Iterator[tuple[Ints, Floats]]:
    """The similarities of some queries to other vectors, a batch at a time."""
    columns = sparse.T.tocsr()
    for batch in batches(rows):
        products = (vectors.sparse[batch] @ columns).toarray()
        yield batch, products + vectors.dense[batch] @ dense.T if dense.size else products


def _settled(units: _Units, parts: Ints, min_similarity: float) -> Ints:
    """Each query's part, or -1. One that no merge placed by itself goes to the part that it is most like."""
    sparse, dense, sizes = _means(units.vectors, parts)
    is_loose = (parts < 0) | (np.bincount(units.unit_of + 1)[units.unit_of + 1] > 1)
    homes = parts.copy()
    for rows, products in _products(
        units.vectors, np.flatnonzero(is_loose & bool(len(sizes))), sparse, dense
    ):
        homes[rows] = np.where(products.max(axis=1) > min_similarity, products.argmax(axis=1), parts[rows])
    return homes


def _largest(sets: Ints, min_size: int, most: int | None = None) -> Ints:
    """The sets numbered anew, the largest first, with -1 for those that are too small or too many."""
    sizes = np.bincount(sets + 1, minlength=1)[1:]
    kept = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= min_size)][:most]
    return np.append(positions(kept, len(sizes)), -1)[sets]
