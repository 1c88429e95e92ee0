"""Saved searches, in a file or a folder of files.

[sources.saved]
type = "fixtures"
path = "searches/"
"""

import logging
import threading
import unicodedata
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import ClassVar, NamedTuple

from pydantic import Field, PrivateAttr

from carrotpy.documents import Search
from carrotpy.errors import InputError, SourceError
from carrotpy.files.reading import SUFFIXES, ReadOptions, read_path
from carrotpy.files.unpacking import stem_of, suffix_of
from carrotpy.sources.base import OnDisk

log = logging.getLogger(__name__)

QUERIES_IN_A_MESSAGE = 12


class NoFixture(SourceError):  # noqa: N818
    """No search is saved for this query."""

    def __init__(self, message: str, available: list[str]) -> None:
        super().__init__(message)
        self.available = available


class Saved(NamedTuple):
    """What one file held when it had this size and time."""

    stamp: tuple[int, int]
    searches: dict[str, Search]
    error: str = ""


class Fixtures(OnDisk, ReadOptions):
    """The settings include those that say how a file is read, such as `title_field`."""

    max_results: ClassVar[int] = 20_000

    results: int = Field(default=max_results, ge=1)  # a saved search reopens whole

    _saved: dict[Path, Saved] = PrivateAttr(default_factory=dict)
    _lock: threading.Lock = PrivateAttr(default_factory=threading.Lock)

    def find(self, query: str, count: int) -> Search:
        files = self._refresh()
        words = query.split()
        for length in range(len(words), 0, -1):  # the longest saved query that this one starts with
            key = _key(" ".join(words[:length]))
            for saved in files:
                if key in saved.searches:
                    return _narrowed(saved.searches[key], words[length:])
        available = self.suggestions()
        listed = ", ".join(available[:QUERIES_IN_A_MESSAGE]) or "none"
        if len(available) > QUERIES_IN_A_MESSAGE:
            listed += f" and {len(available) - QUERIES_IN_A_MESSAGE:,} more"
        errors = [saved.error for saved in files if saved.error][:3]
        if errors and not available:
            raise SourceError(" ".join(errors))
        message = f'{self.title} has no saved search for "{query}". It has: {listed}.'
        raise NoFixture(" ".join([message, *errors]), available)

    def suggestions(self) -> list[str]:
        queries: dict[str, str] = {}
        for saved in self._refresh():
            for key, search in saved.searches.items():
                queries.setdefault(key, search.query)
        return list(queries.values())

    def _refresh(self) -> list[Saved]:
        """Read the files that are new or have changed, so that a search saved just now is found."""
        with self._lock:
            current = {}
            for path in self._files():
                try:
                    status = path.stat()
                except OSError:
                    continue  # removed since the folder was listed
                stamp = (status.st_size, status.st_mtime_ns)
                known = self._saved.get(path)
                current[path] = known if known and known.stamp == stamp else self._read(path, stamp)
            self._saved = current
            return list(current.values())

    def _files(self) -> list[Path]:
        if not self.path.is_dir():
            return [self.path]
        return sorted(
            path
            for path in self.path.rglob("*")
            if suffix_of(path.name) in SUFFIXES
            and not any(part.startswith(".") for part in path.relative_to(self.path).parts)
            and path.is_file()
        )

    def _read(self, path: Path, stamp: tuple[int, int]) -> Saved:
        try:
            reading = read_path(path, self, self.config.limits)
        except InputError as error:
            log.warning("%s skips %s: %s", self.title, path, error)
            return Saved(stamp, {}, str(error).replace(str(path), path.name))
        # A table has no query of its own, so data-mining.csv answers "data mining".
        name = stem_of(path.name)
        searches: dict[str, Search] = {}
        for search in reading.searches:
            query = search.query.strip() or name.replace("-", " ").replace("_", " ")
            searches.setdefault(_key(query), replace(search, query=query))
        return Saved(stamp, searches)


def _narrowed(search: Search, words: list[str]) -> Search:
    """The results that have some form of each of these words, as the index would find them."""
    if not words:
        return search
    from carrotpy.sources.index.keys import Vocabulary, keys_of, spellings
    from carrotpy.text.tokens import tokenise

    wanted = list(map(spellings, keys_of(tokenise(words).words.tolist(), "auto")))
    texts, _ = Vocabulary("auto").rewrite([f"{title}\n{snippet}" for title, snippet, *_ in search.documents])
    kept = [all(keys & present for keys in wanted) for present in (set(text.split()) for text in texts)]
    return replace(
        search,
        query=" ".join([search.query, *words]),
        documents=list(compress(search.documents, kept)),
        topics=list(compress(search.topics, kept)),
    )


def _key(query: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", query).casefold().split())
