"""Load on a server of our own, on loopback: python -m benchmarks.load [--part greedy] [--seconds 60]

mixed: clients mix searches, slider moves and service calls on the bundled samples, with seeded random
parameters. It passes if no request fails, if a fresh server gives the same replies when asked one at a
time, and if memory levels off: its peak in the last third is within 10% of its peak in the middle third.

greedy: visitors drag sliders while one client does all that benchmarks/greedy.py lists, to a server with the
default settings. It passes if none of their requests fails, if their sliders take under 200 ms at the 95th
percentile, if /healthz always answers within a second, and if memory stays under 1.5 GB.
"""

import json
import random
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from hashlib import sha256
from http.client import HTTPConnection
from multiprocessing import get_context
from typing import Any, NamedTuple
from urllib.parse import urlencode

import click
import numpy as np

from benchmarks import greedy
from benchmarks.serving import Call, connect, megabytes, send, server
from benchmarks.tables import heading, row, section

ALGORITHMS = {"Context": 4, "STC": 4, "Lingo": 1, "Bisecting K-Means": 1}  # with their weights
MOVES_IN_A_DRAG = 8
GROWTH = 1.1
VISITORS = 4
PAUSE_SECONDS = 0.1  # between a visitor's moves
MAX_SLIDER_SECONDS = 0.2
MAX_HEALTH_SECONDS = 1
MAX_MEGABYTES = 1_500

Samples = dict[str, list[dict[str, str]]]


class Outcome(NamedTuple):
    seed: str
    """Gives the visit again, so that its bodies need not be kept."""
    step: int
    kind: str
    status: int
    digest: bytes
    seconds: float


def visit(seed: str, samples: Samples) -> list[Call]:
    """One user's search and slider drag, or one program's call."""
    draw = random.Random(seed)
    query = draw.choice(sorted(samples))
    size = draw.randint(len(samples[query]) // 2, len(samples[query]))
    if draw.random() < 0.5:
        (algorithm,) = draw.choices(list(ALGORITHMS), list(ALGORITHMS.values()))
        documents = draw.sample(samples[query], size)
        body = {"algorithm": algorithm, "parameters": {"queryHint": query}, "documents": documents}
        return [Call("service call", "/service/cluster", json.dumps(body).encode())]
    search = urlencode({"q": query, "results": size, "algorithm": draw.choice(["context", "stc"])})
    moves = (f"/?{search}&merge_threshold={draw.randint(5, 95) / 100}" for _ in range(MOVES_IN_A_DRAG))
    return [Call("search", f"/?{search}"), *(Call("slider move", path, from_htmx=True) for path in moves)]


def run_client(number: int, port: int, samples: Samples, until: float, pause: float = 0) -> list[Outcome]:
    outcomes: list[Outcome] = []
    with connect(port, f"127.0.1.{number + 1}") as connection:
        while time.monotonic() < until:
            seed = f"{number}/{len(outcomes)}"
            for step, call in enumerate(visit(seed, samples)):
                outcomes.append(_timed(connection, call, seed, step))
                time.sleep(pause)
    return outcomes


def run_monitor(port: int, until: float) -> list[Outcome]:
    """Ask for /healthz on a new connection each time, and at the end see that there is room for an upload."""
    outcomes = []
    while time.monotonic() < until:
        with connect(port) as connection:
            outcomes.append(_timed(connection, Call("health check", "/healthz")))
        time.sleep(PAUSE_SECONDS)
    with connect(port) as connection:
        return [*outcomes, _timed(connection, Call("upload", "/api/uploads", b"text\n" * 100_000))]


def _timed(connection: HTTPConnection, call: Call, seed: str = "", step: int = 0) -> Outcome:
    started = time.perf_counter()
    status, body = send(connection, call)
    return Outcome(seed, step, call.kind, status, sha256(body).digest(), time.perf_counter() - started)


def replay(outcomes: list[Outcome], port: int, samples: Samples) -> list[Outcome]:
    """The outcomes whose reply is another when the request is sent alone."""
    with connect(port) as connection:
        return [
            outcome
            for outcome in outcomes
            if sha256(send(connection, visit(outcome.seed, samples)[outcome.step])[1]).digest()
            != outcome.digest
        ]


def fetch_samples(port: int) -> Samples:
    def get(path: str) -> Any:
        with connect(port) as connection:
            return json.loads(send(connection, Call("", path))[1])

    return {
        query: [
            {"title": document["title"], "snippet": document["snippet"]}
            for document in get(f"/api/search?{urlencode({'q': query})}")["documents"]
        ]
        for query in get("/api/sources")["sources"][0]["queries"]
    }


def print_times(outcomes: list[Outcome]) -> None:
    heading("Request", "Count", "Median ms", "95th percentile", "Slowest")
    for kind in sorted({outcome.kind for outcome in outcomes}):
        times = [1000 * outcome.seconds for outcome in outcomes if outcome.kind == kind]
        row(kind, len(times), *np.percentile(times, [50, 95, 100]))


def mixed(seconds: int, clients: int, workers: int, replays: int) -> bool:
    cache_megabytes = 32  # small, so that the cache fills
    with server(workers, cache_megabytes) as (port, process), ThreadPoolExecutor(clients) as pool:
        samples = fetch_samples(port)
        until = time.monotonic() + seconds
        runs = [pool.submit(run_client, number, port, samples, until) for number in range(clients)]
        memory = []
        while time.monotonic() < until:
            memory.append(megabytes(process))
            time.sleep(0.5)
        outcomes = [outcome for run in runs for outcome in run.result()]
    chosen = random.Random(0).sample(outcomes, min(replays, len(outcomes)))
    with server(0, cache_megabytes) as (port, _):
        different = replay(chosen, port, samples)

    failed = [outcome for outcome in outcomes if outcome.status != 200]
    first, middle, last = (third.max() for third in np.array_split(memory, 3))
    print_times(outcomes)
    print(f"\n{len(outcomes):,} requests from {clients} clients, {len(outcomes) / seconds:,.0f} a second")
    print(f"Failed: {len(failed)}. Different when sent alone: {len(different)} of {len(chosen):,}.")
    print(f"Peak memory in each third of the run: {first:,.0f}, {middle:,.0f} and {last:,.0f} MB")
    for outcome in (failed + different)[:5]:
        print(
            f"Status {outcome.status}, seed {outcome.seed}: {visit(outcome.seed, samples)[outcome.step].path}"
        )
    return not (failed or different or last > GROWTH * middle)


def beside_a_greedy_client(seconds: int, workers: int, habits: Sequence[str]) -> bool:
    # The greedy client has a process of its own, so that it does not delay the visitors' clocks.
    with (
        server(workers) as (port, process),
        ProcessPoolExecutor(1, get_context("spawn")) as other,
        ThreadPoolExecutor(VISITORS + 1) as pool,
    ):
        samples = fetch_samples(port)
        other.submit(greedy.prepare).result()
        until = time.monotonic() + seconds
        greed = other.submit(greedy.run, port, seconds, habits)
        runs = [pool.submit(run_client, n, port, samples, until, PAUSE_SECONDS) for n in range(VISITORS)]
        runs.append(pool.submit(run_monitor, port, until))
        outcomes = [outcome for run in runs for outcome in run.result()]
        statuses, peak = greed.result(), megabytes(process, "VmHWM")

    heading("The greedy client", "Its replies")
    for habit, counts in statuses.items():
        row(habit, ", ".join(f"{number:,} × {status}" for status, number in counts.most_common()))
    print()
    print_times(outcomes)
    failed = sum(outcome.status not in (200, 201) for outcome in outcomes)
    slider = np.percentile([outcome.seconds for outcome in outcomes if outcome.kind == "slider move"], 95)
    health = max(outcome.seconds for outcome in outcomes if outcome.kind == "health check")
    figures = {
        "Failed requests": (failed, 0),
        "Slider, 95th percentile, ms": (1e3 * slider, 1e3 * MAX_SLIDER_SECONDS),
        "Slowest health check, ms": (1e3 * health, 1e3 * MAX_HEALTH_SECONDS),
        "Peak memory, MB": (peak, MAX_MEGABYTES),
    }
    print()
    heading("For the others", "Measured", "At most")
    for name, (measured, bound) in figures.items():
        row(name, measured, f"{bound:,.0f}")
    return all(measured <= bound for measured, bound in figures.values())


@click.command(help=__doc__)
@click.option(
    "--part", "parts", type=click.Choice(["mixed", "greedy"]), multiple=True, help="By default, both."
)
@click.option("--seconds", default=60, type=click.IntRange(3), show_default=True, help="For each part.")
@click.option("--workers", default=0, help="Use gunicorn with this many workers, not `carrotpy serve`.")
@click.option(
    "--clients", default=16, type=click.IntRange(1, 250), show_default=True, help="In the mixed part."
)
@click.option("--replays", default=2000, show_default=True, help="How many requests to send again alone.")
@click.option("--habit", "habits", type=click.Choice(greedy.HABITS), multiple=True, help="By default, all.")
def main(
    parts: tuple[str, ...], seconds: int, workers: int, clients: int, replays: int, habits: tuple[str, ...]
) -> None:
    passed = []
    for part in parts or ("mixed", "greedy"):
        section(part.capitalize())
        if part == "mixed":
            passed.append(mixed(seconds, clients, workers, replays))
        else:
            passed.append(beside_a_greedy_client(seconds, workers, habits or list(greedy.HABITS)))
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
