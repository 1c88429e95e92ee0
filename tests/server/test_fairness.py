"""What one client can do to the others, against real servers."""

import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import Event

import pytest

from benchmarks.serving import Call, connect, send
from tests.server import servers
from tests.server.examples import GROUPS, SOLR_REPLY, members

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses several addresses on loopback")

GREEDY = "127.0.0.2"


def status_of(port, path, client="127.0.0.1"):
    with connect(port, client) as connection:
        return send(connection, Call("", path))[0]


@contextmanager
def sent(port, requests):
    """The greedy client's connections, on each of which it has sent some bytes. It hangs up at the end."""
    with ExitStack() as held:
        for request in requests:
            connection = socket.create_connection(("127.0.0.1", port), source_address=(GREEDY, 0))
            held.enter_context(connection).sendall(request)
        yield


def test_idle_and_stalled_connections_lock_no_one_out(tmp_path):
    stalled = b"POST /service/cluster HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000\r\n\r\n{"
    few_files = [servers.program("prlimit"), "--nofile=512"]  # so that these are more than it can hold
    with servers.carrotpy(tmp_path, through=few_files) as server, connect(server.port) as earlier:
        assert send(earlier, Call("", "/healthz"))[0] == 200
        with sent(server.port, [b"", b"GET / HTTP/1.1\r\nHo", stalled] * 200):
            assert status_of(server.port, "/?q=jaguar") == status_of(server.port, "/healthz", GREEDY) == 200
            assert send(earlier, Call("", "/healthz"))[0] == 200
    assert "Traceback" not in server.log.read_text()


@pytest.mark.parametrize("start", [servers.carrotpy, servers.gunicorn])
def test_work_is_dropped_when_its_client_has_left(tmp_path, solr, start):
    release = Event()
    solr.answer = lambda request: release.wait(30) and SOLR_REPLY
    searches = [b"GET /api/search?q=gone%d HTTP/1.1\r\nHost: localhost\r\n\r\n" % n for n in range(16)]
    one_worker = {"WEB_CONCURRENCY": "1"}
    with (
        start(tmp_path, sources=solr.sources, environment=one_worker) as server,
        ThreadPoolExecutor() as pool,
    ):
        with sent(server.port, searches):
            server.wait_until(lambda: len(solr.requests) == 8)  # its share; the other eight wait
            time.sleep(0.2)
            assert status_of(server.port, "/api/search?q=refused", GREEDY) == 503
            other = pool.submit(server.http.get, "/api/search?q=energy")
            server.wait_until(lambda: len(solr.requests) == 9)
        assert status_of(server.port, "/healthz") == 200
        release.set()
        assert members(other.result().json()) == GROUPS
        assert status_of(server.port, "/api/search?q=last", GREEDY) == 200
    assert len(solr.requests) == 10


def test_a_lone_client_with_many_connections_is_never_refused(tmp_path):
    paths = [f"/api/search?q=jaguar&algorithm={name}" for name in ("lingo", "stc")] * 40
    with servers.carrotpy(tmp_path) as server, ThreadPoolExecutor(len(paths)) as pool:
        assert status_of(server.port, paths[0]) == 200
        assert set(pool.map(lambda path: status_of(server.port, path), paths)) == {200}
