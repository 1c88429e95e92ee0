from concurrent.futures import ThreadPoolExecutor

import pytest

import carrotpy
from carrotpy import Limits, Parameters, Pipeline
from carrotpy.errors import InputError, LimitError
from tests.clustering.inputs import ENGLISH, POLISH, sample


@pytest.mark.parametrize(
    ("documents", "keywords", "message"),
    [
        ("one string", {}, "must be a list"),
        ([3], {}, "Document 0 is int"),
        (["fine", {"size": 3}], {}, "No field holds text"),
        ([], {"query": 3}, "query must be a string"),
        ([], {"merge_threshold": 2}, "merge_threshold: Input should be less than or equal to 1"),
        ([], {"min_base_score": float("nan")}, "min_base_score"),
        ([], {"algorithm": "dbscan"}, "'context', 'stc', 'lingo', 'kmeans' or 'topics'"),
        ([], {"treshold": 0.5}, "Unknown parameter: treshold"),
    ],
)
def test_bad_input_is_refused_by_name(documents, keywords, message):
    with pytest.raises(InputError, match=message):
        carrotpy.cluster(documents, **keywords)


@pytest.mark.parametrize(
    ("documents", "query", "limit"),
    [
        (["a"] * 4, "", "documents"),
        (["a" * 2**21], "", "document_characters"),
        ([], "q" * 1_001, "query_characters"),
    ],
)
def test_limits(documents, query, limit):
    with pytest.raises(LimitError, match=rf"limits\.{limit}\)"):
        carrotpy.cluster(documents, query, limits=Limits(documents=3))


def test_cells_of_any_kind_are_text():
    odd = [
        {"title": 747, "snippet": ["Boeing jets", "for sale"]},
        {"title": float("nan"), "snippet": "Boeing jets"},
    ]
    result = carrotpy.cluster(iter([*odd, None, *ENGLISH]))
    assert [(found.labels, found.documents) for found in result.clusters] == [(["Boeing jets"], [0, 1])]


def test_a_slider_does_not_analyse_again():
    query, documents = sample("jaguar")
    pipeline = Pipeline(documents, query)
    corpus = pipeline.corpus(Parameters())
    assert pipeline.corpus(Parameters(merge_threshold=0.9, min_base_score=20, algorithm="stc")) is corpus
    assert pipeline.corpus(Parameters(stemmer="none")) is not corpus


def test_threads_sharing_a_pipeline_get_what_they_would_alone():
    query, documents = sample("zamek")
    settings = [
        Parameters(algorithm=algorithm, stemmer=stemmer, min_base_score=score)
        for score in (None, 10, 20)
        for stemmer in ("dictionary", "quasi", "none")
        for algorithm in ("context", "stc")
    ] * 4
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(Pipeline(documents, query).cluster, settings))
    assert together == [Pipeline(documents, query).cluster(parameters) for parameters in settings]


@pytest.mark.parametrize("algorithm", ["context", "stc"])
def test_a_banned_label_gives_way_to_the_next(algorithm):
    query, documents = sample("jaguar")
    label = carrotpy.cluster(documents, query, algorithm=algorithm).clusters[0].labels[0]
    clusters = carrotpy.cluster(documents, query, algorithm=algorithm, banned_labels=[label.upper()]).clusters
    assert clusters
    assert all(label not in found.labels for found in clusters)


def test_a_banned_polish_word_is_banned_in_every_case():
    documents = ["Plony w tym roku", "Koniec roku szkolnego", *POLISH]
    assert carrotpy.cluster(documents, algorithm="stc").clusters == []


def test_with_every_label_banned_groups_get_numbers_unless_phrases_made_them():
    query, documents = sample("zamek")
    named, banned = (carrotpy.cluster(documents, query, banned_labels=own) for own in ([], ["*"]))
    assert banned.assignments == named.assignments
    assert [group.labels for group in banned.clusters[:2]] == [["#1"], ["#2"]]
    assert carrotpy.cluster(documents, query, algorithm="stc", banned_labels=["*"]).clusters == []


@pytest.mark.parametrize("algorithm", ["context", "stc"])
def test_marks_and_explanation(algorithm):
    documents = [
        {"title": "Solar panels: prices", "snippet": "Buy a solar panel."},
        "Cleaning solar panels",
        *ENGLISH,
    ]
    pipeline, parameters = Pipeline(documents), Parameters(algorithm=algorithm)
    (found,) = pipeline.cluster(parameters).clusters
    title, snippet = pipeline.mark(found, 0, parameters)
    assert title == [("Solar panels", True), (": prices", False)]
    assert snippet == [("Buy a ", False), ("solar panel", True), (".", False)]
    best = pipeline.explain(found, parameters).base_clusters[0]
    assert (best.phrase, best.documents) == ("solar panels", [0, 1])
    assert best.score == pipeline.base_scores(parameters)[0]
