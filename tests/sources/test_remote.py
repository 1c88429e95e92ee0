"""What all remote sources share: deadlines, paging, retries, pacing and keys."""

import asyncio
import gzip
import logging
import os
import socket
import threading
import time
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carrotpy.config import Config
from carrotpy.errors import InputError, LimitError, SourceError
from carrotpy.sources.http import Pace
from carrotpy.sources.registry import open_source
from tests.server.programs import free_port
from tests.sources.standin import Answer, source

KINDS = ["mediawiki", "pubmed", "searxng", "brave", "opensearch", "elasticsearch", "solr"]
KEY = "s3cret-Key"
HURRIED = {"limits": {"search_seconds": 0.3}}


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", KEY)


def results(numbers):
    return {"results": [{"title": f"Result {n}", "url": f"https://example.org/{n}"} for n in numbers]}


def paged(request):
    start = (int(request.values["pageno"]) - 1) * 10
    return results(range(start, start + 10))


def titles(search):
    return [int(document.title.split()[1]) for document in search.documents]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Answer(b"<html><h1>Bad gateway</h1>", 502), "502 Bad Gateway"),
        (Answer(b"Unauthorized", 401), "401 Unauthorized"),
        (Answer(b"<html>Sign in to the hotel's network</html>"), "check the address"),
        (Answer(b""), "check the address"),
        (Answer({}), "check the address"),
        (Answer([1]), "check the address"),
        (Answer(b"[" * 100_000), "check the address"),
        (Answer(b"{", headers={"Content-Length": 99}), "broken"),
        (Answer(b"not gzip", headers={"Content-Encoding": "gzip"}), "broken"),
    ],
)
def test_a_bad_reply_is_a_failure_with_a_reason(stand_in, kind, answer, message):
    failing = source(type=kind, url=stand_in(answer).url, title="Far away", requests_per_minute=1e6)
    with pytest.raises(SourceError, match=f"^The search of Far away failed: .*{message}") as caught:
        failing.search("owls")
    assert "<" not in str(caught.value)
    assert "127.0.0.1" not in str(caught.value)


@pytest.mark.parametrize("name", ["wikipedia-en", "wikipedia-pl", "pubmed"])
def test_offline_a_built_in_source_says_so(name):
    config = Config(sources={name: {"url": f"http://127.0.0.1:{free_port()}"}})
    with pytest.raises(SourceError, match=r"(Wikipedia|PubMed).* cannot be reached"):
        open_source(config, name).search("owls")


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("all_proxy", "socks5://127.0.0.1:{port}", "socksio|cannot be reached"),
        ("http_proxy", "gopher://ann:s3cret@127.0.0.1:{port}", "HTTP_PROXY"),
        ("no_proxy", "localhost,[::1]", "NO_PROXY|cannot be reached"),
    ],
)
def test_an_unusable_proxy_setting_is_a_sources_error(monkeypatch, variable, value, message):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    port = free_port()
    monkeypatch.setenv(variable, value.format(port=port))
    with pytest.raises(SourceError, match=f"^The search of test failed: .*({message})") as caught:
        source(type="searxng", url=f"http://127.0.0.1:{port}").search("owls")
    assert "s3cret" not in str(caught.value)


def test_a_server_that_never_answers_meets_the_deadline():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(SourceError, match=r"within 0.3 s \(limits.search_seconds\)"):
            source(HURRIED, type="searxng", url=url).search("owls")


@pytest.mark.parametrize("opening", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_server_that_drips_bytes_is_hung_up_on(stand_in, opening):
    hung_up = threading.Event()

    def drip(_):
        try:
            yield opening
            for _ in range(1000):
                time.sleep(0.02)
                yield b"x"
        except GeneratorExit:
            hung_up.set()

    with pytest.raises(SourceError, match="search_seconds"):
        source(HURRIED, type="searxng", url=stand_in(drip).url).search("owls")
    assert hung_up.wait(10)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Answer(b" " * 200_000), "body_bytes"),
        (Answer(gzip.compress(b" " * 5_000_000), headers={"Content-Encoding": "gzip"}), "body_bytes"),
        (Answer(gzip.compress(gzip.compress(b"{}")), headers={"Content-Encoding": "gzip, gzip"}), "packed"),
        (Answer({"results": [{"title": "x" * 2_000}]}), "document_characters"),
    ],
)
def test_replies_are_bounded(stand_in, answer, message):
    limits = {"limits": {"body_bytes": 100_000, "document_characters": 1_000}}
    with pytest.raises(SourceError, match=message):
        source(limits, type="searxng", url=stand_in(answer).url).search("owls")


def test_a_bad_query_is_refused_before_anything_is_sent(stand_in):
    server = stand_in(paged)
    web = source(type="searxng", url=server.url)
    with pytest.raises(LimitError, match="query_characters"):
        web.search("x" * 1001)
    with pytest.raises(InputError, match="empty"):
        web.search(" \n\0")
    with pytest.raises(InputError, match="at least 1"):
        web.search("owls", 0)
    assert not server.requests


def test_a_query_stays_one_value(stand_in):
    server = stand_in(results([]))
    source(type="searxng", url=server.url).search("żółw&format=html\r\nX: #1 \ud800")
    assert server.requests[0].values == {"q": "żółw&format=html X: #1", "pageno": "1", "format": "json"}


def test_pages_are_fetched_side_by_side_and_kept_in_order(stand_in):
    together = threading.Barrier(4, timeout=10)

    def answer(request):
        if (page := int(request.values["pageno"])) > 1:
            together.wait()
            time.sleep(0.02 * (5 - page))
        return paged(request)

    server = stand_in(answer)
    search = source(type="searxng", url=server.url).search("owls", 45)
    assert (titles(search), search.problems, len(server.requests)) == (list(range(45)), [], 5)


def test_repeats_are_dropped_and_made_up_for(stand_in):
    server = stand_in(lambda request: results(range(start := int(request.values["pageno"]) * 5, start + 10)))
    assert titles(source(type="searxng", url=server.url).search("owls", 40)) == list(range(5, 45))


def test_paging_stops_when_pages_add_nothing(stand_in):
    server = stand_in(results(range(10)))
    assert titles(source(type="searxng", url=server.url).search("owls")) == list(range(10))
    assert len(server.requests) <= 6


def test_a_failed_page_leaves_some_results(stand_in):
    server = stand_in(
        lambda request: Answer(status=500) if request.values["pageno"] == "2" else paged(request)
    )
    search = source(type="searxng", url=server.url).search("owls", 30)
    assert titles(search) == [*range(10), *range(20, 40)]
    assert search.problems == ["Some results of test are missing: it answered 500 Internal Server Error."]


def test_the_deadline_keeps_the_pages_that_came(stand_in):
    server = stand_in(lambda request: paged(request) if request.values["pageno"] == "1" else time.sleep(3))
    search = source({"limits": {"search_seconds": 1}}, type="searxng", url=server.url).search("owls")
    assert titles(search) == list(range(10))
    assert len(search.problems) == 1


def test_a_busy_service_is_tried_again_when_it_says(stand_in):
    answers = [Answer(status=503), Answer(status=429, headers={"Retry-After": 1}), results([1])]
    server = stand_in(lambda _: answers.pop(0))
    assert titles(source(type="searxng", url=server.url).search("owls", 1)) == [1]
    assert server.requests[2].time - server.requests[1].time >= 1


def test_a_long_retry_after_holds_later_searches_back(stand_in):
    server = stand_in(Answer(status=429, headers={"Retry-After": 120}))
    web = source(type="searxng", url=server.url)
    with pytest.raises(SourceError, match="429"):
        web.search("owls")
    with pytest.raises(SourceError, match=r"try again in 1\d\d s"):
        web.search("foxes")
    assert len(server.requests) == 1


def test_searches_share_the_rate_limit(stand_in):
    server = stand_in(paged)
    start = time.monotonic()
    for _ in range(2):
        source(type="searxng", url=server.url, requests_per_minute=1200).search("owls", 30)
    assert [request.time - start >= 0.05 * n for n, request in enumerate(server.requests)] == [True] * 6


@given(st.lists(st.floats(0, 30), max_size=60))
def test_no_minute_has_more_requests_than_the_rate_and_burst_allow(pauses):
    pace, now, turns = Pace(7, burst=3), 0.0, []
    for pause in pauses:
        now += pause
        if (turn := pace.book(now, now + 12)) < now + 12:
            turns.append(turn)
    assert all(earlier <= later for earlier, later in pairwise(turns))
    assert all(later - earlier > 60 for earlier, later in zip(turns, turns[10:], strict=False))


def test_a_redirect_is_not_followed(stand_in):
    elsewhere = stand_in({})
    server = stand_in(Answer(status=307, headers={"Location": elsewhere.url}))
    with pytest.raises(SourceError, match="307"):
        source(type="brave", url=server.url).search("owls")
    assert not elsewhere.requests


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({"type": "pubmed", "key_env": "BRAVE_API_KEY"}, f"API key {KEY} is invalid"),
        ({"type": "brave"}, {"code": "SUBSCRIPTION_TOKEN_INVALID", "detail": KEY}),
        ({"type": "elasticsearch", "key_env": "BRAVE_API_KEY"}, f"bad {KEY}"),
        ({"type": "solr", "user": "ann", "password_env": "BRAVE_API_KEY"}, {"msg": f"bad {KEY}"}),
    ],
)
def test_keys_are_in_no_error_log_or_address(stand_in, caplog, settings, error):
    caplog.set_level(logging.INFO)
    server = stand_in(Answer({"error": error}, 400))
    keyed = source(url=server.url, **settings)
    with pytest.raises(SourceError, match=r"\*\*\*") as caught:
        keyed.search("owls")
    assert KEY not in f"{caught.value!r} {caplog.text} {keyed!r} {server.requests[0].address}"


@pytest.mark.parametrize(("key", "message"), [("", "is not set"), ("a\nb", "not a key"), ("ż", "not a key")])
def test_a_missing_or_mangled_key_is_named(stand_in, monkeypatch, key, message):
    monkeypatch.setenv("BRAVE_API_KEY", key)
    server = stand_in({})
    with pytest.raises(SourceError, match=f"BRAVE_API_KEY.*{message}"):
        source(type="brave", url=server.url).search("owls")
    assert not server.requests


def test_a_search_works_inside_an_event_loop(stand_in):
    async def notebook():
        return source(type="searxng", url=stand_in(paged).url).search("owls", 3)

    assert titles(asyncio.run(notebook())) == [0, 1, 2]
