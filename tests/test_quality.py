"""The default's quality on the labelled sets. A change may raise these floors, and never lowers one."""

import random

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import carrotpy
from carrotpy import Pipeline
from carrotpy.evaluation.measures import mean, score
from carrotpy.evaluation.sets import read_set

FLOORS = {
    "ambient": 0.72,
    "semeval": 0.48,
    "plwiki": 0.61,
    "medline": 0.39,
    "abstracts": 0.30,
    "tickets": 0.71,
    "questions": 0.75,
    "headlines-pl": 0.04,
    "articles-pl": 0.70,
}


@pytest.mark.parametrize("name", FLOORS)
def test_the_default_agrees_with_the_labels(name, data):
    searches = read_set(data / f"{name}.jsonl.gz")
    scores = [
        score(search, Pipeline(search.documents, search.query).cluster().clusters) for search in searches
    ]
    assert mean(scores).ari >= FLOORS[name] - 0.005


@pytest.mark.parametrize(("name", "floor"), [("tickets", 0.73), ("questions", 0.79), ("headlines-pl", 0.24)])
def test_a_model_agrees_better(name, floor, data):
    """On the sets with short texts, which are quick to embed."""
    pytest.importorskip("sentence_transformers")
    searches = read_set(data / f"{name}.jsonl.gz")
    scores = [score(search, carrotpy.cluster(search.documents, model="auto").clusters) for search in searches]
    assert mean(scores).ari >= floor


@pytest.mark.parametrize("name", ["tickets", "questions", "articles-pl"])
def test_new_documents_are_placed_nearly_as_well_as_known_ones(name, data):
    def agreement(pairs, groups):
        alone = [group if group >= 0 else -1 - at for at, group in enumerate(groups)]
        return adjusted_rand_score([topics[0] for _, topics in pairs], alone)

    gaps = []
    for search in read_set(data / f"{name}.jsonl.gz"):
        pairs = list(zip(search.documents, search.topics, strict=True))
        random.Random(0).shuffle(pairs)
        for known, new in (pairs[::2], pairs[1::2]), (pairs[1::2], pairs[::2]):
            result = carrotpy.cluster([document for document, _ in known])
            placed = result.assign([document for document, _ in new])
            gaps.append(agreement(known, result.assignments) - agreement(new, placed))
    assert np.mean(gaps) < 0.05
