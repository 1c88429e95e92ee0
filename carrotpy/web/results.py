"""What a request groups: a search with its analysis, within the limits of the web."""

import sys
from collections.abc import Hashable, Iterable
from dataclasses import fields
from typing import Any

from carrotpy.documents import Document, Search
from carrotpy.features.embeddings import Embeddings
from carrotpy.limits import Limits
from carrotpy.pipeline import Pipeline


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

    @property
    def nbytes(self) -> int:
        return self._search_bytes + self.pipeline.nbytes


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
