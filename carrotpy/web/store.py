"""Searches and uploads, kept so that a slider only regroups and any worker can answer any request."""

import json
import logging
import secrets
import sys
import time
from collections.abc import Callable, Hashable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass, fields
from typing import Any

from flask import Response, after_this_request, current_app, has_request_context

from carrotpy.config import Config
from carrotpy.documents import Document, Search
from carrotpy.errors import InputError
from carrotpy.fields import values
from carrotpy.files.options import GUESS, ReadOptions
from carrotpy.files.reading import Reading, read
from carrotpy.limits import MB, Limits
from carrotpy.pipeline import Pipeline
from carrotpy.sources.registry import open_sources
from carrotpy.web.cache import Cache
from carrotpy.web.errors import Expired, Unavailable
from carrotpy.web.guards import Guards
from carrotpy.web.settings import Settings
from carrotpy.web.shelves import FolderShelf, RedisShelf, Shelf, private_folder
from carrotpy.web.traffic import Lane

log = logging.getLogger(__name__)

BRIEF_SECONDS = 60
"""How long to reuse a partial search or a local one: the first may go better, and the second is cheap."""
SWEEP_SECONDS = 60
LARGE_SEARCH = 4 * MB
LARGE_FILE = MB // 10  # it may be packed


class RequestLimits(Limits):
    """The limits as they hold on the web, where the one on documents is `request_documents`."""

    def check(self, name: str, amount: float) -> None:
        if name == "documents":
            super().check("request_documents", amount)
        super().check(name, amount)


class Results:
    """A search, and the pipeline that keeps its analysis."""

    def __init__(self, search: Search, limits: Limits) -> None:
        self.search = search
        self.pipeline = Pipeline(search.documents, search.query, limits=limits)
        self.search_bytes = _size_of([search])

    @property
    def nbytes(self) -> int:
        return self.search_bytes + self.pipeline.nbytes


@dataclass(frozen=True, slots=True)
class _ReadUpload:
    reading: Reading
    nbytes: int


class Store:
    def __init__(self, config: Config, settings: Settings, guards: Guards) -> None:
        self.settings = settings
        self.limits: Limits = RequestLimits.model_construct(**dict(config.limits))
        sources = open_sources(config)
        # The operator's own sources come first, and the first of all is the page's default.
        self.sources = {name: sources[name] for name in config.sources if name in sources} | sources
        self.default_source = next(iter(self.sources), "")
        self.cache = Cache(settings.cache_bytes)
        self._tables = config.sources
        self._guards = guards
        self._next_sweep = 0.0
        self._lanes = {
            name: Lane(f"Too many searches are waiting for {source.title}.", settings.threads // 3)
            for name, source in self.sources.items()
        }
        self._large_files = Lane("Too many large files are waiting.", settings.threads // 3, running=2)
        self._uploads: Shelf
        self._searches: Shelf | None = None
        if url := settings.redis_url.get_secret_value():
            self._uploads = RedisShelf(url, "uploads", settings.upload_bytes)
            self._searches = RedisShelf(url, "searches", settings.cache_bytes)
        else:
            folder = config.folder / settings.upload_folder if settings.upload_folder else private_folder()
            self._uploads = FolderShelf(folder, settings.upload_bytes)

    def search(self, source_name: str, query: str, count: int | None = None) -> Results:
        """A source's results, from the cache or else from the source. A failure is not kept."""
        if source_name not in self.sources:
            raise InputError(f"Unknown source. Choose one of: {', '.join(self.sources)}.")
        self.limits.check("query_characters", len(query))
        self.limits.check("documents", count or 0)
        count = count or self.sources[source_name].results
        key = ("search", source_name, query, count)
        if (results := self.cache.get(key)) is None:
            with self._lanes[source_name].enter():
                results = self.cache.fill(key, lambda: self._find(source_name, query, count))
        return self._lend(key, results)

    def upload(self, token: str, options: ReadOptions = GUESS, query: str = "") -> Results:
        """An uploaded file's search. The query picks one of several, or replaces that of the only one."""
        self.limits.check("query_characters", len(query))
        expires = self.expires(token)

        def pick() -> tuple[Results, float]:
            reading = self.reading(token, options)
            first = next((search for search in reading.searches if search.documents), reading.searches[0])
            return Results(reading.search(query) if query else first, self.limits), expires

        # A replaced upload has a new expiry time, so no worker answers from the old contents.
        key = ("upload", token, expires, options, query)
        return self._lend(key, self.cache.fill(key, pick))

    def reading(self, token: str, options: ReadOptions = GUESS) -> Reading:
        """All that an uploaded file holds: its searches, the fields used, and the columns to choose from."""
        expires = self.expires(token)

        def parse() -> tuple[_ReadUpload, float]:
            self._guards.count_job()
            data, name = self.get(token)
            with self._large_files.enter() if len(data) > LARGE_FILE else nullcontext():
                reading = read(data, name, options, self.limits)
            return _ReadUpload(reading, _size_of(reading.searches)), expires

        return self.cache.fill(("reading", token, expires, options), parse).reading

    def put(self, data: bytes, name: str) -> str:
        """Keep a file where every worker finds it, and return the unguessable token of its address."""
        token = secrets.token_urlsafe(24)
        self._keep(token, data, name)
        return token

    def get(self, token: str) -> tuple[bytes, str]:
        """An upload's bytes and file name."""
        if (stored := self._uploads.get(token)) is None:
            raise Expired
        name, _, data = stored.partition(b"\n")
        return data, json.loads(name)

    def replace(self, token: str, data: bytes) -> None:
        """Give an upload new contents, and its full time again."""
        self._keep(token, data, self.get(token)[1])

    def expires(self, token: str) -> float:
        """The Unix time at which an upload expires."""
        if (expires := self._uploads.expires(token)) is None:
            raise Expired
        return expires

    def tidy(self) -> None:
        """Delete what has expired, unless that was done a moment ago."""
        if time.monotonic() >= self._next_sweep:
            self._next_sweep = time.monotonic() + SWEEP_SECONDS
            self.cache.sweep()
            self._uploads.sweep()

    def _keep(self, token: str, data: bytes, name: str) -> None:
        expires = time.time() + self.settings.upload_hours * 3600
        if not self._uploads.put(token, json.dumps(name).encode() + b"\n" + data, expires):
            room = self.settings.upload_bytes
            raise Unavailable(f"No room for this upload: the limit is {room:,} bytes (server.upload_bytes).")

    def _lend(self, key: Hashable, results: Results) -> Results:
        """Hand results to a request, and weigh them after it, since it may make their pipeline grow."""

        def weigh(response: Response) -> Response:
            self.cache.weigh(key)
            return response

        if has_request_context():
            after_this_request(weigh)
        if results.search_bytes > LARGE_SEARCH:
            self._guards.take_turn()
        return results

    def _find(self, source_name: str, query: str, count: int) -> tuple[Results, float]:
        # With the source's table in the key, servers that give one name to different sources stay apart.
        key = json.dumps([source_name, self._tables.get(source_name), query, count], default=str)
        if shared := self._shared(lambda shelf: shelf.get(key)):
            search, expires = _unpack(shared)
        else:
            self._guards.count_job()
            source = self.sources[source_name]
            search = source.search(query, count)
            seconds = self.settings.cache_minutes * 60
            lasting = source.remote and not search.problems
            expires = time.time() + (seconds if lasting else min(seconds, BRIEF_SECONDS))
            self._shared(lambda shelf: shelf.put(key, _pack(search, expires), expires))
        return Results(search, self.limits), expires

    def _shared(self, use: Callable[[Shelf], Any]) -> Any:
        """Use the replicas' common cache, if any. Without it a search is only slower, so it may be down."""
        try:
            return use(self._searches) if self._searches else None
        except Unavailable as error:
            log.warning("The shared cache failed: %s", error.__cause__)
            return None


def store() -> Store:
    """The current app's store."""
    return current_app.extensions["carrotpy.store"]


def _pack(search: Search, expires: float) -> bytes:
    plain = {field.name: getattr(search, field.name) for field in fields(Search)}
    plain["documents"] = list(map(list, search.documents))
    return values.dumps([plain, expires])


def _unpack(packed: bytes) -> tuple[Search, float]:
    plain, expires = values.loads(packed)
    documents = [Document(*document) for document in plain.pop("documents")]
    given = {name: value for name, value in plain.items() if value not in ([], ())}
    return Search(documents=documents, **given), expires


def _size_of(searches: Iterable[Search]) -> int:
    """The memory that searches take, with all that they refer to."""
    total = 0
    pending: list[Any] = [getattr(search, field.name) for search in searches for field in fields(Search)]
    while pending:
        value = pending.pop()
        total += sys.getsizeof(value)
        if isinstance(value, dict):
            pending.extend(value.values())
        elif isinstance(value, list | tuple):
            pending.extend(value)
    return total
