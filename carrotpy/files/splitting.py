"""One search for each query: a flat table of result pages is split, and a search's pages are joined."""

from collections import Counter
from collections.abc import Sequence

from carrotpy.errors import translatable
from carrotpy.fields import names
from carrotpy.fields.guessing import Fields, find_field
from carrotpy.fields.paths import Record, text_at
from carrotpy.files.contents import Contents, Page, Skipped
from carrotpy.files.options import ReadOptions

_VALUESERP = Fields(*(f"result.organic_results.{name}" for name in ("title", "snippet", "link")))


def query_column(records: Sequence[Record], columns: Sequence[str], options: ReadOptions) -> str:
    """The column of queries; empty if the table is one search."""
    if options.query_field is not None:
        return options.query_field and find_field(options.query_field, records, columns)
    by_name = {names.folded(column): column for column in reversed(columns)}
    endings = {name.rpartition(" ")[2] for name in by_name}
    has_ranks = not endings.isdisjoint(names.RANK)
    # Without ranks, a keyword is more likely a tag; without addresses too, a query is the kind of a request.
    known = names.QUERY + names.KEYWORD if has_ranks else () if endings.isdisjoint(names.URL) else names.QUERY
    column = next((by_name[name] for name in known if name in by_name), "")
    if not column or endings.isdisjoint(names.TITLE + names.SNIPPET):
        return ""
    if column in (options.title_field, options.snippet_field):
        return ""
    results_a_query = len(records) / len({text_at(record, column) for record in records})
    return column if results_a_query >= 1.5 or _VALUESERP.title in columns else ""


def split_table(table: Contents, column: str, columns: Sequence[str]) -> None:
    fields = _VALUESERP if _VALUESERP.title in columns else None
    if not (column or fields):
        return
    (whole,), pages = table.pages, dict[str, Page]()
    for record in whole.records:
        query = text_at(record, column)
        if query not in pages:
            pages[query] = Page([], query, whole.about, fields, whole.html)
        if not fields or any(text_at(record, path) for path in fields):
            pages[query].records.append(record)
    table.pages = list(pages.values()) or [whole]
    if ads := len(whole.records) - sum(len(page.records) for page in table.pages):
        table.skipped.append(Skipped(translatable(f"Rows for ads or empty searches: {ads:,}.")))


def join_pages(tables: Sequence[Contents]) -> None:
    """Move the later pages of a search into its first. A page that comes twice starts another search."""
    seen: Counter[tuple[str, int | None]] = Counter()
    searches: dict[tuple[str, int], list[Page]] = {}
    for page in (page for table in tables for page in table.pages if page.query and page.offset is not None):
        seen[page.query, page.offset] += 1
        searches.setdefault((page.query, seen[page.query, page.offset]), []).append(page)
    moved: set[int] = set()
    for pages in searches.values():
        first, *later = sorted(pages, key=lambda page: page.offset or 0)
        problems = [problem for page in pages for problem in page.about.get("problems", [])]
        first.records += [record for page in later for record in page.records]
        first.about = {"problems": problems}
        moved.update(map(id, later))
    for table in tables:
        table.pages = [page for page in table.pages if id(page) not in moved]
