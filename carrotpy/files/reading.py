"""From files and folders to the searches in them."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from carrotpy.documents import Search
from carrotpy.errors import InputError, LimitError
from carrotpy.fields.guessing import Fields, listing
from carrotpy.fields.names import folded
from carrotpy.files.contents import Contents, Dialect, Skipped
from carrotpy.files.decoding import is_unicode
from carrotpy.files.formats import FORMATS
from carrotpy.files.gathering import Entry, entries_at, entries_in
from carrotpy.files.options import ALL_SHEETS, GUESS, ReadOptions
from carrotpy.files.searches import Part, searches_in
from carrotpy.files.splitting import join_pages
from carrotpy.files.tables import contents_of
from carrotpy.files.unpacking import errors_about
from carrotpy.limits import DEFAULT_LIMITS, Limits

__all__ = ["SUFFIXES", "Fields", "ReadOptions", "Reading", "read", "read_path", "read_paths", "read_whole"]

SUFFIXES = tuple(FORMATS)
"""The endings of the names of files of records. Each may be followed by `.gz`."""


@dataclass(frozen=True, slots=True)
class Reading:
    """What some files hold, and how they were understood."""

    searches: list[Search]
    """At least one. Plain lists and tables are one search, whose documents are their records in order."""
    parts: list[Part]
    """One for each file or sheet that was read."""
    skipped: list[Skipped]
    sheets: list[str]
    """The names of all sheets, read or not."""

    @property
    def fields(self) -> Fields:
        return self.parts[0].fields

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for part in self.parts for column in part.columns))

    @property
    def dialect(self) -> Dialect:
        return self.parts[0].dialect

    def search(self, query: str | None = None) -> Search:
        """All that was found for this query. If there is only one query, this one replaces it."""
        queries = list(
            dict.fromkeys(search.query for search in self.searches if search.query or search.documents)
        )
        if len(queries) <= 1:
            return _joined(self.searches, "".join(queries) if query is None else query)
        for key in (str, str.casefold):
            if query is not None and (
                found := [s for s in self.searches if key(s.query.strip()) == key(query.strip())]
            ):
                return _joined(found, found[0].query)
        raise InputError(
            f"There are {len(queries):,} searches. Choose one by its query, out of: {listing(queries, 60)}. "
            "To group them all together, set the query field to ''."
        )


def read_path(path: Path, options: ReadOptions = GUESS, limits: Limits = DEFAULT_LIMITS) -> Reading:
    """Read a file, a folder, or standard input if the path is `-`."""
    return read_paths([path], options, limits)


def read_paths(
    paths: Sequence[Path], options: ReadOptions = GUESS, limits: Limits = DEFAULT_LIMITS
) -> Reading:
    skipped: list[Skipped] = []
    entries = [entry for path in paths for entry in entries_at(path, skipped, limits)]
    return _read(", ".join(map(str, paths)), entries, skipped, options, limits)


def read(data: bytes, name: str, options: ReadOptions = GUESS, limits: Limits = DEFAULT_LIMITS) -> Reading:
    """Read the bytes of a file or an archive."""
    skipped: list[Skipped] = []
    return _read(name, entries_in((data, name), skipped, limits), skipped, options, limits)


def read_whole(path: Path, options: ReadOptions, limits: Limits) -> Reading:
    """Read a file as it is read in a folder, where plain text and a web page are one document each."""
    skipped: list[Skipped] = []
    entries = [entry._replace(is_whole=True) for entry in entries_at(path, skipped, limits)]
    return _read(str(path), entries, skipped, options, limits)


def _read(
    origin: str, entries: Sequence[Entry], skipped: list[Skipped], options: ReadOptions, limits: Limits
) -> Reading:
    tables = list(_tables_in(entries, skipped, options, limits))
    if (
        tables
        and tables[0].format == "html"
        and not (entries[1:] or entries[0].is_whole or options.file_format)
    ):
        raise InputError(f"{origin}: This is one web page, not a list of records. Open a folder of pages.")
    named = {entry.name for entry in entries if entry.is_named and options.sheet != ALL_SHEETS}
    labels = _label(tables, by_file=len(entries) > 1)
    join_pages(tables)
    searches, parts = [], []
    for table, own in zip(tables, _options_for(tables, options), strict=True):
        place = ", ".join(filter(None, [table.name, table.sheet]))
        with _skipping(place, None if table.name in named else skipped):
            if table.pages:
                its_searches, part = searches_in(table, labels, own, limits)
                searches += its_searches
                parts.append(part)
        skipped += [s._replace(place=f"{table.name}, {s.place}" if s.place else place) for s in table.skipped]
    if not parts:
        raise InputError(f"{origin}: There is nothing to read. {' '.join(map(str, skipped[:3]))}")
    if options.query_field == "" or (len(parts) > 1 and any(s.documents and not s.query for s in searches)):
        queries = {search.query for search in searches}
        searches = [_joined(searches, queries.pop() if len(queries) == 1 else "")]
    return Reading(searches, parts, skipped, list(dict.fromkeys(s for table in tables for s in table.sheets)))


def _tables_in(
    entries: Sequence[Entry], skipped: list[Skipped], options: ReadOptions, limits: Limits
) -> Iterator[Contents]:
    start, count = time.monotonic(), 0
    for entry in entries:
        if time.monotonic() - start > entry.most_seconds:
            raise LimitError(f"The files take over {entry.most_seconds} seconds to open. Open fewer at once.")
        with _skipping(entry.name, None if entry.is_named else skipped):
            data, own = entry.load(), options
            if options.encoding and len(entries) > 1 and is_unicode(data):  # it is meant for the other files
                own = options.model_copy(update={"encoding": None})
            for table in contents_of(data, entry.name, own, limits, entry.is_whole):
                count += sum(len(page.records) for page in table.pages)
                yield table
        limits.check("documents", count)


@contextmanager
def _skipping(place: str, skipped: list[Skipped] | None) -> Iterator[None]:
    """An error is listed, or else raised with its place."""
    with errors_about(place):
        try:
            yield
        except InputError as error:
            if skipped is None:
                raise
            skipped.append(Skipped(str(error), place=place, files=1))


def _options_for(tables: Sequence[Contents], options: ReadOptions) -> list[ReadOptions]:
    """A field that is named, and that only some of the tables have, is guessed in the others."""
    columns = [
        {folded(key) for page in t.pages for first in page.records[:1] for key in first} for t in tables
    ]
    named = options.model_dump(include={"title_field", "snippet_field", "url_field"}, exclude_none=True)
    found = {
        option: folded(name) for option, name in named.items() if any(folded(name) in own for own in columns)
    }
    return [options.model_copy(update={o: None for o in found if found[o] not in own}) for own in columns]


def _label(tables: Sequence[Contents], by_file: bool) -> list[str]:
    """Give each record the names of its file and its sheet, where these differ. Returns the new fields."""
    labels = []
    by_sheet = len({table.sheet for table in tables} - {""}) > 1
    for label, is_needed in (("file", by_file), ("sheet", by_sheet)):
        if is_needed:
            values = [
                (t.name if label == "file" else t.sheet, page.records) for t in tables for page in t.pages
            ]
            while any(label in record for _, records in values for record in records):
                label = f"source {label}"
            for value, records in values:
                for record in records:
                    record[label] = value
            labels.append(label)
    return labels


def _joined(searches: Sequence[Search], query: str) -> Search:
    if len(searches) == 1:
        return replace(searches[0], query=query)
    return Search(
        query,
        [document for search in searches for document in search.documents],
        problems=[problem for search in searches for problem in search.problems] or (),
        model_written=any(search.model_written for search in searches),
    )
