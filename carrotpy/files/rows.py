"""From the rows of a table, as people lay it out, to records. A row that gives none is listed as skipped."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest
from statistics import median, median_high
from typing import Any

from carrotpy.errors import InputError, translatable
from carrotpy.fields import names
from carrotpy.fields.guessing import ADDRESS
from carrotpy.files.contents import Contents, Page, Skipped
from carrotpy.files.options import ReadOptions
from carrotpy.files.unpacking import check_values
from carrotpy.limits import Limits

Row = list[Any]
"""Texts without spaces around them and, in a sheet, numbers and dates. An empty cell is ''."""
HEAD = 50
"""How many rows are looked at to find a table's layout."""

_CONFIRMED = 1.5
"""The score of a header that needs no remark: more than one familiar word, which may be an answer."""
_NUMBER = re.compile(r"[-+$€£]?\d[\d\s.,:/%TZ+-]*(?:zł|€)?")
_EMAIL = re.compile(r"[\w.+-]+@[\w.-]+")
_YEAR = re.compile(r"(?:19|20)\d\d")


def table_in(numbered: Iterable[tuple[int, Row]], options: ReadOptions, limits: Limits) -> Contents:
    most = 2 * limits.documents + HEAD
    rows = list(islice(((line, row) for line, row in numbered if row.count("") < len(row)), most))
    limits.check("documents", most if len(rows) == most else 0)
    table = Contents([Page([])])
    if not rows:
        return table

    def skip(reason: str, line: int, row: Row) -> None:
        table.skipped.append(Skipped(reason, line, " | ".join(filter(None, map(str, row)))[:200]))

    head = [list(map(str, row[:200])) for _, row in rows[:HEAD]]
    start = None if options.header is False else _header_in(head, options)
    header = [] if start is None else rows[start][1]
    if start is not None:
        for line, row in rows[:start]:
            skip(translatable("It stands above the column names."), line, row)
        if not options.header and _header_score(head[start], head[start + 1 :], options) < _CONFIRMED:
            skip(translatable("It was taken for the column names."), *rows[start])
        rows, head = rows[start + 1 :], head[start + 1 :]
        while len(head) > 3 and _is_subheader(head[0], head[1:]):
            skip(translatable("It describes the columns."), *rows.pop(0))
            del head[0]
    if len(rows) > 1 and _is_total(list(filter(None, map(str, rows[-1][1])))):
        skip(translatable("It is a total of the rows above."), *rows.pop())

    width = len(header) or max((len(row) for _, row in rows), default=0)
    check_values(len(rows) * width, limits)
    columns, records = _column_names(header, width), table.pages[0].records
    for line, row in rows:
        if len(row) > width and any(row[width:]):
            raise InputError(
                f"Line {line} has {len(row)} cells, but the table has {width} columns. "
                "Put quotes around any text that holds the separator."
            )
        if row == header:
            skip(translatable("It repeats the column names."), line, row)
        else:
            records.append(dict(zip_longest(columns, row[:width], fillvalue="")))
    for column, name in zip_longest(columns, header, fillvalue=""):
        if name == "" and all(record[column] == "" for record in records):
            for record in records:
                del record[column]
    table.skipped.sort(key=lambda skipped: skipped.line)
    return table


def _is_value(cell: str) -> bool:
    """Whether this is a number, a date or an address, which no column is called."""
    return bool(_NUMBER.fullmatch(cell) or ADDRESS.match(cell) or _EMAIL.fullmatch(cell))


def known_names(row: Row, options: ReadOptions) -> int:
    """How many cells are column names that we know, or that the user gave."""
    given = (options.title_field, options.snippet_field, options.url_field, options.query_field)
    cells = [cell for cell in row[:200] if len(cell) <= 60]
    found = {names.folded(name) for cell in cells for name in (cell, cell.rpartition(".")[2])}
    return len(found & (names.KNOWN | {names.folded(name) for name in given if name}))


def _header_in(rows: Sequence[Row], options: ReadOptions) -> int | None:
    """The first row as wide as the table is its header, unless it plainly is not, or one above plainly is."""
    counts = [len(row) - row.count("") for row in rows]
    if max(counts) == 1:  # a list, in which a name has no neighbours to be told by
        first, *others = map("".join, rows)
        is_short = others and len(first) < max(median(map(len, others)) / 2.5, min(map(len, others)) / 2)
        stands_out = is_short or (
            others and first[-1] in "?:" and not any("?" in text for text in others[:5])
        )
        named = (index for index, row in enumerate(rows[:3]) if known_names(row, options))
        return next(named, 0 if options.header or stands_out else None)
    usual = max(2, median_high(counts))
    full = next(index for index, count in enumerate(counts) if count >= usual)
    candidates = [index for index in range(full, -1, -1) if counts[index] >= usual / 2]
    scores = {
        index: _header_score(rows[index], rows[max(full, index + 1) :], options) for index in candidates
    }
    best = max(scores, key=scores.__getitem__)
    if scores[best] > 0 and (counts[best] > 1 or len(rows[best]) > 1):
        return best
    return full if options.header or scores[full] >= 0 else None


def _header_score(row: Row, below: Sequence[Row], options: ReadOptions) -> float:
    """The signs that the cells are names, less the signs that they are data."""
    contrasts = familiar = data = sentences = 0
    for cell, column in zip(row, _columns([other for other in below if other != row], len(row)), strict=True):
        length = median(map(len, column)) if column else 0
        if _is_value(cell):  # a year may head a column of figures
            data += 2 * (not _YEAR.fullmatch(cell) or all(map(_YEAR.fullmatch, column)))
        elif cell in column:
            data += 1
        elif cell not in names.MISSING and holds_values(column):
            contrasts += 2
        elif cell and known_names([cell], options):
            familiar += 2 if length > 5 * len(cell) else 1
        elif "?" not in cell:
            sentences += len(cell.split()) > 4 or (len(cell.split()) > 2 and len(cell) > length / 2)
    score = contrasts + familiar - data - sentences / 1_000  # a survey's header may be all sentences
    is_doubtful = data or any(len(cell.split()) > 2 and "?" not in cell for cell in row)
    return min(score, 1) if is_doubtful and not contrasts else score


def _columns(rows: Sequence[Row], width: int) -> list[list[str]]:
    return [[row[index] for row in rows if index < len(row) and row[index]] for index in range(width)]


def holds_values(column: Sequence[str]) -> bool:
    return sum(map(_is_value, column)) > 0.8 * len(column)


def _is_subheader(row: Row, below: Sequence[Row]) -> bool:
    """Units, or a survey's questions: words over every column of numbers, as no answer has."""
    cells = [
        (cell, holds_values(column)) for cell, column in zip(row, _columns(below, len(row)), strict=True)
    ]
    over_values = [cell for cell, is_typed in cells if is_typed and cell]
    has_text = any(cell.strip("-") and cell[0] not in "[(" for cell, is_typed in cells if not is_typed)
    return not any(map(_is_value, over_values)) and len(set(over_values)) > 2 * has_text


def _is_total(cells: Row) -> bool:
    return len(cells) > 1 and names.folded(cells[0]) in names.TOTAL and all(map(_NUMBER.fullmatch, cells[1:]))


def _column_names(header: Row, width: int) -> list[str]:
    columns: dict[str, None] = {}
    for number, cell in enumerate(header or [""] * width, 1):
        name = str(cell) or f"column {number}"
        while name in columns:
            name = f"{name} ({number})"
        columns[name] = None
    return list(columns)
