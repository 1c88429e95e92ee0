"""Searches and their groups as files."""

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal

from carrotpy.clusters import Cluster, paths
from carrotpy.documents import PARTS, Search
from carrotpy.fields.paths import Record
from carrotpy.files.contents import Dialect
from carrotpy.files.layouts import FIXTURE_FORMAT, FIXTURE_VERSION
from carrotpy.files.spreadsheets import COMMAS, Table, csv_bytes, xlsx_bytes

if TYPE_CHECKING:
    from carrotpy.result import Result

ExportFormat = Literal["json", "csv", "xlsx"]

MEDIA_TYPES = {
    "json": "application/json",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

_MOST_FIELDS = 1_000
_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode


def fixture(search: Search) -> bytes:
    """A search as a file that reopens unchanged. It has one result a line, for editors and diffs."""
    head: Record = {"format": FIXTURE_FORMAT, "version": FIXTURE_VERSION, "query": search.query}
    head |= {key: value for key, value in search.about.items() if key not in (*head, "results")}
    head.setdefault("model_written", search.model_written)
    if search.subtopics:
        head["subtopics"] = dict(search.subtopics)
    if search.problems:
        head["problems"] = list(search.problems)
    lines = "".join(f"  {_encode(key)}: {_encode(value)},\n" for key, value in head.items())
    results = ",".join(f"\n    {_encode(record)}" for record in _records(search))
    return _utf8(f'{{\n{lines}  "results": [{results}\n  ]\n}}\n')


def export(
    search: Search,
    result: "Result",
    format: ExportFormat,
    dialect: Dialect = COMMAS,
    *,
    memberships: bool = False,
) -> bytes:
    """The documents with their groups. A table has a row for each document, or else for each membership."""
    if format == "json":
        return _utf8(_encode(json_export(search, result)) + "\n")
    records = _records(search)
    keys = list(dict.fromkeys([*PARTS, *(key for record in records for key in record)]))[: 3 + _MOST_FIELDS]
    table = _beside(_memberships(result) if memberships else _documents(result), records, keys)
    if format == "csv":
        return csv_bytes(*table, dialect)
    sheets = {"Documents": table, "Groups": _summary(result)}
    return xlsx_bytes(sheets | {"Memberships": _beside(_memberships(result), records, ["title"])})


def json_export(search: Search, result: "Result") -> Record:
    exported = {"query": search.query, **result.as_dict(), "documents": _records(search)}
    if search.problems:
        exported["problems"] = list(search.problems)
    if search.model_written:
        exported["model_written"] = True
    return exported


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def _records(search: Search) -> list[Record]:
    records = [document.as_dict() for document in search.documents]
    for record, topics in zip(records, search.topics, strict=False):
        record["topics"] = list(topics)
    return records


def _beside(groups: Table, records: Sequence[Record], keys: Sequence[str]) -> Table:
    """Add each document's fields to rows that end in its number, which starts at 1, as on the page."""
    own, rows = groups
    header = [*own, *(f"original_{key}" if key in own else key for key in keys)]
    return header, ([*row, *map(records[row[-1] - 1].get, keys)] for row in rows)


def _documents(result: "Result") -> Table:
    columns = {"group": [], **result.group_columns(), "document": range(1, len(result.documents) + 1)}
    return list(columns), zip(*columns.values(), strict=True)


def _memberships(result: "Result") -> Table:
    def rows() -> Iterator[list[Any]]:
        for group in [*result.clusters, Cluster(["Other"], result.other, 0)]:
            subgroups: dict[int, list[str]] = {}
            for path in paths(group.clusters):
                for position in path[-1].documents:
                    subgroups.setdefault(position, []).append(" > ".join(own.label for own in path))
            yield from ([group.label, subgroups.get(at, ""), at + 1] for at in group.documents)

    return ["group", "subgroups", "document"], rows()


def _summary(result: "Result") -> Table:
    rows: list[list[Any]] = [
        [
            path[0].label,
            " > ".join(own.label for own in path[1:]),
            len(group.documents),
            group.score,
            group.labels[1:],
        ]
        for path in paths(result.clusters)
        for group in path[-1:]
    ]
    if result.other:
        rows.append(["Other", "", len(result.other), None, ""])
    return ["group", "subgroup", "documents", "score", "other labels"], rows
