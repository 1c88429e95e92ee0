"""XLSX and ODS workbooks."""

import datetime
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from carrotpy.errors import InputError
from carrotpy.fields import names
from carrotpy.fields.guessing import listing
from carrotpy.fields.paths import Record
from carrotpy.files.options import ReadOptions
from carrotpy.files.rows import Row, records_in
from carrotpy.files.workbooks import checked_workbook
from carrotpy.limits import Limits

_MOST_SHEETS = 10
_TELLING_NAMES = frozenset(names.TITLE + names.SNIPPET + names.QUERY + names.KEYWORD)


def sheet_records(data: bytes, options: ReadOptions, limits: Limits) -> tuple[list[Record], str]:
    """The records of one sheet, and its name if there was a choice.

    Workbooks often open with a cover or notes, so the first sheet with a familiar header is taken, or else
    the longest.
    """
    data = checked_workbook(data, limits)
    with _calamine_errors():
        workbook = CalamineWorkbook.from_filelike(BytesIO(data))
    sheets = _candidates(workbook, options.sheet)
    best: list[Record] = []
    chosen = ""
    for sheet in sheets[:_MOST_SHEETS]:
        records = records_in(enumerate(_rows(workbook, sheet), 1), options, limits)
        familiar = records and not _TELLING_NAMES.isdisjoint(map(names.folded, list(records[0])[:200]))
        if familiar or len(records) > len(best):
            best, chosen = records, sheet
        if familiar:
            break
    return best, chosen if len(sheets) > 1 else ""


def _rows(workbook: CalamineWorkbook, sheet: str) -> Iterator[Row]:
    with _calamine_errors():
        rows = workbook.get_sheet_by_name(sheet, load_merged_cells=False).to_python()
    return ([cell if type(cell) is str else _text(cell) for cell in row] for row in rows)


@contextmanager
def _calamine_errors() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in Rust arrives as a BaseException that cannot be imported.
        if isinstance(error, CalamineError | ValueError | OverflowError) or "Panic" in type(error).__name__:
            raise InputError(f"The workbook is damaged: {str(error)[:200]!r}.") from None
        raise


def _candidates(workbook: CalamineWorkbook, wanted: str | None) -> list[str]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if not wanted:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    found = [sheet.name for sheet in sheets if sheet.name.casefold() == wanted.casefold()]
    if not found:
        raise InputError(f"There is no sheet {wanted!r}. The sheets are: {listing(workbook.sheet_names)}.")
    return found


def _text(cell: Any) -> str:
    """A cell as it would stand in a CSV file."""
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return cell.isoformat() if isinstance(cell, datetime.date | datetime.time) else str(cell)
