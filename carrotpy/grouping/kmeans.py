"""Bisecting k-means, as in Carrot2: halve the largest group until there are enough. Groups do not overlap.

Only words that reach the minimum score are compared. The merge threshold then joins groups whose centres are
alike. A group that no phrase may name goes to Other.
"""

from contextlib import AbstractContextManager
from functools import cache
from math import ceil

import numpy as np
from scipy.sparse import csr_array
from sklearn.cluster import BisectingKMeans
from sklearn.preprocessing import normalize
from threadpoolctl import ThreadpoolController

from carrotpy.features.corpus import Corpus, Grouping
from carrotpy.features.lists import Lists
from carrotpy.features.vectors import document_vectors
from carrotpy.grouping.linkage import components
from carrotpy.kernels import Bools, Floats
from carrotpy.parameters import Parameters

GROUPS = 25  # Carrot2's
MERGE_THRESHOLD = 0.7
_DOCUMENTS_PER_GROUP = 3  # at least, on average, unless a number of groups is asked for
_ITERATIONS = 10
_MOST_COLUMNS = 3_000
_MOST_ROWS = 5_000

_thread_pools = cache(ThreadpoolController)


def group(corpus: Corpus, parameters: Parameters) -> Grouping:
    threshold = parameters.merge_threshold
    if threshold is None:
        threshold = 1.0 if parameters.groups else MERGE_THRESHOLD  # merging would undo the number asked for
    least = parameters.min_base_score or 0.0
    parts, cosines = corpus.kept(_bisect, parameters.groups, least)
    members = linked(cosines > threshold).unions(parts, corpus.size)
    sums = indicator(members, corpus.size) @ corpus.kept(document_matrix, least)
    scores = np.sqrt(sums.power(2).sum(axis=1), dtype=float)  # grows with both size and tightness
    order = np.argsort(-scores, kind="stable")
    return Grouping(members.take(order), scores[order], threshold, least)


def _bisect(corpus: Corpus, wanted: int | None, least: float) -> tuple[Lists, Floats]:
    """The groups, and the cosines between their centres."""
    matrix = corpus.kept(document_matrix, least)
    worded = np.flatnonzero(np.diff(matrix.indptr))
    # Equal rows cannot be parted, so one stands for them all. A random projection tells which are equal.
    prints = (matrix @ np.random.default_rng(0).normal(size=matrix.shape[1])).round(5)
    sample = worded[sample_of(len(worded))]
    _, firsts, repeats = np.unique(prints[sample], return_index=True, return_counts=True)
    count = min(wanted or min(GROUPS, ceil(len(worded) / _DOCUMENTS_PER_GROUP)), len(firsts))
    if not count:
        return Lists.of([]), np.zeros((0, 0))

    model = BisectingKMeans(count, max_iter=_ITERATIONS, bisecting_strategy="largest_cluster", random_state=0)
    keys = np.full(corpus.size, -1)
    with one_thread():
        keys[worded] = model.fit(matrix[sample[firsts]], sample_weight=repeats).predict(matrix[worded])
        centres = normalize(model.cluster_centers_)
        return Lists.by_key(keys, count), (centres @ centres.T).clip(max=1)


# Lingo uses these too.


def document_matrix(corpus: Corpus, least: float) -> csr_array:
    """The documents' vectors over the weightiest columns that score enough. Each is unit or empty."""
    (offsets, columns, weights, width), scores = corpus.kept(document_vectors)
    totals = np.bincount(columns, weights, width) * (scores >= least)
    kept = np.argsort(-totals, kind="stable")[: min(np.count_nonzero(totals), _MOST_COLUMNS)]
    # scikit-learn takes only 32-bit indices.
    matrix = csr_array((weights, columns.astype(np.int32), offsets.astype(np.int32)), (corpus.size, width))
    return normalize(matrix[:, kept].sorted_indices()) if len(kept) else matrix[:, kept]


def sample_of(count: int) -> slice:
    """Models are fitted to an even sample of a large input, which bounds their cost."""
    return slice(None, None, count // _MOST_ROWS + 1)


def indicator(lists: Lists, width: int) -> csr_array:
    """A row for each list, with ones at its items."""
    return csr_array((np.ones(len(lists.items), np.float32), lists.items, lists.offsets), (lists.size, width))


def linked(links: Bools) -> Lists:
    """The sets that single link makes of a square matrix of links."""
    pairs = np.column_stack(links.nonzero())
    numbers, count, _ = components(len(links), pairs, np.ones(len(pairs), np.bool_))
    return Lists.by_key(numbers, count)


def one_thread() -> AbstractContextManager[object]:
    """Sums then add up in one order. On matrices this small, threads also wait longer than they work."""
    return _thread_pools().limit(limits=1)
