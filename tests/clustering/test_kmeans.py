"""Bisecting k-means, and what it shares with Lingo. The texts are model-written."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import carrotpy
from carrotpy.evaluation.measures import mean, score
from carrotpy.evaluation.sets import read_set
from carrotpy.grouping import matrices

pytestmark = pytest.mark.filterwarnings("error")
both = pytest.mark.parametrize("algorithm", ["kmeans", "lingo"])

THEMES = [
    ["violin", "cello", "orchestra", "concerto", "sonata", "conductor"],
    ["glacier", "summit", "avalanche", "ridge", "crampon", "altitude"],
    ["sourdough", "yeast", "flour", "oven", "crust", "bakery"],
    ["asteroid", "telescope", "orbit", "comet", "galaxy", "nebula"],
]


def themed(count):
    """Document n has four words of theme n % 4."""
    rng = random.Random(0)
    return [" ".join(rng.sample(THEMES[number % 4], 4)) for number in range(count)]


def members(documents, algorithm="kmeans", **parameters):
    result = carrotpy.cluster(documents, algorithm=algorithm, **parameters)
    return sorted(cluster.documents for cluster in result.clusters)


def test_no_document_is_in_two_groups():
    listed = [position for group in members(themed(100)) for position in group]
    assert len(listed) == len(set(listed)) > 50


@pytest.mark.parametrize("count", [1, 2, 4, 7])
def test_it_makes_as_many_groups_as_asked(count):
    assert len(members(themed(100), groups=count)) == count


def test_a_low_threshold_joins_the_parts_of_a_theme():
    assert members(themed(100), groups=20, merge_threshold=0.3) == [list(range(n, 100, 4)) for n in range(4)]


def test_documents_with_the_same_shared_words_stay_together():
    documents = [
        f"{theme[0]} {own}" for theme, other in zip(THEMES[:2], THEMES[2:], strict=True) for own in other
    ]
    assert members(documents, groups=10, merge_threshold=1) == [list(range(6)), list(range(6, 12))]


@both
def test_a_large_input_is_fitted_on_a_sample_and_grouped_whole(algorithm, monkeypatch):
    monkeypatch.setattr(matrices, "_MAX_ROWS", 60)
    groups = members(themed(400), algorithm, groups=20, merge_threshold=0.3)
    assert {frozenset(position % 4 for position in group) for group in groups} == {
        frozenset([n]) for n in range(4)
    }
    assert sum(map(len, groups)) > 360


@both
def test_the_minimum_score_can_remove_every_group(algorithm):
    result = carrotpy.cluster(themed(40), algorithm=algorithm, min_base_score=1e9)
    assert (result.clusters, result.other, result.min_base_score) == ([], list(range(40)), 1e9)


@both
@pytest.mark.parametrize("documents", [[], [""] * 3, ["owls"], ["owls hunt"] * 100, ["owls", "bread", "the"]])
def test_nothing_in_common_gives_no_groups(algorithm, documents):
    assert members(documents, algorithm) == []


@both
def test_the_order_of_the_input_does_not_matter(algorithm):
    def named(documents):
        clusters = carrotpy.cluster(documents, algorithm=algorithm).clusters
        return [
            (found.labels, found.score, sorted(documents[at] for at in found.documents)) for found in clusters
        ]

    assert named(themed(80)) == named(themed(80)[::-1]) != []


@both
@settings(max_examples=60)
@given(
    st.lists(st.lists(st.sampled_from([*THEMES[0], "the", "."]), max_size=4).map(" ".join), max_size=12),
    st.none() | st.integers(1, 1_000),
    st.none() | st.floats(0, 1),
)
def test_any_small_input_is_accounted_for(algorithm, documents, groups, threshold):
    result = carrotpy.cluster(documents, algorithm=algorithm, groups=groups, merge_threshold=threshold)
    grouped = {position for cluster in result.clusters for position in cluster.documents}
    scores = [cluster.score for cluster in result.clusters]
    assert sorted([*grouped, *result.other]) == list(range(len(documents)))
    assert scores == sorted(scores, reverse=True)
    assert len(scores) <= (groups or 25)


@pytest.mark.parametrize(("algorithm", "carrot2s"), [("kmeans", 0.15), ("lingo", 0.36)])
def test_ari_on_ambient_is_at_least_carrot2s(data, algorithm, carrot2s):
    scores = [
        score(search, carrotpy.cluster(search.documents, search.query, algorithm=algorithm).clusters)
        for search in read_set(data / "ambient.jsonl.gz")
    ]
    assert mean(scores).ari >= carrot2s
