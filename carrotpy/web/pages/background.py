"""Work with a sentence model, which outlasts a request. The page asks again until it is done."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from threading import Lock, Thread
from typing import Any, TypeVar

from carrotpy.errors import CarrotpyError
from carrotpy.features.embeddings import Progress
from carrotpy.web.queues import Turn
from carrotpy.web.traffic import reserve_turn

Value = TypeVar("Value")

PATIENCE_SECONDS = 0.3
"""How long a request waits, so that a quick job shows no progress."""
ABANDONED_SECONDS = 90
"""How long a job goes on, or keeps its outcome, when no one asks. A hidden tab asks once a minute."""


class NotReady(Exception):  # noqa: N818
    """The job has done so many of its texts. Both are 0 while it waits for its turn or for the model."""

    def __init__(self, done: int = 0, total: int = 0) -> None:
        self.done, self.total = done, total


class _Job:
    def __init__(self, work: Callable[[Progress], Any], turn: Turn) -> None:
        self.outcome: Future[Any] = Future()
        self.progress = 0, 0
        self.asked = time.monotonic()
        Thread(target=self._run, args=(work, turn), name="embedding", daemon=True).start()

    @property
    def is_abandoned(self) -> bool:
        return time.monotonic() > self.asked + ABANDONED_SECONDS

    def _run(self, work: Callable[[Progress], Any], turn: Turn) -> None:
        try:
            with turn:
                self.outcome.set_result(work(self._report))
        except Exception as error:
            self.outcome.set_exception(error)

    def _report(self, done: int, total: int) -> None:
        if self.is_abandoned:
            raise CarrotpyError("The work was stopped, since no one was waiting for it.")
        self.progress = done, total


_jobs: dict[Hashable, _Job] = {}
_lock = Lock()


def outcome(key: Hashable, work: Callable[[Progress], Value]) -> Value:
    """What the work returns, or NotReady. Requests with one key share a job, whose outcome is not kept."""
    with _lock:
        for stale in [own for own, job in _jobs.items() if job.is_abandoned]:
            del _jobs[stale]
        if key not in _jobs:
            _jobs[key] = _Job(work, reserve_turn())
        job = _jobs[key]
        job.asked = time.monotonic()
    if not wait([job.outcome], PATIENCE_SECONDS).done:
        raise NotReady(*job.progress)
    with _lock:
        _jobs.pop(key, None)
    return job.outcome.result()
