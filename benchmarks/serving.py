"""A server of our own on loopback, and requests to it. Memory is read from /proc, so this needs Linux."""

import http.client
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import click

GUNICORN = Path(__file__).parents[1] / "docs/deploy/gunicorn.conf.py"


class Call(NamedTuple):
    kind: str
    path: str
    body: bytes | None = None
    from_htmx: bool = False


def send(connection: http.client.HTTPConnection, call: Call) -> tuple[int, bytes]:
    """The reply's status and body; status 0 if there was none."""
    headers = {"HX-Request": "true"} if call.from_htmx else {"Accept": "text/html"}
    try:
        connection.request("POST" if call.body else "GET", call.path, call.body, headers)
        reply = connection.getresponse()
        return reply.status, reply.read()
    except (OSError, http.client.HTTPException):
        connection.close()
        return 0, b""


def connect(port: int, client: str = "127.0.0.1") -> closing[http.client.HTTPConnection]:
    """From an address on loopback; the server takes each for another client."""
    return closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60, source_address=(client, 0)))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def server(workers: int = 0, cache_megabytes: int = 256) -> Iterator[tuple[int, int]]:
    """A ready server's port and process id."""
    port = free_port()
    if workers:
        command = ["gunicorn", f"--config={GUNICORN}", f"--workers={workers}", f"--bind=127.0.0.1:{port}"]
        command.append("--log-level=warning")
    else:
        command = ["carrotpy", "serve", f"--port={port}"]
    with tempfile.TemporaryDirectory() as folder:
        settings = Path(folder, "carrotpy.toml")
        settings.write_text(f"[server]\ncache_bytes = {cache_megabytes << 20}\nupload_folder = 'uploads'\n")
        environment = os.environ | {"CARROTPY_CONFIG": str(settings)}
        with subprocess.Popen(
            [sys.executable, "-m", *command], env=environment, stdout=subprocess.DEVNULL
        ) as run:
            try:
                while not _is_ready(port):
                    if run.poll() is not None:
                        raise click.ClickException("The server did not start.")
                    time.sleep(0.2)
                yield port, run.pid
            finally:
                run.terminate()


def _is_ready(port: int) -> bool:
    with connect(port) as connection:
        return send(connection, Call("", "/healthz"))[0] == 200


def megabytes(process: int, measure: str = "VmRSS") -> float:
    """The resident memory of a process and its children: now, or with VmHWM the peak of each."""
    kilobytes = 0
    for file in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError, KeyError):
            fields = dict(line.split(":", 1) for line in file.read_text().splitlines())
            if process in (int(fields["Pid"]), int(fields["PPid"])):
                kilobytes += int(fields[measure].split()[0])
    return kilobytes / 1024
