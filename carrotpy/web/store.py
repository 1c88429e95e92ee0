"""Searches and uploads, kept so that a slider only regroups and any worker can answer any request."""

import json
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from flask import Response, after_this_request, current_app, g, has_request_context

from carrotpy.config import Config
from carrotpy.documents import Document
from carrotpy.errors import InputError
from carrotpy.features.embeddings import Embeddings, Progress, embed
from carrotpy.files.options import GUESS, ReadOptions
from carrotpy.files.reading import Reading, read
from carrotpy.sources.registry import open_sources
from carrotpy.web.cache import Cache
from carrotpy.web.clients import current_client
from carrotpy.web.errors import Expired, Unavailable
from carrotpy.web.rates import count_job
from carrotpy.web.results import Results, size_of
from carrotpy.web.searches import KEPT_SECONDS, Searches
from carrotpy.web.settings import Settings
from carrotpy.web.shelves import FolderShelf, RedisShelf, Shelf, private_folder
from carrotpy.web.traffic import LIGHT_BYTES, stop_if_client_left, take_turn

__all__ = ["Results", "Store", "store"]

Lent = TypeVar("Lent", bound=Results)

SWEEP_SECONDS = 60


@dataclass(frozen=True, slots=True)
class _ReadUpload:
    reading: Reading
    nbytes: int


@dataclass(frozen=True, slots=True)
class _Vectors:
    embeddings: Embeddings

    @property
    def nbytes(self) -> int:
        return self.embeddings.vectors.nbytes


class Store:
    def __init__(self, config: Config, settings: Settings) -> None:
        self.settings = settings
        self.limits = config.limits.for_requests()
        sources = open_sources(config)
        # The operator's own sources come first, and the first of all is the page's default.
        self.sources = {name: sources[name] for name in config.sources if name in sources} | sources
        self.default_source = next(iter(self.sources), "")
        self.cache = Cache(settings.cache_bytes)
        self._searches = {
            name: Searches(name, source, settings, self.cache) for name, source in self.sources.items()
        }
        self._next_sweep = 0.0
        self._uploads: Shelf
        if url := settings.redis_url.get_secret_value():
            self._uploads = RedisShelf(url, "uploads", settings.upload_bytes)
        else:
            folder = config.folder / settings.upload_folder if settings.upload_folder else private_folder()
            self._uploads = FolderShelf(folder, settings.upload_bytes)

    def search(self, source_name: str, query: str, count: int | None = None, found: str = "") -> Results:
        """A source's results: those whose id is `found`, or recent ones, or new ones. No failure is kept."""
        if source_name not in self.sources:
            raise InputError(f"Unknown source. Choose one of: {', '.join(self.sources)}.")
        self.limits.check("query_characters", len(query))
        self.limits.check("documents", count or 0)
        count = count or self.sources[source_name].results
        return self.lend(self._searches[source_name].find(query, count, found))

    def upload(self, token: str, options: ReadOptions = GUESS, query: str = "") -> Results:
        """An uploaded file's search. The query picks one of several, or replaces that of the only one."""
        self.limits.check("query_characters", len(query))
        expires = self.expires(token)
        # A replaced upload has a new expiry time, so no worker answers from the old contents.
        key = ("upload", token, expires, options, query)
        if (results := self.cache.get(key)) is None:
            reading = self.reading(token, options)
            first = next((search for search in reading.searches if search.documents), reading.searches[0])
            search = reading.search(query or first.query)
            results = self.cache.fill(key, lambda: (Results(search, self.limits, key), expires))
        return self.lend(results)

    def reading(self, token: str, options: ReadOptions = GUESS) -> Reading:
        """All that an uploaded file holds: its searches, the fields used, and the columns to choose from."""
        expires = self.expires(token)
        key = ("reading", token, expires, options)

        def parse() -> tuple[_ReadUpload, float]:
            reading = read(*self.get(token), options, self.limits)
            return _ReadUpload(reading, size_of(reading.searches)), expires

        # One that is too large for the cache is still read only once in a request.
        in_request = g.setdefault("readings", {}) if has_request_context() else {}
        if (found := in_request.get(key) or self.cache.get(key)) is None:
            count_job()
            take_turn()  # even a small file may unpack to a large one
            found = in_request[key] = self.cache.fill(key, parse)
        return found.reading

    def embedded(self, results: Results, progress: Progress | None = None) -> Results:
        """The same results, with the vectors of the operator's model."""
        if ready := self.embedded_if_ready(results):
            return ready
        take_turn()
        if ready := self.embedded_if_ready(results):  # an equal request may have had its turn meanwhile
            return ready
        embeddings = self.embeddings(results.search.documents, progress=progress)
        self.cache.keep(("vectors", results.key), _Vectors(embeddings), time.time() + KEPT_SECONDS)
        return self._with_vectors(results, embeddings)

    def embedded_if_ready(self, results: Results) -> Results | None:
        """The vectors are kept apart, since the cache may have room for them and none for an analysis."""
        vectors = self.cache.get(("vectors", results.key))
        return vectors and self._with_vectors(results, vectors.embeddings)

    def _with_vectors(self, results: Results, embeddings: Embeddings) -> Results:
        key = ("embedded", results.key)
        make = partial(Results, results.search, self.limits, key, results.id, embeddings)
        return self.lend(self.cache.fill(key, lambda: (make(), time.time() + KEPT_SECONDS)))

    def embeddings(
        self, documents: Sequence[Document], language: str = "auto", progress: Progress | None = None
    ) -> Embeddings:
        """From the operator's model, the only one that a request can have."""
        if not self.settings.model:
            raise InputError("This server has no sentence model (server.model).")
        take_turn()
        return embed(
            documents, self.settings.model, language=language, progress=progress or stop_if_client_left
        )

    def put(self, data: bytes, name: str, client: str | None = None) -> str:
        """Keep a file where every worker finds it, and return the unguessable token of its address.

        It counts against the share of the request's client; outside a request, name the client.
        """
        token = secrets.token_urlsafe(24)
        self._keep(token, data, name, client or current_client())
        return token

    def get(self, token: str) -> tuple[bytes, str]:
        """An upload's bytes and file name."""
        if (stored := self._uploads.get(token)) is None:
            raise Expired
        name, _, data = stored.partition(b"\n")
        return data, json.loads(name)

    def replace(self, token: str, data: bytes) -> None:
        """Give an upload new contents, and its full time again."""
        self._keep(token, data, self.get(token)[1], current_client())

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

    def _keep(self, token: str, data: bytes, name: str, client: str) -> None:
        expires = time.time() + self.settings.upload_hours * 3600
        if not self._uploads.put(token, json.dumps(name).encode() + b"\n" + data, expires, client):
            raise Unavailable(
                "There is no room for this upload until some of your earlier ones expire, "
                "or those of others (server.upload_bytes)."
            )

    def lend(self, results: Lent) -> Lent:
        """Hand results to a request in its turn, and weigh them after it, since their pipeline may grow."""

        def weigh(response: Response) -> Response:
            self.cache.weigh(results.key)
            return response

        if has_request_context():
            take_turn(costly=results.characters > LIGHT_BYTES)
            after_this_request(weigh)
        return results


def store() -> Store:
    """The current app's store."""
    return current_app.extensions["carrotpy.store"]
