"""The cells of a workbook. This runs in the worker, so it imports nothing that is slow to load."""

from io import BytesIO
from typing import Any

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum


def sheets_in(data: bytes) -> list[tuple[str, bool, list[list[Any]]]]:
    """Each sheet's name, whether it is visible, and its rows from the first."""
    book = CalamineWorkbook.from_filelike(BytesIO(data))
    sheets = []
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            is_visible = about.visible == SheetVisibleEnum.Visible
            sheets.append((about.name, is_visible, [list(map(_value, row)) for row in rows]))
    return sheets


def _value(cell: Any) -> Any:
    if type(cell) is float and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)
    return cell.strip() if type(cell) is str else cell.value if type(cell) is CellError else cell
