"""The app on uvicorn, which runs on every platform and spends no thread on a connection."""

import asyncio
import os
import signal
import socket
import sys
from collections import defaultdict
from contextlib import suppress
from typing import Any, NoReturn

import uvicorn
from flask import Flask
from uvicorn.protocols.http.h11_impl import H11Protocol

from carrotpy.limits import Limits
from carrotpy.web.clients import client_at
from carrotpy.web.gateway import Gateway
from carrotpy.web.health import warm_up
from carrotpy.web.process import tune_for_threads
from carrotpy.web.settings import Settings

GRACE_SECONDS = 20
KEEP_ALIVE_SECONDS = 120
MAX_CONNECTIONS = 2_000
FILES_PER_CONNECTION = 4
"""Its socket, its body, and room for those that are accepted before the oldest are closed."""


def serve(app: Flask, listener: socket.socket, settings: Settings, limits: Limits) -> NoReturn:
    """Answer requests until SIGTERM or Ctrl+C, and then finish those in hand."""
    connections = _open_files(FILES_PER_CONNECTION * MAX_CONNECTIONS) // FILES_PER_CONNECTION
    config = uvicorn.Config(
        Gateway(app, settings, limits.body_bytes),
        http=_protocol(connections),
        ws="none",
        lifespan="off",
        backlog=connections // 2,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=GRACE_SECONDS,
        h11_max_incomplete_event_size=32 * 1024,
        proxy_headers=False,  # the app reads them, and only when server.proxies is set
        server_header=False,
        access_log=False,  # an upload's address is its password
        log_config=None,
    )
    for number in (signal.SIGTERM, signal.SIGINT):  # uvicorn raises them again when it has finished
        signal.signal(number, lambda *_: _exit_now())
    tune_for_threads()
    warm_up.start()
    uvicorn.Server(config).run([listener])
    _exit_now()


def _exit_now() -> NoReturn:
    """An ordinary exit would tear the compiler down under a thread that is still using it."""
    sys.stdout.flush()
    os._exit(0)


def _open_files(wanted: int) -> int:
    """Ask the system to allow this many open files, and return how many of them it does."""
    if sys.platform == "win32":
        return wanted
    import resource

    allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= allowed < wanted:
        wanted = min(wanted, ceiling) if ceiling >= 0 else wanted
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))
    return wanted


def _protocol(most: int) -> type[asyncio.Protocol]:
    """Past `most` connections, a new one takes the place of the oldest of the client that has most."""
    by_client: defaultdict[str, list[asyncio.Transport]] = defaultdict(list)

    class Protocol(H11Protocol):
        def connection_made(self, transport: Any) -> None:
            super().connection_made(transport)
            # asyncio does this only for sockets of its own. Without it, each reply waits 40 ms for an ACK.
            with suppress(OSError):
                transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if sum(map(len, by_client.values())) >= most:
                max(by_client.values(), key=len).pop(0).abort()
            self._held = client_at((transport.get_extra_info("peername") or [""])[0]), transport
            by_client[self._held[0]].append(transport)

        def connection_lost(self, exc: Exception | None) -> None:
            super().connection_lost(exc)
            client, transport = self._held
            with suppress(ValueError):  # it has made room for another
                by_client[client].remove(transport)
            if not by_client[client]:
                del by_client[client]

    return Protocol
