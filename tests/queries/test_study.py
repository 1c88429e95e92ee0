import json
import pickle
import random
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest

from carrotpy.documents import Document
from carrotpy.errors import InputError, LimitError
from carrotpy.limits import Limits
from carrotpy.queries.log import Query
from carrotpy.queries.model import Model
from carrotpy.queries.parameters import QueryParameters
from carrotpy.queries.reading import read_pages
from carrotpy.queries.study import classify_queries, cluster_queries


def run(queries, **parameters):
    return cluster_queries(queries, QueryParameters.of(**parameters))


def groups(sorting):
    return {frozenset(cluster.queries) for cluster in sorting.clusters}


def topics(queries):
    names = {query.fields["topic"] for query in queries}
    return {frozenset(query.text for query in queries if query.fields["topic"] == name) for name in names}


def cluster_of(sorting, query):
    return next(cluster for cluster in sorting.clusters if query in cluster.queries)


def page(query, text, **others):
    return Query(query, [Document(snippet=text)], **others)


def test_the_examples_needs_are_found(example, study):
    report, _ = study
    assert groups(report) == topics(example)
    assert (report.k, report.cluster_cost, report.stemmer, report.model_written) == (6, 0.67, "none", True)
    assert {"symptoms", "doctor"} <= set(cluster_of(report, "migraine symptoms").keywords)


def test_the_best_of_88_is_chosen(study):
    report, _ = study
    assert len({cell.name for cell in report.grid}) == 88
    assert report.score.normalized_accuracy == max(cell.normalized_accuracy for cell in report.grid)
    assert report.score.normalized_accuracy == pytest.approx(report.score.accuracy / (10 / 60))


def test_a_chosen_k_gives_what_asking_for_it_gives(example, study):
    assert run(example, k=6, labels=["topic", "intent"])[0].grid == study[0].grid


def test_hierarchical_leaves_72_and_each_node_sums_its_two_sides(example):
    report, _ = run(example, k=7, hierarchical=True)
    assert len(report.grid) == 72
    assert not {"kmeans", "spect"} & {cell.algorithm for cell in report.grid}
    nodes = iter(report.hierarchy)

    def share(depth):
        node = next(nodes)
        assert node.depth == depth
        assert node.cluster or node.share == pytest.approx(share(depth + 1) + share(depth + 1))
        return node.share

    assert share(0) == pytest.approx(1)
    assert sorted(node.cluster for node in report.hierarchy if node.cluster) == list("1234567")


def test_the_hierarchy_joins_what_a_smaller_k_keeps_together(example):
    coarse, fine = (run(example, k=k, choose="o-i2")[0] for k in (2, 6))
    assert [node.keywords for node in fine.hierarchy if node.depth == 1] == [
        c.keywords for c in coarse.clusters
    ]


def test_labellings_get_scores_keywords_and_nmi(study):
    report, _ = study
    topic, intent = report.labellings
    assert report.score.nmi["topic"] == pytest.approx(1)
    assert report.score.nmi["intent"] == pytest.approx(np.sqrt(np.log(2) / np.log(6)))
    assert (topic.normalized_accuracy, intent.normalized_accuracy) == pytest.approx((6, 2))
    assert "your" in next(group for group in intent.classes if group.name == "commercial").keywords


def test_every_split_is_in_one_family_and_equal_splits_share_it(study):
    report, _ = study
    members = [name for family in report.families for name in family.members]
    assert sorted(members) == sorted(score.name for score in (*report.grid, *report.labellings))
    assert {cell.name for cell in report.grid if cell.nmi["topic"] > 0.999} <= set(report.families[0].members)
    assert "intent" not in report.families[0].members


def test_a_partial_labelling_can_be_chosen_and_is_completed(example):
    partly = [query if number % 3 else replace(query, fields={}) for number, query in enumerate(example)]
    report, _ = run(partly, k=2, choose="topic", labels=["topic"])
    assert groups(report) == topics(example)
    assert cluster_of(report, "pizza dough").name == "cooking"
    assert sum(row.classified for row in report.queries) == 20


def test_the_order_of_the_input_and_the_threads_change_nothing(example, study):
    shuffled = random.Random(0).sample(example, len(example))
    assert cluster_queries(shuffled, QueryParameters(labels=("topic", "intent")), threads=1)[0] == study[0]


def test_past_the_sample_queries_are_classified(example):
    report, _ = run(example, k=6, sample=48, min_pages=3)
    assert sum(row.classified for row in report.queries) == 12
    assert groups(report) == topics(example)


def test_what_is_left_out_is_reported(example):
    more = [
        Query("broken", count=9, failed=True),
        Query("nothing", count=9),
        page("odd", "xylophone", count=9),
        page("seldom", "buy shoes", count=1),
    ]
    report, _ = run([*example, *more], k=2, min_count=2)
    assert dict(report.left_out) == {
        "failed": ["broken"],
        "rare": ["seldom"],
        "no_results": ["nothing"],
        "no_words": ["odd"],
    }
    assert len(report.queries) == 60


def test_stop_words_and_stems_can_be_switched_on(example):
    report, model = run(example, k=2, stop_words=True, stemmer="dictionary")
    forms = model.header.page_words.forms
    assert "your" not in {word for cluster in report.clusters for word in cluster.keywords} | set(forms)
    assert forms["hotel"] == forms["hotels"]


def test_polish_is_stemmed_and_unseen_forms_are_recognised():
    bikes = ["Sklep z rowerami", "Tanie rowery", "Naprawa roweru", "Jazda na rowerze", "Części do rowerów"]
    dogs = ["Karma dla psa", "Spacer z psem", "Najmniejsze psy", "Szkolenie psów", "Wszystko o psie"]
    report, model = run([page(f"q{n}", text) for n, text in enumerate(bikes + dogs)], k=2)
    assert report.stemmer == "dictionary"
    assert sorted(cluster.keywords for cluster in report.clusters) == [["pies"], ["rower"]]
    sorting = classify_queries([page("a", "Dzięki psom"), page("b", "Przeciw rowerom")], model)
    assert [cluster_of(sorting, query).keywords for query in "ab"] == [["pies"], ["rower"]]


@pytest.mark.parametrize("count", [4, 12])
def test_equal_pages_are_no_error(count):
    report, _ = run([page(f"q{number}", "the same page") for number in range(count)], k=3)
    assert len(report.queries) == count
    assert report.score.normalized_accuracy <= 1
    json.loads(report.model_dump_json(), parse_constant=pytest.fail)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"k": 60}, "60 clusters need more than 60 queries"),
        ({"min_pages": 61}, "lower min_pages"),
        ({"min_count": 10**6}, "No query is left"),
        ({"labels": ["mood"]}, "No query has the field 'mood'.*'topic'"),
        ({"choose": "o-kmeans", "hierarchical": True}, "no clustering or labelling 'o-kmeans'"),
        ({"classifiers": ["oracle"]}, "Invalid parameter classifiers"),
    ],
)
def test_what_cannot_be_done_is_explained(example, parameters, message):
    with pytest.raises(InputError, match=message):
        run(example, **parameters)


def test_new_queries_get_clusters_and_their_own_clickthrough(study):
    report, model = study
    new = [
        page("garden hose", "Buy online from our store, with free shipping", clicks=30, impressions=100),
        page("lamp", "Top brands on sale. Order today", clicks=0, impressions=200),
        page("gout", "Symptoms, causes and treatment. See a doctor", clicks=2, impressions=100),
        page("odd", "xylophone", clicks=99, impressions=100),
    ]
    sorting = classify_queries(new, Model.from_bytes(model.to_bytes(), "model"))
    rates = {cluster.name: cluster.clickthrough for cluster in sorting.clusters if cluster.size}
    assert rates == {
        cluster_of(report, "office chair").name: 0.1,
        cluster_of(report, "type 2 diabetes").name: 0.02,
    }
    assert (sorting.clickthrough, sorting.left_out.no_words) == (0.08, ["odd"])


def test_the_query_itself_decides_between_equal_pages():
    queries = [
        page(f"{verb} {n}", "same page", fields={"label": verb}) for verb in ("buy", "why") for n in range(9)
    ]
    _, model = run(queries, k=2, choose="label")
    sorting = classify_queries([page("buy it", "same page"), page("why not", "same page")], model)
    assert {row.query: row.cluster for row in sorting.queries} == {"buy it": "buy", "why not": "why"}


def resaved(model, header=(), **arrays):
    text = json.dumps(model.header.model_dump() | dict(header)).encode()
    file = BytesIO()
    np.savez(
        file, **{"header": np.frombuffer(text, np.uint8), "idf": model.idf, "weights": model.weights} | arrays
    )
    return file.getvalue()


def test_a_model_of_a_later_version_is_refused(study):
    with pytest.raises(InputError, match=r"The version of new\.npz is 99"):
        Model.from_bytes(resaved(study[1], {"version": 99}), "new.npz")


def test_a_damaged_or_pickled_model_is_refused(study):
    _, model = study
    assert Model.from_bytes(resaved(model), "model").header == model.header
    for data in (
        b"",
        model.to_bytes()[:2_000],
        pickle.dumps(model.weights),
        resaved(model, weights=np.array([{}], object)),
        resaved(model, weights=model.weights[1:]),
        resaved(model, {"weighting": "other"}),
    ):
        with pytest.raises(InputError, match="is not a model"):
            Model.from_bytes(data, "model")
    with pytest.raises(LimitError):
        Model.from_bytes(model.to_bytes(), "model", Limits(unpacked_bytes=1_000))


def test_real_queries_fall_into_their_topics(data):
    path = data / "queries-trec.jsonl.gz"
    report, _ = run(read_pages([(path.read_bytes(), path.name)]), k=61)
    assert report.score.nmi["label"] >= 0.83


def test_numbers_and_addresses_are_never_keywords():
    texts = [
        "owls hunt 2019 3.5 www.owls.com https://owls.example/a",
        "cars race 40 x info@cars.example cars.org",
    ]
    lines = [json.dumps({"query": f"q{n}", "results": [{"title": texts[n % 2]}]}) for n in range(20)]
    report, _ = run(read_pages([("\n".join(lines).encode(), "pages.jsonl")]), k=2)
    assert sorted(sorted(cluster.keywords) for cluster in report.clusters) == [
        ["cars", "race"],
        ["hunt", "owls"],
    ]


def test_each_cluster_has_a_phrase_of_its_own_pages_which_its_model_keeps(example, study):
    report, model = study
    texts = {query.text: f"{query.text} {query.documents}".lower() for query in example}
    assert len({cluster.label for cluster in report.clusters}) == len(report.clusters)
    for cluster in report.clusters:
        word = cluster.label.lower().split()[0].strip(",")
        assert sum(word in texts[query] for query in cluster.queries) >= 2
    sorting = classify_queries(example[:3], Model.from_bytes(model.to_bytes(), "model.npz"))
    assert [cluster.label for cluster in sorting.clusters] == [cluster.label for cluster in report.clusters]
