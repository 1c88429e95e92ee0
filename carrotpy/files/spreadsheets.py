"""Tables as CSV and XLSX. Numbers and dates keep their types, and no cell can be taken for a formula."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from io import BytesIO, StringIO
from typing import Any

from carrotpy.errors import LimitError
from carrotpy.fields.paths import is_missing
from carrotpy.files.contents import Dialect

Table = tuple[Sequence[str], Iterable[Sequence[Any]]]

COMMAS = Dialect()
_FORMULA = re.compile(r"(?![-+]?[\d ,.\xa0]*+%?\Z)\s*[-=+@＝＋－＠]|[\t\r]")  # a signed number is none
# An Excel that expects another separator splits lines there, so a cell can start in the middle of a text too.
_INNER_FORMULA = re.compile(r'([;,\t\r\n]"*+|[;\t\r\n][ "]*+)(?==|[-+@][^;,\t\r\n]*?(?:[(|]|\d[-+*]))')
_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_576, 16_384
_TIME_FORMATS = {
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[Any]], dialect: Dialect = COMMAS) -> bytes:
    """With the byte order mark that Excel needs. An apostrophe disarms what looks like a formula."""

    def written(value: Any) -> str:
        cell = value if type(value) is str else _cell(value)
        if not isinstance(cell, str):
            return str(cell).replace(".", dialect.decimal_mark) if isinstance(cell, float) else str(cell)
        if "=" in cell or "-" in cell or "+" in cell or "@" in cell:
            cell = _INNER_FORMULA.sub(r"\1'", cell)
        return f"'{cell}" if _FORMULA.match(cell) else cell

    text = StringIO()
    writer = csv.writer(text, delimiter=dialect.separator)
    writer.writerow(map(written, header))
    writer.writerows(map(written, row) for row in rows)
    return text.getvalue().encode(dialect.encoding, "replace")


def xlsx_bytes(sheets: Mapping[str, Table]) -> bytes:
    """A workbook with a sheet for each table. Excel holds 32,767 characters in a cell; the rest is cut."""
    import xlsxwriter

    output = BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True, "nan_inf_to_errors": True}) as workbook:
        styles = {kind: workbook.add_format({"num_format": code}) for kind, code in _TIME_FORMATS.items()}
        styles[str] = workbook.add_format({"bold": True})
        for name, (header, rows) in sheets.items():
            _fill(workbook.add_worksheet(name), header, list(rows), styles)
    return output.getvalue()


def _fill(
    sheet: Any, header: Sequence[str], rows: Sequence[Sequence[Any]], styles: Mapping[type, Any]
) -> None:
    if len(rows) >= _EXCEL_ROWS or len(header) > _EXCEL_COLUMNS:
        raise LimitError(f"A sheet holds {_EXCEL_ROWS:,} rows of {_EXCEL_COLUMNS:,} cells. Export as CSV.")
    for column, name in enumerate(header):
        longest = max((len(str(row[column])) for row in rows[:100] if column < len(row)), default=0)
        sheet.set_column(column, column, min(60, max(len(name) + 4, longest + 2)))
    for number, row in enumerate([header, *rows]):
        for column, cell in enumerate(map(_cell, row)):
            if not isinstance(cell, str):
                sheet.write(number, column, cell, styles.get(type(cell)))
            elif (
                cell
            ):  # XlsxWriter takes a text of the form <r>…</r> for its own XML, and would not escape it
                text = f" {cell}" if cell.startswith("<r>") else cell
                sheet.write_string(number, column, text, None if number else styles[str])
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), len(header) - 1)


def _cell(value: Any) -> Any:
    """Excel would round a long id, and has neither time zones nor the years before 1900."""
    if isinstance(value, str) or (isinstance(value, int) and abs(value) < 10**15):
        return value
    if is_missing(value):
        return ""
    if isinstance(value, float) or type(value) in _TIME_FORMATS:
        return str(value) if getattr(value, "tzinfo", None) or getattr(value, "year", 1901) <= 1900 else value
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    return (
        json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict) else str(value)
    )
