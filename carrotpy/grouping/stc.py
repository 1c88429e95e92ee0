"""Suffix Tree Clustering, as in Weiss and Stefanowski, section 2."""

import numpy as np

from carrotpy.features.bases import ranked_bases
from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists
from carrotpy.grouping.fewer import at_most
from carrotpy.grouping.groups import Grouping, Join, LabelJudge
from carrotpy.grouping.linkage import components
from carrotpy.kernels import Floats, Ints, kernel
from carrotpy.parameters import Parameters

MERGE_THRESHOLD = 0.6  # the paper's, in its first figure
_FEWEST_BASES = 20
_BASES_PER_DOCUMENT = 0.3


def group(corpus: Corpus, parameters: Parameters, judge: LabelJudge) -> Grouping:
    phrases = corpus.phrases
    ranked = corpus.kept(ranked_bases)
    scores = phrases.scores[ranked]
    threshold = MERGE_THRESHOLD if parameters.merge_threshold is None else parameters.merge_threshold
    min_score = (
        _usual_score(scores, corpus.size) if parameters.min_base_score is None else parameters.min_base_score
    )
    bases = ranked[: min(np.count_nonzero(scores >= min_score), parameters.max_base_clusters)]

    documents = phrases.documents.take(bases)
    links, overlaps = _overlapping(*documents, *documents.transposed(corpus.size), threshold)
    groups, count, needed = components(len(bases), links, np.ones(len(links), np.bool_))
    merged = Lists.by_key(groups, count)
    members = merged.unions(documents, corpus.size)
    # A group scores as its best phrase would if all the group's documents had it.
    leaders = merged.items[merged.offsets[:-1]]
    group_scores = scores[leaders] / documents.lengths[leaders] * members.lengths
    order = np.argsort(-group_scores, kind="stable")

    def joins(place: int) -> list[Join]:
        own = np.flatnonzero(needed & (groups[links[:, 0]] == order[place]))
        return [Join(*bases[links[link]].tolist(), float(overlaps[link])) for link in own]  # type: ignore[call-arg]

    own_bases = Lists(merged.offsets, bases[merged.items]).take(order)
    found = Grouping(members.take(order), group_scores[order], threshold, min_score, own_bases, joins=joins)
    return at_most(corpus, found, parameters.groups) if parameters.groups else found


def _usual_score(scores: Floats, size: int) -> float:
    """The paper leaves the minimum open. This one admits a number of base clusters to suit the input."""
    wanted = max(_FEWEST_BASES, int(_BASES_PER_DOCUMENT * size))
    return float(scores[min(wanted, len(scores)) - 1]) if len(scores) else 0.0


@kernel
def _overlapping(
    offsets: Ints, documents: Ints, base_offsets: Ints, bases: Ints, threshold: float
) -> tuple[Ints, Floats]:
    """The pairs of base clusters that overlap above the threshold on both sides, and the lesser overlap."""
    count = len(offsets) - 1
    most = count * (count - 1) // 2  # untouched pages cost nothing
    shared, links, overlaps = np.zeros(count, np.int64), np.empty((most, 2), np.int64), np.empty(most)
    linked = 0
    for base in range(count):
        for place in range(offsets[base], offsets[base + 1]):
            at = base_offsets[documents[place]]
            while bases[at] < base:
                shared[bases[at]] += 1
                at += 1
        for other in range(base):
            if shared[other]:
                larger = max(offsets[base + 1] - offsets[base], offsets[other + 1] - offsets[other])
                links[linked, 0], links[linked, 1], overlaps[linked] = other, base, shared[other] / larger
                linked += overlaps[linked] > threshold
                shared[other] = 0
    return links[:linked], overlaps[:linked]
