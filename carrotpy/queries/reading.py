"""Keyword lists, result pages and labellings, through the readers that every other command uses."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from carrotpy.documents import Document, Search
from carrotpy.errors import InputError
from carrotpy.fields import names
from carrotpy.fields.guessing import ADDRESS, Fields, find_field, listing, sample_of, unused_text
from carrotpy.fields.paths import Record, abridged, as_text, paths_in, text_at
from carrotpy.files.cells import convert_columns
from carrotpy.files.contents import Contents
from carrotpy.files.gathering import entries_in
from carrotpy.files.options import GUESS, ReadOptions
from carrotpy.files.searches import searches_in
from carrotpy.files.splitting import query_column
from carrotpy.files.tables import contents_of
from carrotpy.files.unpacking import File, errors_about
from carrotpy.limits import DEFAULT_LIMITS, Limits
from carrotpy.queries import log
from carrotpy.queries.log import Line, Query

EXAMPLE = Path(__file__).with_name("example.jsonl")

_QUERY_COLUMNS = names.QUERY + names.KEYWORD
_MIN_RESULTS = 1.5  # for a query, on average, in a table of results
_AD_TYPES = {"ad", "ads", "paid", "sponsored", "reklama"}
_AD_FLAGS = ("ad", "is_ad", "isad", "sponsored", "paid")
_AD_ADDRESS = re.compile(r"https?://[^/]*(?:googleadservices\.com/|(?:google|bing)\.[a-z.]+/acl(?:ic)?k\b)")


class _Page(NamedTuple):
    """A query's results, before their rows' counts have become the query's."""

    line: Line
    rows: Sequence[Mapping[str, Any]]


def read_queries(
    files: Iterable[File], options: ReadOptions = GUESS, limits: Limits = DEFAULT_LIMITS
) -> list[Query]:
    """The distinct queries of keyword lists, logs or result pages, with all that the files say of them."""
    lines: list[Line] = []
    records = 0
    read = []
    for name, load, *_ in (entry for file in files for entry in entries_in(file, [], limits)):
        read.append(name)
        with errors_about(name):
            for table in _tables(load(), name, options, limits):
                records += sum(len(page.records) for page in table.pages)
                limits.check("documents", records)
                lines += _lines(table, options, limits)
    with errors_about(", ".join(read[:3]) + "…" * (len(read) > 3)):
        queries = log.merged(lines)
        if not queries:
            raise InputError("There are no keywords in it.")
        limits.check("query_characters", max(len(query.text) for query in queries))
    return queries


def read_pages(
    files: Iterable[File], options: ReadOptions = GUESS, limits: Limits = DEFAULT_LIMITS
) -> list[Query]:
    """As `read_queries`, for work that needs the text of result pages."""
    queries = read_queries(files, options, limits)
    if any(query.documents or query.failed for query in queries):
        return queries
    if any(query.addresses for query in queries):
        raise InputError(
            "These results are only addresses, and kinds of need are found in the results' words. "
            "Group the queries by topic instead, as `carrotpy queries topics` does, or get their pages "
            "with `carrotpy queries collect`."
        )
    raise InputError(
        "There are no queries with result pages. If it is a keyword list, group it by topic, as `carrotpy "
        "queries topics` does, or get its pages with `carrotpy queries collect`. If it is a table of "
        "results, name its query field."
    )


def add_labellings(queries: Sequence[Query], file: File, limits: Limits = DEFAULT_LIMITS) -> list[str]:
    """Copy the other columns of a table of queries into the queries' fields, and return their names."""
    rows = {row.text: row.fields for row in read_queries([file], limits=limits)}
    if not any(rows.get(query.text) for query in queries):
        raise InputError(f"{file[1]}: It labels none of the queries. It needs a column of each.")
    for query in queries:
        query.fields |= rows.get(query.text, {})
    return list(dict.fromkeys(name for fields in rows.values() for name in fields))


def _tables(data: bytes, name: str, options: ReadOptions, limits: Limits) -> list[Contents]:
    tables = contents_of(data, name, options, limits)
    columns = paths_in(
        record for table in tables for page in table.pages[:1] for record in sample_of(page.records)
    )
    is_bare = len(columns) == 1 and options.header is None and not (options.query_field or _known(columns))
    if is_bare and tables[0].separator is not None:  # what passed for its header is one of its keywords
        return contents_of(data, name, options.model_copy(update={"header": False}), limits)
    return tables


def _lines(table: Contents, options: ReadOptions, limits: Limits) -> Iterable[Line]:
    records = [record for page in table.pages for record in page.records]
    columns = paths_in(map(abridged, sample_of(records)))
    links = [name for name in columns if _holds_addresses(sample_of(records), name)]
    if any(page.query or page.fields or page.about.get("problems") for page in table.pages):
        if not links or _has_text(records, [name for name in columns if name not in links], options):
            return _result_lines(table, options, limits)
        return _counted([_addresses(page.query, page.about, page.records, links) for page in table.pages])
    if not columns:
        return []
    if len(records) == 1 and "error" in records[0] and not _known(columns):
        return [_failure(table.name, text_at(records[0], "error"))]

    column = _query_column(records, columns, options)
    if len(columns) == 1 and _known([log.normalized(text_at(records[0], column))]):
        records = records[1:]  # the heading of a plain text file
    texts = [text_at(record, column) for record in records]
    others = [name for name in columns if name != column]
    # A keyword may have a remark beside it. A result is one of several, or has a rank or an address.
    are_results = len(texts) >= _MIN_RESULTS * len(set(texts)) or query_column(records, columns, options)
    if are_results and _has_text(records, others, options):
        return _result_lines(table, options.model_copy(update={"query_field": column}), limits)

    if table.separator is not None:
        convert_columns(records, [name for name in others if not log.has_role(name)])
    rows = [{name: value for name, value in record.items() if name != column} for record in records]
    if not links or any(map(log.is_of_a_log, others)):
        return [Line(text, row, _links_in([row], links)) for text, row in zip(texts, rows, strict=True)]
    pages: dict[str, list[Record]] = {}
    for text, row in zip(texts, rows, strict=True):
        pages.setdefault(text, []).append(row)
    return _counted([_addresses(text, {}, own, links) for text, own in pages.items()])


def _query_column(records: Sequence[Record], columns: Sequence[str], options: ReadOptions) -> str:
    if options.query_field:
        return find_field(options.query_field, records, columns)
    if not _known(columns) and (len(columns) > 1 or log.has_role(columns[0])):
        raise InputError(f"Which column has the keywords? Name the query field, out of: {listing(columns)}.")
    return _known(columns) or columns[0]


def _has_text(records: Sequence[Record], columns: Sequence[str], options: ReadOptions) -> bool:
    words = {word for name in columns for word in names.folded(name).split()[-1:]}
    is_named = options.title_field or options.snippet_field or words & {*names.TITLE, *names.SNIPPET}
    return bool(is_named or unused_text(records, columns, Fields()))


def _links_in(rows: Sequence[Record], columns: Sequence[str]) -> list[Document]:
    return [Document(url=url) for row in rows for name in columns for url in text_at(row, name).split()]


def _addresses(query: str, about: Mapping[str, Any], rows: Sequence[Record], links: Sequence[str]) -> _Page:
    return _Page(Line(query, about, _links_in(rows, links)), rows)


def _holds_addresses(sample: Sequence[Record], column: str) -> bool:
    values = [text for record in sample if (text := text_at(record, column))]
    is_named = names.folded(column) in ("url", "urls", "link")  # some trackers leave out the scheme
    return 2 * sum(bool(ADDRESS.match(text)) or (is_named and "." in text) for text in values) > len(values)


def _known(columns: Sequence[str]) -> str | None:
    """The column whose name says that it has the queries."""
    found = {names.folded(column): column for column in reversed(columns)}
    return next((found[name] for name in _QUERY_COLUMNS if name in found), None)


def _result_lines(table: Contents, options: ReadOptions, limits: Limits) -> Iterator[Line]:
    searches = searches_in(table, [], options, limits)[0]
    yield from _counted([_page(search) for search in searches if search.query.strip()])
    for number, search in enumerate(searches, 1):
        if not search.query.strip() and (search.problems or (len(searches) > 1 and not search.documents)):
            place = table.name if len(searches) == 1 else f"{table.name} #{number}"
            yield _failure(place, search.problems[0] if search.problems else "no results")


def _failure(place: str, reason: str) -> Line:
    """A service's refusal may not say which query it refused, so its place stands for that."""
    return Line(f"{log.UNKNOWN} {place[-200:]}: {reason[:200]}", {}, failed=True)


def _page(search: Search) -> _Page:
    # Ads would give away the clicks that the clusters are compared on (the paper's section 2.1).
    organic = [document for document in search.documents if not _is_ad(document)]
    line = Line(search.query, search.about, organic, search.model_written, bool(search.problems))
    return _Page(line, [document.fields for document in search.documents])


def _counted(pages: Sequence[_Page]) -> Iterator[Line]:
    by_result = log.counted_by_result(page.rows for page in pages)
    for line, rows in pages:
        fields = log.query_fields(line.text, rows, by_result)
        if line.fields:  # the page speaks for itself, so its rows add only counts
            fields = {name: value for name, value in fields.items() if log.is_count(name)} | dict(line.fields)
        yield line._replace(fields=fields)


def _is_ad(document: Document) -> bool:
    if _AD_ADDRESS.match(document.url):
        return True
    return any(
        as_text(value).lower() in _AD_TYPES
        if name.lower() == "type"
        else name.lower() in _AD_FLAGS and log.is_yes(value)
        for name, value in document.fields.items()
    )
