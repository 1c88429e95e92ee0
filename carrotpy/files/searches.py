"""From the records of one file or sheet to documents and searches."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from carrotpy.documents import NO_FIELDS, PARTS, Document, Search
from carrotpy.errors import LimitError
from carrotpy.fields import names
from carrotpy.fields.guessing import Fields, given_fields, guess_fields, sample_of, unused_text
from carrotpy.fields.paths import Record, abridged, as_text, paths_in, text_at
from carrotpy.files.cells import convert_columns
from carrotpy.files.contents import Contents, Dialect, Page
from carrotpy.files.markup import has_markup, looks_like_html, plain_text
from carrotpy.files.options import GUESS, ReadOptions
from carrotpy.files.splitting import query_column, split_table
from carrotpy.limits import Limits

_MOST_COLUMNS = 1_000


class Part(NamedTuple):
    """How one file or sheet was understood."""

    name: str
    sheet: str
    """Empty unless its workbook has several."""
    records: int
    format: str
    encoding: str
    fields: Fields
    columns: list[str]
    """The paths that a field can be chosen from; none if the file is one document."""
    unused_text: list[str]
    """Those that hold prose, yet are neither the title nor the snippet."""
    query_field: str
    """The column that split a table into searches."""
    html: bool
    """Whether markup was removed from titles and snippets."""
    dialect: Dialect


def searches_in(
    table: Contents, labels: Sequence[str], options: ReadOptions, limits: Limits
) -> tuple[list[Search], Part]:
    """`labels` are the fields that say where each record is from, and so cannot be its text."""
    options = GUESS if table.is_article else options
    records = [record for page in table.pages for record in page.records]
    columns = [column for column in _columns(records) if column not in labels]
    query_field = ""
    if len(table.pages) == 1 and not (table.pages[0].query or table.pages[0].fields):
        query_field = query_column(records, columns, options)
        split_table(table, query_field, columns)
    pages, free = table.pages, [column for column in columns if column != query_field]
    fields = _fields_of(pages, records, free, options)
    decimal_mark = None
    if table.separator is not None or table.format in ("ris", "medline", "wos", "bibtex"):
        decimal_mark = convert_columns(records, [column for column in free if column not in fields[0]])
    throughout = _has_markup(records, fields[0])
    html = [  # one search of a batch may have come from an engine that sends HTML
        (throughout or _has_markup(page.records, paths)) if known is None else known
        for page, paths in zip(pages, fields, strict=True)
        for known in [page.html if options.html is None else options.html]
    ]
    searches = [_search(*arguments, limits) for arguments in zip(pages, fields, html, strict=True)]
    return searches, Part(
        table.name,
        table.sheet,
        sum(len(search.documents) for search in searches),
        table.format,
        table.encoding,
        fields[0],
        [] if table.is_article else columns,
        [] if pages[0].fields else unused_text(records, free, fields[0]),
        query_field,
        any(html),
        _dialect(table, decimal_mark),
    )


def _dialect(table: Contents, decimal_mark: str | None) -> Dialect:
    """Excel opens tabs only in UTF-16. A lone column shows no separator, but cp1250 means a Polish Excel."""
    if table.separator == "\t" and table.encoding.startswith("utf-16"):
        return Dialect("\t", decimal_mark or ".", "utf-16")
    if table.separator == ";" or (table.separator == "" and table.encoding.endswith("1250")):
        return Dialect(";", decimal_mark or ",")
    return Dialect(",", decimal_mark or ".")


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
    if "abstract" in names.folded(fields.snippet):  # publishers mark up only a formula here and there
        return any(has_markup(text_at(record, path)) for record in records[:5_000] for path in paths)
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
