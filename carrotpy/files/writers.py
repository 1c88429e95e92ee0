"""Searches and their groups as files. No cell that is written can be taken for a formula."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import BytesIO, StringIO
from typing import TYPE_CHECKING, Any, Literal

from carrotpy.clusters import Cluster
from carrotpy.documents import PARTS, Search
from carrotpy.errors import LimitError
from carrotpy.fields.paths import Record
from carrotpy.files.layouts import FIXTURE_FORMAT, FIXTURE_VERSION

if TYPE_CHECKING:
    from carrotpy.result import Result

ExportFormat = Literal["json", "csv", "xlsx"]
Table = tuple[Sequence[str], Iterable[Sequence[Any]]]

OTHER = "Other"
MEDIA_TYPES = {
    "json": "application/json",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]|[\t\r]")
# Polish Excel splits lines at semicolons, whatever the file meant, so a cell can start after one too.
_INNER_FORMULA = re.compile(r'([;\t\r\n][ "]*+)(?=[-=+@])')
_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_576, 16_384
_MOST_EXTRAS = 1_000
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


def export(search: Search, clustering: "Result", format: ExportFormat) -> bytes:
    """The groups with their documents."""
    if format == "json":
        return _utf8(_encode(json_export(search, clustering)) + "\n")
    if format == "csv":
        return csv_bytes(*_memberships(search, clustering))
    return xlsx_bytes({"Documents": _memberships(search, clustering), "Groups": _summary(clustering)})


def json_export(search: Search, clustering: "Result") -> Record:
    exported = {"query": search.query, **clustering.as_dict(), "documents": _records(search)}
    if search.problems:
        exported["problems"] = list(search.problems)
    if search.model_written:
        exported["model_written"] = True
    return exported


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    """UTF-8 with the byte order mark that Excel needs. An apostrophe disarms what looks like a formula."""
    text = StringIO()
    text.write("\ufeff")
    writer = csv.writer(text)
    writer.writerow(map(_csv_cell, header))
    writer.writerows(map(_csv_cell, row) for row in rows)
    return _utf8(text.getvalue())


def xlsx_bytes(sheets: Mapping[str, Table]) -> bytes:
    """A workbook with a sheet for each table. Excel holds 32,767 characters in a cell; the rest is cut."""
    import xlsxwriter

    output = BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True, "nan_inf_to_errors": True}) as workbook:
        bold = workbook.add_format({"bold": True})
        for name, (header, rows) in sheets.items():
            _fill(workbook.add_worksheet(name), header, list(rows), bold)
    return output.getvalue()


def _fill(sheet: Any, header: Sequence[str], rows: Sequence[Sequence[Any]], bold: Any) -> None:
    if len(rows) >= _EXCEL_ROWS or len(header) > _EXCEL_COLUMNS:
        raise LimitError(f"A sheet holds {_EXCEL_ROWS:,} rows of {_EXCEL_COLUMNS:,} cells. Export as CSV.")
    for column, name in enumerate(header):
        sheet.write_string(0, column, _xlsx_text(name), bold)
        longest = max((len(str(row[column])) for row in rows[:100] if column < len(row)), default=0)
        sheet.set_column(column, column, min(60, max(len(name) + 4, longest + 2)))
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(map(_cell, row)):
            if not isinstance(value, str):
                sheet.write_number(number, column, value)
            elif value:
                sheet.write_string(number, column, _xlsx_text(value))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), len(header) - 1)


def _xlsx_text(text: str) -> str:
    """XlsxWriter takes a text of the form <r>…</r> for its own XML, and would copy it in unescaped."""
    return f" {text}" if text.startswith("<r>") else text


def _cell(value: Any) -> str | int | float:
    if isinstance(value, str | float) or (type(value) is int and abs(value) < 10**15):
        return value  # longer numbers are ids, which Excel would round
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    return "" if value is None else _encode(value)


def _csv_cell(value: Any) -> str | int | float:
    cell = _cell(value)
    if not isinstance(cell, str):
        return cell
    if any(map(cell.__contains__, ";\t\r\n")):
        cell = _INNER_FORMULA.sub(r"\1'", cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def _records(search: Search) -> list[Record]:
    records = [document.as_dict() for document in search.documents]
    for record, topics in zip(records, search.topics, strict=False):
        record["topics"] = list(topics)
    return records


def _memberships(search: Search, clustering: "Result") -> Table:
    """A row for each document of each top-level group, so that filters and pivot tables count right."""
    records = _records(search)
    keys = list(dict.fromkeys([*PARTS, *(key for record in records for key in record)]))
    keys = keys[: len(PARTS) + _MOST_EXTRAS]
    own = ["group", "subgroups", "document"]
    header = own + [f"original_{key}" if key in own else key for key in keys]

    def rows() -> Iterator[list[Any]]:
        for group in [*clustering.clusters, Cluster([OTHER], clustering.other, 0)]:
            subgroups: dict[int, list[str]] = {}
            for path, subgroup in _walk(group.clusters):
                for position in subgroup.documents:
                    subgroups.setdefault(position, []).append(" > ".join(path))
            for position in group.documents:
                yield [
                    _label(group),
                    subgroups.get(position, ""),
                    position,
                    *map(records[position].get, keys),
                ]

    return header, rows()


def _summary(clustering: "Result") -> Table:
    rows: list[list[Any]] = [
        [path[0], " > ".join(path[1:]), len(group.documents), group.score, group.labels[1:]]
        for path, group in _walk(clustering.clusters)
    ]
    if clustering.other:
        rows.append([OTHER, "", len(clustering.other), None, ""])
    return ["group", "subgroup", "documents", "score", "other labels"], rows


def _walk(
    groups: Sequence[Cluster], above: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Cluster]]:
    for group in groups:
        path = (*above, _label(group))
        yield path, group
        yield from _walk(group.clusters, path)


def _label(group: Cluster) -> str:
    return group.labels[0] if group.labels else ""
