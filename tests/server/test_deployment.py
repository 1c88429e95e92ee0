"""Replicas around Redis or Valkey, and the examples in docs/deploy, with real servers."""

import json
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.sync_api import expect

from carrotpy.limits import MB
from carrotpy.sources.fixtures import Fixtures
from tests.page.harness import chromium
from tests.server import servers
from tests.server.examples import CSV, DOCUMENTS, GROUPS, members
from tests.server.test_api import store_of

SLIDER = {"algorithm": "stc", "merge_threshold": 0.4}


def test_replicas_share_uploads_and_searches(tmp_path, solr):
    client = pytest.importorskip("redis")
    with servers.redis(tmp_path) as redis:
        shared = {"sources": solr.sources, "environment": {"CARROTPY_REDIS_URL": redis.url}, "ready": False}
        with (
            servers.carrotpy(tmp_path / "one", **shared) as one,
            servers.carrotpy(tmp_path / "other", server={"cache_bytes": 0}, **shared) as other,
        ):
            token = one.http.post("/api/uploads?name=energy.csv", content=CSV).json()["upload"]
            assert members(other.http.get("/api/search", params={"upload": token, **SLIDER}).json()) == GROUPS
            page = other.http.get("/", params={"upload": token, **SLIDER}, headers={"HX-Request": "true"})
            assert "solar panels" in page.raise_for_status().text
            assert not list(tmp_path.glob("*/uploads"))

            search = {"q": "energy", **SLIDER}
            first = one.http.get("/api/search", params=search).json()
            assert other.http.get("/api/search", params=search).json() == first
            assert len(solr.requests) == 1

            # The second replica keeps nothing of its own, so this empties all its caches.
            with client.Redis.from_url(redis.url) as connection:
                assert not [
                    key for key in connection.scan_iter() if token.encode() in key or b"energy" in key
                ]
                connection.flushall()
            assert other.http.get("/api/search", params=search).json() == first
            assert len(solr.requests) == 2
            assert one.http.get("/api/search", params={"upload": token}).status_code == 410


def test_a_search_comes_back_from_redis_whole(tmp_path, make_app, monkeypatch):
    with servers.redis(tmp_path) as redis:
        one, other = (store_of(make_app(redis_url=redis.url)) for _ in range(2))
        search = one.search("samples", "zamek").search
        monkeypatch.delattr(Fixtures, "find")
        assert other.search("samples", "zamek").search == search


def test_without_redis_searches_go_on_and_uploads_say_why_not(tmp_path, make_app, caplog):
    with servers.redis(tmp_path) as redis:
        client = make_app(redis_url=redis.url.replace("//", "//:secret@")).test_client()
    assert client.get("/api/search?q=jaguar").json["clusters"]
    reply = client.post("/api/uploads", data=CSV)
    assert reply.status_code == 503
    assert "server.redis_url" in reply.json["message"]
    assert "secret" not in reply.text + caplog.text


@pytest.fixture(scope="module")
def gunicorn(tmp_path_factory):
    if sys.platform == "win32":
        pytest.skip("gunicorn needs POSIX")
    with servers.gunicorn(tmp_path_factory.mktemp("gunicorn")) as server:
        yield server
        server.http.close()
        server.process.terminate()
        assert server.process.wait(30) == 0
        assert not re.search("Traceback|ERROR", server.log.read_text())


@pytest.fixture(scope="module")
def proxy(tmp_path_factory, gunicorn):
    with servers.nginx(tmp_path_factory.mktemp("nginx"), gunicorn.url, "ada", "for-this-test") as server:
        server.http.auth = ("ada", "for-this-test")
        server.http.headers["Host"] = "demo.example.org"
        yield server


def test_any_gunicorn_worker_regroups_an_upload(gunicorn):
    token = gunicorn.http.post("/api/uploads?name=energy.csv", content=CSV).json()["upload"]

    def slide(_):
        return gunicorn.http.get(
            "/api/search", params={"upload": token, **SLIDER}, headers={"Connection": "close"}
        )

    with ThreadPoolExecutor(8) as pool:
        assert [members(reply.json()) for reply in pool.map(slide, range(40))] == [GROUPS] * 40
    assert gunicorn.log.read_text().count("Booting worker") == 2


def test_gunicorn_names_the_limit_on_a_chunked_body(gunicorn):
    reply = gunicorn.http.post("/service/cluster", content=iter([b" " * MB] * 32 + [b"{}"]))
    assert reply.status_code == 413
    assert "limits.body_bytes" in reply.json()["message"]


@pytest.mark.parametrize("auth", [None, ("ada", "wrong")])
def test_the_proxy_asks_for_a_password(proxy, auth):
    for path in ("/carrot/", "/carrot/service/list"):
        assert httpx.get(proxy.url + path, auth=auth, trust_env=False).status_code == 401


def test_the_page_and_all_that_it_loads_work_under_the_prefix(proxy):
    page = proxy.http.get("/carrot/?q=jaguar").raise_for_status().text
    assets = re.findall(r'<(?:script|link)[^>]* (?:src|href)="(/[^"]+)"', page)
    assert 'id="clusters"' in page
    assert assets
    assert {proxy.http.get(asset).status_code for asset in assets} == {200}


def test_a_browser_uploads_and_slides_through_the_proxy(proxy):
    with chromium() as browser:
        page = browser.new_page(http_credentials={"username": "ada", "password": "for-this-test"})
        problems = []
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.goto(f"{proxy.url}/carrot/upload")
        page.set_input_files(
            "input[type=file]", {"name": "energy.csv", "mimeType": "text/csv", "buffer": CSV}
        )
        expect(page.locator("#clusters")).to_contain_text("solar panels", timeout=60_000)
        page.wait_for_load_state()  # the groups show before the sliders' script has arrived
        with page.expect_response(lambda reply: "merge_threshold" in reply.url) as regrouped:
            page.locator("input[type=range][name=merge_threshold]").press("ArrowRight")
        assert regrouped.value.ok
        assert page.url.startswith(f"{proxy.url}/carrot/?")
        assert problems == []


def test_the_service_works_through_the_proxy(proxy):
    origin = {"Origin": "http://demo.example.org"}
    body = json.dumps({"documents": DOCUMENTS}).ljust(2 * MB)  # past nginx's own default limit
    assert members(proxy.http.post("/carrot/service/cluster", content=body, headers=origin).json()) == GROUPS
    assert "limits.body_bytes" in proxy.http.post("/carrot/service/cluster", content=b" " * 33 * MB).text
    assert proxy.http.get("/carrot/service/list", headers={"Host": "evil.example"}).status_code == 400


def test_the_container_files_commands_work_outside_a_container(gunicorn):
    lines = [line.split(maxsplit=1) for line in (servers.EXAMPLES / "Containerfile").read_text().splitlines()]
    steps = [(line[0], line[1]) for line in lines if len(line) == 2]
    copied = [path for name, rest in steps if name == "COPY" for path in shlex.split(rest)[:-1]]
    assert [path for path in copied if not (servers.ROOT / path).exists()] == []

    start = shlex.split(json.loads(dict(steps)["CMD"])[-1].partition("exec")[2])
    subprocess.run([sys.executable, *start[1:], "--print-config"], cwd=servers.EXAMPLES, check=True)
    probe = json.loads(dict(steps)["HEALTHCHECK"].partition("CMD")[2].replace("8080", str(gunicorn.port)))
    gunicorn.wait_until(lambda: subprocess.run([sys.executable, *probe[1:]]).returncode == 0)
