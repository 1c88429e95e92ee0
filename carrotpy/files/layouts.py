"""Where the records are in a JSON file: a plain list, our own searches, or a search service's reply."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from carrotpy.errors import InputError, translatable
from carrotpy.fields.guessing import Fields, listing
from carrotpy.fields.paths import LONGEST_PATH, Record, as_text, text_at, value_at
from carrotpy.files.contents import Page
from carrotpy.limits import Limits

FIXTURE_FORMAT = "carrotpy-search"
FIXTURE_VERSION = 1
OWN_FIELDS = Fields("title", "snippet", "url")

_LIST_NAMES = ("results", "documents", "docs", "records", "hits", "items", "data", "rows")
_QUERY_NAMES = (
    "q",
    "query",
    "search_query",
    "text",
    "k",
    "_nkw",
    "term",
    "p",
)  # each engine's own, in SerpApi
_OFFSET_NAMES = ("start", "first", "offset", "b", "pn", "page", "p")


def pages_in(values: list[Any], records_field: str | None, limits: Limits) -> list[Page]:
    """The searches in the top-level values of a JSON or JSON Lines file."""
    if records_field:
        return [Page([item for value in values for item in _list_at(value, records_field)])]
    items = _items(values)
    found = [_known_pages(item) for item in items[:20]]
    if any(pages is not None for pages in found):
        limits.check("documents", len(items))
        return [page for number, item in enumerate(items, 1) for page in _search(item, number)]
    if len(values) == 1 and isinstance(values[0], dict):
        return [_wrapped(values[0], limits)]
    return [Page(items)]


def _items(values: list[Any]) -> list[Any]:
    """A lone list, or lines that each hold a batch of records, make one list. Other lines are its items."""
    if len(values) == 1 and isinstance(values[0], list):
        return values[0]
    if all(_all(dict, value) for value in values):
        return [item for batch in values for item in batch]
    return values


def _search(item: Any, number: int) -> list[Page]:
    pages = _known_pages(item)
    if pages is not None:
        return pages
    if isinstance(item, dict) and "query" in item and item.get("results") is None:
        return [_own({**item, "results": []})]
    if isinstance(item, dict) and item.get("error"):
        return [_serp(item, {}, "results")]
    raise InputError(f"Entry {number} is not a search with a query and results, as the others are.")


def _known_pages(item: Any) -> list[Page] | None:
    if not isinstance(item, dict):
        return None
    if item.get("format") == FIXTURE_FORMAT:
        return [_fixture(item)]
    if "query" in item and isinstance(item.get("results"), list):
        return [_own(item)]
    if isinstance(item.get("result"), dict) and "search_parameters" in item["result"]:  # a ValueSERP batch
        item = item["result"]
    if "organic_results" in item or "search_parameters" in item or list(item) == ["error"]:  # SerpApi
        return [_serp(item, item.get("search_parameters"), "organic_results")]
    if isinstance(item.get("organic"), list) or "searchParameters" in item:  # Serper
        return [_serp(item, item.get("searchParameters"), "organic")]
    if "tasks" in item and ("status_code" in item or value_at(item, "tasks.result.keyword")):
        return [page for task in _records(item["tasks"]) or [item] for page in _dataforseo(task)]
    return None


def _fixture(item: Record) -> Page:
    version = item.get("version")
    if type(version) is not int or version < 1:
        raise InputError(f"This saved search has no valid version; expected {FIXTURE_VERSION}.")
    if version > FIXTURE_VERSION:
        raise InputError(
            f"This search was saved in version {version} of the format, and this carrotpy reads up to "
            f"version {FIXTURE_VERSION}. Upgrade carrotpy to open it."
        )
    if not isinstance(item.get("results"), list):
        raise InputError("This saved search has no list of results.")
    page = _own(item)
    page.fields, page.html = OWN_FIELDS, False
    return page


def _own(item: Record) -> Page:
    about = {
        key: value for key, value in item.items() if key not in ("format", "version", "query", "results")
    }
    return Page(item["results"], text_at(item, "query"), about)


def _serp(reply: Record, asked: Any, list_name: str) -> Page:
    asked = asked if isinstance(asked, dict) else {}
    query_name = next((name for name in _QUERY_NAMES if asked.get(name)), "")
    offsets = (as_text(asked.get(name))[:9] for name in _OFFSET_NAMES if name != query_name)
    page = Page(
        _list(reply.get(list_name)), as_text(asked.get(query_name)), {}, Fields("title", "snippet", "link")
    )
    page.offset = next((int(offset) for offset in offsets if offset.isdecimal()), 0)
    error, status = text_at(reply, "error"), text_at(reply, "search_metadata.status")
    if error and "any results" not in error:  # SerpApi reports an empty search as an error
        page.about = {"problems": [error]}
    elif not error and status not in ("", "Success", "Cached"):
        page.about = {"problems": [translatable(f"The search had not finished: its status is {status!r}.")]}
    elif list_name not in reply:  # a search for news, places or products
        lists = (items for name, items in reply.items() if name.endswith(("_results", "news", "places")))
        page.records = next((items for items in lists if items and _all(dict, items)), [])
    return page


def _dataforseo(task: Record) -> Iterator[Page]:
    fine = task.get("status_code") in (None, 20000, 40102)  # "Ok." and "No Search Results."
    about = (
        {} if fine else {"problems": [text_at(task, "status_message") or translatable("The search failed.")]}
    )
    for result in _records(task.get("result")) or [{"keyword": text_at(task, "data.keyword")}]:
        organic = [item for item in _records(result.get("items")) if item.get("type") == "organic"]
        yield Page(organic, text_at(result, "keyword"), about, Fields("title", "description", "url"))


def _wrapped(item: Record, limits: Limits) -> Page:
    """One object: a table of some shape, an envelope around a list of records, or a lone record."""
    if (table := _table(item, limits)) is not None:
        return Page(table)
    lists = dict(_lists(item, "", depth=4))
    path = _records_path(item, lists)
    if path is None:
        return Page([item] if item else [])
    queries = (value_at(item, key) for key in ("query", "q", "parameters.queryHint"))
    query = next((query for query in queries if isinstance(query, str)), "")
    return Page(lists[path], query, {key: item[key] for key in ("model_written", "problems") if key in item})


def _table(item: Record, limits: Limits) -> list[Record] | None:
    """The shapes in which data frames are saved: split, by column or by key."""
    values = list(item.values())
    rows: Iterable[Any]
    if isinstance(item.get("columns"), list) and _all(list, item.get("data")):
        columns, rows = [as_text(name) for name in item["columns"]], item["data"]
    elif len(values) < 2:
        return None
    elif _all(list, values) and len(set(map(len, values))) == 1:
        if not values[0] or any(isinstance(column[0], dict) for column in values):
            return None
        columns, rows = list(item), zip(*values, strict=True)
    elif not _all(dict, values) or not values[0] or values[0].keys().isdisjoint(values[1]):
        return None
    elif all(key.isdecimal() for key in values[0]) and len(set(map(len, values))) == 1:
        columns, rows = list(item), ([column.get(key) for column in values] for key in values[0])
    else:
        return [{"id": key, **record} for key, record in item.items()]
    return [dict(zip(columns, row, strict=False)) for row in islice(rows, limits.documents + 1)]


def _records_path(item: Record, lists: dict[str, list[Any]]) -> str | None:
    named = [path for name in _LIST_NAMES for path in lists if path.rpartition(".")[2] == name]
    if named:
        return next((path for path in named if lists[path]), named[0])
    if any(isinstance(item.get(key), str) for key in ("snippet", "text", "abstract", "body", "content")):
        return None
    paths = [path for path, items in lists.items() if items and isinstance(items[0], dict)]
    if not paths and "title" not in item:
        paths = list(lists)
    if len(paths) > 1:
        raise InputError(f"There are several lists. Name the records field, out of: {listing(paths)}.")
    return paths[0] if paths else None


def _all(kind: type, items: Any) -> bool:
    return isinstance(items, list) and all(isinstance(item, kind) for item in items)


def _lists(item: Record, prefix: str, depth: int) -> Iterator[tuple[str, list[Any]]]:
    for key, value in item.items():
        if isinstance(value, list):
            yield prefix + key, value
        elif isinstance(value, dict) and depth > 1 and len(key) < LONGEST_PATH:
            yield from _lists(value, f"{prefix}{key}.", depth - 1)


def _list_at(value: Any, path: str) -> list[Any]:
    found = value_at(value, path)
    if not isinstance(found, list):
        paths = list(dict(_lists(value, "", depth=4))) if isinstance(value, dict) else []
        raise InputError(f"There is no list at {path!r}. The lists are: {listing(paths) or 'none'}.")
    return found


def _list(items: Any) -> list[Any]:
    if items is not None and not isinstance(items, list):
        raise InputError(f"Expected a list of results, but found {as_text(items)[:40]!r}.")
    return items or []


def _records(items: Any) -> list[Record]:
    return [item for item in _list(items) if isinstance(item, dict)]
