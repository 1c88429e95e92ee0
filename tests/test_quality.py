"""The default's quality on the labelled sets. A change may raise these floors, and never lowers one."""

import pytest

from carrotpy import Pipeline
from carrotpy.evaluation.measures import mean, score
from carrotpy.evaluation.sets import read_set

FLOORS = {
    "ambient": 0.70,
    "semeval": 0.47,
    "plwiki": 0.61,
    "medline": 0.35,
    "abstracts": 0.27,
    "tickets": 0.69,
    "questions": 0.73,
    "headlines-pl": 0.03,
    "articles-pl": 0.68,
}


@pytest.mark.parametrize("name", FLOORS)
def test_the_default_agrees_with_the_labels(name, data):
    searches = read_set(data / f"{name}.jsonl.gz")
    scores = [
        score(search, Pipeline(search.documents, search.query).cluster().clusters) for search in searches
    ]
    assert mean(scores).ari >= FLOORS[name] - 0.005
