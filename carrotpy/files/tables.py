"""The records of a file in any format, before their fields are chosen."""

from typing import Any, NamedTuple

from carrotpy.errors import InputError
from carrotpy.fields.paths import Record
from carrotpy.files.jsons import json_values
from carrotpy.files.layouts import OWN_FIELDS, Page, pages_in
from carrotpy.files.options import GUESS, FileFormat, ReadOptions
from carrotpy.files.unpacking import check_values, decode, encoding_of, errors_about, format_of, unpack
from carrotpy.limits import DEFAULT_LIMITS, Limits


class Contents(NamedTuple):
    pages: list[Page]
    format: FileFormat
    sheet: str = ""
    """The sheet that was read, if a workbook has several."""
    encoding: str = ""


def read_records(
    data: bytes, name: str, options: ReadOptions = GUESS, limits: Limits = DEFAULT_LIMITS
) -> list[Record]:
    """The rows of a table, or the records of any other file. A line of plain text is `{"text": line}`."""
    with errors_about(name):
        return [
            record for page in read_contents(data, name, options, limits).pages for record in page.records
        ]


def read_contents(data: bytes, name: str, options: ReadOptions, limits: Limits) -> Contents:
    data = unpack(data, limits)
    file_format = options.file_format or format_of(data, name)
    if not data and file_format not in ("jsonl", "text"):
        raise InputError("The file is empty.")
    if file_format in ("xlsx", "ods"):
        from carrotpy.files.spreadsheets import sheet_records

        records, sheet = sheet_records(data, options, limits)
        contents = Contents([Page(records)], file_format, sheet)
    else:
        encoding = options.encoding or encoding_of(data, file_format)
        text = decode(data, file_format, encoding)
        contents = _parse(text, file_format, options, limits)._replace(encoding=encoding)
    limits.check("documents", sum(len(page.records) or 1 for page in contents.pages))
    for page in contents.pages:
        page.records = [item if isinstance(item, dict) else _record(item) for item in page.records]
    return contents


def _record(item: Any) -> Record:
    """Every item becomes a record, even a null, so that positions are those of the list."""
    if isinstance(item, list):
        return {f"column {number}": value for number, value in enumerate(item, 1)}
    return {} if item is None else {"text": item}


def _parse(text: str, file_format: FileFormat, options: ReadOptions, limits: Limits) -> Contents:
    """Each reader is imported when its format turns up, which keeps a short run short."""
    if file_format in ("json", "jsonl"):
        values = json_values(text, limits)
        return Contents(
            pages_in(values, options.records_field, limits), "jsonl" if len(values) > 1 else file_format
        )
    if file_format == "xml":
        from carrotpy.files.carrot2 import xml_page

        return Contents([xml_page(text, limits)], "xml")
    if file_format == "ris":
        from carrotpy.files.ris import ris_records

        return Contents(
            [Page(ris_records(text, limits), fields=OWN_FIELDS._replace(snippet="abstract"))], "ris"
        )

    from carrotpy.files.delimited import delimited_rows, is_table
    from carrotpy.files.rows import records_in

    if file_format == "text" and (options.file_format or not (options.header or is_table(text, options))):
        return Contents([Page(_lines(text, limits))], "text")
    records = records_in(delimited_rows(text, options, limits), options, limits)
    return Contents([Page(records)], "tsv" if file_format == "tsv" else "csv")


def _lines(text: str, limits: Limits) -> list[str]:
    check_values(text.count("\n"), limits)
    return list(filter(None, map(str.strip, text.split("\n"))))
