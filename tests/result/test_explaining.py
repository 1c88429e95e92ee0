import pickle
from typing import get_args

import pytest

import carrotpy
from carrotpy import Parameters, Pipeline
from carrotpy.clusters import Cluster, walk
from carrotpy.parameters import Algorithm
from tests.clustering.inputs import sample
from tests.result.trees import CARDS, PASSWORDS, tickets


def marked(result, group, position):
    return [piece.text for pieces in result.mark(group, position) for piece in pieces if piece.marked]


@pytest.mark.parametrize("algorithm", get_args(Algorithm))
def test_an_explanation_counts_within_its_group_and_outlives_pickling_and_saving(algorithm):
    query, documents = sample("jaguar")
    result = carrotpy.cluster(documents, query, algorithm=algorithm)
    copies = pickle.loads(pickle.dumps(result)), carrotpy.load(result.to_bytes())
    assert result.explain(result.clusters[0]).base_clusters
    for group in walk(result.clusters):
        bases, merges = explanation = result.explain(group)
        assert all(set() < set(base.documents) <= set(group.documents) for base in bases)
        assert {phrase for merge in merges for phrase in merge[:2]} <= {base.phrase for base in bases}
        for copy in copies:
            assert copy.explain(group.id) == explanation
            assert copy.group(group.id).typical == group.typical
            assert copy.mark(group.id, group.documents[0]) == result.mark(group, group.documents[0])


def test_other_parameters_do_not_change_an_explanation():
    query, documents = sample("zamek")
    pipeline, own = Pipeline(documents, query), Parameters(algorithm="stc")
    group = pipeline.cluster(own).clusters[0]
    expected = pipeline.explain(group, own), pipeline.mark(group, group.documents[0], own)
    for other in (Parameters(stemmer="none"), Parameters(stemmer="quasi"), Parameters(stop_words=False)):
        pipeline.cluster(other)
        assert (pipeline.explain(group, other), pipeline.mark(group, group.documents[0], other)) == expected


def test_an_edited_group_is_explained_as_it_now_is():
    result = tickets().merge([CARDS, PASSWORDS]).rename(CARDS, "Access")
    holders = {base.phrase.lower(): base.documents for base in result.explain(CARDS).base_clusters}
    assert (holders["card"], holders["password reset"]) == ([0, 1, 2, 3], [6, 7])
    assert marked(result, CARDS, 6) == ["Password reset"]


def test_a_label_is_marked_even_if_most_documents_that_have_it_are_elsewhere():
    texts = [f"{word} garden" for word in ("rose", "herb", "rock", "water", "roof")] + ["violin", "tax"]
    result = carrotpy.Result.of(texts, [Cluster(["garden"], [0, 1], 1)])
    assert marked(result, 0, 0) == ["garden"]
    assert marked(result.rename(0, "Plants"), 0, 0) == []


def test_a_result_shows_as_a_tree_in_which_users_text_stays_text():
    result = tickets().rename(CARDS, "<script>\x1b[2J")
    assert repr(result).splitlines() == [
        "9 documents in 3 groups",
        "  [0] <script> [2J (4)",
        "    [1] declined (2)",
        "    [2] stolen (2)",
        "  [3] refund (3)",
        "  [4] password reset (2)",
        "  [-1] Other (1)",
    ]
    html = carrotpy.Result.of(["<i>a", "<i>b"], [Cluster(["<i>", "<i>c"], [0], 1)], "<i>")._repr_html_()
    assert (html.count("&lt;i&gt;"), html.count("<details>"), "<i>" in html) == (5, 2, False)
