"""Search an index that `carrotpy index` has built.

[sources.notes]
type = "index"
path = "notes.db"
"""

import sqlite3
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import ClassVar

from carrotpy.documents import Document, Search
from carrotpy.errors import InputError
from carrotpy.sources.base import OnDisk
from carrotpy.sources.index import store
from carrotpy.sources.index.keys import analysis_version, batches, keys_of
from carrotpy.sources.index.snippets import cut_snippets
from carrotpy.text.tokens import tokenise

RANKED = "SELECT rowid FROM keys WHERE keys MATCH ? ORDER BY bm25(keys, 3, 1), rowid"  # a title counts thrice


class Index(OnDisk):
    max_results: ClassVar[int] = 20_000

    def find(self, query: str, count: int) -> Search:
        documents: list[Document] = []
        try:
            with store.reading(self.path) as database:
                keys = _query_keys(database, query, self.path)
                for batch in _results(database, keys, count, self.config.limits.search_seconds):
                    documents += batch
        except InputError as error:
            return self.outcome(query, documents, [str(error)])
        return Search(query, documents)


def _query_keys(database: sqlite3.Connection, query: str, path: Path) -> list[set[str]]:
    language, analysis = database.execute("SELECT language, analysis FROM settings").fetchone()
    if analysis != analysis_version():
        raise InputError(f"{path.name} was built with other dictionaries. Run `carrotpy index` on it again.")
    return keys_of(tokenise([query]).words.tolist(), language)


def _results(
    database: sqlite3.Connection, keys: list[set[str]], count: int, seconds: float
) -> Iterator[list[Document]]:
    """The documents that have, for every word of the query, one of its keys."""
    if not keys:
        return
    deadline = time.monotonic() + seconds
    database.set_progress_handler(lambda: time.monotonic() > deadline, 100)
    expression = " AND ".join(f"({' OR '.join(map(_quoted, sorted(word)))})" for word in keys)
    select = "SELECT word FROM forms WHERE key = ?"
    forms = [word | {form for key in word for (form,) in database.execute(select, (key,))} for word in keys]
    found = islice(_distinct_hits(database, expression), count)
    for batch in batches((document, len(document.snippet)) for document in found):
        snippets = cut_snippets([document.snippet for document in batch], forms)
        yield [whole._replace(snippet=snippet) for whole, snippet in zip(batch, snippets, strict=True)]


def _distinct_hits(database: sqlite3.Connection, expression: str) -> Iterator[Document]:
    """Best first. Several files may hold the same document."""
    seen = set()
    for row_id in database.execute(RANKED, (expression,)):
        digest, *fields = database.execute(
            "SELECT digest, title, text, url FROM documents WHERE id = ?", row_id
        ).fetchone()
        if digest not in seen:
            seen.add(digest)
            yield Document(*fields)


def _quoted(key: str) -> str:
    """In quotes, nothing is an operator."""
    return '"' + key.replace('"', '""') + '"'
