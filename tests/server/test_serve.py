"""`carrotpy serve` as a process."""

import os
import shutil
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from click.testing import CliRunner

from benchmarks import load
from carrotpy import paths
from carrotpy.cli import main
from carrotpy.web import health
from tests.server import servers
from tests.server.examples import CSV, DOCUMENTS, GROUPS, SOLR_REPLY, members


def test_healthz_is_ready_only_once_the_kernels_are(client, monkeypatch):
    compiled = Event()
    monkeypatch.setattr(health, "warm_up", health.WarmUp())
    monkeypatch.setattr("carrotpy.pipeline.warm_up", lambda *_: compiled.wait())
    assert [client.get("/healthz").status_code for _ in range(2)] == [503, 503]
    compiled.set()
    while health.warm_up.status == "starting":
        time.sleep(0.01)
    assert client.get("/healthz").status_code == 200


def test_a_port_in_use_gets_a_plain_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(main, ["serve", "--port", str(taken.getsockname()[1])])
    assert result.exit_code == 1
    assert "Try another --port" in result.output


def test_flags_add_sources_that_come_first(tmp_path, solr):
    (tmp_path / "energy.csv").write_bytes(CSV)
    with servers.carrotpy(tmp_path, "--fixtures=energy.csv", sources=solr.sources) as server:
        names = [source["name"] for source in server.http.get("/api/sources").json()["sources"]]
        assert names == ["fixtures", "solr", "samples"]
        assert members(server.http.get("/api/search?q=energy").json()) == GROUPS
        assert server.log.read_text().startswith(f"carrotpy is at {server.url}/")
    assert solr.requests == []


def test_clients_at_once_get_the_answers_that_they_get_alone(tmp_path):
    with (
        servers.carrotpy(tmp_path, server={"cache_bytes": 4_000_000}) as server,
        ThreadPoolExecutor(16) as pool,
    ):
        samples, until = load.fetch_samples(server.port), time.monotonic() + 1
        runs = pool.map(lambda number: load.run_client(number, server.port, samples, until), range(16))
        outcomes = [outcome for run in runs for outcome in run]
        assert {outcome.status for outcome in outcomes} == {200}
        assert load.replay(outcomes, server.port, samples) == []


@servers.posix_only
def test_sigterm_lets_a_request_finish(tmp_path, solr):
    release = Event()
    solr.answer = lambda request: release.wait(10) and SOLR_REPLY
    with servers.carrotpy(tmp_path, sources=solr.sources) as server, ThreadPoolExecutor() as pool:
        slow = pool.submit(server.http.get, "/api/search?q=energy")
        server.wait_until(lambda: solr.requests)
        assert server.http.get("/api/search?q=jaguar&source=samples").status_code == 200
        server.process.terminate()
        server.wait_until(lambda: not server.is_listening())
        release.set()
        assert members(slow.result().json()) == GROUPS
        assert server.process.wait(10) == 0
    assert "Traceback" not in server.log.read_text()


@servers.posix_only
def test_it_answers_while_compiling_and_can_be_stopped_then(tmp_path):
    empty_cache = {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
    with servers.carrotpy(tmp_path, ready=False, environment=empty_cache) as server:
        assert server.http.get("/healthz").status_code == 503
        assert server.http.get("/service/list").status_code == 200
        server.process.terminate()
        assert server.process.wait(10) == 0
    assert "Traceback" not in server.log.read_text()


@pytest.fixture
def read_only_install(tmp_path):
    """A folder laid out as pip installs the package, with whatever kernels the checkout has compiled."""
    site = tmp_path / "site"
    shutil.copytree(servers.ROOT / "carrotpy", site / "carrotpy")
    for folder in (paths.DICTIONARIES, paths.STATIC, paths.TEMPLATES):
        shutil.copytree(folder, site / "carrotpy" / folder.name)
    (site / "carrotpy/static/installed.txt").write_text("the copy")
    folders = [site, *(path for path in site.rglob("*") if path.is_dir())]
    for folder in folders:
        folder.chmod(0o555)
    yield site
    for folder in folders:
        folder.chmod(0o755)


@servers.posix_only
def test_it_runs_from_a_read_only_install_with_no_home(tmp_path, read_only_install):
    # Root writes wherever it likes, unless it gives that power up.
    powerless = (
        [servers.program("setpriv"), "--bounding-set=-all", "--inh-caps=-all"] if os.getuid() == 0 else []
    )
    site = str(read_only_install)
    environment = {"PYTHONPATH": site, "HOME": site, "XDG_CACHE_HOME": site, "TMPDIR": str(tmp_path)}
    before = {path: path.stat().st_mtime_ns for path in read_only_install.rglob("*")}
    with servers.carrotpy(tmp_path, through=powerless, environment=environment) as server:
        assert members(server.http.post("/service/cluster", json={"documents": DOCUMENTS}).json()) == GROUPS
        assert 'id="clusters"' in server.http.get("/?q=zamek").text
        assert server.http.get("/static/installed.txt").text == "the copy"
    assert {path: path.stat().st_mtime_ns for path in read_only_install.rglob("*")} == before
