"""The requests of one search: one deadline, a service's rate limit, retries and a bound on replies."""

import asyncio
import json
import math
import ssl
import sys
import threading
import time
from collections.abc import AsyncIterator, Callable, Container
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version
from typing import Any, NamedTuple
from urllib.parse import quote

import httpx

from carrotpy.config import Config
from carrotpy.errors import SourceError
from carrotpy.limits import MB

CONNECT_SECONDS = 3  # so that being offline is noticed quickly
RETRY_PAUSES = (0.25, 1.0)
POLL_SECONDS = 0.01
LONGEST_PAUSE = 600  # a mistaken Retry-After must not silence a source until the next restart


class Pace:
    """Spaces the requests to one service after a short burst, and bounds how many are open at once.

    Searches share one, each from its own thread and event loop.
    """

    def __init__(self, per_minute: float | None, burst: int = 1, at_once: int = sys.maxsize) -> None:
        self._connections = threading.Semaphore(at_once)
        self._interval = 60 / per_minute if per_minute else 0
        self._slack = (burst - 1) * self._interval
        self._due = 0.0  # when the next request would go if all had been spaced evenly
        self._lock = threading.Lock()

    def book(self, now: float, deadline: float) -> float:
        """When a request may go. A turn that would come after the deadline is not taken from others."""
        with self._lock:
            turn = max(now, self._due - self._slack)
            if turn < deadline:
                self._due = max(self._due, turn) + self._interval
            return turn

    def hold(self, until: float) -> None:
        with self._lock:
            self._due = max(self._due, until + self._slack)

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[None]:
        while not self._connections.acquire(blocking=False):
            await asyncio.sleep(POLL_SECONDS)
        try:
            yield
        finally:
            self._connections.release()


class Reply(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


class Session:
    """A SourceError from here gives only the reason; the source adds its own title."""

    def __init__(
        self,
        client: httpx.AsyncClient,
        config: Config,
        pace: Pace,
        complaint: Callable[[Reply], str],
        busy: Container[int],
    ) -> None:
        self._client = client
        self._limits = config.limits
        self._pace = pace
        self._complaint = complaint
        self._busy = busy
        self._deadline = time.monotonic() + config.limits.search_seconds

    @property
    def server_milliseconds(self) -> int:
        """How long a server may work, and still have what it found by then arrive in time."""
        return max(1, int((self._deadline - time.monotonic()) * 800))

    async def get(self, url: str, **options: Any) -> Reply:
        return await self._request("GET", url, options)

    async def post(self, url: str, **options: Any) -> Reply:
        return await self._request("POST", url, options)

    async def _request(self, method: str, url: str, options: dict[str, Any]) -> Reply:
        for pause in (*RETRY_PAUSES, math.inf):
            await self._take_turn()
            reply = await self._send(method, url, options)
            if reply.status == 200:
                return reply
            complaint = self._complaint(reply)
            if reply.status not in self._busy or "quota" in complaint.lower():
                break
            asked = reply.headers.get("retry-after", "")
            if asked.isdecimal():
                pause = max(pause, float(asked))
                self._pace.hold(time.monotonic() + min(float(asked), LONGEST_PAUSE))
            if time.monotonic() + pause >= self._deadline:
                break
            await asyncio.sleep(pause)
        status = f"{reply.status} {httpx.codes.get_reason_phrase(reply.status)}".strip()
        raise SourceError(f"it answered {status} ({complaint})." if complaint else f"it answered {status}.")

    async def _take_turn(self) -> None:
        now = time.monotonic()
        if now >= self._deadline:
            raise self._too_slow()
        # A turn in the last fifth of the time would be spent on an answer that comes too late.
        latest = now + (self._deadline - now) * 0.8
        turn = self._pace.book(now, latest)
        if turn >= latest:
            raise SourceError(f"its rate limit is used up; try again in {turn - now:.0f} s.")
        await asyncio.sleep(turn - now)

    async def _send(self, method: str, url: str, options: dict[str, Any]) -> Reply:
        # httpx times each read, which a server that drips bytes never trips; cancelling the task does.
        try:
            async with (
                asyncio.timeout(self._deadline - time.monotonic()),
                self._pace.connection(),
                self._client.stream(method, url, **options) as response,
            ):
                return Reply(response.status_code, response.headers, await self._read(response))
        except TimeoutError:
            raise self._too_slow() from None
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise SourceError("its certificate is not trusted.") from None
            raise SourceError("it cannot be reached; is the network or the service down?") from None
        except (httpx.HTTPError, httpx.InvalidURL, ssl.SSLError):  # their text may hold a header
            raise SourceError("its reply was broken or cut off.") from None

    async def _read(self, response: httpx.Response) -> bytes:
        # Under other encodings, or two at once, one chunk could unpack to any size before it is counted.
        if response.headers.get("content-encoding", "").lower() not in ("", "identity", "gzip", "deflate"):
            raise SourceError("its reply was packed in a way that was not asked for.")
        body = bytearray()
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > self._limits.body_bytes:
                raise SourceError(
                    f"its reply is over {self._limits.body_bytes / MB:.4g} MB (limits.body_bytes)."
                )
        return bytes(body)

    def _too_slow(self) -> SourceError:
        return SourceError(
            f"it did not answer within {self._limits.search_seconds:g} s (limits.search_seconds)."
        )


def new_client(contact: str) -> httpx.AsyncClient:
    """Redirects are not followed: they would carry the query and the key to an address nobody chose."""
    agent = _product() + (f" ({quote(contact, safe=' @:/?=&+,;#%<>')})" if contact else "")
    try:
        return httpx.AsyncClient(
            headers={"User-Agent": agent, "Accept-Encoding": "gzip"},
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
            verify=_certificates(),
            follow_redirects=False,
        )
    except ImportError:
        raise SourceError("a SOCKS proxy is set, which needs a package: pip install socksio.") from None
    except (httpx.InvalidURL, ValueError):  # their text may hold the proxy's password
        raise SourceError(
            "ALL_PROXY, HTTP_PROXY, HTTPS_PROXY or NO_PROXY cannot be read. Write a proxy as "
            "http://HOST:PORT, and an IPv6 address in NO_PROXY without brackets."
        ) from None
    except OSError:
        raise SourceError("the certificates in SSL_CERT_FILE or SSL_CERT_DIR cannot be read.") from None


@cache
def _product() -> str:
    return f"carrotpy/{version('carrotpy')}"


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()  # slower than a whole search on loopback
