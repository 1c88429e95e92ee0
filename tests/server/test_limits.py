"""Each limit, against a real server whose memory is capped: the refusal names it and the server lives."""

import gzip
import http.client
import json
import sys
import time
import urllib.request
from pathlib import Path

import pytest

from carrotpy.limits import MB
from tests.files import builders
from tests.server import servers
from tests.server.examples import DOCUMENTS, GROUPS, members

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="caps memory with prlimit")

HEADROOM = 1024 * MB
SECONDS = 20  # far more than any refusal takes, and far less than the work refused

LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
DOCTYPE = f'<!DOCTYPE x [<!ENTITY e0 "ha">{LAUGHS}]>'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    import resource

    folder = tmp_path_factory.mktemp("capped")
    with servers.carrotpy(folder) as server:
        pages = int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[0])
        cap = pages * resource.getpagesize() + HEADROOM
        resource.prlimit(server.process.pid, resource.RLIMIT_AS, (cap, cap))
        server.http.timeout = SECONDS
        yield server
        assert members(server.http.post("/service/cluster", json={"documents": DOCUMENTS}).json()) == GROUPS
        assert "Traceback" not in server.log.read_text()


def request_with(**fields):
    return json.dumps(fields, separators=(",", ":")).encode()


REQUESTS = {
    "documents": (lambda: request_with(documents=[{"title": "a"}] * 20_001), "limits.request_documents"),
    "millions of documents": (lambda: b'{"documents":[' + b"{}," * 10**7 + b"{}]}", "the limit is"),
    "one document": (lambda: request_with(documents=["a " * MB]), "limits.document_characters"),
    "all the text": (lambda: request_with(documents=["a " * 500_000] * 9), "limits.request_characters"),
    "query": (lambda: request_with(parameters={"queryHint": "a" * 1001}), "limits.query_characters"),
    "nesting": (lambda: b'{"documents":' + b"[" * 10**5 + b"]" * 10**5 + b"}", "nested too deeply"),
    "entries": (lambda: request_with(parameters={"banned_labels": [1] * 10**6}), "the limit is 50,000"),
}

FILES = {
    "rows.csv": (lambda: b"title,snippet\n" + b"a,b\n" * 20_001, "limits.request_documents"),
    "millions.txt": (lambda: b"a\n" * 10**7, "the limit is"),
    "long.jsonl": (lambda: request_with(title="a " * MB), "limits.document_characters"),
    "much.txt.gz": (lambda: gzip.compress(b"owl " * 250_000 + b"\n") * 9, "limits.request_characters"),
    "deep.json": (lambda: b"[" * 10**5 + b"]" * 10**5, "nested too deeply"),
    "packed.txt.gz": (lambda: gzip.compress(b"a" * MB) * 2000, "limits.request_unpacked_bytes"),
    "packed.xlsx": (lambda: builders.zipped(builders.xlsx_members(" " * 260 * MB)), "unpacked_bytes"),
    "repeats.ods": (
        lambda: builders.zipped(
            builders.ods_members(builders.ods_row(builders.ods_cell("a" * 30_000, 10), 10**5))
        ),
        "unpacked_bytes",
    ),
    "entities.xml": (lambda: f"{DOCTYPE}<searchresult><query>&e10;</query></searchresult>".encode(), "entit"),
}


@pytest.mark.parametrize("name", REQUESTS)
def test_a_request_past_a_limit(server, name):
    build, named = REQUESTS[name]
    reply = server.http.post("/service/cluster", content=build())
    assert reply.status_code == 400
    assert named in reply.json()["message"]


@pytest.mark.parametrize("name", FILES)
def test_an_upload_past_a_limit(server, name):
    build, named = FILES[name]
    token = server.http.post(f"/api/uploads?name={name}", content=build()).json()["upload"]
    reply = server.http.get(f"/api/search?upload={token}")
    assert reply.status_code == 400
    assert named in reply.json()["message"].lower()


@pytest.mark.parametrize("path", ["/", "/api/search"])
@pytest.mark.parametrize(
    ("query", "named"),
    [
        ({"q": "a" * 1001}, "the limit is 1,000"),
        ({"q": "jaguar", "results": 20_001}, "the limit is 20,000"),
    ],
)
def test_a_search_past_a_limit(server, path, query, named):
    reply = server.http.get(path, params=query)
    assert reply.status_code == 400
    assert named in reply.text


@pytest.mark.parametrize("headers", [{}, {"Expect": "100-continue"}])
def test_a_large_body_is_refused_before_it_is_sent(server, headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=SECONDS)
    connection.request("POST", "/service/cluster", headers={"Content-Length": str(32 * MB + 1), **headers})
    with connection.getresponse() as reply:
        assert reply.status == 413
        assert "limits.body_bytes" in json.load(reply)["message"]


@pytest.mark.parametrize("chunked", [False, True])
def test_a_client_that_sends_all_of_a_large_body_still_gets_the_refusal(server, chunked):
    body = [b" " * MB] * 48
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.request.HTTPError) as refusal:
        opener.open(f"{server.url}/service/cluster", iter(body) if chunked else b"".join(body), SECONDS)
    assert refusal.value.status == 413
    assert b"limits.body_bytes" in refusal.value.read()


def test_input_at_the_limits_is_accepted(server):
    documents = [*(DOCUMENTS * 2000)[:19_999], {"title": "a " * (MB // 2)}]
    body = request_with(documents=documents, parameters={"queryHint": "a" * 1000}).ljust(32 * MB)
    assert server.http.post("/service/cluster", content=body).status_code == 200


def test_a_search_past_its_deadline(make_app, solr):
    solr.answer = lambda request: time.sleep(2)
    client = make_app(limits={"search_seconds": 0.2}, sources=solr.sources).test_client()
    reply = client.get("/api/search?q=energy")
    assert reply.status_code == 502
    assert "limits.search_seconds" in reply.json["message"]
