"""What a request groups: a search with its analysis, within the limits of the web."""

import sys
from collections.abc import Callable, Hashable, Iterable
from dataclasses import fields
from typing import Any, TypeVar

from carrotpy.documents import Document, Search
from carrotpy.features.embeddings import Embeddings
from carrotpy.limits import Limits
from carrotpy.pipeline import Pipeline

Value = TypeVar("Value")

RECENT = 8


class Results:
    """A search, and the pipeline that keeps its analysis."""

    def __init__(
        self,
        search: Search,
        limits: Limits,
        key: Hashable,
        found: str = "",
        embeddings: Embeddings | None = None,
    ) -> None:
        self.search = search
        self.key = key
        """Its place in the cache."""
        self.id = found
        """Asks the store for these very results again. Empty for those that cannot change."""
        self.characters = characters_in(search.documents)
        limits.check("request_characters", self.characters)
        self.pipeline = Pipeline(search.documents, search.query, embeddings=embeddings, limits=limits)
        self._search_bytes = size_of([search])
        self._lasting: dict[Hashable, Any] = {}
        self._recent: dict[Hashable, Any] = {}

    @property
    def nbytes(self) -> int:
        derived = [*self._lasting.values(), *self._recent.values()]
        return self._search_bytes + self.pipeline.nbytes + sum(getattr(own, "nbytes", 0) for own in derived)

    def once(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Something worked out from the documents, and kept as long as they are."""
        if key not in self._lasting:
            self._lasting[key] = compute()
        return self._lasting[key]

    def recent(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """The same for what depends on settings. The last few are kept, so that a click does not regroup."""
        kept = self._recent
        value = kept[key] if key in kept else compute()
        others = [pair for pair in self._recent.items() if pair[0] != key]
        self._recent = dict([*others[1 - RECENT :], (key, value)])
        return value


def characters_in(documents: Iterable[Document]) -> int:
    return sum(len(document.title) + len(document.snippet) for document in documents)


def size_of(searches: Iterable[Search]) -> int:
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
