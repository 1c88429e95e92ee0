import gzip
import json
import random
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score

import carrotpy
from carrotpy import Parameters, Pipeline
from carrotpy.features.centroids import centroids
from carrotpy.features.lists import Lists
from carrotpy.features.vectors import Vectors
from carrotpy.grouping.hierarchy import USUAL_CHANCE, USUAL_THRESHOLD, Hierarchy
from carrotpy.grouping.linkage import average_link
from carrotpy.grouping.space import chances
from carrotpy.weights import FITTED, Traits
from tests.clustering.inputs import SAMPLES, sample

seeds = st.integers(0, 10_000)


def planted(size, topics, parts, seed=0):
    """Documents of made-up words from a topic, a part of it, and noise; with each one's topic and part."""
    rng = random.Random(seed)

    def vocabulary(count):
        return ["".join(rng.choices("bdfgkmptvz", k=7)) for _ in range(count)]

    noise, broad = vocabulary(2_000), [vocabulary(8) for _ in range(topics)]
    narrow = [[vocabulary(4) for _ in range(parts)] for _ in range(topics)]
    truth = [(rng.randrange(topics), rng.randrange(parts)) for _ in range(size)]
    texts = [
        ", ".join(rng.sample(broad[topic], 6) + rng.sample(narrow[topic][part], 2) + rng.sample(noise, 5))
        for topic, part in truth
    ]
    return texts, truth


def first_group(clusters, size):
    found = {
        position: place
        for place, group in reversed(list(enumerate(clusters)))
        for position in group.documents
    }
    return [found.get(position, -1 - position) for position in range(size)]


@given(seeds, st.integers(2, 25))
def test_average_link_agrees_with_scipy(seed, count):
    likeness = squareform(np.random.default_rng(seed).random(count * (count - 1) // 2)).astype(np.float32)
    tree = average_link(likeness, np.ones(count, np.int64))
    expected = 1 - linkage(squareform(1 - likeness, checks=False), "average")[:, 2]
    assert tree.strengths == pytest.approx(expected, abs=1e-5)


@given(seeds, st.integers(2, 20), st.sampled_from([0.01, 30]))
def test_chances_are_symmetric_and_ignore_the_scale_of_similarities(seed, count, scale):
    rng = np.random.default_rng(seed)
    vectors, sizes = rng.random((count, 6)) ** 4 + 0.1, rng.integers(1, 9, count).astype(float)
    walk = FITTED.walk_for(Traits(1, 0, 0, 0, 0, 0, 0), False)
    plain, scaled = (
        chances(own * vectors @ vectors.T, sizes, sizes / sizes.sum(), walk) for own in (1, scale)
    )
    assert plain == pytest.approx(plain.T, abs=1e-6)
    assert scaled == pytest.approx(plain, abs=0.02)


@given(seeds, st.integers(2, 25))
def test_no_unit_would_gain_by_leaving_its_part(seed, count):
    found = squareform(np.random.default_rng(seed).random(count * (count - 1) // 2) ** 2).astype(np.float32)
    parts, _ = Hierarchy.of(found, np.ones(count, np.int64)).cut(USUAL_THRESHOLD)
    gains = ((found - USUAL_CHANCE) * (1 - np.eye(count))) @ np.eye(count + 1)[parts]
    assert gains[np.arange(count), parts] == pytest.approx(gains.max(axis=1), abs=1e-3)


@given(seeds, st.booleans())
def test_centroids_agree_with_means_over_pairs(seed, is_sparse):
    rng = np.random.default_rng(seed)
    dense = rng.uniform(0.5, 1, (12, 7)) * ((rng.random((12, 7)) < 0.5) | np.eye(12, 7, dtype=bool)[:1])
    dense = (dense / np.linalg.norm(dense, axis=1, keepdims=True)).astype(np.float32)
    sparse, own = csr_array(dense), np.arange(12) % 3
    evidence = Vectors(sparse.indptr.astype(np.int64), sparse.indices, sparse.data, 7) if is_sparse else dense
    found, members, others = centroids(evidence, Lists.by_key(own, 3)), np.eye(3)[own], 1 - np.eye(12)
    sums, counts = dense @ dense.T * others @ members, others @ members
    assert found.to(evidence, np.arange(12), own) == pytest.approx(sums / counts, abs=1e-5)
    assert found.between() == pytest.approx((members.T @ sums) / (members.T @ counts), abs=1e-5)


@pytest.mark.parametrize("size", [150, 3_000])
def test_planted_topics_and_their_parts_are_found(size):
    texts, truth = planted(size, topics=3, parts=3)
    clusters = carrotpy.cluster(texts, language="en").clusters
    assert adjusted_rand_score([topic for topic, _ in truth], first_group(clusters, size)) > 0.95
    subgroups = [subgroup for found in clusters for subgroup in found.clusters]
    assert adjusted_rand_score(list(map(str, truth)), first_group(subgroups, size)) > 0.7


def test_faint_themes_in_long_texts_are_found():
    rng, truth = random.Random(0), np.arange(2_000) % 8
    words = ["".join(rng.choices("bdfgkmptvz", k=7)) for _ in range(10_000)]
    bags = [rng.sample(words[60 * theme :][:60], 8) + rng.sample(words, 150) for theme in truth]
    result = carrotpy.cluster([", ".join(rng.sample(bag, len(bag))) for bag in bags], language="en")
    assert len(result.other) < 0.2 * len(truth)
    assert adjusted_rand_score(truth, result.assignments) > 0.4


def test_topics_that_no_word_covers_are_kept():
    rng = random.Random(0)
    topics = [["".join(rng.choices("bdfgkmptvz", k=7)) for _ in range(100)] for _ in range(4)]
    texts = [", ".join(rng.sample(topics[place % 4], 8)) for place in range(4_000)]
    assert len(carrotpy.cluster(texts, language="en").other) < 0.05 * len(texts)


@pytest.mark.parametrize("name", SAMPLES)
def test_the_sliders_move_the_number_of_groups_one_way(name):
    query, documents = sample(name)
    pipeline = Pipeline(documents, query)
    by_threshold = [len(pipeline.cluster(Parameters(merge_threshold=t / 10)).clusters) for t in range(11)]
    assert all(after >= before - 1 for before, after in pairwise(by_threshold))
    assert len(set(by_threshold)) >= 6
    scores = pipeline.base_scores(Parameters())
    steps = np.geomspace(scores[-1], scores[0] * 1.01, 6)
    by_score = [len(pipeline.cluster(Parameters(min_base_score=score)).clusters) for score in steps]
    assert all(after <= before + 2 for before, after in pairwise(by_score))
    assert by_score[-1] == 0


@pytest.mark.parametrize("name", SAMPLES)
def test_the_values_used_give_the_same_groups_again(name):
    query, documents = sample(name)
    automatic = carrotpy.cluster(documents, query)
    again = carrotpy.cluster(
        documents, query, merge_threshold=automatic.merge_threshold, min_base_score=automatic.min_base_score
    )
    assert again.as_dict() == automatic.as_dict()


@pytest.mark.parametrize("count", [2, 5, 12])
@pytest.mark.parametrize("name", SAMPLES)
def test_about_so_many_groups(name, count):
    query, documents = sample(name)
    result = carrotpy.cluster(documents, query, groups=count)
    assert 0.7 * count <= len(result.clusters) <= count
    assert len(result.other) < 0.4 * len(documents)


awkward = st.lists(
    st.sampled_from(
        [
            "cat",
            "Cats",
            "psa",
            "pies",
            "w",
            "the",
            "of",
            "ŻÓŁW",
            "-",
            ".",
            ",",
            "7",
            "a.org",
            "C++",
            "smartfonów",
            "\n",
        ]
    )
)


@settings(max_examples=150)
@given(
    st.lists(
        st.fixed_dictionaries(dict.fromkeys(["title", "snippet", "url"], awkward.map(" ".join))), max_size=40
    ),
    st.sampled_from(["", "cat", "psy żółw"]),
    st.fixed_dictionaries(
        {
            "algorithm": st.sampled_from(["context", "stc"]),
            "stemmer": st.sampled_from(["dictionary", "quasi", "none"]),
            "stop_words": st.booleans(),
            "merge_threshold": st.none() | st.floats(0, 1),
            "min_base_score": st.none() | st.floats(0, 30),
        }
    ),
)
def test_any_input_gives_well_formed_groups(documents, query, values):
    pipeline, parameters = Pipeline(documents, query), Parameters(**values)
    result = pipeline.cluster(parameters)
    grouped = {position for found in result.clusters for position in found.documents}
    assert sorted([*grouped, *result.other]) == list(range(len(documents)))

    def check(clusters, within):
        assert [found.score for found in clusters] == sorted(
            (found.score for found in clusters), reverse=True
        )
        for found in clusters:
            assert all(found.labels)
            assert len(found.documents) > 1
            assert found.documents == sorted(set(found.documents) & within)
            assert all(len(base.documents) > 1 for base in pipeline.explain(found, parameters).base_clusters)
            title, snippet = pipeline.mark(found, found.documents[0], parameters)
            first = documents[found.documents[0]]
            assert "".join(piece.text for piece in title + snippet) == first["title"] + first["snippet"]
            check(found.clusters, set(found.documents))

    check(result.clusters, grouped)


def test_real_pages_are_mostly_covered_by_distinctly_named_groups(data):
    for line in gzip.decompress((data / "pages.jsonl.gz").read_bytes()).splitlines():
        page = json.loads(line)
        result = carrotpy.cluster(page["results"], page["query"])
        labels = [found.labels[0].lower() for found in result.clusters]
        assert len(set(labels)) == len(labels) > 2
        assert page["query"] not in labels
        assert len(result.other) < 0.2 * len(page["results"])
        assert all(len(found.clusters) > 1 for found in result.clusters if len(found.documents) > 40)
