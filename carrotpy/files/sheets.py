"""Which sheets of a workbook are read."""

from carrotpy.errors import InputError, translatable
from carrotpy.fields import names
from carrotpy.fields.guessing import listing
from carrotpy.fields.paths import Record
from carrotpy.files.contents import Contents, Skipped
from carrotpy.files.isolation import isolated
from carrotpy.files.options import ALL_SHEETS, ReadOptions
from carrotpy.files.rows import table_in
from carrotpy.files.unpacking import check_values
from carrotpy.files.workbooks import sheets_in
from carrotpy.limits import Limits

_TELLING_NAMES = frozenset(names.TITLE + names.SNIPPET + names.QUERY + names.KEYWORD)


def sheet_contents(data: bytes, options: ReadOptions, limits: Limits) -> list[Contents]:
    """The sheets that are asked for, or else the main one and all with the same columns."""
    sheets = isolated(sheets_in, data, limits=limits)
    check_values(sum(len(row) for _, _, rows in sheets for row in rows), limits)
    cells = (cell for _, _, rows in sheets for row in rows for cell in row)
    limits.check("unpacked_bytes", sum(len(cell) for cell in cells if type(cell) is str))
    all_names = [name for name, _, rows in sheets if rows]
    if options.sheet and options.sheet != ALL_SHEETS:
        sheets = [(name, True, rows) for name, _, rows in sheets if name.lower() == options.sheet.lower()]
        if not sheets:
            raise InputError(f"There is no sheet {options.sheet!r}. The sheets are: {listing(all_names)}.")
    tables = {name: table_in(enumerate(rows, 1), options, limits) for name, shown, rows in sheets if shown}
    columns = {name: set(records[0]) for name, table in tables.items() if (records := table.pages[0].records)}
    # Workbooks often open with a cover or notes.
    familiar = (name for name in columns if not _TELLING_NAMES.isdisjoint(map(names.folded, columns[name])))
    main = next(familiar, None) or max(tables, key=lambda n: len(tables[n].pages[0].records), default=None)
    if main is None:
        raise InputError(f"No sheet is visible. Name one, out of: {listing(all_names)}.")
    chosen = [name for name in columns if options.sheet or columns[name] == columns[main]] or [main]
    for name in chosen:
        _clear_blanks(tables[name].pages[0].records)
        tables[name].sheet, tables[name].sheets = name if len(all_names) > 1 else "", all_names
    for name in (name for name, _, rows in sheets if rows and name not in chosen):
        reason = (
            translatable("The sheet has other columns. To read it, choose it or all sheets (*).")
            if name in tables
            else translatable("The sheet is hidden. To read it, choose it.")
        )
        tables[chosen[0]].skipped.append(Skipped(reason, place=name))
    return [tables[name] for name in chosen]


def _clear_blanks(records: list[Record]) -> None:
    """Among numbers or dates, an empty cell is no text."""
    for column in {column for record in records for column, cell in record.items() if type(cell) is not str}:
        for record in records:
            record[column] = None if record[column] == "" else record[column]
