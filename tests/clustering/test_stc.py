"""Phrases and STC against a brute-force version: n-grams counted in dictionaries."""

from collections import Counter, defaultdict
from itertools import combinations
from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

import carrotpy
from carrotpy import Parameters, Pipeline
from carrotpy.grouping import stc
from tests.clustering.inputs import SAMPLES, sample

STOP = {"of", "the"}
WORDS = ["cat", "dog", "fox", "owl", "hen", "elk", *sorted(STOP)]
RAW = Parameters(algorithm="stc", language="en", stemmer="none", max_term_share=1)

sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=11).map(" ".join)
# No sentence is in three documents, so none is taken for boilerplate.
pages = (
    st.lists(st.lists(sentences, min_size=1, max_size=3).map(". ".join), max_size=9, unique=True)
    .map(sorted)
    .filter(
        lambda texts: max(Counter(s for text in texts for s in set(text.split(". "))).values(), default=0) < 3
    )
)


def base_clusters(texts):
    """Each shared, branching phrase with its documents and score."""
    places = defaultdict(list)
    for document, text in enumerate(texts):
        for words in map(str.split, text.split(".")):
            for start, end in combinations(range(len(words) + 1), 2):
                if end - start <= 8 and not STOP & {words[start], words[end - 1]}:
                    places[tuple(words[start:end])].append(document)
    shared = {phrase: found for phrase, found in places.items() if len(set(found)) > 1}
    counts = Counter(" ".join(texts).replace(".", "").split())

    def tfidf(word):
        documents = len(set(places[word,]))
        return (1 + log(min(counts[word], 3 * documents))) * log(1 + len(texts) / documents)

    def goes_on(phrase):
        return any(
            other[: len(phrase)] == phrase != other and shared[other] == shared[phrase] for other in shared
        )

    bases = {}
    for phrase in (phrase for phrase in shared if not goes_on(phrase)):
        words, documents = [word for word in phrase if word not in STOP], frozenset(shared[phrase])
        factor = 0.5 if len(words) == 1 else 1 + 0.1 * (min(len(words), 6) - 2)
        bases[phrase] = documents, len(documents) * factor * sum(map(tfidf, words))
    return bases


def single_link(sets, threshold):
    components = [[documents] for documents in sets]
    for a, b in combinations(sets, 2):
        if len(a & b) / len(a) > threshold and len(a & b) / len(b) > threshold:
            ours, theirs = (next(found for found in components if one in found) for one in (a, b))
            if ours is not theirs:
                components.remove(theirs)
                ours += theirs
    return sorted(sorted(frozenset().union(*component)) for component in components)


@given(pages)
def test_base_clusters(texts):
    corpus = Pipeline(texts).corpus(RAW)
    phrases, words = corpus.phrases, corpus.analysis.words.take(corpus.analysis.terms).tolist()
    found = {
        tuple(words[phrases.occurrences.at(node)[0] :][: phrases.lengths[node]]): (
            frozenset(phrases.documents.at(node).tolist()),
            pytest.approx(phrases.scores[node]),
        )
        for node in phrases.is_node.nonzero()[0]
    }
    assert found == base_clusters(texts)


@given(
    pages, st.sampled_from([0, 0.3, 0.5, 0.6, 0.9, 1]), st.sampled_from([0, 3.01, 7.01]), st.integers(1, 30)
)
def test_groups(texts, threshold, least, most):
    best = {}
    for documents, score in base_clusters(texts).values():
        if score >= least:
            best[documents] = max(round(score, 9), best.get(documents, 0))
    ranked = sorted(best, key=best.get, reverse=True)
    while most < len(ranked) and best[ranked[most - 1]] == best[ranked[most]]:  # a tie may go either way
        most += 1
    parameters = RAW.but(merge_threshold=threshold, min_base_score=least, max_base_clusters=most)
    grouping = stc.group(Pipeline(texts).corpus(RAW), parameters, None)
    assert sorted(map(sorted, grouping.members.tolist())) == single_link(ranked[:most], threshold)
    assert grouping.scores.tolist() == sorted(grouping.scores, reverse=True)


@pytest.mark.parametrize("name", SAMPLES)
def test_labels_are_phrases_from_the_text(name):
    query, documents = sample(name)
    for found in carrotpy.cluster(documents, query, algorithm="stc").clusters:
        text = " ".join(f"{result['title']} {result['snippet']}" for result in documents).lower()
        assert all(label.lower() in text for label in found.labels)


def test_near_copies_do_not_crowd_out_the_other_phrases():
    query, documents = sample("jaguar")
    long = " ".join(result["snippet"] for result in sample("data-mining")[1])
    clusters = carrotpy.cluster([*documents, long, long + " again"], query, algorithm="stc").clusters
    assert sum(len(found.documents) > 4 for found in clusters) > 5
