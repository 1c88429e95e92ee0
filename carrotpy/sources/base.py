"""What every source has in common."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator

from carrotpy.config import Config
from carrotpy.documents import Document, Search
from carrotpy.errors import InputError, SourceError, translatable


class Source(BaseModel):
    """Answers a query with documents. Its fields are the settings of its `[sources.NAME]` table.

    One instance serves every thread.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    remote: ClassVar[bool] = False
    """Whether queries leave this process."""
    max_results: ClassVar[int] = 10_000

    title: str = Field(description="What users see; the table's name unless given.")
    results: int = Field(default=200, ge=1, description="How many results a search asks for.")
    config: Config = Field(default_factory=Config.model_construct, repr=False)

    def search(self, query: str, count: int | None = None) -> Search:
        """The best `count` results. A failure raises SourceError, and a partial one sets `problems`."""
        self.config.limits.check("query_characters", len(query))
        # Control characters and lone surrogates mean nothing in a query, and some cannot be sent.
        words = "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in query).split()
        if not words:
            raise InputError("The query is empty.")
        if count is not None and count < 1:
            raise InputError(f"The number of results must be at least 1, not {count}.")
        count = min(count or self.results, self.max_results)
        found = self.find(" ".join(words), count)
        return replace(found, documents=found.documents[:count], topics=found.topics[:count])

    @abstractmethod
    def find(self, query: str, count: int) -> Search:
        """Answer a query that has been checked. Results past `count` are dropped by the caller."""

    def suggestions(self) -> list[str]:
        """The queries that this source is known to answer."""
        return []

    def outcome(
        self, query: str, documents: Sequence[Document], reasons: Sequence[str], *, searched: bool = False
    ) -> Search:
        """Given reasons why results are missing, a search is partial, or failed if no part of it worked."""
        if reasons and not (documents or searched):
            raise SourceError(f"The search of {self.title} failed: {' '.join(reasons)}")
        problems = [translatable(f"Some results of {self.title} are missing: {reason}") for reason in reasons]
        return Search(query, documents, problems)


class OnDisk(Source):
    """A source that reads a file or folder."""

    path: Path

    @field_validator("path")
    @classmethod
    def _located(cls, path: Path, others: ValidationInfo) -> Path:
        """A relative path starts from the settings file."""
        path = (others.data["config"].folder / path.expanduser()).absolute()
        if not path.exists():
            raise ValueError(f"there is no file or folder {path}")
        return path
