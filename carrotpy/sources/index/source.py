"""Search an index that `carrotpy index` has built.

[sources.notes]
type = "index"
path = "notes.db"
"""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import ClassVar

from carrotpy.documents import NO_FIELDS, Document, Search
from carrotpy.errors import InputError
from carrotpy.fields import values
from carrotpy.sources.base import OnDisk
from carrotpy.sources.index import store
from carrotpy.sources.index.keys import analysis_version, batches, keys_of, spellings
from carrotpy.sources.index.snippets import cut_snippets, is_cut_from
from carrotpy.text.tokens import tokenise

RANKED = "SELECT rowid FROM keys WHERE keys MATCH ? ORDER BY bm25(keys, 3, 1), rowid"  # a title counts thrice
WORDS_TO_FIND_AGAIN = 12


class Index(OnDisk):
    max_results: ClassVar[int] = 20_000

    def find(self, query: str, count: int) -> Search:
        documents: list[Document] = []
        try:
            with self._reading() as database:
                for batch in _results(database, tokenise([query]).words.tolist(), count):
                    documents += batch
        except InputError as error:
            return self.outcome(query, documents, [str(error)])
        return Search(query, documents)

    def whole(self, hit: Document) -> Document:
        """A hit with all its stored text, or the hit itself if the index no longer has it."""
        words = tokenise([hit.snippet]).words.tolist()[:-1]  # the last may have been cut
        words = (tokenise([hit.title]).words.tolist() + words)[:WORDS_TO_FIND_AGAIN]
        with suppress(InputError), self._reading() as database:
            for found in _distinct_hits(database, [_any_form(_keys(database, words))] if words else []):
                if found._replace(snippet=hit.snippet) == hit and is_cut_from(hit.snippet, found.snippet):
                    return found
        return hit

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        """The index, brought up to date first. If it is read-only or busy, it is searched as it stands."""
        with store.reading(self.path) as database:
            is_stale = _is_stale(database)
        if is_stale:
            from carrotpy.sources.index.update import refresh  # it loads the file readers

            with suppress(InputError, OSError):
                refresh(self.path)
        with store.reading(self.path) as database:
            deadline = time.monotonic() + self.config.limits.search_seconds
            database.set_progress_handler(lambda: time.monotonic() > deadline, 100)
            yield database


def _is_stale(database: sqlite3.Connection) -> bool:
    (analysis,) = database.execute("SELECT analysis FROM settings").fetchone()
    return analysis != analysis_version() or store.format_of(database) != store.FORMAT_VERSION


def _keys(database: sqlite3.Connection, words: list[str]) -> list[set[str]]:
    """Each word, its keys, and those that a stale index gave it."""
    (language,) = database.execute("SELECT language FROM settings").fetchone()
    keys = {word: own | {word} for word, own in zip(words, keys_of(words, language), strict=True)}
    if _is_stale(database):
        select = f"SELECT key, word FROM forms WHERE word IN ({', '.join('?' * len(words))})"
        for key, word in database.execute(select, words):
            keys[word].add(key)
    return list(keys.values())


def _results(database: sqlite3.Connection, words: list[str], count: int) -> Iterator[list[Document]]:
    """The documents that have some form of every word. Those that have the words as typed come first."""
    if not words:
        return
    keys = _keys(database, words)
    select = "SELECT word FROM forms WHERE key = ?"
    forms = [word | {form for key in word for (form,) in database.execute(select, (key,))} for word in keys]
    found = islice(_distinct_hits(database, [" AND ".join(map(_quoted, words)), _any_form(keys)]), count)
    for batch in batches((document, len(document.snippet)) for document in found):
        snippets = cut_snippets([document.snippet for document in batch], forms)
        yield [whole._replace(snippet=snippet) for whole, snippet in zip(batch, snippets, strict=True)]


def _any_form(keys: list[set[str]]) -> str:
    return " AND ".join(f"({' OR '.join(map(_quoted, sorted(spellings(own))))})" for own in keys)


def _distinct_hits(database: sqlite3.Connection, expressions: Iterable[str]) -> Iterator[Document]:
    """The hits of each expression in turn, best first. Several files may hold the same document."""
    seen = set()
    for expression in expressions:
        for row_id in database.execute(RANKED, (expression,)):
            row = database.execute("SELECT * FROM documents WHERE id = ?", row_id).fetchone()
            _, _, digest, title, text, url, *fields = row  # format 1 has no fields
            if digest not in seen:
                seen.add(digest)
                yield Document(title, text, url, values.loads(fields[0]) if any(fields) else NO_FIELDS)


def _quoted(key: str) -> str:
    """In quotes, nothing is an operator."""
    return '"' + key.replace('"', '""') + '"'
