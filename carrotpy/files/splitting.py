"""A flat table of result pages, with the query in a column, as one search for each query."""

from collections.abc import Sequence

from carrotpy.fields import names
from carrotpy.fields.guessing import Fields, find_field
from carrotpy.fields.paths import Record, text_at
from carrotpy.files.layouts import Page
from carrotpy.files.options import ReadOptions

_VALUESERP = Fields(*(f"result.organic_results.{name}" for name in ("title", "snippet", "link")))


def query_column(records: Sequence[Record], columns: Sequence[str], options: ReadOptions) -> str:
    """The column of queries; empty if the table is one search."""
    if options.query_field is not None:
        return options.query_field and find_field(options.query_field, records, columns)
    by_name = {names.folded(column): column for column in reversed(columns)}
    endings = {name.rpartition(" ")[2] for name in by_name}
    # Without ranks, a keyword is more likely a tag on an article than the query that found it.
    known = names.QUERY if endings.isdisjoint(names.RANK) else names.QUERY + names.KEYWORD
    column = next((by_name[name] for name in known if name in by_name), "")
    if not column or endings.isdisjoint(names.TITLE + names.SNIPPET):
        return ""
    if column in (options.title_field, options.snippet_field):
        return ""
    results_a_query = len(records) / len({text_at(record, column) for record in records})
    return column if results_a_query >= 1.5 or _VALUESERP.title in columns else ""


def split_table(table: Page, column: str, columns: Sequence[str]) -> list[Page]:
    fields = _VALUESERP if _VALUESERP.title in columns else None
    if not (column or fields):
        return [table]
    pages: dict[str, Page] = {}
    for record in table.records:
        query = text_at(record, column)
        if query not in pages:
            pages[query] = Page([], query, table.about, fields)
        # ValueSERP gives ads and empty searches rows of their own.
        if not fields or any(text_at(record, path) for path in fields):
            pages[query].records.append(record)
    return list(pages.values()) or [table]
