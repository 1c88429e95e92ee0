"""The page's searches and uploads as JSON, and the store behind them."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from werkzeug.datastructures import MultiDict

import carrotpy
from carrotpy.parameters import Parameters
from carrotpy.pipeline import Pipeline
from carrotpy.web.query_string import parameters_of
from tests.server.examples import CSV, GROUPS, SOLR_REPLY, TITLES, members
from tests.sources.standin import Answer


def store_of(app):
    return app.extensions["carrotpy.store"]


def upload(client, data=CSV, name="energy.csv"):
    reply = client.post(f"/api/uploads?name={name}", data=data)
    assert reply.status_code == 201, reply.text
    return reply.json["upload"]


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock on."""

    def wait(seconds):
        for name, clock in {"time": time.time, "monotonic": time.monotonic}.items():
            monkeypatch.setattr(time, name, lambda clock=clock: clock() + seconds)

    return wait


def test_a_search_gives_the_librarys_groups(client):
    reply = client.get(
        "/api/search?q=jaguar&source=samples&results=50&algorithm=stc&merge_threshold=0.4"
    ).json
    assert len(reply["documents"]) == 50
    expected = carrotpy.cluster(reply["documents"], query="jaguar", algorithm="stc", merge_threshold=0.4)
    assert expected.clusters
    assert expected.as_dict().items() <= reply.items()


def test_query_string_has_lists_blanks_and_checkboxes():
    args = MultiDict(
        [
            *[("extra_stop_words", "a\r\n b \n"), ("extra_stop_words", "c")],
            *[("stop_words", "true"), ("stop_words", "false")],
            *[("merge_threshold", ""), ("groups", "7"), ("utm_source", "mail")],
        ]
    )
    assert parameters_of(args) == Parameters(extra_stop_words=("a", "b", "c"), stop_words=False, groups=7)


@pytest.mark.parametrize(
    ("query", "status", "named"),
    [
        ("q=jaguar&merge_threshold=nan", 400, "merge_threshold"),
        ("q=jaguar&results=0", 400, "results"),
        ("q=", 400, "empty"),
        ("q=nothing", 404, "jaguar"),
        ("q=jaguar&source=http://127.0.0.1/", 400, "Unknown source"),
        ("q=jaguar&source=../samples", 400, "Unknown source"),
        ("upload=../../settings.toml", 410, "expired"),
        ("upload=%00", 410, "expired"),
    ],
)
def test_a_bad_search_is_refused(client, query, status, named):
    reply = client.get(f"/api/search?{query}")
    assert reply.status_code == status
    assert named in reply.json["message"]


def test_the_operators_source_is_the_default(make_app, solr):
    client = make_app(sources=solr.sources).test_client()
    assert [source["name"] for source in client.get("/api/sources").json["sources"]] == ["solr", "samples"]
    assert members(client.get("/api/search?q=energy").json) == GROUPS


def test_a_slider_does_not_search_again_until_the_results_are_old(make_app, solr, wait):
    client = make_app(sources=solr.sources).test_client()
    for threshold in (0.2, 0.4, 0.6):
        client.get(f"/api/search?q=energy&merge_threshold={threshold}")
        wait(4 * 60)
    assert len(solr.requests) == 1
    wait(4 * 60)
    client.get("/api/search?q=energy")
    assert len(solr.requests) == 2


def test_a_search_is_repeated_on_a_miss(make_app, solr):
    client = make_app(sources=solr.sources, cache_bytes=0).test_client()
    assert client.get("/api/search?q=energy").json == client.get("/api/search?q=energy").json
    assert len(solr.requests) == 2


def test_a_failure_is_not_cached_and_a_partial_search_only_briefly(make_app, solr, wait):
    client = make_app(sources=solr.sources).test_client()
    solr.answer = lambda request: Answer({"error": {"msg": "no such core"}})
    assert client.get("/api/search?q=energy").status_code == 502
    solr.answer = lambda request: SOLR_REPLY | {"responseHeader": {"partialResults": True}}
    assert client.get("/api/search?q=energy").json["problems"]
    solr.answer = lambda request: SOLR_REPLY
    assert client.get("/api/search?q=energy").json["problems"]
    wait(61)
    assert "problems" not in client.get("/api/search?q=energy").json


def test_results_on_screen_stay_until_new_ones_are_asked_for(make_app, solr, wait):
    store = store_of(make_app(sources=solr.sources))
    solr.answer = lambda request: SOLR_REPLY | {"responseHeader": {"partialResults": True}}
    partial = store.search("solr", "energy")
    solr.answer = lambda request: SOLR_REPLY
    whole = store.search("solr", "energy", found="new")
    assert (bool(partial.search.problems), bool(whole.search.problems)) == (True, False)
    assert store.search("solr", "energy") is whole
    wait(2 * 3600)
    assert store.search("solr", "energy", found=partial.id) is partial
    assert len(solr.requests) == 2
    assert store.search("solr", "another query", found=partial.id).search.query == "another query"


def test_a_slow_source_holds_only_its_share_of_the_threads(make_app, solr):
    app = make_app(sources=solr.sources, threads=12)
    release = Event()
    solr.answer = lambda request: release.wait(10) and SOLR_REPLY
    with ThreadPoolExecutor(6) as pool:
        replies = [pool.submit(app.test_client().get, "/api/search?q=energy") for _ in range(6)]
        while sum(reply.done() for reply in replies) < 2:
            time.sleep(0.01)
        assert app.test_client().get("/api/search?q=jaguar&source=samples").status_code == 200
        release.set()
    assert sorted(reply.result().status_code for reply in replies) == [200] * 4 + [503] * 2
    assert len(solr.requests) == 1  # the four shared it


@pytest.mark.parametrize("as_upload", [False, True])
def test_large_requests_take_turns_while_small_ones_go_on(make_app, monkeypatch, as_upload):
    app, working, release, cluster = make_app(threads=9), [], Event(), Pipeline.cluster
    documents = [{"title": f"part {n}", "snippet": "x" * 900_000} for n in range(5)]
    token = upload(app.test_client(), json.dumps(documents), "large.json")

    def hold_large(pipeline, parameters):
        if len(pipeline.documents) == len(documents):
            working.append(pipeline)
            release.wait(30)
        return cluster(pipeline, parameters)

    def send():
        if as_upload:
            return app.test_client().get(f"/api/search?upload={token}")
        return app.test_client().post("/service/cluster", json={"documents": documents})

    monkeypatch.setattr(Pipeline, "cluster", hold_large)
    with ThreadPoolExecutor(4) as pool:
        replies = [pool.submit(send) for _ in range(4)]
        while not working or not any(reply.done() for reply in replies):
            time.sleep(0.01)
        assert app.test_client().get("/api/search?q=jaguar").status_code == 200
        assert len(working) == 1
        release.set()
    assert sorted(reply.result().status_code for reply in replies) == [200, 200, 200, 503]


def test_the_cache_counts_what_a_pipeline_grows_by(make_app):
    app = make_app()
    app.test_client().get("/api/search?q=jaguar")
    store = store_of(app)
    results = store.search("samples", "jaguar")
    assert results.pipeline.nbytes > 0
    assert store.cache.nbytes == pytest.approx(results.nbytes, rel=0.01)


def test_another_worker_regroups_an_upload(make_app):
    token = upload(make_app().test_client())
    reply = make_app().test_client().get(f"/api/search?upload={token}&algorithm=stc&merge_threshold=0.5").json
    assert [document["title"] for document in reply["documents"]] == TITLES
    assert members(reply) == GROUPS


def test_an_upload_takes_a_query_and_a_choice_of_fields(client):
    token = upload(client)
    assert members(client.get(f"/api/search?upload={token}&q=solar+panels").json) == GROUPS[1:]
    documents = client.get(f"/api/search?upload={token}&title_field=&snippet_field=title").json["documents"]
    assert [(document["title"], document["snippet"]) for document in documents] == [("", t) for t in TITLES]


def test_an_upload_expires_even_when_cached_and_is_then_deleted(client, tmp_path, wait):
    token = upload(client, CSV + b"\n" * 100_000)
    (file,) = (tmp_path / "uploads").rglob("*.val")
    assert token not in str(file)
    wait(23 * 3600)
    assert client.get(f"/api/search?upload={token}").status_code == 200
    wait(2 * 3600)
    assert client.get(f"/api/search?upload={token}").status_code == 410
    assert not file.exists()


def test_every_worker_sees_a_replaced_upload(make_app):
    one, other = store_of(make_app()), store_of(make_app())
    token = one.put(CSV, "zażółć\n.csv")
    assert len(other.upload(token).search.documents) == len(TITLES)
    one.replace(token, CSV + b"\none more,")
    assert other.get(token) == (CSV + b"\none more,", "zażółć\n.csv")
    assert len(other.upload(token).search.documents) == len(TITLES) + 1


def test_a_full_store_refuses_new_uploads_and_keeps_the_old(make_app):
    client = make_app(upload_bytes=10_000).test_client()
    token = upload(client)
    reply = client.post("/api/uploads", data=b"x" * 9_900)
    assert reply.status_code == 503
    assert "server.upload_bytes" in reply.json["message"]
    assert client.get(f"/api/search?upload={token}").status_code == 200


def test_one_client_cannot_take_all_the_room_for_uploads(make_app):
    client = make_app(upload_bytes=20_000).test_client()

    def send(address):
        return client.post("/api/uploads", data=b"x" * 990, environ_base={"REMOTE_ADDR": address}).status_code

    assert [send("192.0.2.1") for _ in range(50)] == [201] * 15 + [503] * 35
    assert send("192.0.2.2") == 201
