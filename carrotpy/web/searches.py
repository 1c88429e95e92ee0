"""The results of sources, kept so that a slider only regroups, and so that they stay on screen."""

import json
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, fields
from hashlib import sha256
from typing import Any

from carrotpy.documents import Document, Search
from carrotpy.errors import translatable
from carrotpy.fields import values
from carrotpy.sources.base import Source
from carrotpy.sources.fixtures import Fixtures
from carrotpy.web.cache import Cache
from carrotpy.web.clients import current_client
from carrotpy.web.errors import Unavailable
from carrotpy.web.queues import FairQueue
from carrotpy.web.rates import count_job
from carrotpy.web.results import Results
from carrotpy.web.settings import Settings
from carrotpy.web.shelves import RedisShelf, Shelf
from carrotpy.web.traffic import waiting_in

log = logging.getLogger(__name__)

AFRESH = "new"
"""In place of an id: ask the source again, whatever is kept."""
BRIEF_SECONDS = 60
"""How long to reuse a partial search or a local one: the first may go better, and the second is cheap."""
KEPT_SECONDS = 3 * 3600
"""How long results can be asked for by their id, while there is room."""


@dataclass(frozen=True, slots=True)
class _Latest:
    digest: str
    nbytes: int = 2_000  # with its key, which holds the query


class Searches:
    """One source's searches. Results are kept under their digest, and each query points to its latest."""

    def __init__(self, name: str, source: Source, settings: Settings, cache: Cache) -> None:
        self._source, self._cache, self._limits = source, cache, source.config.limits.for_requests()
        # With the source's table in the key, servers that give one name to different sources stay apart.
        self._identity = json.dumps([name, source.config.sources.get(name)], default=str)
        self._fresh_seconds = settings.cache_minutes * 60
        places = max(2, settings.threads // 3)
        self._queue = FairQueue(
            translatable(f"Too many searches are waiting for {source.title}. Try again in a moment."),
            places=places,
            workers=places,
            share=places // 2,
        )
        url = settings.redis_url.get_secret_value()
        self._shelf = RedisShelf(url, "searches", settings.cache_bytes) if url else None

    def find(self, query: str, count: int, found: str = "") -> Results:
        """The results whose id is `found` if they are still kept, else recent ones, else new ones."""
        key = json.dumps([self._identity, query, count])
        if found == AFRESH or not (results := self._recall(key, found) or self._recent(key)):
            with waiting_in(self._queue):
                results = (found != AFRESH and self._recent(key)) or self._search_once(key, query, count)
        return results

    def _recent(self, key: str) -> Results | None:
        if latest := self._cache.get(key):
            return self._recall(key, latest.digest)
        return self._recall(key, (self._shared(lambda shelf: shelf.get(key)) or b"").decode())

    def _recall(self, key: str, digest: str) -> Results | None:
        if not digest:
            return None
        results = self._cache.get((key, digest))
        if results is None and (packed := self._shared(lambda shelf: shelf.get(key + digest))):
            return self._keep(key, digest, _unpack(packed))
        return results

    def _search_once(self, key: str, query: str, count: int) -> Results:
        """Equal searches that are under way together share one call."""
        count_job()
        return self._cache.fill((key, AFRESH), lambda: (self._search(key, query, count), 0))

    def _search(self, key: str, query: str, count: int) -> Results:
        search = self._source.search(query, count)
        packed = _pack(search)
        digest = sha256(packed).hexdigest()[:12]
        results = self._keep(key, digest, search)
        lasting = self._source.remote and not search.problems
        stale = time.time() + (self._fresh_seconds if lasting else min(self._fresh_seconds, BRIEF_SECONDS))
        self._cache.keep(key, _Latest(digest), stale)
        self._shared(lambda shelf: shelf.put(key + digest, packed, self._kept_until(), current_client()))
        self._shared(lambda shelf: shelf.put(key, digest.encode(), stale, current_client()))
        return results

    def _keep(self, key: str, digest: str, search: Search) -> Results:
        shown = "" if isinstance(self._source, Fixtures) else digest  # saved searches do not change
        return self._cache.fill(
            (key, digest), lambda: (Results(search, self._limits, (key, digest), shown), self._kept_until())
        )

    def _kept_until(self) -> float:
        return time.time() + max(KEPT_SECONDS, self._fresh_seconds)

    def _shared(self, use: Callable[[Shelf], Any]) -> Any:
        """Use the replicas' common cache, if any. Without it a search is only slower, so it may be down."""
        try:
            return use(self._shelf) if self._shelf else None
        except Unavailable as error:
            log.warning("The shared cache failed: %s", error.__cause__)
            return None


def _pack(search: Search) -> bytes:
    plain = {field.name: getattr(search, field.name) for field in fields(Search)}
    return values.dumps(plain | {"documents": list(map(list, search.documents))})


def _unpack(packed: bytes) -> Search:
    plain = values.loads(packed)
    documents = [Document(*document) for document in plain.pop("documents")]
    return Search(
        documents=documents, **{name: value for name, value in plain.items() if value not in ([], ())}
    )
