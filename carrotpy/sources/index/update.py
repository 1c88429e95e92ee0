"""Bring an index up to date with some files and folders."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from carrotpy.documents import Document
from carrotpy.errors import InputError
from carrotpy.fields import values
from carrotpy.files.contents import Skipped
from carrotpy.files.gathering import files_under
from carrotpy.files.options import GUESS, ReadOptions
from carrotpy.limits import DEFAULT_LIMITS, Limits
from carrotpy.sources.index import store
from carrotpy.sources.index.inputs import documents_in
from carrotpy.sources.index.keys import Vocabulary, analysis_version, batches

READING = 2
"""Raised when a file may be read differently, so that unchanged files are read again."""

Row = tuple[int, str, str]
"""A document's id, title and text."""


@dataclass
class Report:
    """Counts of documents; one that changed is removed and added. `done` runs from 0 to 1."""

    added: int = 0
    removed: int = 0
    total: int = 0
    done: float = 0
    skipped: list[str] = field(default_factory=list)
    """Which rows and files were not read, and why. What such a file held before is kept."""
    skipped_files: int = 0

    def skip(self, skipped: Sequence[Skipped]) -> None:
        self.skipped += map(str, skipped)
        self.skipped_files += sum(own.files for own in skipped)


class File(NamedTuple):
    path: Path
    address: str
    size: int
    stamp: str
    """Equal for as long as reading the file again would give the same documents."""
    named: bool
    """It was asked for by name, not found in a folder."""


def update_index(
    index: Path,
    paths: Sequence[Path],
    *,
    language: str | None = None,
    base_url: str = "",
    prune: bool = False,
    options: ReadOptions = GUESS,
    limits: Limits = DEFAULT_LIMITS,
    progress: Callable[[Report], None] = lambda _: None,
) -> Report:
    """Index what is new under the paths, and drop what has gone. With `prune`, drop all other paths too."""
    roots = [path.resolve() if path.is_dir() else path.parent.resolve() / path.name for path in paths]
    skipped: list[Skipped] = []
    files = {os.fsencode(f.path): f for root in roots for f in _files(root, base_url, options, skipped)}
    if not files and not index.exists():
        raise InputError("There is nothing to index: no documents or files of records were found.")
    with store.writing(index) as database:
        writer = Writer(database, language, progress)
        writer.report.skip(skipped)
        stamps = dict(database.execute("SELECT path, stamp FROM files"))
        covered = set(roots)
        unseen = {key: Path(os.fsdecode(key)) for key in stamps.keys() - files.keys()}
        writer.drop([key for key, path in unseen.items() if prune or covered & {path, *path.parents}])
        changed = [file for key, file in files.items() if stamps.get(key) != file.stamp]
        writer.add(writer.read(changed, options, limits))
        (writer.report.total,) = database.execute("SELECT count(*) FROM documents").fetchone()
    return writer.report


def refresh(index: Path) -> None:
    """Bring an index's format and keys up to date from its stored text. It waits for no other writer."""
    with store.writing(index, patience=0.2) as database:
        Writer(database, None, lambda _: None)


def _files(root: Path, base_url: str, options: ReadOptions, skipped: list[Skipped]) -> Iterator[File]:
    is_folder = root.is_dir()
    how = options.model_dump(exclude_none=True)
    for path in files_under(root, skipped) if is_folder else [root]:
        # Visitors see the address, so it does not say where on the server the folder is.
        address = path.relative_to(root if is_folder else root.parent).as_posix()
        if base_url:
            address = f"{base_url.rstrip('/')}/{quote(os.fsencode(address))}"
        status = path.stat()
        stamp = json.dumps([status.st_size, status.st_mtime_ns, status.st_ctime_ns, address, how, READING])
        yield File(path, address, status.st_size + 1, stamp, named=not is_folder)


class Writer:
    """Keeps the documents and their keys in step."""

    def __init__(
        self, database: sqlite3.Connection, language: str | None, progress: Callable[[Report], None]
    ) -> None:
        self.report = Report()
        self._database = database
        self._progress = progress
        stored = database.execute("SELECT language, analysis FROM settings").fetchone()
        settings = (language or (stored[0] if stored else "auto"), analysis_version())
        self._vocabulary = Vocabulary(settings[0])
        if settings != stored:
            database.execute("DELETE FROM settings")
            database.execute("DELETE FROM forms")
            database.execute("INSERT INTO settings VALUES (?, ?)", settings)
            database.execute("INSERT INTO keys (keys) VALUES ('delete-all')")
            self.add(database.execute("SELECT id, title, text FROM documents"))

    def read(self, files: Sequence[File], options: ReadOptions, limits: Limits) -> Iterator[Row]:
        """Store each file's new documents as the caller takes them."""
        size = sum(file.size for file in files)
        for file in files:
            try:
                documents, skipped = documents_in(file.path, file.address, options, limits)
            except (InputError, OSError) as error:
                if file.named:
                    raise
                self.report.skip([Skipped(str(error), files=1)])
            else:
                self.report.skip(skipped)
                yield from self._replace(file, documents, file.size / size)

    def _replace(self, file: File, documents: list[Document], share: float) -> Iterator[Row]:
        key = os.fsencode(file.path)
        self._database.execute(
            "INSERT INTO files VALUES (NULL, ?, ?) ON CONFLICT (path) DO UPDATE SET stamp = excluded.stamp",
            (key, file.stamp),
        )
        file_id, old = self._stored(key)
        new = dict(_digested(document) for document in documents if document.title or document.snippet)
        self._remove([row_id for digest, row_id in old.items() if digest not in new])
        fresh = [(digest, stored) for digest, stored in new.items() if digest not in old]
        for digest, stored in fresh:
            insert = "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?)"
            row_id = self._database.execute(insert, (file_id, digest, *stored)).lastrowid
            assert row_id is not None
            self.report.added += 1
            self.report.done += share / len(fresh)
            yield row_id, stored[0], stored[1]
        self.report.done += 0 if fresh else share
        self._progress(self.report)

    def drop(self, keys: list[bytes]) -> None:
        self._remove([row_id for key in keys for row_id in self._stored(key)[1].values()])
        self._database.executemany("DELETE FROM files WHERE path = ?", zip(keys))

    def add(self, rows: Iterable[Row]) -> None:
        for batch in self._keyed(rows):
            self._database.executemany("INSERT INTO keys (rowid, title, text) VALUES (?, ?, ?)", batch)

    def _stored(self, key: bytes) -> tuple[int, dict[bytes, int]]:
        """A file's id, and the ids of its documents by digest."""
        (file_id,) = self._database.execute("SELECT id FROM files WHERE path = ?", (key,)).fetchone()
        return file_id, dict(
            self._database.execute("SELECT digest, id FROM documents WHERE file = ?", (file_id,))
        )

    def _remove(self, ids: list[int]) -> None:
        """FTS5 has no copy of a document's keys, so it must be told again which they were."""
        select = "SELECT id, title, text FROM documents WHERE id = ?"
        rows = (self._database.execute(select, (row_id,)).fetchone() for row_id in sorted(ids))
        for batch in self._keyed(rows):
            self._database.executemany(
                "INSERT INTO keys (keys, rowid, title, text) VALUES ('delete', ?, ?, ?)", batch
            )
        self._database.executemany("DELETE FROM documents WHERE id = ?", zip(ids))
        self.report.removed += len(ids)

    def _keyed(self, rows: Iterable[Row]) -> Iterator[list[Row]]:
        for batch in batches((row, len(row[1]) + len(row[2])) for row in rows):
            keys, forms = self._vocabulary.rewrite([text for row in batch for text in row[1:]])
            self._database.executemany("INSERT OR IGNORE INTO forms VALUES (?, ?)", sorted(forms))
            yield list(zip([row[0] for row in batch], keys[0::2], keys[1::2], strict=True))
            self._progress(self.report)


def _digested(document: Document) -> tuple[bytes, tuple[str, str, str, bytes | None]]:
    """A digest, and the columns to store: title, text, address and other fields.

    Lone surrogates, which JSON and file names can hold and SQLite cannot, become question marks.
    """
    parts = [part.encode(errors="replace") for part in document.texts]
    fields = values.dumps(dict(document.fields)) if document.fields else None
    digest = hashlib.sha256(b"\xff".join([*parts, fields] if fields else parts)).digest()[:16]
    title, snippet, url = (part.decode() for part in parts)
    return digest, (title, snippet, url, fields)
