"""One client that takes all that it can from the load benchmark's server, in several ways at once."""

import gzip
import json
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from itertools import count
from urllib.parse import urlencode

import numpy as np

from benchmarks.serving import Call, connect, send
from carrotpy.limits import DEFAULT_LIMITS, MB

ADDRESS = "127.0.0.2"
IDLE_CONNECTIONS = 500
MAPS_AT_ONCE = 50
CHEAP_CONNECTIONS = 100

Statuses = Iterator[int | str]


def texts(documents: int, characters: int) -> list[str]:
    """Made-up words by Zipf's law, from a vocabulary as large as a real one."""
    rng = np.random.default_rng(0)
    letters = rng.integers(ord("a"), ord("z") + 1, (200_000, 9), np.uint8)
    words = np.array([row[: 3 + n % 7].tobytes().decode() for n, row in enumerate(letters)], object)
    shares = 1 / np.arange(1, len(words) + 1)
    drawn = rng.choice(words, (documents, characters // documents // 4), p=shares / shares.sum())
    return [" ".join(row)[: characters // documents] for row in drawn]


@cache
def prepare() -> dict[str, bytes]:
    largest = texts(DEFAULT_LIMITS.request_documents, DEFAULT_LIMITS.request_characters)
    return {
        "largest": json.dumps({"documents": largest}).encode(),
        "largest.txt": "\n".join(largest).encode(),
        "medium.txt": "\n".join(texts(2_000, 500_000)).encode(),
        "packed.txt.gz": gzip.compress(b"a few words " * (MB // 12) + b"\n") * 250,
    }


def _call(port: int, path: str, body: bytes | None = None) -> tuple[int, bytes]:
    with connect(port, ADDRESS) as connection:
        return send(connection, Call("", path, body))


def _upload(port: int, name: str) -> str:
    return json.loads(_call(port, f"/api/uploads?name={name}", prepare()[name])[1])["upload"]


def idle(port: int) -> Statuses:
    """Hold connections open, and send nothing."""
    with ExitStack() as held:
        for _ in range(IDLE_CONNECTIONS):
            held.enter_context(connect(port, ADDRESS)).connect()
        while True:
            time.sleep(1)
            yield "second held"


def maps(port: int) -> Statuses:
    """Ask for many slow maps at once, and hang up."""
    token = _upload(port, "medium.txt")
    for volley in count():
        with ExitStack() as held:
            for n in range(MAPS_AT_ONCE):
                asked = {"upload": token, "algorithm": "lingo", "groups": 1000 - n, "panel": "map"}
                path = f"/?{urlencode(asked | {'min_group_size': 2 + volley})}"
                held.enter_context(connect(port, ADDRESS)).request("GET", path)
            time.sleep(1)
        time.sleep(2)
        yield from ["hung up"] * MAPS_AT_ONCE


def largest(port: int) -> Statuses:
    """Send the largest request that is allowed, and group the largest upload, again and again."""
    token = _upload(port, "largest.txt")
    for n in count():
        for path, body in ("/service/cluster", prepare()["largest"]), (f"/?upload={token}&q=q{n}", None):
            yield _call(port, path, body)[0]
            time.sleep(0.2)


def packed(port: int) -> Statuses:
    """Open a small file that unpacks to a huge one."""
    token = _upload(port, "packed.txt.gz")
    while True:
        yield _call(port, f"/api/search?upload={token}")[0]
        time.sleep(0.5)


def uploads(port: int) -> Statuses:
    """Upload the largest files, until the room is full."""
    time.sleep(5)  # the other habits upload first
    while True:
        yield _call(port, "/api/uploads", b"x" * DEFAULT_LIMITS.body_bytes)[0]
        time.sleep(0.2)


def cheap(port: int) -> Statuses:
    """Keep many connections busy with slider moves."""
    with ExitStack() as held:
        connections = [held.enter_context(connect(port, ADDRESS)) for _ in range(CHEAP_CONNECTIONS)]
        while True:
            for n, connection in enumerate(connections):
                connection.request("GET", f"/?q=jaguar&merge_threshold={n / CHEAP_CONNECTIONS}")
            for connection in connections:
                reply = connection.getresponse()
                reply.read()
                yield reply.status


HABITS: dict[str, Callable[[int], Statuses]] = {
    habit.__name__: habit for habit in (idle, maps, largest, packed, uploads, cheap)
}


def run(port: int, seconds: float, habits: Sequence[str]) -> dict[str, Counter[int | str]]:
    """What each habit got for its requests."""
    until = time.monotonic() + seconds

    def indulge(habit: str) -> Counter[int | str]:
        statuses: Counter[int | str] = Counter()
        for status in HABITS[habit](port):
            statuses[status] += 1
            if time.monotonic() > until:
                break
        return statuses

    with ThreadPoolExecutor(len(habits)) as pool:
        return dict(zip(habits, pool.map(indulge, habits), strict=True))
