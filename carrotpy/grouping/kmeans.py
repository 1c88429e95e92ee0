"""Bisecting k-means, as in Carrot2: halve the largest group until there are enough. Groups do not overlap.

Only words that reach the minimum score are compared. The merge threshold then joins groups whose centres are
alike.
"""

from math import ceil

import numpy as np
from sklearn.cluster import BisectingKMeans
from sklearn.preprocessing import normalize

from carrotpy.features.bases import effective_score
from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists
from carrotpy.grouping.groups import Grouping, LabelJudge
from carrotpy.grouping.linkage import single_link
from carrotpy.grouping.matrices import document_matrix, indicator, sample_of
from carrotpy.grouping.threads import one_thread
from carrotpy.kernels import Floats
from carrotpy.parameters import Parameters

GROUPS = 25  # Carrot2's
MERGE_THRESHOLD = 0.7
_DOCUMENTS_PER_GROUP = 3  # at least, on average, unless a number of groups is asked for
_ITERATIONS = 10


def group(corpus: Corpus, parameters: Parameters, judge: LabelJudge) -> Grouping:
    threshold = parameters.merge_threshold
    if threshold is None:
        threshold = 1.0 if parameters.groups else MERGE_THRESHOLD  # merging would undo the number asked for
    min_score = effective_score(corpus, parameters.min_base_score)
    parts, cosines = corpus.kept(_bisect, parameters.groups, min_score)
    members = single_link(cosines > threshold).unions(parts, corpus.size)
    sums = indicator(members, corpus.size) @ corpus.kept(document_matrix, min_score)
    scores = np.sqrt(sums.power(2).sum(axis=1), dtype=float)  # grows with both size and tightness
    order = np.argsort(-scores, kind="stable")
    return Grouping(members.take(order), scores[order], threshold, parameters.min_base_score or 0.0)


def _bisect(corpus: Corpus, wanted: int | None, min_score: float) -> tuple[Lists, Floats]:
    """The groups, and the cosines between their centres."""
    matrix = corpus.kept(document_matrix, min_score)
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
