"""From the event loop, where waiting costs nothing, to the app's threads, which are few.

A request gets a thread only when all of it has arrived, and one client never has all the threads.
"""

import asyncio
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from weakref import WeakValueDictionary

from a2wsgi import WSGIMiddleware
from flask import Flask

from carrotpy.limits import MB
from carrotpy.web.clients import HAS_LEFT, client_at
from carrotpy.web.settings import Settings

SMALL_BODY = 64 * 1024
SILENT_SECONDS = 60
"""How long a client may pause in the middle of a body."""
LINGER_SECONDS = 5

Message = dict[str, Any]


class Gateway:
    """The app as an ASGI application."""

    def __init__(self, app: Flask, settings: Settings, body_bytes: int) -> None:
        # With no bound on the queue of chunks, a client that reads slowly holds no thread.
        self._app: Any = WSGIMiddleware(app, workers=settings.threads, send_queue_size=0)  # type: ignore[arg-type]
        self._body_bytes = body_bytes
        # Behind a proxy, all connections come from one address.
        self._share = settings.threads if settings.proxies else settings.threads * 2 // 3
        self._shares: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    async def __call__(self, scope: Message, receive: Any, send: Any) -> None:
        client = client_at(scope["client"][0] if scope["client"] else "")
        share = self._shares.setdefault(client, asyncio.Semaphore(self._share))
        declared = int(dict(scope["headers"]).get(b"content-length", 0))
        wanted = self._body_bytes + 1 if declared <= self._body_bytes else 0  # the app refuses it unread
        with SpooledTemporaryFile(SMALL_BODY) as file, suppress(ConnectionError, TimeoutError):
            exchange = _Exchange(receive, send, file)
            await exchange.receive(min(wanted, SMALL_BODY))
            async with share:
                await exchange.receive(wanted)
                headers = _headers(scope, file.tell() if wanted else declared)
                await exchange.answer(self._app, scope | {"headers": headers})


class _Exchange:
    """One request, whose body is kept in a file until the app reads it, and its reply."""

    def __init__(self, receive: Any, send: Any, file: IO[bytes]) -> None:
        self._receive, self._send, self._file = receive, send, file
        self._is_whole = False

    async def receive(self, size: int) -> None:
        """Go on until the body ends, or has this size."""
        while not self._is_whole and self._file.tell() < size:
            self._file.write(await self._chunk())

    async def answer(self, app: Any, scope: Message) -> None:
        self._file.seek(0)
        if not self._is_whole:
            await app(scope | {HAS_LEFT: bool}, self._replay, self._send_refusal)
            return
        departure = asyncio.ensure_future(self._receive())  # after the body, the only message left
        try:
            await app(scope | {HAS_LEFT: departure.done}, self._replay, self._send)
        finally:
            departure.cancel()

    async def _chunk(self) -> bytes:
        async with asyncio.timeout(SILENT_SECONDS):
            message = await self._receive()
        if message["type"] == "http.disconnect":
            raise ConnectionError
        self._is_whole = not message["more_body"]
        return message["body"]

    async def _replay(self) -> Message:
        chunk = self._file.read(MB)
        return {"type": "http.request", "body": chunk, "more_body": bool(chunk)}

    async def _send_refusal(self, message: Message) -> None:
        """Before the end, discard what is still coming. Closing on unread data would reset the reply away."""
        if message["type"] == "http.response.body" and not message.get("more_body"):
            with suppress(ConnectionError, TimeoutError):
                async with asyncio.timeout(LINGER_SECONDS):
                    while not self._is_whole:
                        await self._chunk()
        await self._send(message)


def _headers(scope: Message, length: int) -> list[tuple[bytes, bytes]]:
    """With the body's length in place of chunks. In WSGI, X_Forwarded_For would pass for X-Forwarded-For."""
    dropped = (b"content-length", b"transfer-encoding")
    kept = [(name, value) for name, value in scope["headers"] if name not in dropped and b"_" not in name]
    return [*kept, (b"content-length", b"%d" % length)]
