"""The index file: its tables and versions, and how it is opened."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from carrotpy.errors import InputError, LimitError

APPLICATION_ID = int.from_bytes(b"crrt")
FORMAT_VERSION = 2
MIGRATIONS = {1: "ALTER TABLE documents ADD COLUMN fields BLOB"}
"""What brings each older format to the next."""
PATIENCE = 5.0  # seconds to wait for another connection's lock

SCHEMA = [
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    "CREATE TABLE settings (language TEXT NOT NULL, analysis TEXT NOT NULL)",
    "CREATE TABLE files (id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE, stamp TEXT NOT NULL)",
    "CREATE TABLE documents (id INTEGER PRIMARY KEY, file INTEGER NOT NULL, digest BLOB NOT NULL,"
    " title TEXT NOT NULL, text TEXT NOT NULL, url TEXT NOT NULL, fields BLOB)",
    "CREATE INDEX documents_by_file ON documents (file, digest)",
    # The keys of each document's words. FTS5 keeps no copy of them, and has only to split them at spaces.
    "CREATE VIRTUAL TABLE keys USING fts5(title, text, content='', tokenize=\"ascii tokenchars '+#'\")",
    # The words that each key has stood for, by which a match is found again in the text.
    "CREATE TABLE forms (key TEXT, word TEXT, PRIMARY KEY (key, word)) WITHOUT ROWID",
]


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One consistent view, even while the index is being updated."""
    if not path.is_file():
        raise InputError(f"There is no index {path.name}. Build it with `carrotpy index`.")
    with _connection(path, "rw") as database:  # falls back to read-only; rw can tidy up after a crash
        database.execute("BEGIN")
        if _is_blank(database, path):
            raise InputError(f"{path.name} is empty: `carrotpy index` has not finished building it.")
        yield database


@contextmanager
def writing(path: Path, patience: float = PATIENCE) -> Iterator[sqlite3.Connection]:
    """One transaction, so that an update which fails or is killed leaves the old index whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with _connection(path, "rwc", patience) as database:
        _is_blank(database, path)  # refuses another program's file before anything is written to it
        database.execute("PRAGMA journal_mode = WAL")  # searches go on during the update
        database.execute("PRAGMA cache_size = -64000")
        database.execute("BEGIN IMMEDIATE")
        try:
            if _is_blank(database, path):
                for statement in SCHEMA:
                    database.execute(statement)
            for version in range(format_of(database), FORMAT_VERSION):
                database.execute(MIGRATIONS[version])
                database.execute(f"PRAGMA user_version = {version + 1}")
            yield database
            database.commit()
        finally:
            database.rollback()
            # At rest the index is one file, readable in a read-only folder. A long search may prevent it.
            database.execute("PRAGMA busy_timeout = 500")
            with suppress(sqlite3.OperationalError):
                database.execute("PRAGMA journal_mode = DELETE")


def format_of(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]


@contextmanager
def _connection(path: Path, mode: str, patience: float = PATIENCE) -> Iterator[sqlite3.Connection]:
    # Messages give only the file's name, since those of a search are shown to visitors.
    try:
        address = f"{path.absolute().as_uri()}?mode={mode}"
        with closing(sqlite3.connect(address, patience, uri=True, isolation_level=None)) as database:
            yield database
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            raise InputError(f"{path.name} is being updated. Try again when that has finished.") from None
        if code == sqlite3.SQLITE_INTERRUPT:
            raise LimitError("it ran out of time (limits.search_seconds).") from None
        if code == sqlite3.SQLITE_NOTADB:
            raise _foreign(path) from None
        raise InputError(f"Cannot use the index {path.name}: {error}.") from None


def _is_blank(database: sqlite3.Connection, path: Path) -> bool:
    """Whether nothing is stored yet. Raises if what is stored is not an index in a known format."""
    application, version, tables = database.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not tables and path.stat().st_size != 1:  # SQLite takes a file of one byte for an empty one
        return True
    if application != APPLICATION_ID:
        raise _foreign(path)
    if version != FORMAT_VERSION and version not in MIGRATIONS:
        raise InputError(
            f"{path.name} is in index format {version}, and this carrotpy reads up to {FORMAT_VERSION}. "
            "Upgrade carrotpy."
        )
    return False


def _foreign(path: Path) -> InputError:
    return InputError(f"{path.name} is not a carrotpy index, and was left as it is.")
