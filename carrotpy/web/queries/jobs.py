"""Clustering in the background. A job's state is in the shared store, so any worker can report on it."""

import logging
import os
import socket
import time
from collections.abc import Sequence
from contextlib import suppress
from threading import Thread
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, ValidationError

from carrotpy.errors import CarrotpyError, LimitError
from carrotpy.queries.log import Query
from carrotpy.queries.parameters import QueryParameters
from carrotpy.queries.results import Report
from carrotpy.web.errors import Expired, message_of
from carrotpy.web.queues import Turn
from carrotpy.web.store import Store
from carrotpy.web.traffic import reserve_turn

if TYPE_CHECKING:
    from carrotpy.queries.grid import Grid

log = logging.getLogger(__name__)

MAX_SECONDS = 600
BEAT_SECONDS = 0.5
SILENT_SECONDS = 10  # a job on another machine that is silent for this long went down with its process
PROMPT_SECONDS = 1.0  # a job that is done by then needs no progress bar
LAST_ATTEMPTS = 5  # at storing the result, which a busy store may refuse for a moment


class Request(BaseModel):
    """What a job was asked, from which it can be asked again with other settings."""

    upload: str = ""
    """The token of its file."""
    form: dict[str, str] = {}


class Job(BaseModel):
    format: Literal["carrotpy-query-job-1"]
    stage: Literal["waiting", "working", "done", "failed", "lost"] = "waiting"
    queries: int
    progress: float = 0
    beat: float
    host: str = ""
    process: int = 0
    request: Request = Request()
    error: str = ""
    report: Report | None = None
    model_token: str = ""

    @property
    def is_running(self) -> bool:
        return self.stage in ("waiting", "working")


class _Grids(dict[QueryParameters, "Grid"]):
    """A file's clusterings, so that showing another of them needs no new search."""

    @property
    def nbytes(self) -> int:
        splits = [split for grid in self.values() for split in (*grid.clusterings, *grid.labellings)]
        return 1_000 + 3 * sum(split.labels.nbytes for split in splits)  # merges take twice what labels do


class Jobs:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._running: set[str] = set()

    def start(
        self, request: Request, queries: Sequence[Query], parameters: QueryParameters, name: str
    ) -> str:
        """Returns the job's token within a moment."""
        job = Job(
            format="carrotpy-query-job-1",
            queries=len(queries),
            beat=time.time(),
            host=socket.gethostname(),
            process=os.getpid(),
            request=request,
        )
        turn = reserve_turn()
        try:
            token = self._store.put(job.model_dump_json().encode(), name)
        except BaseException:
            turn.leave()
            raise
        self._running.add(token)
        worker = Thread(target=self._work, args=(job, queries, parameters, turn), daemon=True)
        publisher = Thread(target=self._publish, args=(token, job, worker), daemon=True)
        worker.start()
        publisher.start()
        publisher.join(PROMPT_SECONDS)
        return token

    def load(self, token: str) -> tuple[Job, str]:
        """A job, and the name of its file."""
        is_ours = token in self._running  # asked first, since it may finish while its state is read
        data, name = self._store.get(token)
        try:
            job = Job.model_validate_json(data)
        except ValidationError:  # the token of some other upload
            raise Expired from None
        if job.is_running and not is_ours and _is_lost(job):
            job.stage = "lost"
        return job, name

    def _work(self, job: Job, queries: Sequence[Query], parameters: QueryParameters, turn: Turn) -> None:
        def advance(share: float) -> None:
            job.progress = share
            if time.monotonic() > deadline:
                raise LimitError(
                    f"Clustering was stopped after {MAX_SECONDS} s, the limit on the web. Ask for fewer "
                    "clusters, or use `carrotpy queries cluster`."
                )

        store, upload = self._store, job.request.upload
        try:
            with turn:
                from carrotpy.queries.study import cluster_queries

                job.stage, deadline = "working", time.monotonic() + MAX_SECONDS
                key = ("query grids", upload, job.request.form.get("query_field", ""))
                grids = _Grids(store.cache.get(key) or {})
                report, model = cluster_queries(queries, parameters, advance, threads=1, grids=grids)
                store.cache.keep(key, grids, store.expires(upload))
            job.model_token = store.put(model.to_bytes(), "model.npz", turn.client)
            job.report, job.stage = report, "done"
        except Exception as error:
            _fail(job, error)

    def _publish(self, token: str, job: Job, worker: Thread) -> None:
        """The job's only writer, so that no late word of progress replaces the result."""
        try:
            while worker.is_alive():
                self._write(token, job)
                worker.join(BEAT_SECONDS)
            for attempt in range(1, LAST_ATTEMPTS + 1):
                if not (error := self._write(token, job)):
                    return
                if attempt == LAST_ATTEMPTS - 1:  # the store may have room for the reason, if not the report
                    _fail(job, error)
                time.sleep(BEAT_SECONDS)
        finally:
            self._running.discard(token)

    def _write(self, token: str, job: Job) -> CarrotpyError | None:
        job.beat = time.time()
        try:
            self._store.replace(token, job.model_dump_json().encode())
        except CarrotpyError as error:
            return error
        return None


def _is_lost(job: Job) -> bool:
    """Of a job that is not this process's. A name and a number may be another container's too, so a job that
    has just been heard from is never lost."""
    silence = time.time() - job.beat
    if silence > 2 * BEAT_SECONDS and job.host == socket.gethostname():
        if job.process == os.getpid():  # in a container, the next server has the same number
            return True
        if os.name == "posix":  # elsewhere, this signal is more than a question
            try:
                with suppress(PermissionError):
                    os.kill(job.process, 0)
            except ProcessLookupError:
                return True
    return silence > SILENT_SECONDS


def _fail(job: Job, error: Exception) -> None:
    if not isinstance(error, CarrotpyError):
        log.error("Clustering queries failed.", exc_info=error)
    job.error, job.report, job.stage = message_of(error), None, "failed"
