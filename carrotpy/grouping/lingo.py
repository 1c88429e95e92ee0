"""Lingo, as in Carrot2: find the topics' labels first, and then the documents for each label.

Topics come from a non-negative factorisation of the document matrix. Carrot2 compares a phrase with a topic
by their words. Here it is by their documents.
"""

from functools import reduce
from math import sqrt

import numpy as np
from sklearn.decomposition import non_negative_factorization
from sklearn.preprocessing import normalize

from carrotpy.features.bases import effective_score
from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists
from carrotpy.features.phrase_words import phrase_words
from carrotpy.grouping.groups import Grouping, LabelJudge
from carrotpy.grouping.linkage import single_link
from carrotpy.grouping.matrices import document_matrix, indicator, sample_of
from carrotpy.grouping.threads import one_thread
from carrotpy.kernels import Floats, Ints
from carrotpy.parameters import Parameters

MERGE_THRESHOLD = 0.7  # Carrot2's, as is the number of topics, 3 √n
_TOPICS_PER_ROOT = 3
_ITERATIONS = 10
_MOST_TOPICS = 200
_MOST_CANDIDATES = 5_000
_BREADTH = 0.25  # how far a phrase's number of documents counts for it, as an exponent
_PHRASE_BOOST = 1.3  # over a single word


def group(corpus: Corpus, parameters: Parameters, judge: LabelJudge) -> Grouping:
    threshold = MERGE_THRESHOLD if parameters.merge_threshold is None else parameters.merge_threshold
    min_score = parameters.min_base_score or 0.0
    labels, cosines = corpus.kept(_labels, judge, parameters.groups, effective_score(corpus, min_score))
    documents = _documents(corpus, labels)

    held, sizes = indicator(documents, corpus.size), documents.lengths
    merged = single_link((held @ held.T).toarray() / np.maximum.outer(sizes, sizes) > threshold)
    members = merged.unions(documents, corpus.size)
    scores = cosines[merged.items[merged.offsets[:-1]]] ** 2 * members.lengths
    order = np.argsort(-scores, kind="stable")
    bases = Lists(merged.offsets, labels[merged.items])
    return Grouping(members.take(order), scores[order], threshold, min_score, bases.take(order))


def _topics(corpus: Corpus, count: int, min_score: float) -> Floats:
    """A unit row for each topic, with the weights of the sampled documents."""
    matrix = document_matrix(corpus, min_score)[sample_of(corpus.size)]
    if not matrix.nnz:
        return np.zeros((0, matrix.shape[0]))
    with one_thread():
        weights, _, _ = non_negative_factorization(
            matrix,
            n_components=min(count, *matrix.shape),
            init="random",
            solver="mu",
            tol=0,
            max_iter=_ITERATIONS,
            random_state=0,
        )
    return normalize(weights.T)


def _labels(corpus: Corpus, judge: LabelJudge, wanted: int | None, min_score: float) -> tuple[Ints, Floats]:
    """Each topic's best phrase that no better-fitting topic took, and their cosine. The closest is first."""
    phrases, quality, holders = corpus.phrases, judge.noun_phrase_quality, corpus.phrases.documents.lengths
    allowed = np.flatnonzero((quality > 0) & (phrases.scores >= min_score))
    if not len(allowed):
        return allowed, np.zeros(0)
    candidates = allowed[np.argsort(-(holders * quality)[allowed], kind="stable")[:_MOST_CANDIDATES]]
    held = indicator(phrases.documents.take(candidates), corpus.size)[:, sample_of(corpus.size)]
    worth = np.sqrt(quality[candidates]) * holders[candidates] ** _BREADTH
    worth[phrases.words[candidates] > 1] *= _PHRASE_BOOST
    count = wanted or min(int(_TOPICS_PER_ROOT * sqrt(corpus.size)), _MOST_TOPICS)
    cosines = _topics(corpus, count, min_score) @ normalize(held).T
    fits = cosines * worth

    chosen: dict[int, float] = {}
    for topic in np.argsort(-fits.max(axis=1), kind="stable"):
        while fits[topic, best := fits[topic].argmax()] > 0:
            fits[:, best] = 0
            phrase = int(candidates[best])
            if judge.text(phrase):
                chosen[phrase] = cosines[topic, best]
                break
    labels = sorted(chosen, key=chosen.__getitem__, reverse=True)
    return np.array(labels, np.int64), np.array([chosen[label] for label in labels])


def _documents(corpus: Corpus, labels: Ints) -> Lists:
    """For each label, the documents that have all its words, in any order."""
    words, holders = corpus.kept(phrase_words), corpus.phrases.documents.at
    return Lists.of(reduce(np.intersect1d, map(holders, words.at(label))) for label in labels)
