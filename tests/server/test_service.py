"""Carrot2's contract."""

import json

import numpy as np
import pytest

from carrotpy.features.embeddings import Embeddings
from tests.server.examples import DOCUMENTS, GROUPS, TITLES, labels, members

ALGORITHMS = ["Bisecting K-Means", "Context", "Lingo", "STC"]


def post(client, parameters=None, path="/service/cluster", **body):
    body = {"language": "English", "algorithm": "STC", "documents": DOCUMENTS, **body}
    return client.post(path, data=json.dumps(body | {"parameters": parameters}))


def refusal(reply, status=400):
    assert reply.status_code == status
    assert list(reply.json) == ["type", "message"]
    assert reply.json["type"] == "BAD_REQUEST"
    return reply.json["message"]


def shape(value):
    """A value's keys and types. A list's shape is the set of its items' shapes."""
    if isinstance(value, dict):
        return frozenset((key, shape(item)) for key, item in value.items())
    return ("list", frozenset(map(shape, value))) if isinstance(value, list) else type(value)


def test_recorded_exchanges_get_the_same_status_and_shape(client, data):
    exchanges = list(map(json.loads, (data / "carrot2-service.jsonl").read_text().splitlines()))
    assert exchanges
    for exchange in exchanges:
        method = "GET" if exchange["request"] is None else "POST"
        reply = client.open(exchange["path"], method=method, json=exchange["request"])
        ours, theirs = reply.json, exchange["reply"]
        if exchange["name"] == "list":
            del ours["algorithms"]["Context"]
            assert ours == theirs
        assert (reply.status_code, shape(ours)) == (exchange["status"], shape(theirs)), exchange["name"]
        if exchange["name"] not in ("kmeans", "glob") and "clusters" in theirs:
            assert members(ours) == members(theirs), exchange["name"]


def test_every_listed_template_and_language_works(client):
    listed = client.get("/service/list").json
    assert list(listed["algorithms"]) == ALGORITHMS
    for template in listed["templates"]:
        assert client.post(f"/service/cluster?template={template}", json={"documents": DOCUMENTS}).json[
            "clusters"
        ]
    assert len(listed["algorithms"]["STC"]) == 16
    for language in listed["algorithms"]["STC"]:
        assert GROUPS[0] in members(post(client, language=language).json), language


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_reply_has_carrot2s_keys_and_no_others(client, algorithm):
    reply = post(client, algorithm=algorithm).json
    assert list(reply) == ["clusters"]
    assert {tuple(cluster) for cluster in reply["clusters"]} == {("labels", "documents", "clusters", "score")}
    assert post(client, algorithm=algorithm, documents=[]).json == {"clusters": []}


def test_request_overrides_its_template_and_needs_neither(client):
    assert post(client, path="/service/cluster?template=bkmeans").json == post(client).json
    assert members(client.post("/service/cluster", json={"documents": TITLES}).json) == GROUPS


@pytest.mark.parametrize("on", ["", "=true", "=yes", "=ON", "=enabled"])
def test_flags(client, on):
    reply = post(client, path=f"/service/cluster?indent{on}&serviceInfo{on}")
    assert reply.text.startswith('{\n  "clusters"')
    assert list(reply.json["serviceInfo"]) == ["clusteringTimeMillis", "requestHandlingTimeMillis"]
    assert post(client, path="/service/cluster?indent=false&serviceInfo=false").data == post(client).data


@pytest.mark.parametrize(
    "content_type", ["text/json", "application/x-www-form-urlencoded", "multipart/form-data"]
)
def test_content_type_is_ignored(client, content_type):
    reply = client.post(
        "/service/cluster", data=json.dumps({"documents": DOCUMENTS}), content_type=content_type
    )
    assert members(reply.json) == GROUPS


def test_every_field_is_clustered_and_numbers_and_nulls_are_accepted(client):
    documents = [
        {f"field {n}": [None, title, 1.5], "id": n, "gone": None, "seen": True}
        for n, title in enumerate(TITLES)
    ]
    assert members(post(client, documents=[*documents, None, {}]).json) == GROUPS


NESTED = [
    {"id": n, "author": {"name": "Ann Smith"}, "body": {"text": title}} for n, title in enumerate(TITLES)
]


def test_the_text_of_nested_documents_is_found_as_in_a_file(client):
    reply = post(client, documents=NESTED)
    assert members(reply.json) == GROUPS
    assert "body.text" in json.loads(reply.headers["Carrotpy-Fields"]).values()


def test_fields_can_be_named_in_the_parameters_or_the_address(client):
    documents = [{**own, "note": {"text": TITLES[-1 - own["id"]]}} for own in NESTED]
    reversed_groups = sorted(sorted(len(TITLES) - 1 - n for n in group) for group in GROUPS)
    named = post(client, {"title_field": "", "snippet_field": "note.text"}, documents=documents)
    assert members(named.json) == reversed_groups
    path = "/service/cluster?title_field=&snippet_field=body.text"
    assert members(post(client, path=path, documents=documents).json) == GROUPS


def test_the_operators_model_is_used_by_a_switch_and_once_for_a_search(make_app, monkeypatch):
    asked = []

    def embed(documents, model, **_):
        asked.append(model)
        return Embeddings(np.eye(len(documents), dtype=np.float32), model)

    monkeypatch.setattr("carrotpy.web.store.embed", embed)
    client = make_app(model="the/operators").test_client()
    assert (
        post(client, algorithm="Context").status_code == client.get("/api/search?q=jaguar").status_code == 200
    )
    assert asked == []
    assert post(client, {"use_model": True}, algorithm="Context").status_code == 200
    for threshold in (0.2, 0.4):
        assert client.get(f"/api/search?q=jaguar&use_model=on&merge_threshold={threshold}").status_code == 200
    assert asked == ["the/operators"] * 2


def test_no_phrase_runs_from_one_field_into_the_next(client):
    documents = [{"a": "red", "b": ["wine", "cellar"]}] * 3 + DOCUMENTS
    assert not {"red wine", "wine cellar"} & set(labels(post(client, documents=documents).json))


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({"queryHint": "solar panels"}, GROUPS[1:]),
        ({"maxClusters": 1}, GROUPS[:1]),
        ({"maxClusters": 1.0}, GROUPS[:1]),
        ({"minBaseClusterSize": 4}, GROUPS[:1]),
        ({"min_group_size": 4}, GROUPS[:1]),
        ({"ignoreWordIfInHigherDocsPercent": 0.3}, GROUPS[1:]),
        ({"ignoreWordIfInHigherDocsPercent": 0}, []),
        ({"maxBaseClusters": 10**9, "maxWordsPerLabel": 99, "maxPhrasesPerLabel": 99}, GROUPS),
        ({"queryHint": None, "preprocessing": None, "@type": "STC"}, GROUPS),
        # Carrot2 scores these two phrases 4 and 3 times 0.88.
        ({"minBaseClusterScore": 0}, GROUPS),
        ({"minBaseClusterScore": 2}, GROUPS),
        ({"minBaseClusterScore": 3}, GROUPS[:1]),
        ({"minBaseClusterScore": 4}, []),
    ],
)
def test_parameters_take_effect(client, parameters, expected):
    reply = post(client, parameters)
    assert members(reply.json) == expected
    assert "Carrotpy-Ignored" not in reply.headers


def test_label_parameters_take_effect(client):
    reply = post(client, {"maxWordsPerLabel": 1, "maxPhrasesPerLabel": 1}).json
    assert [len(label.split()) for label in labels(reply)] == [1, 1]


@pytest.mark.parametrize(
    ("algorithm", "name", "values"),
    [
        ("STC", "mergeThreshold", (0.1, 0.9)),
        ("Lingo", "desiredClusterCount", (5, 30)),
        ("Bisecting K-Means", "clusterCount", (3, 12)),
    ],
)
def test_a_higher_value_gives_more_groups(client, algorithm, name, values):
    documents = client.get("/api/search?q=jaguar").json["documents"]
    few, many = (
        post(client, {name: value}, algorithm=algorithm, documents=documents).json for value in values
    )
    assert 0 < len(few["clusters"]) < len(many["clusters"])


def test_lingos_smallest_group(client):
    parameters = {"preprocessing": {"documentAssigner": {"minClusterSize": 4}}}
    assert members(post(client, parameters, algorithm="Lingo").json) == GROUPS[:1]


def test_parameters_that_we_lack_are_listed(client):
    parameters = {"singleTermBoost": 0.5, "preprocessing": {"wordDfThreshold": 1}, "clusterCount": 3}
    reply = post(client, parameters)
    assert reply.headers["Carrotpy-Ignored"] == "clusterCount, preprocessing.wordDfThreshold, singleTermBoost"
    assert reply.json == post(client).json


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"parameters": {"foo": 1}}, "foo"),
        ({"parameters": {"preprocessing": {"documentAssigner": {"foo": 1}}}}, "documentAssigner.foo"),
        ({"parameters": {"preprocessing": {"foo": {}}}}, "preprocessing.foo"),
        ({"parameters": {"preprocessing": 1}}, "preprocessing"),
        ({"parameters": {"maxClusters": 0}}, "maxClusters"),
        ({"parameters": {"mergeThreshold": "high"}}, "mergeThreshold"),
        ({"parameters": {"merge_threshold": 2}}, "merge_threshold"),
        ({"parameters": {"dictionaries": {"labelFilters": [{"globs": []}]}}}, "globs"),
        ({"parameters": []}, "parameters"),
        ({"language": "Klingon"}, "Klingon"),
        ({"algorithm": "Lingo3G"}, "Lingo3G"),
        ({"path": "/service/cluster?template=x"}, "Template not available: x"),
        ({"docs": []}, "docs"),
        ({"documents": {}}, "documents"),
        ({"documents": [{}, 7]}, "Document 1"),
        ({"parameters": {"snippet_field": "body.text"}}, "body.text"),
        ({"parameters": {"model": "someone/else"}}, "Unknown parameter: model"),
        ({"parameters": {"use_model": "someone/else"}}, "use_model"),
        ({"parameters": {"use_model": True}}, "server.model"),
    ],
)
def test_a_mistake_is_refused_by_name(client, changes, named):
    assert named in refusal(post(client, **changes))


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b"{",
        b"{} {}",
        b"\xff",
        b"[" * 10**5,
        b'{"documents": [' + b'{"a":' * 700 + b"1" + b"}" * 700 + b"]}",
        b'{"a": ' + b"9" * 10**4 + b"}",
    ],
)
def test_a_body_that_is_no_request_is_refused(client, body):
    assert refusal(client.post("/service/cluster", data=body))


def test_half_a_surrogate_pair_is_no_error(client):
    assert members(post(client, documents=[f"{title} \ud83d" for title in TITLES]).json) == GROUPS
    assert refusal(post(client, {"\ud83d": 1}))


def test_wrong_address_and_method_get_json(client):
    assert refusal(client.get("/service/nothing"), 404)
    reply = client.get("/service/cluster")
    assert refusal(reply, 405)
    assert "POST" in reply.allow


def test_an_unforeseen_error_is_logged_and_not_shown(client, monkeypatch, caplog):
    monkeypatch.setattr("carrotpy.pipeline.Pipeline.cluster", lambda *_: open("/secret/path"))  # noqa: PTH123, SIM115
    reply = post(client)
    assert (reply.status_code, reply.json["type"]) == (500, "UNHANDLED_ERROR")
    assert "secret" not in reply.text
    assert "secret" in caplog.text
