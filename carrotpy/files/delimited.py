"""CSV and TSV, with whichever separator the file really has."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from carrotpy.errors import InputError
from carrotpy.files.contents import Contents
from carrotpy.files.options import ReadOptions
from carrotpy.files.rows import HEAD, Row, holds_values, known_names, table_in
from carrotpy.files.unpacking import check_values
from carrotpy.limits import Limits

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "none": ""}
_DECLARED = re.compile(r'"?sep=([,;\t|])"?.*(?=\n)')  # Excel's hint
_LINE = re.compile(r"[^\n]+\n?|\n")

csv.field_size_limit(2**31 - 1)  # limits.document_characters applies instead


def delimited_table(text: str, separator: str, options: ReadOptions, limits: Limits) -> Contents:
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    check_values(text.count(separator or "\n") + text.count("\n"), limits)
    # Excel quotes between tabs as it does between commas, but most programs write quotation marks as text.
    quoted = separator not in ("\t", "") or ('"' in text and _can_unquote(text, separator))
    table = table_in(_rows(text, separator, quoted), options, limits)
    table.separator = separator
    return table


def separator_of(text: str, options: ReadOptions, min_evidence: tuple[int, float] = (0, 0.5)) -> str:
    """Empty unless the text is clearly split into columns: with more evidence than `min_evidence`."""
    if options.separator:
        return _SEPARATORS[options.separator]
    if declared := _DECLARED.match(text):
        return declared[1]
    evidence = {mark: _evidence(text, mark, options) for mark in "\t;,|"}
    best = max(evidence, key=evidence.__getitem__)
    return best if evidence[best] > min_evidence else ""


def _evidence(text: str, separator: str, options: ReadOptions) -> tuple[int, float]:
    """How many column names a separator uncovers, and the share of the first rows that it cuts alike."""
    reader = csv.reader((line[0] for line in _LINE.finditer(text, 0, 200_000)), delimiter=separator)
    rows = list(islice(filter(any, reader), HEAD))
    split = [row for row in rows if len(row) > 1]
    if not split:
        return 0, 0
    known = max(known_names(row, options) for row in split[:10])
    width, count = Counter(map(len, split)).most_common(1)[0]
    if separator == "\t":  # no sentence has a tab
        return known if known > 1 else 0, len(split) / len(rows)
    share = count / len(rows) * (1 if _can_unquote(text[:200_000], separator, HEAD) else 0.6)
    if known > 1:
        return known, share
    # Sentences have commas too: before a space or within a number, and with no column of figures beside them.
    as_in_prose = r".? |\d\d" if separator == "," and count < len(rows) else ".? "
    in_prose = sum(bool(re.fullmatch(as_in_prose, row[0][-1:] + row[1][:1])) for row in split)
    columns = zip(*(map(str.strip, row[:200]) for row in split[1:] if len(row) == width), strict=True)
    has_figures = share > 0.7 and any(map(holds_values, columns))
    has_lone_name = separator != ";" and len(rows[0]) == 1 and known_names(rows[0], options)
    return (0, 0) if has_lone_name or (in_prose >= len(split) / 2 and not has_figures) else (0, share)


def _rows(text: str, separator: str, quoted: bool = True) -> Iterator[tuple[int, Row]]:
    """Each row, with the number of the line that it starts on."""
    reader = csv.reader(
        (line[0] for line in _LINE.finditer(text)),
        delimiter=separator or "\uffff",
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    start = 1
    try:
        for row in reader:
            yield start, list(map(str.strip, row))
            start = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"The row at line {start} has a quotation mark that is not closed where its cell ends. "
            'Inside a quoted cell, write each " twice.'
        ) from None


def _can_unquote(text: str, separator: str, rows: int | None = None) -> bool:
    with suppress(InputError):
        return all(islice(_rows(text, separator), rows))
    return False
