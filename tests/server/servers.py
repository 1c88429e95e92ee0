"""Real servers on loopback, each running for the length of a `with` block."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from tests.server.examples import OFFLINE
from tests.server.programs import free_port, program

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "docs/deploy"
PATIENCE = 300  # the first server in a checkout compiles the kernels

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


class Server:
    def __init__(self, process, port, log):
        self.process, self.port, self.log = process, port, log
        self.url = f"http://127.0.0.1:{port}"
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if self.process.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"{self.process.args} did not start:\n{self.log.read_text()[-3000:]}")
            time.sleep(0.05)

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def is_ready(self):
        status = self.http.get("/healthz").json()["status"]
        assert status != "failed", self.log.read_text()
        return status == "ok"


@contextmanager
def running(command, port, folder, environment=None):
    log = folder / f"{port}.log"
    environment = os.environ | {"CARROTPY_REDIS_URL": ""} | (environment or {})
    with log.open("wb") as output:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output)
    server = Server(process, port, log)
    try:
        server.wait_until(server.is_listening)
        yield server
    finally:
        server.http.close()
        process.terminate()
        try:
            process.wait(30)
        finally:
            process.kill()


def write_settings(folder, server=None, sources=None, start=""):
    """A settings file with no public source. JSON's strings, numbers and lists are TOML's too."""
    tables = {f"sources.{name}": table for name, table in (OFFLINE | (sources or {})).items()}
    if not start:
        tables["server"] = {"upload_folder": "uploads", **(server or {})}
    lines = [start]
    for name, table in tables.items():
        lines += [f"[{name}]", *(f"{key} = {json.dumps(value)}" for key, value in table.items())]
    folder.mkdir(exist_ok=True)
    path = folder / "carrotpy.toml"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@contextmanager
def carrotpy(folder, *flags, server=None, sources=None, ready=True, through=(), environment=None):
    """`carrotpy serve`, started `through` another command if one is given."""
    port = free_port()
    settings = write_settings(folder, server, sources)
    command = [*through, sys.executable, "-m", "carrotpy", "serve", f"--port={port}", f"--config={settings}"]
    with running([*command, *flags], port, folder, environment) as started:
        if ready:
            started.wait_until(started.is_ready)
        yield started


@contextmanager
def redis(folder, *flags):
    port = free_port()
    command = [program("valkey-server", "redis-server"), "--bind", "127.0.0.1", "--port", str(port)]
    with running([*command, "--save", "", *flags], port, folder) as started:
        started.url = f"redis://127.0.0.1:{port}/0"
        yield started


@contextmanager
def gunicorn(folder, sources=None, environment=None):
    """The documented gunicorn and carrotpy settings, on a free port and without the public sources."""
    pytest.importorskip("gunicorn")
    port = free_port()
    settings = write_settings(folder, sources=sources, start=(EXAMPLES / "carrotpy.toml").read_text())
    command = [sys.executable, "-m", "gunicorn", f"--config={EXAMPLES / 'gunicorn.conf.py'}"]
    usual = {"CARROTPY_CONFIG": str(settings), "WEB_CONCURRENCY": "2", "TMPDIR": str(folder)}
    environment = usual | (environment or {})
    with running([*command, f"--bind=127.0.0.1:{port}"], port, folder, environment) as started:
        started.wait_until(started.is_ready)
        yield started


@contextmanager
def nginx(folder, upstream, user, password):
    """The documented location block, with only the upstream's port changed."""
    port = free_port()
    location = (EXAMPLES / "nginx.conf").read_text().replace("http://127.0.0.1:8080", upstream)
    temporary = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "carrotpy.htpasswd").write_text(f"{user}:{{PLAIN}}{password}\n")
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}\n"
        f"http {{ access_log access.log; {temporary} server {{ listen 127.0.0.1:{port};\n{location}\n}} }}"
    )
    with running(
        [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port, folder
    ) as started:
        yield started
