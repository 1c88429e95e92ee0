"""Base clusters: the phrases at which the suffix tree branches."""

import numpy as np

from carrotpy.features.corpus import Corpus
from carrotpy.kernels import Ints
from carrotpy.text.words import number


def ranked_bases(corpus: Corpus) -> Ints:
    """The base clusters, best first.

    Of those with the very same documents, which would all merge, only the best is listed. Otherwise one pair
    of near copies would fill the top N with its phrases.
    """
    phrases = corpus.phrases
    nodes = phrases.is_node.nonzero()[0]
    ranked = nodes[np.argsort(-phrases.scores[nodes], kind="stable")]
    return ranked[number(phrases.documents.hashes()[ranked])[1]]


def effective_score(corpus: Corpus, min_score: float | None) -> float:
    """One value for all minimum scores that admit the same base clusters; 0 for those that admit them all."""
    if not min_score:
        return 0.0
    scores = corpus.phrases.scores[corpus.kept(ranked_bases)]
    admitted = scores[scores >= min_score]
    return 0.0 if len(admitted) == len(scores) else float(admitted.min(initial=np.inf))
