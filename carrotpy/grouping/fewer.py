"""Join groups until no more than some number are left, so that asking for fewer loses no document."""

import numpy as np

from carrotpy.features.centroids import SparseCentroids
from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists
from carrotpy.features.vectors import document_vectors
from carrotpy.grouping.groups import Grouping
from carrotpy.grouping.linkage import components


def at_most(corpus: Corpus, grouping: Grouping, count: int) -> Grouping:
    """Each group joins the better one that it is most like, except those that are both large and unlike any.

    No one phrase makes such a group, so it is named as those of `context` are.
    """
    members = grouping.members
    if members.size <= count:
        return grouping
    similarity = SparseCentroids.of(corpus.kept(document_vectors)[0], members).between()
    lengths = np.sqrt(np.maximum(similarity.diagonal(), similarity.max(axis=1))).clip(1e-6)
    to_better = np.tril(similarity / lengths / lengths[:, None], -1)
    distinctness = members.lengths * (1 - to_better.max(axis=1)) ** 2
    distinctness[0] = np.inf
    joins = np.ones(members.size, np.bool_)
    joins[np.argsort(-distinctness, kind="stable")[:count]] = False
    links = np.column_stack((np.arange(members.size), to_better.argmax(axis=1)))
    numbers, found, _ = components(members.size, links, joins)
    joined = Lists.by_key(numbers, found).unions(members, corpus.size)
    scores = (grouping.scores / members.lengths)[~joins] * joined.lengths
    order = np.argsort(-scores, kind="stable")
    return Grouping(joined.take(order), scores[order], grouping.merge_threshold, grouping.min_base_score)
