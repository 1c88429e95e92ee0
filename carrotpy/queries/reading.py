"""Keyword lists, result pages and labellings, through the readers that every other command uses."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from carrotpy.documents import Document, Search
from carrotpy.errors import InputError
from carrotpy.fields import names
from carrotpy.fields.guessing import find_field, listing, sample_of
from carrotpy.fields.paths import Record, as_text, paths_in, text_at
from carrotpy.files.options import GUESS, ReadOptions
from carrotpy.files.reading import read
from carrotpy.files.tables import read_records
from carrotpy.files.unpacking import File, errors_about
from carrotpy.limits import DEFAULT_LIMITS, Limits
from carrotpy.queries.log import Line, Query, is_yes, merged, normalized

EXAMPLE = Path(__file__).with_name("example.jsonl")

_QUERY_COLUMNS = names.QUERY + names.KEYWORD
_AD_TYPES = {"ad", "ads", "paid", "sponsored", "reklama"}
_AD_FLAGS = ("ad", "is_ad", "isad", "sponsored", "paid")
_AD_ADDRESS = re.compile(r"https?://[^/]*(?:googleadservices\.com/|(?:google|bing)\.[a-z.]+/acl(?:ic)?k\b)")


def read_keywords(
    data: bytes, name: str, options: ReadOptions = GUESS, limits: Limits = DEFAULT_LIMITS
) -> list[Query]:
    """The distinct queries of a plain list, a log, or an export of Search Console, Ahrefs or Semrush."""
    records = read_records(data, name, options, limits)
    columns = paths_in(sample_of(records))
    if len(columns) == 1 and options.header is None and not (options.query_field or _known(columns)):
        # What passed for the header of a bare list is one of its keywords.
        records = read_records(data, name, options.model_copy(update={"header": False}), limits)
    with errors_about(name):
        queries = merged(_keyword_lines(records, options))
        if not queries:
            raise InputError("There are no keywords in it.")
        limits.check("query_characters", max(len(query.text) for query in queries))
    return queries


def read_pages(
    files: Iterable[File], options: ReadOptions = GUESS, limits: Limits = DEFAULT_LIMITS
) -> list[Query]:
    """The distinct queries of some files with their organic results."""
    searches: list[Search] = []
    documents = 0
    for data, name in files:
        found = read(data, name, options, limits).searches
        if not any(search.query.strip() for search in found):
            raise InputError(
                f"{name}: It has no queries with result pages. If it is a keyword list, get their pages with "
                "`carrotpy queries collect`. If it is a table of results, name its query field."
            )
        searches += found
        documents += sum(len(search.documents) for search in found)
        limits.check("documents", documents)
    return merged(map(_line, searches))


def add_labellings(queries: Sequence[Query], file: File, limits: Limits = DEFAULT_LIMITS) -> list[str]:
    """Copy the other columns of a table of queries into the queries' fields, and return their names."""
    rows = {row.text: row.fields for row in read_keywords(*file, limits=limits)}
    if not any(rows.get(query.text) for query in queries):
        raise InputError(f"{file[1]}: It labels none of the queries. It needs a column of each.")
    for query in queries:
        query.fields |= rows.get(query.text, {})
    return list(dict.fromkeys(name for fields in rows.values() for name in fields))


def _keyword_lines(records: Sequence[Record], options: ReadOptions) -> Iterator[Line]:
    columns = paths_in(sample_of(records))
    if options.query_field:
        column = find_field(options.query_field, records, columns)
    elif known := _known(columns):
        column = known
    elif len(columns) > 1:
        raise InputError(f"Which column has the keywords? Name the query field, out of: {listing(columns)}.")
    elif columns:
        column = columns[0]
        if _known([normalized(text_at(records[0], column))]):  # the heading of a plain text file
            records = records[1:]
    else:
        return
    for record in records:
        yield Line(text_at(record, column), {key: value for key, value in record.items() if key != column})


def _known(columns: Sequence[str]) -> str | None:
    """The column whose name says that it has the queries."""
    found = {names.folded(column): column for column in reversed(columns)}
    return next((found[name] for name in _QUERY_COLUMNS if name in found), None)


def _line(search: Search) -> Line:
    fields = search.about or _common([document.fields for document in search.documents])
    return Line(search.query, fields, _organic(search), search.model_written, bool(search.problems))


def _common(rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """A flat table says what it knows of a query by repeating it in each of the query's rows."""
    first = rows[0] if rows else {}
    return {key: value for key, value in first.items() if all(row.get(key) == value for row in rows)}


def _organic(search: Search) -> list[Document]:
    """Ads would give away the clicks that the clusters are compared on (the paper's section 2.1)."""
    return [
        document
        for document in search.documents
        if (document.title or document.snippet) and not _is_ad(document)
    ]


def _is_ad(document: Document) -> bool:
    if _AD_ADDRESS.match(document.url):
        return True
    return any(
        as_text(value).lower() in _AD_TYPES
        if name.lower() == "type"
        else name.lower() in _AD_FLAGS and is_yes(value)
        for name, value in document.fields.items()
    )
