"""From the rows of a table, as people lay it out, to records."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from carrotpy.errors import InputError
from carrotpy.fields import names
from carrotpy.fields.guessing import ADDRESS
from carrotpy.fields.paths import Record
from carrotpy.files.options import ReadOptions
from carrotpy.files.unpacking import check_values
from carrotpy.limits import Limits

Row = list[str]
HEAD = 50
"""How many rows are looked at to find a table's layout."""

_NUMBER = re.compile(r"[-+]?\d[\d\s.,:/%-]*")


def records_in(rows: Iterable[tuple[int, Row]], options: ReadOptions, limits: Limits) -> list[Record]:
    """Turn numbered rows into records. Empty rows, titles, repeats of the header and a total are left out."""
    filled = _filled(rows)
    head = list(islice(filled, HEAD))
    if not head:
        return []
    start, has_header = _find_start([row for _, row in head], options)
    header = head[start][1] if has_header else []
    width = len(header) or max(len(row) for _, row in head[start:])
    columns = _column_names(header, width)
    records = []
    for number, row in chain(head[start + has_header :], filled):
        if len(row) > width and any(row[width:]):
            raise InputError(
                f"Line {number} has {len(row)} cells, but the table has {width} columns. "
                "Put quotes around any text that holds the separator."
            )
        if row != header:
            row += [""] * (width - len(row))
            records.append(dict(zip(columns, row, strict=False)))
            limits.check("documents", len(records))
            check_values(len(records) * width, limits)
    if records and _is_total(records[-1]):
        records.pop()
    for column, name in zip(columns, header or [""] * width, strict=True):
        if not name and not any(record[column] for record in records):
            for record in records:
                del record[column]
    return records


def _filled(rows: Iterable[tuple[int, Row]]) -> Iterator[tuple[int, Row]]:
    for number, row in rows:
        cells = [cell.strip() for cell in row]
        if any(cells):
            yield number, cells


def _is_total(record: Record) -> bool:
    words = [cell for cell in record.values() if cell and not _NUMBER.fullmatch(cell)]
    has_sums = any(_NUMBER.fullmatch(cell) for cell in record.values())
    return has_sums and len(words) == 1 and names.folded(words[0]) in names.TOTAL


def known_names(row: Row, options: ReadOptions) -> int:
    """How many cells are column names that we know, or that the user gave."""
    fields = (options.title_field, options.snippet_field, options.url_field, options.query_field)
    given = {names.folded(field) for field in fields if field}
    found = {names.folded(cell.rpartition(".")[2]) for cell in row[:200] if len(cell) <= 60}
    found |= {names.folded(cell) for cell in row[:200] if len(cell) <= 60} & given
    return len(found & (names.KNOWN | given))


def _find_start(rows: Sequence[Row], options: ReadOptions) -> tuple[int, bool]:
    """The index of the table's first row, and whether that is a header."""
    if options.header is False:
        return 0, False
    counts = [sum(map(bool, row)) for row in rows]
    usual = _median(counts[len(counts) // 2 :])
    wide = [index for index, count in enumerate(counts) if count > usual / 2]
    first = wide[0]
    candidates = [index for index in range(min(first + 10, len(rows))) if _could_be_header(rows[index])]
    scores = {index: known_names(rows[index], options) for index in candidates}
    # Below the first wide row, one familiar word is more likely to be somebody's data.
    named = [i for i in candidates if scores[i] >= (1 if i == first or (i <= 2 and usual == 1) else 2)]
    if named:
        return max(named, key=lambda index: scores[index]), True
    if options.header or (first in candidates and _stands_out(rows[first], rows[first + 1 :])):
        return first, True
    return 0, False


def _could_be_header(row: Row) -> bool:
    cells = [cell for cell in row if cell]
    if any(ADDRESS.match(cell) for cell in cells):
        return False
    return sum(1 for cell in cells if len(cell) > 150 or _NUMBER.fullmatch(cell)) <= len(cells) / 2


def _stands_out(row: Row, below: Sequence[Row]) -> bool:
    """Unknown names differ from what is under them: they are not numbers or addresses, or are far shorter."""
    for index, name in enumerate(row[:200]):
        values = [other[index] for other in below if index < len(other) and other[index]]
        if not (name and values):
            continue
        if all(_NUMBER.fullmatch(value) or ADDRESS.match(value) for value in values):
            return not _NUMBER.fullmatch(name)
    lengths = [sum(map(len, other)) for other in below]
    return bool(lengths) and sum(map(len, row)) < _median(lengths) / 2.5


def _median(numbers: Sequence[int]) -> int:
    return sorted(numbers)[len(numbers) // 2]


def _column_names(header: Row, width: int) -> list[str]:
    columns: dict[str, None] = {}
    for number, name in enumerate(header or [""] * width, 1):
        name = name or f"column {number}"
        while name in columns:
            name = f"{name} ({number})"
        columns[name] = None
    return list(columns)
