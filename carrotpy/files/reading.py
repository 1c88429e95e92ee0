"""From a file to the searches in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from carrotpy.documents import NO_FIELDS, PARTS, Document, Search
from carrotpy.errors import InputError, LimitError
from carrotpy.fields.guessing import Fields, given_fields, guess_fields, listing, sample_of
from carrotpy.fields.paths import Record, abridged, as_text, paths_in, text_at
from carrotpy.files.layouts import Page
from carrotpy.files.markup import looks_like_html, plain_text
from carrotpy.files.options import GUESS, FileFormat, ReadOptions
from carrotpy.files.splitting import query_column, split_table
from carrotpy.files.tables import read_contents
from carrotpy.files.unpacking import FORMATS, errors_about, load
from carrotpy.limits import DEFAULT_LIMITS, Limits

__all__ = ["SUFFIXES", "Fields", "ReadOptions", "Reading", "read", "read_path"]

SUFFIXES = tuple(FORMATS)
"""The endings of the names of files that can be read. Each may be followed by `.gz`."""
_MOST_COLUMNS = 1_000


@dataclass(frozen=True, slots=True)
class Reading:
    """What a file holds, and how it was understood."""

    searches: list[Search]
    """At least one. A plain list or table is one search, whose documents are its records in order."""
    fields: Fields
    columns: list[str]
    """The paths that a field can be chosen from."""
    format: FileFormat
    sheet: str = ""
    """The sheet that was read, if a workbook has several."""
    encoding: str = ""
    query_field: str = ""
    """The column that split a table into searches."""
    html: bool = False
    """Whether markup was removed from titles and snippets."""

    def search(self, query: str | None = None) -> Search:
        """The search with this query. In a file of one search, a query replaces the file's own."""
        if len(self.searches) == 1:
            return self.searches[0] if query is None else replace(self.searches[0], query=query)
        for key in (str, str.casefold):
            for search in self.searches:
                if query is not None and key(search.query.strip()) == key(query.strip()):
                    return search
        problem = "Choose one by its query" if query is None else f"None has the query {query!r}. They are"
        queries = listing([search.query for search in self.searches], most=60)
        hint = " To group them all together, set the query field to ''." if self.query_field else ""
        raise InputError(f"The file holds {len(self.searches):,} searches. {problem}: {queries}.{hint}")


def read_path(path: Path, options: ReadOptions = GUESS, limits: Limits = DEFAULT_LIMITS) -> Reading:
    """Read a file, or standard input if the path is `-`."""
    return read(*load(path, limits), options, limits)


def read(data: bytes, name: str, options: ReadOptions = GUESS, limits: Limits = DEFAULT_LIMITS) -> Reading:
    """Read a file's bytes. Its name hints at the format, and stands in every error."""
    with errors_about(name):
        pages, file_format, sheet, encoding = read_contents(data, name, options, limits)
        records = [record for page in pages for record in page.records]
        columns = _columns(records)
        query_field = ""
        if len(pages) == 1 and not (pages[0].query or pages[0].fields):
            query_field = query_column(records, columns, options)
            pages = split_table(pages[0], query_field, columns)
        fields = _fields_of(pages, records, [column for column in columns if column != query_field], options)
        html = [options.html] * len(pages)
        if options.html is None:  # one search of a batch may have come from an engine that sends HTML
            throughout = pages[0].html or _has_markup(records, fields[0])
            html = [
                not page.exact and (throughout or _has_markup(page.records, paths))
                for page, paths in zip(pages, fields, strict=True)
            ]
        searches = [
            _search(page, paths, bool(marked), limits)
            for page, paths, marked in zip(pages, fields, html, strict=True)
        ]
        return Reading(searches, fields[0], columns, file_format, sheet, encoding, query_field, any(html))


def _columns(records: Sequence[Record]) -> list[str]:
    """One record of each shape shows the top-level fields, and a sample shows the nested ones."""
    shapes = {tuple(record): record for record in records}
    sample = [*sample_of(records), *sample_of(list(shapes.values()))]
    return paths_in(map(abridged, sample))[:_MOST_COLUMNS]


def _fields_of(
    pages: list[Page], records: list[Record], columns: list[str], options: ReadOptions
) -> list[Fields]:
    """For each page: the fields that the user named, or else those of its layout, or else a guess."""
    given = given_fields(records, columns, (options.title_field, options.snippet_field, options.url_field))
    guess = Fields() if all(page.fields for page in pages) else guess_fields(records, columns, given)
    return [(page.fields or guess)._replace(**given) for page in pages]


def _has_markup(records: Sequence[Record], fields: Fields) -> bool:
    paths = [path for path in (fields.title, fields.snippet) if path]
    sample = sample_of(records)
    return looks_like_html(["".join(text_at(record, path)[:2_000] for path in paths) for record in sample])


def _search(page: Page, fields: Fields, html: bool, limits: Limits) -> Search:
    records, about = page.records, dict(page.about)
    limits.check("query_characters", len(page.query))
    titles, snippets, urls = (
        [text_at(record, path) for record in records] if path else [""] * len(records) for path in fields
    )
    _check_lengths(titles, snippets, limits)
    if html:
        titles, snippets = list(map(plain_text, titles)), list(map(plain_text, snippets))
    subtopics = _take(about, "subtopics", dict) or {}
    topics = _topics(records)
    others = _other_fields(records, {*fields, *(["topics"] if topics else [])} - {""})
    return Search(
        query=page.query,
        documents=list(map(Document, titles, snippets, urls, others)),
        problems=[as_text(problem) for problem in _take(about, "problems", list) or []] or (),
        topics=topics,
        subtopics={key: as_text(text) for key, text in subtopics.items()},
        model_written=bool(_take(about, "model_written", bool)),
        about=about,
    )


def _take(about: Record, key: str, kind: type) -> Any:
    return about.pop(key) if isinstance(about.get(key), kind) else None


def _check_lengths(titles: list[str], snippets: list[str], limits: Limits) -> None:
    lengths = [len(title) + len(snippet) for title, snippet in zip(titles, snippets, strict=True)]
    longest = max(lengths, default=0)
    try:
        limits.check("document_characters", longest)
    except LimitError as error:
        raise LimitError(f"Record {lengths.index(longest) + 1}: {error}") from None


def _topics(records: Sequence[Record]) -> Sequence[Sequence[str]]:
    """Lists of subtopic ids under `topics` make a search labelled. Anything else there is just a field."""
    values = [record.get("topics") for record in records]
    given = [value for value in values if value is not None]
    if not given or not all(isinstance(value, list) for value in given):
        return ()
    if not all(isinstance(topic, str | int | float) for value in given for topic in value):
        return ()
    return [[str(topic) for topic in value or ()] for value in values]


def _other_fields(records: Sequence[Record], used: set[str]) -> Sequence[Mapping[str, Any]]:
    """The other fields. One that is called `title` but is not the title must not clash with it in exports."""
    if all(record.keys() <= used for record in records):
        return [NO_FIELDS] * len(records)
    renamed = {name: f"original_{name}" for name in PARTS}
    return [
        {renamed.get(key, key): value for key, value in record.items() if key not in used}
        for record in records
    ]
